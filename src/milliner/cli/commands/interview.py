"""The questions of `init`. Each starts from what the data shows, and Enter accepts that."""

from collections.abc import Iterator

import typer

from milliner.cli.output.console import say, text
from milliner.errors import InvalidInput
from milliner.learning.onboarding import Answers, checked, starter_names, suggested
from milliner.semantic.catalog import Catalog

MOST_METRICS = 10


def interview(catalog: Catalog) -> Answers | None:
    """None if the draft is turned down."""
    labels = ", ".join([metric.label for metric in catalog.metrics.values()][:MOST_METRICS])
    say(f"The data has {labels or 'no metrics'}.", "")
    while True:
        try:
            answers = checked(_replies(catalog), catalog, "Your answers")
            break
        except InvalidInput as error:
            say(str(error), "")
    say(
        "",
        text("The organisation's page", "bold"),
        answers.page,
        f"Starter packs: {', '.join(answers.starters) or 'none'}",
    )
    return answers if typer.confirm("Keep this?", default=True) else None


def _replies(catalog: Catalog) -> dict[str, object]:
    hint = suggested(catalog)
    terms = [line.partition("=") for line in _lines("A word of your own, as in GSV = revenue")]
    month = typer.prompt("Your fiscal year starts in month number", catalog.calendar.year_starts, type=int)
    return {
        "terms": {say.strip(): mean.strip() for say, _, mean in terms if mean.strip()},
        "calendar": {"year_starts": month},
        "audience": typer.prompt("Packs are usually for (board, leadership or department)", "board"),
        "instructions": list(_lines("A reporting habit, as in: compare with budget first")),
        "sensitive": _names("Columns that no answer may use", hint.sensitive),
        "starters": _names(f"Starter packs ({', '.join(starter_names())})", hint.starters),
    }


def _lines(prompt: str) -> Iterator[str]:
    while line := typer.prompt(f"{prompt} (Enter for no more)", "", show_default=False).strip():
        yield line


def _names(prompt: str, suggestion: tuple[str, ...]) -> list[str]:
    names = typer.prompt(prompt, ", ".join(suggestion) or "none").replace(",", " ").split()
    return [] if names == ["none"] else names
