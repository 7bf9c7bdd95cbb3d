"""What a run can end with, or pause on."""

from collections.abc import Iterable

from milliner.evidence.sentences import Sentence
from milliner.frozen import Frozen
from milliner.notes import Cause, Note, Notes


class Answer(Frozen):
    """Fully worded, so that it reads the same whatever later releases do."""

    sentences: tuple[Sentence, ...] = ()
    table: str | None = None
    """The artifact that is the main result."""
    notes: Notes = ()
    declined: str | None = None
    """Why there is no answer."""
    refusal: Cause | None = None

    @property
    def cited(self) -> list[str]:
        cells = (figure.cell.artifact for sentence in self.sentences for figure in sentence.figures)
        named = (*(sentence.artifact for sentence in self.sentences), *cells, self.table)
        return list(dict.fromkeys(artifact for artifact in named if artifact))

    def with_notes(self, notes: Iterable[Note]) -> "Answer":
        return self.model_copy(update={"notes": tuple(dict.fromkeys((*self.notes, *notes)))})


class Clarification(Cause):
    question: str
    options: tuple[str, ...] = ()
