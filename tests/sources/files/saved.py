"""Save a file, open it, and look at what came out."""

import tempfile
from dataclasses import dataclass
from pathlib import Path

from milliner.notes import texts
from milliner.sources.opening import open_sources
from milliner.sources.tables import Data, ReadOptions
from milliner.sources.workspace import FILES, identifier


@dataclass
class Opened:
    data: Data
    index: int = 0

    @property
    def table(self):
        return self.data.tables[self.index]

    @property
    def names(self):
        return [column.name for column in self.table.columns]

    @property
    def notes(self):
        return " ".join(
            [*texts(self.table.notes), *(text for column in self.table.columns for text in texts(column.notes))]
        )

    def column(self, name):
        return next(column for column in self.table.columns if column.name == name)

    def rows(self, columns=None, where="true"):
        columns = columns or ", ".join(map(identifier, self.names))
        return self.data.connections[FILES].select(f"SELECT {columns} FROM {identifier(self.table.name)} WHERE {where}")

    def values(self, name, where="true"):
        return [value for (value,) in self.rows(identifier(name), where)]


def opened(path, **options):
    return Opened(open_sources([str(path)], ReadOptions(**options)))


def csv(text, encoding="utf-8", **options):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "sales.csv")
        path.write_bytes(text.encode(encoding))
        return opened(path, **options)


def column_of(cells, name="amount", **options):
    """The cells as one column of a tab-separated file, whose format says nothing about decimal marks."""
    return csv(f"item\t{name}\n" + "".join(f"x\t{cell}\n" for cell in cells), **options)
