"""Lays out a whole pack: its tabs as sections, and their blocks in bands across the page."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from milliner.evidence.collection import Evidence, Unfounded
from milliner.evidence.custom import marked
from milliner.evidence.formats import format_amount, listed
from milliner.evidence.packs import GAPS, Density, Finding, Kpi, Pack, PackTable, Tab, Visual, artifacts_of, why_empty
from milliner.evidence.sentences import Sentence
from milliner.notes import basis, texts
from milliner.reports.render.layout.appendix import lay_out_appendix, lay_out_index
from milliner.reports.render.layout.cells import look_up
from milliner.reports.render.layout.charts import lay_out_chart
from milliner.reports.render.layout.marks import marked_piece
from milliner.reports.render.layout.tables import lay_out_table
from milliner.reports.render.layout.tiles import lay_out_kpis
from milliner.reports.render.palette import accent_of
from milliner.reports.render.text_metrics import width_of
from milliner.reports.render.view_model import (
    Band,
    Chart,
    PackView,
    Piece,
    Points,
    Printed,
    Prose,
    SectionView,
    TableView,
)
from milliner.semantic.catalog import Unit

NOTES_TITLE = "Notes"
MOST_WARNINGS = 4
"""Under the headline. If there are more, the rest lead the notes."""
HALF_PAGE = 31
"""In ems of a table's type."""
MOST_STEPS_ABREAST = 7
MOST_ROWS_ABREAST = 14
MOST_UNEVEN = 220
"""In letters."""


def lay_out_pack(pack: Pack, evidence: Evidence, most_rows: int) -> PackView:
    """`most_rows` limits each entry. Raises `Unfounded` if the pack refers to something that is not there."""
    if unknown := [*pack.unknown, *(name for name in pack.cited if name not in evidence)]:
        raise Unfounded(f"The pack refers to {listed(unknown)}, which the run does not hold.")
    pack = _with_warnings_first(_without_empty_charts(pack, evidence))
    sections = (*(_section(tab, pack, evidence) for tab in pack.tabs), _notes(pack))
    artifacts = sorted(evidence.with_inputs(pack.cited), key=lambda artifact: (len(artifact.id), artifact.id))
    appendix = lay_out_appendix(artifacts, evidence, most_rows)
    return PackView(
        title=pack.title,
        subtitle=pack.subtitle,
        company=pack.company or "",
        status=pack.status,
        accent=accent_of(pack.colour),
        logo=pack.logo,
        imprint=_imprint(pack),
        prepared=pack.prepared,
        sections=tuple(section for section in sections if section.bands or section.lead),
        appendix=appendix,
        index=lay_out_index(appendix, artifacts),
    )


def _without_empty_charts(pack: Pack, evidence: Evidence) -> Pack:
    placed = {name for tab in pack.tabs for name in tab.blocks}
    empty = {
        visual.id: basis("chart-left-out", f"The chart “{visual.title}” is left out: {reason}.")
        for visual in pack.visuals
        if visual.id in placed and (reason := why_empty(visual, evidence))
    }
    tabs = [tab.model_copy(update={"blocks": tuple(n for n in tab.blocks if n not in empty)}) for tab in pack.tabs]
    return pack.model_copy(update={"tabs": tuple(tabs), "notes": (*pack.notes, *empty.values())})


def _with_warnings_first(pack: Pack) -> Pack:
    """Rule: gaps-cannot-be-removed. With no lead, the first block is the headline."""
    tabs = [tab.model_copy(update={"blocks": tuple(n for n in tab.blocks if n != GAPS)}) for tab in pack.tabs]
    first, *rest = tabs or [Tab(title="Summary", blocks=())]
    place = 0 if first.summary else 1
    first = first.model_copy(update={"blocks": (*first.blocks[:place], GAPS, *first.blocks[place:])})
    return pack.model_copy(update={"tabs": (first, *rest)})


