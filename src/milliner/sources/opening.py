"""Open files, folders and database URLs as one body of data."""

import os
import re
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

import duckdb

from milliner.decisions import Decisions
from milliner.errors import InvalidInput, MillinerError
from milliner.sources.files import folders
from milliner.sources.files.drafts import OwnOutput, free_name
from milliner.sources.read_cache import ReadCache
from milliner.sources.tables import (
    POSITION_COLUMN,
    ROW_COLUMN,
    SOURCE_COLUMN,
    ColumnOrigin,
    Connection,
    Data,
    LoadedTable,
    ReadOptions,
    Table,
    Unavailable,
)
from milliner.sources.workspace import FILES, Workspace, identifier, literal
from milliner.store.tenancy import Tenant

OWN_MARK = "(from Milliner)"
"""In the name of a CSV file that Milliner wrote, as such a file has no other place for a mark."""
_AS_SAVED, _UNDECIDED = ReadOptions(), Decisions()


def open_sources(
    specs: Sequence[str],
    options: ReadOptions = _AS_SAVED,
    decisions: Decisions = _UNDECIDED,
    tenant: Tenant | None = None,
) -> Data:
    """Every file's tables, each by itself. With a tenant, what is read is kept in its read cache.

    What cannot be opened goes in `Data.unavailable`, unless it is a file named outright or all that there is.
    """
    opening = _Opening(options, decisions, tenant)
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
    decisions: Decisions
    tenant: Tenant | None
    workspace: Workspace = field(default_factory=Workspace)
    files: list[list[LoadedTable]] = field(default_factory=list)
    """The tables of each file."""
    servers: dict[str, Connection] = field(default_factory=dict)
    server_tables: list[Sequence[Table]] = field(default_factory=list)
    documents: list[str] = field(default_factory=list)
    failures: list[tuple[str, MillinerError]] = field(default_factory=list)
    shadowed: list[Unavailable] = field(default_factory=list)
    seen: set[Path] = field(default_factory=set)
    unpacked: ExitStack = field(default_factory=ExitStack)

    def add(self, spec: str) -> None:
        path = Path(spec)
        if spec.startswith("upload://"):
            from milliner.sources.uploads import unpacked

            self._add_folder(self.unpacked.enter_context(unpacked(spec)), spec)
        elif "://" in spec:
            self._add_server(spec)
        elif not os.path.exists(spec):  # noqa: PTH110 - Path.exists raises on a name that is too long
            raise InvalidInput(f"{spec}: there is no such file or folder. Check the path.")
        elif path.is_dir():
            self._add_folder(path, spec)
        else:
            self._add_file(path, path.name, spec, as_table=_is_text_table(path))

    def finish(self, specs: Sequence[str]) -> Data:
        tables = self._file_tables()
        connections = ({FILES: self.workspace} if tables else {}) | self.servers
        for found in self.server_tables:
            tables += _relinked(found, [self._renamed(table) for table in found])
        if not tables and not self.documents:
            raise self.failures[0][1] if self.failures else _nothing_found(specs)
        self.workspace.seal()
        missed = [(Unavailable(origin=origin, reason=_reason(origin, error)), error) for origin, error in self.failures]
        return Data(
            tables=tuple(tables),
            connections=connections,
            documents=tuple(self.documents),
            unavailable=tuple(source for source, error in missed if not isinstance(error, OwnOutput)),
            release=self.unpacked.close,
            passed_over=(*self.shadowed, *(source for source, error in missed if isinstance(error, OwnOutput))),
            decisions=self.decisions,
        )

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

    def _add_folder(self, folder: Path, spec: str) -> None:
        origins = {path.relative_to(folder).as_posix(): path for path in folders.files_in(folder)}
        for origin, path in origins.items():
            try:
                if OWN_MARK in path.name:
                    raise OwnOutput(f"{origin}: Milliner wrote it, so it is not read as data.")
                if path.suffix.lower() in folders.TABLES + folders.DOCUMENTS:
                    self._add_file(path, origin, spec, as_table=_is_text_table(path))
            except InvalidInput as error:
                self.failures.append((origin, error))
        if self.tenant:
            ReadCache(self.tenant, spec).keep_only(origins)

    def _add_file(self, path: Path, origin: str, spec: str, as_table: bool = False) -> None:
        if path.resolve() in self.seen or path.suffix.lower() in folders.DEFINITIONS:
            return
        self.seen.add(path.resolve())
        if path.suffix.lower() in folders.DOCUMENTS and not as_table:
            self.documents.append(str(path))
            return
        if any(file[0].table.file == origin for file in self.files):
            origin = self._apart_from_namesake(path, origin, spec)
        folder = spec if "://" in spec else str(path.resolve().parent)
        try:
            loaded = self._load(path, origin, spec, self.decisions.value("encoding", origin, [folder]))
            facts = {"file": origin, "folder": folder, "modified": datetime.fromtimestamp(path.stat().st_mtime, UTC)}
        except OSError as error:
            raise InvalidInput(f"{origin}: it cannot be read ({error.strerror}). Check the file.") from error
        self.files.append([_revised(table, **facts) for table in loaded])

    def _apart_from_namesake(self, path: Path, origin: str, spec: str) -> str:
        """An upload under a file's name is that file corrected. Any other namesake is known by its folder too."""
        if "://" not in spec:
            return f"{path.resolve().parent.name}/{path.name}"
        self.files = [file for file in self.files if file[0].table.file != origin]
        self.shadowed.append(Unavailable(origin=origin, reason="an upload of the same name is read in its place."))
        return origin

    def _load(self, path: Path, origin: str, spec: str, encoding: str | None) -> list[LoadedTable]:
        fingerprint = folders.fingerprint_of(path, self.options, encoding)
        cache = ReadCache(self.tenant, spec) if self.tenant else None
        state = f"{fingerprint} {path.resolve() if path.suffix.lower() in folders.IN_PLACE else ''}"
        with suppress(duckdb.Error):
            if cache and (kept := cache.get(origin, state, self.workspace)):
                return kept
        from milliner.sources.files.readers import read_file

        read = read_file(self.workspace, path, origin, self.options, encoding)
        tables = [_revised(table, fingerprint=fingerprint) for table in read]
        if cache and folders.fingerprint_of(path, self.options, encoding) == fingerprint:
            cache.put(origin, state, tables, self.workspace)
        return tables

    def _file_tables(self) -> list[Table]:
        """Visible sheets take their names first, then databases, then hidden sheets."""
        every = [loaded for file in self.files for loaded in file if not loaded.table.in_database]
        tables = [self._named(loaded) for loaded in every if not loaded.table.hidden]
        for file in (file for file in self.files if file[0].table.in_database):
            tables += _relinked([loaded.table for loaded in file], list(map(self._named, file)))
        return tables + [self._named(loaded) for loaded in every if loaded.table.hidden]

    def _named(self, loaded: LoadedTable) -> Table:
        table = loaded.table
        name = self.workspace.claim_name(table.name, _longer_name(table))
        position = ROW_COLUMN if loaded.path else "rowid"
        trace = f"{literal(table.origin)} AS {SOURCE_COLUMN}, {position} AS {POSITION_COLUMN}"
        self.workspace.run(f"CREATE VIEW {identifier(name)} AS SELECT *, {trace} FROM {loaded.relation}")
        origin = ColumnOrigin(file=table.file, sheet=table.sheet, header="", table=name)
        columns = (
            c.model_copy(update={"origins": (origin.model_copy(update={"header": c.name}),)}) for c in table.columns
        )
        return table.model_copy(update={"name": name, "columns": tuple(columns)})

    def _renamed(self, table: Table) -> Table:
        return table.model_copy(
            update={"name": self.workspace.claim_name(table.name), "path": table.path or (table.name,)}
        )


