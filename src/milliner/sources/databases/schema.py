"""What a server holds: two statements for columns and keys, and one for each batch of row counts."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from milliner.errors import InvalidInput
from milliner.notes import Note, basis, warning
from milliner.sources.databases.connection import QueryFailed, ServerConnection
from milliner.sources.databases.driver import Driver, TypeMapping, quoted
from milliner.sources.databases.statements import Path
from milliner.sources.tables import Column, Dialect, ForeignKey, Table

MOST_TABLES = 1000
MOST_ROWS_CHECKSUMMED = 20_000
TABLES_PER_STATEMENT = 20


class Link(NamedTuple):
    column: str
    target: Path
    references: str


class TableContents(NamedTuple):
    rows: int
    checksum: str | None
    odd: Mapping[str, int]
    """For each column that has any, how many of its values are not ordinary."""


@dataclass
class Relation:
    """A table or view, as the server describes it."""

    path: Path
    columns: dict[str, TypeMapping] = field(default_factory=dict)
    unread: list[str] = field(default_factory=list)
    primary_key: list[str] = field(default_factory=list)
    foreign_keys: dict[str, list[Link]] = field(default_factory=lambda: defaultdict(list))

    @property
    def ordinary(self) -> dict[str, str]:
        return {name: mapping.ordinary for name, mapping in self.columns.items() if mapping.ordinary}


def read_schema(connection: ServerConnection, driver: Driver) -> tuple[Table, ...]:
    relations = _relations(connection, driver)
    if len(relations) > MOST_TABLES:
        raise InvalidInput(f"{connection.origin} has over {MOST_TABLES:,} tables. Name a schema, or grant fewer.")
    _add_keys(connection, driver, relations)
    contents = dict(_all_contents(connection, driver, list(relations.values())))
    if not contents:
        raise InvalidInput(f"{connection.origin} has no table that this user can read. Check the name and the grants.")
    stand_ins = {path: _stand_in(relations[path], held.odd, driver.dialect) for path, held in contents.items()}
    connection.stand_ins = {path: sql for path, sql in stand_ins.items() if sql}
    names = _names(list(contents))
    first, *rest = (_table(connection.origin, relations[path], contents[path], names) for path in contents)
    return _noting_left_out(first, [path for path in relations if path not in contents]), *rest


def _relations(connection: ServerConnection, driver: Driver) -> dict[Path, Relation]:
    relations: dict[Path, Relation] = {}
    for schema, table, column, type_name in connection.select(driver.columns_query):
        relation = relations.setdefault((schema, table), Relation((schema, table)))
        if reading := driver.reading(type_name):
            relation.columns[column] = reading
        else:
            relation.unread.append(f"{column} ({type_name})")
    return relations


def _add_keys(connection: ServerConnection, driver: Driver, relations: Mapping[Path, Relation]) -> None:
    keys = connection.select(driver.keys_query) if driver.keys_query else []
    for schema, table, constraint, column, to_schema, to_table, references in keys:
        relation = relations.get((schema, table))
        if relation and to_table is None:
            relation.primary_key.append(column)
        elif relation:
            relation.foreign_keys[constraint].append(Link(column, (to_schema, to_table), references))


def _all_contents(
    connection: ServerConnection, driver: Driver, relations: Sequence[Relation]
) -> Iterator[tuple[Path, TableContents]]:
    readable = [relation for relation in relations if relation.columns]
    for start in range(0, len(readable), TABLES_PER_STATEMENT):
        yield from _contents(connection, driver, readable[start : start + TABLES_PER_STATEMENT])


def _contents(
    connection: ServerConnection, driver: Driver, batch: Sequence[Relation]
) -> list[tuple[Path, TableContents]]:
    """One broken view must not take the other tables with it, so a batch that fails is tried a table at a time."""
    selects = [f"SELECT {place}, {_measures(relation, driver)}" for place, relation in enumerate(batch)]
    try:
        found = sorted(connection.select(" UNION ALL ".join(selects)))
    except QueryFailed:
        return [pair for relation in batch for pair in _contents(connection, driver, [relation])] if batch[1:] else []
    return [(batch[place].path, _measured(batch[place], *measures)) for place, *measures in found]


def _measures(relation: Relation, driver: Driver) -> str:
    """Rows are counted because the catalog finds keys and blanks from the count, and a server's own is an estimate."""
    table = quoted(driver.dialect, *relation.path)
    columns = [quoted(driver.dialect, name) for name in relation.columns]
    sample = f"SELECT {', '.join(columns)} FROM {table} LIMIT {MOST_ROWS_CHECKSUMMED}"
    checksum = f"(SELECT {driver.checksum(columns)} FROM ({sample}) AS head)"
    tests = (test.format(quoted(driver.dialect, name)) for name, test in relation.ordinary.items())
    odd = " || ' ' || ".join(["''", *(f"count(CASE WHEN NOT ({test}) THEN 1 END)" for test in tests)])
    return f"count(*), {checksum}, {odd} FROM {table}"


