"""Which reader each file needs."""

from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import duckdb

from milliner.errors import InvalidInput
from milliner.sources.files.delimited import read_delimited
from milliner.sources.files.drafts import TableDraft
from milliner.sources.files.folders import DATABASES, DELIMITED, PARQUET, WORKBOOKS, fingerprint_of
from milliner.sources.files.sqlite import read_sqlite
from milliner.sources.files.views import read_duckdb, read_parquet
from milliner.sources.tables import ReadOptions
from milliner.sources.workspace import Workspace, first_line

_SIGNATURE_BYTES = 16


def read_file(workspace: Workspace, path: Path, origin: str, options: ReadOptions) -> list[TableDraft]:
    try:
        drafts = _read(workspace, path, origin, options)
        fingerprint = fingerprint_of(path, options)
    except OSError as error:
        raise InvalidInput(f"{origin}: it cannot be read ({error.strerror}). Check the file.") from error
    except duckdb.Error as error:
        raise InvalidInput(f"{origin}: it cannot be read ({first_line(error)}). Check the file.") from error
    if not drafts:
        raise InvalidInput(f"{origin}: it has no rows of data. Export it again.")
    modified = datetime.fromtimestamp(path.stat().st_mtime, UTC)
    return [replace(draft, fingerprint=fingerprint, modified=modified) for draft in drafts]


def _read(workspace: Workspace, path: Path, origin: str, options: ReadOptions) -> list[TableDraft]:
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
    if suffix in WORKBOOKS:
        from milliner.sources.files.workbooks import read_workbook

        return read_workbook(workspace, path, origin, options)
    if suffix in (*DELIMITED, ".txt"):
        return read_delimited(workspace, path, origin, options)
    raise InvalidInput(f"{origin}: this kind of file cannot be read. Use CSV, Excel, Parquet, SQLite or DuckDB.")
