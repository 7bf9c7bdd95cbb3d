"""Puts each case to a tenant of its own, in a store apart, and marks what comes back."""

import time
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from tempfile import TemporaryDirectory

from milliner.agent.budgets import Spending
from milliner.agent.state import Run
from milliner.errors import InvalidInput, MillinerError
from milliner.evals.cases import Case
from milliner.evals.matching import Mark, mark
from milliner.evals.scratch_store import scratch_tenant
from milliner.frozen import Frozen
from milliner.registry.definitions import DEFAULT_AGENT, Stage
from milliner.runs.requests import prepare
from milliner.runs.results import outcome_of
from milliner.runs.runner import Runner
from milliner.store.tenancy import Tenant
from milliner.store.versions import Document
from milliner.tools.outputs import Refused


@dataclass(frozen=True)
class Configuration:
    overlay: Document
    sources: tuple[str, ...] = ()
    """For a case that names none."""
    model: str | None = None
    tool_calls: bool = True
    catalog: Path | None = None
    agent: str = DEFAULT_AGENT
    furnish: Callable[[Tenant], None] = lambda tenant: None
    """Gives each case's tenant whatever else is on trial, such as a lesson."""

    @property
    def pins_a_model(self) -> bool:
        return any(self.overlay.get(f"agent/{name}", {}).get("model") for name in (self.agent, DEFAULT_AGENT))


class Score(Frozen):
    """A stored format, since one evaluation is compared with another's JSON."""

    id: str
    mark: Mark
    why: str = ""
    said: str = ""
    reasoner: str | None = None
    wound_up: bool = False
    """The run spent a budget, so the platform ended it."""
    run_id: str | None = None
    tenant: str = ""
    seconds: float = 0
    model_calls: int = 0
    tokens: int = 0
    cost: Decimal | None = Decimal()
    """In US dollars. None if a model has no list price."""
    refusals: Mapping[str, int] = {}


def score(case: Case, configuration: Configuration, home: Path, name: str) -> Score:
    """Case files can be wrong too: a source that is not there breaks a case, and never passes for a refusal."""
    with scratch_tenant(home, name, configuration.overlay) as tenant, TemporaryDirectory(prefix="milliner-") as folder:
        configuration.furnish(tenant)
        started = time.perf_counter()
        try:
            run = _ask(case, configuration, tenant, Path(folder))
        except MillinerError as error:
            return Score(id=case.id, mark="broken", why=str(error))
        except Exception as error:  # One case that finds a fault must not hide the others.
            return Score(id=case.id, mark="broken", why=f"Milliner has a fault of its own ({type(error).__name__}).")
    outcome, seconds = outcome_of(run), round(time.perf_counter() - started, 3)
    marked, why = mark(case, outcome, _ratios(run))
    return Score(
        id=case.id,
        mark="unjudged" if marked == "right" and case.rubric and outcome.status == "answered" else marked,
        why=why,
        said="\n".join((outcome.text, *(f"Gap: {gap}" for gap in outcome.gaps))),
        reasoner=outcome.reasoner,
        wound_up=any(step.decided.stage == Stage.DELIVER for step in run.steps),
        run_id=run.id,
        tenant=name,
        seconds=seconds,
        model_calls=len(run.model_steps),
        tokens=Spending.of(run).tokens,
        cost=total_cost(step.decided.decision.usage.cost for step in run.model_steps),
        refusals=refusals_in(run),
    )


def total_cost(costs: Iterable[Decimal | None]) -> Decimal | None:
    listed = list(costs)
    return None if None in listed else sum(filter(None, listed), Decimal())


def refusals_in(run: Run) -> Counter[str]:
    return Counter(step.output.verdict.rule or "unnamed" for step in run.steps if isinstance(step.output, Refused))


def _ask(case: Case, configuration: Configuration, tenant: Tenant, folder: Path) -> Run:
    sources = [*case.data, *_written(case, folder / "data")] or configuration.sources
    if absent := [source for source in sources if "://" not in source and not Path(source).exists()]:
        raise InvalidInput(f"There is no source {absent[0]}.")
    request = prepare(
        tenant,
        case.question,
        sources,
        today=case.today,
        catalog=configuration.catalog,
        agent=configuration.agent,
        model=configuration.model,
        tool_calls=configuration.tool_calls,
        dates=case.dates,
        decimal=case.decimal,
        access=case.access,
        format="html",  # A report stays in the journal.
    )
    runner = Runner(tenant)
    run = runner.start(request.model_copy(update={"catalog": case.catalog or request.catalog}))
    for reply in case.replies:
        run = runner.reply(run.id, reply) if run.awaited else run
    return run


def _written(case: Case, folder: Path) -> list[str]:
    for name, text in case.files.items():
        try:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(text.encode(case.encoding))
        except (OSError, LookupError, UnicodeError) as error:
            raise InvalidInput(f"The file {name} cannot be written as {case.encoding}: {error}.") from error
    return [str(folder)] * bool(case.files)


def _ratios(run: Run) -> set[float]:
    return {
        float(amount)
        for grid in run.evidence.grids
        for line in (*grid.lines, grid.line(None))
        for amount, measure in zip(line.amounts, grid.measures, strict=False)
        if isinstance(amount, Decimal) and measure.unit.kind == "ratio"
    }
