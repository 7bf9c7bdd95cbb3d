"""The overview tool."""

from pydantic import Field

from milliner.evidence.insights import overview as insights
from milliner.frozen import Frozen
from milliner.registry.handlers import tool
from milliner.semantic.query import Filter
from milliner.tools.insight import analysed
from milliner.tools.outputs import Found, Refused
from milliner.tools.scope import Scope


class OverviewRequest(Frozen):
    period: str | None = Field(None, description="As in query. Leave out for the latest complete month.")
    filters: tuple[Filter, ...] = ()


@tool
def overview(arguments: OverviewRequest, scope: Scope) -> Found | Refused:
    """How a period went, when no metric is named: the result, its causes, cash and anything unusual."""
    return analysed(lambda paper: insights.overview(paper, arguments.period), arguments.filters, scope)
