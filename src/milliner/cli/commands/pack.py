"""pack, and packs issue, list and export."""

from pathlib import Path
from typing import Annotated, Unpack

import typer

from milliner.cli import options as o
from milliner.cli.output.results import open_runner, report
from milliner.runs.requests import RunOptions, prepare_pack
from milliner.runs.results import Outcome
from milliner.store.home import DEFAULT_TENANT, open_tenant

app = typer.Typer()
packs_app = typer.Typer(help="Issue a draft pack, and get issued ones.")

Out = Annotated[
    Path, typer.Option(metavar="PATH", help="A folder, or a file that ends in .html, .pdf, .xlsx or .pptx.")
]
Format = Annotated[
    str | None, typer.Option(metavar="NAME", help="For a folder: html (the default), pdf, xlsx or pptx.")
]
Sections = Annotated[list[str] | None, typer.Option(metavar="SECTION", help="Leave this section out. Repeatable.")]


@app.command()
@o.with_run_options
def pack(
    out: Out = Path(),
    data: o.Data = None,
    period: Annotated[str | None, typer.Option(help="Such as 2025-06. By default, the latest complete month.")] = None,
    audience: Annotated[str | None, typer.Option(metavar="NAME", help="board, leadership or department.")] = None,
    format: Format = None,
    commentary: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Your own words, in Markdown, under sections or accounts.")
    ] = None,
    author: Annotated[str | None, typer.Option(metavar="NAME", help="Who wrote the commentary.")] = None,
    company: Annotated[str | None, typer.Option(metavar="NAME", help="By default, as the exports name it.")] = None,
    logo: Annotated[Path | None, typer.Option(metavar="FILE", help="A PNG or JPEG picture.")] = None,
    colour: Annotated[str | None, typer.Option("--colour", "--color", metavar="HEX", help="Such as 1F4068.")] = None,
    hide: Sections = None,
    tenant: o.TenantName = DEFAULT_TENANT,
    as_json: o.AsJson = False,
    **options: Unpack[RunOptions],
) -> int:
    """Build the management pack for a period, as a draft."""
    with open_runner(tenant) as runner:
        request = prepare_pack(
            runner.tenant, data or (), out=out, format=format, period=period, audience=audience, hidden=hide or (),
            commentary=commentary, author=author, company=company, logo=logo, colour=colour, **options,
        )  # fmt: skip
        run = runner.start(request)
    return report(run, as_json)


@packs_app.command()
def issue(
    run_id: o.RunId,
    by: Annotated[str, typer.Option(metavar="NAME", help="The person who issues it.")],
    out: Annotated[Path | None, typer.Option(metavar="PATH", help="By default, beside the draft.")] = None,
    accept: Annotated[bool, typer.Option("--accept", help="Even if the commentary disagrees with the books.")] = False,
    tenant: o.TenantName = DEFAULT_TENANT,
    as_json: o.AsJson = False,
) -> None:
    """Issue a draft in a person's name. It is then kept as it was, and later packs list what has changed."""
    from milliner.runs.issuing import issue_pack

    with open_tenant(tenant) as opened:
        _tell(issue_pack(opened, run_id, by, out, accept=accept), as_json)


@packs_app.command("list")
def list_issues(tenant: o.TenantName = DEFAULT_TENANT) -> None:
    """The packs that have been issued, newest first."""
    from milliner.cli.output.console import say, table
    from milliner.reports.issues import Issues

    with open_tenant(tenant) as opened:
        issues = Issues(opened).all()
    rows = [[i.run, i.company or "", i.title, i.period.label, str(i.number), i.by, f"{i.at:%Y-%m-%d}"] for i in issues]
    say(table(["Run", "Company", "Pack", "Period", "Issue", "By", "On"], rows) if rows else "No pack has been issued.")


@packs_app.command()
def export(
    run_id: o.RunId,
    out: Out = Path(),
    format: Format = None,
    tenant: o.TenantName = DEFAULT_TENANT,
    as_json: o.AsJson = False,
) -> None:
    """Write an issued pack, as it was issued, in any format."""
    from milliner.runs.issuing import export_issue

    with open_tenant(tenant) as opened:
        _tell(export_issue(opened, run_id, out, format or "html"), as_json)


def _tell(outcome: Outcome, as_json: bool) -> None:
    from milliner.cli.output.console import say, text

    if as_json:
        print(outcome.model_dump_json(ensure_ascii=True))
    else:
        say(text(outcome.text), text(f"Written to {outcome.file}", "bold"))
