"""Open files, folders and database URLs as one body of data."""

import csv
import hashlib
import io
import sqlite3
from collections.abc import Sequence
from pathlib import Path

from milliner.errors import InvalidInput
from milliner.sources.tables import Column, ColumnType, Connection, Data, ForeignKey, ReadOptions, Table
from milliner.sources.workspace import FILES, Workspace, identifier, literal

_TYPES = {
    ColumnType.INTEGER: (r"-?(0|[1-9]\d{0,17})", "BIGINT"),
    ColumnType.DECIMAL: (r"-?(0|[1-9]\d{0,17})?(\.\d+)?", "DECIMAL(38,10)"),
    ColumnType.DATE: (r"\d{4}-\d\d-\d\d( 00:00:00(\.0+)?)?", "DATE"),
    ColumnType.TIMESTAMP: (r"\d{4}-\d\d-\d\d([ T]\d\d:\d\d:\d\d(\.\d+)?)?", "TIMESTAMP"),
    ColumnType.TEXT: ("(?s).*", "VARCHAR"),
}


def open_sources(specs: Sequence[str], options: ReadOptions = ReadOptions()) -> Data:  # noqa: B008
    workspace = Workspace()
    connections: dict[str, Connection] = {FILES: workspace}
    tables: list[Table] = []
    documents: list[str] = []
    for spec in specs:
        if "://" in spec:
            from milliner.sources.databases import open_database

            connection, found = open_database(spec)
            connections.update({table.connection: connection for table in found})
            tables += found
            continue
        if not Path(spec).exists():
            raise InvalidInput(f"{spec}: no such file or folder. Check the path.")
        for path in sorted(Path(spec).rglob("*")) if Path(spec).is_dir() else [Path(spec)]:
            if path.suffix == ".csv":
                header, *rows = csv.reader(io.StringIO(path.read_text("utf-8-sig", "replace")))
                tables.append(_load(workspace, path, path.stem, header, rows))
            elif path.suffix in (".sqlite", ".db", ".sqlite3"):
                tables += _sqlite(workspace, path)
            elif path.suffix in (".md", ".txt", ".pdf", ".docx"):
                documents.append(str(path))
    workspace.seal()
    return Data(tuple(tables), connections, tuple(documents))


def _sqlite(workspace: Workspace, path: Path) -> list[Table]:
    source = sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)
    source.text_factory = lambda raw: raw.decode(errors="replace")
    tables = []
    for (name,) in source.execute("SELECT name FROM sqlite_master WHERE type='table' AND name NOT LIKE 'sqlite_%'"):
        cursor = source.execute(f"SELECT * FROM {identifier(name)}")
        rows = [["" if cell is None else str(cell) for cell in row] for row in cursor]
        table = _load(workspace, path, name, [column[0] for column in cursor.description], rows)
        key = source.execute("SELECT name FROM pragma_table_info(?) WHERE pk ORDER BY pk", [name])
        links = source.execute('SELECT "from", "table", "to" FROM pragma_foreign_key_list(?)', [name])
        foreign = tuple(ForeignKey(column=c, table=t, references=r or c) for c, t, r in links)
        tables.append(table.model_copy(update={"primary_key": tuple(k for (k,) in key), "foreign_keys": foreign}))
    return tables


def _load(workspace: Workspace, path: Path, name: str, header: list[str], rows: list[list[str]]) -> Table:
    name = workspace.claim_name(name)
    text = "\x1e".join("\x1f".join(row) for row in rows if row)
    cells = ", ".join(f"nullif(trim(r[{i + 1}]), '') c{i}" for i in range(len(header)))
    workspace.run(
        f"CREATE OR REPLACE TEMP TABLE staged AS SELECT {cells} FROM (SELECT string_split(l, chr(31)) r "
        "FROM (SELECT unnest(string_split(?, chr(30))) l) WHERE l <> '')",
        [text],
    )
    tests = ", ".join(
        "[" + ", ".join(f"bool_and(regexp_full_match(c{i}, {literal(p)}))" for p, _ in _TYPES.values()) + "]"
        for i in range(len(header))
    )
    kinds = [
        list(_TYPES)[fits.index(True)] if True in fits else ColumnType.TEXT
        for fits in workspace.run(f"SELECT {tests} FROM staged")[0]
    ]
    names = [heading.strip() or f"column_{i + 1}" for i, heading in enumerate(header)]
    casts = ", ".join(f"try_cast(c{i} AS {_TYPES[k][1]}) AS {identifier(names[i])}" for i, k in enumerate(kinds))
    [(count,)] = workspace.run(f"CREATE TABLE {identifier(name)} AS SELECT {casts} FROM staged")
    return Table(
        name=name,
        connection=FILES,
        origin=path.name,
        fingerprint=hashlib.sha256(text.encode()).hexdigest(),
        rows=count,
        columns=tuple(Column(name=n, type=k) for n, k in zip(names, kinds, strict=True)),
    )
