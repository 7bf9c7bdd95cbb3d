"""A tenant's sources, opened outside any run."""

from contextlib import closing
from datetime import date

from milliner.errors import InvalidInput, MillinerError
from milliner.registry.access import Access
from milliner.registry.registry import Registry
from milliner.runs.requests import catalog_text, tenant_sources
from milliner.semantic.session import DataSession
from milliner.semantic.vocabulary import Vocabulary
from milliner.server.auth.policy import AccessPolicy
from milliner.sources.tables import ReadOptions
from milliner.store.tenancy import Tenant


def holdings_of(tenant: Tenant, access: Access | None) -> DataSession:
    """As a run with that access would see them. With none, not even the sensitive columns are hidden."""
    sources, library = tuple(tenant_sources(tenant).all().values()), Registry(tenant).current()[0]
    if access:
        access = access.model_copy(update={"hidden": (*access.hidden, *library.organisation.sensitive)})
    vocabulary, authored = Vocabulary.of(library.vocabulary), catalog_text(None, sources)
    return DataSession(sources, ReadOptions(), vocabulary, authored, date.today(), access or Access())


def check_columns(policy: AccessPolicy, tenant: Tenant) -> list[str]:
    """A misspelt name would hide nothing. Returns those that cannot be checked, as their source may be down."""
    named = list(dict.fromkeys(column for view in policy.views for column in (*view.rows, *view.hidden)))
    if not named:
        return []
    with closing(holdings_of(tenant, None)) as session:
        try:
            unknown = [column for column in named if column not in session.catalog.fields]
        except MillinerError:
            return named
        if unknown and not session.data.unavailable:
            raise InvalidInput(f"The data has no column {unknown[0]}. See: milliner data --tenant {tenant.name}")
    return unknown
