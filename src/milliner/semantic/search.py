"""Finds what the words of a question refer to: values in the data, and metrics and fields in the catalog."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from itertools import groupby

from milliner.naming import Phrase, runs_of, stems_of
from milliner.semantic.catalog import Catalog, Field, Match, Metric, Role
from milliner.sources.statements import Statements, union
from milliner.sources.tables import ColumnType, Data

LONGEST_PHRASE = 12
MOST_WORDS = 120
_MOST_CANDIDATES = 100
_MOST_SUGGESTIONS = 8
_MOST_CLUES = 12
_SHORTEST_CLUE = 4
_LONGEST_NEAR_PHRASE = 4
_NEARLY = 0.8
_SWAPPED = 2
_MANY_ROWS = 200_000
_CODE = re.compile(r"\S*(?:\d|[A-Z]{3})\S*")
"""Among so many rows, a column of ids is read only for a word that looks like one."""
_QUOTED = re.compile(r"\"([^\"]+)\"|“([^”]+)”|‘([^’]+)’|(?<!\w)'(.+?)'(?!\w)")
_POSSESSIVE = re.compile(r"['’]s$")
_EDGES = "\"'“”‘’?!.,;:()[]"


def find_values(text: str, catalog: Catalog, data: Data) -> tuple[Match, ...]:
    """Phrases that are a value of a text field, ignoring case and spaces; then phrases that nearly are."""
    phrases = _phrases(text)
    loose = _unnamed(phrases, catalog)
    values = _all_candidates(phrases, _clues(loose), catalog, data)
    exact = [
        Match(phrase=phrases[key], field=field, value=value)
        for field, value in values
        if (key := _fold(value)) in phrases
    ]
    found = {word for match in exact for word in stems_of(match.phrase)}
    unmatched = [phrase for phrase in loose if not found.issuperset(stems_of(phrase))]
    matched = {match.value for match in exact}
    within = _within_narratives(loose, [pair for pair in values if catalog.fields[pair[0]].is_narrative], catalog)
    unmatched = [phrase for phrase in unmatched if all(match.phrase != phrase for match in within)]
    return (*exact, *within, *_near_misses(unmatched, [pair for pair in values if pair[1] not in matched]))


def holds_phrase(text: str, phrase: str) -> bool:
    return re.search(rf"(?<![^\W\d]){re.escape(phrase)}(?![^\W\d])", text, re.IGNORECASE) is not None


def _within_narratives(phrases: Sequence[str], values: Sequence[tuple[str, str]], catalog: Catalog) -> list[Match]:
    """For each phrase, one description that holds it, from each field that lists no values."""
    found = {
        (phrase, field): Match(phrase=phrase, field=field, value=value, exact=False)
        for field, value in reversed(values)
        for phrase in (() if catalog.fields[field].values else phrases)
        if phrase.lower() in value.lower() and holds_phrase(value, phrase)
    }
    return list(found.values())


def search_catalog(text: str, catalog: Catalog, limit: int) -> list[Metric | Field]:
    """Most relevant first. A rare word counts for more than a common one, and a whole name for more than a part."""
    asked = stems_of(text)[:MOST_WORDS]
    items: list[Metric | Field] = [*catalog.metrics.values(), *catalog.fields.values()]
    described = [(item, _names(item), _setting(item, catalog)) for item in items]
    holders = Counter(word for _, names, setting in described for word in setting.union(*names).intersection(asked))
    weights = {word: math.log(1 + len(items) / count) for word, count in holders.items()}
    runs = set(runs_of(asked))
    scored = [(_score(names, setting, weights, runs), item) for item, names, setting in described]
    return [item for score, item in sorted(scored, key=lambda pair: -pair[0])[:limit] if score]


def _fold(text: str) -> str:
    return "".join(text.lower().split())


def _phrases(text: str) -> dict[str, str]:
    """Every run of words and every quotation, with and without the punctuation around it, by its folded form."""
    words = text.replace("\0", " ").split()[:MOST_WORDS]
    runs = [
        " ".join(words[start:end])
        for start in range(len(words))
        for end in range(start + 1, min(start + LONGEST_PHRASE, len(words)) + 1)
    ]
    quoted = ["".join(groups) for groups in _QUOTED.findall(" ".join(words))]
    forms = (form for run in quoted + runs for form in _trimmed(run))
    return {_fold(form): form for form in reversed(list(forms)) if form.strip()}


def _trimmed(run: str) -> tuple[str, ...]:
    bare = run.strip(_EDGES)
    return bare, _POSSESSIVE.sub("", bare), run.rstrip("?!,;:"), run.rstrip("?!.,;:"), run


def _unnamed(phrases: Mapping[str, str], catalog: Catalog) -> list[str]:
    """Short phrases that the catalog's own names do not explain, and so may be mistyped values."""
    items: list[Metric | Field] = [*catalog.metrics.values(), *catalog.fields.values()]
    named = {word for item in items for name in _names(item) for word in name}
    named.update(word for table in catalog.entities for word in stems_of(table))
    short = (p for p in phrases.values() if p == p.strip(_EDGES) and len(p.split()) <= _LONGEST_NEAR_PHRASE)
    long_enough = (p for p in short if len(p) >= _SHORTEST_CLUE - p.isupper())
    return [p for p in long_enough if not p.isdigit() and not named.issuperset(stems_of(p))]


