"""The statement tool."""

from milliner.evidence import statements
from milliner.registry.handlers import tool
from milliner.semantic.results import Refusal
from milliner.tools.outputs import Found, Refused
from milliner.tools.scope import Scope


@tool
def statement(arguments: statements.StatementRequest, scope: Scope) -> Found | Refused:
    """From a set of books: a whole financial statement with its subtotals, the entries behind an account, or the
    checks that the books tie out. For one figure, use query."""
    grid = statements.statement(scope.session.engine, arguments)
    if isinstance(grid, Refusal):
        return Refused.of(grid)
    return Found(artifacts=(grid,), advice="A statement item shows it whole, with its headline figures.")
