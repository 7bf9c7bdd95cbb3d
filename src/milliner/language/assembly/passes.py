"""From a draft to whole questions: what each condition describes, what went unsaid, and whether it all makes sense."""

from collections.abc import Iterator
from dataclasses import replace
from functools import reduce
from typing import Any

from milliner.language.assembly.attachment import flattened, is_simple, placed
from milliner.language.assembly.defaults import with_defaults
from milliner.language.assembly.figures import adjusted, as_a_quotient, converted, like_for_like, on_one_row, scoped
from milliner.language.assembly.partial_tree import PartialTree
from milliner.language.assembly.periods import with_timing
from milliner.language.assembly.rankings import ranked, the_biggest_gain, the_other_end, with_its_row
from milliner.language.assembly.rival_dates import by_their_activity, with_rival_dates
from milliner.language.assembly.validation import validated
from milliner.language.schema import Schema
from milliner.language.tree import (
    Aggregation,
    During,
    FieldTest,
    Has,
    MemberSet,
    Node,
    Not,
    Quantity,
    Rank,
    Senseless,
    Share,
    Tally,
    Threshold,
    deciding,
    is_unsaid,
    only,
    restrict,
    rewrite,
    walk,
)  # fmt: skip
from milliner.semantic.catalog import Field
from milliner.semantic.compiler.binding.routes import UNRELATED

FAR_FETCHED = 2.0
"""Enough that a reading is only offered."""


def assemble(draft: PartialTree, schema: Schema) -> Iterator[PartialTree]:
    """Raises `Senseless` if any part of the draft would have no bearing on the answer."""
    draft = _as_headcount(with_its_row(draft, schema), schema)
    if "top" not in draft.marks and not draft.order and _picks_any(draft):
        raise Senseless
    peaks = [f for f in only(Aggregation, draft.figures) if f.function in ("max", "min")]
    draft = draft.plus(0.8 * bool(peaks and draft.members))  # "the region with the highest sales" is a ranking
    is_partial = any(m.field for m in draft.members) or draft.members[1:] or draft.groups  # "id and details"
    draft = draft.plus(FAR_FETCHED * bool("everything" in draft.marks and is_partial))
    draft = draft.plus(FAR_FETCHED * _is_anothers(draft, schema))
    steps = (
        flattened,
        on_one_row,
        like_for_like,
        _with_standing,
        with_timing,
        _split,
        ranked,
        _bound,
        validated,
        _finished,
    )
    for whole in _rivals(placed(scoped(draft, schema), schema), schema):
        yield reduce(
            lambda so_far, step: step(so_far, schema),
            steps,
            whole.plus(_oddness(whole, schema)),
        )


def _picks_any(draft: PartialTree) -> bool:
    """In "each of the four years", nothing says that they are the top four."""
    ranks = list(walk(draft, Rank))
    return bool(ranks) and all(rank.descending is None and rank.limit and is_unsaid(rank.by) for rank in ranks)


def _as_headcount(draft: PartialTree, schema: Schema) -> PartialTree:
    """The number of staff on a day is of those who had joined and not left, and not of those who joined on it."""
    headcount = schema.concept(["headcount"])
    counted = [count for count in only(Tally, draft.figures) if headcount and count.members.table == headcount.table]
    periods = list(walk(draft, During))
    is_dated = any(during.date for during in periods) or any(
        test.op == "not_blank" or any(schema.is_called(str(value), "leaving") for value in test.values)
        for test in walk(draft, FieldTest)
    )
    if (
        not (headcount and periods and len(counted) == len(draft.figures) == 1 and schema.is_row(counted[0].members))
        or is_dated
    ):
        return draft
    where = (*counted[0].members.where, *counted[0].where)
    return (
        draft.but(figures=(restrict(headcount, where),))
        if not any(walk(where, Threshold)) and schema.tables(draft) == [headcount.table]
        else draft
    )


def _rivals(draft: PartialTree, schema: Schema) -> Iterator[PartialTree]:
    """One for each figure, adjustment and date that may be meant."""
    for filled in with_defaults(draft, schema):
        for each in adjusted(filled, schema):
            for dated in with_rival_dates(each, schema):
                yield dated
                yield from the_biggest_gain(dated, schema)
                yield from the_other_end(dated, schema)
                yield from converted(dated, schema)
                yield from as_a_quotient(dated, schema)
                yield from by_their_activity(dated, schema)


def _oddness(draft: PartialTree, schema: Schema) -> float:
    """ "Orders" beside a figure are seldom a breakdown, and a number far from the data's dates is seldom a year.
    Nor is a figure often split by a field of which one value is picked, and "ages and the number of staff"
    is seldom an average age."""
    rows = [m for m in draft.everyone if m.plural and schema.is_event(m) and not only(Rank, m.where)]
    years = (int(text) for during in walk(draft, During) for text in during.periods if text.isdecimal())
    is_far = any(map(schema.is_far, years))
    picked = {test.field for test in only(FieldTest, draft.where) if test.op == "is" and not test.values[1:]}
    split = {m.field for m in draft.everyone} | {test.field for test in only(FieldTest, draft.where) if test.values[1:]}
    is_by_rows = rows and (draft.figures or any(walk(draft, Rank)))
    days = [m for m in draft.members if m.unit == "day" and m.field and not (m.where or draft.figures)]
    is_traits = only(Tally, draft.figures[1:]) and not all(map(schema.is_additive, only(Quantity, draft.figures[:1])))
    return (
        2.2 * bool((is_traits and not draft.everyone) or days)
        + 0.8 * bool(is_by_rows)
        + 1.2 * bool(draft.guessed and any(walk(draft.members, Rank)) and any(m.plural for m in draft.groups))
        + 0.8 * bool(picked & split and draft.figures)
        + 1.0 * bool(is_far)
    )


