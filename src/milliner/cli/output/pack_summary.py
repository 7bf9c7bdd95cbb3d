"""A report's first tab, on a terminal."""

from collections.abc import Iterator

from rich.text import Text

from milliner.agent.events import Delivered
from milliner.agent.state import Run
from milliner.cli.output.answers import sentence_text, warning_lines
from milliner.cli.output.console import say, table, text
from milliner.evidence.packs import Kpi, Pack
from milliner.reports.render.layout.tiles import lay_out_kpis

COLOURS = {"better": "green", "worse": "red"}


def show_cover(run: Run, pack: Pack) -> None:
    assert isinstance(run.ending, Delivered)
    kpis = [kpi for name in pack.tabs[0].blocks if isinstance(kpi := pack.blocks.get(name), Kpi)]
    tiles = table(["", "", "", ""], _rows(kpis, run))
    tiles.show_header = False
    say(text(pack.heading, "bold"), "", tiles, "", *map(sentence_text, run.ending.answer.sentences))
    say(*warning_lines(pack.notes))
    if pack.status:
        say("", text(f'This is a draft. To issue it: milliner packs issue {run.id} --by "Your Name"'))
    say("", text(f"Reasoner: {run.reasoner}. Evidence: milliner runs show {run.id}", "dim"))


def show_file(path: str) -> None:
    say(text(f"Written to {path}", "bold"))


def _rows(kpis: list[Kpi], run: Run) -> Iterator[list[Text]]:
    for tile in lay_out_kpis(kpis, run.evidence).tiles:
        moved = [text(f"{m.arrow} {m.change.text} {m.verdict}", COLOURS.get(m.change.tone, "")) for m in tile.movements]
        yield [text(tile.label), text(tile.figure.text, "bold"), *moved]
