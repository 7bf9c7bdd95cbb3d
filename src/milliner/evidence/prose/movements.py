"""Checks words of direction and comparison, such as "fell", "above budget" and "ahead of South"."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import pairwise
from statistics import mean
from typing import NamedTuple

from milliner.evidence.artifacts import Role
from milliner.evidence.prose.citations import DELTAS, Citation, is_a_year_before
from milliner.evidence.prose.clauses import COMPARISONS, ParsedSentence
from milliner.evidence.prose.roles import direction_beside
from milliner.evidence.prose.words import keys_of

FLAT = Decimal("0.02")
OBJECTS = ("slot", "number", "member", "period", "plan", "earlier", "average", "every")


class Movement(NamedTuple):
    change: Decimal
    base: Decimal | None = None


def holds_direction(sentence: ParsedSentence, place: int, cell: Citation) -> bool | None:
    """None if this cell cannot say."""
    moves = list(movements_of(sentence, place, cell))
    if not moves:
        return None
    holds = all(_goes(sentence, place, cell, move) for move in moves)
    if holds and sentence.places("only", among=sentence.clause(place)) and cell.members:
        others = (cell.on(row) for row in range(len(cell.grid.lines)) if cell.on(row).members != cell.members)
        named = {mention.keys for mention in sentence.mentions}
        rest = [other for other in others if not named.issuperset(map(keys_of, other.members.values()))]
        changes = (move for other in rest for move in _own_movements(sentence, place, other))
        return cell.grid.is_complete and not any(_goes(sentence, place, cell, move) for move in changes)
    return holds


def sign_of(sentence: ParsedSentence, place: int, cell: Citation) -> int:
    """Which way the word points for that metric. "Better" is down for a cost."""
    word = sentence[place]
    if word.has("better", "worse", "best", "worst"):
        return (1 if word.has("better", "best") else -1) * (-1 if cell.measure.polarity == "down" else 1)
    if word.has("fast") and "duration" in cell.terms.kinds_in(cell.label) and not sentence.places("rise", "fall"):
        return -1 if word.has("above", "highest") else 1
    return 1 if word.has("rise", "above", "highest", "positive") else -1


def _goes(sentence: ParsedSentence, place: int, cell: Citation, move: Movement) -> bool:
    if sentence[place].has("flat"):
        return abs(move.change) <= FLAT * abs(move.base or Decimal())
    return move.change * sign_of(sentence, place, cell) > 0 or (not move.change and sentence[place].has("inclusive"))


def object_of(sentence: ParsedSentence, place: int) -> int | None:
    """What it is compared with: "higher revenue than in March", "up on budget", "twice South's"."""
    marks = sentence.places("than", "against", among=range(place + 1, min(place + 7, sentence.clause(place)[-1] + 2)))
    is_linked = sentence[place + 1].keys in (("on",), ("from",), ("since",)) and sentence[place].has("rise", "fall")
    if not (marks or is_linked or not sentence[place].has("rise", "fall", "flat")):
        return None
    found = (
        sentence.after(marks[0], "preposition", "function") if marks else sentence.after(place + is_linked, "function")
    )
    while (sentence[found].has("metric") and sentence[found + 1].keys == ("of",)) or (
        sentence[found + 1].has("possessive") and found + 2 in sentence.slots
    ):
        found = sentence.after(found + 1)
    return found if sentence[found].has(*OBJECTS) or sentence[found].number is not None else None


def movements_of(sentence: ParsedSentence, place: int, cell: Citation) -> Iterator[Movement]:
    """Each difference that the word speaks of, all of which must go its way."""
    other = object_of(sentence, place)
    sized = [slot for slot in sentence.slots if direction_beside(sentence, slot) == place]
    if sized and (own := sentence.slots[sized[0]]).change is not None and own.is_delta:
        if _is_against(sentence, other, own):
            yield Movement(own.change, own.amount("baseline"))
    elif sized and (sides := _sides(sentence, place, own)):
        yield Movement((own.amount() or Decimal()) * sides[0])
    elif other is not None and not sentence[other].has("period", "plan", "earlier"):
        yield from _compared(sentence, place, other, cell)
    elif sentence.places("every", among=sentence.clause(place)) and not sentence[place - 1].has("article"):
        yield from _each(sentence, place, cell)
    else:
        yield from _between_slots(sentence, place, cell, other) or _own_movements(sentence, place, cell)


def _sides(sentence: ParsedSentence, place: int, cell: Citation) -> list[int]:
    """Which side of a difference each member named before the word is on, nearest first."""
    earlier = sentence.places("member", among=range(place - 1, -1, -1))
    return [side for n in earlier if (side := cell.side_of(sentence[n]))]


def _is_against(sentence: ParsedSentence, other: int | None, cell: Citation) -> bool:
    """The cell's baseline is the one that the sentence names."""
    mention, grid = sentence[-1 if other is None else other], cell.grid
    if mention.has("plan"):
        return grid.is_against_plan
    if mention.has("year_before"):
        return not grid.is_against_plan and is_a_year_before(cell.baseline, cell.period)
    if mention.has("period"):
        return not grid.is_against_plan and cell.fit(mention, cell.baseline) in ("same", "around")
    return not mention.has("earlier") or not grid.is_against_plan


