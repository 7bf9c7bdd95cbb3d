"""Which marked rows, such as cancelled orders, a whole query leaves out. Rule: every-row-counts-once."""

from collections.abc import Collection
from dataclasses import dataclass, field

from milliner.semantic.catalog import Catalog, Uncounted
from milliner.semantic.compiler.binding.routes import Routes
from milliner.semantic.compiler.binding.terms import Aggregate, columns_in
from milliner.semantic.compiler.refusals import NAMES, QueryRefused, listed


@dataclass
class Population:
    """What one figure of money leaves out, so does every other figure, stage, definition and `has`."""

    not_money: set[Uncounted] = field(default_factory=set)
    """Rows that some figure of money would leave out."""
    in_a_whole: set[Uncounted] = field(default_factory=set)
    """Rows that stay all the same, since a figure sets a part that their field picks against the whole."""
    included: set[Uncounted] = field(default_factory=set)
    """Rows that the query asks to keep."""
    _answers: set[tuple[Uncounted, bool]] = field(default_factory=set)

    def left_out(self, marked: Collection[Uncounted], named: Collection[str]) -> tuple[Uncounted, ...]:
        """What filters or groups by the field that marks them has asked for those rows."""
        answers = [(rows, self._is_out(rows)) for rows in marked if rows.rows.field not in named]
        self._answers.update(answers)
        return tuple(rows for rows, is_out in answers if is_out)

    @property
    def is_mixed(self) -> bool:
        """An earlier part of the query was planned before a later one settled its rows."""
        return any(is_out != self._is_out(rows) for rows, is_out in self._answers)

    def settled(self) -> "Population":
        return Population(set(self.not_money), set(self.in_a_whole), set(self.included))

    def _is_out(self, rows: Uncounted) -> bool:
        return rows in self.not_money and rows not in self.in_a_whole | self.included


def amounts_among(catalog: Catalog, measures: Collection[Aggregate]) -> list[Aggregate]:
    """Those of money, but for an average or a highest price: a cancelled booking had a price like any other."""
    averages = {metric.formula for metric in catalog.metrics.values() if not metric.filters}
    counted = [measure.term for measure in measures if measure.function == "count"]

    def is_an_amount(measure: Aggregate) -> bool:
        fields = [column.field for column in columns_in(measure.term)]
        is_a_price = len(fields) == 1 and f"avg({fields[0].name})" in averages
        is_total = measure.function == "sum" and measure.term not in counted
        return any(field.unit.kind == "money" for field in fields) and (is_total or not is_a_price)

    return list(filter(is_an_amount, measures))


def rows_marked_by(catalog: Catalog, name: str) -> list[Uncounted]:
    """Those that `include` asks for by naming a field."""
    marked = [rows for entity in catalog.entities.values() for rows in entity.exclusions]
    found = [rows for rows in marked if name.casefold() in (rows.rows.field, catalog.fields[rows.rows.field].short)]
    if marked and not found:
        fields = listed(list(dict.fromkeys(rows.rows.field for rows in marked)), "or")
        raise QueryRefused(NAMES, f'"{name}" marks no rows that are left out. Name {fields}.')
    return found


def marked_rows(catalog: Catalog, routes: Routes, table: str) -> list[Uncounted]:
    """Those of the table and of its lookups. A stage's rows were chosen when it was made."""
    if table in routes.stages:
        return []
    return [rows for name in marking_tables(catalog, routes, table) for rows in catalog.entities[name].exclusions]


def marking_tables(catalog: Catalog, routes: Routes, table: str) -> list[str]:
    """The tables whose statuses hold for this one's rows. An order's holds for its lines, and not for its refunds."""
    reached = [name for name, paths in routes.lookups(table).items() if len(paths) == 1]
    return [table] if catalog.entities[table].stands_alone else reached
