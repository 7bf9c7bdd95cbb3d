"""Rows that a package's tool brings from elsewhere, as evidence that can be cited like any other."""

from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from typing import Annotated, Generic, TypeVar

from pydantic import BaseModel, Field, ValidationError
from pydantic.fields import FieldInfo

from milliner.errors import MillinerError
from milliner.evidence.artifacts import Grid, Line, Lineage, Measure
from milliner.notes import basis
from milliner.semantic.catalog import Unit
from milliner.semantic.results import Heading

RowType = TypeVar("RowType", bound=BaseModel)
Money = Annotated[Decimal | None, Field(json_schema_extra={"unit": "money"})]
Ratio = Annotated[Decimal | None, Field(json_schema_extra={"unit": "ratio"})]
Count = Annotated[Decimal | None, Field(json_schema_extra={"unit": "count"})]
Number = Annotated[Decimal | None, Field(json_schema_extra={"unit": "number"})]


class ToolData(BaseModel, Generic[RowType], defer_build=True):
    """A row's fields of type `Money`, `Ratio`, `Count` or `Number` are its figures. The others name it."""

    rows: Sequence[RowType]
    source: str
    """Where the rows came from, as a reader should be told."""
    currency: str | None = None

    def as_grid(self, tool: str) -> Grid:
        kinds = self.__pydantic_generic_metadata__["args"] or [type(row) for row in self.rows[:1]]
        fields = kinds[0].model_fields if kinds else {}
        figures = {name: field for name, field in fields.items() if _unit_kind(field)}
        names = [name for name in fields if name not in figures]
        try:
            lines = tuple(
                Line(
                    members=[_member(getattr(row, name)) for name in names], amounts=[getattr(row, n) for n in figures]
                )
                for row in self.rows
            )
        except (ValidationError, AttributeError):
            raise MillinerError(f"The tool {tool} returned rows that hold more than text, dates and numbers.") from None
        if not names and len(lines) > 1:
            raise MillinerError(f"The tool {tool} returned several rows, with no field that tells them apart.")
        return Grid(
            dimensions=tuple(Heading(name=name, label=_label(name, fields[name])) for name in names),
            measures=tuple(self._measure(name, field) for name, field in figures.items()),
            lines=lines,
            total=lines[0] if lines and not names else None,
            groups=len(lines),
            lineage=Lineage(formula=f"the tool {tool}, from {self.source}"),
            notes=(basis("tool-data", f"The tool {tool} gave these figures, from {self.source}.", tool=tool),),
        )

    def _measure(self, name: str, field: FieldInfo) -> Measure:
        kind = _unit_kind(field)
        unit = Unit.model_validate({"kind": kind, "currency": self.currency if kind == "money" else None})
        return Measure(metric=name, label=_label(name, field), heading=_label(name, field), unit=unit)


def _unit_kind(field: FieldInfo) -> object:
    return field.json_schema_extra.get("unit") if isinstance(field.json_schema_extra, dict) else None


def _label(name: str, field: FieldInfo) -> str:
    return field.title or name.replace("_", " ").capitalize()


def _member(value: object) -> object:
    return value.isoformat() if isinstance(value, date) else float(value) if isinstance(value, Decimal) else value
