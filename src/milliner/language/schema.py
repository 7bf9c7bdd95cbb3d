"""What the grammar needs to know of the catalog: what a row is, what adds up, and what things are called."""

import re
from collections.abc import Iterable, Sequence
from datetime import date
from functools import cached_property

from milliner.language.tokens import phrase_of
from milliner.language.tree import (
    Aggregation,
    Arithmetic,
    Expression,
    FieldTest,
    MemberSet,
    Node,
    Not,
    Quantity,
    Tally,
    walk,
)  # fmt: skip
from milliner.language.words import Language
from milliner.naming import singular
from milliner.semantic.calendars import Period
from milliner.semantic.catalog import VOID, Catalog, Field, Metric, Role
from milliner.semantic.compiler.binding.routes import Routes
from milliner.semantic.periods import parse_period
from milliner.semantic.vocabulary import Vocabulary, shipped_vocabulary
from milliner.sources.tables import ColumnType

FEW = 12
"""A field with no more values than this sorts rows into kinds."""
NEARLY_ALL, NEAR_YEARS = 0.95, 2
ACCOUNT_FIELDS = ("account", "account_code", "account_type", "heading", "subheading", "lowest_heading", "line")
_PLAIN = re.compile(r"(?:sum|avg|closing|opening)\(((?:[^(),]|\([^()]*\))+)\)")
_DENIED = re.compile(r"(?i)(?:non|not)\b")
_FIELD = re.compile(r"\b([^\W\d]\w*)\.\w+")


