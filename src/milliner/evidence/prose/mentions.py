"""Finds what a sentence names: metrics, members, periods, numbers, slots, and the words that relate them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from decimal import Decimal
from functools import cache, cached_property

from milliner.evidence.artifacts import Grid
from milliner.evidence.collection import Evidence, short_name
from milliner.evidence.formats import format_member
from milliner.evidence.prose.glossaries import ForeignGlossary
from milliner.evidence.prose.words import SLOT, Keys, Word, is_name, keys_of, number_in, plain, stem, words_in
from milliner.semantic.calendars import MONTHS, Calendar, Period
from milliner.semantic.catalog import Catalog, Match
from milliner.semantic.periods import parse_period
from milliner.semantic.vocabulary import Concept

LONGEST_NAME = 14
LONGEST_PERIOD = 9
LONGEST_REQUEST = 600
UNMARKED = ("neutral", "unwelcome")
"""Word lists that are looked up by themselves, and leave a word of a sentence as unknown as it was."""
MONTH = "|".join(dict.fromkeys(name[:cut] for name in MONTHS for cut in (None, 4, 3)))
DATED = re.compile(rf"\b(?:{MONTH}|[QH][1-4]|FY ?\d+|(?:19|20)\d\d|(?i:week|month|quarter|year|half|day|ytd)s?)\b")
YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)|FY ?\d\d")
UNANCHORED = re.compile(rf"(?:(?:\d\d?(?:st|nd|rd|th)? )?(?:{MONTH})|[QH][1-4]|(?i:\w+ (?:quarter|half)))\b")
RELATIVE = re.compile(r"\b(?:last|this|next|past|current|to date|ytd)\b", re.IGNORECASE)
Members = Mapping[Keys, set[tuple[str, str]]]
"""By name: each one's dimension, and how it is written."""


@dataclass(frozen=True)
class Mention:
    """A run of words. One that is nothing known has no kinds."""

    text: str
    keys: Keys
    start: int
    end: int
    kinds: frozenset[str] = frozenset()
    """ "slot", "metric", "member", "dimension", "period", "number", or the word lists that hold it."""
    metrics: frozenset[Keys] = frozenset()
    """The label of each metric that it may name."""
    is_count: bool = False
    dimensions: frozenset[str] = frozenset()
    """Those that it is a member of."""

    def has(self, *kinds: str) -> bool:
        return not self.kinds.isdisjoint(kinds)

    @property
    def is_unknown(self) -> bool:
        return not self.kinds and self.text.isalpha()

    @property
    def number(self) -> Decimal | None:
        spelled = (Decimal(kind) for kind in self.kinds if kind.isdigit())
        return next(spelled, number_in(self.keys[0]) if self.has("number") else None)


