"""What a policy's hidden columns come to in this data. Where that is in doubt, more is hidden."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from milliner.notes import Note, basis, warning
from milliner.semantic.access.copies import ColumnFinder
from milliner.semantic.access.identities import revealing_fields
from milliner.semantic.catalog import Catalog
from milliner.sources.tables import Data


@dataclass(frozen=True)
class Hiding:
    fields: frozenset[str]
    tables: frozenset[str]
    notes: tuple[Note, ...]


def hiding_of(names: Sequence[str], catalog: Catalog, data: Data) -> Hiding:
    finder, fields, withheld = ColumnFinder(catalog, data), set[str](), dict[str, str]()
    for name in names:
        table, named = name.partition(".")[0], finder.named(name)
        if not named:  # it has another header now, so no column of its table is safe
            withheld |= {entity.name: name for entity in finder.tables_called(table)}
        for field in named or finder.namesakes(name):  # its file may have any name now
            fields |= {field.name, *(copy.name for copy in finder.copies_of(field, table))}
        fields |= {name} & catalog.fields.keys()
    fields |= revealing_fields(fields, catalog, data)
    notes = [*(_withheld(table, name) for table, name in withheld.items()), *_also_hidden(fields.difference(names))]
    return Hiding(frozenset(fields), frozenset(withheld), tuple(notes))


def _withheld(table: str, name: str) -> Note:
    text = f"The table {table} is left out: its column {name} is to be hidden, and was not found. Ask an admin."
    return warning("table-withheld", text, table=table)


def _also_hidden(fields: set[str]) -> Iterable[Note]:
    if names := ", ".join(sorted(fields)):
        yield basis("also-hidden", f"These columns would give away a hidden one, so they are hidden too: {names}.")
