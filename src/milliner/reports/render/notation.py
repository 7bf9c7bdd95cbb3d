"""One way of writing a set of amounts, as text and as a spreadsheet's number format."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Literal

from milliner.evidence.formats import MINUS, MOST_PLACES, currency_sign, fixed, format_amount, places_for
from milliner.frozen import Frozen
from milliner.semantic.catalog import Unit
from milliner.semantic.results import Amount

Signs = Literal["minus", "both", "brackets"]
NIL = "–"
SUFFIXES = {1: "", 10**3: "k", 10**6: "m", 10**9: "bn"}
SCALE_NAMES = {1: "", 10**3: "thousands", 10**6: "millions", 10**9: "billions"}


class Notation(Frozen):
    unit: Unit
    scale: int = 1
    places: int = 0
    signs: Signs = "minus"
    is_bare: bool = False
    """The currency and scale are stated once, above the table."""
    dashes: bool = False
    """Nothing at all is a dash, as in a statement."""

    @property
    def is_percentage(self) -> bool:
        return self.unit.kind in ("ratio", "points")

    @property
    def prefix(self) -> str:
        return "" if self.is_bare else currency_sign(self.unit)

    @property
    def suffix(self) -> str:
        if self.is_percentage:
            return "%" if self.unit.kind == "ratio" else " pts"
        return "" if self.is_bare else SUFFIXES[self.scale]

    def digits(self, amount: Decimal) -> str:
        return fixed(abs(amount) * (100 if self.is_percentage else 1) / self.scale, self.places)

    def vanishes(self, amount: Decimal) -> bool:
        return not self.digits(amount).strip("0.")

    def text(self, amount: Amount) -> str:
        if not isinstance(amount, Decimal):
            return format_amount(amount, self.unit)
        if self.dashes and not amount:
            return NIL
        size = f"{self.prefix}{self.digits(amount)}{self.suffix}"
        if self.vanishes(amount):
            return size
        if amount < 0:
            return f"({size})" if self.signs == "brackets" else f"{MINUS}{size}"
        return f"+{size}" if self.signs == "both" else size

    def stored(self, amount: Decimal) -> float:
        """The number to put under `code`. No format multiplies by a hundred without writing a percent sign."""
        return float(amount * 100 if self.unit.kind == "points" else amount)

    @property
    def code(self) -> str:
        if self.unit.kind == "date":
            return "d mmm yyyy"
        digits = f"#,##0{'.' if self.places else ''}{'0' * self.places}{',' * (len(str(self.scale)) // 3)}"
        size = f"{_quoted(self.prefix)}{digits}{'%' if self.unit.kind == 'ratio' else _quoted(self.suffix)}"
        if self.signs == "brackets":
            return f"{size}_);({size})" + f';"{NIL}"_)' * self.dashes
        return f"+{size};{MINUS}{size};{size}" if self.signs == "both" else f"{size};{MINUS}{size}"


def whole(amounts: Sequence[Decimal], unit: Unit, signs: Signs = "minus") -> Notation:
    """Unscaled, with the places that the most exacting amount needs."""
    places = max((places_for(amount, unit) for amount in amounts), default=0)
    if unit.kind in ("ratio", "points"):
        places = max(places, _places_to_show(largest(amounts) * 100, digits=1))
    return Notation(unit=unit, places=places, signs=signs)


def brief(amounts: Sequence[Decimal], unit: Unit, signs: Signs = "minus") -> Notation:
    """About three digits of the largest, and more if that keeps much smaller amounts visible."""
    top = largest(amounts)
    if unit.kind not in ("money", "number") or top < 10_000:
        return _showing(amounts, plain(amounts, unit, signs))
    is_spread = any(0 < abs(amount) < top / 20 for amount in amounts)
    scale = max(scale for scale in SUFFIXES if scale * (10 if is_spread else 1) <= top)
    return _showing(amounts, Notation(unit=unit, scale=scale, places=_places_to_show(top / scale, 3), signs=signs))


def _showing(amounts: Sequence[Decimal], notation: Notation) -> Notation:
    is_lost = any(amount and notation.vanishes(amount) for amount in amounts)
    return notation.model_copy(update={"places": notation.places + 1}) if is_lost else notation


def plain(amounts: Sequence[Decimal], unit: Unit, signs: Signs = "minus") -> Notation:
    """Unscaled, with no pennies unless the amounts are small."""
    if unit.kind == "number" and 1 <= largest(amounts) < 100 and whole(amounts, unit).places:
        return Notation(unit=unit, places=1 if largest(amounts) >= 10 else 2, signs=signs)
    if unit.kind in ("ratio", "points") or largest(amounts) < 100:
        return whole(amounts, unit, signs)
    return Notation(unit=unit, signs=signs)


def common_scale(sizes: Sequence[Decimal]) -> tuple[int, int]:
    """The scale and places for a table's money. `sizes` holds each metric's largest, and none may vanish."""
    top, least = largest(sizes), min(filter(None, sizes), default=Decimal(0))
    for scale in (10**9, 10**6, 10**3):
        if top >= 100 * scale and least >= scale:
            return scale, 0 if top >= 1000 * scale and least >= 10 * scale else 1
    return 1, 0


def largest(amounts: Sequence[Decimal]) -> Decimal:
    return max(map(abs, amounts), default=Decimal(0))


def _places_to_show(size: Decimal, digits: int) -> int:
    return min(max(0, digits - 1 - size.adjusted()), MOST_PLACES) if size else 0


def _quoted(text: str) -> str:
    return '"{}"'.format(text.replace('"', "")) if text else ""
