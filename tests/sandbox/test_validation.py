import re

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
    steps = [(step.decided.actor, step.action.tool) for step in run.steps]
    assert steps[2:5] == [("model", "write_code"), ("platform", "run_code"), ("platform", "validate_result")]


def test_a_model_may_still_run_and_validate_its_script_itself(shop):
    own = [("run_code", {"script": "a2"}), ("validate_result", {"totals": {"kept": "a1.revenue - a1.freight"}})]
    outcome, run, _ = ask([*calculate(KEPT), *own, cite("a3")], shop)
    assert (refusals(run), outcome.figures[0].text) == ([], "$5,755.10")


def test_a_result_that_fails_is_shown_with_the_reason(shop):
    written = ("write_code", {"task": "Multiply", "inputs": [], "code": "return {'answer': 6 * 7}"})
    _, _, requests = ask([written, DECLINE], shop)
    assert re.search('{"answer": 42}.*does not come from the data', requests[1]["messages"][-2]["content"], re.DOTALL)


@pytest.mark.parametrize("each", ["r['region']", "{'region': r['region']}"])
def test_a_list_needs_no_figure_and_a_filter_built_from_it_stays_marked(each, shop):
    listing = calculate(f"return [{each} for r in load_artifact('a1') if r['freight'] > r['revenue'] / 10]")
    filtered = ("query", {"metrics": ["quantity"], "filters": [{"field": "region", "values": ["West"]}]})
    items = [{"kind": "table", "artifact": "a3"}, {"kind": "level", "artifact": "a4"}]
    outcome, _, _ = ask([*listing, filtered, ("answer", {"items": items})], shop)
    assert outcome.table.rows == (("West",),)
    assert [(figure.value, figure.custom) for figure in outcome.figures] == [(1, True)]
    assert outcome.text.count("(custom calculation)") == 2


def test_a_place_in_a_text_is_no_assumption_but_a_number_of_rows_is(shop):
    code = "rows = load_artifact('a1')\nreturn [{'region': r['region'][:3], 'x': r['revenue'] * 1} for r in rows[:2]]"
    outcome, _, _ = ask([*calculate(code), cite("a3", "table")], shop)
    assert [note.text for note in outcome.notes if note.code == "script-assumption"] == [
        "Assumed by the script, and not given in the request: 2 (line 2)."
    ]


def test_a_what_if_is_never_worded_as_history(shop):
    calls = calculate(f"return {{'takings': {TOTAL} * 1.03}}")
    told = [cite("a3", "sentence", text=f"Takings {verb} {{n}}.", slots={"n": {}}) for verb in ("were", "would be")]
    outcome, run, _ = ask([*calls, *told], shop, f"{QUESTION} if prices were 3% higher")
    assert "what-if" in refusals(run)[0].remedy
    assert outcome.text.startswith("Takings would be $6,233.15 (custom calculation).")
    assert "Takings would be" in ask([*calls, cite("a3")], shop, f"{QUESTION} if prices were 3% higher")[0].text


@pytest.mark.parametrize(
    "use", [cite("a3", "table"), ("derive", {"operation": "sum", "operands": [{"artifact": "a3"}]})]
)
def test_an_unvalidated_result_cannot_be_used(use, shop):
    outcome, run, _ = ask([*calculate("return 6 * 7"), use, DECLINE], shop)
    assert "has not passed validate_result" in refusals(run)[1].remedy
    assert outcome.figures == ()


def test_an_input_that_was_cut_short_is_refused(shop):
    _, run, _ = ask([("query", {**BY_REGION[1], "limit": 2}), *calculate(KEPT)[1:], DECLINE], shop)
    assert "a1 was cut short" in refusals(run)[0].remedy


def test_a_name_that_a_query_repeats_shifts_no_column(shop):
    def returned(metrics, dimensions):
        query = "query", {"metrics": metrics, "dimensions": dimensions}
        calls = calculate("return [row['freight'] for row in load_artifact('a1')]")[1:]
        return ask([query, *calls, DECLINE], shop)[1].evidence["a3"].returned

    assert returned(["revenue", "revenue", "freight"], ["region"] * 2) == returned(["revenue", "freight"], ["region"])


def test_a_wrong_key_is_answered_with_the_right_ones(shop):
    _, run, _ = ask([*calculate(by_region("x", "r['sales']")), DECLINE], shop)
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
    again = calculate(KEPT)[1:]
    outcome, _, _ = ask([*calculate("return []"), *again, cite("a5", where={"region": "West"})], shop)
    assert outcome.figures[0].value == 404.35


def test_a_sound_result_outlasts_a_second_validation_that_fails(shop):
    again = ("validate_result", {"result": "a3", "units": {"kept": "count"}})
    outcome, _, _ = ask([*calculate(KEPT), again, cite("a3", where={"region": "West"})], shop)
    assert outcome.figures[0].text == "$404.35"


def test_inputs_that_cover_different_periods_are_disclosed(shop):
    queries = [("query", {"metrics": ["revenue"], "period": period}) for period in ("2025-01", "2025-02")]
    code = "return load_artifact('a2')[0]['revenue'] - load_artifact('a1')[0]['revenue']"
    written = ("write_code", {"task": "Subtract", "inputs": ["a1", "a2"], "code": code})
    outcome, _, _ = ask([*queries, written, cite("a4")], shop)
    assert outcome.text == "Result was $2,049.10 (custom calculation). [a4]"
    assert any("January 2025; Revenue in February 2025" in gap for gap in texts(outcome.notes))


def test_validation_is_offered_only_for_a_result_that_has_failed_it(shop):
    _, _, requests = ask([*calculate(KEPT), calculate("return 6 * 7")[1], DECLINE], shop)
    tools = {"write_code", "run_code", "validate_result"}
    assert [offered(request) & tools for request in requests] == [*[{"write_code"}] * 3, tools - {"run_code"}]