def _between_slots(sentence: ParsedSentence, place: int, cell: Citation, other: int | None) -> list[Movement]:
    """Two figures of the sentence that differ only in their period."""
    alike = [
        (n, c)
        for n, c in sentence.slots.items()
        if (c.quantity, c.members, c.role) == (cell.quantity, cell.members, "value")
    ]
    dated = sorted({c.period.start: (n, c) for n, c in alike if c.period}.items())
    if len(dated) != 2 or (other is not None and sentence[other].has("plan")):
        return []
    (_, (first, before)), (_, (last, after)) = dated
    if other is not None and after.fit(sentence[other], after.period) == "same":
        before, after = after, before
    elif sentence[sentence.before(last)].has("since") and not sentence[sentence.before(first)].has("since"):
        return [Movement(Decimal())]  # It tells them in the wrong order.
    return _difference(after.amount(), before.amount())


def _own_movements(sentence: ParsedSentence, place: int, cell: Citation) -> list[Movement]:
    other = object_of(sentence, place)
    if cell.change is not None and _is_against(sentence, other, cell):
        return [Movement(cell.change, cell.amount("baseline"))]
    series = cell.series()
    if len(series) < 2 or (other is not None and sentence[other].has("plan")):
        return []
    periods = sentence.places("period", among=sentence.clause(place)) or sentence.referents(place).periods
    periods = [*periods, *sentence.places("period", among=[other or 0] * bool(other))]
    named = [each for each in series if any(each.fit(sentence[n], each.period) == "same" for n in periods)]
    if other is not None and sentence[other].has("year_before"):
        named = [each for each in series if is_a_year_before(each.period, cell.period)] + [cell]
        return _difference(cell.amount(), named[0].amount()) if len(named) > 1 else []
    if other is not None and len(named) == 2 and named[1].fit(sentence[other], named[1].period) == "same":
        named.reverse()
    elif len(named) == 1 and other is not None and sentence[other].has("period"):
        named.append(cell)
    elif len(named) == 1:
        named = series[max(series.index(named[0]) - 1, 0) :][:2] if named[0] is not series[0] else []
    named = named or _within(sentence, periods, series)
    return _difference(named[-1].amount(), named[0].amount()) if len(named) > 1 else []


def _within(sentence: ParsedSentence, periods: Sequence[int], series: list[Citation]) -> list[Citation]:
    return [
        each
        for each in series
        if not periods or any(each.fit(sentence[n], each.period) in ("around", "same") for n in periods)
    ]


def _each(sentence: ParsedSentence, place: int, cell: Citation) -> Iterator[Movement]:
    """ "In every region", or "every month"."""
    clause, grid = sentence.clause(place), cell.grid
    if not grid.is_complete:
        return
    if (series := cell.series()) and (sentence.places("grain", "steadily", among=clause)):
        periods = sentence.places("period", among=clause)
        framed = _within(sentence, periods, series)
        framed = series[series.index(framed[0]) : series.index(framed[-1]) + 1] if framed else []
        if all(each.change is not None for each in framed):
            yield from (Movement(each.change or Decimal(), each.amount("baseline")) for each in framed)
        else:
            yield from (move for a, b in pairwise(framed) for move in _difference(b.amount(), a.amount()))
    elif cell.members and not sentence.places("dimension", among=clause):
        yield from _own_movements(sentence, place, cell)
    else:
        named = {mention.keys for mention in sentence.mentions}
        lines = {tuple(cell.on(row).members.values()): cell.on(row) for row in range(len(grid.lines))}
        for members, line in lines.items():
            if members and not named.issuperset(map(keys_of, members)):
                yield from _own_movements(sentence, place, line)


