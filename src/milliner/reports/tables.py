"""Lays cells of several artifacts side by side. Headings and labels come from the cells, so none can be mislabelled."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from milliner.evidence.artifacts import Grid, Role
from milliner.evidence.claims.items import CellRef
from milliner.evidence.claims.tables import caption
from milliner.evidence.collection import Evidence, Unfounded, row_name
from milliner.evidence.formats import during, listed
from milliner.evidence.packs import MOST_ROWS, PackTable, TableColumn, TableRow, table_of
from milliner.evidence.sentences import Cell
from milliner.reports.blocks import cell_of, is_telling, refs_of
from milliner.reports.specs import RowSpec, TableSpec
from milliner.reports.statement_tables import side_by_side, statement_table

MOST_EXACT_ROWS = 400
MOVEMENTS: tuple[Role, ...] = ("change", "growth", "effect", "rate", "mix")
HEADINGS: dict[Role, str] = {"value": "Actual", "change": "Var.", "growth": "Var. %"}


class CellPosition(NamedTuple):
    period: str
    baseline: str
    role: Role


def table_from(spec: TableSpec, evidence: Evidence, *, captioned: bool) -> PackTable:
    if spec.stacked:
        return _stacked(spec, evidence)
    if spec.artifact:
        return _whole(spec, evidence, captioned)
    if not spec.rows:
        raise Unfounded(f"The table {spec.id} needs an artifact or rows.")
    refs = [refs_of(row, evidence) for row in spec.rows]
    cells = [dict(reversed(list(_cells(own, spec.roles)))) for own in refs]
    places = _in_order([place for own in refs for place, _ in _cells(own, spec.roles)], spec.roles)
    if not places:
        raise Unfounded(f"The artifacts of the table {spec.id} hold none of its roles.")
    labels = _Labels([own[0] for own in refs], names_metric=captioned or not spec.title)
    is_grouped = len({place.period for place in places}) > 1
    return PackTable(
        id=spec.id,
        title=spec.title or caption(refs[0][0].grid),
        subtitle=" · ".join(filter(None, (labels.shared, "" if is_grouped else places[0].period))),
        columns=tuple(_column(place, is_grouped, is_alone=len(places) == 1) for place in places),
        rows=tuple(
            TableRow(
                labels=(labels.of(row, own[0], captioned),), cells=tuple(map(held.get, places)), emphasis=row.emphasis
            )
            for row, own, held in zip(spec.rows, refs, cells, strict=True)
        ),
    )


def _whole(spec: TableSpec, evidence: Evidence, captioned: bool) -> PackTable:
    grid = evidence.grid(spec.artifact)
    if grid.statement:
        table = statement_table(grid, spec.id, spec.most)
        return table.model_copy(update={"title": spec.title}) if spec.title else table
    table = table_of(grid, spec.id, spec.title, most=MOST_EXACT_ROWS if spec.exact else MOST_ROWS)
    told = caption(grid) if captioned else during(grid.period).partition(" ")[2] if grid.period else ""
    return table.model_copy(update={"subtitle": " · ".join(filter(None, (told * bool(spec.title), table.subtitle)))})


def _stacked(spec: TableSpec, evidence: Evidence) -> PackTable:
    """Statements stand side by side. Grids of one line each stand under the headings that they share."""
    grids = [evidence.grid(name) for name in spec.stacked]
    if grids[0].statement:
        return side_by_side([statement_table(grid, spec.id) for grid in grids])
    measures = {measure.heading: measure for grid in grids for measure in grid.measures}

    def row(grid: Grid) -> TableRow:
        cells = {m.heading: Cell(artifact=grid.id, row=None, column=n) for n, m in enumerate(grid.measures)}
        return TableRow(labels=(grid.measures[0].label,), cells=tuple(map(cells.get, measures)))

    columns = tuple(TableColumn(heading=name, better_worse=m.role in MOVEMENTS) for name, m in measures.items())
    return PackTable(id=spec.id, title=spec.title, columns=columns, rows=tuple(map(row, grids)), is_statement=True)


def _cells(refs: Sequence[CellRef], roles: Sequence[Role]) -> Iterator[tuple[CellPosition, Cell]]:
    for ref in refs:
        for role in roles:
            if ref.grid.column(ref.metric, role) is not None and is_telling(ref, role):
                period = ref.grid.period.label if ref.grid.period else ""
                baseline = "" if role in ("value", "share") else _baseline(ref.grid)
                yield CellPosition(period, baseline, role), cell_of(ref, role)


def _baseline(grid: Grid) -> str:
    is_prior_year = grid.lineage.query and grid.lineage.query.compare == "prior_year"
    return "prior year" if is_prior_year else grid.baseline or ""


def _in_order(places: Sequence[CellPosition], roles: Sequence[Role]) -> list[CellPosition]:
    """Each period's columns stay together, and within it each comparison's."""
    periods, baselines = [place.period for place in places], [place[:2] for place in places]
    return sorted(
        dict.fromkeys(places), key=lambda p: (periods.index(p.period), baselines.index(p[:2]), roles.index(p.role))
    )


def _column(place: CellPosition, is_grouped: bool, *, is_alone: bool) -> TableColumn:
    if is_alone and place.role == "value":
        return TableColumn(heading="Amount")
    heading = place.baseline if place.role == "baseline" else HEADINGS.get(place.role, place.role)
    group = (place.period or "All the data") if is_grouped else ""
    return TableColumn(heading=heading[:1].upper() + heading[1:], group=group, better_worse=place.role in MOVEMENTS)


class _Labels:
    """What all rows share is said once, above them."""

    def __init__(self, refs: Sequence[CellRef], *, names_metric: bool) -> None:
        first = refs[0]
        self._is_one_metric = len({ref.label for ref in refs}) == 1 and len(refs) > 1
        self._conditions = [c for c in first.grid.conditions if all(c in ref.grid.conditions for ref in refs)]
        metric = first.label if self._is_one_metric and names_metric else ""
        self.shared = " ".join(filter(None, (metric, f"where {listed(self._conditions)}" * bool(self._conditions))))

    def of(self, row: RowSpec, ref: CellRef, captioned: bool) -> str:
        if row.label and not captioned:
            return row.label
        own = listed([condition for condition in ref.grid.conditions if condition not in self._conditions])
        member = "" if ref.row is None else row_name(ref.grid, ref.row)
        return ", ".join(filter(None, ("" if self._is_one_metric else ref.label, member, own))) or "Total"
