"""Cells as text, staged in DuckDB: the form that CSV files, worksheets and SQLite tables all take first."""

import itertools
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from milliner.sources.files import limits
from milliner.sources.workspace import Workspace, literal

_CELL_END, _ROW_END = "\x1f", "\x1e"
_ROWS_IN_BATCH = 50_000
_INDENTED_COLUMNS = 4
_PADDING = literal(" \t\r\n\u2009\u200b\u202f\u3000\ufeff") + " || chr(0)"
_FIGURES = "-,./0123456789"
_WIDE_FIGURES = "".join(chr(ord(sign) + 0xFEE0) for sign in _FIGURES)
_IS_TIDY = "strlen(COLUMNS(*)) = length(COLUMNS(*)) AND COLUMNS(*) >= '!' AND COLUMNS(*)[-1] >= '!'"
"""ASCII with no padding at either end, as most cells are. A regular expression is several times slower."""


@dataclass(frozen=True)
class SheetRow:
    number: int
    indent: int
    cells: tuple[str, ...]

    @property
    def filled(self) -> list[int]:
        return [position for position, cell in enumerate(self.cells) if cell]

    @property
    def text(self) -> str:
        return " ".join(filter(None, self.cells))


@dataclass(frozen=True)
class Sheet:
    """A table with the columns `row_number`, `indent`, `filled` (a count), `c0`, `c1` and so on. Blanks are NULL."""

    workspace: Workspace
    table: str
    width: int

    @property
    def cells(self) -> list[str]:
        return [f"c{position}" for position in range(self.width)]

    def columns(self, start: int, stop: int) -> "Sheet":
        """A sheet of these columns alone."""
        cells = self.cells[start:stop]
        moved = ", ".join(f"{cell} AS c{position}" for position, cell in enumerate(cells))
        counts = f"{'0' if start else 'indent'} AS indent, list_count([{', '.join(cells)}]) AS filled"
        part = Sheet(self.workspace, self.workspace.scratch_table(), len(cells))
        self.workspace.run(f"CREATE TABLE {part.table} AS SELECT row_number, {counts}, {moved} FROM {self.table}")
        return part

    def filled_rows(self, after: int = 0) -> str:
        return f"(FROM {self.table} WHERE row_number > {after} AND filled > 0)"

    def rows(self, relation: str, where: str = "true", limit: int = limits.ROWS) -> list[SheetRow]:
        found = self.workspace.run(
            f"SELECT row_number, indent, {', '.join(self.cells)} FROM {relation} "
            f"WHERE {where} ORDER BY row_number LIMIT {limit}"
        )
        return [SheetRow(number, indent, tuple(cell or "" for cell in cells)) for number, indent, *cells in found]


def stage_rows(workspace: Workspace, rows: Iterable[Sequence[str]], width: int) -> Sheet:
    """Rows go over as one string a batch: binding them cell by cell is a hundred times slower."""
    sheet = Sheet(workspace, workspace.scratch_table(), width)
    cells = ", ".join(f"cells[{position + 1}] AS {cell}" for position, cell in enumerate(sheet.cells))
    split = f"string_split(unnest(string_split(?, {literal(_ROW_END)})), {literal(_CELL_END)})"
    source = f"(SELECT {cells} FROM (SELECT {split} AS cells))"
    remaining = iter(rows)
    first = list(itertools.islice(remaining, _ROWS_IN_BATCH))
    workspace.run(f"CREATE TABLE {sheet.table} AS {_tidied(sheet, source)} WHERE {bool(first)}", [_joined(first)])
    done = len(first)
    while batch := list(itertools.islice(remaining, _ROWS_IN_BATCH)):
        workspace.run(f"INSERT INTO {sheet.table} {_tidied(sheet, source, done)}", [_joined(batch)])
        done += len(batch)
    return sheet


def stage_query(workspace: Workspace, source: str, width: int, blank_lines: Sequence[int]) -> Sheet:
    """`blank_lines` are the numbers of rows that the source skips, and which the later rows' numbers allow for."""
    sheet = Sheet(workspace, workspace.scratch_table(), width)
    skipped = "".join(f" + (row_number >= {line - earlier})::INTEGER" for earlier, line in enumerate(blank_lines))
    rows = f"SELECT * REPLACE (row_number{skipped} AS row_number) FROM ({_tidied(sheet, source)})"
    workspace.run(f"CREATE TABLE {sheet.table} AS {rows}")
    return sheet


def among(numbers: Collection[int]) -> str:
    """SQL that is true of the rows with these numbers."""
    listed = literal(",".join(map(str, numbers)))
    return f"row_number IN (SELECT unnest(string_split({listed}, ','))::BIGINT)" if numbers else "false"


def _joined(rows: Sequence[Sequence[str]]) -> str:
    text = _ROW_END.join(map(_CELL_END.join, rows))
    separators = sum(len(row) or 1 for row in rows) - 1
    if text.count(_CELL_END) + text.count(_ROW_END) <= max(separators, 0):
        return text
    return _joined([[cell.replace(_CELL_END, " ").replace(_ROW_END, " ") for cell in row] for row in rows])


def _tidied(sheet: Sheet, source: str, rows_before: int = 0) -> str:
    labels = sheet.cells[:_INDENTED_COLUMNS]
    indents = "".join(f"WHEN regexp_matches({c}, '[^ -@]') THEN length({c}) - length(ltrim({c})) " for c in labels)
    may_be_indented = " OR ".join(f"{c} NOT BETWEEN '!' AND '~'" for c in labels)
    indent = f"if({may_be_indented}, CASE {indents}ELSE 0 END, 0)"
    # One spelling for each accent and each space, so that values which look the same are the same.
    cleaned = f"nullif(trim(replace(nfc_normalize(COLUMNS(*)), chr(160), ' '), {_PADDING}), '')"
    is_wide = f"regexp_full_match(COLUMNS(*), '[{_FIGURES}{_WIDE_FIGURES}]+')"
    narrowed = f"WHEN {is_wide} THEN translate(COLUMNS(*), '{_WIDE_FIGURES}', '{_FIGURES}')"
    tidy = f"CASE WHEN {_IS_TIDY} THEN COLUMNS(*) {narrowed} ELSE {cleaned} END"
    numbered = f"row_number() OVER () + {rows_before} AS row_number"
    filled = f"list_count([{', '.join(sheet.cells)}]) AS filled"
    return f"SELECT *, {filled} FROM (SELECT {numbered}, {indent} AS indent, {tidy} FROM {source})"
