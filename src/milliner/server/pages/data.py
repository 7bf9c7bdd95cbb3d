"""What was understood from the data, and uploading more."""

from typing import Annotated

from fastapi import APIRouter, Header, Request, Response

from milliner.errors import MillinerError
from milliner.runs.data_summary import Understanding
from milliner.server.api.data import receive_upload
from milliner.server.pages.rendering import redirect
from milliner.server.pages.sessions import Posted, SignedIn, check_form_key
from milliner.server.services import data
from milliner.sources.uploads import ENDINGS, Upload

router = APIRouter()


@router.get("/data")
def show_data(visit: SignedIn) -> Response:
    """A source that is down must not keep an admin from the uploads."""
    visit.caller.require("ask")
    try:
        understood, problem = data.understanding(visit.service), None
    except MillinerError as error:
        understood, problem = Understanding(), str(error)
    files = data.uploads(visit.service) if visit.caller.may("administer") else None
    accepted = {"endings": ENDINGS, "largest": data.LARGEST_UPLOAD}
    return visit.page("data", understood=understood, problem=problem, uploads=files, **accepted)


@router.put("/uploads/{name}", max_body_size=data.LARGEST_UPLOAD)
async def upload(name: str, request: Request, visit: SignedIn, form_key: Annotated[str, Header()] = "") -> Upload:
    return await receive_upload(check_form_key(visit, form_key).service, name, request)


@router.post("/uploads/{name}/remove")
def remove_upload(name: str, visit: Posted) -> Response:
    data.remove_upload(visit.service, name)
    return redirect("/data")
