"""Whether an outcome is a case's known answer."""

import math
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from milliner.evals.cases import Case, Expected
from milliner.runs.results import Outcome

Mark = Literal["right", "wrong", "unanswered", "broken", "unjudged"]
AMOUNT_TOLERANCE, FRACTION_TOLERANCE, RELATIVE_TOLERANCE = 0.005, 0.00005, 1e-7
MIDNIGHT = re.compile(r"(?<=\d{4}-\d\d-\d\d)[t ]00:00:00$")


def mark(case: Case, outcome: Outcome, ratios: Collection[float] = ()) -> tuple[Mark, str]:
    """And why, unless it is right. A case may give one of the `ratios` as a percentage."""
    if outcome.status == "failed":
        return "broken", outcome.text
    if outcome.status != "answered":
        options = outcome.clarification.options if outcome.clarification else ()
        said = " ".join((outcome.text, *options))
        lacking = [word for word in case.cause if not re.search(rf"(?<!\w){re.escape(word)}", said, re.IGNORECASE)]
        if case.expect == "answer":
            return "unanswered", outcome.text
        return ("unanswered", f"It does not name {lacking[0]!r}: {outcome.text}") if lacking else ("right", "")
    fault = next(_faults(case, outcome, _Matcher(ratios)), None)
    return ("wrong", fault) if fault else ("right", "")


def _faults(case: Case, outcome: Outcome, matcher: "_Matcher") -> Iterator[str]:
    if case.expect == "no_answer":
        yield "It answered, where it should have asked or declined."
    rows = outcome.table.rows if outcome.table else ()
    if case.rows is not None:
        missing = (known for known in case.rows if not any(matcher.seats(known, row) for row in rows))
        yield from (f"The row {list(known)} is missing." for known in missing)
        surplus = (row for row in rows if not any(matcher.seats(known, row) for known in case.rows))
        yield from (f"The row {list(row)} is not expected." for row in surplus)
    shown = [*(figure.value for figure in outcome.figures), *(cell for row in rows for cell in row)]
    yield from (f"The figure {known} is missing." for known in case.figures if not matcher.seats([known], shown))
    yield from (f"The figure {known} is forbidden." for known in case.forbidden if matcher.seats([known], shown))
    words = "\n".join((outcome.text, *outcome.gaps)).casefold()
    yield from (f"It does not mention {word!r}." for word in case.mentions if word.casefold() not in words)


@dataclass(frozen=True)
class _Matcher:
    ratios: Collection[float]

    def seats(self, known: Sequence[Expected], cells: Sequence[object]) -> bool:
        """Whether each known value can have a cell to itself, in any order."""
        seated: dict[int, int] = {}

        def seat(value: int, tried: set[int]) -> bool:
            for place, cell in enumerate(cells):
                if place not in tried and self.agrees(known[value], cell):
                    tried.add(place)
                    if place not in seated or seat(seated[place], tried):
                        seated[place] = value
                        return True
            return False

        return all(seat(value, set()) for value in range(len(known)))

    def agrees(self, known: Expected, cell: object) -> bool:
        wanted, got = _number(known), _number(cell)
        if wanted is None or got is None:
            return _spelling(known) == _spelling(cell)
        tolerance = AMOUNT_TOLERANCE if abs(wanted) >= 1 else FRACTION_TOLERANCE
        is_percentage = got in self.ratios and abs(wanted - 100 * got) <= AMOUNT_TOLERANCE
        return is_percentage or abs(wanted - got) <= max(tolerance, RELATIVE_TOLERANCE * abs(wanted))


def _number(value: object) -> float | None:
    try:
        number = float(value) if isinstance(value, int | float | str) else math.nan
    except (ValueError, OverflowError):
        return None
    return number if math.isfinite(number) else None


def _spelling(value: object) -> str:
    return MIDNIGHT.sub("", str(value).strip().casefold())
