"""The checks that a script's result must pass to become evidence, in order."""

from collections.abc import Callable, Iterator
from typing import get_args

from milliner.evidence.artifacts import Calculation, Grid, Lineage
from milliner.evidence.claims.tables import caption
from milliner.evidence.formats import listed
from milliner.notes import Note, warning
from milliner.registry.definitions import ResultUnit
from milliner.sandbox.constants import assumptions, constants_of, refuse_typed_figures
from milliner.sandbox.grids import grid_of
from milliner.sandbox.snapshots import Snapshots
from milliner.sandbox.tables import ScriptTable, Unsound, own_words, read_table
from milliner.sandbox.totals import reconcile
from milliner.sandbox.trials import Trials
from milliner.sandbox.units import unit_of

Censor = Callable[[list[str]], str | None]
"""Says what is wrong with words that a reader would see, if anything is."""


def validate(
    calculation: Calculation, snapshots: Snapshots, request: str, censor: Censor, is_supposed: bool = False
) -> Grid:
    """Rule: only-validated-results-are-cited. Raises `Unsound`. `is_supposed` is for a request that asks what if."""
    code, approver = calculation.script.code, calculation.approved_by
    table = read_table(calculation.returned, snapshots)
    _require_columns(table, [*calculation.units, *calculation.totals])
    if fault := censor(own_words(table, snapshots)):
        raise Unsound(f"Rename a column or a row of the result. {fault}")
    constants = constants_of(code, request, is_approved=bool(approver))
    refuse_typed_figures(constants, table, snapshots)
    trials = Trials(code, snapshots, table)
    _require_dependence(trials)
    has_terms = any(constant.is_given for constant in constants)
    units = {name: unit_of(name, calculation.units, trials, has_terms=has_terms) for name in table.columns}
    grid = grid_of(table, units, reconcile(table, calculation.totals, units, snapshots), snapshots)
    assumed = assumptions(constants, f"as approved by {approver}" if approver else "from the request")
    kinds = {name: unit.kind for name, unit in units.items() if unit.kind in get_args(ResultUnit)}
    settled = calculation.model_copy(update={"units": kinds})
    lineage = Lineage(inputs=calculation.script.inputs, is_custom=True, calculation=settled)
    is_what_if = calculation.what_if or (is_supposed and bool(constants))
    given = {name for snapshot in snapshots.values() for name, m in snapshot.measures.items() if not m.what_if}
    is_what_if |= any(m.what_if for snapshot in snapshots.values() for m in snapshot.measures.values())
    measures = tuple(m.model_copy(update={"what_if": is_what_if and m.metric not in given}) for m in grid.measures)
    return grid.model_copy(
        update={"measures": measures, "lineage": lineage, "notes": (*assumed, *_differences(snapshots))}
    )


def _require_columns(table: ScriptTable, named: list[str]) -> None:
    for name in named:
        if name not in table.columns:
            raise Unsound(f"The result has no figures named {name}. It has: {listed(list(table.columns))}.")


def _require_dependence(trials: Trials) -> None:
    for name in trials.table.columns:
        if not (trials.snapshots and trials.follows_inputs(name)):
            raise Unsound(
                f"The column {name} stays the same when the inputs change, so it does not come from the data. "
                "Work it out from `load_artifact`, or leave it out."
            )


def _differences(snapshots: Snapshots) -> Iterator[Note]:
    """The result's own sentences cannot state a period or a condition that its inputs disagree on."""
    grids = [snapshot.grid for snapshot in snapshots.values()]
    if len({(grid.period, grid.conditions) for grid in grids}) > 1:
        yield warning(
            "not-like-for-like",
            f"The script's inputs differ in period or conditions: {'; '.join(map(caption, grids))}.",
        )
