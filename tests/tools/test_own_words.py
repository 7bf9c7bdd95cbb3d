"""What a reader is shown of an answer in a model's own words."""

import pytest

from tests.grocer import BY_REGION, answer, books, converse, write

ORDERS = """\
date,customer,status,closed_on,revenue
2025-01-05,Ames,Shipped,2025-02-01,1000.50
2025-02-05,Boyd,Cancelled,,500
2025-03-05,Cole,Shipped,,2000
2025-03-06,Dunn,Shipped,,40
"""
TOTAL = {"metrics": ["revenue"]}


def sentence(text, **where):
    return {"kind": "sentence", "artifact": "a1", "text": text, "slots": {"n": {"where": where}} if "{" in text else {}}


@pytest.fixture(scope="module")
def orders(tmp_path_factory):
    return write(tmp_path_factory.mktemp("orders"), {"orders.csv": ORDERS})


def test_a_table_is_shown_only_if_asked_for_and_needs_no_caption_after_a_sentence(tmp_path):
    lead, data = sentence("North had revenue of {n}.", region="North"), books(tmp_path)
    alone = converse(data, BY_REGION, answer(lead)).outcome
    assert (alone.text, len(alone.table.rows)) == ("North had revenue of 2,010. [a1]", 4)
    shown = converse(data, BY_REGION, answer(lead, {"kind": "table", "artifact": "a1"})).outcome
    assert shown.text.startswith("North had revenue of 2,010. [a1]\n\nRegion | Revenue\n")


def test_the_model_is_told_what_is_left_out_and_may_say_so_only_where_it_is_true(orders):
    without, within = (sentence(f"Revenue was {{n}}, {word} cancelled orders.") for word in ("excluding", "including"))
    usual = converse(orders, ("query", TOTAL), answer(within), answer(without))
    assert '"include": ["status"]' in usual.told(0)
    assert (usual.refusals, usual.outcome.figures[0].value) == (["prose-agrees-with-evidence"], 3040.5)
    whole = converse(orders, ("query", TOTAL | {"include": ["status"]}), answer(without), answer(within))
    assert (whole.refusals, whole.outcome.figures[0].value) == (["prose-agrees-with-evidence"], 3540.5)


def test_a_filter_in_the_users_words_is_stated_in_a_note_and_an_unspoken_one_in_place(orders):
    query = ("query", TOTAL | {"filters": [{"field": "closed_on", "op": "blank"}]})
    asked = {"question": "How is the unsettled business faring?"}
    spoken = converse(orders, query, answer(sentence("Unsettled revenue is {n}.")), **asked).outcome
    assert spoken.text == "Unsettled revenue is 2,040. [a1]"
    assert "Filter applied: closed on is blank." in spoken.gaps
    silent = converse(orders, query, answer(sentence("Revenue is {n}.")), **asked).outcome
    assert silent.text == "Revenue is 2,040 (where closed on is blank). [a1]"


def test_a_figure_is_written_as_the_sentences_language_writes_it(orders):
    outcome = converse(orders, ("query", TOTAL), answer(sentence("Der Umsatz betrug insgesamt {n}."))).outcome
    assert (outcome.text, outcome.figures[0].value) == ("Der Umsatz betrug insgesamt 3.040,50. [a1]", 3040.5)


def test_a_sentence_may_speak_of_a_listing_in_its_order(orders):
    query = ("query", {"dimensions": ["customer", "orders.revenue"], "order": [{"by": "orders.revenue"}], "limit": 2})
    false, true = (answer(sentence(f"The largest order came from {name}.")) for name in ("Ames", "Cole"))
    exchange = converse(orders, query, false, true)
    assert (len(exchange.refusals), exchange.outcome.text) == (1, "The largest order came from Cole. [a1]")


def test_a_metric_under_a_label_of_the_models_own_is_always_disclosed(orders):
    query = ("query", {"define": [{"name": "x", "formula": "revenue", "label": "Outlay"}], "metrics": ["x"]})
    assert '"Outlay" means revenue.' in converse(orders, query, answer(sentence("Outlay was {n}."))).outcome.gaps


def test_a_fault_of_the_planner_does_not_stop_a_model(tmp_path, monkeypatch):
    monkeypatch.setattr("milliner.agent.questions.planner_step", lambda *_: {}["fault"])
    outcome = converse(books(tmp_path), ("query", TOTAL), answer(sentence("Revenue was {n}."))).outcome
    assert outcome.text == "Revenue was 6,818. [a1]"
