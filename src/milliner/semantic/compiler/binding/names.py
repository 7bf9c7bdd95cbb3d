"""From the names in a query to the catalog's tables, fields and metrics. Rule: names-come-from-catalog."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import copy
from dataclasses import replace
from datetime import date
from decimal import Decimal
from functools import cached_property, partial
from typing import NamedTuple

from milliner.naming import capitalised, singular
from milliner.semantic.catalog import Catalog, Entity, Field, Join, Metric
from milliner.semantic.compiler.binding import units
from milliner.semantic.compiler.binding.routes import MANY, UNRELATED, Routes
from milliner.semantic.compiler.binding.row_functions import banded, combine
from milliner.semantic.compiler.binding.terms import (
    Attribute,
    Cases,
    ColumnTerm,
    Condition,
    DateLiteral,
    Operation,
    attribute_of,
)
from milliner.semantic.compiler.refusals import ASK, MAX_CHOICES, NAMES, NO_SQL, QueryRefused, Reword, listed, nearest
from milliner.semantic.formulas import (
    ROW_OPERATORS,
    TODAY,
    Formula,
    FunctionCall,
    Identifier,
    NumberLiteral,
    names_in,
    parse_formula,
)
from milliner.semantic.query import Computed
from milliner.sources.tables import ColumnType

VIA = " via "
FORMULA_SIGNS = re.compile(r"[-+*/(]")
NAME, LABEL, SYNONYM = range(3)
ONE, HUNDRED = NumberLiteral(Decimal(1)), NumberLiteral(Decimal(100))
YES, NO = "Yes", "No"


class Meaning(NamedTuple):
    closeness: int
    """Whether the words are its name, its label or a synonym."""
    table: str
    field: Field | None
    """None for the table itself."""

    @property
    def name(self) -> str:
        return self.field.name if self.field else self.table


class NameResolver:
    def __init__(self, catalog: Catalog, routes: Routes, today: date) -> None:
        self._catalog, self._routes, self._today = catalog, routes, today
        self._indexes = _Indexes(catalog)
        self.computed: Mapping[str, Computed] = {}

    def over(self, catalog: Catalog, routes: Routes) -> "NameResolver":
        """With a query's stages, which are known only by their exact names."""
        wider = copy(self)
        wider._catalog, wider._routes = catalog, routes
        return wider

    def defining(self, definitions: Sequence[Computed]) -> "NameResolver":
        wider = copy(self)
        wider.computed = {computed.name: computed for computed in definitions}
        return wider

    def is_taken(self, name: str) -> bool:
        """Whether it is already the very name of a metric, a table or a column."""
        is_metric = any(closeness == NAME for closeness, _ in self._indexes.metrics.get(_fold(name), []))
        return is_metric or name == TODAY.text or any(meaning.closeness == NAME for meaning in self.meanings(name))

    def metric(self, text: str) -> Metric | None:
        if text in self._catalog.metrics:
            return self._catalog.metrics[text]
        found = self._indexes.metrics.get(_fold(text), [])
        closest = min((closeness for closeness, _ in found), default=NAME)
        names = list(dict.fromkeys(name for closeness, name in found if closeness == closest))
        if len(names) > 1:
            raise _ambiguous(text, names)
        return self._catalog.metrics[names[0]] if names else None

    def table(self, text: str) -> Entity | None:
        if text in self._catalog.entities:
            return self._catalog.entities[text]
        tables = sorted((m.closeness, m.table) for m in self._indexes.names.get(_fold(text), []) if m.field is None)
        return self._catalog.entities[tables[0][1]] if tables else None

    def meanings(self, text: str) -> list[Meaning]:
        if field := self._catalog.fields.get(text):
            return [Meaning(NAME, field.table, field)]
        if text in self._routes.stages:
            return [Meaning(NAME, text, None)]
        return self._indexes.names.get(_fold(text), [])

    def scaled(self, text: str, root: str) -> Attribute:
        """An attribute in whole units, even if its source states it in thousands."""
        stated = self.attribute(text, root)
        if stated.field is None or stated.field.scale == 1:
            return stated
        return replace(stated, term=Operation("*", (stated.term, NumberLiteral(Decimal(stated.field.scale)))))

    def attribute(self, text: str, root: str) -> Attribute:
        """A field, a table's name for its rows, or a formula on fields: the one nearest to `root`."""
        if column := self._stage_column(text, root):
            return replace(column, name=text)
        if text in self.computed:
            return self._computed(self.computed[text], root)
        if self.is_formula(text):
            return replace(self.row_formula(parse_formula(text), root), name=text)
        name, via = self.split_via(text)
        meaning = self._nearest_meaning(name, root, via)
        self._routes.one_way(root, meaning.table, via, text)
        if meaning.field:
            identity = self._catalog.fields.get(meaning.field.identity or "")
            return replace(
                attribute_of(ColumnTerm(meaning.field, via), text), key=ColumnTerm(identity, via) if identity else None
            )
        return self._row_name(self._catalog.entities[meaning.table], via, text)

    def row_formula(self, formula: Formula, root: str, *, trusted: bool = False, numbers: bool = False) -> Attribute:
        """A formula within one row. Only the catalog's are trusted with scales and units; a what-if has numbers."""
        if formula == TODAY and not self.meanings(TODAY.text):
            return Attribute(TODAY.text, "Today", DateLiteral(self._today), ColumnType.DATE, units.DATE)
        if isinstance(formula, Identifier):
            return self.attribute(formula.text, root) if trusted else self.scaled(formula.text, root)
        if isinstance(formula, NumberLiteral):
            return constant(formula, allowed=trusted or numbers)
        if formula.function not in ROW_OPERATORS:
            raise QueryRefused(NAMES, f'"{formula}" is a figure for many rows. Use it in metrics or having instead.')
        bound = partial(self.row_formula, root=root, trusted=trusted, numbers=numbers)
        if formula.function == "band":
            return banded(formula, bound(formula.arguments[0]))
        if not trusted and (rate := _rate(formula, bound)):
            return rate
        operands = list(map(bound, formula.arguments))
        return combine(formula, operands, trusted=trusted or any(isinstance(o.term, NumberLiteral) for o in operands))

    def _computed(self, computed: Computed, root: str) -> Attribute:
        if computed.period or computed.time or (computed.formula and computed.filters):
            raise QueryRefused(
                NAMES, f'"{computed.name}" is a metric, not a field. Use it in metrics, having or order.'
            )
        if computed.formula:
            formula = (
                parse_formula(computed.formula) if self.is_formula(computed.formula) else Identifier(computed.formula)
            )
            found = self.row_formula(formula, root, numbers=computed.what_if)
            return replace(found, name=computed.name, label=computed.label or found.label)
        conditions = tuple(Condition(self.scaled(wanted.field, root), wanted) for wanted in computed.filters)
        label = computed.label or capitalised(computed.name.replace("_", " "))
        return Attribute(
            computed.name, label, Cases(((YES, conditions),), NO), ColumnType.TEXT, units.NUMBER, members=(YES, NO)
        )

    def _stage_column(self, text: str, root: str) -> Attribute | None:
        """A stage's column by its own name; or, among a stage's rows, by the name of what it was made from."""
        stages = self._routes.stages
        if (field := self._catalog.fields.get(text)) and field.table in stages:
            column = stages[field.table].column_for(ColumnTerm(field))
            if field.table == root or root not in stages or self._routes.looks_up(root, ColumnTerm(field)):
                return column.attribute if column else None
        if root not in stages or text in stages:
            return None
        try:
            column = stages[root].column_for(self.attribute(text, stages[root].home).term)
        except QueryRefused:
            return None
        return column.attribute if column else None

    def roots(self, texts: Sequence[str], tables: Iterable[str]) -> list[str]:
        """Those of the tables that look up everything named, and are nearest to it."""
        wanted = [(self._known(name), via) for text in texts for name, via in self.mentions(text)]
        costs = {table: [self._lookup_cost(table, meanings, via) for meanings, via in wanted] for table in tables}
        totals = {table: sum(cost) for table, cost in costs.items() if UNRELATED not in cost}
        least = min(totals.values(), default=0)
        return [table for table, total in totals.items() if total == least]

    def choose_root(self, roots: Sequence[str], texts: Sequence[str], context: Sequence[str]) -> str:
        """Among equally near tables, the one nearest to the rest of the query. Rule: ask-before-guessing."""
        if len(roots) == 1:
            return roots[0]
        costs = {root: sum(self._distance(root, text) for text in context) for root in roots}
        best = [root for root in roots if costs[root] == min(costs.values())]
        owners = {m.table for text in texts for name, _ in self.mentions(text) for m in self.meanings(name)}
        if len(best := [root for root in best if root in owners] or best) == 1:
            return best[0]
        for name, via in (mention for text in texts for mention in self.mentions(text)):
            options = list(dict.fromkeys(self._nearest_meaning(name, root, via).name for root in best[:MAX_CHOICES]))
            if len(options) > 1:
                raise _ambiguous(name, options)
        for root in best:  # Tables that extend it, one row to one, hold no row that it lacks.
            ways = [next(iter(self._routes.paths(other, root)), ()) for other in best if other != root]
            if all(path and not any(hop.backward for hop in path) for path in ways):
                return root
        message = f"{listed(texts)} could be taken for each row of {listed(best, 'or')}, whose rows may differ."
        advice = "Say whose rows are meant with a dimension or a filter on a field of that table, such as not_blank."
        raise QueryRefused(ASK, f"{message} {advice}")

    def split_via(self, text: str) -> tuple[str, Join | None]:
        name, _, key = text.partition(VIA)
        if not key or self.meanings(text):
            return text, None
        keys = {meaning.name for meaning in self.meanings(key)}
        join = next((join for join in self._catalog.joins if join.many in keys), None)
        if join is None:
            raise unknown("join key", key, [join.many for join in self._catalog.joins])
        return name, join

    def mentions(self, text: str) -> list[tuple[str, Join | None]]:
        """The fields and tables in a name or a formula, through any definitions."""
        if computed := self.computed.get(text):
            inner = [computed.formula] if computed.formula else [wanted.field for wanted in computed.filters]
        elif self.is_formula(text):
            inner = names_in(parse_formula(text))
        else:
            return [self.split_via(text)]
        return [mention for name in inner for mention in self.mentions(name)]

    def is_formula(self, text: str) -> bool:
        return bool(FORMULA_SIGNS.search(text)) and text not in self._catalog.fields and not self.meanings(text)

    def _known(self, name: str) -> list[Meaning]:
        if meanings := self.meanings(name):
            return meanings
        if self.metric(name):
            raise QueryRefused(NAMES, f'"{name}" is a metric, not a field. Use it in metrics, having or order.')
        if (stage := name.partition(".")[0]) in self._routes.stages:
            raise unknown("column", name, [field.name for field in self._catalog.fields_of(stage)])
        raise unknown("field", name, [*self._catalog.fields, *self._catalog.entities])

    def _distance(self, root: str, text: str) -> int:
        return min((self._routes.distance(root, meaning.table) for meaning in self.meanings(text)), default=0)

    def _lookup_cost(self, root: str, meanings: Sequence[Meaning], via: Join | None) -> int:
        reached = [meaning for meaning in meanings if meaning.table in self._routes.lookups(root)]
        distances = [(meaning.closeness, self._routes.distance(root, meaning.table, via)) for meaning in reached]
        return min((closeness * MANY + far for closeness, far in distances if far < MANY), default=UNRELATED)

    def _nearest_meaning(self, name: str, root: str, via: Join | None) -> Meaning:
        def rank(meaning: Meaning) -> tuple[int, int, int, bool]:
            distance = self._routes.distance(root, meaning.table, via)
            return distance // MANY, meaning.closeness, distance, meaning.field is None

        # A key that is called after the table it refers to, as "physician" may be, stands for that table.
        keys = {join.many for join in self._catalog.joins if self._catalog.fields[join.one].table == name}
        ranked = sorted((meaning for meaning in self._known(name) if meaning.name not in keys), key=rank)
        tied = list(dict.fromkeys(meaning.name for meaning in ranked if rank(meaning) == rank(ranked[0])))
        if len(tied) > 1:
            raise _ambiguous(name, tied)
        return ranked[0]

    def _row_name(self, entity: Entity, via: Join | None, text: str) -> Attribute:
        names = entity.display or ((entity.key,) if entity.key else ())
        if not names:
            options = [field.name for field in self._catalog.fields_of(entity.name)]
            raise Reword(ASK, f"No field names the rows of {entity.label}. Choose one.", text, options)
        columns = tuple(ColumnTerm(self._catalog.fields[name], via) for name in names)
        key = ColumnTerm(self._catalog.fields[entity.key], via) if entity.key else None
        label = capitalised(singular(entity.label))
        if len(columns) == 1:
            own = attribute_of(columns[0], text)
            return replace(own, key=key, label=label if own.label.casefold() == "name" else own.label)
        return Attribute(text, label, Operation("words", columns), ColumnType.TEXT, units.NUMBER, key)


