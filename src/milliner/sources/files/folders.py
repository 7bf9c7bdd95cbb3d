"""Which files a path stands for, and which reader each one needs."""

import hashlib
import os
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import duckdb

from milliner.errors import InvalidInput
from milliner.sources.files import limits
from milliner.sources.files.delimited import read_delimited
from milliner.sources.files.drafts import Draft
from milliner.sources.files.sqlite import read_sqlite
from milliner.sources.files.views import read_duckdb, read_parquet
from milliner.sources.tables import ReadOptions
from milliner.sources.workspace import Workspace, first_line

DOCUMENTS = (".md", ".markdown", ".txt", ".pdf", ".docx")
DEFINITIONS = (".yaml", ".yml")
_DELIMITED = (".csv", ".tsv", ".tab", ".psv")
_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
_DATABASES = (".sqlite", ".sqlite3", ".db", ".db3", ".duckdb", ".ddb")
_PARQUET = (".parquet", ".pq")
TABLES = _DELIMITED + _WORKBOOKS + _DATABASES + _PARQUET

_HIDDEN = (".", "~$", "__")
_LARGEST_HASHED = 64 * limits.MEGABYTE
_SIGNATURE_BYTES = 16


def files_in(folder: Path) -> list[Path]:
    found: list[Path] = []
    for path in _walk(folder):
        found.append(path)
        if len(found) > limits.FILES_IN_FOLDER:
            raise InvalidInput(f"{folder}: it holds over {limits.FILES_IN_FOLDER:,} files. Name a smaller folder.")
    return sorted(found)


def read_file(workspace: Workspace, path: Path, origin: str, options: ReadOptions) -> list[Draft]:
    try:
        drafts = _read(workspace, path, origin, options)
        fingerprint = _fingerprint(path, options)
    except OSError as error:
        raise InvalidInput(f"{origin}: it cannot be read ({error.strerror}). Check the file.") from error
    except duckdb.Error as error:
        raise InvalidInput(f"{origin}: it cannot be read ({first_line(error)}). Check the file.") from error
    if not drafts:
        raise InvalidInput(f"{origin}: it has no rows of data. Export it again.")
    modified = datetime.fromtimestamp(path.stat().st_mtime, UTC)
    return [replace(draft, fingerprint=fingerprint, modified=modified) for draft in drafts]


def _walk(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(_HIDDEN)]
        yield from (Path(parent, name) for name in names if not name.startswith(_HIDDEN))


def _read(workspace: Workspace, path: Path, origin: str, options: ReadOptions) -> list[Draft]:
    suffix = path.suffix.lower()
    if not path.is_file():
        raise InvalidInput(f"{origin}: this is not a regular file. Save its content to one.")
    with path.open("rb") as file:
        signature = file.read(_SIGNATURE_BYTES)
    if not signature:
        raise InvalidInput(f"{origin}: it is empty. Export it again.")
    if signature.startswith(b"SQLite format"):
        return read_sqlite(workspace, path, origin, options)
    if suffix in _DATABASES:
        return read_duckdb(workspace, path, origin, options)
    if suffix in _PARQUET:
        return read_parquet(workspace, path, origin, options)
    if suffix in _WORKBOOKS:
        from milliner.sources.files.workbooks import read_workbook

        return read_workbook(workspace, path, origin, options)
    if suffix in (*_DELIMITED, ".txt"):
        return read_delimited(workspace, path, origin, options)
    raise InvalidInput(f"{origin}: this kind of file cannot be read. Use CSV, Excel, Parquet, SQLite or DuckDB.")


def _fingerprint(path: Path, options: ReadOptions) -> str:
    """From the content; for a file too large to hash at every question, from its size and times of change."""
    digest = hashlib.sha256(f"{options.dates} {options.decimal}".encode())
    # A database keeps its latest changes in a log beside it.
    for part in filter(Path.is_file, (path, Path(f"{path}-wal"), Path(f"{path}.wal"))):
        status = part.stat()
        times = f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}".encode()
        digest.update(part.read_bytes() if status.st_size <= _LARGEST_HASHED else times)
    return digest.hexdigest()
