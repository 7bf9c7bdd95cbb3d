"""Reads the headers of a table's amounts: debit or credit, month or year to date, actual or budget, and whose."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from milliner.books.exports import ACTUAL, NUMBERS, TEXT, Export
from milliner.books.model import ELIMINATIONS, LedgerMapping
from milliner.books.sql import money
from milliner.books.titles import TitleDates, dates_in
from milliner.naming import stems_of, words_of
from milliner.sources.tables import Column, ColumnType

_BASES = ("year_to_date", "opening", "whole_year", "month", "period", "closing")
_MOST_SIDES = 24
_FEWEST_PARTS = 2
_ROUNDING_PARTS = 100
"""Rounding moves a total by at most one part in this many."""


@dataclass(frozen=True)
class AmountKind:
    """What a header says of its figures, but for their side and whose they are."""

    basis: str | None = None
    scenario: str | None = None
    earlier: str | None = None
    """`prior_year` or `prior_period`."""
    dates: TitleDates | None = None


@dataclass(frozen=True)
class Amount:
    kind: AmountKind
    sql: str
    columns: tuple[Column, ...]
    mapping: LedgerMapping
    member: str | None = None
    """The entity or department that the column is of."""


@dataclass(frozen=True)
class _Header:
    column: Column
    kind: AmountKind
    marks: frozenset[str]
    member: str | None


def amounts_of(export: Export, taken: Iterable[Column | None]) -> list[Amount]:
    """One for each column, or pair of debit and credit columns."""
    if declared := _declared(export) or _extended(export):
        return [declared]
    used = list(taken)
    headers = [_header(export, column) for column in export.columns if column not in used and not column.percent]
    headers = [h for h in headers if not h.marks & {"derived", "foreign"} and _holds_amounts(export, h)]
    kinds: dict[AmountKind, list[_Header]] = defaultdict(list)
    for header in headers:
        kinds[header.kind].append(header)
    return [amount for alike in kinds.values() for amount in _of_one_kind(export, alike)]


def amounts_by_their_figures(export: Export, taken: Iterable[Column | None]) -> list[Amount]:
    """Where no header is a usual one: the column that adds up to nothing, or else those with a word such as Value."""
    sql, used = export.sql, list(taken)
    headers = [_header(export, c) for c in export.columns if c.type in NUMBERS and c not in used and not c.percent]
    headers = [one for one in headers if not export.vocabulary.amounts.all(one.column.name) & {"foreign", "tax"}]
    amounts = [_single(export, replace(one, member=None)) for one in headers if one.member]
    sums = {f"{name}{n}": f"{name}({one.sql})" for n, one in enumerate(amounts) for name in ("SUM", "MAX")}
    [row] = sql.select(sql.query(sums, export.source, export.counted)) if amounts else [()]
    balanced = [one for n, one in enumerate(amounts) if row[2 * n + 1] and not round(money(row[2 * n]), 2)]
    worded = [one for one in amounts if "plain" in export.vocabulary.amounts.all(one.columns[0].name)]
    return balanced or (worded if side_column(export) or export.find("account_type") else [])


def side_column(export: Export) -> Column | None:
    """A column of Dr and Cr."""
    for column in export.all("side", TEXT):
        sides = [set(export.vocabulary.words.exactly(value)) for value in export.distinct(column, _MOST_SIDES)]
        if sides and all(side & {"debit_side", "credit_side"} for side in sides):
            return column
    return None


def with_sides(export: Export, amount: Amount, side: Column) -> Amount:
    sql = export.sql
    credits = [v for v in export.distinct(side, _MOST_SIDES) if "credit_side" in export.vocabulary.words.exactly(v)]
    signed = f"CASE WHEN {sql.among(sql.text(side), credits)} THEN -ABS({amount.sql}) ELSE ABS({amount.sql}) END"
    return replace(amount, sql=signed, mapping=amount.mapping.model_copy(update={"positive": "debit"}))


def _declared(export: Export) -> Amount | None:
    written = export.mapping
    amount, debit, credit = (export.named(name) for name in (written.amount, written.debit, written.credit))
    if amount:
        return _single(export, _Header(amount, AmountKind(), frozenset(), None))
    return _pair(export, AmountKind(), debit, credit, None) if debit and credit else None


def _extended(export: Export) -> Amount | None:
    """An extended trial balance ends with a pair of columns for each statement, after any adjustments."""
    vocabulary, pairs = export.vocabulary, []
    for statement in ("profit_and_loss", "balance_sheet"):
        own = [column for column in export.columns if statement in vocabulary.reports.all(column.name)]
        sides = [
            column for side in ("debit", "credit") for column in own if side in vocabulary.amounts.all(column.name)
        ]
        if len(sides) != len(("debit", "credit")):
            return None
        pairs.append(_pair(export, AmountKind(), sides[0], sides[1], None))
    profit, balance = pairs
    return replace(profit, sql=f"({profit.sql} + {balance.sql})", columns=(*profit.columns, *balance.columns))


def _header(export: Export, column: Column) -> _Header:
    vocabulary, text = export.vocabulary, column.name
    dates = dates_in([text])
    marks, rest = vocabulary.amounts.parsed(stems_of(text))
    scenarios, rest = vocabulary.scenarios.parsed(rest)
    rest = vocabulary.currencies.parsed(rest)[1]
    kind = AmountKind(
        basis=next((basis for basis in _BASES if basis in marks), None),
        scenario=next(iter(sorted(scenarios - {ACTUAL})), ACTUAL if "actual" in stems_of(text) else None),
        earlier=next(iter(marks & {"prior_year", "prior_period"}), None),
        dates=dates,
    )
    if rest and not dates and not marks & {"debit", "credit"} and not scenarios:
        is_total = words_of(text)[0] == "total"
        is_derived = "derived" in marks and bool({"pct", "variance", "var", "change"} & set(stems_of(text)))
        return _Header(
            column,
            AmountKind(),
            frozenset({"whole"} if is_total else {"derived"} if is_derived else ()) | marks & {"foreign"},
            text,
        )
    member = (
        re.sub(r"(?i)\W*\b(?:debit|credit|dr|cr)s?\b\W*", " ", text).strip()
        if rest and not dates and not scenarios
        else None
    )
    return _Header(column, kind, frozenset(marks), member)


def _holds_amounts(export: Export, header: _Header) -> bool:
    """A column of credits with nothing in it has no type to speak of."""
    is_side = bool(header.marks & {"debit", "credit"}) and not header.member
    return header.column.type in NUMBERS or (
        is_side and header.column.type in TEXT and not export.distinct(header.column, 0)
    )


def _of_one_kind(export: Export, headers: Sequence[_Header]) -> list[Amount]:
    debits, credits = (
        {h.member: h for h in reversed(headers) if h.marks & {"debit", "credit"} == {side}}
        for side in ("debit", "credit")
    )
    shared = [None] if None in debits and None in credits else [m for m in reversed(debits) if m in credits]
    if shared:
        return [_pair(export, headers[0].kind, debits[m].column, credits[m].column, m) for m in shared]
    singles = [h for h in headers if not h.marks & {"debit", "credit"}]
    wholes = [h for h in singles if "whole" in h.marks]
    plain = [h for h in singles if h not in wholes and not h.member]
    members = [h for h in singles if h not in wholes and h.member]
    if not plain and (summed := _sum_of_others(export, members)):
        wholes, members = [*wholes, summed], [h for h in members if h != summed]
    if plain or (wholes and len(members) <= 1):
        return [_single(export, (plain or wholes)[0])]
    if len(members) == 1:
        return [_single(export, replace(members[0], member=None))] if _is_lone_number(export, members[0]) else []
    amounts = [_single(export, header) for header in members]
    return amounts + _unexplained(export, amounts, [whole for whole in wholes if not whole.member])


def _sum_of_others(export: Export, members: Sequence[_Header]) -> _Header | None:
    """The column that is the total of the rest in every row. One named like "All sites" may be out by rounding."""
    if not members[1:]:
        return None
    sql = export.sql
    cells = [f"COALESCE({sql.amount(header.column)}, 0)" for header in members]
    gaps = {f"gap{n}": f"MAX(ABS({' + '.join(cells)} - 2 * {cell}))" for n, cell in enumerate(cells)}
    filled = {f"rows{n}": f"COUNT(NULLIF({cell}, 0))" for n, cell in enumerate(cells)}
    sizes = {f"size{n}": f"MAX(ABS({cell}))" for n, cell in enumerate(cells)}
    [row] = sql.select(sql.query(gaps | filled | sizes, export.source, export.counted))
    found = dict(zip(gaps | filled | sizes, map(money, row), strict=True))
    has_parts = sum(bool(found[name]) for name in filled) > _FEWEST_PARTS
    for n, header in enumerate(members):
        gap, rows, size = (found[f"{name}{n}"] for name in ("gap", "rows", "size"))
        is_named = "whole" in export.vocabulary.amounts.all(header.column.name)
        is_near = gap <= min(Decimal(len(members) // 2), size / _ROUNDING_PARTS)
        if rows and ((is_named and is_near) or (has_parts and rows > 1 and not gap)):
            return header
    return None


def _is_lone_number(export: Export, header: _Header) -> bool:
    """A report with one column of figures may head it with the company's name, or with nothing."""
    return bool(export.table.total_flag) or header.column.name.casefold().startswith("column")


