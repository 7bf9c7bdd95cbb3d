"""Small encrypted records that may be replaced or removed, such as a tenant's sources."""

import json
from typing import Any

from milliner.store.database import Database
from milliner.store.keys import Key
from milliner.store.tenancy import Tenant


class Records:
    """The records of one kind."""

    def __init__(self, tenant: Tenant, kind: str) -> None:
        self._tenant = tenant
        self._kind = kind

    def put(self, name: str, value: Any, key: Key | None = None) -> None:
        """Store under the tenant's key, or under a user's or a run's so that it is erased with them."""
        key, record_id = key or self._tenant.key, self._tenant.key.blind(name)
        body = key.seal(json.dumps([name, value]).encode(), self._place(record_id))
        self._tenant.database.write(
            "INSERT INTO records VALUES (?, ?, ?, ?, ?) "
            "ON CONFLICT (tenant, kind, id) DO UPDATE SET key = excluded.key, body = excluded.body",
            *(self._tenant.name, self._kind, record_id, key.id, body),
        )

    def get(self, name: str) -> Any:
        return self._select("AND id = ?", self._tenant.key.blind(name)).get(name)

    def all(self) -> dict[str, Any]:
        return self._select("ORDER BY rowid")

    def count(self) -> int:
        every = "SELECT count(*) FROM records WHERE tenant = ? AND kind = ?"
        return int(self._tenant.database.rows(every, self._tenant.name, self._kind)[0][0])

    def remove(self, name: str) -> bool:
        one = "DELETE FROM records WHERE tenant = ? AND kind = ? AND id = ?"
        return bool(self._tenant.database.write(one, self._tenant.name, self._kind, self._tenant.key.blind(name)))

    def _select(self, clause: str, *parameters: str) -> dict[str, Any]:
        select = f"SELECT id, key, body FROM records WHERE tenant = ? AND kind = ? {clause}"
        rows = self._tenant.database.rows(select, self._tenant.name, self._kind, *parameters)
        keys = {key_id: self._tenant.keyring.find(key_id) for key_id in {row[1] for row in rows}}
        return dict(
            json.loads(key.unseal(body, self._place(record_id)))
            for record_id, key_id, body in rows
            if (key := keys[key_id])
        )

    def _place(self, record_id: str) -> str:
        return f"{self._kind} record {record_id}"


def tenants_with(kind: str, database: Database) -> list[str]:
    return [name for (name,) in database.rows("SELECT DISTINCT tenant FROM records WHERE kind = ?", kind)]
