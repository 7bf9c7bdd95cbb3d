from milliner.notes import texts
from tests.grocer import answer, books, converse

CALLS = {"calls.csv": "date,wait_minutes\n2025-01-01,20\n2025-01-02,50\n2025-01-03,100\n2025-01-04,200\n"}
REFUSED = ["thresholds-come-from-the-user"]


def test_a_length_of_time_is_the_users_in_the_fields_own_unit(tmp_path):
    def within(minutes):
        filters = [{"field": "wait_minutes", "op": "lte", "values": [minutes]}]
        return "query", {"metrics": ["count(calls)"], "filters": filters}

    levels = answer(*({"kind": "level", "artifact": name} for name in ("a1", "a2", "a3")))
    question = "How do we fare within half an hour, within an hour and within two hours?"
    exchange = converse(books(tmp_path, CALLS), *map(within, (3600, 30, 60, 120)), levels, question=question)
    assert exchange.refusals == REFUSED
    assert [figure.value for figure in exchange.outcome.figures] == [1, 2, 3]


def test_a_fraction_in_words_is_the_users_and_only_a_what_if_is_spelled_out(tmp_path):
    def moved(share):
        kept = {"name": "kept", "formula": "revenue - cost", "label": "Takings kept"}
        part = {"name": "part", "formula": f"kept * {share}", "what_if": True, "label": "Takings moved"}
        return "query", {"define": [kept, part], "metrics": ["part"]}

    level = answer({"kind": "level", "artifact": "a1"})
    exchange = converse(books(tmp_path), moved(0.35), moved(0.25), level, question="Say a quarter of it moved abroad?")
    assert exchange.refusals == REFUSED
    assert exchange.outcome.figures[0].value == (6818 - 4000) / 4
    spelled = [text for text in texts(exchange.outcome.notes) if "Takings" in text]
    assert spelled == ['"Takings moved" means takings kept times 0.25.']
