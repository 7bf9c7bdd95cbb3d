"""Files that a tenant's admins have uploaded, with their earlier versions. They are stored encrypted."""

import base64
import os
import shutil
import tempfile
import time
import unicodedata
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

from filelock import FileLock
from platformdirs import user_runtime_path

from milliner.errors import InvalidInput, MillinerError
from milliner.frozen import Frozen
from milliner.store.home import open_tenant
from milliner.store.records import Records
from milliner.store.tenancy import Tenant

SCHEME = "upload://"
ENDINGS = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods", ".parquet", ".md", ".txt", ".pdf", ".docx")
"""No databases: a view in one could read the server's other files."""
NOT_IN_A_NAME = '<>:"/\\|?*'
HIDDEN = (".", "~$", "__", " ")
DEVICES = {"con", "prn", "aux", "nul", *(f"{port}{number}" for port in ("com", "lpt") for number in range(10))}
LONGEST_NAME_BYTES = 200
MOST_VERSIONS = 10
PREFIX = "milliner-uploads-"
SECONDS_TO_LOCK = 60

warnings.filterwarnings(
    "ignore", "XDG_RUNTIME_DIR"
)  # A service has none, and platformdirs then picks a private folder.


class UploadVersion(Frozen):
    version: int = 1
    size: int
    uploaded: datetime


class Upload(UploadVersion):
    name: str
    in_use: bool = True
    """False once it has been set aside. Restoring a version brings it back."""
    other_versions: tuple[UploadVersion, ...] = ()
    """Newest first."""

    @property
    def versions(self) -> list[UploadVersion]:
        current = UploadVersion(version=self.version, size=self.size, uploaded=self.uploaded)
        return sorted((current, *self.other_versions), key=lambda each: -each.version)


class Uploads:
    """Those in use are one source, which is read as a folder is. A `group` keeps one company's apart from another's."""

    def __init__(self, tenant: Tenant, group: str = "") -> None:
        suffix = f"/{group}" if group else ""
        self.source = f"{SCHEME}{tenant.name}{suffix}"
        self._database, self._changes = tenant.database, Records(tenant, "upload-changes")
        self._index, self._contents = Records(tenant, f"uploads{suffix}"), Records(tenant, f"upload-contents{suffix}")

    def all(self) -> list[Upload]:
        return [Upload.model_validate(stored) for _, stored in sorted(self._index.all().items())]

    def in_use(self) -> list[Upload]:
        return [upload for upload in self.all() if upload.in_use]

    def find(self, name: str) -> Upload | None:
        """Windows and macOS take names that differ only in case or in how an accent is encoded for one file."""
        return next((upload for upload in self.all() if _folded(upload.name) == _folded(name)), None)

    def content(self, name: str, version: int) -> bytes | None:
        stored = self._contents.get(_content_name(name, version))
        return None if stored is None else base64.b64decode(stored)

    def changed_at(self) -> float:
        return float(self._changes.get(self.source) or 0)

    def put(self, name: str, content: bytes) -> Upload:
        """A new version, unless it is the one in use."""
        check_name(name)
        with self._database.transaction():
            held = self.find(name)
            if held and held.in_use and self.content(held.name, held.version) == content:
                return held
            name, earlier = (held.name, held.versions) if held else (name, [])
            number = earlier[0].version + 1 if earlier else 1
            new = UploadVersion(version=number, size=len(content), uploaded=datetime.now(UTC))
            self._contents.put(_content_name(name, number), base64.b64encode(content).decode())
            for old in earlier[MOST_VERSIONS - 1 :]:
                self._contents.remove(_content_name(name, old.version))
            return self._save(Upload(name=name, **vars(new), other_versions=tuple(earlier[: MOST_VERSIONS - 1])))

    def restore(self, upload: Upload, version: UploadVersion) -> Upload:
        others = tuple(each for each in upload.versions if each != version)
        return self._save(Upload(name=upload.name, **vars(version), other_versions=others))

    def set_aside(self, upload: Upload) -> Upload:
        return self._save(upload.model_copy(update={"in_use": False}))

    def delete(self, upload: Upload) -> None:
        with self._database.transaction():
            for each in upload.versions:
                self._contents.remove(_content_name(upload.name, each.version))
            self._index.remove(upload.name)
            self._changes.put(self.source, time.time())

    def unpack(self, folder: Path) -> None:
        for upload in self.in_use():
            if (content := self.content(upload.name, upload.version)) is not None:
                place(folder, upload.name, content)
                os.utime(folder / upload.name, (upload.uploaded.timestamp(),) * 2)

    def _save(self, upload: Upload) -> Upload:
        self._index.put(upload.name, upload.model_dump(mode="json"))
        self._changes.put(self.source, time.time())
        return upload


def _content_name(name: str, version: int) -> str:
    return name if version == 1 else f"{name}/{version}"


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def check_name(name: str) -> None:
    """Any name that a visible file can have on Linux, macOS and Windows alike."""
    is_plain = all(c not in NOT_IN_A_NAME and (c.isprintable() or unicodedata.category(c) == "Zs") for c in name)
    if not is_plain:
        raise InvalidInput(f"A file's name cannot hold a control character or any of {NOT_IN_A_NAME}. Rename it.")
    if name.startswith(HIDDEN) or name.partition(".")[0].rstrip().lower() in DEVICES:
        raise InvalidInput(f"{name}: that is the name of a hidden, temporary or system file. Rename it.")
    if len(name.encode()) > LONGEST_NAME_BYTES:
        raise InvalidInput("The file's name is too long. Give it a shorter one.")
    if Path(name).suffix.lower() not in ENDINGS:
        raise InvalidInput(f"{name}: this kind of file cannot be uploaded. Use one of {', '.join(ENDINGS)}.")


def place(folder: Path, name: str, content: bytes) -> None:
    try:
        (folder / name).write_bytes(content)
    except OSError as error:
        raise MillinerError(f"{name} cannot be unpacked: {error.strerror}. Give {folder.parent} more room.") from error


@contextmanager
def unpacked(source: str) -> Iterator[Path]:
    tenant_name, _, group = source.removeprefix(SCHEME).partition("/")
    with private_folder() as folder:
        with open_tenant(tenant_name) as tenant:
            Uploads(tenant, group).unpack(folder)
        yield folder


@contextmanager
def private_folder() -> Iterator[Path]:
    """The readers need paths. The folder is locked while in use, so that one left by a crash can be told apart."""
    try:
        root = Path(os.environ.get("MILLINER_RAM_FOLDER") or user_runtime_path("milliner", False, ensure_exists=True))
        _sweep(root)
        temporary = tempfile.TemporaryDirectory(prefix=PREFIX, dir=root, ignore_cleanup_errors=True)
    except OSError as error:
        raise MillinerError(f"Uploads cannot be unpacked ({error}). Set MILLINER_RAM_FOLDER to a folder.") from error
    with temporary as name, _lock_of(Path(name)):
        yield Path(name)


def _sweep(root: Path) -> None:
    for left in root.glob(f"{PREFIX}*"):
        with suppress(OSError):
            if time.time() - left.stat().st_mtime > SECONDS_TO_LOCK:
                with _lock_of(left):
                    pass
                shutil.rmtree(left)


def _lock_of(folder: Path) -> FileLock:
    return FileLock(folder / ".lock", blocking=False, thread_local=False)
