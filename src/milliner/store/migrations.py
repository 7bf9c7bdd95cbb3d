"""The store's schema, as the steps that build it. A released step never changes; a change is a new step."""

import sqlite3
from collections.abc import Sequence

from milliner.errors import MillinerError

STEPS: tuple[tuple[str, ...], ...] = (
    (
        "CREATE TABLE keys (id TEXT PRIMARY KEY, parent TEXT, wrapped BLOB NOT NULL)",
        "CREATE INDEX keys_by_parent ON keys (parent)",
        """CREATE TABLE runs (
            tenant TEXT NOT NULL, id TEXT NOT NULL, started TEXT NOT NULL,
            length INTEGER NOT NULL, head BLOB NOT NULL, PRIMARY KEY (tenant, id))""",
        "CREATE INDEX runs_by_start ON runs (tenant, started)",
        """CREATE TABLE events (
            tenant TEXT NOT NULL, run TEXT NOT NULL, position INTEGER NOT NULL,
            body BLOB NOT NULL, link BLOB NOT NULL, PRIMARY KEY (tenant, run, position))""",
        """CREATE TABLE definitions (
            tenant TEXT NOT NULL, name TEXT NOT NULL, version INTEGER NOT NULL, digest TEXT NOT NULL,
            created TEXT NOT NULL, body BLOB NOT NULL, PRIMARY KEY (tenant, name, version))""",
        """CREATE TRIGGER definitions_are_kept BEFORE DELETE ON definitions
            BEGIN SELECT RAISE(ABORT, 'definitions are never deleted'); END""",
        """CREATE TRIGGER definitions_are_fixed BEFORE UPDATE ON definitions
            BEGIN SELECT RAISE(ABORT, 'a change to a definition is a new version'); END""",
        """CREATE TABLE records (
            tenant TEXT NOT NULL, kind TEXT NOT NULL, id TEXT NOT NULL, key TEXT NOT NULL,
            body BLOB NOT NULL, PRIMARY KEY (tenant, kind, id))""",
    ),
)


def schema_version(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def migrate(connection: sqlite3.Connection, steps: Sequence[Sequence[str]] = STEPS) -> None:
    """Apply the steps that the store lacks. The caller holds a write transaction."""
    found = schema_version(connection)
    if found > len(steps):
        raise MillinerError(f"The store has schema version {found}, from a newer Milliner. Upgrade to open it.")
    for step in steps[found:]:
        for statement in step:
            connection.execute(statement)
    connection.execute(f"PRAGMA user_version = {len(steps)}")
