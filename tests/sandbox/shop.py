"""A small shop, and a scripted model that writes code about it."""

import os
from datetime import date
from unittest.mock import patch

import milliner
from milliner.agent.state import load_run
from milliner.store.home import open_tenant
from milliner.store.journal import Journal
from milliner.tools.outputs import Refused
from tests.reasoners.loopback import scripted_model

SALES = """\
date,region,quantity,revenue,freight
2025-01-10,North,3,$1200.50,$60.25
2025-02-11,North,5,$2100.25,$70.00
2025-01-12,South,2,$800.75,$90.50
2025-02-13,South,4,$1500.00,$30.00
2025-02-14,West,1,$450.10,$45.75
"""
QUESTION = "Work out the regional haulage burden"
"""The built-in planner cannot read it, so nothing is run before the model's first call."""
BY_REGION = ("query", {"metrics": ["revenue", "freight"], "dimensions": ["region"]})
KEPT = "return [{'region': r['region'], 'kept': r['revenue'] - r['freight']} for r in load_artifact('a1')]"
DECLINE = ("answer", {"items": [{"kind": "decline", "text": "It could not be worked out."}]})


def write_shop(folder):
    (folder / "sales.csv").write_text(SALES)
    return folder / "sales.csv"


def ask(replies, data, question=QUESTION, today=date(2025, 3, 1), verdicts=()):
    """The outcome, the run, and the requests that the model was sent."""
    with scripted_model(replies, verdicts=verdicts) as model, patch.dict(os.environ, model.environment):
        outcome = milliner.ask(question, data, model=model.id, today=today)
    with open_tenant() as tenant:
        return outcome, load_run(Journal(tenant), outcome.run_id), model.requests


def calculate(code, task="Revenue kept after freight, by region", **terms):
    """The calls that make a3 from the regions' revenue and freight."""
    written = ("write_code", {"task": task, "inputs": ["a1"], "code": code, **terms})
    return [BY_REGION, written]


def cite(artifact, kind="level", **item):
    return "answer", {"items": [{"kind": kind, "artifact": artifact, **item}]}


def refusals(run):
    return [step.output.verdict for step in run.steps if isinstance(step.output, Refused)]


def offered(request):
    return {tool["function"]["name"] for tool in request["tools"]}
