"""An answer repeats a query's conditions, so a model must not get to choose their numbers."""

import re
from collections.abc import Iterator, Mapping
from decimal import Decimal, InvalidOperation

from pydantic import BaseModel

from milliner.evidence.prose.words import plain
from milliner.registry.definitions import Stage
from milliner.registry.handlers import gate
from milliner.registry.verdicts import Verdict
from milliner.semantic.periods import parse_period
from milliner.semantic.query import Filter, Scalar
from milliner.tools.gates.prose import holds_link, holds_quantity, parts_of
from milliner.tools.scope import Scope

NUMBER = re.compile(r"\d[\d,]*(?:\.\d+)?|\.\d+")
SCALES = (Decimal("0.01"), 1, 10**3, 10**6, 10**9)
YEARS = range(1000, 3000)
DECADE = 10


@gate("thresholds-come-from-the-user")
def thresholds_come_from_the_user(arguments: BaseModel, scope: Scope) -> Verdict:
    for wanted in parts_of(arguments, Filter) if scope.by_model else ():
        if not all(_is_given(value, wanted, scope) for value in wanted.values):
            return Verdict.fail(
                "A filter holds a number or a text that is in neither the request nor the evidence. "
                "Use the user's own value, compare with `than`, or ask.",
                back_to=Stage.EXTRACT,
            )
    return Verdict.ok()


def _is_given(value: Scalar, wanted: Filter, scope: Scope) -> bool:
    number = _number(value)
    if number is not None:
        return abs(number) in (0, 1) or _is_asked(abs(number), scope) or _is_member(value, scope)
    text = str(value)
    if plain(text) in plain(scope.request) or parse_period(text, scope.session.today, scope.session.catalog.calendar):
        return True
    # The engine refuses an exact value that the data does not hold.
    return wanted.op in ("is", "is_not") or not (holds_quantity(text, scope) or holds_link(text, scope))


def _number(value: Scalar) -> Decimal | None:
    try:
        number = Decimal(int(value) if isinstance(value, bool) else str(value))
    except InvalidOperation:
        return None
    return number if number.is_finite() else None


def _is_asked(number: Decimal, scope: Scope) -> bool:
    """A year may also be one of the same decade, as "the 1980s" needs."""
    asked = list(_numbers_in(plain(scope.request), scope.rules["thresholds-come-from-the-user"].words))
    years = [scope.session.today.year, *(int(each) for each in asked if int(each) in YEARS)]
    is_near_year = any(number in range(year - DECADE, year + DECADE + 1) for year in years)
    return is_near_year or any(number == each * scale for each in asked for scale in SCALES)


def _numbers_in(request: str, words: Mapping[str, tuple[str, ...]]) -> Iterator[Decimal]:
    yield from (Decimal(digits.replace(",", "")) for digits in NUMBER.findall(request))
    said = set(re.findall(r"\w+", request))
    yield from (Decimal(value) for value, spellings in words.items() if said.intersection(spellings))


def _is_member(value: Scalar, scope: Scope) -> bool:
    members = (member for grid in scope.evidence.grids for line in grid.lines for member in line.members)
    return any(str(member) == str(value) for member in members)
