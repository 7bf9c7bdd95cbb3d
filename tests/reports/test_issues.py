import json
from pathlib import Path

import pytest

import milliner
from milliner.notes import texts
from milliner.reports.issues import changes_of
from tests.grocer import command, load, overlay
from tests.reports.shop import MONTHS, build, pack_of, revenue, shop

MAY_NORTH = revenue(MONTHS[-2], "North")


@pytest.fixture(autouse=True)
def short_pack(tmp_path):
    audiences = "audiences: {board: {sections: [kpis, breakdown, changes]}}\n"
    overlay(tmp_path, {"skills/pack/sections.yaml": audiences + "sections: {kpis: {metrics: [lead], against: [plan]}}"})


def corrected(data):
    sales = data / "sales.csv"
    sales.write_text(sales.read_text().replace(f"2025-05-01,North,{MAY_NORTH},", f"2025-05-01,North,{MAY_NORTH + 70},"))


def changes(outcome):
    return {line.members: line.amounts for line in changes_of(load(outcome.run_id)).lines}


def test_a_draft_is_issued_by_a_named_person_and_kept_as_it_was(tmp_path):
    data = shop(tmp_path)
    draft = build(tmp_path, data, name="draft.html", period="2025-05", company="Acme")
    assert 'class="status">Draft<' in Path(draft.file).read_text()
    assert milliner.issue(draft.run_id, by=" ").status == "invalid_input"

    issued = milliner.issue(draft.run_id, by="Ada Byron")
    content = Path(issued.file).read_bytes()
    corrected(data)
    command("packs", "export", draft.run_id, "--out", tmp_path / "again.html")

    assert issued.file == str(tmp_path / "acme-management-pack-2025-05-issue-1.html")
    assert b"Issue 1, issued by Ada Byron on " in content and b"Draft" not in content
    assert (tmp_path / "again.html").read_bytes() == content
    assert "already issued by Ada Byron" in milliner.issue(draft.run_id, by="Bo").text


@pytest.mark.parametrize(("period", "number"), [("2025-05", 2), ("2025-06", 1)])
def test_a_reissue_or_the_next_months_pack_lists_what_has_changed(tmp_path, period, number):
    data = shop(tmp_path)
    milliner.issue(build(tmp_path, data, period="2025-05").run_id, by="Ada")
    corrected(data)

    draft = build(tmp_path, data, period=period)

    assert changes(draft)["Revenue, North", "May 2025"] == (MAY_NORTH, MAY_NORTH + 70, 70)
    assert not [name for name, _ in changes(draft) if "South" in name]
    assert "Changes" in [tab.title for tab in pack_of(draft).tabs]
    assert any("have changed since issue 1 for May 2025" in text for text in texts(draft.notes, "warning"))
    issued = json.loads(command("packs", "issue", draft.run_id, "--by", "Bo", "--json").out)
    assert issued["file"].endswith(f"-issue-{number}.xlsx")


def test_another_companys_issue_is_not_compared_and_a_stale_draft_is_not_issued(tmp_path):
    data = shop(tmp_path)
    stale, first = (build(tmp_path, data, company="Acme") for _ in range(2))
    milliner.issue(first.run_id, by="Ada")

    assert changes(build(tmp_path, data, company="ACME")) == {}
    assert changes_of(load(build(tmp_path, data, company="Other").run_id)) is None
    assert "after this draft was built" in milliner.issue(stale.run_id, by="Bo").text


def test_a_figure_that_disagrees_stops_the_issue_until_it_is_accepted(tmp_path):
    (tmp_path / "notes.md").write_text("# Summary\nRevenue was 9,999.")
    draft = build(tmp_path, name="pack.html", commentary=tmp_path / "notes.md")

    refused, accepted = (milliner.issue(draft.run_id, by="Ada", accept=accept) for accept in (False, True))

    assert refused.status == "invalid_input" and "says 9,999, but the books have 5,425" in refused.text
    assert "Ada issued it as written." in Path(accepted.file).read_text()


def test_nothing_is_issued_if_its_file_cannot_be_written(tmp_path):
    draft = build(tmp_path)

    assert milliner.issue(draft.run_id, by="Ada", out=tmp_path / "nowhere" / "pack.xlsx").status == "invalid_input"
    assert "No pack has been issued" in command("packs", "list").out
