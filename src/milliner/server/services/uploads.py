"""A tenant's data: what was understood from it, and the files that its admins upload."""

from contextlib import closing

from milliner.runs.data_summary import Understanding, understanding_of
from milliner.runs.requests import tenant_sources
from milliner.server.errors import Conflict, NotFound
from milliner.server.services.runs import RunService
from milliner.server.services.sources import holdings_of
from milliner.sources.documents import read_passages
from milliner.sources.opening import open_sources
from milliner.sources.uploads import Upload, Uploads, check_name, memory_folder, place

LARGEST_UPLOAD = 25_000_000
ALL_UPLOADS = 200_000_000
"""Each run unpacks all of them."""


def understanding(counter: RunService) -> Understanding:
    with counter.open("ask") as (tenant, caller):
        session = holdings_of(tenant, caller.access)
    with closing(session):
        return understanding_of(session.data, session.catalog) if session.sources else Understanding()


def uploads(counter: RunService) -> list[Upload]:
    with counter.open("administer") as (tenant, _):
        return Uploads(tenant).all()


def check_upload(counter: RunService, name: str) -> None:
    """Before the body is read."""
    with counter.open("administer"):
        check_name(name)


def upload(counter: RunService, name: str, content: bytes) -> Upload:
    """A file that cannot be read is refused, and any earlier one of its name stays."""
    with counter.open("administer") as (tenant, _):
        _try_reading(name, content)
        held = Uploads(tenant)
        with tenant.database.transaction():
            if sum(other.size for other in held.all() if other.name != name) + len(content) > ALL_UPLOADS:
                raise Conflict(f"Uploads may come to {ALL_UPLOADS // 10**6} MB in all. Remove one, or use a database.")
            tenant_sources(tenant).put(held.source, held.source)
            return held.put(name, content)


def remove_upload(counter: RunService, name: str) -> None:
    with counter.open("administer") as (tenant, _), tenant.database.transaction():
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
