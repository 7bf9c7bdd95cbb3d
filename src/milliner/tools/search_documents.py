"""The search_documents tool."""

from pydantic import Field

from milliner.evidence.artifacts import Excerpt
from milliner.frozen import Frozen
from milliner.notes import warning
from milliner.registry.handlers import tool
from milliner.sources.documents import search_passages
from milliner.tools.outputs import Found
from milliner.tools.scope import Scope

MOST_PASSAGES = 4


class DocumentSearch(Frozen):
    words: str = Field(min_length=1, max_length=500)


@tool
def search_documents(arguments: DocumentSearch, scope: Scope) -> Found:
    """Find passages of memos and notes that may explain a movement, to quote. Never a source of figures."""
    passages, failures = scope.session.reading
    found = search_passages(passages, arguments.words, MOST_PASSAGES)
    return Found(
        artifacts=(Excerpt(passages=tuple(found), notes=[warning("source-unavailable", why) for why in failures]),)
    )
