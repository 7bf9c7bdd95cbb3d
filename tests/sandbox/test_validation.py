import pytest

from milliner.notes import texts
from tests.sandbox.shop import BY_REGION, DECLINE, KEPT, QUESTION, ask, calculate, cite, offered, refusals

TOTAL = "sum(r['revenue'] for r in load_artifact('a1'))"


def by_region(column, formula):
    return f"return [{{'region': r['region'], '{column}': {formula}}} for r in load_artifact('a1')]"


def test_a_validated_result_is_cited_with_its_unit_and_a_total_from_the_inputs(shop):
    outcome, run, _ = ask([*calculate(KEPT, totals={"kept": "a1.revenue - a1.freight"}), cite("a3")], shop)
    assert outcome.text.startswith("Kept was $5,755.10 overall (custom calculation). [a3]")
    assert outcome.table.rows == (("North", 3170.5), ("South", 2180.25), ("West", 404.35))
    hats = [(step.action.tool, step.decided.hat) for step in run.model_steps]
    assert hats[2:4] == [("run_code", "coder"), ("validate_result", "guardian")]


def test_writing_runs_nothing_and_running_shows_a_small_result_whole(shop):
    written = ("write_code", {"task": "Multiply", "inputs": [], "code": "return {'answer': 6 * 7007}"})
    _, _, requests = ask([written, ("run_code", {"script": "a1"}), DECLINE], shop)
    assert "42042" not in str(requests[1])
    assert '{"answer": 42042}' in requests[2]["messages"][-1]["content"]


@pytest.mark.parametrize(
    "use", [cite("a3", "table"), ("derive", {"operation": "sum", "operands": [{"artifact": "a3"}]})]
)
def test_an_unvalidated_result_cannot_be_used(use, shop):
    outcome, run, _ = ask([*calculate(KEPT)[:3], use, DECLINE], shop)
    assert "has not passed validate_result" in refusals(run)[0].remedy
    assert outcome.figures == ()


def test_an_input_that_was_cut_short_is_refused(shop):
    _, run, _ = ask([("query", {**BY_REGION[1], "limit": 2}), *calculate(KEPT)[1:3], DECLINE], shop)
    assert "a1 was cut short" in refusals(run)[0].remedy


def test_a_name_that_a_query_repeats_shifts_no_column(shop):
    def returned(metrics, dimensions):
        query = "query", {"metrics": metrics, "dimensions": dimensions}
        calls = calculate("return [row['freight'] for row in load_artifact('a1')]")[1:3]
        return ask([query, *calls, DECLINE], shop)[1].evidence["a3"].returned

    assert returned(["revenue", "revenue", "freight"], ["region"] * 2) == returned(["revenue", "freight"], ["region"])


def test_a_wrong_key_is_answered_with_the_right_ones(shop):
    _, run, _ = ask([*calculate(by_region("x", "r['sales']"))[:3], DECLINE], shop)
    assert "a1 has the keys region, revenue, freight." in refusals(run)[0].remedy


@pytest.mark.parametrize(
    ("code", "terms", "reason"),
    [
        ("x = 1", {}, "is empty"),
        ("return []", {}, "is empty"),
        (by_region("x", "None"), {}, "x is empty"),
        ("return 'Revenue is fine'", {}, "holds no figure"),
        ("return [[1, 2]]", {}, "not a table"),
        ("return [{'x': 1}, {'y': 2}]", {}, "same columns"),
        ("return [{'x': r['revenue']} for r in load_artifact('a1')]", {}, "same name"),
        (by_region("x", "'none' if r['region'] == 'West' else r['revenue']"), {}, "mixes numbers and text"),
        (f"return {{'note': 'It was nine million', 'x': {TOTAL}}}", {}, "hold a quantity"),
        (f"return {{'worth_$9m': {TOTAL}}}", {}, "hold a quantity"),
        (f"return {{'note': 'word ' * 20, 'x': {TOTAL}}}", {}, "not narrative"),
        (f"return {TOTAL} + 98765", {}, "types a figure"),
        (f"return {TOTAL} + float('98765')", {}, "types a figure"),
        (f"return {TOTAL} - 450.10", {}, "types a figure"),
        ("return 6 * 7", {}, "does not come from the data"),
        (f"return {TOTAL} + 7 * 13 - {TOTAL}", {}, "does not come from the data"),
        (f"return {TOTAL} + 99 * 99", {}, "does not keep in proportion"),
        (by_region("x", "99 * 99 if r['region'] == 'West' else r['revenue']"), {}, "does not keep in proportion"),
        (KEPT, {"units": {"kept": "ratio"}}, "cannot be ratio"),
        (by_region("x", "100 * r['revenue'] / r['freight']"), {"units": {"x": "ratio"}}, "not a percentage"),
        (f"return {TOTAL} * 999 * 999", {}, "out of all proportion"),
        (by_region("revenue", "r['revenue'] - r['freight']"), {}, "has an input's name"),
        (KEPT + "[:2]", {"totals": {"kept": "a1.revenue - a1.freight"}}, "5,350.75, but the inputs give 5,755.10"),
        (KEPT, {"totals": {"kept": "5755.10"}}, "no number"),
        (KEPT, {"totals": {"kept": "a1.profit"}}, "a1 has no total of profit"),
        (KEPT, {"totals": {"lost": "a1.revenue"}}, "no figures named lost"),
        (
            by_region("x", "r['freight'] / r['revenue']"),
            {"units": {"x": "ratio"}, "totals": {"x": "a1.revenue / a1.freight"}},
            "outside the range",
        ),
    ],
)
def test_an_unsound_result_is_refused_and_stays_uncitable(code, terms, reason, shop):
    outcome, run, _ = ask([*calculate(code, **terms), cite("a3", "table"), DECLINE], shop)
    first, second = refusals(run)
    assert first.rule == "only-validated-results-are-cited"
    assert reason in first.remedy
    assert (second.rule, outcome.status) == ("claims-cite-evidence", "declined")


