"""A native PowerPoint table."""

from typing import Any

from pptx.enum.text import MSO_ANCHOR, PP_ALIGN
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls
from pptx.util import Pt

from milliner.reports.render.office.pagination import (
    CELL,
    LEVEL_INDENT,
    MOST_STRETCH,
    PADDING,
    SMALL,
    Box,
    cell_size,
    column_widths,
    entry_height,
    header_heights,
    padding_of,
)
from milliner.reports.render.office.slide_text import fill, lengths, rgb, write
from milliner.reports.render.view_model import RowView, TableView

UNSTYLED = "{2D5ABB26-0587-4C30-8999-92F81FD0307C}"
"""PowerPoint's "No Style, No Grid"."""
BRACKET = CELL / 3
INKS = {"memo": "muted", "heading": "accent"}


def add_table(slide: Any, table: TableView, box: Box) -> None:
    widths = column_widths(table, box.width)
    header = header_heights(table, widths)
    heights = [*header, *(entry_height(entry, table, widths) for entry in table.entries)]
    native = slide.shapes.add_table(len(heights), len(widths), *lengths(box)).table
    native._tbl.tblPr[0].text = UNSTYLED
    for column, width in zip(native.columns, widths, strict=True):
        column.width = Pt(width)
    for row, height in zip(native.rows, heights, strict=True):
        row.height = Pt(height * min(max(box.height / sum(heights), 1), MOST_STRETCH))
    rows = [list(row.cells) for row in native.rows]
    if table.groups:
        _groups(rows[0], table)
    _headings(rows[len(header) - 1], table)
    has_brackets = table.has_brackets
    for cells, entry in zip(rows[len(header) :], table.entries, strict=True):
        _entry(cells, entry, table, has_brackets)


def _groups(cells: list[Any], table: TableView) -> None:
    """Blank cells are written too: an empty one would be set in 18 points, and heighten its row."""
    stubs = len(table.stubs)
    names = {stubs + start: name for name, start, _ in table.groups}
    for _, start, span in table.groups:
        if span > 1:
            cells[stubs + start].merge(cells[stubs + start + span - 1])
    for column, cell in enumerate(cells):
        write(_paragraph(cell, PP_ALIGN.CENTER), names.get(column, ""), CELL, bold=True)
        if names.get(column):
            fill(cell, "wash")


def _headings(cells: list[Any], table: TableView) -> None:
    names = (*table.stubs, *(head.text for head in table.heads))
    for column, (cell, name) in enumerate(zip(cells, names, strict=True)):
        side = PP_ALIGN.LEFT if column < len(table.stubs) else PP_ALIGN.RIGHT
        write(_paragraph(cell, side), name, SMALL, "muted", bold=True)
        cell.vertical_anchor = MSO_ANCHOR.BOTTOM
        _rule(cell, "ink")


def _entry(cells: list[Any], entry: RowView, table: TableView, has_brackets: bool) -> None:
    style = {"bold": entry.emphasis in ("subtotal", "total", "heading"), "italic": entry.emphasis == "memo"}
    ink, size = INKS.get(entry.emphasis, "ink"), cell_size(table)
    for cell, label in zip(cells, entry.labels, strict=False):
        write(_paragraph(cell, PP_ALIGN.LEFT), label, size, ink, **style)
        cell.margin_left = Pt(PADDING + LEVEL_INDENT * entry.level)
    for cell, figure in zip(cells[len(entry.labels) :], entry.figures, strict=True):
        text, tone = (figure.text, figure.tone) if figure else ("", "")
        write(_paragraph(cell, PP_ALIGN.RIGHT), text, size, tone or ink, **style)
        cell.margin_right = Pt(PADDING + (BRACKET if has_brackets and not text.endswith(")") else 0))
    for cell in cells:
        cell.margin_top = cell.margin_bottom = Pt(padding_of(table))
        _style(cell, entry, table.is_statement)


def _style(cell: Any, entry: RowView, is_statement: bool) -> None:
    """A statement is ruled above its subtotals only."""
    if entry.emphasis == "total" or (entry.emphasis == "subtotal" and not is_statement):
        fill(cell, "wash")
    if not is_statement:
        _rule(cell, "ink" if entry.emphasis == "total" else "rule")
    elif entry.emphasis in ("subtotal", "total"):
        _rule(cell, "ink" if entry.emphasis == "total" else "quiet", "lnT")


def _paragraph(cell: Any, side: PP_ALIGN) -> Any:
    cell.margin_left = cell.margin_right = cell.margin_top = cell.margin_bottom = Pt(PADDING)
    cell.vertical_anchor = MSO_ANCHOR.MIDDLE
    paragraph = cell.text_frame.paragraphs[0]
    paragraph.alignment = side
    return paragraph


def _rule(cell: Any, colour: str, side: str = "lnB") -> None:
    """python-pptx has no borders."""
    solid = f'<a:solidFill><a:srgbClr val="{rgb(colour)}"/></a:solidFill>'
    cell._tc.get_or_add_tcPr().insert(0, parse_xml(f'<a:{side} {nsdecls("a")} w="6350">{solid}</a:{side}>'))
