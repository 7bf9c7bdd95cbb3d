"""Each stage's exit check. They look at what the journal holds, not at what a reasoner says that it did."""

from collections.abc import Iterable

from milliner.evidence.claims.items import CellRef
from milliner.evidence.collection import Evidence
from milliner.evidence.formats import inline, listed
from milliner.evidence.packs import Finding, Kpi, PackTable, Visual, artifacts_of, cells_of
from milliner.registry.definitions import Stage
from milliner.registry.handlers import gate
from milliner.registry.verdicts import Verdict
from milliner.reports.draft import draft
from milliner.reports.facts import STANDING_TOOLS, is_material
from milliner.reports.stages.progress import Progress, ReportScope
from milliner.reports.tools.checkpoint import Handover
from milliner.tools.outputs import Checked, Found, Refused

DECOMPOSING = ("explain_change", "overview")
REVIEWS = ("consistency", "output")


def _unless(faults: Iterable[str], back_to: Stage) -> Verdict:
    fault = next(iter(faults), None)
    return Verdict.fail(fault, back_to=back_to) if fault else Verdict.ok()


@gate("intake-settles-the-scope")
def intake_settles_the_scope(handover: Handover, scope: ReportScope) -> Verdict:
    asked = handover.spec
    is_known = asked and asked.audience in scope.progress.template.audiences and asked.metrics
    if asked and is_known and asked.period.bounded:
        return Verdict.ok()
    return Verdict.fail("A report needs a period with two ends, an audience and a metric.", back_to=Stage.INTAKE)


@gate("sources-respond")
def sources_respond(handover: Handover, scope: ReportScope) -> Verdict:
    surveys = (call.output for call in scope.progress.since_exit if call.arguments.get("sources"))
    grids = (scope.evidence.grid(found.artifacts[0].id) for found in surveys if isinstance(found, Found))
    if any(line.amounts[0] for grid in grids for line in grid.lines):
        return Verdict.ok()
    return Verdict.fail("No source responded with any rows.", back_to=Stage.DISCOVERY)


@gate("sections-are-planned")
def sections_are_planned(handover: Handover, scope: ReportScope) -> Verdict:
    progress = scope.progress
    wanted = progress.template.audiences[progress.spec.audience].sections
    settled = {*handover.sections, *handover.gaps}
    sections, facts = progress.template.sections, progress.facts(scope.session.engine)
    owed = (name for name in wanted if sections[name].about and facts.applies(sections[name]) and name not in settled)
    return _unless((f"The section {name} is neither planned nor recorded as a gap." for name in owed), Stage.PLAN)


@gate("sections-have-evidence")
def sections_have_evidence(handover: Handover, scope: ReportScope) -> Verdict:
    drafted = draft(scope.progress.facts(scope.session.engine))
    unrun = (name for name, each in drafted.items() if any(request.tool in STANDING_TOOLS for request in each.wanted))
    unsaid = (name for name, each in drafted.items() if each.refusals and not each.used and name not in handover.gaps)
    owed = (f"The section {name} has neither its evidence nor a gap." for name in (*unrun, *unsaid))
    return _unless(owed, Stage.EXTRACT)


@gate("movements-are-decomposed")
def movements_are_decomposed(handover: Handover, scope: ReportScope) -> Verdict:
    drafted = draft(scope.progress.facts(scope.session.engine))
    requests = (request for each in drafted.values() for request in each.wanted if request.tool in DECOMPOSING)
    return _unless((f"Call {request.tool} with {dict(request.arguments)}." for request in requests), Stage.DERIVE)


@gate("findings-cite-evidence")
def findings_cite_evidence(handover: Handover, scope: ReportScope) -> Verdict:
    progress = scope.progress
    bare = (finding.id for finding in progress.pack.findings if not artifacts_of(finding))
    verdict = _unless((f"The finding {name} cites no evidence. Add a claim to it." for name in bare), Stage.NARRATE)
    facts, metrics = progress.facts(scope.session.engine), scope.session.catalog.metrics
    movements = [
        ref
        for ref in _kpi_movements(progress, scope.evidence)
        if not (facts.has_overview and ref.metric in metrics and facts.is_of_the_books(metrics[ref.metric]))
    ]
    return verdict if not verdict.passed else _undecomposed(movements, progress)


def _kpi_movements(progress: Progress, evidence: Evidence) -> Iterable[CellRef]:
    """Beside a plan or last year, the period before is only context."""
    for place, cell in ((n, each.change) for kpi in progress.pack.kpis for n, each in enumerate(kpi.comparisons)):
        grid = evidence.grid(cell.artifact)
        is_context = place and grid.lineage.query and grid.lineage.query.compare == "prior_period"
        if cell.row is None and not is_context and _is_of_the_period(grid.id, progress):
            yield CellRef(grid, None, grid.measures[cell.column].metric)


