"""What the built-in planner does in each stage of a report. Each ends by asking for its exit check."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from milliner.evidence.artifacts import Grid
from milliner.evidence.claims.statuses import SOUND
from milliner.evidence.formats import listed
from milliner.evidence.packs import Visual, why_empty
from milliner.notes import Note, basis, texts, warning
from milliner.reasoners.dialogue import Stuck
from milliner.reasoners.interface import Brief, NextAction
from milliner.reasoners.scripts import BuiltInPlanner, Job, Script, call, decline, fields
from milliner.registry.definitions import Stage
from milliner.reports.arrangement import MODEL_TAB
from milliner.reports.contents import Spec
from milliner.reports.draft import SectionDraft, blocks_of, draft, draft_section, tabs_of
from milliner.reports.facts import STANDING_TOOLS, DataRequest, Facts
from milliner.reports.specs import FindingSpec, KpiSpec, TableSpec, TabSpec, VisualSpec
from milliner.reports.stages.intake import ReportRequest, intake
from milliner.reports.stages.progress import Progress, RecordedCall
from milliner.semantic.query import Query
from milliner.tools.outputs import Drawn, Found, Refused

SPLIT = ("metrics", "dimensions")
CONTENTS = {KpiSpec: "kpis", FindingSpec: "findings", TableSpec: "tables"}


class Reporter:
    """The reasoner that plays one script for each visit to a stage."""

    def __init__(self, job: Job, order: ReportRequest) -> None:
        self._job, self._order = job, order
        self._visits: dict[int, BuiltInPlanner] = {}

    def decide(self, brief: Brief) -> NextAction:
        calls = [RecordedCall(each.action.tool, each.action.arguments, each.output) for each in brief.attempts]
        start = len(calls) - len(Progress(self._order.template, self._order.format, calls).since_exit)
        if start not in self._visits:
            progress = Progress(self._order.template, self._order.format, calls[:start])
            self._visits[start] = BuiltInPlanner(lambda job: self._script(progress), self._job)
        return self._visits[start].decide(Brief(request=brief.request, attempts=brief.attempts[start:]))

    def _script(self, progress: Progress) -> Script[None]:
        try:
            if progress.stage == Stage.INTAKE:
                yield from intake(self._job, self._order)
            else:
                yield from STAGES[progress.stage](StageVisit(self._job, progress))
        except Stuck as stuck:
            yield decline(str(stuck), stuck.cause)


@dataclass
class StageVisit:
    """One visit to a stage."""

    job: Job
    progress: Progress
    scanned: list[dict[str, Any]] = field(default_factory=list)

    @property
    def facts(self) -> Facts:
        return self.progress.facts(self.job.session.engine)

    def fetch(self, tools: Sequence[str] | None) -> Script[dict[str, SectionDraft]]:
        """Only the first request is sure: those after it may be fallbacks that its result makes needless."""
        shown: set[object] = set()
        for name in self.facts.audience.sections:
            while True:
                facts = replace(self.facts, shown=set(shown))
                wanted = draft_section(name, facts).wanted
                request = next((each for each in wanted if tools is None or each.tool in tools), None)
                if request is None:
                    break
                self._prefetch(request)
                made = RecordedCall(*request, (yield call(request.tool, **request.arguments)).output)
                self.progress = replace(self.progress, calls=[*self.progress.calls, made])
            shown = facts.shown
        return draft(self.facts)

    def _prefetch(self, request: DataRequest) -> None:
        """The splits of the same rows, in any section, share one scan, from which each call is then answered."""
        rows = {key: value for key, value in request.arguments.items() if key not in SPLIT}
        if request.tool != "query" or "dimensions" not in request.arguments or rows in self.scanned:
            return
        self.scanned.append(rows)
        wanted = (each for section in draft(self.facts).values() for each in section.wanted if each.tool == "query")
        alike = (each for each in wanted if each.arguments == rows | _split_of(each))
        self.job.session.engine.run_all([Query.model_validate(each.arguments) for each in alike])

    def exit(self, **notes: Any) -> NextAction:
        """What the stage before concluded is handed on, since the next may be told nothing else."""
        kept = self.progress.checkpoints[-1].model_dump(include={"conclusions", "artifacts"})
        return call("checkpoint", **kept | notes)


def _split_of(request: DataRequest) -> dict[str, Any]:
    return {key: request.arguments.get(key) for key in SPLIT}


def discovery(work: StageVisit) -> Script[None]:
    """A late source matters here if it misses the period. If it stops within it, the queries say so."""
    output = (yield call("describe_data", sources=True)).output
    found = output.artifacts if isinstance(output, Found) else ()
    lines = [line for grid in found if isinstance(grid, Grid) for line in grid.lines]
    period = work.progress.spec.period
    troubled = (line for line in lines if line.members[1] != SOUND)
    relevant = (line for line in troubled if line.members[1] != "stale" or str(line.amounts[1]) < str(period.start))
    gaps = {str(line.members[0]): warning("source-status", "{} is {}: {}".format(*line.members)) for line in relevant}
    yield work.exit(gaps=gaps, suspicions=texts(gaps.values())[:12])


def plan(work: StageVisit) -> Script[None]:
    facts = work.facts
    drafted, sections = draft(facts), work.progress.template.sections
    lacking = [
        name
        for name, each in drafted.items()
        if sections[name].about and facts.applies(sections[name]) and not each.has_material
    ]
    planned = {name: () for name, each in drafted.items() if each.has_material}
    noted = {
        name: basis("section-left-out", " ".join(texts(drafted[name].content.notes)))
        for name in lacking
        if drafted[name].content.notes
    }
    gap = basis(
        "section-left-out",
        f"The data has nothing for {listed([sections[name].about for name in lacking if name not in noted], 'or')}.",
    )
    yield work.exit(sections=planned, gaps=dict.fromkeys(lacking, gap) | noted)


def extract(work: StageVisit) -> Script[None]:
    drafted = yield from work.fetch(STANDING_TOOLS)
    planned = {name: drafted[name] for name in work.progress.sections}
    failed = {name: each for name, each in planned.items() if each.refusals and not each.used}
    gaps = {name: _why_left_out(name, each, work) for name, each in failed.items()}
    headline = [artifact for block in blocks_of(drafted) if isinstance(block, KpiSpec) for artifact in block.artifacts]
    used = {name: each.used for name, each in planned.items() if each.used}
    yield work.exit(sections=used, gaps=gaps, artifacts=list(dict.fromkeys(headline)))


def derive(work: StageVisit) -> Script[None]:
    yield from work.fetch(None)
    yield work.exit()


def narrate(work: StageVisit) -> Script[None]:
    """If the whole is refused, each block is tried alone, so that one cannot sink the rest."""
    blocks = [block for block in blocks_of(draft(work.facts)) if not isinstance(block, VisualSpec)]
    if isinstance((yield _composing(blocks)).output, Refused):
        for block in blocks:
            yield _composing([block])
    yield work.exit()


def _composing(blocks: Sequence[Spec]) -> NextAction:
    of_kind: dict[str, Any] = {
        name: [fields(_afresh(b)) for b in blocks if isinstance(b, kind)] for kind, name in CONTENTS.items()
    }
    return call("compose_pack", **of_kind)


def _afresh(block: Spec) -> Spec:
    return block.model_copy(update={"replace": True}) if isinstance(block, FindingSpec) else block


def assemble(work: StageVisit) -> Script[None]:
    facts, evidence = work.facts, work.progress.evidence
    drafted, held = draft(facts), work.progress.pack.blocks
    wanted = [spec for spec in blocks_of(drafted) if isinstance(spec, VisualSpec)]
    for spec in wanted if work.progress.strategy != "plain" else ():
        if isinstance(drawn := (yield call("render_visual", **fields(spec))).output, Drawn):
            held[spec.id] = drawn.visual
    tabs = list(tabs_of(drafted, facts))
    placed = {name for tab in tabs for name in tab.blocks}
    tabs.append(TabSpec(title=MODEL_TAB, blocks=[name for name in held if name not in placed]))
    if isinstance((yield _laying_out(tabs, set(held))).output, Refused):
        charts = [block for block in held.values() if isinstance(block, Visual)]
        yield _laying_out(tabs, set(held) - {chart.id for chart in charts if why_empty(chart, evidence)})
    yield work.exit()


def _laying_out(tabs: Sequence[TabSpec], shown: set[str]) -> NextAction:
    kept = (tab.model_copy(update={"blocks": tuple(name for name in tab.blocks if name in shown)}) for tab in tabs)
    return call("propose_layout", tabs=[fields(tab) for tab in kept if tab.blocks])


def quality(work: StageVisit) -> Script[None]:
    for kind in ("consistency", "output"):
        yield call("check", kind=kind)
    yield work.exit(gaps=dict(_shortfalls(work)))


def _shortfalls(work: StageVisit) -> Iterator[tuple[str, Note]]:
    held, sections = work.progress.pack.blocks, work.progress.template.sections
    for name, each in draft(work.facts).items():
        yield from ((f"{name} {number}", gap) for number, gap in enumerate(each.content.notes, 1))
        if name in work.progress.sections and sections[name].about and not (each.content.blocks or each.content.notes):
            yield name, _why_left_out(name, each, work)
        for block in each.content.blocks if work.progress.strategy != "plain" else ():
            if block.id not in held:
                yield (
                    block.id,
                    basis(
                        "block-left-out",
                        f"“{getattr(block, 'title', '') or block.id}” is left out: it could not be built.",
                    ),
                )


def _why_left_out(name: str, drafted: SectionDraft, work: StageVisit) -> Note:
    section = work.progress.template.sections[name]
    reason = drafted.refusals[-1] if drafted.refusals else "There is too little data for it."
    return basis("section-left-out", f"This report goes without {section.about or section.title or name}. {reason}")


def present(work: StageVisit) -> Script[None]:
    if work.progress.strategy != "freehand":
        yield call("compose_presentation")
    yield work.exit()


def move_on(work: StageVisit) -> Script[None]:
    """In verify and recover, the exit check is all the work."""
    yield work.exit()


STAGES: Mapping[Stage, Callable[[StageVisit], Script[None]]] = {
    Stage.DISCOVERY: discovery,
    Stage.PLAN: plan,
    Stage.EXTRACT: extract,
    Stage.DERIVE: derive,
    Stage.NARRATE: narrate,
    Stage.ASSEMBLE: assemble,
    Stage.QUALITY: quality,
    Stage.RECOVER: move_on,
    Stage.PRESENT: present,
    Stage.VERIFY: move_on,
}
