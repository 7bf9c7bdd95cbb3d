"""Earlier runs, as far as one user may see them."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Generic, TypeVar

from milliner.agent.events import decode
from milliner.agent.state import Run, fold, load_run
from milliner.errors import InvalidInput, MillinerError
from milliner.server.auth.users import Caller
from milliner.server.conversations import conversation_of
from milliner.server.errors import NotFound
from milliner.server.services.runs import RunService, is_report
from milliner.server.views import RunPage, RunStatus, RunSummary, summary_of
from milliner.store.journal import Journal
from milliner.store.tenancy import Tenant
from milliner.tools import REPORT_TOOLS

MOST_SCANNED = 2000
"""How many runs one page may look at, however few of them it can show."""
Listed = TypeVar("Listed")


@dataclass(frozen=True)
class HistoryPage(Generic[Listed]):
    entries: list[Listed]
    next: str | None


@dataclass(frozen=True)
class ConversationSummary:
    run_id: str
    """Its latest run, or the one that a search found."""
    title: str
    latest: str | None
    """That run's question, unless it is the title."""
    questions: int
    status: RunStatus
    user: str
    at: datetime


def runs(service: RunService, limit: int, before: str | None, *, mine: bool, packs: bool) -> RunPage:
    def summary(tenant: Tenant, _: Caller, start: Run) -> RunSummary | None:
        if packs and not orders_a_report(start):
            return None
        run = load_run(Journal(tenant), start.id)
        return summary_of(run) if is_report(run) or not packs else None

    page = scan(service, summary, limit, before, mine=mine)
    return RunPage(runs=tuple(page.entries), next=page.next)


def conversations(
    service: RunService, limit: int, before: str | None = None, *, mine: bool = False, search: str = ""
) -> HistoryPage[ConversationSummary]:
    """With `search`, those in which one question has all its words."""
    words, listed = search.casefold().split(), set()

    def summary(tenant: Tenant, caller: Caller, start: Run) -> ConversationSummary | None:
        request, journal = start.admitted.request, Journal(tenant)
        if request.parent or request.outcome == "pack" or not all(word in request.text.casefold() for word in words):
            return None
        ids = conversation_of(tenant, start)
        if ids[-1] in listed or not (words or ids[-1] == start.id):
            return None
        listed.add(ids[-1])
        first = _start_of(journal, ids[0]).admitted.request
        title = first.text if caller.sees(first) else request.text
        latest, status = None if title == request.text else request.text, load_run(journal, start.id).status
        return ConversationSummary(start.id, title, latest, len(ids), status, request.user, start.admitted.at)

    return scan(service, summary, limit, before, mine=mine)


def scan(
    service: RunService,
    describe: Callable[[Tenant, Caller, Run], Listed | None],
    limit: int,
    before: str | None = None,
    *,
    mine: bool = False,
) -> HistoryPage[Listed]:
    """Newest first. `describe` gets only a run's first event, which is cheap to read and rules most runs out."""
    with service.open() as (tenant, caller):
        journal, sources, found = Journal(tenant), service.sources(tenant), []
        try:
            ids = journal.run_ids(MOST_SCANNED + 1, user=caller.user.name if mine else None, before=before)
        except InvalidInput as error:
            raise NotFound("There is no such run to page from.") from error
        for place, run_id in enumerate(ids, 1):
            try:
                start = _start_of(journal, run_id)
                is_shown = caller.sees(start.admitted.request) and sources.holds(start.admitted.request.sources)
                entry = describe(tenant, caller, start) if is_shown else None
            except MillinerError:  # It was erased, or is damaged.
                entry = None
            found += [entry] if entry else []
            if place < len(ids) and (len(found) == limit or place == MOST_SCANNED):
                return HistoryPage(found, run_id)
    return HistoryPage(found, None)


def orders_a_report(run: Run) -> bool:
    return bool(REPORT_TOOLS.intersection(run.admitted.tools))


def _start_of(journal: Journal, run_id: str) -> Run:
    return fold(run_id, [decode(journal.first(run_id))])
