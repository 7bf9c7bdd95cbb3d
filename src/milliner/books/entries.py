"""Takes opening balances and closing entries out of a ledger, since neither is anything that happened."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal

from milliner.books.extracts import AMOUNT, CURRENCY, DATE, ENTITY, KEY, ExtractKey
from milliner.books.months import DAY, is_month_end, month_end
from milliner.books.openings import opening_extract, undated_openings
from milliner.books.readers.postings import months_covered
from milliner.books.readers.rows import as_date, totals_of
from milliner.books.signs import CENT
from milliner.books.slices import SignedExtract
from milliner.books.sql import money, total

_MARKED = ("document", "type", "memo")
_MOSTLY = 0.8
_MOST_DAYS = 200


@dataclass(frozen=True)
class _Posting:
    cell: ExtractKey
    """With its own day."""
    marks: tuple[str | None, ...]
    """Its document, type and memo."""
    each: Decimal
    written: Decimal
    """The total of the rows that are alike in all of that."""


@dataclass(frozen=True)
class _Journal:
    postings: tuple[_Posting, ...]
    condition: str

    @property
    def day(self) -> date:
        return self.postings[0].cell.day


@dataclass(frozen=True)
class OpenedLedger:
    ledger: SignedExtract
    opening: SignedExtract | None
    """Its balances on the day before it starts."""
    year_ends: tuple[date, ...]


def without_openings_and_closings(source: SignedExtract) -> OpenedLedger:
    if source.extract.shape != "postings" or source.extract.scenario:
        return OpenedLedger(source, None, ())
    days = _postings_on_likely_days(source)
    firsts = {entity: min(day for own, day in days if own == entity) for entity, _ in days}
    openings: list[_Journal] = []
    dropped: list[_Journal] = []
    year_ends = []
    for (entity, day), postings in sorted(days.items(), key=lambda item: item[0][1]):
        marked = list(_marked(source, postings, "opening_entry"))
        if marked and day == firsts[entity] and _is_first(source, entity, day):
            openings += marked
        elif marked and _repeats_balances(source, marked, dropped):
            dropped += marked
        elif closings := _closings(source, postings):
            dropped += closings
            year_ends.append(day if is_month_end(day) else day - DAY)
    ledger = _without(source, [*openings, *dropped])
    if not ledger.extract.totals:
        ledger, openings = _without(source, dropped), []
    stated = [(p.cell, p.written * source.factors[p.cell.key]) for journal in openings for p in journal.postings]
    stated = stated or undated_openings(source)
    return OpenedLedger(ledger, opening_extract(ledger, stated) if stated else None, tuple(year_ends))


def _postings_on_likely_days(source: SignedExtract) -> dict[tuple[str | None, date], list[_Posting]]:
    """Each entity's first day, and the first and last days of months on which equity is posted to."""
    extract, sql = source.extract, source.extract.sql
    day, groups = sql.name(DATE), [name for name in (ENTITY,) if name in extract.details]
    equity = sql.among(sql.name(KEY), [key for key, account in source.accounts.items() if account.line == "equity"])
    columns = {name: sql.name(name) for name in groups} | {
        "kept": f"CASE WHEN {equity} THEN {day} END",
        "first": f"MIN({day})",
    }
    found = sql.select(sql.query(columns, extract.source, [f"{day} IS NOT NULL"], len(groups) + 1))
    edges = {as_date(row[-2]) for row in found if row[-2]}
    firsts: dict[object, date] = {}
    for *entity, _, first in found:
        firsts[tuple(entity)] = min(as_date(first), firsts.get(tuple(entity), date.max))
    days = sorted({*firsts.values(), *(edge for edge in edges if edge.day == 1 or is_month_end(edge))})[:_MOST_DAYS]
    names = (KEY, DATE, AMOUNT, *(name for name in (ENTITY, CURRENCY, *_MARKED) if name in extract.details))
    grouped = {name: sql.name(name) for name in names}
    where = [sql.among(day, days), f"{sql.name(AMOUNT)} <> 0"]
    postings = defaultdict(list)
    for *values, written in sql.select(
        sql.query(grouped | {"total": f"SUM({sql.name(AMOUNT)})"}, extract.source, where, len(grouped))
    ):
        row = dict(zip(grouped, values, strict=True))
        cell = ExtractKey(row[KEY], row.get(ENTITY), row.get(CURRENCY), as_date(row[DATE]))
        postings[cell.entity, cell.day].append(
            _Posting(cell, tuple(map(row.get, _MARKED)), money(row[AMOUNT]), money(written))
        )
    return postings


def _is_first(source: SignedExtract, entity: str | None, day: date) -> bool:
    return month_end(day) == min(month for own, month in source.by_day if own == entity)


def _marked(source: SignedExtract, postings: Sequence[_Posting], word: str) -> Iterator[_Journal]:
    """The rows whose document, type or memo has these words."""
    words, rest = source.vocabulary.words, list(postings)
    for place in range(len(_MARKED)):
        for value in sorted(
            {str(p.marks[place]) for p in rest if p.marks[place] and word in words.all(str(p.marks[place]))}
        ):
            yield _journal(source, rest, place, value)
            rest = [posting for posting in rest if posting.marks[place] != value]


