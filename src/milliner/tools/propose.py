"""The tools that leave a draft for a person. None of them changes anything that a run loads."""

import json
from typing import Literal

from pydantic import Field

from milliner.evidence.artifacts import Calculation
from milliner.evidence.collection import Evidence
from milliner.frozen import Frozen
from milliner.registry.checks import STOP_CONDITION
from milliner.registry.definitions import Applicability, Library, ToolName
from milliner.registry.handlers import offered_when, tool
from milliner.registry.proposals import (
    Draft,
    InstructionsDraft,
    Name,
    Proposal,
    Proposals,
    RuleDraft,
    Sample,
    SkillDraft,
    ToolDraft,
)
from milliner.sandbox.cases import case_of, parameters_of
from milliner.tools.outputs import Proposed, Refused
from milliner.tools.scope import Scope

RULE = "proposals-await-approval"
GIVING_UP = "## When to give up\n\nIf the request is not of this kind, or the data lacks what it needs, set this aside."
LONGEST_TEXT = 4000
LONGEST_SAMPLE = 300


class Reasoned(Frozen):
    why: str = Field("", max_length=1000)


class SkillProposal(Reasoned):
    name: Name
    description: str = Field("", max_length=1024)
    playbook: str = Field(min_length=1, max_length=LONGEST_TEXT)
    triggers: tuple[str, ...] = Field((), max_length=20, description="Words of a request that bring it on.")
    target: Literal["skill", "instructions"] = "skill"


class RuleProposal(Reasoned):
    name: Name
    statement: str = Field(min_length=1, max_length=1000)
    strength: Literal["prompt", "gate"] = "prompt"
    tools: tuple[str, ...] = Field((), max_length=20, description="For a gate: the tools that it guards.")


class ToolProposal(Reasoned):
    name: ToolName
    description: str = Field("", max_length=1024)
    script: str | None = Field(None, description="By default, the latest one.")


def _is_asked_for(library: Library, evidence: Evidence, request: str) -> bool:
    return Applicability(triggers=library.rules[RULE].words["occasions"]).trigger_in(request) is not None


def _has_calculated(library: Library, evidence: Evidence, request: str) -> bool:
    return bool(own_calculations(evidence))


@offered_when(_is_asked_for)
@tool
def propose_skill(arguments: SkillProposal, scope: Scope) -> Proposed:
    """Draft a playbook for later runs or, with target "instructions", words to add to your own instructions.
    A person decides on it. Then go on to answer."""
    if arguments.target == "instructions":
        return submit(InstructionsDraft(name=scope.agent.name, addition=arguments.playbook), arguments, scope)
    playbook = (
        arguments.playbook if STOP_CONDITION.search(arguments.playbook) else f"{arguments.playbook}\n\n{GIVING_UP}"
    )
    description = arguments.description or arguments.name.replace("-", " ").capitalize()
    draft = SkillDraft(name=arguments.name, description=description, triggers=arguments.triggers, playbook=playbook)
    return submit(draft, arguments, scope)


@offered_when(_is_asked_for)
@tool
def propose_rule(arguments: RuleProposal, scope: Scope) -> Proposed:
    """Draft a rule that later runs must keep. A person decides on it. Then go on to answer."""
    return submit(RuleDraft(**arguments.model_dump(exclude={"why"})), arguments, scope)


@offered_when(_has_calculated)
@tool
def propose_tool(arguments: ToolProposal, scope: Scope) -> Proposed | Refused:
    """Only if the user will want it again: offer a validated script as a named tool. A person decides on it."""
    calculations = own_calculations(scope.evidence).items()
    meant = [each for result, each in calculations if arguments.script in (None, result, each.script.id)]
    if not meant:
        return Refused.by(RULE, "Only a script whose result has passed validate_result can be proposed.")
    draft = tool_draft(arguments.name, arguments.description, meant[-1], scope.evidence)
    return submit(draft, arguments, scope, sample_of(meant[-1]))


def own_calculations(evidence: Evidence) -> dict[str, Calculation]:
    """Those that a model wrote in this run, by the id of each one's result."""
    return {grid.id: each for grid in evidence.grids if (each := grid.lineage.calculation) and not each.tool}


def tool_draft(name: str, description: str, calculation: Calculation, evidence: Evidence) -> ToolDraft:
    return ToolDraft(
        name=name,
        description=description or calculation.script.task,
        inputs=parameters_of(calculation, evidence),
        code=calculation.script.code,
        units=calculation.units,
        totals=calculation.totals,
        cases=(case_of(calculation, evidence),),
    )


def sample_of(calculation: Calculation) -> str:
    whole = json.dumps(calculation.returned, ensure_ascii=False)
    return whole if len(whole) <= LONGEST_SAMPLE else f"{whole[:LONGEST_SAMPLE]}…"


def submit(draft: Draft, arguments: Reasoned, scope: Scope, gave: str = "") -> Proposed:
    sample = Sample(run=scope.run_id, given=scope.request, gave=gave)
    proposal = Proposal(draft=draft, why=arguments.why, runs=(scope.run_id,), samples=(sample,))
    Proposals(scope.tenant).submit(proposal)
    return Proposed(summary=f"Drafted for a person to review. It has no effect until then. Kind: {draft.kind}.")