class _Indexes:
    """Every way to write each name. They are made on first use, and shared by all of an engine's queries."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog

    @cached_property
    def names(self) -> dict[str, list[Meaning]]:
        index = defaultdict(list)
        for field in self._catalog.fields.values():
            for words, closeness in _wordings(
                (field.name, field.short, field.column), field.label, field.synonyms
            ).items():
                index[words].append(Meaning(closeness, field.table, field))
        for entity in self._catalog.entities.values():
            for words, closeness in _wordings((entity.name,), entity.label, entity.synonyms).items():
                index[words].append(Meaning(closeness, entity.name, None))
        return index

    @cached_property
    def metrics(self) -> dict[str, list[tuple[int, str]]]:
        index = defaultdict(list)
        for metric in self._catalog.metrics.values():
            concept = (metric.concept,) if metric.concept and not metric.scenario else ()
            for words, closeness in _wordings((metric.name,), metric.label, (*metric.synonyms, *concept)).items():
                index[words].append((closeness, metric.name))
        return index


def constant(number: NumberLiteral, *, allowed: bool) -> Attribute:
    """Rule: model-never-writes-sql. A number in a query's formula would let a model type a figure."""
    if not allowed:
        raise QueryRefused(
            NO_SQL,
            "A formula cannot hold a number, unless the user gave it and it is defined as a what_if. "
            "Only a rate (a / b * 100) and a change of time unit (avg(minutes) / 60, mrr * 12) need no what_if.",
        )
    return Attribute(str(number), str(number), number, ColumnType.DECIMAL, units.RATIO)


