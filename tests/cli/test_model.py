import json
import os
from unittest import mock

from tests.grocer import BY_REGION, NORTH, UNREADABLE, answer, ask, books, command, words
from tests.reasoners.loopback import scripted_model

YEAR = {"metrics": ["revenue"], "period": "2024"}
LEVEL = answer({"kind": "level", "artifact": "a1"})
SOUND = [
    *(("query", YEAR), LEVEL),
    ("query", {**YEAR, "dimensions": ["region"], "order": [{"by": "revenue", "descending": False}]}),
    answer({"kind": "rank", "artifact": "a1"}),
    *(("query", {**YEAR, "metrics": ["revenue / distinct(customer_id)"]}), LEVEL),
    answer(words("The data has no visits.", "decline")),
]


def checked(replies, *flags):
    with scripted_model(replies) as server, mock.patch.dict(os.environ, server.environment):
        return command("model", "check", "openai-chat:gpt-4o", *flags)


def test_a_model_that_answers_rightly_works_and_its_cost_is_given():
    """Seven calls and three reviews, at $0.0035 each."""
    printed = checked(SOUND)
    assert printed.code == 0, printed.out
    assert "works: 4 of 4 right. That took 10 calls, 11,000 tokens" in printed.out and "$0.0350" in printed.out


def test_a_wrong_figure_fails_the_check():
    printed = checked([("query", {**YEAR, "period": "2025"}), *SOUND[1:]], "--json")
    assert printed.code == 1
    assert [each["is_right"] for each in json.loads(printed.out)["questions"]] == [False, True, True, True]


def test_a_default_model_is_used_until_it_is_set_aside(tmp_path):
    with scripted_model([BY_REGION, answer(NORTH)]) as server, mock.patch.dict(os.environ, server.environment):
        assert command("model", "default", "gpt").code == 2
        assert server.id in command("model", "default", server.id).out
        assert ask(UNREADABLE, books(tmp_path)).reasoner == server.id
        assert ask("revenue", books(tmp_path), model="none").reasoner == "built-in planner"
        command("model", "default", "none")
        assert ask("revenue", books(tmp_path)).reasoner == "built-in planner"
