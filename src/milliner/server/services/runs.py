"""What one user can do with runs. The API and the pages both come here, and each call asks the policy afresh."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import date
from typing import Any

from milliner.agent.events import Request
from milliner.agent.state import Run
from milliner.errors import InvalidInput
from milliner.evidence.packs import PackOptions
from milliner.runs.requests import PACK_REQUEST, prepare
from milliner.runs.runner import Runner
from milliner.server.auth.policy import Action
from milliner.server.auth.tokens import Identity
from milliner.server.auth.users import Caller, caller_named
from milliner.server.conversations import add_to_conversation, carry_over, conversation_of, thread_after
from milliner.server.errors import Conflict, Forbidden, NotFound
from milliner.server.house_style import house_style
from milliner.server.limits import RunSlots, Spend
from milliner.server.sources import SourceSet
from milliner.server.workers.queue import Dispatcher
from milliner.server.workers.supervision import authorise
from milliner.store.home import open_tenant
from milliner.store.journal import Journal
from milliner.store.records import Records
from milliner.store.tenancy import Tenant
from milliner.store.versions import digest_of
from milliner.workflows.tree import Branch, tree_of

MOST_TURNS = 25
"""How many of a conversation's runs are read at once."""


@dataclass(frozen=True)
class RunService:
    identity: Identity
    dispatcher: Dispatcher
    model: str | None = None
    opened: tuple[str, ...] = ()
    """The sources that `milliner open` was given, in place of the tenant's own."""
    today: date | None = None
    is_local: bool = False
    agent: str | None = None
    """Whom the runs that it starts go to."""

    @contextmanager
    def open(self, action: Action | None = None) -> Iterator[tuple[Tenant, Caller]]:
        with open_tenant(self.identity.tenant) as tenant:
            caller = caller_named(tenant, self.identity.user)
            if action:
                caller.require(action)
            yield tenant, caller

    def sources(self, tenant: Tenant) -> SourceSet:
        return SourceSet(tenant, self.opened, self.is_local)

    def required_sources(self, tenant: Tenant) -> tuple[str, ...]:
        if sources := self.sources(tenant).all():
            return sources
        raise Conflict("There is no data yet. An admin can upload some on the Data page.")

    def ask(self, question: str, today: date | None = None, thread: str | None = None, key: str | None = None) -> Run:
        return self._start({"text": question, "today": today, "thread": thread}, key)

    def follow_up(self, run_id: str, question: str, today: date | None = None, key: str | None = None) -> Run:
        """It builds on that run, whoever asked it and whatever has been asked since."""
        return self._start({"text": question, "today": today}, key, run_id)

    def pack(
        self,
        period: str | None,
        audience: str | None,
        today: date | None = None,
        key: str | None = None,
        options: PackOptions | None = None,
    ) -> Run:
        order = {"text": PACK_REQUEST, "outcome": "pack", "period": period, "audience": audience, "today": today}
        return self._start(order | {"pack": options}, key)

    def load(self, run_id: str) -> Run:
        with self.open() as (tenant, caller):
            return visible_run(tenant, caller, run_id)

    def conversation(self, run_id: str) -> tuple[list[Run], str | None]:
        """The runs around that one, oldest first, and the id of the run before them if there are more."""
        with self.open() as (tenant, caller):
            ids = conversation_of(tenant, visible_run(tenant, caller, run_id))
            end = len(ids) if run_id in ids[-MOST_TURNS:] else ids.index(run_id) + 1
            start = max(0, end - MOST_TURNS)
            return _visible_runs(tenant, caller, ids[start:end]), ids[start - 1] if start else None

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
                if run.status != "needs_input":
                    raise Conflict(f"Run {run_id} is not waiting for a reply.")
                authorise(tenant, run)
                RunSlots(tenant).check(caller.limits)
                run = Runner(tenant).note_reply(run_id, text)
                RunSlots(tenant).take(run.id)
                once.keep(run)
        self.dispatcher.submit(tenant.name, run.id)
        return run

    def cancel(self, run_id: str) -> Run:
        with self.open() as (tenant, caller):
            if not caller.made(visible_run(tenant, caller, run_id).admitted.request) and not caller.may("administer"):
                raise Forbidden("Only the person who asked, or an admin, may cancel a run.")
        return self.dispatcher.cancel(tenant.name, run_id)

    def _start(self, order: Mapping[str, Any], key: str | None, follows: str | None = None) -> Run:
        with self.open("ask") as (tenant, caller):
            request = self._request(tenant, caller, order)
            once = _Once(tenant, caller, key, {**order, "follows": follows, "agent": self.agent})
            with tenant.database.transaction():
                if earlier := once.earlier():
                    run = visible_run(tenant, caller, earlier)
                else:
                    run = _admit(tenant, caller, self._after(follows, request, tenant, caller) if follows else request)
                    once.keep(run)
        self.dispatcher.submit(tenant.name, run.id)
        return run

    def _request(self, tenant: Tenant, caller: Caller, order: Mapping[str, Any]) -> Request:
        """No order names a source, and a report stays in the journal."""
        fixed: dict[str, Any] = {"user": caller.user.name, "access": caller.access, "model": self.model}
        fixed["decides"] = caller.may("review")
        fixed["today"] = order.get("today") or self.today
        fixed["agent"] = self.agent
        request = prepare(tenant, data=self.required_sources(tenant), format="html", **{**order, **fixed})
        if request.outcome != "pack":
            return request
        return request.model_copy(update={"pack": order.get("pack") or house_style(self.sources(tenant))})

    def _after(self, run_id: str, request: Request, tenant: Tenant, caller: Caller) -> Request:
        followed = visible_run(tenant, caller, run_id)
        if followed.status == "running":
            raise Conflict("The question before this one is still being worked on. Ask again when it has its answer.")
        if not self.sources(tenant).holds(followed.admitted.request.sources):
            raise Conflict("That conversation is about other data than what is open now. Start a new one.")
        ids = conversation_of(tenant, followed)
        request = request.model_copy(update={"thread": thread_after(tenant, followed, request.user)})
        carry_over(tenant, _visible_runs(tenant, caller, ids[: ids.index(run_id) + 1][-MOST_TURNS:]), request)
        return request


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
    return run.status == "answered" and run.rendered is not None


def _visible_runs(tenant: Tenant, caller: Caller, ids: list[str]) -> list[Run]:
    runs = []
    for run_id in ids:
        with suppress(NotFound):
            runs.append(visible_run(tenant, caller, run_id))
    return runs


def _admit(tenant: Tenant, caller: Caller, request: Request) -> Run:
    """In a transaction, so that a refusal leaves no run behind."""
    RunSlots(tenant).check(caller.limits)
    run = Runner(tenant).admit(request)
    if run.admitted.models:
        Spend(tenant).check(caller.limits)
    RunSlots(tenant).take(run.id)
    add_to_conversation(tenant, run)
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
