"""Assembles drafts from the cheapest up, until it has the best reading and its rivals."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from math import inf

from milliner.evidence.formats import format_amount, listed
from milliner.language.assembly.partial_tree import PartialTree
from milliner.language.assembly.passes import assemble
from milliner.language.assembly.periods import USUAL_PERIODS, NeedsPeriod
from milliner.language.assembly.validation import inverts_a_share
from milliner.language.chart import Leaf
from milliner.language.dropped_words import drops_a_word
from milliner.language.grammar.accounts import names_a_stray_account
from milliner.language.reading import Reading, Unresolved, reading_of
from milliner.language.repairs import UNREAD
from milliner.language.restatement import Restater
from milliner.language.schema import Schema
from milliner.language.tree import (
    During,
    Rank,
    Senseless,
    Tally,
    Unsaid,
    only,
    walk,
)
from milliner.notes import Note, basis, warning
from milliner.semantic.catalog import Unit
from milliner.semantic.compiler import refusals
from milliner.semantic.results import Refusal

CLOSE = 0.42
"""Readings that cost no more than this above the best are its rivals."""
PATIENCE = 1.2
"""How much more than one that the data cannot answer a reading may cost, and still take its place."""
SECOND_BEST = 0.1
LONGEST_WITHOUT_A_PERIOD = 3.0
"""A costlier reading that lacks a period is more likely misread."""
MOST_READINGS = 40
NEVER_ANSWERED = (refusals.JOINS, refusals.NAMES, refusals.NO_SQL, refusals.RATIOS)
"""What the data merely lacks, or must be asked about, is for the run to say."""
UNSAID = "left-unsaid"
ASKING = ("ask", "which", "what", "listing", "who", "everything")

Candidate = tuple[float, PartialTree, tuple[Leaf, ...]]
"""A draft, with its cost and the senses that it was made of."""


@dataclass
class Search:
    schema: Schema
    restater: Restater
    check: Callable[[Reading], Refusal | None]
    margin: float = CLOSE
    _readings: list[Reading] = field(default_factory=list)
    _obstacles: list[tuple[float, Unresolved]] = field(default_factory=list)

    _plainest: float = inf

    def best(self, candidates: Iterable[Candidate]) -> list[Reading] | Unresolved:
        seen = set[PartialTree]()
        for cost, draft, leaves in candidates:
            if cost > self._ceiling or len(self._readings) > MOST_READINGS:
                break
            if draft not in seen:
                seen.add(draft)
                self._plainest = min(self._plainest, cost)
                self._consider(cost, draft, leaves)
        close = sorted((r for r in self._readings if r.cost <= self._ceiling), key=lambda reading: reading.cost)
        close = [reading for reading in close if reading.is_sure or not close[0].is_sure or self.margin > CLOSE]
        rivals = [r for at, r in enumerate(close) if not any(self._is_like(r, other) for other in close[:at])]
        return _keeping_premises(rivals) or min(self._obstacles, key=lambda each: each[0], default=(0, UNREAD))[1]

    def _is_like(self, one: Reading, other: Reading) -> bool:
        """Also if they only show the same things by different columns."""
        first, second = one.question, other.question
        pairs = list(zip(first.members, second.members, strict=False))
        is_alike = all(a.where == b.where and self.schema.is_same(a, b) for a, b in pairs)
        is_renamed = is_alike and len(first.members) == len(second.members) and first != second
        return one.is_like(other) or (is_renamed and replace(first, members=()) == replace(second, members=()))

    @property
    def _ceiling(self) -> float:
        obstacles = self._obstacles if self.margin == CLOSE else ()  # what is only offered may lie beyond them
        costs = [*(r.cost + self.margin for r in self._readings), *(cost + PATIENCE for cost, _ in obstacles)]
        return min(costs, default=inf)

    def _consider(self, cost: float, draft: PartialTree, leaves: tuple[Leaf, ...]) -> None:
        try:
            for whole in assemble(draft, self.schema):
                if cost + whole.cost <= self._ceiling and not (
                    inverts_a_share(whole, leaves) or drops_a_word(whole, leaves, self.schema)
                ):
                    self._add(cost, whole, leaves)
        except NeedsPeriod as lack:
            asking = Unresolved("no-period", str(lack), phrases=USUAL_PERIODS)
            self._obstacles += [(cost - PATIENCE + CLOSE, asking)] * (cost < LONGEST_WITHOUT_A_PERIOD)
        except Senseless as senseless:
            if str(senseless):
                code = UNSAID if isinstance(senseless, Unsaid) else "beyond-the-planner"
                self._obstacles.append((cost + draft.cost + CLOSE, Unresolved(code, str(senseless))))

    def _add(self, cost: float, whole: PartialTree, leaves: tuple[Leaf, ...]) -> None:
        _check_debts(whole, leaves)
        _check_heads(whole, leaves, self.schema)
        is_second_best, cost = cost > self._plainest + SECOND_BEST, cost + whole.cost
        reading = reading_of(whole.question, self.schema, self.restater)
        refusal = None if reading in self._readings else self.check(reading)
        if refusal and refusal.rule == refusals.ASK and reading.query.has and not refusal.choices:
            return  # a claim that the engine cannot test is a misreading
        if refusal and refusal.rule in NEVER_ANSWERED and not refusal.choices:
            self._obstacles.append((cost, Unresolved(refusal.rule, refusal.message)))
            return
        cost += PATIENCE * names_a_stray_account(self.schema, reading.query)
        reading = replace(
            reading,
            cost=cost,
            leaves=leaves,
            guessed=whole.guessed,
            tally=self._tally(whole, leaves),
            is_second_best=is_second_best,
        )
        self._readings.append(
            reading.noting(*filter(None, (leaf.note for leaf in leaves)), *self._assumed(whole, leaves))
        )

    def _tally(self, draft: PartialTree, leaves: Sequence[Leaf]) -> Reading | None:
        """Events that are named with no word of asking, as in "urgent jobs last month", may be counted."""
        is_a_listing = draft.intent == "show" and len(draft.members) == 1 and not (draft.figures or draft.order)
        if not is_a_listing or any(leaf.category in ASKING for leaf in leaves) or any(walk(draft, Rank)):
            return None
        count = draft.but(figures=(Tally(draft.members[0]),), members=())
        is_dated = any(leaf.category == "Noun" and leaf.node.where for leaf in leaves)  # "signups", "hires"
        is_an_event = self.schema.is_event(draft.members[0]) or (is_dated and self.schema.is_thing(draft.members[0]))
        return reading_of(count.question, self.schema, self.restater) if is_an_event else None

    def _assumed(self, draft: PartialTree, leaves: Sequence[Leaf]) -> Iterator[Note]:
        if any(leaf.category == "Overdue" and not leaf.node.days_late for leaf in leaves):
            today = format_amount(self.schema.today, Unit(kind="date"))
            yield warning("as-at-today", f"This is as at {today}, and payments since the data ends are unknown.")
        if draft.guessed and len(self.schema.actuals) > 1:
            yield basis("default-metric", f"No figure was named, so {self.restater.measure(draft.guessed)} was used.")
        for test in draft.included:
            yield basis("reading", f"The figure takes in {listed(list(map(str, test.values)))}, with all the others.")


def _check_debts(draft: PartialTree, leaves: Sequence[Leaf]) -> None:
    """What is owed is not what was billed, and a list of invoices says what is overdue only today."""
    debts = [leaf for leaf in leaves if leaf.category in ("Owed", "Overdue") and leaf.node.unsettled]
    if debts and draft.guessed:
        raise Senseless("To tell that, I need a sign of how much of each invoice is unpaid.")
    if any(leaf.category == "Overdue" for leaf in debts) and any(not p.date for p in only(During, draft.where)):
        raise Senseless("A list of invoices shows what is overdue today, and not what was overdue then.")


def _check_heads(draft: PartialTree, leaves: Sequence[Leaf], schema: Schema) -> None:
    """Only people have a headcount."""
    if any(leaf.category == "tally" and leaf.text.casefold() == "headcount" for leaf in leaves):
        counted = (count.members for count in walk(draft.question, Tally))
        labels = ((schema.field(each.field) or schema.catalog.entities[each.table]).label for each in counted)
        if not all(schema.is_called(label, "people", "staff", "persons") for label in labels):
            raise Senseless


def _keeping_premises(readings: list[Reading]) -> list[Reading]:
    """In "why did it fall", the verb is a direction to check, though elsewhere it only links ("falls in March")."""
    premised = [reading.query for reading in readings if "premise" in reading.arguments]
    return [reading for reading in readings if "premise" in reading.arguments or reading.query not in premised]
