"""Reads whatever books there are among some tables, in a few steps from their shapes to their views."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date

from milliner.books.assembly import BooksBuilder
from milliner.books.bases import with_bases
from milliner.books.chart import ChartOfAccounts, merge_accounts
from milliner.books.classification import Classifier
from milliner.books.entries import without_openings_and_closings
from milliner.books.exports import Export
from milliner.books.extracts import Extract
from milliner.books.financial_year import first_month_of_year
from milliner.books.model import SCHEMA, Books, LedgerMapping
from milliner.books.months import UNDATED
from milliner.books.recognition import Recognised, recognise
from milliner.books.signs import behaviours_of, signs_of
from milliner.books.slices import SignedExtract
from milliner.books.sql import BooksSql
from milliner.books.vocabulary import BooksVocabulary
from milliner.datasets.model import Dataset
from milliner.notes import Note, basis
from milliner.sources.files.dates import month_number
from milliner.sources.tables import Data


def read_books(
    data: Data,
    vocabulary: BooksVocabulary,
    mappings: Mapping[str, LedgerMapping | None],
    first_month: int | None = None,
) -> Books | None:
    """`mappings` and `first_month` are what a catalog file says. A table that is mapped to nothing is not read."""
    found = recognise(_exports(data, vocabulary, mappings), vocabulary)
    if not found.extracts and not found.open_items:
        return None
    usable, notes = _usable(found.extracts)
    chart, sources = _classified(found, usable, vocabulary, data, mappings)
    sources = [source for source in sources if not _is_within_a_ledger(source, sources)]
    year_ends: list[date] = []
    openings = []
    for place, source in enumerate(sources):
        if source.extract.shape == "postings" and not source.extract.scenario:
            opened = without_openings_and_closings(source)
            sources[place], year_ends = opened.ledger, [*year_ends, *opened.year_ends]
            openings += [opened.opening] if opened.opening else []
    sources = [with_bases(source) for source in sources if source.extract.totals]
    decided = month_number(data.decisions.value("year", SCHEMA, found.folders) or "")
    first_month = first_month or decided or first_month_of_year(sources, year_ends)
    books = BooksBuilder(vocabulary, found, chart.accounts, sources, openings, first_month).books()
    return books.model_copy(update={"notes": (*books.notes, *notes), "folder": next(iter(found.folders), "")})


def _exports(data: Data, vocabulary: BooksVocabulary, mappings: Mapping[str, LedgerMapping | None]) -> list[Export]:
    connections = {name: BooksSql(connection) for name, connection in data.connections.items()}
    return [
        Export(Dataset.of(table), connections[table.connection], vocabulary, mapping, is_declared=bool(mapping.account))
        for table in data.tables
        if (mapping := mappings.get(table.name, LedgerMapping())) is not None
    ]


def _usable(extracts: Sequence[Extract]) -> tuple[list[Extract], list[Note]]:
    """One view reads from one connection, and cannot set figures with no date among those with one."""
    usable: list[Extract] = []
    notes = []
    for scenario in dict.fromkeys(one.scenario for one in extracts):
        alike = [one for one in extracts if one.scenario == scenario]
        dated = [one for one in alike if all(dates.last != UNDATED for dates in one.periods.values())] or alike
        sizes: Counter[str] = Counter()
        for one in dated:
            sizes[one.export.table.connection] += len(one.totals)
        usable += [one for one in dated if one.export.table.connection == max(sizes, key=sizes.__getitem__)]
        for one in (one for one in alike if one not in usable):
            reason = "is in another source than the rest" if one in dated else "gives no date"
            notes.append(basis("table-not-used", f"The figures in {one.origin} are not used, since it {reason}."))
    return usable, list(dict.fromkeys(notes))


def _is_within_a_ledger(source: SignedExtract, sources: Sequence[SignedExtract]) -> bool:
    """A day book or an audit trail gives one side of entries that a ledger of the same months has whole."""
    own = source.extract
    if own.shape != "postings" or own.scenario or source.is_double_entry:
        return False
    ledgers = (one for one in sources if one.extract.shape == "postings" and not one.extract.scenario)
    return any(one.is_double_entry and one.by_day.keys() >= source.by_day.keys() for one in ledgers)


def _classified(
    found: Recognised,
    extracts: Sequence[Extract],
    vocabulary: BooksVocabulary,
    data: Data,
    mappings: Mapping[str, LedgerMapping | None],
) -> tuple[ChartOfAccounts, list[SignedExtract]]:
    """Names give a first chart, which tells the signs. Signs that add up then settle what the names left open."""
    written = {table: mapping.lines for table, mapping in mappings.items() if mapping and mapping.lines}
    classifier = Classifier(vocabulary, merge_accounts(found.lists, vocabulary), written, data.decisions, found.folders)
    first = classifier.chart({})
    signs = {one: signs_of(one, first, vocabulary) for one in extracts}
    chart = classifier.chart(
        {key: seen for one in reversed(extracts) for key, seen in behaviours_of(one, signs[one]).items()}
    )
    sources = []
    for one in extracts:
        settled = signs[one] if signs[one].is_proven else signs_of(one, chart, vocabulary)
        extract = replace(one, mapping=one.mapping.model_copy(update={"positive": settled.positive}))
        sources.append(SignedExtract(extract, {a.key: chart.of(one, a.key) for a in one.accounts}, settled.factors))
    return chart, sources
