"""Lays out KPIs and their comparisons."""

from decimal import Decimal

from milliner.evidence.collection import Evidence
from milliner.evidence.formats import format_amount
from milliner.evidence.packs import Kpi, KpiComparison, artifacts_of
from milliner.reports.render.layout.cells import CellValue, look_up, numbers
from milliner.reports.render.notation import plain
from milliner.reports.render.view_model import MovementView, Printed, Strip, Tile


def lay_out_kpis(kpis: list[Kpi], evidence: Evidence) -> Strip:
    cited = dict.fromkeys(artifact for kpi in kpis for artifact in artifacts_of(kpi))
    return Strip(tiles=tuple(_tile(kpi, evidence) for kpi in kpis), cited=tuple(cited))


def _tile(kpi: Kpi, evidence: Evidence) -> Tile:
    movements = (_movement(comparison, evidence) for comparison in kpi.comparisons)
    return Tile(label=kpi.label, figure=_figure(look_up(kpi.cell, evidence)), movements=tuple(filter(None, movements)))


def _movement(comparison: KpiComparison, evidence: Evidence) -> MovementView | None:
    change = look_up(comparison.change, evidence)
    if not isinstance(change.amount, Decimal):
        return None
    growth = look_up(comparison.growth, evidence) if comparison.growth else None
    arrow, side = ("▲", "above") if change.amount > 0 else ("▼", "below") if change.amount else ("", "change from")
    return MovementView(
        arrow=arrow,
        change=_figure(change, is_sized=True),
        growth=_figure(growth, is_sized=True) if growth and growth.amount else None,
        verdict=f"{f'{change.tone} than' if change.tone else side} {comparison.against}",
    )


def _figure(held: CellValue, *, is_sized: bool = False) -> Printed:
    """Beside an arrow, a change is given by its size alone."""
    shown = abs(held.amount) if is_sized and isinstance(held.amount, Decimal) else held.amount
    return Printed(
        text=format_amount(shown, held.measure.unit, rounded=True).replace(" points", " pts"),
        cell=held.cell,
        amount=held.amount,
        tone=held.tone,
        notation=plain(numbers([held]), held.measure.unit, "both" if is_sized else "minus"),
    )
