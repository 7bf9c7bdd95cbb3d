"""Puts a view on slides."""

import io
from collections.abc import Iterator
from typing import Any

from pptx.enum.text import MSO_ANCHOR, PP_ALIGN
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls
from pptx.util import Pt

from milliner.evidence.custom import MARK
from milliner.evidence.formats import format_amount
from milliner.reports.render.office import pagination
from milliner.reports.render.office.pagination import BODY, CELL, INDENT, LEAD, SMALL, TILE_GAP, TITLE, Box, Slide
from milliner.reports.render.office.slide_charts import add_chart
from milliner.reports.render.office.slide_master import CONTENT, COVER, add_footer, new_deck
from milliner.reports.render.office.slide_tables import add_table
from milliner.reports.render.office.slide_text import fill, frame_in, paragraphs, write, write_prose
from milliner.reports.render.palette import CODE_FONT
from milliner.reports.render.view_model import (
    Chart,
    Listing,
    PackView,
    Piece,
    Points,
    SectionView,
    Strip,
    TableView,
    Tile,
)
from milliner.semantic.catalog import Unit

WHITE = "#FFFFFF"
CODE_COLUMNS = 140
IMPRINT_BOX, LOGO_BOX = Box(pagination.LEFT, 524, pagination.WIDTH, 12), Box(72, 56, 200, 52)


def deck_of(view: PackView) -> Any:
    deck = new_deck(view)
    _cover(_new_slide(deck, COVER), view)
    appendix = [SectionView(title="Evidence", bands=tuple((listing,) for listing in view.index))] if view.index else []
    for section in (*view.sections, *appendix):
        for content in pagination.slides_of(section):
            _content(_new_slide(deck, CONTENT), section.title, content, view)
    write(frame_in(deck.slides[-1], IMPRINT_BOX).paragraphs[0], view.imprint, 8, "muted")
    _add_code(deck, view)
    return deck


def _add_code(deck: Any, view: PackView) -> None:
    """Whatever text says that it is a custom calculation leads to the first slide of code."""
    shapes = [shape for slide in deck.slides for shape in slide.shapes if shape.has_text_frame]
    slides = [slide for listing in view.listings for slide in _listing(deck, listing, view)]
    for shape in shapes if slides else ():
        if MARK in shape.text_frame.text:
            shape.click_action.target_slide = slides[0]


def _listing(deck: Any, listing: Listing, view: PackView) -> Iterator[Any]:
    notes = Points(note=" · ".join(listing.notes), items=())
    box = Box(pagination.LEFT, pagination.TOP, pagination.WIDTH, pagination.HEIGHT)
    source = listing.code.expandtabs(4).split("\n")
    lines = [line[at : at + CODE_COLUMNS] for line in source for at in range(0, len(line) or 1, CODE_COLUMNS)]
    most = max(1, int((box.height - pagination.head_height(notes, box.width)) / (SMALL * pagination.LEADING)))
    for page in (lines[at : at + most] for at in range(0, len(lines), most)):
        slide = _new_slide(deck, CONTENT)
        _content(slide, "Code", Slide(listing.title, (), []), view)
        frame = frame_in(slide, box.below(_head(slide, notes, box)))
        for paragraph, line in zip(paragraphs(frame, len(page)), page, strict=True):
            write(paragraph, line, SMALL)
            paragraph.runs[0].font.name = CODE_FONT
        yield slide


def _new_slide(deck: Any, layout: str) -> Any:
    return deck.slides.add_slide(deck.slide_layouts.get_by_name(layout))


def _cover(slide: Any, view: PackView) -> None:
    title, subtitle = (shape.text_frame for shape in slide.placeholders)
    title.vertical_anchor = MSO_ANCHOR.BOTTOM
    write(title.paragraphs[0], view.title, 36 if len(view.title) < 90 else 24, WHITE, bold=True)
    prepared = f"Prepared {format_amount(view.prepared, Unit(kind='date'))}" if view.prepared else ""
    status = " · ".join(filter(None, (view.status, prepared)))
    lines = [line for line in ((view.company, 24, WHITE), (view.subtitle, 20, WHITE), (status, 12, "rule")) if line[0]]
    for paragraph, line in zip(paragraphs(subtitle, len(lines)), lines, strict=True):
        paragraph.alignment, paragraph.space_after = PP_ALIGN.LEFT, Pt(10)
        write(paragraph, *line)
    if view.logo_image:
        _logo(slide, view.logo_image)


