"""What is left out: "excluding North", "all but Tea", "ignoring the ones with no tip"."""

from dataclasses import replace

from milliner.language.chart import rule
from milliner.language.grammar.conditions import on_weekdays, value_of
from milliner.language.schema import Schema
from milliner.language.tree import (
    Criteria,
    Criterion,
    During,
    FieldTest,
    Has,
    MemberSet,
    Not,
    Rank,
    columns_in,
    only,
    walk,
)  # fmt: skip


@rule(
    "Predicate",
    "rel|prep? aside prep? Value|Period",
    "rel? be? Negation prep Value|Period",
    "prep|by? everything aside|but Value",
)
def excluding(_: Schema, *parts: Criterion) -> Criteria:
    return (Not((parts[-1],)),)


rule("Predicate", "Value|Period left_out", "putting Value|Period out")(excluding)


@rule("Predicate", "Predicate comma? and|or Value|Period", cost=-0.6)
def also_excluding(_: Schema, where: Criteria, other: Criterion) -> Criteria | None:
    """ "Excluding North and bikes" leaves out both."""
    left_out = [last.where[0] for last in only(Not, where[-1:]) if isinstance(last.where[0], FieldTest | During)]
    is_another = left_out and columns_in(left_out[0]) != columns_in(other)
    return (*where, Not((other,))) if is_another else None


@rule("Predicate", "Predicate and|or Noun", cost=-0.4)
def also_excluding_members(schema: Schema, where: Criteria, members: MemberSet) -> Criteria | None:
    """ "Leaving out drafts and returned orders"."""
    others = (
        excluding_members(schema, members)
        if members.plural and only(Not, where[-1:]) and not any(walk(where, Has))
        else None
    )
    return (*where, *others) if others else None


rule("Predicate", "aside Flag", "Flag left_out", cost=0.3)(excluding)


@rule("Predicate", "aside Members", "Members left_out", "putting Members out", cost=0.2)
def excluding_members(schema: Schema, members: MemberSet) -> Criteria | None:
    """To leave out cancelled orders leaves out their rows, and not the products that have any."""
    tests = only(FieldTest, members.where)
    if tests and len(tests) == len(members.where) and schema.is_event(members):
        fields = list(filter(None, (schema.field(test.field) for test in tests)))
        is_own = schema.is_row(members) or all(schema.is_called(field.label, "statuses") for field in fields)
        if fields and is_own and all(schema.looks_up(members.table, field.table) for field in fields):
            return (Not(members.where),)
    return (Not((Has(replace(members, plural=False)),)),) if members.where else None


@rule("Predicate", "aside one|rows|anything Predicate|Relative", "aside Adjective one", cost=0.2)
def excluding_those(_: Schema, where: Criteria) -> Criteria | None:
    """ "Ignoring the ones with no tip"."""
    if len(where) != 1 or any(walk(where, Rank)):
        return None
    return where[0].where if isinstance(where[0], Not) else (Not(where),)


@rule("Predicate", "prep? other? Noun aside|but Value", cost=0)
def all_but(schema: Schema, members: MemberSet, test: FieldTest) -> Criteria | None:
    return (Not((test,)),) if members.plural and value_of(schema, members, test) else None


@rule("Predicate", "prep? neither Value", cost=0)
def neither(_: Schema, test: FieldTest) -> Criteria | None:
    return (Not((test,)),) if test.values[1:] else None


@rule("Predicate", "aside Weekday", "aside Weekday and|or Weekday", cost=0.1)
def excluding_days(schema: Schema, *days: str) -> Criteria:
    return (Not(on_weekdays(schema, *days)),)
