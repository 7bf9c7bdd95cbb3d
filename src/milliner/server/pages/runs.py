"""Asking, watching, replying, and reading answers and packs."""

from typing import Annotated

from fastapi import APIRouter, Form, Header, Response

from milliner.agent.budgets import Spending
from milliner.errors import InvalidInput
from milliner.memory.canaries import Opinion
from milliner.registry.registry import Registry
from milliner.reports.draft import template_of
from milliner.server.api.fields import Name, RunId
from milliner.server.errors import status_of
from milliner.server.pages.rendering import redirect
from milliner.server.pages.sessions import Posted, SignedIn, Visit
from milliner.server.services import learning
from milliner.server.services.downloads import Format, file_response
from milliner.server.services.runs import is_report
from milliner.server.services.streaming import event_stream
from milliner.server.views import state_of, steps_of

router = APIRouter()
Text = Annotated[str, Form()]
RECENT = 8
ON_A_PAGE = 30


@router.get("/")
def home(visit: SignedIn) -> Response:
    return _ask_page(visit) if visit.caller.may("ask") else redirect("/packs")


@router.post("/runs")
def ask(visit: Posted, once: Text, question: Text = "", thread: Annotated[Name | None, Form()] = None) -> Response:
    """A second click sends the same `once`, and so finds the first click's run."""
    try:
        run = visit.service.ask(question.strip(), thread=thread, key=f"{once} {question}")
    except InvalidInput as error:
        return _ask_page(visit, status_of(error), question, str(error))
    return redirect(f"/runs/{run.id}")


@router.get("/runs")
def history(visit: SignedIn, before: str | None = None, mine: bool = False) -> Response:
    return visit.page("history", listing=visit.service.runs(ON_A_PAGE, before, mine=mine), mine=mine)


@router.get("/packs")
def packs(visit: SignedIn, before: str | None = None) -> Response:
    return _packs_page(visit, before=before)


@router.post("/packs")
def build_pack(visit: Posted, once: Text, period: Text = "", audience: Text = "") -> Response:
    try:
        run = visit.service.pack(period.strip() or None, audience or None, key=f"{once} {period} {audience}")
    except InvalidInput as error:
        return _packs_page(visit, status_of(error), str(error))
    return redirect(f"/runs/{run.id}")


@router.get("/runs/{run_id}")
def show_run(run_id: RunId, visit: SignedIn) -> Response:
    return _run_page(visit, run_id, [])


@router.get("/runs/{run_id}/steps")
def show_steps(run_id: RunId, visit: SignedIn) -> Response:
    return visit.page("steps", steps=steps_of(visit.service.load(run_id)))


@router.get("/runs/{run_id}/events")
def follow_run(run_id: RunId, visit: SignedIn, last_event_id: Annotated[int, Header(ge=0)] = 0) -> Response:
    return event_stream(visit.service, visit.service.load(run_id), last_event_id)


@router.get("/runs/{run_id}/page")
def framed_page(run_id: RunId, visit: SignedIn) -> Response:
    return file_response(visit.service.load(run_id), "html", "inline")


@router.get("/runs/{run_id}/files/{format}")
def download(run_id: RunId, format: Format, visit: SignedIn) -> Response:
    return file_response(visit.service.load(run_id), format)


@router.post("/runs/{run_id}/reply")
def reply(run_id: RunId, visit: Posted, once: Text, answer: Text = "") -> Response:
    visit.service.reply(run_id, answer, key=f"{once} {answer}")
    return redirect(f"/runs/{run_id}")


@router.post("/runs/{run_id}/feedback")
def give_feedback(run_id: RunId, visit: Posted, opinion: Annotated[Opinion, Form()], text: Text = "") -> Response:
    return _run_page(visit, run_id, learning.record_feedback(visit.service, run_id, opinion, text))


@router.post("/runs/{run_id}/cancel")
def cancel(run_id: RunId, visit: Posted) -> Response:
    visit.service.cancel(run_id)
    return redirect(f"/runs/{run_id}")


def _run_page(visit: Visit, run_id: str, effects: list[str]) -> Response:
    run = visit.service.load(run_id)
    about = {"is_report": is_report(run), "is_own": visit.caller.made(run.admitted.request), "spent": Spending.of(run)}
    opinion = {"run_id": run.id, "feedback": learning.own_feedback(visit.service, run.id), "effects": effects}
    tree = visit.service.tree(run) if run.children else ()
    return visit.page("run", run=run, state=state_of(run), steps=steps_of(run), tree=tree, **about, **opinion)


def _ask_page(visit: Visit, status: int = 200, question: str = "", problem: str | None = None) -> Response:
    return visit.page("ask", status, listing=visit.service.runs(RECENT, mine=True), question=question, problem=problem)


def _packs_page(visit: Visit, status: int = 200, problem: str | None = None, before: str | None = None) -> Response:
    with visit.service.open() as (tenant, _):
        skill = Registry(tenant).current()[0].skills.get("pack")
    listing = visit.service.runs(ON_A_PAGE, before, packs=True)
    return visit.page("packs", status, listing=listing, matrix=skill and template_of(skill), problem=problem)
