"""The answer tool."""

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from milliner.evidence.answers import Answer
from milliner.evidence.artifacts import Grid
from milliner.evidence.claims import ClaimRenderer, Item
from milliner.evidence.collection import Unfounded
from milliner.evidence.formats import inline
from milliner.evidence.sentences import Sentence
from milliner.frozen import Frozen
from milliner.notes import Cause, Note, basis, warning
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
    own = {} if scope.by_model else {"reading": arguments.reading, "suggestions": arguments.suggestions}
    if any(item.kind == "decline" for item in arguments.items):
        reason = next((item.text for item in items if item.kind == "decline"), "")
        cause = Cause(code="model-declines") if scope.by_model else arguments.cause
        return Drafted(answer=Answer(declined=reason or NO_ANSWER, refusal=cause, notes=scope.notes, **own))
    draft = _draft([item for item in items if item.kind != "gap"], scope).model_copy(update=own)
    lead = "The model notes: " * scope.by_model
    noted = (warning("reasoner-caveat", lead + item.text) for item in items if item.kind == "gap")
    return Drafted(answer=draft.with_notes([*_notes_to_tell(draft, scope), *noted]))


def _draft(items: Sequence[Item], scope: Scope) -> Answer:
    """A model's own sentences stand for the caption of a table that they cite, and bring no table unasked."""
    spoken = [item for item in items if item.kind == "sentence" and item.text.strip() and scope.may_speak]
    tables = [item for item in items if item.kind == "table"]
    titled = tables if spoken and len(tables) > 1 else []  # Each of several is shown under its title.
    introduced = {name for item in (*spoken, *titled) for name in item.artifacts}
    bare = [item for item in tables if _can_stand_bare(item, introduced, scope)]
    shows_tables = not spoken or any(item.kind in SHOWN_WHOLE for item in items)
    reworded: list[str] = []
    sentences = worded([item for item in items if item not in bare], scope, reworded=reworded, alone=not shows_tables)
    notes = _limits([scope.evidence.grid(item.artifact) for item in bare], reworded)
    return Answer(sentences=sentences, tables=_tables(items, scope), shows_tables=shows_tables, notes=tuple(notes))


def _can_stand_bare(item: Item, introduced: Collection[str], scope: Scope) -> bool:
    grid = scope.evidence.grid(item.artifact)
    return grid.id in introduced and bool(grid.lines)


def _limits(bare: Sequence[Grid], reworded: Sequence[str]) -> Iterator[Note]:
    """What the captions and labels that were left off would have said."""
    conditions = [*reworded]
    for grid in bare:
        conditions += map(inline, () if grid.measures else grid.conditions)
        having = grid.lineage.query.having if grid.lineage.query else ()
        tests = zip(reversed(having), reversed(grid.conditions), strict=False)
        conditions += (inline(words) for wanted, words in tests if not wanted.field.startswith("rank("))
        if grid.groups > len(grid.lines):
            yield basis("table-cut", f"The table has the first {len(grid.lines):,} of {grid.groups:,} rows.")
    if conditions := list(dict.fromkeys(conditions)):
        yield basis("filters-applied", f"Filter{'s' * (len(conditions) > 1)} applied: {'; '.join(conditions)}.")


def _notes_to_tell(draft: Answer, scope: Scope) -> list[Note]:
    notes = list(known_notes(draft.cited, scope))
    if not scope.by_model:
        return notes
    from milliner.evidence.prose.definitions import self_evident

    evident = {note for grid in scope.evidence.grids for note in self_evident(grid)}
    return [note for note in notes if note not in evident]


def known_notes(artifact_ids: Sequence[str], scope: Scope) -> Iterator[Note]:
    """Rule: gaps-cannot-be-removed."""
    for artifact in scope.evidence.with_inputs(artifact_ids):
        yield from artifact.notes
    yield from scope.notes


def worded(
    items: Sequence[Item],
    scope: Scope,
    *,
    rounded: bool = False,
    brief: bool = False,
    reworded: list[str] | None = None,
    alone: bool = False,
) -> tuple[Sentence, ...]:
    """Rule: claims-cite-evidence. The claims, then all the opinion as one.

    `brief` keeps one sentence a claim, and `alone` says that no table is shown. `reworded` is as for `Labeller`.
    """
    word = _wording(scope, rounded, reworded, alone)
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


def _wording(scope: Scope, rounded: bool, reworded: list[str] | None, alone: bool) -> Callable[[Item], list[Sentence]]:
    """What reads an item's own words is imported only if there are some."""

    @cache
    def prose() -> "ProseRenderer":
        from milliner.evidence.prose.labels import Labeller
        from milliner.evidence.prose.wording import ProseRenderer

        return ProseRenderer(scope.terms, rounded, alone, Labeller(reworded))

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
