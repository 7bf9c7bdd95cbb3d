"""Where memories lie: bounded lists of records, each sealed with the key of the run that it came from."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Generic, TypeVar

from milliner.frozen import Frozen
from milliner.store.records import Records
from milliner.store.tenancy import Tenant


class Memory(Frozen):
    """A stored format: add fields with defaults, and never change them."""

    id: str
    at: datetime
    key: str
    """The id of the key that seals it. Destroying that key, or one above it, erases it."""


Kept = TypeVar("Kept", bound=Memory)


@dataclass(frozen=True)
class MemoryStore(Generic[Kept]):
    tenant: Tenant
    name: str
    """Part of the key under which records are stored, so it never changes."""
    kind: type[Kept]
    most: int
    owner: tuple[str, ...] = ()
    """Such as a user, or a user and a thread. One owner's memories are read without opening any other's."""

    @property
    def _records(self) -> Records:
        return Records(self.tenant, f"{self.name}/{self.tenant.key.blind(repr(self.owner))}")

    def __iter__(self) -> Iterator[Kept]:
        """Oldest first."""
        return iter(sorted(map(self.kind.model_validate, self._records.all().values()), key=lambda kept: kept.at))

    def get(self, memory_id: str) -> Kept | None:
        stored = self._records.get(memory_id)
        return None if stored is None else self.kind.model_validate(stored)

    def put(self, memory: Kept) -> None:
        """One whose key is gone has been erased, and stays so."""
        if key := self.tenant.keyring.find(memory.key):
            self._records.put(memory.id, memory.model_dump(mode="json"), key)

    def add(self, memory: Kept) -> None:
        """The oldest make room, a tenth at a time, since finding them means opening all."""
        self.put(memory)
        if self._records.count() > self.most:
            for old in list(self)[: -(self.most - self.most // 10)]:
                self.remove(old.id)

    def remove(self, memory_id: str) -> bool:
        return self._records.remove(memory_id)

    def clear(self) -> None:
        for memory in list(self):
            self.remove(memory.id)
