"""Numbers as people write them: `1,234.50`, `1.234,50 €`, `(200)`, `200-`, `75 CR`, `12%`, `1.2k`."""

import re
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache

from milliner.sources.files import words
from milliner.sources.workspace import literal

POINT, COMMA = ".", ","
PERCENT_PLACES = 2
LONGEST_FIGURE = 48
_MOST_WHOLE_DIGITS = 28
_DIGITS_STORED = 15
"""All that a floating-point number holds for certain; the rest is binary noise."""
_DIGITS_IN_GROUP = 3

_PARTS = re.compile(
    r"(?P<before>[^0-9]{0,8}?)"
    r"(?P<digits>(?:(?<![^\W\d])[.,])?[0-9](?:[0-9.,'’ ]*[0-9])?)"
    r"(?P<after>[^0-9]{0,8})"
)
_SCIENTIFIC = re.compile(
    r"[-+]?[0-9](?:[.,](?P<fraction>[0-9]+)|(?=[eE][-+]))[eE](?P<exponent>-[0-9]+|\+?0?[01]?[0-9])"
)
_GROUPED_AMOUNT = re.compile(r"(?<![\d.,])\d{1,3}(?P<group>[.,])\d{3}(?!(?P=group))(?P<mark>[.,])\d\d(?![\d.,])")
_MINUS_SIGNS = str.maketrans("−–‐△▲", "-----", " \u200e\u200f\u202f")
_WRAPPED = re.compile(r"""'(?P<quoted>[-+]0)'?|="(?P<formula>[-+]?0)\"""")
"""Exports quote a signed number, so that a spreadsheet does not run it as a formula."""
_LOST_SIGN = re.compile(r"(?<![^-+(])[?\ufffd]{1,3}(?=-?0)|(?<=0)\ufffd{1,3}")
"""What is left of a currency sign that was saved in an encoding that lacks it."""
_NEGATIVE = {("-", ""), ("", "-"), ("(", ")"), ("", "CR")}
_POSITIVE = {("", ""), ("+", ""), ("", "+"), ("", "DR")}


def _grammar(mark: str, group: str) -> re.Pattern[str]:
    thousands = rf"[1-9]\d{{0,2}}(?P<group>[{group}'’ ])\d{{3}}(?:(?P=group)\d{{3}})*"
    lakhs = r"[1-9]\d?(?:,\d\d)+,\d{3}"
    return re.compile(rf"(?:\d*|{thousands}|{lakhs})(?:[{mark}]\d+)?")


_GRAMMARS = {POINT: _grammar(POINT, COMMA), COMMA: _grammar(COMMA, POINT)}


@dataclass(frozen=True)
class NumberFormat:
    """How one cell writes a number. The same SQL reads every cell that differs from it only in its digits."""

    digits: str
    marks: tuple[str, ...]
    """The decimal marks under which its digits make sense."""
    before: str = ""
    after: str = ""
    negative: bool = False
    percent: bool = False
    currency: str | None = None
    side: str | None = None
    """CR or DR."""
    scientific_places: int | None = None
    power: int = 0
    """3 for a number written in thousands."""

    @property
    def ambiguous(self) -> bool:
        return len(self.marks) > 1 and (POINT in self.digits or COMMA in self.digits)

    @property
    def bare_integer(self) -> bool:
        return self.digits.isdigit() and not self.before and not self.after

    def mark(self, usual: str) -> str:
        return usual if usual in self.marks else self.marks[0]

    def places(self, usual: str) -> int:
        if self.scientific_places is not None:
            return self.scientific_places
        written = len(self.digits.partition(self.mark(usual))[2])
        return max(written + (PERCENT_PLACES if self.percent else -self.power), 0)

    def sql(self, cell: str, usual: str) -> str:
        """SQL for the cell's number as plain text, ready to cast."""
        text = f"{cell}[{len(self.before) + 1}:{-len(self.after) - 1}]" if self.before or self.after else cell
        mark = self.mark(usual)
        for separator in sorted(set(self.digits) & set(".,'’ ") - {mark}):
            text = f"replace({text}, {literal(separator)}, '')"
        if mark == COMMA and COMMA in self.digits:
            text = f"replace({text}, ',', '.')"
        if self.percent or self.power:
            text = f"{text} || 'e{self.power or -PERCENT_PLACES}'"
        return f"'-' || {text}" if self.negative else text


@lru_cache(maxsize=4096)
def read_number(text: str) -> NumberFormat | None:
    if len(text) > LONGEST_FIGURE:
        return None
    if scientific := _SCIENTIFIC.fullmatch(text):
        return _scientific(scientific)
    parts = _PARTS.fullmatch(text)
    if not parts or len(parts["digits"].partition(POINT)[0]) > _MOST_WHOLE_DIGITS:
        return None
    marks = tuple(mark for mark, grammar in _GRAMMARS.items() if grammar.fullmatch(parts["digits"]))
    return _signed(parts, marks) if marks else None


def marks_in_text(text: str) -> set[str]:
    """The decimal marks of the amounts in a sentence, such as a balance above a table."""
    return {found["mark"] for found in _GROUPED_AMOUNT.finditer(text)}


def stored_number(value: float | Decimal) -> str:
    """A number that a spreadsheet stored, as text. A fourth decimal keeps 1.234 from being taken for 1234."""
    text = format(Decimal(f"{value:.{_DIGITS_STORED}g}").normalize(), "f")
    return text + "0" if len(text.partition(POINT)[2]) == _DIGITS_IN_GROUP else text


def _scientific(parts: re.Match[str]) -> NumberFormat:
    exponent = parts["exponent"]
    # Other cells of this shape may have any exponent of the same length.
    shift = 10 ** len(exponent[1:]) if exponent.startswith("-") else 0
    mark = COMMA if COMMA in parts[0] else POINT
    return NumberFormat(parts[0], (mark,), scientific_places=len(parts["fraction"] or "") + shift)


def _signed(parts: re.Match[str], marks: tuple[str, ...]) -> NumberFormat | None:
    around = f"{parts['before']}0{parts['after']}".translate(_MINUS_SIGNS)
    around = around if parts["digits"].isdigit() else around.strip("'")
    around = _LOST_SIGN.sub("", _WRAPPED.sub(lambda found: found["quoted"] or found["formula"], around))
    currency = words.pattern("currencies").search(around)
    if currency:
        around = around.replace(currency[0], "", 1)
    before, _, after = around.upper().replace("R.", "R").partition("0")
    scale = after.rstrip(")-")
    power = int(words.translated("powers", scale)) if scale in words.entries("powers") else 0
    after = after.removeprefix(scale) if power else after
    sign = (before, after.replace("%", "", 1))
    if sign not in _NEGATIVE | _POSITIVE:
        return None
    return NumberFormat(
        digits=parts["digits"],
        marks=marks,
        before=parts["before"],
        after=parts["after"],
        negative=sign in _NEGATIVE,
        percent="%" in after,
        currency=words.translated("same_signs", currency[0]) if currency else None,
        power=power,
        side=after if after.isalpha() else None,
    )
