"""The change that is to be explained, and what every bridge of it has in common."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import MAX_PREC, Decimal, localcontext

from milliner.evidence.artifacts import Bridge, Grid, Line, Lineage, Measure, Role
from milliner.evidence.grids import change_unit, difference, grid_of
from milliner.notes import Note
from milliner.semantic.query import Query
from milliner.semantic.results import Amount, Heading, Result

PLACES = 14
TOLERANCE = Decimal("1e-10")
"""A database adds floats in any order, so two sums of the same rows may differ by this part of their size."""


@dataclass(frozen=True)
class Comparison:
    """One metric, with a figure on both sides."""

    overall: Grid
    query: Query
    baseline: Decimal
    value: Decimal

    @classmethod
    def of(cls, query: Query, result: Result) -> "Comparison | None":
        if result.total is None:
            return None
        baseline, value = result.total.baseline[0], result.total.values[0]
        if not isinstance(baseline, Decimal) or not isinstance(value, Decimal):
            return None
        return cls(grid_of(query, result), query, baseline, value)

    @property
    def change(self) -> Decimal:
        return difference(self.value, self.baseline) or Decimal(0)

    @property
    def direction(self) -> int:
        return -1 if self.change < 0 else 1

    @property
    def metric(self) -> Measure:
        return self.overall.measures[0]

    def is_met_by(self, baseline: Decimal, value: Decimal) -> bool:
        size = abs(self.baseline) + abs(self.value)
        return agree(baseline, self.baseline, size) and agree(value, self.value, size)

    def bridged(
        self, bridge: Bridge, dimension: Heading, lines: Sequence[Line], lineage: Lineage, notes: Sequence[Note]
    ) -> Grid:
        """Each line holds a baseline, a value and an effect; for a ratio's members, also a rate and a mix."""
        parts = [exact_sum([line.amounts[n] for line in lines]) for n in range(3, len(lines[0].amounts))]
        total = Line(amounts=(self.baseline, self.value, self.change, *parts))
        return self.overall.model_copy(
            update={
                "dimensions": (dimension,),
                "measures": self._measures()[: len(total.amounts)],
                "lines": tuple(lines),
                "total": total,
                "groups": len(lines),
                "ranking": None,
                "bridge": bridge,
                "lineage": lineage,
                "notes": tuple(dict.fromkeys((*self.overall.notes, *notes))),
            }
        )

    def _measures(self) -> tuple[Measure, ...]:
        value, baseline = self.overall.measures[:2]
        headings: dict[Role, str] = {"effect": "Effect", "rate": "Of which rate", "mix": "Of which mix"}
        steps = (
            value.model_copy(update={"role": role, "heading": heading, "unit": change_unit(value.unit)})
            for role, heading in headings.items()
        )
        return baseline, value, *steps


def asking(query: Query, metrics: Sequence[str], *dimensions: str) -> Query:
    """The same rows and periods, for other metrics or split."""
    return query.model_copy(update={"metrics": tuple(metrics), "dimensions": dimensions})


def agree(one: Decimal, other: Decimal, size: Decimal) -> bool:
    return abs(one - other) <= TOLERANCE * size


def or_nothing(amount: Amount) -> Decimal:
    """A member with no rows adds nothing to its total."""
    return amount if isinstance(amount, Decimal) else Decimal(0)


def rounded(amount: Decimal) -> Decimal:
    """Without the digits that only division put there."""
    with localcontext(prec=MAX_PREC):
        return round(amount, PLACES).normalize() + 0


def exact_sum(amounts: Sequence[Amount]) -> Decimal:
    with localcontext(prec=MAX_PREC):
        return sum((amount for amount in amounts if isinstance(amount, Decimal)), Decimal(0))


def settled(effects: Sequence[Decimal], change: Decimal) -> list[Decimal]:
    """Decimals that sum exactly to the change. The largest takes what rounding leaves over."""
    steps = [rounded(effect) for effect in effects]
    largest = max(range(len(steps)), key=lambda place: abs(steps[place]))
    others = [step.copy_negate() for place, step in enumerate(steps) if place != largest]
    steps[largest] = exact_sum([change, *others])
    return steps
