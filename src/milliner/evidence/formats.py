"""How amounts, members and periods read."""

from datetime import date
from decimal import ROUND_HALF_UP, Decimal, localcontext

from milliner.naming import listed as listed
from milliner.semantic.calendars import Period, day_label
from milliner.semantic.catalog import Unit
from milliner.semantic.compiler.binding.units import inline as inline
from milliner.semantic.results import Amount, Heading, Member

MINUS = "−"
NOTHING = "n/a"
BLANK = "(blank)"
SIGNS = {"USD": "$", "GBP": "£", "EUR": "€"}
MAGNITUDES = ((10**9, "bn"), (10**6, "m"), (10**3, "k"))
MOST_PLACES = 6
BARE_WORDS = ("yes", "no", "y", "n", "true", "false")


def format_amount(
    amount: Amount, unit: Unit, *, signed: bool = False, rounded: bool = False, places: int | None = None
) -> str:
    """`rounded` keeps about three digits ("$1.24m"), as a report's prose does."""
    if amount is None:
        return NOTHING
    if isinstance(amount, date):
        return day_label(amount)
    sign = MINUS if amount < 0 else "+" if signed and amount > 0 else ""
    size = abs(amount)
    if unit.kind in ("ratio", "points"):
        digits = fixed(size * 100, _visible(size * 100, 1) if places is None else places)
        sign = sign if digits.strip("0.") else ""
        return f"{sign}{digits}%" if unit.kind == "ratio" else f"{sign}{digits} points"
    if rounded and unit.kind != "count":
        return f"{sign}{currency_sign(unit)}{_rounded(size)}"
    return f"{sign}{currency_sign(unit)}{fixed(size, places_for(size, unit) if places is None else places)}"


def currency_sign(unit: Unit) -> str:
    currency = unit.currency if unit.kind == "money" and unit.currency else ""
    return SIGNS.get(currency) or (f"{currency} " if currency.isalpha() else currency)


def places_for(amount: Decimal, unit: Unit) -> int:
    if unit.kind in ("ratio", "points"):
        return 1
    if amount == amount.to_integral_value():
        return 0
    return _visible(abs(amount) / 10, 2) if unit.kind == "number" else _visible(abs(amount), 2)


def fixed(amount: Decimal, places: int) -> str:
    with localcontext(rounding=ROUND_HALF_UP):
        return f"{amount:,.{places}f}"


def _visible(size: Decimal, places: int) -> int:
    """More places for an amount that would otherwise read as zero."""
    return min(max(places, -size.adjusted()), MOST_PLACES) if size else places


def _rounded(size: Decimal) -> str:
    for magnitude, suffix in MAGNITUDES:
        scaled = size / magnitude
        if scaled >= Decimal("0.9995"):
            return fixed(scaled, 0 if scaled >= 100 else 1 if scaled >= 10 or suffix == "k" else 2) + suffix
    return fixed(size, 0 if size >= 100 or size == size.to_integral_value() else 2)


def format_member(member: Member, heading: Heading) -> str:
    if member is None:
        return BLANK
    if isinstance(member, bool):
        return "yes" if member else "no"
    if isinstance(member, float) or (
        isinstance(member, int) and (heading.is_amount or heading.unit.kind in ("money", "ratio"))
    ):
        return format_amount(Decimal(str(member)), heading.unit)
    return heading.captions.get(str(member), str(member))


def member_name(member: Member, heading: Heading) -> str:
    """With its field's name, unless it is clear without: "West", but "store 12" and "churn Yes"."""
    shown = format_member(member, heading)
    is_clear = isinstance(member, str) and any(map(str.isalpha, shown)) and shown.casefold() not in BARE_WORDS
    return shown if is_clear or heading.captions else f"{inline(heading.label)} {shown}"


def during(period: Period) -> str:
    """A period with its preposition: "in Q3 2024", "on 5 May 2025"."""
    if not period.bounded:
        return period.label
    if period.grain == "day":
        return f"on {period.label}"
    if period.grain == "week":
        return f"in the w{period.label[1:]}"
    return f"from {period.label}" if period.grain is None and " to " in period.label else f"in {period.label}"
