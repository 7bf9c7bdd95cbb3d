"""Sorts tables into groups that each hold one logical table, by their headers and what their names are about."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from milliner.datasets import columns, words
from milliner.datasets.files.headers import match_columns
from milliner.datasets.files.names import PLANS, FileName
from milliner.datasets.files.parts import PartDraft
from milliner.sources.files.drafts import free_name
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


def group_parts(parts: Sequence[PartDraft]) -> list[Group]:
    """Tables whose names say what they are go first, so that "export (2)" or "Sheet3" can join one of them."""
    groups: list[Group] = []
    for part in sorted(parts, key=lambda part: (part.table.hidden, not part.name.stem, not _topics(part.name))):
        ranked = sorted(groups, key=lambda group: -_kinship(group.parts[0].name, part.name))
        fits = ((group, matched) for group in ranked if (matched := _fit(group, part)) is not None)
        group, matched = next(fits, (None, {}))
        if group is None:
            groups.append(group := Group())
        else:
            lead = group.parts[0]
            is_loose = not _is_same_series(lead.name, part.name) and not _fits_closely(lead, part.table, matched)
            part.is_stranger = is_loose or _is_stranger(lead.name, part.name)
        group.add(part, matched)
    order = {part: place for place, part in enumerate(parts)}
    return sorted(groups, key=lambda group: min(map(order.__getitem__, group.parts)))


def _topics(name: FileName) -> frozenset[str]:
    return name.topics | name.distinct


def _kinship(one: FileName, other: FileName) -> int:
    return (one.stem == other.stem) * 100 + len(one.stem & other.stem) + len(_topics(one) & _topics(other))


def _fit(group: Group, part: PartDraft) -> dict[str, Column] | None:
    lead, table = group.parts[0], part.table
    if "separate" in (lead.decided, part.decided) or bool(lead.table.total_flag) != bool(table.total_flag):
        return None
    is_decided = part.decided is not None
    is_series = is_decided or _is_same_series(lead.name, part.name)
    if (lead.table.in_database or table.in_database) and not (is_series and _may_leave_database(lead, part)):
        return None
    if not is_decided and not _is_same_subject(lead, part):
        return None
    matched = match_columns(group.columns, table.columns, is_same_series=is_series or _share_words(lead, part))
    enough = _fits_series if is_series else _fits_closely
    fits = enough(lead, table, matched) or _fits_loosely(lead, part, matched)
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


def _is_same_subject(lead: PartDraft, part: PartDraft) -> bool:
    one, other = lead.name, part.name
    if one.distinct != other.distinct:
        is_nameless = not other.stem and not other.distinct and not words.mentions(part.origin, "actuals")
        return is_nameless and PLANS.isdisjoint(one.distinct)
    if one.topics and other.topics and one.topics.isdisjoint(other.topics):
        return one.topics | other.topics <= {"sales", "invoices"} and _are_consecutive(lead, part)
    return True


def _are_consecutive(one: PartDraft, other: PartDraft) -> bool:
    return bool(one.period and other.period and one.period.last != other.period.last)


def _fits_series(lead: PartDraft, table: Table, matched: dict[str, Column]) -> bool:
    """Half of the narrower table's columns will do, where the names differ only by a period or a version."""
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
        _topics(lead.name) and widths[0] == widths[1] and _is_named_alike(lead, table)
    )


def _fits_loosely(lead: PartDraft, part: PartDraft, matched: dict[str, Column]) -> bool:
    """As web sales and shop sales from two systems do: the same subject, a date and an amount."""
    one, other, day = lead.name, part.name, columns.row_date(lead.table)
    is_same_trade = _topics(one) == _topics(other) and _topics(one) in ({"sales"}, {"purchases"})
    are_siblings = bool(one.stem - other.stem and other.stem - one.stem) and not lead.table.total_flag
    if not (is_same_trade and are_siblings and day and day.name in matched):
        return False
    has_amount = any(columns.is_measure(column) and words.mentions(column.name, "flows") for column in matched.values())
    is_derived = any(words.mentions(each.origin, "summaries", "levels_of_detail") for each in (lead, part))
    return has_amount and not is_derived


def _is_named_alike(lead: PartDraft, table: Table) -> bool:
    return not _topics(lead.name).isdisjoint(words.groups_in(table.origin, "topics"))


def _is_same_grain(lead: PartDraft, matched: dict[str, Column]) -> bool:
    """Figures by month and the same figures by year are not parts of one table."""
    pairs = ((lead.columns[name].grain, own.grain) for name, own in matched.items() if name in lead.columns)
    return all(one == other or None in (one, other) for one, other in pairs)


def _is_stranger(lead: FileName, other: FileName) -> bool:
    """As "Wholesale" is beside "Sales": it may be more sales, or something else with the same headers."""
    return bool(_topics(lead) - {"bank", "card"} and other.stem and not _topics(other) and not lead.stem & other.stem)
