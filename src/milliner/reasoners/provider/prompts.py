"""A brief as messages: with tool calls, or as JSON under a schema for a model that cannot make them."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from pydantic_ai.messages import (
    CachePoint,
    InstructionPart,
    ModelMessage,
    ModelRequest,
    ModelResponse,
    TextPart,
    ToolCallPart,
    ToolReturnPart,
    UserPromptPart,
)
from pydantic_ai.models import Model, ModelRequestParameters
from pydantic_ai.output import OutputObjectDefinition
from pydantic_ai.tools import ToolDefinition
from pydantic_core import to_json

from milliner.reasoners.interface import Brief, ModelTurn, ToolSchema

CLAUDE_HOSTS = ("anthropic", "bedrock")
"""They cache only up to a marked point, and refuse an output schema that refers to itself."""
NO_USER_AFTER_TOOL = re.compile("(?i)mistral|mixtral|ministral|devstral|magistral|codestral")
"""Their chat templates refuse a user's turn straight after a tool's result, so a word from the model goes between."""
JSON_MODE = """\
Reply with one JSON object and nothing else: {"call": {"tool": NAME, "arguments": {...}}}
The tools, each with the JSON Schema of its arguments:"""


class Prompt(NamedTuple):
    messages: list[ModelMessage]
    parameters: ModelRequestParameters


def tool_prompt(brief: Brief, model: Model) -> Prompt:
    tools = [
        ToolDefinition(
            name=tool.name, description=tool.description, parameters_json_schema=dict(tool.parameters), strict=False
        )
        for tool in brief.tools
    ]
    parameters = ModelRequestParameters(
        function_tools=tools, allow_text_output=not tools, instruction_parts=[InstructionPart(brief.instructions)]
    )
    return Prompt([_opening(brief, model), *_as_tool_calls(brief, model)], parameters)


def schema_prompt(brief: Brief, model: Model) -> Prompt:
    offers = [f"{tool.name}: {tool.description}\n{_json(dict(tool.parameters))}" for tool in brief.tools]
    instructions = "\n\n".join([brief.instructions, JSON_MODE, *offers])
    parameters = ModelRequestParameters(instruction_parts=[InstructionPart(instructions)])
    if model.profile.get("supports_json_schema_output") and model.system not in CLAUDE_HOSTS:
        output = OutputObjectDefinition(_call_schema(brief.tools), name="call", strict=False)
        parameters = replace(parameters, output_mode="native", output_object=output, prompted_output_template=False)
    return Prompt([_opening(brief, model), *_as_text(brief)], parameters)


def _opening(brief: Brief, model: Model) -> ModelRequest:
    step = [brief.step] if brief.step and not brief.turns else []
    if model.system in CLAUDE_HOSTS:
        return ModelRequest([UserPromptPart([brief.request, CachePoint(), *step])])
    return ModelRequest([UserPromptPart("\n\n".join([brief.request, *step]))])


def _as_tool_calls(brief: Brief, model: Model) -> Iterator[ModelMessage]:
    """A tool's result holds only that. Models are trained to distrust instructions there, the user's own included."""
    for number, (turn, said) in enumerate(_with_what_follows(brief), start=1):
        call_id = f"call{number:05}"  # Mistral's templates take exactly nine letters and digits
        yield ModelResponse([ToolCallPart(turn.action.tool, dict(turn.action.arguments), call_id)])
        result = ToolReturnPart(turn.action.tool, turn.outcome, call_id)
        if said and NO_USER_AFTER_TOOL.search(model.model_name):
            yield from (ModelRequest([result]), ModelResponse([TextPart("OK")]), ModelRequest([UserPromptPart(said)]))
        else:
            yield ModelRequest([result, UserPromptPart(said)] if said else [result])


def _as_text(brief: Brief) -> Iterator[ModelMessage]:
    for turn, said in _with_what_follows(brief):
        yield ModelResponse([TextPart(_json({"call": turn.action}))])
        yield ModelRequest([UserPromptPart(_joined(turn.outcome, said))])


def _with_what_follows(brief: Brief) -> Iterator[tuple[ModelTurn, str]]:
    for number, turn in enumerate(brief.turns, start=1):
        yield turn, _joined(turn.reply and f"The user replies: {turn.reply}", brief.step * (number == len(brief.turns)))


def _joined(*texts: str | None) -> str:
    return "\n\n".join(filter(None, texts))


def _call_schema(tools: Sequence[ToolSchema]) -> dict[str, Any]:
    """The choice of tool sits under "call" because providers refuse `anyOf` at the root."""
    definitions: dict[str, Any] = {}
    choices = []
    for tool in tools:
        # References count from the root, and two tools may use one name for different things.
        arguments = json.loads(_json(dict(tool.parameters)).replace('"#/$defs/', f'"#/$defs/{tool.name}_'))
        definitions |= {f"{tool.name}_{name}": schema for name, schema in arguments.pop("$defs", {}).items()}
        choices.append(_object(tool={"type": "string", "enum": [tool.name]}, arguments=arguments))
    return {**_object(call={"anyOf": choices}), "$defs": definitions}


def _object(**properties: Any) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


def _json(value: object) -> str:
    return to_json(value).decode()
