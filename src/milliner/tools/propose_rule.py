"""The propose_rule tool."""

from typing import Literal

from pydantic import Field

from milliner.registry.handlers import occasioned_by, offered_when, tool
from milliner.registry.proposals import RULE, Name, Reasoned, RuleDraft
from milliner.tools.outputs import Proposed
from milliner.tools.scope import Scope


class RuleProposal(Reasoned):
    name: Name
    statement: str = Field(min_length=1, max_length=1000)
    strength: Literal["prompt", "gate"] = "prompt"
    tools: tuple[str, ...] = Field((), max_length=20, description="For a gate: the tools that it guards.")


@offered_when(occasioned_by(RULE))
@tool
def propose_rule(arguments: RuleProposal, scope: Scope) -> Proposed:
    """Draft a rule that later runs must keep. A person decides on it. Then go on to answer."""
    return scope.propose(RuleDraft(**arguments.model_dump(exclude={"why"})), arguments.why)
