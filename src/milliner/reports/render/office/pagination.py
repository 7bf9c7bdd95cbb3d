"""Divides a section among slides, which can neither scroll nor flow. Lengths are in points."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from milliner.reports.render.charts.labels import stands_upright
from milliner.reports.render.text_metrics import width_of, wrap
from milliner.reports.render.view_model import Band, Chart, Piece, Points, Prose, RowView, SectionView, Strip, TableView

SLIDE_WIDTH, SLIDE_HEIGHT = 960, 540
LEFT, TOP, WIDTH, HEIGHT = 44, 84, 872, 414
GUTTER, GAP = 32, 16
PIXELS = 4 / 3
LEAD, TITLE, BODY, CELL, SMALL = 16, 14, 13, 11, 10
"""Sizes of type."""
LEADING = 1.22
BOLD = 1.1
"""How much wider a title is than plain text."""
PADDING = 3
INDENT, ITEM_GAP = 13, 5
TILE_GAP = 10
LEAST_CHART, TALLEST_CHART = 200, 400
MOST_STRETCH = 1.3
MOST_COLUMNS = 12

Part = TypeVar("Part")


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    def below(self, height: float) -> "Box":
        return self._replace(top=self.top + height, height=self.height - height)


class Slide(NamedTuple):
    lead: tuple[Prose, ...]
    placed: list[tuple[Piece, Box]]


def slides_of(section: SectionView) -> list[Slide]:
    lead = lead_height(section.lead)
    pages: list[list[Band]] = [[]]
    room = HEIGHT - lead
    for band in (part for whole in section.bands for part in _divided(whole, HEIGHT - min(lead, HEIGHT / 4))):
        if _band_height(band) > room and room < HEIGHT:
            pages.append([])
            room = HEIGHT
        pages[-1].append(band)
        room -= _band_height(band) + GAP
    first, *rest = pages
    return [Slide(section.lead, list(_placed(first, lead))), *(Slide((), list(_placed(page, 0))) for page in rest)]


def text_height(text: str, width: float, size: float) -> float:
    return len(wrap(text, width, size * 0.94)) * size * LEADING if text else 0


def lead_height(lead: Sequence[Prose]) -> float:
    return text_height(" ".join(map(_words, lead)), WIDTH, LEAD) + GAP if lead else 0


def head_height(piece: Piece, width: float) -> float:
    height = text_height(piece.title, width / BOLD, TITLE) + text_height(piece.note, width, SMALL)
    return height + 6 if height else 0


def tiles_across(strip: Strip) -> int:
    return max(strip.across, 3)


def tile_height(strip: Strip) -> float:
    room = WIDTH / tiles_across(strip) - 3 * TILE_GAP
    return 48 + max(
        text_height(tile.label, room, CELL)
        + sum(text_height(f"{move.size} {move.verdict}", room, SMALL) + 2 for move in tile.movements)
        for tile in strip.tiles
    )


def column_widths(schedule: TableView, width: float) -> list[float]:
    """Figures never wrap. Labels have what is left, and give some back if they do not need it."""
    least = [_least_width(schedule, column) for column in range(len(schedule.heads))]
    wanted = [
        min(
            max(width_of(text, CELL) for text in (name, *(entry.labels[n] for entry in schedule.entries))) + 24,
            width / 2,
        )
        for n, name in enumerate(schedule.stubs)
    ]
    share = max(0, width - sum(least) - sum(wanted)) / max(len(least), 1)
    figures = [max(each, min(each + share, 140)) if wanted else each + share for each in least]
    left = max(width - sum(figures), 60 * len(wanted))
    return [*(each * left / sum(wanted) for each in wanted), *figures]


def row_height(texts: Sequence[str], widths: Sequence[float], size: float = CELL) -> float:
    heights = (text_height(text, room - 2 * PADDING, size) for text, room in zip(texts, widths, strict=False))
    return max((size * LEADING, *heights)) + 2 * PADDING + 1


def header_heights(schedule: TableView, widths: Sequence[float]) -> list[float]:
    names = row_height((*schedule.stubs, *(head.text for head in schedule.heads)), widths, SMALL)
    return [row_height((), ()), names] if schedule.groups else [names]


def _least_width(schedule: TableView, column: int) -> float:
    figures = (entry.figures[column] for entry in schedule.entries)
    texts = (*schedule.heads[column].text.split(), *(f"{figure.text})" for figure in figures if figure))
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
    return head + sum(header_heights(piece, widths)) + sum(row_height(entry.labels, widths) for entry in piece.entries)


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


def _table_parts(schedule: TableView, room: float) -> list[TableView]:
    widths = column_widths(schedule, WIDTH)
    left = room - head_height(schedule, WIDTH) - sum(header_heights(schedule, widths))
    runs: list[tuple[RowView, ...]] = _runs(schedule.entries, lambda entry: row_height(entry.labels, widths), left)
    return [schedule.model_copy(update={"entries": run}) for run in runs]


def _runs(parts: Sequence[Part], height: Callable[[Part], float], room: float) -> list[tuple[Part, ...]]:
    """About equal in height, so that the last slide is not left with one line."""
    total = sum(map(height, parts))
    even = total / max(1, -(-total // room))
    runs: list[tuple[Part, ...]] = [()]
    for part in parts:
        used = sum(map(height, runs[-1]))
        if runs[-1] and (used + height(part) > room or used >= even):
            runs.append(())
        runs[-1] += (part,)
    return runs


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
