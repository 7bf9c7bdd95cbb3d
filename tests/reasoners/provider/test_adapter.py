import json
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import pytest

from milliner.agent.tool_schemas import offer
from milliner.reasoners.interface import WindowFull
from milliner.reasoners.provider.adapter import ProviderReasoner
from milliner.registry.handlers import TOOLS
from tests.reasoners.loopback import Http
from tests.reasoners.provider.briefs import ACTION, ARGUMENTS, CALL, FIRST, SECOND, decide
from tests.reasoners.provider.protocols import EVERY, Anthropic, Bedrock, LlamaCpp, Ollama, OpenAIChat


@pytest.mark.parametrize("tool_calls", [True, False])
@pytest.mark.parametrize("protocol", EVERY, ids=lambda protocol: type(protocol).__name__)
def test_every_provider_gets_the_whole_brief_and_gives_an_action(serve, capfd, protocol, tool_calls):
    server = serve([CALL], protocol)
    decision = decide(server, SECOND, tool_calls=tool_calls)
    assert (decision.reasoner, decision.action, decision.fault) == (protocol.model, ACTION, None)
    assert (decision.usage.input_tokens, decision.usage.output_tokens) == (1000, 100)
    sent = json.dumps(server.requests)
    for text in ("Be careful.", "Get figures.", "Revenue by region?", "Stored as a1.", "Eight steps left."):
        assert sent.count(text) == 1
    assert capfd.readouterr().out == ""


def test_the_step_goes_last_and_leaves_the_prefix_alone(serve):
    server = serve([CALL] * 3)
    third = SECOND.model_copy(update={"turns": SECOND.turns * 2, "step": "Seven steps left."})
    for brief in (FIRST, SECOND, third):
        decide(server, brief)
    first, second, last = (request["messages"] for request in server.requests)
    assert first[-1]["content"] == "Revenue by region?\n\nNine steps left."
    assert [message["role"] for message in second] == ["system", "user", "assistant", "tool", "user"]
    assert last[:3] == second[:3]
    assert [last[n]["content"] for n in (3, 5, 6)] == ["Stored as a1.", "Stored as a1.", "Seven steps left."]
    assert json.loads(second[2]["tool_calls"][0]["function"]["arguments"]) == ARGUMENTS


@pytest.mark.parametrize(("protocol", "marker"), [(Anthropic(), "cache_control"), (Bedrock(), "cachePoint")])
def test_cache_points_follow_the_stable_text_only(serve, protocol, marker):
    server = serve([CALL], protocol)
    decide(server, SECOND)
    request = server.requests[0]
    assert marker in json.dumps(request["system"])
    assert [marker in json.dumps(message) for message in request["messages"]] == [True, False, False]


def test_without_tool_calls_the_server_gets_a_schema_whose_references_resolve(serve):
    server = serve([CALL], LlamaCpp())
    decide(server, SECOND, tool_calls=False)
    request = server.requests[0]
    schema = request["response_format"]["json_schema"]["schema"]
    choices = schema["properties"]["call"]["anyOf"]
    assert "tools" not in request
    assert [message["role"] for message in request["messages"]] == ["system", "user", "assistant", "user"]
    assert [choice["properties"]["tool"]["enum"] for choice in choices] == [["query"], ["answer"]]
    assert set(re.findall(r"#/\$defs/(\w+)", json.dumps(schema))) == set(schema["$defs"]) != set()


@pytest.mark.parametrize(
    ("protocol", "cost"), [(OpenAIChat(), Decimal("0.0035")), (Anthropic(), Decimal("0.0045")), (LlamaCpp(), None)]
)
def test_cost_is_the_list_price_or_unknown(serve, protocol, cost):
    assert decide(serve([CALL], protocol)).usage.cost == cost


def test_the_tier_picks_the_model_and_falls_back_to_standard(serve):
    server = serve([CALL] * 2)
    reasoner = ProviderReasoner({"frontier": "openai-chat:large", "standard": "openai-chat:medium"})
    for tier in ("frontier", "light"):
        reasoner.decide(FIRST.model_copy(update={"tier": tier}))
    assert [request["model"] for request in server.requests] == ["large", "medium"]


