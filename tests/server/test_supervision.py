"""A server puts a model in place of pinned ones only once it has passed the gate that a sync would."""

import pytest

from milliner.errors import InvalidInput
from milliner.runs.requests import prepare
from milliner.runs.runner import Runner
from milliner.server.workers.supervision import authorise
from milliner.store.home import open_tenant
from tests.grocer import books, command, overlay

PINS = "model: {light: 'ollama:small', standard: 'ollama:small', frontier: 'ollama:small'}"


def authorise_with(model):
    with open_tenant() as tenant:
        authorise(tenant, Runner(tenant).admit(prepare(tenant, "total revenue", (), user="ada", model=model)))


def test_another_model_than_the_pinned_one_needs_approval(tmp_path):
    assert command("admin", "add-source", books(tmp_path)).code == 0
    assert command("admin", "token", "--user", "ada", "--role", "admin").code == 0
    authorise_with("ollama:other")
    overlay(tmp_path, {"agents/analyst.yaml": PINS})
    authorise_with("ollama:small")
    with pytest.raises(InvalidInput, match="not approved"):
        authorise_with("ollama:other")
    assert command("registry", "approve-model", "ollama:other").code == 2
    assert command("registry", "approve-model", "ollama:other", "--override", "An outage", "--by", "ann").code == 0
    authorise_with("ollama:other")
