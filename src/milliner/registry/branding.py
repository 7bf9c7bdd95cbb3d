"""A company's name, colour and logo, as its reports show them."""

import base64
from pathlib import Path

from pydantic import Field

from milliner.errors import InvalidInput
from milliner.frozen import Frozen

LARGEST_LOGO = 500_000
SIGNATURES = {b"\x89PNG\r\n\x1a\n": "png", b"\xff\xd8\xff": "jpeg"}


class Branding(Frozen):
    company: str | None = Field(None, max_length=120)
    colour: str | None = Field(None, pattern=r"^#[0-9A-Fa-f]{6}$")
    logo: str | None = Field(None, pattern=r"^data:image/(png|jpeg);base64,[A-Za-z0-9+/=]+$")
    """The picture itself, so that a run does not depend on a file that may move."""


def read_logo(given: Path | bytes) -> str:
    try:
        image = given if isinstance(given, bytes) else _head(given)
    except OSError as error:
        raise InvalidInput(f"Cannot read the logo {given!s}: {error.strerror}.") from error
    kind = next((kind for signature, kind in SIGNATURES.items() if image.startswith(signature)), None)
    if kind is None or len(image) > LARGEST_LOGO:
        raise InvalidInput(f"A logo must be a PNG or JPEG picture of at most {LARGEST_LOGO // 1000} kB.")
    return f"data:image/{kind};base64,{base64.b64encode(image).decode()}"


def _head(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(LARGEST_LOGO + 1)