def _clues(phrases: Iterable[str]) -> list[str]:
    """How each word starts and ends, since one slip leaves one of them whole. Capitalised words come first."""
    words = sorted((phrase for phrase in phrases if phrase.isalpha()), key=lambda word: (word.islower(), -len(word)))
    ends = (end.lower() for word in words for end in (word[:_SHORTEST_CLUE], word[-_SHORTEST_CLUE:]))
    return list(dict.fromkeys(ends))[:_MOST_CLUES]


def _all_candidates(
    phrases: Mapping[str, str], clues: Sequence[str], catalog: Catalog, data: Data
) -> list[tuple[str, str]]:
    """The books repeat the ledger's parties in several fields, which are read only if one of those may be meant."""
    texts = [field for field in catalog.fields.values() if field.type == ColumnType.TEXT and not field.secret]
    repeats = [f for f in texts if catalog.books and not f.values and catalog.books.repeats_parties(f.name)]

    def among(fields: Sequence[Field]) -> list[tuple[str, str]]:
        tables = groupby(sorted(fields, key=lambda field: places[field.table]), key=lambda field: field.table)
        return [pair for table, own in tables for pair in _candidates(table, list(own), phrases, clues, catalog, data)]

    places = {table: place for place, table in enumerate(catalog.entities)}
    found = among([field for field in texts if field not in repeats])
    return found + among(repeats) if any(field.endswith(".party") for field, _ in found) else found


def _candidates(
    table: str, fields: Sequence[Field], phrases: Mapping[str, str], clues: Sequence[str], catalog: Catalog, data: Data
) -> Iterator[tuple[str, str]]:
    yield from ((field.name, value) for field in fields for value in field.values)
    large = [field for field in fields if not field.values and not field.groups and field.distinct != 0]
    entity = catalog.entities[table]
    if entity.rows > _MANY_ROWS and not any(map(_CODE.fullmatch, phrases.values())):
        large = [field for field in large if field.role is not Role.KEY or field.distinct]
    if large and phrases and entity.rows:
        sql = Statements(data.connections[entity.connection])
        keys = ", ".join(map(sql.literal, phrases))
        selects = (_lookup(n, field, sql.name(*entity.path), keys, clues, sql) for n, field in enumerate(large))
        yield from sorted((large[n].name, value) for n, value in sql.select(union(selects)))