def _logo(slide: Any, image: bytes) -> None:
    """On white, since most logos are drawn for it."""
    frame_in(slide, LOGO_BOX)
    backing, margin = slide.shapes[-1], Pt(8)
    fill(backing, WHITE)
    picture = slide.shapes.add_picture(io.BytesIO(image), backing.left + margin, backing.top + margin)
    scale = min(backing.width / picture.width, backing.height / picture.height)
    picture.width, picture.height = int(picture.width * scale), int(picture.height * scale)
    backing.width, backing.height = picture.width + 2 * margin, picture.height + 2 * margin


def _content(slide: Any, section: str, content: Slide, view: PackView) -> None:
    size = pagination.headline_size(content.title) or pagination.HEADLINE_SIZES[-1]
    write(slide.shapes.title.text_frame.paragraphs[0], content.title, size, "accent", bold=True)
    if section != content.title:
        write(frame_in(slide, pagination.SECTION_BOX).paragraphs[0], section, SMALL, "muted", bold=True)
    cited = dict.fromkeys(name for piece, _ in content.placed for name in piece.cited)
    notes = (view.running_title, f"Evidence: {', '.join(cited)}" if cited else "")
    write(add_footer(slide), " · ".join(filter(None, notes)), 8, "muted")
    if content.lead:
        box = Box(pagination.LEFT, pagination.TOP, pagination.WIDTH, pagination.lead_height(content.lead))
        paragraph = frame_in(slide, box).paragraphs[0]
        for item in content.lead:
            write_prose(paragraph, item, LEAD)
            write(paragraph, " ", LEAD)
    for piece, box in content.placed:
        is_named_above = piece.title == content.title
        _piece(
            slide,
            piece,
            box.below(_head(slide, piece.model_copy(update={"title": ""}) if is_named_above else piece, box)),
        )


def _piece(slide: Any, piece: Piece, box: Box) -> None:
    if isinstance(piece, Chart):
        add_chart(slide, piece, box)
    elif isinstance(piece, TableView):
        add_table(slide, piece, box)
    elif isinstance(piece, Points):
        _points(slide, piece, box)
    else:
        _strip(slide, piece, box)


def _head(slide: Any, piece: Piece, box: Box) -> float:
    height = pagination.head_height(piece, box.width)
    ink = "third" if isinstance(piece, Points) and piece.are_warnings else "ink"
    lines = [line for line in ((piece.title, TITLE, ink), (piece.note, SMALL, "muted")) if line[0]]
    if lines:
        frame = frame_in(slide, box._replace(height=height))
        for paragraph, (text, size, colour) in zip(paragraphs(frame, len(lines)), lines, strict=True):
            write(paragraph, text, size, colour, bold=size == TITLE)
    return height


def _points(slide: Any, points: Points, box: Box) -> None:
    for paragraph, item in zip(paragraphs(frame_in(slide, box), len(points.items)), points.items, strict=True):
        paragraph.space_after = Pt(pagination.ITEM_GAP)
        write_prose(paragraph, item, BODY)
        if len(points.items) > 1 and not points.author:
            _bullet(paragraph._p.get_or_add_pPr())


def _bullet(properties: Any) -> None:
    properties.attrib.update({"marL": str(Pt(INDENT)), "indent": str(-Pt(INDENT))})
    properties.append(parse_xml(f'<a:buChar {nsdecls("a")} char="•"/>'))


def _strip(slide: Any, strip: Strip, box: Box) -> None:
    across, height = pagination.tiles_across(strip), pagination.tile_height(strip)
    width = (box.width + TILE_GAP) / across - TILE_GAP
    for place, tile in enumerate(strip.tiles):
        row, column = divmod(place, across)
        _tile(
            slide, tile, Box(box.left + column * (width + TILE_GAP), box.top + row * (height + TILE_GAP), width, height)
        )


def _tile(slide: Any, tile: Tile, box: Box) -> None:
    label, amount, *rest = paragraphs(frame_in(slide, box, TILE_GAP), 2 + len(tile.movements))
    fill(slide.shapes[-1], "wash")
    write(label, tile.label, CELL, "muted")
    write(amount, tile.figure.text, 22, bold=True)
    for paragraph, move in zip(rest, tile.movements, strict=True):
        paragraph.space_before = Pt(2)
        write(paragraph, f"{move.size} ", SMALL, move.change.tone or "muted", bold=True)
        write(paragraph, move.verdict, SMALL, "muted")
