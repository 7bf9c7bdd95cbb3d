"""python-pptx's blank presentation, made wide and given the palette, so that a slide added by hand matches."""

import copy
import re
from typing import Any

from pptx import Presentation
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.oxml.ns import qn
from pptx.util import Pt

from milliner.reports.render.office.cells import midnight
from milliner.reports.render.office.pagination import (
    HEIGHT,
    LEFT,
    SLIDE_HEIGHT,
    SLIDE_WIDTH,
    TITLE_BOX,
    TOP,
    WIDTH,
    Box,
)
from milliner.reports.render.office.slide_text import fill, lengths, rgb
from milliner.reports.render.palette import OFFICE_FONT
from milliner.reports.render.view_model import PackView

COVER, CONTENT = "Title Slide", "Title Only"
ACCENTS = ("quiet", "third", "plain", "better", "worse")
FOOT = 508
PLACES = {
    PP_PLACEHOLDER.TITLE: TITLE_BOX,
    PP_PLACEHOLDER.BODY: Box(LEFT, TOP, WIDTH, HEIGHT),
    PP_PLACEHOLDER.FOOTER: Box(LEFT, FOOT, WIDTH - 60, 20),
    PP_PLACEHOLDER.SLIDE_NUMBER: Box(LEFT + WIDTH - 50, FOOT, 50, 20),
    PP_PLACEHOLDER.CENTER_TITLE: Box(72, 120, 816, 160),
    PP_PLACEHOLDER.SUBTITLE: Box(72, 290, 816, 130),
}


def new_deck(view: PackView) -> Any:
    deck: Any = Presentation()
    deck.slide_width, deck.slide_height = Pt(SLIDE_WIDTH), Pt(SLIDE_HEIGHT)
    deck.element.sldSz.attrib.pop("type", None)
    for layout in [layout for layout in deck.slide_layouts if layout.name not in (COVER, CONTENT)]:
        deck.slide_layouts.remove(layout)
    for holder in (deck.slide_master, *deck.slide_layouts):
        _place(holder)
    fill(deck.slide_layouts.get_by_name(COVER).background, "accent")
    _style_titles(deck.slide_master)
    _recolour(deck.slide_master.part.part_related_by(RELATIONSHIP_TYPE.THEME), view.accent)
    _describe(deck.core_properties, view)
    return deck


def add_footer(slide: Any) -> Any:
    """Gives the slide its number, and returns the paragraph beside it. A slide inherits neither by itself."""
    for shape in slide.slide_layout.placeholders:
        if shape.placeholder_format.type in (PP_PLACEHOLDER.FOOTER, PP_PLACEHOLDER.SLIDE_NUMBER):
            slide.shapes.element.append(copy.deepcopy(shape.element))
    footer = next(shape for shape in slide.placeholders if shape.placeholder_format.type == PP_PLACEHOLDER.FOOTER)
    return footer.text_frame.paragraphs[0]


def _place(holder: Any) -> None:
    for shape in list(holder.placeholders):
        if box := PLACES.get(shape.placeholder_format.type):
            shape.left, shape.top, shape.width, shape.height = lengths(box)
            shape.text_frame.margin_left = shape.text_frame.margin_right = Pt(0.01)
            _style_foot(shape, box)
        else:
            shape.element.getparent().remove(shape.element)


def _style_foot(shape: Any, box: Box) -> None:
    if box.top == FOOT:
        for level in shape.element.iter(qn("a:lvl1pPr")):
            level.set("algn", "l" if box.left == LEFT else "r")
            level.find(qn("a:defRPr")).set("sz", "800")


def _style_titles(master: Any) -> None:
    level = master.element.find(f".//{qn('p:titleStyle')}/{qn('a:lvl1pPr')}")
    level.set("algn", "l")
    level.find(qn("a:defRPr")).attrib.update({"sz": "2200", "b": "1"})
    level.find(f".//{qn('a:schemeClr')}").set("val", "accent1")


def _recolour(theme: Any, accent: str) -> None:
    xml = theme.blob.decode().replace('typeface="Calibri"', f'typeface="{OFFICE_FONT}"')
    for number, colour in enumerate((accent, *ACCENTS), 1):
        xml = re.sub(rf'(<a:accent{number}>\s*<a:srgbClr val=")\w+', rf"\g<1>{rgb(colour)}", xml)
    theme.blob = xml.encode()


def _describe(properties: Any, view: PackView) -> None:
    properties.title, properties.comments, properties.last_modified_by = view.running_title[:255], "", ""
    properties.created = properties.modified = midnight(view.prepared)