def test_threads_can_share_a_reasoner(serve):
    reasoner = ProviderReasoner({"standard": serve([CALL] * 4).id})
    with ThreadPoolExecutor(4) as threads:
        assert [decision.action for decision in threads.map(reasoner.decide, [FIRST] * 4)] == [ACTION] * 4


def test_no_sdk_is_imported_until_a_model_is_asked():
    script = (
        "import sys; from milliner.reasoners.provider.adapter import ProviderReasoner;"
        "ProviderReasoner({'standard': 'openai:any'}); sys.exit('pydantic_ai' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_neither_our_words_nor_the_users_travel_in_a_tool_result(serve):
    server = serve([CALL], Anthropic())
    decide(server, SECOND.model_copy(update={"turns": (SECOND.turns[0].model_copy(update={"reply": "Gross."}),)}))
    result, said = server.requests[0]["messages"][-1]["content"]
    assert "Gross" not in json.dumps(result) and "steps" not in json.dumps(result)
    assert (result["type"], said["text"]) == ("tool_result", "The user replies: Gross.\n\nEight steps left.")
    assert server.requests[0]["tool_choice"]["disable_parallel_tool_use"] is True


def test_mistral_gets_our_words_as_a_users_turn_after_a_reply_of_its_own(serve):
    server = serve([CALL])
    ProviderReasoner({"standard": "openai-chat:mistral-small"}).decide(SECOND)
    *_, result, reply, said = server.requests[0]["messages"]
    assert [message["role"] for message in (result, reply, said)] == ["tool", "assistant", "user"]
    assert "steps" not in result["content"] and said["content"] == "Eight steps left."


@pytest.mark.parametrize(("name", "most", "effort"), [("gpt-5", 16_000, "low"), ("gpt-4o", 4096, None)])
def test_a_reasoning_model_gets_room_to_think_and_its_effort(serve, name, most, effort):
    server = serve([CALL])
    ProviderReasoner({"standard": f"openai-chat:{name}"}).decide(FIRST.model_copy(update={"effort": "low"}))
    [request] = server.requests
    assert (request["max_completion_tokens"], request.get("reasoning_effort")) == (most, effort)
    assert request["parallel_tool_calls"] is False


@pytest.mark.parametrize(
    ("protocol", "model"),
    [(Ollama(), "ollama:qwen3"), (Ollama(), "ollama:llama3.3"), (Bedrock(), "bedrock:us.amazon.nova-pro-v1:0")],
)
def test_every_tools_schema_reaches_a_provider_as_a_plain_object(serve, protocol, model):
    server = serve([CALL], protocol)
    tools = tuple(offer(TOOLS[name]) for name in TOOLS.modules if name != "check")
    ProviderReasoner({"standard": model}).decide(FIRST.model_copy(update={"tools": tools}))
    [request] = server.requests
    schemas = [tool["function"]["parameters"] for tool in request.get("tools", ())]
    schemas += [tool["toolSpec"]["inputSchema"]["json"] for tool in request.get("toolConfig", {}).get("tools", ())]
    assert len(schemas) == len(tools)
    assert all(schema["type"] == "object" and "$ref" not in json.dumps(schema) for schema in schemas)


class LoadingOllama(Ollama):
    def __init__(self, window):
        self.window, self.loaded = window, []

    def side_answer(self, path):
        if path == "/api/generate":
            self.loaded = [{"name": "qwen3:latest", "context_length": self.window}]
        return Http(body={"models": self.loaded}) if path.startswith("/api/") else None


class CuttingOllama(Ollama):
    def reply(self, *given):
        return Http(
            body=super().reply(*given).body
            | {"usage": {"prompt_tokens": 4096, "completion_tokens": 9, "total_tokens": 4105}}
        )


@pytest.mark.parametrize(("protocol", "sent"), [(LoadingOllama(4096), 0), (CuttingOllama(), 1)])
def test_a_brief_that_ollama_would_cut_is_refused(serve, protocol, sent):
    server = serve([CALL], protocol)
    with pytest.raises(WindowFull, match=r"4,096 tokens.*OLLAMA_CONTEXT_LENGTH"):
        decide(server, FIRST.model_copy(update={"request": "Revenue? " * 3000}))
    assert len(server.requests) == sent


def test_a_brief_that_fits_ollamas_window_is_sent(serve):
    assert decide(serve([CALL], LoadingOllama(32768))).action == ACTION
