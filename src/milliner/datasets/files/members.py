"""How far two tables name the same customers, accounts or other members."""

from collections.abc import Sequence
from dataclasses import dataclass

from milliner.datasets import columns, words
from milliner.sources.statements import Statements, union
from milliner.sources.tables import Table
from milliner.sources.workspace import identifier, literal


@dataclass(frozen=True)
class MemberCounts:
    """Of the different values in a column of one table and in a column of another."""

    one: int
    other: int
    shared: int


def count_members(one: str, other: str, cells: Sequence[tuple[str, str]], sql: Statements) -> list[MemberCounts]:
    """`one` and `other` are the tables in SQL, and each of `cells` is SQL for a column of each."""
    selects = (
        f"SELECT {place}, count(a.member), count(b.member), count(*) FILTER (a.member = b.member) "
        f"FROM ({_members(own, one)}) a FULL JOIN ({_members(others, other)}) b ON a.member = b.member"
        for place, (own, others) in enumerate(cells)
    )
    return [MemberCounts(*counts) for _, *counts in sorted(sql.select(union(selects)))] if cells else []


def is_in_a_name(label: str, tables: Sequence[Table]) -> bool:
    return any(f" {words.plain(label)} " in f" {words.plain(table.origin)} " for table in tables)


def is_member(label: str, tables: Sequence[Table], sql: Statements) -> bool:
    """Whether one of these tables has the label as a whole cell."""
    tests = (
        f"SELECT 1 FROM main.{identifier(table.name)} WHERE lower({identifier(column.name)}) = {literal(label.lower())}"
        for table in tables
        for column in filter(columns.names_members, table.columns)
    )
    return any(sql.select(f"{test} LIMIT 1") for test in tests)


def _members(cell: str, source: str) -> str:
    return f"SELECT DISTINCT lower(({cell})::VARCHAR) AS member FROM {source}"
