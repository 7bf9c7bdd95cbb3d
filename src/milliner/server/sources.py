"""Which sources a server answers from, and opening them outside any run."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from milliner.datasets.decision_log import DecisionLog
from milliner.decisions import Decision
from milliner.errors import InvalidInput
from milliner.runs.requests import tenant_sources
from milliner.sources.files.folders import files_in
from milliner.sources.uploads import Uploads
from milliner.store.records import Records
from milliner.store.tenancy import Tenant


@dataclass(frozen=True)
class SourceSet:
    """The tenant's own sources or, under `milliner open`, those that were named, with uploads of their own."""

    tenant: Tenant
    opened: tuple[str, ...] = ()
    is_local: bool = False
    """Under `milliner open`, the tenant also holds the runs and decisions of other companies' folders."""

    @property
    def id(self) -> str:
        """Empty for the tenant's own."""
        return self.tenant.key.blind(repr(sorted(self.opened)))[:12] if self.opened else ""

    @property
    def uploads(self) -> Uploads:
        return Uploads(self.tenant, self.id)

    def all(self) -> tuple[str, ...]:
        if not self.opened:
            return tuple(tenant_sources(self.tenant).all().values())
        return (*self.opened, self.uploads.source) if self.uploads.in_use() else self.opened

    def follow_uploads(self) -> None:
        """The tenant's own list names its uploads for as long as it has any."""
        if self.opened:
            return
        if self.uploads.in_use():
            tenant_sources(self.tenant).put(self.uploads.source, self.uploads.source)
        else:
            tenant_sources(self.tenant).remove(self.uploads.source)

    def allow(self, user: str) -> None:
        """So that any worker on this store will take up that user's runs on them."""
        if self.opened:
            _opened_by(self.tenant, user).put(self.id, [*self.opened, self.uploads.source], self.tenant.user_key(user))

    def holds(self, sources: Collection[str]) -> bool:
        """Whether a run on those sources is about the same company."""
        named = set(sources) - {self.uploads.source}
        return named == set(self.opened) if self.opened else not self.is_local or named <= set(self.all())

    def decisions(self, user: str) -> list[Decision]:
        return list(filter(self.bears_on, DecisionLog(self.tenant).current(user).all))

    def bears_on(self, decision: Decision) -> bool:
        if not (self.is_local and decision.folder) or decision.folder in self.all():
            return True
        folder, paths = Path(decision.folder), [Path(source).resolve() for source in self.all()]
        return any(folder.is_relative_to(path) or folder == path.parent for path in paths)

    def changed_at(self) -> float:
        """When a file was last added, edited, renamed or removed. A database does not say."""
        paths = (Path(source) for source in self.all() if "://" not in source)
        return max([self.uploads.changed_at(), *(time for path in paths for time in _times(path))])


def sources_allowed(tenant: Tenant, user: str) -> set[str]:
    opened = (source for sources in _opened_by(tenant, user).all().values() for source in sources)
    return {*tenant_sources(tenant).all().values(), *opened}


def _opened_by(tenant: Tenant, user: str) -> Records:
    return Records(tenant, f"opened-sources/{tenant.key.blind(user)}")


def _times(top: Path) -> Iterator[float]:
    """A copy may keep its original's time of change, but its folder's time moves."""
    with suppress(OSError, InvalidInput):
        files = files_in(top) if top.is_dir() else []
        for path in {top, *files, *(file.parent for file in files)}:
            status = path.stat()
            yield max(status.st_mtime, status.st_ctime)
