"""Sorts tables into groups that each hold one logical table, by their headers and what their names are about."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date

from milliner.datasets import columns, words
from milliner.datasets.files.headers import match_columns
from milliner.datasets.files.names import FileName
from milliner.datasets.files.parts import PartDraft
from milliner.datasets.files.subjects import are_opposed, likeness, may_share_members
from milliner.sources.files.drafts import free_name
from milliner.sources.statements import Statements
from milliner.sources.tables import Column, Table

_MOST_EXTRA_COLUMNS = 2


@dataclass
class Group:
    parts: list[PartDraft] = field(default_factory=list)
    columns: list[Column] = field(default_factory=list)
    """Every column of any part, under the first header that was seen for it."""

    def add(self, part: PartDraft, matched: dict[str, Column]) -> None:
        part.columns = dict(matched)
        for column in part.table.columns:
            if not any(column is other for other in matched.values()):
                name = free_name(column.name, (known.name for known in self.columns))
                self.columns.append(column.model_copy(update={"name": name}))
                part.columns[name] = column
        self.parts.append(part)


def group_parts(parts: Sequence[PartDraft], sql: Statements) -> list[Group]:
    groups: list[Group] = []
    for part in sorted(parts, key=_turn):
        if not _join(part, groups, parts, sql):
            groups.append(Group())
            groups[-1].add(part, {})
    order = {part: place for place, part in enumerate(parts)}
    return sorted(groups, key=lambda group: min(map(order.__getitem__, group.parts)))


def _turn(part: PartDraft) -> tuple[bool, bool, bool, date]:
    """Tables whose names say what they are go first, so that "export (2)" or "Sheet3" can join one of them.

    Of those, the earliest gives the columns their names, which then last as months are added.
    """
    name = part.name
    return part.table.hidden, not name.stem, not name.subjects, name.period.last if name.period else date.min


def _join(part: PartDraft, groups: Sequence[Group], every: Sequence[PartDraft], sql: Statements) -> bool:
    ranked = sorted(groups, key=lambda group: -max(_kinship(known.name, part.name) for known in group.parts))
    fits = [(group, matched) for group in ranked if (matched := _fit(group, part)) is not None]
    if fits[1:] and not part.name.stem and not any(_is_same_series(g.parts[0].name, part.name) for g, _ in fits):
        fits = [fit for fit in fits if not fit[0].parts[0].name.is_plan] or fits
        fits = [fit for fit in fits if may_share_members(fit[0].parts[0], part, fit[1], sql)] or fits
        part.is_unsure = len(fits) > 1
    series = [part, *(other for other in every if other is not part and _is_same_series(other.name, part.name))]
    for group, matched in fits:
        lead = group.parts[0]
        found = "same" if part.decided else likeness(group.parts, series, matched, sql)
        if found != "different":
            part.is_unsure |= found == "unsure"
            part.is_loose = not _is_same_series(lead.name, part.name) and not _fits_closely(lead, part.table, matched)
            group.add(part, matched)
            return True
    return False


def _kinship(one: FileName, other: FileName) -> int:
    return (one.stem == other.stem) * 100 + len(one.stem & other.stem) + len(one.subjects & other.subjects)


def _fit(group: Group, part: PartDraft) -> dict[str, Column] | None:
    """Its columns by their names in the group, if they are enough to make it a part."""
    lead, table = group.parts[0], part.table
    if "separate" in (lead.decided, part.decided) or bool(lead.table.total_flag) != bool(table.total_flag):
        return None
    is_series = part.decided is not None or _is_same_series(lead.name, part.name)
    if (lead.table.in_database or table.in_database) and not (is_series and _may_leave_database(lead, part)):
        return None
    if not part.decided and part.name.stem and are_opposed(lead.name, part.name):
        return None
    matched = match_columns(group.columns, table.columns, is_same_series=is_series or _share_words(lead, part))
    fits = _fits_series(lead, part, matched) if is_series else _fits_closely(lead, table, matched)
    fits = fits or _fits_loosely(lead, part, matched) or _continues(lead, part, matched)
    return matched if fits and _is_same_grain(lead, matched) else None


def _is_same_series(one: FileName, other: FileName) -> bool:
    return one.stem == other.stem and one.distinct == other.distinct


def _share_words(one: PartDraft, other: PartDraft) -> bool:
    return bool(one.name.stem & other.name.stem)


def _may_leave_database(one: PartDraft, other: PartDraft) -> bool:
    """A table that others refer to keeps its name. Nor is one that is simply numbered a part of its neighbour."""
    is_linked = one.table.foreign_keys or other.table.foreign_keys
    is_hinted = any(p.period or p.name.stage or p.name.version or p.name.download for p in (one, other))
    return not is_linked and bool(is_hinted or one.table.file != other.table.file)


def _continues(lead: PartDraft, part: PartDraft, matched: dict[str, Column]) -> bool:
    """Its name gives the next period, and either its words or most of its headers are the same."""
    one, other, day = lead.name, part.name, columns.row_date(lead.table)
    if not (one.period and other.period and one.period.is_apart_from(other.period) and day and day.name in matched):
        return False
    if "day" in (one.period.grain, other.period.grain) or not all(columns.amounts(p.table) for p in (lead, part)):
        return False
    has_amount = any(column.name in matched for column in columns.amounts(lead.table))
    is_half = 2 * len(matched) > max(len(lead.table.columns), len(part.table.columns))
    return (bool(one.stem) and one.stem == other.stem) or (has_amount and is_half)


def _fits_series(lead: PartDraft, part: PartDraft, matched: dict[str, Column]) -> bool:
    """Half of the narrower table's columns will do, where the names differ only by a period or a version."""
    table = part.table
    narrower = min(len(lead.table.columns), len(table.columns))
    dates = [columns.row_date(each) for each in (lead.table, table)]
    if lead.table.file == table.file and lead.table.sheet == table.sheet and not table.in_database:
        return len(matched) == len(table.columns) == len(lead.table.columns)
    if (dates[0] is None) != (dates[1] is None) or (dates[0] and dates[0].name not in matched):
        return False
    has_amount = any(column.name in matched for column in columns.measures(lead.table))
    is_renamed = len(lead.table.columns) == len(table.columns) == len(matched) + 1 and len(matched) > 1
    if columns.measures(lead.table) and not has_amount and not is_renamed:
        return False
    return 2 * len(matched) > narrower or len(matched) == narrower


