"""The derive tool."""

from collections.abc import Mapping, Sequence
from typing import Literal

from pydantic import Field

from milliner.evidence import derivations
from milliner.evidence.artifacts import Grid
from milliner.evidence.claims.items import CellRef
from milliner.evidence.collection import Unfounded, find_metric, find_rows
from milliner.evidence.derivations import Unlike
from milliner.frozen import Frozen
from milliner.registry.handlers import tool
from milliner.semantic.results import Member
from milliner.tools.outputs import Found, Refused
from milliner.tools.scope import Scope

BETWEEN_TWO = {
    "share": derivations.share,
    "ratio": derivations.ratio,
    "growth": derivations.variance,
    "variance": derivations.variance,
}


class Operand(Frozen):
    artifact: str
    metric: str | None = None
    where: Mapping[str, Member] = {}


class Derivation(Frozen):
    operation: Literal["ratio", "growth", "share", "variance", "sum"]
    operands: tuple[Operand, ...] = Field(min_length=1, max_length=50)


@tool
def derive(arguments: Derivation, scope: Scope) -> Found | Refused:
    """Arithmetic on cells that you already have: the first operand over, or against, the second.
    A share of one artifact gives every line's share of its total. Prefer a query's own `compare` and formulas."""
    refs = [_spot(operand, scope) for operand in arguments.operands]
    try:
        return Found(artifacts=(_derived(arguments.operation, refs, scope),))
    except Unlike as unlike:
        return Refused.by("units-must-agree", str(unlike))


def _derived(operation: str, refs: Sequence[CellRef], scope: Scope) -> Grid:
    """Rule: units-must-agree."""
    if operation in ("share", "sum"):
        _require_additive(refs, scope, counts_too=operation == "share")
    if operation == "sum":
        return derivations.total(refs)
    if operation == "share" and len(refs) == 1:
        return derivations.shares_of_total(CellRef(refs[0].grid, None, refs[0].metric))
    if len(refs) != 2:
        raise Unfounded(f"A {operation} takes two operands.")
    return BETWEEN_TWO[operation](*refs)


def _spot(operand: Operand, scope: Scope) -> CellRef:
    grid = scope.evidence.grid(operand.artifact)
    row, *namesakes = find_rows(grid, operand.where)
    if namesakes:
        raise Unfounded(f"Several lines of {grid.id} have that name. Query for the one that you mean, by its key.")
    return CellRef(grid, row, find_metric(grid, operand.metric))


def _require_additive(refs: Sequence[CellRef], scope: Scope, *, counts_too: bool) -> None:
    """Distinct counts do not add up, but a share of one still has a meaning."""
    for ref in refs:
        unit = ref.grid.measures[ref.column()].unit
        is_additive = ref.metric == "sum" or scope.session.engine.is_additive(ref.metric, ref.grid.lineage.query)
        if not (is_additive or (counts_too and unit.kind == "count")):
            raise Unlike(f"{ref.label} does not add up across members, so it has no shares or sums.")
        grid = ref.grid
        is_over_time = grid.is_complete and any(heading.captions for heading in grid.dimensions)
        if is_additive and is_over_time and not derivations.adds_up(grid, ref.column()):
            raise Unlike(f"{ref.label} does not add up across periods, so they have no shares or sums.")