def _is_of_the_period(artifact: str, progress: Progress) -> bool:
    grid, spec = progress.evidence.grid(artifact), progress.spec
    query, period = grid.lineage.query, grid.period
    is_in_scope = query and query.filters == spec.filters
    return bool(is_in_scope and period and period.start == spec.period.start)


def _undecomposed(movements: Iterable[CellRef], progress: Progress) -> Verdict:
    calls = (call.arguments for call in progress.calls if call.tool == "explain_change")
    # No set: a refused call's arguments may be anything, and a list cannot be hashed.
    tried = [(given.get("metric"), given.get("compare", "prior_period")) for given in calls]
    faults = (
        f"The movement in {inline(ref.label)} against {ref.grid.baseline} is material. Call explain_change on it."
        for ref in movements
        if is_material(ref, progress.template.materiality)
        and (ref.metric, ref.grid.lineage.query and ref.grid.lineage.query.compare) not in tried
    )
    return _unless(faults, Stage.DERIVE)


@gate("reports-have-a-structure")
def reports_have_a_structure(handover: Handover, scope: ReportScope) -> Verdict:
    tabs = scope.progress.pack.tabs
    titles, placed = [tab.title for tab in tabs], [name for tab in tabs for name in tab.blocks]
    faults = {
        "The report has no layout. Call propose_layout.": not tabs,
        "A tab has no blocks.": not all(tab.blocks for tab in tabs),
        "Two tabs have one title.": len(set(titles)) < len(titles),
        "A block is in two tabs.": len(set(placed)) < len(placed),
    }
    return _unless((fault for fault, is_so in faults.items() if is_so), Stage.ASSEMBLE)


@gate("reports-are-not-hollow")
def reports_are_not_hollow(handover: Handover, scope: ReportScope) -> Verdict:
    pack = scope.progress.pack
    first, placed = (
        [pack.blocks.get(name) for tab in tabs for name in tab.blocks] for tabs in (pack.tabs[:1], pack.tabs)
    )
    has = {
        "a KPI on its first tab": any(isinstance(block, Kpi) for block in first),
        "a finding or a lead": any(isinstance(b, Finding) for b in placed) or any(tab.summary for tab in pack.tabs),
        "a chart or a table": any(isinstance(b, Visual) or (isinstance(b, PackTable) and cells_of(b)) for b in placed),
    }
    lacking = [what for what, is_so in has.items() if not is_so]
    return _unless([f"The report is hollow: it lacks {listed(lacking)}."] * bool(lacking), Stage.ASSEMBLE)


@gate("reports-pass-review")
def reports_pass_review(handover: Handover, scope: ReportScope) -> Verdict:
    calls = scope.progress.since_exit
    for critique in (c.output for c in calls if c.by_model and isinstance(c.output, Refused)):
        return Verdict.fail(critique.verdict.remedy, back_to=critique.verdict.back_to or Stage.NARRATE)
    for kind in REVIEWS:
        review = next((c.output for c in calls if c.tool == "check" and c.arguments.get("kind") == kind), None)
        if isinstance(review, Refused):
            return Verdict.fail(review.verdict.remedy, back_to=review.verdict.back_to or Stage.NARRATE)
        if not isinstance(review, Checked):
            return Verdict.fail(f"The {kind} review was not run.", back_to=Stage.QUALITY)
    return Verdict.ok()


@gate("recovery-escalates")
def recovery_escalates(handover: Handover, scope: ReportScope) -> Verdict:
    strategy = scope.progress.strategy
    is_spent = strategy == "freehand" or (strategy == "plain" and not _may_go_freehand(scope))
    return _unless(["Every strategy has been tried."] * is_spent, Stage.RECOVER)


def _may_go_freehand(scope: ReportScope) -> bool:
    """Only a model can, only for HTML, and only if it was the layout or the rendering that failed."""
    progress, policy = scope.progress, scope.library.policy
    is_permitted = policy.commentary and not {"write_code", "run_code"}.intersection(policy.denied_tools)
    is_presentation = progress.format == "html" and progress.failures[-1].back_to in (Stage.ASSEMBLE, Stage.PRESENT)
    return is_permitted and is_presentation and any(call.by_model for call in progress.calls)


@gate("pages-keep-the-host-contract")
def pages_keep_the_host_contract(handover: Handover, scope: ReportScope) -> Verdict:
    from milliner.reports.render import host_faults

    progress = scope.progress
    rendered = progress.rendered
    if not any(call.output is rendered for call in progress.since_exit) or rendered is None:
        return Verdict.fail("Nothing was rendered.", back_to=Stage.PRESENT)
    return _unless(host_faults(rendered.content) if rendered.format == "html" else (), Stage.PRESENT)


@gate("painted-figures-match-the-pack")
def painted_figures_match_the_pack(handover: Handover, scope: ReportScope) -> Verdict:
    from milliner.reports.render import discrepancies

    rendered = scope.progress.rendered
    assert rendered is not None
    return _unless(discrepancies(rendered.content, rendered.pack, scope.evidence, rendered.format), Stage.PRESENT)
