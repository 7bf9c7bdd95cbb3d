"""Finding packs."""

from milliner.registry.registry import Registry
from milliner.reports.draft import template_of
from milliner.server.services import history
from milliner.server.services.runs import RunService


def audiences(service: RunService) -> dict[str, str]:
    with service.open() as (tenant, _):
        skill = Registry(tenant).current()[0].skills.get("pack")
    return {name: audience.label for name, audience in template_of(skill).audiences.items()} if skill else {}


def latest_to_read(service: RunService) -> str | None:
    return next((run.run_id for run in history.runs(service, 1, None, mine=False, packs=True).runs), None)
