"""Explains a change: try each dimension, bridge by the best, look inside its leader, then price and volume."""

from collections.abc import Iterator, Sequence
from typing import Literal

from milliner.evidence.artifacts import Grid
from milliner.evidence.bridges.candidates import candidates
from milliner.evidence.bridges.comparisons import Comparison, asking
from milliner.evidence.bridges.drivers import searches
from milliner.evidence.bridges.ledgers import ledger_bridges, ledger_dimensions
from milliner.evidence.bridges.price_volume_mix import cause_bridge, cause_queries
from milliner.evidence.bridges.splits import Split, split_by
from milliner.evidence.formats import inline, listed
from milliner.evidence.grids import grid_of
from milliner.notes import Note, basis, warning
from milliner.semantic.engine import Engine
from milliner.semantic.latest import latest_period
from milliner.semantic.query import Query
from milliner.semantic.results import Heading, Refusal, Result, Shape

MOST_DIMENSIONS = 12
MOST_LISTED = 4
Premise = Literal["rose", "fell"]


def explain(engine: Engine, query: Query, premise: Premise | None = None) -> tuple[Grid, ...] | Refusal:
    """The overall comparison of the query's first metric, and then its bridges.

    The query's `dimensions`, if it has any, are the only ones tried. With no `compare`, it is the prior period.
    """
    if isinstance(dated := _whole(engine, query), Refusal):
        return dated
    whole, assumed = dated
    parts = _parts(whole, engine.shape(whole.metrics[0], whole))
    of_books = None if query.dimensions else ledger_dimensions(engine.catalog, whole.metrics[0])
    tried = [] if query.dimensions else of_books or candidates(engine, whole.metrics[0], whole)
    names = [*query.dimensions, *(dimension.name for dimension in tried)][:MOST_DIMENSIONS]
    splitting = [asking(whole, parts, name) for name in names]
    result, *splits = engine.run_all([whole, *splitting, *cause_queries(engine, whole, names)])
    asked = splits[: min(len(query.dimensions), len(names))]  # One that was asked for is refused aloud.
    if refusal := next((found for found in (result, *asked) if isinstance(found, Refusal)), None):
        return refusal
    assert isinstance(result, Result)
    result = result.model_copy(update={"notes": (*assumed, *result.notes)})
    comparison = Comparison.of(whole, result)
    if comparison is None:
        return (_opening(grid_of(whole, result), premise, [_nothing_to_bridge(result)]),)
    named = {split.dimensions[0].name: split.dimensions[0] for split in asked if isinstance(split, Result)}
    bridges, notes = _bridges(engine, comparison, parts, tried or list(named.values()), of_books=bool(of_books))
    return _opening(comparison.overall, premise, notes), *bridges


def _whole(engine: Engine, query: Query) -> tuple[Query, list[Note]] | Refusal:
    kept = {name: getattr(query, name) for name in ("filters", "has", "period", "time", "define", "include")}
    whole = Query(metrics=query.metrics[:1], compare=query.compare or "prior_period", **kept)
    if whole.period:
        return whole, []
    if isinstance(period := latest_period(engine, whole), Refusal):
        return period
    text = f"No period was named, so this is {period.label}, the latest complete {period.grain} in the data."
    return whole.model_copy(update={"period": period.dates}), [basis("default-period", text)]


def _bridges(
    engine: Engine, comparison: Comparison, parts: Sequence[str], dimensions: Sequence[Heading], *, of_books: bool
) -> tuple[list[Grid], list[Note]]:
    splits = [split_by(engine, comparison, parts, dimension) for dimension in dimensions[:MOST_DIMENSIONS]]
    if of_books and (bridges := ledger_bridges(engine, comparison, splits)):
        return bridges, []
    found = searches(engine, comparison, splits)
    bridges = [search.grid() for search in found]
    notes = list(_unsplit(comparison, dimensions, splits))
    match cause_bridge(engine, comparison, found[0].best.split.dimension if found else None):
        case Grid() as causes:
            bridges.append(causes)
        case str() as why_not:
            notes.append(basis("no-price-volume-bridge", why_not))
    return bridges, notes


def _parts(whole: Query, shape: Shape | Refusal) -> tuple[str, ...]:
    """Any other metric is tried whole: a balance or a count of customers may still add up across members."""
    if isinstance(shape, Shape) and shape.numerator and shape.denominator:
        return shape.numerator, shape.denominator
    return whole.metrics


def _opening(overall: Grid, premise: Premise | None, notes: Sequence[Note]) -> Grid:
    return overall.model_copy(update={"premise": premise, "notes": (*overall.notes, *notes)})


def _nothing_to_bridge(result: Result) -> Note:
    if result.total is None:
        return warning(
            "not-explained", "These rows have no single total, so the change is not broken down. Filter to one of them."
        )
    return warning("not-explained", "The change is not broken down, because that needs an amount on both sides.")


def _unsplit(comparison: Comparison, dimensions: Sequence[Heading], splits: Sequence[Split | None]) -> Iterator[Note]:
    """Where a cause could lie unseen."""
    metric, overall = inline(comparison.metric.label), comparison.overall
    failed = [dimension for dimension, split in zip(dimensions, splits, strict=False) if split is None]
    if failed and overall.is_against_plan:
        yield basis(
            "not-split",
            f"The variance in {metric} cannot be split by {_labels(failed)}, so a cause there would not show.",
        )
    elif failed:
        yield basis("not-split", f"The change in {metric} cannot be split by {_labels(failed)} into parts that add up.")
    elif not any(split and len(split.movers) > 1 for split in splits):
        yield basis("not-split", f"No category divides these rows, so {metric} is not split by member.")
    if untried := dimensions[len(splits) :]:
        yield basis("not-split", f"The search for a cause did not try {_labels(untried)}. Name one to try it.")


def _labels(dimensions: Sequence[Heading]) -> str:
    labels = [inline(dimension.label) for dimension in dimensions]
    return listed(labels[:MOST_LISTED] + ["other fields"] * (len(labels) > MOST_LISTED), "or")
