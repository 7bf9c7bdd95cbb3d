"""What the engine itself costs for each durable, encrypted, gated step, beside LangGraph with its SQLite checkpointer.

    python benchmarks/steps.py

A step is one instant decision and one trivial tool call. LangGraph is measured if it is installed, with
langgraph-checkpoint-sqlite. Runs of ten times the length show how the cost grows.
"""

import sqlite3
import statistics
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from uuid import uuid4

from milliner.agent.loop import drive
from milliner.reasoners.interface import Action, Brief, NextAction
from milliner.runs.admission import admit, context_of
from milliner.runs.requests import prepare
from milliner.store.home import open_tenant
from milliner.store.tenancy import Tenant

LENGTHS, REPEATS = (20, 200), 7


class Instant:
    def decide(self, brief: Brief) -> NextAction:
        return NextAction(reasoner="instant", action=Action(tool="check", arguments={"kind": "gaps"}))


def milliner_run(tenant: Tenant, data: Path, steps: int) -> float:
    """The model's brief is built at every step. Admission and reading the data are left out."""
    run, library = admit(prepare(tenant, "nonsense", data), tenant)
    context = context_of(run, library, tenant)
    budget = context.agent.budget.model_copy(update={"steps": steps + 1, "tool_calls": 10**6, "tokens": 10**9})
    header = context.outcome.metadata.model_copy(update={"step_budget": None})
    agent, outcome = context.agent.model_copy(update={"budget": budget}), context.outcome
    context = replace(context, model=Instant(), agent=agent, outcome=outcome.model_copy(update={"metadata": header}))
    times: list[float] = []
    run = drive(run, context, lambda run: times.append(time.perf_counter()))
    assert len(run.model_steps) == steps and not any(step.went_wrong for step in run.model_steps)
    return times[2 * steps + 1] - times[1]


def langgraph_run(folder: Path, steps: int) -> float:
    from langchain_core.messages import AIMessage
    from langgraph.checkpoint.sqlite import SqliteSaver
    from langgraph.graph import START, MessagesState, StateGraph
    from langgraph.prebuilt import ToolNode, tools_condition

    def check() -> str:
        """Does nothing."""
        return "Done."

    def decide(state: MessagesState) -> MessagesState:
        calls = [{"name": "check", "args": {}, "id": uuid4().hex}] * (len(state["messages"]) < 2 * steps)
        return {"messages": [AIMessage("", tool_calls=calls)]}

    graph = StateGraph(MessagesState).add_node("model", decide).add_node("tools", ToolNode([check]))
    graph.add_edge(START, "model").add_conditional_edges("model", tools_condition).add_edge("tools", "model")
    app = graph.compile(checkpointer=SqliteSaver(sqlite3.connect(folder / "graph.db", check_same_thread=False)))
    settings = {"recursion_limit": 10 * steps, "configurable": {"thread_id": uuid4().hex}}
    started = time.perf_counter()
    app.invoke({"messages": [("user", "go")]}, settings, durability="sync")
    return time.perf_counter() - started


def each_step(run: Callable[[int], float], steps: int) -> float:
    """In milliseconds."""
    return statistics.median(run(steps) for _ in range(REPEATS if steps == LENGTHS[0] else 1)) * 1000 / steps


def main() -> None:
    with tempfile.TemporaryDirectory() as name, open_tenant(home=Path(name, "home")) as tenant:
        data = Path(name, "sales.csv")
        data.write_text("date,revenue\n2025-01-01,1\n")
        for steps in LENGTHS:
            ours = each_step(partial(milliner_run, tenant, data), steps)
            theirs = each_step(partial(langgraph_run, Path(name)), steps) if find_spec("langgraph") else None
            beside = f", LangGraph {theirs:.1f} ms: {ours / theirs:.2f}×" if theirs else ""
            print(f"A step in a run of {steps}: Milliner {ours:.1f} ms{beside}")


if __name__ == "__main__":
    main()
