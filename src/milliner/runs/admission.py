"""Pins what a run may use, and later sets it to work with exactly that."""

from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from milliner.agent.context import RunContext
from milliner.agent.events import Admitted, Request, encode
from milliner.agent.stages import REPORT_TOOLS
from milliner.agent.state import Run
from milliner.agent.step_policy import TIERS
from milliner.errors import InvalidInput
from milliner.evidence.formats import listed
from milliner.memory.recall import open_memories
from milliner.memory.trust import cautious
from milliner.reasoners.external import EXTERNAL, AbsentReasoner
from milliner.reasoners.interface import Reasoner
from milliner.reasoners.planner.reasoner import answer_question, check_sources
from milliner.reasoners.provider.adapter import ProviderReasoner
from milliner.reasoners.scripts import BuiltInPlanner, Job
from milliner.registry.definitions import Agent, Library, Occasion, Skill
from milliner.registry.registry import Registry
from milliner.registry.workflows import is_workflow
from milliner.runs.output_files import settle_file
from milliner.runs.recall import asking_of, recall_advice, recall_words, under
from milliner.runs.routing import route
from milliner.semantic.calendars import Calendar
from milliner.semantic.periods import parse_period
from milliner.semantic.session import DataSession, shown_source
from milliner.semantic.vocabulary import Vocabulary
from milliner.store.journal import Journal
from milliner.store.tenancy import Tenant
from milliner.tools.progress import Progress
from milliner.tools.toolbox import toolbox

AGENT = "analyst"
LONGEST_REQUEST = 4000
SCRIPTS = {"none": answer_question, "planner": answer_question, "sources": check_sources}
"""The built-in planner's script for each `seed` of an outcome skill."""
REPORTS = ("sections", "workflow")
"""The seeds whose outcome is a file."""


def admit(request: Request, tenant: Tenant) -> tuple[Run, Library]:
    """Rule: runs-pin-their-versions."""
    check_length(request.text)
    library, versions = Registry(tenant).current()
    agent, organisation, now = library.agents[AGENT], library.organisation, datetime.now(UTC)
    request = under(organisation, request)
    asking = asking_of(request, tenant)
    with tenant.database.transaction():
        recall = recall_words(asking, agent, organisation, now)
        outcome, reason = route(open_memories(recall, asking, organisation).reworded, agent, library, request.outcome)
        if request.model or agent.model:
            recall = recall_advice(recall, asking, agent, outcome, now)
    is_report = library.skills[outcome].metadata.seed in REPORTS
    if is_report:
        _check_order(request, _read_as(library.skills[outcome], library))
    request = settle_file(request, outcome, is_report)
    admitted = Admitted(
        at=now,
        request=request,
        agent=agent.name,
        outcome=outcome,
        routed_by=reason,
        versions=versions,
        models=dict.fromkeys(TIERS, request.model) if request.model else agent.model,
        tools=allowed_tools(agent, outcome, library),
        recall=recall,
    )
    return Run(Journal(tenant).begin(request.user, encode(admitted)), admitted), library


def _check_order(request: Request, outcome: Skill) -> None:
    from milliner.reports.draft import template_of

    audiences = template_of(outcome).audiences
    if request.audience is not None and request.audience not in audiences:
        raise InvalidInput(f'There is no audience "{request.audience}". Choose {listed(list(audiences), "or")}.')
    if request.period is not None and parse_period(request.period, request.today, Calendar()) is None:
        raise InvalidInput(f'"{request.period}" is not a period. Write it as 2025-06 or 2025-Q2.')


def check_length(text: str) -> None:
    if not text.strip():
        raise InvalidInput("There is nothing to answer. Write a question, such as: revenue by region last quarter.")
    if len(text) > LONGEST_REQUEST:
        raise InvalidInput(f"A question or a reply may be at most {LONGEST_REQUEST:,} characters long.")


def pinned_library(run: Run, tenant: Tenant) -> Library:
    return Registry(tenant).pinned({name: version.number for name, version in run.admitted.versions.items()})


def definitions_of(admitted: Admitted, library: Library) -> tuple[Agent, Skill]:
    """Its agent and its outcome, as they bind this run. A child's share has been allowed for caution already."""
    agent, outcome = library.agents[admitted.agent], library.skills[admitted.outcome]
    if admitted.recall.cautious:
        agent, outcome = cautious(agent, outcome)
    return agent.model_copy(update={"budget": admitted.budget or agent.budget}), outcome


def context_of(run: Run, library: Library, tenant: Tenant) -> RunContext:
    admitted, request = run.admitted, run.admitted.request
    agent, outcome = definitions_of(admitted, library)
    memories = open_memories(admitted.recall, asking_of(request, tenant), library.organisation)
    vocabulary = Vocabulary.of(library.vocabulary)
    session = DataSession(
        request.sources, run.options, vocabulary, request.catalog, request.today, request.access, tenant
    )
    job = Job(memories.reworded, session, frozenset(admitted.tools), memories)
    planner, blank = _planner(request, outcome, job, library)
    return RunContext(
        tenant=tenant,
        library=library,
        agent=agent,
        outcome=outcome,
        occasion=Occasion(outcome.name, job.request, tuple(map(_source_name, request.sources))),
        session=session,
        planner=planner,
        model=None if is_workflow(outcome) else _model(admitted),
        memories=memories,
        blank=blank,
    )


def _model(admitted: Admitted) -> Reasoner | None:
    if EXTERNAL in admitted.models.values():
        return AbsentReasoner()
    return ProviderReasoner(admitted.models, tool_calls=admitted.request.tool_calls) if admitted.models else None


def _read_as(outcome: Skill, library: Library) -> Skill:
    """The report whose audiences and wording a request is read with."""
    return library.skills["pack"] if is_workflow(outcome) else outcome


def _planner(request: Request, outcome: Skill, job: Job, library: Library) -> tuple[Reasoner, Progress | None]:
    """A question does not pay for importing what only a report needs."""
    if outcome.metadata.seed in SCRIPTS:
        return BuiltInPlanner(SCRIPTS[outcome.metadata.seed], job), None
    from milliner.reasoners.reporter.intake import ReportRequest
    from milliner.reasoners.reporter.reasoner import Reporter
    from milliner.reports.draft import template_of
    from milliner.workflows.interpreter import follow

    report, organisation = _read_as(outcome, library), library.organisation
    matrix, format = template_of(report), request.format or Path(request.out or "").suffix[1:].lower()
    if organisation.audience in matrix.audiences:
        matrix = matrix.model_copy(update={"audience": organisation.audience})
    order = ReportRequest(matrix, format, report.metadata.triggers, request.period, request.audience, request.filters)
    if is_workflow(outcome):
        return BuiltInPlanner(partial(follow, outcome, library, order), job), None
    return Reporter(job, order), Progress(matrix, format)


def allowed_tools(agent: Agent, outcome: str, library: Library) -> tuple[str, ...]:
    """Rule: access-widens-only-by-approval. Agent, skill, tenant and platform must all allow a tool."""
    allowed = set(library.skills[outcome].tools).intersection(toolbox(library)).difference(library.policy.denied_tools)
    if library.skills[outcome].metadata.seed in SCRIPTS:
        allowed -= REPORT_TOOLS
    return tuple(tool for tool in agent.tools if tool in allowed)


def _source_name(source: str) -> str:
    """What a skill or a rule calls a source: the file, folder or database, without its ending."""
    return Path(shown_source(source).partition("?")[0]).stem
