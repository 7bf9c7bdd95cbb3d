"""What was understood from a tenant's data."""

from contextlib import closing
from datetime import date

from milliner.agent.state import Run
from milliner.errors import InvalidInput, MillinerError
from milliner.registry.registry import Registry
from milliner.runs.data_summary import Understanding, understanding_of
from milliner.runs.requests import catalog_text
from milliner.semantic.session import DataSession
from milliner.semantic.vocabulary import Vocabulary
from milliner.server.auth.policy import AccessPolicy
from milliner.server.services.runs import RunService
from milliner.server.services.sessions import session_of
from milliner.server.sources import SourceSet
from milliner.sources.tables import ReadOptions
from milliner.store.tenancy import Tenant


def has_data(service: RunService) -> bool:
    with service.open() as (tenant, _):
        return bool(service.sources(tenant).all())


def stamp(service: RunService) -> str:
    """It differs once a file or a decision does."""
    with service.open() as (tenant, caller):
        sources = service.sources(tenant)
        return " ".join(
            map(str, [sources.changed_at(), *(each.number for each in sources.decisions(caller.user.name))])
        )


def has_changed_since(service: RunService, run: Run) -> bool:
    """Whether the run would now be given other files or decisions."""
    with service.open() as (tenant, _):
        sources = service.sources(tenant)
        now = {each.topic: each.value for each in sources.decisions(run.admitted.request.user)}
        then = {each.topic: each.value for each in run.decisions.all if sources.bears_on(each)}
        return now != then or sources.changed_at() > run.admitted.at.timestamp()


def understanding(service: RunService) -> Understanding:
    with service.open("ask") as (tenant, _):
        if not service.sources(tenant).all():
            return Understanding()
    with session_of(service) as session:
        return understanding_of(session.data, session.catalog, session.vocabulary)


def check_columns(policy: AccessPolicy, tenant: Tenant) -> list[str]:
    """A misspelt name would hide nothing. Returns those that cannot be checked, as their source may be down."""
    named = list(dict.fromkeys(column for view in policy.views for column in (*view.rows, *view.hidden)))
    if not named:
        return []
    sources, vocabulary = SourceSet(tenant).all(), Vocabulary.of(Registry(tenant).current()[0].vocabulary)
    with closing(DataSession(sources, ReadOptions(), vocabulary, catalog_text(None, sources), date.today())) as session:
        try:
            unknown = [column for column in named if column not in session.catalog.fields]
        except MillinerError:
            return named
        if unknown and not session.data.unavailable:
            raise InvalidInput(f"The data has no column {unknown[0]}. See: milliner data --tenant {tenant.name}")
    return unknown
