"""Periods across columns become rows: one `period` column, and one value column for each stem."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from milliner.notes import basis
from milliner.sources.files import words
from milliner.sources.files.columns import read_columns
from milliner.sources.files.dates import YEAR, days_without_year, month_name
from milliner.sources.files.drafts import TableDraft, TextColumn, TypedColumn, free_name
from milliner.sources.files.layout.checks import totalled
from milliner.sources.files.layout.period_headers import PeriodHeader, is_month_edge, read_period_header
from milliner.sources.files.layout.state import SheetLayout
from milliner.sources.files.shapes import with_shapes
from milliner.sources.workspace import literal

PERIOD, _AMOUNT = "period", "amount"
_LONE_YEAR = re.compile(rf"(?<![\d/.-]){YEAR}(?![\d/-])")
_YEAR_NAME = re.compile(rf"(?:FY ?)?(?:{YEAR}|\d\d)(?:[-/]\d{{2,4}})?")
_PRINT_DATE = re.compile(rf"\b\d\d?(?:st|nd|rd|th)?[,.]? (?:\w+,? )?{YEAR}")
_SIDE = re.compile(r"(?i)(?:debit|credit|dr|cr)s?\b(?! (?:limit|rating|score|terms))")
"""A period beside debits and credits is a trial balance's comparative."""
_NOT_A_QUARTER = "Q5"
_FEWEST_UNDATED = 2
_FINENESS = ("day", "month", "quarter", "year")

Periods = dict[TextColumn, PeriodHeader]


@dataclass(frozen=True)
class YearSource:
    """Where headers such as "Jan" get their year."""

    sql: str
    column: TextColumn | None = None
    note: str | None = None


def unpivot_periods(layout: SheetLayout) -> SheetLayout:
    periods = _period_columns(layout)
    if not periods or any(_SIDE.match(field.name) for field in layout.draft.fields if field not in periods):
        return layout
    sides = [reading for reading in read_columns(layout.sheet.workspace, layout.draft) if reading.field not in periods]
    year = _year(layout, periods, sides)
    periods = _with_opening_balance(periods, sides)
    sides = [reading for reading in sides if reading.field not in periods]
    left_out = _side_measures(layout, periods, sides)
    unexplained = [reading for reading in left_out if not _is_derived(reading, periods)]
    needed = 1 if len(set(map(_key, periods.values()))) == 1 else len(periods)  # one date makes no series
    if len(unexplained) >= needed and (len(periods) == 1 or all(header.stem for header in periods.values())):
        return layout
    kept = [_as_label(r) for r in sides if r not in left_out and r.field != (year.column if year else None)]
    notes = [f"{words.counted(len(periods), 'period column')} became rows."]
    notes += [f"Left out {_names(left_out)}, which would repeat in every period."] if left_out else []
    unpivoted = layout.changed(_unpivoted(layout.draft, periods, kept, year)).noting("periods-across", *notes)
    if year and year.note:
        unpivoted = unpivoted.disclosing("year-from-title", year.note, level="basis")
    if rates := [reading.field for reading in unexplained if words.has_word(reading.field.name, "rate_headers")]:
        own = replace(layout.draft, name=f"{layout.draft.name} rates", fields=(*kept, *rates))
        unpivoted = replace(unpivoted, beside=(own,))
    if unexplained := [reading for reading in unexplained if reading.field not in rates]:
        text = f"the figures under {_names(unexplained)} belong to none of its periods, and were left out."
        unpivoted = unpivoted.disclosing("columns-left-out", text)
    return unpivoted.disclosing("total-differs", *_total_column_mismatches(layout, periods, left_out))


def _with_opening_balance(periods: Periods, sides: Sequence[TypedColumn]) -> Periods:
    """A column of balances brought forward, just before the periods, is one more figure of the first of them."""
    first = min(periods, key=lambda field: field.position)
    before = (one.field for one in sides if one.numeric and one.field.position == first.position - 1)
    openings = [field for field in before if words.is_word(field.name, "opening_headers")]
    return periods | {field: replace(periods[first], stem=field.name) for field in openings}


def _names(readings: Sequence[TypedColumn]) -> str:
    return words.quoted([reading.field.name for reading in readings])


