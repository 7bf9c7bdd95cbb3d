"""Reads whatever books there are among some tables, in a few steps from their shapes to their views."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from milliner.books.assembly import BooksBuilder
from milliner.books.bases import with_bases
from milliner.books.behaviours import Behaviour, behaviours_of, from_entries, on_known_sides
from milliner.books.chart import AccountKey, ChartOfAccounts, merge_accounts
from milliner.books.classification import Classifier
from milliner.books.doubts import FINANCIAL_YEAR
from milliner.books.entries import OpenedLedger, without_openings_and_closings
from milliner.books.exports import Export
from milliner.books.extracts import Extract
from milliner.books.financial_year import first_month_of_year, possible_first_month
from milliner.books.model import SCHEMA, Books, LedgerMapping
from milliner.books.months import UNDATED
from milliner.books.recognition import recognise
from milliner.books.signs import Signs, signs_of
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
    folders = [part.folder for table in data.tables for part in Dataset.of(table).parts]
    first_month = first_month or month_number(data.decisions.value(FINANCIAL_YEAR, SCHEMA, folders) or "")
    found = recognise(_exports(data, vocabulary, mappings, first_month), vocabulary)
    if not found.extracts and not found.open_items:
        return None
    usable, notes = _usable(found.extracts)
    written = {table: mapping.lines for table, mapping in mappings.items() if mapping and mapping.lines}
    classifier = Classifier(vocabulary, merge_accounts(found.lists, vocabulary), written, data.decisions, found.folders)
    chart, ledgers = _classified(classifier, usable)
    sources = [with_bases(one.ledger) for one in ledgers if one.ledger.extract.totals]
    openings = [one.opening for one in ledgers if one.opening]
    if first_month is None:
        dated = [one for one in sources if all(d.kind != FINANCIAL_YEAR for d in one.extract.export.table.doubts)]
        first_month = first_month_of_year(dated, openings, [day for one in ledgers for day in one.year_ends])
        if first_month and (len(dated) < len(sources) or any(map(_has_a_whole_year, sources))):
            return read_books(data, vocabulary, mappings, first_month)
    books = BooksBuilder(vocabulary, found, chart.accounts, sources, openings, first_month).books()
    return books.model_copy(
        update={
            "notes": (*books.notes, *notes),
            "folder": next(iter(found.folders), ""),
            "year_may_start": None if first_month else possible_first_month(sources, openings),
        }
    )


def _exports(
    data: Data,
    vocabulary: BooksVocabulary,
    mappings: Mapping[str, LedgerMapping | None],
    first_month: int | None = None,
) -> list[Export]:
    sql = {name: BooksSql(connection) for name, connection in data.connections.items()}
    return [
        Export(
            Dataset.of(table),
            sql[table.connection],
            vocabulary,
            mapping,
            bool(mapping.account),
            first_month=first_month,
        )
        for table in data.tables
        if (mapping := mappings.get(table.name, LedgerMapping())) is not None
    ]


def _has_a_whole_year(source: SignedExtract) -> bool:
    """A column such as Full Year Budget can be dated only once the year is known."""
    return any("whole_year" in source.vocabulary.amounts.all(c.name) for c in source.extract.export.columns)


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


def _classified(classifier: Classifier, extracts: Sequence[Extract]) -> tuple[ChartOfAccounts, list[OpenedLedger]]:
    """Names give a first chart, which tells the signs. Signs, and then entries, settle what the names left open."""
    first = classifier.chart({})
    signs = {one: signs_of(one, first, classifier.vocabulary) for one in extracts}
    behaviours = {key: seen for one in reversed(extracts) for key, seen in behaviours_of(one, signs[one]).items()}
    chart = classifier.chart(behaviours)
    ledgers = _opened(signs, chart, behaviours)
    if more := from_entries(
        behaviours, [one.ledger for one in ledgers], [one.opening for one in ledgers if one.opening]
    ):
        chart = classifier.chart(behaviours | more)
        ledgers = _opened(signs, chart, behaviours)
    return chart, ledgers


def _opened(
    signs: Mapping[Extract, Signs], chart: ChartOfAccounts, behaviours: Mapping[AccountKey, Behaviour]
) -> list[OpenedLedger]:
    sources = []
    for one, first in signs.items():
        settled = first if first.is_proven else signs_of(one, chart, one.export.vocabulary)
        extract = replace(one, mapping=one.mapping.model_copy(update={"positive": settled.positive}))
        source = SignedExtract(extract, {a.key: chart.of(one, a.key) for a in one.accounts}, settled.factors)
        sources.append(source if settled.is_proven else on_known_sides(source, chart, behaviours))
    return [without_openings_and_closings(one) for one in sources if not _is_within_a_ledger(one, sources)]
