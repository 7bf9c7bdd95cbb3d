"""The catalog while it is being worked out."""

import re
from collections.abc import Mapping
from functools import cached_property
from itertools import takewhile
from typing import Any

from milliner.books.model import MEMORANDA, Books
from milliner.naming import Phrase, singular, stems_of, words_of
from milliner.notes import Note
from milliner.semantic.calendars import Calendar
from milliner.semantic.catalog import Catalog, Entity, Field, Join, Metric, Rates, Role
from milliner.semantic.inference.compounds import CompoundSplitter
from milliner.semantic.inference.profiles import Profile
from milliner.semantic.inference.vocabulary_index import VocabularyIndex
from milliner.semantic.vocabulary import Vocabulary
from milliner.sources.statements import Statements
from milliner.sources.tables import Column, Data, Table

_VERSION, _DOWNLOAD = re.compile(r"v\d+"), re.compile(r"\(\d\)$")


class CatalogDraft:
    def __init__(self, data: Data, vocabulary: Vocabulary, books: Books | None = None) -> None:
        self.data = data
        self.vocabulary = vocabulary
        self.lexicon = VocabularyIndex(vocabulary)
        self.compounds = CompoundSplitter(vocabulary, (word for table in data.tables for word in words_of(table.name)))
        self.tables: dict[str, Table] = {}
        self.entities: dict[str, Entity] = {}
        self.fields: dict[str, Field] = {}
        self.metrics: dict[str, Metric] = {}
        self.joins: dict[str, Join] = {}
        self.books = books
        self.calendar = Calendar()
        self.rates: Rates | None = None
        # What was learnt about each field on the way, by its name.
        self.columns: dict[str, Column] = {}
        self.profiles: dict[str, Profile] = {}
        self.headers: dict[str, Phrase] = {}
        self.settled: set[tuple[str, str]] = set()
        """Each (table or field, attribute) that the team has written, and inference leaves alone."""
        self._plain_names: dict[str, Phrase] = {}
        self._field_names: dict[str, list[str]] = {}
        self._statements = {name: Statements(connection) for name, connection in data.connections.items()}

    def sql(self, table: str) -> Statements:
        return self._statements[self.tables[table].connection]

    def add_field(self, field: Field) -> None:
        if field.name not in self.fields:
            self._field_names.setdefault(field.table, []).append(field.name)
        self.fields[field.name] = field
        self.headers.setdefault(field.name, stems_of(field.short))
        self.profiles.setdefault(field.name, Profile())

    def fields_of(self, table: str, *roles: Role) -> list[Field]:
        fields = [self.fields[name] for name in self._field_names.get(table, ())]
        return [field for field in fields if field.role in roles] if roles else fields

    def subject(self, table: str) -> Phrase:
        """What the table's name says its rows are: "product" for dim_products."""
        words = tuple(map(singular, self.plain_name((self.tables[table].path or (table,))[-1])))
        return words[:-1] if words[1:] and _DOWNLOAD.search(self.tables[table].name) else words

    def plain_name(self, name: str) -> Phrase:
        """The words of a table's name, without those that decorate it or that start every table's name."""
        if name not in self._plain_names:
            words = self.compounds.words(name)
            shared = len(self._shared_prefix)
            words = words[shared:] if words[:shared] == self._shared_prefix else words
            words = words[: words.index("with", 1)] if "with" in words[1:] else words  # "orders with returns"
            plain = tuple(word for word in self.lexicon.without(words, "decoration") if not _VERSION.fullmatch(word))
            is_cut = plain[:1] != words[:1] and self.lexicon.names(plain[:1], "preposition")  # "list of orders"
            self._plain_names[name] = plain[is_cut:] or words
        return self._plain_names[name]

    @cached_property
    def _shared_prefix(self) -> Phrase:
        """The name of the company or the system, in acme_orders and acme_customers. Not "order", in order_lines."""
        names = [words_of(table.name) for table in self.data.tables]
        first = {words[:1] for words in names}
        if len(first) > 1 or len(names) <= 1 or not all(words[1:] and words[-1].isalpha() for words in names):
            return ()
        columns = zip(*(words[:-1] for words in names), strict=False)
        shared = tuple(column[0] for column in takewhile(lambda column: len(set(column)) == 1, columns))
        if shared[1:] and names[2:] and not self.lexicon.ends(shared, "document", "occurrence", "individual"):
            return shared
        return () if self.lexicon.is_word(shared[:1]) else shared[:1]

    def is_of_books(self, table: str) -> bool:
        """It is one of the books' views, or was read into them, so the books say what its amounts mean."""
        return self.books is not None and (
            self.books.role_of(table) not in (None, MEMORANDA) or self.tables[table].name in self.books.replaced
        )

    def lookups(self, table: str) -> list[str]:
        """The tables that this one looks up by a key that is unique there."""
        joins = (self.joins.get(name) for name in self._field_names.get(table, ()))
        targets = (self.fields[join.one].table for join in joins if join and join.determines is None)
        return [target for target in targets if target != table]

    def revise_entity(self, name: str, **changes: Any) -> None:
        self.entities[name] = self.entities[name].model_copy(update=self._open(name, changes))

    def revise_field(self, name: str, **changes: Any) -> None:
        self.fields[name] = self.fields[name].model_copy(update=self._open(name, changes))

    def revise_metric(self, name: str, **changes: Any) -> None:
        self.metrics[name] = self.metrics[name].model_copy(update=changes)

    def add_note(self, table: str, note: Note) -> None:
        self.revise_entity(table, notes=(*self.entities[table].notes, note))

    def catalog(self) -> Catalog:
        return Catalog(
            entities=self.entities,
            fields=self.fields,
            metrics=self.metrics,
            joins=tuple(self.joins[many] for many in self.fields if many in self.joins),
            calendar=self.calendar,
            rates=self.rates,
            books=self.books,
        )

    def _open(self, name: str, changes: Mapping[str, Any]) -> dict[str, Any]:
        return {key: value for key, value in changes.items() if (name, key) not in self.settled}