def _period_columns(layout: SheetLayout) -> Periods:
    """The columns of the commonest grain. Quarters and years among months are their totals."""
    named = [field for field in layout.draft.fields if field.position < len(layout.header.names)]
    found = {
        field: header
        for field in named
        if (header := read_period_header(layout.header.names[field.position]))
        and field.position not in layout.kinds.labels | layout.kinds.dates
    }
    if layout.kinds.numbers.isdisjoint(field.position for field in found) or _NOT_A_QUARTER in layout.header.names:
        return {}
    if days_without_year([header.date for header in found.values() if header.date]):
        return {}
    if all(is_month_edge(header) for header in found.values() if header.grain == "day"):
        found = _days_as_months(found)
    kinds = Counter((header.grain, header.year is not None) for header in found.values())
    commonest = max(kinds, key=lambda kind: (kinds[kind], -_FINENESS.index(kind[0])))
    periods = {field: header for field, header in found.items() if (header.grain, header.year is not None) == commonest}
    if len({_key(header) for header in periods.values()}) < _FEWEST_UNDATED and not commonest[1]:
        return {}
    return _without_clashes(periods)


def _days_as_months(found: Periods) -> Periods:
    months = {field: replace(h, grain="month") if h.grain == "day" else h for field, h in found.items()}
    return months if len(_without_clashes(months)) == len(found) else found


def _key(header: PeriodHeader) -> object:
    return header.date.found[0] if header.date and header.grain == "day" else (header.year, header.month)


def _without_clashes(periods: Periods) -> Periods:
    """Nothing, if two columns claim the same cell: the table is then safer left as it is."""
    cells = {(_key(header), header.stem.casefold()) for header in periods.values()}
    return periods if len(cells) == len(periods) else {}


def _year(layout: SheetLayout, periods: Periods, sides: Sequence[TypedColumn]) -> YearSource | None:
    """Months that run past December belong to two years, and nothing says which two."""
    headers = list(periods.values())
    months = [header.month for header in headers if header.stem == headers[0].stem]
    if headers[0].year is not None or months != sorted(months):
        return None
    for reading in sides:
        cells = [row.cells[reading.field.position] for row in layout.head if _is_year_column(reading, layout)]
        if cells and all(re.fullmatch(YEAR, cell) for cell in cells if cell):
            return YearSource(reading.field.cell, column=reading.field)
    draft = layout.draft
    texts = [_PRINT_DATE.sub("", title) for title in draft.titles if not words.pattern("footers").match(title)]
    years = set(_LONE_YEAR.findall(" ".join(texts))) or set(_LONE_YEAR.findall(draft.sheet or draft.name))
    if len(years) != 1:
        return None
    [year] = years
    return YearSource(literal(year), note=f"its columns name no year, so {year} was taken from its title or name.")


def _is_year_column(reading: TypedColumn, layout: SheetLayout) -> bool:
    if reading.field.position >= layout.sheet.width or not words.has_word(reading.field.name, "year_headers"):
        return False
    return all(_YEAR_NAME.fullmatch(cell) for row in layout.head if (cell := row.cells[reading.field.position]))


def _side_measures(layout: SheetLayout, periods: Periods, sides: Sequence[TypedColumn]) -> list[TypedColumn]:
    """Numbers beside the periods, but for whole numbers among the labels, which are codes."""
    first_period = min(field.position for field in periods)
    last_label = max((position for position in layout.kinds.labels if position < first_period), default=0)

    def is_code(reading: TypedColumn) -> bool:
        field = reading.field
        if words.names_identifier(field.name) or (_is_year_column(reading, layout) and field.position < first_period):
            return True
        return field.position <= last_label < first_period and not reading.places and not reading.column.currency

    return [reading for reading in sides if reading.numeric and not is_code(reading)]


def _as_label(reading: TypedColumn) -> TextColumn:
    """A code that no header marks as one is held as text, so that it cannot be summed."""
    field = reading.field
    marked = words.names_identifier(field.name) or words.has_word(field.name, "year_headers")
    return replace(field, kind="text") if reading.numeric and not marked else field


