"""Conditions: on values, periods and text, and how they combine."""

import re
from dataclasses import replace
from typing import Any, cast

from milliner.language.chart import rule
from milliner.language.grammar.bounds import Bound, threshold
from milliner.language.grammar.nouns import same
from milliner.language.lexicon import Numeral
from milliner.language.lexicon.senses import Verb, presence
from milliner.language.schema import FEW, Schema
from milliner.language.tokens import phrase_of
from milliner.language.tree import (
    HOUR,
    WEEKDAY,
    Criteria,
    Criterion,
    During,
    Each,
    Either,
    Expression,
    FieldTest,
    Has,
    Joined,
    MemberSet,
    Not,
    Quantity,
    Rank,
    Threshold,
    Versus,
    conjoin,
    deciding,
    only,
    restrict,
    walk,
)  # fmt: skip
from milliner.semantic.catalog import Role
from milliner.semantic.query import Operator
from milliner.sources.tables import ColumnType


def alone(_: Schema, condition: Criterion) -> Criteria:
    return (condition,)


rule("Adjective", "Value|Flag", cost=0.02)(alone)
rule("Adjective", "Value classifier", cost=0.3)(alone)
rule("Predicate", "prep|named Value", "prep? Period", cost=0.1)(alone)
rule("Claim", "be Value|Flag", cost=0.1)(alone)
rule("Predicate", "by Value", "for|as|named Flag", cost=0.2)(alone)
rule("Predicate", "Adjective", "prep Adjective", cost=0.3)(same)
rule("Predicate", "named Adjective", cost=0.7)(same)
rule("Fact", "Adjective", cost=0.05)(same)
rule("Adjective", "open Fact close", "attributive Fact")(same)
rule("Fact", "anything prep|by? Adjective")(same)
rule("Value", "either Value")(same)
rule("Period", "either Period", "Period inclusive")(same)


@rule("Value", "Noun be? named|of|equal|as|in? Value|Literal", cost=-0.15)
def value_of(schema: Schema, members: MemberSet, test: FieldTest) -> FieldTest | None:
    """ "Status Packing", "the artist Metallica"."""
    field = schema.catalog.fields[test.field]
    is_its_name = (
        members.field is None and field.table == members.table and schema.is_row(MemberSet(field.table, field.name))
    )
    return test if not members.where and not members.unit and (members.field == test.field or is_its_name) else None


@rule("Value", "Value|Literal Noun", "Value as Noun", cost=-0.15)
def value_before(schema: Schema, test: FieldTest, members: MemberSet) -> FieldTest | None:
    is_yes_or_no = str(test.values[0]).casefold() in schema.language.names["noes"] if test.values else False
    return None if is_yes_or_no or (members.plural and len(test.values) == 1) else value_of(schema, members, test)


@rule("Value", "Value Noun", cost=-0.1)
def sides_of(schema: Schema, test: FieldTest, things: MemberSet) -> FieldTest | None:
    """In "average score, open vs closed loans", the loans are not counted."""
    are_rows = things.plural and not things.where and schema.is_thing(things) and things.table in schema.tables(test)
    return test if are_rows and test.joined == "versus" else None


@rule("Value", "Noun be? of|equal|number? Number")
def numbered(schema: Schema, members: MemberSet, number: Numeral) -> FieldTest | None:
    """ "Product id 11", "order 10248"."""
    field = schema.field(
        None if members.unit or members.where or (members.plural and schema.is_thing(members)) else schema.key(members)
    )
    if field is None or field.role in (Role.TIME, Role.MEASURE) or (field.type == ColumnType.TEXT and field.values):
        return None
    if number.spelt and number.value == 1:  # "the current one"
        return None
    return FieldTest(field.name, values=(str(number.value) if field.type == ColumnType.TEXT else number.value,))


@rule("Value", "Ordinal Noun", cost=0.1)
def in_that_place(schema: Schema, place: str, members: MemberSet) -> FieldTest | None:
    """ "The third shift" is shift 3."""
    field = schema.field(None if members.where or members.unit or members.plural else members.field)
    if field is None or field.role is not Role.CATEGORY or (field.distinct or 0) > FEW:
        return None
    held = [value for value in field.values if phrase_of(value)[-1:] == (place,)]
    is_numeric = field.type == ColumnType.INTEGER
    return (
        FieldTest(field.name, values=(int(place) if is_numeric else held[0],)) if is_numeric or len(held) == 1 else None
    )


@rule("Value", "Value or Number")
def further_number(_: Schema, test: FieldTest, number: Numeral) -> FieldTest | None:
    is_numeric = test.op == "is" and not isinstance(test.values[0], str)
    return replace(test, values=(*test.values, number.value)) if is_numeric else None


