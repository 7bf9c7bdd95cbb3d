"""Divides a section among slides, which can neither scroll nor flow. Lengths are in points."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from milliner.evidence.custom import MARK
from milliner.reports.render.charts.labels import stands_upright
from milliner.reports.render.text_metrics import width_of, wrap
from milliner.reports.render.view_model import Band, Chart, Piece, Points, Prose, RowView, SectionView, Strip, TableView

SLIDE_WIDTH, SLIDE_HEIGHT = 960, 540
LEFT, TOP, WIDTH, HEIGHT = 44, 94, 872, 408
GUTTER, GAP = 32, 16
PIXELS = 4 / 3
LEAD, TITLE, BODY, CELL, SMALL = 16, 14, 13, 11, 10
"""Sizes of type."""
STATEMENT_CELL = 10
LEVEL_INDENT = 10
LEADING = 1.22
BOLD = 1.22
"""How much wider a title is than plain text, in the widest font that may stand in for ours."""
PADDING = 3
INDENT, ITEM_GAP = 13, 5
TILE_GAP = 10
LEAST_CHART, TALLEST_CHART = 200, 400
MOST_STRETCH = 1.3
MOST_COLUMNS = 12
MOST_CARRIED = 10
"""Rows that may move to the next slide to keep a section whole."""

Part = TypeVar("Part")


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    def below(self, height: float) -> "Box":
        return self._replace(top=self.top + height, height=self.height - height)


SECTION_BOX, TITLE_BOX = Box(LEFT, 18, WIDTH, 14), Box(LEFT, 30, WIDTH, 56)
HEADLINE_SIZES = (22, 20, 18, 16)


class Slide(NamedTuple):
    title: str
    lead: tuple[Prose, ...]
    placed: list[tuple[Piece, Box]]


def slides_of(section: SectionView) -> list[Slide]:
    """The section's first sentence is the title of its first slide."""
    headline = section.lead[0] if section.lead and _can_head(section.lead[0]) else None
    lead = section.lead[1:] if headline else section.lead
    start = lead_height(lead)
    pages: list[list[Band]] = [[]]
    room = HEIGHT - start
    for band in (part for whole in section.bands for part in _divided(whole, HEIGHT - min(start, HEIGHT / 4))):
        if _band_height(band) > room and room < HEIGHT:
            pages.append([])
            room = HEIGHT
        pages[-1].append(band)
        room -= _band_height(band) + GAP
    titled = [(headline.text, pages[0]) if headline else _titled(pages[0], section.title)]
    titled += [_titled(page, section.title) for page in pages[1:]]
    (title, first), *rest = titled
    return [Slide(title, lead, list(_placed(first, start))), *(Slide(t, (), list(_placed(p, 0))) for t, p in rest)]


def _titled(page: list[Band], section_title: str) -> tuple[str, list[Band]]:
    """By what its first block shows. A list of findings gives up its first to be the title."""
    pieces = [piece for band in page for piece in band]
    for piece in pieces:
        if piece.takeaway and _can_head(piece.takeaway):
            return piece.takeaway.text, page
        if isinstance(piece, Points) and piece.cited and piece.items and _can_head(piece.items[0]):
            rest = piece.model_copy(update={"items": piece.items[1:]}) if len(piece.items) > 1 else piece
            return piece.items[0].text, [tuple(rest if each is piece else each for each in band) for band in page]
    return next((piece.title for piece in pieces if piece.title and not _is_authored(piece)), section_title), page


def _is_authored(piece: Piece) -> bool:
    return isinstance(piece, Points) and bool(piece.author)


def headline_size(title: str) -> float | None:
    """The largest type in which it fits above the slide's content."""
    fitting = (size for size in HEADLINE_SIZES if text_height(title, WIDTH / BOLD, size) <= TITLE_BOX.height - 4)
    return next(fitting, None)


def _can_head(sentence: Prose) -> bool:
    return not sentence.is_commentary and MARK not in sentence.text and headline_size(sentence.text) is not None


def text_height(text: str, width: float, size: float) -> float:
    return len(wrap(text, width, size * 0.94)) * size * LEADING if text else 0


def lead_height(lead: Sequence[Prose]) -> float:
    return text_height(" ".join(map(_words, lead)), WIDTH / 1.12, LEAD) + GAP if lead else 0


def head_height(piece: Piece, width: float) -> float:
    height = text_height(piece.title, width / BOLD, TITLE) + text_height(piece.note, width, SMALL)
    return height + 6 if height else 0


def tiles_across(strip: Strip) -> int:
    return max(strip.across, 3)


def tile_height(strip: Strip) -> float:
    room = (WIDTH / tiles_across(strip) - 3 * TILE_GAP) / 1.12
    return 48 + max(
        text_height(tile.label, room, CELL)
        + sum(text_height(f"{move.size} {move.verdict}", room, SMALL) + 2 for move in tile.movements)
        for tile in strip.tiles
    )


def column_widths(table: TableView, width: float) -> list[float]:
    """Figures never wrap. Labels have what is left, and give some back if they do not need it."""
    least = [_least_width(table, column) for column in range(len(table.heads))]
    wanted = [
        min(
            max(width_of(text, CELL) for text in (name, *(entry.labels[n] for entry in table.entries))) + 24,
            width / 2,
        )
        for n, name in enumerate(table.stubs)
    ]
    share = max(0, width - sum(least) - sum(wanted)) / max(len(least), 1)
    figures = [max(each, min(each + share, 140)) if wanted else each + share for each in least]
    left = max(width - sum(figures), 60 * len(wanted))
    return [*(each * left / sum(wanted) for each in wanted), *figures]


