"""Ollama drops the start of a prompt that overflows its window, says nothing, and takes no window on this API."""

from typing import Any

from pydantic_ai.models import Model

from milliner.reasoners.interface import WindowFull

ROOM_TO_REPLY = 1000
ADVISED_WINDOW = 32768
USUAL_WINDOWS = (2048, 4096, 8192)
LOADING_SECONDS = 120


async def check_window(model: Model, tokens: int) -> bool:
    """Whether the server said how large the window is. Raises if that is too small."""
    from openai import OpenAIError

    client = model.provider.client.with_options(max_retries=0, timeout=LOADING_SECONDS) if model.provider else None
    root = (model.base_url or "").rstrip("/").removesuffix("/v1")
    try:
        window = client and await _window(client, root, model.model_name)
    except (OpenAIError, LookupError, TypeError):  # The request itself will say what is wrong, if anything is.
        return False
    if window and window < tokens + ROOM_TO_REPLY:
        raise _too_small(model, tokens, window)
    return bool(window)


def check_reply(model: Model, tokens: int, counted: int) -> None:
    """A prompt that was counted as exactly filling a usual window, and is longer than that, was cut."""
    for window in USUAL_WINDOWS:
        if 0.98 * window <= counted <= window < tokens:
            raise _too_small(model, tokens, window)


async def _window(client: Any, root: str, name: str) -> int | None:
    """Only a loaded model has one. A request with no prompt loads it."""
    for is_loaded in (False, True):
        for running in (await client.get(f"{root}/api/ps", cast_to=object))["models"]:
            if running["name"] in (name, f"{name}:latest"):
                return int(running["context_length"])
        if not is_loaded:
            await client.post(f"{root}/api/generate", body={"model": name, "stream": False}, cast_to=object)
    return None


def _too_small(model: Model, tokens: int, window: int) -> WindowFull:
    return WindowFull(
        f"ollama:{model.model_name} has a context window of {window:,} tokens, and Ollama would silently cut a request "
        f"of about {tokens:,}. Start it with a larger one: OLLAMA_CONTEXT_LENGTH={ADVISED_WINDOW} ollama serve"
    )
