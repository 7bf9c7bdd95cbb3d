"""admin rotate-key."""

import os
from pathlib import Path

from milliner.store.home import home_folder, open_tenant
from milliner.store.keys import successor


def rotate_key() -> None:
    """Put every tenant under a new master key. Stop servers and workers first, since they hold the old one."""
    current = Path(os.environ.get("MILLINER_KEY_FILE") or home_folder() / "keys" / "master.key")
    new = current.with_name(f"{current.name}.new")
    with open_tenant() as tenant:
        tenant.keyring.rewrap(successor(new))
        tenant.database.purge_log()
    if os.environ.get("MILLINER_KEY"):
        print(f"Rotated. Set MILLINER_KEY to the text of {new}, and then delete that file.")
    else:
        new.replace(current)
        print(f"Rotated. The new key is in {current}: back it up. Earlier backups still need the old one.")
