"""Whatever a model invents, in any of the places where it has words of its own, the user sees none of it."""

import pytest

from tests.grocer import BY_REGION, COMPARED, NORTH, answer, books, converse, overlay, words

QUANTITY, LINK, DIRECTION = "prose-holds-no-quantity", "prose-holds-no-links", "prose-agrees-with-evidence"


def test_the_smallest_exchange_is_answered(tmp_path):
    exchange = converse(books(tmp_path), BY_REGION, answer(NORTH, words("Worth a closer look.")))
    assert exchange.outcome.status == "answered"
    claim, _table, opinion = exchange.outcome.text.split("\n\n")
    assert claim == "Revenue for North was 2,010. [a1]" and opinion.startswith("Interpretation: Worth a closer look.")
    assert [(figure.value, figure.artifact) for figure in exchange.outcome.figures] == [(2010, "a1")]
    assert exchange.refusals == []


@pytest.mark.parametrize(
    ("rule", "texts"),
    [
        (QUANTITY, ["Sales hit 987,654.", "Sales hit ９８７.", "About ½ of it.", "Sales hit 2,010."]),
        (QUANTITY, ["Sales hit nine million.", "Sales doubled.", "It is fortytwo.", "A third came late."]),
        (QUANTITY, ["It is n\u200bine.", "It is nіne.", "It is n-i-n-e.", "Es sind zwanzig."]),
        (LINK, ["See https://example.com", "<b>Look</b>", "[Look](here)", "Look\x1b[m"]),
        (LINK, ["north.leak.example", "sales.region.example", "north。example", "\\\\example\\north"]),
        (DIRECTION, ["Revenue rose.", "South grew strongly.", "Revenue did not fall.", "Things improved."]),
    ],
    ids=["digits", "words", "disguises", "links", "hosts", "directions"],
)
def test_commentary_that_breaks_a_rule_is_never_shown(tmp_path, rule, texts):
    drafts = [answer(NORTH, words(text)) for text in texts]
    exchange = converse(books(tmp_path), COMPARED, *drafts, answer(NORTH))
    assert exchange.refusals == [rule] * len(texts)
    assert exchange.outcome.status == "answered"
    assert "Interpretation" not in exchange.shown


def test_gaps_declines_and_questions_back_hold_no_figure(tmp_path):
    exchange = converse(
        books(tmp_path),
        BY_REGION,
        answer(NORTH, words("Returns of 987 are missing.", "gap")),
        answer(words("I cannot, but it is near 987.", "decline")),
        ("ask_user", {"question": "Is 987 right?"}),
        ("ask_user", {"question": "Which?", "options": ["North", "The 987 account"]}),
        ("ask_user", {"question": "Which?", "options": ["North", "South"]}),
    )
    assert exchange.refusals == [QUANTITY] * 4
    assert exchange.outcome.clarification.options == ("North", "South")
    assert "987" not in exchange.shown


def test_a_gap_neither_contradicts_the_evidence_nor_hides_a_figure_in_a_slots_name(tmp_path):
    slotted = words("Returns of {987} are missing.", "gap") | {"slots": {"987": {"artifact": "a1"}}}
    unknown = words("I could not tell whether cost rose in September 2026, or which product fell most.", "gap")
    drafts = [answer(NORTH, gap) for gap in (words("Revenue rose, but not by much.", "gap"), slotted, unknown)]
    exchange = converse(books(tmp_path), COMPARED, *drafts)
    assert exchange.refusals == [DIRECTION, "claims-cite-evidence"]
    assert exchange.outcome.status == "answered" and "987" not in exchange.shown


def test_a_sentence_is_the_platforms_when_a_model_may_not_speak_or_runs_out(tmp_path):
    def said(text):
        return answer({"kind": "sentence", "text": text, "slots": {"n": {"artifact": "a1", "where": NORTH["where"]}}})

    lied = converse(books(tmp_path), BY_REGION, *[said("South took {n}.")] * 9)
    overlay(tmp_path, {"policy.yaml": "commentary: false"})
    hushed = converse(books(tmp_path), BY_REGION, said("North brought in {n} of revenue."))
    assert all(each.outcome.text.startswith("Revenue for North was 2,010.") for each in (lied, hushed))


def test_a_what_if_or_a_label_holds_only_the_users_numbers(tmp_path):
    def supposing(formula, label="Revenue after the rise"):
        return "query", {
            "define": [{"name": "up", "formula": formula, "what_if": True, "label": label}],
            "metrics": ["up"],
        }

    calls = [supposing("revenue * 0 + 987"), supposing("revenue * 1.05", "Nine million"), supposing("revenue * 1.05")]
    level = answer({"kind": "level", "artifact": "a1"})
    exchange = converse(books(tmp_path), *calls, level, question="How would we fare, were it 5% better?")
    assert exchange.refusals == ["thresholds-come-from-the-user"] * 2
    assert exchange.outcome.figures[0].value == pytest.approx(6818 * 1.05) and "would be" in exchange.outcome.text


def test_names_periods_and_true_directions_are_allowed(tmp_path):
    texts = ["Revenue fell in Q2 2025, mostly in South.", "North grew.", "Perhaps a one-off, or supplier prices rose."]
    texts.append("See sales.csv, e.g. its sales.region.")
    exchange = converse(books(tmp_path), COMPARED, answer(NORTH, *map(words, texts)))
    assert exchange.refusals == []
    assert f"Interpretation: {' '.join(texts)} [a1]" in exchange.outcome.text


def test_a_retry_is_told_why(tmp_path):
    exchange = converse(books(tmp_path), BY_REGION, answer(NORTH, words("Sales doubled.")), answer(NORTH))
    assert 'hold a quantity: "doubled"' in exchange.told()


def test_a_tenant_can_turn_commentary_off(tmp_path):
    overlay(tmp_path, {"policy.yaml": "commentary: false"})
    exchange = converse(books(tmp_path), BY_REGION, answer(NORTH, words("Look here."), words("Look there.", "gap")))
    assert exchange.outcome.status == "answered"
    assert "Look" not in exchange.shown
