"""The platform's own words beside a figure, for whatever the sentence leaves unsaid or code cannot read."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from milliner.evidence.formats import during
from milliner.evidence.prose.citations import DELTAS, CitedCell
from milliner.evidence.prose.clauses import ParsedSentence, Referents
from milliner.evidence.prose.conditions import FLAGS, flag_told
from milliner.evidence.prose.names import referents_of, states_label, unsaid
from milliner.evidence.prose.roles import speaks_of_change
from milliner.evidence.prose.timing import states_period
from milliner.evidence.prose.words import keys_of

ROLES = {"share": "share of", "effect": "effect on", "rate": "rate effect on", "mix": "mix effect on"}
MOST_LINES_READ = 50
ALL_TIME = "over all the data"
SHARED = ("period", "baseline", "condition")
"""Facets that are said once, at the end, when they hold for the whole sentence."""
NEGATIONS = {"negation", "exclusion"}
RANKS = ("highest", "lowest", "best", "worst")


class Facet(NamedTuple):
    """One thing that a reader must know of a figure."""

    name: str
    text: str


Facets = dict[Facet, bool]
"""Each, and whether the sentence states it."""


class Labels(NamedTuple):
    beside: Mapping[int, list[str]]
    """By the place of each slot."""
    ending: list[str]


@dataclass
class Labeller:
    """Takes one answer's sentences in order, since what one has established the next need not repeat."""

    _established: list[Facet] = field(default_factory=list)

    def label(self, sentence: ParsedSentence, unshown: CitedCell | None) -> Labels:
        """`unshown` is the cell that a sentence with no figure rests on."""
        facets = {place: _facets(sentence, place, cell) for place, cell in sentence.slots.items()}
        if unshown and not facets:
            facets = {
                -1: {Facet("metric", _inline(unshown.measure.label)): True} | dict(_limits(sentence, unshown, False))
            }
        every = list(dict.fromkeys(facet for each in facets.values() for facet in each))
        lacking = {
            place: [facet for facet, is_said in each.items() if not (is_said or self._is_known(facet, every, sentence))]
            for place, each in facets.items()
        }
        self._established = every or self._established
        needed = dict.fromkeys(facet for each in lacking.values() for facet in each)
        ending = [facet for facet in needed if facet.name in SHARED and all(_holds(facet, f) for f in facets.values())]
        if len(sentence.slots) == 1 and len(ending) < len(needed):
            ending = []  # One bracket reads better than two.
        beside = {place: [facet.text for facet in each if facet not in ending] for place, each in lacking.items()}
        return Labels(beside, [facet.text for facet in ending])

    def _is_known(self, facet: Facet, every: list[Facet], sentence: ParsedSentence) -> bool:
        """The sentence before had it and no rival, or led with that metric."""
        alike = [other for other in (*self._established, *every) if other.name == facet.name]
        if facet.text == ALL_TIME:
            return set(alike) == {facet}
        if facet not in self._established or facet.name == "total":
            return False
        if facet.name == "metric":
            return facet == alike[0] and not sentence.is_foreign
        if facet.name == "member" and sentence[0].has("pronoun"):
            return facet == alike[0]
        return facet.name == "condition" or set(alike) == {facet}


def _holds(facet: Facet, facets: Facets) -> bool:
    return facet in facets or (facet.name != "condition" and all(other.name != facet.name for other in facets))


def _facets(sentence: ParsedSentence, place: int, cell: CitedCell) -> Facets:
    referents = referents_of(sentence, place, cell)
    return dict(
        [_metric(sentence, referents, cell), *_members(sentence, referents, cell), *_limits(sentence, cell, True)]
    )


def _metric(sentence: ParsedSentence, referents: Referents, cell: CitedCell) -> tuple[Facet, bool]:
    label = _inline(cell.measure.label)
    with_role = f"{ROLES.get(cell.role, 'change in')} {label}" if cell.role in (*DELTAS, "share") else label
    if sentence.is_foreign:
        mark = ", a what-if" * (cell.measure.what_if and "what-if" not in label)
        return Facet("metric", with_role + mark), with_role == label and _is_quoted(sentence, cell)
    is_share_said = sentence.places("share") or sentence[referents.place + 1].keys == ("of",)
    if (cell.role == "share" and not is_share_said) or (cell.role in DELTAS and not speaks_of_change(sentence)):
        return Facet("metric", with_role), False
    return Facet("metric", label), states_label(sentence, referents, cell)


def _is_quoted(sentence: ParsedSentence, cell: CitedCell) -> bool:
    """The sentence has its label of several words, word for word, and no figure of another metric."""
    said = " ".join(key for mention in sentence.mentions for key in mention.keys)
    is_alone = all(other.label == cell.label for other in sentence.slots.values())
    return is_alone and len(cell.label) > 1 and not cell.measure.what_if and f" {' '.join(cell.label)} " in f" {said} "


