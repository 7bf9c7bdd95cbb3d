"""Finds the one action in a model's reply, however it was written, or says what was wrong with it."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from typing import Any, NamedTuple

from pydantic_ai.messages import ModelResponse
from pydantic_core import from_json

from milliner.reasoners.interface import Action, NextAction, ToolSchema, Usage

CUT_OFF = "Your reply was cut off before it ended. Think less, and make one short call."
NO_CALL = "Your reply held no complete tool call, and nobody saw it. Reply with exactly one call."
BAD_NAME = "That is not the name of a tool. Call one of those offered."
BAD_ARGUMENTS = "The arguments were not one complete JSON object. Send the call again."

TOOL_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_-]{0,63}")
OBJECT_START = re.compile(r'\{\s*"')
HALF_A_CHARACTER = re.compile("[\ud800-\udfff]")
"""JSON can spell one, and no journal can store it."""
NAME_KEYS = ("tool", "name")
ARGUMENT_KEYS = ("arguments", "parameters", "args", "input")
WRAPPER_KEYS = ("call", "function")
MOST_ENCODINGS = 3


class ToolCall(NamedTuple):
    tool: str
    arguments: object


def read_decision(model_id: str, response: ModelResponse, tools: Sequence[ToolSchema]) -> NextAction:
    usage = Usage(
        input_tokens=response.usage.input_tokens, output_tokens=response.usage.output_tokens, cost=_cost(response)
    )
    found = _action_or_fault(response, tools)
    if isinstance(found, Action):
        return NextAction(reasoner=model_id, action=found, usage=usage)
    return NextAction(reasoner=model_id, action=None, fault=found, was_cut_off=found is CUT_OFF, usage=usage)


def _cost(response: ModelResponse) -> Decimal | None:
    try:
        return response.cost().total_price
    except (LookupError, ValueError):
        return None


def _action_or_fault(response: ModelResponse, tools: Sequence[ToolSchema]) -> Action | str:
    # Cut-off JSON is never mended: a query that lost its last filter would still run, and be wrong.
    if response.finish_reason == "length":
        return CUT_OFF
    call = next(_calls(response), None)
    if call is None:
        return NO_CALL
    # Providers refuse a history that holds such a name. Whether a well-formed one is allowed is the executor's to say.
    if not TOOL_NAME.fullmatch(call.tool):
        return BAD_NAME
    arguments = _decoded(call.arguments or {})
    if not isinstance(arguments, dict) or HALF_A_CHARACTER.search(json.dumps(arguments, ensure_ascii=False)):
        return BAD_ARGUMENTS
    schema = next((tool.parameters for tool in tools if tool.name == call.tool), {})
    return Action(tool=call.tool, arguments=_with_structures(arguments, schema.get("properties", {})))


def _calls(response: ModelResponse) -> Iterator[ToolCall]:
    for part in response.tool_calls:
        yield ToolCall(part.tool_name, part.args)
    for written in _json_objects(_without_thinking(response.text or "")):
        if call := _as_call(written):
            yield call


def _without_thinking(text: str) -> str:
    """The opening tag may be missing, because some chat templates supply it themselves."""
    return text.rpartition("</think>")[2]


def _json_objects(text: str) -> Iterator[object]:
    decoder = json.JSONDecoder()
    position = 0
    while opening := OBJECT_START.search(text, position):
        try:
            _, position = decoder.raw_decode(text, opening.start())
        except json.JSONDecodeError as error:
            position = max(error.pos, opening.end())
        except (RecursionError, ValueError):
            return
        else:
            yield _decoded(text[opening.start() : position])


def _as_call(written: object) -> ToolCall | None:
    if not isinstance(written, dict):
        return None
    name, arguments = _first(written, NAME_KEYS), _first(written, ARGUMENT_KEYS)
    if isinstance(name, str) and arguments is not None:
        return ToolCall(name, arguments)
    return _as_call(_first(written, WRAPPER_KEYS))


def _first(written: Mapping[str, object], keys: Sequence[str]) -> object:
    return next((written[key] for key in keys if key in written), None)


def _decoded(value: object) -> object:
    for _ in range(MOST_ENCODINGS):
        if not isinstance(value, str):
            break
        try:
            value = from_json(value, allow_inf_nan=False)
        except (ValueError, TypeError):
            break
    return value


def _with_structures(arguments: Mapping[str, Any], properties: Mapping[str, Any]) -> dict[str, Any]:
    """Decodes a list or object that was sent as a string. Text that only looks like JSON stays text."""
    structured = {name for name, schema in properties.items() if schema.get("type") in ("array", "object")}
    return {name: _decoded(value) if name in structured else value for name, value in arguments.items()}
