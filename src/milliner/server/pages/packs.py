"""Packs: building one, writing in it, issuing it, and having one built each month."""

import base64
import binascii
from collections.abc import Iterator, Sequence
from typing import Annotated, Literal

from fastapi import APIRouter, Form, Response
from pydantic import ValidationError

from milliner.errors import InvalidInput, MillinerError
from milliner.evidence.packs import Comment, Pack, PackOptions
from milliner.registry.branding import LARGEST_LOGO, read_logo
from milliner.registry.loading import first_problem
from milliner.reports.issues import changes_of
from milliner.reports.render.palette import COLOURS
from milliner.server.api.fields import RunId
from milliner.server.pages.rendering import redirect
from milliner.server.pages.tables import answer_table
from milliner.server.pages.visits import Posted, SignedIn, Text, Visit
from milliner.server.services import data, packs
from milliner.server.services.history import orders_a_report
from milliner.server.views import state_of

router = APIRouter(prefix="/packs")
LARGEST_FORM = 1_500_000
Texts = Annotated[list[str], Form()]


@router.get("")
def show_packs(visit: SignedIn, before: str | None = None) -> Response:
    service, months, problem = visit.service, [], None
    try:
        months = packs.months_with_data(service) if visit.caller.may("ask") else []
    except MillinerError as error:
        problem = str(error)
    monthly = packs.monthly_schedule(service) if visit.caller.may("administer") else None
    choices = {"months": months, "audiences": packs.audiences(service), "problem": problem, "monthly": monthly}
    return visit.page("packs", listing=packs.listing(service, before), **choices)


@router.post("")
def build_pack(visit: Posted, once: Text, period: Text = "", audience: Text = "") -> Response:
    run = packs.draft(visit.service, period or None, audience or None, f"{once} {period} {audience}")
    return redirect(f"/packs/{run.id}")


@router.post("/schedule")
def schedule(
    visit: Posted,
    action: Annotated[Literal["set", "stop"], Form()] = "set",
    day: Annotated[int, Form(ge=1, le=28)] = 5,
    hour: Annotated[int, Form(ge=0, le=23)] = 7,
    zone: Text = "UTC",
) -> Response:
    if action == "set":
        packs.schedule_monthly(visit.service, day, hour, zone)
    else:
        packs.stop_monthly(visit.service)
    return redirect("/packs")


@router.get("/{run_id}")
def show_pack(run_id: RunId, visit: SignedIn) -> Response:
    service = visit.service
    if not orders_a_report(run := service.load(run_id)):
        return redirect(f"/runs/{run_id}")
    state, changed = state_of(run), data.stamp(service)
    pack = run.rendered.pack if run.rendered and run.status == "answered" else None
    return visit.page(
        "pack",
        run=run,
        state=state,
        pack=pack,
        options=run.admitted.request.pack or PackOptions(),
        issue=packs.issue_of(service, run_id),
        earlier_issue=packs.issue_before(service, run) if pack else None,
        changes=(grid := changes_of(run)) and answer_table(grid),
        newer=packs.newer_run(service, run),
        changed=changed,
        is_stale=data.has_changed_since(service, run),
        is_editable=packs.is_editable(run) and visit.caller.may("ask"),
        warnings=[note for note in (pack.notes if pack else state.notes) if note.level == "warning"],
        accounts=_accounts(pack) if pack else [],
        largest_logo=LARGEST_LOGO,
        usual_colour=COLOURS["accent"],
    )


@router.post("/{run_id}/rebuild")
def rebuild(run_id: RunId, visit: Posted, once: Text) -> Response:
    run = visit.service.load(run_id)
    drafted = packs.redraft(visit.service, run, run.admitted.request.pack or PackOptions(), once)
    return redirect(f"/packs/{drafted.id}")


@router.post("/{run_id}/edit", max_body_size=LARGEST_FORM)
def edit(
    run_id: RunId,
    visit: Posted,
    once: Text,
    heading: Texts = [],  # noqa: B006 - FastAPI copies a default
    commentary: Texts = [],  # noqa: B006
    order: Texts = [],  # noqa: B006
    hidden: Texts = [],  # noqa: B006
    author: Text = "",
    company: Text = "",
    colour: Text = "",
    logo: Text = "",
    drops_logo: Annotated[bool, Form()] = False,
) -> Response:
    run = visit.service.load(run_id)
    before = run.admitted.request.pack or PackOptions()
    try:
        comments = _comments(heading, commentary, before, _name(visit, author) if any(commentary) else "")
        picture = _picture(logo) if logo else None if drops_logo else before.logo
        shown = (run.rendered and run.rendered.pack.colour) or COLOURS["accent"]
        chosen = before.colour if colour.upper() in ("", shown.upper()) else colour
        branding = {"company": company.strip() or None, "colour": chosen, "logo": picture}
        options = PackOptions(commentary=tuple(comments), hidden=hidden, order=order, **branding)
    except ValidationError as error:
        raise InvalidInput(f"That cannot go in the pack: {first_problem(error)}.") from error
    return redirect(f"/packs/{packs.redraft(visit.service, run, options, once).id}")


@router.post("/{run_id}/issue")
def issue(run_id: RunId, visit: Posted, by: Text = "", accept: Annotated[bool, Form()] = False) -> Response:
    packs.issue(visit.service, run_id, _name(visit, by), accept)
    return redirect(f"/packs/{run_id}")


def _accounts(pack: Pack) -> list[str]:
    return list(dict.fromkeys(row.account for table in pack.tables for row in table.rows if row.account))


def _name(visit: Visit, typed: str) -> str:
    """A team's server knows who is signed in. `milliner open` has to ask."""
    if visit.local and not typed.strip():
        raise InvalidInput("Fill in your name, so that the pack can say whose words and whose issue it is.")
    return typed.strip() if visit.local else visit.caller.user.name


def _comments(headings: Sequence[str], texts: Sequence[str], before: PackOptions, author: str) -> Iterator[Comment]:
    """Words that were left as they stood keep their author."""
    authors = {(comment.heading, comment.text): comment.author for comment in before.commentary}
    for heading, typed in zip(headings, texts, strict=False):
        if text := typed.replace("\r\n", "\n").strip():
            yield Comment(heading=heading.strip(), text=text, author=authors.get((heading, text)) or author)


def _picture(encoded: str) -> str:
    try:
        return read_logo(base64.b64decode(encoded))
    except binascii.Error as error:
        raise InvalidInput("The logo did not arrive whole. Choose it again.") from error
