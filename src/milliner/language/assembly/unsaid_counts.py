"""What is counted, where a question says only "how many" or "the most common"."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from milliner.language.assembly.partial_tree import PartialTree
from milliner.language.schema import Schema
from milliner.language.tree import (
    FieldTest,
    Has,
    MemberSet,
    Rank,
    Share,
    Tally,
    Unsaid,
    only,
    restrict,
    rewrite,
    unrestricted,
    walk,
)  # fmt: skip


def with_counts(draft: PartialTree, schema: Schema) -> PartialTree:
    """ "The most common genre" counts the rows that have a genre."""
    if Tally() not in map(unrestricted, walk(draft, Tally)):
        return draft
    shown = draft.members[0] if len(draft.everyone) == len(draft.members) == 1 else None
    if shown and shown.plural and schema.is_thing(shown) and Tally() in draft.figures and "apiece" not in draft.marks:
        is_described = (shown.where or draft.where) and not only(Rank, shown.where)
        if is_described:  # "Are there customers who never ordered? How many?"
            theirs = (Tally(shown) if each == Tally() else restrict(each, (Has(shown),)) for each in draft.figures)
            return draft.but(figures=tuple(theirs), members=())
    said = [count.members for count in walk(draft, Tally) if count.members.table]
    about = [has.members for has in walk(draft, Has) if has.members.table]

    def of(subjects: list[MemberSet]) -> Callable[[Any], Any]:
        return lambda node: (
            replace(node, members=_rows_of(subjects, [*about, *_tested(node, schema)], schema))
            if isinstance(node, Tally) and node.members == MemberSet("")
            else node
        )

    def of_their_own(node: object) -> object:
        if isinstance(node, Share) and isinstance(node.of, Tally) and node.of.members.table:
            return replace(node, part=rewrite(node.part, of([node.of.members])))
        if isinstance(node, MemberSet) and node.table:
            return replace(node, where=rewrite(node.where, of([node])))
        return node

    draft = rewrite(draft, of_their_own)
    if said and Tally() in draft.figures:  # "list it, and the number"
        return draft.but(figures=tuple(Tally(said[0]) if figure == Tally() else figure for figure in draft.figures))
    orders = schema.concept(["orders"])
    tables = schema.tables(draft) or ([orders.table] if orders else schema.catalog.entities)
    subjects = [m for m in draft.everyone if m.table] or [MemberSet(table, unit="day") for table in tables]
    return rewrite(draft, of(subjects))


def _tested(count: Tally, schema: Schema) -> list[MemberSet]:
    """To be "late more than once" counts the rows that can be late."""
    tables = schema.tables(tuple(only(FieldTest, count.where)))
    return [schema.rows(table) for table in tables if schema.is_event(MemberSet(table))]


def _rows_of(subjects: list[MemberSet], about: list[MemberSet], schema: Schema) -> MemberSet:
    if not subjects:
        raise Unsaid("Name what to count.")
    subject = subjects[0]
    many = [m for m in about if m.bare != subject.bare and schema.looks_up(m.table, subject.table)]
    if many:
        return many[0].bare
    if not schema.is_row(subject) or not any(one.startswith(f"{subject.table}.") for one in schema.references.values()):
        return schema.rows(subject.table)
    referring = {key.partition(".")[0] for key, one in schema.references.items() if one.startswith(f"{subject.table}.")}
    sales = schema.concept(["revenue"], [subject.table])
    table = referring.pop() if len(referring) == 1 else sales.table if sales else None
    if table is None:
        raise Unsaid("Name what to count.")
    return schema.rows(table)
