"""The time between two dates of a row, and whether it was late."""

import re
from dataclasses import replace
from datetime import timedelta

from milliner.language.chart import rule
from milliner.language.grammar.bounds import Bound
from milliner.language.grammar.lengths import stated_length
from milliner.language.grammar.verbs import lateness, relative_to_a_date
from milliner.language.lexicon import Numeral
from milliner.language.lexicon.senses import Verb
from milliner.language.schema import Schema
from milliner.language.tree import (
    Aggregation,
    Criteria,
    During,
    Expression,
    FieldTest,
    Has,
    MemberSet,
    Node,
    Quantity,
    Rank,
    only,
    restrict,
    unrestricted,
)
from milliner.semantic.query import Operator

MOST_DAYS = 36_500


@rule("Moment", "Date", cost=0)
def dated(_: Schema, date: MemberSet) -> MemberSet:
    return date.bare


@rule("Moment", "Verb", "Noun? be Verb", cost=0.05)
def done(_: Schema, *parts: MemberSet | Verb | None) -> MemberSet | None:
    [verb] = only(Verb, parts)
    is_plain = verb.date and not verb.where and not any(owner.where for owner in only(MemberSet, parts))
    return MemberSet(verb.table, verb.date) if is_plain else None


@rule("Moment", "Verb Noun", cost=0.1)
def done_to(schema: Schema, verb: Verb, members: MemberSet) -> MemberSet | None:
    """ "From opening a ticket"."""
    return done(schema, verb, members) if members.table == verb.table and schema.is_thing(members) else None


@rule("Moment", "Noun", cost=0.3)
def event(schema: Schema, members: MemberSet) -> MemberSet | None:
    """ "From order to delivery" starts on the order's own date."""
    is_plain = schema.is_event(members) and not members.where
    return MemberSet(members.table, schema.catalog.entities[members.table].time) if is_plain else None


def _measured_in(limit: Bound) -> tuple[str, int]:
    """The function that measures a bound's unit between two dates, and how many of that function's units it is."""
    unit = f"{(limit.each or '').removesuffix('s')}s"
    return ("days", 7) if unit == "weeks" else (unit, 1) if unit in ("hours", "days") else ("", 0)


def _between(unit: str, start: str | None, end: MemberSet, *doers: Node | None) -> Expression | None:
    where = (*only(FieldTest, doers), *map(Has, only(MemberSet, doers)))
    column = f"{unit}({end.field}, {start})"
    return Quantity(end.table, column=column, where=where) if start and start != end.field and unit != "weeks" else None


@rule("Figure", "count? Span since Moment")
def since(_: Schema, unit: str, start: MemberSet) -> Expression | None:
    return _between(unit, start.field, MemberSet(start.table, "today"))


@rule("Figure", "count? Span aux|be? Noun|Value? take? between|of Moment and|to|until Moment")
def interval(_: Schema, unit: str, doer: Node | None, start: MemberSet, end: MemberSet) -> Expression | None:
    return _between(unit, start.field, end, doer)


@rule(
    "Figure",
    "count? Span aux? Noun|Value? take? to be? Verb",
    "count? Span aux? take for? Noun|Value to be? Verb",
    cost=0.2,
)
def time_taken(schema: Schema, unit: str, doer: Node | None, verb: Verb) -> Expression | None:
    """ "Days to ship" run from the table's own date."""
    start = schema.catalog.entities[verb.table].time if verb.date else None
    measure = _between(unit, start, MemberSet(verb.table, verb.date), doer)
    return measure and restrict(measure, verb.where)


@rule("Figure", "count Span Later Moment aux Noun? Verb", cost=0)
def time_apart(
    _: Schema, unit: str, side: str, moment: MemberSet, doer: MemberSet | None, verb: Verb
) -> Expression | None:
    """ "How many days after the invoice date do clients pay?" """
    earlier, later = (moment.field, verb.date) if side == "gt" else (verb.date, moment.field)
    is_plain = verb.date and not verb.where and side != "lte"
    return _between(unit, earlier, MemberSet(verb.table, later), doer) if is_plain else None


