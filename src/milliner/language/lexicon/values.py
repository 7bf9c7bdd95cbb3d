"""The values of the data that a question's words are, are part of, or nearly are."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from milliner.language.schema import FEW, Schema
from milliner.language.tokens import Phrase, phrase_of
from milliner.language.tree import FieldTest, MemberSet
from milliner.naming import singular
from milliner.semantic.calendars import MONTHS, Period
from milliner.semantic.catalog import Field, Match, Role
from milliner.semantic.search import holds_phrase

OTHER_NUMBER, OTHER_NAME, DERIVED, PART, STAND_IN, NEAR = 0.1, 0.2, 0.4, 0.6, 0.7, 0.8
ROLES = {Role.NAME: 0.0, Role.CATEGORY: 0.02, Role.KEY: 0.1}
"""A name or a category is likelier to be meant than free text that happens to be the same."""
LONGEST_PART, LONGEST_CODE, FEWEST_CODES = 3, 3, 4
FEWEST_IN_A_FAMILY = 3
_SEGMENT = re.compile(r"\s[-–]\s|[/(:,]")
SHORTEST_SLIP, SHORTEST_CHANGED, LONG_WORD = 4, 6, 9


class ValueMatch(NamedTuple):
    test: FieldTest
    cost: float
    unsure: bool = False
    """The words may well mean something else, so the user must confirm it."""


@lru_cache(maxsize=65_536)
def plain(text: str) -> Phrase:
    return tuple(word for word in phrase_of(text) if any(map(str.isalnum, word)) and word != "and")


def _form(said: Phrase, held: Phrase) -> float:
    """ "Engineers" are not quite "Engineering"."""
    typed, meant = "".join(said), "".join(held)
    return 0 if meant.endswith(typed) else OTHER_NUMBER if singular(typed) == singular(meant) else DERIVED


def _holds(value: str, words: Phrase) -> bool:
    """As they were said, and not by their stems alone: supporters are not "Refugee Support"."""
    return set(map(singular, words)) <= set(map(singular, plain(value)))


@lru_cache(maxsize=16)
def _by_name(entries: tuple[str, ...]) -> dict[Phrase, list[Phrase]]:
    """From each name in a list of codes to all the names of the same thing, the codes still in capitals."""
    groups = [[tuple((n if n.isupper() else n.lower()).split()) for n in entry.split("/")] for entry in entries]
    return {tuple(map(str.lower, name)): group for group in groups for name in group}


def _items(field: Field) -> list[str]:
    """Where each cell lists several things, such as add-ons or toppings, those that are no part of another."""
    cells = [[item.strip() for item in re.split(r"[,;|]", value)] for value in field.values]
    items = list(dict.fromkeys(item for cell in cells for item in cell if item))
    if not 3 * sum(len(cell) > 1 for cell in cells) > len(cells) > len(items) / 3:
        return []
    if not any(cell[0] in other[1:] for cell in cells[:FEW] for other in cells):
        return []  # the parts of "Austin, Texas" keep their places
    return [item for item in items if not any(item.casefold() in other.casefold() for other in items if other != item)]


def is_slip(typed: str, meant: str) -> bool:
    """One slip of the keyboard, or two in a long word. A short word with another letter in it is another word."""
    from rapidfuzz.distance import OSA

    is_derived = typed[:-2].startswith(meant) or meant[:-2].startswith(typed)  # a contractor is no contract
    if len(typed) < SHORTEST_SLIP or is_derived or any(map(str.isdigit, typed)):
        return False
    is_changed = len(typed) == len(meant) and sorted(typed) != sorted(meant)
    allowed = 0 if is_changed and len(typed) < SHORTEST_CHANGED else 1 + (min(len(typed), len(meant)) >= LONG_WORD)
    singled = re.sub(r"(.)\1", r"\1", meant) if len(meant) >= LONG_WORD else meant
    return any(OSA.distance(typed, each, score_cutoff=allowed) <= allowed for each in (meant, singled))


class ValueIndex:
    def __init__(self, schema: Schema) -> None:
        self._schema, self._language = schema, schema.language
        self._wholes: dict[Phrase, list[tuple[Field, str]]] = defaultdict(list)
        self._parts: dict[Phrase, list[tuple[Field, str]]] = defaultdict(list)
        self._aliases: dict[Phrase, list[tuple[Field, str]]] = defaultdict(list)
        self._initials: dict[str, list[tuple[Field, str]]] = defaultdict(list)
        self._items: dict[Phrase, list[FieldTest]] = defaultdict(list)
        self._codes = [_by_name(entries) for entries in self._language.codes.values()]
        self.words: set[str] = set()
        for field in schema.catalog.fields.values():
            for value in field.values:
                self._add(field, value)
            self._add_aliases(field)
            for item in _items(field):
                self._items[self._roots(plain(item))].append(FieldTest(field.name, "contains", (item,)))

    def exact(self, words: Phrase, matches: Iterable[Match]) -> list[ValueMatch]:
        """Whatever their case, number or punctuation; "6100 - Rent" is also "rent"."""
        fields, said = self._schema.catalog.fields, plain(" ".join(words))
        searched = [(fields[m.field], m.value) for m in matches if m.exact and plain(m.phrase) == said]
        pairs = [*searched, *self._wholes.get(self._roots(said), ())]
        pairs += self._wholes.get(self._roots(("".join(said),)), ()) if said[1:] and not pairs else ()  # "e-wallet"
        narratives = {field.name for field, _ in pairs if field.is_narrative}
        pairs += [(f, v) for f, v in self._parts.get(self._roots(said), ()) if f.name in narratives and _holds(v, said)]
        found = self._grouped(pairs, 0)
        found = [each._replace(cost=each.cost + _form(said, plain(str(each.test.values[0])))) for each in found]
        found = [each for each in found if each.cost < DERIVED] or found
        items = {test.field: ValueMatch(test, OTHER_NUMBER) for test in self._items.get(self._roots(said), ())}
        return [
            *items.values(),
            *(self._as_search(m, str(m.test.values[0])) for m in found if m.test.field not in items),
        ]

    def by_other_names(self, words: Phrase, *, is_capitalised: bool) -> list[ValueMatch]:
        """ "Texas" is "TX", "German" is "Germany", and "LA" is "Los Angeles". "IN" is a code, and "in" is not."""
        is_code = is_capitalised or not self._language.is_common(words[0])
        pairs = self._aliases.get(words) or (self._aliases.get((words[0].upper(), *words[1:]), []) if is_code else [])
        initials = self._initials.get("".join(words).replace("&", ""), []) if is_capitalised else []
        guesses = [
            found._replace(unsure=len(initials) > 1) for pair in initials for found in self._grouped([pair], NEAR)
        ]
        return self._grouped(pairs, OTHER_NAME) or guesses

    def with_their_codes(self, found: list[ValueMatch], words: Phrase) -> list[ValueMatch]:
        """One column may hold both "Female" and "F", or both "Texas" and "TX"."""
        codes = self._aliases.get(words, ())

        def widened(test: FieldTest) -> FieldTest:
            others = (value for field, value in codes if field.name == test.field and test.op == "is")
            return replace(test, values=tuple(dict.fromkeys((*test.values, *others))))

        return [each._replace(test=widened(each.test)) for each in found]

    def partial(self, words: Phrase, *, of_names: bool, is_verb: bool) -> list[ValueMatch]:
        """ "Won" is "Closed Won", and "closed" is that and "Closed Lost". Part of a name is one name, never several."""
        pairs = self._parts.get(self._roots(words), [])
        pairs = [
            (field, value) for field, value in pairs if _holds(value, words) or (is_verb and self._is_status(field))
        ]
        told = self._grouped((pair for pair in pairs if pair[0].is_narrative), PART) if of_names else []
        pairs = [pair for pair in pairs if not (told and pair[0].is_narrative)]
        kinds = [(field, value) for field, value in pairs if len(field.values) <= FEW and self._is_of_kinds(field)]
        named = [found for pair in pairs if of_names and pair not in kinds for found in self._grouped([pair], NEAR)]
        fields = self._schema.catalog.fields
        some = [f for f in self._grouped(kinds, PART) if len(f.test.values) < len(fields[f.test.field].values)]
        sure = [found._replace(unsure=not self._picks_out(words, found.test)) for found in (*some, *named)]
        return [*told, *self._families(words, named), *sure]

    def _families(self, words: Phrase, named: Iterable[ValueMatch]) -> Iterator[ValueMatch]:
        """ "Newsletters" may be all of "Newsletter 1" to "Newsletter 12". That is a rival to each of them."""
        text = " ".join((*words[:-1], singular(words[-1])))
        counts = Counter(each.test.field for each in named if holds_phrase(str(each.test.values[0]), text))
        for name in (name for name, count in counts.items() if count >= FEWEST_IN_A_FAMILY):
            field = self._schema.catalog.fields[name]
            if not self._schema.is_called(self._schema.head(field.table), "people", "persons"):
                yield ValueMatch(FieldTest(name, "contains", (text,)), STAND_IN + ROLES.get(field.role, PART))

    def alike(self, word: str) -> list[ValueMatch]:
        """A status in other words, as "finished" is "Completed". Any other value in other words is only offered."""
        others = [] if self._schema.is_called(word, "people", "events") else self._language.stand_ins(word)
        pairs = [
            (field, value)
            for other in others
            for field, value in self._wholes.get(self._roots((other,)), ())
            if self._is_status(field) or _holds(value, (other,))
        ]
        fields = self._schema.catalog.fields
        found = self._grouped(pairs, STAND_IN) or self._grouped(self._starting(word), NEAR)
        is_a_state = pairs and not self._language.is_plural(word)  # "repairs" are not the state of being in for one
        return [each._replace(unsure=not (is_a_state and self._is_status(fields[each.test.field]))) for each in found]

    def months(self, period: Period) -> list[ValueMatch]:
        """Where a table has months but no year, "Q1" is three values."""
        names = [
            MONTHS[each.start.month - 1].lower()
            for each in self._schema.catalog.calendar.periods_between(period.start, period.last, "month")
        ]
        pairs = [
            pair
            for name in names
            for said in dict.fromkeys((name, name[:3]))
            for pair in self._wholes.get(self._roots((said,)), ())
        ]
        undated = [(field, value) for field, value in pairs if not self._schema.catalog.entities[field.table].time]
        return self._grouped(undated, 0) if period.grain in ("month", "quarter") else []

    def near(self, words: Phrase, matches: Iterable[Match]) -> Iterator[ValueMatch]:
        fields = self._schema.catalog.fields
        found = [
            each
            for match in matches
            if not match.exact and plain(match.phrase) == words
            if not (fields[match.field].is_narrative and holds_phrase(match.value, match.phrase.rstrip("?!.")))
            for each in self._grouped([(fields[match.field], match.value)], NEAR)
        ]
        yield from (*self._families(words, found), *found)

    def within(self, words: Phrase, matches: Iterable[Match]) -> list[ValueMatch]:
        """A name among the other words of a statement's descriptions, where those are too many to list."""
        fields = self._schema.catalog.fields
        held = (m for m in matches if plain(m.phrase) == words and holds_phrase(m.value, m.phrase))
        names = {m.field: m.phrase for m in held if fields[m.field].is_narrative and not fields[m.field].values}
        return [ValueMatch(FieldTest(field, "contains", (name,)), PART) for field, name in names.items()]

    def _as_search(self, found: ValueMatch, text: str) -> ValueMatch:
        field = self._schema.catalog.fields[found.test.field]
        is_search = field.is_narrative and not field.values and len(text) > LONGEST_CODE
        return found._replace(test=FieldTest(field.name, "contains", (text,))) if is_search else found

    def _is_of_kinds(self, field: Field) -> bool:
        """Categories are kinds, even where a table of their own lists them by name."""
        table = self._schema.catalog.entities[field.table].label
        is_listed = field.role is Role.NAME and self._schema.is_called(self._schema.head(table), "types")
        return is_listed or not self._schema.is_thing(MemberSet(field.table, field.name))

    def _is_status(self, field: Field) -> bool:
        return self._schema.is_called(field.label, "statuses")

    def _picks_out(self, words: Phrase, test: FieldTest) -> bool:
        """The first words of a value, or a word that several share, say which is meant. Its last word alone names a
        wider thing: not every car is a "Parked Car"."""
        field, [first, *others] = self._schema.catalog.fields[test.field], map(str, test.values)
        is_partial, says_so = (self._schema.is_called(word, "partly") for word in (first.split()[0], words[0]))
        if is_partial and not (says_so or others):
            return False  # not all that was returned is a "Partial return"
        if others or words[1:] or self._is_status(field) or self._schema.is_thing(MemberSet(field.table, field.name)):
            return True
        if self._is_in_a_header(words[0]):
            return False
        segments = [self._roots(plain(part)) for part in _SEGMENT.split(first)]
        if self._roots(words) in segments:  # "low", in "P4 - Low"
            return True
        is_first = any(segment[:1] == self._roots(words) for segment in segments)
        return (
            not self._language.is_common(words[0])
            if is_first
            else not (self._schema.is_word(words[0]) or words[0].endswith("ing"))
        )

    def named_alike(self, word: str) -> list[Field]:
        """The columns whose every value has this word in it."""
        holding = Counter(
            field.name for field, value in self._parts.get(self._roots((word,)), ()) if _holds(value, (word,))
        )
        fields = (self._schema.catalog.fields[name] for name in holding)
        return [field for field in fields if holding[field.name] == len(field.values) > 1]

    def names_the_rows(self, word: str) -> bool:
        """In a table of exports, "exports" are not the firms with Export in their names, nor are people Personal."""
        labels = (phrase_of(entity.label) for entity in self._schema.catalog.entities.values())
        is_a_table = any(singular(word) in map(singular, label) for label in labels) and not self._schema.catalog.books
        return (is_a_table and not self._language.is_participle(word)) or word in ("people", "staff")

    def _is_in_a_header(self, word: str) -> bool:
        """Beside an ad start date, "ads" are the rows, and not Google Ads."""
        return any(singular(word) in phrase_of(field.label) for field in self._schema.catalog.fields.values())

    def _starting(self, word: str) -> list[tuple[Field, str]]:
        """ "Tech" may be short for "Technology"."""
        is_short = len(word) >= SHORTEST_SLIP and not self._schema.is_word(word)
        held = (pairs for roots, pairs in self._wholes.items() if is_short and roots and roots[0][:-2].startswith(word))
        return [(field, value) for pairs in held for field, value in pairs if len(field.values) <= FEW]

    def _add_aliases(self, field: Field) -> None:
        """CA is Canada among countries and California among states, so a column takes the list that has most of it."""
        held = [(value, plain(value)) for value in field.values]
        codes = max(self._codes, key=lambda codes: sum(words in codes for _, words in held), default={})
        known = [(value, codes[words]) for value, words in held if words in codes]
        is_told = len(known) >= FEWEST_CODES or any(len(value) > LONGEST_CODE for value, _ in known)
        if (is_told or self._schema.is_called(field.label, "coded")) and 2 * len(known) >= len(held):
            for value, names in known:
                for name in names:
                    self._aliases[name].append((field, value))

    def _add(self, field: Field, value: str) -> None:
        words = plain(value)
        roots = self._roots(words)
        self._wholes[roots].append((field, value))
        if words[2:] and all(len(word) == 1 for word in words):  # P.A.Y.E.
            self._wholes[self._roots(("".join(words),))].append((field, value))
        if words[1:] and all(word.isalpha() for word in words):
            self._initials["".join(word[0] for word in words)].append((field, value))
        if words[1:] and words[0].isdecimal() and not words[1].isdecimal() and len(words[0]) > LONGEST_PART:
            self._wholes[roots[1:]].append((field, value))
        is_named = field.role in (Role.CATEGORY, Role.NAME) or field.is_narrative
        if is_named and words[:1] not in (("no",), ("not",), ("non",)):
            self.words.update(words)
            runs = {roots[at : at + size] for size in range(1, LONGEST_PART + 1) for at in range(len(roots))}
            for run in runs - {roots}:
                self._parts[run].append((field, value))

    def _roots(self, words: Phrase) -> Phrase:
        return tuple(map(self._language.root, words))

    def _grouped(self, pairs: Iterable[tuple[Field, str]], cost: float) -> list[ValueMatch]:
        by_field: dict[str, dict[str, None]] = defaultdict(dict)
        for field, value in pairs:
            by_field[field.name][value] = None
        fields = self._schema.catalog.fields
        return [
            ValueMatch(FieldTest(name, values=tuple(values)), cost + ROLES.get(fields[name].role, PART))
            for name, values in by_field.items()
        ]
