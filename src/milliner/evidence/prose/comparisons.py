"""How a figure stands against what a sentence compares it with: a figure, a number, a member or a metric."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from statistics import mean
from typing import NamedTuple

from milliner.evidence.artifacts import Role
from milliner.evidence.prose.citations import CitedCell
from milliner.evidence.prose.clauses import ParsedSentence

OBJECTS = ("slot", "number", "member", "period", "plan", "earlier", "average", "every", "other")
REACH = 6
"""How many words may stand between a comparative and its "than"."""


class Movement(NamedTuple):
    change: Decimal
    base: Decimal | None = None


def moved(amount: Decimal | None, base: Decimal | None) -> list[Movement]:
    """One, or none if either is missing."""
    return [] if amount is None or base is None else [Movement(amount - base, base)]


def sign_of(sentence: ParsedSentence, place: int, cell: CitedCell) -> int:
    """Which way the word points for that metric. "Better" is down for a cost."""
    word = sentence[place]
    if word.has("better", "worse", "best", "worst"):
        polarity, is_unwelcome = cell.measure.polarity, set(cell.label) & set(cell.terms.words.get("unwelcome", ()))
        is_bad = polarity == "down" or (polarity == "neutral" and is_unwelcome)
        return (1 if word.has("better", "best") else -1) * (-1 if is_bad else 1)
    is_of_growth = sentence.places("rise", "fall", among=sentence.clause(place))
    if word.has("fast") and "duration" in cell.terms.kinds_in(cell.label) and not is_of_growth:
        return -1 if word.has("above", "highest") else 1
    is_of_the_cost = cell.is_cost and word.has("rise", "fall", "above", "below")
    is_of_the_cost &= not sentence.places("earnings", among=sentence.clause(place))
    way = -1 if is_of_the_cost or _is_of_a_loss(sentence, place, cell) else 1
    return way if word.has("rise", "above", "highest", "positive") else -way


def _is_of_a_loss(sentence: ParsedSentence, place: int, cell: CitedCell) -> bool:
    """A loss grows as the profit falls."""
    named = sentence.places("negative", "metric", among=range(sentence.clause(place)[-1] + 1))
    last = max((n for n in named if n <= place + 1), default=-1)
    is_a_loss = (cell.amount("value") or 0) < 0 and (cell.amount("baseline") or 0) <= 0
    return is_a_loss and sentence[last].has("negative") and sentence[place].has("rise", "fall", "above", "below")


def lines_named(sentence: ParsedSentence, place: int, cell: CitedCell) -> list[CitedCell]:
    """For "in every region": the lines that have the members which the clause names."""
    named = [sentence[n] for n in sentence.referents(place).members if n <= sentence.clause(place)[-1]]
    lines = map(cell.on, range(len(cell.grid.lines) if cell.grid.is_complete else 0))
    return [line for line in lines if all(map(line.owns, named))]


def rival_figure(sentence: ParsedSentence, place: int, cell: CitedCell) -> list[Movement]:
    """With nothing named after it, as in "and profit grew faster", it compares with another figure of the sentence."""
    is_of_pace = sentence[place].has("fast", "trailing")
    own = cell.amount("growth") if is_of_pace and cell.amount("growth") is not None else None
    for _, other in sorted(sentence.slots.items(), key=lambda pair: abs(pair[0] - place)):
        is_alike = other.quantity == cell.quantity and other.members != cell.members and other.role == cell.role
        if own is not None and (other.metric, other.members) != (cell.metric, cell.members):
            return moved(own, other.amount("growth"))
        if is_alike:
            return moved(cell.amount(), other.amount())
    return []


def object_of(sentence: ParsedSentence, place: int) -> int | None:
    """What it is compared with: "higher revenue than in March", "up on budget", "twice South's"."""
    end = sentence.clause(place)[-1] + 1
    end = sentence.clause(end + 2)[-1] + 1 if sentence[end].text == "(" and sentence[end + 2].text == ")" else end
    following = range(place + 1, min(place + REACH, end) + 1)
    is_a_verb = sentence[place].has("rise", "fall") and not sentence[place].has("fraction")
    if marks := sentence.places("against", *["than"] * (not is_a_verb), among=following):
        found = sentence.after(marks[0], "preposition", "function")
    elif sentence[place].has("rise", "fall", "flat"):
        link = place + 1 + (place + 1 in sentence.slots and sentence[place + 2].keys == ("on",))
        found = sentence.after(link, "function") if sentence.links_periods(link) else -1
    else:
        found = sentence.after(place, "function")
    earlier = sentence.places("than", among=range(place))
    if not marks and earlier and sentence[place].has("above", "below") and sentence[place + 1].has("metric"):
        found = sentence.after(earlier[-1], "preposition", "function")  # "More orders than South, but less revenue"
    while _only_leads_to_it(sentence, found):
        found = sentence.after(found + (not sentence[found].has("every")))
    is_a_metric = sentence[found].has("metric") and bool(marks) and sentence[marks[0]].has("than")
    return found if sentence[found].has(*OBJECTS) or sentence[found].number is not None or is_a_metric else None


def _only_leads_to_it(sentence: ParsedSentence, place: int) -> bool:
    """ "Revenue of", "both", or the "South's" of "South's {n}"."""
    word, following = sentence[place], sentence[place + 1]
    is_owner = following.has("possessive") and place + 2 in sentence.slots
    return (
        is_owner
        or (word.has("metric") and following.keys in (("of",), ("as",)))
        or (word.has("every") and following.has("member"))
    )


def compared(sentence: ParsedSentence, place: int, other: int, cell: CitedCell) -> list[Movement]:
    """After "fell" or "grew", it is their movements that are compared. Of losses, it is their sizes."""
    mention = sentence[other]
    verbs = sentence.places("rise", "fall", among=range(sentence.clause(place)[0], place))
    role: Role = "value" if not verbs else "growth" if sentence[place].has("fast") else "change"
    if other in sentence.slots:
        moves = _against_a_figure(sentence, place, other, cell)
    elif mention.number is not None and not mention.has("member"):
        return _against_a_number(sentence, place, other, cell, is_moved=bool(verbs))
    elif mention.has("average"):
        return _against_the_average(cell)
    else:
        sizes = [size for rival in _rivals(sentence, other, cell) if (size := rival.amount(role)) is not None]
        is_summed = sizes and sentence.places("together", among=sentence.clause(other))
        moves = [
            move
            for size in ([sum(sizes, Decimal())] if is_summed else sizes)
            for move in moved(cell.amount(role), size)
        ]
    way = sign_of(sentence, verbs[-1], cell) if verbs and other not in sentence.slots else 1
    return [Movement(move.change * way, move.base) for move in moves]


def _against_a_figure(sentence: ParsedSentence, place: int, other: int, cell: CitedCell) -> list[Movement]:
    figure = sentence.slots[other]
    earlier = [each for n, each in sentence.slots.items() if n < place and each.is_delta == figure.is_delta]
    if figure.is_delta and earlier:
        return moved(abs(earlier[-1].amount() or Decimal()), abs(figure.amount() or Decimal()))
    subject = cell if cell is not figure else next(reversed(earlier), None)
    if subject is None or (subject.label != figure.label and subject.measure.unit != figure.measure.unit):
        return []
    is_later = (
        figure.role == "value" and figure.period and subject.period and figure.period.start > subject.period.start
    )
    if is_later and sentence[other - 1].has("since"):
        return [Movement(Decimal())]  # It tells them in the wrong order.
    return moved(subject.amount("value"), figure.amount())


def _against_a_number(
    sentence: ParsedSentence, place: int, other: int, cell: CitedCell, *, is_moved: bool
) -> list[Movement]:
    """ "Fell more than 5%" is about the fall, and "fell to less than 500" about the level."""
    if is_moved and sentence[place - 1].keys != ("to",) and not sentence[place].has("preposition"):
        size = cell.amount("growth" if "%" in sentence[other].text else "change")
        return moved(size and abs(size), sentence[other].number)
    return moved(cell.amount("value"), sentence[other].number)


def _against_the_average(cell: CitedCell) -> list[Movement]:
    if cell.row is None:
        return []
    if cell.measure.unit.kind == "ratio" or "average" in cell.terms.kinds_in(cell.label):
        return moved(cell.amount("value"), cell.on(None).amount("value"))
    amounts = [amount for row in range(len(cell.grid.lines)) if (amount := cell.on(row).amount("value")) is not None]
    return moved(cell.amount("value"), mean(amounts)) if amounts and cell.grid.is_complete else []


def _rivals(sentence: ParsedSentence, other: int, cell: CitedCell) -> Iterator[CitedCell]:
    mention = sentence[other]
    if mention.has("every", "other"):
        yield from (cell.on(row) for row in range(len(cell.grid.lines)) if cell.row not in (row, None))
    elif mention.has("member"):
        yield from (rival for n in sentence.lists.get(other, (other,)) for rival in rivals_of(sentence, n, cell))
    else:
        metrics = (replace(cell, metric=each.metric) for each in cell.grid.measures if each.role == "value")
        yield from (each for each in metrics if each.label in mention.metrics and each.metric != cell.metric)


def rivals_of(sentence: ParsedSentence, place: int, cell: CitedCell) -> list[CitedCell]:
    """The same figure for another member."""
    mention = sentence[place]
    lines = [cell.on(row) for row in range(len(cell.grid.lines)) if row != cell.row]
    shown = [each for each in sentence.slots.values() if each.label == cell.label and each.grid is not cell.grid]
    kept = {name: member for name, member in cell.members.items() if name not in mention.dimensions}
    found = (each for each in (*lines, *shown) if each.owns(mention) and kept.items() <= each.members.items())
    return [each for each in found if each.period == cell.period and not cell.owns(mention)][:1]
