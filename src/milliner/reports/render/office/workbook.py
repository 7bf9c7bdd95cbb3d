"""A pack as an Excel workbook. A cell holds the whole amount; its number format does the scaling and rounding."""

import io
import re
from collections.abc import Iterator, Sequence
from itertools import count

from python_calamine import CalamineWorkbook

from milliner.evidence.collection import Evidence
from milliner.reports.render.office.cells import WorkbookWriter, book_in, spelled
from milliner.reports.render.office.plots import plan_of
from milliner.reports.render.office.sheet_charts import DATA_SHEET, chart_of
from milliner.reports.render.office.sheets import CODE_SHEET, MUTED, PAGE_WIDTH, ROW, SheetWriter
from milliner.reports.render.palette import CODE_FONT
from milliner.reports.render.view_model import (
    AppendixEntry,
    Chart,
    PackView,
    Piece,
    Points,
    ReadBack,
    SectionView,
    TableView,
)

APPENDIX_ROWS = 1000
EVIDENCE_SHEET = "Evidence"
RESERVED = (EVIDENCE_SHEET, CODE_SHEET, DATA_SHEET, "History")
FORBIDDEN = re.compile(r"[\[\]:*?/\\\s]+")
LONGEST_NAME = 31
CHART_ROWS = 13


def render(view: PackView, evidence: Evidence) -> bytes:
    file = io.BytesIO()
    has_code = bool(view.listings)
    with book_in(file, view.running_title, view.prepared, view.accent) as book:
        sheets = [SheetWriter(book, name, has_code) for name in _sheet_names(view.sections)]
        _evidence(SheetWriter(book, EVIDENCE_SHEET, has_code), view)
        if has_code:
            _code(SheetWriter(book, CODE_SHEET), view)
        has_charts = any(isinstance(piece, Chart) for section in view.sections for piece in section.pieces)
        charts = _Charts(book, SheetWriter(book, DATA_SHEET)) if has_charts else None
        for sheet, section in zip(sheets, view.sections, strict=True):
            _section(sheet, section, view, charts)
    return file.getvalue()


def read(content: bytes) -> Iterator[ReadBack]:
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
    for name in workbook.sheet_names:
        for number, row in enumerate(workbook.get_sheet_by_name(name).to_python(skip_empty_area=False), 1):
            texts = (spelled(value) if isinstance(value, int | float) else str(value) for value in row if value != "")
            yield from (ReadBack(place=f"{name}, row {number}", text=text) for text in texts)


def expected(view: PackView) -> Iterator[str]:
    yield from (figure.text for figure in view.figures("points"))
    numbers = (figure.number for figure in view.figures("strip", "table", "chart"))
    yield from (spelled(number) for number in numbers if number is not None)


class _Charts:
    def __init__(self, book: WorkbookWriter, data: SheetWriter) -> None:
        self._book, self._data = book, data

    def add(self, sheet: SheetWriter, chart: Chart) -> None:
        plan = plan_of(chart, PAGE_WIDTH)
        self._data.head(chart)
        self._book.write_plan(self._data.worksheet, self._data.row, plan)
        drawn = chart_of(self._book.workbook, plan, self._data.row)
        self._data.skip(len(plan.categories) + 2)
        rows = CHART_ROWS if plan.is_upright else len(chart.figures) + 3
        drawn.set_size({"width": PAGE_WIDTH, "height": rows * ROW})
        sheet.worksheet.insert_chart(sheet.row, 0, drawn, {"description": chart.title})
        sheet.skip(rows)


def _section(sheet: SheetWriter, section: SectionView, view: PackView, charts: _Charts | None) -> None:
    is_first = section is view.sections[0]
    if is_first and view.logo_image:
        sheet.logo(view.logo_image)
    about = " · ".join(filter(None, (view.company, view.subtitle, view.status)))
    _masthead(sheet, view.title if is_first else section.title, about)
    for item in section.lead:
        sheet.prose(item, 11)
    for piece in section.pieces:
        sheet.skip()
        _piece(sheet, piece, charts)


def _masthead(sheet: SheetWriter, title: str, subtitle: str) -> None:
    sheet.paragraph(title, 16, bold=True, font_color=sheet.book.accent)
    sheet.paragraph(subtitle, **MUTED)


def _piece(sheet: SheetWriter, piece: Piece, charts: _Charts | None) -> None:
    sheet.head(piece)
    if isinstance(piece, Points):
        for item in piece.items:
            sheet.prose(item)
    elif isinstance(piece, TableView):
        sheet.table(piece)
    elif not isinstance(piece, Chart):
        sheet.strip(piece)
    elif charts:
        charts.add(sheet, piece)


def _evidence(sheet: SheetWriter, view: PackView) -> None:
    _masthead(sheet, EVIDENCE_SHEET, view.imprint)
    for entry in view.appendix:
        sheet.skip()
        _appendix_entry(sheet, entry)


def _code(sheet: SheetWriter, view: PackView) -> None:
    _masthead(sheet, CODE_SHEET, view.imprint)
    for listing in view.listings:
        sheet.skip()
        sheet.paragraph(listing.title, 11, bold=True)
        sheet.paragraph(" · ".join(listing.notes), 9, **MUTED)
        for line in listing.code.expandtabs(4).split("\n"):
            sheet.paragraph(line or " ", 9, font_name=CODE_FONT)


def _appendix_entry(sheet: SheetWriter, entry: AppendixEntry) -> None:
    sheet.paragraph(f"{entry.id}  {entry.caption}", 11, bold=True)
    if entry.table:
        sheet.paragraph(entry.table.note, 9, **MUTED)
        sheet.table(entry.table)
    for passage in entry.passages:
        sheet.paragraph(passage)
    lineage = {
        "Formula": [entry.formula],
        "Inputs": [", ".join(entry.inputs)],
        "Source": entry.sources,
        "Query": [entry.query],
        "SQL": entry.sql,
    }
    for name, texts in lineage.items():
        for text in filter(None, texts):
            sheet.paragraph(f"{name}: {text}", 8, **MUTED)


def _sheet_names(sections: Sequence[SectionView]) -> list[str]:
    taken = list(RESERVED)
    for section in sections:
        stem = FORBIDDEN.sub(" ", section.title).strip(" '") or "Sheet"
        endings = ("" if n == 1 else f" {n}" for n in count(1))
        names = (stem[: LONGEST_NAME - len(ending)].rstrip(" '") + ending for ending in endings)
        taken.append(next(name for name in names if name.casefold() not in map(str.casefold, taken)))
    return taken[len(RESERVED) :]
