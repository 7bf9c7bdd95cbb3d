"""Several entities as one: what they owe and sell to one another is cancelled, and their currencies are translated."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from milliner.books.model import BALANCES, Account
from milliner.books.months import month_index
from milliner.books.net_rows import NetRows
from milliner.books.readers.rates import MonthlyRates
from milliner.books.slices import SignedExtract
from milliner.notes import Note, basis


@dataclass(frozen=True)
class Consolidation:
    accounts: Sequence[Account]
    sources: Sequence[SignedExtract]
    rates: MonthlyRates | None

    @classmethod
    def of(
        cls, accounts: Sequence[Account], sources: Sequence[SignedExtract], rates: MonthlyRates | None
    ) -> "Consolidation":
        """A pair of currencies is translated to the one that most of the money is in."""
        sizes: dict[str, Decimal] = defaultdict(Decimal)
        for cell, amount in (pair for source in sources for pair in source.extract.totals.items()) if rates else ():
            sizes[(cell.currency or "").strip().upper()] += abs(amount)
        return cls(accounts, sources, rates and rates.into(max(sizes, key=sizes.__getitem__, default="")))

    @cached_property
    def currency(self) -> str | None:
        """The one that all amounts are in, or are translated to. Rule: currencies-stay-apart."""
        currencies = {currency for currency, _ in self._months}
        if len(currencies) == 1:
            return currencies.pop()
        if self.rates is None:
            return None
        foreign = {currency for (currency, _), rate in self.rates.closing.items() if rate != 1}
        is_whole = all(pair in self.rates.average for pair in self._months if pair[0] in foreign)
        return next(iter(currencies - foreign)) if len(currencies - foreign) == 1 and is_whole else None

    def of_movements(self, rows: NetRows) -> NetRows:
        return self._consolidated(rows, self.rates.average if self.rates else {})

    def of_balances(self, rows: NetRows) -> NetRows:
        return self._consolidated(rows, self.rates.closing if self.rates else {})

    def notes(self, role: str) -> list[Note]:
        notes = []
        if self._is_translated and self.rates:
            rate = "closing rate of their date" if role == BALANCES else "average rate of their month"
            notes.append(
                basis(
                    "currency-converted",
                    f"Amounts are translated to {self.currency} at the {rate}, from {self.rates.origin}.",
                )
            )
        if self._intercompany:
            names = ", ".join(self.accounts[number].name for number in self._intercompany)
            notes.append(basis("intercompany-eliminated", f"The total of the entities leaves out {names}."))
        elif len({name for one in self.sources if not one.extract.scenario for name in one.entities} - {None}) > 1:
            text = "The entities are added up. No accounts are marked as intercompany, so none are eliminated."
            notes.append(basis("entities-added", text))
        return notes

    @cached_property
    def _months(self) -> set[tuple[str, int]]:
        return {
            (cell.currency.strip().upper(), month_index(source.extract.periods[cell.day].last))
            for source in self.sources
            for cell in source.extract.totals
            if cell.currency
        }

    @cached_property
    def _is_translated(self) -> bool:
        return self.currency is not None and any(currency != self.currency for currency, _ in self._months)

    @cached_property
    def _intercompany(self) -> list[int]:
        """Only where two of the entities have such accounts: one alone deals with a company that is not here."""
        marked = {
            cell.entity
            for source in self.sources
            for cell in source.extract.totals
            if "intercompany" in source.accounts[cell.key].tags
        }
        return [
            n for n, account in enumerate(self.accounts) if "intercompany" in account.tags and len(marked - {None}) > 1
        ]

    def _consolidated(self, rows: NetRows, rates: Mapping[tuple[str, int], Decimal]) -> NetRows:
        """Opening balances are of a day before the first month, so they take the earliest rate if theirs is missing."""
        if self._is_translated:
            earlier = {(currency, month - 1): rate for (currency, month), rate in rates.items()}
            rows = rows.translated({**earlier, **rates})
        return rows.eliminating(self._intercompany)
