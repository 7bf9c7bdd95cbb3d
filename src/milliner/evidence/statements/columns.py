"""Turns a result by account, and by one more thing, into the columns of a statement."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from milliner.evidence.formats import format_member
from milliner.evidence.statements.layout import AMOUNT, Amounts, Baseline, StatementColumn
from milliner.evidence.statements.queries import amount, refused
from milliner.semantic.compiler import refusals
from milliner.semantic.results import Heading, Result

UNASSIGNED, TOTAL = "Unassigned", "Total"


@dataclass(frozen=True)
class DebitsByColumn:
    """Net debits by account, for each column's heading."""

    members: dict[str, dict[str, Decimal]]
    whole: dict[str, Decimal] | None
    """None where the columns are in different currencies."""

    @classmethod
    def of(cls, result: Result, sign: int = 1, *, baseline: bool = False) -> "DebitsByColumn":
        """Its dimensions are the account, its line, and at most one more."""
        account = _place(result.dimensions, "account")
        others = [n for n in range(len(result.dimensions)) if n not in (account, _place(result.dimensions, "line"))]
        if len(others) > 1:
            raise refused(
                "The books are in several currencies, with no rates. Ask for one entity or currency.",
                refusals.CURRENCIES,
            )
        members: dict[str, dict[str, Decimal]] = defaultdict(lambda: defaultdict(Decimal))
        whole: dict[str, Decimal] = defaultdict(Decimal)
        rows = sorted(result.rows, key=lambda row: [(row.members[n] is None, str(row.members[n])) for n in others])
        for row in rows:
            net = sign * amount((row.baseline if baseline else row.values)[0])
            whole[str(row.members[account or 0])] += net
            for n in others:
                member = UNASSIGNED if row.members[n] is None else format_member(row.members[n], result.dimensions[n])
                members[member][str(row.members[account or 0])] += net
        return cls(members, None if _place(result.dimensions, "currency") in others else whole)


def columns_of(
    heading: str, current: DebitsByColumn, baselines: Sequence[tuple[Baseline, DebitsByColumn]], *, total: bool = True
) -> list[StatementColumn]:
    """One column; or one for each member, and their total."""

    def column(name: str, title: str, member: str | None) -> StatementColumn:
        def of(split: DebitsByColumn) -> Amounts:
            return split.whole or {} if member is None else split.members.get(member, {})

        return StatementColumn(
            name, title, of(current), [replace(baseline, amounts=of(split)) for baseline, split in baselines]
        )

    members = list(
        dict.fromkeys(member for split in (current, *(split for _, split in baselines)) for member in split.members)
    )
    columns = [column(member, member, member) for member in members]
    has_total = current.whole is not None and (total or not members)
    return [*columns, *([column(AMOUNT, TOTAL if members else heading, None)] if has_total else [])]


def accounts_in(columns: Sequence[StatementColumn]) -> Iterator[str]:
    return (
        name
        for c in columns
        for amounts in (c.amounts, *(b.amounts for b in c.baselines))
        for name, net in amounts.items()
        if net
    )


def _place(dimensions: Sequence[Heading], name: str) -> int | None:
    return next((n for n, heading in enumerate(dimensions) if heading.name.rpartition(".")[2] == name), None)
