import pytest

import milliner
from milliner.store.home import open_tenant
from tests.grocer import ask, books, command, overlay


@pytest.mark.parametrize("what", ["--user", "--run"])
def test_erasing_takes_what_was_derived_and_the_chain_still_verifies(tmp_path, what):
    data = books(tmp_path)
    other, run = ask("cost", data, user="b"), ask("revenue for South", data, user="a", thread="t")
    lesson = milliner.feedback(run.run_id, "correct", "GSV means revenue").text.split("Lesson ")[1][:9]
    milliner.feedback(run.run_id, "correct", "takings2 means revenue", user="b")
    command("lessons", "approve", lesson, "--by", "controller")

    assert command("memory", "forget", what, "a" if what == "--user" else run.run_id).code == 0

    shown = command("memory", "show", "--user", "a", "--thread", "t").out + command("lessons", "list").out
    assert not any(word in shown for word in ("South", "GSV", "takings2"))
    assert "erased" in command("runs", "show", run.run_id).err
    assert command("runs", "verify", run.run_id).code == command("runs", "show", other.run_id).code == 0
    assert ask("GSV", data, user="c").status == "declined"


def test_no_memory_lies_on_disk_in_the_clear(tmp_path, home):
    run = ask("revenue for South", books(tmp_path), user="quillon", thread="marzipan")
    milliner.feedback(run.run_id, "correct", "xylem means revenue")

    stored = b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file())

    assert not any(word in stored for word in (b"quillon", b"marzipan", b"xylem", b"South"))


def test_retention_erases_only_older_runs(tmp_path):
    overlay(tmp_path, {"organisation.yaml": "retention_days: 30"})
    old, new = (ask("cost", books(tmp_path)).run_id for _ in range(2))
    with open_tenant() as tenant:
        tenant.database.write("UPDATE runs SET started = '2020-01-01T00:00:00+00:00' WHERE id = ?", old)

    assert "Runs erased: 1." in command("memory", "forget", "--expired").out
    assert (command("runs", "show", old).code, command("runs", "show", new).code) == (2, 0)


def test_a_thread_is_bounded(tmp_path):
    data = books(tmp_path)
    for _ in range(10):
        ask("nonsense words", data, thread="t")

    assert command("memory", "show", "--thread", "t").out.count("nonsense words") == 8


def test_a_rotated_key_opens_every_tenant_and_the_old_one_none(tmp_path, home, monkeypatch):
    runs = {tenant: ask("cost", books(tmp_path), tenant=tenant).run_id for tenant in ("default", "other")}
    old = (home / "keys" / "master.key").read_text()

    assert command("admin", "rotate-key").code == 0

    assert all(command("runs", "verify", run, "--tenant", tenant).code == 0 for tenant, run in runs.items())
    monkeypatch.setenv("MILLINER_KEY", old)
    assert "wrong key" in command("runs", "list").err


def test_erasing_a_run_takes_the_follow_ups_that_hold_its_words_and_no_others(tmp_path):
    data = books(tmp_path)
    questions = ("revenue for South in Q1 2025", "And Q2 2025?", "by product", "total cost in 2025")
    first, *followers, unrelated = (ask(question, data, thread="t").run_id for question in questions)

    assert "Runs erased: 3." in command("memory", "forget", "--run", first).out

    assert all("erased" in command("runs", "show", run).err for run in followers)
    assert "total cost" in command("runs", "show", unrelated).out
    assert "South" not in command("memory", "show", "--thread", "t").out


def test_an_answer_that_used_a_lesson_keeps_none_of_its_authors_asides(tmp_path):
    data = books(tmp_path)
    said = milliner.feedback(ask("GSV", data).run_id, "correct", "GSV means revenue, not what Quillon thinks")

    later = ask("GSV", data)

    assert said.text.split("Lesson ")[1][:9] in later.model_dump_json() and "Quillon" not in later.model_dump_json()
