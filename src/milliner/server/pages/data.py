"""What was understood from the data, and uploading more."""

from typing import Annotated

from fastapi import APIRouter, Header, Request, Response

from milliner.errors import MillinerError
from milliner.runs.data_summary import Understanding
from milliner.server.api.data import receive_upload
from milliner.server.pages.rendering import redirect
from milliner.server.pages.sessions import Reading, Submitting, check_form_key
from milliner.server.services import uploads
from milliner.sources.uploads import ENDINGS, Upload

router = APIRouter()


@router.get("/data")
def show_data(visit: Reading) -> Response:
    """A source that is down must not keep an admin from the uploads."""
    visit.caller.require("ask")
    try:
        understood, problem = uploads.understanding(visit.counter), None
    except MillinerError as error:
        understood, problem = Understanding(), str(error)
    files = uploads.uploads(visit.counter) if visit.caller.may("administer") else None
    accepted = {"endings": ENDINGS, "largest": uploads.LARGEST_UPLOAD}
    return visit.page("data", understood=understood, problem=problem, uploads=files, **accepted)


@router.put("/uploads/{name}", max_body_size=uploads.LARGEST_UPLOAD)
async def upload(name: str, request: Request, visit: Reading, form_key: Annotated[str, Header()] = "") -> Upload:
    return await receive_upload(check_form_key(visit, form_key).counter, name, request)


@router.post("/uploads/{name}/remove")
def remove_upload(name: str, visit: Submitting) -> Response:
    uploads.remove_upload(visit.counter, name)
    return redirect("/data")
