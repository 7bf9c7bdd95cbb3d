"""Files that a live process keeps open between its runs, for as long as they do not change."""

import threading
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, fields, replace
from functools import cache, partial
from pathlib import Path
from typing import Any

from milliner.errors import MillinerError
from milliner.sources.files import folders
from milliner.sources.files.limits import MEGABYTE
from milliner.sources.tables import Data, ReadOptions
from milliner.store.tenancy import Tenant

MOST_OPEN = 4
MOST_LOADED = 64 * MEGABYTE
"""Larger files are left to the read cache, so that an idle process stays small."""
IDLE_SECONDS = 300.0
UPLOADS = "upload://"


@dataclass(frozen=True)
class LentData(Data):
    """Closing it gives it back."""

    def close(self) -> None:
        self.release()


@dataclass
class _Entry:
    data: Data
    state: object
    users: int = 0
    timer: threading.Timer | None = None


class OpenFiles:
    """What is kept is the whole data, before access narrows it. It holds no result, and nothing can change it."""

    def __init__(self) -> None:
        self._entries: dict[Hashable, _Entry] = {}
        self._lock = threading.RLock()

    def lend(self, tenant: Tenant, specs: Sequence[str], settings: Hashable, open_them: Callable[[], Data]) -> Data:
        """`settings` is whatever else decides how the files are read."""
        key, state = (_owner(tenant), tuple(specs), settings), _state(specs, tenant)
        with self._lock:
            if state is not None and key in self._entries and self._entries[key].state == state:
                return self._lent(key, self._entries[key])
            self._drop(key)
        data = open_them()
        if state is None or data.unavailable or _state(specs, tenant) != state:
            return data
        data.release()  # Uploads were unpacked only to be read.
        with self._lock:
            for other in [key, *list(self._entries)[: 1 - MOST_OPEN]]:
                self._drop(other)
            return self._lent(key, _Entry(data, state))

    def clear(self) -> None:
        with self._lock:
            for key in list(self._entries):
                self._drop(key)

    def _lent(self, key: Hashable, entry: _Entry) -> Data:
        self._entries.pop(key, None)
        self._entries[key] = entry
        entry.users += 1
        if entry.timer:
            entry.timer.cancel()
        parts: dict[str, Any] = {field.name: getattr(entry.data, field.name) for field in fields(Data)}
        return replace(LentData(**parts), release=cache(partial(self._give_back, key, entry)))

    def _give_back(self, key: Hashable, entry: _Entry) -> None:
        with self._lock:
            entry.users -= 1
            if entry.users == 0 and self._entries.get(key) is not entry:
                entry.data.close()
            elif entry.users == 0:
                entry.timer = threading.Timer(IDLE_SECONDS, self._drop, [key])
                entry.timer.daemon = True
                entry.timer.start()

    def _drop(self, key: Hashable) -> None:
        """A run that is still reading it closes it when it ends."""
        with self._lock:
            if (entry := self._entries.pop(key, None)) and entry.users == 0:
                if entry.timer:
                    entry.timer.cancel()
                entry.data.close()


OPEN_FILES = OpenFiles()


def _owner(tenant: Tenant) -> str:
    """By its key, so that tenants of one name in two stores stay apart."""
    return tenant.key.blind("open files")


def _state(specs: Sequence[str], tenant: Tenant) -> list[object] | None:
    """What changes whenever the sources do. None for those that are opened afresh each time, as databases are."""
    try:
        states = [_of_uploads(spec, tenant) if spec.startswith(UPLOADS) else _of_files(spec) for spec in specs]
    except (OSError, ValueError, MillinerError):
        return None
    return None if None in states else list(states)


def _of_files(spec: str) -> object:
    if "://" in spec:
        return None
    paths = folders.files_in(Path(spec)) if Path(spec).is_dir() else [Path(spec)]
    loaded = [path for path in paths if path.suffix.lower() in (*folders.DELIMITED, *folders.WORKBOOKS, ".txt")]
    if (
        any(path.suffix.lower() in folders.DATABASES for path in paths)
        or sum(p.stat().st_size for p in loaded) > MOST_LOADED
    ):
        return None
    tables = [path for path in paths if path in loaded or path.suffix.lower() in folders.PARQUET]
    return [(path.resolve(), path.stat().st_mtime_ns) for path in paths], [
        folders.fingerprint_of(p, ReadOptions()) for p in tables
    ]


def _of_uploads(spec: str, tenant: Tenant) -> object:
    """Only those that are read whole, since a document or a Parquet file would have to stay unpacked."""
    from milliner.sources.uploads import Uploads

    owner, _, group = spec.removeprefix(UPLOADS).partition("/")
    uploads = Uploads(tenant, group).in_use()
    are_loaded = all(upload.name.lower().endswith((*folders.DELIMITED, *folders.WORKBOOKS)) for upload in uploads)
    return uploads if owner == tenant.name and are_loaded and sum(u.size for u in uploads) <= MOST_LOADED else None
