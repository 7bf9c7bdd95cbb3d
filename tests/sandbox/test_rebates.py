"""The worked example of docs/sandbox.md, run as the page gives it."""

import csv
from collections import Counter
from datetime import date

import pytest
import yaml

from milliner.demo.company import write_company
from tests.manual import blocks
from tests.sandbox.shop import DECLINE, ask, refusals

TODAY = date(2025, 9, 15)
QUESTION = "Why did the margin move, once we reallocate the rebates?"
[SCRIPT] = blocks("sandbox.md", "python")


@pytest.fixture(scope="module")
def company(tmp_path_factory):
    return write_company(tmp_path_factory.mktemp("company"), TODAY)


def calls(script=SCRIPT):
    listed = [next(iter(call.items())) for call in yaml.safe_load(blocks("sandbox.md", "yaml")[0])]
    return [(tool, arguments | {"code": script} if tool == "write_code" else arguments) for tool, arguments in listed]


def margin_after_rebates(folder, months):
    sums = Counter()
    for name, day, columns in (("sales", "date", ("revenue", "cogs")), ("rebates", "month", ("rebate",))):
        for row in csv.DictReader((folder / f"{name}.csv").read_text().splitlines()):
            if row[day][:7] in (f"2025-{month:02}" for month in months):
                sums.update({column: float(row[column].replace("$", "").replace(",", "")) for column in columns})
    return (sums["revenue"] - sums["cogs"] - sums["rebate"]) / sums["revenue"]


def test_the_bridge_sums_to_the_change_in_margin_after_rebates(company):
    outcome, run, _ = ask(calls(), company.folder, QUESTION, TODAY)
    now, before = (margin_after_rebates(company.folder, months) for months in ((4, 5, 6), (1, 2, 3)))
    assert refusals(run) == []
    assert [figure.value for figure in outcome.figures[:3]] == pytest.approx([now, now - before, before])
    assert sum(row[-1] for row in outcome.table.rows) == pytest.approx(now - before)
    assert outcome.table.rows[0][0] == company.member
    assert " ".join(outcome.text.split()).startswith(" ".join(blocks("sandbox.md", "text")[0].split()))


def test_a_bridge_that_leaves_out_the_weights_is_refused(company):
    unweighted = SCRIPT.replace("weight * (margin - overall) - weight_before * (before - overall)", "margin - before")
    _, run, _ = ask([*calls(unweighted)[:-1], DECLINE], company.folder, QUESTION, TODAY)
    assert "adjusted_margin_effect sums to" in refusals(run)[0].remedy


def test_a_long_bridge_gathers_its_small_steps_and_names_no_cause_that_does_not_stand_out(company):
    by_product = SCRIPT.replace('"category"', '"product_name"')
    outcome, run, _ = ask(calls(by_product), company.folder, QUESTION, TODAY)
    assert (len(run.evidence["a4"].lines), len(outcome.table.rows)) == (20, 8)
    assert outcome.table.rows[-1][0] == "All others"
    assert sum(row[-1] for row in outcome.table.rows) == pytest.approx(outcome.figures[1].value)
    assert "No single cause stands out" in outcome.text
