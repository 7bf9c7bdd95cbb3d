"""Gives each condition of a draft to what it describes, and moves those that only pick rows up to the question."""

from dataclasses import replace

from milliner.language.assembly.partial_tree import PartialTree
from milliner.language.schema import Schema
from milliner.language.tree import (
    Change,
    Criteria,
    Criterion,
    During,
    Either,
    FieldTest,
    Has,
    MemberSet,
    Not,
    Quantity,
    Rank,
    Senseless,
    Share,
    Tally,
    Threshold,
    conjoin,
    is_unsaid,
    only,
    restrict,
    rewrite,
    senseless,
    walk,
    without,
)  # fmt: skip


def is_simple(condition: Criterion) -> bool:
    """It holds, or does not, of each row by itself."""
    if isinstance(condition, Not):
        return all(map(is_simple, condition.where))
    if isinstance(condition, Either):
        return all(is_simple(each) for option in condition.options for each in option)
    return isinstance(condition, During) or (isinstance(condition, FieldTest) and bool(condition.field))


def _is_about(condition: Criterion, schema: Schema, homes: list[str]) -> bool:
    """It names the things that are spoken of, as in "the names of the customers who…"."""
    if not isinstance(condition, Has) or not condition.members.table:
        return False
    return all(schema.looks_up(condition.members.table, home) for home in homes)


def placed(draft: PartialTree, schema: Schema) -> PartialTree:
    """Gives each ranking, bound and claim to the members that it describes."""
    draft = _on_their_rows(draft, schema)
    for members in draft.members:
        is_attribute = (
            members.field
            and not schema.is_event(members)
            and not (schema.is_thing(members) and not schema.is_row(members))
        )
        about = [c for c in members.where if _is_about(c, schema, [members.table]) and isinstance(c, Has)]
        about = [c for c in about if only(Rank, c.members.where) or (is_attribute and c.members.table == members.table)]
        about = about if not about[1:] else []  # "countries with both large stadiums and small stadiums"
        rest = replace(members, where=tuple(c for c in members.where if c not in about))
        draft = draft.but(members=tuple(rest if m is members else m for m in draft.members)).plus(where=tuple(about))
    is_of_things = any(schema.is_thing(m) and not schema.is_row(m) for m in draft.members[:1] if only(Not, draft.where))
    attributes = [m.table for m in draft.members if m.field and not (m.unit or is_of_things)]
    named = [
        c
        for c in only(Has, draft.where)
        if attributes and _is_about(c, schema, attributes) and c.members.table in attributes
    ]
    loose = tuple(c for c in draft.where if not is_simple(c) and c not in named[:1] and not _stays(c, draft, schema))
    if not loose:
        return draft
    rest_of = tuple(c for c in draft.where if c not in loose)
    if named:
        return draft.but(where=tuple(Has(restrict(c.members, loose)) if c is named[0] else c for c in rest_of)).plus(
            0.1
        )
    return _given_away(draft.but(where=rest_of), loose, schema)


def _on_their_rows(draft: PartialTree, schema: Schema) -> PartialTree:
    """In "ids and surnames that have no orders", it is the customers who have none, and not their surnames."""
    for members in draft.members if not draft.figures else ():
        beside = (m for m in draft.members if m.table == members.table and m is not members)
        is_a_column = members.field and not members.unit and any(map(schema.is_row, beside))
        if is_a_column and not all(map(is_simple, members.where)) and not only(Rank, members.where):
            own = [c for c in only(Has, members.where) if schema.is_same(c.members, MemberSet(members.table))]
            rest = (*(c for has in own for c in has.members.where), *(c for c in members.where if c not in own))
            is_plural = members.plural or any(has.members.plural for has in own)
            plain = tuple(replace(m, where=()) if m is members else m for m in draft.members)
            draft = draft.but(members=plain).plus(where=(Has(MemberSet(members.table, where=rest, plural=is_plural)),))
    return draft


