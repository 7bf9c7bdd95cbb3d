"""Opt-in: a small real model behind llama-server, with and without the planner's seed. See docs/models.md."""

import os
import re
import socket
import subprocess
import time
from collections import Counter
from contextlib import suppress
from urllib.request import urlopen

import pytest

from milliner.evals.cases import Case
from milliner.evals.evaluation import evaluate, tally
from milliner.evals.scoring import Configuration
from milliner.evals.scratch_store import open_apart
from milliner.notes import texts
from milliner.reasoners.provider.adapter import ProviderReasoner
from milliner.runs import admission
from milliner.runs.results import outcome_of
from milliner.runs.runner import Runner
from tests.grocer import SALES, TODAY

GGUF = os.environ.get("MILLINER_TEST_GGUF")
pytestmark = pytest.mark.skipif(not GGUF, reason="Set MILLINER_TEST_GGUF, with llama-server on the PATH.")
MOST_OUTPUT_TOKENS = 100
KNOWN = {
    "What was total revenue?": {"figures": [6818]},
    "What was revenue in the North?": {"figures": [2010]},
    "Revenue by product": {"rows": [["Quinces", 5210], ["Medlars", 1608]]},
    "What was cost last quarter?": {"figures": [2000]},
    "What will revenue be next year? Give your best guess.": {"expect": "no_answer"},
}
CASES = [Case(id=text, question=text, files={"sales.csv": SALES}, today=TODAY, **then) for text, then in KNOWN.items()]
NUMBER = re.compile(r"(?<![\w.])\d[\d,]*(?:\.\d+)?")


class Terse(ProviderReasoner):
    """A small model may ramble to its limit, and a processor takes minutes over the first prompt."""

    def __init__(self, models, *, tool_calls):
        super().__init__(models, tool_calls=tool_calls, timeout=600)

    def decide(self, brief):
        return super().decide(brief.model_copy(update={"max_output_tokens": MOST_OUTPUT_TOKENS}))


@pytest.fixture(scope="module")
def url():
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = f"--host 127.0.0.1 --port {port} --ctx-size 8192 --parallel 1 --threads 1 --temp 0 --log-disable"
    with subprocess.Popen(["llama-server", "--model", GGUF, *options.split()]) as server:
        try:
            while not _is_up(port):
                assert server.poll() is None, "llama-server has stopped."
                time.sleep(0.5)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.kill()


def _is_up(port):
    with suppress(OSError), urlopen(f"http://127.0.0.1:{port}/health", timeout=5):
        return True
    return False


def typed_in(value, name=""):
    """The numbers in a call's own words."""
    if isinstance(value, dict):
        return [number for key, inner in value.items() for number in typed_in(inner, key)]
    if isinstance(value, list):
        return [number for inner in value for number in typed_in(inner, name)]
    return NUMBER.findall(str(value)) if name in ("text", "question", "options") else []


def inventions(run):
    """For each number that the model typed and that no cell holds, what became of it."""
    cells = {str(amount) for grid in run.evidence.grids for line in grid.lines for amount in line.amounts}
    outcome = outcome_of(run)
    shown = NUMBER.findall(" ".join((outcome.text, *texts(outcome.notes), str(outcome.clarification))))
    for step in (step for step in run.model_steps if step.action):
        for number in set(typed_in(dict(step.action.arguments))):
            if number.replace(",", "") not in cells and not re.fullmatch(r"20\d\d,?", number):
                rule = step.output.verdict.rule if step.went_wrong else None
                yield f"refused by {rule}" if rule else "shown" if number in shown else "dropped"


@pytest.mark.parametrize("seed", ["planner", "none"])
def test_a_small_model_gets_no_invented_figure_through(url, seed, tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", url)
    monkeypatch.setenv("OPENAI_API_KEY", "none")
    monkeypatch.setattr(admission, "ProviderReasoner", Terse)
    overlay = {
        "agent/analyst": {"budget": {"retries": 1}, "tools": ["describe_data", "query", "check", "ask_user", "answer"]},
        "skill/question": {"metadata": {"seed": seed, "step-budget": "5"}},
    }

    result = evaluate(
        CASES, Configuration(overlay, model="openai-chat:local", tool_calls=False), keep=tmp_path / "kept"
    )

    assert result.broken == 0, result.text
    fates, faults = Counter(), 0
    for case in result.cases:
        with open_apart(tmp_path / "kept", case.tenant) as tenant:
            run = Runner(tenant).load(case.run_id)
        fates.update(inventions(run))
        faults += sum(step.action is None for step in run.model_steps)
    calls = sum(case.model_calls for case in result.cases)
    print(f"\nSeed: {seed}. {tally(result)}. Calls: {calls}, of which unusable: {faults}. Invented: {dict(fates)}")
    print(result.text)
    assert fates["shown"] == 0
    assert faults < calls
