import json
import shutil
import sqlite3
from contextlib import closing

import pytest

import milliner
from milliner.agent.events import decode, encode
from milliner.store.home import open_tenant
from milliner.store.journal import Journal
from tests.grocer import (
    AMBIGUOUS_DATES,
    BY_REGION,
    NORTH,
    SALES,
    TODAY,
    answer,
    ask,
    books,
    command,
    converse,
    words,
    write,
)

PLANTED = SALES.replace("1010", "1017")


def forged(run_id, honest, false, places):
    """A copy of a run with a sound chain, as a faulty release or a holder of the key could write."""
    with open_tenant() as tenant:
        journal = Journal(tenant)
        events = journal.read(run_id)
        kinds = [getattr(event, "output", event).kind for event in map(decode, events)]
        first, *rest = (e.replace(honest, false) if k in places else e for e, k in zip(events, kinds, strict=True))
        copy = journal.begin("local", first)
        for position, event in enumerate(rest, 1):
            journal.append(copy, position, encode(decode(event)))
    return copy


def test_a_models_answer_is_rebuilt_with_no_source_and_no_model(tmp_path):
    data = books(tmp_path)
    given = converse(data, BY_REGION, answer(words("It is 987.")), answer(NORTH, words("Worth a look."))).outcome
    shutil.rmtree(data)
    replayed = command("runs", "replay", given.run_id, "--json")
    assert (replayed.code, json.loads(replayed.out)) == (0, json.loads(given.model_dump_json()))
    assert "Revenue for North was 2,010." in replayed.out
    assert "match the record: 1." in replayed.err


def test_a_pack_is_rebuilt_and_no_file_is_written(tmp_path):
    data, out = books(tmp_path), tmp_path / "pack.html"
    given = milliner.pack(data, out=out, today=TODAY, period="2025-Q2")
    assert "goes the same way" in command("runs", "replay", given.run_id, "--regression").out
    shutil.rmtree(data)
    out.unlink()
    replayed = json.loads(command("runs", "replay", given.run_id, "--json").out)
    assert 3018 in [figure["value"] for figure in replayed["figures"]]
    assert not out.exists()


@pytest.mark.parametrize("places", [("found",), ("drafted", "delivered"), ("delivered",)])
def test_a_figure_that_its_evidence_does_not_bear_out_fails_the_replay(tmp_path, places):
    run_id = forged(ask("revenue", books(tmp_path)).run_id, b"6818", b"9999", places)
    assert command("runs", "verify", run_id).code == 0
    replayed = command("runs", "replay", run_id)
    assert (replayed.code, "does not replay" in replayed.err) == (1, True)


def test_the_words_come_from_the_claims_and_not_from_the_stored_answer(tmp_path):
    run_id = forged(ask("revenue", books(tmp_path)).run_id, b" was ", b" came to ", ("drafted", "delivered"))
    replayed = command("runs", "replay", run_id)
    assert replayed.out.startswith("Revenue was 6,818.")
    assert "words them differently" in replayed.err


def test_a_regression_replay_stops_at_the_first_row_that_differs(tmp_path):
    data = books(tmp_path)
    run_id = converse(data, BY_REGION, answer(NORTH)).outcome.run_id
    assert command("runs", "replay", run_id, "--regression").code == 0
    write(data, {"sales.csv": PLANTED})
    replayed = command("runs", "replay", run_id, "--regression")
    assert replayed.code == 1
    assert all(part in replayed.out for part in ("(query)", "North, 2010", "North, 2017", "The data has changed"))


def test_definitions_can_be_tried_against_a_record_before_they_are_synced(tmp_path):
    run_id = ask("revenue", books(tmp_path)).run_id
    history = command("registry", "history").out
    stricter = write(tmp_path / "stricter", {"policy.yaml": "denied_tools: [query]"})
    replayed = command("runs", "replay", run_id, "--overlay", stricter, "--json")
    assert (replayed.code, json.loads(replayed.out)["status"]) == (1, "failed")
    assert "query" in replayed.out
    assert command("registry", "history").out == history


def test_a_regression_replay_keeps_the_users_replies_and_lessons(tmp_path):
    data = write(tmp_path / "books", {"sales.csv": AMBIGUOUS_DATES})
    milliner.feedback(ask("GSV", data).run_id, "correct", "GSV means revenue")
    paused = ask("GSV by month", data)
    assert milliner.reply(paused.run_id, "1").status == "answered"
    assert "goes the same way" in command("runs", "replay", paused.run_id, "--regression").out


def test_blame_follows_a_derived_figure_back_to_its_source(tmp_path):
    share = ("derive", {"operation": "share", "operands": [{"artifact": "a1"}]})
    claim = {**NORTH, "kind": "share", "artifact": "a2"}
    run_id = converse(books(tmp_path), BY_REGION, share, answer(claim)).outcome.run_id
    blamed = command("runs", "blame", run_id, "29.5%").out  # 2,010 of 6,818
    trail = ("North [a2]", "tool answer v1", "tool derive v1", "a1 was made", "tool query v1", "sales.csv")
    assert [blamed.index(part) for part in trail] == sorted(blamed.index(part) for part in trail)
    assert "chosen by openai-chat:scripted under skill question v1" in blamed
    assert "South" in command("runs", "blame", run_id, "3200").out
    assert command("runs", "blame", run_id, "987").code == 2


def test_exported_heads_show_a_store_that_was_rolled_back(tmp_path, home):
    data, heads = write(tmp_path / "books", {"sales.csv": AMBIGUOUS_DATES}), tmp_path / "heads.jsonl"
    paused, store = ask("revenue by month", data).run_id, home / "data" / "milliner.db"
    command("runs", "verify", "--export", heads)
    with closing(sqlite3.connect(store)) as live, closing(sqlite3.connect(tmp_path / "old.db")) as old:
        live.backup(old)
        milliner.reply(paused, "1")
        later = ask("revenue", data).run_id
        assert command("runs", "verify", "--against", heads, "--export", heads).code == 0
        old.backup(live)
    assert command("runs", "verify").code == 0
    faults = command("runs", "verify", "--against", heads).err
    assert f"{paused} has been cut short" in faults
    assert f"{later} has been removed" in faults
    milliner.reply(paused, "1")
    assert "rewritten" in command("runs", "verify", paused, "--against", heads).err
