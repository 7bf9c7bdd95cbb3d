from decimal import Decimal
from unittest import mock

import pytest
from opentelemetry import trace
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

from milliner.runs.results import outcome_of
from milliner.server.auth.policy import Limits
from milliner.server.auth.tokens import Identity
from milliner.server.errors import OverLimit
from milliner.server.limits import RateLimiter, Spend
from milliner.server.services import history
from milliner.server.services.runs import RunService
from milliner.server.workers.supervision import authorise, oversee
from milliner.server.workers.worker import Worker
from milliner.store.home import open_tenant
from tests import grocer
from tests.reasoners.loopback import scripted_model

PRICED = "openai-chat:gpt-4o"
PRICE_OF_A_CALL = Decimal("0.0035")
"""A thousand tokens in at $2.50 a million, and a hundred out at $10."""


class Queue(list):
    """Holds what is submitted, so that a test decides when it is worked on."""

    def submit(self, *job):
        self.append(job)

    def work(self, home):
        while self:
            Worker(home, authorise, oversee).attend(*self.pop())


def service_at(served, model=None):
    served.token("ann")
    return RunService(Identity(tenant=served.name, user="ann"), Queue(), model)


def test_one_tenants_rate_does_not_slow_another(acme, rival):
    acme.policy(limits={"requests_per_minute": 1})
    ann, bob, other = acme.user("ann"), acme.user("bob"), rival.user("ann")
    responses = [client.get("/v1/runs") for client in (ann, bob, other)]
    assert [response.status_code for response in responses] == [200, 429, 200]
    assert 0 < int(responses[1].headers["retry-after"]) <= 60


def test_the_rate_refills_evenly():
    rate_limiter, limits = RateLimiter(iter([0, 0, 29, 31, 32]).__next__), Limits(requests_per_minute=2)
    for is_allowed in (True, True, False, True, False):
        try:
            rate_limiter.count("acme", limits)
        except OverLimit:
            assert not is_allowed
        else:
            assert is_allowed


def test_a_run_past_the_concurrency_limit_is_refused_until_one_ends(acme, home):
    acme.policy(limits={"runs_at_once": 1})
    ann = service_at(acme)
    ann.ask("total revenue")
    with pytest.raises(OverLimit):
        ann.ask("total cost")
    ann.dispatcher.work(home)
    ann.ask("total cost")
    assert len(history.runs(ann, 10, None, mine=False, packs=False).runs) == 2


@pytest.mark.parametrize(
    "change",
    [
        {"grants": [{"to": ["everyone"], "actions": ["read"]}]},
        {"views": [{"to": ["everyone"], "rows": {"sales.region": ["North"]}}]},
    ],
)
def test_a_queued_run_is_authorised_again_when_it_is_taken_up(acme, home, change):
    ann = service_at(acme)
    run = ann.ask("total revenue")
    acme.policy(**change)
    ann.dispatcher.work(home)
    acme.policy(views=[{"to": ["everyone"]}])
    ended = ann.load(run.id)
    assert (outcome_of(ended).status, ended.steps) == ("invalid_input", ())


def test_spend_is_booked_and_then_stops_only_runs_that_need_a_model(acme, home):
    acme.policy(limits={"monthly_spend": "0.008"})
    ann = service_at(acme, PRICED)
    with scripted_model([grocer.BY_REGION, grocer.answer(grocer.NORTH)]) as model:
        ann.ask(grocer.UNREADABLE)
        with mock.patch.dict("os.environ", model.environment):
            ann.dispatcher.work(home)
    with open_tenant(acme.name) as tenant:
        assert Spend(tenant).this_month() == 3 * PRICE_OF_A_CALL  # The query, the answer and its review.
    with pytest.raises(OverLimit):
        ann.ask(grocer.UNREADABLE)
    service_at(acme).ask("total revenue")
    assert len(history.runs(ann, 10, None, mine=False, packs=False).runs) == 2


def test_spans_nest_by_run_stage_and_tool_and_hold_no_business_data(acme, home, monkeypatch):
    exporter, provider = InMemorySpanExporter(), TracerProvider()
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    monkeypatch.setattr(trace, "get_tracer", provider.get_tracer)
    ann = service_at(acme, PRICED)
    with scripted_model([("Quinces", {}), grocer.BY_REGION, grocer.answer(grocer.NORTH)]) as model:
        ann.ask(grocer.UNREADABLE)
        with mock.patch.dict("os.environ", model.environment):
            ann.dispatcher.work(home)
    spans = {span.context.span_id: span for span in exporter.get_finished_spans()}
    [query] = [span for span in spans.values() if span.name == "tool query"]
    stage = spans[query.parent.span_id]
    assert stage.name.startswith("stage ")
    assert (spans[stage.parent.span_id].name, spans[stage.parent.span_id].attributes["milliner.status"]) == (
        "run",
        "answered",
    )
    exported = str([(span.name, dict(span.attributes), span.events) for span in spans.values()])
    assert not [
        word for word in ("Quinces", "North", "revenue", "region", "shop", "'ann'", "sales") if word in exported
    ]
