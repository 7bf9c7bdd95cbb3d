"""Files that a tenant's admins have uploaded. They are kept encrypted, and unpacked only into memory."""

import base64
import fcntl
import os
import re
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

from milliner.errors import InvalidInput, MillinerError
from milliner.frozen import Frozen
from milliner.store.home import open_tenant
from milliner.store.records import Records
from milliner.store.tenancy import Tenant

SCHEME = "upload://"
ENDINGS = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods", ".parquet", ".md", ".txt", ".pdf", ".docx")
"""No databases: a view in one could read the server's other files."""
NAME = re.compile(r"[^\W_][\w .,()&+'-]*")
LONGEST_NAME_BYTES = 200
PREFIX = "milliner-uploads-"
SECONDS_TO_LOCK = 60


class Upload(Frozen):
    name: str
    size: int
    uploaded: datetime


class Uploads:
    """All of them together are one source, which is read as a folder is."""

    def __init__(self, tenant: Tenant) -> None:
        self.source = SCHEME + tenant.name
        self._database = tenant.database
        self._index, self._contents = Records(tenant, "uploads"), Records(tenant, "upload-contents")

    def all(self) -> list[Upload]:
        return [Upload.model_validate(stored) for _, stored in sorted(self._index.all().items())]

    def put(self, name: str, content: bytes) -> Upload:
        check_name(name)
        upload = Upload(name=name, size=len(content), uploaded=datetime.now(UTC))
        with self._database.transaction():
            self._contents.put(name, base64.b64encode(content).decode())
            self._index.put(name, upload.model_dump(mode="json"))
        return upload

    def remove(self, name: str) -> bool:
        with self._database.transaction():
            self._contents.remove(name)
            return self._index.remove(name)

    def unpack(self, folder: Path) -> None:
        for upload in self.all():
            if (content := self._contents.get(upload.name)) is not None:
                place(folder, upload.name, base64.b64decode(content))
                os.utime(folder / upload.name, (upload.uploaded.timestamp(),) * 2)


def check_name(name: str) -> None:
    if not NAME.fullmatch(name) or len(name.encode()) > LONGEST_NAME_BYTES:
        raise InvalidInput("Name the file with letters, digits, spaces and plain punctuation, and no folder.")
    if Path(name).suffix.lower() not in ENDINGS:
        raise InvalidInput(f"{name}: this kind of file cannot be uploaded. Use one of {', '.join(ENDINGS)}.")


def place(folder: Path, name: str, content: bytes) -> None:
    try:
        (folder / name).write_bytes(content)
    except OSError as error:
        raise MillinerError(f"{name} cannot be unpacked: {error.strerror}. Give {folder.parent} more room.") from error


@contextmanager
def unpacked(source: str) -> Iterator[Path]:
    with memory_folder() as folder:
        with open_tenant(source.removeprefix(SCHEME)) as tenant:
            Uploads(tenant).unpack(folder)
        yield folder


@contextmanager
def memory_folder() -> Iterator[Path]:
    """The readers need paths. The folder is locked while in use, so that one left by a crash can be told apart."""
    root = Path(os.environ.get("MILLINER_RAM_FOLDER") or "/dev/shm")
    if not os.access(root, os.W_OK):
        raise MillinerError(f"Uploads are unpacked in memory, and {root} is not there. Set MILLINER_RAM_FOLDER.")
    for left in root.glob(f"{PREFIX}*"):
        with suppress(OSError):
            if time.time() - left.stat().st_mtime > SECONDS_TO_LOCK:
                with _locked(left):
                    shutil.rmtree(left)
    with tempfile.TemporaryDirectory(prefix=PREFIX, dir=root) as name, _locked(Path(name)):
        yield Path(name)


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        yield
    finally:
        os.close(descriptor)
