"""Which of the definitions in a model's own query a reader needs to be told."""

import re
from collections.abc import Iterator

from milliner.evidence.artifacts import Grid
from milliner.evidence.prose.words import keys_of, stem
from milliner.notes import Note
from milliner.semantic.query import Computed

ALIAS = re.compile(r"(?:sum\()?(?:\w+\.)?(\w+)\)?")


def self_evident(grid: Grid) -> list[Note]:
    """Notes that would only repeat a label. Whatever narrows, renames or supposes more than its label says is told."""
    defined = grid.lineage.query.define if grid.lineage.query else ()
    names = {each.name for each in defined}
    evident = {each.name for each in defined if _stems(each.label or "") >= _stems(" ".join(_needed(each, names)))}
    return [note for note in grid.notes if note.code == "definition" and note.fields.get("metric") in evident]


def _needed(definition: Computed, names: set[str]) -> Iterator[str]:
    """What its label would have to hold."""
    formula = definition.formula or ""
    if (alias := ALIAS.fullmatch(formula)) and alias[1] not in names:
        yield alias[1].split("_")[0]
    yield from re.findall(r"(?<![\w.])\d[\d.]*", formula)
    yield from filter(None, (definition.period, definition.time))
    for wanted in definition.filters:
        is_plain = wanted.op == "is" and wanted.values and not wanted.alternatives
        words = (wanted.field.rpartition(".")[2].split("_")[0] if v is True else str(v) for v in wanted.values)
        yield from words if is_plain else [wanted.model_dump_json()]


def _stems(text: str) -> set[str]:
    return set(map(stem, keys_of(text)))
