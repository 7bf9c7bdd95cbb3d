"""Writes a delivered run's file. No tool can: only the user's own request names a path."""

import secrets
from pathlib import Path

from milliner.agent.events import Delivered, Request
from milliner.agent.state import Run
from milliner.errors import InvalidInput, require


def settle_file(request: Request, outcome: str, is_report: bool) -> Request:
    """Before any work is done. A report that was given no path gets a new one in the current folder."""
    if request.out is None and (request.format or not is_report):
        return request
    require("jinja2", "reports")
    from milliner.reports.render import format_of

    path = Path(request.out or f"{outcome}-{request.today}-{secrets.token_hex(2)}.html").expanduser().absolute()
    format_of(path)
    if path.is_dir() or not path.parent.is_dir():
        raise InvalidInput(f"{path}: name a file in a folder that exists.")
    if any(path.resolve() == Path(source).resolve() for source in request.sources if "://" not in source):
        raise InvalidInput(f"{path} is one of the sources, which are never written to. Choose another path.")
    if path.suffix.lower() != ".html" and any(Path(s).resolve() in path.resolve().parents for s in request.sources):
        raise InvalidInput(f"{path} is inside a source, where it would be read as data. Choose another folder.")
    return request.model_copy(update={"out": str(path)})


def publish(run: Run) -> None:
    request = run.admitted.request
    if request.out is None or not isinstance(run.ending, Delivered) or run.ending.answer.declined:
        return
    from milliner.reports.files import file_of
    from milliner.reports.render import format_of, save

    path = Path(request.out)
    save(path, file_of(run, format_of(path)))