def _revised(loaded: LoadedTable, **changes: object) -> LoadedTable:
    return loaded.model_copy(update={"table": loaded.table.model_copy(update=changes)})


def _longer_name(table: Table) -> str:
    """A name for when its own is taken, from the folder, workbook or database that it is in."""
    path = re.sub(r"\.\w+(, (sheet|table) .*)?$", "", table.origin).split("/")
    return "_".join(dict.fromkeys([*path, table.name]))


def _relinked(originals: Sequence[Table], tables: Sequence[Table]) -> list[Table]:
    """The tables of one database, with foreign keys that follow any table that had to take another name."""
    names = {original.name: table.name for original, table in zip(originals, tables, strict=True)}
    relinked = []
    for table in tables:
        links = tuple(
            key.model_copy(update={"table": names[key.table]}) for key in table.foreign_keys if key.table in names
        )
        relinked.append(table.model_copy(update={"foreign_keys": links}))
    return relinked


def _is_text_table(path: Path) -> bool:
    from milliner.sources.files.delimited import is_delimited

    return path.suffix.lower() == ".txt" and is_delimited(path)


def _reason(origin: str, error: MillinerError) -> str:
    return str(error).removeprefix(f"{origin}: ")


def _nothing_found(specs: Sequence[str]) -> InvalidInput:
    from milliner.sources.databases import redact

    where = ", ".join(map(redact, specs)) or "No source was given"
    return InvalidInput(f"{where}: no table or document was found. Name a CSV, Excel, Parquet, SQLite or DuckDB file.")
