import json
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import pytest

from milliner.reasoners.provider.adapter import ProviderReasoner
from tests.reasoners.provider.briefs import ACTION, ARGUMENTS, CALL, FIRST, SECOND, decide
from tests.reasoners.provider.protocols import EVERY, Anthropic, Bedrock, LlamaCpp, OpenAIChat


@pytest.mark.parametrize("tool_calls", [True, False])
@pytest.mark.parametrize("protocol", EVERY, ids=lambda protocol: type(protocol).__name__)
def test_every_provider_gets_the_whole_brief_and_gives_an_action(serve, capfd, protocol, tool_calls):
    server = serve([CALL], protocol)
    decision = decide(server, SECOND, tool_calls=tool_calls)
    assert (decision.reasoner, decision.action, decision.fault) == (protocol.model, ACTION, None)
    assert (decision.usage.input_tokens, decision.usage.output_tokens) == (1000, 100)
    sent = json.dumps(server.requests)
    for text in ("Be careful.", "Get figures.", "Revenue by region?", r"Stored as a1.\n\nEight steps left."):
        assert sent.count(text) == 1
    assert capfd.readouterr().out == ""


def test_the_step_goes_last_and_leaves_the_prefix_alone(serve):
    server = serve([CALL] * 3)
    third = SECOND.model_copy(update={"turns": SECOND.turns * 2, "step": "Seven steps left."})
    for brief in (FIRST, SECOND, third):
        decide(server, brief)
    first, second, last = (request["messages"] for request in server.requests)
    assert first[-1]["content"] == "Revenue by region?\n\nNine steps left."
    assert [message["role"] for message in second] == ["system", "user", "assistant", "tool"]
    assert last[:3] == second[:3]
    assert [last[3]["content"], last[5]["content"]] == ["Stored as a1.", "Stored as a1.\n\nSeven steps left."]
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
