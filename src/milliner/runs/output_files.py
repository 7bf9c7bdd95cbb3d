"""Writes a delivered run's file. No tool can: only the user's own request names a path."""

import secrets
from collections.abc import Sequence
from pathlib import Path

from milliner.agent.events import Request
from milliner.agent.state import Run
from milliner.errors import InvalidInput, require


def settle_file(request: Request, outcome: str, is_report: bool, *, names_itself: bool = False) -> Request:
    """Before any work is done. A report that was given a folder, or no path at all, gets a new file there."""
    if request.out is None and (request.format or not is_report) and request.folder is None:
        return request
    require("jinja2", "reports")
    from milliner.reports.render import FORMATS, format_of

    given = Path(request.out or request.folder or ".").expanduser().absolute()
    is_unnamed = is_report and given.is_dir() and not (request.out and given.suffix[1:] in FORMATS)
    name = f"{outcome}-{request.today}-{secrets.token_hex(2)}.{request.format or 'html'}"
    path = given / name if is_unnamed else given
    format = format_of(path)
    if request.out and request.format not in (None, format):
        raise InvalidInput(f"{path} is not a {request.format} file. Give the file or the format, not both.")
    check_path(path, request.sources)
    if is_unnamed and names_itself:
        return request.model_copy(update={"out": None, "folder": str(given), "format": format})
    return request.model_copy(update={"out": str(path), "folder": None})


def check_path(path: Path, sources: Sequence[str]) -> None:
    if path.is_dir() or not path.parent.is_dir():
        raise InvalidInput(f"{path}: name a file in a folder that exists.")
    if any(path.resolve() == Path(source).resolve() for source in sources if "://" not in source):
        raise InvalidInput(f"{path} is one of the sources, which are never written to. Choose another path.")
    if path.suffix.lower() != ".html" and any(Path(s).resolve() in path.resolve().parents for s in sources):
        raise InvalidInput(f"{path} is inside a source, where it would be read as data. Choose another folder.")


def output_path(run: Run) -> Path | None:
    """Where its file is written, once it has been delivered."""
    request = run.admitted.request
    if request.folder and request.format and run.rendered:
        from milliner.reports.files import name_of

        return Path(request.folder, name_of(run, request.format))
    return Path(request.out) if request.out else None


def publish(run: Run) -> None:
    if run.status != "answered" or (path := output_path(run)) is None:
        return
    from milliner.reports.files import file_of
    from milliner.reports.render import format_of, save

    save(path, file_of(run, format_of(path)))
