"""Why a figure changed, or missed its plan."""

from typing import Literal

from pydantic import Field

from milliner.evidence.bridges.explain import MOST_DIMENSIONS, explain
from milliner.evidence.insights.season import tell_season
from milliner.evidence.insights.workpaper import Workpaper
from milliner.frozen import Frozen
from milliner.registry.handlers import tool
from milliner.semantic.query import Filter, Query, Related
from milliner.semantic.results import Refusal
from milliner.tools.outputs import Found, Refused
from milliner.tools.scope import Scope

BRIDGED = "Say how the figure moved, from the first artifact, then give the cause from each bridge."
UNBRIDGED = "Say how the figure moved. Name no cause: the gaps say why there is none."


class Explain(Frozen):
    metric: str
    period: str | None = Field(None, description="As in query. Leave out for the latest complete one.")
    compare: str = Field("prior_period", description="Or prior_year, a period, or a scenario such as budget.")
    filters: tuple[Filter, ...] = ()
    has: tuple[Related, ...] = ()
    time: str | None = Field(None, description="The date field, if not the table's usual one.")
    include: tuple[str, ...] = Field((), description="As in query.")
    dimensions: tuple[str, ...] = Field((), max_length=MOST_DIMENSIONS, description="Try only these. Best left out.")
    premise: Literal["rose", "fell"] | None = Field(None, description="The direction that the question assumes.")


@tool
def explain_change(arguments: Explain, scope: Scope) -> Found | Refused:
    """Use for why one metric changed, or differs from its plan. In one call it compares, tries every dimension,
    drills down and splits price from volume. Not for how much it changed, or for trends: use query."""
    query = Query(metrics=(arguments.metric,), **arguments.model_dump(exclude={"metric", "premise"}))
    grids = explain(scope.session.engine, query, arguments.premise)
    if isinstance(grids, Refusal):
        return Refused.of(grids)
    overall = grids[0].lineage.query or query
    paper = Workpaper(scope.session.engine, scope.evidence.next_id, overall.filters)
    paper.grids += (grid.model_copy(update={"id": paper.id_at(place)}) for place, grid in enumerate(grids))
    tell_season(paper, paper.grids[0])
    return Found(artifacts=paper.finished(), advice=BRIDGED if len(grids) > 1 else UNBRIDGED)
