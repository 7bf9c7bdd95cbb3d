"""The columns that each table had when its sources were last checked."""

import json
from collections.abc import Mapping, Sequence

from milliner.sources.tables import ColumnType, Data
from milliner.store.records import Records
from milliner.store.tenancy import Tenant

Schemas = Mapping[str, Mapping[str, str]]
"""For each table, the type of each column."""


class SchemaHistory:
    """Those who see different columns each have a record, or every check would find some lost and some gained."""

    def __init__(self, tenant: Tenant, run_id: str, sources: Sequence[str], limits: Sequence[list[str]]) -> None:
        self._records, self._run_id = Records(tenant, "shapes"), run_id
        self._name = json.dumps([*sorted(sources), *(limits if any(limits) else ())])

    def begin(self, data: Data) -> None:
        """Gives the first check of some sources something to compare with."""
        if self._records.get(self._name) is None:
            self._records.put(self._name, {"run": None, "before": {}, "now": schemas_of(data)})

    def record(self, before: Schemas, now: Schemas) -> None:
        self._records.put(self._name, {"run": self._run_id, "before": before, "now": now})

    def earlier(self) -> Schemas:
        """A run that resumes after a crash must not compare the sources with its own sight of them."""
        record = self._records.get(self._name) or {"run": None, "now": {}}
        schemas: Schemas = record["before"] if record["run"] == self._run_id else record["now"]
        return schemas


def schemas_of(data: Data) -> Schemas:
    return {table.name: {column.name: _kind(column.type) for column in table.columns} for table in data.tables}


def _kind(column_type: ColumnType) -> str:
    """Types come from the cells, so a first amount with cents is no change of shape."""
    if column_type in (ColumnType.INTEGER, ColumnType.DECIMAL):
        return "numbers"
    return "dates" if column_type in (ColumnType.DATE, ColumnType.TIMESTAMP) else "text"
