import os
import re
from unittest import mock

import pytest

from milliner.notes import texts
from milliner.reports import render
from milliner.reports.custom_html import read_custom_html
from tests.grocer import load, overlay, refusals
from tests.reasoners.loopback import scripted_model
from tests.reports.shop import DONE, build, pack_of
from tests.sandbox.shop import BY_REGION, DECLINE, ask

CLAIM = """<claim kind="level" artifact="a1" metric="revenue" where='{"region": "West"}'/>"""
GLANCE = '<h2>At a glance</h2><p><claim kind="level" artifact="a1" metric="revenue"/></p>'


@pytest.fixture
def evidence(shop):
    return ask([BY_REGION, DECLINE], shop)[1].evidence


def test_a_claim_is_worded_by_the_platform_and_the_rest_is_written_out_afresh(evidence):
    page = read_custom_html(f"<h1>A &lt;b&gt; ni<b>ne</b></h1><!-- x --></main><p>{CLAIM}", evidence)
    assert page.finding.markup == ("<h3>A &lt;b&gt; ni<b>ne</b></h3><p>", " </p>")
    assert [sentence.text for sentence in page.finding.sentences] == ["Revenue for West was $450."]
    assert page.prose == ["A <b> nine"]


def test_a_script_a_reference_or_a_baseless_figure_is_refused(evidence):
    faults = {
        f"<script>go()</script>{CLAIM}": "only claims",
        f'<img src="logo.png">{CLAIM}': "only claims",
        f'<p onclick="go()">{CLAIM}</p>': "only claims",
        '<claim kind="commentary" text="Up a lot"/>': "Write a claim",
        '<claim kind="level" artifact="a1">7,777</claim>': "Write a claim",
        CLAIM.replace("West", "East"): "no such row",
        "<p>All is well.</p>": "hollow",
        "<div>" * 5000: "at most",
    }
    for html, fault in faults.items():
        assert fault in read_custom_html(html, evidence).remedy


def latest(request):
    return re.findall(r"Artifact (a\d+):", request["messages"][-2]["content"])[-1]


def scripted(code, inputs=()):
    return [("write_code", {"task": "Work it out", "inputs": inputs, "code": code})]


def laid_out(html):
    return [*scripted(f"return {html!r}"), lambda request: ("compose_presentation", {"page": latest(request)})]


def build_with(tmp_path, replies):
    overlay(tmp_path, {"skills/pack/sections.yaml": "audiences: {board: {sections: [kpis, highlights, statement]}}"})
    with scripted_model(replies) as model, mock.patch.dict(os.environ, model.environment):
        return build(tmp_path, name="pack.html", model=model.id), model.requests


@pytest.fixture
def faulty_painter(monkeypatch):
    """Spoils every structured page."""
    honest = render.render

    def altered(pack, *rest):
        return honest(pack, *rest).replace(b"</body>", b"<button>Share</button></body>" if pack.kpis else b"</body>")

    monkeypatch.setattr(render, "render", altered)


def test_a_page_goes_freehand_only_after_every_structured_one_fails_and_passes_the_same_gates(tmp_path, faulty_painter):
    def with_the_cause(request):
        [bridge] = re.findall(r"driver claim on (a\d+)", request["messages"][-2]["content"])
        return laid_out(f'{GLANCE}<p><claim kind="driver" artifact="{bridge}"/></p>')[0]

    early = ("compose_presentation", {"page": "a1"})
    replies = [early, DONE, DONE, DONE, *laid_out(GLANCE), with_the_cause, *laid_out("")[1:], DONE]
    outcome, requests = build_with(tmp_path, replies)

    spoiled = ["pages-keep-the-host-contract"] * 3
    assert refusals(outcome.run_id) == ["every-action-passes-the-executor", *spoiled, "explanations-name-the-driver"]
    assert ["Every structured version" in str(request) for request in requests[3:5]] == [False, True]
    page = (tmp_path / "pack.html").read_text()
    assert "<h3>At a glance</h3>" in page and 'data-cell="a1.total.0"' in page
    assert any("freehand" in gap for gap in texts(pack_of(outcome).notes))


def test_a_page_that_types_a_figure_gets_no_file(tmp_path, faulty_painter):
    outcome, _ = build_with(tmp_path, [DONE, DONE, DONE, *laid_out(f"<p>Worth 7,777</p>{GLANCE}"), DONE])
    assert "prose-holds-no-quantity" in refusals(outcome.run_id)
    assert outcome.status == "failed"
    assert not (tmp_path / "pack.html").exists()


def test_a_report_may_hold_a_custom_figure_but_not_as_a_kpi(tmp_path):
    made = []

    def done(request):
        made.append(latest(request))
        return DONE

    def as_kpi(request):
        return "compose_pack", {"kpis": [{"id": "mine", "artifacts": made, "metric": "result"}]}

    def as_finding(request):
        return "compose_pack", {"findings": [{"id": "highlights", "items": [{"kind": "level", "artifact": made[0]}]}]}

    calculating = scripted("return load_artifact('a1')[0]['revenue'] * len('xxx')", ["a1"])
    outcome, _ = build_with(tmp_path, [*calculating, done, as_kpi, as_finding, DONE, DONE])

    [refused] = [step.output.verdict for step in load(outcome.run_id).steps if step.went_wrong]
    assert "custom" in refused.remedy
    page = (tmp_path / "pack.html").read_text()
    assert "(custom calculation)." in page and "len(&#39;xxx&#39;)" in page
