"""Finds a column that moves by each row's amount. That shows the balance and the amounts, whatever the headers say."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise, product
from operator import gt
from typing import Any

from milliner.datasets import columns, words
from milliner.datasets.draft import DatasetDraft
from milliner.datasets.rows.amount_columns import is_unnamed, side_of
from milliner.sources.tables import POSITION_COLUMN, Column, ColumnType

_SAMPLE_ROWS = 120
_MOST_COLUMNS = 10
_MOST_ACCOUNT_COLUMNS = 3
_MOST_MARKS = 12
_UNITS_IN_ONE = 10_000

Amounts = Sequence[int]
Terms = tuple[tuple[Column, int], ...]


@dataclass(frozen=True)
class RollForward:
    """Each balance is an earlier one plus the row's terms."""

    balance: Column
    terms: Terms
    """Each column with its sign."""
    is_before: bool = False
    """The balance is the one before the row."""
    mark: Column | None = None
    """The column that gives the sign, where the amounts have none."""
    signs: Mapping[str, int] | None = None
    """The sign of each mark that the balance bears out."""

    def movement(self, draft: DatasetDraft) -> str:
        """SQL for how far a row moves the balance."""
        total = " ".join(f"{'+' if sign > 0 else '-'} COALESCE({draft.cell(c)}, 0)" for c, sign in self.terms)
        if self.mark is None or self.signs is None:
            return f"(0 {total})"
        falls = draft.one_of(self.mark, [value for value, sign in self.signs.items() if sign < 0])
        return f"(CASE WHEN {falls} THEN -1 ELSE 1 END * (0 {total}))"


@dataclass(frozen=True)
class BalanceSample:
    """One column's first balances. Which of them follow from another does not depend on the order of the rows."""

    values: Sequence[int | None]
    days: Sequence[Any]

    def follows(self, movements: Amounts, is_before: bool = False) -> list[bool]:
        """For each row, whether its movement leads from a balance of no later a date, that no other row has taken."""
        pick, step = (max, 1) if is_before else (min, -1)
        days: dict[int | None, Any] = {}
        for value, day in zip(self.values, self.days, strict=True):
            days[value] = pick(day, days.get(value, day))
        left, found = Counter(self.values), []
        for value, moved, day in zip(self.values, movements, self.days, strict=True):
            other = None if value is None or not moved else value + step * moved
            found.append(other is not None and left[other] > 0 and pick(days[other], day) == days[other])
            left[other] -= found[-1]
        return found


def find_roll_forward(draft: DatasetDraft) -> RollForward | None:
    """The likeliest, on the first rows. `balances` then tests it on all of them."""
    day, measures = columns.row_date(draft.dataset), _candidates(draft)
    if day is None or not measures[1:]:
        return None
    is_long = draft.dataset.rows > _SAMPLE_ROWS and any(map(columns.is_balance, measures))
    accounts = columns.labels(draft.dataset)[:_MOST_ACCOUNT_COLUMNS] if is_long else []
    return next(filter(None, (_on_sample(draft, day, measures, account) for account in (None, *accounts))), None)


def _on_sample(draft: DatasetDraft, day: Column, measures: list[Column], account: Column | None) -> RollForward | None:
    """Where there are many accounts, the first rows have one each, unless they are sorted by account."""
    texts = columns.texts(draft.dataset)[: 2 * _MOST_COLUMNS] if draft.dataset.traced else []
    cells = _sample(draft, day, [*measures, *texts], account)
    days = [0] * len(cells[day.name]) if day.ambiguity else list(map(str, cells[day.name]))
    amounts = {column.name: list(map(_in_units, cells[column.name])) for column in measures}
    found = []
    for balance in [c for c in measures if columns.is_balance(c)] or _other_balances(measures):
        sample = BalanceSample(amounts[balance.name], days)
        others = {c: [value or 0 for value in amounts[c.name]] for c in measures if c is not balance}
        found += _signed(balance, sample, others) or _marked(balance, sample, others, {c: cells[c.name] for c in texts})

    def merit(met: int, rolled: RollForward) -> tuple[int, int]:
        """Of two that do as well, the one that gives more of the rows an amount."""
        return met, sum(map(any, zip(*(amounts[column.name] for column, _ in rolled.terms), strict=True)))

    return max(found, key=lambda pair: merit(*pair))[1] if found else None


def _in_units(value: Any) -> int | None:
    return round(float(value) * _UNITS_IN_ONE) if value is not None and math.isfinite(value) else None


def _candidates(draft: DatasetDraft) -> list[Column]:
    def unlikeliness(column: Column) -> tuple[bool, bool]:
        return not (columns.is_balance(column) or column.made_from), column.type is not ColumnType.DECIMAL

    measures = [c for c in columns.measures(draft.dataset) if not c.percent and not words.mentions(c.name, "rates")]
    kept = sorted(measures, key=unlikeliness)[:_MOST_COLUMNS]
    return [column for column in measures if column in kept]


