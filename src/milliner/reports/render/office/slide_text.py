"""Text on a slide."""

from collections.abc import Sequence
from typing import Any

from pptx.dml.color import RGBColor
from pptx.enum.dml import MSO_THEME_COLOR
from pptx.enum.text import MSO_AUTO_SIZE
from pptx.util import Length, Pt

from milliner.reports.render.office.pagination import Box
from milliner.reports.render.palette import COLOURS
from milliner.reports.render.view_model import Prose


def rgb(colour: str) -> RGBColor:
    """From a name in the palette, or a hex code."""
    return RGBColor(*bytes.fromhex(COLOURS.get(colour, colour).removeprefix("#")))  # type: ignore[no-untyped-call]


def lengths(box: Box) -> list[Length]:
    return [Pt(length) for length in box]


def fill(shape: Any, colour: str) -> None:
    shape.fill.solid()
    _set_colour(shape.fill.fore_color, colour)


def set_font(font: Any, size: float, colour: str = "ink", *, bold: bool = False, italic: bool = False) -> None:
    font.size, font.bold, font.italic = Pt(size), bold, italic
    _set_colour(font.color, colour)


def _set_colour(target: Any, colour: str) -> None:
    """The accent is the company's, and is held by the theme."""
    if colour == "accent":
        target.theme_color = MSO_THEME_COLOR.ACCENT_1
    else:
        target.rgb = rgb(colour)


def write(paragraph: Any, text: str, size: float, colour: str = "ink", **style: bool) -> None:
    run = paragraph.add_run()
    run.text = text.replace("\n", " ") or " "
    set_font(run.font, size, colour, **style)


def write_prose(paragraph: Any, item: Prose, size: float) -> None:
    if item.is_commentary:
        write(paragraph, "Interpretation  ", size - 2, "muted", bold=True)
    for part in item.parts:
        is_figure = not isinstance(part, str)
        write(paragraph, part if isinstance(part, str) else part.text, size, bold=is_figure, italic=item.is_commentary)


def frame_in(slide: Any, box: Box, margin: float = 0) -> Any:
    frame = slide.shapes.add_textbox(*lengths(box)).text_frame
    frame.word_wrap, frame.auto_size = True, MSO_AUTO_SIZE.NONE
    frame.margin_left = frame.margin_right = frame.margin_top = frame.margin_bottom = Pt(margin)
    return frame


def paragraphs(frame: Any, count: int) -> Sequence[Any]:
    """A frame is born with one."""
    return [frame.paragraphs[0], *(frame.add_paragraph() for _ in range(count - 1))][:count]
