"""One tenant's part of the store, and its keys."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass

from milliner.store.database import Database
from milliner.store.keys import Key, Keyring


@dataclass(frozen=True)
class Tenant:
    name: str
    key: Key
    database: Database
    keyring: Keyring
    reopen: Callable[[], AbstractContextManager["Tenant"]]
    """Gives another thread a connection of its own."""

    def user_key_id(self, user: str) -> str:
        return f"user/{self.name}/{self.key.blind(user)}"

    def user_key(self, user: str) -> Key:
        return self.keyring.obtain(self.user_key_id(user), self.key)

    def run_key_id(self, run_id: str) -> str:
        return f"run/{self.name}/{run_id}"
