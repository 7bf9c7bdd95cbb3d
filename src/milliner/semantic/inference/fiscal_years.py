"""Takes the month in which the year starts from a decision, or else from a table's own column of fiscal years."""

import re
from collections.abc import Sequence
from datetime import date, datetime

from milliner.datasets.decision_kinds import options_of
from milliner.datasets.model import Dataset
from milliner.decisions import Doubt
from milliner.semantic.catalog import Field
from milliner.semantic.inference.draft import CatalogDraft
from milliner.semantic.inference.profiles import DATES
from milliner.sources.files.dates import month_number

_LIKELIEST_STARTS = (1, 4, 7, 10, 2, 3, 9, 6, 5, 8, 11, 12)
_MOST_YEARS = 60

Year = tuple[str, date, date]
"""Its name, and the dates of its first and last rows."""


def find_fiscal_year(draft: CatalogDraft) -> None:
    if "year_starts" in draft.calendar.model_fields_set:
        return
    folders = [part.folder for table in draft.data.tables for part in Dataset.of(table).parts]
    if decided := month_number(draft.data.decisions.value("year", "books", folders) or ""):
        draft.calendar = draft.calendar.model_copy(update={"year_starts": decided})
        return
    for field in list(draft.fields.values()):
        time = draft.fields.get(draft.entities[field.table].time or "")
        is_fiscal = draft.lexicon.names(draft.headers[field.name], "fiscal_year") and field.type not in DATES
        if is_fiscal and time and time.table == field.table and not time.ambiguity and time.grain != "year":
            years = _years(field, time, draft)
            if start := next((month for month in _LIKELIEST_STARTS if _fits(years, month)), None):
                named_by = "start" if start > 1 and _offset(years[0], start) else "end"
                draft.calendar = draft.calendar.model_copy(update={"year_starts": start, "named_by": named_by})
                return


def name_unplaced_years(draft: CatalogDraft) -> None:
    """FY2025 keeps its name while nothing says when it starts. Beside dated rows, that start must be asked for."""
    if "year_starts" in draft.calendar.model_fields_set:
        return
    named = [name for name, column in draft.columns.items() if any(n.code == "fiscal-years" for n in column.notes)]
    tables = {draft.fields[name].table for name in named}
    others = (entity for name, entity in draft.entities.items() if name not in tables and not draft.is_of_books(name))
    if named and not any(entity.time for entity in others):
        draft.calendar = draft.calendar.model_copy(update={"fiscal_names": True})
        return
    for name in named:
        entity = draft.entities[draft.fields[name].table]
        doubt = Doubt(
            kind="year",
            subject="books",
            question=f"{entity.origin} gives fiscal years. In which month does the fiscal year start?",
            options=options_of("year"),
            columns=(draft.columns[name].name,),
        )
        draft.revise_entity(entity.name, doubts=(*entity.doubts, doubt))


def refuse_misnamed_years(draft: CatalogDraft) -> None:
    """A whole year is held as its 1 January, which is in the year before where years are named by their start."""
    if draft.calendar.named_by != "start" or draft.calendar.year_starts == 1:
        return
    for name, column in draft.columns.items():
        if column.grain == "year":
            entity = draft.entities[draft.fields[name].table]
            text = f"{entity.origin} gives whole years, which cannot be placed in years that are named by their start."
            doubt = Doubt(
                kind="year", subject=entity.name, question=f"{text} Date its figures.", columns=(column.name,)
            )
            draft.revise_entity(entity.name, doubts=(*entity.doubts, doubt))


def _years(field: Field, time: Field, draft: CatalogDraft) -> list[Year]:
    sql = draft.sql(field.table)
    year, day = sql.name(field.column), sql.name(time.column)
    rows = sql.select(
        f"SELECT {year}, MIN({day}), MAX({day}) FROM {sql.name(*draft.entities[field.table].path)} "
        f"WHERE {year} IS NOT NULL AND {day} IS NOT NULL GROUP BY {year} LIMIT {_MOST_YEARS}"
    )
    return [(str(name), _day(first), _day(last)) for name, first, last in rows]


def _day(moment: date) -> date:
    return moment.date() if isinstance(moment, datetime) else moment


def _fits(years: Sequence[Year], start: int) -> bool:
    """Each lies within one year that starts in this month, and all are named in the same way."""
    is_within = all(_ending(first, start) == _ending(last, start) for _, first, last in years)
    offsets = {_offset(year, start) for year in years}
    is_end_named = offsets == {0}
    return is_within and (is_end_named or (offsets == {1} and start > 1 and not _fits_by_end(years)))


def _fits_by_end(years: Sequence[Year]) -> bool:
    return any(
        all(
            _ending(first, start) == _ending(last, start) and _offset((name, first, last), start) == 0
            for name, first, last in years
        )
        for start in _LIKELIEST_STARTS
    )


def _ending(day: date, start: int) -> int:
    return day.year + (1 < start <= day.month)


def _offset(year: Year, start: int) -> int | None:
    """How many years before its end its name lies. A name such as 2024/25 is read by its last number."""
    numbers = re.findall(r"\d{4}|\d{2}", year[0])
    return (_ending(year[1], start) - int(numbers[-1])) % 100 if numbers else None
