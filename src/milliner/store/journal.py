"""Each run's events, encrypted with the run's key and chained with the tenant's.

The chain covers ciphertext, so it still verifies after a run's key is destroyed.
"""

import hmac
import secrets
from dataclasses import dataclass
from datetime import UTC, datetime

from milliner.errors import InvalidInput, MillinerError
from milliner.store.keys import Key
from milliner.store.tenancy import Tenant


class RunTaken(MillinerError):
    """Another process appended to the run first."""


class Erased(InvalidInput):
    """The run's key has been destroyed."""


@dataclass(frozen=True)
class Chain:
    """What verifying a run found."""

    length: int
    head: bytes
    fault: str | None = None


class Journal:
    def __init__(self, tenant: Tenant) -> None:
        self._tenant = tenant
        self._database = tenant.database

    def begin(self, user: str, first_event: bytes) -> str:
        run_id = secrets.token_hex(6)
        with self._database.transaction():
            self._tenant.keyring.obtain(self._tenant.run_key_id(run_id), self._tenant.user_key(user))
            started = datetime.now(UTC).isoformat()
            self._database.write("INSERT INTO runs VALUES (?, ?, ?, 0, ?)", self._tenant.name, run_id, started, b"")
            self.append(run_id, 0, first_event)
        return run_id

    def append(self, run_id: str, position: int, event: bytes) -> None:
        """Durably add the run's next event. Of two processes that try one position, one is refused."""
        tenant = self._tenant.name
        body = self._key(run_id).seal(event, _place(run_id, position))
        with self._database.transaction():
            if self._recorded(run_id)[0] != position:
                raise RunTaken(f"Another process is working on run {run_id}. See it with: milliner runs show {run_id}")
            before = "SELECT link FROM events WHERE tenant = ? AND run = ? AND position = ?"
            previous = b"".join(link for (link,) in self._database.rows(before, tenant, run_id, position - 1))
            link = self._link(run_id, position, previous, body)
            self._database.write("INSERT INTO events VALUES (?, ?, ?, ?, ?)", tenant, run_id, position, body, link)
            advance = "UPDATE runs SET length = ?, head = ? WHERE tenant = ? AND id = ?"
            self._database.write(advance, position + 1, self._head(link), tenant, run_id)

    def read(self, run_id: str) -> list[bytes]:
        """The run's events, from a chain that verifies."""
        with self._database.transaction():
            if fault := self.verify(run_id).fault:
                raise MillinerError(f"The journal of run {run_id} has been tampered with: {fault}.")
            key, events = self._key(run_id), self._events(run_id)
        return [key.unseal(body, _place(run_id, position)) for position, body, _ in events]

    def verify(self, run_id: str) -> Chain:
        """Rule: a-run-is-its-journal."""
        with self._database.transaction():
            (length, head), events = self._recorded(run_id), self._events(run_id)
        previous = b""
        for expected, (position, body, link) in enumerate(events):
            if position != expected:
                return Chain(expected, previous, f"event {expected} is missing")
            if link != self._link(run_id, position, previous, body):
                return Chain(expected, previous, f"event {position} was edited or moved")
            previous = link
        if length != len(events) or not hmac.compare_digest(head, self._head(previous)):
            return Chain(len(events), previous, "events are missing from its end")
        return Chain(length, previous)

    def run_ids(self, limit: int | None = None) -> list[str]:
        """Newest first."""
        newest = "SELECT id FROM runs WHERE tenant = ? ORDER BY started DESC LIMIT ?"
        return [run_id for (run_id,) in self._database.rows(newest, self._tenant.name, limit or -1)]

    def _recorded(self, run_id: str) -> tuple[int, bytes]:
        one = "SELECT length, head FROM runs WHERE tenant = ? AND id = ?"
        for length, head in self._database.rows(one, self._tenant.name, run_id):
            return length, head
        raise InvalidInput(f"There is no run {run_id!r}. List them with: milliner runs list")

    def _events(self, run_id: str) -> list[tuple[int, bytes, bytes]]:
        ordered = "SELECT position, CAST(body AS BLOB), link FROM events WHERE tenant = ? AND run = ? ORDER BY position"
        return self._database.rows(ordered, self._tenant.name, run_id)

    def _key(self, run_id: str) -> Key:
        if key := self._tenant.keyring.find(self._tenant.run_key_id(run_id)):
            return key
        raise Erased(f"Run {run_id} has been erased.")

    def _link(self, run_id: str, position: int, previous: bytes, body: bytes) -> bytes:
        return self._tenant.key.sign(_place(run_id, position).encode() + previous + body)

    def _head(self, last_link: bytes) -> bytes:
        # Signed apart from the link, so that nobody without the key can pass an earlier event off as the last.
        return self._tenant.key.sign(b"head" + last_link)


def _place(run_id: str, position: int) -> str:
    return f"event {position} of run {run_id}"