def _is_anothers(draft: PartialTree, schema: Schema) -> bool:
    """No customer is in Japan, so "customers in Japan" finds the suppliers' country, though nothing spoke of them."""
    named = {node.table for node in walk(draft, Node) if isinstance(node, MemberSet | Quantity) and node.table}
    fields = filter(None, (schema.field(test.field) for test in walk(draft, FieldTest)))
    far = (field for field in fields if not any(schema.looks_up(table, field.table) for table in named))
    return any(schema.field(f"{table}.{field.short}") for field in far for table in named if field.short != "name")


def _with_standing(draft: PartialTree, schema: Schema) -> PartialTree:
    """ "At the moment" leaves out those who have gone. "All statuses" takes in the void rows too."""
    home = next(filter(None, map(schema.home, (*draft.figures, *deciding(draft.members)))), "")
    is_apart = any(home and m.table and not _covers(m.table, home, schema) for m in only(MemberSet, draft.regardless))
    if is_apart or (draft.regardless and not (home or draft.members)):  # "across all gymnasts" is not all people
        raise Senseless
    fields = [f for table in schema.routes.lookups(home) for f in schema.catalog.fields_of(table)] if home else []
    tested = {test.field for test in walk(draft.where, FieldTest)}
    named = {getattr(each, "field", None) for each in (*draft.included, *walk(draft.regardless, Node))}
    is_all = any(
        isinstance(each, MemberSet) and (schema.is_event(each) or schema.is_row(each)) for each in draft.regardless
    )
    markers = [f.name for f in fields if f.name in schema.void_markers and f.name not in tested]
    if markers and (is_all or "any_status" in draft.marks or named.intersection(markers)):
        draft = draft.but(included=tuple(t for t in draft.included if t.field not in markers), void_too=True)
    ended = [date for date in schema.dates(home, "leaving") if date.blanks and date.name not in tested]
    gone = [FieldTest(date.name, "not_blank") for date in ended]
    flags = (schema.flag(f) for f in fields if schema.is_called(f.label, "leaving") and f.name not in tested)
    gone += filter(None, flags)
    statuses = (f for f in fields if f.table == home and schema.is_called(f.label, "statuses") and "Active" in f.values)
    if home and schema.is_called(schema.catalog.entities[home].label, "people"):
        gone += [FieldTest(field.name, "is_not", ("Active",)) for field in statuses]
    has_a_status = any(schema.is_called(name.partition(".")[2], "statuses") for name in tested)
    is_of_now = (
        "now" in draft.marks
        and not draft.regardless
        and not has_a_status
        and not (
            any(not during.date for during in only(During, draft.where))
            or isinstance(draft.figures[:1] and draft.figures[0], Share)
        )
    )
    return (
        draft.plus(where=(Not((gone[0],)),))
        if gone
        and is_of_now
        and not getattr(schema.metric(draft.figures[0]) if draft.figures else None, "concept", None)
        else draft
    )


def _covers(table: str, home: str, schema: Schema) -> bool:
    """Not every person has a row among the gymnasts, who look people up."""
    return schema.looks_up(home, table) and (schema.always_has(home, table) or not schema.looks_up(table, home))


def _split(draft: PartialTree, schema: Schema) -> PartialTree:
    """ "North vs South" is a breakdown by region, of those two."""
    is_ranked = any(walk(draft.members, Rank))
    for test in only(FieldTest, draft.where):
        if test.joined == "or" and not ("contest" in draft.marks and test.values[1:]):
            continue
        if test.joined == "both" and not (draft.figures and not only(Tally, draft.figures)):
            raise Senseless
        if test.joined == "versus" and not (draft.figures or is_ranked) and any(map(schema.is_event, draft.members)):
            raise Senseless  # one list of both compares nothing
        others = (other for other in only(FieldTest, draft.where) if other is not test)
        if any((other.field, other.op) == (test.field, "is") for other in others):
            raise Senseless  # only one side of the comparison would be left
        field = schema.catalog.fields[test.field]
        is_shown = (
            bool(draft.figures) and draft.intent == "show" and not is_ranked and not draft.marks & {"why", "together"}
        )
        is_shown &= not (only(Aggregation, draft.figures) and _are_its_rows(draft, field, schema))
        is_everything = len(test.values) == (len(field.values) or field.distinct)
        is_shown |= is_ranked and (is_everything or test.joined == "versus")  # "the top product for men and for women"
        where = tuple(
            replace(c, joined="or") if c is test else c
            for c in draft.where
            if not (c is test and is_everything and not field.blanks)
        )
        draft = draft.but(where=where).plus(groups=(MemberSet(field.table, field.name),) * is_shown).marked("compared")
    return draft


