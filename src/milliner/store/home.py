"""The folder that holds all stored state."""

import os
import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from milliner.errors import InvalidInput
from milliner.store.database import Database
from milliner.store.keys import Keyring, master_key
from milliner.store.tenancy import Tenant

DEFAULT_TENANT = "default"


def home_folder() -> Path:
    return Path(os.environ.get("MILLINER_HOME") or "~/.milliner").expanduser()


@contextmanager
def open_tenant(name: str = DEFAULT_TENANT, home: Path | None = None) -> Iterator[Tenant]:
    """Open a tenant's part of the store, creating whatever is new."""
    if not re.fullmatch(r"\w[\w.-]{0,63}", name):
        raise InvalidInput(f"{name!r} cannot name a tenant. Use up to 64 letters, digits, dots, dashes or underscores.")
    home = home or home_folder()
    key_file = Path(os.environ.get("MILLINER_KEY_FILE") or home / "keys" / "master.key")
    with closing(Database(home / "data" / "milliner.db")) as database:
        is_new = not database.rows("SELECT 1 FROM keys LIMIT 1")
        keyring = Keyring(database, master_key(key_file, create=is_new))
        yield Tenant(name, keyring.obtain(f"tenant/{name}", keyring.master), database, keyring)
