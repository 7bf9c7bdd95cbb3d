"""Builds the catalog: what a team has written, and for the rest what the data shows."""

from milliner.semantic.catalog import Catalog
from milliner.semantic.inference import columns, currencies, dates, joins, keys, metrics, scenarios, synonyms
from milliner.semantic.inference.draft import Draft
from milliner.semantic.vocabulary import Vocabulary
from milliner.sources.tables import Data


def build_catalog(data: Data, vocabulary: Vocabulary, authored: str | None = None) -> Catalog:
    draft = Draft(data, vocabulary)
    for step in (
        columns.name_tables,
        columns.profile_tables,
        keys.find_keys,
        joins.find_joins,
        dates.describe_dates,
        scenarios.find_scenarios,
        dates.find_main_dates,
        currencies.find_currencies,
        metrics.find_metrics,
        scenarios.pair_plans,
        synonyms.add_synonyms,
    ):
        step(draft)
    return draft.catalog()
