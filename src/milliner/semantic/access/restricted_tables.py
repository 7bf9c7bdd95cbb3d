"""Tables that stand in for the real ones, and hold only some of their rows and columns."""

import hashlib
from collections.abc import Collection
from typing import Any

from milliner.datasets.model import Dataset
from milliner.decisions import Doubt
from milliner.notes import Note, warning
from milliner.semantic.catalog import Entity
from milliner.sources.databases.statements import Path, prepare
from milliner.sources.statements import Statements
from milliner.sources.tables import ROW_COLUMN, SOURCE_COLUMN, Column, Connection, Table

SCHEMA = "permitted"
UNREAD = "Not all of {} could be read as it stands. Someone who sees the whole of it can say more."
UNSETTLED = "There is a doubt about {} that could change this figure. Someone who sees the whole of it can settle it."
TWO_WAYS = '{}, column "{}", can be read in two ways. Say whether it is {}.'


class RestrictedTable:
    """A connection whose tables have names that exist only here, so a statement that went round it would fail."""

    def __init__(self, connection: Connection) -> None:
        self.dialect = connection.dialect
        self._connection = connection
        self._stand_ins: dict[Path, str] = {}

    def select(self, sql: str) -> list[tuple[Any, ...]]:
        return self._connection.select(prepare(sql, self.dialect, self._stand_ins))

    def close(self) -> None:
        self._connection.close()

    def show(self, table: Table, entity: Entity, hidden: Collection[str], condition: str | None) -> Table:
        """What was noted while the whole table was read quotes its cells and totals, so none of it is kept."""
        sql, columns = Statements(self), [column for column in table.columns if column.name not in hidden]
        if condition is None and not hidden:
            return table.model_copy(update={"name": entity.name, "path": entity.path})
        path = ("_".join((SCHEMA, *entity.path[:-1])), entity.path[-1])
        rows = f"FROM {sql.name(*entity.path)}" + (f" WHERE {condition}" if condition else "")
        names = [*(column.name for column in columns), *((SOURCE_COLUMN, ROW_COLUMN) if table.traced else ())]
        self._stand_ins[path] = f"SELECT {', '.join(map(sql.name, names))} {rows}"
        is_partial = bool(condition and Dataset.of(table).parts[1:])
        origin = entity.name if is_partial else table.origin
        changes = {
            "origin": origin,
            "name": entity.name,
            "path": path,
            "fingerprint": hashlib.sha256(f"{table.fingerprint} {self._stand_ins[path]}".encode()).hexdigest(),
            "rows": sql.select(f"SELECT COUNT(*) FROM {sql.name(*path)}")[0][0] if condition else table.rows,
            "columns": tuple(_unquoted(column, origin) if condition else column for column in columns),
            "line_column": None if table.line_column in hidden else table.line_column,
            "layout": (),
            "notes": _without_cells(table.notes, origin),
            "doubts": tuple(
                _plain(d, origin, bool(condition))
                for d in table.doubts
                if not d.columns or set(d.columns).difference(hidden)
            ),
        }
        return table.model_copy(
            update=changes | (_dataset_changes(table, hidden) if isinstance(table, Dataset) else {})
        )


def _dataset_changes(dataset: Dataset, hidden: Collection[str]) -> dict[str, Any]:
    """Its parts and checks count and date rows that may be out of sight."""
    direction = dataset.direction
    return {
        "parts": (),
        "left_out": (),
        "checks": (),
        "exclusions": tuple(e.model_copy(update={"rows": 0}) for e in dataset.exclusions if e.column not in hidden),
        "entity": None if dataset.entity in hidden else dataset.entity,
        "direction": None if direction and {direction.money_in, direction.money_out} & set(hidden) else direction,
    }


def _plain(doubt: Doubt, origin: str, is_row_limited: bool) -> Doubt:
    """A doubt about how to read a column quotes one of its cells. Any other names files, perhaps of unseen rows."""
    if is_row_limited and doubt.kind not in ("dates", "decimal", "unread"):
        unnamed = {"subject": origin, "question": UNSETTLED.format(origin), "options": (), "evidence": ""}
        return doubt.model_copy(update=unnamed)
    question = TWO_WAYS.format(origin, doubt.subject.partition(".")[2], " or ".join(o.label for o in doubt.options))
    question = {"dates": question, "decimal": question, "unread": UNREAD.format(origin)}.get(doubt.kind, doubt.question)
    if doubt.kind == "side":
        return doubt.model_copy(update={"question": UNREAD.format(origin), "subject": "", "options": ()})
    return doubt.model_copy(update={"question": question})


def _without_cells(notes: Collection[Note], what: str) -> tuple[Note, ...]:
    return (warning("unread-cells", UNREAD.format(what)),) if any(note.level == "warning" for note in notes) else ()


def _unquoted(column: Column, origin: str) -> Column:
    if doubt := column.ambiguity:
        doubt = doubt.model_copy(update={"message": TWO_WAYS.format(origin, column.name, " or ".join(doubt.choices))})
    notes = _without_cells(column.notes, f'the column "{column.name}" in {origin}')
    return column.model_copy(update={"ambiguity": doubt, "notes": notes})