@rule("Value", "Value comma? Joint prep? Value|Literal", cost=-0.1)
def values(_: Schema, first: FieldTest, joint: str, second: FieldTest) -> FieldTest | None:
    if first.field != second.field or (first.op, second.op) != ("is", "is") or set(first.values) & set(second.values):
        return None
    return replace(
        first,
        values=first.values + second.values,
        joined=second.joined if joint == "comma" and second.values[1:] else _joined(joint),
    )


@rule("Period", "Period comma? Joint prep? Period", cost=-0.1)
def periods(schema: Schema, first: During, joint: str, second: During) -> During | None:
    if joint == "versus" or first.at_end or second.at_end or second.date or first.periods[1:]:
        return None
    part = re.fullmatch(r"(.+ )\d{4}", first.periods[0])  # "the first half of 2011 and 2012"
    if part and second.periods[0].isdecimal() and not first.periods[0].lower().startswith(("before", "after", "since")):
        shared = tuple(part[1] + year for year in second.periods)
        second = replace(second, periods=shared) if all(map(schema.period, shared)) else second
    return replace(
        first, periods=first.periods + second.periods, joined=second.joined if second.periods[1:] else _joined(joint)
    )


def _joined(joint: str) -> Joined:
    return cast(Joined, "and" if joint == "comma" else joint)


@rule("Value", "both Value")
@rule("Period", "both Period")
def both(_: Schema, test: FieldTest | During) -> FieldTest | During | None:
    return replace(test, joined="both") if test.joined == "and" else None


@rule("Value", "Flag versus Adjective|Negation", "Flag comma? and prep? Adjective", cost=-0.2)
def either_side(schema: Schema, flag: FieldTest, other: Criteria | str) -> FieldTest | None:
    """ "Churned vs retained" is every value of the column."""
    every = schema.catalog.fields[flag.field].values or (0, 1)
    return FieldTest(flag.field, values=every, joined="versus") if other in ("not", (Not((flag,)),)) else None


@rule("Value", "Flag versus|and Negation prep Flag", cost=-0.4)
def with_and_without(schema: Schema, flag: FieldTest, _: str, again: FieldTest) -> FieldTest | None:
    """ "On promotion vs not on promotion"."""
    return either_side(schema, flag, "not") if flag == again else None


@rule("Value", "Members versus|with|and|to the_others", cost=-0.3)
def and_the_others(schema: Schema, members: MemberSet) -> FieldTest | None:
    """ "Staff who work overtime and those who don't"."""
    tests = list(walk(members.where, FieldTest))
    if len(tests) != 1 or len(members.where) != 1 or any(walk(members.where, Not)):
        return None
    field = schema.field(tests[0].field)
    return either_side(schema, tests[0], "not") if field and tests[0] == schema.flag(field) else None


@rule("Fact", "Flag be Answer", cost=0.1)
def yes_or_no(_: Schema, flag: FieldTest, answer: str) -> Criteria:
    return (flag if answer == "yes" else Not((flag,)),)


@rule("Period", "Date be? prep|of|equal? Period", cost=0)
def dated(_: Schema, date: MemberSet, period: During) -> During | None:
    return None if period.date else replace(period, date=date.field)


@rule("Period", "Unit of? Period")
def period_named(schema: Schema, unit: str, during: During) -> During | None:
    period = schema.period(during.periods[0])
    return during if period and period.grain == unit.removesuffix("s") else None


@rule("Period", "moment Period", "Period ending")
def moment(_: Schema, period: During) -> During | None:
    return None if period.periods[1:] else replace(period, at_end=True)


@rule("Period", "Period Onward", cost=0)
def onward(schema: Schema, during: During, op: str) -> During | None:
    """ "2011 or later"."""
    text = f"on or {'after' if op == 'gte' else 'before'} {during.periods[0]}"
    return replace(during, periods=(text,)) if schema.period(text) and not during.periods[1:] else None


@rule("Predicate", "prep? Hour Onward", cost=0.1)
def from_the_hour(schema: Schema, hour: str, op: str) -> Criteria:
    return in_hours(schema, op, hour)


@rule("Predicate", "going_by Date", cost=0)
def by_that_date(schema: Schema, date: MemberSet) -> Criteria:
    """Assembly makes it the date of the question's period."""
    return (presence(schema.catalog.fields[str(date.field)]),)


@rule("Adjective", "Weekday", cost=0.2)
@rule("Adjective", "Weekday or|and Weekday", cost=0.2)
def on_weekdays(_: Schema, *days: str) -> Criteria:
    return (FieldTest(WEEKDAY, values=tuple(" ".join(days).split())),)


