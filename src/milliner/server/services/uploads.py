"""The files that a tenant's admins upload. Nothing but `delete_upload` loses one."""

import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from milliner.errors import InvalidInput
from milliner.semantic.cache import forget
from milliner.server.errors import Conflict, NotFound
from milliner.server.services.runs import RunService
from milliner.server.services.sessions import close_sessions
from milliner.sources.documents import read_passages
from milliner.sources.files.folders import DOCUMENTS
from milliner.sources.opening import open_sources
from milliner.sources.tables import ColumnType, Table
from milliner.sources.uploads import Upload, Uploads, check_name, place, private_folder

LARGEST_UPLOAD = 25_000_000
ALL_UPLOADS = 200_000_000
"""Of those in use, since each run unpacks all of them."""
MARKUP = re.compile(
    rb"(\xef\xbb\xbf|\xff\xfe|\xfe\xff)?\s*(<[!?]|<(html|head|body|div|error)\b|\[?\s*\{\s*\")", re.IGNORECASE
)


def uploads(service: RunService) -> list[Upload]:
    with service.open("administer") as (tenant, _):
        return service.sources(tenant).uploads.all()


def check_upload(service: RunService, name: str) -> None:
    """Before the body is read."""
    with service.open("administer"):
        check_name(name)


def upload(service: RunService, name: str, content: bytes) -> Upload:
    check_upload(service, name)
    _try_reading(name, content)
    with _changing(service) as held:
        return held.put(name, content)


def restore_upload(service: RunService, name: str, version: int) -> Upload:
    with _changing(service) as held:
        found = _find(held, name)
        for each in found.versions:
            if each.version == version:
                return held.restore(found, each)
        raise NotFound("There is no such version.")


def set_upload_aside(service: RunService, name: str) -> Upload:
    with _changing(service) as held:
        return held.set_aside(_find(held, name))


def delete_upload(service: RunService, name: str) -> None:
    with _changing(service) as held:
        held.delete(_find(held, name))
    with service.open() as (tenant, _):
        forget(tenant, held.source)


def upload_content(service: RunService, name: str, version: int) -> bytes:
    with service.open("administer") as (tenant, _):
        held = service.sources(tenant).uploads
        if (content := held.content(_find(held, name).name, version)) is None:
            raise NotFound("There is no such version.")
        return content


@contextmanager
def _changing(service: RunService) -> Iterator[Uploads]:
    with service.open("administer") as (tenant, _), tenant.database.transaction():
        sources = service.sources(tenant)
        yield sources.uploads
        if sum(each.size for each in sources.uploads.in_use()) > ALL_UPLOADS:
            raise Conflict(f"Uploads may come to {ALL_UPLOADS // 10**6} MB in all. Remove one, or use a database.")
        sources.follow_uploads()
    close_sessions(tenant.name)


def _find(held: Uploads, name: str) -> Upload:
    if found := held.find(name):
        return found
    raise NotFound("There is no such upload.")


def _try_reading(name: str, content: bytes) -> None:
    """A download that failed is often saved under the name of the export."""
    is_document = Path(name).suffix.lower() in DOCUMENTS
    if not is_document and MARKUP.match(content[:1000].replace(b"\0", b"")):
        raise InvalidInput(f"{name} holds a web page or a program's message, and not a table. Export it again.")
    with private_folder() as folder:
        place(folder, name, content)
        with closing(open_sources([str(folder)])) as data:
            for path in data.documents:
                read_passages(path)
            if not is_document and all(map(_is_prose, data.tables)):
                raise InvalidInput(f"{name} holds only lines of text, and not a table. Export it again.")


def _is_prose(table: Table) -> bool:
    return [column.type for column in table.columns] == [ColumnType.TEXT]
