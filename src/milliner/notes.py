"""What an answer says about itself. Code tells notes apart by `code` and `fields`, and never by their wording."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Literal

from pydantic import AliasChoices, Field, model_validator

from milliner.frozen import Frozen

Level = Literal["warning", "basis"]


class Cause(Frozen):
    """What a note, a clarification or a refusal is about, for code to read."""

    code: str = "unclassified"
    """Stable, since programs and stored runs rely on it."""
    fields: Mapping[str, str] = Field({}, exclude_if=lambda fields: not fields)
    """Its particulars, such as a column, a period or the `words` of the question that are in doubt."""


class Note(Cause):
    level: Level
    text: str

    @model_validator(mode="before")
    @classmethod
    def _from_release_0_1(cls, stored: object) -> object:
        return {"level": "warning", "text": stored} if isinstance(stored, str) else stored

    def __hash__(self) -> int:
        return hash((self.code, self.text))


Notes = Annotated[tuple[Note, ...], Field(validation_alias=AliasChoices("notes", "gaps"))]
"""The `notes` field of a stored type. Release 0.1 stored it as `gaps`, a list of sentences."""


def warning(code: str, text: str, /, **fields: str) -> Note:
    """Something that could change the figure. It stands right under the headline, so it must be rare."""
    return Note(code=code, level="warning", text=text, fields=fields)


def basis(code: str, text: str, /, **fields: str) -> Note:
    """How the figure was made: a definition, a method, or the files and lessons that were used."""
    return Note(code=code, level="basis", text=text, fields=fields)


def texts(notes: Iterable[Note], level: Level | None = None) -> tuple[str, ...]:
    return tuple(dict.fromkeys(note.text for note in notes if level in (None, note.level)))
