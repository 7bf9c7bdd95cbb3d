import socket
import sys
import traceback

import pytest

from milliner.errors import InvalidInput, MillinerError
from milliner.reasoners.interface import WindowFull
from milliner.reasoners.provider.adapter import ProviderReasoner
from tests.reasoners.loopback import KEY, Http
from tests.reasoners.provider.briefs import ACTION, CALL, FIRST, decide
from tests.reasoners.provider.protocols import EVERY, SDKS, OpenAIChat

each_sdk = pytest.mark.parametrize("protocol", SDKS, ids=lambda protocol: type(protocol).__name__)


def failure(model_id, kind=MillinerError, **options):
    with pytest.raises(kind) as caught:
        ProviderReasoner({"standard": model_id}, **options).decide(FIRST)
    assert KEY not in "".join(traceback.format_exception(caught.value))
    assert "\n" not in str(caught.value)
    return str(caught.value)


@each_sdk
def test_a_rate_limit_is_waited_out(serve, protocol):
    assert decide(serve([protocol.error(429, "Slow down."), CALL], protocol)).action == ACTION


@each_sdk
def test_retries_are_capped_and_the_sdk_adds_none(serve, protocol):
    server = serve([protocol.error(429, "Slow down.")] * 20, protocol)
    assert "limiting requests" in failure(server.id)
    assert len(server.requests) == 3


@each_sdk
def test_a_server_that_never_answers_times_out(serve, protocol):
    server = serve([Http(delay=60)] * 20, protocol)
    assert "did not answer in time" in failure(server.id, timeout=0.1)
    assert len(server.requests) <= 3


@pytest.mark.parametrize("protocol", EVERY, ids=lambda protocol: type(protocol).__name__)
def test_an_overfull_window_is_told_apart(serve, protocol):
    assert "context window" in failure(serve([protocol.overflow], protocol).id, WindowFull)


@each_sdk
@pytest.mark.parametrize(
    ("status", "words"), [(401, "key is missing or was refused"), (404, "no such model"), (400, "***")]
)
def test_a_refusal_is_not_retried_and_never_shows_the_key(serve, protocol, status, words):
    server = serve([protocol.error(status, f"Not accepted:\n{KEY}")], protocol)
    assert words in failure(server.id)
    assert len(server.requests) == 1


@each_sdk
def test_an_unreachable_server_is_named(monkeypatch, protocol):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unused.getsockname()[1]}"
        for name, value in protocol.environment(url).items():
            monkeypatch.setenv(name, value)
        assert f"cannot reach {url}" in failure(protocol.model)


@each_sdk
def test_a_web_page_in_place_of_a_reply_is_one_line(serve, protocol):
    page = Http(body="<html>\nSign in\n</html>", headers={"Content-Type": "text/html"})
    server = serve([page] * 3, protocol)
    assert server.url in failure(server.id)


@pytest.mark.parametrize(
    ("protocol", "variable", "words"),
    [
        (SDKS[1], "ANTHROPIC_API_KEY", "ANTHROPIC_API_KEY"),
        (SDKS[2], "GOOGLE_API_KEY", "GOOGLE_API_KEY"),
        (SDKS[3], "AWS_ACCESS_KEY_ID", "credentials"),
        (SDKS[3], "AWS_DEFAULT_REGION", "region"),
    ],
)
def test_a_missing_setting_is_named(serve, monkeypatch, protocol, variable, words):
    server = serve([], protocol)
    monkeypatch.delenv(variable)
    assert words in failure(server.id)
    assert server.requests == []


def test_a_model_without_tools_is_pointed_to_the_flag(serve):
    server = serve([OpenAIChat().error(400, "tiny does not support tools")])
    assert "--no-tool-calls" in failure(server.id)


@pytest.mark.parametrize(("model_id", "words"), [("test", "PROVIDER:NAME"), ("nobody:model", "unknown provider")])
def test_an_unknown_id_is_invalid_input(model_id, words):
    assert words in failure(model_id, InvalidInput)


def test_a_missing_sdk_names_its_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "anthropic", None)
    assert '"anthropic" extra' in failure("anthropic:any", InvalidInput)