def _stays(condition: Criterion, draft: PartialTree, schema: Schema) -> bool:
    """It is about the figure's own rows."""
    if isinstance(condition, Has):
        return (bool(draft.figures) and not isinstance(draft.figures[0], Tally)) or bool(
            only(Rank, condition.members.where)
        )
    return any(walk(condition, Change)) and isinstance(condition, Threshold) and not draft.members


def _given_away(draft: PartialTree, loose: Criteria, schema: Schema) -> PartialTree:
    first = draft.figures[0] if draft.figures else None
    if isinstance(first, Share) and isinstance(first.of, Tally) and loose == (Rank(Tally()),):  # "…, by count"
        return draft
    is_of_the_figure = all(
        isinstance(c, Rank) or (isinstance(c, Threshold) and (is_unsaid(c.measure) or c.measure in draft.figures))
        for c in loose
    )
    if (
        isinstance(first, Tally)
        and (first.members.table or first.members.unit)
        and not (draft.everyone and is_of_the_figure)
    ):
        if any(not rank.reaching for rank in only(Rank, loose)):
            raise Senseless
        return draft.but(figures=(replace(first, members=restrict(first.members, loose)), *draft.figures[1:]))
    if draft.members:
        return draft.but(members=(restrict(draft.members[0], loose), *draft.members[1:]))
    if draft.groups and is_of_the_figure:
        return draft.but(members=(restrict(draft.groups[-1], loose),), groups=draft.groups[:-1]).plus(0.3)
    if only(Rank, loose):
        return draft.plus(where=loose) if "who" in draft.marks else senseless()
    return draft.plus(where=loose)


def flattened(draft: PartialTree, schema: Schema) -> PartialTree:
    """Conditions that only pick rows are moved up to the question, wherever they were said."""
    for about in only(Has, draft.where):
        draft = _opened(draft, about, schema)
    draft = _on_the_rows_between(draft, schema)
    homes = [schema.home(figure) for figure in draft.figures]
    if len(draft.figures) == 1 and isinstance(count := draft.figures[0], Tally):
        members, lifted = _row_conditions(count.members, draft.where, schema, alone=True)
        draft = draft.but(figures=(replace(count, members=members),), where=lifted)
    for name in ("members", "groups", "within"):
        for at, members in enumerate(getattr(draft, name)):
            is_alone = not homes and not any(
                not is_unsaid(r.by) and not schema.is_per_row(r.by, members) for r in only(Rank, members.where)
            )
            members, lifted = _row_conditions(
                _by_the_same_rows(members, draft, schema), draft.where, schema, alone=is_alone
            )
            draft = draft.but(
                where=lifted, **{name: (*getattr(draft, name)[:at], members, *getattr(draft, name)[at + 1 :])}
            )
    return draft


def _on_the_rows_between(draft: PartialTree, schema: Schema) -> PartialTree:
    """In "the chip and screen of phone X", the phone picks the pairs, and not just the screens."""
    claims = [condition for members in draft.members for condition in members.where]
    tables = {members.table for members in draft.members}
    if draft.figures or len(claims) != 1 or not isinstance(claim := claims[0], Has) or len(tables) == 1:
        return draft
    between = claim.members
    is_between = between.table not in ("", *tables) and all(schema.looks_up(between.table, table) for table in tables)
    if not (is_between and between.where and all(map(is_simple, between.where))) or any(
        schema.looks_up(one, other) for one in tables for other in tables - {one}
    ):
        return draft
    return draft.but(members=tuple(replace(m, where=()) for m in draft.members)).plus(where=between.where)


def _by_the_same_rows(members: MemberSet, draft: PartialTree, schema: Schema) -> MemberSet:
    """ "Top products sold in 2024" and "revenue by region for completed orders" say which rows the figure is of."""
    claims, ranked = only(Has, members.where), [rank.by for rank in only(Rank, members.where)]
    measures = ranked or (draft.figures if members not in draft.members else ())
    if len(claims) != 1 or not measures or schema.is_per_row(measures[0], members):
        return members
    inner, home = claims[0].members, schema.home(measures[0])
    is_same = all(schema.looks_up(home, table) for table in schema.tables(inner)) and all(map(is_simple, inner.where))
    return replace(members, where=(*without(Has, members.where), *inner.where)) if is_same else members


