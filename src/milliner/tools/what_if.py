"""The what_if tool."""

import re
from decimal import Decimal

from pydantic import Field

from milliner.evidence.insights import what_if as insights
from milliner.frozen import Frozen
from milliner.registry.handlers import tool
from milliner.semantic.query import Filter
from milliner.tools.insight import analysed
from milliner.tools.outputs import Found, Refused
from milliner.tools.scope import Scope

NUMBER = re.compile(r"(\d[\d,]*(?:\.\d+)?)\s?(k|m|thousand|million)?\b", re.IGNORECASE)
SCALES = {"k": 10**3, "thousand": 10**3, "m": 10**6, "million": 10**6}
IN_WORDS = {"doubl": 100, "twice": 100, "halv": 50, "half": 50, "tripl": 200, "los": 100, "stop": 100, "without": 100}


class WhatIfRequest(Frozen):
    changes: tuple[insights.Supposition, ...] = Field(min_length=1, max_length=6)
    metric: str | None = Field(None, description="The figure that is affected. Leave out for profit.")
    period: str | None = None
    filters: tuple[Filter, ...] = ()


@tool
def what_if(arguments: WhatIfRequest, scope: Scope) -> Found | Refused:
    """What profit, or another metric, would be if an account or a line were higher or lower by the user's number."""
    sizes = {abs(change.percent if change.percent is not None else change.amount or 0) for change in arguments.changes}
    if scope.by_model and not sizes <= _numbers_in(scope.request):
        return Refused.by("model-never-types-a-figure", "A what-if takes only numbers that the user gave. Ask for one.")
    request = (arguments.metric, arguments.period, arguments.changes)
    return analysed(lambda paper: insights.what_if(paper, *request), arguments.filters, scope)


def _numbers_in(request: str) -> set[Decimal]:
    written = {
        Decimal(digits.replace(",", "")) * SCALES.get(scale.lower(), 1) for digits, scale in NUMBER.findall(request)
    }
    return written | {Decimal(size) for word, size in IN_WORDS.items() if re.search(rf"(?i)\b{word}", request)}
