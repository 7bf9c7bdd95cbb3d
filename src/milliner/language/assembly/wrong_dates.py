"""Misfits that put a period, a weekday or a ranking on the wrong date."""

import re

from milliner.language.assembly.partial_tree import PartialTree
from milliner.language.assembly.validation import misfit
from milliner.language.schema import Schema
from milliner.language.tree import (
    GRAINS,
    HOUR,
    WEEKDAY,
    Criterion,
    During,
    FieldTest,
    Has,
    MemberSet,
    Not,
    Quantity,
    Rank,
    Tally,
    only,
    walk,
)
from milliner.semantic.catalog import Role


@misfit
def names_a_period_twice(draft: PartialTree, schema: Schema) -> object:
    """In "Q3 against Q2", Q3 is a period like the other, and not a value in a column of quarters."""
    values = (test.values[0] for test in only(FieldTest, draft.where) if test.op == "is" and test.values)
    grains = {period.grain for value in values if isinstance(value, str) and (period := schema.period(value))}
    periods = (schema.period(during.periods[0]) for during in only(During, draft.where))
    return any(period and period.grain in grains for period in periods)


@misfit
def dates_nothing(draft: PartialTree, _: Schema) -> object:
    """ "By close date" says which date a period is of, or else it is a breakdown."""
    return "dated_by" in draft.marks and not (any(walk(draft, During)) or any(m.unit for m in draft.everyone))


@misfit
def splits_by_a_date_twice(draft: PartialTree, schema: Schema) -> object:
    """By quarter and by the date itself, each line is one day."""
    dates = (schema.field(members.field) for members in draft.everyone if not members.unit)
    is_grained = draft.figures and any(members.unit in GRAINS and not members.where for members in draft.everyone)
    return is_grained and any(date.role is Role.TIME and date.grain in (None, "day") for date in dates if date)


@misfit
def dates_what_people_did(draft: PartialTree, schema: Schema) -> object:
    """Who "worked a weekend" or "has not logged in since May" has nothing to do with the day on which they joined."""
    tests = [test for test in walk(draft, FieldTest) if test.field in (WEEKDAY, HOUR) or test.op == "not_blank"]
    lapses = [during for during in only(During, _denied(draft, schema)) if not during.date]
    are_people = all(schema.is_called(schema.catalog.entities[table].label, "people") for table in schema.tables(draft))
    if lapses and "linked" in draft.marks and are_people:
        return True
    is_undated = tests and all(test.op != "not_blank" for test in tests)
    return is_undated and not any(
        schema.is_event(MemberSet(table)) for table in schema.catalog.entities if _may_be_of(table, draft, schema)
    )


def _denied(draft: PartialTree, schema: Schema) -> list[Criterion]:
    """Each condition that is denied by itself, of the very rows that are asked about."""
    alone = [denial.where[0] for denial in walk(draft, Not) if not denial.where[1:]]
    own = (has.members.where for has in only(Has, alone) if len(schema.tables(draft)) == 1)
    is_of_rows = all(schema.is_row(members) for members in walk(draft, MemberSet) if members.table)
    return alone + [where[0] for where in own if len(where) == 1 and is_of_rows]


def _may_be_of(table: str, draft: PartialTree, schema: Schema) -> bool:
    """Its rows are many to each of what is named, or are that themselves."""
    named = schema.tables(draft)
    is_one_each = schema.catalog.entities[table].key in schema.references
    return table in named or (not is_one_each and all(schema.looks_up(table, other) for other in named))


@misfit
def ranks_everyones_latest(draft: PartialTree, schema: Schema) -> object:
    """ "Sites that failed their last inspection" each have their own, and the query has one for all."""
    owners = (*(count.members for count in walk(draft, Tally)), *(m for m in draft.members if m.plural and not m.field))
    inner = (has.members for owner in owners for has in walk(owner.where, Has) if not schema.is_event(owner))
    dates = (schema.field(getattr(rank.by, "column", None)) for rows in inner for rank in only(Rank, rows.where))
    return any(date.role is Role.TIME for date in dates if date)


@misfit
def lacks_what_all_have(draft: PartialTree, schema: Schema) -> object:
    """Where every job has a closing date, "not closed" means something else."""
    fields = (schema.field(test.field) for test in only(FieldTest, _denied(draft, schema)) if test.op == "not_blank")
    is_of_now = "blank" not in draft.marks and not any(during.at_end for during in walk(draft, During))
    return is_of_now and any(field.role is Role.TIME and not field.blanks for field in fields if field)


@misfit
def compares_a_fixed_period(draft: PartialTree, schema: Schema) -> object:
    """A count of one quarter's orders is nothing in any other period."""
    own = (during for count in only(Tally, draft.figures) for during in only(During, count.members.where))
    is_moving = any(schema.period(a.baseline) or a.baseline.startswith("prior") for a in draft.against)
    return is_moving and any(schema.is_event(count.members) for count in only(Tally, draft.figures)) and any(own)


@misfit
def dates_leaving_by_joining(draft: PartialTree, schema: Schema) -> object:
    """A flag says that someone left, and not when. Those who "left in 2023" are not those who were hired then."""
    metrics = [metric for metric in map(schema.metric, walk(draft, Quantity)) if metric]
    parts = {name for metric in metrics for name in re.findall(r"\w+", metric.formula)}
    metrics += [metric for name, metric in schema.catalog.metrics.items() if name in parts]
    tested = [test.field for test in walk(draft, FieldTest) if test.op == "is"]
    flags = map(schema.field, tested + [wanted.field for metric in metrics for wanted in metric.filters])
    tables = {flag.table for flag in flags if flag and schema.is_called(flag.label, "leaving")}
    times = (schema.field(schema.catalog.entities[table].time) for table in tables)
    is_undated = any(not during.date for during in walk(draft, During))
    is_undated = is_undated or any(members.unit in GRAINS and not members.field for members in draft.everyone)
    joined = next((time for time in times if time and schema.is_called(time.label, "joining")), None)
    return (
        is_undated
        and joined
        and f"The data says who has left, but its rows go by {joined.label}, and not by when they left."
    )
