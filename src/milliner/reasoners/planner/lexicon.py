"""Every way in which a question may name the catalog's tables, fields and metrics."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, cached_property

from milliner.reasoners.planner.context import Context
from milliner.reasoners.planner.terms import Sense
from milliner.reasoners.planner.tokens import Phrase, phrase_of, root_of
from milliner.semantic.catalog import Entity, Field, Metric, Role
from milliner.semantic.formulas import names_in, parse_formula

# How far a wording is from a thing's own name, in the same unit as one join.
EXACT = 0.0
UNUSUAL = 0.02
SYNONYM = 0.2
BROADER = 0.25
ENDING = 0.3
NEXT_ENDING = 0.01
SHORTENED = 0.6
LOOSE = 3.0
EMPTY = 25.0

Wording = tuple[Phrase, float]


class Lexicon:
    def __init__(self, context: Context) -> None:
        self._context, self._language = context, context.language
        self._stems = cache(lambda text: self._language.stems(phrase_of(text)))
        self._senses: dict[Phrase, list[Sense]] = defaultdict(list)
        self._owners: dict[str, list[Wording]] = {}
        self._waiting: dict[str, list[Field]] = defaultdict(list)
        self._indexed: set[str] = set()
        actuals = [metric for metric in context.catalog.metrics.values() if not metric.scenario]
        self._usual = {metric.concept: metric for metric in reversed(actuals)}
        self._tables = {self._stems(name) for e in context.catalog.entities.values() for name in (e.name, e.label)}
        self._roles = self._roles_of_tables()
        for entity in context.catalog.entities.values():
            self._add_entity(entity)
        for metric in context.catalog.metrics.values():
            self._add_metric(metric)

    def senses(self, words: Phrase) -> tuple[Sense, ...]:
        stems = self._language.stems(words)
        found = self._look_up(stems)
        if not found and "of" in stems[1:-1] and words[:2] not in self._language.tags:
            cut = stems.index("of")
            head, tail = stems[:cut], stems[cut + 1 :]
            turned = self._look_up(tail + head)
            is_owner = any(sense.names_table for sense in self._look_up(tail))
            found = [s for s in turned if s.field and (s.field.role is Role.TIME or not is_owner)]
            found = found or (self._look_up(head + tail) if len(tail) > 1 else [])
        return tuple(found)

    def hinted(self, verb: str) -> tuple[Sense, ...]:
        """The fields that a verb points at: "hired" at a hire date, "founded" at a founder."""
        root, is_verb = root_of(verb), verb.endswith(("ed", "ing"))
        return tuple(
            Sense(field.table, field=field)
            for field in self._context.catalog.fields.values()
            if (is_verb or field.role is Role.TIME)
            and root in map(root_of, self._stems(field.label if field.role is Role.TIME else field.name))
        )

    def records(self, verb: str) -> bool:
        """Whether a table is named for a verb: claims for "claimed", but not shippers for "shipped"."""
        return any(table[-1:] in ((verb[:-1],), (verb[:-2],)) for table in self._tables)

    def measured_by(self, verb: str) -> tuple[Sense, ...]:
        """The figures that are named for a verb: "appropriated" for appropriations, "rated" for a rating."""
        root = root_of(verb)
        named = (phrase for phrase in self.words() if phrase.startswith(root) and root_of(phrase) == root)
        senses = (sense for word in sorted(named) for sense in self._look_up((word,)))
        return tuple(sense for sense in senses if sense.metric and sense.metric.unit.kind != "count")

    def words(self) -> set[str]:
        return {word for phrase in self._senses for word in phrase} | self._waiting.keys()

    def _add_entity(self, entity: Entity) -> None:
        names = list(self._named((entity.name, entity.label), entity.synonyms))
        names += self._broader_names(names) + self._roles[entity.name]
        members = self._repeated_members(entity)
        names = [(name, stretch) for name, stretch in names if name not in members]
        loose = [(self._stems(word), LOOSE) for word in self._language.rows]
        if len(entity.display) > 1:
            loose += _owned(names, [(self._stems(word), ENDING) for word in self._language.names])
        for phrase, stretch in _closest([*names, *loose]):
            if phrase[:1] not in self._language.grains:  # a table's name must not swallow "monthly" in "monthly sales"
                self._senses[phrase].append(Sense(entity.name, stretch, entity, names_table=stretch < ENDING))
        self._owners[entity.name] = names
        for field in (f for f in self._context.catalog.fields_of(entity.name) if f.name not in self._planned):
            wordings = (*self._named((field.short, field.label), field.synonyms), *self._generic(field, entity))
            for word in {word for phrase, _ in wordings for word in phrase}:
                self._waiting[word].append(field)

    @cached_property
    def _planned(self) -> set[str]:
        """A budget's column may be called "revenue" too, but answers only to the name of its plan."""
        entities = self._context.catalog.entities
        plans = (m for m in self._context.catalog.metrics.values() if m.plans and entities[m.tables[0]].scenario)
        return {name for plan in plans for name in names_in(parse_formula(plan.formula))}

    def _repeated_members(self, entity: Entity) -> set[Phrase]:
        """In a table called "orders" whose order id repeats, an order is no row: it is a value of that id."""
        keys = [f for f in self._context.catalog.fields_of(entity.name) if f.role is Role.KEY and not f.blanks]
        own = [key for key in keys if key.name not in self._context.references and entity.key is None]
        return {self._stems(key.label)[:-1] for key in own if (key.distinct or 0) < entity.rows}

    def _look_up(self, stems: Phrase) -> list[Sense]:
        """A field's many wordings are worked out only once a question uses one of its words."""
        for field in (field for word in stems for field in self._waiting.pop(word, ())):
            if field.name not in self._indexed:
                self._indexed.add(field.name)
                entity = self._context.catalog.entities[field.table]
                handicap = EMPTY if entity.rows and field.blanks == entity.rows else 0
                for phrase, stretch in _closest(self._field_wordings(field, entity, self._owners[field.table])):
                    self._senses[phrase].append(Sense(field.table, stretch + handicap, field=field))
        return self._senses.get(stems, [])

    def _roles_of_tables(self) -> dict[str, list[Wording]]:
        """A key called "account manager id" makes "account manager" a name for the table that it refers to."""
        roles = defaultdict(list)
        for key in map(self._context.catalog.fields.__getitem__, self._context.references):
            *role, ending = self._stems(key.label) or ("",)
            target = self._context.target(key)
            if role and ending in self._language.keys and target is not key and tuple(role) not in self._tables:
                roles[target.table].append((tuple(role), BROADER))
        return roles

    def _broader_names(self, names: list[Wording]) -> list[Wording]:
        """Financial transactions are also "transactions", and suppliers are also "companies"."""
        tails = {name[cut:] for name, stretch in names if stretch == EXACT for cut in range(len(name))}
        kinds = {(kind,) for kind, members in self._language.kinds.items() if tails & set(map(self._stems, members))}
        return [(name, BROADER) for name in sorted((tails | kinds) - self._tables)]

    def _add_metric(self, metric: Metric) -> None:
        concept = [metric.concept] if metric.concept and not metric.scenario else []
        is_usual = not concept or self._usual[concept[0]] is metric
        for phrase, stretch in _closest(self._named((metric.name, metric.label), (*metric.synonyms, *concept))):
            if not self._is_composed(phrase):
                self._senses[phrase].append(
                    Sense(metric.tables[0], stretch + (0 if is_usual else UNUSUAL), metric=metric)
                )

    def _is_composed(self, phrase: Phrase) -> bool:
        """ "Number of orders" and "average price" are left to the grammar, which sees whose orders and prices."""
        for cut in reversed(range(1, len(phrase))):
            if self._language.tags.get(phrase[:cut], set()) & {"count", "avg"}:
                return any(not sense.metric for sense in self._look_up(phrase[cut:]))
        return False

    def _field_wordings(self, field: Field, entity: Entity, owners: list[Wording]) -> list[Wording]:
        names = list(self._named((field.short, field.label), field.synonyms))
        names += [(other, stretch + SYNONYM) for name, stretch in names for other in self._rephrased(name)]
        wordings = [*names, *self._generic(field, entity)]
        for name, stretch in names:
            wordings += [(name[len(owner) :], stretch) for owner, _ in owners if name[: len(owner)] == owner]
            wordings += self._with_other_endings(name, stretch, field)
            wordings += self._shortened(name, field) if stretch == EXACT else []
        owners = [(owner, stretch) for owner, stretch in owners if owner[:1] not in self._language.grains]
        return _owned(owners, [(phrase, stretch) for phrase, stretch in wordings if phrase])

    def _rephrased(self, name: Phrase) -> Iterator[Phrase]:
        """A weight in kg is a weight, and a level of membership is a membership level."""
        plain = name
        while plain[1:] and (plain[-1] in self._language.units_of_measure or plain[-1] == "in" != name[-1]):
            plain = plain[:-1]
        if plain != name:
            yield plain
        if "of" in name[1:-1] and name[0] != "number":
            cut = name.index("of")
            yield name[cut + 1 :] + name[:cut]
        if name[1:] and name[-1].endswith("ed"):
            yield name[-1:] + name[:-1]

    def _named(self, names: Iterable[str], synonyms: Iterable[str]) -> Iterator[Wording]:
        for name in names:
            yield self._stems(name), EXACT
            yield ("".join(self._stems(name)),), SYNONYM
        yield from ((self._stems(synonym), SYNONYM) for synonym in synonyms)

    def _generic(self, field: Field, entity: Entity) -> list[Wording]:
        keys = self._language.keys if field.name == entity.key else ()
        keys += ("number",) if keys and field.short.endswith(("no", "num")) else ()
        lines = ("line", "line item") if field.name == entity.line else ()
        dates = self._language.dates if field.name == entity.time else ()
        names = self._language.names if entity.display == (field.name,) else ()
        return [(self._stems(word), ENDING) for word in (*keys, *names, *dates, *lines)]

    def _with_other_endings(self, name: Phrase, stretch: float, field: Field) -> list[Wording]:
        endings = self._language.endings
        if field.name in self._context.references:  # a destination airport is a destination
            return (
                [(name[:-1], stretch + SHORTENED)]
                if name[-1:] == self._stems(self._context.target(field).table)
                else []
            )
        if field.role in (Role.MEASURE, Role.TIME) or not name:
            return []
        if name[-1] in endings and self._language.tags.get(name[-2:-1], set()) & {"earliest", "latest"}:
            return []  # "employee last quarter" has no last name in it
        if name[-1] in endings:
            return [(name[:-1], stretch + ENDING + NEXT_ENDING * endings.index(name[-1]))]
        return [((*name, ending), stretch + SHORTENED) for ending in ("name", "number", "address") if ending in endings]

    def _shortened(self, name: Phrase, field: Field) -> list[Wording]:
        """A name without its leading words, unless they are more than adjectives: "units on order" is no order."""
        if name[:2] == ("number", "of"):
            return [(name[2:], LOOSE)]
        if any(self._language.tags.get((word,), set()) & {"of", "in", "per", "to"} for word in name):
            return []
        if name and name[-1].endswith("ed"):
            return []
        stretch = LOOSE if field.role is Role.MEASURE else SHORTENED
        tails = [(name[cut:], stretch) for cut in range(1, len(name))]
        return tails + [(bare, SHORTENED + far) for tail, _ in tails for bare, far in self._unended(tail, field)]

    def _unended(self, name: Phrase, field: Field) -> list[Wording]:
        """An order status code is a status."""
        is_category = field.role is Role.CATEGORY and name[1:] and name[-1] in self._language.endings
        return [(name[:-1], ENDING)] if is_category else []


def column_of(metric: Metric) -> str | None:
    """The field, or the arithmetic of fields, that a plain metric aggregates."""
    match = re.fullmatch(r"(?:sum|avg|closing|opening|distinct)\(((?:[^(),]|\([^()]*\))+)\)", metric.formula)
    return match[1] if match and not metric.filters else None


def _owned(owners: list[Wording], wordings: list[Wording]) -> list[Wording]:
    """Each wording alone, and after its table's name: "country", "customer country"."""
    return wordings + [
        (owner + name, min(far + stretch, SHORTENED)) for owner, far in owners for name, stretch in wordings
    ]


def _closest(wordings: Iterable[Wording]) -> Iterable[Wording]:
    return dict(sorted(wordings, key=lambda wording: -wording[1])).items()
