"""Give every column of a draft its type, from all of its cells, and store the typed table."""

from collections.abc import Sequence
from dataclasses import replace

from milliner.notes import Note, basis, warning
from milliner.sources.files import words
from milliner.sources.files.date_columns import find_dates, names_date, read_dates, read_numbered_dates, try_both_orders
from milliner.sources.files.drafts import TableDraft, TypedColumn, free_name
from milliner.sources.files.durations import read_durations
from milliner.sources.files.number_columns import find_numbers, read_numbers
from milliner.sources.files.numbers import marks_in_text
from milliner.sources.files.shapes import Cells, survey, total, with_shapes
from milliner.sources.tables import ROW_COLUMN, Column, ColumnType, LoadedTable, Table
from milliner.sources.workspace import FILES, Workspace, identifier, literal

_SAMPLE_ROWS = 2_000
_ROWS_IN_ONE_THREAD = 100_000
"""DuckDB shares a longer table out among threads, which may store its parts in any order."""
_EMPTY_TYPES = {ColumnType.INTEGER: "BIGINT", ColumnType.DECIMAL: "DECIMAL(38, 2)"}


def read_columns(workspace: Workspace, draft: TableDraft) -> list[TypedColumn]:
    """A reading of each field, but for those that have neither a name nor a value."""
    return _read_in_place(workspace, draft) if draft.in_place else _read_text(workspace, draft)


def _read_text(workspace: Workspace, draft: TableDraft) -> list[TypedColumn]:
    surveyed = survey(workspace, draft.relation, draft.fields) if draft.fields else []
    kept = [cells for cells in surveyed if cells.count or cells.field.kind not in ("unnamed", "overflow")]
    open_to_types = [cells for cells in kept if _may_have_type(cells)]
    dates = _dates(workspace, draft, [cells for cells in open_to_types if cells.field.kind != "number"])
    numbers = _numbers(draft, [cells for cells in open_to_types if cells.field.cell not in dates])
    durations = (read_durations(cells, _where(draft, cells)) for cells in open_to_types)
    typed = dates | numbers | {reading.field.cell: reading for reading in durations if reading}
    return [typed.get(cells.field.cell) or _neither(cells, _where(draft, cells)) for cells in kept]


def store(workspace: Workspace, draft: TableDraft) -> LoadedTable:
    readings = _with_currency_columns(read_columns(workspace, draft))
    values = [f"{reading.sql} AS {identifier(reading.column.name)}" for reading in readings]
    values += [f"{r.other_sql} AS {identifier(r.column.other_reading)}" for r in readings if r.other_sql]
    rows = with_shapes(draft.relation, [field for field in draft.fields if not field.typed])
    select = f"SELECT {', '.join(values)}, row_number AS {ROW_COLUMN} FROM {rows}"
    [(count,)] = workspace.run(f"SELECT count(*) FROM {draft.relation}")
    in_order = " ORDER BY row_number" if count > _ROWS_IN_ONE_THREAD else ""
    relation = f"({select})" if draft.in_place else workspace.keep(select + in_order)
    table = Table(
        name=draft.name,
        connection=FILES,
        origin=draft.origin,
        sheet=draft.sheet,
        encoding=draft.encoding,
        hidden=draft.hidden,
        in_database=draft.from_database,
        traced=True,
        fingerprint="",
        rows=count,
        columns=tuple(r.column.model_copy(update={"notes": r.column.notes + r.field.notes}) for r in readings),
        primary_key=draft.primary_key,
        foreign_keys=draft.foreign_keys,
        titles=draft.titles,
        total_flag=draft.total_flag,
        line_column=draft.line_column,
        layout=draft.layout + tuple(note for reading in readings for note in reading.layout),
        notes=draft.notes + _overflow_note(workspace, draft, readings),
    )
    return LoadedTable(table=table, relation=relation)


def _read_in_place(workspace: Workspace, draft: TableDraft) -> list[TypedColumn]:
    """A large file must open at once, so a text column is read to its end only if it starts like numbers or dates."""
    texts = tuple(field for field in draft.fields if not field.typed)
    sample = replace(draft, fields=texts, relation=f"(FROM {draft.relation} LIMIT {_SAMPLE_ROWS})")
    promising = tuple(reading.field for reading in _read_text(workspace, sample) if reading.numeric or reading.dated)
    retyped = {reading.field: reading for reading in _read_text(workspace, replace(draft, fields=promising))}
    return [
        retyped.get(field)
        or TypedColumn(field, field.typed or Column(name=field.name, type=ColumnType.TEXT), field.cell)
        for field in draft.fields
    ]


def _may_have_type(cells: Cells) -> bool:
    is_expected = cells.field.kind == "number" or names_date(cells.field.name)
    return bool(cells.count) and cells.field.kind != "text" and (is_expected or not cells.wordy)


