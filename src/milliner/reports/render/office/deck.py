"""A pack as a PowerPoint file."""

import io
from collections.abc import Iterator
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from milliner.errors import require
from milliner.evidence.collection import Evidence
from milliner.reports.render.office.cells import spelled
from milliner.reports.render.view_model import PackView, ReadBack

APPENDIX_ROWS = 0


def render(view: PackView, evidence: Evidence) -> bytes:
    require("pptx", "reports")
    from milliner.reports.render.office.slides import deck_of

    file = io.BytesIO()
    deck_of(view).save(file)
    return _undated(file)


def read(content: bytes) -> Iterator[ReadBack]:
    for number, slide in enumerate(require("pptx", "reports").Presentation(io.BytesIO(content)).slides, 1):
        texts = (text for shape in slide.shapes for text in _texts(shape))
        yield from (ReadBack(place=f"Slide {number}", text=text) for text in texts if text.strip())


def expected(view: PackView) -> Iterator[str]:
    yield from (figure.text for figure in view.figures("strip", "points", "table"))
    yield from (spelled(figure.number) for figure in view.figures("chart") if figure.number is not None)


def _texts(shape: Any) -> Iterator[str]:
    if shape.has_text_frame:
        yield from (paragraph.text for paragraph in shape.text_frame.paragraphs)
    elif shape.has_table:
        yield from (cell.text for cell in shape.table.iter_cells())
    elif shape.has_chart:
        yield from shape.chart.plots[0].categories
        yield from (spelled(value) for series in shape.chart.series for value in series.values if value is not None)


def _undated(file: io.BytesIO) -> bytes:
    """python-pptx stamps each part with the time, so no two renderings would be alike."""
    undated = io.BytesIO()
    with ZipFile(file) as source, ZipFile(undated, "w") as target:
        for name in source.namelist():
            target.writestr(ZipInfo(name), source.read(name), ZIP_DEFLATED)
    return undated.getvalue()