@rule("Figure", "count? Span aux Moment take", cost=0.2)
def time_until(schema: Schema, unit: str, end: MemberSet) -> Expression | None:
    """ "How many days does delivery take?" """
    return _between(unit, schema.catalog.entities[end.table].time, end)


@rule("Predicate", "be|take? Pace between Moment to Moment", cost=0)
def by_pace_between(_: Schema, pace: str, start: MemberSet, end: MemberSet) -> Criteria | None:
    taken = _between("days", start.field, end)
    return (Rank(Aggregation("avg", taken), pace == "slowest"),) if taken else None


@rule("Figure", "Figure comma? from|going_by Date", cost=-0.3)
def counted_from(_: Schema, measure: Expression, start: MemberSet) -> Expression | None:
    """ "Days to pay, counting from the due date"."""
    span = re.fullmatch(r"(days|hours|minutes)\(([\w.]+), [\w.]+\)", str(getattr(measure, "column", "")))
    if not (span and isinstance(measure, Quantity)) or start.field == span[2]:
        return None
    return replace(measure, column=f"{span[1]}({span[2]}, {start.field})")


@rule("Figure", "count? Span aux Noun endure", "prep Members comma count? Span aux endure", cost=0.1)
def lifetime(schema: Schema, *parts: str | MemberSet) -> list[Expression]:
    """ "How long does a subscription last?" """
    [unit], [members] = only(str, parts), only(MemberSet, parts)
    start = schema.catalog.entities[members.table].time if members.table else None
    ends = (
        MemberSet(members.table, date.name)
        for date in schema.dates(members.table, "cessation")
        or schema.dates(members.table, "expiry")
        or schema.dates(members.table, "ends")
    )
    return list(filter(None, (_between(unit, start, end, members) for end in ends)))


@rule("Figure", "count? Span aux usual Noun endure|take", "Span be usual Noun", cost=0)
def usual_lifetime(schema: Schema, unit: str, members: MemberSet) -> list[Expression]:
    lengths = lifetime(schema, unit, members) + stated_length(schema, unit, members)
    return [Aggregation("avg", unrestricted(length), where=length.where) for length in lengths]


@rule("Figure", "count? Span Timely", cost=0.3)
def lateness_in(schema: Schema, unit: str, side: str) -> list[Expression]:
    """ "Days late", of those that were."""
    tests = (test for where in lateness(schema, "gt") for test in only(FieldTest, where)) if side == "gt" else ()
    return list(filter(None, (_between(unit, t.than, MemberSet(t.field.partition(".")[0], t.field), t) for t in tests)))


@rule("Verb", "Verb Later Moment", cost=0.3)
def after_another(schema: Schema, verb: Verb, op: Operator, other: MemberSet) -> Verb | None:
    """ "Delivered later than scheduled"."""
    return relative_to_a_date(schema, verb, op, other) if op != "lte" else None


@rule("Verb", "Verb Later Moment", cost=0.2)
def against_its_deadline(schema: Schema, verb: Verb, op: Operator, deadline: MemberSet) -> list[Verb]:
    """ "Came in after the due date" speaks of the date on which it was met."""
    is_undated = not verb.date and all(isinstance(test, FieldTest) for test in verb.where) and not verb.where[1:]
    tests = (test for where in lateness(schema, op) for test in only(FieldTest, where) if test.than == deadline.field)
    return [Verb(deadline.table, test.field, where=(*verb.where, test)) for test in tests if is_undated]


@rule("Verb", "Verb Bound Timely", cost=0.2)
def so_late(schema: Schema, verb: Verb, limit: Bound, side: str) -> Verb | None:
    """ "Paid more than 10 days late"."""
    if limit.op not in ("gt", "gte", "between"):  # "less than 5 days late" may or may not take in those on time
        return None
    return so_long_after(schema, verb, limit, side, MemberSet(verb.table, schema.deadline(verb.table)))


