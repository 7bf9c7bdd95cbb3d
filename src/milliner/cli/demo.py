"""demo."""

from datetime import date
from pathlib import Path
from typing import Annotated

import typer

from milliner.cli import options as o
from milliner.cli.reporting import open_desk, report
from milliner.errors import InvalidInput
from milliner.store.home import DEFAULT_TENANT
from milliner.workflows.requests import prepare

app = typer.Typer()
QUESTION = "Why did gross margin drop last quarter?"
MARKER = ".milliner-demo"


@app.command()
def demo(
    folder: Annotated[Path, typer.Option(help="Where to write the company's files.")] = Path("milliner-demo"),
    today: o.Today = None,
    seed: Annotated[int, typer.Option(help="Another number gives another company.")] = 0,
    model: o.Model = None,
    as_json: o.AsJson = False,
) -> int:
    """Invent a company, and ask why its gross margin dropped."""
    from milliner.cli.screen import say, text
    from milliner.demo.company import write_company

    today = today or date.today()
    try:
        _claim(folder)
        company = write_company(folder / "data", today, seed)
    except OSError as error:
        raise InvalidInput(f"Cannot write to {folder}: {error.strerror}. Pass another with --folder.") from error
    if not as_json:
        say(f"{company.name} is an invented company. Its files are in {company.folder}.", "")
        say(text(f'$ milliner ask "{QUESTION}" --data {company.folder}', "bold"), "")
    with open_desk(DEFAULT_TENANT) as desk:
        run = desk.start(prepare(desk.tenant, QUESTION, company.folder, today=today, model=model))
    return report(run, as_json)


def _claim(folder: Path) -> None:
    """The demo writes over its own files only."""
    folder.mkdir(parents=True, exist_ok=True)
    if any(folder.iterdir()) and not (folder / MARKER).exists():
        raise InvalidInput(f"{folder} holds other files. Pass an empty or new folder with --folder.")
    (folder / MARKER).touch()
