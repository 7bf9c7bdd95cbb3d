"""The unit, polarity and wording that follow from arithmetic."""

import re
from collections.abc import Sequence

from milliner.naming import capitalised, plural, singular
from milliner.semantic.catalog import Polarity, Unit
from milliner.semantic.compiler.refusals import ASK, CURRENCIES, QueryRefused

COUNT, DATE, NUMBER, RATIO = Unit(kind="count"), Unit(kind="date"), Unit(), Unit(kind="ratio")
OPPOSITE: dict[Polarity, Polarity] = {"up": "down", "down": "up", "neutral": "neutral"}
WORDING = {
    "+": "{} plus {}", "-": "{} less {}", "*": "{} times {}", "/": "{} divided by {}", "negate": "Minus {}",
    "abs": "Absolute {}", "sum": "{}", "avg": "Average {}", "min": "Lowest {}",
    "max": "Highest {}", "median": "Median {}", "count": "Number of {}", "distinct": "Number of distinct {}",
    "closing": "Closing {}", "opening": "Opening {}", "cumulative": "Cumulative {}", "running": "Cumulative {}",
    "earliest": "Earliest {}", "latest": "Latest {}",
}  # fmt: skip


def unit_of(operator: str, units: Sequence[Unit]) -> Unit:
    first, last = units[0], units[-1]
    if operator == "*":
        return min(units, key=lambda unit: (unit.kind != "money", unit.kind == "ratio"))
    if operator == "/" and first.kind == last.kind == "money":
        return RATIO
    if operator == "/":
        return first if first.kind == "money" or last.kind == "ratio" else NUMBER
    return first if first.currency or not last.currency else last


def check_alike(operator: str, units: Sequence[Unit], labels: Sequence[str]) -> None:
    """Rule: currencies-stay-apart. Only like is added to like."""
    currencies = sorted({unit.currency for unit in units if unit.currency})
    if len(currencies) > 1:
        raise QueryRefused(CURRENCIES, f"{labels[0]} and {inline(labels[1])} are in different currencies.")
    kinds = {"number" if unit.kind == "count" else unit.kind for unit in units}
    if operator in ("+", "-") and len(kinds) > 1:
        raise QueryRefused(
            ASK,
            f"{labels[0]} ({units[0].kind}) and {inline(labels[1])} ({units[1].kind}) are in unlike units, "
            "so they cannot be added or subtracted. Ask for them side by side.",
        )


def polarity_of(operator: str, polarities: Sequence[Polarity]) -> Polarity:
    first = polarities[0]
    if operator == "negate":
        return OPPOSITE[first]
    if operator == "abs" or (operator in ("+", "*") and OPPOSITE[first] in polarities):
        return "neutral"
    return first


def label_of(operator: str, labels: Sequence[str], inner: Sequence[str | None] = ()) -> str:
    """`inner` has each operand's own operator, if it has one. Words cannot show precedence, so brackets do."""
    is_loose = [own in ("+", "-") or (own in ("*", "/") and n > 0 and operator == "/") for n, own in enumerate(inner)]
    if any(is_loose[operator == "-" :]) and operator in ("-", "*", "/"):
        labels = [f"({inline(label)})" if loose else label for label, loose in zip(labels, is_loose, strict=True)]
    if operator == "/" and (counted := re.fullmatch(r"Number of (?:distinct )?(\w+(?: \w+)?)", labels[1])):
        return f"{labels[0]} per {singular(counted[1])}"
    return capitalised(WORDING[operator].format(*map(inline, labels)))


def inline(label: str) -> str:
    """A label as it reads inside a sentence. Abbreviations keep their capitals, as do its periods and conditions."""
    name, *rest = re.split(r"( (?:where|in|for|with|excluding|that) .*)", label, maxsplit=1)
    return " ".join(word.lower() if _is_capitalised(word) else word for word in name.split(" ")) + "".join(rest)


def _is_capitalised(word: str) -> bool:
    return len(word) > 1 and (word.istitle() or (word[0].isupper() and word[1:].islower()))


def plural_of(label: str) -> str:
    """The head of "date of birth" is its first word."""
    head, of, rest = label.partition(" of ")
    return plural(head) + of + rest


def with_article(label: str) -> str:
    """As in "the number of orders", but "revenue" has none."""
    words = inline(label)
    return (
        f"the {words}"
        if re.match(r"(?:number|share) of |(?:average|median|lowest|highest|earliest|latest) ", words)
        else words
    )


def member_named_by(label: str) -> str | None:
    """The customer that "Customer name", "Customername" or "Customer ID" names. "Surname" names no sur."""
    found = re.fullmatch(
        r"(?!(?:first|last|middle|family|given|full) )(.+) (?:name|id|number)|(.{6,})name", label, re.I
    )
    return found[1] or found[2] if found else None
