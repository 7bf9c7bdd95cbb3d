"""Brings the organisation's page and the tenant's memories to bear on a request."""

import json
from datetime import datetime

import yaml

from milliner.agent.events import Request
from milliner.memory.recall import MemoryQuery, Recall, choose, choose_lessons
from milliner.registry.definitions import Agent
from milliner.registry.organisation import Organisation
from milliner.semantic.vocabulary import parse_yaml
from milliner.store.tenancy import Tenant


def asking_of(request: Request, tenant: Tenant) -> MemoryQuery:
    return MemoryQuery(tenant, request.user, request.text, request.thread, request.sources, request.access)


def recall_words(asking: MemoryQuery, agent: Agent, organisation: Organisation, now: datetime) -> Recall:
    """Before routing, since a term may stand for a trigger."""
    recall = choose(asking, agent, organisation)
    kinds = ("term", "reply", "note") if "lessons" in agent.memory.read else ()
    return recall.model_copy(update={"lessons": tuple(choose_lessons(asking, kinds, recall.terms, now))})


def recall_advice(recall: Recall, asking: MemoryQuery, agent: Agent, outcome: str, now: datetime) -> Recall:
    advice = choose_lessons(asking, ["advice"], (), now, outcome) if "lessons" in agent.memory.read else ()
    return recall.model_copy(update={"lessons": (*recall.lessons, *advice)})


def under(organisation: Organisation, request: Request) -> Request:
    """Its sensitive columns only ever narrow a request's access."""
    access = request.access.under(organisation)
    return request.model_copy(update={"access": access, "catalog": _with_calendar(request.catalog, organisation)})


def _with_calendar(catalog: str | None, organisation: Organisation) -> str | None:
    if organisation.calendar is None:
        return catalog
    text = catalog or "version: 1"
    try:
        written = parse_yaml(text)
    except yaml.YAMLError:
        return catalog  # Reading the catalog will say what is wrong with it.
    if not isinstance(written, dict) or "calendar" in written:
        return catalog
    return f"{text}\ncalendar: {json.dumps(organisation.calendar.model_dump(exclude_none=True))}\n"
