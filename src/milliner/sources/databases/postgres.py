"""PostgreSQL, through psycopg."""

import os
import socket
from collections.abc import Sequence
from contextlib import closing
from itertools import islice
from typing import Any

from sqlglot import exp

from milliner.errors import require
from milliner.sources.databases.address import Address
from milliner.sources.databases.driver import CONNECT_SECONDS, QueryLimits, TypeMapping
from milliner.sources.tables import ColumnType, Dialect

OPTIONS = ("schema", "host", "sslmode", "sslrootcert", "sslcert", "sslkey", "channel_binding")
FINITE = "{0} > '-Infinity'::float8 AND {0} < 'Infinity'::float8"  # NaN sorts above infinity
IN_CALENDAR = "{0} BETWEEN '0001-01-01' AND '9999-12-31 23:59:59.999999'"
TYPES = {
    # A price times a quantity can overflow the narrow integers.
    **dict.fromkeys(("int2", "int4"), TypeMapping(ColumnType.INTEGER, "{}::bigint")),
    "int8": TypeMapping(ColumnType.INTEGER),
    **dict.fromkeys(("numeric", "float8"), TypeMapping(ColumnType.DECIMAL, ordinary=FINITE)),
    # A sum of reals keeps six digits, and so does a direct cast; their text keeps what was stored.
    "float4": TypeMapping(ColumnType.DECIMAL, "{}::text::numeric", ordinary=FINITE),
    "money": TypeMapping(ColumnType.DECIMAL, "{}::numeric"),
    **dict.fromkeys(("text", "varchar"), TypeMapping(ColumnType.TEXT)),
    **dict.fromkeys(
        ("bpchar", "citext", "enum", "inet", "name", "time", "uuid"), TypeMapping(ColumnType.TEXT, "{}::text")
    ),
    "date": TypeMapping(ColumnType.DATE, ordinary=IN_CALENDAR),
    "timestamp": TypeMapping(ColumnType.TIMESTAMP, ordinary=IN_CALENDAR),
    "timestamptz": TypeMapping(ColumnType.TIMESTAMP, "({} AT TIME ZONE 'UTC')", zoned=True, ordinary=IN_CALENDAR),
    "bool": TypeMapping(ColumnType.BOOLEAN),
}

# information_schema omits materialised views, and hides keys from a user who may only read.
COLUMNS = """
SELECT n.nspname, c.relname, a.attname, CASE WHEN t.typtype = 'e' THEN 'enum' ELSE t.typname END
FROM pg_class c
JOIN pg_namespace n ON n.oid = c.relnamespace
JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped
JOIN pg_type declared ON declared.oid = a.atttypid
JOIN pg_type t ON t.oid = coalesce(nullif(declared.typbasetype, 0), declared.oid)
WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f') AND NOT c.relispartition AND {schemas}
  AND has_schema_privilege(n.oid, 'USAGE') AND has_column_privilege(c.oid, a.attnum, 'SELECT')
ORDER BY n.nspname, c.relname, a.attnum
"""
KEYS = """
SELECT n.nspname, c.relname, k.conname, a.attname, rn.nspname, rc.relname, ra.attname
FROM pg_constraint k
CROSS JOIN generate_subscripts(k.conkey, 1) AS place
JOIN pg_class c ON c.oid = k.conrelid
JOIN pg_namespace n ON n.oid = c.relnamespace
JOIN pg_attribute a ON a.attrelid = k.conrelid AND a.attnum = k.conkey[place]
LEFT JOIN pg_class rc ON rc.oid = k.confrelid
LEFT JOIN pg_namespace rn ON rn.oid = rc.relnamespace
LEFT JOIN pg_attribute ra ON ra.attrelid = k.confrelid AND ra.attnum = k.confkey[place]
WHERE k.contype IN ('p', 'f') AND {schemas}
ORDER BY k.conname, place
"""
USER_SCHEMAS = "n.nspname !~ '^pg_' AND n.nspname <> 'information_schema'"

# Settings last for one transaction, so that they neither leak nor get lost behind a connection pooler.
BEGIN = """
BEGIN READ ONLY;
SET LOCAL statement_timeout = {milliseconds};
SET LOCAL TimeZone = 'UTC';
SET LOCAL standard_conforming_strings = on
"""


class PostgresDriver:
    dialect: Dialect = "postgres"

    def __init__(self, address: Address, limits: QueryLimits) -> None:
        address.check_options(OPTIONS)
        self._psycopg = require("psycopg", "postgres")
        self._address = address
        self._begin = BEGIN.format(milliseconds=round(limits.seconds * 1000))
        self.password = address.password or os.environ.get("PGPASSWORD", "")
        self.columns_query = COLUMNS.format(schemas=_schemas(address))
        self.keys_query: str | None = KEYS.format(schemas=_schemas(address))

    def reading(self, type_name: str) -> TypeMapping | None:
        return TYPES.get(type_name)

    def checksum(self, columns: Sequence[str]) -> str:
        return f"sum(hashtext(ROW({', '.join(columns)})::text))::text"

    def connect(self) -> Any:
        address = self._address
        login = {"host": address.host, "port": address.port, "user": address.user, "password": self.password}
        settings = {**login, "dbname": address.path, **address.options}
        return self._psycopg.connect(
            **{name: value for name, value in settings.items() if value and name != "schema"},
            application_name="milliner",
            autocommit=True,
            client_encoding="utf8",
            connect_timeout=CONNECT_SECONDS,
            prepare_threshold=None,
        )

    def fetch(self, session: Any, sql: str, count: int) -> Sequence[Sequence[Any]]:
        session.execute(self._begin)
        with closing(session.cursor().stream(sql)) as stream:
            rows = list(islice(stream, count))
        session.execute("ROLLBACK")
        return rows

    def interrupt(self, session: Any) -> None:
        borrowed = socket.socket(fileno=session.fileno())
        try:
            borrowed.shutdown(socket.SHUT_RDWR)
        finally:
            borrowed.detach()

    def disconnect(self, session: Any) -> None:
        session.close()

    def timed_out(self, error: Exception) -> bool:
        return isinstance(error, self._psycopg.errors.QueryCanceled)

    def reason(self, error: Exception) -> str:
        return str(error).partition("\n")[0].rpartition(" failed: ")[2].removeprefix("FATAL:")


def _schemas(address: Address) -> str:
    if "schema" not in address.options:
        return USER_SCHEMAS
    names = (exp.Literal.string(name).sql("postgres") for name in address.options["schema"].split(","))
    return f"n.nspname IN ({', '.join(names)})"
