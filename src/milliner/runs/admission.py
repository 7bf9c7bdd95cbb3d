"""Pins what a run may use, and later sets it to work with exactly that."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from milliner.agent.context import RunContext
from milliner.agent.events import Admitted, Request, encode
from milliner.agent.state import Run
from milliner.agent.step_policy import TIERS
from milliner.datasets.decision_log import DecisionLog
from milliner.errors import InvalidInput
from milliner.memory.recall import open_memories
from milliner.memory.trust import cautious
from milliner.memory.visibility import within_access
from milliner.reasoners.external import EXTERNAL, AbsentReasoner
from milliner.reasoners.interface import Reasoner
from milliner.reasoners.provider.adapter import ProviderReasoner
from milliner.reasoners.scripts import Job
from milliner.registry.definitions import Agent, Library, Occasion, Skill
from milliner.registry.registry import Registry
from milliner.runs.default_model import with_default_model
from milliner.runs.kinds import kind_of
from milliner.runs.output_files import settle_file
from milliner.runs.recall import asking_of, recall_advice, recall_words, under
from milliner.runs.routing import route
from milliner.semantic.cache import SourceCache
from milliner.semantic.session import DataSession, shown_source
from milliner.semantic.vocabulary import Vocabulary
from milliner.store.journal import Journal
from milliner.store.tenancy import Tenant
from milliner.tools import REPORT_TOOLS

LONGEST_REQUEST = 4000


def admit(request: Request, tenant: Tenant) -> tuple[Run, Library]:
    """Rule: runs-pin-their-versions."""
    check_length(request.text)
    library, versions = Registry(tenant).current()
    agent, organisation, now = library.agent(request.agent), library.organisation, datetime.now(UTC)
    request = with_default_model(under(organisation, request), agent, tenant)
    asking = asking_of(request, tenant)
    with tenant.database.transaction():
        recall = recall_words(asking, agent, organisation, now)
        outcome, reason = route(open_memories(recall, asking, organisation).reworded, agent, library, request.outcome)
        if request.model or agent.model:
            recall = recall_advice(recall, asking, agent, outcome, now)
    kind = kind_of(library.skills[outcome])
    kind.check(request, library.skills[outcome], library)
    request = settle_file(request, outcome, kind.makes_file, names_itself=kind.names_its_file)
    admitted = Admitted(
        at=now,
        request=request,
        outcome=outcome,
        routed_by=reason,
        versions=versions,
        recall=recall,
        decisions=DecisionLog(tenant).current(request.user).all,
        **pins_of(agent, outcome, request, library),
    )
    return Run(Journal(tenant).begin(request.user, encode(admitted)), admitted), library


def pins_of(agent: Agent, outcome: str, request: Request, library: Library) -> dict[str, Any]:
    """The fields of `Admitted` that follow from its agent."""
    return {
        "agent": agent.name,
        "skill_versions": {name: library.skills[name].metadata.version for name in agent.skills},
        "models": dict.fromkeys(TIERS, request.model) if request.model else agent.model,
        "tools": allowed_tools(agent, outcome, library),
    }


def check_length(text: str) -> None:
    if not text.strip():
        raise InvalidInput("There is nothing to answer. Write a question, such as: revenue by region last quarter.")
    if len(text) > LONGEST_REQUEST:
        raise InvalidInput(f"A question or a reply may be at most {LONGEST_REQUEST:,} characters long.")


def pinned_library(run: Run, tenant: Tenant) -> Library:
    return Registry(tenant).pinned({name: version.number for name, version in run.admitted.versions.items()})


def definitions_of(admitted: Admitted, library: Library) -> tuple[Agent, Skill]:
    """Its agent and its outcome, as they bind this run."""
    agent, outcome = library.agents[admitted.agent], library.skills[admitted.outcome]
    if admitted.recall.cautious:
        agent, outcome = cautious(agent, outcome)
    return agent.model_copy(update={"budget": admitted.budget or agent.budget}), outcome


def context_of(run: Run, library: Library, tenant: Tenant, session: DataSession | None = None) -> RunContext:
    """`session` is one that an earlier step of the run left open."""
    admitted, request = run.admitted, run.admitted.request
    agent, outcome = definitions_of(admitted, library)
    memories = open_memories(admitted.recall, asking_of(request, tenant), library.organisation)
    vocabulary = Vocabulary.of(library.vocabulary)
    view = (request.catalog, request.today, request.access, SourceCache(tenant), run.decisions)
    session = session or DataSession(request.sources, run.options, vocabulary, *view)
    memories = within_access(memories, session)
    job = Job(memories.reworded, session, frozenset(admitted.tools), memories, has_model=bool(admitted.models))
    kind = kind_of(outcome)
    planner, procedure = kind.set_up(request, outcome, job, library, tenant)
    return RunContext(
        tenant=tenant,
        library=library,
        agent=agent,
        outcome=outcome,
        occasion=Occasion(outcome.name, job.request, tuple(map(_source_name, request.sources))),
        session=session,
        planner=planner,
        model=_model(admitted) if kind.uses_model else None,
        memories=memories,
        procedure=procedure,
    )


def _model(admitted: Admitted) -> Reasoner | None:
    if EXTERNAL in admitted.models.values():
        return AbsentReasoner()
    return ProviderReasoner(admitted.models, tool_calls=admitted.request.tool_calls) if admitted.models else None


def allowed_tools(agent: Agent, outcome: str, library: Library) -> tuple[str, ...]:
    """Rule: access-widens-only-by-approval. Agent, skill, tenant and platform must all allow a tool."""
    allowed = set(library.skills[outcome].tools).difference(library.policy.denied_tools)
    if not kind_of(library.skills[outcome]).makes_file:
        allowed -= REPORT_TOOLS
    return tuple(tool for tool in agent.tools if tool in allowed)


def _source_name(source: str) -> str:
    """What a skill or a rule calls a source: the file, folder or database, without its ending."""
    return Path(shown_source(source).partition("?")[0]).stem
