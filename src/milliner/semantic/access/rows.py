"""Carries each row filter along the joins, to a condition for every table that may be seen at all."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from milliner.naming import stems_of
from milliner.semantic.catalog import Catalog, Field, Join, Role
from milliner.semantic.inference.vocabulary_index import VocabularyIndex
from milliner.sources.statements import Statements
from milliner.sources.tables import Data

Conditions = Mapping[str, str]
"""SQL, by table."""
EVERY_ROW, NO_ROW = "1 = 1", "1 = 0"


@dataclass(frozen=True)
class RowAccess:
    conditions: Conditions
    """A table that has none is withheld."""
    looked_up: frozenset[str] = frozenset()
    """Tables that some filter does not bind, of which only the rows that visible rows refer to are seen."""


class Reach:
    def __init__(self, catalog: Catalog, data: Data, lexicon: VocabularyIndex) -> None:
        self._catalog, self._data, self._lexicon = catalog, data, lexicon

    def rows(self, filters: Sequence[tuple[Field, Sequence[str]]]) -> RowAccess:
        each = [self._bound_by(field, values) for field, values in filters]
        own = {table: [bound[table] for bound in each if table in bound] for table in self._catalog.entities}
        for table, entity in self._catalog.entities.items():
            if entity.total_flag:  # a printed total may be of rows that are out of sight
                own[table].append(f"NOT {self._sql(table).name(entity.total_flag)}")
        bound = {table: _all(own[table]) for table in own if all(table in found for found in each)}
        referred = {table: self._referred_to(table, bound, own, ()) for table in own if table not in bound}
        looked_up = {table: condition for table, condition in referred.items() if condition}
        if self._catalog.rates and (rates := _table(self._catalog.rates.rate)) not in bound:
            bound[rates] = EVERY_ROW
        return RowAccess(looked_up | bound, frozenset(looked_up.keys() - bound.keys()))

    def _bound_by(self, field: Field, values: Sequence[str]) -> Conditions:
        """Its own table and those that look that up; then the same again from the column's like in other tables."""
        bound = self._spread({field.table: self._holds(field, values)}, field, ())
        likes = [like for like in self._likes(field) if like.table not in bound]
        lookups = self._lookups_of({*bound, *(like.table for like in likes)}) - {
            _table(join.one) for join in self._catalog.joins if join.many == field.name
        }
        # A lookup that lost rows to a column of its own would leave visible rows without their names.
        seeds = {like.table: self._holds(like, values) for like in likes if like.table not in lookups}
        return self._spread({**seeds, **bound}, field, lookups)

    def _likes(self, field: Field) -> list[Field]:
        """What it looks up, and the columns of the same name, unless that name is only "id" or "name"."""
        fields = self._catalog.fields
        targets = [fields[join.one] for join in self._catalog.joins if join.many == field.name]
        is_telling = bool(self._lexicon.without(stems_of(field.short), "key", "name", "reference"))
        namesakes = [other for other in fields.values() if is_telling and other.column and other.short == field.short]
        return [*namesakes, *targets]

    def _spread(self, seeds: Conditions, field: Field, left_out: Collection[str]) -> Conditions:
        joins = [j for j in self._catalog.joins if j.determines is None or field.name in j.determines]
        joins = [join for join in joins if _table(join.many) not in left_out]
        found = {table: self._looking_up(table, seeds, joins, ()) for table in self._catalog.entities}
        return {table: condition for table, condition in found.items() if condition}

    def _looking_up(self, table: str, seeds: Conditions, joins: Sequence[Join], trail: tuple[str, ...]) -> str | None:
        """A row must refer to a visible row, and to no other: a transfer to a hidden branch is hidden too."""
        if table in seeds:
            return seeds[table]
        tests = {}
        for join in (j for j in joins if _table(j.many) == table and _table(j.one) not in (*trail, table)):
            if there := self._looking_up(_table(join.one), seeds, joins, (*trail, table)):
                tests[self._column(join.many)] = self._among(join.many, join.one, there)
        if len(tests) <= 1:
            return next(iter(tests.values()), None)
        filled = _any([f"{key} IS NOT NULL" for key in tests])
        return _all([filled, *(_any([f"{key} IS NULL", test]) for key, test in tests.items())])

    def _referred_to(
        self, table: str, bound: Conditions, own: Mapping[str, list[str]], trail: tuple[str, ...]
    ) -> str | None:
        if table in bound:
            return bound[table]
        tests = []
        for join in self._catalog.joins:
            is_lookup = join.determines is None and _table(join.one) == table
            if is_lookup and _table(join.many) not in (*trail, table):
                there = self._referred_to(_table(join.many), bound, own, (*trail, table))
                tests += [self._among(join.one, join.many, there)] if there else []
        return _all([*own[table], _any(tests)]) if tests else None

    def _lookups_of(self, tables: set[str]) -> set[str]:
        joins = [j for j in self._catalog.joins if j.determines is None and _table(j.many) != _table(j.one)]
        found: set[str] = set()
        while more := {_table(join.one) for join in joins if _table(join.many) in tables | found} - found:
            found |= more
        return found

    def _holds(self, field: Field, values: Sequence[str]) -> str:
        """Case and outer spaces do not tell two members apart, but they do tell two keys apart."""
        sql = self._sql(field.table)
        form = "{}" if field.role == Role.KEY else "LOWER(TRIM({}))"
        wanted = ", ".join(form.format(sql.literal(value)) for value in values)
        return f"{form.format(sql.as_text(sql.name(field.column)))} IN ({wanted})" if values else NO_ROW

    def _among(self, key: str, other: str, condition: str) -> str:
        source = self._sql(_table(other)).name(*self._catalog.entities[_table(other)].path)
        return f"{self._column(key)} IN (SELECT {self._column(other)} FROM {source} WHERE {condition})"

    def _column(self, field: str) -> str:
        return self._sql(_table(field)).name(self._catalog.fields[field].column)

    def _sql(self, table: str) -> Statements:
        return Statements(self._data.connections[self._catalog.entities[table].connection])


def _table(field: str) -> str:
    return field.partition(".")[0]


def _all(conditions: Sequence[str]) -> str:
    return " AND ".join(f"({condition})" for condition in conditions)


def _any(conditions: Sequence[str]) -> str:
    return " OR ".join(f"({condition})" for condition in conditions)
