"""runs list, show and resume."""

from typing import Annotated

import typer

from milliner.agent.state import load_run
from milliner.cli import options as o
from milliner.cli.output.results import open_runner, report
from milliner.errors import MillinerError
from milliner.store.home import DEFAULT_TENANT, open_tenant
from milliner.store.journal import Erased, Journal

app = typer.Typer(help="Inspect the journal.")
LONGEST_QUESTION = 80


@app.command("list")
def list_runs(
    limit: Annotated[int, typer.Option(min=1)] = 20,
    tenant: o.TenantName = DEFAULT_TENANT,
) -> None:
    """The latest runs, newest first."""
    from milliner.cli.output.console import say, table

    with open_tenant(tenant) as opened:
        journal = Journal(opened)
        rows = [_row(journal, run_id) for run_id in journal.run_ids(limit)]
    say(table(["Run", "Started (UTC)", "Status", "Request"], rows) if rows else "There are no runs yet.")


@app.command()
def show(
    run_id: o.RunId,
    artifact: Annotated[str | None, typer.Argument(help="A citation, such as a2, to open with all its rows.")] = None,
    tenant: o.TenantName = DEFAULT_TENANT,
) -> None:
    """A run's timeline, and the rows and compiled query behind each citation."""
    from milliner.cli.output.timeline import show_artifact, show_timeline
    from milliner.workflows.tree import tree_of

    with open_tenant(tenant) as opened:
        run = load_run(Journal(opened), run_id)
        tree = tree_of(run, Journal(opened))
    if artifact:
        show_artifact(run, artifact)
    else:
        show_timeline(run, tree)


@app.command()
def resume(run_id: o.RunId, tenant: o.TenantName = DEFAULT_TENANT, as_json: o.AsJson = False) -> int:
    """Carry on with a run that was interrupted or that failed. A finished run prints its answer again."""
    with open_runner(tenant) as runner:
        run = runner.resume(run_id)
    return report(run, as_json)


def _row(journal: Journal, run_id: str) -> list[str]:
    try:
        run = load_run(journal, run_id)
    except MillinerError as error:
        return [run_id, "", "erased" if isinstance(error, Erased) else "damaged", ""]
    status = "unfinished" if run.status == "running" else run.status
    request = run.admitted.request
    words = " ".join(request.text.split())[:LONGEST_QUESTION]
    members = "".join(f"{value}, " for each in request.filters for value in each.values)
    place = f" ({members}part of {request.parent})" if request.parent else ""
    return [run_id, f"{run.admitted.at:%Y-%m-%d %H:%M}", "cancelled" if run.is_cancelled else status, words + place]
