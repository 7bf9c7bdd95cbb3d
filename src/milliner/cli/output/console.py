"""Prints text and tables. Nothing from a source is ever read as markup or as a terminal's control code."""

import re
import sys
from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
PIPED_WIDTH = 240


def text(words: object, style: str = "") -> Text:
    return Text(CONTROLS.sub("�", str(words)), style=style)


def say(*lines: RenderableType) -> None:
    """A pipe gets whole lines, so that they can be searched."""
    is_terminal = sys.stdout.isatty()
    console = Console(markup=False, highlight=False, emoji=False, width=None if is_terminal else PIPED_WIDTH)
    for line in lines:
        shown = text(line) if isinstance(line, str) else line
        console.print(shown, soft_wrap=not is_terminal and isinstance(shown, Text))


def table(headings: Sequence[str], rows: Iterable[Sequence[object]], numeric_from: int | None = None) -> Table:
    made = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for place, heading in enumerate(headings):
        is_numeric = numeric_from is not None and place >= numeric_from
        made.add_column(text(heading), justify="right" if is_numeric else "left", overflow="fold")
    for row in rows:
        made.add_row(*(cell if isinstance(cell, Text) else text(cell) for cell in row))
    return made
