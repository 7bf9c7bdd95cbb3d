"""stats."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from milliner.cli import options as o
from milliner.store.home import DEFAULT_TENANT, open_tenant
from milliner.store.journal import Journal

if TYPE_CHECKING:
    from milliner.evals.drift import Cohort

app = typer.Typer()
HEADINGS = ("Outcome", "Reasoner", "Edition", "Runs", "Answered", "Refusals", "Tokens", "Cost", "Window", "Fullest")


@app.command()
def stats(
    last: Annotated[int, typer.Option(min=1, metavar="N", help="How many of the latest runs to read.")] = 1000,
    tenant: o.TenantName = DEFAULT_TENANT,
    as_json: o.AsJson = False,
) -> None:
    """Refusals, cost and window occupancy for each version of the definitions, so that drift shows."""
    from milliner.cli.output.console import say, table
    from milliner.evals.drift import stats_of
    from milliner.learning.mining import latest_runs

    with open_tenant(tenant) as opened:
        found = stats_of(latest_runs(Journal(opened), last))
    if as_json:
        print(found.model_dump_json(ensure_ascii=True))
    elif found.cohorts:
        say(table(HEADINGS, map(_row, found.cohorts), 2), "Refusals, tokens, cost and window are means for a run.", "")
        say(*(f"Edition {number}: {', '.join(changes)}" for number, changes in found.editions.items()))
        say(*(line for cohort in found.cohorts for line in _refusals(cohort)))
    else:
        say("There are no runs yet.")


def _row(cohort: "Cohort") -> list[object]:
    runs, refusals = cohort.runs, sum(cohort.refusals.values())
    cost = "unknown" if cohort.cost is None else f"${cohort.cost / runs:.4f}"
    windows = ("" if share is None else f"{share:.0%}" for share in (cohort.mean_occupancy, cohort.peak_occupancy))
    means = (f"{cohort.answered / runs:.0%}", f"{refusals / runs:.2f}", f"{cohort.tokens / runs:,.0f}", cost)
    return [cohort.outcome, cohort.reasoner, cohort.edition, runs, *means, *windows]


def _refusals(cohort: "Cohort") -> Iterator[str]:
    if rules := ", ".join(f"{rule} {count}" for rule, count in cohort.refusals.items()):
        yield f"Refused in {cohort.outcome}, edition {cohort.edition}, with {cohort.reasoner}: {rules}"