def _warnings(pack: Pack) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Those under the headline, and those left for the notes."""
    warnings = texts(pack.notes, "warning")
    if len(warnings) <= MOST_WARNINGS:
        return warnings, ()
    first, rest = warnings[: MOST_WARNINGS - 1], warnings[MOST_WARNINGS - 1 :]
    return (*first, f"Further warnings are in the {NOTES_TITLE}."), rest


def _notes(pack: Pack) -> SectionView:
    lists = (
        _points("Further warnings", _warnings(pack)[1], are_warnings=True),
        _points("Basis of preparation", texts((n for n in pack.notes if n.code != "definition"), "basis")),
        _points("Definitions", texts((note for note in pack.notes if note.code == "definition"), "basis")),
    )
    return SectionView(title=NOTES_TITLE, bands=tuple((points,) for points in lists if points.items))


def _points(title: str, statements: Sequence[str], *, are_warnings: bool = False) -> Points:
    return Points(title=title, items=tuple(Prose(parts=(text,)) for text in statements), are_warnings=are_warnings)


def _imprint(pack: Pack) -> str:
    prepared = f"Prepared {format_amount(pack.prepared, Unit(kind='date'))}" if pack.prepared else ""
    parts = (prepared, pack.reasoner and f"Reasoner: {pack.reasoner}", pack.run and f"Run {pack.run}")
    return " · ".join(filter(None, parts))


def _section(tab: Tab, pack: Pack, evidence: Evidence) -> SectionView:
    """A block goes without its title if the tab's own, or the opening of its lead, has just given it."""
    said = (tab.title, *(sentence.text.partition(":")[0] for sentence in tab.summary[:1]))
    pieces = [
        piece.model_copy(update={"title": ""}) if piece.title in said else piece
        for piece in (marked_piece(each, evidence) for each in _pieces(tab, pack, evidence))
    ]
    return SectionView(title=tab.title, lead=_prose(tab.summary, evidence), bands=_bands(pieces, tab.density))


def _pieces(tab: Tab, pack: Pack, evidence: Evidence) -> Iterator[Piece]:
    held = pack.blocks
    for are_kpis, run in groupby((held.get(name) for name in tab.blocks), lambda block: isinstance(block, Kpi)):
        if are_kpis:
            yield lay_out_kpis([kpi for kpi in run if isinstance(kpi, Kpi)], evidence)
        else:
            pieces = (_piece(block, pack, evidence) for block in run if not isinstance(block, Kpi))
            yield from (piece for piece in pieces if not isinstance(piece, Points) or piece.items)


def _piece(block: Finding | Visual | PackTable | None, pack: Pack, evidence: Evidence) -> Piece:
    if block is None:
        return _points("Warnings", _warnings(pack)[0], are_warnings=True)
    if isinstance(block, Finding):
        items, cited = _prose(block.sentences, evidence), tuple(artifacts_of(block))
        note = block.author and f"Commentary by {block.author}"
        return Points(title=block.title, note=note, items=items, cited=cited, markup=block.markup, author=block.author)
    takeaway = {"takeaway": _prose([block.takeaway], evidence)[0] if block.takeaway else None}
    if isinstance(block, Visual):
        return lay_out_chart(block, evidence).model_copy(update=takeaway | {"accent": accent_of(pack.colour)})
    return lay_out_table(block, evidence).model_copy(update=takeaway)


def _prose(sentences: Sequence[Sentence], evidence: Evidence) -> tuple[Prose, ...]:
    return tuple(
        Prose(
            parts=tuple(
                part
                if isinstance(part, str)
                else Printed(
                    text=part.text, cell=part.cell, amount=look_up(part.cell, evidence).amount, is_size=part.is_size
                )
                for part in marked(sentence, evidence).parts
            ),
            is_commentary=sentence.kind == "commentary",
        )
        for sentence in sentences
    )


def _bands(pieces: list[Piece], density: Density) -> tuple[Band, ...]:
    bands: list[Band] = []
    for piece in pieces:
        has_room = density == "compact" and bands and len(bands[-1]) == 1 and _is_narrow(bands[-1][0])
        if has_room and _is_narrow(piece) and _are_level(bands[-1][0], piece):
            bands[-1] = (*bands[-1], piece)
        else:
            bands.append((piece,))
    return tuple(bands)


def _are_level(one: Piece, other: Piece) -> bool:
    """A long list beside a short one would leave half a page blank."""
    if not (isinstance(one, Points) and isinstance(other, Points)):
        return True
    shorter, longer = sorted(sum(len(item.text) for item in points.items) for points in (one, other))
    return longer - shorter <= MOST_UNEVEN


def _is_narrow(piece: Piece) -> bool:
    if isinstance(piece, TableView):
        return not piece.is_statement and len(piece.entries) <= MOST_ROWS_ABREAST and _least_width(piece) <= HALF_PAGE
    if isinstance(piece, Chart):
        return piece.form != "waterfall" or len(piece.categories) <= MOST_STEPS_ABREAST
    return isinstance(piece, Points) and not (piece.are_warnings or piece.author)


def _least_width(table: TableView) -> float:
    """With labels allowed to wrap once they are long."""
    labels = zip(*(entry.labels for entry in table.entries), strict=True)
    figures = zip(*(entry.figures for entry in table.entries), strict=True)
    stubs = sum(min(max(width_of(label, 1) for label in column), 11) + 1 for column in labels)
    return stubs + sum(max(4, *(width_of(each.text, 1) if each else 0 for each in column)) + 1.3 for column in figures)
