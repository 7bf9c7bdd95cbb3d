"""A run's sources, opened when first needed, with their catalog and query engine."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property
from typing import TYPE_CHECKING

from milliner.books.connections import with_books
from milliner.decisions import Decision, Decisions
from milliner.errors import InvalidInput
from milliner.notes import Note
from milliner.registry.access import Access
from milliner.semantic.cache import SourceCache
from milliner.semantic.catalog import Catalog
from milliner.semantic.engine import Engine
from milliner.semantic.vocabulary import Vocabulary
from milliner.sources.documents import Passage, read_passages
from milliner.sources.tables import Data, ReadOptions

if TYPE_CHECKING:
    from milliner.semantic.access.views import AccessView


@dataclass
class DataSession:
    """Rule: runs-see-only-what-access-allows. No tool has another way to the sources, so it is enforced here."""

    sources: Sequence[str]
    options: ReadOptions
    vocabulary: Vocabulary
    authored: str | None
    today: date
    access: Access = field(default_factory=Access.model_construct)
    cache: SourceCache = field(default_factory=SourceCache)
    decisions: Decisions = field(default_factory=Decisions)
    """Those of the catalog file outrank these."""

    @cached_property
    def data(self) -> Data:
        data = with_books(self._view.data if self._view else self._whole, self.catalog.books, self.today)
        return data if self.access.documents else replace(data, documents=())

    @cached_property
    def catalog(self) -> Catalog:
        return self._view.catalog if self._view else self.cache.catalog(self._whole, self.vocabulary, self.authored)

    @property
    def disclosures(self) -> tuple[Note, ...]:
        """What every answer must say of the limits on what it saw."""
        return self._view.disclosures if self._view else ()

    @property
    def view(self) -> "AccessView | None":
        """Nothing, if this run may see all of the data."""
        return self._view

    @cached_property
    def engine(self) -> Engine:
        return Engine(self.catalog, self.data, self.today)

    @cached_property
    def reading(self) -> tuple[list[Passage], list[str]]:
        """Every passage of every document, and why any document could not be read."""
        passages: list[Passage] = []
        failures = []
        for path in self.data.documents:
            try:
                passages += read_passages(path)
            except InvalidInput as error:
                failures.append(str(error))
        return passages, failures

    def try_opening(self, source: str) -> None:
        """Raises whatever stops it. A run's only source is left open, for its next step."""
        if list(self.sources) == [source]:
            _ = self._whole
        else:
            self.cache.data([source], self.options, self.decisions).close()

    def narrowed(self, sources: Sequence[str]) -> "DataSession":
        return replace(self, sources=sources)

    def close(self) -> None:
        if "_whole" in vars(self):
            self._whole.close()

    @cached_property
    def _whole(self) -> Data:
        return self.cache.shared_data(self.sources, self.options, self.decisions.then(_written(self.authored)))

    @cached_property
    def _view(self) -> "AccessView | None":
        if not (self.access.rows or self.access.hidden):
            return None
        from milliner.semantic.access.views import narrow

        return narrow(self._whole, self.vocabulary, self.authored, self.access)


def _written(authored: str | None) -> tuple[Decision, ...]:
    """A mistake in the file is reported when the catalog is built."""
    if not authored or not ("decisions" in authored or "time_zone" in authored):
        return ()
    from milliner.semantic.authoring.document import decisions_in, read_document

    try:
        return decisions_in(read_document(authored))
    except InvalidInput:
        return ()


def shown_source(source: str) -> str:
    """A source as it may be printed: a database URL loses its credentials."""
    if "://" not in source:
        return source
    from milliner.sources.databases import redact

    return redact(source)
