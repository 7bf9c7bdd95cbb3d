"""Fills in what a question leaves unsaid, and then binds the plans, merits and "new" that waited for it."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import cast

from milliner.language.assembly.partial_tree import PartialTree
from milliner.language.assembly.question_words import with_subject
from milliner.language.assembly.unsaid_counts import with_counts
from milliner.language.assembly.unsaid_figures import with_figure
from milliner.language.schema import Schema
from milliner.language.tree import (
    NEWNESS,
    Aggregation,
    Change,
    During,
    Expression,
    FieldTest,
    MemberSet,
    Node,
    Planned,
    Quantity,
    Rank,
    Senseless,
    Threshold,
    deciding,
    is_unsaid,
    only,
    restrict,
    rewrite,
    senseless,
    unrestricted,
    walk,
    without,
)  # fmt: skip
from milliner.semantic.catalog import Field, Role
from milliner.semantic.query import Operator


def with_defaults(draft: PartialTree, schema: Schema) -> Iterator[PartialTree]:
    """Where several things may be meant, each makes a rival."""
    for asked in with_subject(draft.but(members=tuple(map(_by_the_change, draft.members))), schema):
        is_bare = not asked.figures and asked.intent == "show"
        if is_bare and (
            not asked.members
            or asked.marks & {"much", "why", "compare", "trend", "perform", "breakdown"}
            or asked.against
        ):
            if "listing" in asked.marks and not asked.everyone:
                raise Senseless
            is_told = not all(map(is_unsaid, deciding(asked.members)))
            asked = asked if is_told and asked.members else asked.plus(1.0, figures=(Expression(),))
        for whole in with_figure(with_counts(asked, schema), schema):
            settled = rewrite(whole, partial(_settled, draft=whole, schema=schema))
            if NEWNESS not in map(unrestricted, walk(settled, Quantity)):  # "new" may describe nothing that is dated
                yield settled


def _by_the_change(members: MemberSet) -> MemberSet:
    """The month that was "furthest over budget" is ranked by how far, and not by its amount."""
    moves = [test for test in only(Threshold, members.where) if isinstance(test.measure, Change)]
    ranks = [rank for rank in only(Rank, members.where) if is_unsaid(rank.by) and not rank.limit]
    ranks = [rank for rank in ranks if rank.descending or rank.by_merit]  # "the worst overspend" is the largest
    if not (moves and ranks):
        return members
    rank = Rank(
        moves[0].measure, moves[0].op not in ("lt", "lte", "worse"), by_merit=moves[0].op in ("better", "worse")
    )
    return replace(members, where=(*without(Rank, members.where), rank))


def _settled(node: Node, draft: PartialTree, schema: Schema) -> Node:
    if isinstance(node, Planned):
        plans = [m for m in schema.catalog.metrics.values() if m.scenario == node.scenario]
        fitting = [m for m in plans if m.plans == getattr(node.of, "metric", "")] or (
            plans if draft.guessed and not plans[1:] else []
        )
        return (
            restrict(schema.amount(fitting[0]), node.where)
            if fitting
            else senseless(f"The data has no {node.scenario} for that.")
        )
    if isinstance(node, MemberSet) and node.table and node.where:
        dates = (schema.field(test.field) for test in only(FieldTest, node.where) if test.op == "not_blank")
        is_dated = any(date and date.first for date in dates) or any(period.date for period in walk(draft, During))
        is_dated = is_dated or any(members.unit and members.field for members in draft.everyone)
        if schema.is_event(node) or is_dated:  # then the date says what is new
            node = replace(node, where=tuple(c for c in node.where if getattr(c, "measure", None) != NEWNESS))
        return replace(node, where=rewrite(node.where, lambda condition: _theirs(condition, node, draft, schema)))
    if isinstance(node, Threshold) and node.op in ("better", "worse"):
        is_down = getattr(schema.metric(getattr(node.measure, "of", node.measure)), "polarity", "") == "down"
        is_met = node.than and node.op == "better"  # a row that is exactly on its target has met it
        return replace(
            node, op=cast(Operator, ("gt" if (node.op == "better") != is_down else "lt") + "e" * bool(is_met))
        )
    return node


def _theirs(condition: Node, members: MemberSet, draft: PartialTree, schema: Schema) -> Node:
    """Conditions that need to know whom they describe: "that start with A", and "new"."""
    if isinstance(condition, FieldTest) and not condition.field:
        display = schema.catalog.entities[members.table].display
        field = schema.field(members.field or (display[0] if len(display) == 1 else None)) or _text_of(members, schema)
        return replace(condition, field=field.name) if field and field.type == "text" else senseless()
    if isinstance(condition, Threshold) and condition.measure == NEWNESS:
        sales, periods = schema.concept(["revenue"], [members.table]), only(During, draft.where)
        time = sales and schema.catalog.entities[sales.table].time
        is_dated = len(periods) == 1 or (not periods and any(each.unit for each in draft.everyone))
        if not (sales and time and is_dated and schema.is_thing(members)) or schema.is_event(members):
            raise Senseless
        first = Aggregation("min", Quantity(sales.table, column=time))
        return Threshold(first, "is", periods[0].periods) if periods else Threshold(first, "not_blank")
    return condition


def _text_of(rows: MemberSet, schema: Schema) -> Field | None:
    """What a complaint mentions is in its text, if it has just one."""
    head = schema.language.root(schema.head(schema.catalog.entities[rows.table].label))
    texts = (
        f for f in schema.catalog.fields_of(rows.table) if f.type == "text" and f.role is not Role.KEY and not f.secret
    )
    own = [f for f in texts if f.is_narrative or schema.language.root(schema.head(f.label)) == head]
    return own[0] if len(own) == 1 else None