def _where(draft: TableDraft, cells: Cells) -> str:
    return f'{draft.origin}, column "{cells.field.name}"'


def _dates(workspace: Workspace, draft: TableDraft, candidates: Sequence[Cells]) -> dict[str, TypedColumn]:
    trials = try_both_orders(workspace, draft.relation, [found for cells in candidates if (found := find_dates(cells))])
    orders = {order for trial in trials for order in trial.orders_shown}
    written = [read_dates(trial, _where(draft, trial.column.cells), draft.conventions, orders) for trial in trials]
    numbered = [read_numbered_dates(cells, _where(draft, cells)) for cells in candidates]
    return {reading.field.cell: reading for reading in written + numbered if reading}


def _numbers(draft: TableDraft, candidates: Sequence[Cells]) -> dict[str, TypedColumn]:
    columns = [found for cells in candidates if (found := find_numbers(cells))]
    measures = [column for column in columns if not words.names_identifier(column.cells.field.name)]
    marks = {mark for column in measures for mark in column.marks_shown(draft.conventions)}
    marks = marks or {mark for title in draft.titles for mark in marks_in_text(title)}
    readings = [read_numbers(column, _where(draft, column.cells), draft.conventions, marks) for column in columns]
    return {reading.field.cell: reading for reading in readings if not _is_dotted_code(reading)}


def _is_dotted_code(reading: TypedColumn) -> bool:
    """Account 4000.10 is not account 4000.1."""
    column = reading.column
    plain = reading.field.kind == "any" and not column.currency and not reading.currency_sql
    return plain and bool(reading.places) and words.names_identifier(column.name)


def _neither(cells: Cells, where: str) -> TypedColumn:
    field = cells.field
    if not cells.count:
        empty = ColumnType.DECIMAL if field.kind == "number" else field.if_empty
        return TypedColumn(field, Column(name=field.name, type=empty), f"NULL::{_EMPTY_TYPES.get(empty, empty.value)}")
    if field.kind != "text" and all(shape.lowest.lower() in ("true", "false") for shape in cells.shapes):
        return TypedColumn(field, Column(name=field.name, type=ColumnType.BOOLEAN), f"{field.cell}::BOOLEAN")
    errors = [shape for shape in cells.shapes if shape.error]
    shown = words.quoted([shape.lowest for shape in errors])
    notes = (
        (warning("error-cells", f"{where}: an error ({shown}) stands in {words.counted(total(errors), 'cell')}."),)
        if errors
        else ()
    )
    return TypedColumn(field, Column(name=field.name, type=ColumnType.TEXT, notes=notes), _without_dashes(cells))


def _without_dashes(cells: Cells) -> str:
    """A dash among order numbers is no order."""
    cell, is_code = cells.field.cell, words.names_identifier(cells.field.name)
    dashes = [literal(shape.lowest) for shape in cells.shapes if is_code and not shape.lowest.strip("-")]
    return f"if({cell} IN ({', '.join(dashes)}), NULL, {cell})" if dashes else cell


def _with_currency_columns(readings: list[TypedColumn]) -> list[TypedColumn]:
    """Rule: currencies-stay-apart."""
    extended = list(readings)
    for reading in readings:
        if reading.currency_sql:
            taken = [other.column.name.casefold() for other in extended]
            name = free_name(f"{reading.column.name} currency" if "currency" in taken else "currency", taken)
            note = basis("mixed-currencies", f'"{reading.column.name}" mixes currencies; each row\'s is in "{name}".')
            column = Column(name=name, type=ColumnType.TEXT)
            extended.append(replace(reading, column=column, sql=reading.currency_sql, other_sql=None, layout=(note,)))
    return extended


def _is_a_mark(workspace: Workspace, draft: TableDraft, spilt: Sequence[TypedColumn]) -> bool:
    """Whether the cells past the header are only marks such as CR, in a column that was given no name."""
    found = workspace.run(f"SELECT DISTINCT {spilt[0].field.cell} FROM {draft.relation} LIMIT 4")
    return len(spilt) == 1 and all(cell is None or words.is_word(cell, "side_marks") for (cell,) in found)


def _overflow_note(workspace: Workspace, draft: TableDraft, readings: Sequence[TypedColumn]) -> tuple[Note, ...]:
    spilt = [reading for reading in readings if reading.field.kind == "overflow"]
    if not spilt or _is_a_mark(workspace, draft, spilt):
        return ()
    return (
        warning(
            "ragged-rows",
            f"{draft.origin}: some rows have more cells than the header, so their values may be in the wrong columns. "
            "Put quotes round any value that holds the separator.",
            holds="figures" if any(reading.numeric and reading.places for reading in spilt) else "words",
        ),
    )
