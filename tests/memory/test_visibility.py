from datetime import UTC, datetime

import pytest

import milliner
from milliner.memory.lessons import Lesson
from milliner.memory.visibility import visible
from milliner.registry.access import Access
from milliner.runs.results import outcome_of
from milliner.store.home import open_tenant
from milliner.store.journal import Journal
from tests.grocer import ask, command, overlay, write
from tests.semantic.access.firm import FILES, NORTH, held, leaks
from tests.test_access import NOISE, start


@pytest.fixture
def firm(tmp_path):
    return write(tmp_path / "firm", FILES)


def share(firm, correction):
    said = milliner.feedback(ask("whale", firm, user="bob").run_id, "correct", correction, user="bob")
    assert command("lessons", "approve", said.text.split("Lesson ")[1][:9], "--by", "controller").code == 0


def limited(firm, question):
    """The run of a user who sees only the North, and its own journal."""
    run, _ = start(firm, question)
    with open_tenant() as tenant:
        stored = b"".join(Journal(tenant).read(run.id)).decode()
    return run, NOISE.sub("", stored.replace(str(firm), ""))


def shared(text, say="", mean=""):
    about = {"kind": "term" if mean else "note", "scope": "workspace", "origin": "correction"}
    return Lesson(id=text, at=datetime.now(UTC), key="k", text=text, say=say, mean=mean, **about)


@pytest.mark.parametrize("source", ["lesson", "organisation"])
def test_a_term_for_a_customer_out_of_sight_shows_no_name(firm, tmp_path, source):
    if source == "lesson":
        share(firm, "whale means Quokka Ltd")
    else:
        overlay(tmp_path, {"organisation.yaml": "terms: {whale: Quokka Ltd}"})

    run, stored = limited(firm, "revenue for whale")

    assert leaks(stored) == [] and outcome_of(run).figures == ()
    assert "Quokka" in outcome_of(start(firm, "revenue for whale", Access())[0]).text


def test_a_term_for_what_can_be_seen_applies_to_a_limited_user_too(firm):
    share(firm, "whale means Alder, not Quokka Ltd")

    run, stored = limited(firm, "revenue for whale")

    assert outcome_of(run).figures[0].value == 1700 and leaks(stored) == []


def test_parts_of_names_slips_and_former_customers_are_withheld_and_plain_words_are_not(firm):
    withheld = ["Quokka", "Qoukka Ltd", "revenue excluding Zanzibar", "Yeti Two", "Wombat Holdings"]
    plain = ["net revenue", "Birch", "revenue excluding Hotels", "gross margin"]
    lessons = [shared(mean, "whale", mean) for mean in (*withheld, *plain)]
    lessons += [shared("revenue is without Quokka Ltd"), shared("a name as the term", "Quokka Ltd", "Alder")]
    with held(firm, **NORTH.model_dump()) as session:
        assert [lesson.id for lesson in visible(lessons, session)] == plain
    with held(firm, hidden=("customers.contact",)) as session:
        assert {each.id for each in lessons} - {each.id for each in visible(lessons, session)} == {"Yeti Two"}


def test_lessons_are_checked_against_a_ledger_with_too_many_names_to_list(tmp_path):
    entries = "".join(
        f"2025-05-14,4000,Sales,{team},{name},0,9\n2025-05-14,1000,Bank,{team},{name},9,0\n"
        for team, name in [*(("Shop", f"Buyer {n}") for n in range(220)), ("Shop", "Alder"), ("Depot", "Quokka Ltd")]
    )
    write(tmp_path, {"gl.csv": f"date,account_code,account_name,department,name,debit,credit\n{entries}"})
    lessons = [shared(mean, "whale", mean) for mean in ("net revenue", "Alder", "Quokka Ltd")]
    with held(tmp_path, rows={"gl.department": ("Shop",)}) as session:
        assert [lesson.id for lesson in visible(lessons, session)] == ["net revenue", "Alder"]