@rule("Verb", "Verb Bound Later|of Moment", cost=0)
def so_long_after(_: Schema, verb: Verb, limit: Bound, side: str | None, moment: MemberSet) -> Verb | None:
    """ "Delivered more than 30 days after the due date", "shipped within 2 days of the order"."""
    deadline, side = moment.field, side or "gt"
    later, earlier = (verb.date, deadline) if side == "gt" else (deadline, verb.date)
    test = _so_far_apart(later, earlier, limit)
    return replace(verb, where=(*verb.where, test)) if test and side != "lte" else None


def _so_far_apart(later: str | None, earlier: str | None, limit: Bound) -> FieldTest | None:
    unit, scale = _measured_in(limit)
    if not (unit and later and earlier) or later == earlier:
        return None
    return FieldTest(f"{unit}({later}, {earlier})", limit.op, tuple(value * scale for value in limit.values))


@rule("Verb", "Verb Bound Later Moment", cost=0.2)
def so_long_after_its_deadline(schema: Schema, verb: Verb, limit: Bound, side: str, deadline: MemberSet) -> list[Verb]:
    """ "Came in more than 30 days after the due date"."""
    dated = against_its_deadline(schema, verb, "gt", deadline) if side == "gt" else []
    late = (so_long_after(schema, replace(each, where=verb.where), limit, side, deadline) for each in dated)
    return list(filter(None, late))


@rule("Claim", "aux|have? take Bound between Moment to|and Moment", cost=0)
def took_so_long_between(_: Schema, limit: Bound, start: MemberSet, end: MemberSet) -> Criteria | None:
    """ "Took more than 7 days from order to delivery"."""
    test = _so_far_apart(end.field, start.field, limit)
    return (Has(MemberSet(end.table, where=(test,))),) if test else None


@rule("Figure", "count? Span aux|be? Noun|Value? take? between link and|to|until Moment", cost=0.3)
def from_the_start(schema: Schema, unit: str, doer: Node | None, end: MemberSet) -> Expression | None:
    """ "From raised to closed", where no date is called so."""
    return _between(unit, schema.catalog.entities[end.table].time, end, doer)


@rule("Claim", "aux|have? take Bound to be? Verb", cost=0)
def took_so_long(schema: Schema, limit: Bound, verb: Verb) -> Criteria | None:
    """ "Took more than a week to complete"."""
    unit, scale = _measured_in(limit)
    taken = time_taken(schema, unit, None, replace(verb, where=())) if unit else None
    if not isinstance(taken, Quantity) or not taken.column:
        return None
    test = FieldTest(taken.column, limit.op, tuple(value * scale for value in limit.values))
    return (Has(MemberSet(verb.table, where=(test, *verb.where))),)


@rule("Predicate", "be? older Number Unit", cost=0)
def so_old(schema: Schema, number: Numeral, unit: str) -> Criteria | None:
    """ "Older than 90 days"."""
    days = {"day": 1, "week": 7, "year": 365}.get(unit.removesuffix("s"), 0) * number.value
    return (During((f"before {schema.today - timedelta(days)}",)),) if 0 < days < MOST_DAYS else None


@rule("Predicate", "be? Bound old", cost=0)
def more_than_so_old(schema: Schema, limit: Bound) -> Criteria | None:
    """ "More than a week old". A column of ages says who is so many years old."""
    if limit.each == "years" and any(map(schema.is_age, schema.catalog.fields.values())):
        return None
    return so_old(schema, Numeral(limit.values[0]), limit.each) if limit.op == "gt" and limit.each else None


@rule("Predicate", "be|take? Pace to Verb", cost=0)
def by_pace(schema: Schema, pace: str, verb: Verb) -> Criteria | None:
    """ "Slowest to ship"."""
    taken = time_taken(schema, "days", None, verb)
    return (Rank(Aggregation("avg", unrestricted(taken), where=taken.where), pace == "slowest"),) if taken else None


@rule("Predicate", "be? past Date", cost=0)
def past_its_date(schema: Schema, date: MemberSet) -> Criteria | None:
    """ "Past their expected close date"."""
    is_a_deadline = schema.is_called(schema.catalog.fields[str(date.field)].label, "prospective", "expirations")
    return (During((f"before {schema.today}",), date.field),) if is_a_deadline else None
