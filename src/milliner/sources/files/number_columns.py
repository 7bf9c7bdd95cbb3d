"""Decide whether a whole column holds numbers, and how to read them exactly."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from milliner.notes import Note, basis, warning
from milliner.sources.files import words
from milliner.sources.files.drafts import Conventions, TypedColumn
from milliner.sources.files.numbers import COMMA, POINT, NumberFormat, read_number
from milliner.sources.files.shapes import Cells, CellShape
from milliner.sources.tables import Ambiguity, Column, ColumnType
from milliner.sources.workspace import literal

MOST_PLACES = 9
"""Products of three such columns still fit in a DECIMAL(38)."""
_MOST_INTEGER_DIGITS = 18
_KEPT_DIGITS = 19
_THOUSANDS = 3
_MARKS = {"point": POINT, "comma": COMMA, None: None}
_PHONE_NUMBER = re.compile(r"\+[0-9]{10,}")
_CODE = re.compile(r"[\w/-]*[0-9][\w/-]*")


@dataclass(frozen=True)
class NumberColumn:
    cells: Cells
    numbers: Sequence[tuple[CellShape, NumberFormat]]

    @property
    def shapes(self) -> list[CellShape]:
        return [shape for shape, _ in self.numbers]

    def marks_shown(self, conventions: Conventions) -> set[str]:
        """The decimal marks that its cells prove to be in use."""
        typed = [number for _, number in self.numbers if not (conventions.stored_numbers and _plain(number))]
        return {number.marks[0] for number in typed if len(number.marks) == 1}


def find_numbers(cells: Cells) -> NumberColumn | None:
    found = ((shape, read_number(shape.lowest)) for shape in cells.shapes)
    column = NumberColumn(cells, [(shape, number) for shape, number in found if number])
    if not _is_abbreviated(column):
        column = NumberColumn(cells, [pair for pair in column.numbers if not pair[1].power])
    only_errors = any(shape.error for shape in cells.shapes) and not cells.strays([])
    if cells.field.kind == "number" or only_errors:
        return column
    return column if column.numbers and cells.mostly(column.shapes) and not _holds_codes(column) else None


def read_numbers(column: NumberColumn, where: str, conventions: Conventions, marks_in_file: set[str]) -> TypedColumn:
    """Rules: ask-before-guessing, currencies-stay-apart."""
    cells, numbers = column.cells, _with_sides_signed(column.numbers)
    settled = _settled_mark(column, conventions, marks_in_file)
    mark = settled or POINT
    ambiguity = None if settled else _ambiguity(column, where)
    marks = (POINT, COMMA) if ambiguity else (mark,)
    places = max((_places(shape, number, each) for shape, number in numbers for each in marks), default=0)
    currencies = {_currency(number) for _, number in numbers if number.currency}
    whole = not places and not currencies and _fits_in_18_digits(column, places)
    texts = [
        cells.by_shape([(shape, number.sql(cells.field.cell, each)) for shape, number in numbers]) for each in marks
    ]
    sql, *other = (
        f"try_cast({t} AS BIGINT)" if whole else _as_decimal(t, column, min(places, MOST_PLACES)) for t in texts
    )
    described = Column(
        name=cells.field.name,
        type=ColumnType.INTEGER if whole else ColumnType.DECIMAL,
        currency=next(number.currency for _, number in numbers if number.currency) if len(currencies) == 1 else None,
        percent={number.percent for shape, number in numbers if shape.highest != "0"} == {True},
        ambiguity=ambiguity,
        shown=("point" if mark == POINT else "comma") if len(column.marks_shown(conventions)) == 1 else None,
        notes=cells.unread_note(where, "a number", column.shapes)
        + _side_note(numbers, where)
        + _percent_note(column, where),
    )
    rounded = basis("rounded", f'"{cells.field.name}" is held to {MOST_PLACES} decimal places.')
    return TypedColumn(
        field=cells.field,
        column=described,
        sql=sql,
        other_sql=other[0] if other else None,
        places=min(places, MOST_PLACES),
        currency_sql=_currency_sql(column) if len(currencies) > 1 else None,
        layout=(rounded,) if places > MOST_PLACES else (),
    )


def _is_abbreviated(column: NumberColumn) -> bool:
    """Whether its "5m" is five million, rather than metres, months or a name."""
    numbers, header = [number for _, number in column.numbers], column.cells.field.name
    if words.has_word(header, "money_headers") or any(number.currency for number in numbers):
        return True
    return {number.power for number in numbers} >= {0, _THOUSANDS} and not words.names_identifier(header)


def _as_decimal(text: str, column: NumberColumn, places: int) -> str:
    """Wide, so that products do not overflow; by way of the narrow type, which DuckDB parses far faster.

    Not the widest, since DuckDB rounds one of two such columns to the other's places where they meet in a union.
    """
    width, kept = (_MOST_INTEGER_DIGITS, _KEPT_DIGITS + places) if _fits_in_18_digits(column, places) else (38, 38)
    return f"try_cast({text} AS DECIMAL({width}, {places}))::DECIMAL({kept}, {places})"


def _fits_in_18_digits(column: NumberColumn, places: int) -> bool:
    numbers = [number for _, number in column.numbers]
    return all(
        n.scientific_places is None and len(n.digits) + n.power + places <= _MOST_INTEGER_DIGITS for n in numbers
    )


def _plain(number: NumberFormat) -> bool:
    return number.marks == (POINT,) and COMMA not in number.digits


def _holds_codes(column: NumberColumn) -> bool:
    """Whether reading it as numbers would lose something: a leading zero, or the codes that have letters."""
    numbers = [number for _, number in column.numbers]
    if any(_is_code(shape, number) for shape, number in column.numbers):
        return True
    if not column.cells.strays(column.shapes):
        return False
    readable = set(column.shapes)
    strays = [shape for shape in column.cells.shapes if shape not in readable and not shape.placeholder]
    lettered = all(number.bare_integer for number in numbers) and any(_CODE.fullmatch(s.lowest) for s in strays)
    return lettered or words.names_identifier(column.cells.field.name)


def _is_code(shape: CellShape, number: NumberFormat) -> bool:
    padded = len(number.digits) > 1 and number.digits.startswith("0")
    too_long = len(number.digits) > _MOST_INTEGER_DIGITS
    return (number.bare_integer and (padded or too_long)) or bool(_PHONE_NUMBER.fullmatch(shape.lowest))


def _settled_mark(column: NumberColumn, conventions: Conventions, marks_in_file: set[str]) -> str | None:
    """The first of these that speaks: the column, the user, its currency, the other columns, the file's format."""
    shown = column.marks_shown(conventions)
    if len(shown) == 1:
        return shown.pop()
    if chosen := _MARKS[conventions.options.decimal]:
        return chosen
    if shown:
        return None
    if marks_in_file:
        return next(iter(marks_in_file)) if len(marks_in_file) == 1 else None
    doubtful = [number for _, number in column.numbers if number.ambiguous]
    if all(words.is_word(number.currency or "", "point_currencies") and COMMA in number.digits for number in doubtful):
        return POINT
    return conventions.usual_mark


