"""What the guardian and the critic check in a worded draft."""

from milliner.evidence.answers import Answer
from milliner.evidence.artifacts import Grid
from milliner.evidence.derivations import adds_up
from milliner.evidence.formats import inline
from milliner.registry.definitions import Stage
from milliner.registry.handlers import gate
from milliner.registry.verdicts import Verdict
from milliner.tools.scope import Scope


@gate("parts-sum-to-the-whole")
def parts_sum_to_the_whole(draft: Answer, scope: Scope) -> Verdict:
    for grid in _grids(draft, scope):
        if not (grid.lineage.query and grid.dimensions and grid.total and grid.is_complete and not grid.bridge):
            continue
        if any(heading.captions for heading in grid.dimensions):  # a balance does not add up across periods
            continue
        for column, measure in enumerate(grid.measures):
            is_off = measure.role == "value" and not adds_up(grid, column)
            if is_off and scope.session.engine.is_additive(measure.metric, grid.lineage.query):
                return Verdict.fail(f"The lines of {grid.id} do not add up to total {inline(measure.label)}.")
    return Verdict.ok()


@gate("sources-hold-still")
def sources_hold_still(draft: Answer, scope: Scope) -> Verdict:
    seen: dict[str, str] = {}
    for origin in (origin for grid in _grids(draft, scope) for origin in grid.lineage.origins):
        if seen.setdefault(origin.table, origin.fingerprint) != origin.fingerprint:
            return Verdict.fail(f"{origin.origin} changed during the run, so the figures may not agree. Ask again.")
    return Verdict.ok()


@gate("answers-rest-on-evidence")
def answers_rest_on_evidence(draft: Answer, scope: Scope) -> Verdict:
    if draft.declined or any(sentence.kind == "claim" and sentence.artifact for sentence in draft.sentences):
        return Verdict.ok()
    return Verdict.fail("The answer makes no claim. Add one, or decline and say why.", back_to=Stage.NARRATE)


@gate("explanations-name-the-driver")
def explanations_name_the_driver(draft: Answer, scope: Scope) -> Verdict:
    bridges = [grid.id for grid in scope.evidence.grids if grid.bridge and grid.id in scope.told]
    if draft.declined or not bridges or set(bridges).intersection(draft.cited):
        return Verdict.ok()
    return Verdict.fail(f"The answer gives no cause. Add a driver claim on {bridges[0]}.", back_to=Stage.NARRATE)


def _grids(draft: Answer, scope: Scope) -> list[Grid]:
    return [artifact for artifact in scope.evidence.with_inputs(draft.cited) if isinstance(artifact, Grid)]
