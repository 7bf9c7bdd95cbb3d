"""Where stored state lives: a folder, and for many machines a database."""

import os
import re
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext
from pathlib import Path

from milliner.errors import InvalidInput, require
from milliner.store.database import WHOLE_STORE, Database
from milliner.store.keys import Keyring, master_key
from milliner.store.sqlite import SqliteStore
from milliner.store.tenancy import Tenant

DEFAULT_TENANT = "default"


def home_folder() -> Path:
    return Path(os.environ.get("MILLINER_HOME") or "~/.milliner").expanduser()


def database_url() -> str | None:
    """Of the PostgreSQL database that holds the store, if it is not a file in the home folder."""
    url = os.environ.get("MILLINER_DATABASE_URL", "").strip()
    if url and not url.startswith(("postgresql://", "postgres://")):
        raise InvalidInput("MILLINER_DATABASE_URL must start with postgresql://. Unset it to keep the store in a file.")
    return url or None


@contextmanager
def open_database(home: Path | None = None, lock: str = WHOLE_STORE) -> Iterator[Database]:
    """`lock` is what a transaction holds unless it names another."""
    if url := database_url():
        require("psycopg", "postgres")
        from milliner.store.postgres import PostgresStore

        database: Database = PostgresStore(url, lock)
    else:
        database = SqliteStore((home or home_folder()) / "data" / "milliner.db")
    with closing(database):
        yield database


@contextmanager
def open_tenant(name: str = DEFAULT_TENANT, home: Path | None = None) -> Iterator[Tenant]:
    """Open a tenant's part of the store, creating whatever is new."""
    if not re.fullmatch(r"\w[\w.-]{0,63}", name):
        raise InvalidInput(f"{name!r} cannot name a tenant. Use up to 64 letters, digits, dots, dashes or underscores.")
    with open_database(home, f"tenant/{name}") as database:
        # Two machines that find the store empty must not each begin it with a key of their own.
        with database.transaction(WHOLE_STORE) if _is_new(database) else nullcontext():
            keyring = Keyring(database, master_key(key_file(home), create=_is_new(database)))
            key = keyring.obtain(f"tenant/{name}", keyring.master)
        yield Tenant(name, key, database, keyring, lambda: open_tenant(name, home))


def key_file(home: Path | None = None) -> Path:
    return Path(os.environ.get("MILLINER_KEY_FILE") or (home or home_folder()) / "keys" / "master.key")


def check_key(database: Database, home: Path | None = None) -> None:
    """Raises unless this machine has the key that the store was made with."""
    if not _is_new(database):
        Keyring(database, master_key(key_file(home), create=False))


def _is_new(database: Database) -> bool:
    return not database.rows("SELECT 1 FROM keys LIMIT 1")
