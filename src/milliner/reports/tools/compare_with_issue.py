"""The compare_with_issue tool."""

from collections.abc import Iterator
from decimal import Decimal
from itertools import groupby
from typing import NamedTuple

from milliner.evidence.artifacts import Grid, Line, Lineage, Measure, Observation
from milliner.evidence.collection import row_name
from milliner.evidence.formats import inline
from milliner.frozen import Frozen
from milliner.notes import Note, basis, warning
from milliner.registry.handlers import offered_when, tool
from milliner.reports.issues import Issue
from milliner.reports.stages.progress import ReportScope
from milliner.semantic.catalog import Unit
from milliner.semantic.results import Heading
from milliner.tools.executor import execute
from milliner.tools.outputs import Found

LEAST_CHANGE = Decimal("0.005")
HEADINGS = (Heading(name="figure", label="Figure"), Heading(name="period", label="Period"))


class NoArguments(Frozen):
    pass


class FigureName(NamedTuple):
    label: str
    period: str
    unit: Unit


Amounts = dict[FigureName, Decimal]


@offered_when(lambda library, evidence, request: False)
@tool
def compare_with_issue(arguments: NoArguments, scope: ReportScope) -> Found:
    """List the figures of the last issued pack that the data now gives differently."""
    issued = scope.last_issue()
    if issued is None:
        return Found(artifacts=())
    then: Amounts = {}
    now: Amounts = {}
    fresh, notes = [], []
    for call in issued.calls:
        before, output = issued.evidence.grid(call.artifact), execute(call.tool, call.arguments, scope)
        if isinstance(output, Found) and isinstance(after := output.artifacts[0], Grid):
            then, now = then | dict(_amounts(before)), now | dict(_amounts(after))
            fresh.append(after)
        else:
            notes = [basis("issue-not-compared", "Some figures of the last issue can no longer be worked out.")]
    origins = {origin.origin: origin for grid in fresh for origin in grid.lineage.origins}
    lineage = Lineage(formula="The issued pack's own queries, run again on today's data", origins=origins.values())
    return Found(artifacts=tuple(_grids(list(_changed(then, now)), then, now, issued.issue, lineage, notes)))


def _amounts(grid: Grid) -> Iterator[tuple[FigureName, Decimal]]:
    """Actuals and plans. Ratios and variances only follow from them."""
    if grid.statement and grid.statement.kind not in ("profit_and_loss", "balance_sheet"):
        return
    rows = [*(range(len(grid.lines)) if grid.dimensions else ()), None]
    for column, measure in enumerate(grid.measures):
        is_first = grid.statement is None or measure.metric == grid.measures[0].metric
        is_plan = measure.role == "baseline" and grid.is_against_plan and is_first
        if (measure.role == "value" or is_plan) and measure.unit.kind in ("money", "count", "number"):
            for row in rows:
                if isinstance(amount := grid.line(row).amounts[column], Decimal):
                    label = _label(grid, row, measure) + f", {inline(grid.baseline or '')}" * is_plan
                    yield FigureName(label, grid.period.label if grid.period else "", measure.unit), amount


def _label(grid: Grid, row: int | None, measure: Measure) -> str:
    member = "" if row is None else row_name(grid, row)
    if grid.statement:  # Its columns are departments or entities, if it has several.
        return ", ".join(filter(None, (member, measure.label * (measure.metric != "amount"), *grid.conditions)))
    return ", ".join(filter(None, (measure.label, member, *grid.conditions)))


def _changed(then: Amounts, now: Amounts) -> Iterator[FigureName]:
    """A year to date that moved only because its month did is not listed again."""
    seen: set[tuple[str, Decimal]] = set()
    for name in then | now:
        change = now.get(name, Decimal()) - then.get(name, Decimal())
        if abs(change) >= LEAST_CHANGE and (name.label, change) not in seen:
            seen.add((name.label, change))
            yield name


def _grids(
    changed: list[FigureName], then: Amounts, now: Amounts, issue: Issue, lineage: Lineage, notes: list[Note]
) -> Iterator[Grid]:
    """One for each unit, money first."""
    which = f"issue {issue.number} for {issue.period.label}, {issue.signature}"
    if not changed:
        said = Observation(code="unchanged-since-issue", parts=(f"No figure has changed since {which}.",))
        yield Grid(dimensions=HEADINGS, observations=(said,), lineage=lineage, notes=notes)
    said = Observation(code="changed-since-issue", parts=(f"These figures have changed since {which}.",))
    flag = warning("changed-since-issue", f"Figures have changed since {which}. They are listed under Changes.")
    ordered = sorted(changed, key=lambda name: (name.unit.kind != "money", str(name.unit)))
    for unit, names in groupby(ordered, lambda name: name.unit):
        pairs = [(name, now.get(name, Decimal()), then.get(name, Decimal())) for name in names]
        lines = tuple(Line(members=name[:2], amounts=(old, new, new - old)) for name, new, old in pairs)
        columns = (("baseline", "As issued"), ("value", "Now"), ("change", "Change"))
        yield Grid(
            dimensions=HEADINGS,
            measures=[Measure(metric="figure", label="Figure", heading=h, role=role, unit=unit) for role, h in columns],
            lines=lines,
            groups=len(lines),
            baseline="the last issue",
            observations=(said,),
            lineage=lineage,
            notes=(flag, *notes),
        )
