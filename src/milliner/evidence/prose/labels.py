"""The platform's own words beside a figure, for whatever the sentence leaves unsaid or code cannot read."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from milliner.evidence.formats import during, listed
from milliner.evidence.prose.citations import DELTAS, CitedCell, is_a_year_before, members_picked
from milliner.evidence.prose.clauses import ParsedSentence, Referents
from milliner.evidence.prose.conditions import flag_told
from milliner.evidence.prose.mentions import YEAR, Mention
from milliner.evidence.prose.names import is_the_rival, referents_of, states_label, unsaid
from milliner.evidence.prose.roles import speaks_of_change
from milliner.evidence.prose.timing import states_period
from milliner.evidence.prose.words import FLAGS, keys_of, stem
from milliner.semantic.query import Computed, QueryStage

ROLES = {"share": "share of", "effect": "effect on", "rate": "rate effect on", "mix": "mix effect on"}
MOST_LINES_READ = 50
ALL_TIME = "over all the data"
SHARED = ("period", "baseline", "condition")
"""Facets that are said once, at the end, when they hold for the whole sentence."""
NEGATIONS = {"negation", "exclusion"}
QUALIFYING = ("above", "below", "ending", "number", "exclusion")
RANKS = ("highest", "lowest", "best", "worst")


class Facet(NamedTuple):
    """One thing that a reader must know of a figure."""

    name: str
    text: str
    is_loose: bool = False
    """People put it in words of their own, which code cannot check: "still open" for a blank end date."""


Facets = dict[Facet, bool]
"""Each, and whether the sentence states it."""


class Labels(NamedTuple):
    beside: Mapping[int, list[str]]
    """By the place of each slot."""
    ending: list[str]


@dataclass
class Labeller:
    """Takes one answer's sentences in order, since what one has established the next need not repeat."""

    reworded: list[str] | None = None
    """If given, it gains each condition that a sentence puts in the user's words, for a note to state exactly."""
    _established: list[Facet] = field(default_factory=list)
    _earlier: list[Mention] = field(default_factory=list)

    def label(self, sentence: ParsedSentence, unshown: CitedCell | None) -> Labels:
        """`unshown` is the cell that a sentence with no figure rests on."""
        facets = {place: self._facets(sentence, place, cell) for place, cell in sentence.slots.items()}
        if unshown and not facets:
            metric = Facet("metric", _inline(unshown.measure.label))
            facets = {-1: {metric: True} | dict(_limits(sentence, unshown, False))}
        every = list(dict.fromkeys(facet for each in facets.values() for facet in each))
        lacking = {
            place: [f for f, is_said in each.items() if not (is_said or self._is_known(f, every, sentence, place))]
            for place, each in facets.items()
        }
        self._established, self._earlier = every or self._established, [*self._earlier, *sentence.mentions]
        if self.reworded is not None and (_echoes_the_question(sentence) or not sentence.slots):
            self.reworded += (f.text.removeprefix("where ") for each in lacking.values() for f in each if f.is_loose)
            lacking = {place: [facet for facet in each if not facet.is_loose] for place, each in lacking.items()}
        if len(metrics := [facet for facet in every if facet.name == "metric"]) == 1:  # Once is enough.
            lacking |= {place: [f for f in lacking[place] if f not in metrics] for place in list(lacking)[1:]}
        needed = dict.fromkeys(facet for each in lacking.values() for facet in each)
        ending = [facet for facet in needed if facet.name in SHARED and all(_holds(facet, f) for f in facets.values())]
        if len(sentence.slots) == 1 and len(ending) < len(needed):
            ending = []  # One bracket reads better than two.
        beside = {place: [facet.text for facet in each if facet not in ending] for place, each in lacking.items()}
        return Labels(beside, [facet.text for facet in ending])

    def _facets(self, sentence: ParsedSentence, place: int, cell: CitedCell) -> Facets:
        referents = referents_of(sentence, place, cell)
        metric, is_said = _metric(sentence, referents, cell)
        limits = dict(_limits(sentence, cell, True))
        limits |= {facet: True for facet in limits if self._is_understood(facet, sentence, cell)}
        is_said = is_said or (_is_told_as_what_it_is(sentence, place) and self._is_implied(sentence, place, cell))
        return {metric: is_said} | dict(_members(sentence, referents, cell)) | limits

    def _is_understood(self, facet: Facet, sentence: ParsedSentence, cell: CitedCell) -> bool:
        """The period is the only one that the user named, or the baseline is the one that a reader would assume."""
        asked = [m for m in sentence.terms.asked if m.has("period") and YEAR.search(m.text)]
        if facet.name == "period":
            return len(asked) == 1 and not sentence.places("period") and cell.fit(asked[0], cell.period) == "same"
        if facet.name not in ("baseline", "period of a baseline") or cell.grid.is_against_plan:
            return False
        if _is_the_one_before(cell) and (
            is_a_year_before(cell.baseline, cell.period) or any(mention.has("earlier") for mention in self._earlier)
        ):
            return facet.name == "baseline" or sentence[sentence.before(_place_of(sentence, cell))].has("since")
        return facet.name == "baseline" and any(cell.fit(mention, cell.baseline) == "same" for mention in asked)

    def _is_implied(self, sentence: ParsedSentence, place: int, cell: CitedCell) -> bool:
        """The question and the answer so far leave no doubt which metric it is."""
        if sentence.is_unread or _is_named_otherwise(sentence, place):
            return False
        context = [*sentence.terms.asked, *self._earlier]
        if cell.has_own_label and not _echoes_the_question(sentence):
            return False
        if cell.has_own_label:
            own = (wanted for each in cell.definitions if each.name == cell.metric for wanted in each.filters)
            return not unsaid(sentence, keys_of(" ".join(name for each in own for name in members_picked(each))))
        amounts = (m for m in (*context, *sentence.mentions) if m.has("metric") and not m.is_count)
        wider = replace(sentence, mentions=[*sentence.mentions, *(m for m in context if m.has("metric"))])
        return all(map(cell.is_metric, amounts)) and not unsaid(wider, cell.label)

    def _is_known(self, facet: Facet, every: list[Facet], sentence: ParsedSentence, place: int) -> bool:
        """The sentence before had it and no rival, or led with that metric."""
        alike = [other for other in (*self._established, *every) if other.name == facet.name]
        if facet.text == ALL_TIME:
            return set(alike) == {facet}
        if facet not in self._established or facet.name == "total":
            return False
        if facet.name == "metric":
            return facet == alike[0] and not sentence.is_unread and not _is_named_otherwise(sentence, place)
        if facet.name == "member" and sentence[0].has("pronoun"):
            return facet == alike[0]
        return facet.name == "condition" or set(alike) == {facet}


