"""Inferred catalogs, kept encrypted so that large files are profiled once."""

import hashlib
from functools import cache
from pathlib import Path

from milliner.semantic.catalog import Catalog
from milliner.semantic.vocabulary import Vocabulary
from milliner.sources.tables import Data
from milliner.sources.workspace import FILES
from milliner.store.records import Records
from milliner.store.tenancy import Tenant

MOST_KEPT = 20
INFERRING = ("semantic", "sources")


def catalog_of(data: Data, vocabulary: Vocabulary, authored: str | None, tenant: Tenant | None) -> Catalog:
    """Kept only for files: a server's fingerprint does not cover every value."""
    if tenant is None or any(table.connection != FILES for table in data.tables):
        return _inferred(data, vocabulary, authored)
    tables = (table.model_dump_json(exclude={"modified"}) for table in data.tables)
    inputs = repr([_release(), vocabulary.model_dump_json(), authored, *tables])
    records, name = Records(tenant, "catalogs"), hashlib.sha256(inputs.encode()).hexdigest()
    if kept := records.get(name):
        return Catalog.model_validate_json(kept)
    catalog = _inferred(data, vocabulary, authored)
    with tenant.database.transaction():
        for old in list(records.all())[: MOST_KEPT // 2] if records.count() >= MOST_KEPT else ():
            records.remove(old)
        records.put(name, catalog.model_dump_json(exclude_defaults=True))
    return catalog


def _inferred(data: Data, vocabulary: Vocabulary, authored: str | None) -> Catalog:
    from milliner.semantic.building import build_catalog

    return build_catalog(data, vocabulary, authored)


@cache
def _release() -> list[tuple[int, int]]:
    """The state of the code that infers. A version number would miss an upgrade from git."""
    root = Path(__file__).parent.parent
    states = (path.stat() for package in INFERRING for path in (root / package).rglob("*.py"))
    return sorted((state.st_mtime_ns, state.st_size) for state in states)
