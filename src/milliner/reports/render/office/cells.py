"""Writing to a workbook so that text stays text, and the same content gives the same bytes."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, datetime
from typing import Any

from milliner.errors import require
from milliner.reports.render.office.plots import PlotLayout
from milliner.reports.render.palette import COLOURS, OFFICE_FONT

UNDATED = date(2000, 1, 1)


def midnight(day: date | None) -> datetime:
    return datetime.combine(day or UNDATED, datetime.min.time())


def spelled(number: float) -> str:
    """A number as it survives being saved, for comparing what is read back."""
    return repr(float(f"{number:.16G}"))


class WorkbookWriter:
    def __init__(self, workbook: Any, accent: str) -> None:
        self.workbook, self.accent = workbook, accent
        self._formats: dict[str, Any] = {}

    def style(self, **properties: Any) -> Any:
        key = repr(properties)
        if key not in self._formats:
            self._formats[key] = self.workbook.add_format(
                {"font_color": COLOURS["ink"], "valign": "vcenter"} | properties
            )
        return self._formats[key]

    def write_text(self, sheet: Any, row: int, column: int, text: str, **style: Any) -> None:
        """The prefix keeps "=1+2" text even after it is edited. XlsxWriter would take "<r>…</r>" for its own markup."""
        guard = {"quote_prefix": True} if text.startswith(("=", "+", "-", "@")) else {}
        safe = f"{text} " if text.startswith("<r>") and text.endswith("</r>") else text
        if text:
            sheet.write_string(row, column, safe, self.style(**style, **guard))
        else:
            sheet.write_blank(row, column, None, self.style(**style))

    def write_plan(self, sheet: Any, top: int, plan: PlotLayout) -> None:
        """Categories down the first column, and a series in each of the next."""
        for row, category in enumerate(plan.categories, top + 1):
            self.write_text(sheet, row, 0, category)
        for column, plot in enumerate(plan.plots, 1):
            self.write_text(sheet, top, column, plot.name, bold=True, align="right")
            for row, value in enumerate(plot.values, top + 1):
                if value is not None:
                    sheet.write_number(row, column, value, self.style(num_format=plot.code))


@contextmanager
def book_in(
    file: io.BytesIO, title: str = "", prepared: date | None = None, accent: str = COLOURS["accent"]
) -> Iterator[WorkbookWriter]:
    options = {"in_memory": True, "default_format_properties": {"font_name": OFFICE_FONT, "font_size": 10}}
    with require("xlsxwriter", "reports").Workbook(file, options) as workbook:
        workbook.set_properties({"title": title, "created": midnight(prepared)})
        workbook.set_custom_property("Generator", "Milliner")  # so that it is never read as a source
        yield WorkbookWriter(workbook, accent)
