"""The pieces of a question, and the rules that combine them.

A question is a list of tagged terms. A rule is a regular expression over tags, with a function that says what the
terms it matched amount to. Whatever no rule or clause accounts for stops the reading.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, Generic, TypeVar

from milliner.semantic.calendars import Period
from milliner.semantic.catalog import Entity, Field, Metric
from milliner.semantic.query import Filter, Related, Scalar
from milliner.sources.tables import Grain

Context = TypeVar("Context")


@dataclass(frozen=True)
class Sense:
    """One thing in the catalog that some words may mean."""

    table: str
    stretch: float = 0
    """How far the words are from its own name."""
    entity: Entity | None = None
    field: Field | None = None
    metric: Metric | None = None
    values: tuple[str, ...] = ()
    names_table: bool = False
    """The words are a name for this very table, unlike "rows" or "name"."""


@dataclass(frozen=True)
class Amount:
    """A figure to compute."""

    formula: str
    table: str
    column: str | None = None
    """What it is for a single row, unless the question asked for an aggregate."""
    additive: bool = False
    counted: Entity | None = None


@dataclass(frozen=True)
class Term:
    text: str
    tags: frozenset[str] = frozenset()
    senses: tuple[Sense, ...] = ()
    table: str = ""
    entity: Entity | None = None
    field: Field | None = None
    metric: Metric | None = None
    values: tuple[Scalar, ...] = ()
    number: float | None = None
    period: Period | None = None
    grain: Grain | None = None
    amount: Amount | None = None
    filter: Filter | None = None
    related: tuple[Related, ...] = ()

    def has(self, *tags: str) -> bool:
        return not self.tags.isdisjoint(tags)

    def also(self, *tags: str) -> "Term":
        return replace(self, tags=self.tags.union(tags))

    def becomes(self, *tags: str, **changes: Any) -> "Term":
        return replace(self, tags=frozenset(tags), **changes)

    @property
    def tables_named(self) -> set[str]:
        """The tables that these words may be the name of; once they are settled, the one that they are."""
        tables = {sense.table for sense in self.senses if sense.names_table}
        if self.table:
            return tables & {self.table} if self.entity else set()
        return tables

    @property
    def name(self) -> str:
        """What a query calls this noun or column."""
        if self.amount:
            return self.amount.column or self.amount.formula
        return self.field.name if self.field else self.table


def table_term(entity: Entity) -> Term:
    """The noun for a table that the question implies without naming."""
    return Term(entity.label, frozenset({"noun", "entity", "plural"}), table=entity.name, entity=entity)


def field_term(field: Field, *tags: str) -> Term:
    return Term(field.label, frozenset({"noun", "field", *tags}), table=field.table, field=field)


def tagged(terms: Iterable[Term], *tags: str) -> list[Term]:
    return [term for term in terms if term.has(*tags)]


def text_of(terms: Iterable[Term]) -> str:
    return " ".join(term.text for term in terms)


@dataclass(frozen=True)
class Found:
    """Where a rule's pattern matched."""

    sentence: Sequence[Term]
    match: re.Match[str]

    def __getitem__(self, group: str) -> Term:
        return self.all(group)[0]

    def get(self, group: str) -> Term | None:
        return next(iter(self.all(group)), None)

    def all(self, group: str | int = 0) -> list[Term]:
        if group and group not in self.match.re.groupindex:
            return []
        start, end = self.match.span(group)
        return list(self.sentence[self._index(start) : self._index(end)]) if start >= 0 else []

    @property
    def before(self) -> list[Term]:
        return list(self.sentence[: self._index(self.match.start())])

    @property
    def after(self) -> list[Term]:
        return list(self.sentence[self._index(self.match.end()) :])

    @property
    def text(self) -> str:
        return text_of(self.all())

    def follows(self, *tags: str) -> bool:
        return bool(tagged(self.before[-1:], *tags))

    def _index(self, offset: int) -> int:
        return self.match.string.count("<", 0, offset)


@dataclass(frozen=True)
class Rule(Generic[Context]):
    """In a pattern, a word is a term with that tag, `.` is any term, and `name:( )` is a named group."""

    pattern: str
    rewrite: Callable[[Found, Context], list[Term] | None]
    """Gives the terms to put in place of the match, or None to leave it."""

    def apply(self, terms: list[Term], context: Context) -> list[Term]:
        position = 0
        while found := search(self.pattern, terms, position):
            replacement = self.rewrite(found, context)
            position = len(found.before) + (1 if replacement is None else len(replacement))
            if replacement is not None:
                terms = [*found.before, *replacement, *found.after]
        return terms


def rewrite(terms: list[Term], rules: Iterable[Rule[Context]], context: Context) -> list[Term]:
    for rule in rules:
        terms = rule.apply(terms, context)
    return terms


def search(pattern: str, terms: Sequence[Term], position: int = 0) -> Found | None:
    encoded = [f"<,{','.join(term.tags)},>" for term in terms]
    match = _compile(pattern).search("".join(encoded), sum(map(len, encoded[:position])))
    return Found(terms, match) if match else None


@cache
def _compile(pattern: str) -> re.Pattern[str]:
    def translate(part: re.Match[str]) -> str:
        if part["group"]:
            return f"(?P<{part['group']}>"
        return f"(?:<[^>]*,{part['tag']},[^>]*>)" if part["tag"] else "(?:<[^>]*>)"

    return re.compile(re.sub(r"(?P<group>\w+):\(|(?P<tag>[a-z_]+)|\.", translate, pattern).replace(" ", ""))