def _fits_closely(lead: PartDraft, table: Table, matched: dict[str, Column]) -> bool:
    """Under different names, nearly every header must match, and the rows must be figures or of one named subject."""
    widths = sorted((len(lead.table.columns), len(table.columns)))
    spare = max(_MOST_EXTRA_COLUMNS, widths[1] // 4) if widths[0] > _MOST_EXTRA_COLUMNS else 0
    if len(matched) < max(widths[0], 2) or widths[1] - len(matched) > spare:
        return False
    if len(columns.measures(lead.table)) != len(columns.measures(table)) and not columns.row_date(table):
        return False
    if (columns.row_date(lead.table) is None) != (columns.row_date(table) is None):
        return False
    return bool(columns.amounts(table)) or bool(
        lead.name.subjects and widths[0] == widths[1] and _is_named_alike(lead, table)
    )


def _fits_loosely(lead: PartDraft, part: PartDraft, matched: dict[str, Column]) -> bool:
    """As web sales and shop sales from two systems do: the same subject, a date and an amount."""
    one, other, day = lead.name, part.name, columns.row_date(lead.table)
    is_same_trade = one.subjects == other.subjects and one.subjects in ({"sales"}, {"purchases"})
    are_siblings = bool(one.stem - other.stem and other.stem - one.stem) and not lead.table.total_flag
    if not (is_same_trade and are_siblings and day and day.name in matched):
        return False
    has_amount = any(columns.is_measure(column) and words.mentions(column.name, "flows") for column in matched.values())
    is_derived = any(words.mentions(each.origin, "summaries", "levels_of_detail") for each in (lead, part))
    return has_amount and not is_derived


def _is_named_alike(lead: PartDraft, table: Table) -> bool:
    return not lead.name.subjects.isdisjoint(words.groups_in(table.origin, "topics"))


def _is_same_grain(lead: PartDraft, matched: dict[str, Column]) -> bool:
    """Figures by month and the same figures by year are not parts of one table."""
    pairs = ((lead.columns[name].grain, own.grain) for name, own in matched.items() if name in lead.columns)
    return all(one == other or None in (one, other) for one, other in pairs)
