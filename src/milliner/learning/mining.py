"""A tenant's proposals. Mined ones are worked out afresh from the journals, so no run pays for them."""

from collections.abc import Iterator
from contextlib import suppress

from milliner.agent.state import Run, load_run
from milliner.errors import InvalidInput, MillinerError
from milliner.learning.calculations import Occurrence, recurring_calculations, sightings_in
from milliner.learning.clusters import LEAST_RUNS, MOST_SAMPLES, clustered
from milliner.learning.questions import RecurringQuestion, askings_in, recurring_questions
from milliner.registry.proposals import Proposal, Proposals, RuleDraft, Violation
from milliner.registry.registry import Registry
from milliner.store.journal import Journal
from milliner.store.tenancy import Tenant

LATEST_RUNS = 1000


def proposals_of(tenant: Tenant) -> list[Proposal]:
    """Those that are pending, then those that were decided."""
    store = Proposals(tenant)
    decided = {proposal.id: proposal for proposal in store.decided()}
    submitted = list(map(_merged, clustered(store.submitted(), lambda one, other: one.id == other.id)))
    others = [*decided.values(), *submitted]
    mined = [each for each in _mined(tenant) if not any(_repeats(each, other) for other in others)]
    pending = {proposal.id: proposal for proposal in (*submitted, *mined) if proposal.id not in decided}
    return [*pending.values(), *decided.values()]


def find(tenant: Tenant, proposal_id: str) -> Proposal:
    for proposal in proposals_of(tenant):
        if proposal.id == proposal_id:
            return proposal
    raise InvalidInput(f"There is no proposal {proposal_id!r}. List them with: milliner proposals list")


def _mined(tenant: Tenant) -> Iterator[Proposal]:
    sightings: list[Occurrence] = []
    askings: list[RecurringQuestion] = []
    for run in latest_runs(Journal(tenant)):
        scripts = list(sightings_in(run))
        sightings += scripts
        askings += () if scripts else askings_in(run)
    yield from recurring_calculations(sightings)
    yield from recurring_questions(askings)
    yield from _promotions(Proposals(tenant).violations(), tenant)


def latest_runs(journal: Journal, most: int = LATEST_RUNS) -> Iterator[Run]:
    """Oldest first, without those that were erased or damaged."""
    for run_id in reversed(journal.run_ids(most)):
        with suppress(MillinerError):
            yield load_run(journal, run_id)


def _promotions(violations: list[Violation], tenant: Tenant) -> Iterator[Proposal]:
    rules = Registry(tenant).current()[0].rules if violations else {}
    for cluster in clustered(violations, lambda one, other: one.rule == other.rule):
        rule = rules.get(cluster[0].rule)
        if len(cluster) >= LEAST_RUNS and rule and rule.strength == "prompt":
            yield Proposal(
                draft=RuleDraft(name=rule.name, statement=rule.statement, strength="gate", tools=rule.scope.tools),
                why=f"{len(cluster)} runs broke this rule while it was only a prompt.",
                is_mined=True,
                runs=tuple(each.sample.run for each in cluster),
                samples=tuple(each.sample for each in cluster[:MOST_SAMPLES]),
            )


def _merged(alike: list[Proposal]) -> Proposal:
    runs = tuple(run for proposal in alike for run in proposal.runs)
    samples = tuple(sample for proposal in alike[:MOST_SAMPLES] for sample in proposal.samples)
    return alike[0].model_copy(update={"runs": runs, "samples": samples})


def _repeats(mined: Proposal, other: Proposal) -> bool:
    """A cluster's draft may shift as runs come and go, and must not come back as new."""
    is_same_matter = other.draft.kind == mined.draft.kind and other.draft.kind in ("tool", "skill")
    is_comparable = other.is_mined or other.draft.kind == "tool"
    return is_same_matter and is_comparable and not set(mined.runs).isdisjoint(other.runs)
