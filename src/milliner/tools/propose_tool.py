"""The propose_tool tool."""

from pydantic import Field

from milliner.registry.definitions import ToolName
from milliner.registry.handlers import offered_when, tool
from milliner.registry.proposals import RULE, Reasoned
from milliner.sandbox.cases import own_calculations, sample_of, tool_draft
from milliner.tools.outputs import Proposed, Refused
from milliner.tools.scope import Scope


class ToolProposal(Reasoned):
    name: ToolName
    description: str = Field("", max_length=1024)
    script: str | None = Field(None, description="By default, the latest one.")


@offered_when(lambda library, evidence, request: bool(own_calculations(evidence)))
@tool
def propose_tool(arguments: ToolProposal, scope: Scope) -> Proposed | Refused:
    """Only if the user will want it again: offer a validated script as a named tool. A person decides on it."""
    calculations = own_calculations(scope.evidence).items()
    meant = [each for result, each in calculations if arguments.script in (None, result, each.script.id)]
    if not meant:
        return Refused.by(RULE, "Only a script whose result has passed validate_result can be proposed.")
    draft = tool_draft(arguments.name, arguments.description, meant[-1], scope.evidence)
    return scope.propose(draft, arguments.why, sample_of(meant[-1]))
