"""What was understood from the data, and putting it right: decisions, uploads and the demo company."""

from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Form, Header, Request, Response
from fastapi.responses import PlainTextResponse

from milliner.decisions import Decision
from milliner.errors import MillinerError
from milliner.runs.data_summary import Understanding
from milliner.server.api.data import receive_upload
from milliner.server.errors import Forbidden
from milliner.server.pages.datasets import KINDS, BooksSettings, books_settings, month_strip, value_label
from milliner.server.pages.rendering import redirect
from milliner.server.pages.visits import Posted, SignedIn, Text, check_form_key
from milliner.server.services import data, decisions, uploads
from milliner.server.services.demo import demo_folder
from milliner.server.services.downloads import attachment
from milliner.server.services.runs import RunService
from milliner.server.services.sessions import session_of
from milliner.sources.uploads import ENDINGS, Upload

router = APIRouter()


@router.get("/data")
def show_data(visit: SignedIn) -> Response:
    """A source that is down must not keep an admin from the uploads."""
    visit.caller.require("ask")
    service, changed = visit.service, data.stamp(visit.service)
    try:
        understood, problem = data.understanding(service), None
        settings = _books(service, understood)
    except MillinerError as error:
        understood, problem, settings = Understanding(), str(error), None
    doubts = [*(doubt for table in understood.tables for doubt in table.doubts), *(settings.doubts if settings else ())]
    return visit.page(
        "data",
        understood=understood,
        problem=problem,
        changed=changed,
        settings=settings,
        doubts=list({(doubt.kind, doubt.subject): doubt for doubt in doubts}.values()),
        decisions=decisions.decisions(service),
        uploads=uploads.uploads(service) if visit.caller.may("administer") else None,
        endings=ENDINGS,
        largest=uploads.LARGEST_UPLOAD,
        kinds=KINDS,
        month_strip=month_strip,
        value_label=value_label,
    )


def _books(service: RunService, understood: Understanding) -> BooksSettings | None:
    if not understood.tables:
        return None
    with session_of(service) as session:
        books, calendar = session.catalog.books, session.catalog.calendar
    return books_settings(books, calendar) if books else None


def _choice(kind: Text = "", subject: Text = "", value: Text = "", folder: Text = "", evidence: Text = "") -> Decision:
    return Decision(kind=kind, subject=subject, value=value, folder=folder, evidence=evidence)


Chosen = Annotated[Decision, Depends(_choice)]


@router.post("/decisions/preview")
def preview(visit: Posted, decision: Chosen, part: Text = "preview") -> Response:
    changes = decisions.changes_by(visit.service, decision)
    return visit.part("preview", part_id=part, decision=decision, label=value_label(decision), changes=changes)


@router.post("/decisions")
def decide(visit: Posted, decision: Chosen) -> Response:
    decisions.decide(visit.service, decision)
    return redirect("/data")


@router.post("/decisions/{number}/undo")
def undo(number: int, visit: Posted) -> Response:
    decisions.undo(visit.service, number)
    return redirect("/data")


@router.get("/data/changed")
def when_changed(visit: SignedIn) -> Response:
    visit.caller.require("ask")
    return PlainTextResponse(data.stamp(visit.service))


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
