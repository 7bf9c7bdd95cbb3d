"""The kinds of definition."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from enum import StrEnum
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, JsonValue

from milliner.errors import InvalidInput
from milliner.frozen import Frozen
from milliner.registry.organisation import Organisation

Tier = Literal["light", "standard", "frontier"]
Effort = Literal["minimal", "low", "medium", "high"]
Strength = Literal["prompt", "gate", "code"]
Review = Literal["consistency", "output"]
ResultUnit = Literal["money", "ratio", "count", "number"]
ToolName = Annotated[str, Field(pattern=r"^[a-z][a-z0-9_]*$", max_length=64)]
DEFAULT_AGENT = "analyst"
"""It takes any request that names no agent, and other agents have what they leave out from it."""
HYPHENATED = r"^[a-z0-9]+(-[a-z0-9]+)*$"


class Stage(StrEnum):
    INTAKE = "intake"
    DISCOVERY = "discovery"
    PLAN = "plan"
    EXTRACT = "extract"
    DERIVE = "derive"
    NARRATE = "narrate"
    ASSEMBLE = "assemble"
    QUALITY = "quality"
    RECOVER = "recover"
    PRESENT = "present"
    VERIFY = "verify"
    DELIVER = "deliver"


def _split(text: object) -> object:
    """The Agent Skills specification allows only strings under `metadata`, so a list is written with commas."""
    return [item.strip() for item in text.split(",") if item.strip()] if isinstance(text, str) else text


Names = Annotated[tuple[str, ...], BeforeValidator(_split)]
Stages = Annotated[tuple[Stage, ...], BeforeValidator(_split)]


@dataclass(frozen=True)
class Occasion:
    """Where a run stands, as far as attaching skills and rules goes."""

    outcome: str
    request: str
    sources: tuple[str, ...]
    stage: Stage | None = None

    def at(self, stage: Stage) -> "Occasion":
        return replace(self, stage=stage)


class Applicability(Frozen):
    """When a skill or a rule is attached. A list left empty sets no condition."""

    stages: Stages = ()
    outcomes: Names = ()
    sources: Names = ()
    triggers: Names = ()

    def trigger_in(self, text: str) -> str | None:
        """The longest trigger that the text holds as whole words."""
        found = (t for t in self.triggers if re.search(rf"(?<!\w){re.escape(t)}(?!\w)", text, re.IGNORECASE))
        return max(found, key=len, default=None)

    def covers(self, occasion: Occasion) -> bool:
        return (
            (not self.stages or occasion.stage is None or occasion.stage in self.stages)
            and (not self.outcomes or occasion.outcome in self.outcomes)
            and (not self.sources or any(source in occasion.sources for source in self.sources))
            and (not self.triggers or self.trigger_in(occasion.request) is not None)
        )


class SkillHeader(Applicability):
    kind: Literal["outcome", "cross-cutting", "domain", "behavioural"] = "domain"
    version: str = "1"
    owner: str = ""
    step_budget: int | None = Field(None, alias="step-budget", ge=1)
    seed: Literal["none", "planner", "sources", "sections", "workflow"] = "none"
    review: Literal["none", "guardian", "critic"] = "none"
    after: Names = ()
    """For a hat: the tools whose success brings it on for the next step."""


class Skill(Frozen):
    name: str = Field(pattern=HYPHENATED, max_length=64)
    description: str = Field(min_length=1, max_length=1024)
    license: str | None = None
    compatibility: str | None = None
    allowed_tools: str = Field("", alias="allowed-tools")
    metadata: SkillHeader = SkillHeader.model_construct()
    playbook: str
    resources: Mapping[str, Mapping[str, Any]] = {}
    """The YAML files beside its SKILL.md, by name."""

    @property
    def tools(self) -> tuple[str, ...]:
        return tuple(self.allowed_tools.split())


class RuleScope(Applicability):
    tools: Names = ()
    review: Review | None = None


class Promotion(Frozen):
    to: Strength
    on: str
    by: str
    why: str


class Rule(Frozen):
    name: str
    statement: str
    strength: Strength
    scope: RuleScope = RuleScope.model_construct()
    enforced_by: str | None = None
    on_violation: Literal["refuse", "disclose"] = "refuse"
    words: Mapping[str, tuple[str, ...]] = {}
    """Word lists that its gate works from."""
    history: tuple[Promotion, ...] = ()


class Parameter(Frozen):
    """An input of a script: what it loads it as, and the columns that it must have."""

    name: str
    dimensions: tuple[str, ...] = ()
    metrics: Mapping[str, str] = {}
    """The unit of each."""


class ScriptCase(Frozen):
    inputs: tuple[tuple[Mapping[str, str | bool | int | float | None], ...], ...]
    """The rows of each parameter."""
    returns: JsonValue


class ScriptTool(Frozen):
    """A tool whose handler is a script, which runs in the sandbox."""

    name: ToolName
    description: str = Field(min_length=1, max_length=1024)
    approved_by: str = ""
    inputs: tuple[Parameter, ...] = Field(min_length=1)
    code: str
    units: Mapping[str, ResultUnit] = {}
    totals: Mapping[str, str] = {}
    cases: tuple[ScriptCase, ...] = ()


class Budget(Frozen):
    steps: int = Field(ge=1)
    tool_calls: int = Field(ge=1)
    tokens: int = Field(ge=1)
    cost: Decimal = Field(ge=0)
    retries: int = Field(ge=0)


class ContextPolicy(Frozen):
    window_tokens: int = Field(ge=1000)
    catalog_tokens: int = Field(ge=100)
    whole_turns: int = Field(ge=1)
    """How many of the latest turns stay whole when a brief is compacted."""
    stages: Literal["fresh", "shared"] = "fresh"
    """Whether each stage of a report starts from a checkpoint, or all share one compacted transcript."""


class TierSettings(Frozen):
    effort: Effort | None = None
    """How long a reasoning model may think. By default, as its provider sets."""
    output_tokens: int = Field(16_000, ge=256)
    """For one reply, reasoning included."""
    window_tokens: int | None = Field(None, ge=1000)
    """For one brief, in place of the agent's."""


