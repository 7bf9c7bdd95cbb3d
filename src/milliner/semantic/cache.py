"""Opens sources as datasets, and infers their catalog. Both results are kept encrypted until the files change."""

import hashlib
from collections.abc import Iterator, Sequence
from functools import partial

from milliner.datasets.model import Assembly
from milliner.decisions import Decisions
from milliner.frozen import Frozen
from milliner.semantic.catalog import Catalog
from milliner.semantic.open_files import OPEN_FILES
from milliner.semantic.vocabulary import Vocabulary
from milliner.sources.opening import open_sources
from milliner.sources.read_cache import ReadCache, code_state
from milliner.sources.tables import Data, ReadOptions
from milliner.sources.workspace import FILES
from milliner.store.records import Records
from milliner.store.tenancy import Tenant

MOST_KEPT = 20
INFERRING = ("semantic", "books", "datasets", "sources", "library")
_KINDS = ("assemblies", "catalogs", "recipes")
"""Release 0.1 kept the last of these."""
_AS_SAVED, _UNDECIDED = ReadOptions(), Decisions()


def data_of(
    specs: Sequence[str],
    options: ReadOptions = _AS_SAVED,
    tenant: Tenant | None = None,
    decisions: Decisions = _UNDECIDED,
) -> Data:
    """Its tables are datasets. With no tenant, nothing is kept."""
    data = open_sources(specs, options, decisions, tenant)
    try:
        return _assembly_of(data, tenant).apply(data)
    except BaseException:
        data.close()
        raise


def catalog_of(data: Data, vocabulary: Vocabulary, authored: str | None, tenant: Tenant | None) -> Catalog:
    slot = _slot(tenant, "catalogs", data, vocabulary.model_dump_json(), authored)
    if slot and (kept := slot.get()):
        return Catalog.model_validate_json(kept)
    from milliner.semantic.build import build_catalog

    catalog = build_catalog(data, vocabulary, authored)
    if slot:
        slot.put(catalog)
    return catalog


class SourceCache:
    """All that a session, and so a tool, has of a tenant: it opens sources through what was kept of them."""

    def __init__(self, tenant: Tenant | None = None) -> None:
        self._tenant = tenant

    def data(self, specs: Sequence[str], options: ReadOptions, decisions: Decisions) -> Data:
        return data_of(specs, options, self._tenant, decisions)

    def shared_data(self, specs: Sequence[str], options: ReadOptions, decisions: Decisions) -> Data:
        """It may stay open in this process for a later run."""
        opened = partial(self.data, specs, options, decisions)
        return OPEN_FILES.lend(self._tenant, specs, (options, repr(decisions)), opened) if self._tenant else opened()

    def catalog(self, data: Data, vocabulary: Vocabulary, authored: str | None) -> Catalog:
        return catalog_of(data, vocabulary, authored, self._tenant)


def forget(tenant: Tenant, source: str) -> None:
    """Remove all that was kept of a source. What was worked out from it may be mixed with others, so all that goes."""
    OPEN_FILES.clear()
    ReadCache(tenant, source).clear()
    with tenant.database.transaction():
        for records in (Records(tenant, kind) for kind in _KINDS):
            for name in records.all():
                records.remove(name)


def _assembly_of(data: Data, tenant: Tenant | None) -> Assembly:
    slot = _slot(tenant, "assemblies", data)
    if slot and (kept := slot.get()):
        return Assembly.model_validate_json(kept)
    from milliner.datasets.assembly import plan_assembly

    assembly = plan_assembly(data)
    if slot:
        slot.put(assembly)
    return assembly


class _Slot:
    """The place of one result, named by everything that went into it."""

    def __init__(self, tenant: Tenant, kind: str, *inputs: str | None) -> None:
        self._database, self._records = tenant.database, Records(tenant, kind)
        self._name = hashlib.sha256(repr([code_state(*INFERRING), *inputs]).encode()).hexdigest()

    def get(self) -> str | None:
        kept: str | None = self._records.get(self._name)
        return kept

    def put(self, result: Frozen) -> None:
        with self._database.transaction():
            for old in list(self._records.all())[: MOST_KEPT // 2] if self._records.count() >= MOST_KEPT else ():
                self._records.remove(old)
            self._records.put(self._name, result.model_dump_json(exclude_defaults=True))


def _slot(tenant: Tenant | None, kind: str, data: Data, *inputs: str | None) -> _Slot | None:
    """Only for files: a server's fingerprint does not cover every value."""
    if tenant is None or any(table.connection != FILES for table in data.tables):
        return None
    return _Slot(tenant, kind, *inputs, *_state(data))


def _state(data: Data) -> Iterator[str]:
    yield from (table.model_dump_json() for table in data.tables)
    yield from (repr((*decision.topic, decision.value, decision.evidence)) for decision in data.decisions.all)