def _other_balances(measures: Sequence[Column]) -> list[Column]:
    amounts = {name for column in measures for name in column.made_from}
    own = (column for column in measures if not column.made_from and column.name not in amounts)
    return [c for c in own if not words.mentions(c.name, "not_cash_headers", "year_to_date") and not side_of(c.name)]


def _sample(
    draft: DatasetDraft, day: Column, wanted: Sequence[Column], account: Column | None
) -> dict[str, Sequence[Any]]:
    order = POSITION_COLUMN if draft.dataset.traced else draft.cell(day)
    order = f"{draft.sql.as_text(draft.cell(account))}, {order}" if account else order
    counted = f"{draft.cell(day)} IS NOT NULL AND {draft.dataset.counted(draft.sql.dialect)}"
    cells = ", ".join([f"CAST({draft.cell(day)} AS DATE)", *map(draft.cell, wanted)])
    rows = draft.select(cells, f"WHERE {counted} ORDER BY {order} LIMIT {_SAMPLE_ROWS}")
    return {column.name: [row[place] for row in rows] for place, column in enumerate((day, *wanted))}


def _signed(balance: Column, sample: BalanceSample, others: Mapping[Column, Amounts]) -> list[tuple[int, RollForward]]:
    found = []
    may_be_before = is_unnamed(balance) or words.mentions(balance.name, "opening")
    for is_before, terms in product((False, True)[: 1 + may_be_before], _terms(others)):
        movements = list(map(sum, zip(*([sign * v for v in others[c]] for c, sign in terms), strict=True)))
        follows = sample.follows(movements, is_before)
        opposed = sample.follows([-moved for moved in movements], is_before)
        met, belied = sum(follows), sum(map(gt, opposed, follows)) - 1  # The first row has nothing to follow.
        is_unsigned = belied > 0 and (min(movements) >= 0 or max(movements) <= 0)
        if not is_unsigned and _is_beyond_chance(met, balance, sample, movements, is_before):
            found.append((met, RollForward(balance, terms, is_before)))
    return found


def _terms(amounts: Mapping[Column, Amounts]) -> Iterator[Terms]:
    """One column, two that are never filled together, or one with its fee."""
    filled = [column for column, values in amounts.items() if any(values)]
    yield from (((column, sign),) for sign in (1, -1) for column in filled)
    for one, other in combinations(filled, 2):
        is_apart = not any(a and b for a, b in zip(amounts[one], amounts[other], strict=True))
        if is_apart or words.mentions(other.name, "fees"):
            yield from (((one, a), (other, b)) for a, b in product((1, -1), repeat=2))


def _is_beyond_chance(met: int, balance: Column, sample: BalanceSample, movements: Amounts, is_before: bool) -> bool:
    """A column that is not called a balance must move from each row to the next, as shares of a bill do not."""
    steps = sum(value is not None for value in sample.values) - 1
    if columns.is_balance(balance):
        return met > 0 and 2 * met >= min(steps, sum(map(bool, movements)) - 1)
    entries = [(v, v + (m if is_before else -m)) for v, m in zip(sample.values, movements, strict=True) if v and m]
    neighbours = sum(one == to_other or other == to_one for (one, to_one), (other, to_other) in pairwise(entries))
    return min(met, neighbours) > 1 and 2 * min(met, neighbours) > steps and 2 * len(set(sample.values)) > steps


def _marked(
    balance: Column, sample: BalanceSample, others: Mapping[Column, Amounts], texts: Mapping[Column, Sequence[str]]
) -> list[tuple[int, RollForward]]:
    """Amounts without a sign, beside a column whose every value goes with a rise or with a fall."""
    found = []
    for amount, sizes in others.items():
        if min(sizes, default=0) < 0 or not any(sizes):
            continue
        rises, falls = (sample.follows([sign * size for size in sizes]) for sign in (1, -1))
        votes = [rise - fall for rise, fall in zip(rises, falls, strict=True)]
        for mark, marks in sorted(texts.items(), key=lambda pair: len(set(pair[1]))):
            if None in marks or not 1 < len(set(marks)) <= min(_MOST_MARKS, len(marks) - 1):
                continue
            tally = {value: sum(v for v, m in zip(votes, marks, strict=True) if m == value) for value in set(marks)}
            signs = {value: 1 if total > 0 else -1 for value, total in tally.items() if total}
            movements = [signs.get(value, 0) * size for value, size in zip(marks, sizes, strict=True)]
            met = sum(sample.follows(movements))
            is_never_belied = all(vote * signs.get(value, 0) >= 0 for vote, value in zip(votes, marks, strict=True))
            if is_never_belied and _is_beyond_chance(met, balance, sample, movements, is_before=False):
                found.append((met, RollForward(balance, ((amount, 1),), mark=mark, signs=signs)))
    return found
