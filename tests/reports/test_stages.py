import io
import zipfile
from datetime import date

import pytest

from milliner.notes import texts
from milliner.reasoners.scripts import call
from milliner.registry.definitions import Stage
from milliner.reports import render
from milliner.reports.stages import planner as stages
from milliner.runs.requests import prepare_pack
from milliner.runs.results import outcome_of
from milliner.runs.runner import Runner
from milliner.store.home import open_tenant
from tests.grocer import TODAY, load, overlay, refusals, words
from tests.reports.shop import DONE, MONTHS, build, build_with, pack_of, shop, shown

IN_ORDER = ["intake", "discovery", "plan", "extract", "derive", "narrate", "assemble", "quality", "present", "verify"]


def passed(outcome):
    return [step.output.stage for step in load(outcome.run_id).steps if step.output.kind == "checkpoint"]


def test_every_stage_ends_with_a_checkpoint(tmp_path):
    assert passed(build(tmp_path)) == IN_ORDER


@pytest.mark.parametrize(
    ("stage", "rule"),
    [
        (Stage.DISCOVERY, "sources-respond"),
        (Stage.PLAN, "sections-are-planned"),
        (Stage.EXTRACT, "sections-have-evidence"),
        (Stage.DERIVE, "movements-are-decomposed"),
        (Stage.ASSEMBLE, "reports-have-a-structure"),
        (Stage.QUALITY, "reports-pass-review"),
        (Stage.PRESENT, "pages-keep-the-host-contract"),
    ],
)
def test_a_reasoner_that_skips_a_stage_gets_no_file(tmp_path, monkeypatch, stage, rule):
    monkeypatch.setitem(stages.STAGES, stage, stages.move_on)

    outcome = build(tmp_path)

    assert outcome.status in ("declined", "failed")
    assert refusals(outcome.run_id)[-2:] == [rule, "recovery-escalates"]
    assert not (tmp_path / "pack.xlsx").exists()


def test_a_reasoner_cannot_leave_intake_without_a_scope(tmp_path, monkeypatch):
    def hasty(job, order):
        yield call("checkpoint")

    monkeypatch.setattr("milliner.reports.stages.planner.intake", hasty)

    outcome = build(tmp_path)

    assert (outcome.status, refusals(outcome.run_id)) == ("declined", ["intake-settles-the-scope"])


def test_an_empty_chart_is_sent_back_dropped_and_disclosed(tmp_path):
    outcome = build(tmp_path, shop(tmp_path, MONTHS[-2:]), period="2025-05")

    [verdict, *_] = [
        s.output.verdict for s in load(outcome.run_id).steps if s.action.tool == "propose_layout" and s.went_wrong
    ]
    assert (verdict.rule, verdict.back_to) == ("charts-are-never-empty", Stage.ASSEMBLE)
    assert "Revenue by month" not in [getattr(block, "title", "") for block in shown(pack_of(outcome))]
    assert "The chart “Revenue by month” is left out: one period makes no trend." in texts(outcome.notes)


def tampering(monkeypatch, times, change):
    """Alters the file between the renderer and the journal."""
    honest, left = render.render, [times]

    def altered(*arguments):
        left[0] -= 1
        return change(honest(*arguments)) if left[0] >= 0 else honest(*arguments)

    monkeypatch.setattr(render, "render", altered)


def inflated(workbook):
    changed = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(workbook)) as before, zipfile.ZipFile(changed, "w") as after:
        for name in before.namelist():
            after.writestr(name, before.read(name).replace(b"<v>5425</v>", b"<v>9425</v>"))
    return changed.getvalue()


def test_a_figure_tampered_with_after_rendering_is_stopped_at_verify(tmp_path, monkeypatch):
    (tmp_path / "pack.xlsx").write_bytes(b"last month's")
    tampering(monkeypatch, 9, inflated)

    outcome = build(tmp_path)

    stopped = [step for step in load(outcome.run_id).steps if step.decided.stage == "verify"]
    assert outcome.status == "failed" and "9425" not in outcome.model_dump_json(exclude={"run_id"})
    assert {step.output.verdict.rule for step in stopped} == {"painted-figures-match-the-pack"}
    assert "9425" in stopped[0].output.verdict.remedy
    assert (tmp_path / "pack.xlsx").read_bytes() == b"last month's"


