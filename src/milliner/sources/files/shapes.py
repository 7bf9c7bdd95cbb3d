"""Sum up whole columns by the shapes of their cells, so that Python sees `$9,999.99` once, not a million amounts."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from milliner.notes import Note, warning
from milliner.sources.files import words
from milliner.sources.files.drafts import TextColumn
from milliner.sources.files.numbers import LONGEST_FIGURE
from milliner.sources.workspace import Workspace, literal

_MOST_SHAPES = 2_000
_UNREADABLE = r"^[^0-9]{16,}$|^[^0-9]{24}|[eE]\+(0?[2-9][0-9]|[1-9][0-9]{2})$"
"""Too many letters for a date or a marker such as "n/a", or too large for a decimal. Such cells share one shape."""
_STRAY_SHARE = 0.2
_MANY_ROWS, _FEW_COLUMNS = 100_000, 50


@dataclass(frozen=True)
class CellShape:
    """The cells of a column that differ only in their digits."""

    pattern: str
    count: int
    lowest: str
    highest: str
    ends_in_point_zero: bool

    @property
    def blank(self) -> bool:
        return words.is_word(self.lowest, "blank")

    @property
    def error(self) -> bool:
        return is_error(self.lowest)

    @property
    def placeholder(self) -> bool:
        return is_placeholder(self.lowest)


@dataclass(frozen=True)
class Cells:
    """Everything that one column holds."""

    field: TextColumn
    shapes: tuple[CellShape, ...] = ()
    count: int = 0

    @property
    def wordy(self) -> bool:
        """Whether it is plainly text, which saves trying each of its shapes as a number and a date."""
        return 2 * total([s for s in self.shapes if "9" not in s.pattern and not s.placeholder]) > self.count

    def strays(self, readable: Sequence[CellShape]) -> int:
        """How many cells hold something other than a readable value or a stand-in for one."""
        return self.count - total(readable) - total([shape for shape in self.shapes if shape.placeholder])

    def mostly(self, readable: Sequence[CellShape]) -> bool:
        good, strays = total(readable), self.strays(readable)
        return good > strays and (strays <= 1 or strays <= _STRAY_SHARE * (good + strays))

    def unread_note(self, where: str, noun: str, readable: Sequence[CellShape], invalid: int = 0) -> tuple[Note, ...]:
        """Rule: missing-is-not-zero."""
        known = {shape.pattern for shape in readable}
        others = [shape for shape in self.shapes if shape.pattern not in known]
        count = self.count - total(readable) - total([shape for shape in others if shape.blank]) + invalid
        if not count:
            return ()
        examples = words.quoted([shape.lowest for shape in others if not shape.blank])
        shown = f" ({examples})" if examples else ""
        return (
            warning(
                "unread-cells",
                f"{where}: {words.counted(count, 'cell')} could not be read as {noun}{shown}, and counted as blank.",
                holds=_held([shape for shape in others if not shape.blank], invalid),
            ),
        )

    def by_shape(self, expressions: Sequence[tuple[CellShape, str]]) -> str:
        """SQL that gives each cell the expression for its shape, and NULL if there is none."""
        patterns = defaultdict(list)
        for shape, expression in expressions:
            patterns[expression].append(literal(shape.pattern))
        if len(patterns) == 1 and total([shape for shape, _ in expressions]) == self.count:
            return f"CASE WHEN {self.field.cell} IS NOT NULL THEN {expressions[0][1]} END"
        cases = [f"WHEN {self.field.cell}_shape IN ({', '.join(found)}) THEN {sql}" for sql, found in patterns.items()]
        return f"CASE {' '.join(cases)} END" if cases else "NULL"


def total(shapes: Sequence[CellShape]) -> int:
    return sum(shape.count for shape in shapes)


def _held(unread: Sequence[CellShape], invalid: int) -> str:
    if invalid or any(map(_may_be_figure, unread)):
        return "figures"
    return "pending" if all(words.is_word(shape.lowest, "pending") for shape in unread) else "words"


def _may_be_figure(shape: CellShape) -> bool:
    """As "12 kg" and "about 300" are, and "n/a" is not."""
    return not shape.placeholder and any(map(str.isdigit, shape.lowest))


def is_error(text: str) -> bool:
    return text.startswith("#") and (text.endswith(("!", "?", "##")) or text.upper() in ("#N/A", "#NV"))


def is_placeholder(text: str) -> bool:
    return is_error(text) or words.is_word(text, "blank", "unknown", "pending")


def with_shapes(relation: str, fields: Sequence[TextColumn]) -> str:
    """The relation with the columns that `Cells.by_shape` refers to. DuckDB computes only those that are used."""
    shapes = "".join(f", {_shape_of(field.cell)} AS {field.cell}_shape" for field in fields)
    return f"(SELECT *{shapes} FROM {relation})"


def survey(workspace: Workspace, relation: str, fields: Sequence[TextColumn]) -> list[Cells]:
    shapes, counts = defaultdict(list), defaultdict(int)
    for cell, count, *shape in workspace.run(_survey_sql(_counted_texts(workspace, relation, fields))):
        shapes[cell].append(CellShape(*shape))
        counts[cell] = count
    return [Cells(field, tuple(shapes[field.cell]), counts[field.cell]) for field in fields]


def _shape_of(text: str) -> str:
    return f"translate({text}, '012345678', '999999999')"


def _counted_texts(workspace: Workspace, relation: str, fields: Sequence[TextColumn]) -> str:
    """SQL for how often each column holds each text. A long, narrow table is quicker grouped column by column."""
    cells = [field.cell for field in fields]
    if len(cells) <= _FEW_COLUMNS and workspace.run(f"SELECT 1 FROM {relation} LIMIT 1 OFFSET {_MANY_ROWS}"):
        return " UNION ALL ".join(
            f"SELECT '{c}' AS cell, {c} AS text, count(*) AS times FROM {relation} WHERE {c} IS NOT NULL GROUP BY 2"
            for c in cells
        )
    listed = ", ".join(cells)
    texts = f"(SELECT {listed} FROM {relation}) UNPIVOT (text FOR cell IN ({listed}))"
    return f"SELECT cell, text, count(*) AS times FROM {texts} GROUP BY ALL"


def _survey_sql(counted_texts: str) -> str:
    unreadable = f"strlen(text) > {LONGEST_FIGURE} OR regexp_matches(text, '{_UNREADABLE}')"
    return f"""
        SELECT cell, sum(sum(times)) OVER (PARTITION BY cell),
            if({unreadable}, '', {_shape_of("text")}) AS shape,
            sum(times), min(text), max(text), bool_and(suffix(text, '.0'))
        FROM ({counted_texts})
        GROUP BY cell, shape
        QUALIFY row_number() OVER (PARTITION BY cell ORDER BY sum(times) DESC, shape) <= {_MOST_SHAPES}
        ORDER BY cell, sum(times) DESC, shape
    """
