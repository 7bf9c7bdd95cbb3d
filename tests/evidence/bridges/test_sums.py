from decimal import Decimal
from fractions import Fraction

from hypothesis import given, settings
from hypothesis import strategies as st

from milliner.evidence.bridges.explain import explain
from milliner.semantic.query import Query
from tests.evidence.bridges.trading import column, engine_for, exactly, numbered, sentences, total, write_months

AMOUNTS = st.integers(-50_000, 900_000).map(lambda cents: Decimal(cents) / 100) | st.just(Decimal(0))
PRODUCTS = st.sampled_from([f"Part {letter}" for letter in "ABCDEFGHIJ"])
ROWS = st.lists(
    st.tuples(PRODUCTS, st.sampled_from(["North", "South", ""]), st.integers(-2, 40), AMOUNTS, AMOUNTS), max_size=14
)
STEADY = [("Anvil", "North", 500, Decimal("100.10"), Decimal(60)), ("Bolt", "South", 300, Decimal(70), Decimal("9.5"))]


def figures(rows):
    revenue, cogs = (exactly(row[place] for row in rows) for place in (3, 4))
    margin = (revenue - cogs) / revenue if revenue else None
    return {"revenue": revenue, "cogs": cogs, "gross_profit": revenue - cogs, "gross_margin": margin}


@settings(max_examples=20, deadline=None, derandomize=True)
@given(march=ROWS, april=ROWS)
def test_every_bridge_sums_exactly_and_its_words_leave_out_only_slight_steps(tmp_path_factory, march, april):
    sides = [STEADY + march, STEADY + april]
    texts = [[",".join(map(str, row)) for row in side] for side in sides]
    folder = write_months(tmp_path_factory.mktemp("sums"), "product,region,quantity,revenue,cogs", *texts)
    before, after = map(figures, sides)
    with engine_for(folder) as engine:
        for metric in (name for name in before if before[name] is not None and after[name] is not None):
            overall, *bridges = numbered(explain(engine, Query(metrics=(metric,), period="2025-04")))
            assert abs(Fraction(total(overall, "change")) - (after[metric] - before[metric])) < 1e-15
            assert total(bridges[0]) == total(overall, "change")
            for grid in bridges:
                assert_adds_up(grid)


def assert_adds_up(grid):
    effects = column(grid)
    assert exactly(effects.values()) == total(grid) == total(grid, "value") - total(grid, "baseline")
    place = grid.column(grid.measures[0].metric, "effect")
    spoken = [figure for sentence in sentences(grid) for figure in sentence.figures if figure.cell.column == place]
    said = [figure for figure in spoken if figure.cell.row is not None]
    rows = {figure.cell.row for figure in said}
    slight = [line.amounts[place] for row, line in enumerate(grid.lines) if row not in rows]
    assert exactly([*(figure.amount for figure in said), *slight]) == total(grid)
    assert sum(map(abs, slight)) <= abs(total(grid)) / 20
    if grid.bridge.weight:
        rates, mixes = column(grid, "rate"), column(grid, "mix")
        assert all(exactly([rates[member], mixes[member]]) == effect for member, effect in effects.items())
