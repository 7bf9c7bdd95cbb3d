"""A workflow is an outcome skill with `seed: workflow`, whose steps.yaml is followed by code and never by a model."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any

from pydantic import ConfigDict, Field, ValidationError

from milliner.frozen import Frozen
from milliner.registry.definitions import DEFAULT_AGENT, Library, Skill
from milliner.registry.loading import first_problem

GIVEN = ("lead", "by", "period")
"""What the request settles, for steps to refer to as $lead and so on."""
REFERENCE = re.compile(r"\$([a-z][\w.]*\w|[a-z])")
OWN_TOOLS = ("describe_data", "query", "check", "ask_user", "start_runs")
"""What following any workflow takes, whatever its steps."""
NOT_STEPS = ("delegate", "start_runs", "ask_user", "check")


class WorkflowStep(Frozen):
    """Either a call of a `tool`, `with` its arguments, or a `run` of an outcome, on the request in `ask`."""

    model_config = ConfigDict(serialize_by_alias=True)

    name: str = Field(pattern=r"^[a-z][a-z0-9_]*$", max_length=40)
    tool: str | None = None
    arguments: Mapping[str, Any] = Field({}, alias="with")
    run: str | None = None
    agent: str | None = Field(None, exclude_if=lambda agent: agent is None)
    """Who does the run. By default, the agent that was asked for the workflow."""
    ask: str = Field("", max_length=1000)
    each: str | None = None
    """An earlier step, for each of whose rows the run is made."""

    @property
    def references(self) -> set[str]:
        return set(REFERENCE.findall(json.dumps([self.arguments, self.ask])))


class Workflow(Frozen):
    fillers: tuple[str, ...] = ()
    """Phrases of a request that ask for nothing more than the workflow does anyway."""
    steps: tuple[WorkflowStep, ...] = Field(min_length=1, max_length=20)

    @property
    def batches(self) -> list[list[WorkflowStep]]:
        """Single runs that follow one another need nothing of each other, so they are made at the same time."""
        groups = groupby(self.steps, key=lambda step: "" if step.run and not step.each else step.name)
        return [list(steps) for _, steps in groups]

    @property
    def is_split(self) -> bool:
        return any("by" in step.references for step in self.steps)


def is_workflow(skill: Skill) -> bool:
    return skill.metadata.kind == "outcome" and skill.metadata.seed == "workflow"


def workflow_of(skill: Skill) -> Workflow:
    return Workflow.model_validate(skill.resources.get("steps", {}))


def broken_workflows(library: Library) -> Iterator[str]:
    for skill in filter(is_workflow, library.skills.values()):
        holders = [name for name, agent in library.agents.items() if skill.name in agent.skills]
        try:
            found = list(problems_of(workflow_of(skill), skill.tools, library, holders))
        except ValidationError as error:
            found = [f"steps.yaml, {first_problem(error)}"]
        yield from (f"workflow {skill.name}: {problem}." for problem in found)


def problems_of(
    workflow: Workflow, tools: tuple[str, ...], library: Library, holders: Sequence[str] = (DEFAULT_AGENT,)
) -> Iterator[str]:
    """`holders` are the agents that can be asked for it."""
    known, calls = set(GIVEN), set[str]()
    for step in workflow.steps:
        found = [*_of_run(step, calls, library, holders)] if step.run else [*_of_call(step, tools)]
        found += [f"nothing before it is named ${name}" for name in sorted(step.references - known)]
        found += ["its name is taken"] * (step.name in known)
        yield from (f"step {step.name}: {problem}" for problem in found)
        known |= {step.name, f"{step.name}.findings"} if step.run else {step.name}
        calls |= set() if step.run else {step.name}
    if [step for step in workflow.steps if step.tool == "answer"] != [workflow.steps[-1]]:
        yield "its last step, and no other, must call answer"
    yield from (f"its allowed-tools lack {tool}" for tool in OWN_TOOLS if tool not in tools)


def _of_call(step: WorkflowStep, tools: tuple[str, ...]) -> Iterator[str]:
    if step.tool is None or step.ask or step.each or step.agent:
        yield "give either a tool and `with`, or a run and `ask`"
    elif step.tool in NOT_STEPS or step.tool not in tools:
        yield f"it cannot call {step.tool!r}, only {', '.join(tool for tool in tools if tool not in NOT_STEPS)}"


def _of_run(step: WorkflowStep, calls: set[str], library: Library, holders: Sequence[str]) -> Iterator[str]:
    if step.tool or step.arguments or not step.ask.strip():
        yield "give either a tool and `with`, or a run and `ask`"
    if step.references - {"period"}:
        yield "`ask` can refer only to $period"
    outcomes = [skill.name for skill in library.skills_of_kind("outcome") if not is_workflow(skill)]
    if step.run not in outcomes:
        yield f"it cannot run {step.run!r}, only {', '.join(outcomes)}"
    for name in [step.agent] if step.agent else holders:
        if name not in library.agents:
            yield f"there is no agent {name!r}"
        elif step.run in outcomes and step.run not in library.agents[name].skills:
            yield f"the agent {name} cannot run {step.run!r}. Name one that has that skill, under `agent`"
    if step.each and step.each not in calls:
        yield f"no tool call before it is named {step.each!r}"
