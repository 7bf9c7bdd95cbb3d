"""From a draft to whole questions: what each condition describes, what went unsaid, and whether it all makes sense."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from milliner.language.attachment import flattened, is_simple, placed
from milliner.language.defaults import is_pay, with_defaults
from milliner.language.grammar.arithmetic import net_or_gross
from milliner.language.partial_tree import PartialTree
from milliner.language.periods import with_timing
from milliner.language.rival_dates import with_rival_dates
from milliner.language.schema import Schema
from milliner.language.tree import (
    Aggregation,
    Arithmetic,
    Change,
    During,
    Expression,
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
    conjoin,
    deciding,
    is_unsaid,
    only,
    restrict,
    rewrite,
    unrestricted,
    walk,
    without,
)  # fmt: skip
from milliner.language.validation import validated
from milliner.semantic.compiler.binding.routes import UNRELATED

USUAL_TOP, NEAR_YEARS = 10, 2


def assemble(draft: PartialTree, schema: Schema) -> Iterator[PartialTree]:
    """Raises `Senseless` if any part of the draft would have no bearing on the answer."""
    peaks = [f for f in only(Aggregation, draft.figures) if f.function in ("max", "min")]
    draft = draft.plus(0.8 * bool(peaks and draft.members))  # "the region with the highest sales" is a ranking
    if "in_percent" in draft.marks and draft.everyone and len(draft.figures) == 1 and not _moves(draft):
        [figure] = draft.figures  # "sales by region, as percentages"
        draft = draft.but(
            figures=(Share(unrestricted(figure), where=figure.where),), marks=draft.marks - {"in_percent"}
        )
    settled = placed(_scoped(draft, schema), schema)
    for whole in (
        dated
        for each in (one for each in with_defaults(settled, schema) for one in _adjusted(each, schema))
        for dated in with_rival_dates(each, schema)
    ):
        whole = whole.plus(_oddness(whole, schema))
        for step in (
            flattened,
            _like_for_like,
            _with_standing,
            with_timing,
            _split,
            _ranked,
            _bound,
            validated,
            _finished,
        ):
            whole = step(whole, schema)
        yield whole


def _moves(draft: PartialTree) -> bool:
    return bool(any(walk(draft, Change)) or draft.against or draft.marks & {"moved", "ends"})


def _oddness(draft: PartialTree, schema: Schema) -> float:
    """ "Orders" beside a figure are seldom a breakdown, and a number far from the data's dates is seldom a year.
    Nor is a figure often split by a field of which one value is picked."""
    rows = [m for m in draft.everyone if m.plural and schema.is_event(m) and not only(Rank, m.where)]
    dates = [date.year for field in schema.catalog.fields.values() for date in (field.first, field.last) if date]
    years = [int(text) for during in walk(draft, During) for text in during.periods if text.isdecimal()]
    is_far = dates and any(not min(dates) - NEAR_YEARS <= year <= max(dates) + NEAR_YEARS for year in years)
    picked = {test.field for test in only(FieldTest, draft.where) if test.op == "is" and not test.values[1:]}
    split = {m.field for m in draft.everyone} | {test.field for test in only(FieldTest, draft.where) if test.values[1:]}
    is_by_rows = rows and (draft.figures or any(walk(draft, Rank)))
    return 0.8 * bool(is_by_rows) + 0.8 * bool(picked & split and draft.figures) + 1.0 * bool(is_far)


def _scoped(draft: PartialTree, schema: Schema) -> PartialTree:
    """Conditions on the only figure are the question's. Among several, one alone has none of its own."""
    is_per = draft.functions == ("avg",) and len(draft.groups + draft.within) == len(draft.figures) == 1
    figure, per = (draft.figures[0], (draft.groups + draft.within)[0]) if is_per else (Expression(), MemberSet(""))
    if isinstance(figure, Tally) or (per.unit and (is_unsaid(figure) or schema.is_additive(figure))):
        # "Orders per day, on average"
        draft = draft.but(
            figures=(Aggregation("avg", unrestricted(figure), per, where=figure.where),),
            groups=(),
            within=(),
            functions=(),
        )
    figures = _with_functions(draft, schema)
    ranks = [rank for members in draft.members for rank in only(Rank, members.where) if not is_unsaid(rank.by)]
    measures = list(
        dict.fromkeys((*figures, *(rank.by for rank in ranks + only(Rank, draft.where) if not is_unsaid(rank.by))))
    )
    own = [measure for measure in measures if measure.where]
    draft = draft.but(figures=figures, functions=()).plus(0.7 * bool(figures and not draft.figures))
    if not own or (measures[1:] and len({measure.where for measure in measures}) > 1):
        is_twin = len(set(map(unrestricted, measures))) < len(measures)
        if len(own) == 1 and not is_twin:
            raise Senseless
        return draft
    bare: PartialTree = rewrite(draft, lambda node: unrestricted(node) if node in own else node)
    return bare.but(where=conjoin(own[0].where, bare.where))


