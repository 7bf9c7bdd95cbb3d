"""Which column of one table is which column of another, whatever their order and spelling."""

from collections.abc import Callable, Sequence
from functools import cache

from milliner.datasets import columns, words
from milliner.datasets.columns import DATES, NUMBERS
from milliner.sources.tables import Column

_MISSPELT = 85
"""How alike two headers must be, out of 100, for one to be a slip for the other."""

Test = Callable[[Column, Column], bool]


def match_columns(known: Sequence[Column], found: Sequence[Column], *, is_same_series: bool) -> dict[str, Column]:
    """The found columns, by the names of the known ones that they are. In one series, a header may be reworded."""
    if _is_headerless(found) != _is_headerless(known):
        alike = len(known) == len(found) and all(map(_same_type, known, found))
        return {one.name: other for one, other in zip(known, found, strict=True)} if alike and is_same_series else {}
    tests: list[Test] = [_same_spelling, _same_meaning, _misspelt]
    tests += [_reworded, _both_dates, _vague_amount] if is_same_series else [_both_dates]
    matched: dict[str, Column] = {}
    for test in tests:
        left = [column for column in known if column.name not in matched]
        right = [column for column in found if not any(column is other for other in matched.values())]
        pairs = [(one, other) for one in left for other in right if test(one, other)]
        matched |= {a.name: b for a, b in pairs if sum(x is a or y is b for x, y in pairs) == 1}
    return matched


def _is_headerless(found: Sequence[Column]) -> bool:
    return all(column.name.startswith("column_") for column in found)


def _same_type(one: Column, other: Column) -> bool:
    return all((one.type in kinds) == (other.type in kinds) for kinds in (NUMBERS, DATES))


def _same_spelling(one: Column, other: Column) -> bool:
    return one.name == other.name or words.plain(one.name).replace(" ", "") == words.plain(other.name).replace(" ", "")


def _same_meaning(one: Column, other: Column) -> bool:
    return meaning_of(one.name) == meaning_of(other.name)


def _misspelt(one: Column, other: Column) -> bool:
    from rapidfuzz.fuzz import ratio

    a, b = words.plain(one.name), words.plain(other.name)
    is_numbered = any(map(str.isdigit, a + b))
    return _same_type(one, other) and not is_numbered and ratio(a, b) >= _MISSPELT


def _reworded(one: Column, other: Column) -> bool:
    """One header has the other's words, and more. Not for amounts: net revenue is not revenue."""
    a, b = meaning_of(one.name), meaning_of(other.name)
    if columns.is_measure(one) or columns.is_measure(other):
        return _same_type(one, other) and all(words.is_a(word, "vague_amounts", "documents") for word in a ^ b)
    return _same_type(one, other) and bool(a and b) and (a <= b or b <= a) and "id" not in a ^ b


def _both_dates(one: Column, other: Column) -> bool:
    return all(c.type in DATES and not words.mentions(c.name, "side_dates", "later_dates") for c in (one, other))


def _vague_amount(one: Column, other: Column) -> bool:
    are_vague = [words.is_a(columns.bare(column.name), "vague_amounts") for column in (one, other)]
    return columns.is_measure(one) and columns.is_measure(other) and any(are_vague)


@cache
def meaning_of(header: str) -> frozenset[str]:
    text = words.without(columns.bare(header), "thousands", "millions")
    text = _synonyms().get(text) or words.without(text, "header_filler") or text
    return frozenset(_synonyms().get(word, word).removesuffix("s") for word in text.split())


@cache
def _synonyms() -> dict[str, str]:
    return {spelling: group[0] for group in words.entries("same_headers") for spelling in group}
