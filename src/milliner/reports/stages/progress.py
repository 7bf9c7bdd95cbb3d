"""How far a report has got: a fold over its calls, shared by its procedure, the built-in planner, tools and gates."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple, TypeVar

from milliner.evidence.answers import Answer
from milliner.evidence.artifacts import Artifact, Grid
from milliner.evidence.collection import Evidence
from milliner.evidence.packs import Finding, Pack, PackOptions, ReportSpec, artifacts_of, why_empty
from milliner.evidence.sentences import Sentence
from milliner.notes import Note, basis
from milliner.registry.definitions import Stage
from milliner.registry.verdicts import Verdict
from milliner.reports.facts import DataRequest, Facts
from milliner.reports.issues import IssuedPack
from milliner.reports.template import ReportTemplate
from milliner.semantic.engine import Engine
from milliner.tools.outputs import Checked, Checkpoint, Composed, Drawn, Found, Output, Refused, Rendered
from milliner.tools.scope import Scope

ORDER = tuple(stage for stage in Stage if stage != Stage.RECOVER)
Strategy = Literal["first", "again", "plain", "freehand"]
"""After one failure the stage is tried again. After two, the template alone is followed, with no model and no charts.
After three, a model may lay out a page itself."""
STRATEGIES: tuple[Strategy, ...] = ("first", "again", "plain", "freehand")
Kind = TypeVar("Kind")


class RecordedCall(NamedTuple):
    tool: str
    arguments: Mapping[str, Any]
    output: Output
    by_model: bool = False


@dataclass(frozen=True)
class Progress:
    template: ReportTemplate
    format: str
    calls: Sequence[RecordedCall] = ()

    def outputs(self, kind: type[Kind]) -> list[Kind]:
        return [call.output for call in self.calls if isinstance(call.output, kind)]

    @cached_property
    def checkpoints(self) -> list[Checkpoint]:
        return self.outputs(Checkpoint)

    @cached_property
    def stage(self) -> Stage:
        """Rule: stages-cannot-be-skipped. Only a passed exit check moves a report on; a failed one starts recovery."""
        exits = [call.output for call in self.calls if is_exit(call)]
        if not exits:
            return Stage.INTAKE
        return exits[-1].next if isinstance(exits[-1], Checkpoint) else Stage.RECOVER

    @property
    def since_exit(self) -> Sequence[RecordedCall]:
        exits = [place for place, call in enumerate(self.calls) if is_exit(call)]
        return self.calls[exits[-1] + 1 :] if exits else self.calls

    @property
    def failures(self) -> list[Verdict]:
        return [call.output.verdict for call in self.calls if is_exit(call) and isinstance(call.output, Refused)]

    @property
    def strategy(self) -> Strategy:
        return STRATEGIES[sum(checkpoint.stage == Stage.RECOVER for checkpoint in self.checkpoints)]

    @property
    def spec(self) -> ReportSpec:
        """Rule: stages-cannot-be-skipped. It is read from intake's checkpoint alone, so recovery cannot move it."""
        spec = next(each.spec for each in self.checkpoints if each.stage == Stage.INTAKE)
        assert spec is not None
        return spec

    @property
    def sections(self) -> Mapping[str, tuple[str, ...]]:
        return next((each.sections for each in reversed(self.checkpoints) if each.sections), {})

    @cached_property
    def evidence(self) -> Evidence:
        return Evidence(artifact for found in self.outputs(Found) for artifact in found.artifacts)

    def facts(self, engine: Engine) -> Facts:
        return Facts(self.template, self.spec, engine, self._result)

    def _result(self, request: DataRequest) -> tuple[Artifact, ...] | str | None:
        output = next((call.output for call in self.calls if call[:2] == request), None)
        if isinstance(output, Refused):
            return output.verdict.remedy
        return output.artifacts if isinstance(output, Found) else None

    @property
    def rendered(self) -> Rendered | None:
        return next(reversed(self.outputs(Rendered)), None)

    @cached_property
    def pack(self) -> Pack:
        """As composed so far. Falling back on the plain strategy starts it afresh."""
        blank = pack = Pack(title=self.spec.title, subtitle=self.spec.subtitle)
        recoveries = 0
        for output in (call.output for call in self.calls):
            if isinstance(output, Composed):
                pack = output.pack
            elif isinstance(output, Drawn):
                others = (visual for visual in pack.visuals if visual.id != output.visual.id)
                pack = pack.model_copy(update={"visuals": (*others, output.visual)})
            elif isinstance(output, Checkpoint) and output.stage == Stage.RECOVER:
                recoveries += 1
                pack = blank if STRATEGIES[recoveries] == "plain" else pack
        return pack

    @cached_property
    def draft(self) -> Answer:
        """The laid-out pack as an answer, so that the same reviews apply."""
        pack = self.pack
        placed = (pack.blocks.get(name) for tab in pack.tabs for name in tab.blocks)
        said = [sentence for block in placed if isinstance(block, Finding) for sentence in block.sentences]
        return Answer(sentences=(*said, *(Sentence(parts=(), artifact=artifact) for artifact in pack.cited)))

    def notes(self) -> Iterator[Note]:
        """Rule: gaps-cannot-be-removed. Those of each stage, of each review and of the evidence that is cited."""
        yield from (note for checkpoint in self.checkpoints for note in checkpoint.gaps.values())
        yield from (note for review in self.outputs(Checked) for note in review.notes)
        for visual in self.pack.visuals:
            if reason := why_empty(visual, self.evidence):
                yield basis("chart-left-out", f"The chart “{visual.title}” is left out: {reason}.")
        if self.strategy == "plain":
            yield basis(
                "plain-version",
                f"This is a plain version, without charts, because the full one failed: {self.failures[-1].rule}.",
            )
        details = {table.detail for table in self.pack.tables}
        charted = {visual.artifact for visual in self.pack.visuals}
        for artifact in self.evidence.with_inputs(name for name in self.pack.cited if name not in details):
            is_history = artifact.id in charted and isinstance(artifact, Grid) and artifact.period != self.spec.period
            yield from (_of_history(note) if is_history else note for note in artifact.notes)


def _of_history(note: Note) -> Note:
    """That a trend's budget or data starts late shows in its chart, and changes no figure of the period."""
    return note.model_copy(update={"level": "basis"}) if note.code == "partial-period" else note


@dataclass(frozen=True, kw_only=True)
class ReportScope(Scope):
    """What a report's tools and gates can reach."""

    progress: Progress
    options: PackOptions
    last_issue: Callable[[], IssuedPack | None]
    """The latest issue of this report, for this period or an earlier one."""

    @property
    def told(self) -> set[str]:
        """A report decomposes more than it tells, so only what its findings drew on counts."""
        return {name for finding in self.progress.pack.findings for name in artifacts_of(finding)}


def is_exit(call: RecordedCall) -> bool:
    """A checkpoint whose arguments did not even fit is only a bad call."""
    if isinstance(call.output, Refused):
        return call.tool == "checkpoint" and call.output.verdict.back_to is not None
    return isinstance(call.output, Checkpoint)
