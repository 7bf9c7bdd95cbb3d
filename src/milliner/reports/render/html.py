"""A pack as one HTML file that needs nothing else."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from milliner.errors import require
from milliner.evidence.collection import Evidence
from milliner.reports.render.assets import asset
from milliner.reports.render.charts.svg import draw
from milliner.reports.render.embedding import policy
from milliner.reports.render.markup import tags_of
from milliner.reports.render.palette import COLOURS, FONTS
from milliner.reports.render.traces import traces_of
from milliner.reports.render.view_model import PackView, ReadBack

APPENDIX_ROWS = 40
SIZES = {"whole": (1000, 260), "half": (480, 210), "phone": (340, 190)}
"""A chart is drawn twice, since one drawing shrunk to a phone would be too small to read."""


def render(view: PackView, evidence: Evidence) -> bytes:
    style, script = _style(view.accent), asset("page.js")
    page: str = _template(asset("page.html")).render(
        view=view,
        style=style,
        script=script,
        policy=policy(style, script),
        traces=traces_of(view, evidence),
        draw=lambda chart, size: draw(chart, *SIZES[size]),
    )
    return page.encode()


def read(content: bytes) -> Iterator[ReadBack]:
    for tag in tags_of(content.decode(errors="replace")):
        words = " ".join(part.strip() for part in tag.content if isinstance(part, str)).strip()
        if words and tag.name not in ("style", "script"):
            yield ReadBack(place=tag.inherited("data-place") or "The page", text=words)


def expected(view: PackView) -> Iterator[str]:
    return (figure.text for figure in view.figures())


@lru_cache(maxsize=1)
def _template(source: str) -> Any:
    jinja = require("jinja2", "reports")
    environment = jinja.Environment(
        autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=jinja.StrictUndefined
    )
    return environment.from_string(source)


def _style(accent: str) -> str:
    colours = " ".join(f"--{name}: {colour};" for name, colour in (COLOURS | {"accent": accent}).items())
    fonts = ", ".join(f'"{font}"' for font in FONTS)
    return f":root {{ {colours} --fonts: {fonts}, sans-serif; }}\n{asset('page.css')}"
