"""Applies the metrics that a team wrote on top of the inferred ones, and checks every name in them."""

import re
from collections.abc import Container, Iterator
from graphlib import CycleError, TopologicalSorter
from typing import Any

from milliner.naming import identifier, label_of
from milliner.semantic.authoring.document import Document, WrittenMetric, given, mistake, unknown
from milliner.semantic.authoring.tables import field_named, qualified
from milliner.semantic.catalog import Metric, Unit
from milliner.semantic.formulas import (
    Formula,
    FormulaError,
    FunctionCall,
    Identifier,
    figures_of,
    names_in,
    parse_formula,
)
from milliner.semantic.inference.draft import CatalogDraft
from milliner.semantic.inference.recipes import derive_missing

_OVER_ROWS = ("sum", "avg", "min", "max", "median", "count", "distinct", "closing", "opening")


def apply_metrics(document: Document, draft: CatalogDraft) -> None:
    written = {name: metric for name, metric in document.metrics.items() if metric}
    dropped = document.metrics.keys() - written.keys()
    for name, metric in written.items():
        if metric.formula or name in draft.metrics:
            _apply(name, metric, draft)
    if written:
        _resolve_all(document, draft, strictly=False)
        derive_missing(draft)
    for name in [name for name, metric in written.items() if not metric.formula]:
        if name not in draft.metrics:
            raise unknown("metrics", "formula for, and no inferred metric called,", name, draft.metrics)
        _apply(name, written[name], draft)
    if strays := sorted(dropped - draft.metrics.keys()):
        raise unknown("metrics", "metric", strays[0], draft.metrics)
    for name in sorted(dropped):
        _drop(name, written.keys(), draft)
    if document.metrics:
        _resolve_all(document, draft, strictly=True)


def _apply(name: str, written: WrittenMetric, draft: CatalogDraft) -> None:
    if name != identifier(name):
        raise mistake(f"metrics.{name}", f'a name is lower case with underscores, such as "{identifier(name)}".')
    if written.concept and written.concept not in draft.vocabulary.concepts:
        raise unknown(f"metrics.{name}.concept", "concept", written.concept, draft.vocabulary.concepts)
    base = _base(name, written, draft)
    changes: dict[str, Any] = given(written, "unit", "currency")
    if written.currency or "unit" in written.model_fields_set:
        kind = written.unit if "unit" in written.model_fields_set else "money"
        changes["unit"] = Unit(
            kind=kind, currency=written.currency or (base.unit.currency if kind == "money" else None)
        )
    earlier = draft.metrics.get(name)
    draft.metrics[name] = metric = base.model_copy(update=changes)
    draft.settled.update((name, key) for key in changes)
    if metric.concept and not metric.scenario and (earlier is None or earlier.concept != metric.concept):
        _promote(metric, draft)


def _base(name: str, written: WrittenMetric, draft: CatalogDraft) -> Metric:
    """A formula that differs from the inferred one takes over its name, but none of its filters or assumptions."""
    if inferred := draft.metrics.get(name):
        is_new = written.formula not in ("", inferred.formula)
        return inferred.model_copy(update={"filters": (), "assumption": None}) if is_new else inferred
    metric = Metric(name=name, label=label_of(name), formula=written.formula, tables=())
    concept = written.concept if "concept" in written.model_fields_set else name
    if known := draft.vocabulary.concepts.get(concept or ""):
        return metric.model_copy(update={"concept": concept, "unit": Unit(kind=known.unit), "polarity": known.polarity})
    return metric


def _promote(metric: Metric, draft: CatalogDraft) -> None:
    """It becomes the main metric of its concept, and what was inferred from the old one now follows from it."""
    others = (m for m in draft.metrics.values() if m.concept == metric.concept and not m.scenario and m != metric)
    if displaced := next(others, None):
        mention = re.compile(rf"(?<![\w.]){re.escape(displaced.name)}(?![\w.(])")
        inputs = set(re.findall(r"\w+", metric.formula))
        for other in list(draft.metrics.values()):
            if other.plans == displaced.name and (other.name, "plans") not in draft.settled:
                draft.revise_metric(other.name, plans=metric.name)
            is_inferred = (other.name, "formula") not in draft.settled and other.name not in inputs
            if is_inferred and displaced.name in _metrics_in(parse_formula(other.formula)):
                draft.revise_metric(other.name, formula=mention.sub(metric.name, other.formula), assumption=None)
        draft.revise_metric(displaced.name, concept=None)
    draft.metrics = {metric.name: metric} | draft.metrics


