"""The columns that each table had when its sources were last checked, and what differs now."""

import json
from collections.abc import Iterator, Mapping

from milliner.evidence.formats import listed
from milliner.sources.tables import ColumnType, Data
from milliner.store.records import Records
from milliner.tools.scope import Scope

Shape = Mapping[str, str]
"""The type of each column."""
Shapes = Mapping[str, Shape]


def shapes_of(data: Data) -> Shapes:
    return {table.name: {column.name: _kind(column.type) for column in table.columns} for table in data.tables}


def remember_first_sight(scope: Scope) -> None:
    """Gives the first check of some sources something to compare with."""
    if _records(scope).get(_name(scope)) is None:
        remember(scope, {}, shapes_of(scope.session.data), run_id=None)


def remember(scope: Scope, before: Shapes, now: Shapes, run_id: str | None) -> None:
    _records(scope).put(_name(scope), {"run": run_id, "before": before, "now": now})


def earlier_shapes(scope: Scope) -> Shapes:
    """A run that resumes after a crash must not compare the sources with its own sight of them."""
    record = _records(scope).get(_name(scope)) or {"run": None, "now": {}}
    shapes: Shapes = record["before"] if record["run"] == scope.run_id else record["now"]
    return shapes


def differences(before: Shape, now: Shape) -> Iterator[str]:
    if lost := [column for column in before if column not in now]:
        yield f"it has lost {listed(lost)}"
    if gained := [column for column in now if column not in before]:
        yield f"it has gained {listed(gained)}"
    for column in (column for column in now if before.get(column, now[column]) != now[column]):
        yield f"{column} held {before[column]} and now holds {now[column]}"


def _kind(column_type: ColumnType) -> str:
    """Types come from the cells, so a first amount with cents is no change of shape."""
    if column_type in (ColumnType.INTEGER, ColumnType.DECIMAL):
        return "numbers"
    return "dates" if column_type in (ColumnType.DATE, ColumnType.TIMESTAMP) else "text"


def _records(scope: Scope) -> Records:
    return Records(scope.tenant, "shapes")


def _name(scope: Scope) -> str:
    """Those who see different columns each have a record, or every check would find some lost and some gained."""
    access = scope.session.access
    limits = [sorted(access.rows), sorted(access.hidden)] if access.rows or access.hidden else []
    return json.dumps([*sorted(scope.session.sources), *limits])
