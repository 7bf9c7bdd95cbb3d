"""Excel and OpenDocument workbooks: every sheet, as text."""

import zipfile
import zlib
from dataclasses import dataclass, replace
from datetime import timedelta
from pathlib import Path

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from milliner.errors import InvalidInput
from milliner.notes import basis, warning
from milliner.sources.files import limits, words
from milliner.sources.files.drafts import Conventions, OwnOutput, TableDraft
from milliner.sources.files.layout.cells import is_number
from milliner.sources.files.layout.tables import find_tables
from milliner.sources.files.numbers import stored_number
from milliner.sources.files.sheets import stage_rows
from milliner.sources.files.stray_cells import without_cells
from milliner.sources.files.workbook_xml import Markup, count_unplaced_errors, is_marked_as_ours, read_markup
from milliner.sources.tables import ReadOptions
from milliner.sources.workspace import Workspace, first_line

Grid = list[list[str]]


@dataclass(frozen=True)
class Worksheet:
    name: str
    grid: Grid
    hidden: bool
    strays: tuple[str, ...]


def read_workbook(workspace: Workspace, path: Path, origin: str, options: ReadOptions) -> list[TableDraft]:
    limits.refuse_past(limits.WORKBOOK_BYTES, path.stat().st_size, "bytes", origin)
    try:
        sheets, errors = _sheets(path, origin), count_unplaced_errors(path)
        if is_marked_as_ours(path) or any(map(_is_evidence, sheets)):
            raise OwnOutput(f"{origin}: Milliner wrote it, so it is not read as data. Name the files it was made from.")
    except (CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError) as error:
        raise InvalidInput(
            f"{origin}: this is not a workbook that can be opened ({first_line(error)}). "
            "Save it again as .xlsx or CSV, with no password."
        ) from error
    tabular = [sheet for sheet in sheets if _is_tabular(sheet.grid)] or [sheet for sheet in sheets if not sheet.hidden]
    blank = TableDraft(path.stem, origin, "", (), Conventions(options, stored_numbers=True))
    if others := [sheet.name for sheet in sheets if not any(sheet is other for other in tabular)]:
        blank = replace(blank, layout=(basis("sheets-left-out", f"Sheets with no table: {words.quoted(others)}."),))
    if errors:
        text = f"{origin}: an error stands in {words.counted(errors, 'cell')}, counted as blank."
        blank = replace(blank, notes=(warning("error-cells", text),))
    if tabular and all(sheet.hidden for sheet in tabular):  # as behind a dashboard of charts
        note = basis("hidden-sheets", f"{origin} has tables only on hidden sheets, so those are read.")
        tabular = [replace(sheet, hidden=False) for sheet in tabular]
        blank = replace(blank, notes=(*blank.notes, note))
    visible = sum(not sheet.hidden for sheet in tabular)
    return [draft for sheet in tabular for draft in _tables(workspace, sheet, _named(blank, sheet, visible))]


def _named(blank: TableDraft, sheet: Worksheet, visible: int) -> TableDraft:
    if sheet.strays:
        note = basis("stray-cells", f"Left out cells far from the rest: {', '.join(sheet.strays)}.")
        blank = replace(blank, layout=(*blank.layout, note))
    if visible == 1 and not sheet.hidden:
        return replace(blank, sheet=sheet.name)
    name = blank.name if words.is_word(sheet.name, "default_sheets") else sheet.name
    origin = f'{blank.origin}, sheet "{sheet.name}"'
    return replace(blank, sheet=sheet.name, name=name, origin=origin, hidden=sheet.hidden)


def _tables(workspace: Workspace, sheet: Worksheet, blank: TableDraft) -> list[TableDraft]:
    return find_tables(stage_rows(workspace, sheet.grid, len(sheet.grid[0])), blank)


def _is_tabular(grid: Grid) -> bool:
    """A cover or a page of notes has no two rows that span columns, and no column of numbers."""
    spanning = sum(sum(map(bool, row)) > 1 for row in grid)
    return spanning > 1 or (not spanning and sum(is_number("".join(row)) for row in grid) > 1)


def _is_evidence(sheet: Worksheet) -> bool:
    """The appendix of a pack, by which it is known even when another program has saved it without its properties."""
    return sheet.name == "Evidence" and any("SELECT" in cell for row in sheet.grid for cell in row)


def _sheets(path: Path, origin: str) -> list[Worksheet]:
    """Those that hold anything, the visible ones first."""
    markups = read_markup(path, origin)
    strays = {markup.part: markup.strays for markup in markups.values() if markup.strays}
    sheets = []
    with CalamineWorkbook.from_object(without_cells(path, strays) if strays else path) as book:
        for sheet in (sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet):
            markup, hidden = markups.get(sheet.name), sheet.visible != SheetVisibleEnum.Visible
            grid = _grid(book.get_sheet_by_name(sheet.name), markup, origin)
            sheets.append(Worksheet(sheet.name, grid, hidden, markup.strays if markup else ()))
    return sorted((sheet for sheet in sheets if any(map(any, sheet.grid))), key=lambda sheet: sheet.hidden)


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
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return stored_number(value) if isinstance(value, float) else str(value)
