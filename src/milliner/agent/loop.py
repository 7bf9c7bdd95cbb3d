"""The loop: fold the journal, decide one thing, write it down, do it, write that down."""

from collections.abc import Callable

from milliner.agent.briefs import build_brief, room_for
from milliner.agent.budgets import LEAST_OUTPUT, Spending
from milliner.agent.context import RunContext
from milliner.agent.events import Decided, Event, Executed, Failed, encode
from milliner.agent.state import Run
from milliner.agent.step_policy import StepPolicy, stage_of, step_policy_of
from milliner.agent.system_steps import script_step
from milliner.errors import InvalidInput, MillinerError
from milliner.reasoners.interface import Brief, NextAction, Reasoner, WindowFull
from milliner.registry.definitions import Stage, TierSettings
from milliner.store.journal import Journal
from milliner.tools.executor import execute

Watcher = Callable[[Run], None]
STAGES = {
    "describe_data": Stage.DISCOVERY,
    "query": Stage.EXTRACT,
    "search_documents": Stage.EXTRACT,
    "explain_change": Stage.DERIVE,
    "derive": Stage.DERIVE,
    "answer": Stage.NARRATE,
}
"""The stage of a step of the built-in planner, which follows from what it does."""


def drive(run: Run, context: RunContext, watch: Watcher) -> Run:
    """Carry a run on from wherever its journal stops, until it ends, or waits for the user or for other runs."""
    journal = Journal(context.tenant)
    while True:
        try:
            event = next_event(run, context)
        except MillinerError as error:
            event = Failed(message=str(error), invalid_input=isinstance(error, InvalidInput))
        journal.append(run.id, run.length, encode(event))
        run = run.after(event)
        watch(run)
        if run.ending or run.awaited or run.handoff:
            return run


def next_event(run: Run, context: RunContext) -> Event:
    if action := run.pending:
        return Executed(output=execute(action.tool, action.arguments, context.scope(run)))
    return script_step(run, context) or context.procedure.next_event(run, context)


def planner_step(run: Run, context: RunContext) -> Decided:
    decision = context.planner.decide(Brief(request=run.admitted.request.text, attempts=run.attempts))
    stage = STAGES.get(decision.action.tool) if decision.action else None
    return Decided(actor="planner", stage=stage or stage_of(run), decision=decision)


def model_step(run: Run, context: RunContext, model: Reasoner) -> Decided | str:
    """Or else the name of the budget that it would break."""
    policy = step_policy_of(run, context)
    spending, budget, brief = Spending.of(run), context.agent.budget, build_brief(run, context, policy)
    return spending.exhausted(budget, context.outcome, brief.tokens + LEAST_OUTPUT) or consult(
        model, brief, policy, run, context
    )


def consult(model: Reasoner, brief: Brief, policy: StepPolicy, run: Run, context: RunContext) -> Decided:
    """The reply may be as long as the tier allows, while that leaves the budget enough for one more call."""
    spending, settings = Spending.of(run), context.agent.tiers.get(policy.tier, TierSettings())
    spare = context.agent.budget.tokens - spending.tokens - brief.tokens
    spare -= 0 if policy.hat == "reflector" else spending.next_call
    # Some servers count the room for a reply against the window.
    spare = 0 if any(step.decided.overflowed for step in run.steps) else spare
    most = min(settings.output_tokens, max(spare, LEAST_OUTPUT))
    overflowed = False
    try:
        decision = model.decide(brief.model_copy(update={"effort": settings.effort, "max_output_tokens": most}))
    except WindowFull:
        if run.last and run.last.decided.overflowed and brief.tokens >= run.last.decided.brief_tokens:
            raise
        decision, overflowed = NextAction(reasoner=run.admitted.models[brief.tier], action=None), True
    sizes = {"brief_tokens": brief.tokens, "window_tokens": room_for(run, context, policy.tier)}
    return Decided(actor="model", **vars(policy), **sizes, overflowed=overflowed, decision=decision)
