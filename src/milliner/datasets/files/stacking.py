"""The SELECT that puts a dataset's parts together, with columns for what their names add."""

from collections.abc import Sequence
from datetime import date, timedelta

from milliner.datasets import columns, words
from milliner.datasets.draft import POSITIONS_IN_PART
from milliner.datasets.files.names import has_digit
from milliner.datasets.files.parts import PartDraft
from milliner.datasets.files.periods import NamedPeriod
from milliner.datasets.files.series import Figures, earlier_reports
from milliner.decisions import Doubt
from milliner.notes import basis
from milliner.sources.files.dates import MONTHS_IN_QUARTER, month_name
from milliner.sources.files.drafts import free_name
from milliner.sources.statements import Statements, union
from milliner.sources.tables import POSITION_COLUMN, ROW_COLUMN, SOURCE_COLUMN, Column, ColumnType, Table
from milliner.sources.workspace import identifier, literal


class Stack:
    def __init__(self, parts: Sequence[PartDraft], shape: Table, figures: Figures | None, sql: Statements) -> None:
        self._parts = sorted([part for part in parts if part.used] or parts[:1], key=lambda part: part.age)
        self._shape, self._sql = shape, sql
        self.added: list[Column] = []
        self.doubts: list[Doubt] = []
        self.entity = self._add_entity()
        self._add_currency()
        is_books = bool(shape.total_flag) or parts[0].name.is_about("trial balance")
        self._takes_differences = figures == "cumulative" and not is_books and all(p.period for p in self._parts)
        is_snapshot = figures in ("snapshot", "cumulative") and not self._takes_differences
        self._period = self._add_period(is_snapshot) if figures else None
        self.as_at = self._period if is_snapshot else None

    def select(self) -> str:
        if self._takes_differences:
            return self._differences()
        return union(self._rows(part, part) for part in self._parts)

    def _rows(self, part: PartDraft, dated_as: PartDraft, extra: str = "") -> str:
        cells = part.cells | ({self._period: dated_as.cells[self._period]} if self._period else {})
        if self._takes_differences and self._period and (day := columns.row_date(self._shape)):
            cells[day.name] = cells[self._period]
        named = (f"{cells.get(c.name, 'NULL')} AS {identifier(c.name)}" for c in (*self._shape.columns, *self.added))
        position = f"{self._parts.index(part) * POSITIONS_IN_PART} + {POSITION_COLUMN} AS {POSITION_COLUMN}"
        kept = part.kept if part.used else "false"
        trace = f"{SOURCE_COLUMN}, {ROW_COLUMN}, {position}"
        return f"SELECT {', '.join(named)}, {trace}{extra} FROM {part.source} WHERE {kept}"

    def _add(self, column: Column, cells: Sequence[str]) -> str:
        name = free_name(column.name, (known.name for known in (*self._shape.columns, *self.added)))
        self.added.append(column.model_copy(update={"name": name}))
        for part, cell in zip(self._parts, cells, strict=True):
            part.cells[name] = cell
        return name

    def _add_entity(self) -> str | None:
        labels = [part.label for part in self._parts]
        if len(set(labels)) == 1:
            return None
        if held := next((column.name for column in columns.labels(self._shape) if self._holds_labels(column)), None):
            return held
        is_numbered = all(has_digit(label) or not label for label in labels)
        column = Column(name="part" if is_numbered else "entity", type=ColumnType.TEXT)
        return self._add(column, [literal(label) if label else "NULL::VARCHAR" for label in labels])

    def _holds_labels(self, column: Column) -> bool:
        """Whether each file already has its name's word in this column, as sales_North may have in Region."""
        holders = [part for part in self._parts if column.name in part.cells]
        found = (f"contains(lower({p.cells[column.name]}::VARCHAR), {literal(p.label.lower())})" for p in holders)
        tests = [f"SELECT bool_and({test}) FROM {part.source}" for part, test in zip(holders, found, strict=True)]
        return len(tests) == len(self._parts) and all(holds for (holds,) in self._sql.select(union(tests)))

    def _add_currency(self) -> None:
        """Rule: currencies-stay-apart."""
        if any(words.is_a(column.name, "currency_headers") for column in self._shape.columns):
            return
        found = [self._currency(part) for part in self._parts]
        if len(set(found) - {None}) > 1:
            cells = [literal(code) if code else "NULL::VARCHAR" for code in found]
            self._add(Column(name="currency", type=ColumnType.TEXT, is_rescaled=True), cells)

    def _currency(self, part: PartDraft) -> str | None:
        own = [part.columns[column.name] for column in columns.amounts(self._shape) if column.name in part.columns]
        signs = (columns.currency_code(c.currency) if c.currency else columns.currency_in(c.name) for c in own)
        return next(filter(None, (*signs, *map(columns.currency_in, (part.label, *part.table.titles)))), None)

    def _add_period(self, is_snapshot: bool) -> str:
        periods = [part.period for part in self._parts]
        known = [period for period in periods if period]
        if not all(period.has_year for period in known):
            cells = [literal(_yearless(period)) if period else "NULL::VARCHAR" for period in periods]
            return self._add(Column(name=known[0].grain, type=ColumnType.TEXT), cells)
        grains = {period.grain for period in known} - {"day"}
        grain = grains.pop() if len(grains) == 1 and not is_snapshot and not self._takes_differences else None
        days = [period and (period.first if grain else period.last) for period in periods]
        note = basis("dated-by-name", "Each file's rows are dated by its name or its title.")
        column = Column(name="as_at" if is_snapshot else "period", type=ColumnType.DATE, grain=grain, notes=(note,))
        if not is_snapshot and not self._takes_differences:
            self.doubts += [
                self._lump(p.origin, p.period.first, p.period.last)
                for p in self._parts
                if p.period and _is_long(p, grain)
            ]
        return self._add(column, [f"DATE '{day}'" if day else "NULL::DATE" for day in days])

    def _differences(self) -> str:
        """Each report less the one before it, so that any run of periods adds up."""
        selects = []
        for part, earlier in earlier_reports(self._parts):
            selects.append(self._rows(part, part, ", 1 AS milliner_sign"))
            selects += [self._rows(earlier, part, ", -1 AS milliner_sign")] if earlier else []
            self._note_lump(part, earlier)
        added = [column for column in columns.amounts(self._shape) if not words.mentions(column.name, "year_to_date")]
        measures = columns.measures(self._shape)
        cells = []
        for column in (*self._shape.columns, *self.added):
            name = identifier(column.name)
            own = f"max({name}) FILTER (milliner_sign = 1)" if column in measures else name
            cells.append(f"{f'sum({name} * milliner_sign)' if column in added else own} AS {name}")
        trace = (f"arg_max({name}, milliner_sign) AS {name}" for name in (SOURCE_COLUMN, ROW_COLUMN, POSITION_COLUMN))
        return f"SELECT {', '.join((*cells, *trace))} FROM ({union(selects)}) GROUP BY ALL"

    def _note_lump(self, part: PartDraft, earlier: PartDraft | None) -> None:
        """The first report of a year, or one after a gap, holds several months that cannot be told apart."""
        assert part.period is not None
        last, before = (
            part.period.last,
            [p.period.last for p in self._parts if p.period and p.period.last < part.period.last],
        )
        start = max(before) + timedelta(days=1) if before else min(part.period.first, date(last.year, 1, 1))
        if part.period.has_year and start < (last.replace(day=1) if part.period.grain != "day" else last):
            self.doubts.append(self._lump(part.origin, start, last))

    def _lump(self, origin: str, first: date, last: date) -> Doubt:
        question = f"{origin} gives one figure for {first} to {last}, which cannot be split."
        return Doubt(kind="figures", subject=origin, question=question, first=first, last=last, lumped=True)


def _is_long(part: PartDraft, grain: str | None) -> bool:
    """Whether it spans more than the one period that its rows are dated by."""
    period = part.period
    if period is None or period.first == period.last:
        return False
    months = (period.last.year - period.first.year) * 12 + period.last.month - period.first.month + 1
    return months > {"quarter": MONTHS_IN_QUARTER, "year": 12}.get(grain or "", 1)


def _yearless(period: NamedPeriod) -> str:
    month = period.last.month
    return f"Q{month // MONTHS_IN_QUARTER}" if period.grain == "quarter" else month_name(month)
