"""A pack as a PDF. Typst receives the view as JSON, so no name is ever read as markup."""

import json
from collections.abc import Iterator
from typing import Any

from milliner.errors import require
from milliner.evidence.collection import Evidence
from milliner.evidence.custom import MARK
from milliner.reports.render.assets import asset
from milliner.reports.render.charts.svg import draw
from milliner.reports.render.palette import COLOURS, FONTS
from milliner.reports.render.view_model import Band, Chart, PackView, Piece, ReadBack, SectionView, TableView

APPENDIX_ROWS = 0
MOST_COLUMNS = 12
WHOLE, HALF = (760, 230), (364, 190)


def render(view: PackView, evidence: Evidence) -> bytes:
    data = {
        **view.model_dump(
            mode="json", include={"title", "subtitle", "company", "status", "running_title", "imprint", "index"}
        ),
        "sections": [_section(section) for section in view.sections],
        "listings": [listing.model_dump(mode="json") for listing in view.listings],
        "mark": MARK,
        "colours": COLOURS | {"accent": view.accent},
        "logo": list(view.logo_image or b""),
        "fonts": FONTS,
    }
    source = asset("pack.typ").encode()
    content: bytes = require("typst", "reports").compile(source, sys_inputs={"view": json.dumps(data)})
    return content


def read(content: bytes) -> Iterator[ReadBack]:
    with require("pypdfium2", "reports").PdfDocument(content) as document:
        for number, page in enumerate(document, 1):
            lines = page.get_textpage().get_text_range().splitlines()
            yield from (ReadBack(place=f"Page {number}", text=line) for line in lines)


def expected(view: PackView) -> Iterator[str]:
    return (figure.text for figure in view.figures("strip", "points", "table"))


def _section(section: SectionView) -> dict[str, Any]:
    bands = [narrower for band in section.bands for narrower in _folded(band)]
    return {
        **section.model_dump(mode="json", include={"title", "lead"}),
        "bands": [[_piece(piece, HALF if len(band) > 1 else WHOLE) for piece in band] for band in bands],
    }


def _folded(band: Band) -> list[Band]:
    if len(band) == 1 and isinstance(band[0], TableView):
        return [(part,) for part in band[0].folded(MOST_COLUMNS)]
    return [band]


def _piece(piece: Piece, size: tuple[int, int]) -> dict[str, Any]:
    drawing = {"svg": draw(piece, *size)} if isinstance(piece, Chart) else {}
    return piece.model_dump(mode="json") | drawing
