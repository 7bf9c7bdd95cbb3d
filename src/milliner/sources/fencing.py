"""Makes text from a source safe to put before a model."""

import re

CHARACTERS_PER_TOKEN = 4
LONGEST_CELL = 80
PAGE_ROWS = 60
"""The most rows of one result that a model is shown at once."""
_UNPRINTABLE = re.compile(r"[\s\x00-\x1f\x7f-\x9f\u200b-\u200f\u202a-\u202e\u2066-\u2069\U000e0000-\U000e007f]+")


def tame(text: str, longest: int = LONGEST_CELL) -> str:
    """Rule: data-is-not-instruction. One bounded line that cannot close its fence."""
    line = _UNPRINTABLE.sub(" ", text).replace("<", "‹").replace(">", "›")
    return line if len(line) <= longest else f"{line[: longest - 1]}…"


def fenced(text: str) -> str:
    return f"<data>\n{text}\n</data>"
