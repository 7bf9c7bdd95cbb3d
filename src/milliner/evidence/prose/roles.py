"""Whether a figure is told as what it is: a level or a change, an actual or a plan, history or a what-if."""

from collections.abc import Iterator

from milliner.evidence.formats import inline
from milliner.evidence.prose.citations import CitedCell, is_a_year_before
from milliner.evidence.prose.clauses import COMPARISONS, MOVEMENTS, ParsedSentence
from milliner.evidence.prose.names import unsaid
from milliner.evidence.prose.words import keys_of

DIRECTIONS = ("rise", "fall", *COMPARISONS)


def role_faults(sentence: ParsedSentence, place: int) -> Iterator[str]:
    cell = sentence.slots[place]
    what = inline(cell.measure.label)
    if cell.is_delta and _is_told_as_a_level(sentence, place):
        yield f"is a change in {what}, and the sentence gives it as a level"
    ends = (sentence[sentence.before(place)], sentence[sentence.after(place, "period", "preposition", "grain")])
    is_a_start = sentence.is_foreign and [end.text for end in ends] == ["of", "to"]  # "De {a} à {b}"
    if not (cell.is_delta or cell.may_be_a_difference or is_a_start) and direction_beside(sentence, place) is not None:
        yield f'is a level of {what}, and the sentence gives it as a change. Use "show": "change" or "growth"'
    is_added = sentence[sentence.before(place)].text.startswith("add") and not sentence.places("negative")
    if is_added and cell.is_delta and (cell.amount() or 0) < 0 and not cell.is_cost:
        yield "is negative, so nothing was added"
    is_supposed = sentence.places("conditional") or sentence[0].has("continuation") or sentence.is_foreign
    if cell.measure.what_if and not is_supposed:
        yield 'is a what-if or a projection, so it cannot be told as history. Say what it "would" be'
    plans = [n for n in sentence.places("plan", among=sentence.clause(place)) if not cell.owns(sentence[n])]
    if cell.role == "value" and any(_names_the_figure(sentence, plan, place) for plan in plans):
        yield f"is the actual {what}, not the {sentence[plans[0]].text}"
    if cell.role not in ("value", "share"):
        yield from _baseline_faults(sentence, place, cell, plans)


def whole_faults(sentence: ParsedSentence, place: int) -> Iterator[str]:
    """A part is no larger than its whole, and a total is not what each line has."""
    cell, whole = sentence.slots[place], sentence.slots.get(sentence.whole_of(place))
    if cell.is_delta:
        return
    if whole and cell.is_count and whole.is_count and (cell.amount() or 0) > (whole.amount() or 0) > 0:
        yield "is larger than the figure that it is said to be a part of"
    clause = sentence.clause(place)
    is_named = sentence.places("member", "pronoun", "highest", "lowest", "best", "worst") or sentence.is_unread
    if cell.members and not is_named and sentence.places("total", "together", among=range(clause[0], place)):
        yield f"is for {', '.join(cell.members.values())}, and the sentence gives it as the total"
    is_of_each = any(sentence[n].keys in (("each",), ("every",)) for n in clause[:2] if n < place)
    is_a_mean = sentence[sentence.before(place, "copula", "preposition", "metric")].has("average")
    if (is_of_each or is_a_mean) and _is_a_sum(cell) and not sentence.places("total", among=clause):
        yield "is the total, and the sentence gives it for each, or as an average"


def _is_a_sum(cell: CitedCell) -> bool:
    is_derived = cell.measure.parts or cell.has_own_label or cell.terms.kinds_in(cell.label) & {"average", "median"}
    return cell.row is None and bool(cell.grid.dimensions) and not is_derived


