"""SQLite files, copied as text: a declared type there promises nothing about what a column holds."""

import os
import sqlite3
from collections import Counter
from contextlib import closing
from pathlib import Path, PurePath
from urllib.parse import quote

from milliner.errors import InvalidInput
from milliner.sources.files import limits
from milliner.sources.files.drafts import Conventions, TableDraft, TextColumn, free_name
from milliner.sources.files.sheets import stage_rows
from milliner.sources.tables import ColumnType, ForeignKey, ReadOptions
from milliner.sources.workspace import Workspace, identifier

_DECLARED_TYPES = {
    ColumnType.INTEGER: ("INT",),
    ColumnType.DECIMAL: ("REAL", "FLOA", "DOUB", "DEC", "NUM", "MONEY"),
    ColumnType.TIMESTAMP: ("DATETIME", "TIMESTAMP"),
    ColumnType.DATE: ("DATE",),
    ColumnType.BOOLEAN: ("BOOL",),
}


def read_sqlite(workspace: Workspace, path: Path, origin: str, options: ReadOptions) -> list[TableDraft]:
    """Rule: sources-are-read-only."""
    limits.refuse_past(limits.COPIED_BYTES, path.stat().st_size, "bytes", origin)
    conventions = Conventions(ReadOptions(dates=options.dates, decimal="point"))
    try:
        with closing(sqlite3.connect(read_only_uri(path.resolve()), uri=True)) as source:
            source.text_factory = lambda raw: raw.decode(errors="replace")
            source.execute("BEGIN")  # every table from the same moment
            return [_copy(workspace, source, name, origin, conventions) for name in _table_names(source)]
    except sqlite3.Error as error:
        raise InvalidInput(f"{origin}: SQLite cannot read it ({error}). Check the file.") from error


def read_only_uri(path: PurePath) -> str:
    """A network share's server stays in the path: `as_uri` would make it the URI's host, which SQLite refuses."""
    return f"file:///{quote(os.fsencode(path.as_posix().removeprefix('/')), safe='/:')}?mode=ro"


def _table_names(source: sqlite3.Connection) -> list[str]:
    found = source.execute(
        "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite!_%' ESCAPE '!' "
        "AND sql NOT LIKE 'CREATE VIRTUAL%'"
    )
    return [name for (name,) in found]


def _copy(
    workspace: Workspace, source: sqlite3.Connection, name: str, origin: str, conventions: Conventions
) -> TableDraft:
    where = f"{origin}, table {name}"
    columns = source.execute("SELECT name, upper(type) FROM pragma_table_xinfo(?)", [name]).fetchall()
    [(count,)] = source.execute(f"SELECT count(*) FROM {identifier(name)}")
    limits.refuse_past(limits.COLUMNS, len(columns), "columns", where)
    limits.refuse_past(limits.ROWS, count, "rows", where)
    rows = source.execute(f"SELECT {', '.join(_as_text(column) for column, _ in columns)} FROM {identifier(name)}")
    return TableDraft(
        name=name,
        origin=where,
        relation=stage_rows(workspace, rows, len(columns)).table,
        fields=_fields(columns),
        conventions=conventions,
        from_database=True,
        primary_key=_primary_key(source, name),
        foreign_keys=_foreign_keys(source, name),
    )


def _as_text(column: str) -> str:
    name = identifier(column)
    return (
        f"CASE typeof({name}) WHEN 'null' THEN '' WHEN 'blob' THEN '(binary)' "
        f"WHEN 'real' THEN printf('%!.15g', {name}) ELSE CAST({name} AS TEXT) END"
    )


def _fields(columns: list[tuple[str, str]]) -> tuple[TextColumn, ...]:
    fields: list[TextColumn] = []
    for position, (name, declared) in enumerate(columns):
        types = (kind for kind, marks in _DECLARED_TYPES.items() if any(mark in declared for mark in marks))
        unique = free_name(name or f"column_{position + 1}", (field.name for field in fields))
        fields.append(TextColumn(unique, position, if_empty=next(types, ColumnType.TEXT)))
    return tuple(fields)


def _primary_key(source: sqlite3.Connection, table: str) -> tuple[str, ...]:
    found = source.execute("SELECT name FROM pragma_table_info(?) WHERE pk ORDER BY pk", [table])
    return tuple(name for (name,) in found)


def _foreign_keys(source: sqlite3.Connection, table: str) -> tuple[ForeignKey, ...]:
    """The keys of one column whose other end exists, spelled as that end spells itself."""
    links = source.execute(
        """SELECT link.id, link."from", target.name, referred.name
           FROM pragma_foreign_key_list(?) AS link
           JOIN sqlite_master AS target ON target.name = link."table" COLLATE NOCASE AND target.type = 'table'
           JOIN pragma_table_info(target.name) AS referred
             ON referred.name = link."to" COLLATE NOCASE OR (link."to" IS NULL AND referred.pk)""",
        [table],
    ).fetchall()
    sizes = Counter(number for number, *_ in links)
    return tuple(
        ForeignKey(column=column, table=target, references=referred)
        for number, column, target, referred in links
        if sizes[number] == 1
    )
