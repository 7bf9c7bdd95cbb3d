"""What the tools that make observations share."""

from collections.abc import Callable

from milliner.evidence.insights.workpaper import NoInsight, Workpaper
from milliner.semantic.query import Filter
from milliner.tools.outputs import Found, Refused
from milliner.tools.scope import Scope

ADVICE = "Answer with an observations item on each artifact that has observations, in order."


def analysed(analysis: Callable[[Workpaper], None], filters: tuple[Filter, ...], scope: Scope) -> Found | Refused:
    paper = Workpaper(scope.session.engine, scope.evidence.next_id, filters)
    try:
        analysis(paper)
    except NoInsight as error:
        return Refused.of(error.refusal)
    return Found(artifacts=paper.finished(), advice=ADVICE)
