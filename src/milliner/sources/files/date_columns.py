"""Decide whether a whole column holds dates, and in which order it writes day and month."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from milliner.notes import basis
from milliner.sources.files import words
from milliner.sources.files.dates import YEAR, Date, days_without_year, read_date
from milliner.sources.files.drafts import Conventions, TextColumn, TypedColumn
from milliner.sources.files.shapes import Cells, CellShape, total, with_shapes
from milliner.sources.tables import Ambiguity, Column, ColumnType, Grain
from milliner.sources.workspace import Workspace

_INVALID_SHARE = 1 / 3
_BEYOND_CHANCE = 6
_DAY_FIRST = {"day-first": True, "month-first": False, None: None}

# Numbers that are dates only under a header that says so: the pattern, what they are, their SQL and their grain.
_NUMBERED_DATES: tuple[tuple[str, str, str, Grain | None], ...] = (
    (r"[2-5]\d{4}(\.0)?", "spreadsheet day numbers", "DATE '1899-12-30' + try_cast({} AS INTEGER)", None),
    (rf"{YEAR}(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])", "year, month and day", "try_strptime({}, '%Y%m%d')::DATE", None),
    (rf"{YEAR}(0[1-9]|1[0-2])", "year and month", "try_strptime({}, '%Y%m')::DATE", "month"),
    (r"1\d{9}(\.\d+)?", "seconds since 1970", "epoch_ms((try_cast({} AS DOUBLE) * 1000)::BIGINT)", None),
    (r"1\d{12}", "milliseconds since 1970", "epoch_ms(try_cast({} AS BIGINT))", None),
)


@dataclass(frozen=True)
class DateColumn:
    cells: Cells
    dates: Sequence[tuple[CellShape, Date]]

    @property
    def shapes(self) -> list[CellShape]:
        return [shape for shape, _ in self.dates]

    @property
    def zoned(self) -> bool:
        return any(date.part("zone") for _, date in self.dates)

    def sql(self, day_first: bool, as_instant: bool = False) -> str:
        cell = self.cells.field.cell
        text = self.cells.by_shape([(shape, date.sql(cell, day_first, as_instant)) for shape, date in self.dates])
        return f"try_cast({text} AS TIMESTAMPTZ)::TIMESTAMP" if as_instant else f"try_cast({text} AS TIMESTAMP)"


@dataclass(frozen=True)
class DateOrderTest:
    """What came of reading a column in both orders."""

    column: DateColumn
    valid_day_first: int
    valid_month_first: int
    only_day_first: bool
    only_month_first: bool
    either_way: str | None
    """A cell that is a different date in each order."""
    timed: bool
    offset: bool
    """Some of its times are not in UTC."""
    month_starts: bool | None
    """Day-first or not, if one order gives firsts of many months in several years, and the other only Januaries."""

    @property
    def orders_shown(self) -> set[bool]:
        return {order for order, shown in ((True, self.only_day_first), (False, self.only_month_first)) if shown}


def find_dates(cells: Cells) -> DateColumn | None:
    dates = [(shape, date) for shape in cells.shapes if (date := read_date(shape.lowest))]
    ends = [date for shape, _ in dates for text in (shape.lowest, shape.highest) if (date := read_date(text))]
    if not dates or days_without_year(ends):
        return None
    grains = dict.fromkeys(date.grain for _, date in dates)
    columns = [DateColumn(cells, [pair for pair in dates if pair[1].grain == grain]) for grain in grains]
    commonest = max(columns, key=lambda column: total(column.shapes))
    worded = total([shape for shape in cells.shapes if "9" not in shape.pattern and not shape.placeholder])
    is_named = names_date(cells.field.name) and total(commonest.shapes) > cells.strays(commonest.shapes) - worded
    return commonest if is_named or cells.mostly(commonest.shapes) else None


def try_both_orders(workspace: Workspace, relation: str, columns: Sequence[DateColumn]) -> list[DateOrderTest]:
    if not columns:
        return []
    [found] = workspace.run(f"SELECT {', '.join(_trial_sql(relation, column) for column in columns)}")
    return [DateOrderTest(column, *finding) for column, finding in zip(columns, found, strict=True)]


def read_dates(
    trial: DateOrderTest, where: str, conventions: Conventions, orders_in_file: set[bool]
) -> TypedColumn | None:
    """None if too many cells only look like dates. Rule: ask-before-guessing."""
    column, cells = trial.column, trial.column.cells
    settled = _settled_order(trial, conventions, orders_in_file)
    day_first = settled is not False
    grain = column.dates[0][1].grain
    invalid = total(column.shapes) - (trial.valid_day_first if day_first else trial.valid_month_first)
    mixed_orders = len(trial.orders_shown) > 1
    if not mixed_orders and invalid > (0 if grain else _INVALID_SHARE * total(column.shapes)):
        return None
    timed = trial.timed or column.zoned
    doubt = trial.either_way or (column.shapes[0].lowest if mixed_orders else None)
    described = Column(
        name=cells.field.name,
        type=ColumnType.TIMESTAMP if timed else ColumnType.DATE,
        zoned=column.zoned and not trial.offset,
        local=trial.offset,
        shown=("day-first" if day_first else "month-first") if len(trial.orders_shown) == 1 else None,
        grain=grain,
        ambiguity=_ambiguity(doubt, where) if doubt and settled is None else None,
        notes=cells.unread_note(where, "a date", column.shapes, invalid),
    )
    order = "day-first" if day_first else "month-first"
    layout = (
        (basis("date-order", f'Dates in "{cells.field.name}" were read {order}.'),)
        if doubt and settled is not None
        else ()
    )
    cast = "" if timed else "::DATE"
    other = column.sql(False) + cast if described.ambiguity else column.sql(day_first, True) if trial.offset else None
    return TypedColumn(cells.field, described, column.sql(day_first) + cast, other_sql=other, layout=layout)


def read_numbered_dates(cells: Cells, where: str) -> TypedColumn | None:
    """Years across columns, and numbers such as 45688 or 20250131 under a header that calls them dates."""
    field = cells.field
    if field.kind == "year":
        column = Column(name=field.name, type=ColumnType.DATE, grain="year")
        return TypedColumn(field, column, f"make_date(try_cast({field.cell} AS INTEGER), 1, 1)")
    shapes = [shape for shape in cells.shapes if not shape.placeholder]
    for form, meaning, sql, grain in _numbered_forms(field) if shapes else ():
        if all(re.fullmatch(form, shape.lowest) and re.fullmatch(form, shape.highest) for shape in shapes):
            notes = cells.unread_note(where, "a date", shapes)
            kind = ColumnType.TIMESTAMP if (is_instant := sql.startswith("epoch")) else ColumnType.DATE
            column = Column(name=field.name, type=kind, zoned=is_instant, grain=grain, notes=notes)
            note = basis("numbered-dates", f'"{field.name}" was read as {meaning}.')
            return TypedColumn(field, column, sql.format(field.cell), layout=(note,))
    return None


def _numbered_forms(field: TextColumn) -> tuple[tuple[str, str, str, Grain | None], ...]:
    if names_date(field.name):
        return _NUMBERED_DATES
    if names_moment(field.name):
        return _NUMBERED_DATES[-2:]
    return _NUMBERED_DATES[1:2] if field.kind == "unnamed" else ()


def names_date(header: str) -> bool:
    parts = words.words_in(header)
    to_date = [part.lower() for part in parts[-2:-1]] == ["to"]
    ends = [part for part in (*parts[:1], *parts[-1:]) if not words.names_identifier(header)]
    named = any(words.is_word(part, "date_headers") for part in ends) and not to_date
    return named or words.is_word(header, "period_headers")


def names_moment(header: str) -> bool:
    """Under a header such as "created" or "time", only a number as large as a Unix time is taken for a date."""
    return words.has_word(header, "moment_headers") and not words.names_identifier(header)


def _trial_sql(relation: str, column: DateColumn) -> str:
    field = column.cells.field
    distinct = f"(SELECT {field.cell}, count(*) AS times FROM {relation} GROUP BY ALL)"
    return f"""(
        SELECT row(
            sum(if(day_first IS NULL, 0, times)), sum(if(month_first IS NULL, 0, times)),
            count(either) > count(month_first), count(either) > count(day_first),
            min(if(day_first <> month_first, text, NULL)), count_if(either <> either::DATE) > 0,
            coalesce(bool_or(instant <> day_first), false),
            if(count(DISTINCT either::DATE) > {_BEYOND_CHANCE} AND count(DISTINCT year(either)) > 1,
                CASE WHEN max(day(day_first)) = 1 THEN true WHEN max(day(month_first)) = 1 THEN false END, NULL)
        ) FROM (SELECT *, coalesce(day_first, month_first) AS either FROM (
            SELECT {field.cell} AS text, times, {column.sql(True)} AS day_first, {column.sql(False)} AS month_first,
                {column.sql(True, as_instant=True) if column.zoned else "NULL::TIMESTAMP"} AS instant
            FROM {with_shapes(distinct, [field])}
        ))
    )"""


def _settled_order(trial: DateOrderTest, conventions: Conventions, orders_in_file: set[bool]) -> bool | None:
    """The first of these that speaks: the column, the user, the other columns, month starts, and dots (day-first)."""
    if len(trial.orders_shown) == 1:
        return trial.only_day_first
    if (chosen := _DAY_FIRST[conventions.options.dates]) is not None:
        return chosen
    if orders_in_file:
        return next(iter(orders_in_file)) if len(orders_in_file) == 1 else None
    if trial.month_starts is not None and not trial.orders_shown:
        return trial.month_starts
    return True if all(date.part("mark") == "." for _, date in trial.column.dates if date.needs_order) else None


def _ambiguity(example: str, where: str) -> Ambiguity:
    message = f"{where}: the date {example} could be day-first or month-first. Which is it?"
    return Ambiguity(message=message, option="dates", choices=("day-first", "month-first"))
