"""What a name in the catalog is to the grammar: a noun, a figure, a date, an adjective or a verb."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import inf
from typing import Any, NamedTuple

from milliner.language.lexicon.names import OTHER_FORM, CatalogName, Item, NameIndex, Strength
from milliner.language.lexicon.values import ValueIndex
from milliner.language.schema import Schema
from milliner.language.tokens import Phrase, phrase_of
from milliner.language.tree import Criteria, Expression, FieldTest, MemberSet, Node, Quantity, Threshold
from milliner.naming import singular
from milliner.semantic.catalog import Entity, Field, Metric, Role
from milliner.sources.tables import ColumnType

UNUSUAL, UNLIKELY, EMPTY = 0.6, 0.9, 2.0
MANY_TIMES = 10
_COUNTS = ("count(", "distinct(")
_ON_ITS_DATE = re.compile(r"dated\(count\((\w+\.\w+)\), \1\)")


class Sense(NamedTuple):
    category: str
    node: Any
    cost: float = 0
    unsure: bool = False
    """A reading that rests on it is only offered."""

    @property
    def is_close(self) -> bool:
        return self.cost <= UNUSUAL - 0.1

    def plus(self, cost: float) -> "Sense":
        return self._replace(cost=self.cost + cost)


@dataclass(frozen=True)
class Verb(Node):
    """With all that it has been found to govern. One with nothing set only says that two things are connected."""

    table: str = ""
    date: str | None = None
    measure: Expression | None = None
    where: Criteria = ()
    of_goods: bool = False
    is_a_balance: bool = False
    """Whoever does it is shown with how much."""
    weak: bool = False
    """It is a light verb, such as "made", and names its date only if a period follows."""
    is_transitive: bool = False
    """It says nothing until what it connects with is named."""


class Senses:
    def __init__(self, schema: Schema) -> None:
        self._schema, self._language = schema, schema.language
        self.names, self.values = NameIndex(schema), ValueIndex(schema)

    def of_name(self, said: Phrase) -> list[Sense]:
        found = [
            sense._replace(cost=sense.cost + cost, unsure=sense.unsure or _is_unsure(sense, item, strength))
            for item, cost, strength in self.names.match(said)
            for sense in self._of_item(item, said)
        ]
        found = self._figures(self._nouns(found, said), said)
        if states := [sense for sense in found if sense.category == "Adjective"]:
            return states
        figures = [sense.cost for sense in found if sense.category == "Figure"]
        is_a_figure = bool(figures) and self._is_a_metric(said)
        is_a_thing = any(self._is_a_thing(sense) and sense.cost < 2 * UNUSUAL for sense in found)
        is_unlikely = is_a_thing and not is_a_figure and min(figures, default=0) > 0
        is_counted = self._language.is_plural(said[-1]) and self._schema.is_called(said[-1], "events")
        is_unlikely |= (
            is_counted and min(figures, default=0) > 0 and not self._schema.is_called(said[-1], "sums", "turnover")
        )
        extra = {"Noun": UNUSUAL * is_a_figure, "Figure": UNLIKELY * is_unlikely}
        return [sense.plus(extra.get(sense.category, 0)) for sense in found]

    def of_verb(self, word: str) -> Iterator[Sense]:
        """ "Hired" speaks of a hire date, "invoiced" of an invoice amount, and "ordered" of a table of orders."""
        for name, cost in self.names.holding(word):
            if sense := self._verb(name, word):
                yield sense.plus(cost)

    def _verb(self, name: CatalogName, word: str) -> Sense | None:
        schema, language, item, others = self._schema, self._language, name.item, 0.1 * (len(name.words) - 1)
        if isinstance(item, Entity):
            is_its_head = language.root(word) == language.root(name.words[-1]) and schema.is_event(MemberSet(item.name))
            amount = schema.principal(item.name) if schema.is_called(name.words[-1], "sums") else None
            is_a_doer = (
                singular(name.words[-1]).endswith(("er", "or")) and not is_its_head
            )  # to have a payer is not to be paid
            is_absence = name.words[-1] in language.names["absences"] and schema.is_called(word, "leaving")
            is_of_it = (is_its_head or not (others or is_a_doer)) and not is_absence  # to take leave is not to resign
            return Sense("Verb", Verb(item.name, measure=amount), others + 0.1) if is_of_it else None
        if isinstance(item, Metric):
            is_plain = not (others or item.scenario or item.filters or item.unit.kind == "count")
            return Sense("Verb", Verb(item.tables[0], measure=schema.amount(item)), OTHER_FORM) if is_plain else None
        if schema.is_called(word, "people", "staff") and not language.is_participle(word):
            return None  # in a "date joined staff", only "joined" is a verb
        if item.role is Role.TIME or (item.grain == "year" and language.is_participle(word)):
            is_weak = language.is_a(word, "link") or schema.is_called(item.label, "prospective")
            return Sense("Verb", Verb(item.table, item.name, weak=is_weak), others)
        if self._schema.flag(item):
            return None
        if item.role is not Role.MEASURE:
            return Sense("Role", MemberSet(item.table, item.name), others) if language.is_participle(word) else None
        if name.cost or (item.unit.kind != "money" and schema.is_called(item.label, "units")):
            is_timed = schema.is_called(item.label, "spans") and not schema.is_called(word, "units")
            return Sense("Length", schema.amount_in(item), OTHER_FORM) if is_timed else None
        narrowing = [each for each in self.names.content(name) if language.root(each) != language.root(word)]
        is_whole = not narrowing or schema.amount_in(item) == schema.principal(item.table)
        is_an_adjective = not is_whole and name.words[0] == word  # "pending", in "pending commission"
        verb = Verb(item.table, measure=schema.amount_in(item))
        return Sense("Verb", verb, OTHER_FORM + (0.1 if is_whole else 0.55), is_an_adjective)

    def _is_a_thing(self, sense: Sense) -> bool:
        return sense.category == "Noun" and self._schema.is_thing(sense.node)

    def _nouns(self, found: list[Sense], said: Phrase) -> list[Sense]:
        """One noun for each thing: a count's only if nothing else names it, and a table's only if no column does."""
        schema = self._schema
        named = {schema.counter(s.node) for s in found if s.category == "Noun" and s.cost < UNUSUAL}
        found = [s for s in found if s.category != "Counted" or schema.counter(s.node) not in named]
        found = [s._replace(category="Noun") if s.category == "Counted" else s for s in found]
        found = [s for s in found if s.category != "Noun" or said[-1] != "budget" or not schema.is_thing(s.node)]
        nouns = (s.node for s in found if s.category == "Noun" and s.cost < OTHER_FORM)
        tables = {noun.table for noun in nouns if noun.field and not (schema.is_row(noun) or self._is_a_title(noun))}
        found = [s for s in found if s.category != "Noun" or s.node.field or s.node.table not in tables]
        return found if any(map(self._is_a_thing, found)) else found + self._rows_called(said)

    def _is_a_title(self, column: MemberSet) -> bool:
        """Two grants may have the same title, and are two all the same."""
        field, entity = self._schema.field(column.field), self._schema.catalog.entities[column.table]
        return bool(field and field.role is not Role.KEY and 2 * (field.distinct or 0) > entity.rows)

    def _figures(self, found: list[Sense], said: Phrase) -> list[Sense]:
        """A concept's own metric comes before its neighbours, and "answered" is not the speed of answer."""
        figures = [s for s in found if s.category == "Figure" and self._may_name(s.node, said)]
        exact = [s.node for s in figures if s.cost == 0 and getattr(self._schema.metric(s.node), "concept", None)]
        if exact:
            figures = [s.plus(UNUSUAL * (s.node.table == exact[0].table and s.node not in exact)) for s in figures]
        if not said[1:] and self._language.is_participle(said[0]):
            figures = [
                sense for sense in figures if sense.cost < UNUSUAL and not self._is_a_length(sense.node, said[0])
            ]
        return [sense for sense in found if sense.category != "Figure"] + figures

    def _rows_called(self, said: Phrase) -> list[Sense]:
        """Rows may be named only by their headers, as incidents are by "incident date". They then have that date."""
        if (
            said[1:]
            or not self._schema.is_called(said[0], "events", "lasting")
            or self._language.is_participle(said[0])
        ):
            return []
        root, has_others = self._language.root, len(self._schema.catalog.entities) > 1
        held = [
            (n.item, cost) for n, cost in self.names.holding(said[0]) if root(said[0]) in map(root, self._owning(n))
        ]
        fields = [item for item, _ in held if isinstance(item, Field) and phrase_of(item.label)[1:]]
        senses = []
        for table in dict.fromkeys(field.table for field in fields):
            dates = {presence(field) for field in fields if field.table == table and field.role is Role.TIME}
            rows = MemberSet(
                table, where=tuple(dates) if len(dates) == 1 else (), plural=self._language.is_plural(said[0])
            )
            is_valued = any(f.table == table and self._schema.is_called(f.label, "worth") for f in fields)
            is_its_own = not has_others or is_valued or sum(f.table == table for f in fields) > len(dates) + 1
            is_sure = self._schema.is_called(said[0], "lasting") or (is_its_own and len(dates) <= 1)
            senses += [Sense("Noun", rows, OTHER_FORM if rows.plural else UNUSUAL)] * is_sure
        return senses

    def _is_a_length(self, amount: Quantity, verb: str) -> bool:
        """The "most borrowed" is not the one with the most days borrowed, though "worked" may be the hours worked."""
        field = self._schema.field(amount.column)
        return bool(field and "days" in phrase_of(field.label) and not self._language.is_a(verb, "link"))

    def _owning(self, name: CatalogName) -> Phrase:
        """The words of a header that may say what its rows are: the first, or any before the "value" of an amount."""
        is_an_amount = self._schema.is_called(name.words[-1], "worth") and len(self._schema.catalog.entities) == 1
        return name.words[: -1 if is_an_amount else 1]

    def _may_name(self, amount: Quantity, said: Phrase) -> bool:
        """A budget's column may be called "revenue" too, but answers only to the name of its plan."""
        metric, plans = self._schema.metric(amount), self._schema.vocabulary.scenarios
        return not (metric and metric.plans) or any(word in plans.get(metric.scenario or "", ()) for word in said)

    def _is_a_metric(self, said: Phrase) -> bool:
        """ "Sales" and "payments" are amounts before they are rows."""
        named = (item for item, cost, _ in self.names.match(said) if isinstance(item, Metric) and cost < UNUSUAL)
        return any(not (metric.formula.startswith(_COUNTS) or metric.label.startswith("Number")) for metric in named)

    def _of_item(self, item: Item, said: Phrase) -> Iterator[Sense]:
        plural = self._language.is_plural(said[said.index("of") - 1] if "of" in said[1:] else said[-1])
        is_verb = len(said) == 1 and self._language.is_participle(said[0])
        if isinstance(item, Metric):
            yield from self._of_metric(item, said)
        elif isinstance(item, Field):
            yield from self._of_field(item, said, plural, is_verb)
        elif said == ("headcount",):
            return  # it is their number, and never a list of them
        elif self._language.is_participle(said[-1]) and said[-1] not in phrase_of(item.label):
            return  # "players coached" are no player coaches
        elif not self._language.is_a(said[0], "Periodic"):
            yield from self._of_entity(item, said, plural)

    def _of_entity(self, entity: Entity, said: Phrase, plural: bool) -> Iterator[Sense]:
        """Donations are rows, and also a sum of money."""
        schema, root = self._schema, self._language.root
        yield from (Sense("Noun", MemberSet(table, plural=plural)) for table in self._named_kinds(entity, said))
        key = schema.rows(entity.name).field or self._repeated_name(entity)
        is_namesake = key and root(said[-1]) in map(root, phrase_of(key.partition(".")[2]))
        yield Sense(
            "Noun", MemberSet(entity.name, key if is_namesake else None, plural=plural), UNUSUAL * bool(entity.scenario)
        )
        amount = schema.principal(entity.name) if plural and schema.is_called(said[-1], "sums") else None
        if amount and not getattr(schema.metric(amount), "concept", None):
            yield Sense("Figure", amount, OTHER_FORM / 2)

    def _repeated_name(self, entity: Entity) -> str | None:
        """A sheet called Stores may hold each store's days."""
        field = self._schema.field(f"{entity.name}.{singular(entity.label)}_name")
        return field.name if field and entity.time and not (entity.key or entity.display) else None

    def _named_kinds(self, entity: Entity, said: Phrase) -> Iterator[str]:
        """Pizzas that have only ids may be meant by their types, which have names. "Train stations" may be the
        stations, and not the table that links them to trains."""
        schema, fields = self._schema, self._schema.catalog.fields_of(entity.name)
        is_priced = any(field.unit.kind == "money" for field in fields) and not entity.time
        is_a_link = all(field.name in schema.references for field in fields)
        for table in schema.routes.lookups(entity.name) if not entity.display else ():
            *thing, kind = map(singular, phrase_of(schema.catalog.entities[table].label))
            is_their_type = is_priced and schema.is_called(kind, "types") and thing == list(map(singular, said))
            if table != entity.name and (is_their_type or (is_a_link and (thing, kind) == ([], singular(said[-1])))):
                yield table

    def _of_metric(self, metric: Metric, said: Phrase) -> Iterator[Sense]:
        """Plain counts and averages are left to the grammar, which sees whose orders and prices they are."""
        language, counted = self._language, self._counted(metric)
        is_composed = any(
            language.is_a(word, "count", "Function") or singular(word) in ("number", "headcount") for word in said
        )
        if counted and not (is_composed or language.is_participle(said[-1])):
            members = replace(counted, plural=language.is_plural(said[-1]))
            yield (
                Sense("Noun", members, UNLIKELY + OTHER_FORM)
                if counted.where
                else Sense("Counted", members, 0.1 + UNUSUAL * (counted.field in self._schema.references))
            )
        if counted and not counted.where:
            return
        column = self._schema.field(self._schema.amount(metric).column)
        is_a_flag = column and column.is_flag and metric.unit.kind == "number"  # its rows are counted, not added up
        is_an_average = said[1:] and language.is_a(said[0], "Function") and metric.concept != "average_order_value"
        if not (is_a_flag or (is_an_average and self._has_column(said[1:]))):
            yield Sense(
                "Figure", self._schema.amount(metric), self._remoteness(metric, said[0]) + self._if_empty(column)
            )

    def _counted(self, metric: Metric) -> MemberSet | None:
        """The things that it counts, if it does no more: customers, or the employees who are leavers."""
        catalog, counted = self._schema.catalog, metric.formula.partition("(")[2][:-1]
        if dated := _ON_ITS_DATE.fullmatch(metric.formula):
            return MemberSet(metric.tables[0], where=(FieldTest(dated[1], "not_blank"),))
        is_plain = metric.formula.startswith(_COUNTS) and (counted in catalog.fields or counted in catalog.entities)
        is_of_states = metric.concept and all(each.op == "is" and not each.alternatives for each in metric.filters)
        if not is_plain or metric.concept == "quantity" or (metric.filters and (catalog.books or not is_of_states)):
            return None
        where = tuple(FieldTest(each.field, values=each.values) for each in metric.filters)
        entity = catalog.entities[metric.tables[0]]
        are_named_rows = counted == entity.key and entity.display and len(catalog.entities) > 1
        field = self._schema.field(counted)
        spelt = self._schema.field(f"{counted.rpartition('_')[0]}_name")  # a supplier is shown by its name
        if (
            field
            and spelt
            and spelt.distinct == field.distinct
            and not (are_named_rows or counted in self._schema.references)
        ):
            counted = spelt.name
        return MemberSet(entity.name, counted if "." in counted and not are_named_rows else None, where=where)

    def _remoteness(self, metric: Metric, word: str) -> float:
        """Beside a table of sales, the ledger's revenue must be asked for as such. So must discounts, beside a rate."""
        catalog, table = self._schema.catalog, metric.tables[0]
        is_second = metric.concept and not metric.scenario and catalog.concept(metric.concept) is not metric
        is_the_ledgers = is_second and catalog.books and catalog.books.role_of(table)
        is_the_rate = f"{word}s" == metric.name and f"{table}.{word}" in catalog.fields
        return UNUSUAL if is_the_ledgers or is_the_rate else 0.05 * bool(is_second or metric.scenario)

    def _if_empty(self, field: Field | None) -> float:
        return EMPTY * self._schema.is_empty(field)

    def _has_column(self, said: Phrase) -> bool:
        return any(isinstance(item, Field) and cost < UNLIKELY for item, cost, _ in self.names.match(said))

    def _of_field(self, field: Field, said: Phrase, plural: bool, is_verb: bool) -> Iterator[Sense]:
        schema, entity = self._schema, self._schema.catalog.entities[field.table]
        cost = self._if_empty(field) + UNLIKELY * bool(entity.scenario)
        if flag := self._schema.flag(field):
            is_several = flag.op == "is_not" and len(field.values) - len(flag.values) > 1  # "in progress", or "done"?
            is_their_plural = plural and not said[1:] and self._language.is_participle(phrase_of(field.label)[-1])
            yield Sense("Flag", flag, cost - OTHER_FORM * is_verb + UNLIKELY * is_their_plural, is_several and is_verb)
            is_named = singular(said[-1]) == phrase_of(field.label)[-1] and not schema.is_called(field.label, "coded")
            are_they = plural and (
                is_named or is_their_plural or schema.is_called(said[-1], "leaving")
            )  # "senior citizens" are rows
            rows = replace(schema.rows(field.table), where=(flag,), plural=True)
            is_narrower = is_named and len(said) < len(phrase_of(field.label.removeprefix("Is ")))  # "new" customers
            yield from [Sense("Noun", rows, cost + OTHER_FORM, is_narrower)] * are_they
            if are_they or said[-1] == "rate":
                return
        if field.role is Role.MEASURE:
            yield Sense("Figure", schema.amount_in(field), cost + 2 * UNUSUAL * bool(flag))
            if len(said) == 1 and said[0] in self._language.names["states"]:
                yield Sense("Adjective", (Threshold(schema.amount_in(field), "gt", (0,)),), cost - UNUSUAL)
        is_whole, members = said == phrase_of(field.label), MemberSet(field.table, field.name, plural=plural)
        if is_verb and not is_whole:
            return
        is_whole = is_whole or any(tuple(map(singular, said)) == phrase_of(other) for other in field.synonyms)
        if field.role is Role.TIME and not is_whole and {"date", "dates", "time", "day"}.isdisjoint(said):
            dated = replace(schema.rows(field.table), where=(presence(field),), plural=True)
            yield from [Sense("Noun", dated, cost - UNUSUAL)] * (
                plural and not self._language.is_a(said[-1], "Unit")
            )  # "hires" are the rows that have a hire date
            yield from [Sense("Date", members, cost)] * (not self._language.is_participle(said[-1]))
            return
        yield from [Sense("Date", members, cost)] * (field.role is Role.TIME)
        if field.type == ColumnType.TIMESTAMP and said == ("date",):  # "the busiest date" is no moment
            yield Sense("Noun", replace(members, unit="day"), cost - OTHER_FORM * 2)
        spelt = schema.field(f"{field.name}_name") if field.role is Role.CATEGORY else None
        if spelt and spelt.distinct == field.distinct:  # a department is shown by its name, and not by its code
            yield Sense("Noun", replace(members, field=spelt.name), cost)
            cost += UNUSUAL
        is_done = field.role is Role.CATEGORY and singular(" ".join(said)) in self._language.names["undertakings"]
        are_rows = (is_done and plural) or (not is_whole and self._sorts_its_rows(field))
        yield self._column(field, members, said).plus(cost + UNUSUAL * (are_rows and plural))
        yield from [Sense("Noun", MemberSet(field.table, plural=plural), cost)] * are_rows
        if plural and field.role is Role.CATEGORY and field.short.endswith(said[-1]):  # each row has its "test results"
            yield Sense("Noun", replace(members, plural=False), cost + OTHER_FORM / 2)

    def _sorts_its_rows(self, name: Field) -> bool:
        """Beside a great many task ids, a few task names are kinds, and the tasks are the rows."""
        key = self._schema.field(f"{name.name.removesuffix('_name')}_id")
        is_own = key and name.role is Role.CATEGORY and key.name not in self._schema.references
        return bool(key and is_own and (key.distinct or 0) > MANY_TIMES * (name.distinct or inf))

    def _column(self, field: Field, members: MemberSet, said: Phrase) -> Sense:
        """A key stands for what it looks up, unless it is asked for as a key."""
        schema = self._schema
        target = schema.field(schema.references.get(field.name))
        is_asked_for = "code" in said or schema.is_called(" ".join(said), "identifiers")
        is_shared = (
            sum(
                schema.references.get(f.name) == getattr(target, "name", "")
                for f in schema.catalog.fields_of(field.table)
            )
            > 1
        )
        if target and target.table != field.table and not (is_asked_for or is_shared):
            is_a_key = schema.is_called(field.label, "identifiers")
            return Sense("Noun", MemberSet(target.table, plural=members.plural), -0.4 * is_a_key)
        as_an_amount = UNLIKELY * (field.role is Role.MEASURE) * (1 + (field.unit.kind == "money"))
        return Sense("Noun", members, as_an_amount + 0.2 * bool(target))


def _is_unsure(sense: Sense, item: Item, strength: Strength) -> bool:
    """Only its own name makes a column of amounts a thing to list or to group by."""
    is_strained = sense.category == "Noun" and isinstance(item, Field) and item.role is Role.MEASURE
    return strength + is_strained >= Strength.DOUBTFUL


def presence(field: Field) -> FieldTest:
    return FieldTest(field.name, "not_blank")
