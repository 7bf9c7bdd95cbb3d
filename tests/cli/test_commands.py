import base64
import io
import json
from datetime import date

import pytest

import milliner
from milliner.reasoners.provider import exchange
from tests.grocer import AMBIGUOUS_DATES, TODAY, ask, books, closed_port, command, write

KEYS = {"run_id", "status", "text", "figures", "table", "gaps", "clarification"}
STATUSES = {1: "failed", 2: "invalid_input"}


def assert_one_line(arguments, code, words):
    printed = command(*arguments)
    assert (printed.code, printed.out, printed.err.count("\n")) == (code, "", 1)
    assert words in printed.err
    printed = command(*arguments, "--json")
    outcome = json.loads(printed.out)
    assert (printed.code, printed.err, outcome["status"]) == (code, "", STATUSES[code])
    assert outcome.keys() >= KEYS
    assert words in outcome["text"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["ask", "revenue", "--data", "missing.csv"], "no such file"),
        (["ask", "revenue", "--data", "empty.csv"], "it is empty"),
        (["ask", "revenue"], "--data"),
        (["ask", " ", "--data", "books"], "nothing to answer"),
        (["ask", "revenue", "--data", "books", "--today", "soon"], "not a date"),
        (["ask", "revenue", "--data", "books", "--model", "gpt"], "PROVIDER:NAME"),
        (["ask", "revenue", "--data", "books", "--catalog", "missing.yaml"], "Cannot read the catalog"),
        (["ask", "revenue", "--data", "books", "--tenant", "../up"], "cannot name a tenant"),
        (["ask", "revenue", "--colour"], "--colour"),
        (["reply", "nope", "yes"], "There is no run"),
    ],
)
def test_bad_input_is_one_line_or_the_one_object(tmp_path, monkeypatch, arguments, words):
    books(tmp_path)
    monkeypatch.chdir(write(tmp_path, {"empty.csv": ""}))
    assert_one_line(arguments, 2, words)


@pytest.mark.parametrize(("key", "words"), [(base64.b64encode(b"k" * 32).decode(), "wrong key"), ("abc", "not a key")])
def test_a_wrong_key_is_one_line(tmp_path, monkeypatch, key, words):
    command("runs", "list")
    monkeypatch.setenv("MILLINER_KEY", key)
    assert_one_line(["ask", "revenue", "--data", books(tmp_path)], 1, words)


def test_a_damaged_store_is_one_line(tmp_path, home):
    write(home, {"data/milliner.db": "This is no database, though it is long enough to have the header of one. " * 9})
    assert_one_line(["ask", "revenue", "--data", books(tmp_path)], 1, "Cannot open the store")


def test_an_unreachable_provider_is_one_line(tmp_path, monkeypatch):
    monkeypatch.setattr(exchange, "RETRY_WAITS", (0,) * len(exchange.RETRY_WAITS))
    monkeypatch.setenv("OPENAI_API_KEY", "unused")
    with closed_port() as port:
        monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{port}/v1")
        assert_one_line(["ask", "revenue", "--data", books(tmp_path), "--model", "openai-chat:x"], 1, "cannot reach")


def test_json_holds_the_whole_table_without_its_total(tmp_path):
    printed = command("ask", "revenue by quarter", "--data", books(tmp_path), "--today", TODAY, "--json")
    outcome = json.loads(printed.out)
    assert (printed.code, outcome["status"], outcome["reasoner"]) == (0, "answered", "built-in planner")
    assert outcome["table"] == {
        "title": "Revenue by quarter",
        "columns": ["Quarter", "Revenue"],
        "rows": [["2025-01-01", 3800], ["2025-04-01", 3018]],
    }


def test_a_question_back_and_a_decline_have_their_own_exit_codes(tmp_path):
    data = write(tmp_path, {"sales.csv": AMBIGUOUS_DATES})
    paused = command("ask", "revenue in March 2025", "--data", data)
    assert (paused.code, "2. month-first" in paused.out) == (3, True)
    run_id = paused.out.partition("milliner reply ")[2].split()[0]
    assert "Revenue in March 2025 was 20." in command("reply", run_id, "2").out
    assert command("ask", "headcount", "--data", data).code == 4


def test_chat_takes_a_reply_and_outlives_a_decline(tmp_path, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("headcount\nrevenue in April 2025\n1\nexit\nrevenue\n"))
    printed = command("chat", "--data", write(tmp_path, {"sales.csv": AMBIGUOUS_DATES}))
    assert (printed.code, "Revenue in April 2025 was 20." in printed.out) == (0, True)
    assert "was 30" not in printed.out


def test_a_citation_opens_to_its_rows_and_query(tmp_path):
    outcome = ask("revenue by region", books(tmp_path))
    opened = command("runs", "show", outcome.run_id, outcome.figures[0].artifact).out
    assert all(part in opened for part in ("South", "3,200", "SELECT", "sales.csv"))
    assert all(part in command("runs", "show", outcome.run_id).out for part in ("parts-sum", "analyst v1"))
    assert "revenue by region" in command("runs", "list").out


def test_a_cell_cannot_drive_the_terminal(tmp_path):
    data = write(tmp_path, {"sales.csv": "region,revenue\n[red]North\u202e!,1\nSouth,2\n"})
    printed = command("ask", "revenue by region", "--data", data).out
    assert ("[red]North" in printed, "\u202e" in printed) == (True, False)


def test_data_says_what_was_understood_and_left_out(tmp_path):
    printed = command("data", books(tmp_path, {"empty.csv": ""})).out
    assert all(part in printed for part in ("sales: 8 rows", "2025-01-01 to 2025-06-30", "empty.csv: it is empty"))


def test_init_writes_a_catalog_that_ask_then_uses(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert command("init", books(tmp_path)).code == 0
    catalog = tmp_path / "milliner.yaml"
    catalog.write_text(catalog.read_text().replace("sum(sales.revenue)", "max(sales.revenue)"))
    assert command("init", "books").code == 2
    assert "Revenue was 2,000." in command("ask", "revenue", "--data", "books").out


def test_a_tenants_sources_serve_its_questions_alone(tmp_path):
    data = books(tmp_path)
    assert command("admin", "add-source", "--tenant", "shop", tmp_path / "missing.csv").code == 2
    assert command("admin", "add-source", "--tenant", "shop", data).code == 0
    assert command("admin", "sources", "--tenant", "shop").out == f"{data}\n"
    assert milliner.ask("revenue", tenant="shop").figures[0].value == 6818
    assert milliner.ask("revenue").status == "invalid_input"
    assert command("admin", "remove-source", "--tenant", "shop", data).code == 0
    assert milliner.ask("revenue", tenant="shop").status == "invalid_input"


def test_the_demo_finds_its_planted_cause_and_spares_other_files(tmp_path):
    assert command("demo", "--folder", books(tmp_path)).code == 2
    printed = command("demo", "--folder", tmp_path / "demo", "--today", date(2025, 8, 15), "--json")
    lines = json.loads(printed.out)["text"].splitlines()
    assert "Coffee" in lines[1]
    assert any(line.startswith("purchasing_memo.md") for line in lines)
