"""What a run can end with, or pause on."""

from collections.abc import Iterable

from milliner.evidence.sentences import Sentence
from milliner.frozen import Frozen


class Answer(Frozen):
    """Fully worded, so that it reads the same whatever later releases do."""

    sentences: tuple[Sentence, ...] = ()
    table: str | None = None
    """The artifact that is the main result."""
    gaps: tuple[str, ...] = ()
    declined: str | None = None
    """Why there is no answer."""

    @property
    def cited(self) -> list[str]:
        cells = (figure.cell.artifact for sentence in self.sentences for figure in sentence.figures)
        named = (*(sentence.artifact for sentence in self.sentences), *cells, self.table)
        return list(dict.fromkeys(artifact for artifact in named if artifact))

    def with_gaps(self, gaps: Iterable[str]) -> "Answer":
        return self.model_copy(update={"gaps": tuple(dict.fromkeys((*self.gaps, *gaps)))})


class Clarification(Frozen):
    question: str
    options: tuple[str, ...] = ()