def _compared(sentence: ParsedSentence, place: int, other: int, cell: Citation) -> list[Movement]:
    """With a figure, a number, a member, the average, or all the others."""
    mention = sentence[other]
    if other in sentence.slots:
        earlier = [each for n, each in sentence.slots.items() if n < place and each.role not in DELTAS]
        subject = cell if cell is not sentence.slots[other] else earlier[-1] if earlier else None
        is_like = (subject and subject.label == sentence.slots[other].label) or (
            subject and subject.measure.unit == sentence.slots[other].measure.unit
        )
        is_reversed = sentence[other - 1].has("since") and _is_later(sentence.slots[other], subject)
        moves = _difference(subject.amount("value"), sentence.slots[other].amount()) if subject and is_like else []
        return [Movement(Decimal())] if is_reversed else moves
    verbs = sentence.places("rise", "fall", among=[n for n in sentence.clause(place) if n < place])
    if mention.number is not None and not mention.has("member"):
        if verbs and sentence[place - 1].keys != ("to",) and not sentence[place].has("preposition"):
            size = cell.amount("growth" if "%" in mention.text else "change")
            return _difference(size and abs(size), mention.number)
        return _difference(cell.amount("value"), mention.number)
    if cell.row is None and not mention.has("member"):
        return []
    peers = [cell.on(row) for row in range(len(cell.grid.lines)) if row != cell.row]
    if mention.has("average"):
        amounts = [amount for each in (cell, *peers) if (amount := each.amount("value")) is not None]
        is_rate = cell.measure.unit.kind == "ratio" or "average" in cell.terms.kinds_in(cell.label)
        usual = (
            cell.on(None).amount("value") if is_rate else mean(amounts) if amounts and cell.grid.is_complete else None
        )
        return _difference(cell.amount("value"), usual)
    rivals = (
        peers
        if mention.has("every")
        else [r for n in sentence.lists.get(other, (other,)) for r in rivals_of(sentence, n, cell)]
    )
    role: Role = "growth" if sentence[place].has("fast") and verbs else "change" if verbs else "value"
    way = sign_of(sentence, verbs[-1], cell) if verbs else 1
    if sentence.places("together", among=sentence.clause(other)):
        return _difference(
            cell.amount(role), sum((rival.amount(role) or Decimal() for rival in rivals), Decimal())
        ) * bool(rivals)
    return [
        Movement(move.change * way) for rival in rivals for move in _difference(cell.amount(role), rival.amount(role))
    ]


def rivals_of(sentence: ParsedSentence, place: int, cell: Citation) -> list[Citation]:
    """The same figure for another member."""
    mention = sentence[place]
    lines = [cell.on(row) for row in range(len(cell.grid.lines)) if row != cell.row]
    shown = [each for each in sentence.slots.values() if each.label == cell.label and each.grid is not cell.grid]
    kept = {name: member for name, member in cell.members.items() if name not in mention.dimensions}
    found = (each for each in (*lines, *shown) if each.owns(mention) and kept.items() <= each.members.items())
    return [each for each in found if each.period == cell.period and not cell.owns(mention)][:1]


def _is_later(one: Citation, other: Citation | None) -> bool:
    return bool(other and one.role == "value" and one.period and other.period and one.period.start > other.period.start)


def _difference(amount: Decimal | None, base: Decimal | None) -> list[Movement]:
    return [] if amount is None or base is None else [Movement(amount - base, base)]


def is_comparison(sentence: ParsedSentence, place: int) -> bool:
    """ "Over" and "more" often compare nothing."""
    word = sentence[place]
    if not word.has(*COMPARISONS):
        return word.has("rise", "fall", "flat")
    if any(direction_beside(sentence, slot) == place for slot in sentence.slots):
        return True
    other = object_of(sentence, place)
    is_idle = word.has("weak") and (
        other is None or (word.has("preposition") and not sentence[other].has("slot", "number", "plan"))
    )
    return not is_idle and not sentence[sentence.after(place, "than")].has("fraction")
