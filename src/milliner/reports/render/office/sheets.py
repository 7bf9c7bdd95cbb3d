"""Writes a worksheet from the top down."""

import io
from datetime import date
from typing import Any

from milliner.errors import require
from milliner.evidence.custom import MARK
from milliner.evidence.packs import Emphasis
from milliner.reports.render.office.cells import WorkbookWriter
from milliner.reports.render.palette import COLOURS
from milliner.reports.render.text_metrics import width_of, wrap
from milliner.reports.render.view_model import Formula, Printed, Prose, RowView, Strip, TableView, Titled

CODE_SHEET = "Code"
FIRST_WIDTH, WIDTH = 280, 104
"""In pixels, as are the others."""
LOGO_HEIGHT = 44
A4 = 9
LETTER = 13
LINE, ROW, TALLEST_ROW = 17, 22, 545
PROSE_COLUMNS = 8
PAGE_WIDTH = FIRST_WIDTH + (PROSE_COLUMNS - 1) * WIDTH
MUTED: dict[str, Any] = {"font_color": COLOURS["muted"]}
RULED = {"bottom": 1, "bottom_color": COLOURS["rule"]}
HEADING = {"bold": True, "bottom": 1, "bottom_color": COLOURS["ink"], "text_wrap": True, "valign": "bottom", **MUTED}
EMPHASES: dict[Emphasis, dict[str, Any]] = {
    "line": RULED,
    "subtotal": RULED | {"bold": True, "bg_color": COLOURS["wash"]},
    "total": RULED | {"bold": True, "bg_color": COLOURS["wash"], "bottom_color": COLOURS["ink"]},
    "memo": RULED | MUTED | {"italic": True},
    "heading": RULED | {"bold": True},
}
STATEMENT_EMPHASES: dict[Emphasis, dict[str, Any]] = {
    "line": {},
    "subtotal": {"bold": True, "top": 1, "top_color": COLOURS["quiet"]},
    "total": {"bold": True, "top": 1, "bg_color": COLOURS["wash"]},
    "memo": MUTED | {"italic": True},
    "heading": {"bold": True},
}
DOUBLE_RULE = {"bottom": 6}


