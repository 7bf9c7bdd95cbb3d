"""Open files, folders and database URLs as one body of data."""

import os
import re
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

import duckdb

from milliner.errors import InvalidInput, MillinerError
from milliner.sources.files import folders
from milliner.sources.files.columns import store
from milliner.sources.files.delimited import is_delimited
from milliner.sources.files.drafts import TableDraft, free_name
from milliner.sources.files.readers import read_file
from milliner.sources.files.series import join_series
from milliner.sources.tables import Connection, Data, ReadOptions, Table, Unavailable
from milliner.sources.workspace import FILES, Workspace, first_line

_AS_SAVED = ReadOptions()


def open_sources(specs: Sequence[str], options: ReadOptions = _AS_SAVED) -> Data:
    """What cannot be opened goes in `Data.unavailable`, unless it is a file named outright or all that there is."""
    opening = _Opening(options)
    try:
        for spec in dict.fromkeys(specs):
            opening.add(spec)
        return opening.finish(specs)
    except BaseException:
        opening.close()
        raise


@dataclass
class _Opening:
    options: ReadOptions
    workspace: Workspace = field(default_factory=Workspace)
    drafts: list[list[TableDraft]] = field(default_factory=list)
    """The tables of each file."""
    servers: dict[str, Connection] = field(default_factory=dict)
    server_tables: list[Sequence[Table]] = field(default_factory=list)
    documents: list[str] = field(default_factory=list)
    failures: list[tuple[str, MillinerError]] = field(default_factory=list)
    seen: set[Path] = field(default_factory=set)
    unpacked: ExitStack = field(default_factory=ExitStack)

    def add(self, spec: str) -> None:
        path = Path(spec)
        if spec.startswith("upload://"):
            from milliner.sources.uploads import unpacked

            self._add_folder(self.unpacked.enter_context(unpacked(spec)))
        elif "://" in spec:
            self._add_server(spec)
        elif not os.path.exists(spec):  # noqa: PTH110 - Path.exists raises on a name that is too long
            raise InvalidInput(f"{spec}: there is no such file or folder. Check the path.")
        elif path.is_dir():
            self._add_folder(path)
        else:
            self._add_file(path, path.name, as_table=path.suffix.lower() == ".txt" and is_delimited(path))

    def finish(self, specs: Sequence[str]) -> Data:
        tables = self._file_tables()
        connections = ({FILES: self.workspace} if tables else {}) | self.servers
        for found in self.server_tables:
            tables += _relinked(found, [self._renamed(table) for table in found])
        if not tables and not self.documents:
            raise self.failures[0][1] if self.failures else _nothing_found(specs)
        self.workspace.seal()
        unavailable = tuple(
            Unavailable(origin=origin, reason=_reason(origin, error)) for origin, error in self.failures
        )
        return Data(tuple(tables), connections, tuple(self.documents), unavailable, self.unpacked.close)

    def close(self) -> None:
        for connection in (self.workspace, *self.servers.values()):
            connection.close()
        self.unpacked.close()

    def _add_server(self, url: str) -> None:
        from milliner.sources.databases import open_database, redact

        origin = redact(url)
        try:
            connection, tables = open_database(url)
        except InvalidInput:
            raise
        except MillinerError as error:
            self.failures.append((origin, error))
            return
        name = free_name(origin, self.servers)
        self.servers[name] = connection
        self.server_tables.append([table.model_copy(update={"connection": name}) for table in tables])

    def _add_folder(self, folder: Path) -> None:
        for path in folders.files_in(folder):
            origin = path.relative_to(folder).as_posix()
            try:
                if path.suffix.lower() in folders.TABLES + folders.DOCUMENTS:
                    self._add_file(path, origin)
            except InvalidInput as error:
                self.failures.append((origin, error))

    def _add_file(self, path: Path, origin: str, as_table: bool = False) -> None:
        if path.resolve() in self.seen or path.suffix.lower() in folders.DEFINITIONS:
            return
        self.seen.add(path.resolve())
        if path.suffix.lower() in folders.DOCUMENTS and not as_table:
            self.documents.append(str(path))
        else:
            self.drafts.append(read_file(self.workspace, path, origin, self.options))

    def _file_tables(self) -> list[Table]:
        loose = [draft for drafts in self.drafts for draft in drafts if not draft.from_database]
        tables = [table for draft in join_series(self.workspace, loose) if (table := self._stored(draft))]
        for drafts in (drafts for drafts in self.drafts if drafts[0].from_database):
            stored = [(draft, table) for draft in drafts if (table := self._stored(draft))]
            tables += _relinked([draft for draft, _ in stored], [table for _, table in stored])
        return tables

    def _stored(self, draft: TableDraft) -> Table | None:
        try:
            return store(self.workspace, draft, self.workspace.claim_name(draft.name, _longer_name(draft)))
        except duckdb.Error as error:
            failure = InvalidInput(f"{draft.origin}: it cannot be read ({first_line(error)}). Check the file.")
            self.failures.append((draft.origin, failure))
            return None

    def _renamed(self, table: Table) -> Table:
        return table.model_copy(
            update={"name": self.workspace.claim_name(table.name), "path": table.path or (table.name,)}
        )


def _longer_name(draft: TableDraft) -> str:
    """A name for when its own is taken, from the folder, workbook or database that it is in."""
    path = re.sub(r"\.\w+(, (sheet|table) .*| and \d+ more)?$", "", draft.origin).split("/")
    return "_".join(dict.fromkeys([*path, draft.name]))


def _relinked(originals: Sequence[TableDraft | Table], tables: Sequence[Table]) -> list[Table]:
    """The tables of one database, with foreign keys that follow any table that had to take another name."""
    names = {original.name: table.name for original, table in zip(originals, tables, strict=True)}
    relinked = []
    for table in tables:
        links = tuple(
            key.model_copy(update={"table": names[key.table]}) for key in table.foreign_keys if key.table in names
        )
        relinked.append(table.model_copy(update={"foreign_keys": links}))
    return relinked


def _reason(origin: str, error: MillinerError) -> str:
    return str(error).removeprefix(f"{origin}: ")


def _nothing_found(specs: Sequence[str]) -> InvalidInput:
    from milliner.sources.databases import redact

    where = ", ".join(map(redact, specs)) or "No source was given"
    return InvalidInput(f"{where}: no table or document was found. Name a CSV, Excel, Parquet, SQLite or DuckDB file.")
