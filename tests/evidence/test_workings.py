from contextlib import closing

import pytest

from milliner.evidence.grids import grid_of
from milliner.evidence.workings import workings
from milliner.registry.registry import Registry
from milliner.semantic.query import Query
from milliner.semantic.session import DataSession
from milliner.semantic.vocabulary import Vocabulary
from milliner.sources.tables import ReadOptions
from milliner.store.home import open_tenant
from tests import grocer

CATALOG = "version: 1\nmetrics:\n  takings: {formula: revenue - cost}\n  keep: {formula: takings / revenue}\n"


@pytest.fixture
def engine(tmp_path):
    with open_tenant() as tenant:
        vocabulary = Vocabulary.of(Registry(tenant).current()[0].vocabulary)
    with closing(
        DataSession([str(grocer.books(tmp_path))], ReadOptions(), vocabulary, CATALOG, grocer.TODAY)
    ) as session:
        yield session.engine


def grid_for(engine, **query):
    return grid_of(Query(**query), engine.run(Query(**query)))


def test_a_formula_is_shown_with_the_numbers_of_its_own_line_and_period(engine):
    grid = grid_for(engine, metrics=["keep"], dimensions=["region"], period="2025-Q2", compare="prior_period")
    south = [line.members for line in grid.lines].index(("South",))
    now, before = (workings(engine, grid, south, grid.column("keep", role)) for role in ("value", "baseline"))
    assert [step.in_numbers for step in now] == ["300 ÷ 1,200", "1,200 − 900", None, None]
    assert [step.in_words for step in now[1:3]] == ["revenue − cost", "the sum of revenue"]
    assert before[1].in_numbers == "2,000 − 900"
    assert workings(engine, grid, None, 0)[1].in_numbers == "3,018 − 2,000"


def test_there_are_none_for_a_figure_that_the_data_no_longer_gives(engine):
    grid = grid_for(engine, metrics=["takings"])
    assert workings(engine, grid, None, 0)
    other = grid.total.model_copy(update={"amounts": (grid.total.amounts[0] + 1,)})
    assert workings(engine, grid.model_copy(update={"total": other}), None, 0) == []
