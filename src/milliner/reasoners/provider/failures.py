"""A provider's failure as one line that says what to do, and holds no key."""

import os
import re
import textwrap

from pydantic_ai import exceptions
from pydantic_ai.models import Model

from milliner.errors import InvalidInput, MillinerError
from milliner.reasoners.interface import WindowFull

SECRET_NAME = re.compile("KEY|TOKEN|SECRET")
SHORTEST_SECRET = 6
URL_LOGIN = re.compile(r"(?<=://)\S*@")
LONGEST_DETAIL = 240
LOCAL_WINDOW_FULL = re.compile("exceed_context_size|context (size|window|length)", re.IGNORECASE)
ADVICE = (
    (exceptions.ModelQuotaExceededError, "the account's quota is used up. Check its billing."),
    (exceptions.ModelRateLimitError, "{server} is limiting requests. Try again later."),
    (exceptions.ModelRequestTimeout, "{server} did not answer in time. Try again, or use a faster model."),
    (exceptions.ModelTimeoutError, "{server} did not answer in time. Check the address, or try again."),
    (exceptions.ModelConnectionError, "cannot reach {server}. Check the address, and that the server is running."),
    (exceptions.ModelUnavailableError, "{server} is unavailable. Try again later."),
    (exceptions.ModelInvalidResponseError, "{server} did not reply as a model server does. Check the address."),
)


def explain_setup(model_id: str, error: Exception) -> InvalidInput:
    if str(error).startswith("Unknown provider"):
        return InvalidInput(
            f"{model_id}: unknown provider. Try openai, openai-chat, anthropic, google, bedrock or ollama."
        )
    # The rest of pydantic-ai's advice is for programmers: "... or pass it via `Provider(api_key=...)`".
    advice = str(error).partition(" or pass ")[0]
    return InvalidInput(f"{model_id} is not set up: {_safe(advice).rstrip('.')}.")


def explain_failure(model_id: str, model: Model, error: Exception) -> MillinerError:
    server = _safe(model.base_url or model.system)
    if _window_is_full(error):
        return WindowFull(f"{model_id}: the request does not fit its context window. Use a model with a larger one.")
    if isinstance(error, exceptions.ModelAuthenticationError):
        return MillinerError(f"{model_id}: the key is missing or was refused. Check {_key_source(model)}.")
    if isinstance(error, exceptions.ModelNotFoundError) or getattr(error, "status_code", None) == 404:
        return InvalidInput(f"{model_id}: {server} has no such model. Check the name and the address.")
    advice = next((advice for kind, advice in ADVICE if isinstance(error, kind)), None)
    if advice:
        return MillinerError(f"{model_id}: {advice.format(server=server)}")
    detail = _safe(str(getattr(error, "body", None) or error))
    hint = " If it cannot call tools, pass --no-tool-calls." if "tool" in detail.lower() else ""
    return MillinerError(f"{model_id}: the request to {server} failed: {detail.rstrip('.')}.{hint}")


def _window_is_full(error: Exception) -> bool:
    if isinstance(error, exceptions.ModelContextWindowExceededError):
        return True
    return isinstance(error, exceptions.ModelRequestRejectedError) and bool(LOCAL_WINDOW_FULL.search(str(error.body)))


def _key_source(model: Model) -> str:
    names = model.provider.credential_env_vars if model.provider else ()
    return names[0] if names and model.system != "bedrock" else "the provider's credentials"


def _safe(text: str) -> str:
    for name, value in os.environ.items():
        if SECRET_NAME.search(name) and len(value.strip()) >= SHORTEST_SECRET:
            text = text.replace(value.strip(), "***")
    return textwrap.shorten(URL_LOGIN.sub("", text), LONGEST_DETAIL)
