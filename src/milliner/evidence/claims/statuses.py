"""Which sources are down, stale or changed in shape."""

from collections.abc import Iterator

from milliner.evidence.claims.items import ClaimRenderer, Item, claim
from milliner.evidence.collection import Unfounded
from milliner.evidence.sentences import Sentence
from milliner.semantic.results import Heading

SOUND = "ok"
HEADINGS = (
    Heading(name="source", label="Source"),
    Heading(name="status", label="Status"),
    Heading(name="detail", label="Detail"),
)


@claim("status")
def status(item: Item, renderer: ClaimRenderer) -> Iterator[Sentence]:
    grid = renderer.evidence.grid(item.artifact)
    if grid.dimensions != HEADINGS:
        raise Unfounded("A status names the artifact from describe_data with `sources` set.")
    troubled = [line.members for line in grid.lines if line.members[1] != SOUND]
    for source, standing, detail in troubled:
        yield Sentence(parts=(f"{source} is {standing}: {detail}",), artifact=grid.id)
    if len(troubled) < len(grid.lines):
        every = "Every other source" if troubled else "Every source"
        yield Sentence(
            parts=(f"{every} responds, and none is known to be stale or changed in shape.",), artifact=grid.id
        )
