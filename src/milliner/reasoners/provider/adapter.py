"""A reasoner backed by a hosted or local language model."""

from collections.abc import Mapping

from milliner.errors import InvalidInput, require
from milliner.reasoners.interface import Brief, NextAction, Tier

SDKS = {"anthropic": "anthropic", "google": "google.genai", "bedrock": "boto3"}
"""The module that each extra installs. Every other provider is reached through OpenAI's SDK."""


class ProviderReasoner:
    """`models` holds a pydantic-ai id for each tier. A tier that has none uses the standard one."""

    def __init__(self, models: Mapping[Tier, str], *, tool_calls: bool = True, timeout: float = 300) -> None:
        if not models:
            raise InvalidInput("No model is named. Pass --model PROVIDER:NAME.")
        for model_id in models.values():
            check_id(model_id)
        self._models = dict(models)
        self._default = models.get("standard") or next(iter(models.values()))
        self._tool_calls = tool_calls
        self._timeout = timeout

    def decide(self, brief: Brief) -> NextAction:
        model_id = self._models.get(brief.tier, self._default)
        _require_sdk(model_id)
        # pydantic-ai takes over a second to import, which only a run that asks a model should pay.
        from milliner.reasoners.provider.exchange import ask_model
        from milliner.reasoners.provider.replies import read_decision

        response = ask_model(model_id, brief, tool_calls=self._tool_calls, timeout=self._timeout)
        return read_decision(model_id, response, brief.tools)


def check_id(model_id: str) -> None:
    provider, _, name = model_id.partition(":")
    if not provider or not name:
        raise InvalidInput(f'"{model_id}" is not a model id. Write PROVIDER:NAME, such as ollama:qwen3.')


def _require_sdk(model_id: str) -> None:
    extra = next((extra for extra in SDKS if model_id.startswith(extra)), "openai")
    require("pydantic_ai", extra)
    require(SDKS.get(extra, "openai"), extra)
