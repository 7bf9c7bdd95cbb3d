"""Matches a question's words with the names of tables, fields and metrics: whole, in part, or in other words."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from milliner.language.schema import Schema
from milliner.language.tokens import Phrase, phrase_of
from milliner.naming import singular
from milliner.semantic.catalog import Entity, Field, Metric, Role

# What each departure from a thing's own name costs. Readings within parser.CLOSE of each other are rivals.
SYNONYM = 0.2
OTHER_FORM = 0.3
STAND_IN = 0.55
EXTRA_ENDING = 0.3
NO_ENDING = 0.15
NO_IDENTIFIER = 0.7
NO_MODIFIER = 0.6
NO_HEAD = 0.9
FURTHEST, NEVER = 1.4, 9.0
SHADE = 0.65
"""How much further off than the nearest a name may be. The difference then counts threefold."""
SHORTEST_PART = 3

Item = Entity | Field | Metric


class CatalogName(NamedTuple):
    item: Item
    words: Phrase
    owner: frozenset[str]
    """The roots of what its table is called, which may be said or left out."""
    cost: float


class NameIndex:
    def __init__(self, schema: Schema) -> None:
        self._schema, self._language = schema, schema.language
        self._lists = {kind: set(map(self._language.root, words)) for kind, words in self._language.names.items()}
        self._by_root: dict[str, list[CatalogName]] = defaultdict(list)
        self._last_match: tuple[Phrase, list[tuple[Item, float]]] = ((), [])
        self._variants: dict[str, dict[str, float]] = {}
        catalog = schema.catalog
        self._pieces = self._language.known.union(*(phrase_of(name) for name in catalog.entities))
        self.words: set[str] = set()
        owners = {}
        for entity in catalog.entities.values():
            self._add(entity, (entity.name, entity.label), entity.synonyms, frozenset())
            said = (word for text in (entity.name, entity.label, *entity.synonyms) for word in self.split(text))
            owners[entity.name] = frozenset(
                self._language.root(word) for word in said if not self._language.is_a(word, "Periodic")
            )
        for field in catalog.fields.values():
            entity = catalog.entities[field.table]
            generic = {entity.key: "id", entity.time: "date", entity.line: "line item"}.get(field.name)
            generic = "name" if entity.display == (field.name,) else generic
            synonyms = (*field.synonyms, *filter(None, [generic]))
            self._add(field, (field.short, field.label), synonyms, owners[field.table])
        for metric in catalog.metrics.values():
            concept = [metric.concept] if metric.concept and not metric.scenario else []
            self._add(metric, (metric.name, metric.label), (*metric.synonyms, *concept), owners[metric.tables[0]])

    def match(self, said: Phrase) -> list[tuple[Item, float]]:
        """Each thing that these words may name, with how far they are from its name."""
        if (last := self._last_match)[0] != said:
            last = self._last_match = (said, self._match(said))
        return last[1]

    def _match(self, said: Phrase) -> list[tuple[Item, float]]:
        words, joined = tuple(self._expanded(word) for word in said if word not in ("of", "the", "s")), "".join(said)
        if said[0] == "no" and said[1:2] != ("of",):
            return []
        is_a_count = said[:2] in (("number", "of"), ("count", "of"))
        pool = {id(n): n for word in words for root in self._roots(word) for n in self._by_root.get(root, ())}
        scored = [
            (self._distance(words, n, "of" in said), n)
            for n in pool.values()
            if not is_a_count or words[0] in n.words[:1] or n.words[-1] == "count"
        ]
        scored += [(0, n) for n in self._by_root.get(self._language.root(joined), ()) if said[1:] and not n.words[1:]]
        own = set(map(self._language.root, words))
        scored = [
            (cost, n)
            for cost, n in scored
            if not n.cost or not own.isdisjoint(map(self._language.root, n.words)) or not cost
        ]
        literal = {
            (cost, id(n))
            for cost, n in scored
            if cost + n.cost < NO_HEAD and own <= n.owner.union(map(self._language.root, n.words))
        }
        scored = [(cost + STAND_IN * bool(literal and (cost, id(n)) not in literal), n) for cost, n in scored]
        least = min((cost for cost, _ in scored), default=0)
        near = [(3 * cost - 2 * least + n.cost, n.item) for cost, n in scored if cost <= min(least + SHADE, FURTHEST)]
        return list({id(item): (item, cost) for cost, item in sorted(near, key=lambda pair: -pair[0])}.values())

    def holding(self, word: str) -> Iterator[tuple[CatalogName, float]]:
        """The names that have a form of this word in them, as a hire date has "hired"."""
        for root, cost in self._roots(word).items():
            yield from ((name, cost + name.cost) for name in self._by_root.get(root, ()))

    def split(self, text: str) -> Phrase:
        words = (
            part for word in phrase_of(text) if word not in ("of", "the", "s", "(", ")") for part in self._parts(word)
        )
        return tuple(map(self._expanded, words))

    def _add(self, item: Item, names: Sequence[str], synonyms: Sequence[str], owner: frozenset[str]) -> None:
        wordings = {self.split(text): SYNONYM for text in synonyms} | {self.split(text): 0.0 for text in names}
        wordings = {("".join(phrase_of(text)),): SYNONYM for text in (*names, *synonyms)} | wordings
        for words, cost in wordings.items():
            self.words.update(words)
            for root in set(map(self._language.root, words)):
                self._by_root[root].append(CatalogName(item, words, owner, cost))

    def _expanded(self, word: str) -> str:
        word = (
            word[:-1] if len(word) == SHORTEST_PART and word[-1] == "s" and word[:-1] in self.words else word
        )  # "POs"
        return self._schema.vocabulary.abbreviations.get(word, word)

    def _parts(self, word: str) -> Phrase:
        """A header whose words run together, such as "countrycode"."""
        if word in self._pieces or word.removesuffix("s") in self._pieces:
            return (word,)
        for cut in range(len(word) - 2, SHORTEST_PART - 1, -1):
            head, tail = word[:cut], word[cut:]
            is_ending = tail in self._language.names["endings"] or tail in ("id", "date")
            is_word = len(tail) > SHORTEST_PART and tail.removesuffix("s") in self._pieces
            if (is_ending or is_word) and (self._expanded(head) in self._pieces or tail in ("name", "code")):
                return head, tail
        return (word,)

    def _roots(self, word: str) -> dict[str, float]:
        if word not in self._variants:
            root = self._language.root
            named = (
                n
                for n in self._by_root.get(root(word), ())
                if isinstance(n.item, Entity) and root(n.words[-1]) == root(word)
            )
            others = [] if any(named) else list(dict.fromkeys(map(root, self._language.stand_ins(word))))
            cut_short = (word[:cut] for cut in range(SHORTEST_PART, len(word) - 2))
            roots = {root(part): NO_HEAD for part in cut_short if part in self.words and part not in self._pieces}
            roots |= {other: STAND_IN + place / 100 for place, other in enumerate(others)}
            self._variants[word] = roots | {root(word): 0.0}
        return self._variants[word]

    def _closeness(self, said: str, word: str) -> float | None:
        cost = self._roots(said).get(self._language.root(word))
        if (
            cost
            and cost < NO_HEAD
            and singular(word) not in self._language.stand_ins(said)
            and not (self._language.is_participle(word) and not said.endswith("s"))
        ):
            return None  # wages are pay, but not payments
        forms = [self._language.irregular.get(each, each).rstrip("s").rstrip("eiy") for each in (said, word)]
        return OTHER_FORM if cost == 0 and forms[0] != forms[1] and forms[0].rstrip("s") != forms[1] else cost

    def _distance(self, said: Phrase, name: CatalogName, is_turned: bool) -> float:
        root, cost, places = self._language.root, 0.0, list[int]()
        for at, word in enumerate(said):
            free = ((self._closeness(word, own), n) for n, own in enumerate(name.words) if n not in places)
            best = min(((near, n) for near, n in free if near is not None), default=None)
            as_owner = min((near for other, near in self._roots(word).items() if other in name.owner), default=None)
            if best and not (best[0] > 0 and as_owner == 0 and at < len(said) - 1):
                cost, places = cost + best[0], [*places, best[1]]
            elif as_owner is not None and not places and not is_turned and not word.endswith("s"):
                cost += as_owner
            elif places and at == len(said) - 1 and self._takes_ending(name, root(word)):
                cost += EXTRA_ENDING
            else:
                return NEVER
        turned = OTHER_FORM * (places != sorted(places) and not is_turned)
        return cost + turned + self._omissions(name, places, said[-1].endswith("s")) if places else NEVER

    def _takes_ending(self, name: CatalogName, root: str) -> bool:
        """ "Contract type" is the contract, and "tenure months" the tenure."""
        if not isinstance(name.item, Field) or name.item.role is Role.TIME:
            return False
        if name.item.role is Role.MEASURE:
            return (
                root in self._lists["units"]
                or root == "score"
                or (root == "time" and self._language.root(name.words[-1]) in self._lists["units"])
            )
        is_kind = root in self._lists["kinds"] and name.item.role is Role.CATEGORY
        is_ended = self._language.root(name.words[-1]) in self._lists["endings"] | self._lists["identifiers"]
        return is_kind or (root in self._lists["endings"] and not is_ended)

    def _omissions(self, name: CatalogName, places: Sequence[int], is_plural: bool) -> float:
        """What the unsaid words of a name cost. "Units on order" is no order, nor "profit before tax" a tax."""
        roots, item = [self._language.root(word) for word in name.words], name.item
        unsaid = [n for n in range(len(roots)) if n not in places]
        link = next(
            (n for n, word in enumerate(name.words) if n and self._language.is_a(word, "prep", "per", "without")),
            len(roots),
        )
        core = [n for n in range(link) if self._kind(roots[n]) is None]
        head = core[-1] if core else link - 1
        is_only_owner = (
            all(roots[n] in name.owner for n in places) and isinstance(item, Field) and set(places) <= set(core)
        )
        if not unsaid:
            return 0
        if name.cost or (min(places) >= link and core) or (is_plural and head in unsaid):
            return NEVER
        if not isinstance(item, Field) and (
            head in unsaid or link < len(roots) or (isinstance(item, Metric) and head < link - 1)
        ):
            return NO_HEAD + NO_MODIFIER if isinstance(item, Entity) else NEVER
        if (
            is_only_owner
            and isinstance(item, Field)
            and item.role is not Role.MEASURE
            and self._is_named_as_table(item)
        ):
            return NEVER
        prices = {"units": 0.05, "padding": 0.05, "endings": NO_ENDING, "identifiers": NO_IDENTIFIER, None: NO_MODIFIER}
        return sum(
            NO_MODIFIER
            if roots[n] == "date"
            or (isinstance(item, Entity) and self._kind(roots[n]) != "padding")
            or (roots[n] == "averag" and isinstance(item, Metric))
            else 0.05
            if n == link or (roots[n] in name.owner and isinstance(item, Field) and n < link)
            else NO_HEAD
            if n == head and set(core) & set(places)
            else prices[self._kind(roots[n])]
            for n in unsaid
        )

    def _kind(self, root: str) -> str | None:
        return next(
            (kind for kind in ("units", "padding", "endings", "identifiers") if root in self._lists[kind]), None
        )

    def _is_named_as_table(self, field: Field) -> bool:
        """In a table of customers, "customer" is a row. In "orders" whose order id repeats, an order is that id."""
        entity = self._schema.catalog.entities[field.table]
        is_another = field.role in (Role.KEY, Role.CATEGORY, Role.NAME) and field.name not in self._schema.references
        is_whole = len(self.split(entity.label)) == 1 and entity.key is not None
        return is_whole or not is_another or field.name in entity.display
