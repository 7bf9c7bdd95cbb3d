"""Every tool, under a row filter and hidden columns: nothing marked may reach a brief, a journal or a file."""

import os
import re
from unittest import mock

import pytest

from milliner.agent.events import Request
from milliner.notes import texts
from milliner.registry.access import Access
from milliner.registry.handlers import TOOLS
from milliner.runs.results import outcome_of
from milliner.runs.runner import Runner
from milliner.store.home import open_tenant
from milliner.store.journal import Journal
from tests.grocer import UNREADABLE, answer, ask, load, overlay, write
from tests.reasoners.loopback import scripted_model
from tests.semantic.access.firm import FILES, NORTH, TODAY, leaks
from tests.workflows.reviews import install

NOISE = re.compile(r"[0-9a-f]{12,}|\d+\.\d{4,}|\"at\":\"[^\"]+\"")
"""Hashes, long fractions and clock times hold a canary's digits by chance."""
RESULT = {"kind": "table", "artifact": "a1"}
PROBES = [
    [
        ("query", {"metrics": ["revenue"], "dimensions": ["sales.region", "customer_name", "product_name"]}),
        ("describe_data", {"search": "Zanzibr Quoka Ltd Xylophon Yety One contact"}),
        ("describe_data", {"sources": True}),
        ("query", {"metrics": ["revenue"], "filters": [{"field": "sales.region", "values": ["Zanzibr"]}]}),
        ("query", {"dimensions": ["customers.customer_name", "customers.segment"]}),
        ("query", {"dimensions": ["customers.contact"]}),
        ("query", {"metrics": ["max(sales.revenue)", "min(sales.date)", "max(budget.revenue)"]}),
        ("query", {"metrics": ["max(sales.cogs)"]}),
        ("query", {"metrics": ["max(payroll.salary)"]}),
        ("check", {"kind": "gaps"}),
        answer(RESULT),
    ],
    [
        ("query", {"metrics": ["revenue"], "dimensions": ["sales.region"], "grain": "year"}),
        ("write_code", {"task": "Copy", "inputs": ["a1"], "code": "return load_artifact('a1')"}),
        ("run_code", {"script": "a2"}),
        ("read_rows", {"artifact": "a1"}),
        ("validate_result", {}),
        ("derive", {"operation": "share", "operands": [{"artifact": "a1"}]}),
        ("explain_change", {"metric": "revenue", "period": "2025-Q2", "compare": "budget"}),
        ("search_documents", {"words": "revenue fell"}),
        ("read_document", {"document": "memo.md"}),
        ("propose_skill", {"name": "shop", "playbook": "Look.\n\n## When to give up\nSoon."}),
        ("propose_rule", {"name": "brief", "statement": "Be brief."}),
        ("propose_tool", {"name": "copy", "result": "a3"}),
        ("ask_user", {"question": "Go on?"}),
    ],
    [
        ("query", {"metrics": ["revenue"]}),
        ("overview", {"period": "2025-Q2"}),
        ("find_anomalies", {}),
        ("outlook", {}),
        ("what_if", {"changes": [{"metric": "revenue", "percent": 10}]}),
        ("statement", {"statement": "profit_and_loss"}),
        answer(RESULT),
    ],
]
DRAFT = {"name": "flash", "description": "Revenue.", "triggers": ["flash note"]}
DELEGATING = [
    ("propose_workflow", DRAFT | {"steps": [{"name": "summary", "tool": "answer", "with": {"items": []}}]}),
    ("delegate", {"plan": [{"workflow": "trading-review", "period": "2025-Q2"}]}),
    answer(RESULT),
    PROBES[0][0],
    answer(RESULT),
    answer(RESULT),
]


@pytest.fixture
def firm(tmp_path):
    return write(tmp_path / "firm", FILES)


def start(firm, text, access=NORTH, **settings):
    """The run, and all that was stored of it and of any before or beneath it."""
    request = Request(text=text, sources=(str(firm),), today=TODAY, user="ann", access=access, **settings)
    with open_tenant() as tenant:
        run, journal = Runner(tenant).start(request), Journal(tenant)
        stored = b"\n".join(event for each in journal.run_ids(100) for event in journal.read(each)).decode()
    return run, NOISE.sub("", re.sub(r'"content":"[\w=-]+"', "", stored).replace(str(firm), ""))


def probed(firm, calls, access, question=UNREADABLE):
    with scripted_model(calls) as server, mock.patch.dict(os.environ, server.environment):
        run, stored = start(firm, question, access, model=server.id)
    assert len(server.requests) == len(calls)
    return run, stored + str(server.requests)


def used(run):
    own = {step.action.tool for step in run.steps if step.action and step.output}
    return own.union(*(used(load(child)) for child, _ in run.children))


def test_no_tool_shows_what_access_withholds(firm, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("milliner.runs.fan_out.MOST_AT_ONCE", 1)  # the children read one script, in order
    install(tmp_path, agent="budget: {retries: 20, tokens: 400000}\n")
    tools = set()
    for calls, question in [*((calls, UNREADABLE) for calls in PROBES), (DELEGATING, "Is there a workflow for it?")]:
        run, seen = probed(firm, calls, NORTH, question)
        assert leaks(seen) == []
        tools |= used(run)
    run, stored = start(firm, "Build the management pack", outcome="pack", format="html")
    assert leaks(stored) == [] and b"access is limited" in run.rendered.content
    assert leaks(re.sub(r"<svg.*?</svg>", "", NOISE.sub("", run.rendered.content.decode()), flags=re.S)) == []
    assert set(TOOLS) - tools - used(run) == set()


def test_the_same_probes_find_every_mark_without_limits(firm):
    seen = probed(firm, PROBES[0], Access())[1]
    assert set(leaks(seen)) >= {"zanzibar", "quokka", "xylophone", "yeti", "vortex", "77777", "66666", "2019"}


@pytest.mark.parametrize(
    "question", ["revenue by region", "Why did revenue fall last quarter?", "Are the sources up to date?"]
)
def test_an_answer_under_a_filter_says_once_that_it_is_partial(firm, question):
    run, stored = start(firm, question)
    outcome = outcome_of(run)
    assert outcome.status == "answered" and leaks(stored) == []
    assert sum("rows where sales.region is North, so totals are partial" in gap for gap in texts(outcome.notes)) == 1


def test_a_filter_on_a_missing_column_fails_the_run(firm):
    outcome = outcome_of(start(firm, "revenue", Access(rows={"sales.area": ("North",)}))[0])
    assert (outcome.status, outcome.figures) == ("failed", ()) and "sales.area" in outcome.text


def test_a_source_check_does_not_compare_one_users_columns_with_anothers(firm):
    start(firm, "Are the sources up to date?", Access())
    assert not re.search("lost|gone|payroll", outcome_of(start(firm, "Are the sources up to date?")[0]).text)


def test_the_organisations_sensitive_columns_are_hidden_from_everyone(firm, tmp_path):
    assert ask("total salary", firm).status == "answered"
    overlay(tmp_path, {"organisation.yaml": "sensitive: [payroll.salary]"})
    assert ask("total salary", firm).figures == ()


@pytest.mark.parametrize(("granted", "documents"), [("", 0), ("documents: true", 1)])
def test_sensitive_columns_close_the_documents_unless_the_organisation_grants_them(firm, tmp_path, granted, documents):
    overlay(tmp_path, {"organisation.yaml": f"sensitive: [sales.cogs]\n{granted}"})
    assert start(firm, "total revenue", Access())[0].described.has_documents == documents