def _rate(formula: FunctionCall, bound: Callable[[Formula], Attribute]) -> Attribute | None:
    """The numbers that any formula may hold: `percentage / 100`, `1 - rate` and `1 + rate`."""
    first, last = formula.arguments[0], formula.arguments[-1]
    if formula.function == "/" and last == HUNDRED and isinstance(first, Identifier):
        points = bound(first)
        if points.unit.kind in ("number", "ratio"):
            fraction = combine(formula, [points, constant(HUNDRED, allowed=True)], trusted=True)
            return replace(fraction, label=f"{points.label} as a percentage", unit=units.RATIO)
    if formula.function in ("+", "-") and first == ONE and (rate := bound(last)).unit.kind == "ratio":
        return combine(formula, [constant(ONE, allowed=True), rate], trusted=True)
    return None


def unknown(kind: str, text: str, names: Sequence[str]) -> Reword:
    by_last_part = defaultdict(list)
    for name in names:
        by_last_part[name.rpartition(".")[2]].append(name)
    near = [name for part in nearest(_fold(text).rpartition(".")[2], by_last_part) for name in by_last_part[part]]
    hint = f"Did you mean {listed(near, 'or')}?" if near else f"The data has {listed(names) or 'none'}."
    return Reword(NAMES, f'There is no {kind} called "{text}". {hint}', text, near)


def _ambiguous(text: str, options: Sequence[str]) -> Reword:
    return Reword(ASK, f'"{text}" could be {listed(options, "or")}. Which is meant?', text, options)


def _wordings(names: Iterable[str], label: str, synonyms: Iterable[str]) -> dict[str, int]:
    """Each way to write something, with the closest sense in which it does."""
    return dict.fromkeys(map(_fold, synonyms), SYNONYM) | {_fold(label): LABEL} | dict.fromkeys(map(_fold, names), NAME)


def _fold(text: str) -> str:
    return "_".join(unicodedata.normalize("NFKC", text).casefold().split())
