"""Lessons and proposals."""

from typing import Annotated, Literal

from fastapi import APIRouter, Form, Response

from milliner.server.pages.rendering import redirect
from milliner.server.pages.sessions import Reading, Submitting
from milliner.server.services import reviews

router = APIRouter()
Text = Annotated[str, Form(max_length=600)]


@router.get("/learning")
def show_learning(visit: Reading) -> Response:
    proposals = reviews.proposals(visit.counter) if visit.caller.may("review") else None
    return visit.page("learning", lessons=reviews.lessons(visit.counter), proposals=proposals)


@router.post("/lessons/{lesson_id}")
def rule_on_lesson(
    lesson_id: str, visit: Submitting, ruling: Annotated[Literal["share", "disable"], Form()], user: Text = ""
) -> Response:
    rule = reviews.share_lesson if ruling == "share" else reviews.disable_lesson
    rule(visit.counter, lesson_id, user or None)
    return redirect("/learning")


@router.post("/proposals/{proposal_id}/reject")
def reject_proposal(proposal_id: str, visit: Submitting, why: Text = "") -> Response:
    reviews.reject_proposal(visit.counter, proposal_id, why)
    return redirect("/learning")
