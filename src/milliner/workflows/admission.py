"""Pins what a run may use, and later sets it to work with exactly that."""

from datetime import UTC, datetime
from pathlib import Path

from milliner.agent.assignments import Assignment
from milliner.agent.events import Admitted, Request, encode
from milliner.agent.postures import TIERS
from milliner.agent.runs import Run
from milliner.errors import InvalidInput
from milliner.reasoners.planner.reasoner import answer_question, check_sources
from milliner.reasoners.provider.adapter import ProviderReasoner
from milliner.reasoners.scripts import BuiltInPlanner, Job
from milliner.registry.definitions import Agent, Library, Occasion
from milliner.registry.registry import Registry
from milliner.semantic.vocabulary import Vocabulary
from milliner.store.journal import Journal
from milliner.store.tenancy import Tenant
from milliner.tools.holdings import Holdings, shown_source
from milliner.tools.toolbox import toolbox
from milliner.workflows.routing import route

AGENT = "analyst"
LONGEST_REQUEST = 4000
SCRIPTS = {"none": answer_question, "planner": answer_question, "sources": check_sources}
"""The built-in planner's script for each `seed` of an outcome skill."""


def admit(request: Request, tenant: Tenant) -> tuple[Run, Library]:
    """Rule: runs-pin-their-versions."""
    check_length(request.text)
    library, versions = Registry(tenant).current()
    agent = library.agents[AGENT]
    outcome, reason = route(request.text, agent, library)
    admitted = Admitted(
        at=datetime.now(UTC),
        request=request,
        agent=agent.name,
        outcome=outcome,
        routed_by=reason,
        versions=versions,
        models=dict.fromkeys(TIERS, request.model) if request.model else agent.model,
        tools=_allowed_tools(agent, outcome, library),
    )
    return Run(Journal(tenant).begin(request.user, encode(admitted)), admitted), library


def check_length(text: str) -> None:
    if not text.strip():
        raise InvalidInput("There is nothing to answer. Write a question, such as: revenue by region last quarter.")
    if len(text) > LONGEST_REQUEST:
        raise InvalidInput(f"A question or a reply may be at most {LONGEST_REQUEST:,} characters long.")


def pinned_library(run: Run, tenant: Tenant) -> Library:
    return Registry(tenant).pinned({name: version.number for name, version in run.admitted.versions.items()})


def assign(run: Run, library: Library, tenant: Tenant) -> Assignment:
    admitted, request = run.admitted, run.admitted.request
    outcome = library.skills[admitted.outcome]
    holdings = Holdings(request.sources, run.options, Vocabulary.of(library.vocabulary), request.catalog, request.today)
    return Assignment(
        tenant=tenant,
        library=library,
        agent=library.agents[admitted.agent],
        outcome=outcome,
        occasion=Occasion(outcome.name, request.text, tuple(map(_source_name, request.sources))),
        holdings=holdings,
        planner=BuiltInPlanner(SCRIPTS[outcome.metadata.seed], Job(request.text, holdings, frozenset(admitted.tools))),
        model=ProviderReasoner(admitted.models, tool_calls=request.tool_calls) if admitted.models else None,
    )


def _allowed_tools(agent: Agent, outcome: str, library: Library) -> tuple[str, ...]:
    """Rule: access-widens-only-by-approval. Agent, skill, tenant and platform must all allow a tool."""
    allowed = set(library.skills[outcome].tools).intersection(toolbox(library)).difference(library.policy.denied_tools)
    return tuple(tool for tool in agent.tools if tool in allowed)


def _source_name(source: str) -> str:
    """What a skill or a rule calls a source: the file, folder or database, without its ending."""
    return Path(shown_source(source).partition("?")[0]).stem