def _echoes_the_question(sentence: ParsedSentence) -> bool:
    """It has a word of the user's that names nothing in the data, such as "open", "paid" or "more than once"."""
    asked = {stem(key) for key in keys_of(sentence.terms.request)}
    own = {cell.label for cell in sentence.cited if cell.has_own_label}
    free = (m for m in sentence.mentions if m.is_unknown or m.has(*QUALIFYING) or not own.isdisjoint(m.metrics))
    return any(stem(key) in asked for mention in free for key in mention.keys if len(key) > len("of"))


def _is_named_otherwise(sentence: ParsedSentence, place: int) -> bool:
    """A word that neither code nor the user knows stands where the figure's name would: "Outlay was {n}"."""
    verb, of = sentence.before(place), sentence.after(place)
    names = [sentence.after(of)] if sentence[of].keys == ("of",) else []
    if sentence[verb].has("copula") or sentence[verb].keys == ("of",):
        names.append(sentence.before(verb, "period", "member", "preposition"))
    known = {stem(key) for key in (*keys_of(sentence.terms.request), *sentence.slots[place].own_keys)}
    return any(sentence[n].is_unknown and stem(sentence[n].keys[0]) not in known for n in names)


def _place_of(sentence: ParsedSentence, cell: CitedCell) -> int:
    return next(place for place, each in sentence.slots.items() if each is cell)