@dataclass(frozen=True)
class Terms:
    """All that a sentence can be read with. Without a catalog, only the evidence's own names are known."""

    evidence: Evidence
    words: Mapping[str, Sequence[str]]
    concepts: Mapping[str, Concept]
    today: date
    request: str = ""
    catalog: Catalog | None = None
    values: Sequence[Match] = field(default_factory=tuple)
    """Values of the data that the text holds."""
    cited_labels: frozenset[str] = frozenset()
    cited_members: frozenset[str] = frozenset()
    cited_dimensions: frozenset[str] = frozenset()
    language: ForeignGlossary | None = None
    """The sentence's, if it is not English and has a glossary."""

    @cached_property
    def asked(self) -> list[Mention]:
        return mentions_in(self.request[-LONGEST_REQUEST:], self)

    @cached_property
    def kinds(self) -> Mapping[Keys, frozenset[str]]:
        return _by_phrase(tuple((kind, tuple(phrases)) for kind, phrases in self.words.items() if kind not in UNMARKED))

    def kinds_in(self, keys: Keys) -> set[str]:
        runs = (keys[start : start + length] for start in range(len(keys)) for length in (1, 2, 3))
        return {kind for run in runs for kind in self.kinds.get(run, ())}

    @cached_property
    def metrics(self) -> Mapping[Keys, set[tuple[Keys, bool]]]:
        """By name: each metric's label, and whether it is a count. A metric's own name outranks another's synonym."""
        measures = (m for grid in self.evidence.grids for m in grid.measures if self._is_in_play(m.label))
        held = [(m.label, m.label, m.unit.kind, m.synonyms) for m in measures]
        listed = self.catalog.metrics.values() if self.catalog else ()
        own, alike = defaultdict(set), defaultdict(set)
        concepts = [
            ({*map(keys_of, (c.label, *c.words))}, {*map(keys_of, c.headers)}, c) for c in self.concepts.values()
        ]
        for label, name, unit, synonyms in {*held, *((m.label, m.name, m.unit.kind, m.synonyms) for m in listed)}:
            metric = (keys_of(label), unit == "count")
            for keys in (metric[0], *[keys_of(name)] * name.isidentifier()):
                own[keys].add(metric)
            shared = (keys for words, headers, _ in concepts if metric[0] in words | headers for keys in words)
            for keys in (*map(keys_of, synonyms), *shared):
                alike[keys].add(metric)
        absent = {keys: {(keys_of(c.label), c.unit == "count")} for words, _, c in concepts for keys in words}
        return absent | alike | own

    def _is_in_play(self, label: str) -> bool:
        """Another result's "Highest revenue in 2025" must not swallow those words of this sentence."""
        return label in self.cited_labels or not (self.kinds_in(keys_of(label)) or YEAR.search(label))

    @cached_property
    def dimensions(self) -> set[Keys]:
        headings = (heading for grid in self.evidence.grids for heading in grid.dimensions)
        names = {keys_of(name) for heading in headings for name in (heading.label, short_name(heading.name))}
        return names | {keys[:-1] for keys in names if keys[1:] and keys[-1] in ("name", "id")}

    @cached_property
    def held_labels(self) -> set[Keys]:
        """Of the metrics that the evidence or the catalog has."""
        listed = (metric.label for metric in (self.catalog.metrics.values() if self.catalog else ()))
        return set(map(keys_of, (*listed, *(m.label for grid in self.evidence.grids for m in grid.measures))))

    @cached_property
    def held_dimensions(self) -> set[str]:
        return {plain(dimension) for grid in self.evidence.grids for dimension, _ in _members_of(grid)}

    @cached_property
    def data_words(self) -> set[str]:
        """The stems of what the catalog calls its tables and fields."""
        names = (*self.catalog.fields, *self.catalog.metrics) if self.catalog else ()
        return {stem(key) for name in names for key in keys_of(name)}

    @cached_property
    def labelled_periods(self) -> Mapping[Keys, Period]:
        return {keys_of(grid.period.label): grid.period for grid in self.evidence.grids if grid.period}

    def period(self, text: str, year: int | None = None) -> Period | None:
        """`year` completes a phrase that has none, such as "March"."""
        calendar = self.catalog.calendar if self.catalog else Calendar()
        is_open = year and UNANCHORED.match(text) and not (YEAR.search(text) or RELATIVE.search(text))
        phrase = re.sub(r"\b(?:through|until|and)\b", "to", f"{text} {year}" if is_open else text)
        return self.labelled_periods.get(keys_of(phrase)) or parse_period(phrase, self.today, calendar)

    def members_in(self, text: str) -> Members:
        listed = self.catalog.fields.values() if self.catalog else ()
        known = {
            *(pair for grid in self.evidence.grids for pair in _members_of(grid)),
            *((each.label, value) for each in listed for value in each.values),
            *((self.catalog.fields[m.field].label, m.value) for m in self.values if self.catalog and m.exact),
        }
        folded, members = plain(text), defaultdict(set)
        for dimension, name in known:
            if name.strip() and plain(name.split()[0]).split(".")[0][:4] in folded:
                members[keys_of(name)].add((plain(dimension), name))
        return members


def mentions_in(text: str, terms: Terms) -> list[Mention]:
    """The longest reading at each place. Those of one length are kept together."""
    words, members = words_in(text), terms.members_in(text)
    found: list[Mention] = []
    place = 0
    while place < len(words):
        runs = (words[place : place + length] for length in range(min(LONGEST_NAME, len(words) - place), 0, -1))
        readings = (_read(run, text, terms, members, words[max(place - 1, 0) : place + len(run) + 1]) for run in runs)
        found.append(next(mention for mention in readings if mention.kinds or mention.end == words[place].end))
        place = sum(word.end <= found[-1].end for word in words)
    return found


def _read(run: Sequence[Word], text: str, terms: Terms, members: Members, around: Sequence[Word]) -> Mention:
    """In another language, a name of the data stands as it is written. Any other word is read as its English one."""
    written = Mention(text[run[0].start : run[-1].end], tuple(word.key for word in run), run[0].start, run[-1].end)
    found = _recognised(written, terms, members, around)
    if terms.language is None or found.has("member") or (found.has("metric") and len(run) > 1):
        return found
    if found.has("metric") and any(written.keys[0] in keys_of(label) for label in terms.cited_labels):
        return found
    english = terms.language.english(written.text)
    if english is None and len(run) > 1:
        dated = terms.language.word_for_word(written.text)
        english = dated if _is_period(replace(written, text=dated, keys=keys_of(dated)), terms) else None
    if english is None:
        return found
    return _recognised(replace(written, text=english, keys=keys_of(english)), terms, {}, around)


