"""Which date a period is of, where the question does not say and a table has several that would do."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from milliner.language.assembly.partial_tree import PartialTree
from milliner.language.schema import Schema
from milliner.language.tree import (
    During,
    FieldTest,
    Has,
    MemberSet,
    Node,
    Not,
    Quantity,
    Share,
    Tally,
    Threshold,
    only,
    restrict,
    rewrite,
    walk,
)
from milliner.semantic.catalog import Field, Metric, Role

NEXT_DATE = 0.1


def with_rival_dates(draft: PartialTree, schema: Schema) -> Iterator[PartialTree]:
    """A reading for each date, so that they are run against one another."""
    dates = _dates(draft, schema) if any(map(_is_undated, walk(draft, Node))) else []
    for place, date in enumerate(dates):
        yield _dated_by(date, draft).plus(NEXT_DATE * place)
    if not dates:
        yield draft


def by_their_activity(draft: PartialTree, schema: Schema) -> Iterator[PartialTree]:
    """The donors "in 2024" may be those who gave then, as well as those who joined."""
    count = draft.figures[0] if len(draft.figures) == 1 and not (draft.against or "new" in draft.marks) else None
    periods = tuple(filter(_is_undated, only(During, draft.where)))
    if not (isinstance(count, Tally) and periods and count.members.table and schema.is_row(count.members)):
        return
    people, entities = count.members, schema.catalog.entities
    joined = schema.field(entities[people.table].time)
    is_dated = any(test.op == "not_blank" for test in walk(draft, FieldTest)) or any(
        only(kind, people.where) for kind in (Has, Threshold)
    )
    if is_dated or not (
        joined and schema.is_called(joined.label, "joining") and schema.is_called(people.table, "people")
    ):
        return
    for table in (name for name in entities if name != people.table and schema.looks_up(name, people.table)):
        if schema.is_event(MemberSet(table)):
            active = restrict(people, (Has(MemberSet(table, where=periods)),))
            rest = tuple(condition for condition in draft.where if condition not in periods)
            yield draft.but(figures=(replace(count, members=active),), where=rest).plus(NEXT_DATE)


def _dates(draft: PartialTree, schema: Schema) -> list[Field]:
    """Nothing, if the usual date is not in doubt."""
    catalog, time = schema.catalog, _usual_date(draft, schema)
    metrics = list(filter(None, map(schema.metric, walk(draft, Quantity))))
    is_own = catalog.books or any(
        not (schema.amount(metric).column or _is_of_a_state(metric)) or metric.scenario for metric in metrics
    )
    if is_own or time is None or catalog.entities[time.table].as_at:
        return []
    others = [f for f in catalog.fields_of(time.table) if f.role is Role.TIME and f.first and f is not time]
    tests = list(walk(draft, FieldTest))
    present = [f for f in (time, *others) if FieldTest(f.name, "not_blank") in tests and not f.blanks]
    things = {count.members.field.rpartition("_")[0] for count in walk(draft, Tally) if count.members.field}
    if namesakes := [date for date in others if date.name.removesuffix("_date") in things]:
        return namesakes[:1]  # in a table of deliveries, orders go by the order date
    if present and time.rivals:  # "incidents" go by the incident date
        return [date for date in present[:1] if date is not time]
    states = _states(draft, metrics, schema)
    is_decided = any(schema.is_called(state, "outcomes", "leaving") for state in states)
    closing = [date for date in others if is_decided and schema.is_called(date.label, "cessation")]
    if closing and _is_of_leavers(draft, states, schema) and schema.is_called(time.label, "joining", "beginnings"):
        return closing
    is_later = schema.is_called(time.label, "prospective", "fulfilment")
    later = ("prospective", "cessation", "clerical", *["fulfilment"] * (not is_later))
    equal = [date for date in others if date.label in time.rivals and not schema.is_called(date.label, *later)]
    is_paid = any(schema.is_called(metric.label, "payment") for metric in metrics)
    is_paid |= "receives" in draft.marks and "much" in draft.marks
    closing += [date for date in others if is_paid and schema.is_called(date.label, "payment")]
    return [*closing, time, *equal] if closing or equal else []


def _usual_date(draft: PartialTree, schema: Schema) -> Field | None:
    """That of the rows which a claim, or else the first figure, is about."""
    claims = (has.members for has in walk(draft, Has) if any(map(_is_undated, has.members.where)))
    claimed = [table for members in claims for table in schema.tables(members)]
    homes = [*claimed, *filter(None, map(schema.home, draft.figures)), *schema.tables(draft)]
    return schema.field(schema.catalog.entities[homes[0]].time) if homes else None


def _states(draft: PartialTree, metrics: list[Metric], schema: Schema) -> tuple[str, ...]:
    """The statuses and flags that all of its rows have."""
    tests = list(walk(draft, FieldTest))
    statuses = [str(value) for test in tests if test.op == "is" and not test.values[1:] for value in test.values]
    ended = {str(v) for test in walk(tuple(walk(draft, Not)), FieldTest) for v in test.values}
    statuses = [status for status in statuses if status not in ended or schema.is_called(status, "outcomes")]
    apart = set(walk((*walk(draft, Not), *(share.part for share in walk(draft, Share))), FieldTest))
    flags = (
        field
        for test in tests
        if test not in apart and (field := schema.field(test.field)) and schema.flag(field) == test
    )
    built_in = (each.field.partition(".")[2] for metric in metrics for each in metric.filters if each.op == "is")
    return (*statuses, *(flag.label for flag in flags), *built_in)


def _is_of_leavers(draft: PartialTree, states: tuple[str, ...], schema: Schema) -> bool:
    """People go by the day that they left, whereas a cancelled booking may go by the day that it was for."""
    subjects = [*draft.members, *(count.members for count in only(Tally, draft.figures))][-1:]
    names = ((members.field or members.table or "").rpartition(".")[2] for members in subjects)
    are_people = any(schema.is_called(schema.head(name), "people") for name in names)
    return are_people and any(schema.is_called(state, "leaving") for state in states)


def _is_of_a_state(metric: Metric) -> bool:
    """It only counts the rows that are so, as "churned customers" does."""
    return bool(metric.filters) and metric.formula.startswith(("count(", "distinct(")) and "/" not in metric.formula


def _is_undated(node: object) -> bool:
    return (isinstance(node, During) and not node.date) or (
        isinstance(node, MemberSet) and bool(node.unit) and not node.field
    )


def _dated_by(date: Field, draft: PartialTree) -> PartialTree:
    def dated(node: Any) -> Any:
        return (
            replace(node, **{"date" if isinstance(node, During) else "field": date.name}) if _is_undated(node) else node
        )

    return rewrite(draft, dated)