def _is_the_one_before(cell: CitedCell) -> bool:
    return bool(cell.period and cell.baseline and cell.baseline.end == cell.period.start)


def _holds(facet: Facet, facets: Facets) -> bool:
    return facet in facets or (facet.name != "condition" and all(other.name != facet.name for other in facets))


def _metric(sentence: ParsedSentence, referents: Referents, cell: CitedCell) -> tuple[Facet, bool]:
    label = _inline(cell.measure.label)
    if not sentence.is_unread and _is_told_as_what_it_is(sentence, referents.place):
        return Facet("metric", label), states_label(sentence, referents, cell)
    with_role = f"{ROLES.get(cell.role, 'change in')} {label}" if cell.role in (*DELTAS, "share") else label
    mark = ", a what-if" * (cell.measure.what_if and "what-if" not in label)
    return Facet("metric", with_role + mark), with_role == label and _is_quoted(sentence, cell)


def _is_told_as_what_it_is(sentence: ParsedSentence, place: int) -> bool:
    """A share, a change or, where no gate can refuse it, a what-if."""
    cell = sentence.slots[place]
    if cell.measure.what_if and sentence.is_foreign and not sentence.places("conditional"):
        return False
    if cell.role == "share":
        return bool(sentence.places("share")) or sentence[place + 1].keys == ("of",)
    return cell.role not in DELTAS or speaks_of_change(sentence)


def _is_quoted(sentence: ParsedSentence, cell: CitedCell) -> bool:
    """The sentence has its label of several words, word for word, and no figure of another metric."""
    said = " ".join(key for mention in sentence.mentions for key in mention.keys)
    is_alone = all(other.label == cell.label for other in sentence.slots.values())
    return is_alone and len(cell.label) > 1 and not cell.measure.what_if and f" {' '.join(cell.label)} " in f" {said} "


def _inline(label: str) -> str:
    """The members in it keep their capitals."""
    return label[:1].lower() + label[1:] if label.split()[0].istitle() else label


def _members(sentence: ParsedSentence, referents: Referents, cell: CitedCell) -> Iterator[tuple[Facet, bool]]:
    listed_too = (other for n in referents.members for other in sentence.lists.get(n, ()))
    is_tied = sentence.places("tie", among=referents.local)
    named = {sentence[n].keys for n in (*referents.members, *(listed_too if is_tied else ()))}
    if sentence.whole_of(referents.place) in sentence.slots:
        named |= {sentence[n].keys for n in sentence.places("member")}
    elif len(cell.members) > 1:
        named |= {sentence[n].keys for n in sentence.places("member", among=range(referents.place))}
    local = {key for n in referents.local for key in sentence[n].keys}
    local.update(sentence[referents.place - 2].keys if sentence[referents.place - 1].text == "(" else ())
    for dimension, member in cell.members.items():
        if (flag := FLAGS.get(member.casefold())) is not None and _is_a_flag(cell, dimension):
            is_the_rest = bool(sentence.places(*NEGATIONS, "other", among=referents.local))
            is_implied = not unsaid(sentence, keys_of(dimension)) and is_the_rest != flag
            told = flag_told(sentence, referents, dimension)
            is_said = is_implied or told == flag or (told is None and _has_its_opposite(sentence, cell, dimension))
            yield Facet("member", f"{dimension}: {'yes' if flag else 'no'}"), is_said
        else:
            name = member if member[:1].isalpha() else f"{dimension} {member}"
            is_singled_out = bool(named and sentence.places(*RANKS)) and any(map(str.isdigit, member))  # By its rank
            yield Facet("member", name), keys_of(member) in named or local.issuperset(keys_of(member)) or is_singled_out
    is_the_whole = sentence.is_a_whole(referents.place)
    own = [n for n in referents.members if all(sentence[m].text != "." for m in range(referents.place, n))]
    is_shared = cell.row is not None and is_tied
    is_the_whole |= any(is_the_rival(sentence, referents, n, cell) for n in referents.members)
    if not (is_the_whole or is_shared or sentence.places("total", among=referents.local)) and not all(
        cell.owns(sentence[n]) for n in own
    ):
        yield Facet("total", "overall"), False


