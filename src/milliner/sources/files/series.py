"""Exports of one table, a file or a sheet for each period, put back together."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from milliner.notes import Note, basis, warning
from milliner.sources.files import words
from milliner.sources.files.columns import read_columns
from milliner.sources.files.dates import month_name
from milliner.sources.files.drafts import TableDraft, TextColumn
from milliner.sources.files.layout.period_headers import read_period_header
from milliner.sources.files.layout.periods import PERIOD, period_text
from milliner.sources.workspace import Workspace, literal

_VERSION = re.compile(r"(?<![a-z])(?:v|ver|version|rev|draft|copy|sheet)[ _-]?\d|\(\d+\)", re.IGNORECASE)
_SEPARATORS = re.compile(r"[\W_]+")
_PART = "part"
_MARK = "\0"


@cache
def _period_or_number() -> re.Pattern[str]:
    letter = r"[^\W\d_]"
    part = rf"(?:(?<!{letter})(?:{words.any_of('months')}(?!{letter})|(?:FY|[QHMPW])\d+)|\d+)"
    return re.compile(rf"{part}(?:[-_ ./]?{part})*", re.IGNORECASE)


def join_series(workspace: Workspace, drafts: Sequence[TableDraft]) -> list[TableDraft]:
    groups: dict[object, list[TableDraft]] = defaultdict(list)
    for index, draft in enumerate(drafts):
        groups[_series_of(draft) or index].append(draft)
    return [draft for group in groups.values() for draft in _joined(workspace, group)]


def _series_of(draft: TableDraft) -> object:
    """What the parts of a series share: their headers, and their names but for a period or a number."""
    label = draft.origin
    marked = _period_or_number().sub(_MARK, label)
    if marked == label or _VERSION.search(label.replace('sheet "', "")):
        return None
    return marked.casefold(), tuple((field.name.casefold(), field.typed) for field in _named(draft))


def _named(draft: TableDraft) -> list[TextColumn]:
    return [field for field in draft.fields if field.kind not in ("unnamed", "overflow")]


def _joined(workspace: Workspace, parts: Sequence[TableDraft]) -> Sequence[TableDraft]:
    if len(parts) == 1 or len({part.origin for part in parts}) < len(parts):
        return parts
    dated = any(reading.dated for reading in read_columns(workspace, parts[0]))
    added = _part_field(parts)
    whole = _union(parts, added if not dated or added[0].name == _PART else None)
    shared = _shared_rows(workspace, parts) if dated and not whole.in_place else 0
    if shared is None:
        gap = "other files with the same headers repeat most of its rows, so each is a table of its own."
        return [replace(part, notes=(*part.notes, warning("rival-files", f"{part.origin}: {gap}"))) for part in parts]
    notes = (
        warning(
            "repeated-rows",
            f"{whole.origin}: {words.counted(shared, 'row')} also in another of its parts may be counted twice.",
        ),
    )
    return [replace(whole, notes=whole.notes + notes) if shared else whole]


def _shared_rows(workspace: Workspace, parts: Sequence[TableDraft]) -> int | None:
    """How many rows repeat a row of another part. None if the parts are copies or snapshots of one another."""
    hashed = " UNION ALL ".join(
        f"SELECT DISTINCT {index} AS part, hash({', '.join(field.cell for field in _named(part))}) AS content "
        f"FROM {part.relation}"
        for index, part in enumerate(parts)
    )
    counts = workspace.run(
        f"SELECT count(*), count_if(parts > 1), count_if(part > earliest) FROM (SELECT part, "
        f"count(*) OVER same AS parts, min(part) OVER same AS earliest FROM ({hashed}) "
        "WINDOW same AS (PARTITION BY content)) GROUP BY part"
    )
    return None if any(2 * shared > rows for rows, shared, _ in counts) else sum(later for _, _, later in counts)


def _part_field(parts: Sequence[TableDraft]) -> tuple[TextColumn, list[str]]:
    """A column for what the parts' names tell, and its value in each."""
    first = parts[0]
    found = [_period_or_number().findall(part.origin) for part in parts]
    names = [" ".join(pieces) for pieces in found]
    headers = [read_period_header(re.sub(r"^(\d{4})[_ .]?(\d\d)$", r"\1-\2", name)) for name in names]
    periods = [header for header in headers if header and not header.stem]
    if len(periods) < len(parts) or len({(header.grain, header.year is None) for header in periods}) > 1:
        return first.new_field(_PART, "text"), names
    if periods[0].year is not None:
        kind = first.new_field(PERIOD, "year") if periods[0].grain == "year" else first.new_field(PERIOD)
        return kind, [period_text(header) for header in periods]
    months = [month_name(header.month) if header.grain == "month" else f"Q{header.quarter}" for header in periods]
    return first.new_field(periods[0].grain, "text"), months


def _union(parts: Sequence[TableDraft], added: tuple[TextColumn, list[str]] | None) -> TableDraft:
    first = parts[0]
    nameless = {field.name: field for part in parts for field in part.fields if field not in _named(part)}
    listed = [*_named(first), *nameless.values(), *([added[0]] if added else [])]
    fields = tuple(replace(field, position=position) for position, field in enumerate(listed))
    selects = []
    for index, part in enumerate(parts):
        cells = {field.name.casefold(): field.cell for field in part.fields}
        cells |= {added[0].name.casefold(): literal(added[1][index])} if added else {}
        columns = ", ".join(f"{cells.get(field.name.casefold(), 'NULL::VARCHAR')} AS {field.cell}" for field in fields)
        selects.append(f"SELECT {columns} FROM {part.relation}")
    shown = ", ".join(part.origin for part in parts)
    return replace(
        first,
        name=_common_name(parts),
        origin=f"{first.origin} and {len(parts) - 1} more",
        relation=f"({' UNION ALL '.join(selects)})",
        fields=fields,
        fingerprint=hashlib.sha256(" ".join(part.origin + part.fingerprint for part in parts).encode()).hexdigest(),
        modified=max((part.modified for part in parts if part.modified), default=None),
        titles=tuple(dict.fromkeys(title for part in parts for title in part.titles)),
        layout=(
            basis("files-combined", f"One table from {len(parts)} parts: {shown}."),
            *_notes(parts),
        ),
        notes=tuple(gap for part in parts for gap in part.notes),
    )


def _notes(parts: Sequence[TableDraft]) -> list[Note]:
    return list(dict.fromkeys(note for part in parts for note in part.layout))


def _common_name(parts: Sequence[TableDraft]) -> str:
    first = parts[0]
    if all(part.name == first.name for part in parts):
        return first.name
    names = (first.name, first.origin.rpartition(".")[0])
    stripped = (_SEPARATORS.sub("_", _period_or_number().sub("", name)).strip("_") for name in names)
    return next(filter(None, stripped), "data")