def _drop(name: str, kept: Container[str], draft: CatalogDraft) -> None:
    """Whatever was inferred from it goes too."""
    draft.metrics.pop(name, None)
    for other in list(draft.metrics.values()):
        uses = other.plans == name or name in _metrics_in(_parsed(other))
        if uses and other.name not in kept:
            _drop(other.name, kept, draft)


def _resolve_all(document: Document, draft: CatalogDraft, *, strictly: bool) -> None:
    """Work out each metric's tables, from the ground up. At first, a name may be of a metric yet to be derived."""
    formulas = {name: _parsed(metric) for name, metric in draft.metrics.items()}
    inputs = {name: list(_metrics_in(formula)) for name, formula in formulas.items()}
    for name in _in_order(inputs):
        if name not in draft.metrics:
            continue
        if strictly and (strays := [other for other in inputs[name] if other not in draft.metrics]):
            raise unknown(f"metrics.{name}.formula", "metric", strays[0], draft.metrics)
        tables = list(_tables_in(formulas[name], f"metrics.{name}.formula", draft))
        draft.revise_metric(name, tables=tuple(dict.fromkeys(tables)))
        if strictly and document.metrics.get(name):
            _complete(draft.metrics[name], draft)


def _in_order(inputs: dict[str, list[str]]) -> list[str]:
    try:
        return list(TopologicalSorter(inputs).static_order())
    except CycleError as error:
        cycle = error.args[1][::-1]
        raise mistake(f"metrics.{cycle[0]}.formula", f"it is circular: {' uses '.join(cycle)}.") from error


def _complete(metric: Metric, draft: CatalogDraft) -> None:
    place = f"metrics.{metric.name}"
    if not metric.tables:
        raise mistake(f"{place}.formula", "it reads no table. Write one such as sum(table.column).")
    if metric.plans and metric.plans not in draft.metrics:
        raise unknown(f"{place}.plans", "metric", metric.plans, draft.metrics)
    if metric.plans and not metric.scenario:
        raise mistake(place, "a metric that plans another needs a scenario, such as budget.")
    draft.revise_metric(metric.name, filters=qualified(metric.filters, metric.tables[0], f"{place}.filters", draft))


def _parsed(metric: Metric) -> Formula:
    try:
        return parse_formula(metric.formula)
    except FormulaError as error:
        raise mistake(f"metrics.{metric.name}.formula", str(error)) from error


def _metrics_in(formula: Formula) -> Iterator[str]:
    if isinstance(formula, Identifier):
        yield formula.text
    elif isinstance(formula, FunctionCall) and formula.function not in _OVER_ROWS:
        yield from (name for argument in figures_of(formula) for name in _metrics_in(argument))


def _tables_in(formula: Formula, place: str, draft: CatalogDraft) -> Iterator[str]:
    if isinstance(formula, Identifier) and formula.text in draft.metrics:
        yield from draft.metrics[formula.text].tables
    elif isinstance(formula, FunctionCall) and formula.function in _OVER_ROWS:
        yield from _root(formula, place, draft)
    elif isinstance(formula, FunctionCall):
        yield from (table for argument in figures_of(formula) for table in _tables_in(argument, place, draft))


def _root(aggregate: FunctionCall, place: str, draft: CatalogDraft) -> list[str]:
    """The table whose rows it runs over: the one that is named, or that looks up the others."""
    last = str(aggregate.arguments[-1])
    is_table = last in draft.entities and (aggregate.function == "count" or len(aggregate.arguments) > 1)
    names = [name for argument in aggregate.arguments[: -1 if is_table else None] for name in names_in(argument)]
    tables = list(dict.fromkeys(_table_of(name, place, draft) for name in names))
    looked_up = {other for table in tables for other in draft.lookups(table)}
    return [last] if is_table else ([table for table in tables if table not in looked_up] or tables)[:1]


def _table_of(name: str, place: str, draft: CatalogDraft) -> str:
    holders = [] if "." in name else [table for table in draft.entities if f"{table}.{name}" in draft.fields]
    if len(holders) > 1:
        raise mistake(place, f'"{name}" is in several tables. Write one such as {holders[0]}.{name}.')
    return holders[0] if holders else field_named(name, None, place, draft).table
