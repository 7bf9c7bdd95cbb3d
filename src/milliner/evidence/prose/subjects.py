"""Finds the cells that a word such as "fell" or "largest" is said of."""

from collections.abc import Iterator
from dataclasses import replace

from milliner.evidence.artifacts import Grid
from milliner.evidence.prose.agreement import name_faults
from milliner.evidence.prose.citations import Citation
from milliner.evidence.prose.clauses import ParsedSentence, Referents
from milliner.evidence.prose.words import keys_of

MOST_CANDIDATES = 200


def subjects_of(sentence: ParsedSentence, place: int) -> list[list[Citation]]:
    """For each thing that it is said of, as a list names several, the cells that may be meant, likeliest first."""
    referents = sentence.referents(place, lambda m: not m.is_count or _is_cited_count(sentence, m.metrics))
    listed = next((sentence.lists[n] for n in (*referents.members, *referents.periods) if n in sentence.lists), ())
    if not listed or (sentence[listed[0]].has("period") and sentence[sentence.before(listed[0])].has("since")):
        return [list(_cells(sentence, place, referents))]
    apart = [_only(referents, listed, one) for one in listed]
    found = [list(_cells(sentence, place, each)) for each in apart]
    return found if all(found) else [list(_cells(sentence, place, referents))]


def _is_cited_count(sentence: ParsedSentence, labels: frozenset[tuple[str, ...]]) -> bool:
    """Beside a figure of another metric, "customers" is who, not what."""
    shown = sentence.slots.values() or [
        Citation(g, None, m.metric, "value", sentence.terms) for g in sentence.terms.evidence.grids for m in g.measures
    ]
    return any(cell.label in labels for cell in shown)


def _only(referents: Referents, listed: tuple[int, ...], one: int) -> Referents:
    return replace(
        referents,
        members=[n for n in referents.members if n == one or n not in listed],
        periods=[n for n in referents.periods if n == one or n not in listed],
    )


def _cells(sentence: ParsedSentence, place: int, referents: Referents) -> Iterator[Citation]:
    clause = sentence.clause(place)
    slots = sorted(sentence.slots, key=lambda slot: (slot not in clause, slot > place, abs(slot - place)))
    shown = [sentence.slots[slot] for slot in slots]
    grids = {
        grid.id: grid
        for grid in (*(cell.grid for cell in (*shown, *sentence.cited)), *reversed(sentence.terms.evidence.grids))
    }
    preferred = [cell.metric for cell in (*shown, *sentence.cited)]
    searched = (cell for grid in grids.values() for cell in _named_cells(sentence, referents, grid, preferred))
    strict = replace(referents, local=referents.local | {*referents.members})
    for cell in (*shown, *sentence.cited, *searched):
        if (
            not any(name_faults(sentence, strict, cell))
            and _is_then(sentence, referents, cell)
            and _is_named(sentence, referents, cell, cell in shown and slots[shown.index(cell)] in clause)
        ):
            yield replace(cell, role="value") if cell.role in ("baseline", "share") else cell


def _is_named(sentence: ParsedSentence, referents: Referents, cell: Citation, is_beside: bool) -> bool:
    """ "Revenue fell" is not borne out by a member's fall, nor by the fall of a filtered figure."""
    said = [sentence[n].keys for n in referents.members]
    has_members = all(keys_of(name) in said for name in cell.members.values())
    is_cited = any(cell.grid is each.grid for each in sentence.cited)
    is_unfiltered = not cell.grid.conditions or is_cited or any(cell.own_keys.issuperset(keys) for keys in said)
    return (
        is_beside or (has_members and is_unfiltered) or (cell in sentence.cited and not said and not referents.metrics)
    )


def _is_then(sentence: ParsedSentence, referents: Referents, cell: Citation) -> bool:
    places = [n for n in referents.periods if not cell.owns(sentence[n])]
    fits = [
        {cell.fit(sentence[n], cell.period), cell.grid.baseline and cell.fit(sentence[n], cell.baseline) and "end"}
        for n in places
    ]
    is_series = cell.row is None and cell.time_column is not None
    tests = all if set(places) <= referents.local else any
    is_between = len(places) > 1 and cell.time_column is not None
    return (
        not places
        or (is_series and cell.period is None)
        or (
            (any if is_between else tests)(fit - {None} for fit in fits)
            and (
                len(places) > 1
                or cell.fit(sentence[places[0]], cell.period) in ("same", "around")
                or sentence[sentence.before(places[0])].has("since", "until", "as_at")
                or "to" in sentence[places[0]].keys
            )
        )
    )


def _named_cells(
    sentence: ParsedSentence, referents: Referents, grid: Grid, preferred: list[str]
) -> Iterator[Citation]:
    """The lines whose members are all named, latest first, and then the total."""
    metrics = list(dict.fromkeys(measure.metric for measure in grid.measures))
    if not referents.metrics:
        metrics = [metric for metric in preferred[:1] or metrics[:1] if metric in metrics]
    if not metrics:
        return
    first = Citation(grid, None, metrics[0], "value", sentence.terms)
    said = {sentence[n].keys for n in referents.members}
    is_worth_a_look = grid.dimensions and (said or all(heading.captions for heading in grid.dimensions))
    rows = [
        row
        for row in range(len(grid.lines) if is_worth_a_look else 0)
        if said.issuperset(map(keys_of, first.on(row).members.values()))
    ]
    if first.time_column is not None and rows:
        rows = [cell.row for cell in reversed(first.on(rows[0]).series()) if cell.row is not None]
    for row in (*rows[:MOST_CANDIDATES], None):
        yield from (replace(first, row=row, metric=metric) for metric in metrics)
