"""Drafts that wait for a person. They are kept apart from the definitions, and no run reads them."""

from datetime import date
from typing import Annotated, Literal

from pydantic import Field

from milliner.frozen import Frozen
from milliner.registry.definitions import HYPHENATED, ScriptTool
from milliner.registry.workflows import Workflow, WorkflowStep
from milliner.store.records import Records
from milliner.store.tenancy import Tenant
from milliner.store.versions import digest_of

Name = Annotated[str, Field(pattern=HYPHENATED, max_length=64)]
ID_LENGTH = 10
GIVING_UP = "## When to give up\n\nIf the request is not of this kind, or the data lacks what it needs, set this aside."
RULE = "proposals-await-approval"


class Reasoned(Frozen):
    why: str = Field("", max_length=1000)


class SkillDraft(Frozen):
    """Always a domain skill, which can allow no tool."""

    kind: Literal["skill"] = "skill"
    name: Name
    description: str
    triggers: tuple[str, ...] = ()
    playbook: str


class RuleDraft(Frozen):
    """Under the name of a rule that exists, it is a promotion."""

    kind: Literal["rule"] = "rule"
    name: Name
    statement: str
    strength: Literal["prompt", "gate"]
    tools: tuple[str, ...] = ()


class InstructionsDraft(Frozen):
    """Rule: proposals-await-approval. Of its own record, an agent can propose nothing but words to add."""

    kind: Literal["instructions"] = "instructions"
    name: str
    addition: str


class ToolDraft(ScriptTool):
    kind: Literal["tool"] = "tool"


class WorkflowDraft(Frozen):
    kind: Literal["workflow"] = "workflow"
    name: Name
    description: str
    triggers: tuple[str, ...] = ()
    tools: tuple[str, ...]
    steps: tuple[WorkflowStep, ...]

    @property
    def workflow(self) -> Workflow:
        return Workflow(steps=self.steps)


Draft = SkillDraft | RuleDraft | InstructionsDraft | ToolDraft | WorkflowDraft


class Sample(Frozen):
    run: str
    given: str
    gave: str = ""


class Ruling(Frozen):
    status: Literal["approved", "rejected"]
    by: str
    on: date
    why: str = ""


class Proposal(Frozen):
    draft: Annotated[Draft, Field(discriminator="kind")]
    why: str
    is_mined: bool = False
    runs: tuple[str, ...]
    samples: tuple[Sample, ...] = ()
    ruling: Ruling | None = None

    @property
    def id(self) -> str:
        """A digest of the draft, so that what is approved is what was read."""
        return digest_of(self.draft.model_dump(mode="json", exclude={"cases"}))[:ID_LENGTH]

    @property
    def status(self) -> str:
        return self.ruling.status if self.ruling else "pending"


class Violation(Frozen):
    rule: str
    sample: Sample


class Proposals:
    """What comes from a run is stored under that run's key, and so is erased with it."""

    def __init__(self, tenant: Tenant) -> None:
        self._tenant = tenant
        self._drafts, self._rulings, self._violations = (
            Records(tenant, kind) for kind in ("proposals", "rulings", "violations")
        )

    def submit(self, item: Proposal | Violation) -> None:
        if isinstance(item, Violation):
            self._put(self._violations, item.sample.run, item.rule, item)
        else:
            self._put(self._drafts, item.runs[0], item.id, item)

    def submitted(self) -> list[Proposal]:
        return [Proposal.model_validate(each) for each in self._drafts.all().values()]

    def violations(self) -> list[Violation]:
        return [Violation.model_validate(each) for each in self._violations.all().values()]

    def rule_on(self, proposal: Proposal, ruling: Ruling) -> None:
        """A ruling outlives the runs, so it keeps none of their rows."""
        kept = proposal.model_dump(mode="json", exclude={"samples": True, "draft": {"cases"}})
        self._rulings.put(proposal.id, kept | {"ruling": ruling.model_dump(mode="json")})

    def decided(self) -> list[Proposal]:
        return [Proposal.model_validate(each) for each in self._rulings.all().values()]

    def _put(self, records: Records, run_id: str, name: str, value: Frozen) -> None:
        if key := self._tenant.keyring.find(self._tenant.run_key_id(run_id)):
            records.put(f"{run_id}/{name}", value.model_dump(mode="json"), key)
