"""The read_document tool."""

from pydantic import Field

from milliner.evidence.artifacts import Excerpt
from milliner.evidence.collection import Unfounded
from milliner.frozen import Frozen
from milliner.registry.handlers import tool
from milliner.tools.outputs import Found
from milliner.tools.scope import Scope
from milliner.tools.search_documents import MOST_PASSAGES


class PassageRef(Frozen):
    document: str
    passage: int = Field(1, ge=1, description="Where to start.")


@tool
def read_document(arguments: PassageRef, scope: Scope) -> Found:
    """Read on in a document that you know by name. To find one, use search_documents."""
    passages, _ = scope.session.reading
    held = [passage for passage in passages if passage.document.casefold() == arguments.document.casefold()]
    if not held:
        names = ", ".join(dict.fromkeys(passage.document for passage in passages)) or "none"
        raise Unfounded(f"There is no such document. The documents are: {names}.")
    return Found(artifacts=(Excerpt(passages=tuple(held[arguments.passage - 1 :][:MOST_PASSAGES])),))
