"""Numbers, periods and the names of plans."""

import re
from typing import NamedTuple

from milliner.language.lexicon.senses import UNUSUAL, Sense
from milliner.language.lexicon.spans import Span
from milliner.language.lexicon.values import ValueIndex
from milliner.language.schema import Schema
from milliner.language.tree import During, Versus
from milliner.semantic.calendars import Calendar
from milliner.semantic.periods import parse_period

EARLIEST_YEAR, YEARS_AHEAD = 1800, 30


class Numeral(NamedTuple):
    value: float
    percent: bool = False
    money: bool = False
    spelt: bool = False


def literal_senses(span: Span, schema: Schema, values: ValueIndex) -> list[Sense]:
    periods = [] if span.is_ragged or _is_a_count(span, schema) else _periods(span, schema, values)
    is_bound = span.previous == "than" or schema.language.is_a(span.previous, "Op", "between", "and", "be")
    if span.word.isdecimal() and schema.language.is_a(span.previous, "Op") and schema.is_far(int(span.word)):
        periods = []
    numbers = [Sense("Number", n, UNUSUAL * bool(periods and not is_bound)) for n in _numerals(span, schema)]
    return numbers + periods + _plans(span, schema)


def _numerals(span: Span, schema: Schema) -> list[Numeral]:
    language, first, rest = schema.language, span.question[span.start], " ".join(span.words[1:])
    value = first.number if first.number is not None else language.numbers.get(first.word)
    scale = language.scales.get(rest) if rest else 1
    if value is None or scale is None:
        return []
    amount = round(value * scale, 12)
    is_money = not first.word[0].isalnum() or rest in language.names["money"]
    return [Numeral(int(amount) if amount == int(amount) else amount, scale < 1, is_money, first.number is None)]


def _periods(span: Span, schema: Schema, values: ValueIndex) -> list[Sense]:
    years = [int(word) for word in span.words if word.isdecimal() and len(word) == len("2000")]
    is_plausible = all(EARLIEST_YEAR <= year <= schema.today.year + YEARS_AHEAD for year in years)
    period = schema.period(span.text) if is_plausible else None
    if period is None:
        return []
    own, books = Sense("Period", During((span.text,))), schema.catalog.books
    is_unsure = books and books.year_starts not in (None, 1) and re.fullmatch(r"(?i)[qh]\d(\W+\d{4})?", span.text)
    if is_unsure and (other := parse_period(span.text, schema.today, Calendar())):
        # The books, and not the user, chose the financial year, so the calendar's quarter is a rival.
        return [own, Sense("Period", During((other.dates,)), 0.1)]
    months = values.months(period) if not years and period.relative and span.word else []
    return [own, *(Sense("Value", found.test, found.cost) for found in months)]


def _plans(span: Span, schema: Schema) -> list[Sense]:
    said, known = " ".join(span.words).removesuffix("s"), schema.vocabulary.scenarios
    return [Sense("Scenario", Versus(name)) for name in schema.scenarios if said in (name, *known.get(name, ()))]


def _is_a_count(span: Span, schema: Schema) -> bool:
    """In "top 5 March" and "over 20 in May", the number is no day of the month."""
    number = span.question[span.start].number
    if number is None or span.word or number >= EARLIEST_YEAR:
        return False
    return span.words[1] == "in" or schema.language.is_a(span.previous, "Extreme")
