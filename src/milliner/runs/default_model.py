"""The model that a tenant's runs use when neither the request nor the agent names one."""

from milliner.agent.events import Request
from milliner.frozen import Frozen
from milliner.reasoners.provider.adapter import check_id
from milliner.registry.definitions import Agent
from milliner.store.records import Records
from milliner.store.tenancy import Tenant

NO_MODEL = "none"
"""In place of an id: the built-in planner."""
NAME = "default model"


class DefaultModel(Frozen):
    model: str
    tool_calls: bool = True


def default_model(tenant: Tenant) -> DefaultModel | None:
    stored = Records(tenant, "settings").get(NAME)
    return DefaultModel.model_validate(stored) if stored else None


def set_default_model(tenant: Tenant, default: DefaultModel) -> None:
    if default.model == NO_MODEL:
        Records(tenant, "settings").remove(NAME)
    else:
        check_id(default.model)
        Records(tenant, "settings").put(NAME, default.model_dump())


def with_default_model(request: Request, agent: Agent, tenant: Tenant) -> Request:
    if request.model == NO_MODEL:
        return request.model_copy(update={"model": None})
    if request.model or agent.model or (default := default_model(tenant)) is None:
        return request
    return request.model_copy(update={"model": default.model, "tool_calls": default.tool_calls and request.tool_calls})
