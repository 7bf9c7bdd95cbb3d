"""Issued packs. A pack is a draft until a named person issues it, and is then kept apart from its run, as it was."""

import base64
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from typing import Any

from milliner.agent.state import Run
from milliner.errors import InvalidInput
from milliner.evidence.artifacts import Artifact, Grid
from milliner.evidence.collection import Evidence
from milliner.evidence.formats import format_amount
from milliner.evidence.packs import Kpi, Pack, PackTable, ReportSpec, cells_of
from milliner.frozen import Frozen
from milliner.notes import Note, basis
from milliner.registry.access import Access
from milliner.reports.commentary.checking import DISAGREES
from milliner.reports.facts import STANDING_TOOLS
from milliner.reports.files import file_name, period_stamp, verified
from milliner.semantic.calendars import Period
from milliner.semantic.catalog import Unit
from milliner.semantic.session import shown_source
from milliner.store.records import Records
from milliner.store.tenancy import Tenant
from milliner.tools.outputs import Checkpoint, Found

COMPARING_TOOL = "compare_with_issue"
LONGEST_NAME = 100


class Issue(Frozen):
    run: str
    title: str
    company: str | None
    period: Period
    number: int
    """It counts the issues of one report for one period."""
    by: str
    at: datetime
    access: Access
    sources: tuple[str, ...]
    scope: str
    """Its outcome, audience and filters, which an issue must share with a draft to be compared with it."""

    @property
    def signature(self) -> str:
        return f"issued by {self.by} on {format_amount(self.at.date(), Unit(kind='date'))}"

    def is_of_the_same_report(self, other: "Issue") -> bool:
        """A company goes by its name if both have one, and otherwise by where its data is."""
        if (self.scope, self.access) != (other.scope, other.access):
            return False
        if self.company and other.company:
            return self.company.casefold() == other.company.casefold()
        return self.sources == other.sources

    def file_name(self, format: str) -> str:
        return file_name((self.company, self.title, period_stamp(self.period), f"issue {self.number}"), format)


class IssuedCall(Frozen):
    """How to get one of an issued pack's results again."""

    tool: str
    arguments: Mapping[str, Any]
    artifact: str


class IssuedPack(Frozen):
    issue: Issue
    pack: Pack
    artifacts: tuple[Artifact, ...]
    calls: tuple[IssuedCall, ...]
    """Those behind its KPIs and tables."""

    @property
    def evidence(self) -> Evidence:
        return Evidence(self.artifacts)


