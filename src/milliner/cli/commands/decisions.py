"""decisions list, set and undo."""

import json
from pathlib import Path
from typing import Annotated

import typer

from milliner.cli import options as o
from milliner.runs.requests import DEFAULT_USER
from milliner.store.home import DEFAULT_TENANT, open_tenant

app = typer.Typer(help="List, make and undo decisions about the data.")
By = Annotated[str, typer.Option("--user", metavar="NAME", help="Who is deciding.")]


@app.command("list")
def list_decisions(
    history: Annotated[bool, typer.Option("--history", help="Also those that were replaced or undone.")] = False,
    as_json: o.AsJson = False,
    tenant: o.TenantName = DEFAULT_TENANT,
) -> None:
    """The decisions in force."""
    from milliner.cli.output.console import say, table
    from milliner.datasets.decision_log import DecisionLog

    with open_tenant(tenant) as opened:
        entries = [entry for entry in DecisionLog(opened).history() if history or entry.status == "in force"]
    if as_json:
        listed = [entry.decision.model_dump(mode="json") | {"status": entry.status} for entry in entries]
        print(json.dumps({"decisions": listed}, ensure_ascii=False))
    elif not entries:
        print("Nothing has been decided. A reply to a question about the data is kept here.")
    else:
        rows = (
            [d.number, d.kind, d.subject, d.value, d.user or "everyone", d.by, f"{d.at:%Y-%m-%d}", entry.status]
            for entry, d in ((entry, entry.decision) for entry in entries)
        )
        say(table(["Number", "Kind", "Subject", "Value", "For", "By", "On", "Status"], rows))


@app.command("set")
def set_decision(
    kind: Annotated[str, typer.Argument(help="Such as dates, file or meaning.")],
    subject: Annotated[str, typer.Argument(help="What it is about, such as a file's name or sales.Date.")],
    value: str,
    folder: Annotated[str, typer.Option(metavar="PATH", help="Hold only for the files in this folder.")] = "",
    evidence: Annotated[str, typer.Option(help="As `milliner data` prints it. Hold until the file changes.")] = "",
    preview: Annotated[bool, typer.Option("--preview", help="Show the totals that would change, and stop.")] = False,
    data: o.Data = None,
    user: By = DEFAULT_USER,
    tenant: o.TenantName = DEFAULT_TENANT,
) -> None:
    """Settle something for every later run. `milliner data` shows what is in doubt."""
    from milliner.datasets.decision_kinds import check_decision
    from milliner.datasets.decision_log import DecisionLog
    from milliner.decisions import Decision

    folder = str(Path(folder).resolve()) if folder and "://" not in folder else folder
    decision = Decision(kind=kind, subject=subject, value=value, folder=folder, evidence=evidence)
    check_decision(decision)
    if preview:
        from milliner.cli.commands.data import opened_session
        from milliner.cli.output.data_summary import show_changes
        from milliner.runs.decisions import preview as changes_of

        with opened_session(data or [], tenant) as session:
            show_changes(changes_of(session, decision))
        return
    with open_tenant(tenant) as opened:
        stored = DecisionLog(opened).set(decision, by=user)
    print(f"Decision {stored.number} is in force. To take it back: milliner decisions undo {stored.number}")


@app.command()
def undo(number: int, user: By = DEFAULT_USER, tenant: o.TenantName = DEFAULT_TENANT) -> None:
    """Take a decision back. Any that it replaced holds again."""
    from milliner.datasets.decision_log import DecisionLog

    with open_tenant(tenant) as opened:
        undone = DecisionLog(opened).undo(number, by=user)
    print(f"Decision {number} is undone: {undone.kind} of {undone.subject} is no longer {undone.value}.")
