"""The store's schema, as the steps that build it. A released step never changes; a change is a new step."""

from collections.abc import Mapping
from typing import Literal

Dialect = Literal["sqlite", "postgres"]
Statement = str | Mapping[Dialect, str]
"""For both databases, or for those that it names."""

STEPS: tuple[tuple[Statement, ...], ...] = (
    (
        {"postgres": "CREATE SCHEMA IF NOT EXISTS milliner"},
        {"postgres": "CREATE TABLE schema_version AS SELECT 0 AS version"},
        {"postgres": "CREATE DOMAIN blob AS bytea"},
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
        {
            "postgres": """CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql
                AS 'BEGIN RAISE EXCEPTION USING MESSAGE = TG_ARGV[0]; END'"""
        },
        {
            "sqlite": """CREATE TRIGGER definitions_are_kept BEFORE DELETE ON definitions
                BEGIN SELECT RAISE(ABORT, 'definitions are never deleted'); END""",
            "postgres": """CREATE TRIGGER definitions_are_kept BEFORE DELETE OR TRUNCATE ON definitions
                EXECUTE FUNCTION refuse('definitions are never deleted')""",
        },
        {
            "sqlite": """CREATE TRIGGER definitions_are_fixed BEFORE UPDATE ON definitions
                BEGIN SELECT RAISE(ABORT, 'a change to a definition is a new version'); END""",
            "postgres": """CREATE TRIGGER definitions_are_fixed BEFORE UPDATE ON definitions
                EXECUTE FUNCTION refuse('a change to a definition is a new version')""",
        },
        """CREATE TABLE records (
            tenant TEXT NOT NULL, kind TEXT NOT NULL, id TEXT NOT NULL, key TEXT NOT NULL,
            body BLOB NOT NULL, PRIMARY KEY (tenant, kind, id))""",
        {"postgres": "ALTER TABLE records ADD COLUMN rowid BIGINT GENERATED ALWAYS AS IDENTITY"},
    ),
    (
        "CREATE TABLE workers (id TEXT PRIMARY KEY, beats BIGINT NOT NULL)",
        "CREATE INDEX records_by_kind ON records (kind, tenant)",
    ),
)