class SheetWriter:
    def __init__(self, book: WorkbookWriter, name: str, has_code: bool = False) -> None:
        self.book, self.row, self._has_code = book, 0, has_code
        self.worksheet = book.workbook.add_worksheet(name)
        self.worksheet.hide_gridlines(2)
        self.worksheet.set_default_row(ROW * 0.75)
        self.worksheet.set_column_pixels(0, 0, FIRST_WIDTH)
        self.worksheet.set_column_pixels(1, 60, WIDTH)
        self.worksheet.set_paper(A4)
        self.worksheet.fit_to_pages(1, 0)

    def logo(self, image: bytes) -> None:
        """In a row of its own."""
        from PIL import Image

        picture = Image.open(io.BytesIO(image))
        scale = LOGO_HEIGHT / picture.height * float(picture.info.get("dpi", (0, 0))[1] or 96) / 96
        placing = {"image_data": io.BytesIO(image), "x_scale": scale, "y_scale": scale}
        self.worksheet.set_row_pixels(self.row, LOGO_HEIGHT + 6)
        self.worksheet.insert_image(self.row, 0, "logo", placing | {"decorative": True})
        self.skip()

    def skip(self, rows: int = 1) -> None:
        self.row += rows

    def paragraph(self, text: str, size: float = 10, **style: Any) -> None:
        """Excel does not fit a merged row to its text, so its height is worked out here."""
        if not text:
            return
        self.worksheet.merge_range(self.row, 0, self.row, PROSE_COLUMNS - 1, "")
        if self._has_code and MARK in text:
            self.worksheet.write_url(self.row, 0, f"internal:'{CODE_SHEET}'!A1", tip="See the code")
        self._text(0, text, font_size=size, text_wrap=True, **style)
        self._end_row(len(wrap(text, PAGE_WIDTH, LETTER * size / 10)) * size / 10)

    def prose(self, item: Prose, size: float = 10) -> None:
        self.paragraph(
            f"Interpretation: {item.text}" if item.is_commentary else item.text, size, italic=item.is_commentary
        )

    def head(self, piece: Titled) -> None:
        evidence = f"Evidence: {', '.join(piece.cited)}" if piece.cited else ""
        self.paragraph(piece.title, 11, bold=True)
        self.paragraph(" · ".join(filter(None, (piece.note, evidence))), 9, **MUTED)

    def strip(self, strip: Strip) -> None:
        self._headings(("",), ("Actual", "Change", "Change %", "", ""))
        for tile in strip.tiles:
            self._text(0, tile.label, bold=True)
            self._figure(1, tile.figure, {"bold": True})
            for move in tile.movements:
                self._figure(2, move.change, {})
                self._figure(3, move.growth, {})
                self._text(4, move.verdict, indent=1, **MUTED)
                self.skip()
            self.skip(0 if tile.movements else 1)

    def table(self, table: TableView) -> None:
        for name, start, span in table.groups:
            for column in range(start, start + span):
                shown = name if column == start else ""
                self._text(len(table.stubs) + column, shown, bold=True, align="center_across")
        self.skip(1 if table.groups else 0)
        self._headings(table.stubs, tuple(head.text for head in table.heads))
        origin = (self.row, len(table.stubs))
        for entry in table.entries:
            style = (STATEMENT_EMPHASES if table.is_statement else EMPHASES)[entry.emphasis]
            if entry.emphasis == "heading":
                style = style | {"font_color": self.book.accent}
            elif table.is_statement and entry.emphasis == "total" and entry is table.entries[-1]:
                style = style | DOUBLE_RULE
            self._entry(entry, style, origin)

    def _headings(self, stubs: tuple[str, ...], heads: tuple[str, ...]) -> None:
        for column, text in enumerate((*stubs, *heads)):
            self._text(column, text, align="left" if column < len(stubs) else "right", **HEADING)
        self._end_row(_lines((*stubs, *heads)))

    def _entry(self, entry: RowView, style: dict[str, Any], origin: tuple[int, int]) -> None:
        for column, label in enumerate(entry.labels):
            self._text(column, label, text_wrap=True, indent=entry.level + (entry.emphasis == "memo"), **style)
        for column, figure in enumerate(entry.figures, len(entry.labels)):
            self._figure(column, figure, style, origin)
        self._end_row(_lines(entry.labels))

    def _figure(
        self, column: int, figure: Printed | None, style: dict[str, Any], origin: tuple[int, int] = (0, 0)
    ) -> None:
        if figure is None or figure.amount is None or figure.notation is None:
            self._text(column, figure.text if figure else "", align="right", **(style | MUTED))
            return
        tone = {"font_color": COLOURS[figure.tone]} if figure.tone else {}
        fit = {"shrink": True} if width_of(figure.text, LETTER) > WIDTH - 10 else {}
        cell_format = self.book.style(num_format=figure.notation.code, **(style | tone | fit))
        if isinstance(figure.amount, date):
            self.worksheet.write_datetime(self.row, column, figure.amount, cell_format)
        elif figure.formula:
            self.worksheet.write_formula(self.row, column, _formula(figure.formula, origin), cell_format, figure.number)
        else:
            self.worksheet.write_number(self.row, column, figure.number, cell_format)

    def _text(self, column: int, text: str, **style: Any) -> None:
        self.book.write_text(self.worksheet, self.row, column, text, **style)

    def _end_row(self, lines: float) -> None:
        if lines > 1:
            self.worksheet.set_row_pixels(self.row, min(round(lines * LINE) + ROW - LINE, TALLEST_ROW))
        self.skip()


def _lines(texts: tuple[str, ...]) -> int:
    rooms = (WIDTH if column else FIRST_WIDTH for column in range(len(texts)))
    return max((len(wrap(text, room - 6, LETTER)) for text, room in zip(texts, rooms, strict=True)), default=1)


def _formula(formula: Formula, origin: tuple[int, int]) -> str:
    """`origin` is where the table's first figure is. A run of rows is a SUM, so that it takes in a row added later."""
    name_of = require("xlsxwriter.utility", "reports").xl_rowcol_to_cell

    def cell(row: int, column: int) -> str:
        return str(name_of(origin[0] + row, origin[1] + column))

    (first, column, _), count = formula.terms[0], len(formula.terms)
    if count > 1 and formula.terms == tuple((first + n, column, 1) for n in range(count)):
        return f"=SUM({cell(first, column)}:{cell(first + count - 1, column)})"
    terms = sorted(formula.terms, key=lambda term: term[2] < 0)
    total = "".join(f"{'+' if sign > 0 else '-'}{cell(row, column)}" for row, column, sign in terms).removeprefix("+")
    return f"=({total})/{cell(*formula.divisor)}" if formula.divisor else f"={total}"
