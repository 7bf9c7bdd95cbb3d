"""Accounting reports: headings become `section` columns, and total and result lines stay, flagged."""

from collections.abc import Sequence
from dataclasses import replace

from milliner.sources.files import limits, words
from milliner.sources.files.drafts import TableDraft, TextColumn, free_name
from milliner.sources.files.layout.cells import is_label, is_number
from milliner.sources.files.layout.checks import Measures, first_few, plain, totalled
from milliner.sources.files.layout.grouped_ledgers import read_grouped_ledger
from milliner.sources.files.layout.outer_columns import with_outer_columns_joined
from milliner.sources.files.layout.outlines import Outline, OutlineLine, Placed, is_balance, is_result
from milliner.sources.files.layout.state import SheetLayout
from milliner.sources.files.shapes import with_shapes
from milliner.sources.files.sheets import SheetRow, stage_rows

_LINE, _SECTION, _SUBSECTION, _FLAG = "line", "section", "subsection", "is_total"


def read_report(layout: SheetLayout) -> SheetLayout:
    if grouped := read_grouped_ledger(layout):
        return grouped
    if not layout.kinds.numbers or not layout.kinds.labels or not _may_be_report(layout):
        return layout
    plain_layout, layout = layout, with_outer_columns_joined(layout)
    rows = layout.sheet.rows(layout.draft.relation, limit=limits.REPORT_ROWS + 1)
    if len(rows) > limits.REPORT_ROWS:
        results = [cell for row in layout.odd for cell in row.cells if is_result(cell)]
        warning = f"it is too long to read as a report, so lines such as {words.quoted(results)} count as data."
        return layout.disclosing("report-too-long", warning) if results else layout
    measures, column = Measures.among(layout.readings()), _line_column(layout, rows)
    if not measures.readings:
        return plain_layout
    outline = Outline(_lines(layout, rows, column, measures), measures)
    if not _is_report(layout, outline, rows, column):
        return plain_layout
    derived = [placed.line.label for placed in outline.placed if placed.derived and placed.line.label]
    note = f"Read as a report. Kept out of sums: {words.quoted(derived)}." if derived else "Read as a report."
    report = layout.changed(_with_outline(layout, outline, column)).noting("report", note)
    return report.disclosing("total-differs", *first_few(outline.mismatches))


def _may_be_report(layout: SheetLayout) -> bool:
    """A cheap look at the odd rows, so that the rows of an ordinary table stay in DuckDB."""
    labels = {row.cells[position] for row in layout.odd for position in layout.kinds.labels}
    subjects = {totalled(label) for label in labels} - {None, ""}
    is_dated = any(len({row.cells[position] for row in layout.head}) > 2 for position in layout.kinds.dates)
    return (
        any(map(_is_bare, layout.head[:1] if is_dated and not subjects else layout.odd))
        or any(is_result(label) or (is_balance(label) and not is_dated) for label in labels)
        or (len(subjects) > 1 and len(layout.kinds.labels) == 1)
        or (len({row.indent for row in layout.head}) > 1 and not is_dated)
    )


def _is_report(layout: SheetLayout, outline: Outline, rows: Sequence[SheetRow], column: int) -> bool:
    derived = [placed for placed in outline.placed if placed.derived]
    labels = {plain(placed.line.label) for placed in derived}
    if len(derived) == len(outline.placed):
        return False
    indented = len({line.depth for line in outline.lines if totalled(line.label) is None}) > 1
    grouped_list = outline.lines[0].bare and len(layout.kinds.labels | layout.kinds.dates) > 1
    if outline.headings > 1 and (derived or grouped_list):
        return True
    if outline.named_totals or (outline.headings and indented):
        return True
    balances = all(any(words.is_word(x, kind) for x in labels) for kind in ("opening_balances", "closing_balances"))
    subjects = {totalled(label) for label in labels} - {None, ""}
    results = any(is_result(placed.line.label) for placed in derived) and not _groups_other_lines(layout, rows, column)
    return balances or results or (len(subjects) > 1 and len(layout.kinds.labels) == 1)


