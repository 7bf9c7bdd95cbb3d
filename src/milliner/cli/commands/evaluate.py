"""eval."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from milliner.cli import options as o
from milliner.cli.commands.replay import TrialOverlay
from milliner.errors import InvalidInput
from milliner.runs.requests import tenant_sources
from milliner.runs.results import EXIT_CODES
from milliner.store.home import DEFAULT_TENANT, open_tenant

app = typer.Typer()


@app.command("eval")
def evaluate(
    cases: Annotated[Path, typer.Argument(metavar="CASES.jsonl", help="Questions with known answers, one a line.")],
    model: o.Model = None,
    tool_calls: o.ToolCalls = True,
    overlay: TrialOverlay = None,
    catalog: Annotated[Path | None, typer.Option(metavar="FILE", help="For cases that bring no catalog.")] = None,
    against: Annotated[Path | None, typer.Option(metavar="FILE", help="An earlier eval's --json, to compare.")] = None,
    judge: Annotated[str | None, typer.Option(metavar="ID", help="A model that marks the cases with a rubric.")] = None,
    labels: Annotated[Path | None, typer.Option(metavar="FILE", help="Your own marks, to measure the judge.")] = None,
    keep: Annotated[Path | None, typer.Option(metavar="FOLDER", help="Keep the runs, in a new store.")] = None,
    tenant: o.TenantName = DEFAULT_TENANT,
    as_json: o.AsJson = False,
) -> int:
    """Score questions with known answers. It exits 1 unless every case is right, and touches nobody's memory."""
    from milliner.cli.output.console import say
    from milliner.evals import evaluation
    from milliner.evals.cases import read_cases, read_lines
    from milliner.evals.judges import Label
    from milliner.evals.scoring import Configuration
    from milliner.evals.scratch_store import overlay_of

    if (judge or labels) and not (judge and labels and keep):
        raise InvalidInput("A judge is measured and journalled: pass --judge ID, --labels FILE and --keep FOLDER.")
    read = read_cases(cases)
    with open_tenant(tenant) as opened:
        sources = tuple(tenant_sources(opened).all().values())
        configuration = Configuration(overlay_of(opened, overlay), sources, model, tool_calls, catalog)
    result = evaluation.evaluate(
        read,
        configuration,
        keep=keep,
        judge=(judge, read_lines(labels, Label)) if judge and labels else None,
        against=evaluation.read_evaluation(against, read) if against else None,
        watch=lambda score: _tick(score.mark),
    )
    _tick("\n")
    if as_json:
        print(result.model_dump_json(ensure_ascii=True))
    else:
        say(*result.text.split("\n"), *result.gaps)
        say(*[f"See the first case with: MILLINER_HOME={keep} milliner runs list --tenant case-1"] * bool(keep))
    return EXIT_CODES[result.status]


def _tick(mark: str) -> None:
    if sys.stderr.isatty():
        print("." if mark == "right" else mark[0], end="", file=sys.stderr, flush=True)
