"""The outlook tool."""

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from milliner.evidence.insights import outlook as insights
from milliner.frozen import Frozen
from milliner.registry.handlers import tool
from milliner.semantic.query import Filter
from milliner.tools.insight import analysed
from milliner.tools.outputs import Found, Refused
from milliner.tools.scope import Scope


class OutlookRequest(Frozen):
    metric: str | None = None
    filters: tuple[Filter, ...] = ()
    method: insights.Method | None = Field(None, description="Leave out for the latest plan, or else the run rate.")
    period: str | None = Field(None, description="The year or quarter to project. Leave out for this year.")
    as_at: SkipJsonSchema[str | None] = None
    """For a pack: the month to look ahead from."""


@tool
def outlook(arguments: OutlookRequest, scope: Scope) -> Found | Refused:
    """Where the year would end: actuals plus the remaining budget or forecast, a run rate, or cash runway."""
    request = (arguments.metric, arguments.method, arguments.period, arguments.as_at)
    return analysed(lambda paper: insights.outlook(paper, *request), arguments.filters, scope)
