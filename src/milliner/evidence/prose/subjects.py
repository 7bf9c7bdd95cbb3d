"""Finds the cells that a word such as "fell" or "largest" is said of."""

from collections.abc import Iterator
from dataclasses import replace

from milliner.evidence.artifacts import Grid
from milliner.evidence.prose.citations import CitedCell
from milliner.evidence.prose.clauses import ParsedSentence, Referents
from milliner.evidence.prose.names import is_in_a_threshold, name_faults
from milliner.evidence.prose.words import keys_of

MOST_CANDIDATES = 200


def subjects_of(sentence: ParsedSentence, place: int) -> list[list[CitedCell]]:
    """For each thing that it is said of, as a list names several, the cells that may be meant, likeliest first."""
    referents = sentence.referents(place, lambda metric: _is_measured(sentence, metric))
    both = (n for n in sentence.clause(place) if sentence[n].keys == ("both",) and sentence[n + 1].has("metric"))
    if figures := [[cell] for n in both for slot, cell in sentence.slots.items() if slot > n][:2]:
        return figures  # "First on both sales ({a}) and profit ({b})"
    listed = next((sentence.lists[n] for n in (*referents.members, *referents.periods) if n in sentence.lists), ())
    is_span = listed and sentence[listed[0]].has("period") and sentence[sentence.before(listed[0])].has("since")
    each = [] if is_span else [list(_cells(sentence, _only(referents, listed, one))) for one in listed]
    return each if each and all(each) else [list(_cells(sentence, referents))]


def _is_measured(sentence: ParsedSentence, place: int) -> bool:
    """Beside a figure of another metric, "customers" is who, and not what."""
    mention, held = sentence[place], (m for grid in sentence.terms.evidence.grids for m in grid.measures)
    labels = [cell.label for cell in sentence.slots.values()] or [keys_of(measure.label) for measure in held]
    if is_in_a_threshold(sentence, place) and any(cell.grid.conditions for cell in sentence.cited):
        return False
    return not mention.is_count or not mention.metrics.isdisjoint(labels)


def _only(referents: Referents, listed: tuple[int, ...], one: int) -> Referents:
    return replace(
        referents,
        members=[n for n in referents.members if n == one or n not in listed],
        periods=[n for n in referents.periods if n == one or n not in listed],
    )


def _cells(sentence: ParsedSentence, referents: Referents) -> Iterator[CitedCell]:
    """The figures nearest to it, then the rest of the results that are cited, then the other evidence."""
    place, clause = referents.place, sentence.clause(referents.place)
    slots = sorted(sentence.slots, key=lambda slot: (slot not in clause, _distance(sentence, place, slot)))
    cited = [*(sentence.slots[slot] for slot in slots), *sentence.cited]
    beside = [sentence.slots[slot] for slot in slots if slot in clause]
    grids = {grid.id: grid for grid in (*(cell.grid for cell in cited), *reversed(sentence.terms.evidence.grids))}
    searched = (cell for grid in grids.values() for cell in _named_cells(sentence, referents, grid, cited[:1]))
    strict = replace(referents, local=referents.local | {*referents.members})
    if sentence[place].has("negative", "positive"):
        yield from (sentence.slots[n] for n in (sentence.after(place, "preposition"), place - 1) if n in sentence.slots)
    for cell in (*cited, *searched):
        is_meant = cell in beside or _is_named(sentence, referents, cell)
        if is_meant and not any(name_faults(sentence, strict, cell)) and _is_then(sentence, referents, cell):
            yield replace(cell, role="value") if cell.role in ("baseline", "share") else cell


def _distance(sentence: ParsedSentence, place: int, slot: int) -> tuple[int, int]:
    """A figure that follows straight on, as in "is the largest, at {n}", is nearest, then earlier ones."""
    follows = 0 < slot - sentence.clause(place)[-1] <= len([",", "at", "{n}"]) or slot in sentence.clause(place)
    return 0 if follows and sentence[slot - 1].keys != ("from",) else 1 if slot < place else 2, abs(slot - place)


def _is_named(sentence: ParsedSentence, referents: Referents, cell: CitedCell) -> bool:
    """ "Revenue fell" is not borne out by a member's fall, nor by the fall of a filtered figure."""
    said = [sentence[n].keys for n in referents.members]
    if cell in sentence.cited and not said and not referents.metrics:
        return True
    is_its_own = len(cell.grid.lines) == 1 or (said and not cell.grid.is_complete)
    if cell in sentence.cited and is_its_own and cell.row is not None:
        return True
    is_cited = any(cell.grid is each.grid for each in sentence.cited)
    is_unfiltered = is_cited or not cell.conditions or any(map(cell.own_keys.issuperset, said))
    is_plain = is_cited or not cell.definitions or any(cell.label in sentence[n].metrics for n in referents.metrics)
    is_of_each = said and sentence.places("every", among=sentence.clause(referents.place))
    return (
        is_plain and is_unfiltered and bool(is_of_each or all(keys_of(name) in said for name in cell.members.values()))
    )


def _is_then(sentence: ParsedSentence, referents: Referents, cell: CitedCell) -> bool:
    """One period must be its own or hold it. Two, or a range, may be the ends of its movement."""
    places = [n for n in referents.periods if not cell.owns(sentence[n])]
    if not places or (cell.row is None and cell.time_column is not None and cell.period is None):
        return True
    fits = [cell.fit(sentence[n], cell.period) for n in places]
    touches = [
        bool(fit or (cell.baseline and cell.fit(sentence[n], cell.baseline)))
        for n, fit in zip(places, fits, strict=True)
    ]
    if len(places) > 1:
        is_strict = set(places) <= referents.local and cell.time_column is None and not cell.definitions
        return all(touches) if is_strict else any(touches)
    is_an_end = sentence[sentence.before(places[0])].has("since", "until", "as_at") or "to" in sentence[places[0]].keys
    is_of_a_baseline = any(
        other.role == "baseline" and places[0] in sentence.clause(n) and referents.place < n < places[0]
        for n, other in sentence.slots.items()
    )
    return fits[0] in ("same", "around") or ((is_an_end or is_of_a_baseline) and touches[0])


def _named_cells(
    sentence: ParsedSentence, referents: Referents, grid: Grid, first: list[CitedCell]
) -> Iterator[CitedCell]:
    """The lines whose members are all named, latest first, and then the total."""
    metrics = list(dict.fromkeys(measure.metric for measure in grid.measures))
    if not referents.metrics:
        defined = {each.name for each in grid.lineage.query.define} if grid.lineage.query else set()
        usual = [cell.metric for cell in first] or [each for each in metrics[:1] if each not in defined]
        metrics = [each for each in usual if each in metrics]
    if not metrics:
        return
    total, said = (
        CitedCell(grid, None, metrics[0], "value", sentence.terms),
        {sentence[n].keys for n in referents.members},
    )
    is_worth_a_look = grid.dimensions and (said or all(heading.captions for heading in grid.dimensions))
    lines = [total.on(row) for row in range(len(grid.lines) if is_worth_a_look else 0)]
    named = [line for line in lines if said.issuperset(map(keys_of, line.members.values()))]
    named = named[0].series()[::-1] if named and total.time_column is not None else named
    yield from (replace(cell, metric=metric) for cell in (*named[:MOST_CANDIDATES], total) for metric in metrics)
