"""The query tool."""

from milliner.evidence.grids import grid_of
from milliner.registry.handlers import tool
from milliner.semantic.query import Query
from milliner.semantic.results import Refusal
from milliner.tools.outputs import Found, Refused
from milliner.tools.scope import Scope


@tool
def query(arguments: Query, scope: Scope) -> Found | Refused:
    """Get figures or rows, by the catalog's names; joins are found for you. The result holds its own total.
    Use `compare` for a change or a variance. To learn why something moved, use explain_change instead."""
    result = scope.session.engine.run(arguments)
    if isinstance(result, Refusal):
        return Refused.of(result)
    return Found(artifacts=(grid_of(arguments, result),))
