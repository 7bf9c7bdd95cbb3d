"""Makes one dataset of a group of files' tables."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from milliner.datasets import columns, words
from milliner.datasets.draft import DatasetDraft
from milliner.datasets.files import series, wholes
from milliner.datasets.files.alignment import Aligner, note_absence, rescale
from milliner.datasets.files.comparison import Comparer, overlap
from milliner.datasets.files.entities import EntityTests
from milliner.datasets.files.grouping import Group
from milliner.datasets.files.names import lasting_words, without_download
from milliner.datasets.files.overlaps import Overlaps
from milliner.datasets.files.parts import PartDraft
from milliner.datasets.files.periods import in_year, month_without_year
from milliner.datasets.files.stacking import Stack
from milliner.datasets.model import Dataset, LeftOut, Relation
from milliner.decisions import Doubt
from milliner.notes import Note, basis
from milliner.sources.files.dates import YEAR
from milliner.sources.statements import Statements
from milliner.sources.tables import Column, Data, Table
from milliner.sources.workspace import identifier

_MOST_LISTED = 4


def name_for(group: Group) -> str:
    """What the parts' names have in common, so that a table keeps its name when a copy or a month is added."""
    parts = [part for part in group.parts if not part.table.hidden] or group.parts
    if len(parts) == 1:
        return parts[0].table.name
    if len({without_download(part.origin) for part in parts}) == 1:
        return min((part.table.name for part in parts), key=len)
    named = [part for part in parts if part.name.stem] or parts
    lead, shared = min(named, key=lambda part: len(part.origin)), frozenset.intersection(*(p.name.stem for p in named))
    if not shared and lead.name.subjects:
        shared = lead.name.stem
    for text in (lead.table.name, PurePosixPath(lead.table.file).stem, *reversed(lead.table.file.split("/")[:-1])):
        if kept := lasting_words(text, shared):
            return text if kept == words.split(text) else "_".join(kept)
    return "data"


def combine(group: Group, name: str, data: Data, sql: Statements) -> DatasetDraft:
    parts, lead = group.parts, group.parts[0]
    aligner = Aligner(group, name, data.decisions, sql)
    shape = lead.table.model_copy(update={"name": name, "columns": tuple(aligner.align())})
    if len(parts) == 1:
        return _alone(lead, shape, aligner, sql)
    amounts = columns.amounts(shape)
    shape = shape.model_copy(update={"columns": tuple(rescale(parts, c) if c in amounts else c for c in shape.columns)})
    comparer = Comparer(shape, columns.row_date(shape), sql)
    _describe(parts, comparer)
    doubts, figures, has_versions = _relate(parts, comparer, data)
    stack = Stack(parts, shape, figures, sql)
    select = stack.select()
    changes = {
        "origin": _origin(parts),
        "fingerprint": hashlib.sha256(" ".join(p.origin + p.table.fingerprint for p in parts).encode()).hexdigest(),
        "modified": max((part.table.modified for part in parts if part.table.modified), default=None),
        "rows": sum(part.used for part in parts),
        "columns": (*(note_absence(parts, column) for column in shape.columns), *stack.added),
        "titles": _titles(parts, shape.columns),
        "primary_key": (),
        "layout": tuple(dict.fromkeys(note for part in parts for note in part.table.layout)),
        "notes": (*_notes(parts), *dict.fromkeys(note for p in parts if p.used for note in p.table.notes)),
        "doubts": (*aligner.doubts, *doubts, *stack.doubts),
        "parts": tuple(part.finished() for part in sorted(parts, key=lambda part: part.age)),
        "relation": _relation(parts, figures, has_versions),
        "left_out": tuple(_left_out(parts)),
        "as_at": stack.as_at,
        "entity": stack.entity,
    }
    return DatasetDraft(Dataset.of(shape).model_copy(update=changes), f"({select})", lead.name, data.decisions, sql)


def _alone(part: PartDraft, shape: Table, aligner: Aligner, sql: Statements) -> DatasetDraft:
    dataset = Dataset.of(shape).model_copy(update={"parts": (part.finished(),), "doubts": tuple(aligner.doubts)})
    draft = DatasetDraft(dataset, part.source, part.name, aligner.decisions, sql)
    reread = {name: cell for name, cell in part.cells.items() if cell != identifier(name)}
    return draft.rewritten(reread) if reread else draft


