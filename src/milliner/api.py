"""The Python API. Whatever happens to a request, it comes back as an `Outcome`."""

import os
from collections.abc import Callable, Sequence
from datetime import date
from typing import Literal

from milliner.agent.state import Run
from milliner.errors import MillinerError
from milliner.runs.feedback import give_feedback
from milliner.runs.requests import DEFAULT_USER, Source, prepare, prepare_pack
from milliner.runs.results import Outcome, outcome_of, outcome_of_error
from milliner.runs.runner import Runner
from milliner.store.home import DEFAULT_TENANT, open_tenant


def ask(
    question: str,
    data: Source | Sequence[Source] = (),
    *,
    out: Source | None = None,
    today: date | None = None,
    model: str | None = None,
    catalog: Source | None = None,
    dates: Literal["day-first", "month-first"] | None = None,
    decimal: Literal["point", "comma"] | None = None,
    user: str = DEFAULT_USER,
    thread: str | None = None,
    tenant: str = DEFAULT_TENANT,
) -> Outcome:
    """Ask a question of files, folders or database URLs. With no `model`, the built-in planner reasons."""

    def start(runner: Runner) -> Run:
        options = {"dates": dates, "decimal": decimal}
        settings = {"model": model, "thread": thread, "options": options, "out": out and os.fspath(out)}
        return runner.start(prepare(runner.tenant, question, data, today=today, catalog=catalog, user=user, **settings))

    return _attend(start, tenant)


def pack(
    data: Source | Sequence[Source] = (),
    *,
    out: Source,
    period: str | None = None,
    audience: str | None = None,
    today: date | None = None,
    model: str | None = None,
    catalog: Source | None = None,
    dates: Literal["day-first", "month-first"] | None = None,
    decimal: Literal["point", "comma"] | None = None,
    user: str = DEFAULT_USER,
    tenant: str = DEFAULT_TENANT,
) -> Outcome:
    """Write the management pack for a period to `out`, whose ending chooses the format. `figures` holds its KPIs."""
    order = {"period": period, "audience": audience, "today": today, "catalog": catalog, "user": user}
    settings = {"model": model, "options": {"dates": dates, "decimal": decimal}, **order}
    return _attend(lambda runner: runner.start(prepare_pack(runner.tenant, data, out, **settings)), tenant)


def reply(run_id: str, answer: str, *, tenant: str = DEFAULT_TENANT) -> Outcome:
    """Answer the question that a run paused on, with one of its options or in your own words."""
    return _attend(lambda runner: runner.reply(run_id, answer), tenant)


def feedback(
    run_id: str,
    opinion: Literal["accept", "reject", "correct"],
    text: str = "",
    *,
    user: str | None = None,
    tenant: str = DEFAULT_TENANT,
) -> Outcome:
    """Give an opinion of one run, by default as the user who asked. `text` says what came of it."""
    try:
        with open_tenant(tenant) as opened:
            said = give_feedback(opened, run_id, opinion, text, user)
    except MillinerError as error:
        return outcome_of_error(error)
    return Outcome(run_id=run_id, status="answered", text="\n".join(said))


def _attend(work: Callable[[Runner], Run], tenant_name: str) -> Outcome:
    try:
        with open_tenant(tenant_name) as tenant:
            return outcome_of(work(Runner(tenant)))
    except MillinerError as error:
        return outcome_of_error(error)