def _unexplained(export: Export, members: Sequence[Amount], wholes: Sequence[_Header]) -> list[Amount]:
    """A group's column is less than the sum of its companies' by what they sell to one another."""
    if not wholes or stems_of(wholes[-1].column.name) == ("total",):
        return []
    whole = _single(export, wholes[-1])
    rest = " - ".join(f"COALESCE({amount.sql}, 0)" for amount in (whole, *members))
    [(largest,)] = export.sql.select(export.sql.query({"gap": f"MAX(ABS({rest}))"}, export.source, export.counted))
    return [replace(whole, sql=f"({rest})", member=ELIMINATIONS)] if money(largest) else []


def _single(export: Export, header: _Header) -> Amount:
    column = header.column
    mapping = LedgerMapping(amount=column.name, positive=export.mapping.positive)
    return Amount(header.kind, _scaled(export, export.sql.amount(column), column), (column,), mapping, header.member)


def _pair(export: Export, kind: AmountKind, debit: Column, credit: Column, member: str | None) -> Amount:
    """Some exports write every credit, or every debit, with a minus sign."""
    sql = export.sql
    filled = [column for column in (debit, credit) if column.type != ColumnType.TEXT]
    highest = {f"c{n}": f"MAX({sql.name(column.name)})" for n, column in enumerate(filled)} or {"none": "COUNT(*)"}
    [highs] = sql.select(sql.query(highest, export.source, export.counted))
    terms = [
        f"{'+' if (column == debit) == (money(high) > 0) else '-'} COALESCE({sql.amount(column)}, 0)"
        for column, high in zip(filled, highs, strict=False)
    ]
    net = _scaled(export, f"({' '.join(terms).removeprefix('+ ') or '0'})", debit)
    return Amount(
        kind, net, (debit, credit), LedgerMapping(debit=debit.name, credit=credit.name, positive="debit"), member
    )


def _scaled(export: Export, sql: str, column: Column) -> str:
    scale = export.scale or export.vocabulary.scale_in(column.name) or 1
    return sql if scale == 1 else f"{sql} * {scale}"
