"""The kinds of run. An outcome skill's `seed` names one. A question does not pay for importing what a report needs."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from milliner.agent.context import Procedure
from milliner.agent.events import Request
from milliner.agent.questions import QuestionProcedure
from milliner.reasoners.interface import Reasoner
from milliner.reasoners.planner.reasoner import answer_question, check_sources
from milliner.reasoners.scripts import BuiltInPlanner, Job, Script
from milliner.registry.definitions import Library, Skill
from milliner.store.tenancy import Tenant

SetUp = Callable[[Request, Skill, Job, Library, Tenant], tuple[Reasoner, Procedure]]


@dataclass(frozen=True)
class RunKind:
    set_up: SetUp
    """Gives the built-in planner and the procedure."""
    check: Callable[[Request, Skill, Library], object] = lambda request, outcome, library: None
    """Refuses a request before any work is done."""
    makes_file: bool = False
    names_its_file: bool = False
    uses_model: bool = True


def _question(script: Callable[[Job], Script[None]]) -> RunKind:
    return RunKind(lambda request, outcome, job, library, tenant: (BuiltInPlanner(script, job), QuestionProcedure()))


def _report() -> RunKind:
    from milliner.reports.stages.intake import ReportRequest
    from milliner.reports.stages.procedure import set_up

    return RunKind(set_up, ReportRequest.of, makes_file=True, names_its_file=True)


def _workflow() -> RunKind:
    from milliner.workflows.interpreter import report_request, set_up

    return RunKind(set_up, report_request, makes_file=True, uses_model=False)


KINDS: dict[str, Callable[[], RunKind]] = {
    "none": partial(_question, answer_question),
    "planner": partial(_question, answer_question),
    "sources": partial(_question, check_sources),
    "sections": _report,
    "workflow": _workflow,
}


def kind_of(outcome: Skill) -> RunKind:
    return KINDS[outcome.metadata.seed]()