class Schema:
    def __init__(self, catalog: Catalog, vocabulary: Vocabulary, today: date) -> None:
        self.catalog, self.vocabulary, self.today = catalog, vocabulary, today
        # A paused run may have pinned the words of another grammar, or lack a list that the grammar has come to need.
        shipped = shipped_vocabulary().language
        words = vocabulary.language if "meanings" in vocabulary.language else shipped
        self.language = Language.model_validate({**words, "names": {**shipped["names"], **words["names"]}})
        self.routes = Routes(catalog)
        self.references = {join.many: join.one for join in catalog.joins}
        self.actuals = [metric for metric in catalog.metrics.values() if not (metric.scenario or metric.unavailable)]

    @cached_property
    def scenarios(self) -> list[str]:
        return sorted({metric.scenario for metric in self.catalog.metrics.values() if metric.scenario})

    @cached_property
    def concept_words(self) -> frozenset[str]:
        """Those that by themselves name something that businesses measure."""
        return frozenset(
            singular(text) for c in self.vocabulary.concepts.values() for text in c.words if " " not in text
        )

    @cached_property
    def void_markers(self) -> list[str]:
        """The fields that mark the rows which amounts leave out as cancelled."""
        marked = (rows for entity in self.catalog.entities.values() for rows in entity.exclusions)
        return sorted({rows.rows.field for rows in marked if rows.reason == VOID})

    def is_word(self, text: str) -> bool:
        """It is English, and not the start of a longer word."""
        return self.language.is_common(text) or singular(text) in self.vocabulary.headers.get("common", ())

    def is_generic(self, words: str) -> bool:
        """Any table may have a column that is called so."""
        return " ".join(map(singular, phrase_of(words))) in self.language.names["generic"]

    def period(self, text: str) -> Period | None:
        return None if "_" in text else parse_period(text, self.today, self.catalog.calendar)

    def is_far(self, year: int) -> bool:
        """From all of the data's dates."""
        years = [day.year for field in self.catalog.fields.values() for day in (field.first, field.last) if day]
        return bool(years) and not min(years) - NEAR_YEARS <= year <= max(years) + NEAR_YEARS

    def field(self, name: str | None) -> Field | None:
        return self.catalog.fields.get(name or "")

    def metric(self, measure: Expression) -> Metric | None:
        return self.catalog.metrics.get(measure.metric or "") if isinstance(measure, Quantity) else None

    def amount(self, metric: Metric) -> Quantity:
        plain = _PLAIN.fullmatch(metric.formula)
        is_whole = plain and all((each.field, each.op) == (plain[1], "not_blank") for each in metric.filters)
        return Quantity(metric.tables[0], metric.name, plain[1] if plain and is_whole else None)

    def amount_in(self, field: Field) -> Quantity:
        return self._by_column.get(field.name) or Quantity(field.table, None, field.name)

    def looks_up(self, table: str, other: str) -> bool:
        return other in self.routes.lookups(table)

    def always_has(self, table: str, other: str) -> bool:
        """Whether every row has its match in a table that it looks up."""
        paths = self.routes.lookups(table).get(other, [])
        return any(not any(hop.backward or hop.near.blanks for hop in path) for path in paths)

    def bridge(self, tables: Iterable[str], *, dated: bool = False) -> str | None:
        """The nearest table of actuals that looks up all of these."""
        wanted = set(tables)
        entities = (e for e in self.catalog.entities.values() if (e.time or not dated))
        able = [e for e in entities if wanted <= self.routes.lookups(e.name).keys()]
        ordered = sorted(able, key=lambda e: (bool(e.scenario), sum(self.routes.distance(e.name, t) for t in wanted)))
        return ordered[0].name if ordered else None

    def tables(self, node: Node | tuple[Node, ...]) -> list[str]:
        """Every table that a tree names."""
        named = []
        for each in walk(node, Node):
            texts = [text for name in ("field", "than", "date") if isinstance(text := getattr(each, name, None), str)]
            named += [getattr(each, "table", ""), *_FIELD.findall(" ".join(texts))]
        return [table for table in dict.fromkeys(named) if table]

    def home(self, measure: Expression) -> str:
        """The table whose rows it is worked out from."""
        return next(
            (node.table for node in walk(measure, Node) if isinstance(node, Quantity | MemberSet) and node.table), ""
        )

    def is_row(self, members: MemberSet) -> bool:
        """Each of them is one row of its table."""
        field = self.field(members.field)
        if members.unit or field is None:
            return not (members.unit or members.field)
        entity = self.catalog.entities[field.table]
        is_unique = field.distinct == entity.rows and field.role in (Role.KEY, Role.NAME)
        names_them = field.name in entity.display and (
            entity.display[1:] or (field.distinct or 0) >= NEARLY_ALL * entity.rows
        )
        return bool(is_unique or field.name == entity.key or names_them)

    def is_same(self, one: MemberSet, other: MemberSet) -> bool:
        """They are the same things, by whichever column."""
        ends = {self.references.get(key, key) for key in map(self.key, (one, other)) if key} - {None}
        is_one_key = len(ends) == 1 and self.key(one) and self.key(other) and not (one.unit or other.unit)
        are_rows = one.table == other.table != "" and self.is_row(one) and self.is_row(other)
        return bool(one.bare == other.bare or are_rows or is_one_key)

    def is_thing(self, members: MemberSet) -> bool:
        """They are customers or orders, say, rather than regions or colours."""
        field = self.field(members.field)
        if members.unit or field is None:
            return not (members.unit or members.field)
        is_named = field.type == ColumnType.TEXT and field.short.removesuffix("_name") in self.language.names["people"]
        return is_named or field.role in (Role.KEY, Role.NAME) or self.counter(members) is not None

    def is_event(self, members: MemberSet) -> bool:
        """They happen on a date, as orders do and customers do not."""
        entity, field = self.catalog.entities.get(members.table), self.field(members.field)
        if entity is None or members.unit or not entity.time:
            return False
        is_named_so = self.is_called(self.head(field.label if field else entity.label), "events")
        return is_named_so and self.is_thing(members) if field else is_named_so or not entity.display

    def is_additive(self, measure: Expression) -> bool:
        if isinstance(measure, Arithmetic):
            return measure.operator in "+-" and self.is_additive(measure.left) and self.is_additive(measure.right)
        if isinstance(measure, Aggregation):
            return measure.function == "sum"
        if metric := self.metric(measure):
            is_trait = metric.unit.kind == "number" and self.is_called(metric.label, "traits")
            return not (is_trait or metric.unit.kind == "ratio" or "/" in metric.formula or "avg(" in metric.formula)
        return isinstance(measure, Tally) or " * " in str(getattr(measure, "column", ""))

    def is_money(self, measure: Expression) -> bool:
        named = self.metric(measure) or (self.field(measure.column) if isinstance(measure, Quantity) else None)
        if named is None or named.unit.kind != "number":
            return named is not None and named.unit.kind == "money"
        return measure == self.principal(self.home(measure))

    def is_empty(self, field: Field | None) -> bool:
        return bool(field and field.blanks == self.catalog.entities[field.table].rows > 0)

    def is_age(self, field: Field | None) -> bool:
        return field is not None and "age" in field.short.split("_")

    def is_pay(self, measure: Expression) -> bool:
        return self.is_money(measure) and self.is_called(getattr(self.metric(measure), "label", ""), "wages")

    def is_better_lower(self, measure: Expression) -> bool:
        """Costs, waiting times and the share of orders that are cancelled are."""
        if (metric := self.metric(measure)) and metric.polarity != "neutral":
            return metric.polarity == "down"
        if isinstance(measure, Aggregation | Arithmetic):
            return self.is_better_lower(measure.of if isinstance(measure, Aggregation) else measure.left)
        tests = list(walk(getattr(measure, "part", measure), FieldTest))
        said = (
            [metric.label] if metric else [str(text) for t in tests for text in (t.field.partition(".")[2], *t.values)]
        )
        ills = (text for text in said if self.is_called(text, "ills") and "on time" not in " ".join(phrase_of(text)))
        denied = (text for text in said if _DENIED.match(text) and self.is_called(text, "merits"))
        return (any(ills) or any(denied)) != any(walk(measure, Not))

    def flag(self, field: Field) -> FieldTest | None:
        """For a column that says yes or no, the test that it says yes."""
        yes, no = ([v for v in field.values if v.casefold() in self.language.names[side]] for side in ("ayes", "noes"))
        if field.type == ColumnType.BOOLEAN:
            return FieldTest(field.name, values=(True,))
        if field.is_flag:
            return FieldTest(field.name, values=(1,))
        if sum(len(value) == 1 for value in field.values) > FEW // 2:  # Y and N are among its letters
            return None
        if yes:
            return FieldTest(field.name, values=tuple(yes)) if no or len(field.values) == len(yes) else None
        return FieldTest(field.name, "is_not", tuple(no)) if no and no[0][1:] else None

    def is_called(self, label: str, *kinds: str) -> bool:
        """Whether a label holds a word from one of these lists of `names` in the vocabulary."""
        roots = set(map(self.language.root, phrase_of(label)))
        return any(not roots.isdisjoint(self._lists[kind]) for kind in kinds)

    def head(self, label: str) -> str:
        """The word that says what they are: a sales rep is a rep, and an order line or an order id is of an order."""
        words = (
            word
            for word in reversed(phrase_of(label))
            if not self.is_called(word, "trailing", "identifiers", "endings")
        )
        return next((word for word in words if not self.language.is_participle(word)), label)

    def is_in(self, label: str, unit: str) -> bool:
        """Whether a column is a monthly amount, say, or a number of months."""
        periodic = self.language.meanings["Periodic"].get(unit, ())
        is_a_span = unit.endswith("s") and self.is_called(label, "traits") and not self.is_called(label, "units")
        return is_a_span or not {unit, unit.removesuffix("s"), *periodic}.isdisjoint(phrase_of(label))

    def key(self, members: MemberSet) -> str | None:
        """The field that tells them apart."""
        return members.field or (self.catalog.entities[members.table].key if members.table else None)

    def counter(self, members: MemberSet) -> Metric | None:
        """The catalog's own count of them. Customers that are known by name may be counted by their id."""
        if members.field is None:
            return self._counts.get(f"count({members.table})")
        own = self._counts.get(f"distinct({members.field})")
        return own or self._counts.get(f"distinct({members.field.removesuffix('_name')}_id)")

    def count_in(self, table: str) -> Field | None:
        """The column that says how many things a row stands for: "Number of loans", in a table of loans."""
        things = self.head(self.catalog.entities[table].label)
        names = ("count", f"number_of_{things}", f"no_of_{things}", f"num_{things}", things)
        fields = filter(None, (self.field(f"{table}.{name}") for name in names))
        return next((f for f in fields if f.role is Role.MEASURE and f.unit.kind != "money"), None)

    def rows(self, table: str) -> MemberSet:
        """What a rate or "most common" counts: a table's rows, or the orders that they are lines of."""
        entity = self.catalog.entities[table]
        keys = (MemberSet(table, f.name) for f in self.catalog.fields_of(table) if f.role is Role.KEY and not f.blanks)
        own = (key for key in keys if key.field not in self.references and (self.is_event(key) or self.is_row(key)))
        has_a_name = entity.key and not self.counter(MemberSet(table, entity.key))
        return MemberSet(table) if has_a_name else next(own, MemberSet(table))

    def called(self, kind: str, tables: Sequence[str]) -> MemberSet | None:
        """The table or field of such things, of the likeliest sort, that those tables can be told by."""
        near = dict.fromkeys(found for table in tables or self.catalog.entities for found in self.routes.lookups(table))
        fields = sorted((f for table in near for f in self.catalog.fields_of(table)), key=lambda f: f.role is Role.KEY)
        everyone = [
            *(MemberSet(table) for table in near),
            *(MemberSet(f.table, f.name) for f in fields if f.role is not Role.MEASURE),
        ]
        names = {members: (members.field or members.table).rpartition(".")[2].removesuffix("s") for members in everyone}
        return next(
            (
                m
                for word in self.language.names[kind]
                for m in everyone
                if names[m]
                in (word, f"{word}_name", f"{word}s_name", f"{word}_id", f"{m.table.partition('_')[0]}_{word}")
                or (kind == "managers" and names[m].endswith(f"_{word}"))
                or word in getattr(self.field(m.field), "synonyms", ())
            ),
            None,
        )

    def concept(self, concepts: Iterable[str], tables: Sequence[str] = ()) -> Quantity | None:
        """The first of these that the data has, and that can be told for those tables."""
        held = (metric for concept in concepts for metric in self.actuals if metric.concept == concept)
        return next((self.amount(m) for m in held if all(self.looks_up(m.tables[0], t) for t in tables)), None)

    def principal(self, table: str) -> Quantity | None:
        """The one amount whose header says no more than that it is each row's own: "Total claim amount" in claims."""
        entity, root = self.catalog.entities.get(table), self.language.root
        if entity is None:
            return None
        own = {root(word) for text in (entity.label, *entity.synonyms) for word in phrase_of(text)}
        plain = own | self._lists["amounts"] | {root(code) for code in map(str.lower, self.vocabulary.currencies)}
        fields = (f for f in self.catalog.fields_of(table) if f.role is Role.MEASURE and f.unit.kind != "count")
        fields = (f for f in fields if f.unit.kind == "money" or self.is_called(f.label, "worth"))
        amounts = [self.amount_in(f) for f in fields if plain.issuperset(map(root, phrase_of(f.label)))]
        return amounts[0] if len(amounts) == 1 and self.is_additive(amounts[0]) else None

    @property
    def statements(self) -> Sequence[str]:
        return self.catalog.books.statements if self.catalog.books else ()

    def has_balances(self, table: str) -> bool:
        return any(
            re.search(r"\b(closing|cumulative|open_at)\(", m.formula)
            for m in self.catalog.metrics.values()
            if table in m.tables
        )

    def is_of_purchases(self, table: str) -> bool:
        near = {metric.concept for metric in self.actuals if self.looks_up(table, metric.tables[0])}
        return "customers" not in near and not near.isdisjoint(("suppliers", "payables", "spend"))

    def is_of_sales(self, table: str) -> bool:
        """What was paid in such a table was paid to us."""
        near = {metric.concept for metric in self.actuals if self.looks_up(table, metric.tables[0])}
        has_buyers = any(self.is_called(other, "buyers") for other in self.routes.lookups(table))
        return (has_buyers or not near.isdisjoint(("customers", "revenue"))) and near.isdisjoint(("suppliers", "spend"))

    def units_of(self, wares: MemberSet) -> Quantity | None:
        """How many of such things were sold, if they are what is sold."""
        is_ware = wares.table and not (self.is_event(wares) or self.is_called(wares.field or wares.table, "people"))
        is_a_sale = wares.field and self.is_row(wares) and self.is_event(MemberSet(wares.table))
        return self.concept(["quantity"], [wares.table]) if is_ware and not (wares.unit or is_a_sale) else None

    def account(self, measure: Expression) -> str | None:
        """In a ledger or a list of spending, the field that says what each amount was for."""
        metric = self.metric(measure)
        if metric is None or metric.polarity != "down":
            return None
        fields = [f for f in self.catalog.fields_of(metric.tables[0]) if f.role in (Role.CATEGORY, Role.NAME)]
        named = (f for f in fields if "account" in phrase_of(f.label) and not self.is_called(f.label, "identifiers"))
        return next((f.name for f in named if not self.is_called(f.label, "kinds")), None)

    def dates(self, table: str, kind: str) -> list[Field]:
        fields = self.catalog.fields_of(table) if table else []
        return [field for field in fields if field.role is Role.TIME and self.is_called(field.label, kind)]

    def time(self, table: str) -> Field | None:
        """What dates a table's rows, if only a column of years."""
        years = (field for field in self.catalog.fields_of(table) if field.grain == "year" or field.short == "year")
        return self.field(self.catalog.entities[table].time) or next(years, None)

    def deadline(self, table: str) -> str | None:
        return next((field.name for field in self.dates(table, "prospective")), None)

    def is_per_row(self, measure: Expression, owner: MemberSet | None) -> bool:
        """Whether the figure is one value of each of them, with nothing to add up."""
        if not isinstance(measure, Quantity) or not measure.column:
            return False
        return owner is None or (self.is_row(owner) and self.looks_up(owner.table, measure.table))

    @cached_property
    def _by_column(self) -> dict[str, Quantity]:
        amounts = map(self.amount, reversed(list(self.catalog.metrics.values())))
        return {amount.column: amount for amount in amounts if amount.column}

    @cached_property
    def _counts(self) -> dict[str, Metric]:
        return {m.formula: m for m in self.actuals if m.formula.startswith(("count(", "distinct(")) and not m.filters}

    @cached_property
    def _lists(self) -> dict[str, set[str]]:
        return {kind: set(map(self.language.root, words)) for kind, words in self.language.names.items()}
