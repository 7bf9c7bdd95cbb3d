"""Builds the catalog: what a team has written, and for the rest what the data shows."""

from collections.abc import Callable
from functools import partial

from milliner.semantic.authoring import metrics as written_metrics
from milliner.semantic.authoring import tables as written
from milliner.semantic.authoring.document import Document, read_document, wordings_in
from milliner.semantic.catalog import Catalog
from milliner.semantic.inference import (
    columns,
    currencies,
    dataset_facts,
    dates,
    fiscal_years,
    joins,
    keys,
    kpis,
    labels,
    metrics,
    namesakes,
    order_amounts,
    scenarios,
    secondary,
    statuses,
    synonyms,
)
from milliner.semantic.inference.books_metrics import add_books_metrics
from milliner.semantic.inference.books_tables import (
    WithBooks,
    add_line_fields,
    finish_views,
    settle_views,
    with_views_in_place,
)
from milliner.semantic.inference.draft import CatalogDraft
from milliner.semantic.vocabulary import Vocabulary
from milliner.sources.tables import Data

Pass = Callable[[CatalogDraft], None]


def build_catalog(data: Data, vocabulary: Vocabulary, authored: str | None = None) -> Catalog:
    """`authored` is the text of a team's catalog file. A mistake in it raises `InvalidInput`."""
    document = document_of(authored)
    draft = drafted(with_views_in_place(data, vocabulary, document), vocabulary)
    return draft.catalog().model_copy(update={"wordings": wordings_in(document)})


def catalog_of_sources(data: Data, vocabulary: Vocabulary, authored: str | None) -> Catalog:
    """Of the tables as they are, with no view in the place of any. Access is granted in these terms."""
    draft = drafted(with_views_in_place(data, vocabulary, document_of(authored), keep=True), vocabulary)
    views = set(draft.books.tables.values() if draft.books else ())
    draft.entities = {name: entity for name, entity in draft.entities.items() if name not in views}
    draft.fields = {name: field for name, field in draft.fields.items() if field.table not in views}
    draft.joins = {many: join for many, join in draft.joins.items() if many in draft.fields}
    draft.metrics = {name: metric for name, metric in draft.metrics.items() if views.isdisjoint(metric.tables)}
    return draft.catalog()


def document_of(authored: str | None) -> Document:
    return Document.model_construct(version=1) if authored is None else read_document(authored)


def drafted(
    sources: WithBooks,
    vocabulary: Vocabulary,
    inherit: Pass = lambda draft: None,
    define: Callable[[Document, CatalogDraft], None] = written_metrics.apply_metrics,
) -> CatalogDraft:
    """`inherit` settles what is already known of the data, and `define` adds the team's metrics."""
    draft, document = CatalogDraft(sources.data, vocabulary, sources.books), sources.document
    for step in _passes(document, inherit, partial(define, document)):
        step(draft)
    return draft


def _passes(document: Document, inherit: Pass, define: Pass) -> tuple[Pass, ...]:
    return (
        columns.name_tables,
        dataset_facts.describe_datasets,
        partial(written.apply_tables, document),
        inherit,
        settle_views,
        labels.label_fields,
        columns.profile_tables,
        partial(written.check_tables, document),
        keys.find_keys,
        secondary.find_secondary,
        partial(written.apply_joins, document),
        joins.find_joins,
        labels.label_tables,
        dates.describe_dates,
        scenarios.find_scenarios,
        dates.find_main_dates,
        statuses.find_void_members,
        fiscal_years.find_fiscal_year,
        fiscal_years.name_unplaced_years,
        fiscal_years.refuse_misnamed_years,
        namesakes.find_namesakes,
        partial(written.apply_rates, document),
        currencies.find_currencies,
        metrics.find_metrics,
        add_books_metrics,
        add_line_fields,
        kpis.attach_kpis,
        define,
        order_amounts.find_document_amounts,
        scenarios.pair_plans,
        synonyms.add_synonyms,
        finish_views,
    )
