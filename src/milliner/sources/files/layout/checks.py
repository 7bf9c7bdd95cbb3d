"""What a total line says, and whether the rows bear it out."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cache

from milliner.sources.files import words
from milliner.sources.files.drafts import TypedColumn

Amounts = tuple[Decimal | None, ...]

_WIDEST_ROUNDING = Decimal("0.002")
_NEAR_THE_MEAN = Decimal("0.4")
_MOST_MISMATCHES = 3


@dataclass(frozen=True)
class Sum:
    amounts: tuple[Decimal, ...]
    rows: int = 0

    @classmethod
    def of(cls, amounts: Sequence[Decimal | None], rows: int = 1) -> "Sum":
        return cls(tuple(Decimal(amount or 0) for amount in amounts), rows)

    def __add__(self, other: "Sum") -> "Sum":
        return Sum(tuple(a + b for a, b in zip(self.amounts, other.amounts, strict=True)), self.rows + other.rows)

    def __neg__(self) -> "Sum":
        return Sum(tuple(-amount for amount in self.amounts), self.rows)

    def since(self, earlier: "Sum") -> "Sum":
        return Sum((self + -earlier).amounts, self.rows - earlier.rows)


@dataclass(frozen=True)
class Measures:
    """The columns that a total row can be checked on."""

    readings: tuple[TypedColumn, ...]

    @classmethod
    def among(cls, readings: Sequence[TypedColumn]) -> "Measures":
        return cls(tuple(reading for reading in readings if _adds_up_downward(reading)))

    @property
    def nothing(self) -> Sum:
        return Sum.of([None] * len(self.readings), rows=0)

    def agreeing(self, stated: Amounts, rows: Sum) -> int:
        """In how many columns the rows add up to a stated amount other than zero."""
        compared = zip(self.readings, stated, rows.amounts, strict=True)
        return sum(_agrees(amount, added, rows.rows, reading) for reading, amount, added in compared if amount)

    def adds_up(self, stated: Amounts, rows: Sum) -> bool:
        return 2 * self.agreeing(stated, rows) >= max(sum(map(bool, stated)), 1)

    def mismatches(self, label: str, stated: Amounts, rows: Sum) -> list[str]:
        """Beside sums that agree, an amount near its column's mean is taken for an average."""
        partly = self.agreeing(stated, rows) > 0
        return [
            f'{words.quoted([label])} shows {amount:,} under "{reading.field.name}", but its rows add up to {added:,}.'
            for reading, amount, added in zip(self.readings, stated, rows.amounts, strict=True)
            if amount is not None
            and not _agrees(amount, added, rows.rows, reading)
            and not (partly and rows.rows > 1 and abs(amount * rows.rows - added) <= abs(added) * _NEAR_THE_MEAN)
        ]


def _adds_up_downward(reading: TypedColumn) -> bool:
    name = reading.field.name
    ratio = reading.column.percent or "%" in name
    return (
        reading.numeric and not ratio and not words.names_identifier(name) and not words.is_word(name, "year_headers")
    )


def _agrees(stated: Decimal, added: Decimal, rows: int, reading: TypedColumn) -> bool:
    """Rows that were rounded for display may miss their total by a little."""
    rounding = Decimal(max(rows, 1)).sqrt().scaleb(-reading.places)
    return abs(stated - added) <= min(rounding, abs(stated) * _WIDEST_ROUNDING)


@cache
def _total_label() -> re.Pattern[str]:
    total = words.any_of("totals")
    return re.compile(
        rf"{total}(?::? +(?:for |of |- )?(?P<after>.+))?|(?P<before>.+?)(?:[ -]+|(?<=[一-鿿])){total}", re.IGNORECASE
    )


def totalled(label: str) -> str | None:
    """What a label totals: "income" for "Total Income", "" for "Grand total", None if it has no such word."""
    found = _total_label().fullmatch(plain(label))
    return None if found is None else found["after"] or found["before"] or ""


def plain(label: str) -> str:
    """A label without its case, its closing remark in brackets or its punctuation."""
    return re.sub(r"\([^()]*\)[ :]*$", "", label).strip(" :*").casefold()


def first_few(mismatches: Sequence[str]) -> list[str]:
    rest = len(mismatches) - _MOST_MISMATCHES
    return [
        *mismatches[:_MOST_MISMATCHES],
        *([f"{words.counted(rest, 'more total')} did not add up."] if rest > 0 else []),
    ]
