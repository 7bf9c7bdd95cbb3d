"""An answer repeats a query's conditions, formulas and labels, so a model must not get to choose their numbers."""

import re
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal, InvalidOperation
from itertools import product

from pydantic import BaseModel

from milliner.evidence.prose.words import LARGEST_TALLY, plain
from milliner.registry.definitions import Stage
from milliner.registry.handlers import gate
from milliner.registry.verdicts import Verdict
from milliner.semantic.periods import parse_period
from milliner.semantic.query import Filter, Query, Scalar
from milliner.tools.gates.prose import holds_link, holds_quantity, parts_of, prose_refusal
from milliner.tools.scope import Scope

NUMBER = re.compile(r"\d[\d,]*(?:\.\d+)?|\.\d+")
WORD = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+")
SCALES = (Decimal("0.01"), 1, 10**3, 10**6, 10**9)
YEARS = range(1000, 3000)
DECADE = 10
COUNTED = re.compile(r"\b(?:count|distinct)[(_]")
USUAL_UNITS = ("minute", "hour", "day", "month")
CONVERSIONS = (0, 1, 4, 7, 12, 24, 52, 60, 100, 365)
"""Between units, such as months and years. They assume nothing."""


@gate("thresholds-come-from-the-user")
def thresholds_come_from_the_user(arguments: BaseModel, scope: Scope) -> Verdict:
    for wanted in parts_of(arguments, Filter) if scope.by_model else ():
        if own := [value for value in wanted.values if not _is_given(value, wanted, scope)]:
            return Verdict.fail(
                f"The filter on {wanted.field} holds {own[0]}, which is in neither the request nor the evidence. Use "
                "the user's own value, compare with `than`, group by band(field, 10, 20) with round edges, or ask.",
                back_to=Stage.EXTRACT,
            )
    for query in parts_of(arguments, Query) if scope.by_model else ():
        if number := next(_own_numbers(query, scope), None):
            remedy = f"A formula or a name holds {number}, which the user did not give. Use their number, or ask."
            return Verdict.fail(remedy, back_to=Stage.EXTRACT)
        if refused := prose_refusal([each.label for each in query.define if each.label], scope):
            return Verdict.fail(f"Change a label. {refused.verdict.remedy}", back_to=Stage.EXTRACT)
    return Verdict.ok()


def _own_numbers(query: Query, scope: Scope) -> Iterator[str]:
    """A what-if's numbers are the user's. The edges of bands may be the model's own, if they are round."""
    for formula in (each.formula or "" for each in query.define if each.what_if):
        for digits in NUMBER.findall(re.sub(r"[^\W\d]\w*", "", formula).replace(",", " ")):
            number = Decimal(digits)
            if number not in CONVERSIONS and not any(
                _is_asked(n, scope, years=False) for n in (number, abs(number - 1))
            ):
                yield digits
    texts = [text for part in query.selections for text in (*part.metrics, *part.dimensions)]
    texts += [*(stage.name for stage in query.stages), *(each.name for each in query.define)]
    texts += [each.formula or "" for each in query.define if not each.what_if]
    named = " ".join([*scope.session.catalog.fields, *scope.session.catalog.metrics])
    for digits in re.findall(r"\d{3,}", " ".join(texts)):
        is_round = any(len(str(int(digits) - step).rstrip("0")) <= 2 for step in (0, 1))
        if not (is_round or digits in named or _is_asked(Decimal(digits), scope)):
            yield digits


def _is_given(value: Scalar, wanted: Filter, scope: Scope) -> bool:
    number = _number(value)
    if number is not None:
        is_said = _is_asked(abs(number), scope) or abs(number) in _durations(wanted.field, scope)
        return abs(number) in (0, 1) or is_said or _is_a_tally(number, wanted, scope) or _is_member(value, scope)
    text = str(value)
    if plain(text) in plain(scope.request) or parse_period(text, scope.session.today, scope.session.catalog.calendar):
        return True
    # The engine refuses an exact value that the data does not hold.
    return wanted.op in ("is", "is_not") or not (holds_quantity(text, scope) or holds_link(text, scope))


def _is_a_tally(number: Decimal, wanted: Filter, scope: Scope) -> bool:
    """ "Repeat" means two orders, and "in every year" as many years as there are."""
    metric = scope.session.catalog.metrics.get(wanted.field.rpartition(".")[2])
    is_a_count = metric.unit.kind == "count" if metric else bool(COUNTED.search(wanted.field))
    return number == 2 or (is_a_count and number in range(LARGEST_TALLY + 1))


def _number(value: Scalar) -> Decimal | None:
    try:
        number = Decimal(int(value) if isinstance(value, bool) else str(value))
    except InvalidOperation:
        return None
    return number if number.is_finite() else None


def _is_asked(number: Decimal, scope: Scope, *, years: bool = True) -> bool:
    """A year may also be one of the same decade, as "the 1980s" needs."""
    asked = list(_numbers_in(plain(scope.request), scope.rules["thresholds-come-from-the-user"].words))
    near = [scope.session.today.year, *(int(each) for each in asked if int(each) in YEARS)]
    is_near_year = any(number in range(year - DECADE, year + DECADE + 1) for year in near if years)
    return is_near_year or any(number == each * scale for each in asked for scale in SCALES)


def _numbers_in(request: str, words: Mapping[str, tuple[str, ...]]) -> Iterator[Decimal]:
    yield from (Decimal(digits.replace(",", "")) for digits in NUMBER.findall(request))
    said = f" {' '.join(WORD.findall(request))} "
    for value, spellings in words.items():
        if NUMBER.fullmatch(value) and any(f" {spelling} " in said for spelling in spellings):
            yield Decimal(value)


def _durations(field: str, scope: Scope) -> Iterator[Decimal]:
    """Each length of time in the request, in the unit that the field's name gives or, as for "tenure", in any."""
    words = scope.rules["thresholds-come-from-the-user"].words
    said, own = WORD.findall(plain(scope.request)), list(_units(WORD.findall(plain(field)), words))
    own = own or list(_units(USUAL_UNITS, words))
    for place, word in enumerate(said):
        for (size, base), (own_size, own_base) in product(_units([word], words), own):
            counts = _counts(said[max(place - 2, 0) : place], words) if base == own_base else ()
            yield from (count * size / own_size for count in counts)


def _units(names: Sequence[str], words: Mapping[str, tuple[str, ...]]) -> Iterator[tuple[Decimal, str]]:
    for length, spellings in words.items():
        size, _, base = length.partition(" ")
        if base and any(name.removesuffix("s") in spellings for name in names):
            yield Decimal(size), base


def _counts(before: Sequence[str], words: Mapping[str, tuple[str, ...]]) -> list[Decimal]:
    """How many of a unit the two words in front of it say."""
    last = "".join(before[-1:])
    if " ".join(before) in words.get("half", ()):
        return [Decimal("0.5")]
    return [Decimal(1)] if last in words.get("one", ()) else list(_numbers_in(last, words))


def _is_member(value: Scalar, scope: Scope) -> bool:
    members = (member for grid in scope.evidence.grids for line in grid.lines for member in line.members)
    return any(str(member) == str(value) for member in members)