@rule("Predicate", "Later|since Hour", "between Hour and|to Hour", cost=0.1)
def in_hours(_: Schema, first: str | None, second: str) -> Criteria:
    """ "After 9pm" starts on the hour, and "before 9pm" stops short of it."""
    if first and first.isdecimal():
        return (FieldTest(HOUR, "between", (int(first), int(second) - 1)),)
    return (FieldTest(HOUR, "lt" if first in ("lt", "lte") else "gte", (int(second),)),)


@rule("Fact", "Date be? Later Date")
def two_dates(_: Schema, date: MemberSet, op: Operator, other: MemberSet) -> Criteria | None:
    return (FieldTest(date.field or "", op, than=other.field),) if date.field != other.field else None


@rule("Fact", "Noun rel? be|aux? Negation? Match text? Text|Word")
def matching(schema: Schema, members: MemberSet, negation: str | None, op: Operator, text: str) -> Criteria | None:
    display = schema.catalog.entities[members.table].display if members.table else ()
    field = schema.field(members.field or next(iter(display), None))
    if (
        field is None
        or field.type != ColumnType.TEXT
        or members.where
        or members.unit
        or (not members.field and display[1:])
    ):
        return None
    test = FieldTest(field.name, op, (text,))
    return (Not((test,)),) if negation else (test,)


@rule("Fact", "text? Text|Word in Noun")
def text_in(schema: Schema, text: str, members: MemberSet) -> Criteria | None:
    return matching(schema, members, None, "contains", text) if members.field else None


@rule("Predicate", "rel? Negation? Match text? Text|Word", cost=0.1)
def named_like(_: Schema, negation: str | None, op: Operator, text: str) -> Criteria:
    """Assembly puts in the field of whatever this describes."""
    test = FieldTest("", op, (text,))
    return (Not((test,)),) if negation else (test,)


@rule("Fact", "Noun be? blank", "blank Noun")
def blank(schema: Schema, members: MemberSet) -> Criteria | None:
    field = schema.field(None if members.where or members.unit else members.field)
    return (Not((presence(field),)),) if field else None


@rule("Fact", "Figure be? blank", "blank Figure", cost=0.2)
def blank_amount(schema: Schema, amount: Expression) -> Criteria | None:
    field = schema.field(None if amount.where else getattr(amount, "column", None))
    return (Not((presence(field),)),) if field and field.role is Role.MEASURE else None


@rule("Fact", "Noun be Negation blank")
def not_blank(schema: Schema, members: MemberSet, _: str) -> Criteria | None:
    where = blank(schema, members)
    return where and cast(Not, where[0]).where


@rule("Fact", "Noun be? Negation equal? Value|Literal", cost=0)
def other_than(schema: Schema, members: MemberSet, _: str, test: FieldTest) -> Criteria | None:
    return (Not((test,)),) if value_of(schema, members, test) and not members.plural else None


@rule("Fact", "Members", cost=0.2)
def having(schema: Schema, members: MemberSet) -> Criteria | None:
    field = schema.field(members.field)
    if members.implied and not members.where[1:]:
        return None
    if field is None or members.unit or schema.is_event(members) or members.where:
        return (Has(replace(members, plural=False)),) if members.table else None
    is_optional = field.blanks or field.name in schema.references
    return (presence(field),) if is_optional and field.role is not Role.MEASURE else None


@rule("Fact", "Figure", "Figure Predicate", cost=0.3)
def having_some(schema: Schema, measure: Expression, where: Criteria = ()) -> Criteria | None:
    """ "With a discount" is a discount above nothing. "With sales" has rows, whatever they add up to."""
    if not isinstance(measure, Quantity) or deciding(where) or _is_a_trait(schema, measure):
        return None
    metric, rows = schema.metric(measure), restrict(measure, where).where
    if metric and metric.concept == "unit_price" and not getattr(schema.field(measure.column), "blanks", 0):
        return None  # everything has a price
    if metric and metric.concept in schema.language.names["usual"] and not metric.filters:
        column = schema.field(measure.column)
        return (Has(MemberSet(measure.table, where=(*rows, presence(column)) if column and column.blanks else rows)),)
    return (Has(MemberSet(measure.table, where=(Threshold(replace(measure, where=()), "gt", (0,)), *rows))),)


def _is_a_trait(schema: Schema, measure: Quantity) -> bool:
    """Everyone has an age."""
    field = schema.field(measure.column)
    return bool(field and field.unit.kind == "number" and not field.blanks and schema.is_called(field.label, "traits"))


@rule("Fact", "same Noun as Value|Members", cost=0)
@rule("Predicate", "prep same Noun as Value|Members", cost=0)
def shared_with(schema: Schema, kind: MemberSet, other: FieldTest | MemberSet) -> Criteria | None:
    """ "In the same department as Clara"."""
    rows = other if isinstance(other, MemberSet) else MemberSet(schema.tables(other)[0], where=(other,))
    is_shared = rows.where and kind.table and not kind.where and schema.looks_up(rows.table, kind.table)
    return (Has(MemberSet(kind.table, kind.field, where=(Has(rows),))),) if is_shared else None


