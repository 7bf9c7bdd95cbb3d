"""What was understood from the data, and uploading more."""

from typing import Annotated

from fastapi import APIRouter, Header, Request, Response

from milliner.errors import MillinerError
from milliner.server import stock
from milliner.server.api.data import receive_upload
from milliner.server.pages.rendering import redirect
from milliner.server.pages.sessions import Reading, Submitting, check_form_key
from milliner.sources.uploads import ENDINGS, Upload
from milliner.workflows.understanding import Understanding

router = APIRouter()


@router.get("/data")
def show_data(visit: Reading) -> Response:
    """A source that is down must not keep an admin from the uploads."""
    visit.caller.require("ask")
    try:
        understood, problem = stock.understanding(visit.counter), None
    except MillinerError as error:
        understood, problem = Understanding(), str(error)
    uploads = stock.uploads(visit.counter) if visit.caller.may("administer") else None
    accepted = {"endings": ENDINGS, "largest": stock.LARGEST_UPLOAD}
    return visit.page("data", understood=understood, problem=problem, uploads=uploads, **accepted)


@router.put("/uploads/{name}", max_body_size=stock.LARGEST_UPLOAD)
async def upload(name: str, request: Request, visit: Reading, form_key: Annotated[str, Header()] = "") -> Upload:
    return await receive_upload(check_form_key(visit, form_key).counter, name, request)


@router.post("/uploads/{name}/remove")
def remove_upload(name: str, visit: Submitting) -> Response:
    stock.remove_upload(visit.counter, name)
    return redirect("/data")
