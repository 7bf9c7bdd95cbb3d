"""What an analysis observed, such as a one-off cost or the outlook for the year."""

from collections.abc import Iterator

from milliner.evidence.artifacts import Citation, Grid
from milliner.evidence.claims.items import ClaimRenderer, Item, claim
from milliner.evidence.collection import Evidence, Unfounded
from milliner.evidence.formats import format_amount
from milliner.evidence.sentences import Figure, Sentence, figure_at


@claim("observations")
def observations(item: Item, renderer: ClaimRenderer) -> Iterator[Sentence]:
    grid = renderer.evidence.grid(item.artifact)
    if not grid.observations:
        raise Unfounded(
            f"{grid.id} holds no observations. They come from overview, find_anomalies, outlook or what_if."
        )
    yield from observed(grid, renderer.evidence, rounded=renderer.rounded)


def observed(grid: Grid, evidence: Evidence, *, rounded: bool) -> Iterator[Sentence]:
    def figure(cited: Citation) -> Figure:
        source = evidence.grid(cited.artifact)
        found = figure_at(source, cited.row, cited.column, sign="none" if cited.is_size else "minus", rounded=rounded)
        if cited.places is None:
            return found
        text = format_amount(found.amount, source.measures[cited.column].unit, places=cited.places)
        return found.model_copy(update={"text": text})

    for observation in grid.observations:
        parts = (part if isinstance(part, str) else figure(part) for part in observation.parts)
        yield Sentence(parts=tuple(parts), artifact=grid.id)
