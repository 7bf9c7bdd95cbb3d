"""The propose_skill tool."""

from typing import Literal

from pydantic import Field

from milliner.registry.checks import STOP_CONDITION
from milliner.registry.handlers import occasioned_by, offered_when, tool
from milliner.registry.proposals import GIVING_UP, RULE, InstructionsDraft, Name, Reasoned, SkillDraft
from milliner.tools.outputs import Proposed
from milliner.tools.scope import Scope

LONGEST_TEXT = 4000


class SkillProposal(Reasoned):
    name: Name
    description: str = Field("", max_length=1024)
    playbook: str = Field(min_length=1, max_length=LONGEST_TEXT)
    triggers: tuple[str, ...] = Field((), max_length=20, description="Words of a request that bring it on.")
    target: Literal["skill", "instructions"] = "skill"


@offered_when(occasioned_by(RULE))
@tool
def propose_skill(arguments: SkillProposal, scope: Scope) -> Proposed:
    """Draft a playbook for later runs or, with target "instructions", words to add to your own instructions.
    A person decides on it. Then go on to answer."""
    if arguments.target == "instructions":
        return scope.propose(InstructionsDraft(name=scope.agent.name, addition=arguments.playbook), arguments.why)
    playbook = (
        arguments.playbook if STOP_CONDITION.search(arguments.playbook) else f"{arguments.playbook}\n\n{GIVING_UP}"
    )
    description = arguments.description or arguments.name.replace("-", " ").capitalize()
    draft = SkillDraft(name=arguments.name, description=description, triggers=arguments.triggers, playbook=playbook)
    return scope.propose(draft, arguments.why)