def _opened(draft: PartialTree, about: Has, schema: Schema) -> PartialTree:
    """ "Of the customers who…" lists them if their own columns or their ranking are asked for, or else picks rows."""
    members, rest = about.members, tuple(c for c in draft.where if c != about)
    if not members.table:
        return draft.but(where=conjoin(rest, members.where))
    if _is_listed(draft, members, schema):
        shown = [m for m in draft.members if m.bare != members.bare]
        own = tuple(c for m in draft.members if m.bare == members.bare for c in m.where)
        return draft.but(members=(*shown, restrict(members, own)), where=rest)
    homes = (
        [schema.home(f) for f in draft.figures]
        or [m.table for m in draft.members if m.table]
        or schema.tables(draft.members)
    )
    if not all(schema.looks_up(home, members.table) for home in homes):
        return draft.plus(0.4)
    left, lifted = _row_conditions(members, rest, schema, alone=False)
    is_telling = left.where or not (members.where or all(schema.always_has(home, members.table) for home in homes))
    return draft.but(where=conjoin(lifted, (Has(replace(left, plural=members.plural)),) if is_telling else ()))


def _is_listed(draft: PartialTree, members: MemberSet, schema: Schema) -> bool:
    is_theirs = all(
        m.table and schema.looks_up(members.table, m.table) and not only(Rank, m.where) for m in draft.members
    )
    if draft.groups or draft.within or not is_theirs or draft.intent != "show" or draft.marks & {"why", "together"}:
        return False
    are_bare = all(isinstance(figure, Quantity) for figure in draft.figures)
    if ranks := only(Rank, members.where):
        is_one = (ranks[0].limit or members.plural + 1) == 1
        is_theirs = draft.figures == (ranks[0].by,) and (is_one or "show" not in draft.marks)
        return not any(isinstance(f, Share) for f in draft.figures) and bool(
            are_bare or is_theirs or draft.members or (is_one and only(Tally, draft.figures))
        )
    if any(not schema.is_per_row(test.measure, members) for test in only(Threshold, members.where)):
        return bool(draft.members) and are_bare
    if not draft.figures or not all(schema.is_per_row(figure, members) for figure in draft.figures):
        return False
    is_summed = schema.is_event(members) or members.where or draft.marks & {"much", "many", "total"}
    is_total = all(map(schema.is_additive, draft.figures)) and is_summed
    return bool(draft.members) or "listing" in draft.marks or not is_total


def _row_conditions(members: MemberSet, where: Criteria, schema: Schema, *, alone: bool) -> tuple[MemberSet, Criteria]:
    """The members without their conditions on rows, and the question's conditions with those.

    `alone` is set if no figure is taken from their other rows, so that their one claim may pick rows too.
    """
    kept: list[Criterion] = []
    pending, claims = list(members.where), [c for c in members.where if not is_simple(c)]
    while pending:
        condition = pending.pop(0)
        match condition:  # for one row, to have no such row is not to be such
            case Not(where=(Has(members=MemberSet(table="", where=own)),)) if (
                schema.is_row(members) and schema.tables(own) == [members.table] and not any(walk(own, During))
            ):
                condition = Not(own)
        inner = condition.members if isinstance(condition, Has) else None
        tables = schema.tables(condition)
        is_near = all(schema.looks_up(members.table, table) for table in tables) if members.table else True
        if inner and not inner.table and not members.unit and not is_near:
            inner = replace(inner, table=schema.bridge([members.table, *tables], dated=any(walk(inner, During))) or "")
        is_same_row = schema.is_row(members) and (
            inner is None or inner.table or schema.is_event(members) or not any(not p.date for p in walk(inner, During))
        )
        is_single = (
            alone
            and len(claims) == 1
            and not any(getattr(c, "joined", "") in ("and", "both") for c in walk(inner, Criterion))
        )
        if (
            inner
            and is_near
            and (is_same_row or is_single)
            and not only(Rank, inner.where)
            and (schema.is_row(members) or inner.table in ("", members.table))
            and (not inner.field or all(map(is_simple, inner.where)))
            and _is_own(inner, members, schema)
        ):
            pending += _dated(inner, members, schema)
        elif (
            is_simple(condition)
            and (is_near or not any(walk(condition, Not)))
            and getattr(condition, "joined", "") != "both"
        ):
            where = conjoin(where, tuple(_dated(replace(members, where=(condition,)), None, schema)))
        else:
            kept.append(Has(inner) if inner else condition)
    return (
        _with_loose_periods(*_with_loose_tests(replace(members, where=tuple(kept)), where, schema), schema)
        if alone
        else (replace(members, where=tuple(kept)), where)
    )