class Issues:
    def __init__(self, tenant: Tenant) -> None:
        self._database = tenant.database
        self._issues, self._packs, self._files = (
            Records(tenant, k) for k in ("issues", "issued packs", "issued files")
        )

    def all(self) -> list[Issue]:
        """The latest first."""
        return [Issue.model_validate(stored) for stored in reversed(self._issues.all().values())]

    def of_run(self, run_id: str) -> Issue | None:
        stored = self._issues.get(run_id)
        return Issue.model_validate(stored) if stored else None

    def before(self, run: Run) -> IssuedPack | None:
        """The issue that a draft is compared with. One made since the run began does not count, so a replay agrees."""
        draft = _unissued(run)
        earlier = [each for each in self._alike(draft) if each.period.end <= draft.period.end and each.at < draft.at]
        latest = max(earlier, key=lambda issue: (issue.period.end, issue.at), default=None)
        return self._pack(latest) if latest else None

    def issue(self, run: Run, by: str, accept: bool = False) -> Issue:
        """With `accept`, figures in the commentary that disagree with the books are let through, and said to be."""
        by, rendered = " ".join(by.split()), run.rendered
        if not 0 < len(by) <= LONGEST_NAME:
            raise InvalidInput("A pack is issued by a named person. Give your name.")
        if run.status != "answered" or rendered is None:
            raise InvalidInput(f"Run {run.id} is not a finished pack, so it cannot be issued.")
        if (faults := [note.text for note in rendered.pack.notes if note.code == DISAGREES]) and not accept:
            raise InvalidInput(f"{' '.join(faults)} Correct the commentary, or accept the difference, and issue again.")
        with self._database.transaction():
            issue = self._next_issue(run, by)
            notes = tuple(_accepted(note, by) if note.code == DISAGREES else note for note in rendered.pack.notes)
            pack = rendered.pack.model_copy(
                update={"status": f"Issue {issue.number}, {issue.signature}", "notes": notes}
            )
            cited = run.evidence.with_inputs(pack.cited)
            kept = IssuedPack(issue=issue, pack=pack, artifacts=cited, calls=tuple(_calls_behind(pack, run)))
            self._issues.put(run.id, issue.model_dump(mode="json"))
            self._packs.put(run.id, kept.model_dump_json())
            self.file(issue, rendered.format)
        return issue

    def file(self, issue: Issue, format: str) -> bytes:
        """Each format is rendered once, so that it has the same bytes ever after."""
        name = f"{issue.run}.{format}"
        if stored := self._files.get(name):
            return base64.b64decode(stored)
        kept = self._pack(issue)
        content = verified(kept.pack, kept.evidence, format)
        self._files.put(name, base64.b64encode(content).decode())
        return content

    def _next_issue(self, run: Run, by: str) -> Issue:
        if done := self.of_run(run.id):
            raise InvalidInput(f"This pack was already {done.signature}. To reissue it, build a new draft.")
        draft = _unissued(run)
        earlier = [each for each in self._alike(draft) if each.period.dates == draft.period.dates]
        if earlier and earlier[0].at > draft.at:
            raise InvalidInput(
                f"The pack for {draft.period.label} was {earlier[0].signature}, after this draft was built. "
                "Build a new draft, so that it lists what has changed."
            )
        return draft.model_copy(update={"number": len(earlier) + 1, "by": by, "at": datetime.now(UTC)})

    def _alike(self, draft: Issue) -> list[Issue]:
        return [issue for issue in self.all() if issue.is_of_the_same_report(draft)]

    def _pack(self, issue: Issue) -> IssuedPack:
        return IssuedPack.model_validate_json(self._packs.get(issue.run))


def changes_of(run: Run) -> Grid | None:
    """The figures that differ from the last issue's, or None if there was no issue to compare with."""
    outputs = (step.output for step in run.steps if step.action and step.action.tool == COMPARING_TOOL)
    found = (artifact for output in outputs if isinstance(output, Found) for artifact in output.artifacts)
    return next((artifact for artifact in found if isinstance(artifact, Grid)), None)


def _unissued(run: Run) -> Issue:
    """As of when it was begun."""
    checkpoints = (step.output for step in run.steps if isinstance(step.output, Checkpoint))
    spec: ReportSpec = next(each.spec for each in checkpoints if each.spec)
    request, subject = run.admitted.request, spec.model_dump_json(include={"title", "audience", "filters", "has"})
    return Issue(
        run=run.id,
        title=spec.title,
        company=spec.company,
        period=spec.period,
        number=0,
        by="",
        at=run.admitted.at,
        access=request.access,
        sources=tuple(sorted(map(shown_source, _lasting(request.sources)))),
        scope=f"{run.admitted.outcome} {subject}",
    )


def _lasting(sources: Sequence[str]) -> Sequence[str]:
    """A corrected export that is uploaded beside a folder does not make it another company's."""
    return [source for source in sources if not source.startswith("upload://")] or sources


def _accepted(note: Note, by: str) -> Note:
    return basis("commentary-accepted", f"{note.text} {by} issued it as written.", **note.fields)


def _calls_behind(pack: Pack, run: Run) -> Iterator[IssuedCall]:
    blocks = (pack.blocks.get(name) for tab in pack.tabs for name in tab.blocks)
    shown = {cell.artifact for block in blocks if isinstance(block, Kpi | PackTable) for cell in cells_of(block)}
    for step in run.steps:
        found = step.output.artifacts[:1] if isinstance(step.output, Found) else ()
        if step.action and step.action.tool in STANDING_TOOLS and found and found[0].id in shown:
            yield IssuedCall(tool=step.action.tool, arguments=step.action.arguments, artifact=found[0].id)
