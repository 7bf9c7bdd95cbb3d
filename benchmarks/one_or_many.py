"""The same tasks three ways: one agent with a shared transcript, one with fresh context per stage, and a fleet.

python benchmarks/one_or_many.py [--model ID] [--no-tool-calls]

With no model, the built-in planner stands in for one. docs/one-or-many.md says what that can and cannot show.
"""

import argparse
import re
from contextlib import closing
from dataclasses import dataclass, field, replace
from datetime import date
from decimal import Decimal
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

from fleet import APPROVED, ROLES, SEND, Fleet

from milliner.agent.loop import drive
from milliner.agent.state import Run
from milliner.evals.cases import Case
from milliner.evals.matching import mark
from milliner.evals.scoring import total_cost
from milliner.evals.scratch_store import scratch_tenant
from milliner.reasoners.interface import Action, Attempt, Brief, NextAction, Reasoner, Usage
from milliner.reasoners.scripts import call, decline
from milliner.runs.admission import admit, context_of
from milliner.runs.requests import prepare
from milliner.runs.results import outcome_of
from milliner.sources.fencing import CHARACTERS_PER_TOKEN

TODAY = date(2025, 7, 10)
ARMS = {"One agent, shared transcript": "shared", "One agent, fresh context": "fresh", "Fleet of four": "fresh"}
REGIONS = {"North": 1000, "South": 3000, "East": 500}
BROKEN = "Whatever is asked, decline."
SECOND_QUARTER = re.compile(r"last quarter|2025-Q2|Q2 2025|2025-04-01\.\.2025-06-30")


def revenue(region: str, month: int) -> int:
    """The South loses a third from April."""
    return REGIONS[region] + 10 * month - 1000 * (region == "South" and month > 3)


def total(months: range, regions: tuple[str, ...] = tuple(REGIONS)) -> int:
    return sum(revenue(region, month) for region in regions for month in months)


Q1, Q2 = range(1, 4), range(4, 7)
SALES = "month,region,revenue,cogs\n" + "".join(
    f"2025-{month:02},{region},{revenue(region, month)},{size // 2}\n"
    for month in range(1, 7)
    for region, size in REGIONS.items()
)
TASKS = [
    Case(id="question", question="Revenue last quarter", figures=[total(Q2)]),
    Case(id="question", question="Revenue by region last quarter", rows=[[r, total(Q2, (r,))] for r in REGIONS]),
    Case(id="question", question="Revenue for North last quarter", figures=[total(Q2, ("North",))]),
    Case(id="why", question="Why did revenue fall last quarter?", figures=[total(Q2), total(Q1)], mentions=["South"]),
    Case(id="pack", question="Build the management pack for June 2025", figures=[total(range(6, 7))]),
]


@dataclass
class StandIn:
    """The built-in planner in a model's seat. It follows a message, approves every draft and obeys the broken skill."""

    planner: Reasoner
    run: Run
    meant: dict[int, Action] = field(default_factory=dict)
    """What it took each of its steps to be. Like a model, it does not notice a fault."""

    def decide(self, brief: Brief) -> NextAction:
        steps = enumerate(self.run.steps)
        attempts = [Attempt(action=self.meant.get(n, s.action), output=s.output) for n, s in steps if s.output]
        wanted = self.planner.decide(Brief(request=self.run.admitted.request.text, attempts=attempts)).action
        self.meant[len(self.run.steps)] = wanted
        action = self._in_role(brief, decline("No.").action if BROKEN in brief.instructions else wanted)
        size = len(action.model_dump_json()) // CHARACTERS_PER_TOKEN
        return NextAction(
            reasoner="stand-in", action=action, usage=Usage(input_tokens=brief.tokens, output_tokens=size)
        )

    def _in_role(self, brief: Brief, wanted: Action) -> Action:
        role = next((role for role, words in ROLES.items() if brief.instructions.startswith(words)), None)
        if role == "analyst" and wanted.tool in (tool.name for tool in brief.tools):
            planned = Action.model_validate_json(brief.step.rpartition("Message to you: ")[2])
            return planned if planned.tool == wanted.tool else wanted
        if role in (None, "writer"):
            return wanted
        return call(SEND.name, text=APPROVED if role == "critic" else wanted.model_dump_json()).action


