"""What a script returned, read as a table. This is where its shape, types and emptiness are checked."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from pydantic import JsonValue

from milliner.sandbox.snapshots import Snapshots, as_number
from milliner.semantic.results import Heading, Member

Members = tuple[Member, ...]
Column = Mapping[Members, float | None]

LONGEST_NAME = 60
MOST_COLUMNS = 24
UNNAMED = "result"
SHAPES = "Return a number, a dict of named numbers, a list of names, or a list of dicts with text that names each row."


class Unsound(Exception):
    """A result may not be cited. The message says why, and what to change."""


@dataclass(frozen=True)
class ScriptTable:
    keys: Mapping[str, Heading]
    """The columns that name a row."""
    members: tuple[Members, ...]
    columns: Mapping[str, Column]

    def numbers(self, name: str) -> list[float]:
        return [number for number in self.columns[name].values() if number is not None]


def read_table(returned: JsonValue, snapshots: Snapshots) -> ScriptTable:
    rows = _rows(returned, snapshots)
    cells = {name: [row[name] for row in rows] for name in rows[0]}
    keys = {name: heading for name, values in cells.items() if (heading := _heading(name, values, snapshots))}
    members = tuple(tuple(row[name] for name in keys) for row in rows)
    if len(set(members)) < len(members):
        raise Unsound("Two rows have the same name. Give each row a text column that tells it from the others.")
    columns = {
        name: dict(zip(members, map(as_number, values), strict=True))
        for name, values in cells.items()
        if name not in keys
    }
    known = {member for _, _, held in _dimensions(snapshots) for member in held}
    if not columns and not known.issuperset(row[0] for row in members):
        raise Unsound(f"The result holds no figure, and is not a list of an input's members. {SHAPES}")
    return ScriptTable(keys, members, columns)


def own_words(table: ScriptTable, snapshots: Snapshots) -> list[str]:
    """The names and labels that the script made up, which a reader would see."""
    known: set[Member] = {name for snapshot in snapshots.values() for name in snapshot.columns}
    known.update(member for _, _, members in _dimensions(snapshots) for member in members)
    texts = dict.fromkeys([*table.keys, *table.columns, *(member for row in table.members for member in row)])
    words = [text.replace("_", " ") for text in texts if isinstance(text, str) and text not in known]
    if any(len(text) > LONGEST_NAME for text in words):
        raise Unsound(f"A result is evidence, not narrative: keep each name within {LONGEST_NAME} characters.")
    return words


def label_of(name: str) -> str:
    words = " ".join(name.replace("_", " ").split())
    return words[:1].upper() + words[1:]


def _rows(returned: JsonValue, snapshots: Snapshots) -> list[dict[str, Member]]:
    if returned is None or returned in ([], {}, [{}]):
        raise Unsound("The result is empty. End the script with `return`, and check what it filters on.")
    if isinstance(returned, dict):
        returned = _by_member(returned, snapshots) or [returned]
    if not isinstance(returned, list):
        returned = [{UNNAMED: returned}]
    rows = [_row(row) for row in _as_members(returned, snapshots) or returned]
    if any(row.keys() != rows[0].keys() for row in rows):
        raise Unsound("The rows do not all have the same columns. Write None where a row has no value.")
    if len(rows[0]) > MOST_COLUMNS or not all(map(label_of, rows[0])):
        raise Unsound(f"A result has at most {MOST_COLUMNS} columns, each with a name.")
    return rows


def _row(row: JsonValue) -> dict[str, Member]:
    cells = row.items() if isinstance(row, dict) else ()
    flat = {name: cell for name, cell in cells if not isinstance(cell, list | dict)}
    if flat != row:
        raise Unsound(f"The result is not a table. {SHAPES}")
    return flat


def _as_members(returned: list[JsonValue], snapshots: Snapshots) -> list[JsonValue]:
    """A plain list of an input's members, such as ["North", "East"], is a list by that dimension."""
    for name, _, members in _dimensions(snapshots):
        if all(isinstance(each, str | int) and each in members for each in returned):
            return [{name: each} for each in returned]
    return []


def _by_member(returned: dict[str, JsonValue], snapshots: Snapshots) -> list[JsonValue]:
    """A dict keyed by an input's members, such as {"North": 5}, is a table by that dimension."""
    for name, _, members in _dimensions(snapshots):
        spelled = {str(member): member for member in members}
        if returned.keys() <= spelled.keys():
            return [
                {name: spelled[key], **(value if isinstance(value, dict) else {UNNAMED: value})}
                for key, value in returned.items()
            ]
    return []


def _heading(name: str, values: list[Member], snapshots: Snapshots) -> Heading | None:
    """None for a column of figures. A number names a row only if it is a member of that dimension in an input."""
    held = {value for value in values if value is not None}
    if not held:
        raise Unsound(f"The column {name} is empty.")
    numbers = [value for value in held if as_number(value) is not None]
    if numbers and len(numbers) < len(held):
        raise Unsound(f"The column {name} mixes numbers and text. Write None where a row has no value.")
    alike = [(own, heading) for own, heading, members in _dimensions(snapshots) if held <= members]
    for own, heading in alike:
        if own == name:
            return heading
    if numbers:
        return None
    return Heading(name=name, label=label_of(name), captions=alike[0][1].captions if alike else {})


def _dimensions(snapshots: Snapshots) -> Iterator[tuple[str, Heading, set[Member]]]:
    """Each with the members that it has in any input."""
    for snapshot in snapshots.values():
        for name, heading in snapshot.headings.items():
            if name not in snapshot.units:
                sharing = [other for other in snapshots.values() if name in other.headings]
                captions = {day: text for other in sharing for day, text in other.headings[name].captions.items()}
                members = {row[name] for other in sharing for row in other.rows}
                yield name, heading.model_copy(update={"captions": captions}), members
