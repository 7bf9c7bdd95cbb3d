"""The start_runs tool."""

import secrets

from milliner.evidence.artifacts import Grid
from milliner.evidence.collection import row_name
from milliner.evidence.formats import format_member, inline, listed
from milliner.frozen import Frozen
from milliner.notes import warning
from milliner.registry.handlers import offered_when, tool
from milliner.semantic.query import Filter
from milliner.semantic.results import Refusal
from milliner.tools.delegate import RULE
from milliner.tools.outputs import ChildRun, HandedOff, Refused
from milliner.tools.scope import Scope

MOST_MEMBERS = 24
MOST_NAMED = 5


class RunOrder(Frozen):
    outcome: str
    text: str
    agent: str | None = None
    period: str | None = None
    audience: str | None = None


class Runs(RunOrder):
    each: str | None = None
    alongside: tuple[RunOrder, ...] = ()
    """Other runs, which are made at the same time."""


@offered_when(lambda library, evidence, request: False)
@tool
def start_runs(arguments: Runs, scope: Scope) -> HandedOff | Refused:
    """For a workflow alone: have an outcome run once, or once for each row of an artifact."""
    if scope.by_model:
        return Refused.by(RULE, "Only a workflow can start a run.")
    if arguments.each is None:
        orders = (arguments, *arguments.alongside)
        return HandedOff(children=tuple(_child_run(order, order.agent or order.outcome) for order in orders))
    grid = scope.evidence.grid(arguments.each)
    if problem := _why_unfit(grid):
        return Refused.by("ask-before-guessing", problem)
    children = [
        _child_run(arguments, row_name(grid, row), _filters(grid, row))
        for row, line in enumerate(grid.lines)
        if None not in line.members
    ]
    left_out = [warning("members-left-out", f"Rows with no {_split(grid)} are in no {arguments.outcome}.")] * (
        len(children) < len(grid.lines)
    )
    if idle := _idle(grid, scope):
        names = listed([*idle[:MOST_NAMED], *["others"] * (len(idle) > MOST_NAMED)], "or")
        lacking = f"{inline(grid.measures[0].label)} in {grid.period and grid.period.label}"
        left_out.append(
            warning("members-left-out", f"There is no {arguments.outcome} for {names}, which had no {lacking}.")
        )
    return HandedOff(children=tuple(children), dimensions=grid.dimensions, notes=tuple(left_out))


def _child_run(order: RunOrder, label: str, filters: tuple[Filter, ...] = ()) -> ChildRun:
    asked = order.model_dump(include=set(RunOrder.model_fields))
    return ChildRun(run=secrets.token_hex(6), label=label, filters=filters, **asked)


def _idle(grid: Grid, scope: Scope) -> list[str]:
    """Members that have rows at other times. A region that has stopped selling must not vanish without a word."""
    query = grid.lineage.query
    if not (query and grid.period and grid.measures) or query.having or query.limit:
        return []
    ever = scope.session.engine.run(query.model_copy(update={"period": None, "compare": None}))
    present = {line.members for line in grid.lines}
    absent = [] if isinstance(ever, Refusal) else [row.members for row in ever.rows if row.members not in present]
    return [", ".join(map(format_member, members, grid.dimensions)) for members in absent if None not in members]


def _why_unfit(grid: Grid) -> str | None:
    if not grid.dimensions or any(heading.captions for heading in grid.dimensions):
        return "Name what to split by, such as region or department."
    if not grid.is_complete or len(grid.lines) > MOST_MEMBERS:
        return f"A split by {_split(grid)} has {grid.groups:,} members. A workflow takes up to {MOST_MEMBERS}."
    if len({line.members for line in grid.lines}) < len(grid.lines):
        return f"In a split by {_split(grid)}, several members have the same name."
    return None


def _filters(grid: Grid, row: int) -> tuple[Filter, ...]:
    """A member narrows a run as a filter, and never as words that would have to be read."""
    members = zip(grid.dimensions, grid.lines[row].members, strict=True)
    return tuple(Filter(field=heading.name, values=(member,)) for heading, member in members if member is not None)


def _split(grid: Grid) -> str:
    return listed([inline(heading.label) for heading in grid.dimensions])