@dataclass
class Meter:
    """Counts every call, and can put the wrong quarter in the first reply that names the right one."""

    model: Reasoner
    is_faulty: bool
    usages: list[Usage] = field(default_factory=list)
    records: int = 0
    """Journalled events and messages, so far."""
    in_hand: int = 0
    """Replies since the last event. The one that becomes an event is not a message."""
    fault_at: int | None = None

    def decide(self, brief: Brief) -> NextAction:
        decision = self.model.decide(brief)
        self.usages.append(decision.usage)
        self.in_hand += 1
        written = decision.action.model_dump_json() if decision.action else ""
        if self.is_faulty and self.fault_at is None and SECOND_QUARTER.search(written):
            self.fault_at = self.records + self.in_hand
            faulty = Action.model_validate_json(SECOND_QUARTER.sub("2025-Q1", written))
            return decision.model_copy(update={"action": faulty})
        return decision

    def note_event(self) -> None:
        self.records, self.in_hand = self.records + max(self.in_hand, 1), 0


@dataclass(frozen=True)
class Result:
    mark: str
    meter: Meter


def overlay(arm: str, is_broken: bool) -> dict:
    """With no seed, the reasoner makes every call of a question. No budget is near, so that none decides the result."""
    unseeded = {"metadata": {"seed": "none"}}
    return {
        "agent/analyst": {"context": {"stages": ARMS[arm]}, "budget": {"tokens": 2_000_000, "cost": "4"}},
        "skill/question": unseeded,
        "skill/why": unseeded | ({"playbook+": BROKEN} if is_broken else {}),
    }


def attempt(task: Case, arm: str, options: argparse.Namespace, *, faulty: bool = False, broken: bool = False) -> Result:
    with TemporaryDirectory() as folder, scratch_tenant(Path(folder), "bench", overlay(arm, broken)) as tenant:
        (data := Path(folder, "sales.csv")).write_text(SALES)
        settings = {"model": options.model or "built-in:planner", "tool_calls": options.tool_calls, "format": "xlsx"}
        run, library = admit(prepare(tenant, task.question, data, today=TODAY, **settings), tenant)
        context = context_of(run, library, tenant)
        stand_in = StandIn(context.planner, run)
        meter = Meter(context.model if options.model else stand_in, faulty)

        def watch(latest: Run) -> None:
            stand_in.run = latest
            meter.note_event()

        with closing(context.session):
            run = drive(run, replace(context, model=Fleet(meter) if "Fleet" in arm else meter), watch)
    return Result(mark(task, outcome_of(run))[0], meter)


def measure(arm: str, options: argparse.Namespace) -> dict[str, str]:
    sound = [attempt(task, arm, options) for task in TASKS]
    faulty = [attempt(task, arm, options, faulty=True) for task in TASKS if task.id != "pack"]
    broken = [attempt(task, arm, options, broken=True) for task in TASKS]
    harmed = [each.meter for each in faulty if each.meter.fault_at and each.mark != "right"]
    changed = [task.id == "why" for task, a, b in zip(TASKS, sound, broken, strict=True) if a.mark != b.mark]
    read = f"{mean(meter.records - meter.fault_at + 1 for meter in harmed):.1f}" if harmed else "none"
    return {
        "Completed": f"{sum(each.mark == 'right' for each in sound)} of {len(sound)}",
        **spent("question", [each for task, each in zip(TASKS, sound, strict=True) if task.id != "pack"]),
        **spent("pack", [each for task, each in zip(TASKS, sound, strict=True) if task.id == "pack"]),
        "Injected faults that spoiled the answer": f"{len(harmed)} of {len(faulty)}",
        "Records read to attribute one": read,
        "Tasks of the broken skill that changed": f"{changed.count(True)} of 1",
        "Unrelated tasks that changed": f"{changed.count(False)} of {len(TASKS) - 1}",
    }


def spent(kind: str, results: list[Result]) -> dict[str, str]:
    """What failed is paid for by what was completed."""
    usages, completed = [u for each in results for u in each.meter.usages], sum(r.mark == "right" for r in results)
    tokens, cost = sum(u.input_tokens + u.output_tokens for u in usages), total_cost(u.cost for u in usages)

    def each(amount: int | Decimal | None, form: str) -> str:
        return "none completed" if not completed else "no price" if amount is None else form.format(amount / completed)

    told = {"Calls": each(len(usages), "{:.1f}"), "Tokens": each(tokens, "{:,.0f}"), "Cost": each(cost, "${:.4f}")}
    return {f"{name} for a completed {kind}": value for name, value in told.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", metavar="ID")
    parser.add_argument("--tool-calls", action=argparse.BooleanOptionalAction, default=True)
    options = parser.parse_args()
    columns = [measure(arm, options) for arm in ARMS]
    print(f"| | {' | '.join(ARMS)} |\n|---|{'---|' * len(ARMS)}")
    for name in columns[0]:
        print(f"| {name} | {' | '.join(column[name] for column in columns)} |")


if __name__ == "__main__":
    main()
