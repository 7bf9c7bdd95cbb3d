"""Questions to offer on the caller's view of the data."""

from milliner.frozen import Frozen
from milliner.server.services.runs import RunService
from milliner.server.services.sessions import session_of

MOST_OFFERED = 6


class Completions(Frozen):
    completions: list[str]


def starters(service: RunService) -> list[str]:
    return _labels(service)[:MOST_OFFERED]


def completions(service: RunService, text: str) -> Completions:
    fitting = [label for label in _labels(service) if label.casefold().startswith(text.casefold())]
    return Completions(completions=fitting[:MOST_OFFERED])


def _labels(service: RunService) -> list[str]:
    with session_of(service) as session:
        return [metric.label for metric in session.catalog.metrics.values()]
