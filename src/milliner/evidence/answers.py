"""What a run can end with, or pause on."""

from collections.abc import Iterable

from pydantic import Field, model_validator

from milliner.evidence.sentences import Sentence
from milliner.frozen import Frozen
from milliner.notes import Cause, Note, Notes


class Answer(Frozen):
    """Fully worded, so that it reads the same whatever later releases do."""

    sentences: tuple[Sentence, ...] = ()
    tables: tuple[str, ...] = ()
    """The artifacts that are shown whole. The first is the main result."""
    shows_tables: bool = Field(True, exclude_if=bool)
    """False where a model's sentences are the whole answer, and the table is only their evidence."""
    notes: Notes = ()
    declined: str | None = None
    """Why there is no answer."""
    refusal: Cause | None = None
    reading: str | None = None
    """The question as the built-in planner read it."""
    suggestions: tuple[str, ...] = ()
    """Questions to try instead of one that was declined."""

    @model_validator(mode="before")
    @classmethod
    def _from_release_0_1(cls, stored: object) -> object:
        if not (isinstance(stored, dict) and "table" in stored):
            return stored
        rest = {name: value for name, value in stored.items() if name != "table"}
        return rest | {"tables": [stored["table"]] if stored["table"] else []}

    @property
    def table(self) -> str | None:
        return next(iter(self.tables), None)

    @property
    def claims(self) -> list[Sentence]:
        return [sentence for sentence in self.sentences if sentence.kind != "commentary"]

    @property
    def opinions(self) -> list[Sentence]:
        """Shown after the tables, so that nothing parts a table from its caption."""
        return [sentence for sentence in self.sentences if sentence.kind == "commentary"]

    @property
    def cited(self) -> list[str]:
        cells = (figure.cell.artifact for sentence in self.sentences for figure in sentence.figures)
        named = (*(sentence.artifact for sentence in self.sentences), *cells, *self.tables)
        return list(dict.fromkeys(artifact for artifact in named if artifact))

    def with_notes(self, notes: Iterable[Note]) -> "Answer":
        return self.model_copy(update={"notes": tuple(dict.fromkeys((*self.notes, *notes)))})


class Clarification(Cause):
    question: str
    options: tuple[str, ...] = ()
