"""ask, reply and chat."""

import secrets
from typing import Annotated, Unpack

import typer

from milliner.agent.state import Run
from milliner.cli import options as o
from milliner.cli.completion import complete_with_tab
from milliner.cli.output.results import open_runner, report, report_failure
from milliner.errors import MillinerError
from milliner.runs.requests import RunOptions, prepare
from milliner.store.home import DEFAULT_TENANT

app = typer.Typer()
FAREWELLS = ("exit", "quit")


@app.command()
@o.with_run_options
def ask(
    question: str,
    data: o.Data = None,
    out: Annotated[str | None, typer.Option(metavar="FILE", help="Also write .html, .pdf, .xlsx or .pptx.")] = None,
    thread: o.Thread = None,
    tenant: o.TenantName = DEFAULT_TENANT,
    as_json: o.AsJson = False,
    **options: Unpack[RunOptions],
) -> int:
    """Answer a question from the data, with a citation for every figure."""
    with open_runner(tenant) as runner:
        run = runner.start(prepare(runner.tenant, question, data or (), thread=thread, out=out, **options))
    return report(run, as_json)


@app.command()
def reply(
    run_id: o.RunId,
    answer: Annotated[str, typer.Argument(help="An option, its number, or your own words.")],
    tenant: o.TenantName = DEFAULT_TENANT,
    as_json: o.AsJson = False,
) -> int:
    """Answer the question that a run paused on."""
    with open_runner(tenant) as runner:
        run = runner.reply(run_id, answer)
    return report(run, as_json)


@app.command()
@o.with_run_options
def chat(
    data: o.Data = None,
    thread: o.Thread = None,
    tenant: o.TenantName = DEFAULT_TENANT,
    **options: Unpack[RunOptions],
) -> None:
    """Ask one question after another. An empty line skips a clarification; "exit" or Ctrl-D leaves.

    Tab completes a question, and "what can I ask?" offers some.
    """
    thread = thread or secrets.token_hex(6)
    run: Run | None = None
    complete_with_tab(data or (), tenant, options)
    while (line := _next_line()) is not None:
        paused, run = run if run and run.awaited else None, None
        if not line:
            continue
        try:
            with open_runner(tenant) as runner:
                request = prepare(runner.tenant, line, data or (), thread=thread, **options)
                run = runner.reply(paused.id, line) if paused else runner.start(request)
            report(run, as_json=False, in_chat=True)
        except MillinerError as error:
            report_failure(error, as_json=False)


def _next_line() -> str | None:
    try:
        line = input("\n> ").strip()
    except EOFError:
        return None
    return None if line.casefold() in FAREWELLS else line