def _ambiguity(column: NumberColumn, where: str) -> Ambiguity | None:
    example = next((shape.lowest for shape, number in column.numbers if number.ambiguous), None)
    if example is None:
        return None
    message = f"{where}: {example} could have a decimal mark or a thousands separator. Which is the decimal mark?"
    return Ambiguity(message=message, option="decimal", choices=("point", "comma"))


def _places(shape: CellShape, number: NumberFormat, mark: str) -> int:
    return 0 if shape.ends_in_point_zero else number.places(mark)


def _with_sides_signed(numbers: Sequence[tuple[CellShape, NumberFormat]]) -> Sequence[tuple[CellShape, NumberFormat]]:
    """Credits are negative, except on a statement that marks only its debits."""
    if {number.side for _, number in numbers} != {"DR", None}:
        return numbers
    return [(shape, replace(number, negative=True) if number.side else number) for shape, number in numbers]


def _side_note(numbers: Sequence[tuple[CellShape, NumberFormat]], where: str) -> tuple[Note, ...]:
    side = next((number.side for _, number in numbers if number.side and number.negative), None)
    return (
        (basis("sign-convention", f"{where}: amounts marked {side} were read as negative.", side=side),) if side else ()
    )


def _percent_note(column: NumberColumn, where: str) -> tuple[Note, ...]:
    kinds = {number.percent for shape, number in column.numbers if shape.highest != "0"}
    if len(kinds) == 1 or not kinds or column.cells.field.kind == "number":
        return ()
    return (
        warning(
            "mixed-percentages",
            f"{where}: only some cells have a percent sign. Those were divided by 100, and the rest were not.",
        ),
    )


def _currency(number: NumberFormat) -> str:
    return words.translated("currency_codes", (number.currency or "").upper())


def _currency_sql(column: NumberColumn) -> str:
    return column.cells.by_shape([(shape, literal(_currency(n))) for shape, n in column.numbers if n.currency])