def _are_its_rows(draft: PartialTree, field: Field, schema: Schema) -> bool:
    """ "The sum of the budgets of Sales and IT" is one figure, where each has one budget."""
    return all(
        schema.is_per_row(figure.of, MemberSet(field.table, field.name)) for figure in only(Aggregation, draft.figures)
    )


def _bound(draft: PartialTree, schema: Schema) -> PartialTree:
    """Prices the joins, and prefers a figure's own table where it has a field of the same name."""
    measures = [
        *draft.figures,
        *(rank.by for rank in walk(draft.members, Rank)),
        *(t.measure for m in draft.members for t in only(Threshold, m.where)),
    ]
    homes = list(dict.fromkeys(filter(None, map(schema.home, measures))))

    def local(node: Any) -> Any:
        if len(homes) != 1 or not isinstance(node, FieldTest | MemberSet) or not (field := schema.field(node.field)):
            return node
        twin = schema.field(f"{homes[0]}.{field.short}")
        if twin is None or schema.routes.distance(homes[0], field.table) < UNRELATED:
            return node
        return (
            replace(node, field=twin.name, table=twin.table)
            if isinstance(node, MemberSet)
            else replace(node, field=twin.name)
        )

    draft = draft.but(
        members=rewrite(draft.members, local), within=rewrite(draft.within, local), where=rewrite(draft.where, local)
    )
    named = schema.tables((*(m.bare for m in draft.everyone), *filter(is_simple, draft.where)))
    homes = homes or [schema.bridge(schema.tables(tuple(m.bare for m in draft.everyone))) or next(iter(named), "")]
    far = [table for table in named for home in homes if home and not schema.looks_up(home, table)]
    hops = sum(min(schema.routes.distance(home, table), 4) for table in named for home in homes if home)
    nested = sum(1 for has in walk(draft, Has) for inner in walk(has.members.where, Has) if inner.members.table)
    columns = sum(not schema.is_thing(has.members) for has in walk(draft, Has) if has.members.field)
    return draft.plus(0.25 * nested + 0.25 * columns + 0.3 * len(far) + 0.1 * hops + 0.3 * (len(homes) - 1))


def _finished(draft: PartialTree, schema: Schema) -> PartialTree:
    """Drops what says nothing: a test that every row meets, and "total" before a figure that adds up anyway."""
    tests = (test for test in only(FieldTest, draft.where) if test.op == "not_blank")
    always = [test for test in tests if not schema.catalog.fields[test.field].blanks]
    draft = draft.but(where=tuple(condition for condition in draft.where if condition not in always))
    draft = rewrite(draft, lambda node: _without_own_rows(node, schema) if isinstance(node, MemberSet) else node)
    if "why" in draft.marks and draft.intent == "show":
        return _why(draft)
    figures = (
        f.of if isinstance(f, Aggregation) and f.function == "sum" and schema.is_additive(f.of) and not f.where else f
        for f in draft.figures
    )
    return draft.but(
        members=_merged(draft.members, schema),
        figures=tuple(dict.fromkeys(figures)),
        distinct="distinct" in draft.marks,
        premise=None,
    )


def _without_own_rows(members: MemberSet, schema: Schema) -> MemberSet:
    """Every value of a column has a row of its table."""
    own = (c for c in only(Has, members.where) if not c.members.where and c.members.table == members.table)
    idle = [c for c in own if schema.is_row(c.members)]
    return replace(members, where=tuple(c for c in members.where if c not in idle))


def _merged(everyone: tuple[MemberSet, ...], schema: Schema) -> tuple[MemberSet, ...]:
    """A table, its name column and its key are one thing to show. The key is kept only if it was asked for."""
    merged: dict[MemberSet, MemberSet] = {}
    said = [members.bare for members in everyone]
    for members in everyone:
        entity, same = schema.catalog.entities.get(members.table), members.bare
        if (
            entity
            and not members.unit
            and (members.field,) == entity.display
            and ((members.where and schema.is_row(members)) or MemberSet(entity.name) in said)
        ):
            same = MemberSet(entity.name)
        elif (
            entity
            and not members.field
            and MemberSet(entity.name, entity.key) in said
            and not any((m.field,) == entity.display for m in said)
        ):
            same = MemberSet(entity.name, entity.key)
        merged[same] = restrict(merged.get(same, same), members.where)
    return tuple(merged.values())


def _why(draft: PartialTree) -> PartialTree:
    figures = [f.of if isinstance(f, Aggregation) and f.function == "sum" else f for f in draft.figures]
    if (
        len(figures) != 1
        or any(m.where or m.unit for m in draft.members)
        or draft.order
        or ("show" not in draft.marks and draft.members)
    ):
        raise Senseless("I can explain the change in one figure between two periods. Name the figure and the period.")
    return draft.but(intent="why", figures=tuple(figures)).plus(1.0 * bool(draft.members and "which" in draft.marks))
