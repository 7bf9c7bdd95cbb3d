import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic_ai.messages import ModelResponse, TextPart, ToolCallPart

from milliner.reasoners.provider.replies import read_decision
from tests.reasoners.loopback import OpenAI
from tests.reasoners.provider.briefs import ACTION, ARGUMENTS, CALL, TOOLS, decide

WRITTEN = json.dumps({"name": "query", "arguments": ARGUMENTS})
DRAFT = json.dumps({"name": "answer", "arguments": {"text": "Revenue was 987654."}})
UNTIDY = {
    "double-encoded": ("query", json.dumps(json.dumps(ARGUMENTS))),
    "a list as a string": ("query", {"metrics": '["revenue"]', "dimensions": ["region"]}),
    "several calls": [CALL, ("answer", {})],
    "thinking first": f"<think>Perhaps {DRAFT}</think>{WRITTEN}",
    "thinking with no opening tag": f"Perhaps {DRAFT}</think>{WRITTEN}",
    "in prose": f'I will use {{braces}} and {{"a": 1}}, then call {WRITTEN} now.',
    "in a fence": f"```json\n{WRITTEN}\n```",
    "in tags": f"<tool_call>{WRITTEN}</tool_call>",
    "wrapped": json.dumps({"type": "function", "function": {"name": "query", "arguments": json.dumps(ARGUMENTS)}}),
}
USELESS = {
    "prose": "Revenue was 987654.",
    "nothing": "",
    "only thinking": f"<think>Perhaps {DRAFT}</think>",
    "cut-off thinking": lambda request: OpenAI().reply(request, f"<think>Perhaps {DRAFT}", [], cut_off=True),
    "cut-off arguments": ("query", '{"metrics": ["987654"], "filters": [{"fie'),
    "cut-off text": DRAFT[:-1],
    "out of tokens": lambda request: OpenAI().reply(request, None, [("query", {"limit": 987654})], cut_off=True),
    "arguments as a list": ("query", "[987654]"),
    "not a number": ("query", '{"limit": NaN}'),
    "a sentence for a name": ("revenue was 987654", {}),
    "endless nesting": '{"a":' * 5000,
}


@pytest.mark.parametrize("reply", UNTIDY.values(), ids=UNTIDY)
def test_an_untidy_call_is_understood(serve, reply):
    assert decide(serve([reply])).action == ACTION


@pytest.mark.parametrize("reply", USELESS.values(), ids=USELESS)
def test_a_useless_reply_is_a_fault_that_does_not_repeat_it(serve, reply):
    decision = decide(serve([reply]))
    assert decision.action is None
    assert decision.fault
    assert "987654" not in decision.model_dump_json()
    assert decision.usage.input_tokens == 1000


def test_half_a_character_is_a_fault_and_no_crash():
    response = ModelResponse([ToolCallPart("answer", {"text": "\ud800"})])
    assert "one complete JSON object" in read_decision("model", response, TOOLS).model_dump_json()


def test_text_that_looks_like_json_stays_text(serve):
    assert decide(serve([("answer", {"text": "[1]"})])).action.arguments == {"text": "[1]"}


def test_a_tool_that_was_not_offered_is_left_for_the_executor_to_refuse(serve):
    assert decide(serve([("send_email", {})])).action.tool == "send_email"


@settings(derandomize=True, deadline=None, database=None)
@given(st.text(), st.text(st.characters(codec="utf-8")), st.data())
def test_a_written_call_is_read_whole_or_not_at_all(prose, text, data):
    def action_in(reply):
        return read_decision("model", ModelResponse([TextPart(reply)]), TOOLS).action

    written = json.dumps({"tool": "answer", "arguments": {"text": text}})
    assert action_in(f"Here: {written} {prose}").arguments == {"text": text}
    assert action_in(written[: data.draw(st.integers(0, len(written) - 1))]) is None