class MemoryPolicy(Frozen):
    read: tuple[str, ...] = ()
    propose: tuple[str, ...] = ()


class Agent(Frozen):
    name: str
    role: str
    owner: str
    instructions: str
    model: Mapping[Tier, str] = {}
    """A pinned model id for each tier. With none, the built-in planner reasons."""
    tiers: Mapping[Tier, TierSettings] = {}
    skills: tuple[str, ...]
    tools: tuple[str, ...]
    context: ContextPolicy
    memory: MemoryPolicy = MemoryPolicy.model_construct()
    budget: Budget


class Policy(Frozen):
    """What a tenant permits, whatever its agents and skills ask for."""

    denied_tools: tuple[str, ...] = ()
    commentary: bool = True


class Library(Frozen):
    """The definitions in force for one tenant."""

    agents: Mapping[str, Agent]
    skills: Mapping[str, Skill]
    rules: Mapping[str, Rule]
    tools: Mapping[str, ScriptTool] = {}
    vocabulary: tuple[Mapping[str, Any], ...]
    policy: Policy
    organisation: Organisation = Organisation.model_construct()

    def agent(self, name: str | None = None) -> Agent:
        """One that pins no model has those of the default agent."""
        if (name := name or DEFAULT_AGENT) not in self.agents:
            raise InvalidInput(f"There is no agent {name!r}. The agents are: {', '.join(sorted(self.agents))}.")
        agent = self.agents[name]
        return agent if agent.model else agent.model_copy(update={"model": self.agents[DEFAULT_AGENT].model})

    def skills_of_kind(self, kind: str) -> list[Skill]:
        return [skill for skill in self.skills.values() if skill.metadata.kind == kind]
