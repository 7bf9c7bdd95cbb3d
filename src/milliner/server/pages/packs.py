"""Packs: building one and reading it."""

from fastapi import APIRouter, Response

from milliner.server.api.fields import RunId
from milliner.server.pages.rendering import redirect
from milliner.server.pages.visits import Posted, SignedIn, Text
from milliner.server.services import history, packs
from milliner.server.views import state_of

router = APIRouter(prefix="/packs")
ON_A_PAGE = 15


@router.get("")
def show_packs(visit: SignedIn, before: str | None = None) -> Response:
    listing = history.runs(visit.service, ON_A_PAGE, before, mine=False, packs=True)
    return visit.page("packs", listing=listing, audiences=packs.audiences(visit.service))


@router.post("")
def build_pack(visit: Posted, once: Text, period: Text = "", audience: Text = "") -> Response:
    run = visit.service.pack(period or None, audience or None, key=f"{once} {period} {audience}")
    return redirect(f"/packs/{run.id}")


@router.get("/{run_id}")
def show_pack(run_id: RunId, visit: SignedIn) -> Response:
    run = visit.service.load(run_id)
    return visit.page("pack", run=run, state=state_of(run))
