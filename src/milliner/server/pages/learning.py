"""Lessons and proposals."""

from typing import Annotated, Literal

from fastapi import APIRouter, Form, Response

from milliner.memory.teaching import COPY
from milliner.server.pages.rendering import redirect
from milliner.server.pages.visits import Posted, SignedIn, Text
from milliner.server.services import learning

router = APIRouter()
RULINGS = {"share": learning.share_lesson, "disable": learning.disable_lesson, "enable": learning.enable_lesson}


@router.get("/learning")
def show_learning(visit: SignedIn) -> Response:
    """Advice that Milliner drew for a model is left out while there is no model to follow it."""
    held = learning.lessons(visit.service, shared=True)
    lessons = [each for each in held if each.text != COPY and not (each.kind == "advice" and each.problem)]
    proposals = learning.proposals(visit.service) if visit.caller.may("review") else None
    return visit.page("learning", lessons=lessons, proposals=proposals)


@router.post("/lessons/{lesson_id}")
def rule_on_lesson(
    lesson_id: str, visit: Posted, ruling: Annotated[Literal["share", "disable", "enable"], Form()], user: Text = ""
) -> Response:
    RULINGS[ruling](visit.service, lesson_id, user or None)
    return redirect("/learning")


@router.post("/proposals/{proposal_id}/reject")
def reject_proposal(proposal_id: str, visit: Posted, why: Annotated[str, Form(max_length=600)] = "") -> Response:
    learning.reject_proposal(visit.service, proposal_id, why)
    return redirect("/learning")
