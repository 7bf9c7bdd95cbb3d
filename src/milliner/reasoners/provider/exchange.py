"""One request to a model, retried here and never by the provider's SDK."""

import asyncio
import re
from typing import Any

from pydantic_ai import exceptions
from pydantic_ai.direct import model_request
from pydantic_ai.messages import ModelResponse
from pydantic_ai.models import Model, infer_model
from pydantic_ai.providers import Provider, infer_provider
from pydantic_ai.settings import ModelSettings

from milliner.errors import require
from milliner.reasoners.interface import Brief, WindowFull
from milliner.reasoners.provider import ollama
from milliner.reasoners.provider.failures import explain_failure, explain_setup
from milliner.reasoners.provider.prompts import Prompt, schema_prompt, tool_prompt

RETRY_WAITS = (0.5, 1.0)
LONGEST_WAIT = 30
CONNECT_SECONDS = 5
PLAIN_OUTPUT_TOKENS = 4096
"""For a known model that does not reason. Some refuse a request that allows more."""
PASSING = (
    exceptions.ModelRateLimitError,
    exceptions.ModelUnavailableError,
    exceptions.ModelServerError,
    exceptions.ModelConnectionError,
    exceptions.ModelRequestTimeout,
)


def ask_model(model_id: str, brief: Brief, *, tool_calls: bool, timeout: float) -> ModelResponse:
    """Each call has its own client and event loop, so that threads can share a reasoner."""
    model = _open_model(model_id, timeout)
    prompt = tool_prompt(brief, model) if tool_calls else schema_prompt(brief, model)
    try:
        return asyncio.run(_send(model, prompt, _settings(model, brief, prompt, timeout), brief.tokens))
    except (exceptions.ModelEmptyResponseError, exceptions.ContentFilterError):
        return ModelResponse(parts=[])
    except WindowFull:
        raise
    except Exception as error:  # SDKs let errors of their own through, and any of them may quote the key
        raise explain_failure(model_id, model, error) from None


def _open_model(model_id: str, timeout: float) -> Model:
    try:
        return infer_model(model_id, lambda name: _bedrock(timeout) if name == "bedrock" else infer_provider(name))
    except Exception as error:
        raise explain_setup(model_id, error) from None


def _bedrock(timeout: float) -> Provider[Any]:
    """botocore takes its retries and time-outs from the client, not from the request."""
    from pydantic_ai.providers.bedrock import BedrockProvider

    config = require("botocore.config", "bedrock").Config(
        retries={"total_max_attempts": 1}, connect_timeout=CONNECT_SECONDS, read_timeout=timeout
    )
    return BedrockProvider(
        bedrock_client=require("boto3", "bedrock").Session().client("bedrock-runtime", config=config)
    )


def _settings(model: Model, brief: Brief, prompt: Prompt, timeout: float) -> ModelSettings:
    is_plain = (model.context_window or model.system == "bedrock") and not model.profile.get("supports_thinking")
    most = min(brief.max_output_tokens, PLAIN_OUTPUT_TOKENS) if is_plain else brief.max_output_tokens
    # The last message ends with the step, which changes every time: caching up to there would never be read back.
    settings = ModelSettings(max_tokens=most, request_timeout=timeout, cache={"messages": False})
    if model.system != "bedrock":
        settings["max_retries"] = 0
    if prompt.parameters.function_tools and _can_be_held_to_one_call(model):
        settings["parallel_tool_calls"] = False
    if brief.effort:
        settings["thinking"] = brief.effort
    return settings


def _can_be_held_to_one_call(model: Model) -> bool:
    """OpenAI's o-series refuses the setting."""
    return "parallel_tool_calls" not in model.unsupported_settings and not re.match(r"o\d", model.model_name)


async def _send(model: Model, prompt: Prompt, settings: ModelSettings, tokens: int) -> ModelResponse:
    async with model:
        is_unchecked = model.system == "ollama" and not await ollama.check_window(model, tokens)
        response = await _with_retries(model, prompt, settings)
    if is_unchecked:
        ollama.check_reply(model, tokens, response.usage.input_tokens)
    return response


async def _with_retries(model: Model, prompt: Prompt, settings: ModelSettings) -> ModelResponse:
    for wait in RETRY_WAITS:
        try:
            return await _request(model, prompt, settings)
        except PASSING as error:
            await asyncio.sleep(wait if error.retry_after is None else min(error.retry_after, LONGEST_WAIT))
    return await _request(model, prompt, settings)


async def _request(model: Model, prompt: Prompt, settings: ModelSettings) -> ModelResponse:
    return await model_request(
        model, prompt.messages, model_settings=settings, model_request_parameters=prompt.parameters, instrument=False
    )
