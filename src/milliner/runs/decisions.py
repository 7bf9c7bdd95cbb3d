"""What a decision would change, worked out before it is made."""

from contextlib import closing
from dataclasses import replace
from decimal import Decimal

from milliner.decisions import Decision
from milliner.frozen import Frozen
from milliner.semantic.catalog import Metric, Unit
from milliner.semantic.query import Query
from milliner.semantic.results import Result
from milliner.semantic.session import DataSession

MOST_METRICS = 24


class TotalChange(Frozen):
    """A metric over all dates. A side is None where it has no single figure, as when a doubt holds it up."""

    metric: str
    label: str
    unit: Unit
    before: Decimal | None
    after: Decimal | None


def preview(session: DataSession, decision: Decision) -> list[TotalChange]:
    """The totals that would differ. Nothing is stored."""
    before = _totals(session)
    with closing(replace(session, decisions=session.decisions.then([decision]))) as changed:
        after = _totals(changed)
        metrics = {**session.catalog.metrics, **changed.catalog.metrics}
    return [
        TotalChange(metric=name, label=metrics[name].label, unit=metrics[name].unit, before=was, after=now)
        for name in before | after
        if (was := before.get(name)) != (now := after.get(name))
    ]


def _totals(session: DataSession) -> dict[str, Decimal | None]:
    metrics = sorted(
        filter(_is_total, session.catalog.metrics.values()), key=lambda metric: metric.unit.kind != "money"
    )
    names = [metric.name for metric in metrics[:MOST_METRICS]]
    results = session.engine.run_all([Query(metrics=(name,)) for name in names])
    return {
        name: _figure(result) if isinstance(result, Result) else None
        for name, result in zip(names, results, strict=True)
    }


def _is_total(metric: Metric) -> bool:
    return metric.unit.kind in ("money", "count", "number") and not metric.formula.startswith("avg(")


def _figure(result: Result) -> Decimal | None:
    value = result.total.values[0] if result.total else None
    return value if isinstance(value, Decimal) else None
