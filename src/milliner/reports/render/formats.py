"""The formats, and putting a painted file in place."""

import os
import secrets
from collections.abc import Iterator
from pathlib import Path
from typing import Protocol

from milliner.errors import InvalidInput, MillinerError
from milliner.evidence.collection import Evidence, Unfounded
from milliner.evidence.formats import listed
from milliner.evidence.packs import Pack
from milliner.reports.render import html, pdf
from milliner.reports.render.layout.sections import set_pack
from milliner.reports.render.office import deck, workbook
from milliner.reports.render.view_model import PackView, ReadBack


class Renderer(Protocol):
    """A module. The same proof must always give the same bytes."""

    EXHIBIT_ROWS: int

    def paint(self, proof: PackView, evidence: Evidence) -> bytes: ...

    def read(self, painted: bytes) -> Iterator[ReadBack]: ...

    def owed(self, proof: PackView) -> Iterator[str]:
        """The figures that `read` has to find."""


PAINTERS: dict[str, Renderer] = {"html": html, "pdf": pdf, "pptx": deck, "xlsx": workbook}
FORMATS = tuple(PAINTERS)


def format_of(path: Path) -> str:
    extension = path.suffix.lower().removeprefix(".")
    if extension not in PAINTERS:
        raise InvalidInput(f"{path}: end the file's name with {listed([f'.{name}' for name in FORMATS], 'or')}.")
    return extension


def painter_of(format: str) -> Renderer:
    if format not in PAINTERS:
        raise InvalidInput(f'There is no format "{format}". Choose {listed(FORMATS, "or")}.')
    return PAINTERS[format]


def paint(pack: Pack, evidence: Evidence, format: str) -> bytes:
    """A chart that would be empty is left out, and said to be under the gaps."""
    painter = painter_of(format)
    try:
        return painter.paint(set_pack(pack, evidence, painter.EXHIBIT_ROWS), evidence)
    except Unfounded as error:
        raise MillinerError(f"The pack cannot be painted. {error}") from error


def save(path: Path, painted: bytes) -> None:
    """All or nothing: a file that is already there stays as it was unless the whole new one is written."""
    target = path.resolve()
    draft = target.with_name(f".milliner-{secrets.token_hex(4)}.tmp")
    try:
        try:
            _write(draft, painted, like=target)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InvalidInput(f"{path}: cannot be written ({error.strerror}). Choose another path.") from error


def _write(draft: Path, painted: bytes, like: Path) -> None:
    with draft.open("xb") as file:
        if like.is_file():
            draft.chmod(like.stat().st_mode)
        file.write(painted)
        file.flush()
        os.fsync(file.fileno())
