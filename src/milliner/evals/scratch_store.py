"""A store apart, where definitions can be tried without reading or feeding anyone's memory."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from milliner.errors import InvalidInput
from milliner.registry.files import read_folder
from milliner.registry.registry import OVERLAY, Registry
from milliner.store.home import key_file
from milliner.store.keys import Keyring, master_key
from milliner.store.sqlite import SqliteStore
from milliner.store.tenancy import Tenant
from milliner.store.versions import Document, Versions


def overlay_of(tenant: Tenant, folder: Path | None = None) -> Document:
    """The definitions in a folder, once they pass the registry's check, or else those that the tenant last synced."""
    registry = Registry(tenant)
    if folder is None:
        synced = registry.versions.latest().get(OVERLAY)
        return (registry.versions.read(OVERLAY, synced.number) if synced else None) or {}
    if problems := registry.check(folder).problems:
        raise InvalidInput(problems[0])
    return read_folder(folder)


@contextmanager
def scratch_home(kept: Path | None = None) -> Iterator[Path]:
    if kept is None:
        with TemporaryDirectory(prefix="milliner-") as folder:
            yield Path(folder)
    elif kept.exists() and not (kept.is_dir() and not any(kept.iterdir())):
        raise InvalidInput(f"{kept} is in use. Name a new folder, so that no earlier run can be remembered.")
    else:
        yield kept


@contextmanager
def scratch_tenant(home: Path, name: str, overlay: Document) -> Iterator[Tenant]:
    """A new tenant that has those definitions, and nothing else."""
    with open_apart(home, name) as tenant:
        Versions(tenant).save({OVERLAY: overlay})
        yield tenant


@contextmanager
def open_apart(home: Path, name: str) -> Iterator[Tenant]:
    """Always a file in that folder, even where the real store is a shared database."""
    with closing(SqliteStore(home / "data" / "milliner.db")) as database:
        keyring = Keyring(database, master_key(key_file(home), create=True))
        key = keyring.obtain(f"tenant/{name}", keyring.master)
        yield Tenant(name, key, database, keyring, lambda: open_apart(home, name))