def _lookup(number: int, field: Field, source: str, keys: str, clues: Sequence[str], sql: Statements) -> str:
    """The values that equal a phrase, then those that hold the most clues."""
    is_name = field.role in (Role.NAME, Role.CATEGORY) or field.is_narrative
    tests = [f"CASE WHEN f IN ({keys}) THEN {_MOST_CLUES + 1} ELSE 0 END"]
    tests += [f"CASE WHEN f LIKE {sql.literal(f'%{clue}%')} THEN 1 ELSE 0 END" for clue in clues if is_name]
    cells = f"SELECT {'DISTINCT ' if field.distinct else ''}{sql.as_text(sql.name(field.column))} AS v FROM {source}"
    folded = f"SELECT v, REPLACE(LOWER(v), ' ', '') AS f FROM ({cells}) cells"
    scored = f"SELECT v, {' + '.join(tests)} AS score FROM ({folded}) folded"
    best = f"SELECT v FROM ({scored}) scored WHERE score > 0 GROUP BY v ORDER BY MAX(score) DESC, LENGTH(v), v"
    return f"SELECT {number} AS n, v FROM ({best} LIMIT {_MOST_CANDIDATES}) best{number}"


def _near_misses(phrases: Sequence[str], values: Sequence[tuple[str, str]]) -> Iterator[Match]:
    by_clue: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for field, value in values:
        for clue in _marks(value):
            by_clue[clue].append((field, value))
    for phrase in phrases:
        pool = dict.fromkeys(pair for clue in _marks(phrase) for pair in by_clue.get(clue, ()))
        closeness = {value: _closeness(phrase, value) for value in {value for _, value in pool}}
        near = sorted((pair for pair in pool if closeness[pair[1]]), key=lambda pair: -closeness[pair[1]])
        yield from (Match(phrase=phrase, field=f, value=value, exact=False) for f, value in near[:_MOST_SUGGESTIONS])


def _marks(text: str) -> list[str]:
    """A near miss shares one of these with its value, which spares comparing it with all the others."""
    words = re.findall(r"\w{3,}", text.lower())
    return list(dict.fromkeys(mark for word in words for mark in (word[:2], f"-{word[-2:]}", "".join(sorted(word)))))


def _closeness(phrase: str, value: str) -> float:
    """Above zero for a slip of the keyboard, or for a part of a longer name."""
    asked, held = _fold(phrase), _fold(value)
    if sorted(asked) == sorted(held) and sum(a != b for a, b in zip(asked, held, strict=True)) <= _SWAPPED:
        return 1.0
    matcher = SequenceMatcher(None, asked, held)
    if matcher.real_quick_ratio() >= _NEARLY and matcher.quick_ratio() >= _NEARLY and matcher.ratio() >= _NEARLY:
        return matcher.ratio()
    is_part = f" {' '.join(stems_of(phrase))} " in f" {' '.join(stems_of(value))} "
    return _NEARLY * min(len(asked) / len(held), 1) if is_part else 0.0


def _names(item: Metric | Field) -> list[Phrase]:
    name = item.name if isinstance(item, Metric) else item.short
    return [stems_of(text) for text in (name, item.label, *item.synonyms)]


def _setting(item: Metric | Field, catalog: Catalog) -> frozenset[str]:
    entities = [catalog.entities[table] for table in (item.tables if isinstance(item, Metric) else (item.table,))]
    return frozenset(word for entity in entities for text in (entity.name, *entity.synonyms) for word in stems_of(text))


def _score(names: list[Phrase], setting: frozenset[str], weights: Mapping[str, float], runs: set[Phrase]) -> float:
    def of(name: Phrase) -> float:
        held = [weights[word] for word in set(name) if word in weights]
        share = 1 if name in runs else len(held) / (len(name) + 1)
        return sum(held) * share + sum(weights.get(word, 0) for word in setting.difference(name)) / 2 if held else 0

    return max(map(of, names))