def _has_its_opposite(sentence: ParsedSentence, cell: CitedCell, dimension: str) -> bool:
    """In "weekends take {a}, against {b} on weekdays", the second is the other side of a flag that the first names."""
    own = cell.members[dimension]
    others = ((n, each) for n, each in sentence.slots.items() if each.members.get(dimension, own) != own)
    return any(flag_told(sentence, referents_of(sentence, n, each), dimension) is not None for n, each in others)


def _is_a_flag(cell: CitedCell, dimension: str) -> bool:
    """A rating of 1 is not a yes."""
    members = {cell.on(row).members[dimension].casefold() for row in range(min(len(cell.grid.lines), MOST_LINES_READ))}
    return members <= FLAGS.keys()


def _limits(sentence: ParsedSentence, cell: CitedCell, is_shown: bool) -> Iterator[tuple[Facet, bool]]:
    is_compared = cell.role in (*DELTAS, "baseline") or (not is_shown and bool(sentence.places("rise", "fall")))
    is_spanned = is_compared and any("to" in sentence[n].keys for n in sentence.places("period"))
    query = cell.grid.lineage.query
    parts: list[QueryStage | Computed] = [*(query.stages if query else ()), *cell.definitions]
    is_dated_in_parts = (cell.period is None or not is_shown) and any(each.period for each in parts)
    if cell.role != "baseline" and not is_dated_in_parts and (is_shown or cell.time_column is None):
        is_said = states_period(sentence, cell, cell.period) or (cell.period is None and sentence.places("all_time"))
        yield Facet("period", during(cell.period) if cell.period else ALL_TIME), bool(is_said or is_spanned)
    if is_compared and (baseline := cell.grid.baseline):
        if cell.grid.is_against_plan:
            is_said = not unsaid(sentence, keys_of(baseline)) or not unsaid(sentence, ("planned",))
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
        yield _condition(sentence, cell, condition)


def _condition(sentence: ParsedSentence, cell: CitedCell, condition: str) -> tuple[Facet, bool]:
    names = next((names for names in cell.picked if condition.endswith(listed(names, "or"))), ())
    is_plain = bool(names) and condition.count(" is ") == 1
    is_short = is_plain and sentence.is_foreign and " is not " not in condition
    text = ", ".join(names) if is_short else f"where {condition[:1].lower()}{condition[1:]}"
    return Facet("condition", text, is_loose=not is_plain), _states(sentence, condition, is_plain)


def _bears_on_a_rank(sentence: ParsedSentence, cell: CitedCell, selection: str) -> bool:
    """The largest of some lines is the largest of all only if they were chosen for being large."""
    keys, ranks = keys_of(selection), sentence.places(*RANKS)
    kinds = sentence.terms.kinds_in(keys)
    is_top = "rank" in keys or "highest" in kinds or ("above" in kinds and set(keys).issuperset(cell.label))
    is_bottom = "lowest" in kinds or ("below" in kinds and "rank" not in keys and set(keys).issuperset(cell.label))
    is_up = any(sentence[n].has("highest", "best") for n in ranks) and not sentence.places("negative")
    return bool(ranks) and not (is_top if is_up else is_bottom)


def _states(sentence: ParsedSentence, condition: str, names_members: bool) -> bool:
    """Its values are there, on the same side. Its field's name need be there only beside a number."""
    values = condition.partition(" is ")[2]
    keys = keys_of(values if names_members else condition)
    kinds = sentence.terms.kinds_in(keys)
    if keys[-2:] in (("below", "0"), ("above", "0")) and sentence.places("negative" if "below" in keys else "positive"):
        keys, kinds = keys[:-2], set()
    is_flipped = bool(kinds & NEGATIONS) != bool(sentence.places(*NEGATIONS)) and (kinds & NEGATIONS or values == "Yes")
    if sentence.is_unread or is_flipped or not all(map(sentence.places, kinds & {"above", "below"})):
        return False
    needed = (key for key in keys if not sentence.terms.kinds_in((key,)) & {*NEGATIONS, "highest", "lowest"})
    return not unsaid(sentence, tuple(needed))
