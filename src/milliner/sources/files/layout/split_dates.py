"""A table that is dated only by a Year column, perhaps with a Month or Quarter column, gets a period column."""

from dataclasses import replace

from milliner.sources.files import words
from milliner.sources.files.dates import YEAR
from milliner.sources.files.drafts import TextColumn
from milliner.sources.files.layout.state import SheetLayout
from milliner.sources.workspace import literal

_MONTHS = {f"-{number:02}": f"0?{number}|{names}" for number, names in enumerate(words.entries("months"), start=1)}
_QUARTERS = {f"-Q{number}": f"Q?{number}" for number in range(1, 5)}


def join_split_dates(layout: SheetLayout) -> SheetLayout:
    draft = layout.draft
    event = "" if _headed(layout, "calendar_year_headers") else _dated_event(layout)
    year = _headed(layout, "calendar_year_headers", event)
    if year is None or not _all_match(layout, year, YEAR) or any(reading.dated for reading in layout.readings()):
        return layout
    within = _within_year(layout, event)
    is_of_things = any(words.has_word(field.name, "vintage_headers") for field in draft.fields)
    if within is None or (within == "''" and is_of_things):
        return layout
    period = draft.new_field("period", "year" if within == "''" else "any")
    relation = f"(SELECT *, {year.cell} || {within} AS {period.cell} FROM {draft.relation})"
    dated = replace(draft, relation=relation, fields=(*draft.fields, period))
    part = "" if within == "''" else " and its month or quarter"
    note = f'"{period.name}" dates each row by its "{year.name}"{part}, in calendar years.'
    return layout.changed(dated).noting("split-dates", note)


def _dated_event(layout: SheetLayout) -> str:
    """The "arrival" of arrival_year and arrival_month, if only one event is dated so."""
    events = {words.words_in(field.name)[0] for field in layout.draft.fields if words.words_in(field.name)[1:]}
    kinds = ("calendar_year_headers", "month_headers")
    dated = [e for e in events if not words.is_word(e, "undating_words") and all(_headed(layout, k, e) for k in kinds)]
    return dated[0] if len(dated) == 1 else ""


def _within_year(layout: SheetLayout, event: str) -> str | None:
    """SQL for what follows the year, such as "-03". None if a column names some other part of it, such as a week."""
    for kind, parts in (("month_headers", _MONTHS), ("quarter_headers", _QUARTERS)):
        if field := _headed(layout, kind, event):
            cases = (f"WHEN {_matches(field, pattern)} THEN {literal(part)}" for part, pattern in parts.items())
            return f"CASE {' '.join(cases)} END" if _all_match(layout, field, "|".join(parts.values())) else None
    return None if _headed(layout, "period_headers") else "''"


def _headed(layout: SheetLayout, kind: str, event: str = "") -> TextColumn | None:
    headed = (field for field in layout.draft.fields if field.name.startswith(event))
    return next((field for field in headed if words.is_word(field.name[len(event) :].lstrip(" _"), kind)), None)


def _matches(field: TextColumn, pattern: str) -> str:
    return f"regexp_full_match({field.cell}, {literal(f'(?i){pattern}')})"


def _all_match(layout: SheetLayout, field: TextColumn, pattern: str) -> bool:
    strays = f"SELECT count(*) FROM {layout.draft.relation} WHERE NOT {_matches(field, pattern)}"
    return layout.sheet.workspace.run(strays) == [(0,)]