def _groups_other_lines(layout: SheetLayout, rows: Sequence[SheetRow], column: int) -> bool:
    """Whether "Gross profit" is a category with accounts of its own, rather than a line worked out from others."""
    results = {row.number for row in rows if is_result(row.cells[column])}
    kinds = len({row.cells[column] for row in rows if row.number in results})
    for position in layout.kinds.labels - {column}:
        within = {row.cells[position] for row in rows if row.number in results} - {""}
        if len(within) > kinds and within.isdisjoint(row.cells[position] for row in rows if row.number not in results):
            return True
    return False


def _is_bare(row: SheetRow) -> bool:
    return len(row.filled) == 1 and is_label(row.text)


def _line_column(layout: SheetLayout, rows: Sequence[SheetRow]) -> int:
    """Of the columns that most rows fill, the one that names results and totals, or else the most varied."""

    def fitness(position: int) -> tuple[bool, int, int]:
        cells = [row.cells[position] for row in rows if not _is_bare(row)]
        labels = set(cells) - {""}
        marked = sum(is_result(label) or is_balance(label) or totalled(label) is not None for label in labels)
        return 2 * sum(map(bool, cells)) >= len(cells), marked, len(labels)

    return max(sorted(layout.kinds.labels), key=fitness)


def _lines(layout: SheetLayout, rows: Sequence[SheetRow], column: int, measures: Measures) -> list[OutlineLine]:
    values = ", ".join(reading.sql for reading in measures.readings)
    relation = with_shapes(layout.draft.relation, layout.draft.fields)
    amounts = layout.sheet.workspace.run(f"SELECT {values} FROM {relation} ORDER BY row_number")
    lines = []
    for row, stated in zip(rows, amounts, strict=True):
        position = _label_position(layout, row, column)
        figures = [cell for reading in measures.readings if is_number(cell := row.cells[reading.field.position])]
        label = row.cells[position]
        ratio = (bool(figures) and all("%" in cell for cell in figures)) or label.endswith((" %", "(%)"))
        lines.append(OutlineLine(row.number, label, (position, row.indent), stated, _is_bare(row), ratio))
    return lines


def _label_position(layout: SheetLayout, row: SheetRow, column: int) -> int:
    """Headings and totals often stand in a column of their own, as do lines that are indented by column."""
    if row.cells[column]:
        return column
    for position in row.filled:
        cell, nameless = row.cells[position], layout.draft.fields[position].kind == "unnamed"
        if is_label(cell) and (nameless or _is_bare(row) or is_result(cell) or totalled(cell) is not None):
            return position
    return column


def _with_outline(layout: SheetLayout, outline: Outline, column: int) -> TableDraft:
    draft = layout.draft
    marks = stage_rows(layout.sheet.workspace, map(_marks, outline.placed), width=5)
    line = draft.fields[column]
    name = line.name if line.kind == "any" else free_name(_LINE, (field.name for field in draft.fields))
    line = TextColumn(name, column, "text")
    section, subsection, flag = (
        replace(draft.new_field(name), position=len(draft.fields) + offset)
        for offset, name in enumerate((_SECTION, _SUBSECTION, _FLAG))
    )
    deepest = max(len(placed.sections) for placed in outline.placed)
    sections = [replace(field, kind="text") for field in (section, subsection)[:deepest]]
    others = [field for field in draft.fields if field.position != column]
    # A label that stood in another column has moved to the line column.
    kept = "".join(
        f"if(cells.{line.cell} IS NULL, nullif(cells.{field.cell}, marks.c1), cells.{field.cell}) AS {field.cell}, "
        for field in others
    )
    relation = (
        f"(SELECT cells.row_number, {kept}marks.c1 AS {line.cell}, marks.c2 AS {section.cell}, "
        f"marks.c3 AS {subsection.cell}, marks.c4 AS {flag.cell} FROM {draft.relation} AS cells "
        f"JOIN {marks.table} AS marks ON cells.row_number = marks.c0::BIGINT ORDER BY cells.row_number)"
    )
    fields = (*sections, *(line if field.position == column else field for field in draft.fields), flag)
    return replace(draft, relation=relation, fields=fields, line_column=line.name, total_flag=flag.name)


def _marks(placed: Placed) -> list[str]:
    section, *deeper = placed.sections or ("",)
    return [str(placed.line.number), placed.line.label, section, " / ".join(deeper), str(placed.derived)]