@rule("Fact", "only Value", "Value only|nothing_else", "nothing_but Value")
def nothing_else(_: Schema, test: FieldTest) -> Criteria:
    return (Has(MemberSet("", where=(test,))), Not((Has(MemberSet("", where=(Not((test,)),))),)))


@rule("Adjective", "non Adjective", "Negation Adjective", cost=0.2)
def opposite(_: Schema, *parts: Any) -> Criteria | None:
    """ "Never" is said of all of a member's rows, so it makes no adjective."""
    return None if isinstance(parts[-1][0], Not) or "never" in parts else (Not(parts[-1]),)


@rule("Adjective", "Verb", cost=1.1)
def participle(schema: Schema, verb: Verb) -> Criteria | None:
    """ "Shipped orders" have a shipped date."""
    field = schema.field(verb.date)
    return (presence(field),) if field and not (verb.where or verb.weak) else None


@rule("Adjective", "Verb", cost=0.4)
def telling_participle(schema: Schema, verb: Verb) -> Criteria | None:
    return participle(schema, verb) if getattr(schema.field(verb.date), "blanks", 0) else None


@rule("Predicate", "prep Members", cost=0.15)
def related(schema: Schema, members: MemberSet) -> Criteria | None:
    is_told = (
        members.table
        and not (members.implied and not members.where[1:])
        and (schema.is_thing(members) or members.where)
    )
    return (Has(members),) if is_told else None


@rule("Predicate", "prep|by Fact", cost=0.3)
def related_so_often(_: Schema, where: Criteria) -> Criteria | None:
    """ "In more than two orders", "of 20 units or more"."""
    return where if all(isinstance(test, Threshold) and test.op != "is" for test in where) else None


@rule("Predicate", "Role by? Value", cost=0)
def by_role(schema: Schema, role: MemberSet, test: FieldTest) -> Criteria | None:
    """ "Founded by James"."""
    return (test,) if test.field == role.field else None


@rule("Predicate", "either? Predicate or Predicate")
@rule("Fact", "Fact or Fact", "either Fact or Fact")
def alternatives(_: Schema, first: Criteria, second: Criteria) -> Criteria | None:
    is_odd = not (first and second) or any(any(walk((first, second), kind)) for kind in (Rank, Each, Versus))
    options = [
        o for w in (first, second) for o in (w[0].options if w and isinstance(w[0], Either) and not w[1:] else (w,))
    ]
    return None if is_odd else (Either(tuple(options)),)


@rule("Fact", "Fact comma? and|but Fact", "both Fact and Fact", cost=0.1)
def together(_: Schema, first: Criteria, second: Criteria) -> Criteria | None:
    fields = [test.field for test in only(FieldTest, first + second) if test.op == "is"]
    return conjoin(first, second) if len(set(fields)) == len(fields) else None


@rule("Fact", "Fact or Number", cost=0.05)
def further_amount(schema: Schema, first: Criteria, number: Numeral) -> Criteria | None:
    """ "A rating of 4 or 5"."""
    test = first[0]
    if not isinstance(test, Threshold) or test.op != "is" or first[1:]:
        return None
    return alternatives(schema, first, (replace(test, values=(number.value,)),))


@rule("Fact", "Fact Joint Bound", cost=0.05)
def further_bound(schema: Schema, first: Criteria, joint: str, limit: Bound) -> Criteria | None:
    """ "A cost above 800 or below 600"."""
    second = threshold(schema, first[0].measure, limit) if isinstance(first[0], Threshold) and not first[1:] else None
    combine = {"or": alternatives, "and": together}.get(joint)
    return combine(schema, first, second) if combine and second else None


@rule("Predicate", "rel? be? still? in_force prep? Period", cost=-0.3)
def in_force(schema: Schema, during: During) -> list[Criteria]:
    """What was running in June had begun by its end, and had not ended before its start."""
    period = None if during.date or during.periods[1:] else schema.period(during.periods[0])
    terms = (
        (schema.dates(table, "beginnings"), schema.dates(table, "expirations")) for table in schema.catalog.entities
    )
    found = list[Criteria]()
    for starts, ends in terms:
        if period and period.bounded and len(starts) == len(ends) == 1:
            begun = FieldTest(starts[0].name, "lt", (period.end.isoformat(),))
            lasts: Criterion = FieldTest(ends[0].name, "gte", (period.start.isoformat(),))
            found.append((begun, Either(((lasts,), (Not((presence(ends[0]),)),))) if ends[0].blanks else lasts))
    return found
