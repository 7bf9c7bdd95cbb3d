from contextlib import ExitStack, closing

import pytest

from milliner.evidence.claims.observations import observed
from milliner.evidence.collection import Evidence
from milliner.evidence.insights.workpaper import Workpaper
from tests.books.opened import opened
from tests.evidence.insights.company import TODAY


@pytest.fixture
def analyse():
    """Runs an analysis on a folder, and gives each observation with its sentence."""
    with ExitStack() as stack:
        sessions = {}

        def analyse(folder, analysis, *arguments, filters=()):
            if folder not in sessions:
                sessions[folder] = stack.enter_context(closing(opened(folder, today=TODAY).session))
            paper = Workpaper(sessions[folder].engine, Evidence().next_id, filters)
            analysis(paper, *arguments)
            evidence = Evidence(paper.finished())
            said = (zip(g.observations, observed(g, evidence, rounded=False), strict=True) for g in evidence.grids)
            return [pair for pairs in said for pair in pairs]

        yield analyse
