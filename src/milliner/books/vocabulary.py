"""The words of accounting, as data, and how a name or a header is looked up among them."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from milliner.books.model import StatementLine
from milliner.frozen import Frozen
from milliner.naming import Phrase, runs_of, stems_of

Words = tuple[str, ...]
_LONGEST_NAME = 14
_REMARK = re.compile(r"\([^()]*\)\s*$")


class LedgerLine(StatementLine):
    """A line of the financial statements, and how a chart of accounts names it."""

    types: Words = ()
    """Account types and headings."""
    broad_types: Words = ()
    """Those that take in the lines `within` this one too, as Expense takes in cost of sales."""
    accounts: Words = ()
    """Words in an account's name."""
    marks: Words = ()
    """Words that put an account here even if its name sounds like income or a cost, as in "prepaid rent"."""
    within: Words = ()
    """Broader lines that an account's name may narrow to this one."""


class BooksWords(Frozen):
    tags: Mapping[str, Words] = {}
    columns: Mapping[str, Words] = {}
    amounts: Mapping[str, Words] = {}
    reports: Mapping[str, Words] = {}
    results: Mapping[str, Words] = {}
    words: Mapping[str, Words] = {}
    tables: Mapping[str, Words] = {}
    fields: Mapping[str, Words] = {}


class Glossary:
    """Finds the entries that a text names. A phrase may belong to several."""

    def __init__(self, entries: Mapping[str, Iterable[str]]) -> None:
        self._names: dict[Phrase, tuple[str, ...]] = {}
        for name, texts in entries.items():
            for phrase in dict.fromkeys(_plain(stems_of(text)) for text in texts):
                self._names[phrase] = (*self._names.get(phrase, ()), name)

    def exactly(self, text: str) -> tuple[str, ...]:
        return self._names.get(_plain(stems_of(text))) or self._names.get(_plain(stems_of(without_remark(text))), ())

    def matches(self, words: Phrase) -> list[tuple[Phrase, tuple[str, ...]]]:
        """Each known run of the words with its entries: the longest first, and of those the last."""
        return [(run, self._names[run]) for run in runs_of(_plain(words)[:_LONGEST_NAME]) if run in self._names]

    def best(self, text: str) -> tuple[str, ...]:
        return next((names for _, names in self.matches(stems_of(text))), ())

    def all(self, text: str) -> set[str]:
        return {name for _, names in self.matches(stems_of(text)) for name in names}

    def parsed(self, words: Phrase) -> tuple[set[str], Phrase]:
        """The entries that the words name, each word serving once, and the words that are left."""
        found: set[str] = set()
        words = _plain(words)
        while matches := self.matches(words):
            run, names = matches[0]
            start = next(n for n in range(len(words)) if words[n : n + len(run)] == run)
            found, words = found | set(names), words[:start] + words[start + len(run) :]
        return found, words


@dataclass(frozen=True)
class BooksVocabulary:
    lines: Mapping[str, LedgerLine]
    books: BooksWords
    scenario_words: Mapping[str, Words] = field(default_factory=dict)
    currency_words: Mapping[str, Words] = field(default_factory=dict)
    scale_words: Mapping[int, Words] = field(default_factory=dict)

    @cached_property
    def types(self) -> Glossary:
        return Glossary({name: line.types + line.broad_types for name, line in self.lines.items()})

    @cached_property
    def broad_types(self) -> Glossary:
        return Glossary({name: line.broad_types for name, line in self.lines.items()})

    @cached_property
    def accounts(self) -> Glossary:
        return Glossary({name: line.accounts for name, line in self.lines.items()})

    @cached_property
    def marks(self) -> Glossary:
        return Glossary({name: line.marks for name, line in self.lines.items()})

    @cached_property
    def tags(self) -> Glossary:
        return Glossary(self.books.tags)

    @cached_property
    def amounts(self) -> Glossary:
        return Glossary(self.books.amounts)

    @cached_property
    def reports(self) -> Glossary:
        return Glossary(self.books.reports)

    @cached_property
    def results(self) -> Glossary:
        return Glossary(self.books.results)

    @cached_property
    def words(self) -> Glossary:
        return Glossary(self.books.words)

    @cached_property
    def scenarios(self) -> Glossary:
        return Glossary(self.scenario_words)

    @cached_property
    def currencies(self) -> Glossary:
        return Glossary(self.currency_words)

    def lines_of(self, statement: str) -> tuple[str, ...]:
        return tuple(name for name, line in self.lines.items() if line.statement == statement)

    def is_profit(self, line: str) -> bool:
        return self.lines[line].statement == "profit"

    def sign(self, line: str) -> int:
        """What turns a net debit into an amount on the line's own side, and back."""
        return 1 if self.lines[line].normal == "debit" else -1

    def scale_in(self, text: str) -> int | None:
        for scale, marks in self.scale_words.items():
            if re.search(rf"(?<![\w,.'])(?:{'|'.join(map(re.escape, marks))})(?!\w)", text.replace("_", " "), re.I):
                return scale
        return None

    def currency_in(self, text: str) -> str | None:
        signs = (code for code, marks in self.currency_words.items() for m in marks if not m.isalpha() and m in text)
        return next(iter(self.currencies.best(text)), None) or next(signs, None)


def _plain(words: Phrase) -> Phrase:
    """An ampersand is no word, so neither is "and"."""
    return tuple(word for word in words if word != "and")


def without_remark(text: str) -> str:
    return _REMARK.sub("", text).strip() or text
