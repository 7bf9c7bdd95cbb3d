"""A tenant's data: what was understood from it, and the files that its admins upload."""

from contextlib import closing
from datetime import date

from milliner.errors import InvalidInput, MillinerError
from milliner.registry.access import Access
from milliner.registry.registry import Registry
from milliner.runs.data_summary import Understanding, understanding_of
from milliner.runs.requests import catalog_text, tenant_sources
from milliner.semantic.session import DataSession
from milliner.semantic.vocabulary import Vocabulary
from milliner.server.auth.policy import AccessPolicy
from milliner.server.errors import Conflict, NotFound
from milliner.server.services.runs import RunService
from milliner.sources.documents import read_passages
from milliner.sources.opening import open_sources
from milliner.sources.tables import ReadOptions
from milliner.sources.uploads import Upload, Uploads, check_name, memory_folder, place
from milliner.store.tenancy import Tenant

LARGEST_UPLOAD = 25_000_000
ALL_UPLOADS = 200_000_000
"""Each run unpacks all of them."""


def session_of(tenant: Tenant, access: Access | None) -> DataSession:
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
    with closing(session_of(tenant, None)) as session:
        try:
            unknown = [column for column in named if column not in session.catalog.fields]
        except MillinerError:
            return named
        if unknown and not session.data.unavailable:
            raise InvalidInput(f"The data has no column {unknown[0]}. See: milliner data --tenant {tenant.name}")
    return unknown


def understanding(service: RunService) -> Understanding:
    with service.open("ask") as (tenant, caller):
        session = session_of(tenant, caller.access)
    with closing(session):
        return understanding_of(session.data, session.catalog) if session.sources else Understanding()


def uploads(service: RunService) -> list[Upload]:
    with service.open("administer") as (tenant, _):
        return Uploads(tenant).all()


def check_upload(service: RunService, name: str) -> None:
    """Before the body is read."""
    with service.open("administer"):
        check_name(name)


def upload(service: RunService, name: str, content: bytes) -> Upload:
    """A file that cannot be read is refused, and any earlier one of its name stays."""
    with service.open("administer") as (tenant, _):
        _try_reading(name, content)
        held = Uploads(tenant)
        with tenant.database.transaction():
            if sum(other.size for other in held.all() if other.name != name) + len(content) > ALL_UPLOADS:
                raise Conflict(f"Uploads may come to {ALL_UPLOADS // 10**6} MB in all. Remove one, or use a database.")
            tenant_sources(tenant).put(held.source, held.source)
            return held.put(name, content)


def remove_upload(service: RunService, name: str) -> None:
    with service.open("administer") as (tenant, _), tenant.database.transaction():
        held = Uploads(tenant)
        if not held.remove(name):
            raise NotFound("There is no such upload.")
        if not held.all():
            tenant_sources(tenant).remove(held.source)


def _try_reading(name: str, content: bytes) -> None:
    check_name(name)
    with memory_folder() as folder:
        place(folder, name, content)
        with closing(open_sources([str(folder)])) as data:
            for path in data.documents:
                read_passages(path)
