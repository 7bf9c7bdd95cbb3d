"""A team's own kind of report."""

from datetime import date, timedelta

import pytest

from milliner.notes import texts
from tests.grocer import ask, command, overlay, write
from tests.manual import blocks
from tests.reports.shop import amounts, pack_of

SKILL, SECTIONS = "skills/support-review/SKILL.md", "skills/support-review/sections.yaml"
EXAMPLE = {
    SKILL: blocks("reports.md", "markdown")[0],
    SECTIONS: blocks("reports.md", "yaml")[1],
    "agents/analyst.yaml": blocks("reports.md", "yaml")[2],
}


def test_the_manuals_weekly_review_of_support_tickets_is_weekly_and_says_nothing_of_finance(tmp_path):
    days = [date(2025, 7, 9) - timedelta(days) for days in range(150)]
    tickets = [(day, team) for day in days for team in ("Billing", "Billing", "Technical")[: 2 + day.day % 2]]
    rows = [f"T{n},{day},{team},{('High', 'Low')[n % 2]},{1 + n % 5}\n" for n, (day, team) in enumerate(tickets)]
    data = write(
        tmp_path / "desk", {"tickets.csv": "ticket_id,opened,team,priority,hours_to_resolve\n" + "".join(rows)}
    )
    overlay(tmp_path, EXAMPLE)

    outcome = ask("the weekly support review", data, out=tmp_path / "review.html")

    week = [team for day, team in tickets if date(2025, 6, 30) <= day <= date(2025, 7, 6)]
    assert (pack_of(outcome).subtitle, outcome.figures[0].value) == ("Week of 30 Jun 2025", len(week))
    assert amounts(outcome, "Number of tickets by team")["Technical"]["", "Actual"] == week.count("Technical")
    said = " ".join((outcome.text, *texts(outcome.notes), pack_of(outcome).status)).casefold()
    assert not [word for word in ("budget", "forecast", "year", "cash", "draft") if word in said]


@pytest.mark.parametrize(
    ("file", "old", "new", "fault"),
    [
        (SKILL, "seed: sections", "seed: planner", "never used"),
        (SKILL, " render_visual", "", "need render_visual"),
        (SKILL, "triggers:", "owner:", "Give it `triggers`"),
        (SECTIONS, "kind: trend", "kind: pie", "no such kind"),
        (SECTIONS, "grain: week", "grain: fortnight", "grain"),
        (SECTIONS, "kind: kpis", "kind: scorecard", "needs a `kpis` section"),
        (SECTIONS, ", by: [team, priority]", "", "needs `by`"),
        ("agents/analyst.yaml", "support-review", "", "no agent has it"),
    ],
)
def test_a_report_that_could_not_run_is_refused_at_sync(tmp_path, file, old, new, fault):
    assert old in EXAMPLE[file]

    checked = command(
        "registry", "check", write(tmp_path / "overlay", EXAMPLE | {file: EXAMPLE[file].replace(old, new)})
    )

    assert checked.code == 2 and fault in checked.out
