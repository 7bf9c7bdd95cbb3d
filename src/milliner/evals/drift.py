"""Refusals, cost and window occupancy of the latest runs, by the versions that they pinned."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from statistics import mean

from milliner.agent.budgets import Spending, occupancy
from milliner.agent.state import Run
from milliner.evals.scoring import refusals_in, total_cost
from milliner.frozen import Frozen
from milliner.reasoners.scripts import PLANNER
from milliner.registry.registry import OVERLAY
from milliner.runs.results import Outcome, outcome_of

Pins = tuple[tuple[str, int], ...]


class Cohort(Frozen):
    """Runs of one outcome and one reasoner, under one edition of the definitions."""

    edition: int
    outcome: str
    reasoner: str
    runs: int
    answered: int
    refusals: Mapping[str, int]
    tokens: int
    cost: Decimal | None
    """In US dollars. None if a model has no list price."""
    mean_occupancy: float | None
    """Of each run's fullest brief. None if no model was asked."""
    peak_occupancy: float | None


class Stats(Outcome):
    editions: Mapping[int, tuple[str, ...]]
    """The versions in which each differs from the one before."""
    cohorts: tuple[Cohort, ...]


def stats_of(runs: Iterable[Run]) -> Stats:
    """`runs` come oldest first."""
    editions: dict[Pins, int] = {}
    groups: dict[tuple[int, str, str], list[Run]] = defaultdict(list)
    for run in runs:
        admitted = run.admitted
        pins = tuple(sorted((name, version.number) for name, version in admitted.versions.items() if name != OVERLAY))
        reasoner = ", ".join(dict.fromkeys(admitted.models.values())) or PLANNER
        groups[editions.setdefault(pins, len(editions) + 1), admitted.outcome, reasoner].append(run)
    cohorts = [_cohort(*key, groups[key]) for key in sorted(groups, key=lambda key: (key[1], key[0], key[2]))]
    changes = {number: tuple(_changes(list(editions), number)) for number in editions.values()}
    text = f"Runs: {sum(cohort.runs for cohort in cohorts)}. Editions of the definitions: {len(editions)}."
    return Stats(status="answered", text=text, editions=changes, cohorts=cohorts)


def _cohort(edition: int, outcome: str, reasoner: str, runs: Sequence[Run]) -> Cohort:
    """A child is counted as a run of its own, so what it spent is left out of its parent's."""
    peaks = [max(stages.values()) for run in runs if (stages := occupancy(run))]
    return Cohort(
        edition=edition,
        outcome=outcome,
        reasoner=reasoner,
        runs=len(runs),
        answered=sum(outcome_of(run).status == "answered" for run in runs),
        refusals=dict(sum(map(refusals_in, runs), Counter[str]()).most_common()),
        tokens=sum(Spending.of(run).tokens - sum(part.tokens for part in run.parts) for run in runs),
        cost=total_cost(step.decided.decision.usage.cost for run in runs for step in run.model_steps),
        mean_occupancy=mean(peaks) if peaks else None,
        peak_occupancy=max(peaks, default=None),
    )


def _changes(editions: Sequence[Pins], number: int) -> Iterator[str]:
    now = dict(editions[number - 1])
    if number == 1:
        yield from (f"{name} v{version}" for name, version in now.items() if name.startswith("agent/"))
        return
    before = dict(editions[number - 2])
    yield from (f"{name} v{version}" for name, version in now.items() if before.get(name) != version)
    yield from (f"{name} retired" for name in before if name not in now)
