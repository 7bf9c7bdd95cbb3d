"""Whose figures a table holds, where only its title or the names of its sheets say."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from milliner.books.extracts import AMOUNT, DATE, ENTITY, KEY, Extract, ExtractKey
from milliner.naming import stems_of
from milliner.sources.tables import Column, ColumnType

_DEPARTMENT = "department"


def by_department(plans: Sequence[Extract], actuals: Sequence[Extract]) -> list[Extract]:
    """The sheets of one company's budget are its departments."""
    details = {name for one in actuals for name in one.details}
    if _DEPARTMENT not in details or ENTITY in details:
        return list(plans)
    return [_as_departments(one) if _is_in_named_parts(one) else one for one in plans]


def _is_in_named_parts(plan: Extract) -> bool:
    return bool(plan.export.table.entity) and ENTITY in plan.details and _DEPARTMENT not in plan.details


def _as_departments(plan: Extract) -> Extract:
    sql, names = (
        plan.sql,
        {name: _DEPARTMENT if name == ENTITY else name for name in (KEY, DATE, AMOUNT, *plan.details)},
    )
    totals: dict[ExtractKey, Decimal] = defaultdict(Decimal)
    for cell, amount in plan.totals.items():
        totals[cell._replace(entity=None)] += amount
    return replace(
        plan,
        rows=sql.query({new: sql.name(old) for old, new in names.items()}, plan.source),
        details={names[name]: column for name, column in plan.details.items()},
        totals=dict(totals),
    )


def with_companies(extracts: Sequence[Extract]) -> list[Extract]:
    """Tables that are headed with the names of different companies are of different entities."""
    companies = {stems_of(one.export.company)[:-1]: one.export.company for one in extracts if one.export.company}
    if len(companies) <= 1:
        return list(extracts)
    return [
        _of_entity(one, companies[stems_of(one.export.company)[:-1]])
        if one.export.company and ENTITY not in one.details and "by_entity" not in one.export.reports
        else one
        for one in extracts
    ]


def _of_entity(extract: Extract, entity: str) -> Extract:
    sql = extract.sql
    start = f"SELECT r.*, {sql.as_text(sql.literal(entity))} AS {sql.name(ENTITY)} FROM"
    return replace(
        extract,
        rows=f"{start} {extract.source}",
        opening_rows=extract.opening_rows and f"{start} ({extract.opening_rows}) AS r",
        details={**extract.details, ENTITY: Column(name=ENTITY, type=ColumnType.TEXT)},
        totals={cell._replace(entity=entity): amount for cell, amount in extract.totals.items()},
    )
