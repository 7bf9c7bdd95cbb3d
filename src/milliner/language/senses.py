"""What a name in the catalog is to the grammar: a noun, a figure, a date, an adjective or a verb."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from milliner.language.names import OTHER_FORM, Item, NameIndex
from milliner.language.schema import Schema
from milliner.language.tokens import Phrase, phrase_of
from milliner.language.tree import Criteria, Expression, FieldTest, MemberSet, Node, Quantity, Threshold
from milliner.language.values import ValueIndex
from milliner.semantic.catalog import Entity, Field, Metric, Role

UNUSUAL, UNLIKELY = 0.6, 0.9

Sense = tuple[str, Any, float]
"""A category, its node and its cost."""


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


class Senses:
    def __init__(self, schema: Schema) -> None:
        self._schema, self._language = schema, schema.language
        self.names, self.values = NameIndex(schema), ValueIndex(schema)

    def of_name(self, said: Phrase) -> list[Sense]:
        found = [
            (category, node, cost + extra)
            for item, cost in self.names.match(said)
            for category, node, extra in self._of_item(item, said)
        ]
        named = {self._schema.counter(node) for category, node, cost in found if category == "Noun" and cost < UNUSUAL}
        found = [
            (c.replace("Counted", "Noun"), node, cost)
            for c, node, cost in found
            if c != "Counted" or self._schema.counter(node) not in named
        ]
        found = [sense for sense in found if sense[0] != "Figure" or self._may_name(sense[1], said)]
        exact = [
            node
            for c, node, cost in found
            if c == "Figure" and cost == 0 and getattr(self._schema.metric(node), "concept", None)
        ]
        found = [
            (
                c,
                node,
                cost + UNUSUAL * bool(c == "Figure" and exact and node.table == exact[0].table and node not in exact),
            )
            for c, node, cost in found
        ]
        fields = {
            node.table
            for c, node, cost in found
            if c == "Noun" and node.field and cost < OTHER_FORM and not self._schema.is_row(node)
        }
        found = [
            (c, node, cost) for c, node, cost in found if not (c == "Noun" and not node.field and node.table in fields)
        ]
        if len(said) == 1 and self._language.is_participle(said[0]):  # "answered" is not the speed of answer
            found = [(c, node, cost) for c, node, cost in found if c != "Figure" or cost < UNUSUAL]
        found += (
            []
            if any(category == "Noun" and self._schema.is_thing(node) for category, node, _ in found)
            else self._rows_called(said)
        )
        best = {category: min(cost for c, _, cost in found if c == category) for category, _, _ in found}
        is_a_thing = any(c == "Noun" and self._schema.is_thing(node) and cost < 2 * UNUSUAL for c, node, cost in found)
        is_a_thing = is_a_thing and best.get("Figure", 0) > 0
        is_a_figure = self._is_a_metric(said) and "Figure" in best
        is_a_state = "Adjective" in best
        extra = {"Noun": UNUSUAL * is_a_figure, "Figure": UNLIKELY * (is_a_thing and not is_a_figure)}
        return [(c, node, cost + extra.get(c, 0)) for c, node, cost in found if not is_a_state or c == "Adjective"]

    def _rows_called(self, said: Phrase) -> list[Sense]:
        """Rows may be named only by their headers, as subscriptions are by "subscription cost"."""
        schema, root = self._schema, self._language.root(said[0])
        is_a_record = not said[1:] and self._is_plural(said[0]) and schema.is_called(said[0], "lasting")
        names = (
            name
            for name, _ in self.names.holding(said[0])
            if is_a_record and self._language.root(name.words[0]) == root
        )
        tables = dict.fromkeys(name.item.table for name in names if isinstance(name.item, Field))
        return [("Noun", MemberSet(table, plural=True), OTHER_FORM) for table in tables]

    def _may_name(self, amount: Quantity, said: Phrase) -> bool:
        """A budget's column may be called "revenue" too, but answers only to the name of its plan."""
        metric, plans = self._schema.metric(amount), self._schema.vocabulary.scenarios
        return not (metric and metric.plans) or any(word in plans.get(metric.scenario or "", ()) for word in said)

    def _is_a_metric(self, said: Phrase) -> bool:
        """ "Sales" and "payments" are amounts before they are rows."""
        named = (item for item, cost in self.names.match(said) if isinstance(item, Metric) and cost < UNUSUAL)
        return any(not metric.formula.startswith(("count(", "distinct(")) for metric in named)

    def of_verb(self, word: str) -> Iterator[Sense]:
        """ "Hired" speaks of a hire date, "invoiced" of an invoice amount, and "ordered" of a table of orders."""
        for name, cost in self.names.holding(word):
            item, others = name.item, 0.1 * (len(name.words) - 1)
            if isinstance(item, Entity):
                if len(name.words) == 1 or (
                    self._language.root(word) == self._language.root(name.words[-1])
                    and self._schema.is_event(MemberSet(item.name))
                ):
                    yield "Verb", Verb(item.name), cost + others + 0.1
            elif isinstance(item, Metric):
                if (
                    len(name.words) == 1
                    and not (item.scenario or item.filters)
                    and not item.formula.startswith(("count(", "distinct("))
                ):
                    yield "Verb", Verb(item.tables[0], measure=self._schema.amount(item)), cost + others + OTHER_FORM
            elif item.role is Role.TIME or (item.grain == "year" and self._language.is_participle(word)):
                yield (
                    "Verb",
                    Verb(
                        item.table,
                        item.name,
                        weak=self._language.is_a(word, "link") or self._schema.is_called(item.label, "prospective"),
                    ),
                    cost + others,
                )
            elif item.role is Role.MEASURE and not (
                name.cost or self.values.flag(item) or self._schema.is_called(item.label, "units")
            ):
                yield "Verb", Verb(item.table, measure=self._schema.amount_in(item)), cost + others + OTHER_FORM
            elif self._language.is_participle(word) and item.role is not Role.MEASURE and not self.values.flag(item):
                yield "Role", MemberSet(item.table, item.name), cost + others

    def of_trade(self, kind: str, is_ours: bool, has_buyer: bool) -> Iterator[Sense]:
        """What we pay is never revenue. What a customer pays is."""
        schema, names = self._schema, self._language.names
        sales, units = schema.concept(names["usual"][:1]), schema.concept(["quantity"])
        outlays = filter(None, (schema.concept([name]) for name in names["payments" if kind == "pay" else "outlays"]))
        is_takings = {"payments"} if is_ours else set()
        outlay = next(
            (
                a
                for a in outlays
                if not (getattr(schema.metric(a), "concept", "") in is_takings and schema.is_of_sales(a.table))
            ),
            None,
        )
        if sales and (kind == "sell" or (has_buyer and not is_ours) or (kind == "earn" and is_ours)):
            yield "Verb", Verb(sales.table, measure=sales, of_goods=kind in ("buy", "sell")), 0.1
        elif units and kind in ("sell", "buy") and not outlay:
            yield "Verb", Verb(units.table, measure=units), 0.1
        if kind in ("buy", "pay", "spend"):
            for amount in [outlay] if outlay else self.spending():
                yield (
                    "Verb",
                    Verb(amount.table, measure=amount),
                    0.1 + UNUSUAL * bool(sales and has_buyer and not is_ours),
                )

    def spending(self) -> list[Quantity]:
        """With no metric for it, money that is neither takings nor set beside any."""
        schema = self._schema
        lines, sellers = schema.concept(["revenue"]), schema.concept(["suppliers"])
        is_one_list = lines and sellers and lines.table == sellers.table and schema.is_of_purchases(lines.table)
        if lines and is_one_list and " * " in str(lines.column):  # suppliers' orders, with no customers
            return [Quantity(lines.table, column=lines.column)]
        bought = [e.name for e in schema.catalog.entities.values() if schema.is_called(e.label, "purchases")]
        if schema.concept(self._language.names["usual"][:1]):
            return [amount for table in bought for amount in schema.usual([table]) if amount.table == table]
        return [amount for amount in schema.usual([]) if schema.is_money(amount)]

    def _of_item(self, item: Item, said: Phrase) -> Iterator[Sense]:
        plural = self._is_plural(said[said.index("of") - 1] if "of" in said[1:] else said[-1])
        is_verb = len(said) == 1 and self._language.is_participle(said[0])
        if isinstance(item, Metric):
            yield from self._of_metric(item, said)
        elif isinstance(item, Field):
            yield from self._of_field(item, said, plural, is_verb)
        elif (not is_verb or said[0] in phrase_of(item.label)) and not self._language.is_a(said[0], "Periodic"):
            yield from (("Noun", MemberSet(table, plural=plural), 0) for table in self._named_kinds(item, said))
            rows = self._schema.rows(item.name)
            is_namesake = rows.field and self._language.root(said[-1]) in map(
                self._language.root, phrase_of(rows.field.partition(".")[2])
            )
            yield (
                "Noun",
                MemberSet(item.name, rows.field if is_namesake else None, plural=plural),
                UNUSUAL * bool(item.scenario),
            )

    def _named_kinds(self, entity: Entity, said: Phrase) -> Iterator[str]:
        """Pizzas that have only ids may be meant by their types, which have names."""
        for table in self._schema.routes.lookups(entity.name) if not entity.display else ():
            other = self._schema.catalog.entities[table]
            if other.display and self._language.root(said[-1]) in map(self._language.root, phrase_of(other.label)):
                yield table

    def _of_metric(self, metric: Metric, said: Phrase) -> Iterator[Sense]:
        """Plain counts and averages are left to the grammar, which sees whose orders and prices they are."""
        schema, amount = self._schema, self._schema.amount(metric)
        if metric.formula.startswith(("count(", "distinct(")) and not metric.filters:
            counted = metric.formula.partition("(")[2][:-1]
            if counted in schema.catalog.fields or counted in schema.catalog.entities:
                members = MemberSet(
                    metric.tables[0], counted if "." in counted else None, plural=self._is_plural(said[-1])
                )
                is_composed = any(self._language.is_a(word, "count", "Function") or word == "number" for word in said)
                yield from [] if is_composed or self._language.is_participle(said[-1]) else [("Counted", members, 0.1)]
                return
        is_composed = self._language.is_a(said[0], "Function") and len(said) > 1 and self._has_column(said[1:])
        is_second = metric.concept and not metric.scenario and schema.catalog.concept(metric.concept) is not metric
        books = schema.catalog.books  # beside a table of sales, the ledger's revenue must be asked for as such
        is_the_ledgers = is_second and books and books.role_of(amount.table)
        is_the_rate = f"{said[0]}s" == metric.name and f"{amount.table}.{said[0]}" in schema.catalog.fields
        if not is_composed:
            yield (
                "Figure",
                amount,
                UNUSUAL if is_the_ledgers or is_the_rate else 0.05 * bool(is_second or metric.scenario),
            )

    def _has_column(self, said: Phrase) -> bool:
        return any(isinstance(item, Field) and cost < UNLIKELY for item, cost in self.names.match(said))

    def _of_field(self, field: Field, said: Phrase, plural: bool, is_verb: bool) -> Iterator[Sense]:
        schema, entity = self._schema, self._schema.catalog.entities[field.table]
        members = MemberSet(field.table, field.name, plural=plural)
        cost = 2.0 * bool(entity.rows and field.blanks == entity.rows) + UNLIKELY * bool(entity.scenario)
        if flag := self.values.flag(field):
            yield "Flag", flag, cost - OTHER_FORM * is_verb
        if field.role is Role.MEASURE:
            yield "Figure", schema.amount_in(field), cost + UNUSUAL * bool(flag)
            if len(said) == 1 and said[0] in self._language.names["states"]:
                yield "Adjective", (Threshold(schema.amount_in(field), "gt", (0,)),), cost - UNUSUAL
        if is_verb and said != phrase_of(field.label):
            return
        if (
            field.role is Role.TIME
            and not {"date", "dates", "time", "day"} & set(said)
            and said != phrase_of(field.label)
        ):
            # "Hires" are the rows that have a hire date.
            yield from [
                ("Noun", replace(schema.rows(field.table), where=(presence(field),), plural=True), cost - UNUSUAL)
            ] * plural
            yield from [("Date", members, cost)] * (not self._language.is_participle(said[-1]))
            return
        if field.role is Role.TIME:
            yield "Date", members, cost
        target = schema.field(schema.references.get(field.name))
        if (
            target
            and target.table != field.table
            and not schema.is_called(said[-1], "identifiers")
            and said[-1] != "code"
        ):
            yield (
                "Noun",
                MemberSet(target.table, plural=plural),
                cost - 0.4 * schema.is_called(field.label, "identifiers"),
            )
        else:
            yield (
                "Noun",
                members,
                cost
                + UNLIKELY * (field.role is Role.MEASURE) * (1 + (field.unit.kind == "money"))
                + 0.2 * bool(target),
            )

    def _is_plural(self, word: str) -> bool:
        return word in self._language.names["plurals"] or (word.endswith("s") and not word.endswith(("ss", "us", "is")))


def presence(field: Field) -> FieldTest:
    return FieldTest(field.name, "not_blank")