def _is_derived(reading: TypedColumn, periods: Periods) -> bool:
    name = reading.field.name
    if header := read_period_header(name):
        years = {period.year for period in periods.values()}
        return header.year is None or header.year in years or years == {None}
    is_whole_year = name.strip().casefold() in ("year", "full year", "fy", "annual")
    is_whole_year |= words.is_word(name, "closing_headers") and any(
        words.is_word(header.stem, "opening_headers") for header in periods.values()
    )
    return is_whole_year or reading.column.percent or "%" in name or words.has_word(name, "totals", "derived_headers")


def _total_column_mismatches(layout: SheetLayout, periods: Periods, left_out: Sequence[TypedColumn]) -> list[str]:
    totals = [reading for reading in left_out if totalled(reading.field.name) == ""]
    if len(totals) != 1 or len({header.stem for header in periods.values()}) > 1:
        return []
    draft, [total] = layout.draft, totals
    positions = {field.position for field in periods}
    parts = [reading for reading in layout.readings() if reading.field.position in positions and reading.numeric]
    added = " + ".join([*(f"coalesce({reading.sql}, 0)" for reading in parts), "0"])
    rounding = f"least(sqrt({len(periods)}) * 1e-{total.places}, abs({total.sql}) / 500)"
    details = next((f"{field.cell} = 'False'" for field in draft.fields if field.name == draft.total_flag), "true")
    [(count,)] = layout.sheet.workspace.run(
        f"SELECT count(*) FROM {with_shapes(draft.relation, draft.fields)} "
        f"WHERE {details} AND abs({total.sql} - ({added})) > {rounding}"
    )
    return [f'in {words.counted(count, "row")}, the periods do not add up to "{total.field.name}".'] if count else []


def _unpivoted(draft: TableDraft, periods: Periods, kept: Sequence[TextColumn], year: YearSource | None) -> TableDraft:
    """A period in which a row has nothing gives no row. Rule: missing-is-not-zero."""
    stems = list({header.stem.casefold(): header.stem for header in periods.values()}.values())
    period, *values = _new_fields(draft, kept, next(iter(periods.values())), year, stems)
    cells: dict[str, dict[str, str]] = {}
    for field, header in periods.items():
        cells.setdefault(_period_sql(header, year), {})[header.stem.casefold()] = field.cell
    lists = [list(cells), *([row.get(stem.casefold(), "NULL") for row in cells.values()] for stem in stems)]
    columns = ["row_number", *(field.cell for field in kept)]
    columns += [f"unnest([{', '.join(sql)}]) AS {new.cell}" for new, sql in zip((period, *values), lists, strict=True)]
    blank = literal(f"(?i){words.any_of('blank')}")
    filled = " OR ".join(f"NOT regexp_full_match({value.cell}, {blank})" for value in values)
    relation = f"(FROM (SELECT {', '.join(columns)} FROM {draft.relation}) WHERE {filled})"
    return replace(draft, relation=relation, fields=(*kept, period, *values))


def _new_fields(
    draft: TableDraft, kept: Sequence[TextColumn], sample: PeriodHeader, year: YearSource | None, stems: Sequence[str]
) -> list[TextColumn]:
    period = draft.new_field(PERIOD, "year" if sample.grain == "year" else "any")
    if sample.is_fiscal:
        period = replace(period, notes=(basis("fiscal-years", "The years are fiscal years, as the file names them."),))
    if sample.year is None and year is None:
        period = replace(period, name=sample.grain, kind="text")
    fields = [replace(period, name=free_name(period.name, (field.name for field in kept)))]
    for stem in stems:
        name = free_name(stem or _AMOUNT, (field.name for field in (*kept, *fields)))
        fields.append(TextColumn(name, fields[-1].position + 1, "number"))
    return fields


def _period_sql(header: PeriodHeader, year: YearSource | None) -> str:
    """The period as a cell would spell it, so that it is typed like any other column."""
    if header.year is not None:
        return literal(period_text(header))
    if year is None:
        return literal(f"Q{header.quarter}" if header.grain == "quarter" else month_name(header.month))
    return f"{year.sql} || {literal(_within_year(header))}"


def period_text(header: PeriodHeader) -> str:
    return header.date.found[0] if header.date and header.grain == "day" else f"{header.year}{_within_year(header)}"


def _within_year(header: PeriodHeader) -> str:
    return {"month": f"-{header.month:02}", "quarter": f"-Q{header.quarter}"}.get(header.grain, "")