def _measured(relation: Relation, rows: int, checksum: str | None, odd: str) -> TableContents:
    """Past the limit a checksum covers whichever rows came first, and so could change when nothing has."""
    counts = {name: count for name, count in zip(relation.ordinary, map(int, odd.split()), strict=True) if count}
    return TableContents(int(rows), checksum if rows <= MOST_ROWS_CHECKSUMMED else None, counts)


def _stand_in(relation: Relation, odd: Collection[str], dialect: Dialect) -> str | None:
    """Odd values are made blank only where there are some, since the test keeps a filter from using an index."""
    casts = {name: (mapping.cast or "{}").replace("{}", "{0}") for name, mapping in relation.columns.items()}
    casts |= {name: f"CASE WHEN {relation.ordinary[name]} THEN {casts[name]} END" for name in odd}
    if set(casts.values()) == {"{0}"}:
        return None
    columns = (f"{cast.format(quoted(dialect, name))} AS {quoted(dialect, name)}" for name, cast in casts.items())
    return f"SELECT {', '.join(columns)} FROM {quoted(dialect, *relation.path)}"


def _names(paths: Sequence[Path]) -> dict[Path, str]:
    uses = Counter(path[-1] for path in paths)
    return {path: path[-1] if uses[path[-1]] == 1 else ".".join(path) for path in paths}


def _table(origin: str, relation: Relation, contents: TableContents, names: Mapping[Path, str]) -> Table:
    columns = tuple(_column(name, mapping, contents.odd.get(name, 0)) for name, mapping in relation.columns.items())
    shape = [(column.name, column.type.value, column.zoned) for column in columns]
    return Table(
        name=names[relation.path],
        path=relation.path,
        connection=origin,
        origin=f"{names[relation.path]} in {origin}",
        fingerprint=hashlib.sha256(repr((shape, relation.unread, *contents[:2])).encode()).hexdigest(),
        rows=contents.rows,
        columns=columns,
        primary_key=tuple(relation.primary_key) if set(relation.primary_key) <= relation.columns.keys() else (),
        foreign_keys=tuple(_foreign_keys(relation, names)),
        layout=tuple(_notes(relation)),
    )


def _column(name: str, mapping: TypeMapping, odd: int) -> Column:
    text = f'The column "{name}" has values such as infinity ({odd:,} in all), which are read as blank.'
    notes = (warning("unread-cells", text, column=name),) if odd else ()
    return Column(name=name, type=mapping.type, zoned=mapping.zoned, notes=notes)


def _foreign_keys(relation: Relation, names: Mapping[Path, str]) -> Iterator[ForeignKey]:
    """Keys of one column only: a join on part of a longer key would match the wrong rows."""
    for link, *others in relation.foreign_keys.values():
        if not others and link.target in names and link.column in relation.columns:
            yield ForeignKey(column=link.column, table=names[link.target], references=link.references)


def _notes(relation: Relation) -> Iterator[Note]:
    if relation.unread:
        yield basis("columns-left-out", f"Columns left out for their type: {', '.join(relation.unread)}.")


def _noting_left_out(table: Table, paths: Sequence[Path]) -> Table:
    if not paths:
        return table
    note = f"Tables on the same server that could not be read: {', '.join('.'.join(path) for path in paths)}."
    return table.model_copy(update={"layout": (*table.layout, basis("tables-left-out", note))})