def _inline(label: str) -> str:
    """The members in it keep their capitals."""
    return label[:1].lower() + label[1:] if label.split()[0].istitle() else label


def _members(sentence: ParsedSentence, referents: Referents, cell: CitedCell) -> Iterator[tuple[Facet, bool]]:
    named = {sentence[n].keys for n in referents.members}
    local = {key for n in referents.local for key in sentence[n].keys}
    local.update(sentence[referents.place - 2].keys if sentence[referents.place - 1].text == "(" else ())
    for dimension, member in cell.members.items():
        if (flag := FLAGS.get(member.casefold())) is not None and _is_a_flag(cell, dimension):
            is_the_rest = bool(sentence.places(*NEGATIONS, "other", among=referents.local))
            is_implied = not unsaid(sentence, keys_of(dimension)) and is_the_rest != flag
            is_said = is_implied or flag_told(sentence, referents, dimension) == flag
            yield Facet("member", f"{dimension}: {'yes' if flag else 'no'}"), is_said
        else:
            name = member if member[:1].isalpha() else f"{dimension} {member}"
            yield Facet("member", name), keys_of(member) in named or local.issuperset(keys_of(member))
    is_the_whole = sentence[sentence.before(referents.place)].keys == ("of",)
    is_shared = cell.row is not None and sentence.places("tie", among=referents.local)
    if not (is_the_whole or is_shared) and not all(cell.owns(sentence[n]) for n in referents.members):
        yield Facet("total", "overall"), False


def _is_a_flag(cell: CitedCell, dimension: str) -> bool:
    """A rating of 1 is not a yes."""
    members = {cell.on(row).members[dimension].casefold() for row in range(min(len(cell.grid.lines), MOST_LINES_READ))}
    return members <= FLAGS.keys()


def _limits(sentence: ParsedSentence, cell: CitedCell, is_shown: bool) -> Iterator[tuple[Facet, bool]]:
    is_compared = cell.role in (*DELTAS, "baseline") or (not is_shown and bool(sentence.places("rise", "fall")))
    is_spanned = is_compared and any("to" in sentence[n].keys for n in sentence.places("period"))
    is_dated_in_parts = cell.period is None and any(each.period for each in cell.definitions)
    if cell.role != "baseline" and not is_dated_in_parts and (is_shown or cell.time_column is None):
        is_said = states_period(sentence, cell, cell.period) or (cell.period is None and sentence.places("all_time"))
        yield Facet("period", during(cell.period) if cell.period else ALL_TIME), bool(is_said or is_spanned)
    if is_compared and (baseline := cell.grid.baseline):
        if cell.grid.is_against_plan:
            is_said = not unsaid(sentence, keys_of(baseline))
        else:
            is_said = states_period(sentence, cell, cell.baseline) or sentence.places("earlier") or is_spanned
            baseline = cell.baseline.label if cell.baseline else baseline
        yield (
            Facet("period of a baseline", baseline)
            if cell.role == "baseline"
            else Facet("baseline", f"against {baseline}"),
            bool(is_said),
        )
    for condition in (*cell.conditions, *(each for each in cell.selections if _bears_on_a_rank(sentence, cell, each))):
        yield Facet("condition", f"where {condition[:1].lower()}{condition[1:]}"), _states(sentence, condition)


def _bears_on_a_rank(sentence: ParsedSentence, cell: CitedCell, selection: str) -> bool:
    """The largest of some lines is the largest of all only if they were chosen for being large."""
    keys, ranks = keys_of(selection), sentence.places(*RANKS)
    kinds = sentence.terms.kinds_in(keys)
    is_top = "rank" in keys or "highest" in kinds or ("above" in kinds and set(keys).issuperset(cell.label))
    is_bottom = "lowest" in kinds or ("below" in kinds and "rank" not in keys and set(keys).issuperset(cell.label))
    is_up = any(sentence[n].has("highest", "best") for n in ranks) and not sentence.places("negative")
    return bool(ranks) and not (is_top if is_up else is_bottom)


def _states(sentence: ParsedSentence, condition: str) -> bool:
    """Its values are there, on the same side. Its field's name need be there only beside a number."""
    values = condition.partition(" is ")[2]
    keys = keys_of(values if values.removeprefix("not ")[:1].isupper() and values not in ("Yes", "No") else condition)
    kinds = sentence.terms.kinds_in(keys)
    if keys[-2:] in (("below", "0"), ("above", "0")) and sentence.places("negative" if "below" in keys else "positive"):
        keys, kinds = keys[:-2], set()
    is_flipped = bool(kinds & NEGATIONS) != bool(sentence.places(*NEGATIONS)) and (kinds & NEGATIONS or values == "Yes")
    if sentence.is_foreign or is_flipped or not all(map(sentence.places, kinds & {"above", "below"})):
        return False
    needed = (key for key in keys if not sentence.terms.kinds_in((key,)) & {*NEGATIONS, "highest", "lowest"})
    return not unsaid(sentence, tuple(needed))