def _recognised(mention: Mention, terms: Terms, members: Members, around: Sequence[Word]) -> Mention:
    keys, written = mention.keys, mention.text
    if SLOT.fullmatch(written):
        return replace(mention, kinds=frozenset({"slot"}))
    kinds, metrics = set(terms.kinds.get(keys, ())), terms.metrics.get(keys, set())
    is_common = bool(kinds or metrics or keys in terms.dimensions)
    dimensions = {
        dimension
        for dimension, name in members.get(keys, ())
        if _is_written_as(name, mention, is_common and not _is_cited(name, mention, bool(metrics), terms))
        and (
            is_name(name)
            or (" " in name and name in terms.cited_members)
            or _is_numbered(mention, dimension, around, terms)
        )
    }
    is_cited = any(name in terms.cited_members for _, name in members.get(keys, ()))
    if dimensions and metrics and is_cited and terms.cited_labels.isdisjoint(n for _, n in members[keys]):
        metrics = {
            metric for metric in metrics if metric[0] in map(keys_of, terms.cited_labels)
        }  # The Sales department
    elif not (is_cited or dimensions & terms.held_dimensions) and (metrics or _is_plain_english(mention, members)):
        dimensions = set()  # Some column has that value, but no result is split or filtered by it.
    is_period = "earlier" not in kinds and _is_period(mention, terms)
    if is_period or (dimensions and not metrics):
        kinds = set()
    named = {"metric": metrics, "member": dimensions, "dimension": keys in terms.dimensions, "period": is_period}
    kinds.update(kind for kind, is_so in named.items() if is_so)
    if metrics and keys[-1] == "loss" and "profit" not in keys:
        kinds.update(terms.kinds[keys[-1:]])  # A "net loss" names the profit, and says that it is negative.
    if not kinds and len(keys) == 1 and number_in(keys[0]) is not None:
        kinds.add("number")
    return replace(
        mention,
        kinds=frozenset(kinds),
        metrics=frozenset(label for label, _ in metrics),
        is_count=all(is_count for _, is_count in metrics),
        dimensions=frozenset(dimensions),
    )


def _is_cited(name: str, mention: Mention, is_a_metric: bool, terms: Terms) -> bool:
    """A cited member is meant even if it is an everyday word too, unless that is a small one, such as "No"."""
    return name in terms.cited_members and (mention.text == name if is_a_metric else len(name) > len("Other"))


def _is_plain_english(mention: Mention, members: Members) -> bool:
    """ "A saving" is not the account called Savings."""
    return mention.text.islower() and all(plain(name) != mention.text for _, name in members.get(mention.keys, ()))


def _is_written_as(name: str, mention: Mention, is_common: bool) -> bool:
    """A member that is also an everyday word, such as "Up" or "No", counts only with its capital, and not in front."""
    if not is_common:
        return len(name) > len("us") or mention.text == name
    return mention.text == name and not name.islower() and (mention.start > 0 or len(name) > len("Other"))


def _is_numbered(mention: Mention, dimension: str, around: Sequence[Word], terms: Terms) -> bool:
    """ "Store 12", a year or, where cited lines are numbered, "at 20%"."""
    is_a_level = "level" in terms.kinds.get((around[0].key,), ()) and dimension in terms.cited_dimensions
    return is_a_level or bool(YEAR.fullmatch(mention.text)) or any(word.key in keys_of(dimension) for word in around)


def _is_period(mention: Mention, terms: Terms) -> bool:
    if mention.keys in terms.labelled_periods:
        return True
    edges = (terms.kinds.get((key,), frozenset()) for key in (mention.keys[0], mention.keys[-1]))
    if (
        any(kinds & {"preposition", "break", "article", "until", "since"} for kinds in edges)
        or not mention.keys[-1][-1].isalnum()
    ):
        return False
    is_likely = len(mention.keys) <= LONGEST_PERIOD and DATED.search(mention.text) and "and" not in mention.keys
    return bool(is_likely and terms.period(mention.text, terms.today.year))


def _members_of(grid: Grid) -> Iterator[tuple[str, str]]:
    for place, heading in enumerate(grid.dimensions):
        held = () if heading.captions else {line.members[place] for line in grid.lines}
        yield from ((heading.label, format_member(member, heading)) for member in held)
    for each in grid.lineage.query.define if grid.lineage.query else ():
        named = (wanted for wanted in each.filters if wanted.op == "is")
        yield from (
            (short_name(f.field).replace("_", " "), v)
            for f in named
            for v in f.values
            if isinstance(v, str) and not YEAR.match(v)
        )
    for condition in grid.conditions:
        dimension, _, values = re.sub(" is not ", " is ", condition).partition(" is ")
        if values[:1].isupper():
            yield from ((dimension, value) for value in re.split(", | or ", values))


@cache
def _by_phrase(lists: tuple[tuple[str, tuple[str, ...]], ...]) -> Mapping[Keys, frozenset[str]]:
    kinds: dict[Keys, frozenset[str]] = defaultdict(frozenset)
    for kind, phrases in lists:
        for phrase in phrases:
            kinds[keys_of(phrase)] |= {kind}
    return dict(kinds)
