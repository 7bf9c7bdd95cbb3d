"""Periods as conditions on columns of years, or of months' names, where those are what dates the rows."""

from datetime import date

from milliner.notes import basis
from milliner.reasoners.planner.conditions import condition
from milliner.reasoners.planner.context import Context
from milliner.reasoners.planner.terms import Found, Rule, Term, field_term, tagged
from milliner.reasoners.planner.tokens import singular, tokenise
from milliner.semantic.calendars import MONTHS, OPEN_END, OPEN_START, Period
from milliner.semantic.catalog import Field, Role
from milliner.sources.tables import ColumnType

_ABBREVIATED = 3
_IN_A_YEAR = {"quarter": 4, "month": 12, "week": 53}
_DAYS_IN_A_YEAR = 365


def _in_years(term: Term, field: Field) -> Term | None:
    """None unless the period is of whole years."""
    period = term.period
    if period is None or not all(
        day in (OPEN_START, OPEN_END) or (day.month, day.day) == (1, 1) for day in _ends(period)
    ):
        return None
    first, last = (_as_held(day.year, field) for day in (period.start, period.last))
    if period.start == OPEN_START:
        return condition(term.text, field, "lte", last)
    if period.end == OPEN_END:
        return condition(term.text, field, "gte", first)
    return (
        condition(term.text, field, "is", first)
        if first == last
        else condition(term.text, field, "between", first, last)
    )


def _ends(period: Period) -> tuple[date, date]:
    return period.start, period.end


def _as_held(year: int, field: Field) -> str | int:
    return str(year) if field.type is ColumnType.TEXT else year


def _in_each(found: Found, field: Field | None) -> list[Term] | None:
    """Every period of the match as a condition, with the words that join them."""
    terms = [_in_years(term, field) if field and term.has("period") else term for term in found.all("periods")]
    return [term for term in terms if term] if field and all(terms) else None


def _of_named_years(found: Found, _: Context) -> list[Term] | None:
    """ "Founded after 1900"."""
    is_asked_for = found.follows("by", "each", "per", "which")
    return None if is_asked_for or _is_compared(found) else _in_each(found, found["years"].field)


def _is_compared(found: Found) -> bool:
    return bool(tagged(found.before + found.after, "rose", "fell", "change", "why"))


def _of_making(found: Found, context: Context) -> list[Term] | None:
    """A car "made after 2020" goes by its own year, and not by the date on which it was recorded or sold."""
    entity = found["thing"].entity
    years = context.years(entity.name) if entity else []
    time = context.catalog.fields.get(entity.time or "") if entity else None
    if len(years) != 1 or (time and time.grain) or not (conditions := _in_each(found, years[0])):
        return None
    context.assumptions.append(
        basis("reading", f'"{found["verb"].text}" was read as going by {context.describe(years[0])}.')
    )
    return [found["thing"], *conditions]


def _without_dates(found: Found, context: Context) -> list[Term] | None:
    """A table with no date may still have a column of years, or of months' names."""
    term = found["period"]
    names_column = term.text.casefold().startswith("year ")
    table = next((noun.table for noun in reversed(tagged(found.before, "entity")) if context.years(noun.table)), None)
    if context.catalog.entities[context.home].time and not (names_column and table):
        return None
    years = context.years(table or context.home)
    whole = _in_years(term, years[0]) if len(years) == 1 else None
    return [whole] if whole else _in_months(term, context)


def _in_months(term: Term, context: Context) -> list[Term] | None:
    names, period = _column("month", context), term.period
    names_a_year = any(token.number or "year" in token.word for token in tokenise(term.text))
    if names is None or names.type is not ColumnType.TEXT or period is None or not period.bounded or names_a_year:
        return None
    months = context.catalog.calendar.periods_between(period.start, period.last, "month")
    held = {value[:_ABBREVIATED].casefold(): value for value in names.values}
    wanted = [MONTHS[month.start.month - 1] for month in months]
    values = (held.get(name[:_ABBREVIATED].casefold(), name) for name in wanted)
    return [condition(term.text, names, "is", *values)] if months[-1].end == period.end else None


def _column(name: str, context: Context) -> Field | None:
    return context.catalog.fields.get(f"{context.home}.{name}")


def _periodic_column(found: Found, context: Context) -> list[Term] | None:
    word = found["word"]
    field = _column(word.grain or "month", context)
    if context.catalog.entities[context.home].time or field is None:
        return None
    return [field_term(field, "group", "group_by")]


def _part_of_year(found: Found, context: Context) -> list[Term] | None:
    """A column of "Jan" to "Dec" would add each month to its namesakes of other years."""
    term, time = found["part"], context.catalog.fields.get(context.catalog.entities[context.home].time or "")
    field = term.field
    if (
        not (field and time and time.first and time.last)
        or field.role is not Role.CATEGORY
        or field.table != time.table
    ):
        return None
    grain = next((grain for grain in _IN_A_YEAR if singular(term.text.casefold()) == grain), None)
    if grain is None or (field.distinct or 0) > _IN_A_YEAR[grain]:
        return None
    if time.grain == grain:
        return [found.all()[0], term.becomes("unit", "noun", table="", field=None, grain=grain)]
    is_within_a_year = any(other.period and other.period.grain for other in found.sentence)
    if (time.last - time.first).days >= _DAYS_IN_A_YEAR and not is_within_a_year:
        context.assumptions.append(
            basis("reading", f'"{field.column}" names no year, so each {grain} counts with those of other years.')
        )
    return None


_PERIODS = "periods:(period ((and|or|comma)+ in? period)*)"

YEARS: tuple[Rule[Context], ...] = (
    Rule("years unit", lambda found, _: found.all()[:1] if found.all()[1].grain == "year" else None),
    Rule("unit of? years", lambda found, _: found.all()[-1:] if found.all()[0].grain == "year" else None),
    Rule(f"years:(years) (in|of|equal|link)* {_PERIODS}", _of_named_years),
    Rule(f"thing:(entity) with? verb:(making) in? {_PERIODS}", _of_making),
    Rule("(by|each|per|which|and|comma|high|low|number) part:(field)", _part_of_year),
    Rule("period:(period)", _without_dates),
    Rule("word:(periodic|trend)", _periodic_column),
)
