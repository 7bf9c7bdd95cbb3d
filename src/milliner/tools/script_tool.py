"""A script that a person approved, as a tool. It is still sandboxed, validated and marked."""

from functools import cache, partial

from milliner.evidence.artifacts import Calculation, Script
from milliner.frozen import Frozen
from milliner.registry.definitions import ScriptTool, Stage
from milliner.registry.handlers import Tool
from milliner.sandbox.cases import described, fits
from milliner.sandbox.snapshots import Snapshot
from milliner.tools.outputs import Found, Refused
from milliner.tools.run_code import run
from milliner.tools.scope import Scope
from milliner.tools.validate_result import validated


class Inputs(Frozen):
    inputs: tuple[str, ...]


@cache
def tool_of(definition: str) -> Tool:
    tool = ScriptTool.model_validate_json(definition)
    return Tool(tool.name, f"{tool.description.rstrip('.')}. {_usage(tool)}", Inputs, partial(_call, tool))


def _usage(tool: ScriptTool) -> str:
    return f"`inputs` are the artifact ids of these queries, in order: {'; '.join(map(described, tool.inputs))}."


def _call(tool: ScriptTool, arguments: Inputs, scope: Scope) -> Found | Refused:
    given = [Snapshot(scope.evidence.grid(name)) for name in arguments.inputs]
    if len(given) != len(tool.inputs) or not all(map(fits, given, tool.inputs)):
        return Refused.by("every-action-passes-the-executor", f"The inputs do not fit. {_usage(tool)}", Stage.EXTRACT)
    aliases = tuple(parameter.name for parameter in tool.inputs)
    script = Script(task=tool.description, inputs=arguments.inputs, aliases=aliases, code=tool.code)
    ran = run(script, scope)
    if isinstance(ran, Refused):
        return ran
    terms = tool.model_dump(include={"units", "totals", "approved_by"})
    calculation = Calculation(script=script, returned=ran.returned, tool=tool.name, **terms)
    return validated(calculation, scope.evidence.next_id(), scope)
