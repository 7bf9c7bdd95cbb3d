"""The tools that read the documents among the sources."""

from pydantic import Field

from milliner.evidence.artifacts import Excerpt
from milliner.evidence.collection import Unfounded
from milliner.frozen import Frozen
from milliner.notes import warning
from milliner.registry.handlers import tool
from milliner.sources.documents import search_passages
from milliner.tools.outputs import Found
from milliner.tools.scope import Scope

MOST_PASSAGES = 4


class DocumentSearch(Frozen):
    words: str = Field(min_length=1, max_length=500)


class PassageRef(Frozen):
    document: str
    passage: int = Field(1, ge=1, description="Where to start.")


@tool
def search_documents(arguments: DocumentSearch, scope: Scope) -> Found:
    """Find passages of memos and notes that may explain a movement, to quote. Never a source of figures."""
    passages, failures = scope.session.reading
    found = search_passages(passages, arguments.words, MOST_PASSAGES)
    return Found(
        artifacts=(Excerpt(passages=tuple(found), notes=[warning("source-unavailable", why) for why in failures]),)
    )


@tool
def read_document(arguments: PassageRef, scope: Scope) -> Found:
    """Read on in a document that you know by name. To find one, use search_documents."""
    passages, _ = scope.session.reading
    held = [passage for passage in passages if passage.document.casefold() == arguments.document.casefold()]
    if not held:
        names = ", ".join(dict.fromkeys(passage.document for passage in passages)) or "none"
        raise Unfounded(f"There is no such document. The documents are: {names}.")
    return Found(artifacts=(Excerpt(passages=tuple(held[arguments.passage - 1 :][:MOST_PASSAGES])),))
