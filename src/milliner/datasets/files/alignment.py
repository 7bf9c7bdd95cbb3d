"""Brings the columns of a group's parts to one type, one scale and one reading."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product

from milliner.datasets import columns, words
from milliner.datasets.columns import DATES, NUMBERS
from milliner.datasets.files.grouping import Group
from milliner.datasets.files.members import count_members
from milliner.datasets.files.parts import PartDraft
from milliner.decisions import Decisions, Doubt, Option
from milliner.notes import basis, warning
from milliner.sources.statements import Statements, union
from milliner.sources.tables import Column, ColumnType
from milliner.sources.workspace import identifier

_SQL_TYPES = {ColumnType.TEXT: "VARCHAR", ColumnType.INTEGER: "BIGINT", ColumnType.DECIMAL: "DECIMAL(38, 6)"}


@dataclass
class Aligner:
    group: Group
    name: str
    """The dataset's."""
    decisions: Decisions
    sql: Statements
    doubts: list[Doubt] = field(default_factory=list)

    def align(self) -> list[Column]:
        """Gives every part its `cells`, and returns the dataset's columns."""
        self._settle_renamed_columns()
        return [self._aligned(column.name) for column in self.group.columns]

    def _settle_renamed_columns(self) -> None:
        """A part that lacks one column and has another of its own may only have renamed it."""
        lead = self.group.parts[0]
        for part, is_kind in product(self.group.parts[1:], (columns.is_measure, columns.names_members)):
            for new in _only_in(part, lead, is_kind):
                if lacking := _only_in(lead, part, is_kind):
                    self._settle_renamed(part, lacking, new)
        self.group.columns = [c for c in self.group.columns if any(c.name in p.columns for p in self.group.parts)]

    def _settle_renamed(self, part: PartDraft, lacking: Sequence[str], new: str) -> None:
        subject, lead = f"{self.name}.{new}", self.group.parts[0]
        decided = self.decisions.value("column", subject, [part.table.folder])
        if decided is None and not columns.is_measure(part.columns[new]):
            decided = self._with_same_members(part, lacking, new) or (new if lacking[1:] else None)
        if decided is not None and decided in lacking:
            part.columns[decided] = part.columns.pop(new)
        elif decided is None and all(doubt.subject != subject for doubt in self.doubts):
            olds = " and ".join(f'"{old}"' for old in lacking)
            question = f'{part.origin} has "{new}" where {lead.origin} has {olds}. Are they the same?'
            same = (
                Option(label=f'It is "{old}"' if lacking[1:] else "They are the same", value=old) for old in lacking
            )
            options = (*same, Option(label="They are different", value=new))
            place = {"folder": part.table.folder, "columns": (*lacking, new)}
            self.doubts.append(Doubt(kind="column", subject=subject, question=question, options=options, **place))

    def _with_same_members(self, part: PartDraft, lacking: Sequence[str], new: str) -> str | None:
        lead = self.group.parts[0]
        cells = [(identifier(lead.columns[old].name), identifier(part.columns[new].name)) for old in lacking]
        counts = count_members(lead.source, part.source, cells, self.sql)
        alike = [
            old for old, n in zip(lacking, counts, strict=True) if n.shared and 4 * n.shared >= min(n.one, n.other)
        ]
        return alike[0] if len(alike) == 1 else None

    def _aligned(self, name: str) -> Column:
        holders = [part for part in self.group.parts if name in part.columns]
        for part in holders:
            part.cells[name] = self._reading(part, name, holders)
        own = [part.columns[name] for part in holders]
        filled = self._filled(holders, name) if len({column.type for column in own}) > 1 else holders
        typical = [part.columns[name] for part in filled or holders]
        kind = _common_type(typical)
        for part in holders:
            part.cells[name] = self._cast(part, name, kind, is_filled=part in filled)
        if kind is ColumnType.DECIMAL and holders[1:]:
            self._keep_all_places(holders, name)
        currencies = {column.currency for column in typical} - {None}
        changes = {
            "name": name,
            "type": kind,
            "currency": currencies.pop() if len(currencies) == 1 else None,
            "grain": typical[0].grain if len({column.grain for column in typical}) == 1 else None,
            "ambiguity": next((column.ambiguity for column in own if column.ambiguity), None),
            "notes": tuple(dict.fromkeys(note for column in own for note in column.notes)),
            "origins": tuple(origin for column in own for origin in column.origins),
        }
        column = typical[0].model_copy(update=changes)
        self.doubts += self._ambiguities(column, holders)
        return column

    def _keep_all_places(self, holders: Sequence[PartDraft], name: str) -> None:
        """In a union of wide decimals, DuckDB rounds them all to the fewest places."""
        types = union(f"(SELECT typeof({part.cells[name]}) FROM {part.source} LIMIT 1)" for part in holders)
        places = {int(found[1]) for (kind,) in self.sql.select(types) if (found := re.search(r",(\d+)\)", kind))}
        for part in holders if len(places) > 1 else ():
            part.cells[name] = f"({part.cells[name]})::DECIMAL(38, {max(places)})"

    def _filled(self, holders: Sequence[PartDraft], name: str) -> list[PartDraft]:
        """A column with no cells has no type of its own."""
        counts = (self.sql.select(f"SELECT count({part.cells[name]}) FROM {part.source}") for part in holders)
        return [part for part, [(count,)] in zip(holders, counts, strict=True) if count]

    def _cast(self, part: PartDraft, name: str, kind: ColumnType, *, is_filled: bool) -> str:
        own, cell = part.columns[name].type, part.cells[name]
        if own == kind or {own, kind} <= set(NUMBERS):
            return cell
        if is_filled and kind is not ColumnType.TEXT and not {own, kind} <= set(DATES):
            noun = "dates" if kind in DATES else "numbers"
            question = (
                f'{part.origin}: "{part.columns[name].name}" holds no {noun}, as it does in the other files. Mend it.'
            )
            self.doubts.append(Doubt(kind="column", subject=f"{self.name}.{name}", question=question, columns=(name,)))
        return f"try_cast({cell} AS {_SQL_TYPES.get(kind, kind.value)})"

    def _reading(self, part: PartDraft, name: str, holders: Sequence[PartDraft]) -> str:
        column = part.columns[name]
        if column.local and self.decisions.value("times", "all") == "zone":
            part.columns[name] = column.model_copy(update={"local": False, "zoned": True})
            return identifier(column.other_reading)
        if column.ambiguity is None or (chosen := self._choice(part, name, holders)) is None:
            return identifier(column.name)
        part.columns[name] = column.model_copy(update={"ambiguity": None, "chosen": chosen})
        return identifier(column.name if chosen == column.ambiguity.choices[0] else column.other_reading)

    def _choice(self, part: PartDraft, name: str, holders: Sequence[PartDraft]) -> str | None:
        """The first of these that speaks: a decision, the month in the file's name, the other files of its series."""
        ambiguity = part.columns[name].ambiguity
        assert ambiguity is not None
        folders = [each.table.folder for each in holders]
        for table in (self.name, *(each.table.name for each in holders if each.name.stem == part.name.stem)):
            if decided := self.decisions.value(ambiguity.option, f"{table}.{name}", folders):
                return decided
        if ambiguity.option == "dates" and len(fitting := self._orders_within_month(part, name)) == 1:
            return fitting[0]
        shown = {each.columns[name].shown for each in holders if each.name.stem == part.name.stem} - {None}
        return shown.pop() if len(shown) == 1 else None

    def _orders_within_month(self, part: PartDraft, name: str) -> list[str]:
        period, column = part.period, part.columns[name]
        if period is None or period.grain != "month" or column.ambiguity is None:
            return []
        readings = (identifier(column.name), identifier(column.other_reading))
        tests = ", ".join(f"bool_and(month({reading}) = {period.last.month})" for reading in readings)
        [fits] = self.sql.select(f"SELECT {tests} FROM {part.source}")
        return [choice for choice, fit in zip(column.ambiguity.choices, fits, strict=True) if fit]

    def _ambiguities(self, column: Column, holders: Sequence[PartDraft]) -> Iterator[Doubt]:
        if ambiguity := column.ambiguity:
            yield Doubt(
                kind=ambiguity.option,
                subject=f"{self.name}.{column.name}",
                question=ambiguity.message,
                options=tuple(Option(label=choice, value=choice) for choice in ambiguity.choices),
                folder=holders[0].table.folder,
                columns=(column.name,),
            )


