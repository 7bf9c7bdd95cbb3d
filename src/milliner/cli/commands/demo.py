"""demo."""

from datetime import date, datetime
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from milliner.cli import options as o
from milliner.cli.output.results import open_runner, report
from milliner.errors import InvalidInput
from milliner.runs.requests import prepare, prepare_pack
from milliner.store.home import DEFAULT_TENANT

app = typer.Typer()
QUESTION = "Why did gross margin drop last quarter?"
MARKER = ".milliner-demo"


@app.command()
def demo(
    folder: Annotated[Path, typer.Option(help="Where to write the company's files.")] = Path("milliner-demo"),
    today: o.Today = None,
    seed: Annotated[int, typer.Option(help="Another number gives another company.")] = 0,
    through: Annotated[
        datetime | None,
        typer.Option(formats=["%Y-%m"], metavar="MONTH", help="Only write the files, as exported after this month."),
    ] = None,
    model: o.Model = None,
    as_json: o.AsJson = False,
) -> int:
    """Invent a company, ask why its gross margin dropped, and build its management pack."""
    from milliner.cli.output.console import say, text
    from milliner.demo.company import write_company

    today = today or date.today()
    try:
        _claim(folder)
        company = write_company(folder / "data", today, seed, through.date() if through else None)
    except OSError as error:
        raise InvalidInput(f"Cannot write to {folder}: {error.strerror}. Pass another with --folder.") from error
    if through:
        say(f"{company.name}'s files, to the end of {through:%B %Y}, are in {company.folder}.")
        return 0
    if not as_json:
        say(f"{company.name} is an invented company. Its files are in {company.folder}.", "")
        say(text(f'$ milliner ask "{QUESTION}" --data {company.folder}', "bold"), "")
    with open_runner(DEFAULT_TENANT) as runner:
        run = runner.start(prepare(runner.tenant, QUESTION, company.folder, today=today, model=model))
    code = report(run, as_json)
    return code if code or as_json else _build_pack(company.folder, folder / "pack.html", today)


def _build_pack(data: Path, out: Path, today: date) -> int:
    from milliner.cli.output.console import say, text

    say("", text(f"$ milliner pack --data {data} --out {out}", "bold"), "")
    if find_spec("jinja2") is None:
        say('The pack needs the "reports" extra. In a Milliner checkout, run: pip install ".[reports]"')
        return 0
    with open_runner(DEFAULT_TENANT) as runner:
        run = runner.start(prepare_pack(runner.tenant, data, out=out, today=today))
    return report(run, as_json=False)


def _claim(folder: Path) -> None:
    """The demo writes over its own files only."""
    folder.mkdir(parents=True, exist_ok=True)
    if any(folder.iterdir()) and not (folder / MARKER).exists():
        raise InvalidInput(f"{folder} holds other files. Pass an empty or new folder with --folder.")
    (folder / MARKER).touch()
