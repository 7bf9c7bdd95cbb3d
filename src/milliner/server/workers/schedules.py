"""Requests that are made again and again, in the name of the user who set them up."""

from datetime import UTC, datetime
from pathlib import Path
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from croniter import CroniterError, croniter  # type: ignore[import-untyped]

from milliner.agent.events import Request
from milliner.errors import InvalidInput, MillinerError
from milliner.frozen import Frozen
from milliner.registry.registry import Registry
from milliner.runs.admission import check_length
from milliner.runs.output_files import settle_file
from milliner.runs.requests import PACK_REQUEST, RequestOptions, prepare
from milliner.runs.results import outcome_of
from milliner.runs.runner import Runner
from milliner.server.auth.users import caller_named
from milliner.server.house_style import house_style
from milliner.server.limits import RunSlots
from milliner.server.sources import SourceSet
from milliner.store.database import StoreUnavailable
from milliner.store.records import Records
from milliner.store.tenancy import Tenant

SCHEDULES = "schedules"
LONGEST_NAME = 64
MOST_SCHEDULES = 100
CRON_FIELDS = 5
RESULTS = {
    "running": "is under way",
    "answered": "was delivered",
    "needs_input": "waits for a reply",
    "declined": "was declined",
    "failed": "failed",
    "invalid_input": "failed",
}


class Schedule(Frozen):
    name: str
    cron: str
    """Minute, hour, day of the month, month and day of the week."""
    zone: str = "UTC"
    text: str
    user: str
    out: str | None = None
    """A file to write, in which {date} stands for the day. Without one, a report stays in the journal."""
    model: str | None = None
    agent: str | None = None
    opened: tuple[str, ...] = ()
    """The sources that `milliner open` was given, in place of the tenant's own."""
    due: datetime | None = None
    last_run: str | None = None
    problem: str | None = None
    """Why no run could start when one was last due."""

    @property
    def due_locally(self) -> str:
        assert self.due
        return f"{self.due.astimezone(ZoneInfo(self.zone)):%Y-%m-%d at %H:%M} {self.zone}"

    def next_after(self, moment: datetime) -> datetime:
        try:
            local = moment.astimezone(ZoneInfo(self.zone))
        except (ZoneInfoNotFoundError, ValueError, OSError) as error:
            raise InvalidInput(f"{self.zone!r} is not a time zone. Write it as Europe/London.") from error
        try:
            if len(self.cron.split()) == CRON_FIELDS:
                return self._next_on_the_clock(local)
        except (CroniterError, ValueError):
            pass
        raise InvalidInput(f'{self.cron!r} names no time. For 07:00 on the third of each month, write "0 7 3 * *".')

    def _next_on_the_clock(self, local: datetime) -> datetime:
        """As in cron: a set hour comes once on the night that clocks go back, and late when they skip it."""
        if self.cron.split()[1].startswith("*"):
            hourly: datetime = croniter(self.cron, local).get_next(datetime)
            return hourly.astimezone(UTC)
        times = croniter(self.cron, local.replace(tzinfo=None))
        while True:
            due: datetime = times.get_next(datetime).replace(tzinfo=local.tzinfo, fold=0).astimezone(UTC)
            if due > local.astimezone(UTC):
                return due


class Schedules:
    def __init__(self, tenant: Tenant) -> None:
        self._tenant = tenant
        self._records = Records(tenant, SCHEDULES)

    def put(self, schedule: Schedule, now: datetime | None = None) -> Schedule:
        """Add or replace one. What would stop its first run is refused now."""
        if not (schedule.name.strip() and schedule.name.isprintable() and len(schedule.name) <= LONGEST_NAME):
            raise InvalidInput(f"Name a schedule with up to {LONGEST_NAME} printable characters.")
        check_length(schedule.text)
        if schedule.agent:
            Registry(self._tenant).current()[0].agent(schedule.agent)
        now = now or datetime.now(UTC)
        out = schedule.out and str(Path(schedule.out).expanduser().absolute())
        schedule = schedule.model_copy(update={"due": schedule.next_after(now), "out": out})
        settle_file(self._request(schedule, now), schedule.name, is_report=False)
        with self._tenant.database.transaction():
            if len(self._records.all().keys() - {schedule.name}) >= MOST_SCHEDULES:
                raise InvalidInput(f"A tenant may have {MOST_SCHEDULES} schedules. Remove one first.")
            return self._store(schedule)

    def all(self) -> list[Schedule]:
        return [Schedule.model_validate(stored) for stored in self._records.all().values()]

    def last_result(self, schedule: Schedule) -> str:
        """How it went when it was last due, in a sentence. Empty if it never was."""
        if schedule.last_run is None:
            return schedule.problem or ""
        try:
            run = Runner(self._tenant).load(schedule.last_run)
        except InvalidInput as error:
            return str(error)
        why = "" if run.status in ("answered", "running") else f": {outcome_of(run).text}"
        return f"Run {run.id} {RESULTS[run.status]}{why or '.'}"

    def remove(self, name: str) -> bool:
        with self._tenant.database.transaction():
            return self._records.remove(name)

    def admit_due(self, now: datetime) -> list[str]:
        """Times that no worker saw come to one run."""
        fired = [self._fire(seen, now) for seen in self.all() if seen.due and seen.due <= now]
        return list(filter(None, fired))

    def _fire(self, seen: Schedule, now: datetime) -> str | None:
        """One transaction admits the run and moves the date on, so of several workers only one fires it."""
        with self._tenant.database.transaction():
            if seen not in self.all():
                return None
            run_id, problem = None, None
            try:
                run_id = Runner(self._tenant).admit(self._request(seen, now)).id
                RunSlots(self._tenant).take(run_id)
            except StoreUnavailable:
                raise
            except MillinerError as error:
                problem = str(error)
            self._store(seen.model_copy(update={"due": seen.next_after(now), "last_run": run_id, "problem": problem}))
            return run_id

    def _request(self, schedule: Schedule, now: datetime) -> Request:
        """With the tenant's sources, and what its user may see, as they are now."""
        caller = caller_named(self._tenant, schedule.user)
        caller.require("ask")
        today = now.astimezone(ZoneInfo(schedule.zone)).date()
        options: RequestOptions = {
            "today": today,
            "user": schedule.user,
            "access": caller.access,
            "decides": caller.may("review"),
            "model": schedule.model,
            "agent": schedule.agent,
        }
        options |= {"out": schedule.out.replace("{date}", str(today))} if schedule.out else {"format": "html"}
        sources = SourceSet(self._tenant, schedule.opened)
        request = prepare(self._tenant, schedule.text, sources.all(), **options)
        if schedule.text != PACK_REQUEST:
            return request
        return request.model_copy(update={"outcome": "pack", "pack": house_style(sources)})

    def _store(self, schedule: Schedule) -> Schedule:
        self._records.put(schedule.name, schedule.model_dump(mode="json"), self._tenant.user_key(schedule.user))
        return schedule
