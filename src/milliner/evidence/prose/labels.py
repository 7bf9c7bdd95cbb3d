"""The platform's own words beside a figure, for whatever the sentence leaves unsaid or code cannot read."""

from collections.abc import Iterator
from typing import NamedTuple

from milliner.evidence.formats import during, inline
from milliner.evidence.prose.agreement import referents_of, stated_period, states_label, unsaid
from milliner.evidence.prose.citations import DELTAS, Citation
from milliner.evidence.prose.clauses import ParsedSentence
from milliner.evidence.prose.words import keys_of

ROLES = {
    "change": "change in",
    "growth": "change in",
    "effect": "effect on",
    "rate": "rate effect on",
    "mix": "mix effect on",
    "share": "share of",
}
ALL_TIME = "over all the data"


class Facet(NamedTuple):
    """One thing that a reader must know of a figure."""

    name: str
    text: str


def facets_of(sentence: ParsedSentence, place: int | None, cell: Citation) -> Iterator[tuple[Facet, bool]]:
    """Each, and whether the sentence states it. `place` is None for a cell that it cites and does not show."""
    is_read = not sentence.is_foreign
    if place is not None:
        referents = referents_of(sentence, place, cell)
        role = f"{ROLES[cell.role]} " if cell.role in ROLES else ""
        is_role_said = cell.role != "share" or sentence.places("share") or sentence[place + 1].keys == ("of",)
        is_named = states_label(sentence, referents, cell) and is_role_said
        what_if = "what-if: " * (cell.measure.what_if and not is_read)
        yield (
            Facet("metric", what_if + role * (not is_read or not is_role_said) + inline(cell.measure.label)),
            bool(is_read and is_named),
        )
        said = {sentence[n].keys for n in (*referents.members, *referents.local)}
        for dimension, member in cell.members.items():
            name = member if member[:1].isalpha() and member not in ("yes", "no") else f"{dimension} {member}"
            is_flag = member == "yes" and not unsaid(sentence, keys_of(dimension))
            yield (
                Facet("member", name),
                is_flag or keys_of(member) in said or _is_written(sentence, member, referents.local),
            )
        if any(not cell.owns(sentence[n]) for n in referents.members) and sentence[sentence.before(place)].keys != (
            "of",
        ):
            yield Facet("total", "overall"), False
    yield from _times(sentence, cell, is_shown=place is not None)
    for condition in cell.grid.conditions:
        yield (
            Facet("condition", f"where {condition[:1].lower()}{condition[1:]}"),
            is_read and _states(sentence, condition),
        )


def _is_written(sentence: ParsedSentence, member: str, local: frozenset[int]) -> bool:
    """A member that is an everyday word, such as "other", is no mention, but is still said."""
    return {key for place in local for key in sentence[place].keys}.issuperset(keys_of(member))


def _times(sentence: ParsedSentence, cell: Citation, *, is_shown: bool) -> Iterator[tuple[Facet, bool]]:
    places, grid = sentence.places("period"), cell.grid
    is_compared = cell.role in (*DELTAS, "baseline") or (not is_shown and bool(sentence.places("rise", "fall")))
    if cell.role != "baseline" and (is_shown or cell.time_column is None):
        is_said = stated_period(sentence, places, cell, cell.period) or (
            cell.period is None and bool(sentence.places("all_time"))
        )
        is_span = is_compared and any("to" in sentence[n].keys for n in places)
        yield Facet("period", during(cell.period) if cell.period else ALL_TIME), is_said or is_span
    if is_compared and grid.baseline:
        is_said = (
            stated_period(sentence, places, cell, cell.baseline)
            or bool(sentence.places("earlier"))
            or any("to" in sentence[n].keys for n in places)
        )
        if grid.is_against_plan:
            is_said = not unsaid(sentence, keys_of(grid.baseline))
        baseline = cell.baseline.label if cell.baseline and not grid.is_against_plan else grid.baseline
        yield Facet("baseline", baseline if cell.role == "baseline" else f"against {baseline}"), is_said


def _states(sentence: ParsedSentence, condition: str) -> bool:
    """Its values are there, on the same side. Its field's name need be there only beside a number."""
    rest = condition.partition(" is ")[2]
    keys = keys_of(rest if rest[:1].isupper() or (rest.startswith("not ") and rest[4:5].isupper()) else condition)
    negations = {"negation", "exclusion"}
    if sentence.terms.kinds_in(keys) & negations and not sentence.places(*negations):
        return False
    needed = [key for key in keys if not negations & sentence.terms.kinds.get((key,), frozenset())]
    sides = sentence.terms.kinds_in(keys) & {"above", "below"}
    if sides and not all(map(sentence.places, sides)):
        return False
    return not unsaid(sentence, tuple(key for key in needed if not sides or key not in ("least", "most")))
