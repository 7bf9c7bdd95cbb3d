"""Excel and OpenDocument workbooks: every visible sheet, as text."""

import re
import zipfile
import zlib
from dataclasses import replace
from pathlib import Path

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from milliner.errors import InvalidInput
from milliner.notes import basis, warning
from milliner.sources.files import limits, words
from milliner.sources.files.drafts import Conventions, TableDraft
from milliner.sources.files.layout.cells import is_number
from milliner.sources.files.layout.tables import find_tables
from milliner.sources.files.numbers import stored_number
from milliner.sources.files.sheets import stage_rows
from milliner.sources.files.workbook_xml import Markup, count_unplaced_errors, read_markup
from milliner.sources.tables import ReadOptions
from milliner.sources.workspace import Workspace, first_line

_DEFAULT_SHEET_NAME = re.compile(r"(sheet|tabelle|feuil|hoja|blad|foglio|planilha|лист) ?\d*", re.IGNORECASE)

Grid = list[list[str]]


def read_workbook(workspace: Workspace, path: Path, origin: str, options: ReadOptions) -> list[TableDraft]:
    limits.refuse_past(limits.WORKBOOK_BYTES, path.stat().st_size, "bytes", origin)
    try:
        grids, hidden = _visible_sheets(path, origin)
        errors = count_unplaced_errors(path)
    except (CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError) as error:
        raise InvalidInput(
            f"{origin}: this is not a workbook that can be opened ({first_line(error)}). "
            "Save it again as .xlsx or CSV, with no password."
        ) from error
    tabular = {name: grid for name, grid in grids.items() if _is_tabular(grid)} or grids
    left_out = hidden + [name for name in grids if name not in tabular]
    unread = basis("sheets-left-out", f"Left out hidden sheets and sheets with no table: {words.quoted(left_out)}.")
    layout = (unread,) if left_out else ()
    notes = (
        (warning("error-cells", f"{origin}: an error stands in {words.counted(errors, 'cell')}, counted as blank."),)
        if errors
        else ()
    )
    blank = TableDraft(path.stem, origin, "", (), Conventions(options, stored_numbers=True), layout=layout, notes=notes)
    return [draft for name in tabular for draft in _tables(workspace, tabular[name], _named(blank, name, len(tabular)))]


def _named(blank: TableDraft, sheet: str, sheets: int) -> TableDraft:
    if sheets == 1:
        return replace(blank, sheet=sheet)
    name = blank.name if _DEFAULT_SHEET_NAME.fullmatch(sheet) else sheet
    return replace(blank, sheet=sheet, name=name, origin=f'{blank.origin}, sheet "{sheet}"')


def _tables(workspace: Workspace, grid: Grid, blank: TableDraft) -> list[TableDraft]:
    return find_tables(stage_rows(workspace, grid, len(grid[0])), blank)


def _is_tabular(grid: Grid) -> bool:
    """A cover or a page of notes has no two rows that span columns, and no column of numbers."""
    spanning = sum(sum(map(bool, row)) > 1 for row in grid)
    return spanning > 1 or (not spanning and sum(is_number("".join(row)) for row in grid) > 1)


def _visible_sheets(path: Path, origin: str) -> tuple[dict[str, Grid], list[str]]:
    markup = read_markup(path, origin)
    with CalamineWorkbook.from_path(path) as book:
        sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
        grids = {name: _grid(book.get_sheet_by_name(name), markup.get(name), origin) for name in visible}
    hidden = [sheet.name for sheet in sheets if sheet.name not in visible]
    return {name: grid for name, grid in grids.items() if any(map(any, grid))}, hidden


def _grid(sheet: CalamineSheet, markup: Markup | None, origin: str) -> Grid:
    last_row, last_column = sheet.end or (0, 0)
    limits.refuse_past(limits.COLUMNS, last_column + 1, "columns", origin)
    limits.refuse_past(limits.SHEET_CELLS, (last_row + 1) * (last_column + 1), "cells on one sheet", origin)
    grid = [list(map(_text, row)) for row in sheet.to_python(skip_empty_area=False)]
    if markup:
        markup.apply(grid)
    for (top, column), (bottom, _) in sheet.merged_cell_ranges or ():
        _fill_down(grid, top, bottom, column)
    return grid


def _fill_down(grid: Grid, top: int, bottom: int, column: int) -> None:
    """A label merged down several rows of figures belongs to each. A merged amount still counts once."""
    if top >= len(grid) or column >= len(grid[top]) or is_number(grid[top][column]):
        return
    if any(map(is_number, grid[top])):
        for row in grid[top + 1 : bottom + 1]:
            row[column] = grid[top][column]


def _text(value: object) -> str:
    return stored_number(value) if isinstance(value, float) else str(value)