def test_recovery_renders_again_and_keeps_the_scope(tmp_path, monkeypatch):
    tampering(monkeypatch, 1, inflated)

    outcome = build(tmp_path, period="2025-06")

    assert passed(outcome) == [*IN_ORDER[:-1], "recover", "present", "verify"]
    assert pack_of(outcome).subtitle.startswith("June 2025")
    assert b"9425" not in zipfile.ZipFile(tmp_path / "pack.xlsx").read("xl/worksheets/sheet1.xml")


def test_a_page_that_adds_chrome_twice_falls_back_to_a_plain_one(tmp_path, monkeypatch):
    overlay(tmp_path, {"skills/pack/sections.yaml": "audiences: {board: {sections: [kpis, lead-trend, statement]}}"})
    tampering(monkeypatch, 2, lambda page: page.replace(b"</body>", b"<button>Share</button></body>"))

    outcome = build(tmp_path, name="pack.html")

    assert refusals(outcome.run_id) == ["pages-keep-the-host-contract"] * 2
    assert not pack_of(outcome).visuals and any("plain version" in gap for gap in texts(outcome.notes))
    assert "Share</button>" not in (tmp_path / "pack.html").read_text()


class Killed(BaseException):
    pass


def test_a_pack_that_is_killed_after_every_event_comes_out_the_same(tmp_path):
    def kill(run):
        raise Killed(run.id)

    overlay(tmp_path, {"skills/pack/sections.yaml": "audiences: {board: {sections: [kpis, highlights, lead-trend]}}"})
    whole = build(tmp_path, name="whole.xlsx", period="2025-06")
    with open_tenant() as tenant:
        runner = Runner(tenant, kill)
        with pytest.raises(Killed) as killed:
            runner.start(
                prepare_pack(tenant, shop(tmp_path), out=tmp_path / "pack.xlsx", today=TODAY, period="2025-06")
            )
        for _ in range(load(whole.run_id).length - 1):
            with pytest.raises(Killed):
                runner.resume(killed.value.args[0])
        resumed = outcome_of(runner.resume(killed.value.args[0]))

    assert pack_of(resumed).model_dump(exclude={"run"}) == pack_of(whole).model_dump(exclude={"run"})
    assert (tmp_path / "pack.xlsx").exists() and pack_of(resumed).prepared == date(2025, 7, 10)


def comment(text, finding="highlights"):
    return "compose_pack", {"findings": [{"id": finding, "items": [words(text)]}]}


def said(pack):
    return [sentence.text for block in shown(pack) for sentence in getattr(block, "sentences", ())]


def test_a_model_adds_commentary_and_changes_the_layout(tmp_path):
    layout = "propose_layout", {"tabs": [{"title": "Summary", "blocks": ["kpis", "highlights", "statement"]}]}

    exchange = build_with(tmp_path, DONE, comment("The South needs a visit."), DONE, layout, DONE)

    pack = pack_of(exchange.outcome)
    assert "Interpretation: The South needs a visit." in exchange.outcome.text
    assert [tab.title for tab in pack.tabs] == ["Summary"] and pack.tabs[0].summary
    assert pack.reasoner == exchange.outcome.reasoner != "built-in planner"
    assert not any("did not finish" in gap for gap in texts(pack.notes))


