"""Decisions about the data. One that is made here holds for the whole tenant, so it takes an admin or a reviewer."""

from milliner.datasets.decision_kinds import check_decision
from milliner.datasets.decision_log import DecisionLog
from milliner.decisions import Decision
from milliner.errors import InvalidInput
from milliner.runs.decisions import TotalChange, preview
from milliner.server.errors import NotFound
from milliner.server.services.runs import RunService
from milliner.server.services.sessions import session_of


def decisions(service: RunService) -> list[Decision]:
    """Those in force for the caller. Under a limited view only their own, since a subject may name what it hides."""
    with service.open("ask") as (tenant, caller):
        held, is_limited = (
            service.sources(tenant).decisions(caller.user.name),
            caller.access.rows or caller.access.hidden,
        )
    return [decision for decision in held if decision.user or not is_limited]


def changes_by(service: RunService, decision: Decision) -> list[TotalChange]:
    with service.open("review"):
        check_decision(decision)
    with session_of(service) as session:
        return preview(session, decision)


def decide(service: RunService, decision: Decision) -> Decision:
    with service.open("review") as (tenant, caller):
        return DecisionLog(tenant).set(decision, by=caller.user.name)


def undo(service: RunService, number: int) -> None:
    """Anyone may undo a reply that held for them alone."""
    with service.open("ask") as (tenant, caller):
        try:
            DecisionLog(tenant).undo(number, by=caller.user.name, only_own=not caller.may("review"))
        except InvalidInput as error:
            raise NotFound(str(error)) from error
