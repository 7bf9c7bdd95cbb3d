"""The Python API. Whatever happens to a request, it comes back as an `Outcome`."""

from collections.abc import Callable, Sequence
from typing import Literal, Unpack

from milliner.agent.events import Request
from milliner.agent.state import Run
from milliner.datasets.decision_log import DecisionLog
from milliner.decisions import Decision
from milliner.errors import MillinerError
from milliner.runs.feedback import give_feedback
from milliner.runs.requests import DEFAULT_USER, ReportOptions, RunOptions, Source, prepare, prepare_pack
from milliner.runs.results import Outcome, outcome_of, outcome_of_error
from milliner.runs.runner import Runner
from milliner.store.home import DEFAULT_TENANT, open_tenant
from milliner.store.tenancy import Tenant


def ask(
    question: str,
    data: Source | Sequence[Source] = (),
    *,
    out: Source | None = None,
    thread: str | None = None,
    tenant: str = DEFAULT_TENANT,
    **options: Unpack[RunOptions],
) -> Outcome:
    """Ask a question of files, folders or database URLs. With no `model`, the built-in planner reasons."""
    return _start(lambda opened: prepare(opened, question, data, out=out, thread=thread, **options), tenant)


def pack(
    data: Source | Sequence[Source] = (),
    *,
    out: Source | None = None,
    format: str | None = None,
    period: str | None = None,
    audience: str | None = None,
    tenant: str = DEFAULT_TENANT,
    **options: Unpack[ReportOptions],
) -> Outcome:
    """Write the management pack for a period, as a draft. `figures` holds its KPIs.

    `out` is a file, whose ending chooses the format, or a folder. By default it is the current one.
    """
    return _start(
        lambda opened: prepare_pack(
            opened, data, out=out or ".", format=format, period=period, audience=audience, **options
        ),
        tenant,
    )


def issue(
    run_id: str, *, by: str, out: Source | None = None, accept: bool = False, tenant: str = DEFAULT_TENANT
) -> Outcome:
    """Issue a draft pack in a person's name, and write it to `out`, or else beside the draft."""
    from milliner.runs.issuing import issue_pack

    try:
        with open_tenant(tenant) as opened:
            return issue_pack(opened, run_id, by, out, accept=accept)
    except MillinerError as error:
        return outcome_of_error(error)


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


def decide(kind: str, subject: str, value: str, *, by: str = DEFAULT_USER, tenant: str = DEFAULT_TENANT) -> Decision:
    """Settle something about the data for every later run. Unlike a request, it raises what is wrong with it."""
    with open_tenant(tenant) as opened:
        return DecisionLog(opened).set(Decision(kind=kind, subject=subject, value=value), by=by)


def list_decisions(*, tenant: str = DEFAULT_TENANT) -> list[Decision]:
    """Those in force, from the oldest."""
    with open_tenant(tenant) as opened:
        return [entry.decision for entry in DecisionLog(opened).history() if entry.status == "in force"]


def undo_decision(number: int, *, by: str = DEFAULT_USER, tenant: str = DEFAULT_TENANT) -> Decision:
    with open_tenant(tenant) as opened:
        return DecisionLog(opened).undo(number, by=by)


def _start(request: Callable[[Tenant], Request], tenant_name: str) -> Outcome:
    return _attend(lambda runner: runner.start(request(runner.tenant)), tenant_name)


def _attend(work: Callable[[Runner], Run], tenant_name: str) -> Outcome:
    try:
        with open_tenant(tenant_name) as tenant:
            return outcome_of(work(Runner(tenant)))
    except MillinerError as error:
        return outcome_of_error(error)
