"""What the store needs of a database. SQL is written once, with ? for parameters, and runs on SQLite and PostgreSQL."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import Any, ClassVar

from milliner.errors import MillinerError
from milliner.store.migrations import STEPS, Dialect, Statement

PATIENCE_SECONDS = 30
WHOLE_STORE = "store"


class StoreUnavailable(MillinerError):
    """The store cannot be used just now. Opening it again may succeed."""


class Database(ABC):
    """One connection, for one thread."""

    dialect: ClassVar[Dialect]

    @abstractmethod
    def transaction(self, lock: str | None = None) -> AbstractContextManager[None]:
        """Hold the named lock, or else the tenant's. One transaction inside another joins it."""

    @abstractmethod
    def _execute(self, sql: str, parameters: Sequence[object]) -> Any:
        """Returns a cursor."""

    @abstractmethod
    def schema_version(self) -> int: ...

    @abstractmethod
    def _set_schema_version(self, version: int) -> None: ...

    @abstractmethod
    def purge_log(self) -> None:
        """Drop the copies that the database keeps of deleted rows. Call outside a transaction."""

    @abstractmethod
    def close(self) -> None: ...

    def rows(self, sql: str, *parameters: object) -> list[Any]:
        return list(self._execute(sql, parameters).fetchall())

    def write(self, sql: str, *parameters: object) -> int:
        return int(self._execute(sql, parameters).rowcount)

    def migrate(self, steps: Sequence[Sequence[Statement]] = STEPS) -> None:
        """Apply the steps that the store lacks, all or none."""
        if self.schema_version() == len(steps):
            return
        with self.transaction(WHOLE_STORE):
            found = self.schema_version()
            if found > len(steps):
                raise MillinerError(f"The store has schema version {found}, from a newer Milliner. Upgrade to open it.")
            for step in steps[found:]:
                for statement in step:
                    if sql := statement if isinstance(statement, str) else statement.get(self.dialect):
                        self.write(sql)
            self._set_schema_version(len(steps))