def _describe(parts: Sequence[PartDraft], comparer: Comparer) -> None:
    """Gives each part its label, its period, its dates and its total."""
    _label(parts)
    if any(part.period and part.period.grain == "day" and _is_month_first(part) for part in parts):
        for part in parts:
            part.period = part.period and part.period.month_first()
    day, amount = comparer.day, next(iter(columns.amounts(comparer.shape)), None)
    for part in parts:
        dates = f"{part.cells[day.name]}::DATE" if day and day.name in part.cells else "NULL"
        total = part.cells.get(amount.name, "NULL") if amount else "NULL"
        [(part.first, part.last, added)] = comparer.sql.select(
            f"SELECT min({dates}), max({dates}), sum({total})::DOUBLE FROM {part.source}"
        )
        part.total = added or 0
    if _are_named_by_days(parts):
        for part in parts:
            part.period = part.period and month_without_year(part.period)
    for part in parts:
        if part.period and not part.period.has_year and part.last:
            part.period = in_year(part.period, part.last.year - (part.period.first.month > part.last.month + 6))
        if part.decided == "ignore":
            part.drop(None, "left out by a decision")


def _are_named_by_days(parts: Sequence[PartDraft]) -> bool:
    """Whether the numbers in "Aug 31" and "Sep 15" are no years: each ends its month, or the rows say so."""
    named = [(p.period.last, p.last) for p in parts if p.period and p.period.has_year and p.period.grain != "year"]
    if len(named) < 2 or any(re.search(YEAR, f"{part.origin} {part.table.titles}") for part in parts):
        return False
    if all(own and own.month == end.month for end, own in named):
        return any(own and own.year != end.year for end, own in named)
    return all(end.year % 100 in ((28, 29) if end.month == 2 else (end.day,)) for end, _ in named)


def _is_month_first(part: PartDraft) -> bool:
    return bool(re.search(r"(?<!\d)(?<!\d[-_.])\d\d?([-_.])(?:1[3-9]|2\d|3[01])\1\d\d", part.origin))


def _label(parts: Sequence[PartDraft]) -> None:
    """The words that only some of the names have; or else, the titles that differ."""
    plain = [{words.plain(word).removesuffix("s") for word in part.name.words} for part in parts]
    shared = set.intersection(*([own for own in plain if own] or [set()]))
    headings = {part.name.heading for part in parts} - {""}
    for part in parts:
        own = [word for word in part.name.words if words.plain(word).removesuffix("s") not in shared]
        part.label = " ".join(word for word in own if not _is_subject(word, part))
        if part.decided == "entity":
            part.label = part.label or part.table.name
    if len(headings) > 1 and not any(part.name.stem - shared for part in parts):
        for part in parts:
            part.label = part.name.heading or part.label


def _is_subject(word: str, part: PartDraft) -> bool:
    """As "revenue" is in one month's name, where the others have "sales". The "card" of "sales_card" is not."""
    topics = words.groups_in(word, "topics") | words.groups_in(word, "distinct_topics")
    is_all_it_says = topics == part.name.subjects
    return bool(topics) and is_all_it_says and not words.mentions(word, "bank_accounts")


def _relate(
    parts: Sequence[PartDraft], comparer: Comparer, data: Data
) -> tuple[list[Doubt], series.Figures | None, bool]:
    """Drops the rows that count elsewhere. Gives the doubts, how names date the rows, and if any were revised."""
    counted, shape = [part for part in parts if part.used], comparer.shape
    decided = data.decisions.value("figures", shape.name, [part.table.folder for part in parts])
    series.drop_earlier_states(counted, comparer, decided)
    counted = [part for part in counted if part.used]
    by_name = len(counted) > 1 and series.is_dated_by_name(counted, comparer, decided)
    found = series.figures_of(counted, comparer, decided) if by_name else None
    doubts = [found] if isinstance(found, Doubt) else []
    figures = "period" if isinstance(found, Doubt) else found
    neighbours = [table for table in data.tables if table.file and all(table is not part.table for part in parts)]
    is_restated = figures is not None or _is_restated(parts[0], comparer)
    comparer = replace(comparer, day=None) if by_name else comparer
    overlaps = Overlaps(comparer, EntityTests(comparer, is_restated, neighbours))
    sets = defaultdict(list)
    for part in counted:
        sets[(part.period.first, part.period.last) if by_name and part.period else None].append(part)
        if by_name:
            part.first = part.last = None
    doubts += wholes.settle_coarser(counted, comparer.day.name) if comparer.day else []
    for same_period in sets.values():
        overlaps.settle(same_period)
    doubts += overlaps.doubts
    doubts += () if decided else series.doubt_lapsed_debts([part for part in counted if part.period], comparer)
    for scope in [counted] if figures in (None, "period") else sets.values():
        wholes.drop_wholes([part for part in scope if not part.dropped], is_dated=figures != "period")
        doubts += wholes.doubt_wholes(scope, is_dated=figures != "period")
    doubts += _doubt_strangers(counted, by_name)
    return doubts, figures, overlaps.has_versions


