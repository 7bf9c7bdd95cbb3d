"""The answer tool."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING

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

if TYPE_CHECKING:
    from milliner.evidence.prose.wording import ProseRenderer

NO_ANSWER = "The data does not answer this."
SHOWN_WHOLE = ("table", "statement")


class AnswerDraft(Frozen):
    items: tuple[Item, ...] = Field(min_length=1, max_length=60)
    cause: SkipJsonSchema[Cause] = Cause()
    reading: SkipJsonSchema[str | None] = None
    suggestions: SkipJsonSchema[tuple[str, ...]] = ()

    @property
    def prose(self) -> list[str]:
        return [item.text for item in self.items if item.is_prose]


@tool
def answer(arguments: AnswerDraft, scope: Scope) -> Drafted:
    """Finish. Lead with a `sentence`: your own words, in the user's language, with a {name} for each figure and its
    cell in `slots`. A `table` or statement item shows a whole artifact. The platform words the other claims
    for you: level, change, share, rank, driver (of a bridge), quotation. `commentary` is opinion or advice, `gap` is
    what you could not do, and `decline` is why there is no answer."""
    items = [item for item in arguments.items if not item.is_prose or scope.may_speak]
    own = {} if scope.by_model else arguments.model_dump(include={"reading", "suggestions"})
    if any(item.kind == "decline" for item in arguments.items):
        reason = next((item.text for item in items if item.kind == "decline"), "")
        cause = Cause(code="model-declines") if scope.by_model else arguments.cause
        return Drafted(answer=Answer(declined=reason or NO_ANSWER, refusal=cause, notes=scope.notes, **own))
    draft = Answer(
        sentences=worded([item for item in items if item.kind != "gap"], scope), tables=_tables(items, scope), **own
    )
    noted = (
        warning("reasoner-caveat", "The model notes: " * scope.by_model + item.text)
        for item in items
        if item.kind == "gap"
    )
    restated = {note for each in scope.evidence.grids if scope.by_model for note in restatements(each)}
    known = (note for note in known_notes(draft.cited, scope) if note not in restated)
    return Drafted(answer=draft.with_notes([*known, *noted]))


def restatements(grid: Grid) -> list[Note]:
    """Notes that only spell out a formula of its own query. A filter, a period or a what-if is still told."""
    defined = grid.lineage.query.define if grid.lineage.query else ()
    names = {each.name for each in defined if not (each.filters or each.period or each.what_if)}
    return [note for note in grid.notes if note.code == "definition" and note.fields.get("metric") in names]


def known_notes(artifact_ids: Sequence[str], scope: Scope) -> Iterator[Note]:
    """Rule: gaps-cannot-be-removed."""
    for artifact in scope.evidence.with_inputs(artifact_ids):
        yield from artifact.notes
    yield from scope.notes


def worded(items: Sequence[Item], scope: Scope, *, rounded: bool = False, brief: bool = False) -> tuple[Sentence, ...]:
    """Rule: claims-cite-evidence. The claims, then all the opinion as one. `brief` keeps one sentence a claim."""
    word = _wording(scope, rounded)
    sentences: list[Sentence] = []
    for number, item in enumerate(items, 1):
        try:
            sentences += word(item)[: 1 if brief else None]
        except Unfounded as unfounded:
            raise Unfounded(f"Item {number}: {unfounded}") from None
    claims, opinions = ([s for s in dict.fromkeys(sentences) if s.kind == kind] for kind in ("claim", "commentary"))
    parts = [part for sentence in opinions for part in (" ", *sentence.parts)][1:]
    cited = next((sentence.artifact for sentence in opinions if sentence.artifact), None)
    return (*claims, *[Sentence(parts=parts, kind="commentary", artifact=cited)] * bool(opinions))


def _wording(scope: Scope, rounded: bool) -> Callable[[Item], list[Sentence]]:
    """What reads an item's own words is imported only if there are some."""

    @cache
    def prose() -> "ProseRenderer":
        from milliner.evidence.prose.wording import ProseRenderer

        return ProseRenderer(scope.terms, rounded)

    def word(item: Item) -> list[Sentence]:
        if scope.may_speak and item.text.strip() and (item.is_prose or item.kind == "sentence"):
            return [prose().word(item)]
        return [] if item.is_prose else ClaimRenderer(scope.evidence, rounded).word(item)

    return word


def _tables(items: Sequence[Item], scope: Scope) -> tuple[str, ...]:
    """Each that an item shows whole or, with none, the one that the answer is mainly about."""
    cited = [(item.kind, scope.evidence.get(name)) for item in items if not item.is_prose for name in item.artifacts]
    grids = [(kind, artifact.id) for kind, artifact in cited if isinstance(artifact, Grid)]
    shown = tuple(dict.fromkeys(name for kind, name in grids if kind in SHOWN_WHOLE))
    return shown or tuple(name for _, name in sorted(grids, key=lambda pair: pair[0] != "driver")[:1])
