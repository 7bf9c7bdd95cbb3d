"""From a sheet of cells to drafts of the tables on it."""

import itertools
from collections.abc import Sequence
from dataclasses import replace

from milliner.sources.files import limits, words
from milliner.sources.files.drafts import TableDraft
from milliner.sources.files.layout.blocks import side_by_side
from milliner.sources.files.layout.cells import is_date, is_figure, is_label, is_number, is_year
from milliner.sources.files.layout.headers import HEAD_ROWS, Header, Kinds, find_header
from milliner.sources.files.layout.margins import drop_footers, drop_repeated_headers
from milliner.sources.files.layout.period_headers import LONGER_THAN_MONTH, names_month
from milliner.sources.files.layout.periods import unpivot_periods
from milliner.sources.files.layout.reports import read_report
from milliner.sources.files.layout.split_dates import join_split_dates
from milliner.sources.files.layout.state import SheetLayout
from milliner.sources.files.layout.totals import drop_totals
from milliner.sources.files.sheets import Sheet, SheetRow, among
from milliner.sources.workspace import literal

PASSES = (
    drop_repeated_headers,
    drop_footers,
    read_report,
    drop_totals,
    unpivot_periods,
    join_split_dates,
)

_TAIL_ROWS = 12
_MOST_BLOCKS = 5_000


def find_tables(sheet: Sheet, blank: TableDraft) -> list[TableDraft]:
    """One draft for each table on the sheet, from the top. `blank` says where the sheet came from."""
    drafts = [draft for block in side_by_side(sheet) for draft in _stacked_tables(block, blank)]
    return [replace(d, origin=f"{d.origin}, table {n}") if n > 1 else d for n, d in enumerate(drafts, 1)]


def _stacked_tables(sheet: Sheet, blank: TableDraft) -> list[TableDraft]:
    [(count,)] = sheet.workspace.run(f"SELECT coalesce(max(row_number), 0) FROM {sheet.table}")
    limits.refuse_past(limits.ROWS, count, "rows", blank.origin)
    drafts: list[TableDraft] = []
    after = 0
    while head := sheet.rows(sheet.filled_rows(after), limit=HEAD_ROWS):
        limits.refuse_past(limits.TABLES_ON_SHEET, len(drafts) + 1, "tables on one sheet", blank.origin)
        header = find_header(head)
        end = _end_of_table_in_titles(header) or _end_of_table(sheet, after, header) or count
        layout = _laid_out(sheet, blank, [row for row in head if row.number <= end], end)
        if layout:
            layout = _passed(layout)
            drafts += [layout.draft, *layout.beside]
        after = end
    return drafts


def _passed(layout: SheetLayout) -> SheetLayout:
    for layout_pass in PASSES:
        layout = layout_pass(layout)
    return layout


def _laid_out(sheet: Sheet, blank: TableDraft, head: Sequence[SheetRow], end: int) -> SheetLayout | None:
    header = find_header(head)
    relation = f"(FROM {sheet.filled_rows(header.last_row or head[0].number - 1)} WHERE row_number <= {end})"
    body = [row for row in head if row.number > header.last_row]
    if not body:
        return None
    kinds = Kinds.of(body)
    fields = header.fields(delimited=not blank.sheet)
    draft = replace(blank, relation=relation, fields=fields, titles=tuple(row.text for row in header.titles))
    odd = _odd_rows(sheet, relation, header, kinds, body[0])
    layout = SheetLayout(sheet, draft, header, kinds, tuple(body), tuple(odd), odd[-_TAIL_ROWS:][0].number)
    if not header.rows:
        return layout.disclosing("no-header", "no header row was found, so the columns are numbered.", level="basis")
    return layout.noting("header-row", f"The header ends on row {header.last_row}.") if header.last_row > 1 else layout


def _odd_rows(sheet: Sheet, relation: str, header: Header, kinds: Kinds, first: SheetRow) -> list[SheetRow]:
    amounts = kinds.numbers - {0, first.filled[0]}
    marker = words.any_of("totals", "statistics", "results", "opening_balances", "closing_balances")
    labelled = rf"(?i)\t(?:\d+ ?= |{marker}[\t :(]|{words.any_of('wholes')}\t)|[ -]{words.any_of('totals')}:?\t"
    searched = ", ".join(f"c{position}" for position in range(sheet.width) if position not in amounts)
    months = [position for position in kinds.labels | kinds.dates if names_month(first.cells[position])]
    tests = [
        f"regexp_matches(concat(chr(9), concat_ws(chr(9), {searched}), chr(9)), {literal(labelled)})",
        f"row_number IN (SELECT row_number FROM {relation} ORDER BY row_number DESC LIMIT {_TAIL_ROWS})",
        *(f"lower(c{row.filled[-1]}) = lower({literal(row.cells[row.filled[-1]])})" for row in header.rows),
        *(f"regexp_full_match(c{position}, {literal(LONGER_THAN_MONTH)})" for position in months),
        *(["filled = 1"] if kinds.numbers and sheet.width > 1 else []),
    ]
    return sheet.rows(relation, " OR ".join(tests))


def _end_of_table_in_titles(header: Header) -> int | None:
    """A narrow table above a wide one looks at first like its titles."""
    spanning = [row for row in header.titles if len(row.filled) > 1 and not row.cells[row.filled[0]].endswith(":")]
    with_amounts = [row for row in spanning if any(is_number(cell) and not is_year(cell) for cell in row.cells)]
    return with_amounts[-1].number if len(with_amounts) > 1 and spanning[0] is not with_amounts[0] else None


def _end_of_table(sheet: Sheet, after: int, header: Header) -> int | None:
    """The last row above another table: one that follows a blank row and has a header of its own."""
    start = header.last_row or after
    blocks = sheet.workspace.run(
        f"""SELECT row_number, previous, following FROM (
                SELECT row_number, lag(row_number) OVER rows AS previous, lead(row_number) OVER rows AS following
                FROM {sheet.filled_rows(start)} WHERE filled > 1 WINDOW rows AS (ORDER BY row_number)
            ) WHERE row_number > previous + 1 AND following IS NOT NULL ORDER BY row_number LIMIT {_MOST_BLOCKS}"""
    )
    if not blocks:
        return None
    rows = {row.number: row for row in sheet.rows(sheet.table, among(set(itertools.chain(*blocks))))}
    ends = (previous for first, previous, following in blocks if _heads_another(rows[first], rows[following], header))
    return next(ends, None)


def _heads_another(row: SheetRow, below: SheetRow, header: Header) -> bool:
    if any(row.cells == known.cells for known in header.rows):
        return False
    over_numbers = [above for above, cell in zip(row.cells, below.cells, strict=True) if is_number(cell)]
    if not over_numbers or not header.rows:
        return False
    if all(map(is_year, over_numbers)) or all(map(is_date, over_numbers)):
        same_corner = row.cells[0] == header.rows[-1].cells[0]
        return same_corner or (len(over_numbers) > 1 and all(map(is_date, over_numbers)))
    return all(map(is_label, over_numbers)) and not any(map(is_figure, row.cells))
