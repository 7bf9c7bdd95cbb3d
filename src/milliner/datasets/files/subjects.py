"""Whether two tables with like headers are about the same thing. Names hint at it, and the rows bear it out or not."""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import Literal

from milliner.datasets import columns, words
from milliner.datasets.files.members import count_members
from milliner.datasets.files.names import PLANS, FileName
from milliner.datasets.files.parts import PartDraft
from milliner.sources.statements import Statements
from milliner.sources.tables import Column
from milliner.sources.workspace import identifier

Likeness = Literal["same", "unsure", "different"]

_INWARD, _OUTWARD = {"sales", "receivable"}, {"purchases", "payable", "payroll"}
_BASES = {"gross", "net"}
_OFTEN_UNSAID = {"purchases", "payable", "receivable", "payroll", *_BASES}
"""One month's name may have such a word, and the next month's lack it."""
_QUALIFIERS = {"returns", "quotes", "units", "joiners", "leavers", "opening", *_BASES}
"""Each makes other figures of the same subject."""
_ACCOUNTS = {"bank", "card"}
_MEMBERS = {"customers", "suppliers", "products", "staff"}
"""Beside another subject, as in "supplier payments", these only describe it."""
_FAMILIES = ({"sales", "invoices", "orders"}, {"purchases", "invoices", "payments", "payable", *_ACCOUNTS})


def are_opposed(one: FileName, other: FileName) -> bool:
    """The names alone show it, as those of sales and purchases, or of actuals and a budget, do."""
    if one.distinct & PLANS != other.distinct & PLANS:
        return True
    if not (one.subjects and other.subjects):
        return False
    differing = one.distinct ^ other.distinct
    is_ledgers = {"payable", "receivable"} <= differing or {_side(one), _side(other)} == {"in", "out"}
    return is_ledgers or differing >= _BASES or not differing <= _OFTEN_UNSAID


def _side(name: FileName) -> str | None:
    return "out" if name.subjects & _OUTWARD else "in" if name.subjects & _INWARD else None


def likeness(
    known: Sequence[PartDraft], series: Sequence[PartDraft], pairs: Mapping[str, Column], sql: Statements
) -> Likeness:
    """`series` is a table and those named as it is. `pairs` has its columns, by their names among the `known`."""
    lead, part = known[0], series[0]
    one, other = lead.name, part.name
    if not (other.stem or other.distinct):
        return "different" if one.is_plan else "same"
    if are_opposed(one, other):
        return "different"
    if words.mentions(lead.origin, "placeholders") != words.mentions(part.origin, "placeholders"):
        return "unsure"
    if _are_named_alike(one, other):
        return "same"
    is_stated = any(_states_its_subject(column) for column in pairs.values())
    are_both_named = bool(one.subjects and other.subjects)
    if all(_are_consecutive(a, b, sql) for a in known if a not in series for b in series):
        subjects = (one.subjects | other.subjects) - _MEMBERS
        is_akin = is_stated or not are_both_named or any(subjects <= family for family in _FAMILIES)
        return "same" if is_akin and _QUALIFIERS.isdisjoint(one.distinct ^ other.distinct) else "unsure"
    if are_both_named:
        return "different"
    return "unsure" if is_stated or may_share_members(lead, part, pairs, sql) else "different"


def _are_named_alike(one: FileName, other: FileName) -> bool:
    """As "sales_North" and "revenue South" are, and "expenses_Marketing" and "expenses_Payroll"."""
    if one.distinct != other.distinct:
        return bool(one.distinct & other.distinct - PLANS and one.stem & other.stem) and _BASES.isdisjoint(
            one.distinct ^ other.distinct
        )
    own, others = (name.topics - _ACCOUNTS if name.distinct else name.topics for name in (one, other))
    if own and others:
        return not own.isdisjoint(others)
    return bool(one.distinct or one.stem & other.stem or not one.stem) or (own | others) <= _ACCOUNTS


def _states_its_subject(column: Column) -> bool:
    return columns.is_measure(column) and "sales" in words.groups_in(column.name, "topics")


def may_share_members(lead: PartDraft, part: PartDraft, pairs: Mapping[str, Column], sql: Statements) -> bool:
    """Unless both name customers, accounts or the like, and have none of them in common."""
    own = {name: column for name, column in pairs.items() if name in lead.columns and columns.names_members(column)}
    cells = [(identifier(lead.columns[name].name), identifier(column.name)) for name, column in own.items()]
    return not cells or any(count.shared for count in count_members(lead.source, part.source, cells, sql))


def _are_consecutive(one: PartDraft, other: PartDraft, sql: Statements) -> bool:
    """By the periods in their names, as a month's file may hold some late rows; or else by their rows' dates."""
    a, b = one.period, other.period
    if a and b and "day" not in (a.grain, b.grain) and a.has_year == b.has_year:
        return a.is_apart_from(b)
    (first, last), (start, end) = _dates(one, sql), _dates(other, sql)
    return bool(first and last and start and end and (last < start or end < first))


def _dates(part: PartDraft, sql: Statements) -> tuple[date | None, date | None]:
    if part.first is None and (day := columns.row_date(part.table)):
        cell = f"{identifier(day.name)}::DATE"
        [(part.first, part.last)] = sql.select(f"SELECT min({cell}), max({cell}) FROM {part.source}")
    return part.first, part.last
