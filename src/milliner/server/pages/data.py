"""What was understood from the data, and putting it right: uploads, their versions, and the demo company."""

from typing import Annotated, Literal

from fastapi import APIRouter, Form, Header, Request, Response
from fastapi.responses import PlainTextResponse

from milliner.errors import MillinerError
from milliner.runs.data_summary import Understanding
from milliner.server.api.data import receive_upload
from milliner.server.errors import Forbidden
from milliner.server.pages.rendering import redirect
from milliner.server.pages.visits import Posted, SignedIn, check_form_key
from milliner.server.services import data, uploads
from milliner.server.services.demo import demo_folder
from milliner.server.services.downloads import attachment
from milliner.sources.uploads import ENDINGS, Upload

router = APIRouter()


@router.get("/data")
def show_data(visit: SignedIn) -> Response:
    """A source that is down must not keep an admin from the uploads."""
    visit.caller.require("ask")
    changed = data.changed_at(visit.service)
    try:
        understood, problem = data.understanding(visit.service), None
    except MillinerError as error:
        understood, problem = Understanding(), str(error)
    files = uploads.uploads(visit.service) if visit.caller.may("administer") else None
    accepted = {"endings": ENDINGS, "largest": uploads.LARGEST_UPLOAD}
    return visit.page("data", understood=understood, problem=problem, changed=changed, uploads=files, **accepted)


@router.get("/data/changed")
def when_changed(visit: SignedIn) -> Response:
    visit.caller.require("ask")
    return PlainTextResponse(str(data.changed_at(visit.service)))


@router.put("/uploads/{name}", max_body_size=uploads.LARGEST_UPLOAD)
async def upload(name: str, request: Request, visit: SignedIn, form_key: Annotated[str, Header()] = "") -> Upload:
    return await receive_upload(check_form_key(visit, form_key).service, name, request)


@router.get("/uploads/{name}")
def download_upload(name: str, visit: SignedIn, version: int = 1) -> Response:
    content = uploads.upload_content(visit.service, name, version)
    return Response(content, 200, attachment(name), "application/octet-stream")


@router.post("/uploads/{name}")
def change_upload(
    name: str,
    visit: Posted,
    action: Annotated[Literal["restore", "remove", "delete"], Form()] = "restore",
    version: Annotated[int, Form()] = 0,
) -> Response:
    if action == "restore":
        uploads.restore_upload(visit.service, name, version)
    elif action == "remove":
        uploads.set_upload_aside(visit.service, name)
    else:
        uploads.delete_upload(visit.service, name)
    return redirect("/data")


@router.post("/demo")
def show_or_leave_demo(visit: Posted, shown: Annotated[bool, Form()] = True) -> Response:
    """The demo stands in place of the sources, so its figures never mix with a real company's."""
    if visit.local is None:
        raise Forbidden("The demo company is not offered on a team's server.")
    visit.local.demo = demo_folder(visit.service) if shown else None
    return redirect("/" if shown else "/data")
