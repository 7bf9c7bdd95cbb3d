"""Lessons and proposals."""

from typing import Annotated, Literal

from fastapi import APIRouter, Form, Response

from milliner.server.pages.rendering import redirect
from milliner.server.pages.sessions import Posted, SignedIn
from milliner.server.services import learning

router = APIRouter()
Text = Annotated[str, Form(max_length=600)]


@router.get("/learning")
def show_learning(visit: SignedIn) -> Response:
    proposals = learning.proposals(visit.service) if visit.caller.may("review") else None
    return visit.page("learning", lessons=learning.lessons(visit.service), proposals=proposals)


@router.post("/lessons/{lesson_id}")
def rule_on_lesson(
    lesson_id: str, visit: Posted, ruling: Annotated[Literal["share", "disable"], Form()], user: Text = ""
) -> Response:
    rule = learning.share_lesson if ruling == "share" else learning.disable_lesson
    rule(visit.service, lesson_id, user or None)
    return redirect("/learning")


@router.post("/proposals/{proposal_id}/reject")
def reject_proposal(proposal_id: str, visit: Posted, why: Text = "") -> Response:
    learning.reject_proposal(visit.service, proposal_id, why)
    return redirect("/learning")
