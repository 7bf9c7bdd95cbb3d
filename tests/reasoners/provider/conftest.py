import os
import warnings
from contextlib import ExitStack

import pytest
from pydantic_ai.exceptions import DeprecatedModelWarning, UnsupportedSettingWarning

from milliner.reasoners.provider import exchange
from tests.reasoners.loopback import scripted_model

PROVIDER_VARIABLES = ("OPENAI_", "ANTHROPIC_", "GOOGLE_", "GEMINI_", "AWS_", "OLLAMA_", "VLLM_")


@pytest.fixture(autouse=True)
def no_real_provider(monkeypatch, tmp_path):
    for name in list(os.environ):
        if name.startswith(PROVIDER_VARIABLES):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    monkeypatch.setattr(exchange, "RETRY_WAITS", (0,) * len(exchange.RETRY_WAITS))


@pytest.fixture(autouse=True)
def every_setting_is_supported():
    warnings.simplefilter("error", UnsupportedSettingWarning)
    warnings.simplefilter("ignore", DeprecatedModelWarning)


@pytest.fixture
def serve(monkeypatch):
    with ExitStack() as servers:

        def start(replies, protocol=None):
            server = servers.enter_context(scripted_model(replies, protocol))
            for name, value in server.environment.items():
                monkeypatch.setenv(name, value)
            return server

        yield start