def _only_in(one: PartDraft, other: PartDraft, is_kind: Callable[[Column], bool]) -> list[str]:
    return [name for name, column in one.columns.items() if is_kind(column) and name not in other.columns]


def _common_type(own: Sequence[Column]) -> ColumnType:
    types = {column.type for column in own}
    if len(types) == 1:
        return types.pop()
    if types & set(DATES):
        return ColumnType.TIMESTAMP if ColumnType.TIMESTAMP in types else ColumnType.DATE
    return ColumnType.DECIMAL if types <= set(NUMBERS) or any(map(columns.is_measure, own)) else ColumnType.TEXT


def rescale(parts: Sequence[PartDraft], column: Column) -> Column:
    """Where only some files state an amount in thousands, it is multiplied out in those."""
    holders = [part for part in parts if column.name in part.columns]
    scales = [_scale(part, column.name) for part in holders]
    if len(set(scales)) == 1:
        return column
    for part, scale in zip(holders, scales, strict=True):
        part.cells[column.name] = f"{part.cells[column.name]} * {scale}"
    note = basis("scaled-column", f'"{column.name}" is multiplied out where a file states it in thousands or millions.')
    return column.model_copy(update={"notes": (*column.notes, note), "is_rescaled": True})


def _scale(part: PartDraft, name: str) -> int:
    return max(map(columns.scale_in, (part.columns[name].name, *part.table.titles)))


def note_absence(parts: Sequence[PartDraft], column: Column) -> Column:
    lacking = [part.origin for part in parts if part.used and column.name not in part.columns]
    if not lacking:
        return column
    level = warning if columns.is_measure(column) and not words.mentions(column.name, "rates") else basis
    more = f" and {len(lacking) - 1} more" if lacking[1:] else ""
    note = level("column-absent", f'"{column.name}" is not in {lacking[0]}{more}, so it is blank for those rows.')
    return column.model_copy(update={"notes": (*column.notes, note)})
