"""A native PowerPoint table."""

from typing import Any

from pptx.enum.text import MSO_ANCHOR, PP_ALIGN
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls
from pptx.util import Pt

from milliner.reports.render.office.pagination import (
    CELL,
    MOST_STRETCH,
    PADDING,
    SMALL,
    Box,
    column_widths,
    header_heights,
    row_height,
)
from milliner.reports.render.office.slide_text import fill, lengths, rgb, write
from milliner.reports.render.view_model import RowView, TableView

UNSTYLED = "{2D5ABB26-0587-4C30-8999-92F81FD0307C}"
"""PowerPoint's "No Style, No Grid"."""
BRACKET = CELL / 3
INKS = {"memo": "muted", "heading": "accent"}


def add_table(slide: Any, schedule: TableView, box: Box) -> None:
    widths = column_widths(schedule, box.width)
    header = header_heights(schedule, widths)
    heights = [*header, *(row_height(entry.labels, widths) for entry in schedule.entries)]
    table = slide.shapes.add_table(len(heights), len(widths), *lengths(box)).table
    table._tbl.tblPr[0].text = UNSTYLED
    for column, width in zip(table.columns, widths, strict=True):
        column.width = Pt(width)
    for row, height in zip(table.rows, heights, strict=True):
        row.height = Pt(height * min(max(box.height / sum(heights), 1), MOST_STRETCH))
    rows = [list(row.cells) for row in table.rows]
    if schedule.groups:
        _groups(rows[0], schedule)
    _headings(rows[len(header) - 1], schedule)
    for cells, entry in zip(rows[len(header) :], schedule.entries, strict=True):
        _entry(cells, entry, schedule.has_brackets)


def _groups(cells: list[Any], schedule: TableView) -> None:
    """Blank cells are written too: an empty one would be set in 18 points, and heighten its row."""
    stubs = len(schedule.stubs)
    names = {stubs + start: name for name, start, _ in schedule.groups}
    for _, start, span in schedule.groups:
        if span > 1:
            cells[stubs + start].merge(cells[stubs + start + span - 1])
    for column, cell in enumerate(cells):
        write(_paragraph(cell, PP_ALIGN.CENTER), names.get(column, ""), CELL, bold=True)
        if names.get(column):
            fill(cell, "wash")


def _headings(cells: list[Any], schedule: TableView) -> None:
    names = (*schedule.stubs, *(head.text for head in schedule.heads))
    for column, (cell, name) in enumerate(zip(cells, names, strict=True)):
        side = PP_ALIGN.LEFT if column < len(schedule.stubs) else PP_ALIGN.RIGHT
        write(_paragraph(cell, side), name, SMALL, "muted", bold=True)
        cell.vertical_anchor = MSO_ANCHOR.BOTTOM
        _rule(cell, "ink")


def _entry(cells: list[Any], entry: RowView, has_brackets: bool) -> None:
    style = {"bold": entry.emphasis in ("subtotal", "total", "heading"), "italic": entry.emphasis == "memo"}
    ink = INKS.get(entry.emphasis, "ink")
    for cell, label in zip(cells, entry.labels, strict=False):
        write(_paragraph(cell, PP_ALIGN.LEFT), label, CELL, ink, **style)
    for cell, figure in zip(cells[len(entry.labels) :], entry.figures, strict=True):
        text, tone = (figure.text, figure.tone) if figure else ("", "")
        write(_paragraph(cell, PP_ALIGN.RIGHT), text, CELL, tone or ink, **style)
        cell.margin_right = Pt(PADDING + (BRACKET if has_brackets and not text.endswith(")") else 0))
    for cell in cells:
        if entry.emphasis in ("subtotal", "total"):
            fill(cell, "wash")
        _rule(cell, "ink" if entry.emphasis == "total" else "rule")


def _paragraph(cell: Any, side: PP_ALIGN) -> Any:
    cell.margin_left = cell.margin_right = cell.margin_top = cell.margin_bottom = Pt(PADDING)
    cell.vertical_anchor = MSO_ANCHOR.MIDDLE
    paragraph = cell.text_frame.paragraphs[0]
    paragraph.alignment = side
    return paragraph


def _rule(cell: Any, colour: str) -> None:
    """python-pptx has no borders."""
    line = f'<a:lnB {nsdecls("a")} w="6350"><a:solidFill><a:srgbClr val="{rgb(colour)}"/></a:solidFill></a:lnB>'
    cell._tc.get_or_add_tcPr().insert(0, parse_xml(line))
