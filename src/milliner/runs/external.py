"""Runs whose reasoner is a client's model. Between its calls, such a run needs only its journal."""

from contextlib import ExitStack
from dataclasses import dataclass, replace

from milliner.agent.events import Request
from milliner.agent.loop import drive
from milliner.agent.state import Run
from milliner.agent.tool_schemas import REVIEW_TOOLS, offer
from milliner.errors import InvalidInput
from milliner.reasoners.external import EXTERNAL, ExternalReasoner, ExternalTurn
from milliner.reasoners.interface import Action, Brief, ToolSchema
from milliner.registry.registry import Registry
from milliner.runs.admission import admit, context_of, pinned_library
from milliner.runs.kinds import kind_of
from milliner.runs.open_sessions import OPEN_SESSIONS
from milliner.runs.remember import distil
from milliner.runs.runner import Runner
from milliner.store.tenancy import Tenant
from milliner.tools import REPORT_TOOLS
from milliner.tools.executor import tool_named

WITHHELD = frozenset({*REPORT_TOOLS, *REVIEW_TOOLS, "delegate", "start_runs"})
"""Reviews run by themselves, and a client could not be the reasoner of a run's children."""


@dataclass(frozen=True)
class ExternalRunState:
    run: Run
    brief: Brief | None = None
    """What a model would be sent now, if the next step is the client's."""


def external_tools(tenant: Tenant) -> list[ToolSchema]:
    """All that some run may offer. The executor holds each run to its own."""
    library = Registry(tenant).current()[0]
    barred = WITHHELD.union(library.policy.denied_tools)
    listed = (name for agent in library.agents.values() for name in agent.tools)
    return [offer(tool_named(name, library)) for name in dict.fromkeys(listed) if name not in barred]


def admit_external(request: Request, tenant: Tenant) -> Run:
    with tenant.database.transaction():  # so that a refusal leaves no run behind
        run, library = admit(request.model_copy(update={"model": EXTERNAL}), tenant)
        if kind_of(library.skills[run.admitted.outcome]).makes_file:
            raise InvalidInput(f"This is a request for a {run.admitted.outcome}, not a question. Call ask or pack.")
    return run


def is_external(run: Run) -> bool:
    return EXTERNAL in run.admitted.models.values()


def take_turn(runner: Runner, run: Run, action: Action | None = None) -> ExternalRunState:
    """The same loop as for any model, until it next needs one. Rule: every-action-passes-the-executor."""
    if not is_external(run):
        raise InvalidInput(f"Run {run.id} has a reasoner of its own. Start one of yours with begin.")
    if run.is_cancelled or run.answer:
        raise InvalidInput(f"Run {run.id} has ended. Start another with begin.")
    if run.awaited:
        raise InvalidInput(f"Run {run.id} is waiting for the user. Put its question to them, and call reply.")
    session = OPEN_SESSIONS.take(run, runner.tenant)
    context = context_of(run, pinned_library(run, runner.tenant), runner.tenant, session)
    with ExitStack() as stack:
        stack.callback(context.session.close)
        try:
            run = drive(run, replace(context, model=ExternalReasoner(action)), runner.watch)
        except ExternalTurn as turn:
            stack.pop_all()
            OPEN_SESSIONS.keep(run, runner.tenant, context.session)
            return ExternalRunState(runner.load(run.id), turn.brief)
    distil(run, context.agent, runner.tenant)
    return ExternalRunState(run)
