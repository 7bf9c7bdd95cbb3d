"""Templates and the files that they load."""

import secrets
from functools import cache
from importlib.resources import files
from pathlib import PurePosixPath
from urllib.parse import urlencode

from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment, PackageLoader, StrictUndefined

from milliner.reports.render.palette import COLOURS, FONTS
from milliner.server.errors import NotFound
from milliner.server.pages import wording

router = APIRouter()
MEDIA_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_templates = Environment(
    loader=PackageLoader(__package__), autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=StrictUndefined
)
_templates.globals |= {"words": wording, "nonce": lambda: secrets.token_hex(8)}


def render(template: str, status: int = 200, /, **context: object) -> HTMLResponse:
    return HTMLResponse(_templates.get_template(f"{template}.html").render({"visit": None} | context), status)


def redirect(path: str) -> RedirectResponse:
    return RedirectResponse(path, 303)


def refusal_page(request: Request, status: int, text: str) -> Response:
    """A form that was posted without a script gets its words back."""
    typed = getattr(request.state, "typed", [])
    if status == 401 and not typed:
        is_elsewhere = request.method == "GET" and request.scope["path"] != "/"
        return redirect(f"/sign-in?{urlencode({'then': request.scope['path']})}" if is_elsewhere else "/sign-in")
    return render("refusal", status, visit=getattr(request.state, "visit", None), code=status, text=text, typed=typed)


@router.get("/static/{name}")
def static(name: str) -> Response:
    if name not in _assets():
        raise NotFound("There is no such file.")
    return Response(_assets()[name], 200, {"Cache-Control": "max-age=300"}, MEDIA_TYPES[PurePosixPath(name).suffix])


@cache
def _assets() -> dict[str, str]:
    """The pages take their colours and type from the packs that they frame."""
    folder = files(__package__).joinpath("static")
    assets = {file.name: file.read_text("utf-8") for file in folder.iterdir() if file.name.endswith(tuple(MEDIA_TYPES))}
    colours = " ".join(f"--{colour}: {value};" for colour, value in COLOURS.items())
    fonts = ", ".join(f'"{font}"' for font in FONTS)
    return assets | {"site.css": f":root {{ {colours} --fonts: {fonts}, sans-serif; }}\n{assets['site.css']}"}
