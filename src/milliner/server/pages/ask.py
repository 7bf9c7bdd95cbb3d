"""Conversations: asking, watching, replying, correcting, and finding one again."""

from typing import Annotated

from fastapi import APIRouter, Form, Header, Query, Response
from fastapi.responses import PlainTextResponse

from milliner.memory.canaries import Opinion
from milliner.runs.admission import LONGEST_REQUEST
from milliner.server.api.fields import RUN_ID, RunId
from milliner.server.pages import wording
from milliner.server.pages.rendering import redirect
from milliner.server.pages.turns import turn_view
from milliner.server.pages.visits import Posted, SignedIn, Text, Visit
from milliner.server.services import data, history, learning, packs, suggestions
from milliner.server.services.streaming import event_stream
from milliner.server.services.suggestions import Completions
from milliner.server.views import steps_of
from milliner.store.versions import digest_of

router = APIRouter()
RECENT = 5
ON_A_PAGE = 30


@router.get("/")
def home(visit: SignedIn) -> Response:
    """A viewer lands on the latest pack or, if there is none, on what others have asked."""
    if not visit.caller.may("ask"):
        latest = packs.latest_to_read(visit.service)
        return redirect(f"/packs/{latest}" if latest else "/runs")
    if not data.has_data(visit.service):
        return redirect("/data")
    return visit.page("ask", recent=history.conversations(visit.service, RECENT, mine=True).entries)


@router.get("/starters")
def show_starters(visit: SignedIn) -> Response:
    return visit.part("starters", questions=suggestions.starters(visit.service))


@router.get("/completions")
def complete(visit: SignedIn, text: Annotated[str, Query(max_length=LONGEST_REQUEST)] = "") -> Completions:
    return suggestions.completions(visit.service, text)


@router.post("/runs")
def ask(
    visit: Posted, once: Text, question: Text = "", follows: Annotated[str | None, Form(pattern=RUN_ID)] = None
) -> Response:
    """A second click sends the same `once`, and so finds the first click's run."""
    question, key = question.strip(), f"{once} {question}"
    if follows:
        run = visit.service.follow_up(follows, question, key=key)
    else:
        run = visit.service.ask(question, thread=digest_of({"asked": key}), key=key)
    return redirect(f"/runs/{run.id}")


@router.get("/runs")
def show_history(visit: SignedIn, before: str | None = None, mine: bool = False, search: str = "") -> Response:
    listing = history.conversations(visit.service, ON_A_PAGE, before, mine=mine, search=search)
    return visit.page("history", listing=listing, mine=mine, search=search)


@router.get("/runs/{run_id}")
def show_conversation(run_id: RunId, visit: SignedIn) -> Response:
    run = visit.service.load(run_id)
    return redirect(f"/packs/{run_id}") if run.admitted.request.outcome == "pack" else _conversation(visit, run_id)


@router.get("/runs/{run_id}/next")
def show_next_questions(run_id: RunId, visit: SignedIn) -> Response:
    return visit.part("next_questions", run_id=run_id, questions=suggestions.after(visit.service, run_id))


@router.get("/runs/{run_id}/progress")
def show_progress(run_id: RunId, visit: SignedIn) -> Response:
    done = [step for step in steps_of(visit.service.load(run_id)) if step.result]
    return PlainTextResponse(wording.activity(done[-1]) if done else "")


@router.get("/runs/{run_id}/events")
def follow_run(run_id: RunId, visit: SignedIn, last_event_id: Annotated[int, Header(ge=0)] = 0) -> Response:
    return event_stream(visit.service, visit.service.load(run_id), last_event_id)


@router.post("/runs/{run_id}/reply")
def reply(run_id: RunId, visit: Posted, once: Text, answer: Text = "") -> Response:
    visit.service.reply(run_id, answer, key=f"{once} {answer}")
    return redirect(f"/runs/{run_id}")


@router.post("/runs/{run_id}/feedback")
def give_feedback(run_id: RunId, visit: Posted, opinion: Annotated[Opinion, Form()], text: Text = "") -> Response:
    return _conversation(visit, run_id, learning.teach(visit.service, run_id, opinion, text))


@router.post("/runs/{run_id}/cancel")
def cancel(run_id: RunId, visit: Posted) -> Response:
    visit.service.cancel(run_id)
    return redirect(f"/runs/{run_id}")


def _conversation(visit: Visit, run_id: str, taught: learning.Taught | None = None) -> Response:
    runs, earlier = visit.service.conversation(run_id)
    turns = [turn_view(visit, run) for run in runs]
    return visit.page("conversation", turns=turns, earlier=earlier, chosen=run_id, taught=taught)
