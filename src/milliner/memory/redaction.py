"""Takes secrets and personal identifiers out of words that are to be remembered. It is a heuristic."""

import re

MARK = "[redacted]"
IDENTIFIERS = re.compile(
    r"""
    \w+://\S+                                                      # an address, which may hold a password
    | [\w.+-]+@[\w-]+(?:\.[\w-]+)+                                 # email
    | \b(?:password|passcode|secret|token|api[ _-]?key)\b\s*(?:is\b|[:=])?\s*\S+
    | \b[A-Z]{2}\d{2}(?:[ ]?[A-Z0-9]{4}){3,7}(?:[ ]?\d{1,3})?\b    # IBAN
    | \b(?=[\w-]*\d)(?=[\w-]*[a-z])[\w-]{20,}\b                    # a key
    | (?<![\w.-])(?!\d{4}-\d\d-\d\d)\+?\(?\d(?:[ ()-]{0,2}\d){8,}  # a card, a telephone or a national number
    """,
    re.IGNORECASE | re.VERBOSE,
)
FIGURE = re.compile(
    r"(?<![\w.])(?!(?:19|20)\d\d\b(?![.,]\d))\d|[%$£€¥]|\b(?:hundred|thousand|[mb]illion|per ?cent)", re.IGNORECASE
)


def redacted(text: str) -> str:
    return IDENTIFIERS.sub(MARK, " ".join(text.split()))


def holds_figure(text: str) -> bool:
    """A year is none, nor is a name with a digit in it, such as Q4."""
    return FIGURE.search(text) is not None