@pytest.mark.parametrize(
    ("code", "terms", "where", "figure"),
    [
        (f"return {TOTAL} / len(load_artifact('a1'))", {}, {}, "$2,017.20"),
        ("return {r['region']: r['freight'] * 2 for r in load_artifact('a1')}", {}, {"region": "West"}, "$91.50"),
        (by_region("x", "round(r['revenue'] - r['freight'])"), {}, {"region": "West"}, "$404"),
        (by_region("x", "r['freight'] / r['revenue']"), {"units": {"x": "ratio"}}, {"region": "West"}, "10.2%"),
        (by_region("revenue_share", f"r['revenue'] / {TOTAL}"), {}, {"region": "West"}, "7.4%"),
        ("return len([r for r in load_artifact('a1') if r['revenue'] > r['freight']])", {}, {}, "3"),
        (by_region("revenue", "r['revenue']") + "[:1]", {}, {"region": "North"}, "$3,300.75"),
        (
            by_region("freight", f"sum(s['freight'] for s in load_artifact('a1')) * r['revenue'] / {TOTAL}"),
            {},
            {},
            "$296.50",
        ),
    ],
)
def test_sound_results_of_every_shape_pass(code, terms, where, figure, shop):
    outcome, run, _ = ask([*calculate(code, **terms), cite("a3", where=where)], shop)
    assert refusals(run) == []
    assert outcome.figures[0].text == figure


def test_constants_are_shown_as_assumptions_with_who_gave_them(shop):
    code = f"uplifted = {TOTAL} * 1.03\nreturn round(uplifted * 0.85 - 2500, 2)"
    calls = [*calculate(code, units={"result": "money"}), cite("a3")]
    outcome, _, _ = ask(calls, shop, f"{QUESTION} with a 3% uplift and a $2,500 fee")
    assert outcome.figures[0].text == "$2,798.18"
    assert "Assumed by the script, from the request: 1.03 (line 1) and 2500 (line 2)." in texts(outcome.notes)
    assert "Assumed by the script, and not given in the request: 0.85 (line 2)." in texts(outcome.notes)


def test_a_failure_leads_to_another_try(shop):
    again = [calculate(KEPT)[1], ("run_code", {"script": "a4"}), ("validate_result", {"artifact": "a5"})]
    outcome, _, _ = ask([*calculate("return []"), *again, cite("a5", where={"region": "West"})], shop)
    assert outcome.figures[0].value == 404.35


def test_validating_again_changes_nothing(shop):
    again = ("validate_result", {"result": "a3", "units": {"kept": "count"}})
    outcome, _, _ = ask([*calculate(KEPT), again, cite("a3", where={"region": "West"})], shop)
    assert outcome.figures[0].text == "$404.35"


def test_inputs_that_cover_different_periods_are_disclosed(shop):
    queries = [("query", {"metrics": ["revenue"], "period": period}) for period in ("2025-01", "2025-02")]
    code = "return load_artifact('a2')[0]['revenue'] - load_artifact('a1')[0]['revenue']"
    written = ("write_code", {"task": "Subtract", "inputs": ["a1", "a2"], "code": code})
    outcome, _, _ = ask([*queries, written, ("run_code", {"script": "a3"}), ("validate_result", {}), cite("a4")], shop)
    assert outcome.text == "Result was $2,049.10 (custom calculation). [a4]"
    assert any("January 2025; Revenue in February 2025" in gap for gap in texts(outcome.notes))


def test_only_write_code_is_offered_until_there_is_a_script(shop):
    _, _, requests = ask([*calculate(KEPT)[:2], DECLINE], shop)
    tools = {"write_code", "run_code", "validate_result"}
    assert [offered(request) & tools for request in requests] == [{"write_code"}, {"write_code"}, tools]
