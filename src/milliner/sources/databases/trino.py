"""Trino, through the protocol layer of its client: the DB-API layer cannot start a read-only transaction."""

import os
import re
from collections.abc import Sequence
from itertools import islice
from typing import Any

from sqlglot import exp

from milliner.errors import InvalidInput, require
from milliner.sources.databases.address import Address
from milliner.sources.databases.driver import CONNECT_SECONDS, QueryLimits, TypeMapping
from milliner.sources.tables import ColumnType, Dialect

OPTIONS = ("ssl_ca",)
PLAIN_PORT, TLS_PORT = 8080, 443
PRECISION = re.compile(r"\(.*\)")
TYPES = {
    **dict.fromkeys(("tinyint", "smallint", "integer"), TypeMapping(ColumnType.INTEGER, "CAST({} AS bigint)")),
    "bigint": TypeMapping(ColumnType.INTEGER),
    **dict.fromkeys(("decimal", "double"), TypeMapping(ColumnType.DECIMAL)),
    "real": TypeMapping(ColumnType.DECIMAL, "CAST(CAST({} AS varchar) AS double)"),
    "varchar": TypeMapping(ColumnType.TEXT),
    **dict.fromkeys(("char", "time", "uuid"), TypeMapping(ColumnType.TEXT, "rtrim(CAST({} AS varchar))")),
    "date": TypeMapping(ColumnType.DATE),
    "timestamp": TypeMapping(ColumnType.TIMESTAMP),
    "timestamp with time zone": TypeMapping(
        ColumnType.TIMESTAMP, "CAST({} AT TIME ZONE 'UTC' AS timestamp(6))", zoned=True
    ),
    "boolean": TypeMapping(ColumnType.BOOLEAN),
}
COLUMNS = """
SELECT table_schema, table_name, column_name, data_type
FROM information_schema.columns
WHERE table_schema = {schema}
ORDER BY table_name, ordinal_position
"""


class Trino:
    dialect: Dialect = "trino"
    keys_query: str | None = None

    def __init__(self, address: Address, limits: QueryLimits) -> None:
        address.check_options(OPTIONS)
        self._catalog, _, schema = address.path.partition("/")
        if not (address.host and schema):
            raise InvalidInput(f"{address.origin} is incomplete. Write trino://USER@HOST:PORT/CATALOG/SCHEMA.")
        self._trino = require("trino", "trino")
        self._address = address
        self._seconds, self._wait = limits.seconds, limits.seconds + 2 * limits.grace
        self.password = address.password or os.environ.get("TRINO_PASSWORD", "")
        self.columns_query = COLUMNS.format(schema=exp.Literal.string(schema.lower()).sql("trino"))

    def reading(self, type_name: str) -> TypeMapping | None:
        return TYPES.get(PRECISION.sub("", type_name))

    def checksum(self, columns: Sequence[str]) -> str:
        return f"to_hex(checksum(ROW({', '.join(columns)})))"

    def connect(self) -> Any:
        session = self._trino.client.TrinoRequest.http.Session()
        session.verify = self._address.options.get("ssl_ca", True)
        # HTTP opens no connection until it is used, and a server that is down should be reported as that.
        self._roll_back(self._begin(session, CONNECT_SECONDS))
        return session

    def fetch(self, session: Any, sql: str, count: int) -> Sequence[Sequence[Any]]:
        request = self._begin(session, self._wait)
        query = self._trino.client.TrinoQuery(request, query=sql)
        rows = list(islice(query.execute(), count))  # a query that fails aborts its transaction
        if query.finished:
            self._roll_back(request)
        else:
            query.cancel()
        return rows

    def interrupt(self, session: Any) -> None:
        session.adapters.clear()  # the client polls, and its next request now fails

    def disconnect(self, session: Any) -> None:
        session.close()

    def timed_out(self, error: Exception) -> bool:
        return getattr(error, "error_name", None) == "EXCEEDED_TIME_LIMIT"

    def reason(self, error: Exception) -> str:
        if isinstance(error, OSError | self._trino.exceptions.TrinoConnectionError):
            return "its certificate or TLS was not accepted" if "SSL" in str(error) else "the server did not answer"
        return str(getattr(error, "message", error))

    def _begin(self, session: Any, wait: float) -> Any:
        request = self._request(session, wait)
        request.transaction_id = self._trino.transaction.NO_TRANSACTION  # tells the server that we can hold one
        response = request.post("START TRANSACTION READ ONLY")
        header = self._trino.constants.HEADER_STARTED_TRANSACTION
        started = response.headers.get(header)
        while following := request.process(response).next_uri:
            response = request.get(following)
            started = response.headers.get(header, started)
        if not started:
            raise self._trino.exceptions.DatabaseError("it did not start a read-only transaction")
        request.transaction_id = started
        return request

    def _roll_back(self, request: Any) -> None:
        list(self._trino.client.TrinoQuery(request, query="ROLLBACK").execute())

    def _request(self, session: Any, wait: float) -> Any:
        address, client = self._address, self._trino.client
        user = address.user or "milliner"
        secure = bool(self.password or address.options or address.port == TLS_PORT)
        limit = {"query_max_run_time": f"{round(self._seconds * 1000)}ms"}
        return client.TrinoRequest(
            host=address.host,
            port=address.port or (TLS_PORT if secure else PLAIN_PORT),
            client_session=client.ClientSession(
                user=user, catalog=self._catalog, source="milliner", properties=limit, timezone="UTC"
            ),
            http_session=session,
            http_scheme="https" if secure else "http",
            auth=self._trino.auth.BasicAuthentication(user, self.password) if self.password else None,
            max_attempts=1,
            request_timeout=(CONNECT_SECONDS, wait),
        )
