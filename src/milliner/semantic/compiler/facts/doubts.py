"""A query that a doubt about the data could change is not run. Rule: ask-before-guessing."""

from collections.abc import Iterable

from milliner.decisions import Decision, Doubt
from milliner.semantic.calendars import Period
from milliner.semantic.catalog import Catalog, Entity, Field
from milliner.semantic.compiler.refusals import ASK, QueryRefused
from milliner.semantic.formulas import names_in, parse_formula
from milliner.semantic.query import Query
from milliner.semantic.results import Choice

_LOOKING_BACK = ("closing(", "opening(", "cumulative(", "moving_", "previous(", "open_at(")


def choices_of(doubt: Doubt) -> tuple[Choice, ...]:
    return tuple(Choice(label=option.label, decision=doubt.decision(option.value)) for option in doubt.options)


def require_settled_field(used: Field, entity: Entity | None) -> None:
    for doubt in entity.doubts if entity else ():
        if used.column in doubt.columns:
            raise QueryRefused(ASK, doubt.question, choices_of(doubt))
    if ambiguity := used.ambiguity:
        subject = f"{used.table}.{used.column}"
        decisions = (Decision(kind=ambiguity.option, subject=subject, value=choice) for choice in ambiguity.choices)
        raise QueryRefused(ASK, ambiguity.message, [Choice(label=d.value, decision=d) for d in decisions])


def require_settled_tables(tables: Iterable[Entity], query: Query, period: Period | None, catalog: Catalog) -> None:
    for doubt in (doubt for entity in tables for doubt in entity.doubts if not doubt.columns):
        if _splits(doubt, query, period) if doubt.lumped else _may_reach(doubt, query, period, catalog):
            raise QueryRefused(ASK, doubt.question, choices_of(doubt))


def _may_reach(doubt: Doubt, query: Query, period: Period | None, catalog: Catalog) -> bool:
    is_plain = not (query.stages or query.define or query.has or query.time) and not _is_of_other_dates(query, catalog)
    if not (period and doubt.first and doubt.last and is_plain):
        return True
    if period.last < doubt.first:
        return False
    return period.start <= doubt.last or any(_looks_back(metric, catalog) for metric in query.metrics)


def _is_of_other_dates(query: Query, catalog: Catalog) -> bool:
    """It compares with another period, or has a formula of its own that may."""
    scenarios = {metric.scenario for metric in catalog.metrics.values()}
    return query.compare not in {None, *scenarios} or any(metric not in catalog.metrics for metric in query.metrics)


def _looks_back(name: str, catalog: Catalog) -> bool:
    if (metric := catalog.metrics.get(name)) is None:
        return False
    inputs = (other for other in names_in(parse_formula(metric.formula)) if other != name)
    return any(call in metric.formula for call in _LOOKING_BACK) or any(_looks_back(each, catalog) for each in inputs)


def _splits(doubt: Doubt, query: Query, period: Period | None) -> bool:
    assert doubt.first is not None
    assert doubt.last is not None
    if query.compare in ("prior_period", "prior_year") and period and not _is_whole_year(period):
        return True
    if period and (period.last < doubt.first or doubt.last < period.start):
        return False
    months = (doubt.last.year - doubt.first.year) * 12 + doubt.last.month - doubt.first.month
    is_too_fine = query.grain in ("day", "week", "month") or (query.grain == "quarter" and months > 2)
    return is_too_fine or bool(period and (doubt.first < period.start or period.last < doubt.last))


def _is_whole_year(period: Period) -> bool:
    return period.grain == "year"
