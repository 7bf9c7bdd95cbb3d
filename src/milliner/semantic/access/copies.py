"""Finds a hidden column wherever it is now: in a copy, another sheet, a renamed file or under another header."""

import re
from collections.abc import Iterator
from math import isclose

from milliner.naming import stems_of
from milliner.semantic.catalog import Catalog, Entity, Field, Role
from milliner.semantic.inference.profiles import NUMBERS
from milliner.sources.statements import Statements
from milliner.sources.tables import ColumnType, Data
from milliner.sources.workspace import FILES

FEWEST_SHARED_COLUMNS = 2
FEWEST_SHARED_VALUES = 3
UNUSUAL = "(ABS(v) >= 1000 OR (ABS(v) > 1 AND v <> ROUND(v, 1)))"
"""Small round numbers turn up in many columns."""
_ENDING = re.compile(r"\.\w{2,7}(?=$|,| and \d)")


class ColumnFinder:
    def __init__(self, catalog: Catalog, data: Data) -> None:
        self._catalog, self._data = catalog, data
        tables = {(table.connection, table.path or (table.name,)): table for table in data.tables}
        self._origins = {
            (entity.name, column.name): column.origins
            for entity in catalog.entities.values()
            for column in tables[entity.connection, entity.path].columns
        }

    def named(self, name: str) -> list[Field]:
        """The column that a policy names, in every table that goes by that table's name. An exact match is first."""
        table, _, column = name.partition(".")
        fields = (field for entity in self.tables_called(table) for field in self._columns(entity.name))
        found = [field for field in fields if field.name == name or self._is_spelt(field, column)]
        return sorted(found, key=lambda field: field.name != name)

    def namesakes(self, name: str) -> list[Field]:
        fields = (field for table in self._catalog.entities for field in self._columns(table))
        return [field for field in fields if self._is_spelt(field, name.partition(".")[2])]

    def tables_called(self, table: str) -> list[Entity]:
        """By their own name, or their file's: "staff" is also "Copy of staff (1)", and each sheet of staff.xlsx."""
        wanted = _lasting_words(table)
        return [
            entity
            for entity in self._catalog.entities.values()
            if entity.name == table or any(wanted and wanted <= _lasting_words(name) for name in self._names_of(entity))
        ]

    def copies_of(self, hidden: Field, table: str) -> Iterator[Field]:
        """`table` is what the policy calls its table. A plan's figures are never a copy of the actual ones."""
        home, related = self._catalog.entities[hidden.table], self.tables_called(table)
        for entity in (other for other in self._catalog.entities.values() if other.scenario == home.scenario):
            for field in self._columns(entity.name):
                is_kin = self._is_kin(field, hidden, is_related=entity in related)
                if field != hidden and (is_kin or self._holds_values_of(field, hidden)):
                    yield field

    def _is_kin(self, field: Field, hidden: Field, *, is_related: bool) -> bool:
        """By headers alone, which also finds next year's file, whose values all differ."""
        is_named_after = set(stems_of(hidden.short)) <= set(stems_of(field.short))  # "Sum of salary", "Salary (bin)"
        if field.table == hidden.table:
            are_numbers = {field.type, hidden.type} <= set(NUMBERS)
            return (are_numbers and (is_named_after or self._balances(field, hidden))) or self._fills_blanks_of(
                field, hidden
            )
        ours, theirs = ({f.short for f in self._columns(each.table)} for each in (hidden, field))
        shared = len((ours & theirs) - {hidden.short})
        is_same_shape = shared >= FEWEST_SHARED_COLUMNS and 4 * shared >= 3 * (max(len(ours), len(theirs)) - 1)
        if is_named_after:
            return is_related or (is_same_shape and not self._have_other_keys(field.table, hidden.table))
        is_renamed = hidden.short not in theirs and field.short not in ours and _are_alike(field, hidden)
        return is_related and is_renamed and 2 * shared >= len(ours) - 1 > 0

    def _balances(self, field: Field, hidden: Field) -> bool:
        """Each debit is also among the credits, on another row. Their totals show it."""
        if not field.role == hidden.role == Role.MEASURE:
            return False
        entity = self._catalog.entities[hidden.table]
        sql = self._sql(entity)
        totals = ", ".join(f"SUM(ABS({sql.name(each.column)}))" for each in (field, hidden))
        [(one, other)] = sql.select(f"SELECT {totals} FROM {sql.name(*entity.path)}")
        return bool(one and other and isclose(one, other))

    def _have_other_keys(self, *tables: str) -> bool:
        """Customers and suppliers have the same headers, but for customer_id and supplier_id."""
        keys = [self._catalog.entities[table].key for table in tables]
        fields = [self._catalog.fields[key] for key in keys if key]
        return len({field.short for field in fields}) > 1 and all(
            set(stems_of(field.table)) <= set(stems_of(field.short)) for field in fields
        )

    def _fills_blanks_of(self, field: Field, hidden: Field) -> bool:
        """Where files were combined, a header that changed leaves two columns that are never both filled."""
        entity = self._catalog.entities[hidden.table]
        if not (_are_alike(field, hidden) and field.blanks and hidden.blanks and len(self._parts_of(entity)) > 1):
            return False
        sql = self._sql(entity)
        both = " AND ".join(f"{sql.name(each.column)} IS NOT NULL" for each in (field, hidden))
        return not sql.select(f"SELECT 1 FROM {sql.name(*entity.path)} WHERE {both} LIMIT 1")

    def _holds_values_of(self, field: Field, hidden: Field) -> bool:
        """Most of its values are the hidden column's. Numbers that match as well when one is added do so by chance."""
        home, there = (self._catalog.entities[each.table] for each in (hidden, field))
        is_telling = hidden.role != Role.CATEGORY or 2 * (hidden.distinct or home.rows) > home.rows
        if not (is_telling and _are_alike(field, hidden) and home.connection == there.connection == FILES):
            return False
        sql, is_number = self._sql(home), field.type in NUMBERS
        secret = f"(SELECT {sql.name(hidden.column)} FROM {sql.name(*home.path)})"
        tests = ["TRUE", f"v IN {secret}"]
        tests += [f"v + 1 IN {secret}", f"v IN {secret} AND {UNUSUAL}"] if is_number else ["FALSE", tests[1]]
        counts = ", ".join(f"COUNT(CASE WHEN {test} THEN v END)" for test in tests)
        values = f"SELECT DISTINCT {sql.name(field.column)} AS v FROM {sql.name(*there.path)}"
        [(count, shared, by_chance, unusual)] = sql.select(f"SELECT {counts} FROM ({values}) AS held")
        is_whole_copy = 5 * shared >= 4 * max(count, hidden.distinct or home.rows, FEWEST_SHARED_VALUES)
        is_sure = field.short == hidden.short or unusual >= FEWEST_SHARED_VALUES or is_whole_copy
        return bool(is_sure and 2 * shared > count and 2 * by_chance < shared)

    def _is_spelt(self, field: Field, column: str) -> bool:
        """Here, or in any of the files that it was made from."""
        headers = (field.short, *(origin.header for origin in self._origins[field.table, field.column]))
        return "".join(stems_of(column)) in ("".join(stems_of(header)) for header in headers)

    def _names_of(self, entity: Entity) -> list[str]:
        """A server's address is no part of a table's name."""
        origins = (entity.origin, *self._parts_of(entity)) if entity.connection == FILES else ()
        return [entity.name, *(_ENDING.sub("", origin) for origin in origins)]

    def _parts_of(self, entity: Entity) -> set[str]:
        origins = (
            origin for field in self._columns(entity.name) for origin in self._origins[entity.name, field.column]
        )
        return {f"{origin.file}, {origin.sheet} {origin.table}" for origin in origins}

    def _columns(self, table: str) -> list[Field]:
        return [field for field in self._catalog.fields_of(table) if field.column and not field.groups]

    def _sql(self, entity: Entity) -> Statements:
        return Statements(self._data.connections[entity.connection])


def _are_alike(one: Field, other: Field) -> bool:
    return {one.type, other.type} <= set(NUMBERS) or one.type == other.type == ColumnType.TEXT


def _lasting_words(name: str) -> set[str]:
    """Without numbers, which change from one export to the next."""
    return set(stems_of(re.sub(r"\d+", " ", name)))
