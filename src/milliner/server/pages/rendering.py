"""Templates and the files that they load."""

import secrets
from functools import cache
from importlib.resources import files
from typing import Literal
from urllib.parse import urlencode

from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment, PackageLoader, StrictUndefined

from milliner.reports.render.palette import COLOURS, FONTS
from milliner.server.pages import wording

router = APIRouter()
MEDIA_TYPES = {"site.css": "text/css", "site.js": "text/javascript", "icon.svg": "image/svg+xml"}
_templates = Environment(
    loader=PackageLoader(__package__), autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=StrictUndefined
)
_templates.globals |= {"words": wording, "nonce": lambda: secrets.token_hex(8)}


def render(template: str, status: int = 200, /, **context: object) -> HTMLResponse:
    return HTMLResponse(_templates.get_template(f"{template}.html").render({"visit": None} | context), status)


def redirect(path: str) -> RedirectResponse:
    return RedirectResponse(path, 303)


def refusal_page(request: Request, status: int, text: str) -> Response:
    if status == 401:
        is_elsewhere = request.method == "GET" and request.scope["path"] != "/"
        return redirect(f"/sign-in?{urlencode({'then': request.scope['path']})}" if is_elsewhere else "/sign-in")
    return render("refusal", status, visit=getattr(request.state, "visit", None), code=status, text=text)


@router.get("/static/{name}")
def static(name: Literal["site.css", "site.js", "icon.svg"]) -> Response:
    return Response(_asset(name), headers={"Cache-Control": "max-age=300"}, media_type=MEDIA_TYPES[name])


@cache
def _asset(name: str) -> str:
    """The pages take their colours and type from the packs that they frame."""
    text = files(__package__).joinpath("static", name).read_text(encoding="utf-8")
    colours = " ".join(f"--{colour}: {value};" for colour, value in COLOURS.items())
    fonts = ", ".join(f'"{font}"' for font in FONTS)
    return f":root {{ {colours} --fonts: {fonts}, sans-serif; }}\n{text}" if name.endswith(".css") else text