def _with_functions(draft: PartialTree, schema: Schema) -> tuple[Expression, ...]:
    """ "On average" and "in total" are of the figure. "Average price and weight" are two averages."""
    if (
        draft.functions == ("avg",)
        and not draft.figures
        and any(getattr(m, "function", "") == "avg" for m in deciding(draft))
    ):
        return ()
    if draft.functions == ("sum",) and not draft.figures and any(walk(draft, Threshold)):
        return ()  # "spent over 500 in total" is on totals in any case
    figures = list(draft.figures or [Expression()] * bool(draft.functions))
    if draft.functions:
        if (
            draft.functions[1:]
            or not ("throughout" in draft.marks or draft.functions[0] == "sum" or draft.figures)
            or any(isinstance(figure, Aggregation) for figure in figures)
        ):
            raise Senseless
        is_plain = [isinstance(figure, Tally) and draft.functions == ("sum",) for figure in figures]
        figures = [
            f if plain else Aggregation(draft.functions[0], unrestricted(f), where=f.where)
            for f, plain in zip(figures, is_plain, strict=True)
        ]
    for at, figure in enumerate(figures[1:]):
        before = [f for f in figures[: at + 1] if isinstance(f, Aggregation) and f.function != "sum" and not f.per]
        is_total = schema.is_additive(figure) and getattr(schema.metric(figure), "concept", None)
        if before and before[-1] is figures[at] and isinstance(figure, Quantity) and figure.column and not is_total:
            figures[at + 1] = replace(before[-1], of=unrestricted(figure), where=figure.where)
    return tuple(figures)


def _adjusted(draft: PartialTree, schema: Schema) -> list[PartialTree]:
    """An adjustment that is said apart from the figure is made to the one amount that the question has."""
    if not draft.adjustments:
        return [draft]
    [adjustment, *more], plain = draft.adjustments, draft.but(adjustments=())
    amounts = {unrestricted(amount) for amount in walk(plain, Quantity) if schema.is_additive(amount)}
    if more or len(amounts) != 1:
        raise Senseless
    amount = amounts.pop()

    def swapped(new: Expression, node: Node) -> Node:
        return restrict(new, node.where) if isinstance(node, Quantity) and unrestricted(node) == amount else node

    options = net_or_gross(schema, amount, adjustment.operator, adjustment.right) or ()
    return [rewrite(plain, partial(swapped, option)) for option in options]


def _like_for_like(draft: PartialTree, schema: Schema) -> PartialTree:
    """Which of two groups is paid more, and the gap between them, go by their averages and not by their sizes."""

    def averaged(measure: Expression) -> Expression:
        return Aggregation("avg", unrestricted(measure), where=measure.where) if is_pay(measure, schema) else measure

    def compared(figure: Expression) -> Expression:
        if isinstance(figure, Arithmetic) and unrestricted(figure.left) == unrestricted(figure.right):
            is_of_periods = any(walk((figure.left, figure.right), During))
            return (
                figure if is_of_periods else replace(figure, left=averaged(figure.left), right=averaged(figure.right))
            )
        return averaged(figure) if "contest" in draft.marks else figure

    is_of_the_books = schema.catalog.books is not None
    return draft if is_of_the_books else draft.but(figures=tuple(map(compared, draft.figures)))


def _with_standing(draft: PartialTree, schema: Schema) -> PartialTree:
    """ "At the moment" leaves out those who have gone. "All statuses" takes in the void rows too."""
    home = next(filter(None, map(schema.home, (*draft.figures, *deciding(draft.members)))), "")
    if (draft.regardless and not home) or ("in_percent" in draft.marks and not _moves(draft)):
        raise Senseless
    fields = [f for table in schema.routes.lookups(home) for f in schema.catalog.fields_of(table)] if home else []
    tested = {test.field for test in walk(draft.where, FieldTest)}
    named = {getattr(each, "field", None) for each in (*draft.included, *walk(draft.regardless, Node))}
    is_all = any(isinstance(each, MemberSet) and schema.is_event(each) for each in draft.regardless)
    voided = [f for f in fields if f.void and f.values and f.name not in tested and (is_all or f.name in named)]
    draft = draft.but(included=tuple(t for t in draft.included if t.field not in {f.name for f in voided}))
    draft = draft.plus(where=tuple(FieldTest(field.name, values=field.values) for field in voided))
    ended = [date for date in schema.dates(home, "leaving") if date.blanks and date.name not in tested]
    gone = [FieldTest(date.name, "not_blank") for date in ended]
    gone += [
        FieldTest(f.name, values=("Yes",))
        for f in fields
        if "Yes" in f.values and schema.is_called(f.label, "leaving") and f.name not in tested
    ]
    is_of_now = "now" in draft.marks and not (
        only(During, draft.where) or isinstance(draft.figures[:1] and draft.figures[0], Share)
    )
    return (
        draft.plus(where=(Not((gone[0],)),))
        if gone
        and is_of_now
        and not getattr(schema.metric(draft.figures[0]) if draft.figures else None, "concept", None)
        else draft
    )