def _journal(source: SignedExtract, postings: Sequence[_Posting], place: int, value: str) -> _Journal:
    sql = source.extract.sql
    own = tuple(posting for posting in postings if posting.marks[place] == value)
    return _Journal(own, _on_the_day(source, own[0].cell, sql.among(sql.name(_MARKED[place]), [value])))


def _on_the_day(source: SignedExtract, cell: ExtractKey, condition: str) -> str:
    sql = source.extract.sql
    entity = [sql.among(sql.name(ENTITY), [cell.entity])] if cell.entity else []
    return " AND ".join([sql.among(sql.name(DATE), [cell.day]), *entity, f"({condition})"])


def _closings(source: SignedExtract, postings: Sequence[_Posting]) -> list[_Journal]:
    """Of the journals that an equity row could belong to, the smallest that closes the year."""
    found: list[_Journal] = []
    for equity in (posting for posting in postings if source.accounts[posting.cell.key].line == "equity"):
        if not any(equity in journal.postings for journal in found):
            journals = [_journal(source, postings, place, value) for place, value in enumerate(equity.marks) if value]
            closing = [journal for journal in journals if _closes(source, journal)]
            found += sorted(closing, key=lambda journal: len(journal.postings))[:1]
    unmarked = _largest_rows(source, postings)
    return found or ([unmarked] if unmarked and _closes(source, unmarked) else [])


def _largest_rows(source: SignedExtract, postings: Sequence[_Posting]) -> _Journal | None:
    """With nothing to tell journals apart, an account's closing row is its largest."""
    sql, largest = source.extract.sql, {}
    for posting in sorted(postings, key=lambda posting: abs(posting.each)):
        line = source.accounts[posting.cell.key].line
        if source.vocabulary.is_profit(line):
            largest[posting.cell.key] = posting
    own = [*largest.values(), *(p for p in postings if source.accounts[p.cell.key].line == "equity")]
    tests = [f"{sql.among(sql.name(KEY), [p.cell.key])} AND {sql.among(sql.name(AMOUNT), [p.each])}" for p in own]
    return _Journal(tuple(own), _on_the_day(source, own[0].cell, " OR ".join(tests))) if largest else None


def _closes(source: SignedExtract, journal: _Journal) -> bool:
    """It moves income and costs to equity, and either says so or leaves nothing in them."""
    vocabulary, amounts = source.vocabulary, _by_key([journal])
    lines = {key: source.accounts[key].line for key in amounts}
    closed = [key for key, line in lines.items() if vocabulary.is_profit(line)]
    if not closed or abs(total(amount * source.factors[key] for key, amount in amounts.items())) > CENT:
        return False
    is_marked = all(
        any("closing_entry" in vocabulary.words.all(mark or "") for mark in p.marks) for p in journal.postings
    )
    is_pure = all(line == "equity" or vocabulary.is_profit(line) for line in lines.values())
    entity, through = journal.postings[0].cell.entity, journal.day if is_month_end(journal.day) else journal.day - DAY
    left = _written_to(source, entity, through)
    emptied = [abs(left[key] + (0 if through == journal.day else amounts[key])) <= CENT for key in closed]
    return is_pure + is_marked + (sum(emptied) >= _MOSTLY * len(emptied)) > 1


def _repeats_balances(source: SignedExtract, journals: Sequence[_Journal], dropped: Sequence[_Journal]) -> bool:
    """Each year's export may start with the balances that the year before ended on."""
    first = journals[0].postings[0].cell
    before = _written_to(source, first.entity, first.day.replace(day=1) - DAY)
    for key, amount in _by_key([j for j in dropped if j.postings[0].cell.entity == first.entity]).items():
        before[key] -= amount
    same = [
        abs(before[key] - amount) <= CENT
        for key, amount in _by_key(journals).items()
        if source.accounts[key].line != "equity"
    ]
    return bool(same) and sum(same) >= _MOSTLY * len(same)


def _by_key(journals: Sequence[_Journal]) -> dict[str, Decimal]:
    amounts: dict[str, Decimal] = defaultdict(Decimal)
    for posting in (posting for journal in journals for posting in journal.postings):
        amounts[posting.cell.key] += posting.written
    return amounts


def _written_to(source: SignedExtract, entity: str | None, last: date) -> dict[str, Decimal]:
    amounts: dict[str, Decimal] = defaultdict(Decimal)
    for cell, amount in source.extract.totals.items():
        amounts[cell.key] += amount if cell.entity == entity and cell.day <= last else 0
    return amounts


def _without(source: SignedExtract, journals: Sequence[_Journal]) -> SignedExtract:
    if not journals:
        return source
    extract = source.extract
    marked = " OR ".join(f"({journal.condition})" for journal in journals)
    rows = f"SELECT * FROM {extract.source} WHERE CASE WHEN {marked} THEN 0 ELSE 1 END = 1"
    totals = totals_of(extract.sql, rows, extract.details, monthly=True)
    return replace(source, extract=replace(extract, rows=rows, totals=totals, periods=months_covered(totals)))
