"""Tries a proposal or a lesson on past runs and on known answers, apart from the store, for its reviewer."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from milliner.agent.state import load_run
from milliner.errors import MillinerError
from milliner.evals.cases import Case, case_of, read_cases
from milliner.evals.evaluation import evaluate, tally, told_comparison
from milliner.evals.regression import first_difference
from milliner.evals.scoring import Configuration
from milliner.evals.scratch_store import overlay_of
from milliner.learning.approval import overlay_with
from milliner.memory.canaries import cases_of, trials_of
from milliner.memory.lessons import Lesson, keep
from milliner.memory.similarity import mentions
from milliner.registry.files import overlaid
from milliner.registry.proposals import Proposal
from milliner.runs.requests import tenant_sources
from milliner.store.journal import Journal
from milliner.store.tenancy import Tenant
from milliner.store.versions import Document

MOST_OWN_RUNS, MOST_ACCEPTED_RUNS = 3, 10


@dataclass(frozen=True)
class DryRun:
    tenant: Tenant
    suite: Path | None = None
    """In place of the latest accepted runs."""
    model: str | None = None
    tool_calls: bool = True

    def of_proposal(self, proposal: Proposal) -> Iterator[str]:
        try:
            changed = overlay_with(proposal, self.tenant)
        except MillinerError as error:
            yield f"It cannot be tried as it stands. {error}"
            return
        yield from self._replays(proposal.runs, changed)
        yield from self._evaluation(lambda plain: replace(plain, overlay=changed))

    def of_lesson(self, lesson: Lesson) -> Iterator[str]:
        """As if it reached everyone. A replay keeps a run's own lessons, so there a term is the organisation's."""

        def furnish(tenant: Tenant) -> None:
            keep(tenant, lesson.having(scope="workspace", user="", status="active", key=tenant.key.id))

        trials = list(trials_of(self.tenant, lesson))
        for name, arm in () if lesson.changes_meaning else (("with", True), ("without", False)):
            troubles = [trial.troubles for trial in trials if trial.applied is arm]
            yield f"Canary runs {name} it: {len(troubles)}, with {sum(troubles)} refusals, retries or clarifications."
        runs = [trial.id for trial in trials if trial.applied]
        runs += [case.id for case in cases_of(self.tenant) if lesson.mean and mentions(case.question, lesson.say)]
        term = {"organisation/tenant": {"terms": {lesson.say: lesson.mean}}} if lesson.kind == "term" else {}
        yield from self._replays(runs, overlaid(self._overlay, term))
        yield from self._evaluation(lambda plain: replace(plain, furnish=furnish))

    @property
    def _overlay(self) -> Document:
        return overlay_of(self.tenant)

    @property
    def _accepted(self) -> list[str]:
        return [case.id for case in cases_of(self.tenant)][-MOST_ACCEPTED_RUNS:]

    def _replays(self, own: Sequence[str], changed: Document) -> Iterator[str]:
        run_ids = list(dict.fromkeys((*own[-MOST_OWN_RUNS:], *self._accepted)))
        notes = [f"  Run {run_id} {note}" for run_id in run_ids if (note := self._replay(run_id, changed))]
        yield f"Replay: {len(run_ids) - len(notes)} of {len(run_ids)} runs go the same way with it."
        yield from notes

    def _replay(self, run_id: str, changed: Document) -> str | None:
        try:
            difference = first_difference(run_id, self.tenant, changed)
            if difference and difference == first_difference(run_id, self.tenant, self._overlay):
                return f"differs today even without it. {difference}"
        except MillinerError as error:
            return f"cannot be replayed. {error}"
        return f"differs. {difference}" if difference else None

    def _evaluation(self, changed: Callable[[Configuration], Configuration]) -> Iterator[str]:
        sources = tuple(tenant_sources(self.tenant).all().values())
        plain = Configuration(self._overlay, sources, self.model, self.tool_calls)
        cases = read_cases(self.suite) if self.suite else list(self._accepted_cases())
        if not cases:
            yield "Evaluation: none, since no run has been accepted. Pass --cases FILE."
        elif plain.pins_a_model and not (self.suite or self.model):
            yield "Evaluation: none, since it would call the pinned model. Ask for it with --cases FILE or --model ID."
        else:
            before = evaluate(cases, plain)
            after = evaluate(cases, changed(plain), against=before)
            assert after.comparison
            yield f"Evaluation with {after.reasoner or 'no reasoner'}. Without it: {tally(before)}."
            yield f"With it: {tally(after)}."
            yield from told_comparison(after.comparison)

    def _accepted_cases(self) -> Iterator[Case]:
        """These are never written out, so they can keep a database's password."""
        for run_id in self._accepted:
            with suppress(MillinerError):
                run = load_run(Journal(self.tenant), run_id)
                yield case_of(run, self.tenant).model_copy(update={"data": run.admitted.request.sources})
