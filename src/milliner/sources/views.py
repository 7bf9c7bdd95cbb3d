"""Views over what was opened, whether it is files or a server that may only be read."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from milliner.sources.tables import Connection, Data
from milliner.sources.workspace import Workspace, identifier

Path = tuple[str, ...]


def with_views(data: Data, connection: str, views: Mapping[Path, str]) -> Data:
    """Each path is a schema that no server has, and a name. A view may read those before it."""
    opened = data.connections[connection]
    if not isinstance(opened, Workspace):
        return replace(data, connections={**data.connections, connection: ViewedConnection(opened, views)})
    for (schema, name), select in views.items():
        opened.run(f"CREATE SCHEMA IF NOT EXISTS {identifier(schema)}")
        opened.run(f"CREATE OR REPLACE VIEW {identifier(schema)}.{identifier(name)} AS {select}")
    return data


class ViewedConnection:
    """Nothing can be created on a server, so each view's SELECT is put in its place in every statement."""

    def __init__(self, connection: Connection, views: Mapping[Path, str]) -> None:
        from milliner.sources.databases.statements import prepare

        self.dialect, self._prepare = connection.dialect, prepare
        self._connection = connection
        self._views: dict[Path, str] = {}
        for path, select in views.items():
            self._views[path] = prepare(select, self.dialect, self._views)

    def select(self, sql: str) -> list[tuple[Any, ...]]:
        return self._connection.select(self._prepare(sql, self.dialect, self._views))

    def close(self) -> None:
        self._connection.close()
