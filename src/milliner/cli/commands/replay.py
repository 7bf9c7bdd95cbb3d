"""runs replay, blame, verify and case."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from milliner.agent.state import load_run
from milliner.cli import options as o
from milliner.cli.output.results import report
from milliner.errors import InvalidInput, MillinerError
from milliner.runs.results import Outcome
from milliner.store.home import DEFAULT_TENANT, open_tenant
from milliner.store.journal import Journal

app = typer.Typer()
TrialOverlay = Annotated[
    Path | None, typer.Option(metavar="FOLDER", help="Definitions to try, in place of those last synced.")
]


@app.command()
def replay(
    run_id: o.RunId,
    regression: Annotated[
        bool, typer.Option("--regression", help="Use today's definitions and data, and stop at the first difference.")
    ] = False,
    overlay: TrialOverlay = None,
    catalog: o.Catalog = None,
    tenant: o.TenantName = DEFAULT_TENANT,
    as_json: o.AsJson = False,
) -> int:
    """Rebuild an answer from its journal alone, with no source and no model."""
    from milliner.evals.replay import rebuild

    if regression or overlay:
        return _regress(run_id, overlay, catalog, tenant, as_json)
    with open_tenant(tenant) as opened:
        rebuilt = rebuild(load_run(Journal(opened), run_id), opened)
    code = report(rebuilt.run, as_json)
    reworded = " This release words them differently." * bool(rebuilt.reworded)
    print(
        f"Rebuilt from the journal alone. Figures that match the record: {rebuilt.figures}.{reworded}", file=sys.stderr
    )
    return code


def _regress(run_id: str, overlay: Path | None, catalog: Path | None, tenant: str, as_json: bool) -> int:
    from milliner.cli.output.console import say
    from milliner.evals.regression import first_difference
    from milliner.evals.scratch_store import overlay_of

    with open_tenant(tenant) as opened:
        difference = first_difference(run_id, opened, overlay_of(opened, overlay), catalog)
    text = f"Run {run_id} differs. {difference}" if difference else f"Run {run_id} goes the same way today."
    if as_json:
        outcome = Outcome(run_id=run_id, status="failed" if difference else "answered", text=text)
        print(outcome.model_dump_json(ensure_ascii=True))
    else:
        say(text)
    return int(bool(difference))


@app.command(context_settings={"ignore_unknown_options": True})  # A figure may start with a minus sign.
def blame(
    run_id: o.RunId,
    figure: Annotated[str, typer.Argument(help="As it was shown, such as 31.2%, or unrounded.")],
    tenant: o.TenantName = DEFAULT_TENANT,
) -> None:
    """The steps, tools, skill versions and sources behind a figure."""
    from milliner.cli.output.console import say
    from milliner.evals.blame import blame as trace

    with open_tenant(tenant) as opened:
        say(*trace(load_run(Journal(opened), run_id), figure))


@app.command()
def verify(
    run_id: Annotated[str | None, typer.Argument(metavar="[RUN]", help="By default, every run.")] = None,
    export: Annotated[Path | None, typer.Option(metavar="FILE", help="Add each chain's head to a file.")] = None,
    against: Annotated[Path | None, typer.Option(metavar="FILE", help="Heads that were exported earlier.")] = None,
    tenant: o.TenantName = DEFAULT_TENANT,
) -> None:
    """Check that no event was edited, removed or reordered, nor any lost since an export."""
    from milliner.evals.chain_heads import append_heads, faults_of, head_of, losses_since, read_heads

    exported = [head for head in read_heads(against) if run_id in (None, head.run)] if against else []
    if against and not exported:
        raise InvalidInput(f"{against} holds no head of run {run_id}.")
    with open_tenant(tenant) as opened:
        run_ids = [run_id] if run_id else Journal(opened).run_ids()
        if faults := [*losses_since(exported, opened)] or [*faults_of(run_ids, opened)]:
            raise MillinerError(" ".join(dict.fromkeys(faults)))
        heads = [head_of(each, opened) for each in run_ids]
    if export:
        append_heads(heads, export)
    if run_id:
        print(f"Run {run_id} is intact: {heads[0].events} events, ending in {heads[0].head}.")
    else:
        print(f"Runs that are intact: all {len(heads)}.")
    if against:
        print(f"Nothing has been lost since the export to {against}.")


@app.command()
def case(run_id: o.RunId, tenant: o.TenantName = DEFAULT_TENANT) -> None:
    """Print an accepted run as one line for a file of cases."""
    from milliner.evals.cases import case_of
    from milliner.evals.scoring import Configuration, score
    from milliner.evals.scratch_store import overlay_of, scratch_home
    from milliner.runs.requests import tenant_sources

    with open_tenant(tenant) as opened:
        run = load_run(Journal(opened), run_id)
        made = case_of(run, opened)
        configuration = Configuration(overlay_of(opened), tuple(tenant_sources(opened).all().values()))
    print(made.model_dump_json(exclude_defaults=True, ensure_ascii=True))
    if run.admitted.models or configuration.pins_a_model:
        return
    with scratch_home() as home:
        tried = score(made, configuration, home, "case")
    if tried.mark != "right":
        print(f"Warning: with no thread or memory behind it, this case is {tried.mark}. Edit it.", file=sys.stderr)
