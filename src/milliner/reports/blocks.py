"""Turns what a reasoner pointed at into KPIs, findings and charts."""

from decimal import Decimal

from milliner.evidence.artifacts import Grid, Role
from milliner.evidence.claims import ClaimRenderer, Item
from milliner.evidence.claims.items import CellRef, proviso
from milliner.evidence.claims.tables import caption
from milliner.evidence.collection import Evidence, Unfounded, find_metric
from milliner.evidence.packs import Kpi, KpiComparison, ReportSpec, Visual
from milliner.evidence.sentences import Cell, Sentence
from milliner.reports.facts import covers
from milliner.reports.specs import KpiSpec, Pointer, VisualSpec

MOST_COMPARISONS = 2
MOST_GROWTH = 10


def refs_of(pointer: Pointer, evidence: Evidence) -> list[CellRef]:
    renderer = ClaimRenderer(evidence)
    items = (Item(kind="level", artifact=a, metric=pointer.metric, where=pointer.where) for a in pointer.artifacts)
    found = [renderer.refs(item) for item in items]
    if any(len(namesakes) > 1 for namesakes in found):
        raise Unfounded(f"Several rows of {pointer.artifacts[0]} have that name. Show the artifact whole.")
    refs = [ref for [ref] in found]
    if len({(ref.metric, ref.members, ref.grid.conditions) for ref in refs}) > 1:
        raise Unfounded(f"{', '.join(pointer.artifacts)} differ in metric or filters, so they cannot share a label.")
    return refs


def cell_of(ref: CellRef, role: Role = "value") -> Cell:
    return Cell(artifact=ref.grid.id, row=ref.row, column=ref.column(role))


def is_telling(ref: CellRef, role: Role) -> bool:
    """Growth on a tiny base says nothing that the amounts do not."""
    amount = ref.figure(role).amount if ref.has(role) else None
    return role != "growth" or (isinstance(amount, Decimal) and abs(amount) < MOST_GROWTH)


def kpi_of(spec: KpiSpec, evidence: Evidence, report: ReportSpec) -> Kpi:
    """A comparison is shown only if it starts from the very figure on the tile."""
    refs = refs_of(spec, evidence)
    first = refs[0]
    if not first.has("value"):
        raise Unfounded(f"{first.grid.id} has no value for the KPI {spec.id}.")
    alike = [s for s in refs if s.has("change") and (s.when, s.figure().text) == (first.when, first.figure().text)]
    return Kpi(
        id=spec.id,
        label=_kpi_label(first, report),
        cell=cell_of(first),
        comparisons=tuple(map(_comparison, alike[:MOST_COMPARISONS])),
    )


def _kpi_label(ref: CellRef, report: ReportSpec) -> str:
    """Whatever the report's own title does not say of the figure."""
    query = ref.grid.lineage.query
    is_dated_line = ref.row is not None and any(heading.captions for heading in ref.grid.dimensions)
    when = "" if covers(ref.grid, report.period) and not is_dated_line else ref.when or " over all the data"
    is_its_scope = query and (query.filters, query.has) == (report.filters, report.has)
    whom = f", {ref.members}" if ref.members else ""
    return f"{ref.label}{whom}{when}{'' if is_its_scope else proviso(ref.grid) or ' (unfiltered)' * bool(query)}"


def _comparison(ref: CellRef) -> KpiComparison:
    growth = cell_of(ref, "growth") if is_telling(ref, "growth") else None
    return KpiComparison(against=ref.grid.baseline or "", change=cell_of(ref, "change"), growth=growth)


def takeaway_of(item: Item | None, evidence: Evidence) -> Sentence | None:
    return next(iter(ClaimRenderer(evidence, rounded=True).word(item)), None) if item and not item.is_prose else None


def visual_of(spec: VisualSpec, evidence: Evidence, *, captioned: bool) -> Visual:
    """With `captioned`, the platform says under a reasoner's title what the chart really shows."""
    grid = evidence.grid(spec.artifact)
    metric = find_metric(grid, spec.metric)
    shown = caption(grid.model_copy(update={"measures": tuple(m for m in grid.measures if m.metric == metric)}))
    is_cut = spec.kind != "waterfall" and spec.most is not None and spec.most < len(grid.lines)
    extent = f"The first {spec.most if is_cut else len(grid.lines)} of {grid.groups:,}"
    notes = (shown * bool(captioned and spec.title), extent * (is_cut or not grid.is_complete))
    return Visual(
        id=spec.id,
        kind=spec.kind,
        title=spec.title or shown,
        subtitle=" · ".join(filter(None, notes)),
        artifact=grid.id,
        columns=_columns(spec, grid, metric),
        rows=tuple(range(spec.most or 0)) if is_cut else None,
        takeaway=None if captioned else takeaway_of(spec.takeaway, evidence),
    )


def _columns(spec: VisualSpec, grid: Grid, metric: str) -> tuple[int, ...]:
    is_movement = spec.kind in ("diverging", "waterfall")
    roles: tuple[Role, ...] = ("effect", "change") if is_movement else ("value", "baseline")
    columns = [column for role in roles if (column := grid.column(metric, role)) is not None]
    if not columns:
        raise Unfounded(f"{grid.id} holds no {roles[0]} to draw as {spec.kind}.")
    return tuple(columns[: 1 if is_movement else None])
