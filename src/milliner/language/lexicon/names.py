"""Binds a question's words to the names of tables, fields and metrics: whole, in part, or in other words."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from enum import IntEnum
from itertools import pairwise
from typing import NamedTuple

from milliner.language.schema import FEW, Schema
from milliner.language.tokens import Phrase, phrase_of
from milliner.naming import singular
from milliner.semantic.catalog import Entity, Field, Metric, Role

# What each departure from a thing's own name costs. Readings within parser.CLOSE of each other are rivals.
SYNONYM, OTHER_FORM, STAND_IN, CUT_SHORT = 0.2, 0.3, 0.55, 0.9
EXTRA_ENDING, TURNED = 0.3, 0.3
OMITTED = {
    "padding": 0.05, "owner": 0.05, "endings": 0.15, "kinds": 0.4, "modifier": 0.6, "identifiers": 0.7, "head": 0.9,
    "light": 0.9, "restrictive": 1.25,
}  # fmt: skip
FURTHER_MODIFIER = 0.1
FURTHEST = 1.7
SHADE = 0.65
"""How much further off than the nearest a name may be."""
SHORTEST_PART, FEWEST_WITH_A_PREFIX = 3, 3

_SCALE = re.compile(r"(?i)[ _(]+out[ _]of[ _]\d+\)?$")
"""A "rating out of 5" is a rating."""
_LINKS = ("prep", "per", "without", "as", "since")

Item = Entity | Field | Metric


class Strength(IntEnum):
    EXACT = 0
    """All of its name, in any inflection, but for words such as "USD" that say nothing."""
    PARTIAL = 1
    """A part of its name, or another word for it. Every other such binding of the words is a rival."""
    DOUBTFUL = 2
    """It may well mean something else, as "cost" may beside a cost centre. It must be confirmed."""


class Fit(NamedTuple):
    cost: float
    strength: Strength


class Binding(NamedTuple):
    item: Item
    cost: float
    strength: Strength


class CatalogName(NamedTuple):
    item: Item
    words: Phrase
    owner: Mapping[str, float]
    """The roots of what its table is called, which may be said or left out, and what it costs to say each."""
    cost: float
    owner_words: frozenset[str]


class NameIndex:
    def __init__(self, schema: Schema) -> None:
        self._schema, self._language = schema, schema.language
        self._lists = {kind: set(map(self._language.root, words)) for kind, words in self._language.names.items()}
        self._by_root: dict[str, list[CatalogName]] = defaultdict(list)
        self._last_match: tuple[Phrase, list[Binding]] = ((), [])
        self._variants: dict[str, dict[str, float]] = {}
        self._acronyms = set(schema.vocabulary.headers.get("acronym", ()))
        self.words: set[str] = set()
        catalog = schema.catalog
        labels = (phrase_of(entity.label.removesuffix(" rows")) for entity in catalog.entities.values())
        self._heads = Counter(self._language.root(word) for label in labels for word in label[-1:])
        keys = (self.split(field.label) for field in catalog.fields.values() if field.role is Role.KEY)
        self._identified = {words[0] for words in keys if words[1:] == ("id",)}
        """Beside a vehicle id, a vehicle is no vehicle type."""
        owners = {entity.name: self._owner(entity) for entity in catalog.entities.values()}
        for entity in catalog.entities.values():
            self._add(entity, (entity.name, entity.label), entity.synonyms, owners[entity.name])
        for field in catalog.fields.values():
            entity = catalog.entities[field.table]
            generic = {entity.key: "id", entity.time: "date", entity.line: "line item"}.get(field.name)
            generic = "name" if entity.display == (field.name,) else generic
            synonyms = (*field.synonyms, *filter(None, [generic]))
            self._add(field, (field.short, field.label), synonyms, owners[field.table])
        for metric in catalog.metrics.values():
            concept = [metric.concept] if metric.concept and not metric.scenario else []
            self._add(metric, (metric.name, metric.label), (*metric.synonyms, *concept), owners[metric.tables[0]])

    def match(self, said: Phrase) -> list[Binding]:
        """Each thing that these words may name, with how far they are from its name."""
        if (last := self._last_match)[0] != said:
            fits = [(name, fit) for name, fit in self._fits(said) if not self._hides_a_comparison(said, name)]
            last = self._last_match = (said, self._ranked(fits))
        return last[1]

    def holding(self, word: str) -> Iterator[tuple[CatalogName, float]]:
        """The names that have a form of this word in them, as a hire date has "hired"."""
        roots = {self._language.root(word): 0.0} if self._language.is_plural(word) else self._roots(word)
        for root, cost in roots.items():
            yield from ((name, cost + name.cost) for name in self._by_root.get(root, ()))

    def content(self, name: CatalogName) -> list[str]:
        """The words of a name that set it apart from others in its table."""
        return [word for word in name.words if self._kind(name, word) in ("modifier", "restrictive")]

    def split(self, text: str) -> Phrase:
        text = _SCALE.sub("", text)
        return tuple(self._expanded(word) for word in phrase_of(text) if word not in ("of", "the", "s", "(", ")"))

    def _hides_a_comparison(self, said: Phrase, name: CatalogName) -> bool:
        """Whatever a file is called, "budget vs actual" asks for the two figures and not for its rows."""
        compares = any(self._language.is_a(word, "versus") for word in said[1:-1])
        return compares and isinstance(name.item, Entity) and said[-1] != "rows"

    def _owner(self, entity: Entity) -> dict[str, float]:
        """An "order id" is that of the orders, before it is that of the order lines."""
        texts = [self.split(text) for text in (entity.name, entity.label, *entity.synonyms)]
        initials, key = "".join(word[0] for word in texts[1]), self._schema.field(entity.key)
        texts += [(initials,)] * bool(key and initials[1:] and self.split(key.label)[0] == initials)  # a PO's value
        others = self._heads.keys() - {self._language.root(words[-1]) for words in texts if words}
        roots = (self._language.root(w) for words in texts for w in words if not self._language.is_a(w, "Periodic"))
        return {root: OTHER_FORM * (root in others) for root in roots}

    def _add(self, item: Item, names: Sequence[str], synonyms: Sequence[str], owner: Mapping[str, float]) -> None:
        names = [name for name in names if "/" in name] or names  # "Price / Unit" is no price unit
        wordings = {self.split(text): SYNONYM for text in synonyms} | {self.split(text): 0.0 for text in names}
        wordings = {("".join(phrase_of(text)),): SYNONYM for text in (*names, *synonyms)} | wordings
        initials = ("".join(word[0] for word in words) for words in list(wordings) if words[2:])
        wordings = {(each,): SYNONYM for each in initials if each in self._acronyms} | wordings
        entity = self._schema.catalog.entities[_table(item)]
        called = frozenset(
            singular(w) for text in (entity.name, entity.label, *entity.synonyms) for w in self.split(text)
        )
        for words, cost in wordings.items():
            self.words.update(words)
            for root in set(map(self._language.root, words)):
                self._by_root[root].append(CatalogName(item, words, owner, cost, called))

    def _fits(self, said: Phrase) -> list[tuple[CatalogName, Fit]]:
        """A name that holds the very words comes before any that has others like them."""
        is_broken = any(word == "the" and not self._language.is_a(last, "prep") for last, word in pairwise(said))
        if is_broken or said[-1] in ("of", "the", "named") or (said[0] == "no" and said[1:2] != ("of",)):
            return []
        root = self._language.root
        said = (*said[:-2], said[-1]) if said[-2:-1] == ("in",) and root(said[-1]) in self._lists["units"] else said
        words = tuple(self._expanded(word) for word in said if word not in ("of", "the", "s"))
        pool = {id(n): n for word in words for each in self._roots(word) for n in self._by_root.get(each, ())}
        is_a_count, own = said[:2] in (("number", "of"), ("count", "of")), set(map(root, words))
        names = (n for n in pool.values() if not is_a_count or n.words[0] == words[0] or n.words[-1] == "count")
        names = (n for n in names if not n.cost or not own.isdisjoint(map(root, n.words)))
        fits = [(name, fit) for name in names if (fit := self._fit(words, name, is_turned="of" in said))]
        literal = [(name, fit) for name, fit in fits if own <= {*name.owner, *map(root, name.words)}]
        is_spelt = {id(name) for name, _ in literal if own <= set(map(root, name.words))}  # without its table's help
        if any(f.cost + n.cost < OMITTED["head" if id(n) in is_spelt else "modifier"] for n, f in literal):
            fits = [
                (name, fit if (name, fit) in literal else Fit(fit.cost + STAND_IN, Strength.DOUBTFUL))
                for name, fit in fits
            ]
        initials = "".join(word[0] for word in words) if words[2:] and said == words else ""
        joined = (
            self._by_root.get(initials if initials in self._acronyms else root("".join(said)), ()) if said[1:] else ()
        )
        return fits + [(name, Fit(0, Strength.EXACT)) for name in joined if not name.words[1:]]

    def _ranked(self, fits: Sequence[tuple[CatalogName, Fit]]) -> list[Binding]:
        """Beside an exact name, the others' distance counts threefold. With none, they stay close enough to be run."""
        least = min((fit for _, fit in fits), default=Fit(0, Strength.EXACT))
        weight = 3 if least.strength is Strength.EXACT else 1.5
        whole = {_table(name.item) for name, fit in fits if fit.cost == name.cost == 0 and not _is_a_count(name.item)}
        bindings = [
            Binding(
                name.item,
                least.cost + weight * (fit.cost - least.cost) + name.cost + _beside(name, fit, whole),
                fit.strength,
            )
            for name, fit in fits
            if fit.cost <= min(least.cost + SHADE, FURTHEST)
        ]
        return list({id(each.item): each for each in sorted(bindings, key=lambda each: -each.cost)}.values())

    def _expanded(self, word: str) -> str:
        is_initials = len(word) == len("POs") and word[-1] == "s" and word[:-1] in self.words
        word = word[:-1] if is_initials else word
        return self._schema.vocabulary.abbreviations.get(word, word)

    def _roots(self, word: str) -> dict[str, float]:
        """What the data may have in place of a word. The name of a table stands for nothing else."""
        if word not in self._variants:
            root, language = self._language.root, self._language
            held = self._by_root.get(root(word), ())
            is_a_table = any(isinstance(n.item, Entity) and root(n.words[-1]) == root(word) for n in held)
            others = [] if is_a_table else list(dict.fromkeys(map(root, language.stand_ins(word))))
            starts = (word[:cut] for cut in range(SHORTEST_PART, len(word) - 2))
            roots = {root(part): CUT_SHORT for part in starts if part in self.words and not self._schema.is_word(part)}
            others = [other for other in others if other in self._heads and language.is_plural(word)] or others
            roots |= {other: STAND_IN + place / 100 for place, other in enumerate(others)}
            self._variants[word] = roots | {root(word): 0.0}
        return self._variants[word]

    def _closeness(self, said: str, word: str) -> float | None:
        language = self._language
        cost = self._roots(said).get(language.root(word))
        if cost is not None and language.is_participle(word) and singular(said) in language.names["gerunds"]:
            return None  # a building is not the year built
        if cost and cost < CUT_SHORT:  # wages are pay, but not payments
            is_verb = language.is_participle(word) and not said.endswith("s")
            return cost if is_verb or not {word, singular(word)}.isdisjoint(language.stand_ins(said)) else None
        if (
            cost == 0
            and _is_a_doer(language.base(said)) != _is_a_doer(language.base(word))
            and "ed" not in (said[-2:], word[-2:])
        ):
            return None  # a training is no trainer
        if cost == 0 and said.endswith("ive") != word.endswith("ive") and "ity" in (said[-3:], word[-3:]):
            return None  # what is active is no activity
        if cost == 0 and language.base(said) == "person" != language.base(singular(word)):
            return None  # nor are people a personality
        forms = [language.base(each).rstrip("s").rstrip("eiy") for each in (said, word)]
        return OTHER_FORM if cost == 0 and forms[0] != forms[1] and forms[0].rstrip("s") != forms[1] else cost

    def _fit(self, said: Phrase, name: CatalogName, *, is_turned: bool) -> Fit | None:
        """Each word that is said must be a word of the name, the name of its table, or an ending that it may have."""
        cost, places = 0.0, list[int]()
        for at, word in enumerate(said):
            free = ((self._closeness(word, own), n) for n, own in enumerate(name.words) if n not in places)
            best = min(((near, n) for near, n in free if near is not None), default=None)
            owning = (near + name.owner[other] for other, near in self._roots(word).items() if other in name.owner)
            as_owner = min(owning, default=None)
            if best and not (best[0] > 0 and as_owner == 0 and at < len(said) - 1):
                cost, places = cost + best[0], [*places, best[1]]
            elif as_owner is not None and not places and not is_turned and self._may_own(word, name.item):
                cost += as_owner
            elif places and at == len(said) - 1 and self._takes_ending(name, self._language.root(word)):
                cost += EXTRA_ENDING
            else:
                return None
        is_slight = len(places) < len(name.words) and all(self._is_slight(name.words[place]) for place in places)
        if is_slight or (is_turned and self._is_owned(said, name)):
            return None
        unsaid = self._unsaid(name, places, is_plural=said[-1].endswith("s")) if places else None
        if unsaid is None:
            return None
        if name.words[-1] == "title" and "endings" in unsaid and self._schema.is_called(said[-1], "people", "persons"):
            return None  # nor are people their job titles
        is_a_thing = self._is_a_thing(said[-1]) or self._schema.is_called(said[-1], "persons")
        if "kinds" in unsaid and is_a_thing and self._language.is_plural(said[-1]):
            return None  # customers are not customer types
        is_doubtful = self._is_doubtful(said[-1], name.item, unsaid, is_reworded=cost >= STAND_IN)
        is_uncounted = name.words[0] == "number" and 0 not in places and not _is_a_count(name.item)
        is_doubtful |= said[-1] == "units" and name.words[-1] == "unit" and "modifier" in unsaid  # a business unit
        is_doubtful |= is_uncounted and not self._language.is_plural(said[-1])  # a rating is no number of ratings
        cost += TURNED * (places != sorted(places) and not is_turned) + _price(unsaid)
        return Fit(cost, Strength.DOUBTFUL if is_doubtful else Strength(cost > OTHER_FORM))

    def _may_own(self, word: str, item: Item) -> bool:
        """The "invoiced amount" is the invoices' amount, but "inspected sites" are not all the sites."""
        is_an_amount = isinstance(item, Metric) or getattr(item, "role", None) is Role.MEASURE
        is_an_amount = is_an_amount and not _is_a_count(item)
        label = self._schema.catalog.entities[_table(item)].label
        if is_an_amount and self._schema.is_called(word, "stocks") and self._schema.is_called(label, "flows"):
            return False  # what moved is not what is in stock
        if word.endswith("ive") and word not in phrase_of(label):
            return False  # "active projects" are not those in a log of activity
        is_a_state = self._language.is_participle(word) and not word.endswith("ing")
        return not self._language.is_plural(word) and (is_an_amount or not is_a_state)

    def _is_doubtful(self, word: str, item: Item, unsaid: Sequence[str], *, is_reworded: bool) -> bool:
        """One weak step is taken, and two are not. Nor is a name without its head, unless it is of a yes or a no.

        Profit, or a customer, is a thing in itself, and no short way to say "profit source" or "customer type".
        """
        is_shortened = not {"modifier", "kinds", "head", "light"}.isdisjoint(unsaid)
        is_empty = "identifiers" in unsaid and self._language.root(word) in self._lists["endings"]
        if "restrictive" in unsaid or (is_shortened and (is_reworded or is_empty)):
            return True
        if "head" in unsaid:
            return not (isinstance(item, Field) and self._schema.flag(item))
        if isinstance(item, Field) and self._schema.flag(item) and "modifier" in unsaid:
            return word.endswith("ing") and word not in phrase_of(item.label)  # "viewing" is not a live view
        if "light" in unsaid:
            return "modifier" in unsaid or self._is_a_thing(word) or singular(word) in self._schema.concept_words
        return "kinds" in unsaid and self._is_a_thing(word)

    def _is_owned(self, said: Phrase, name: CatalogName) -> bool:
        """In "the name of the store that…", the store is a phrase of its own, which the rest describes."""
        item, root = name.item, self._language.root
        if self._language.is_plural(said[0]) and root(said[-1]) in self._lists["types"]:
            return True  # "templates of the type" are not types
        is_an_amount = item.role is Role.MEASURE if isinstance(item, Field) else isinstance(item, Metric)
        if not _is_a_count(item) and (is_an_amount or "of" in phrase_of(item.label)):
            return False
        is_a_table = singular(said[-1]) in name.owner_words and self._heads[root(said[-1])] > 0
        return is_a_table and root(said[0]) not in self._lists["types"] and said[0] != name.words[0] * _is_a_count(item)

    def _is_a_currency(self, root: str) -> bool:
        """Where amounts are in several currencies, one of them picks rows."""
        return root in self._lists["money"] and any(e.currency for e in self._schema.catalog.entities.values())

    def _is_of_a_table(self, word: str) -> bool:
        return self._language.root(word) in self._lists["tabular"] | self._lists["padding"]

    def _is_slight(self, word: str) -> bool:
        """As "flag" and "by" are, in a name."""
        return self._language.root(word) in self._lists["padding"] or self._language.is_a(word, "by", "with")

    def _is_a_thing(self, word: str) -> bool:
        return self._schema.is_called(word, "people", "events", "holdings") or singular(word) in self._identified

    def _takes_ending(self, name: CatalogName, root: str) -> bool:
        """ "Contract type" is the contract, "phone number" the phone, and "tenure months" the tenure."""
        if not isinstance(name.item, Field) or name.item.role is Role.TIME:
            return False
        last = self._language.root(name.words[-1])
        if name.item.role is Role.MEASURE:
            is_timed = root == "time" and last in self._lists["units"]
            is_a_size = root in self._lists["weights"] and name.item.unit.kind == "money"
            is_a_unit = root in self._lists["units"] and name.item.unit.kind != "ratio"
            is_a_length = self._schema.is_called(name.item.label, "traits", "lengths")  # overtime may be hours or pay
            is_a_unit = is_a_unit and not (is_a_size or self._is_a_currency(root))
            is_a_unit = is_a_unit and (is_a_length or root not in self._lists["spans"])
            return is_a_unit or root == "score" or is_timed
        if root in self._lists["identifiers"]:
            is_bare_key = name.item.role is Role.KEY and last not in self._lists["identifiers"] | self._lists["endings"]
            return is_bare_key or (name.item.role is Role.TEXT and last in self._lists["numbered"])
        others = (phrase_of(field.label) for field in self._schema.catalog.fields_of(name.item.table))
        if root in self._lists["kinds"] and any(tuple(map(self._language.root, words)) == (root,) for words in others):
            return False  # beside a column of categories, the campaign category is not the campaign
        is_kind = root in self._lists["kinds"] and name.item.role is Role.CATEGORY
        is_ended = last in self._lists["endings"] | self._lists["identifiers"]
        return is_kind or (root in self._lists["endings"] and not is_ended)

    def _unsaid(self, name: CatalogName, places: Sequence[int], *, is_plural: bool) -> list[str] | None:
        """What kind of word each unsaid one is, or None if the rest cannot stand for the name.

        "Units on order" is no order, nor "profit before tax" a tax.
        """
        item, size = name.item, len(name.words)
        unsaid = [n for n in range(size) if n not in places]
        if not unsaid:
            return []
        links = (n for n, word in enumerate(name.words) if n and self._language.is_a(word, *_LINKS))
        link, kinds = next(links, size), [self._kind(name, word) for word in name.words]
        core = [n for n in range(link) if kinds[n] in ("modifier", "restrictive", "owner")]
        plain = [n for n in range(link) if not self._is_a_verb(name, n)]
        nouns = [n for n in core if n in plain]
        head = (nouns or core or plain or [link - 1])[-1]
        is_stateless = (
            isinstance(item, Field) and self._schema.flag(item) and any(name.words[n].endswith("ed") for n in unsaid)
        )
        if is_stateless and (is_plural or kinds[places[0]] == "owner" or self._is_a_prefix(name)):
            return None  # not every call is a "call abandoned"
        is_light = self._language.root(name.words[head]) in self._lists["light"] and min(places) < link
        is_a_range = (
            unsaid == [size - 1]
            and singular(name.words[-1]) == "type"
            and not self._heads[self._language.root(name.words[0])]
        )
        if isinstance(item, Entity) and (
            (is_a_range and item.display) or all(self._is_of_a_table(name.words[n]) for n in unsaid)
        ):
            return ["endings"]  # users, in a table of user profiles
        if (
            name.cost
            or (min(places) >= link and (core or is_plural))
            or (is_plural and max(places) < head and not (is_light or name.words[head] == "amount"))
        ):
            return None
        if not isinstance(item, Field) and (head in unsaid or link < size or max(places) < link - 1 > head):
            return None
        if isinstance(item, Field) and all(kinds[n] == "owner" for n in places) and self._is_named_as_table(item):
            return None
        is_headless = head in unsaid and kinds[head] != "owner" and not set(core).isdisjoint(places)
        is_headless = is_headless or min(places) >= link
        if is_headless and len(places) == 1 and self._is_a_prefix(name):
            return None
        as_head = "light" if is_light else "head"
        return [as_head if n == head and is_headless else self._omitted(name, n, kinds[n], link) for n in unsaid]

    def _is_a_verb(self, name: CatalogName, place: int) -> bool:
        """The head of "room type reserved" is not its last word, nor is that of "emails sent"."""
        follows_things = place > 0 and self._language.is_plural(name.words[place - 1])
        return name.words[place].endswith("ed") or (
            follows_things and name.words[place] in self._language.names["participles"]
        )

    def _omitted(self, name: CatalogName, place: int, kind: str, link: int) -> str:
        word = name.words[place]
        if word == "average" and isinstance(name.item, Metric):
            return "restrictive"
        if word == "date":
            return "modifier"
        if place == link:
            return "padding"
        if isinstance(name.item, Entity) and kind != "padding":
            head = name.words[-1 - (name.words[-1] == "rows" and len(name.words) > 1)]
            return "endings" if self._heads[self._language.root(head)] == 1 else "modifier"
        return "modifier" if kind == "owner" and (place > link or isinstance(name.item, Metric)) else kind

    def _kind(self, name: CatalogName, word: str) -> str:
        """A unit, or a leading "number of", says nothing of what an amount is. Of a category it is the whole point."""
        root, field = self._language.root(word), name.item if isinstance(name.item, Field) else None
        is_an_amount = not isinstance(name.item, Entity) and (field is None or field.role is Role.MEASURE)
        if is_an_amount and (not word.isalpha() or root in self._lists["units"] or word == name.words[0] == "number"):
            return "padding"
        is_a_state = (
            getattr(name.item, "concept", None) and self._language.is_participle(word) and word == name.words[0]
        )
        if is_an_amount and (is_a_state or root in self._lists["restrictive"]) and root not in name.owner:
            return "restrictive"
        if is_an_amount and word.endswith("ed") and self._language.is_a(word, "link", "using"):  # hours "logged"
            return "padding"
        if (word, "time") in pairwise(name.words) and word == "on":
            return "restrictive"
        kinds = ("padding", "endings", "identifiers", *(["kinds"] if field and field.role is Role.CATEGORY else []))
        found = next((kind for kind in kinds if root in self._lists[kind]), None)
        return found or ("owner" if singular(word) in name.owner_words else "modifier")

    def _is_a_prefix(self, name: CatalogName) -> bool:
        """A word that starts several headers, as "incident" may, is what they are of. It is none of them."""
        held = (n for n in self._by_root[self._language.root(name.words[0])] if n.words[0] == name.words[0])
        fields = {n.item.name for n in held if isinstance(n.item, Field) and n.item.table == _table(name.item)}
        return len(fields) >= FEWEST_WITH_A_PREFIX

    def _is_named_as_table(self, field: Field) -> bool:
        """In a table of customers, "customer" is a row. In "orders" whose order id repeats, an order is that id."""
        if field.role is Role.MEASURE:
            return False
        entity = self._schema.catalog.entities[field.table]
        is_another = field.role in (Role.KEY, Role.CATEGORY, Role.NAME) and field.name not in self._schema.references
        is_a_kind = (
            field.role is Role.CATEGORY and 0 < len(field.values) <= FEW and field.short.endswith(("_code", "_status"))
        )
        is_whole = is_a_kind or (len(self.split(entity.label)) == 1 and entity.key is not None)
        return is_whole or not is_another or field.name in (*entity.display, entity.key)


def _price(unsaid: Sequence[str]) -> float:
    """Two unsaid words say little more against a name than one does."""
    modifiers = unsaid.count("modifier")
    rest = sum(OMITTED[kind] for kind in unsaid if kind != "modifier")
    return rest + (OMITTED["modifier"] + FURTHER_MODIFIER * (modifiers - 1) if modifiers else 0)


def _beside(name: CatalogName, fit: Fit, whole: set[str]) -> float:
    """Beside a column called Variance, "Variance %" is something else."""
    return STAND_IN if fit.cost and isinstance(name.item, Field | Metric) and _table(name.item) in whole else 0


def _is_a_doer(word: str) -> bool:
    return singular(word).endswith(("er", "or", "al"))


def _is_a_count(item: Item) -> bool:
    return isinstance(item, Metric) and item.formula.startswith(("count(", "distinct("))


def _table(item: Item) -> str:
    return item.name if isinstance(item, Entity) else item.table if isinstance(item, Field) else item.tables[0]
