"""Starts runs, and takes them up again after a pause or a crash."""

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass

from milliner.agent.events import Replied, Request, encode
from milliner.agent.loop import Watcher, drive
from milliner.agent.state import Run, load_run
from milliner.datasets.decision_log import DecisionLog
from milliner.errors import InvalidInput
from milliner.registry.definitions import Library
from milliner.runs.admission import admit, check_length, context_of, pinned_library
from milliner.runs.output_files import publish
from milliner.runs.remember import distil
from milliner.store.journal import Journal, RunTaken
from milliner.store.tenancy import Tenant

AGREEMENTS = ("yes", "y", "ok")


@dataclass(frozen=True)
class Runner:
    tenant: Tenant
    watch: Watcher = lambda run: None
    """Called after each event is safely stored."""
    attend: Callable[[Sequence[Run]], None] | None = None
    """Has a run's children worked on, and waits for them. By default they get threads of this process."""

    def start(self, request: Request) -> Run:
        run, library = admit(request, self.tenant)
        self.watch(run)
        return self._drive(run, library)

    def admit(self, request: Request) -> Run:
        """Journal a request for `resume` to work on, in this process or another."""
        return admit(request, self.tenant)[0]

    def reply(self, run_id: str, text: str) -> Run:
        run = self.note_reply(run_id, text)
        return self._drive(run, pinned_library(run, self.tenant))

    def note_reply(self, run_id: str, text: str) -> Run:
        check_length(text)
        run = self.load(run_id)
        if run.awaited is None:
            raise InvalidInput(f"Run {run_id} is not waiting for a reply. See it with: milliner runs show {run_id}")
        replied = Replied(text=_option(text, run.awaited.options))
        answered, request = run.after(replied), run.admitted.request
        with self.tenant.database.transaction():
            Journal(self.tenant).append(run.id, run.length, encode(replied))
            for decision in answered.decisions.all[len(run.decisions.all) :]:
                DecisionLog(self.tenant).set(decision, by=request.user, user=None if request.decides else request.user)
        return answered

    def resume(self, run_id: str) -> Run:
        run = self.load(run_id)
        if run.awaited or run.is_cancelled or run.answer:
            publish(run)
            return run
        return self._drive(run, pinned_library(run, self.tenant))

    def load(self, run_id: str) -> Run:
        return load_run(Journal(self.tenant), run_id)

    def _drive(self, run: Run, library: Library) -> Run:
        context = context_of(run, library, self.tenant)
        try:
            with closing(context.session):
                while (run := run if run.handoff else drive(run, context, self.watch)).handoff:
                    run = self._carry_out(run, library)
        except RunTaken:
            if not (run := self.load(run.id)).is_cancelled:
                raise
            self.watch(run)
            return run
        if run.admitted.request.parent is None:
            distil(run, context.agent, self.tenant)
        publish(run)
        return run

    def _carry_out(self, run: Run, library: Library) -> Run:
        from milliner.runs.children import carry_out

        run = carry_out(run, library, self.tenant, self.attend or self._attend_here)
        self.watch(run)
        return run

    def _attend_here(self, children: Sequence[Run]) -> None:
        from milliner.runs.fan_out import in_threads

        ids = [child.id for child in children]
        in_threads(ids, self.tenant, self.watch, lambda tenant, watch, run_id: Runner(tenant, watch).resume(run_id))


def _option(reply: str, options: tuple[str, ...]) -> str:
    """An option may be given by its words or its number, and a lone one by agreeing."""
    spellings = {str(number): option for number, option in enumerate(options, 1)}
    spellings |= dict.fromkeys(AGREEMENTS, options[0]) if len(options) == 1 else {}
    spellings |= {option.casefold(): option for option in options} | {option: option for option in options}
    said = reply.strip()
    return spellings.get(said) or spellings.get(said.casefold(), said)