def _is_restated(lead: PartDraft, comparer: Comparer) -> bool:
    """Whether its rows are figures by period or entries of a list, each of which a later file states afresh."""
    name, shape = lead.name, comparer.shape
    is_by_period = name.is_plan or bool(shape.total_flag) or bool(comparer.day and comparer.day.grain)
    return is_by_period or series.is_list(name, shape) or series.is_open_items(name, shape)


def _doubt_strangers(parts: Sequence[PartDraft], by_name: bool) -> list[Doubt]:
    """For each part that repeats no rows of the others, and that neither its name nor its dates tie to them."""
    doubts = []
    for part in (part for part in parts if part.used and not part.dropped and not part.decided):
        others = [other for other in parts if other is not part and other.used and not other.dropped]
        beside = next((o for o in others if (o.period == part.period if by_name else overlap(o, part))), None)
        if by_name and part.period is None and others:
            question = (
                f"{part.origin} has the headers of {others[0].origin}, but neither its rows nor its name has a date."
            )
            options = {"ignore": f"Leave {part.origin} out", "separate": "Keep it as a table of its own"}
            doubts.append(part.doubt(f"{question} Name it for its period, or choose.", options, (None, None)))
        elif others and (part.is_unsure or (beside and (part.is_loose or part.table.hidden > beside.table.hidden))):
            beside = beside or others[0]
            what = "is hidden, and has" if part.table.hidden else "has"
            options = {"adds": "Add them together", "separate": "Keep them apart", "ignore": f"Leave {part.origin} out"}
            question = f"{part.origin} {what} headers like those of {beside.origin}. Do its rows belong with them?"
            doubts.append(part.doubt(question, options, (part.first, part.last)))
    return doubts


def _relation(parts: Sequence[PartDraft], figures: series.Figures | None, has_versions: bool) -> Relation:
    if figures in ("snapshot", "cumulative"):
        return "snapshots" if figures == "snapshot" else "cumulative"
    if has_versions:
        return "versions"
    if any(part.used < part.table.rows for part in parts):
        return "overlapping"
    return "entities" if len({part.label for part in parts}) > 1 and any(map(overlap, parts, parts[1:])) else "parts"


def _origin(parts: Sequence[PartDraft]) -> str:
    used = [part for part in parts if part.used] or parts
    return used[0].origin + (f" and {len(used) - 1} more" if used[1:] else "")


def _titles(parts: Sequence[PartDraft], aligned: Sequence[Column]) -> tuple[str, ...]:
    """The newest part's come first."""
    ordered = sorted((part for part in parts if part.used), key=lambda part: part.age, reverse=True)
    titles = dict.fromkeys(title for part in ordered for title in part.table.titles)
    is_rescaled = any(column.is_rescaled for column in aligned)
    return tuple(title for title in titles if not is_rescaled or columns.scale_in(title) == 1)


def _left_out(parts: Sequence[PartDraft]) -> list[LeftOut]:
    short = [part for part in parts if part.used < part.table.rows]
    return [LeftOut(reason=f"{p.origin}: {'; '.join(p.reasons)}", rows=p.table.rows - p.used) for p in short]


def _notes(parts: Sequence[PartDraft]) -> list[Note]:
    used = [part.origin + (" (hidden)" if part.table.hidden else "") for part in parts if part.used]
    shown = ", ".join(used) if len(used) <= _MOST_LISTED else f"{len(used)} files, from {used[0]} to {used[-1]}"
    notes = [basis("files-combined", f"The rows are from {shown}.")]
    short = [part for part in parts if part.used < part.table.rows]
    for part in short[:_MOST_LISTED]:
        count = part.table.rows - part.used
        rows = f"{count:,} row{'s' * (count > 1)} of " if part.used else ""
        notes.append(basis("rows-superseded", f"Left out {rows}{part.origin}: {'; '.join(part.reasons)}."))
    if short[_MOST_LISTED:]:
        notes.append(basis("rows-superseded", f"Rows of {len(short) - _MOST_LISTED} more files count elsewhere."))
    return notes
