"""MySQL and MariaDB, through PyMySQL."""

import os
from collections.abc import Sequence
from typing import Any

from milliner.errors import InvalidInput, require
from milliner.sources.databases.address import Address
from milliner.sources.databases.driver import CONNECT_SECONDS, QueryLimits, TypeMapping
from milliner.sources.tables import ColumnType, Dialect

OPTIONS = ("unix_socket", "ssl_ca", "ssl_cert", "ssl_key", "ssl_verify_identity")
TIMED_OUT = (1969, 3024)  # MariaDB's error code, and MySQL's
REAL_DATE = "IF(MONTH({0}) > 0 AND DAYOFMONTH({0}) > 0, {0}, NULL)"  # older schemas hold 0000-00-00 for a blank
TYPES = {
    **dict.fromkeys(("tinyint", "smallint", "mediumint", "int", "bigint", "year"), TypeMapping(ColumnType.INTEGER)),
    "bit": TypeMapping(ColumnType.INTEGER, "CAST({} AS UNSIGNED)"),
    **dict.fromkeys(("decimal", "double", "float"), TypeMapping(ColumnType.DECIMAL)),
    **dict.fromkeys(("char", "varchar", "tinytext", "text", "mediumtext", "longtext"), TypeMapping(ColumnType.TEXT)),
    **dict.fromkeys(("enum", "set", "time", "uuid"), TypeMapping(ColumnType.TEXT, "CAST({} AS CHAR)")),
    "date": TypeMapping(ColumnType.DATE, REAL_DATE),
    "datetime": TypeMapping(ColumnType.TIMESTAMP, REAL_DATE),
    "timestamp": TypeMapping(ColumnType.TIMESTAMP, REAL_DATE, zoned=True),
}
COLUMNS = """
SELECT table_schema, table_name, column_name, data_type
FROM information_schema.columns
WHERE table_schema = DATABASE()
ORDER BY table_name, ordinal_position
"""
KEYS = """
SELECT table_schema, table_name, constraint_name, column_name,
       referenced_table_schema, referenced_table_name, referenced_column_name
FROM information_schema.key_column_usage
WHERE table_schema = DATABASE() AND (constraint_name = 'PRIMARY' OR referenced_table_name IS NOT NULL)
ORDER BY constraint_name, ordinal_position
"""
# A server's own sql_mode may change what quotes and backslashes mean, and by default an average keeps four places.
SETTINGS = "SET SESSION sql_mode = '', time_zone = '+00:00', div_precision_increment = 20"


class MySql:
    dialect: Dialect = "mysql"
    columns_query = COLUMNS
    keys_query: str | None = KEYS

    def __init__(self, address: Address, limits: QueryLimits) -> None:
        address.check_options(OPTIONS)
        if not address.path:
            raise InvalidInput(f"{address.origin} names no database. End the URL with /DATABASE.")
        self._pymysql = require("pymysql", "mysql")
        self._address = address
        self._seconds, self._wait = limits.seconds, limits.seconds + 2 * limits.grace
        self._options = _options(address)
        self.password = address.password or os.environ.get("MYSQL_PWD", "")

    def reading(self, type_name: str) -> TypeMapping | None:
        return TYPES.get(type_name)

    def checksum(self, columns: Sequence[str]) -> str:
        values = ", ".join(f"QUOTE(CAST({column} AS BINARY))" for column in columns)
        return f"CAST(SUM(CRC32(CONCAT({values}))) AS CHAR)"

    def connect(self) -> Any:
        address = self._address
        session = self._pymysql.connect(
            host=address.host,
            port=address.port,
            user=address.user,
            password=self.password.encode(),
            database=address.path,
            init_command=SETTINGS,
            connect_timeout=CONNECT_SECONDS,
            read_timeout=CONNECT_SECONDS,
            **self._options,
        )
        session.query(self._own_settings(session.get_server_info()))
        # PyMySQL has one read time-out for the greeting and for queries, and no public way to change it.
        session._read_timeout = self._wait
        return session

    def fetch(self, session: Any, sql: str, count: int) -> Sequence[Sequence[Any]]:
        with session.cursor(self._pymysql.cursors.SSCursor) as cursor:
            cursor.execute(f"SET SESSION sql_select_limit = {count}")
            cursor.execute("START TRANSACTION READ ONLY")
            cursor.execute(sql)
            rows = list(cursor.fetchmany(count))
        session.rollback()
        return rows

    def interrupt(self, session: Any) -> None:
        """Its own read time-out follows shortly."""

    def disconnect(self, session: Any) -> None:
        session.close()

    def timed_out(self, error: Exception) -> bool:
        return any(code in error.args for code in TIMED_OUT)

    def reason(self, error: Exception) -> str:
        return str(error.args[-1] if error.args else error)

    def _own_settings(self, version: str) -> str:
        """The time limit, and a collation under which text cast to CHAR keeps its case, accents and spaces apart."""
        if "MariaDB" in version:
            return f"SET max_statement_time = {self._seconds}, collation_connection = utf8mb4_nopad_bin"
        return f"SET max_execution_time = {round(self._seconds * 1000)}, collation_connection = utf8mb4_0900_bin"


def _options(address: Address) -> dict[str, object]:
    """As in MySQL's own client, `ssl_ca` checks who signed the certificate. Those that MySQL makes name no host."""
    identity, has_authority = address.options.get("ssl_verify_identity", "false").lower(), "ssl_ca" in address.options
    if identity not in ("true", "false") or (identity == "true" and not has_authority):
        raise InvalidInput(f"{address.origin}: ssl_verify_identity is true or false, and true needs ssl_ca.")
    return {**address.options, "ssl_verify_cert": has_authority, "ssl_verify_identity": identity == "true"}
