"""Decisions about the data."""

from fastapi import APIRouter
from pydantic import Field

from milliner.datasets.decision_kinds import LONGEST_TEXT
from milliner.decisions import Decision
from milliner.runs.decisions import TotalChange
from milliner.server.api.fields import Body, Name
from milliner.server.auth.authentication import Bearer
from milliner.server.services import decisions

router = APIRouter(prefix="/decisions", tags=["data"])


class DecisionOrder(Body):
    """All but the value are those of a doubt or a setting that `GET /v1/data` lists."""

    kind: Name
    subject: str = Field(max_length=LONGEST_TEXT)
    value: str = Field(max_length=LONGEST_TEXT)
    folder: str = Field("", max_length=LONGEST_TEXT)
    evidence: str = Field("", max_length=LONGEST_TEXT)

    @property
    def decision(self) -> Decision:
        return Decision(**self.model_dump())


@router.get("")
def list_decisions(service: Bearer) -> list[Decision]:
    """Those in force for the caller."""
    return decisions.decisions(service)


@router.post("")
def decide(body: DecisionOrder, service: Bearer) -> Decision:
    """Settle a doubt or change a setting, for every later run of the tenant."""
    return decisions.decide(service, body.decision)


@router.post("/preview")
def preview_decision(body: DecisionOrder, service: Bearer) -> list[TotalChange]:
    """The totals that it would change. Nothing is stored."""
    return decisions.changes_by(service, body.decision)


@router.delete("/{number}", status_code=204)
def undo_decision(number: int, service: Bearer) -> None:
    """Whatever it outranked holds again."""
    decisions.undo(service, number)
