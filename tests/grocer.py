"""A business small enough to add up by eye, and ways to put questions to it from outside.

Revenue    Q1      Q2
North    1,000   1,010
South    2,000   1,200
East       500     505
West       300     303
All      3,800   3,018
"""

import io
import os
import socket
import subprocess
import sys
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from datetime import date
from unittest import mock

import pytest

import milliner
from milliner import cli
from milliner.runs.runner import Runner
from milliner.store.home import open_tenant
from tests.reasoners.loopback import OpenAI, scripted_model

TODAY = date(2025, 7, 10)
SALES = """\
date,region,product,revenue,cost
2025-01-01,North,Quinces,1000,600
2025-02-10,South,Quinces,2000,900
2025-03-10,East,Medlars,500,400
2025-03-31,West,Medlars,300,100
2025-04-01,North,Quinces,1010,600
2025-05-10,South,Quinces,1200,900
2025-06-10,East,Medlars,505,400
2025-06-30,West,Medlars,303,100
"""
UNREADABLE = "How is the shop faring?"
"""The built-in planner cannot read this, so a model starts with no evidence."""
BALANCES = "date,bank,cash_balance\n2025-05-31,A,10\n2025-05-31,B,20\n2025-06-30,A,30\n2025-06-30,B,40\n"
AMBIGUOUS_DATES = "date,revenue\n01/02/2025,10\n03/04/2025,20\n"

BY_REGION = ("query", {"metrics": ["revenue"], "dimensions": ["region"]})
COMPARED = ("query", {**BY_REGION[1], "period": "last quarter", "compare": "prior_period"})
NORTH = {"kind": "level", "artifact": "a1", "metric": "revenue", "where": {"region": "North"}}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def books(tmp_path, files=None):
    return write(tmp_path / "books", {"sales.csv": SALES, **(files or {})})


def ask(question, data, **settings):
    return milliner.ask(question, data, today=TODAY, **settings)


def answer(*items):
    return "answer", {"items": list(items)}


def words(text, kind="commentary"):
    return {"kind": kind, "text": text}


def load(run_id):
    with open_tenant() as tenant:
        return Runner(tenant).load(run_id)


def refusals(run_id):
    """The rule behind each refusal of the run."""
    return [step.output.verdict.rule for step in load(run_id).steps if hasattr(step.output, "verdict")]


@dataclass(frozen=True)
class Exchange:
    outcome: "milliner.Outcome"
    requests: list
    reviews: list = ()

    @property
    def shown(self):
        return self.outcome.model_dump_json(exclude={"run_id"})

    @property
    def refusals(self):
        return refusals(self.outcome.run_id)

    def told(self, number=-1):
        """The words of one request to the model."""
        return "\n".join(message.get("content") or "" for message in self.requests[number]["messages"])


def converse(data, *replies, question=UNREADABLE, model=OpenAI.model, reply_to=None, verdicts=(), **settings):
    """Ask a question, or say yes to a paused run, with a model that gives these replies."""
    with scripted_model(replies, verdicts=verdicts) as server, mock.patch.dict(os.environ, server.environment):
        outcome = milliner.reply(reply_to, "yes") if reply_to else ask(question, data, model=model, **settings)
        return Exchange(outcome, server.requests, server.reviews)


@dataclass(frozen=True)
class Printed:
    code: int
    out: str
    err: str


def command(*arguments):
    out, err = io.StringIO(), io.StringIO()
    with redirect_stdout(out), redirect_stderr(err), pytest.raises(SystemExit) as ended:
        cli.main([str(argument) for argument in arguments])
    return Printed(ended.value.code, out.getvalue(), err.getvalue())


def process(*arguments):
    line = [sys.executable, "-m", "milliner", *map(str, arguments)]
    return subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def overlay(tmp_path, files):
    synced = command("registry", "sync", write(tmp_path / "overlay", files), "--override", "A test", "--by", "ann")
    assert synced.code == 0, synced.err
    return synced


@contextmanager
def closed_port():
    """A loopback port that is held, so that nothing else can be listening on it."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]
