"""Settles a draft's ranking: its direction, its length, and where it starts afresh."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from milliner.language.assembly.partial_tree import PartialTree
from milliner.language.schema import Schema
from milliner.language.tree import (
    Aggregation,
    Change,
    Expression,
    FieldTest,
    Has,
    MemberSet,
    Node,
    Quantity,
    Rank,
    Senseless,
    Share,
    Threshold,
    only,
    restrict,
    rewrite,
    unrestricted,
    walk,
    without,
)

USUAL_TOP = 10


def ranked(draft: PartialTree, schema: Schema) -> PartialTree:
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
    is_a_listing = not draft.figures and all(
        not isinstance(c, Rank | Threshold) or (isinstance(c, Threshold) and schema.is_per_row(c.measure, m))
        for m in draft.everyone
        for c in m.where
    )
    return draft.but(members=draft.everyone, groups=(), within=()).plus(
        1.2 * bool(is_a_listing and (draft.groups or draft.within) and not draft.names_columns(schema))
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


def the_biggest_gain(draft: PartialTree, schema: Schema) -> Iterator[PartialTree]:
    """The one with "the most sales compared with last year" may be the one that gained the most."""
    ranks = [rank for members in draft.members for rank in only(Rank, members.where)]
    is_of_periods = all(schema.period(a.baseline) or a.baseline.startswith("prior") for a in draft.against)
    if draft.against and is_of_periods and len(ranks) == 1 and not (any(walk(draft, Change)) or "top" in draft.marks):
        yield rewrite(draft, lambda node: replace(node, by=Change(node.by)) if node == ranks[0] else node).plus(0.1)


def the_other_end(draft: PartialTree, schema: Schema) -> Iterator[PartialTree]:
    """Where nothing says which way is better, "the worst" may be the highest as well as the lowest."""
    for rank in (rank for rank in walk(draft, Rank) if rank.by_merit and not _has_a_better_way(rank.by, schema)):
        yield rewrite(draft, partial(_reversed, rank)).plus(0.1)


def _reversed(rank: Rank, node: Node) -> Node:
    return replace(rank, descending=not rank.descending) if node == rank else node


def _has_a_better_way(measure: Expression, schema: Schema) -> bool:
    metrics = list(filter(None, map(schema.metric, walk(measure, Quantity))))
    tests = list(walk(getattr(measure, "part", ()), FieldTest))
    said = [
        *(metric.label for metric in metrics),
        *(f"{test.field} {' '.join(map(str, test.values))}" for test in tests),
    ]
    is_told = any(metric.polarity != "neutral" for metric in metrics) or any(
        map(schema.is_money, walk(measure, Quantity))
    )
    return is_told or not said or any(schema.is_called(text.rpartition(".")[2], "ills", "merits") for text in said)


def with_its_row(draft: PartialTree, schema: Schema) -> PartialTree:
    """ "The lowest price and its product" is one row, and no price for each product."""
    peak = draft.figures[0] if len(draft.figures) == 1 and not (draft.groups or draft.within) else None
    if not (isinstance(peak, Aggregation) and peak.function in ("max", "min") and draft.members) or peak.per:
        return draft
    row = MemberSet(schema.home(peak))
    are_its = all(m.table and not (m.plural or m.where) and schema.looks_up(row.table, m.table) for m in draft.members)
    if (
        not (are_its and schema.is_per_row(peak.of, row))
        or draft.marks & {"apiece", "which", "along"}
        or only(Has, draft.where)
    ):
        return draft
    first = restrict(row, (*peak.where, Rank(peak.of, peak.function == "max", 1)))
    return draft.but(figures=(peak.of,)).plus(where=(Has(first),))
