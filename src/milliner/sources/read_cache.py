"""What was read from each file, kept encrypted so that the same content is never read twice."""

import hashlib
import os
import shutil
import tempfile
import time
from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

import duckdb

from milliner.frozen import Frozen
from milliner.sources.tables import LoadedTable
from milliner.sources.workspace import Workspace
from milliner.store.home import home_folder
from milliner.store.keys import Unsealable
from milliner.store.tenancy import Tenant

DAYS_KEPT = 45
_SECONDS_IN_DAY = 86_400


class _Index(Frozen):
    """The first line of an entry. The tables' cells follow it, as Parquet."""

    state: str
    tables: tuple[LoadedTable, ...]
    sizes: tuple[int, ...]


class ReadCache:
    """One source's entries, one for each file. A cache that cannot be read or written only makes questions slower."""

    def __init__(self, tenant: Tenant, source: str) -> None:
        self._key = tenant.key
        self._folder = home_folder() / "cache" / tenant.key.blind(source)

    def get(self, file: str, state: str, workspace: Workspace) -> list[LoadedTable] | None:
        """`state` is text that changes whenever the file, or the way that it is read, does."""
        try:
            line, _, cells = self._key.unseal(self._path(file).read_bytes(), f"copy of {file}").partition(b"\n")
            index = _Index.model_validate_json(line)
        except (OSError, Unsealable, ValueError):
            return None
        if index.state != _digest(state):
            return None
        tables, start = [], 0
        for loaded, size in zip(index.tables, index.sizes, strict=True):
            if loaded.path:
                workspace.open_in_place(loaded.path, attach=loaded.table.in_database)
            relation = loaded.relation if loaded.path else workspace.restore(cells[start : start + size])
            tables.append(loaded.model_copy(update={"relation": relation}))
            start += size
        return tables

    def put(self, file: str, state: str, tables: Sequence[LoadedTable], workspace: Workspace) -> None:
        with suppress(OSError, OverflowError, duckdb.Error):
            self._folder.mkdir(parents=True, exist_ok=True, mode=0o700)
            cells = [b"" if loaded.path else workspace.export(loaded.relation) for loaded in tables]
            index = _Index(state=_digest(state), tables=tuple(tables), sizes=tuple(map(len, cells)))
            sealed = self._key.seal(b"".join([index.model_dump_json().encode(), b"\n", *cells]), f"copy of {file}")
            with tempfile.NamedTemporaryFile(dir=self._folder, prefix=".", delete=False) as draft:
                draft.write(sealed)
            Path(draft.name).replace(self._path(file))

    def keep_only(self, files: Collection[str]) -> None:
        """Drop the copies of files that have left the source, and those of sources that nobody asks about."""
        kept, oldest = set(map(self._path, files)), time.time() - DAYS_KEPT * _SECONDS_IN_DAY
        with suppress(OSError):
            os.utime(self._folder)
            for path in set(self._folder.glob("[!.]*")) - kept:
                path.unlink()
            for folder in self._folder.parent.iterdir():
                if folder.stat().st_mtime < oldest:
                    shutil.rmtree(folder)

    def clear(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)

    def _path(self, file: str) -> Path:
        return self._folder / self._key.blind(file)


@cache
def code_state(*packages: str) -> str:
    """Changes with the code and the words of these packages. A version number would miss an upgrade from git."""
    root, states = Path(__file__).parent.parent, []
    for package in packages:
        for folder, _, names in os.walk(root / package):
            found = (os.stat(f"{folder}/{name}") for name in names if name.endswith((".py", ".yaml")))  # noqa: PTH116
            states += [(state.st_mtime_ns, state.st_size) for state in found]
    return repr([duckdb.__version__, sorted(states)])


def _digest(state: str) -> str:
    return hashlib.sha256(f"{code_state('sources', 'library')} {state}".encode(errors="replace")).hexdigest()
