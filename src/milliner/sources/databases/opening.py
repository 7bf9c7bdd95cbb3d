"""From a URL to a connection and the tables behind it."""

from collections.abc import Callable, Mapping

from milliner.errors import InvalidInput
from milliner.sources.databases.address import Address, parse_address
from milliner.sources.databases.connection import ServerConnection
from milliner.sources.databases.driver import Driver, QueryLimits
from milliner.sources.databases.mysql import MySql
from milliner.sources.databases.postgres import PostgresDriver
from milliner.sources.databases.schema import read_schema
from milliner.sources.databases.trino import Trino
from milliner.sources.tables import Connection, Table

DRIVERS: Mapping[str, Callable[[Address, QueryLimits], Driver]] = {
    "postgresql": PostgresDriver,
    "postgres": PostgresDriver,
    "mysql": MySql,
    "mariadb": MySql,
    "trino": Trino,
}
USUAL_LIMITS = QueryLimits()


def open_database(url: str, limits: QueryLimits = USUAL_LIMITS) -> tuple[Connection, tuple[Table, ...]]:
    address = parse_address(url)
    if address.scheme not in DRIVERS:
        raise InvalidInput(f"{address.origin} is not a supported database. Use one of: {', '.join(DRIVERS)}.")
    driver = DRIVERS[address.scheme](address, limits)
    connection = ServerConnection(address.origin, driver, limits)
    try:
        return connection, read_schema(connection, driver)
    except BaseException:
        connection.close()
        raise
