"""Makes the views readable through the connections of the tables that they are made from."""

from dataclasses import replace
from datetime import date

from milliner.books.model import TODAY, Books
from milliner.sources.tables import Data
from milliner.sources.views import ViewedConnection


class BooksConnection(ViewedConnection):
    """Nothing is created anywhere, so two users who may see different rows can share the files."""


def with_books(data: Data, books: Books | None, today: date | None = None) -> Data:
    views = books.views if books else ()
    day = f"DATE '{today.isoformat()}'" if today else TODAY
    connections = dict(data.connections)
    for name, connection in data.connections.items():
        own = {view.table.path: view.sql.replace(TODAY, day) for view in views if view.table.connection == name}
        if own and not isinstance(connection, BooksConnection):
            connections[name] = BooksConnection(connection, own)
    return replace(data, connections=connections) if views else data
