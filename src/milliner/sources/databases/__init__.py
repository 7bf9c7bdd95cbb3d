"""PostgreSQL, MySQL, MariaDB and Trino, read through their native drivers."""

from milliner.sources.databases.address import redact
from milliner.sources.databases.opening import open_database

__all__ = ["open_database", "redact"]