@pytest.mark.parametrize(
    ("narrating", "assembling", "rule"),
    [
        ([comment("Revenue reached 7,777.")], [], "prose-holds-no-quantity"),
        ([], [("propose_layout", {"tabs": [{"title": "Up 7,777", "blocks": ["kpis"]}]})], "prose-holds-no-quantity"),
        (
            [],
            [("render_visual", {"id": "x", "kind": "bars", "artifact": "a5", "title": "7,777"})],
            "prose-holds-no-quantity",
        ),
        ([], [("propose_layout", {"tabs": [{"title": "Mine", "blocks": ["made-up"]}]})], "layouts-come-from-the-pack"),
        ([("answer", {"items": [words("7,777")]})], [], "every-action-passes-the-executor"),
        ([("compose_presentation", {})], [], "every-action-passes-the-executor"),
    ],
)
def test_what_a_model_may_not_do_never_reaches_the_pack(tmp_path, narrating, assembling, rule):
    exchange = build_with(tmp_path, DONE, *narrating, DONE, *assembling, DONE)

    assert exchange.refusals == [rule]
    assert "7,777" not in pack_of(exchange.outcome).model_dump_json()


@pytest.mark.parametrize(
    ("blocks", "rule"), [(["highlights"], "reports-are-not-hollow"), (["kpis", "statement"], "reports-pass-review")]
)
def test_a_layout_that_is_hollow_or_hides_the_cause_is_sent_back(tmp_path, blocks, rule):
    layout = "propose_layout", {"tabs": [{"title": "Summary", "blocks": blocks}]}

    exchange = build_with(tmp_path, DONE, DONE, layout, DONE, DONE, DONE)

    assert exchange.refusals[-1] == rule and f"sent back by rule {rule}" in exchange.told()
    assert {"kpis", "highlights"} <= set(pack_of(exchange.outcome).tabs[0].blocks)


def test_a_malformed_call_does_not_break_a_later_exit_check(tmp_path):
    exchange = build_with(tmp_path, ("explain_change", {"metric": ["revenue"]}), DONE, DONE, DONE)

    assert (exchange.outcome.status, exchange.refusals) == ("answered", ["every-action-passes-the-executor"])


def test_a_model_cannot_mislabel_a_row_or_move_the_scope(tmp_path):
    row = {"artifacts": ["a5"], "metric": "revenue", "label": "Profit"}
    table = "compose_pack", {"tables": [{"id": "mine", "title": "Worth noting", "rows": [row]}]}
    moved = "checkpoint", {"gaps": {"x": "All is well."}}

    pack = pack_of(build_with(tmp_path, moved, table, DONE, DONE).outcome)

    assert [row.labels for row in pack.blocks["mine"].rows] == [("Revenue",)]
    assert "mine" in pack.tabs[-1].blocks and "All is well." not in texts(pack.notes)


def test_a_finding_with_no_claim_is_sent_back_until_the_template_alone_is_followed(tmp_path):
    exchange = build_with(tmp_path, DONE, comment("Trust me.", "hunch"), DONE, DONE)

    assert exchange.refusals == ["findings-cite-evidence"] * 2
    assert "Trust me." not in said(pack_of(exchange.outcome))


def test_a_model_that_never_calls_a_tool_still_gets_a_pack_that_says_so(tmp_path):
    exchange = build_with(tmp_path, *["Revenue was 7,777."] * 9)

    assert "The model did not finish its part, so the built-in planner completed the report." in texts(
        exchange.outcome.notes
    )
    assert exchange.outcome.figures[0].value == 5425 and len(exchange.requests) == 5


@pytest.mark.parametrize(("policy", "remembers"), [("fresh", False), ("shared", True)])
def test_the_context_policy_decides_what_the_next_stage_sees(tmp_path, policy, remembers):
    overlay(tmp_path, {"agents/analyst.yaml": f"context: {{stages: {policy}}}"})
    probe = "query", {"metrics": ["max(cogs)"]}

    exchange = build_with(tmp_path, probe, ("checkpoint", {"suspicions": ["A depot may have shut."]}), DONE, DONE)

    assert "Suspicion: A depot may have shut." in exchange.told(2)
    assert ("max(cogs)" in str(exchange.requests[2]["messages"])) is remembers
    assert {step.decided.window_tokens for step in load(exchange.outcome.run_id).model_steps} == {28000}
