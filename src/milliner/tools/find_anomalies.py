"""The find_anomalies tool."""

from pydantic import Field

from milliner.evidence.insights import overview as insights
from milliner.evidence.insights.anomaly import AnomalyKind
from milliner.frozen import Frozen
from milliner.registry.handlers import tool
from milliner.semantic.query import Filter
from milliner.tools.insight import analysed
from milliner.tools.outputs import Found, Refused
from milliner.tools.scope import Scope


class AnomalySearch(Frozen):
    period: str | None = Field(None, description="As in query. Leave out for the latest complete month.")
    filters: tuple[Filter, ...] = ()
    metric: str | None = None
    kinds: tuple[AnomalyKind, ...] = Field((), description="Leave out for all.")


@tool
def find_anomalies(arguments: AnomalySearch, scope: Scope) -> Found | Refused:
    """What is out of line with its own history and season: one-offs, missing costs, duplicates, quiet customers."""
    search = (arguments.period, arguments.metric, arguments.kinds)
    return analysed(lambda paper: insights.find_anomalies(paper, *search), arguments.filters, scope)
