"""Named documents whose every version is kept."""

import hashlib
import json
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

from milliner.errors import InvalidInput
from milliner.frozen import Frozen
from milliner.store.tenancy import Tenant

Document = Mapping[str, Any]


class Version(Frozen):
    number: int
    digest: str
    created: str


def digest_of(document: Document | None) -> str:
    return hashlib.sha256(json.dumps(document, sort_keys=True).encode()).hexdigest()[:16]


RETIRED = digest_of(None)


class Versions:
    def __init__(self, tenant: Tenant) -> None:
        self._tenant = tenant
        self._database = tenant.database

    def latest(self) -> dict[str, Version]:
        newest = """SELECT name, version, digest, created FROM definitions d WHERE tenant = ?
            AND version = (SELECT MAX(version) FROM definitions WHERE tenant = d.tenant AND name = d.name)
            ORDER BY name"""
        return {
            name: Version(number=number, digest=digest, created=created)
            for name, number, digest, created in self._database.rows(newest, self._tenant.name)
        }

    def history(self, name: str) -> list[Version]:
        every = "SELECT version, digest, created FROM definitions WHERE tenant = ? AND name = ? ORDER BY version"
        return [
            Version(number=number, digest=digest, created=created)
            for number, digest, created in self._database.rows(every, self._tenant.name, name)
        ]

    def read(self, name: str, number: int) -> Document | None:
        """That version, or None if it is the one that retired the document."""
        one = "SELECT body FROM definitions WHERE tenant = ? AND name = ? AND version = ?"
        for (body,) in self._database.rows(one, self._tenant.name, name, number):
            document: Document | None = json.loads(self._tenant.key.unseal(body, f"{name} v{number}"))
            return document
        raise InvalidInput(f"The registry has no version {number} of {name}. See: milliner registry history")

    def save(self, documents: Mapping[str, Document]) -> dict[str, Version]:
        """Make these the current documents, retiring the rest, and return their versions."""
        with self._database.transaction():
            latest = self.latest()
            for name in latest.keys() | documents.keys():
                known, document = latest.get(name), documents.get(name)
                if known is None or known.digest != digest_of(document):
                    latest[name] = self._add(name, known.number + 1 if known else 1, document)
        return {name: latest[name] for name in documents}

    def _add(self, name: str, number: int, document: Document | None) -> Version:
        version = Version(number=number, digest=digest_of(document), created=datetime.now(UTC).isoformat())
        body = self._tenant.key.seal(json.dumps(document).encode(), f"{name} v{number}")
        row = (self._tenant.name, name, number, version.digest, version.created, body)
        self._database.write("INSERT INTO definitions VALUES (?, ?, ?, ?, ?, ?)", *row)
        return version
