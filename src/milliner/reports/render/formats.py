"""The formats, and putting a rendered file in place."""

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
from milliner.reports.render.layout.sections import lay_out_pack
from milliner.reports.render.office import deck, workbook
from milliner.reports.render.view_model import PackView, ReadBack


class Renderer(Protocol):
    """A module. The same view must always give the same bytes."""

    APPENDIX_ROWS: int

    def render(self, view: PackView, evidence: Evidence) -> bytes: ...

    def read(self, content: bytes) -> Iterator[ReadBack]: ...

    def expected(self, view: PackView) -> Iterator[str]:
        """The figures that `read` has to find."""


RENDERERS: dict[str, Renderer] = {"html": html, "pdf": pdf, "pptx": deck, "xlsx": workbook}
FORMATS = tuple(RENDERERS)


def format_of(path: Path) -> str:
    extension = path.suffix.lower().removeprefix(".")
    if extension not in RENDERERS:
        raise InvalidInput(f"{path}: end the file's name with {listed([f'.{name}' for name in FORMATS], 'or')}.")
    return extension


def renderer_of(format: str) -> Renderer:
    if format not in RENDERERS:
        raise InvalidInput(f'There is no format "{format}". Choose {listed(FORMATS, "or")}.')
    return RENDERERS[format]


def render(pack: Pack, evidence: Evidence, format: str) -> bytes:
    """A chart that would be empty is left out, and said to be under the gaps."""
    renderer = renderer_of(format)
    try:
        return renderer.render(lay_out_pack(pack, evidence, renderer.APPENDIX_ROWS), evidence)
    except Unfounded as error:
        raise MillinerError(f"The pack cannot be rendered. {error}") from error


def save(path: Path, content: bytes) -> None:
    """All or nothing: a file that is already there stays as it was unless the whole new one is written."""
    target = path.resolve()
    draft = target.with_name(f".milliner-{secrets.token_hex(4)}.tmp")
    try:
        try:
            _write(draft, content, like=target)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InvalidInput(f"{path}: cannot be written ({error.strerror}). Choose another path.") from error


def _write(draft: Path, content: bytes, like: Path) -> None:
    with draft.open("xb") as file:
        if like.is_file():
            draft.chmod(like.stat().st_mode)
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
