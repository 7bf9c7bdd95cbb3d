"""What one user can do with runs. The API and the pages both come here, and each call asks the policy afresh."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from typing import Any

from milliner.agent.events import Request, decode
from milliner.agent.state import Run, fold, load_run
from milliner.errors import InvalidInput, MillinerError
from milliner.runs.requests import PACK_REQUEST, prepare, tenant_sources
from milliner.runs.runner import Runner
from milliner.server.auth.policy import Action
from milliner.server.auth.tokens import Identity
from milliner.server.auth.users import Caller, caller_named
from milliner.server.errors import Conflict, Forbidden, NotFound
from milliner.server.limits import Places, Spend
from milliner.server.views import RunPage, summary_of
from milliner.server.workers.queue import Dispatcher
from milliner.server.workers.supervision import authorise
from milliner.store.home import open_tenant
from milliner.store.journal import Journal
from milliner.store.records import Records
from milliner.store.tenancy import Tenant
from milliner.store.versions import digest_of
from milliner.tools import REPORT_TOOLS
from milliner.workflows.tree import Branch, tree_of

MOST_SCANNED = 2000
"""How many runs one page may look at, however few of them it can show."""


@dataclass(frozen=True)
class RunService:
    identity: Identity
    dispatcher: Dispatcher
    model: str | None = None

    @contextmanager
    def open(self, action: Action | None = None) -> Iterator[tuple[Tenant, Caller]]:
        with open_tenant(self.identity.tenant) as tenant:
            caller = caller_named(tenant, self.identity.user)
            if action:
                caller.require(action)
            yield tenant, caller

    def ask(self, question: str, today: date | None = None, thread: str | None = None, key: str | None = None) -> Run:
        return self._start({"text": question, "today": today, "thread": thread}, key)

    def pack(self, period: str | None, audience: str | None, today: date | None = None, key: str | None = None) -> Run:
        order = {"text": PACK_REQUEST, "outcome": "pack", "period": period, "audience": audience, "today": today}
        return self._start(order, key)

    def load(self, run_id: str) -> Run:
        with self.open() as (tenant, caller):
            return visible_run(tenant, caller, run_id)

    def tree(self, run: Run) -> tuple[Branch, ...]:
        """A child has its parent's user and access, so whoever sees the one may see the other."""
        with self.open() as (tenant, _):
            return tree_of(run, Journal(tenant))

    def reply(self, run_id: str, text: str, key: str | None = None) -> Run:
        with self.open("ask") as (tenant, caller), tenant.database.transaction():
            run, once = visible_run(tenant, caller, run_id), _Once(tenant, caller, key, {"run": run_id, "text": text})
            if not caller.made(run.admitted.request):
                raise Forbidden("Only the person who asked may reply.")
            if not once.earlier():
                if run.awaited is None or run.ending:
                    raise Conflict(f"Run {run_id} is not waiting for a reply.")
                authorise(tenant, run)
                Places(tenant).check(caller.limits)
                run = Runner(tenant).note_reply(run_id, text)
                Places(tenant).take(run.id)
                once.keep(run)
        self.dispatcher.submit(tenant.name, run.id)
        return run

    def cancel(self, run_id: str) -> Run:
        with self.open() as (tenant, caller):
            if not caller.made(visible_run(tenant, caller, run_id).admitted.request) and not caller.may("administer"):
                raise Forbidden("Only the person who asked, or an admin, may cancel a run.")
        return self.dispatcher.cancel(tenant.name, run_id)

    def runs(self, limit: int, before: str | None = None, *, mine: bool = False, packs: bool = False) -> RunPage:
        with self.open() as (tenant, caller):
            journal, found = Journal(tenant), []
            try:
                ids = journal.run_ids(MOST_SCANNED + 1, user=caller.user.name if mine else None, before=before)
            except InvalidInput as error:
                raise NotFound("There is no such run to page from.") from error
            for place, run_id in enumerate(ids, 1):
                if run := _listed(journal, run_id, caller, packs):
                    found.append(summary_of(run))
                if place < len(ids) and (len(found) == limit or place == MOST_SCANNED):
                    return RunPage(runs=tuple(found), next=run_id)
        return RunPage(runs=tuple(found), next=None)

    def _start(self, order: Mapping[str, Any], key: str | None) -> Run:
        with self.open("ask") as (tenant, caller):
            request, once = self._request(tenant, caller, order), _Once(tenant, caller, key, order)
            with tenant.database.transaction():
                if earlier := once.earlier():
                    run = visible_run(tenant, caller, earlier)
                else:
                    run = _admit(tenant, caller, request)
                    once.keep(run)
        self.dispatcher.submit(tenant.name, run.id)
        return run

    def _request(self, tenant: Tenant, caller: Caller, order: Mapping[str, Any]) -> Request:
        """The sources are always the tenant's own, and a report stays in the journal."""
        if not tenant_sources(tenant).all():
            raise Conflict(f"{tenant.name} has no data yet. Ask an admin to add a source.")
        fixed: dict[str, Any] = {"user": caller.user.name, "access": caller.access, "model": self.model}
        return prepare(tenant, data=(), format="html", **fixed, **order)


def visible_run(tenant: Tenant, caller: Caller, run_id: str) -> Run:
    """A run that is another tenant's, beyond the caller's view or erased looks like one that never was."""
    try:
        run = Runner(tenant).load(run_id)
    except InvalidInput:
        run = None
    if run is None or not caller.sees(run.admitted.request):
        raise NotFound("There is no such run.")
    return run


def is_report(run: Run) -> bool:
    return run.status == "answered" and run.painted is not None


def _listed(journal: Journal, run_id: str, caller: Caller, packs: bool) -> Run | None:
    """Its first event rules most runs out. One that is erased or damaged is passed over."""
    try:
        admitted = fold(run_id, [decode(journal.first(run_id))]).admitted
        if not caller.sees(admitted.request) or (packs and not REPORT_TOOLS.intersection(admitted.tools)):
            return None
        run = load_run(journal, run_id)
    except MillinerError:
        return None
    return run if is_report(run) or not packs else None


def _admit(tenant: Tenant, caller: Caller, request: Request) -> Run:
    """In a transaction, so that a refusal leaves no run behind."""
    Places(tenant).check(caller.limits)
    run = Runner(tenant).admit(request)
    if run.admitted.models:
        Spend(tenant).check(caller.limits)
    Places(tenant).take(run.id)
    return run


class _Once:
    """An idempotency key, which is one user's own and is erased with its run."""

    def __init__(self, tenant: Tenant, caller: Caller, key: str | None, order: Mapping[str, Any]) -> None:
        self._tenant, self._records = tenant, Records(tenant, "idempotency")
        self._name = key and f"{caller.user.name}\n{key}"
        self._digest = digest_of({name: str(value) for name, value in order.items() if value is not None})

    def earlier(self) -> str | None:
        known = self._records.get(self._name) if self._name else None
        if known and known["digest"] != self._digest:
            raise Conflict("This idempotency key was used for another request. Use a new one.")
        return str(known["run"]) if known else None

    def keep(self, run: Run) -> None:
        if self._name:
            run_key = self._tenant.keyring.find(self._tenant.run_key_id(run.id))
            self._records.put(self._name, {"digest": self._digest, "run": run.id}, run_key)
