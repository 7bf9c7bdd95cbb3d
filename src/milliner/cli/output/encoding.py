"""Prints legibly where output is not Unicode, as in a pipe on Windows."""

import codecs
import io
import sys
import unicodedata

HANDLER = "milliner-plain"
PLAIN = {
    **dict.fromkeys("−‐‑–—─", "-"), **dict.fromkeys("‘’", "'"), **dict.fromkeys("“”", '"'),
    "→": "->", "≤": "<=", "≥": ">=", "≈": "~", "×": "x", "÷": "/", "€": "EUR ", "₹": "INR ", "Δ": "Change",
}  # fmt: skip


def set_up_streams(as_json: bool) -> None:
    """JSON is always UTF-8, as its standard says."""
    codecs.register_error(HANDLER, _nearest)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8" if as_json else None, errors=HANDLER)


def _nearest(error: UnicodeError) -> tuple[str, int]:
    """A plainer form of the character, or else its code."""
    assert isinstance(error, UnicodeEncodeError)
    character = error.object[error.start]
    plain = PLAIN.get(character) or unicodedata.normalize("NFKD", character).encode("ascii", "ignore").decode()
    return plain or ascii(character)[1:-1], error.start + 1
