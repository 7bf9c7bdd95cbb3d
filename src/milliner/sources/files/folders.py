"""Which files a path stands for, and whether they have changed."""

import hashlib
import os
from collections.abc import Iterator
from pathlib import Path

from milliner.errors import InvalidInput
from milliner.sources.files import limits
from milliner.sources.tables import ReadOptions

DOCUMENTS = (".md", ".markdown", ".txt", ".pdf", ".docx")
DEFINITIONS = (".yaml", ".yml")
DELIMITED = (".csv", ".tsv", ".tab", ".psv")
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
DATABASES = (".sqlite", ".sqlite3", ".db", ".db3", ".duckdb", ".ddb")
PARQUET = (".parquet", ".pq")
TABLES = DELIMITED + WORKBOOKS + DATABASES + PARQUET
IN_PLACE = DATABASES + PARQUET

_HIDDEN = (".", "~$", "__")
_LARGEST_HASHED = 64 * limits.MEGABYTE


def files_in(folder: Path) -> list[Path]:
    found: list[Path] = []
    for path in _walk(folder):
        found.append(path)
        if len(found) > limits.FILES_IN_FOLDER:
            raise InvalidInput(f"{folder}: it holds over {limits.FILES_IN_FOLDER:,} files. Name a smaller folder.")
    return sorted(found)


def fingerprint_of(path: Path, options: ReadOptions, encoding: str | None = None) -> str:
    """From the content; for a file too large to hash at every question, from its size and times of change.

    How it is read follows after a space.
    """
    digest = hashlib.sha256()
    # A database keeps its latest changes in a log beside it.
    for part in filter(Path.is_file, (path, Path(f"{path}-wal"), Path(f"{path}.wal"))):
        status = part.stat()
        times = f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}".encode()
        digest.update(part.read_bytes() if status.st_size <= _LARGEST_HASHED else times)
    settings = " ".join(filter(None, (options.dates, options.decimal, encoding)))
    return f"{digest.hexdigest()} {settings}".rstrip()


def _walk(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(_HIDDEN)]
        yield from (Path(parent, name) for name in names if not name.startswith(_HIDDEN))
