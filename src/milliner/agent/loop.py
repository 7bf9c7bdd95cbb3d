"""The loop: fold the journal, decide one thing, write it down, do it, write that down."""

from collections.abc import Callable
from dataclasses import replace

from milliner.agent.briefs import build_brief, room_for, tokens_in
from milliner.agent.budgets import Spending
from milliner.agent.context import RunContext
from milliner.agent.events import Decided, Event, Executed, Failed, encode
from milliner.agent.state import Run
from milliner.agent.step_policy import stage_of, step_policy_of
from milliner.errors import InvalidInput, MillinerError
from milliner.reasoners.interface import Brief, NextAction, Reasoner, WindowFull
from milliner.registry.definitions import Stage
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
    return context.procedure.next_event(run, context)


def planner_step(run: Run, context: RunContext) -> Decided:
    decision = context.planner.decide(Brief(request=run.admitted.request.text, attempts=run.attempts))
    stage = STAGES.get(decision.action.tool) if decision.action else None
    return Decided(actor="planner", stage=stage or stage_of(run), decision=decision)


def model_step(run: Run, context: RunContext, model: Reasoner) -> Decided | str:
    """Or else the name of the budget that it would break."""
    policy = step_policy_of(run, context)
    brief = build_brief(run, context, policy)
    size = tokens_in(brief)
    if budget := Spending.of(run).exhausted(context.agent.budget, context.outcome, size + brief.max_output_tokens):
        return budget
    overflowed = False
    try:
        decision = model.decide(brief)
    except WindowFull:
        if run.last and run.last.decided.overflowed and size >= run.last.decided.brief_tokens:
            raise
        decision, overflowed = NextAction(reasoner=run.admitted.models[brief.tier], action=None), True
    if decision.action and decision.action.tool == "validate_result":
        policy = replace(policy, stage=Stage.QUALITY, hat="guardian")
    sizes = {"brief_tokens": size, "window_tokens": room_for(run, context)}
    return Decided(actor="model", **vars(policy), **sizes, overflowed=overflowed, decision=decision)
