"""A run's sources, opened when first needed, with their catalog and query engine."""

from collections.abc import Sequence
from datetime import date
from functools import cached_property

from milliner.errors import InvalidInput
from milliner.semantic.building import build_catalog
from milliner.semantic.catalog import Catalog
from milliner.semantic.engine import Engine
from milliner.semantic.vocabulary import Vocabulary
from milliner.sources.documents import Passage, read_passages
from milliner.sources.opening import open_sources
from milliner.sources.tables import Data, ReadOptions


class Holdings:
    def __init__(
        self, sources: Sequence[str], options: ReadOptions, vocabulary: Vocabulary, authored: str | None, today: date
    ) -> None:
        self.sources, self.options, self.vocabulary, self.today = sources, options, vocabulary, today
        self.authored = authored

    @cached_property
    def data(self) -> Data:
        return open_sources(self.sources, self.options)

    @cached_property
    def catalog(self) -> Catalog:
        return build_catalog(self.data, self.vocabulary, self.authored)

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

    def narrowed(self, sources: Sequence[str]) -> "Holdings":
        return Holdings(sources, self.options, self.vocabulary, self.authored, self.today)

    def close(self) -> None:
        if "data" in vars(self):
            self.data.close()


def shown_source(source: str) -> str:
    """A source as it may be printed: a database URL loses its credentials."""
    if "://" not in source:
        return source
    from milliner.sources.databases import redact

    return redact(source)
