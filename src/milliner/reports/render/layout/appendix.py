"""Lays out the evidence behind a pack: each artifact with its cells, formula, query and sources."""

import json
from collections.abc import Iterable, Sequence

from milliner.evidence.artifacts import Artifact, Excerpt, Grid
from milliner.evidence.claims.quotations import attribution
from milliner.evidence.claims.tables import caption
from milliner.evidence.collection import Evidence
from milliner.evidence.custom import MARK, calculations_behind, workings
from milliner.evidence.formats import format_amount, listed
from milliner.evidence.packs import PackTable, TableColumn, TableRow, table_of
from milliner.reports.render.layout.tables import lay_out_table
from milliner.reports.render.view_model import AppendixEntry, Listing, RowView, TableView
from milliner.semantic.catalog import Unit
from milliner.semantic.query import Query
from milliner.semantic.results import Origin

FINGERPRINT_SHOWN = 12


def lay_out_appendix(artifacts: Sequence[Artifact], evidence: Evidence, most_rows: int) -> tuple[AppendixEntry, ...]:
    return tuple(
        _excerpt(artifact) if isinstance(artifact, Excerpt) else _grid(artifact, evidence, most_rows)
        for artifact in artifacts
        if isinstance(artifact, Excerpt | Grid)
    )


def lay_out_index(appendix: Sequence[AppendixEntry], artifacts: Sequence[Artifact]) -> tuple[TableView, ...]:
    results = [(each.id, each.caption, _derivation(each)) for each in appendix]
    sources = [
        (origin.origin, _latest(origin), origin.fingerprint[:FINGERPRINT_SHOWN]) for origin in _origins(artifacts)
    ]
    listings = (
        _listing("Results cited", ("Ref", "What it holds", "From"), results),
        _listing("Sources", ("Source", "Latest date", "Fingerprint"), sources),
    )
    return tuple(listing for listing in listings if listing.entries)


def _grid(grid: Grid, evidence: Evidence, most_rows: int) -> AppendixEntry:
    return AppendixEntry(
        id=grid.id,
        caption=caption(grid) + ", as a bridge" * bool(grid.bridge) + f" ({MARK})" * grid.is_custom,
        formula=grid.lineage.formula or "",
        query=_query(grid.lineage.query),
        sql=grid.lineage.sql,
        sources=tuple(map(_source, _origins(evidence.with_inputs([grid.id])))),
        inputs=grid.lineage.inputs,
        table=lay_out_table(_cells(grid, most_rows), evidence),
        listings=tuple(
            Listing(title=f"The code behind {result}", notes=tuple(workings(each)), code=each.script.code.rstrip())
            for result, each in calculations_behind([grid.id], evidence).items()
        ),
    )


def _cells(grid: Grid, most_rows: int) -> PackTable:
    """A grid of one line reads better down the page than across it."""
    table = table_of(grid, grid.id, most=most_rows, exact=True)
    if grid.dimensions or not table.rows:
        return table
    pairs = zip(table.columns, table.rows[0].cells, strict=True)
    rows = tuple(TableRow(labels=(column.heading,), cells=(cell,)) for column, cell in pairs)
    return table.model_copy(update={"stubs": ("Measure",), "columns": (TableColumn(heading="Amount"),), "rows": rows})


def _excerpt(excerpt: Excerpt) -> AppendixEntry:
    prints = {passage.document: passage.fingerprint[:FINGERPRINT_SHOWN] for passage in excerpt.passages}
    return AppendixEntry(
        id=excerpt.id,
        caption=f"Passages of {listed(list(prints))}",
        sources=tuple(f"{document} · fingerprint {fingerprint}" for document, fingerprint in prints.items()),
        passages=tuple(f"{attribution(passage)} says: “{passage.text}”" for passage in excerpt.passages),
    )


def _query(query: Query | None) -> str:
    return json.dumps(query.model_dump(mode="json", exclude_defaults=True), ensure_ascii=False) if query else ""


def _origins(artifacts: Iterable[Artifact]) -> list[Origin]:
    grids = (artifact for artifact in artifacts if isinstance(artifact, Grid))
    return list({origin.origin: origin for grid in grids for origin in grid.lineage.origins}.values())


def _source(origin: Origin) -> str:
    latest = f"latest date {_latest(origin)}" if origin.latest else ""
    return " · ".join(filter(None, (origin.origin, latest, f"fingerprint {origin.fingerprint[:FINGERPRINT_SHOWN]}")))


def _latest(origin: Origin) -> str:
    return format_amount(origin.latest, Unit(kind="date")) if origin.latest else "Undated"


def _derivation(entry: AppendixEntry) -> str:
    if entry.inputs:
        return f"Derived from {listed(entry.inputs)}"
    return ", ".join(source.partition(" · ")[0] for source in entry.sources)


def _listing(title: str, stubs: tuple[str, ...], rows: Sequence[tuple[str, ...]]) -> TableView:
    return TableView(title=title, stubs=stubs, heads=(), entries=tuple(RowView(labels=row, figures=()) for row in rows))