def _is_own(inner: MemberSet, members: MemberSet, schema: Schema) -> bool:
    """The conditions of what they look up are theirs too, unless they are on a total."""
    is_total = any(
        not schema.is_per_row(test.measure, inner if inner.table else members) for test in only(Threshold, inner.where)
    )
    is_relation = inner.table not in ("", members.table) and (not inner.where or any(walk(inner.where, Has)))
    return not is_total and not is_relation


def _dated(members: MemberSet, owner: MemberSet | None, schema: Schema) -> list[Criterion]:
    """Their conditions, each period naming their own date if it could be taken for another's."""
    time = schema.catalog.entities[members.table].time if members.table else None
    is_other = (
        owner is not None
        and owner.table != members.table
        and time != getattr(schema.catalog.entities.get(owner.table), "time", None)
    )
    return [replace(c, date=c.date or time) if isinstance(c, During) and is_other else c for c in members.where]


def _with_loose_tests(members: MemberSet, where: Criteria, schema: Schema) -> tuple[MemberSet, Criteria]:
    """After "members who booked both a desk and a room", "leave out cancelled bookings" is said of those bookings."""
    claims = [has for c in members.where for has in only(Has, c.where if isinstance(c, Not) else (c,))]
    tables = {has.members.table for has in claims}
    if len(tables) != 1 or not all(tables) or schema.looks_up(members.table, min(tables)):
        return members, where
    tests = tuple(c for c in without(During, where) if is_simple(c) and schema.tables(c) == list(tables))
    narrowed = rewrite(members, lambda node: Has(restrict(node.members, tests)) if node in claims else node)
    return narrowed, tuple(c for c in where if c not in tests)


def _with_loose_periods(members: MemberSet, where: Criteria, schema: Schema) -> tuple[MemberSet, Criteria]:
    """In "how many customers bought bikes last year", the year is when they bought, however it was attached."""
    periods = tuple(period for period in only(During, where) if not period.date)
    claims = [has for c in members.where for has in only(Has, c.where if isinstance(c, Not) else (c,))]
    entities, homes = (
        schema.catalog.entities,
        (
            (test, schema.home(test.measure))
            for test in only(Threshold, members.where)
            if not isinstance(test.measure, Change)
        ),
    )
    has_its_own = members.table and entities[members.table].time and schema.is_row(members)
    totals = [test for test, home in homes if has_its_own and home not in ("", members.table) and schema.time(home)]
    if not periods or schema.is_event(members) or not (claims or totals) or any(walk(members.where, During)):
        return members, where
    dated = rewrite(members, lambda node: Has(restrict(node.members, periods)) if node in claims else node)
    bounds = (replace(c, measure=restrict(c.measure, periods)) if c in totals else c for c in dated.where)
    dated = replace(dated, where=tuple(bounds))
    return dated, tuple(c for c in where if c not in periods)
