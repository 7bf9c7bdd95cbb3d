"""An extract once its accounts are on their lines, and the pieces of it from which the views are made."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

from milliner.books.extracts import Extract
from milliner.books.model import Account, DateRange, Half
from milliner.books.signs import CENT, Factors, rounding_of
from milliner.books.sql import total
from milliner.books.vocabulary import BooksVocabulary

_A_LITTLE = Decimal("0.05")


class Holder(NamedTuple):
    """Whose an amount is."""

    account: Account
    entity: str | None
    currency: str | None


Nets = dict[Holder, Decimal]
"""Net debits."""


@dataclass(frozen=True, eq=False)
class SignedExtract:
    extract: Extract
    accounts: Mapping[str, Account]
    factors: Factors

    @property
    def vocabulary(self) -> BooksVocabulary:
        return self.extract.export.vocabulary

    @cached_property
    def by_day(self) -> Mapping[tuple[str | None, date], list[tuple[str, Holder, Decimal]]]:
        """Each entity's net debits on each day, with their keys."""
        days = defaultdict(list)
        for cell, amount in self.extract.totals.items():
            holder = Holder(self.accounts[cell.key], cell.entity, cell.currency)
            days[cell.entity, cell.day].append((cell.key, holder, amount * self.factors[cell.key]))
        return dict(days)

    @cached_property
    def entities(self) -> list[str | None]:
        return sorted({entity for entity, _ in self.by_day}, key=lambda entity: entity or "")

    @cached_property
    def _used(self) -> set[str]:
        return {cell.key for cell in self.extract.totals}

    @cached_property
    def rounding(self) -> Decimal:
        return rounding_of(list(self.extract.totals.values())) if self.extract.shape == "statement" else CENT

    @cached_property
    def is_double_entry(self) -> bool:
        """It has both sides of its entries. One that is a little out has a fault; one that is far out is an excerpt."""
        nets = [net for cells in self.by_day.values() for _, _, net in cells]
        gaps = [abs(total(net for _, _, net in cells)) for cells in self.by_day.values()]
        has_both = bool(self.keys("balance")) and self.extract.shape != "statement"
        return has_both and total(gaps) <= _A_LITTLE * total(map(abs, nets))

    def days(self, entity: str | None) -> list[date]:
        return sorted(day for own, day in self.by_day if own == entity)

    def keys(self, half: Half) -> frozenset[str]:
        return frozenset(key for key in self._used if self.vocabulary.lines[self.accounts[key].line].statement == half)

    def nets(self, entity: str | None, day: date, keys: frozenset[str]) -> Nets:
        return added((holder, net) for key, holder, net in self.by_day.get((entity, day), ()) if key in keys)


@dataclass(frozen=True)
class Slice:
    """One entity's figures for some dates, from one extract."""

    source: SignedExtract
    entity: str | None
    dates: DateRange
    keys: frozenset[str]
    weights: tuple[tuple[date, int], ...]
    """The days whose totals, added or taken away, make it."""
    less: tuple["Slice", ...] = ()
    """Slices within its dates that are known in more detail, and so are taken out of it."""

    def nets(self) -> Nets:
        own = (
            (holder, weight * net)
            for day, weight in self.weights
            for holder, net in self.source.nets(self.entity, day, self.keys).items()
        )
        inner = ((h._replace(entity=self.entity), -net) for one in self.less for h, net in one.nets().items())
        return added([*own, *inner])

    def shares_entity(self, other: "Slice") -> bool:
        """Figures that name no entity are those of the whole."""
        return self.entity is None or other.entity is None or self.entity == other.entity


def added(pairs: Iterable[tuple[Holder, Decimal]]) -> Nets:
    nets: Nets = defaultdict(Decimal)
    for holder, net in pairs:
        nets[holder] += net
    return dict(nets)


def by_line(nets: Iterable[Nets]) -> dict[str, Decimal]:
    lines: dict[str, Decimal] = defaultdict(Decimal)
    for holder, net in (pair for one in nets for pair in one.items()):
        lines[holder.account.line] += net
    return dict(lines)
