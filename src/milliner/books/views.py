"""Describes a SELECT as a table of the books, with all that had to be said of the tables that it reads."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence

from milliner.books.exports import Export
from milliner.books.extracts import DATE
from milliner.books.model import SCHEMA, BooksView
from milliner.decisions import Doubt
from milliner.notes import Note
from milliner.sources.tables import ROW_COLUMN, SOURCE_COLUMN, Column, ColumnType, Grain, Table


def view_of(
    role: str,
    exports: Sequence[Export],
    select: str,
    columns: Mapping[str, Column],
    *,
    grain: Grain | None = None,
    notes: Iterable[Note] = (),
) -> BooksView:
    """Each of `columns` is under its name in the view, and still has the name of the column that it was made from."""
    tables = list({export.table.name: export.table for export in exports}.values())
    [(count,)] = exports[0].sql.select(f"SELECT COUNT(*) FROM ({select}) AS v")
    shown = {name: column for name, column in columns.items() if name not in (SOURCE_COLUMN, ROW_COLUMN)}
    table = Table(
        name=role,
        path=(SCHEMA, role),
        connection=tables[0].connection,
        origin=" and ".join(table.origin for table in tables),
        fingerprint=hashlib.sha256(" ".join([select, *(table.fingerprint for table in tables)]).encode()).hexdigest(),
        modified=max((table.modified for table in tables if table.modified), default=None),
        rows=count,
        columns=tuple(
            c.model_copy(update={"name": n, "grain": grain if n == DATE else c.grain}) for n, c in shown.items()
        ),
        foreign_keys=tuple(
            key.model_copy(update={"column": name})
            for table in tables
            for key in table.foreign_keys
            for name, column in shown.items()
            if column.name == key.column
        ),
        traced=SOURCE_COLUMN in columns,
        notes=tuple(dict.fromkeys([*(note for table in tables for note in table.notes), *notes])),
        doubts=tuple(doubt.model_copy(update={"columns": ()}) for table in tables for doubt in _doubts(table)),
    )
    headers = {name: found for name, column in shown.items() if (found := _headers(column, tables))}
    return BooksView(role=role, sql=select, table=table, sources=tuple(one.name for one in tables), headers=headers)


def money_column(name: str, currency: str | None, made_from: Sequence[Column] = ()) -> Column:
    notes = tuple(dict.fromkeys(note for column in made_from for note in column.notes))
    doubt = next((column.ambiguity for column in made_from if column.ambiguity), None)
    return Column(name=name, type=ColumnType.DECIMAL, currency=currency, notes=notes, ambiguity=doubt)


def text_columns(names: Iterable[str], known: Mapping[str, Column]) -> dict[str, Column]:
    """Those that are not known hold text."""
    return {name: known.get(name) or Column(name=name, type=ColumnType.TEXT) for name in names}


def _doubts(table: Table) -> list[Doubt]:
    """The books find their own signs, so a doubt about a column that was only worked out is none of theirs."""
    own = {column.name for column in table.columns if not column.made_from}
    return [doubt for doubt in table.doubts if own.issuperset(doubt.columns)]


def _headers(column: Column, tables: Sequence[Table]) -> tuple[str, ...]:
    return tuple(f"{table.name}.{column.name}" for table in tables if any(c.name == column.name for c in table.columns))
