"""A few questions on the demo company, to see whether a model can do the work, and what it costs."""

import csv
import re
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from pathlib import Path

from milliner.agent.state import Run
from milliner.errors import InvalidInput, MillinerError
from milliner.evals.scratch_store import scratch_home, scratch_tenant
from milliner.frozen import Frozen
from milliner.runs.requests import prepare
from milliner.runs.results import outcome_of
from milliner.runs.runner import Runner
from milliner.tools.outputs import Drafted

TODAY = date(2025, 9, 15)
UNSEEDED = {"skill/question": {"metadata": {"seed": "none"}}}
"""So that the model writes each query itself."""
TOLERANCE = 1e-6


@dataclass(frozen=True)
class Probe:
    question: str
    figure: float | None
    """None if the data cannot answer it."""


class ProbeResult(Frozen):
    question: str
    is_right: bool
    said: str
    calls: int
    tokens: int
    cost: Decimal | None
    seconds: float


def check_model(model: str, sales: Path, *, tool_calls: bool) -> Iterator[ProbeResult]:
    """`sales` is the demo company's, as of `TODAY`. Raises if the model cannot be reached."""
    with scratch_home() as home, scratch_tenant(home, "model-check", UNSEEDED) as tenant:
        for probe in probes(sales):
            started = time.monotonic()
            request = prepare(tenant, probe.question, sales, today=TODAY, model=model, tool_calls=tool_calls)
            run = Runner(tenant).start(request)
            if run.status in ("failed", "invalid_input"):
                raise (MillinerError if run.status == "failed" else InvalidInput)(outcome_of(run).text)
            yield _result(probe, run, time.monotonic() - started)


def probes(sales: Path) -> list[Probe]:
    """Their answers are worked out from the file, without the engine."""
    with sales.open(encoding="utf-8", newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["date"].startswith("2024")]
    by: dict[str, Counter[str]] = {name: Counter() for name in ("region", "customer_id")}
    for row in rows:
        for name, cents in by.items():
            cents[row[name]] += round(float(re.sub("[$,]", "", row["revenue"])) * 100)
    regions, customers = by.values()
    return [
        Probe("How much revenue did we make in 2024?", regions.total() / 100),
        Probe("Which region brought in the least revenue in 2024, and how much?", min(regions.values()) / 100),
        Probe("What was the average revenue per customer in 2024?", customers.total() / len(customers) / 100),
        Probe("How many people visited our website in 2024?", None),
    ]


def _result(probe: Probe, run: Run, seconds: float) -> ProbeResult:
    outcome, usages = outcome_of(run), [step.decided.decision.usage for step in run.model_steps]
    is_its_own = [step.by_model for step in run.steps if isinstance(step.output, Drafted)][-1:] == [True]
    values = [figure.value for figure in outcome.figures if isinstance(figure.value, int | float)]
    if probe.figure is None:
        is_right = outcome.status == "needs_input" or (outcome.status == "declined" and is_its_own)
    else:
        is_right = is_its_own and any(abs(value - probe.figure) <= TOLERANCE * probe.figure for value in values)
    costs = [usage.cost for usage in usages if usage.cost is not None]
    return ProbeResult(
        question=probe.question,
        is_right=is_right,
        said=outcome.text.partition("\n")[0],
        calls=len(usages),
        tokens=sum(usage.input_tokens + usage.output_tokens for usage in usages),
        cost=sum(costs, Decimal()) if costs else None,
        seconds=round(seconds, 1),
    )
