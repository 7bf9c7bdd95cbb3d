"""What is worked out from files once, and kept encrypted until they change: how to read them, and their catalog."""

import hashlib
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import duckdb

from milliner.frozen import Frozen
from milliner.semantic.catalog import Catalog
from milliner.semantic.vocabulary import Vocabulary
from milliner.sources.load_plans import LoadPlan, load_plan_of, state_of
from milliner.sources.tables import Data, ReadOptions
from milliner.sources.workspace import FILES
from milliner.store.records import Records
from milliner.store.tenancy import Tenant

MOST_KEPT = 20
INFERRING = ("semantic", "books", "sources")


def data_of(specs: Sequence[str], options: ReadOptions, tenant: Tenant | None) -> Data:
    if tenant is None or (state := state_of(specs, options)) is None:
        return _opened(specs, options)
    slot = _Slot(tenant, "recipes", state)
    if (kept := slot.get()) and (data := LoadPlan.model_validate_json(kept).follow()):
        return data
    data = _opened(specs, options)
    if (recipe := load_plan_of(data)) and state_of(specs, options) == state:
        slot.put(recipe)
    return data


def catalog_of(data: Data, vocabulary: Vocabulary, authored: str | None, tenant: Tenant | None) -> Catalog:
    """Kept only for files: a server's fingerprint does not cover every value."""
    if tenant is None or any(table.connection != FILES for table in data.tables):
        return _inferred(data, vocabulary, authored)
    tables = (table.model_dump_json(exclude={"modified"}) for table in data.tables)
    slot = _Slot(tenant, "catalogs", vocabulary.model_dump_json(), authored, *tables)
    if kept := slot.get():
        return Catalog.model_validate_json(kept)
    slot.put(catalog := _inferred(data, vocabulary, authored))
    return catalog


class _Slot:
    """The place of one result, named by everything that went into it."""

    def __init__(self, tenant: Tenant, kind: str, *inputs: str | None) -> None:
        self._database, self._records = tenant.database, Records(tenant, kind)
        self._name = hashlib.sha256(repr([_release(), duckdb.__version__, *inputs]).encode()).hexdigest()

    def get(self) -> str | None:
        kept: str | None = self._records.get(self._name)
        return kept

    def put(self, result: Frozen) -> None:
        with self._database.transaction():
            for old in list(self._records.all())[: MOST_KEPT // 2] if self._records.count() >= MOST_KEPT else ():
                self._records.remove(old)
            self._records.put(self._name, result.model_dump_json(exclude_defaults=True))


def _opened(specs: Sequence[str], options: ReadOptions) -> Data:
    from milliner.sources.opening import open_sources

    return open_sources(specs, options)


def _inferred(data: Data, vocabulary: Vocabulary, authored: str | None) -> Catalog:
    from milliner.semantic.build import build_catalog

    return build_catalog(data, vocabulary, authored)


@cache
def _release() -> list[tuple[int, int]]:
    """The state of the code that infers. A version number would miss an upgrade from git."""
    root = Path(__file__).parent.parent
    states = (path.stat() for package in INFERRING for path in (root / package).rglob("*.py"))
    return sorted((state.st_mtime_ns, state.st_size) for state in states)