def _split(draft: PartialTree, schema: Schema) -> PartialTree:
    """ "North vs South" is a breakdown by region, of those two."""
    is_ranked = any(walk(draft.members, Rank))
    for test in only(FieldTest, draft.where):
        if test.joined == "or" and not ("contest" in draft.marks and test.values[1:]):
            continue
        if test.joined == "both" and not (draft.figures and not only(Tally, draft.figures)):
            raise Senseless
        field = schema.catalog.fields[test.field]
        is_shown = (
            bool(draft.figures) and draft.intent == "show" and not is_ranked and not draft.marks & {"why", "together"}
        )
        is_everything = len(test.values) == (len(field.values) or field.distinct)
        is_shown |= is_ranked and (is_everything or test.joined == "versus")  # "the top product for men and for women"
        where = tuple(
            replace(c, joined="or") if c is test else c for c in draft.where if not (c is test and is_everything)
        )
        draft = draft.but(where=where).plus(groups=(MemberSet(field.table, field.name),) * is_shown).marked("compared")
    return draft


def _ranked(draft: PartialTree, schema: Schema) -> PartialTree:
    """Settles each ranking's direction and length, and which breakdowns it starts afresh in."""

    def settled(node: Any) -> Any:
        ranks = only(Rank, node.where) if isinstance(node, MemberSet) else []
        return (
            replace(node, where=(*without(Rank, node.where), _settled(ranks[0], node, "top" in draft.marks, schema)))
            if ranks
            else node
        )

    draft = rewrite(draft, settled)
    peak = draft.figures[0] if len(draft.figures) == 1 and not draft.everyone else None
    if isinstance(peak, Aggregation) and peak.per and peak.function in ("max", "min"):  # say which day or order it was
        draft = draft.but(figures=(), members=(restrict(peak.per, (Rank(peak.of, peak.function == "max", 1),)),))
    ranks = [rank for members in draft.everyone for rank in only(Rank, members.where)]
    if ranks[1:]:
        raise Senseless
    if ranks and ranks[0].limit and any(sort.by not in (None, ranks[0].by) for sort in draft.order):
        return _chosen_then_sorted(draft, ranks[0])
    if any(only(Rank, members.where) for members in draft.members) and ranks[0].limit:
        ranked = [members.bare for members in draft.members]
        return draft.but(within=tuple(m for m in (*draft.groups, *draft.within) if m.bare not in ranked), groups=())
    has_shares = any(isinstance(f, Share) and not (f.part or f.whole) for f in draft.figures)
    if has_shares and (draft.members or draft.groups):
        return draft.but(members=(*draft.members, *draft.groups), groups=())
    is_a_listing = not draft.figures and not any(not is_simple(c) for m in draft.everyone for c in m.where)
    return draft.but(members=draft.everyone, groups=(), within=()).plus(
        1.2 * bool(is_a_listing and (draft.groups or draft.within))
    )


def _chosen_then_sorted(draft: PartialTree, rank: Rank) -> PartialTree:
    """In "the top 5 by revenue, sorted by profit", the ranking picks the members and does not order them."""
    ranked = [members for members in draft.members if rank in members.where]
    if not ranked or draft.guessed or rank.limit == 1 or draft.groups or draft.within:
        raise Senseless
    sorted_by = only(Expression, [sort.by for sort in draft.order])
    members = tuple(m.bare if m in ranked else m for m in draft.members)
    return draft.but(members=members).plus(figures=(rank.by, *sorted_by), where=(Has(ranked[0]),))


def _settled(rank: Rank, members: MemberSet, is_top: bool, schema: Schema) -> Rank:
    measure = rank.by.of if isinstance(rank.by, Change) else rank.by
    is_inverted = rank.by_merit and schema.is_better_lower(measure)
    if getattr(schema.field(getattr(measure, "column", None)), "first", None) and not schema.is_per_row(
        measure, members
    ):
        rank = replace(
            rank, by=Aggregation("max" if rank.descending else "min", unrestricted(measure), where=measure.where)
        )
    if rank.descending is None and not rank.limit:  # "customers by revenue" is all of them
        return replace(rank, descending=True)
    is_a_league = members.plural and (
        is_top or schema.is_money(measure) or rank.by == Expression() or isinstance(rank.by, Change)
    )
    limit = None if rank.reaching else rank.limit or (USUAL_TOP if is_a_league else 1)
    return replace(rank, descending=(rank.descending is not False) != is_inverted, limit=limit, by_merit=False)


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
    return draft.plus(0.3 * len(far) + 0.1 * hops + 0.3 * (len(homes) - 1))


def _finished(draft: PartialTree, schema: Schema) -> PartialTree:
    """Drops what says nothing: a test that every row meets, and "total" before a figure that adds up anyway."""
    tests = (test for test in only(FieldTest, draft.where) if test.op == "not_blank")
    always = [test for test in tests if not schema.catalog.fields[test.field].blanks]
    draft = draft.but(where=tuple(condition for condition in draft.where if condition not in always))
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
