"""Tools as a model is offered them."""

from functools import cache
from typing import Any

from milliner.agent.context import RunContext
from milliner.agent.state import Run
from milliner.reasoners.interface import ToolSchema
from milliner.registry.definitions import Stage
from milliner.registry.handlers import Tool
from milliner.tools.executor import tool_named

DOCUMENT_TOOLS = ("search_documents", "read_document")
REVIEW_TOOLS = ("check",)


def offered(run: Run, context: RunContext, stage: Stage, hat: str | None) -> tuple[ToolSchema, ...]:
    """Of the tools that it may call, those that could be of use now."""
    hidden = (*REVIEW_TOOLS, *(() if run.described and run.described.has_documents else DOCUMENT_TOOLS))
    hidden += ("statement",) * (context.session.catalog.books is None)
    shown = (tool_named(name, context.library) for name in context.tools(run, stage, hat) if name not in hidden)
    return tuple(offer(tool) for tool in shown if tool.is_of_use(context.library, run.evidence, run.said))


@cache
def offer(tool: Tool) -> ToolSchema:
    return ToolSchema(
        name=tool.name, description=tool.description, parameters=_lean(tool.arguments.model_json_schema())
    )


def _lean(schema: Any) -> Any:
    """Without titles, empty defaults and "or null", which cost tokens on every call and tell a model nothing."""
    if isinstance(schema, list):
        return [_lean(part) for part in schema]
    if not isinstance(schema, dict):
        return schema
    lean = {}
    for key, value in schema.items():
        if key in ("properties", "$defs"):
            lean[key] = {name: _lean(part) for name, part in value.items()}
        elif key not in ("title", "maxLength", "minLength", "maxItems", "maxProperties") and not (
            key == "default" and not value
        ):
            lean[key] = _lean(value)
    kinds = [kind for kind in lean.get("anyOf", ()) if kind != {"type": "null"}]
    return {key: value for key, value in lean.items() if key != "anyOf"} | kinds[0] if len(kinds) == 1 else lean
