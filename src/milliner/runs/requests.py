"""Settles which sources and which catalog a request is about."""

import os
from collections.abc import Sequence
from datetime import date
from pathlib import Path
from typing import Literal, TypedDict, Unpack

from pydantic import ValidationError

from milliner.agent.events import Request
from milliner.errors import InvalidInput
from milliner.evidence.packs import Comment
from milliner.registry.access import Access
from milliner.registry.branding import read_logo
from milliner.registry.loading import first_problem
from milliner.store.records import Records
from milliner.store.tenancy import Tenant

Source = str | os.PathLike[str]
CATALOG_FILE = "milliner.yaml"
DEFAULT_USER = "local"
PACK_REQUEST = "Build the management pack"


class RunOptions(TypedDict, total=False):
    """What any run may be given, from the command line, Python or a server."""

    today: date | None
    agent: str | None
    model: str | None
    tool_calls: bool
    catalog: Source | None
    dates: Literal["day-first", "month-first"] | None
    decimal: Literal["point", "comma"] | None
    user: str


class ReportOptions(RunOptions, total=False):
    """What a report may be given besides."""

    company: str | None
    colour: str | None
    logo: Source | bytes | None
    commentary: Source | Sequence[Comment] | None
    """A Markdown file, or the comments themselves."""
    author: str | None
    hidden: Sequence[str]
    order: Sequence[str]


class RequestOptions(ReportOptions, total=False):
    """The other fields of a `Request`."""

    thread: str | None
    out: Source | None
    format: str | None
    outcome: str | None
    period: str | None
    audience: str | None
    access: Access
    decides: bool


def prepare(tenant: Tenant, text: str, data: Source | Sequence[Source], **options: Unpack[RequestOptions]) -> Request:
    sources, out = settle_sources(data, tenant), options.pop("out", None)
    settled = {
        "pack": _pack_options(options),
        "sources": sources,
        "today": options.pop("today", None) or date.today(),
        "catalog": catalog_text(options.pop("catalog", None), sources),
        "options": {"dates": options.pop("dates", None), "decimal": options.pop("decimal", None)},
        "out": None if out is None else os.fspath(out),
    }
    try:
        return Request.model_validate({"text": text, "user": DEFAULT_USER, **options, **settled})
    except ValidationError as error:
        raise InvalidInput(f"The request cannot be used: {first_problem(error)}.") from error


def _pack_options(options: RequestOptions) -> dict[str, object] | None:
    """Takes them out of `options`. Files are read now, so that a later edit does not reach the run."""
    logo, commentary, user = options.pop("logo", None), options.pop("commentary", None), options.get("user")
    author = options.pop("author", None)
    if isinstance(commentary, str | os.PathLike):
        from milliner.reports.commentary.reading import read_commentary

        commentary = read_commentary(Path(commentary), author, None if user == DEFAULT_USER else user)
    given = {
        "company": " ".join((options.pop("company", None) or "").split()),
        "colour": (colour := options.pop("colour", None)) and f"#{colour.removeprefix('#')}",
        "logo": logo and read_logo(logo if isinstance(logo, bytes) else Path(logo)),
        "commentary": commentary,
        "hidden": options.pop("hidden", None),
        "order": options.pop("order", None),
    }
    return {name: value for name, value in given.items() if value} or None


def prepare_pack(tenant: Tenant, data: Source | Sequence[Source], **options: Unpack[RequestOptions]) -> Request:
    options["outcome"] = "pack"
    return prepare(tenant, PACK_REQUEST, data, **options)


def settle_sources(given: Source | Sequence[Source], tenant: Tenant) -> tuple[str, ...]:
    """Those given, or else the tenant's own. Paths become absolute, so that any process can resume the run."""
    several = [given] if isinstance(given, str | os.PathLike) else given
    sources = tuple(map(absolute, several)) or tuple(tenant_sources(tenant).all().values())
    if not sources:
        raise InvalidInput("No data was given. Pass a file, a folder or a database URL with --data.")
    return sources


def tenant_sources(tenant: Tenant) -> Records:
    """By the name that may be shown; the value keeps any credential."""
    return Records(tenant, "sources")


def absolute(source: Source) -> str:
    text = os.fspath(source)
    if not text.strip():
        raise InvalidInput("A source cannot be empty. Pass a file, a folder or a database URL with --data.")
    return text if "://" in text else str(Path(text).expanduser().absolute())


def catalog_text(given: Source | None, sources: Sequence[str]) -> str | None:
    """The file given, or else one that lies in a folder among the sources."""
    beside = (Path(source, CATALOG_FILE) for source in sources if "://" not in source)
    path = Path(given) if given else next(filter(os.path.isfile, beside), None)
    try:
        return path.read_text(encoding="utf-8-sig") if path else None
    except (OSError, UnicodeDecodeError) as error:
        reason = error.strerror if isinstance(error, OSError) else "it is not UTF-8 text"
        raise InvalidInput(f"Cannot read the catalog {path}: {reason}.") from error
