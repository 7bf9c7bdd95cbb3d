"""What is offered when a question cannot be read, or only by a stretch."""

from dataclasses import replace
from datetime import UTC, datetime

import pytest

import milliner
from milliner.language.reading import Unresolved
from milliner.memory.lessons import Lesson
from milliner.memory.recall import Memories
from milliner.reasoners.planner.recalling import taught
from tests.grocer import ask, write
from tests.language.shop import shop_of

HAULAGE = {
    "march.csv": """Date,Broker,Origin,Miles,Rate,Weather
2025-03-03,Load 1,Ohio,100,900,Clear
2025-03-04,Acme,Ohio,200,700,Rainy
2025-03-05,Acme,Utah,400,500,Clear
2025-03-06,Birch,Utah,800,300,Rainy
2025-03-07,Birch,Iowa,1600,100,Rainy
"""
}
PANEL = {
    "freelancers.csv": """freelancer_id,trade,jobs_completed,hourly_rate
1,Design,10,40
2,Design,20,50
3,Writing,40,60
"""
}
haulage, panel = shop_of(HAULAGE), shop_of(PANEL)


def offered(shop, question):
    doubt = shop.read(question)
    assert isinstance(doubt, Unresolved), doubt.text
    assert len(doubt.options) <= 4
    return [sorted(shop.rows(question, option)) for option in doubt.options]


@pytest.mark.parametrize(
    ("question", "rows"),
    [
        ("revenue by origin", [("Iowa", 100), ("Ohio", 1600), ("Utah", 800)]),
        ("how many loads went from Utah", [(2,)]),
        ("how much have we billed Acme", [(1200,)]),
        ("total miles when it rained", [(2600,)]),
    ],
)
def test_what_was_meant_is_among_the_options(haulage, question, rows):
    assert rows in offered(haulage, question)


def test_a_question_of_money_is_not_first_offered_a_distance(haulage):
    assert "miles" not in haulage.read("revenue by origin").options[0].casefold()


def test_a_header_whose_words_were_all_said_is_not_passed_over(panel):
    assert [(30,)] in offered(panel, "how many jobs have our designers completed")


def test_nothing_stands_in_for_profit(haulage):
    assert haulage.read("profit by origin").options == ()


def test_no_two_options_give_the_same_figure(tmp_path):
    lines = "".join(f"2025-03-0{n},Acme,{n}0,{n}0,{n}\n" for n in range(1, 6))
    folder = write(tmp_path / "data", {"march.csv": "Date,Broker,Linehaul,Agreed,Miles\n" + lines})
    results = []
    for option in ask("takings for Acme", folder).clarification.options:
        answer = milliner.reply(ask("takings for Acme", folder).run_id, option)
        results.append(repr(answer.table.rows))

    assert results[1:]
    assert len(results) == len(set(results))


def test_a_lesson_on_one_word_does_not_let_another_be_passed_over(haulage):
    said = {"kind": "reply", "say": "takings", "mean": "Total rate", "origin": "clarification"}
    lesson = Lesson(id="l1", key="takings", at=datetime(2025, 1, 6, tzinfo=UTC), text="", **said)

    def taught_reading(question):
        doubt = haulage.read(question)
        summed = tuple(reading for reading in doubt.readings if reading.text.startswith("Total rate"))[:1]
        assert summed
        return taught(replace(doubt, readings=summed), question, Memories(question, lessons=[lesson]))

    assert taught_reading("takings by origin").text == "Total rate by origin"
    assert taught_reading("takings by origin in March 2025 twice") is None
