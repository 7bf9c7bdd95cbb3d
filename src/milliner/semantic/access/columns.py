"""The fields and metrics that go when some columns and tables do."""

import re
from collections.abc import Collection, Iterable, Iterator

from milliner.semantic.catalog import Catalog, Field, Metric, Role
from milliner.semantic.formulas import names_in, parse_formula
from milliner.semantic.query import Filter

_TOTAL = re.compile(r"(?:sum|closing|opening)\(([\w.]+)\)")


def totals_in(tables: Collection[str], catalog: Catalog) -> set[str]:
    """Amounts that add up, unlike a price. In a lookup they may be of rows that are out of sight."""
    named = {name for metric in catalog.metrics.values() for name in _TOTAL.findall(metric.formula)}
    measures = (field for table in tables for field in catalog.fields_of(table) if field.role == Role.MEASURE)
    return {field.name for field in measures if named & {field.name, field.short}}


def balances_across(filtered: Collection[Field], catalog: Catalog) -> set[str]:
    """A running balance includes rows that are out of sight, unless each filter picks whole accounts."""
    columns = {field.short for field in filtered}
    running = (field for field in catalog.fields.values() if field.accounts is not None)
    return {field.name for field in running if columns - {catalog.fields[name].short for name in field.accounts or ()}}


def lost_fields(hidden: Collection[str], tables: Collection[str], catalog: Catalog) -> set[str]:
    """`tables` are those that can be seen."""
    concealed = set(hidden)
    sources = {f.name: f.copy_of for f in catalog.fields.values()} | {join.many: join.one for join in catalog.joins}
    while copies := {name for name, source in sources.items() if source in concealed} - concealed:
        concealed |= copies
    lost = concealed | {field.name for field in catalog.fields.values() if field.table not in tables}
    while more := {f.name for f in catalog.fields.values() if lost.intersection(_needs(f, catalog))} - lost:
        lost |= more
    return lost


def lost_metrics(fields: Collection[str], tables: Collection[str], catalog: Catalog) -> set[str]:
    def is_lost(metric: Metric) -> bool:
        return any(name in fields for name in _inputs(metric, catalog)) or any(t not in tables for t in metric.tables)

    return with_dependants([metric.name for metric in catalog.metrics.values() if is_lost(metric)], catalog)


def with_dependants(metrics: Collection[str], catalog: Catalog) -> set[str]:
    inputs, lost = {name: set(_inputs(metric, catalog)) for name, metric in catalog.metrics.items()}, set(metrics)
    while more := {name for name in inputs if inputs[name] & lost} - lost:
        lost |= more
    return lost


def _needs(field: Field, catalog: Catalog) -> Iterator[str | None]:
    """An amount cannot be added up without the columns that keep currencies, plans, orders and sides apart."""
    yield from _filtered(condition for conditions in field.groups.values() for condition in conditions)
    entity = catalog.entities[field.table]
    yield entity.as_at  # without it even a count would run across snapshots
    if field.role == Role.MEASURE:
        yield from (field.per, field.currency, entity.currency, entity.scenario_field, entity.line)
        yield from (*(field.accounts or ()), *_filtered(exclusion.rows for exclusion in entity.exclusions))
        yield entity.sides.field if entity.sides else None


def _inputs(metric: Metric, catalog: Catalog) -> Iterator[str]:
    yield from _filtered(metric.filters)
    for name in names_in(parse_formula(metric.formula)):
        columns = [field for table in metric.tables if (field := f"{table}.{name}") in catalog.fields]
        is_bare = not columns and name not in catalog.metrics
        yield from (name, *columns, *(f.name for f in catalog.fields.values() if is_bare and f.short == name))


def _filtered(filters: Iterable[Filter]) -> Iterator[str]:
    for condition in filters:
        yield condition.field
        yield from names_in(parse_formula(condition.than)) if condition.than else ()
        yield from _filtered((*condition.than_filters, *condition.alternatives))