def row_height(texts: Sequence[str], widths: Sequence[float], size: float = CELL) -> float:
    heights = (text_height(text, room - 2 * PADDING, size) for text, room in zip(texts, widths, strict=False))
    return max((size * LEADING, *heights)) + 2 * PADDING + 1


def cell_size(table: TableView) -> float:
    return STATEMENT_CELL if table.is_statement else CELL


def padding_of(table: TableView) -> float:
    """Above and below a row's text. A statement is set close, so that most fit on one slide."""
    return 0 if table.is_statement else PADDING


def entry_height(entry: RowView, table: TableView, widths: Sequence[float]) -> float:
    return row_height(entry.labels, widths, cell_size(table)) - 2 * (PADDING - padding_of(table))


def header_heights(table: TableView, widths: Sequence[float]) -> list[float]:
    names = row_height((*table.stubs, *(head.text for head in table.heads)), widths, SMALL)
    return [row_height((), ()), names] if table.groups else [names]


def _least_width(table: TableView, column: int) -> float:
    figures = (entry.figures[column] for entry in table.entries)
    texts = (*table.heads[column].text.split(), *(f"{figure.text})" for figure in figures if figure))
    return max((width_of(text, CELL) for text in texts), default=0) + 3 * PADDING


def _words(item: Prose) -> str:
    return f"Interpretation {item.text}" if item.is_commentary else item.text


def _item_height(item: Prose, width: float) -> float:
    return text_height(_words(item), width - INDENT, BODY) + ITEM_GAP


def _height(piece: Piece, width: float) -> float:
    head = head_height(piece, width)
    if isinstance(piece, Strip):
        return -(-len(piece.tiles) // tiles_across(piece)) * (tile_height(piece) + TILE_GAP) - TILE_GAP
    if isinstance(piece, Points):
        return head + sum(_item_height(item, width) for item in piece.items)
    if isinstance(piece, Chart):
        bars = 0 if stands_upright(piece, width * PIXELS) else len(piece.figures) * 17 + 30
        return min(head + max(LEAST_CHART, bars), HEIGHT)
    widths = column_widths(piece, width)
    return head + sum(header_heights(piece, widths)) + sum(entry_height(row, piece, widths) for row in piece.entries)


def _share(band: Band) -> float:
    return (WIDTH - GUTTER * (len(band) - 1)) / len(band)


def _band_height(band: Band) -> float:
    return max(_height(piece, _share(band)) for piece in band)


def _divided(band: Band, room: float) -> list[Band]:
    if len(band) > 1 and _band_height(band) <= HEIGHT:
        return [band]
    return [(part,) for piece in band for part in _parts(piece, room)]


def _parts(piece: Piece, room: float) -> list[Piece]:
    if isinstance(piece, TableView):
        return [part for narrower in piece.folded(MOST_COLUMNS) for part in _table_parts(narrower, room)]
    if isinstance(piece, Points):
        runs = _runs(piece.items, lambda item: _item_height(item, WIDTH), room - head_height(piece, WIDTH))
        return [piece.model_copy(update={"items": run}) for run in runs]
    return [piece]


def _table_parts(table: TableView, room: float) -> list[TableView]:
    widths = column_widths(table, WIDTH)
    left = room - head_height(table, WIDTH) - sum(header_heights(table, widths))
    runs: list[tuple[RowView, ...]] = _runs(table.entries, lambda row: entry_height(row, table, widths), left)
    continued = {"title": f"{table.title} (continued)" if table.title else "Continued"}
    return [table.model_copy(update={"entries": run} | (continued if n else {})) for n, run in enumerate(runs)]


def _runs(parts: Sequence[Part], height: Callable[[Part], float], room: float) -> list[tuple[Part, ...]]:
    """About equal in height, so that the last slide is not left with one line."""
    total = sum(map(height, parts))
    even = total / max(1, -(-total // room))
    runs: list[tuple[Part, ...]] = [()]
    for part in parts:
        used = sum(map(height, runs[-1]))
        if runs[-1] and (used + height(part) > room or (used >= even and _may_break(runs[-1][-1], part))):
            last = (*runs.pop(), part)
            places = range(len(last) - 1, max(len(last) - MOST_CARRIED, 0), -1)
            place = next((n for n in places if _may_break(last[n - 1], last[n])), len(last) - 1)
            runs += (last[:place], last[place:-1])
        runs[-1] += (part,)
    return runs


def _may_break(before: object, after: object) -> bool:
    """A statement breaks between its sections if it can, and never leaves a total or a heading on its own."""
    if not (isinstance(before, RowView) and isinstance(after, RowView)):
        return True
    is_within = before.emphasis == "heading" or (before.emphasis == "line" and before.level > 0)
    return not is_within and after.emphasis not in ("subtotal", "total")


def _placed(bands: Sequence[Band], start: float) -> Iterator[tuple[Piece, Box]]:
    """Charts and tables grow into whatever height is spare."""
    spare = HEIGHT - start - sum(_band_height(band) + GAP for band in bands) + GAP
    wanted = [_growth(band) for band in bands]
    granted = min(1, max(spare, 0) / (sum(wanted) or 1))
    top = TOP + start
    for band, growth in zip(bands, wanted, strict=True):
        width, height = _share(band), _band_height(band) + growth * granted
        yield from ((piece, Box(LEFT + n * (width + GUTTER), top, width, height)) for n, piece in enumerate(band))
        top += height + GAP


def _growth(band: Band) -> float:
    if any(isinstance(piece, Chart) for piece in band):
        return max(0, TALLEST_CHART - _band_height(band))
    return 0 if isinstance(band[0], Strip) else _band_height(band) * (MOST_STRETCH - 1)
