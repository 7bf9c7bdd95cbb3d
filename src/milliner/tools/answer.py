"""The answer tool."""

from collections.abc import Iterator, Sequence

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from milliner.evidence.answers import Answer
from milliner.evidence.artifacts import Grid
from milliner.evidence.claims import ClaimRenderer, Item
from milliner.evidence.collection import Unfounded
from milliner.evidence.sentences import Sentence
from milliner.frozen import Frozen
from milliner.notes import Cause, Note, warning
from milliner.registry.handlers import tool
from milliner.tools.outputs import Drafted
from milliner.tools.scope import Scope

NO_ANSWER = "The data does not answer this."
SHOWN_WHOLE = ("table", "statement")


class AnswerDraft(Frozen):
    items: tuple[Item, ...] = Field(min_length=1, max_length=60)
    cause: SkipJsonSchema[Cause] = Cause()

    @property
    def prose(self) -> list[str]:
        return [item.text for item in self.items if item.is_prose]


@tool
def answer(arguments: AnswerDraft, scope: Scope) -> Drafted:
    """Finish. Each claim points at a cell, and the platform words it with its figures: level; change or variance
    (needs `compare`); share (needs derive); rank; driver (needs explain_change); table (a whole artifact).
    Commentary, gap and decline are your own words, with no quantity in them."""
    items = [item for item in arguments.items if not item.is_prose or scope.may_speak]
    if any(item.kind == "decline" for item in arguments.items):
        reason = next((item.text for item in items if item.kind == "decline"), "")
        cause = Cause(code="model-declines") if scope.by_model else arguments.cause
        return Drafted(answer=Answer(declined=reason or NO_ANSWER, refusal=cause, notes=scope.notes))
    sentences = dict.fromkeys(sentence for n, item in enumerate(items, 1) for sentence in _worded(n, item, scope))
    worded = Answer(sentences=tuple(sentences), tables=_tables(items, scope))
    noted = (
        warning("reasoner-caveat", "The model notes: " * scope.by_model + item.text)
        for item in items
        if item.kind == "gap"
    )
    return Drafted(answer=worded.with_notes([*known_notes(worded.cited, scope), *noted]))


def known_notes(artifact_ids: Sequence[str], scope: Scope) -> Iterator[Note]:
    """Rule: gaps-cannot-be-removed."""
    for artifact in scope.evidence.with_inputs(artifact_ids):
        yield from artifact.notes
    yield from scope.notes


def _worded(number: int, item: Item, scope: Scope) -> list[Sentence]:
    """Rule: claims-cite-evidence. A claim's own text is never shown."""
    if item.is_prose:
        words = " ".join(item.text.split())
        return [Sentence(parts=(words,), kind="commentary")] if item.kind == "commentary" and words else []
    try:
        return ClaimRenderer(scope.evidence).word(item)
    except Unfounded as unfounded:
        raise Unfounded(f"Item {number}: {unfounded}") from None


def _tables(items: Sequence[Item], scope: Scope) -> tuple[str, ...]:
    """Each that an item shows whole or, with none, the one that the answer is mainly about."""
    cited = [(item.kind, scope.evidence.get(item.artifact or "")) for item in items if not item.is_prose]
    grids = [(kind, artifact.id) for kind, artifact in cited if isinstance(artifact, Grid)]
    shown = tuple(dict.fromkeys(name for kind, name in grids if kind in SHOWN_WHOLE))
    return shown or tuple(name for _, name in sorted(grids, key=lambda pair: pair[0] != "driver")[:1])
