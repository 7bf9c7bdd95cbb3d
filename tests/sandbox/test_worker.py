import os
import signal
import subprocess
import sys
import threading
from contextlib import contextmanager

import pydantic_monty
import pytest

from milliner.sandbox import worker
from milliner.sandbox.worker import ScriptResult, ScriptStopped, run_script
from tests.sandbox.shop import BY_REGION, ask, cite, refusals

ROWS = {"a1": [{"region": "North", "shop": "A", "revenue": 2.5}, {"region": "North", "shop": "B", "revenue": 4.0}]}
RUNAWAYS = {
    "while True: pass": "time limit",
    "while True:\n    try:\n        while True: print('x' * 99)\n    except BaseException: pass": "time limit",
    "return 'x' * 10**10": "memory limit",
    "return list(range(10**8))": "memory limit",
    "def f(n): return f(n + 1)\nreturn f(0)": "recursion depth",
    "x = []\nfor _ in range(100000): x = [x]\nreturn x": "nested",
    "x = [0]\nfor _ in range(5): x = [x] * 1000\nreturn x": "too large",
    "return 'x' * 2_000_000": "too large",
    "return 10**100000": "absurdly large",
    "return float('nan')": "undefined",
    "return {1, 2}": "holds a set",
}


def test_a_script_reads_its_inputs_and_returns_at_the_top_level():
    code = "rows = load_artifact('a1')\nreturn lookup(rows, shop='B')['revenue'] * 0.5, lookup(rows, shop='C')"
    assert run_script(code, ROWS) == ScriptResult([2.0, None])


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        ("x = 1\nload_artifact('a2')", "at line 2: LookupError: 'a2' is not among"),
        ("lookup(load_artifact('a1'), region='North')", "2 rows match"),
        ("def f():\n    return 1 / 0\nf()", "at line 2: ZeroDivisionError"),
        ("\n\ndef f(:", "at line 3"),
    ],
)
def test_an_error_says_what_and_where(code, reason):
    assert reason in run_script(code, ROWS).reason


@pytest.mark.parametrize(
    "code",
    [
        "return open(PATH).read()",
        "from pathlib import Path\nreturn Path(PATH).write_text('changed')",
        "import os\nreturn os.getenv('SANDBOX_SECRET')",
        "import socket",
        "import subprocess",
        "import time\nreturn time.time()",
        "import datetime\nreturn datetime.date.today()",
        "import random\nreturn random.random()",
    ],
)
def test_a_script_reaches_nothing_else(code, tmp_path, monkeypatch):
    secret = tmp_path / "secret.txt"
    secret.write_text("hunter2")
    monkeypatch.setenv("SANDBOX_SECRET", "hunter2")
    ran = run_script(code.replace("PATH", repr(str(secret))), {})
    assert isinstance(ran, ScriptStopped)
    assert "hunter2" not in ran.reason
    assert secret.read_text() == "hunter2"


def test_printing_shows_nowhere(capfd):
    assert run_script("print('loud')\nreturn 1", {}) == ScriptResult(1)
    assert capfd.readouterr() == ("", "")


def attempt(code):
    written = ("write_code", {"task": "Run away", "inputs": [], "code": code})
    return [BY_REGION, written, cite("a1")]


@pytest.mark.parametrize(("code", "reason"), RUNAWAYS.items())
def test_a_runaway_ends_as_a_verdict_and_the_run_goes_on(code, reason, shop, monkeypatch):
    if reason == "time limit":
        monkeypatch.setattr(worker, "SECONDS", 0.5)
    outcome, run, _ = ask(attempt(code), shop)
    [verdict] = refusals(run)
    assert verdict.rule == "scripts-are-contained"
    assert reason in verdict.remedy or (reason == "time limit" and "ran past" in verdict.remedy)
    assert outcome.figures[0].value == 6051.60


def test_a_killed_worker_ends_as_a_verdict_and_the_run_goes_on(shop, monkeypatch):
    real = pydantic_monty.Monty

    class Doomed:
        @contextmanager
        def checkout(self, **settings):
            with self.pool.checkout(**settings) as session:
                killer = threading.Timer(0.2, os.kill, (session.worker_pid, signal.SIGKILL))
                killer.start()
                try:
                    yield session
                finally:
                    killer.cancel()

    @contextmanager
    def doomed_pool(**settings):
        doomed = Doomed()
        with real(**settings) as doomed.pool:
            yield doomed

    monkeypatch.setattr(pydantic_monty, "Monty", doomed_pool)
    outcome, run, _ = ask(attempt("while True: pass"), shop)
    assert [verdict.remedy for verdict in refusals(run)] == ["The script's worker died."]
    assert outcome.status == "answered"


def test_a_question_without_code_never_imports_the_sandbox(shop):
    code = (
        f"import sys, milliner; print(milliner.ask('revenue', {str(shop)!r}).status, 'pydantic_monty' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["answered", "False"]
