"""Feedback, lessons and proposals."""

from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import Field

from milliner.frozen import Frozen
from milliner.memory.canaries import Opinion
from milliner.runs.feedback import LONGEST_CORRECTION
from milliner.server.api.fields import Body, RunId
from milliner.server.auth.authentication import Bearer
from milliner.server.services import learning
from milliner.server.services.learning import LessonSummary, ProposalSummary

router = APIRouter(tags=["learning"])
Owner = Annotated[str | None, Query(description="The lesson's `user`. Leave it out for a shared one.")]


class Feedback(Body):
    opinion: Opinion
    text: str = Field("", max_length=LONGEST_CORRECTION)
    """A correction's words, such as: turnover means net revenue."""


class Effects(Frozen):
    effects: list[str]


class Rejection(Body):
    why: str = Field("", max_length=LONGEST_CORRECTION)


@router.post("/runs/{run_id}/feedback")
def give_feedback(run_id: RunId, body: Feedback, service: Bearer) -> Effects:
    """Accept, reject or correct a run. It changes what is remembered for the caller, and for nobody else."""
    return Effects(effects=learning.teach(service, run_id, body.opinion, body.text).effects)


@router.get("/lessons")
def list_lessons(
    service: Bearer,
    shared: Annotated[bool, Query(description="Also the shared ones that apply to the caller.")] = False,
) -> list[LessonSummary]:
    """The caller's own. A reviewer gets all of the tenant's."""
    return learning.lessons(service, shared=shared)


@router.post("/lessons/{lesson_id}/approve")
def approve_lesson(lesson_id: str, service: Bearer, user: Owner = None) -> LessonSummary:
    """Share a lesson with the whole tenant."""
    return learning.share_lesson(service, lesson_id, user)


@router.post("/lessons/{lesson_id}/disable")
def disable_lesson(lesson_id: str, service: Bearer, user: Owner = None) -> LessonSummary:
    """Turn off one's own lesson or, as a reviewer, any."""
    return learning.disable_lesson(service, lesson_id, user)


@router.post("/lessons/{lesson_id}/enable")
def enable_lesson(lesson_id: str, service: Bearer, user: Owner = None) -> LessonSummary:
    """Turn one's own lesson back on or, as a reviewer, any."""
    return learning.enable_lesson(service, lesson_id, user)


@router.get("/proposals")
def list_proposals(service: Bearer) -> list[ProposalSummary]:
    """The skills, rules and tools that runs have suggested, each as a diff."""
    return learning.proposals(service)


@router.post("/proposals/{proposal_id}/reject")
def reject_proposal(proposal_id: str, body: Rejection, service: Bearer) -> ProposalSummary:
    """Turn a proposal down. Approval writes to the tenant's overlay in git, so it is a command and not a route."""
    return learning.reject_proposal(service, proposal_id, body.why)
