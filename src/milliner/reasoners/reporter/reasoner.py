"""Plays one script for each visit to a stage."""

from milliner.reasoners.dialogue import Stuck
from milliner.reasoners.interface import Brief, NextAction
from milliner.reasoners.reporter.intake import ReportRequest, intake
from milliner.reasoners.reporter.stages import STAGES, StageVisit
from milliner.reasoners.scripts import BuiltInPlanner, Job, Script, decline
from milliner.registry.definitions import Stage
from milliner.tools.progress import Progress, RecordedCall


class Reporter:
    def __init__(self, job: Job, order: ReportRequest) -> None:
        self._job, self._order = job, order
        self._visits: dict[int, BuiltInPlanner] = {}

    def decide(self, brief: Brief) -> NextAction:
        calls = [RecordedCall(each.action.tool, each.action.arguments, each.output) for each in brief.attempts]
        start = len(calls) - len(Progress(self._order.matrix, self._order.format, calls).since_exit)
        if start not in self._visits:
            progress = Progress(self._order.matrix, self._order.format, calls[:start])
            self._visits[start] = BuiltInPlanner(lambda job: self._script(progress), self._job)
        return self._visits[start].decide(Brief(request=brief.request, attempts=brief.attempts[start:]))

    def _script(self, progress: Progress) -> Script[None]:
        if progress.stage != Stage.INTAKE:
            yield from STAGES[progress.stage](StageVisit(self._job, progress))
        else:
            try:
                yield from intake(self._job, self._order)
            except Stuck as stuck:
                yield decline(str(stuck))
