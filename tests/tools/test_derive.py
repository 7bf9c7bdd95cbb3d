import pytest

from tests.grocer import BALANCES, answer, converse, write

SALES = """\
date,region,quantity,revenue,cost
2025-01-31,North,4,$100,$60
2025-01-31,South,6,$300,$90
2025-01-31,East,1,$0,$10
"""
METRICS = ["revenue", "quantity", "gross_margin"]
QUERY = ("query", {"metrics": METRICS, "dimensions": ["region"]})


def cell(region=None, metric="revenue"):
    return {"artifact": "a1", "metric": metric, "where": {"region": region} if region else {}}


def derive(operation, *operands):
    return "derive", {"operation": operation, "operands": list(operands)}


@pytest.mark.parametrize(
    ("call", "kind", "figures"),
    [
        (derive("sum", cell("North"), cell("South")), "level", ["$400"]),
        (derive("share", cell("North"), cell()), "share", ["25.0%", "$100"]),
        (derive("ratio", cell("South"), cell("South", "quantity")), "level", ["$50"]),
        (derive("growth", cell("South"), cell("North")), "change", ["$300", "$200", "200.0%", "$100"]),
        (derive("growth", cell("South"), cell("East")), "change", ["$300", "$300", "$0"]),
        (
            derive("variance", cell("South", "gross_margin"), cell("North", "gross_margin")),
            "variance",
            ["70.0%", "30.0 points", "40.0%"],
        ),
    ],
    ids=["sum", "share", "ratio", "growth", "growth from zero", "ratios differ in points"],
)
def test_arithmetic_keeps_its_units(tmp_path, call, kind, figures):
    exchange = converse(write(tmp_path, {"sales.csv": SALES}), QUERY, call, answer({"kind": kind, "artifact": "a2"}))
    assert [figure.text for figure in exchange.outcome.figures] == figures


@pytest.mark.parametrize(
    "call",
    [
        derive("sum", cell("North"), cell("North", "quantity")),
        derive("sum", cell("North", "gross_margin"), cell("South", "gross_margin")),
        derive("sum", cell("North"), cell("North")),
        derive("sum", cell("North"), cell()),
        derive("variance", cell("North"), cell("North", "quantity")),
        derive("ratio", cell("North"), cell("East")),
        derive("share", cell("North"), cell("East")),
    ],
    ids=["unlike", "ratios", "twice", "part and whole", "unlike variance", "ratio to zero", "share of zero"],
)
def test_meaningless_arithmetic_is_refused(tmp_path, call):
    exchange = converse(write(tmp_path, {"sales.csv": SALES}), QUERY, call, answer({"kind": "level", **cell()}))
    assert exchange.refusals == ["units-must-agree"]


def test_balances_are_not_added_across_periods(tmp_path):
    months = [{"artifact": "a1", "where": {"month": month}} for month in ("May 2025", "June 2025")]
    exchange = converse(
        write(tmp_path, {"cash.csv": BALANCES}),
        *(derive("sum", *months), derive("share", {"artifact": "a1"}), answer({"kind": "table", "artifact": "a1"})),
        question="cash balance by month",
    )
    assert exchange.refusals == ["units-must-agree"] * 2
