"""Figures for the year so far, one row a month. They become each month's own, so that any run of months adds up."""

from milliner.datasets import columns, words
from milliner.datasets.decision_kinds import options_of
from milliner.datasets.draft import DatasetDraft
from milliner.decisions import Doubt, Option
from milliner.notes import basis
from milliner.sources.tables import Column

_MOST_DATES = 240
_RISES_BEYOND_CHANCE = 9
_RESET = 0.4
_FEWEST_RISES = 2


def take_differences(draft: DatasetDraft) -> DatasetDraft:
    """A header that says "YTD" is left as it is, and is then read as a balance."""
    dataset, day = draft.dataset, columns.row_date(draft.dataset)
    amounts = [c for c in columns.amounts(dataset) if not words.mentions(c.name, "year_to_date", "levels")]
    if dataset.kind != "events" or dataset.direction or day is None or not amounts or columns.document_ids(dataset):
        return draft
    if not _is_monthly(draft, day):
        return draft
    decided = draft.decided("figures")
    for column in amounts if decided != "period" else ():
        rises, falls, resets, repeats = _steps(draft, day, column)
        is_proven = rises >= _RISES_BEYOND_CHANCE and resets > 0 and not falls and rises >= 5 * resets
        is_named = draft.name.is_year_to_date and rises >= _FEWEST_RISES and not falls
        if not repeats and (is_proven or decided == "cumulative"):
            draft = _differenced(draft, day, column)
        elif not repeats and is_named and len(dataset.parts) == 1:
            draft = draft.doubting(_doubt(draft, column))
    return draft


def _is_monthly(draft: DatasetDraft, day: Column) -> bool:
    cell = draft.cell(day)
    if day.grain is None and draft.sql.select(
        f"SELECT 1 FROM {draft.relation} r WHERE EXTRACT(DAY FROM {cell}) BETWEEN 2 AND 27 LIMIT 1"
    ):
        return False
    return len(draft.values(day, _MOST_DATES)) > _FEWEST_RISES


def _window(draft: DatasetDraft, day: Column) -> str:
    members = [draft.cell(c) for c in columns.labels(draft.dataset) if not words.mentions(c.name, "calendar")]
    return f"{'PARTITION BY ' * bool(members)}{', '.join(members)} ORDER BY {draft.cell(day)}"


def _steps(draft: DatasetDraft, day: Column, column: Column) -> list[int]:
    """How often it rises, falls a little, and falls to a fraction; and how many members have two rows of a date."""
    cell, window = draft.cell(column), _window(draft, day)
    steps = draft.with_working(
        milliner_before=f"LAG({cell}) OVER ({window})", milliner_then=f"LAG({draft.cell(day)}) OVER ({window})"
    )
    is_reset = f"{cell} < milliner_before * {_RESET}"
    rises, falls, resets, repeats = steps.counts(
        f"{cell} > milliner_before",
        f"{cell} < milliner_before AND NOT {is_reset}",
        is_reset,
        f"milliner_then = {draft.cell(day)}",
    )
    months = (
        steps.select(f"COUNT(DISTINCT EXTRACT(MONTH FROM {draft.cell(day)}))", f"WHERE {is_reset}")[0][0]
        if resets
        else 0
    )
    return [rises, falls + (months > 1), resets, repeats]


def _differenced(draft: DatasetDraft, day: Column, column: Column) -> DatasetDraft:
    cell, before = draft.cell(column), f"LAG({draft.cell(column)}) OVER ({_window(draft, day)})"
    own = f"CASE WHEN {cell} >= {before} * {_RESET} THEN {cell} - {before} ELSE {cell} END"
    note = basis("cumulative", f'"{column.name}" is stated for the year so far, so each month is its rise on the last.')
    return draft.rewritten({column.name: own}).with_column(column.name, note).revised(kind="cumulative")


def _doubt(draft: DatasetDraft, column: Column) -> Doubt:
    period, cumulative = (option.value for option in options_of("figures", "period", "cumulative"))
    return Doubt(
        kind="figures",
        subject=draft.dataset.name,
        question=f'In {draft.dataset.origin}, "{column.name}" rises every month. What does each row hold?',
        options=(Option(label="The year so far", value=cumulative), Option(label="That month alone", value=period)),
        folder=draft.folders[0] if draft.folders else "",
        columns=(column.name,),
    )
