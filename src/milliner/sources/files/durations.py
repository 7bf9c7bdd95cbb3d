"""Lengths of time such as `37:30`, which are read as numbers so that they can be added up."""

import re

from milliner.notes import basis
from milliner.sources.files import words
from milliner.sources.files.drafts import TypedColumn
from milliner.sources.files.shapes import Cells
from milliner.sources.tables import Column, ColumnType

DURATION = re.compile(r"(\d{1,6}):[0-5]\d(:[0-5]\d)?")
_HOURS_IN_DAY = 24
_PLACES = 6


def read_durations(cells: Cells, where: str) -> TypedColumn | None:
    """None for times of day: those are under 24 hours, and their header does not speak of a length of time."""
    field = cells.field
    shapes = [shape for shape in cells.shapes if DURATION.fullmatch(shape.lowest)]
    if not shapes or not cells.mostly(shapes):
        return None
    in_minutes = words.has_word(field.name, "minute_headers")
    is_long = any(int(shape.highest.partition(":")[0]) > _HOURS_IN_DAY for shape in shapes)
    if not (is_long or in_minutes or words.has_word(field.name, "duration_headers")):
        return None
    first, second, third = (f"try_cast(split_part({field.cell}, ':', {n}) AS DOUBLE)" for n in (1, 2, 3))
    length = f"{first} + {second} / 60 + coalesce({third}, 0) / 3600"
    length = f"({length}) * if({third} IS NULL, 1, 60)" if in_minutes else length
    unit = "minutes" if in_minutes else "hours"
    note = basis(
        "duration", f'"{field.name}" is read in {unit}, so 1:30{"" if in_minutes else ":00"} is 1.5.', unit=unit
    )
    column = Column(name=field.name, type=ColumnType.DECIMAL, notes=(note, *cells.unread_note(where, unit, shapes)))
    return TypedColumn(field, column, f"({length})::DECIMAL(38, {_PLACES})", places=_PLACES)
