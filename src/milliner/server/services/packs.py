"""Drafting, issuing, finding and scheduling packs."""

from collections.abc import Hashable
from dataclasses import dataclass
from datetime import datetime

from milliner.agent.state import Run, load_run
from milliner.evidence.packs import PackOptions
from milliner.registry.registry import Registry
from milliner.reports.draft import template_of
from milliner.reports.issues import Issue, Issues
from milliner.reports.periods import months
from milliner.runs.requests import PACK_REQUEST
from milliner.semantic.calendars import Period
from milliner.server.auth.users import Caller
from milliner.server.errors import Conflict
from milliner.server.house_style import house_style, keep_house_style
from milliner.server.services.history import HistoryPage, orders_a_report, scan
from milliner.server.services.runs import RunService, is_report, visible_run
from milliner.server.services.sessions import session_of
from milliner.server.views import RunStatus
from milliner.server.workers.schedules import Schedule, Schedules
from milliner.store.journal import Journal
from milliner.store.tenancy import Tenant

ON_A_PAGE = 15


@dataclass(frozen=True)
class PackListing:
    run: Run
    status: RunStatus
    issue: Issue | None
    user: str
    at: datetime
    is_replaced: bool = False
    """It was issued, and so was a later pack for the same month."""


@dataclass(frozen=True)
class MonthlySchedule:
    schedule: Schedule
    day: int
    hour: int
    last_result: str


def months_with_data(service: RunService) -> list[Period]:
    with session_of(service) as session:
        return months(session)


def audiences(service: RunService) -> dict[str, str]:
    """Each one's label, with the usual one first."""
    with service.open() as (tenant, _):
        library = Registry(tenant).current()[0]
    if "pack" not in library.skills:
        return {}
    template = template_of(library.skills["pack"])
    usual = library.organisation.audience if library.organisation.audience in template.audiences else template.audience
    return {name: template.audiences[name].label for name in sorted(template.audiences, key=lambda name: name != usual)}


def listing(service: RunService, before: str | None = None, limit: int = ON_A_PAGE) -> HistoryPage[PackListing]:
    """Every issue, and of each month's other runs only the latest."""
    seen: set[Hashable] = set()
    issued: set[Hashable] = set()

    def listed(tenant: Tenant, _: Caller, start: Run) -> PackListing | None:
        request = start.admitted.request
        if not orders_a_report(start):
            return None
        issue, subject = Issues(tenant).of_run(start.id), _subject(start)
        if subject in seen and issue is None:
            return None
        seen.add(subject)
        run = load_run(Journal(tenant), start.id)
        is_replaced = issue is not None and subject in issued
        if issue:
            issued.add(subject)
        if run.is_cancelled:
            return None
        return PackListing(run, run.status, issue, request.user, start.admitted.at, is_replaced)

    return scan(service, listed, limit, before)


def latest_to_read(service: RunService) -> str | None:
    """The latest pack that was issued."""
    with service.open() as (tenant, _):
        issued = {issue.run for issue in Issues(tenant).all()}
    found = scan(service, lambda _tenant, _caller, start: start.id if start.id in issued else None, 1).entries
    return found[0] if found else None


def draft(service: RunService, period: str | None, audience: str | None, key: str) -> Run:
    """In the house style, and with the commentary of that month's last draft."""

    def same_month(_tenant: Tenant, caller: Caller, start: Run) -> PackOptions | None:
        request = start.admitted.request
        is_same = period and not request.parent and (request.period, request.audience) == (period, audience)
        return request.pack if is_same and request.access.rows == caller.access.rows else None

    with service.open("ask") as (tenant, _):
        options = house_style(service.sources(tenant))
    for earlier in scan(service, same_month, 1).entries:
        options = options.model_copy(update={"commentary": earlier.commentary})
    return service.pack(period, audience, key=key, options=options)


def redraft(service: RunService, run: Run, options: PackOptions, key: str) -> Run:
    """From the data as it is now. The earlier run stays as it was."""
    request = run.admitted.request
    period = run.rendered.pack.period.dates if run.rendered and run.rendered.pack.period else request.period
    with service.open("ask") as (tenant, caller):
        sources = service.sources(tenant)
        if not is_editable(run) or not sources.holds(request.sources):
            raise Conflict("That pack was not built from this page's data, so it cannot be drafted again here.")
        drafted = service.pack(period, request.audience or next(iter(audiences(service))), key=key, options=options)
        if caller.may("review") and options != request.pack:
            keep_house_style(sources, options)
    return drafted


def is_editable(run: Run) -> bool:
    return run.admitted.outcome == "pack" and run.admitted.request.parent is None


def issue(service: RunService, run_id: str, by: str, accept: bool = False) -> Issue:
    with service.open() as (tenant, caller):
        run = visible_run(tenant, caller, run_id)
        caller.require("review")
        if not is_report(run):
            raise Conflict(f"Run {run_id} has no pack to issue.")
        return Issues(tenant).issue(run, by, accept=accept)


def issue_of(service: RunService, run_id: str) -> Issue | None:
    with service.open() as (tenant, _):
        return Issues(tenant).of_run(run_id)


def issue_before(service: RunService, run: Run) -> Issue | None:
    """The one that its figures are compared with."""
    with service.open() as (tenant, _):
        earlier = Issues(tenant).before(run)
    return earlier.issue if earlier else None


def newer_run(service: RunService, run: Run) -> str | None:
    """The latest run for the same month and audience, unless it is this one."""

    def same(_tenant: Tenant, _caller: Caller, start: Run) -> str | None:
        return start.id if start.id == run.id or (orders_a_report(start) and _subject(start) == _subject(run)) else None

    return next((found for found in scan(service, same, 1).entries if found != run.id), None)


def monthly_schedule(service: RunService) -> MonthlySchedule | None:
    with service.open("administer") as (tenant, _):
        schedules, name = Schedules(tenant), _schedule_name(service, tenant)
        for schedule in schedules.all():
            _, hour, day, *_ = schedule.cron.split()
            if schedule.name == name and hour.isdigit() and day.isdigit():
                return MonthlySchedule(schedule, int(day), int(hour), schedules.last_result(schedule))
    return None


def schedule_monthly(service: RunService, day: int, hour: int, zone: str) -> None:
    with service.open("administer") as (tenant, caller):
        when = {"cron": f"0 {hour} {day} * *", "zone": zone}
        what = {"text": PACK_REQUEST, "user": caller.user.name, "model": service.model, "opened": service.opened}
        Schedules(tenant).put(Schedule(name=_schedule_name(service, tenant), **when, **what))


def stop_monthly(service: RunService) -> None:
    with service.open("administer") as (tenant, _):
        Schedules(tenant).remove(_schedule_name(service, tenant))


def _schedule_name(service: RunService, tenant: Tenant) -> str:
    return f"monthly pack {service.sources(tenant).id}".strip()


def _subject(run: Run) -> Hashable:
    """Known from a run's first event. Runs that named no period are each their own."""
    request = run.admitted.request
    if request.parent or not request.period:
        return run.id
    return run.admitted.outcome, request.period, request.audience, request.access.model_dump_json()
