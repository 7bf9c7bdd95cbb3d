"""Each run's events, encrypted with the run's key and chained with the tenant's.

The chain covers ciphertext, so it still verifies after a run's key is destroyed.
"""

import hmac
import secrets
import sys
from collections.abc import Collection
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from milliner.errors import InvalidInput, MillinerError
from milliner.store.database import Database
from milliner.store.keys import Key
from milliner.store.tenancy import Tenant

Row = tuple[int, bytes, bytes]
"""An event's position, ciphertext and link."""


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

    def __contains__(self, run_id: str) -> bool:
        return bool(self._database.rows("SELECT 1 FROM runs WHERE tenant = ? AND id = ?", self._tenant.name, run_id))

    def begin(self, user: str, first_event: bytes, run_id: str | None = None) -> str:
        run_id = run_id or secrets.token_hex(6)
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
        with self._database.transaction(f"run/{tenant}/{run_id}"):
            if self.length(run_id) != position:
                raise RunTaken(f"Another process is working on run {run_id}. See it with: milliner runs show {run_id}")
            before = "SELECT link FROM events WHERE tenant = ? AND run = ? AND position = ?"
            previous = b"".join(link for (link,) in self._database.rows(before, tenant, run_id, position - 1))
            link = self._link(run_id, position, previous, body)
            self._database.write("INSERT INTO events VALUES (?, ?, ?, ?, ?)", tenant, run_id, position, body, link)
            advance = "UPDATE runs SET length = ?, head = ? WHERE tenant = ? AND id = ?"
            self._database.write(advance, position + 1, self._head(link), tenant, run_id)

    def read(self, run_id: str) -> list[bytes]:
        """The run's events, from a chain that verifies."""
        length, head, events = self._stored(run_id)
        if fault := self._chain(run_id, length, head, events).fault:
            raise MillinerError(f"The journal of run {run_id} has been tampered with: {fault}.")
        key = self._key(run_id)
        return [key.unseal(body, _place(run_id, position)) for position, body, _ in events]

    def verify(self, run_id: str) -> Chain:
        """Rule: a-run-is-its-journal."""
        return self._chain(run_id, *self._stored(run_id))

    def _chain(self, run_id: str, length: int, head: bytes, events: list[Row]) -> Chain:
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

    def run_ids(self, limit: int | None = None, *, user: str | None = None, before: str | None = None) -> list[str]:
        """Newest first: of one user if one is named, and older than the run `before`."""
        sql, values = "SELECT id FROM runs WHERE tenant = ?", [self._tenant.name]
        if user is not None:
            sql += " AND ? || id IN (SELECT keys.id FROM keys WHERE parent = ?)"
            values += [self._tenant.run_key_id(""), self._tenant.user_key_id(user)]
        if before is not None:
            sql += " AND (started, id) < (?, ?)"
            values += self._about(before, "SELECT started, id FROM runs WHERE tenant = ? AND id = ?")[0]
        newest = f"{sql} ORDER BY started DESC, id DESC LIMIT ?"
        return [run_id for (run_id,) in self._database.rows(newest, *values, limit or sys.maxsize)]

    def first(self, run_id: str) -> bytes:
        """The event that began the run. It is authentic, but the rest of the chain is not looked at."""
        one = "SELECT CAST(body AS BLOB) FROM events WHERE tenant = ? AND run = ? AND position = 0"
        [(body,)] = self._about(run_id, one)
        return self._key(run_id).unseal(body, _place(run_id, 0))

    def length(self, run_id: str) -> int:
        """How many events the run has: a cheap way to learn that it has moved on."""
        one = "SELECT length FROM runs WHERE tenant = ? AND id = ?"
        return int(self._about(run_id, one)[0][0])

    def _stored(self, run_id: str) -> tuple[int, bytes, list[Row]]:
        """In one statement, so that a reader needs no lock to see a head that matches the events."""
        whole = """SELECT length, head, position, CAST(body AS BLOB), link
            FROM runs LEFT JOIN events ON events.tenant = runs.tenant AND run = id
            WHERE runs.tenant = ? AND id = ? ORDER BY position"""
        rows = self._about(run_id, whole)
        return rows[0][0], rows[0][1], [row[2:] for row in rows if row[2] is not None]

    def _about(self, run_id: str, sql: str) -> list[Any]:
        # PostgreSQL cannot so much as compare with a NUL.
        if run_id.isprintable() and (rows := self._database.rows(sql, self._tenant.name, run_id)):
            return rows
        raise InvalidInput(f"There is no run {run_id!r}. List them with: milliner runs list")

    def _key(self, run_id: str) -> Key:
        if key := self._tenant.keyring.find(self._tenant.run_key_id(run_id)):
            return key
        raise Erased(f"Run {run_id} has been erased.")

    def _link(self, run_id: str, position: int, previous: bytes, body: bytes) -> bytes:
        return self._tenant.key.sign(_place(run_id, position).encode() + previous + body)

    def _head(self, last_link: bytes) -> bytes:
        # Signed apart from the link, so that nobody without the key can pass an earlier event off as the last.
        return self._tenant.key.sign(b"head" + last_link)


def lengths_of(database: Database, tenant_name: str, run_ids: Collection[str]) -> dict[str, int]:
    several = f"SELECT id, length FROM runs WHERE tenant = ? AND id IN ({', '.join('?' * len(run_ids))})"
    return dict(database.rows(several, tenant_name, *run_ids))


def _place(run_id: str, position: int) -> str:
    return f"event {position} of run {run_id}"