def direction_beside(sentence: ParsedSentence, place: int) -> int | None:
    """The word that makes a figure the size of a movement: "fell by {n}", "a rise of {n}", "{n} higher"."""
    before, after = sentence.before(sentence.lists.get(place, (place,))[0]), sentence.after(place)
    if sentence[before].keys == ("by",) and sentence.is_foreign:  # Its verb may come last.
        return next(iter(sentence.places(*DIRECTIONS, among=[*sentence.clause(place), *range(place, -1, -1)])), None)
    if sentence[before].keys == ("by",):
        return max(
            sentence.places(*DIRECTIONS, among=range(sentence.clause(place)[0], place)), default=None
        ) or _verb_before(sentence, before)
    if sentence[before].keys in (("of",), ("(",)) and sentence[before - 1].has("rise", "fall", "excess"):
        return before - 1
    if sentence[before].has("rise", "fall"):
        return before
    is_predicate = sentence[place - 1].has("copula", "article", "metric") or sentence[place - 1].text == ","
    is_sized = sentence[after].has(*DIRECTIONS) and (
        not sentence[after].has("weak") or _ends_the_phrase(sentence, after)
    )
    return after if is_sized and (is_predicate or sentence.slots[place].is_delta) else None


def _ends_the_phrase(sentence: ParsedSentence, place: int) -> bool:
    """ "{n} over budget" or "{n} more.", and not "{n} over three years"."""
    return sentence[sentence.after(place)].has("break", "plan", "than")


def _verb_before(sentence: ParsedSentence, place: int) -> int | None:
    """For the "by" of "fell most in May, by {n}"."""
    return (
        max(sentence.places(*DIRECTIONS, among=range(place)), default=None) if sentence[place - 1].text == "," else None
    )


def _is_told_as_a_level(sentence: ParsedSentence, place: int) -> bool:
    before, clause = sentence[sentence.before(place)], sentence.clause(place)
    if before.keys in (("to",), ("from",)) and sentence.places("rise", "fall", among=clause):
        return not sentence.slots[place].is_movement
    has_subject = bool(sentence.places("metric", among=clause))  # Not so in "The gain, North's, was {n}".
    return before.has("copula") and not speaks_of_change(sentence, clause if has_subject else None)


def speaks_of_change(sentence: ParsedSentence, among: list[int] | None = None) -> bool:
    words = tuple(key for n in among or range(len(sentence.mentions)) for key in sentence[n].keys)
    return not sentence.terms.kinds_in(words).isdisjoint((*MOVEMENTS, *COMPARISONS, "driver", "against"))


def _names_the_figure(sentence: ParsedSentence, plan: int, place: int) -> bool:
    """As in "the budget was {n}", "a budget of {n}" and "the {n} budget"."""
    beside = (sentence.before(place, "copula", "preposition", "metric", "period"), place + 1)
    return (plan in beside and not sentence.is_object(plan)) or (
        plan == place - 2 and sentence[plan + 1].keys == ("of",)
    )


def _baseline_faults(sentence: ParsedSentence, place: int, cell: CitedCell, plans: list[int]) -> Iterator[str]:
    """A plan is not last year, and nor is last quarter."""
    grid = cell.grid
    if plans and not grid.is_against_plan:
        yield f"is against {grid.baseline}, not the {sentence[plans[0]].text}"
    is_yearly = not grid.is_against_plan and is_a_year_before(cell.baseline, cell.period)
    if sentence.places("year_before", among=sentence.clause(place)) and not is_yearly:
        yield f"is against {grid.baseline}, not the year before"
    if cell.role != "baseline":
        return
    marks = ("plan",) if grid.is_against_plan else ("since", "against", "than", "earlier", "period", *DIRECTIONS)
    if not sentence.places(*marks) and unsaid(sentence, keys_of(grid.baseline or "")):
        yield f"is the figure for {grid.baseline}, and the sentence does not say so"
    named = sentence.before(place, "copula", "preposition", "period")
    is_planned = any(plan < place + 2 for plan in sentence.places("plan", among=sentence.clause(place)))
    if grid.is_against_plan and sentence[named].has("metric") and not is_planned:
        yield f"is the {grid.baseline}, and the sentence gives it as the actual"
    if sentence[sentence.before(place)].keys == ("to",) and sentence.places("rise", "fall"):
        yield "is where it moved from, not to"
