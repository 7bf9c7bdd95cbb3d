"""What finished children return to their parent: artifacts under new ids, and claims that point at them."""

import re
from collections.abc import Iterator, Mapping, Sequence

from milliner.agent.budgets import Spending
from milliner.agent.events import Failed
from milliner.agent.state import Run
from milliner.evidence.artifacts import Artifact, Grid, Line, Lineage, Script
from milliner.evidence.claims import Item
from milliner.evidence.claims.items import CellRef
from milliner.evidence.collection import Evidence
from milliner.notes import warning
from milliner.reports.contents import change_of
from milliner.tools.outputs import Asked, ChildResult, ChildRun, Drafted, HandedOff, Returned

Ids = Mapping[str, str]


def gather(handoff: HandedOff, children: Sequence[Run], evidence: Evidence) -> Returned:
    """`evidence` is the parent's so far. A child that gave nothing becomes a gap of all that the others gave."""
    artifacts: list[Artifact] = []
    tables: list[str] = []
    parts, rows = [], []
    for order, child in zip(handoff.children, children, strict=True):
        given = _given(child)
        ids = {artifact.id: evidence.next_id(len(artifacts) + n) for n, artifact in enumerate(given)}
        artifacts += (_moved(artifact, ids) for artifact in given)
        parts.append(_part(order, child, ids))
        tables += filter(None, [parts[-1].table])
        rows += [(order, figures, ids)] if given and (figures := _figures(child)) else []
    notes = (
        *(
            warning("child-run-failed", f"There is no result for {part.label}: {part.problem}")
            for part in parts
            if part.problem
        ),
        *handoff.notes,
    )
    if handoff.dimensions and rows and (summary := _side_by_side(handoff, rows)).measures:
        artifacts.append(summary.model_copy(update={"id": evidence.next_id(len(artifacts))}))
        tables = [artifacts[-1].id]
    disclosed = tuple(artifact.model_copy(update={"notes": (*notes, *artifact.notes)}) for artifact in artifacts)
    advice = "" if disclosed else "Nothing came back, so decline."
    return Returned(artifacts=disclosed, advice=advice, parts=tuple(parts), table=next(iter(tables), None), notes=notes)


def _problem(child: Run) -> str | None:
    if child.last and isinstance(child.last.output, Asked):
        return f"It would have had to ask: {child.last.output.clarification.question}"
    if isinstance(child.ending, Failed):
        return child.ending.message
    return child.answer.declined if child.answer else None


def _figures(child: Run) -> list[CellRef]:
    """A report's KPIs that are on show, the lead first, or the figures of an answer's headline."""
    assert child.answer
    cells = [figure.cell for sentence in child.answer.sentences[:1] for figure in sentence.figures]
    if pack := child.rendered and child.rendered.pack:
        cells = [kpi.cell for kpi in pack.kpis if any(kpi.id in tab.blocks for tab in pack.tabs)]
    grids = (child.evidence.grid(cell.artifact) for cell in cells)
    return [CellRef(grid, cell.row, grid.measures[cell.column].metric) for cell, grid in zip(cells, grids, strict=True)]


def _given(child: Run) -> list[Artifact]:
    if _problem(child):
        return []
    if child.rendered:
        return child.evidence.with_inputs(ref.grid.id for ref in _figures(child))
    answer = child.answer
    assert answer
    return [
        artifact.model_copy(update={"notes": answer.notes}) for artifact in child.evidence.with_inputs(answer.cited)
    ]


def _main(child: Run) -> list[str]:
    if _problem(child) or not (answer := child.answer):
        return []
    if child.rendered:
        return [ref.grid.id for ref in _figures(child)[:1]]
    return [answer.table] if answer.table else answer.cited[:1]


def _claims(child: Run) -> Iterator[Item]:
    if child.rendered:
        yield from map(change_of, _figures(child)[:1])
        return
    drafts = [step.action for step in child.steps if step.action and isinstance(step.output, Drafted)]
    yield from (Item.model_validate(item) for draft in drafts[-1:] for item in draft.arguments["items"])


def _part(order: ChildRun, child: Run, ids: Ids) -> ChildResult:
    spent, problem = Spending.of(child), _problem(child)
    claims = (
        claim
        for claim in _claims(child)
        if claim.artifacts and set(claim.artifacts) <= ids.keys() and not claim.is_prose
    )
    return ChildResult(
        run=child.id,
        label=order.label,
        problem=problem,
        file=None if problem else child.admitted.request.out,
        artifacts=tuple(ids.values()),
        table=next((ids[name] for name in _main(child)), None),
        claims=tuple(claim.renumbered(ids) for claim in claims),
        tokens=spent.tokens,
        cost=spent.cost,
    )


def _moved(artifact: Artifact, ids: Ids) -> Artifact:
    changes: dict[str, object] = {"id": ids[artifact.id]}
    if isinstance(artifact, Grid):
        old = artifact.lineage
        formula = old.formula and re.sub(r"\ba\d+\b", lambda name: ids.get(name[0], name[0]), old.formula)
        lineage: dict[str, object] = {"inputs": tuple(ids[name] for name in old.inputs), "formula": formula}
        if old.calculation:
            lineage["calculation"] = old.calculation.model_copy(update={"script": _script(old.calculation.script, ids)})
        changes["lineage"] = old.model_copy(update=lineage)
    return (_script(artifact, ids) if isinstance(artifact, Script) else artifact).model_copy(update=changes)


def _script(script: Script, ids: Ids) -> Script:
    inputs = tuple(ids.get(name, name) for name in script.inputs)
    return script.model_copy(update={"inputs": inputs, "aliases": script.names})


def _side_by_side(handoff: HandedOff, rows: Sequence[tuple[ChildRun, list[CellRef], Ids]]) -> Grid:
    """Each member's KPIs for the period, cell for cell. One for another span, such as the year to date, is left out."""
    period = rows[0][1][0].grid.period
    kept = [(order, [s for s in refs if _is_alike(s, refs[0], rows[0][1][0])], ids) for order, refs, ids in rows]
    cells = [{ref.measure.metric: ref.figure().amount for ref in refs} for _, refs, _ in kept]
    measures = {ref.measure.metric: ref.measure.model_copy(update={"parts": ()}) for _, refs, _ in kept for ref in refs}
    lines = tuple(
        Line(members=tuple(each.values[0] for each in order.filters), amounts=tuple(map(row.get, measures)))
        for (order, _, _), row in zip(kept, cells, strict=True)
    )
    inputs = tuple(dict.fromkeys(ids[ref.grid.id] for _, refs, ids in kept for ref in refs))
    is_custom = any(ref.grid.is_custom for _, refs, _ in kept for ref in refs)
    lineage = Lineage(formula="the leading figures of each member's own run", inputs=inputs, is_custom=is_custom)
    return Grid(
        dimensions=handoff.dimensions,
        measures=tuple(measures.values()),
        lines=lines,
        groups=len(lines),
        period=period,
        lineage=lineage,
    )


def _is_alike(ref: CellRef, own_lead: CellRef, first_lead: CellRef) -> bool:
    is_whole = ref.row is None or not ref.grid.dimensions
    return is_whole and ref.grid.conditions == own_lead.grid.conditions and ref.when == first_lead.when
