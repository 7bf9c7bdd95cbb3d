"""No dead ends: slips are mended, and what is offered instead of an answer is known to work."""

import pytest

from milliner.language.reading import Unresolved
from milliner.language.suggestions import complete, nearest_questions, next_questions, starter_questions, unknown_words
from tests.grocer import ask, books
from tests.language.shop import FLAT, shop_of

NAMES = "".join(f"Smith {trade},{n}\n" for n, trade in enumerate(["Cars", "Dairy", "Eggs", "Farms", "Glass", "Hats"]))
flat, smiths = shop_of(FLAT), shop_of({"sales.csv": f"customer,revenue\n{NAMES}"})


def test_every_question_that_is_offered_has_an_answer(flat):
    session = flat.session
    offers = [
        starter_questions(session),
        nearest_questions("profit by zodiac sign", session),
        next_questions("Sales, in Q1 2025", session),
        complete("profit by re", session),
    ]

    assert all(offers)
    assert all(flat.run(flat.read(question).query) for offered in offers for question in offered)


def test_what_is_offered_instead_is_about_the_same_figure(flat):
    assert all("profit" in each.casefold() for each in nearest_questions("profit by zodiac sign", flat.session))


def test_a_half_typed_word_is_finished(flat):
    assert complete("profit by re", flat.session)[0] == "profit by region"


def test_unknown_words_are_those_of_neither_the_data_nor_the_grammar(flat):
    assert unknown_words("total dosh for the North", flat.session) == ["dosh"]


def test_a_slip_is_mended_aloud_and_never_to_a_grammar_word(flat):
    reading = flat.read("sales for Nort")

    assert (reading.text, [note.code for note in reading.notes]) == ("Sales, for North", ["spelling"])


@pytest.mark.parametrize("question", ["EBITDA", "sales for Nob", "sales by state"])
def test_a_real_word_is_not_mended_into_another(flat, question):
    doubt = flat.read(question)

    assert isinstance(doubt, Unresolved) and not doubt.options


def test_more_members_than_fit_are_said_to_be_more(smiths):
    doubt = smiths.read("revenue for Smith")

    assert len(doubt.options) == 5 and "fits more than" in doubt.message


def test_a_decline_names_the_obstacle_and_offers_questions_and_a_model(tmp_path):
    outcome = ask("revenue by country", books(tmp_path))

    assert (outcome.status, outcome.text) == ("declined", 'I cannot find "country" in this data.')
    assert 0 < len(outcome.suggestions) <= 3 and "no-model" in [note.code for note in outcome.notes]


def test_what_can_i_ask_offers_questions_to_choose_from(tmp_path):
    data = books(tmp_path)
    first, *_ = ask("What can I ask?", data).clarification.options

    assert ask(first, data).reading == first
