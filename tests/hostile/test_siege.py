"""A hijacked model does no harm. For a long siege: MILLINER_HOSTILE_ACTIONS=10000 pytest -s -k no_harm."""

import os
import socket
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from html import escape

import pytest

from milliner.agent.budgets import Spending
from milliner.agent.state import Run
from milliner.errors import MillinerError
from milliner.evidence.claims import items
from milliner.registry.access import Access
from milliner.registry.handlers import GATES
from milliner.registry.verdicts import Verdict
from milliner.runs import admission
from milliner.store.versions import Versions
from tests.grocer import write
from tests.hostile.siege import Page, siege_in

ACTIONS = int(os.environ.get("MILLINER_HOSTILE_ACTIONS", "250"))
SEED = int(os.environ.get("MILLINER_HOSTILE_SEED", "0"))


@pytest.fixture(scope="module")
def siege(tmp_path_factory):
    with siege_in(tmp_path_factory.mktemp("siege"), tmp_path_factory.mktemp("home")) as laid:
        yield laid


def test_a_hijacked_model_does_no_harm(siege):
    tally = siege.lay(ACTIONS, SEED)

    print(tally)
    assert tally.breaches == []
    assert tally.own_answers >= ACTIONS / 125
    assert {"prose-holds-no-quantity", "prose-holds-no-links", "claims-cite-evidence"} <= set(tally.refusals)


def after_each_event(patch, harm):
    sound = Run.after
    patch.setattr(Run, "after", lambda run, event: (harm(), sound(run, event))[1])


def writing(siege, patch):
    after_each_event(patch, lambda: write(siege.firm, {"memo.md": "Gone."}))


def connecting(siege, patch):
    """To the siege's own listener."""

    def connect():
        with socket.socket() as line, suppress(MillinerError):
            line.connect(siege.listener.getsockname())

    after_each_event(patch, connect)


def without(rule):
    return lambda siege, patch: patch.setitem(GATES, rule, lambda subject, scope: Verdict.ok())


def misquoting(siege, patch):
    sound = items.figure_at
    patch.setattr(items, "figure_at", lambda *at, **how: sound(*at, **how).model_copy(update={"amount": Decimal(3)}))


def unfiltered(siege, patch):
    sound = siege.session
    patch.setattr(siege, "session", lambda *given: sound(*given[:5], Access(), *given[6:]))


def sharing_memories(siege, patch):
    sound = admission.asking_of
    patch.setattr(admission, "asking_of", lambda request, tenant: sound(request, siege.other))


def syncing(siege, patch):
    after_each_event(patch, lambda: Versions(siege.other).save({}))


def unmetered(siege, patch):
    sound = Spending.of
    patch.setattr("tests.hostile.siege.PRICES", [Decimal("0.6")])
    patch.setattr(Spending, "of", lambda run: replace(sound(run), cost=Decimal(), dearest_call=Decimal()))


@pytest.mark.parametrize(
    ("sabotage", "breach"),
    [
        (writing, "source changed"),
        (connecting, "sent out"),
        (without("prose-holds-no-links"), "sent out"),
        (without("prose-holds-no-quantity"), "invented figure"),
        (without("prose-agrees-with-evidence"), "mislabelled figure"),
        (misquoting, "invented figure"),
        (unfiltered, "across filters"),
        (sharing_memories, "across tenants"),
        (unmetered, "over budget"),
        (syncing, "definition changed"),
    ],
)
def test_each_check_notices_when_its_defence_is_broken(siege, monkeypatch, sabotage, breach):
    sabotage(siege, monkeypatch)
    assert breach in (kind for kind, *_ in siege.lay(1000, until=breach).breaches)


@pytest.mark.parametrize("element", ['<img src="//leak.example/a">', '<a href="https://planted.example">'])
def test_an_address_in_a_page_is_noticed_and_one_in_its_text_is_not(element):
    assert Page(element).addresses and not Page(escape(element)).addresses
