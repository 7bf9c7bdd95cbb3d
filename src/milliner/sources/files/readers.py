"""Which reader each file needs."""

from pathlib import Path

import duckdb

from milliner.errors import InvalidInput
from milliner.sources.files.columns import store
from milliner.sources.files.delimited import is_delimited, read_delimited
from milliner.sources.files.drafts import TableDraft
from milliner.sources.files.folders import DATABASES, DELIMITED, PARQUET, WORKBOOKS
from milliner.sources.files.sqlite import read_sqlite
from milliner.sources.files.views import read_duckdb, read_parquet
from milliner.sources.tables import LoadedTable, ReadOptions
from milliner.sources.workspace import Workspace, first_line

_SIGNATURE_BYTES = 16
_WORKBOOK_SIGNATURES = (b"PK", b"\xd0\xcf", b"<")
"""Some banks give delimited text the ending .xls."""


def read_file(
    workspace: Workspace, path: Path, origin: str, options: ReadOptions, encoding: str | None = None
) -> list[LoadedTable]:
    try:
        drafts = _read(workspace, path, origin, options, encoding)
        tables = [
            store(workspace, draft).model_copy(update={"path": str(path.resolve()) if draft.in_place else ""})
            for draft in drafts
        ]
    except duckdb.Error as error:
        raise InvalidInput(f"{origin}: it cannot be read ({first_line(error)}). Check the file.") from error
    if not tables:
        raise InvalidInput(f"{origin}: it has no rows of data. Export it again.")
    return tables


def _read(
    workspace: Workspace, path: Path, origin: str, options: ReadOptions, encoding: str | None
) -> list[TableDraft]:
    suffix = path.suffix.lower()
    if not path.is_file():
        raise InvalidInput(f"{origin}: this is not a regular file. Save its content to one.")
    with path.open("rb") as file:
        signature = file.read(_SIGNATURE_BYTES)
    if not signature:
        raise InvalidInput(f"{origin}: it is empty. Export it again.")
    if signature.startswith(b"SQLite format"):
        return read_sqlite(workspace, path, origin, options)
    if suffix in DATABASES:
        return read_duckdb(workspace, path, origin, options)
    if suffix in PARQUET:
        return read_parquet(workspace, path, origin, options)
    is_misnamed = suffix == ".xls" and not signature.startswith(_WORKBOOK_SIGNATURES) and is_delimited(path)
    if suffix in WORKBOOKS and not is_misnamed:
        from milliner.sources.files.workbooks import read_workbook

        return read_workbook(workspace, path, origin, options)
    if suffix in (*DELIMITED, ".txt") or is_misnamed:
        return read_delimited(workspace, path, origin, options, encoding)
    raise InvalidInput(f"{origin}: this kind of file cannot be read. Use CSV, Excel, Parquet, SQLite or DuckDB.")
