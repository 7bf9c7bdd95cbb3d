"""Runs today's definitions and sources against a record, as far as the first difference. No model is asked."""

from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import zip_longest
from pathlib import Path

from milliner.agent.context import RunContext
from milliner.agent.events import Admitted, Decided, Delivered, Event, Executed, Failed, decode
from milliner.agent.loop import next_event
from milliner.agent.state import Run
from milliner.errors import MillinerError
from milliner.evals.diff import facets_of, fingerprints
from milliner.evals.scratch_store import scratch_home, scratch_tenant
from milliner.memory.recall import choose, open_memories
from milliner.reasoners.interface import Brief, NextAction, WindowFull
from milliner.registry.definitions import Library
from milliner.registry.registry import Registry
from milliner.runs.admission import admit, context_of
from milliner.runs.recall import asking_of
from milliner.runs.requests import catalog_text
from milliner.store.journal import Journal
from milliner.store.tenancy import Tenant
from milliner.store.versions import Document

NOTHING = "nothing more"
LONGEST = 300


@dataclass(frozen=True)
class Difference:
    where: str
    then: str
    now: str
    changed_sources: tuple[str, ...] = ()

    def __str__(self) -> str:
        changed = f" The data has changed: {', '.join(self.changed_sources)}." * bool(self.changed_sources)
        return f"{self.where}. Then: {self.then[:LONGEST].rstrip('.')}. Now: {self.now[:LONGEST].rstrip('.')}.{changed}"


@dataclass(frozen=True)
class Recording:
    """Stands in for the model, with what it decided at this point of the record."""

    event: Event

    def decide(self, brief: Brief) -> NextAction:
        if not (isinstance(self.event, Decided) and self.event.actor == "model"):
            return NextAction(reasoner="a model", action=None, fault="The model is asked.")
        if self.event.overflowed:
            raise WindowFull("The brief does not fit.")
        return self.event.decision


def first_difference(run_id: str, tenant: Tenant, overlay: Document, catalog: Path | None = None) -> Difference | None:
    """The run keeps its own user, access, date, memories and replies. Nothing is written to the tenant's store."""
    recorded, *events = map(decode, Journal(tenant).read(run_id))
    assert isinstance(recorded, Admitted)
    with scratch_home() as home, scratch_tenant(home, "replay", overlay) as scratch:
        admitted, library = _admit_again(recorded, tenant, scratch, catalog)
        if admitted.outcome != recorded.outcome:
            return Difference("Routing", recorded.outcome, f"{admitted.outcome}, because {admitted.routed_by}")
        run = Run(run_id, admitted)
        differences = _differences(run, events, library, tenant, scratch)
        with closing(differences):
            return next(differences, None)


def _admit_again(recorded: Admitted, tenant: Tenant, scratch: Tenant, catalog: Path | None) -> tuple[Admitted, Library]:
    library = Registry(scratch).current()[0]
    request, organisation = recorded.request, library.organisation
    terms = choose(asking_of(request, scratch), library.agents[recorded.agent], organisation).terms
    recall = recorded.recall.model_copy(update={"terms": terms})
    today = {
        "text": open_memories(recall, asking_of(request, tenant), organisation).reworded,
        "catalog": catalog_text(catalog, request.sources) or request.catalog,
        "format": request.format or Path(request.out or ".html").suffix[1:].lower() or "html",
        "out": None,
        "folder": None,
    }
    fresh = admit(request.model_copy(update=today), scratch)[0].admitted
    kept = {"request": fresh.request.model_copy(update={"text": request.text}), "recall": recall}
    return fresh.model_copy(update={**kept, "models": recorded.models}), library


def _differences(
    run: Run, events: list[Event], library: Library, tenant: Tenant, scratch: Tenant
) -> Generator[Difference, None, None]:
    """A failure, such as a provider that was down, is no part of what the definitions decide."""
    context: RunContext | None = None
    try:
        for then in (event for event in events if not isinstance(event, Failed)):
            if not isinstance(then, Decided | Executed | Delivered):
                run = run.after(then)
                if context:  # A reply may settle how the files are read.
                    context.session.close()
                context = None
                continue
            context = context or replace(context_of(run, library, tenant), tenant=scratch)
            now = _next(run, replace(context, model=Recording(then) if run.admitted.models else None))
            if difference := _compared(then, now, run):
                yield difference
            run = run.after(now)
    finally:
        if context:
            context.session.close()


def _next(run: Run, context: RunContext) -> Event:
    try:
        return next_event(run, context)
    except MillinerError as error:
        return Failed(message=str(error))


def _compared(then: Event, now: Event, run: Run) -> Difference | None:
    for before, after in zip_longest(facets_of(then), facets_of(now), fillvalue=NOTHING):
        if before != after:
            where = f"Step {len(run.steps)} ({run.pending.tool})" if run.pending else f"Step {len(run.steps) + 1}"
            was, is_now = fingerprints(then), fingerprints(now)
            changed = tuple(origin for origin in was if is_now.get(origin, was[origin]) != was[origin])
            return Difference("Delivery" if isinstance(then, Delivered) else where, before, after, changed)
    return None
