"""Checks words of direction and comparison, such as "fell", "above budget" and "ahead of South"."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import dropwhile, pairwise

from milliner.evidence.prose.citations import CitedCell, is_a_year_before
from milliner.evidence.prose.clauses import COMPARISONS, ParsedSentence
from milliner.evidence.prose.comparisons import Movement, compared, moved, object_of, rival_figure, sign_of
from milliner.evidence.prose.roles import direction_beside
from milliner.evidence.prose.words import keys_of

FLAT, ALIKE = Decimal("0.02"), Decimal("0.1")


def holds_direction(sentence: ParsedSentence, place: int, cell: CitedCell) -> bool | None:
    """None if this cell cannot say."""
    if _is_denied_of_all(sentence, place) and (steps := list(_each(sentence, place, cell))):
        return any(_goes(sentence, place, cell, move) for move in steps)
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


def _is_denied_of_all(sentence: ParsedSentence, place: int) -> bool:
    """ "Never fell", or "no region fell"."""
    denials = sentence.places("never", among=range(sentence.clause(place)[0], place))
    return bool(denials) and not is_presupposed(sentence, place)


def is_presupposed(sentence: ParsedSentence, place: int) -> bool:
    """ "The fall" took place, whatever is denied of it."""
    return sentence[place].has("rise", "fall") and sentence[place - 1].keys[0] in ("the", "this", "that")


def _goes(sentence: ParsedSentence, place: int, cell: CitedCell, move: Movement) -> bool:
    if sentence[place].has("flat"):
        return abs(move.change) <= (ALIKE if sentence[place].has("alike") else FLAT) * abs(move.base or Decimal())
    return move.change * sign_of(sentence, place, cell) > 0 or (not move.change and sentence[place].has("inclusive"))


def movements_of(sentence: ParsedSentence, place: int, cell: CitedCell) -> Iterator[Movement]:
    """Each difference that the word speaks of, all of which must go its way."""
    other = object_of(sentence, place)
    sized = [slot for slot in sentence.slots if direction_beside(sentence, slot) == place]
    sized = [] if sentence[place].has("fast") else sized
    if sized and (own := sentence.slots[sized[0]]).change is not None and own.is_delta:
        if _is_against(sentence, other, own):
            yield Movement(own.change, own.amount("baseline"))
    elif sized and (sides := _sides(sentence, place, own)):
        yield Movement((own.amount() or Decimal()) * sides[0])
    elif other is not None and not sentence[other].has("period", "plan", "earlier"):
        yield from compared(sentence, place, other, cell)
    elif sentence.places("every", among=sentence.clause(place)) and not sentence[place - 1].has("article"):
        yield from _each(sentence, place, cell)
    elif other is None and sentence[place].has("above", "below", "alike") and rival_figure(sentence, place, cell):
        yield from rival_figure(sentence, place, cell)
    else:
        yield from _between_slots(sentence, place, cell, other) or _own_movements(sentence, place, cell)


def _sides(sentence: ParsedSentence, place: int, cell: CitedCell) -> list[int]:
    """Which side of a difference each member named before the word is on, nearest first."""
    earlier = sentence.places("member", among=range(place - 1, -1, -1))
    return [side for n in earlier if (side := cell.side_of(sentence[n]))]


def _is_against(sentence: ParsedSentence, other: int | None, cell: CitedCell) -> bool:
    """The cell's baseline is the one that the sentence names."""
    mention, grid = sentence[-1 if other is None else other], cell.grid
    if mention.has("plan"):
        return grid.is_against_plan
    if mention.has("year_before"):
        return not grid.is_against_plan and is_a_year_before(cell.baseline, cell.period)
    if mention.has("period"):
        return not grid.is_against_plan and cell.fit(mention, cell.baseline) in ("same", "around")
    return not mention.has("earlier") or not grid.is_against_plan


def _between_slots(sentence: ParsedSentence, place: int, cell: CitedCell, other: int | None) -> list[Movement]:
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
    own = sentence.places("period", among=sentence.clause(place))
    if (
        other is None
        and len(own) == 1
        and before.fit(sentence[own[0]], before.period) == "same"
        and not sentence[first - 1].has("since")
    ):
        return []  # It speaks of the move into the earlier period.
    if other is not None and after.fit(sentence[other], after.period) == "same":
        before, after = after, before
    elif sentence[sentence.before(last)].has("since") and not sentence[sentence.before(first)].has("since"):
        return [Movement(Decimal())]  # It tells them in the wrong order.
    return moved(after.amount(), before.amount())


def _own_movements(sentence: ParsedSentence, place: int, cell: CitedCell) -> list[Movement]:
    other = object_of(sentence, place)
    if cell.change is not None and _is_against(sentence, other, cell):
        return [Movement(cell.change, cell.amount("baseline"))]
    series = cell.series()
    if len(series) < 2 or (other is not None and sentence[other].has("plan")):
        return []
    if len(since := _since(sentence, place, series)) > 1:
        return moved(since[-1].amount(), since[0].amount())
    periods = sentence.places("period", among=sentence.clause(place)) or sentence.referents(place).periods
    periods = periods or [n for n in sentence.places("period") if sentence.is_fronted(n) or n in sentence.lists]
    periods = [*periods, *sentence.places("period", among=[other or 0] * bool(other))]
    named = [each for each in series if any(each.fit(sentence[n], each.period) == "same" for n in periods)]
    if other is not None and sentence[other].has("year_before"):
        named = [each for each in series if is_a_year_before(each.period, cell.period)] + [cell]
        return moved(cell.amount(), named[0].amount()) if len(named) > 1 else []
    if other is not None and len(named) == 2 and named[1].fit(sentence[other], named[1].period) == "same":
        named.reverse()
    elif len(named) == 1 and other is not None and sentence[other].has("period"):
        named.append(cell)
    elif len(named) == 1:
        named = series[max(series.index(named[0]) - 1, 0) :][:2] if named[0] is not series[0] else []
    named = named or _within(sentence, periods, series)
    return moved(named[-1].amount(), named[0].amount()) if len(named) > 1 else []


def _since(sentence: ParsedSentence, place: int, series: list[CitedCell]) -> list[CitedCell]:
    """The lines from the period that follows "since" or, if none does, from the last one named."""
    marks = [n for n in sentence.clause(place) if sentence[n].keys == ("since",)]
    periods = sentence.places("period", among=range(sentence.after(marks[0]) + 1)) if marks else []
    return list(dropwhile(lambda each: not each.fit(sentence[periods[-1]], each.period), series)) if periods else []


def _within(sentence: ParsedSentence, periods: Sequence[int], series: list[CitedCell]) -> list[CitedCell]:
    return [
        each
        for each in series
        if not periods or any(each.fit(sentence[n], each.period) in ("around", "same") for n in periods)
    ]


def _each(sentence: ParsedSentence, place: int, cell: CitedCell) -> Iterator[Movement]:
    """ "In every region", or "every month"."""
    clause, grid = sentence.clause(place), cell.grid
    if not grid.is_complete:
        return
    if (series := cell.series()) and (sentence.places("grain", "steadily", among=clause)):
        periods = sentence.places("period", among=clause)
        framed = _within(sentence, periods, series)
        framed = series[series.index(framed[0]) : series.index(framed[-1]) + 1] if framed else []
        framed = _since(sentence, place, series) or framed
        if all(each.change is not None for each in framed):
            yield from (Movement(each.change or Decimal(), each.amount("baseline")) for each in framed)
        else:
            yield from (move for a, b in pairwise(framed) for move in moved(b.amount(), a.amount()))
    elif cell.members and not sentence.places("dimension", among=clause):
        yield from _own_movements(sentence, place, cell)
    else:
        named = {mention.keys for mention in sentence.mentions}
        lines = {tuple(cell.on(row).members.values()): cell.on(row) for row in range(len(grid.lines))}
        for members, line in lines.items():
            if members and not named.issuperset(map(keys_of, members)):
                yield from _own_movements(sentence, place, line)


def _is_idiom(sentence: ParsedSentence, place: int) -> bool:
    """ "Ended up cancelled", "the smaller deals", or the "less" of "{a}, less {b}"."""
    word, following = sentence[place], sentence[place + 1]
    if word.has("sequence") and following.has("period"):
        return True
    if word.keys == ("up",) and sentence[place - 1].has("ending"):
        is_a_participle = following.text.endswith(("ed", "ing")) and not following.has("against")
        return is_a_participle or following.has("member", *COMPARISONS) or following.keys in (("with",), ("as",))
    if word.has("above", "below") and sentence[place - 1].keys == ("the",) and not word.has("excess"):
        return following.keys == ("one",) or following.is_unknown or (following.has("metric") and following.is_count)
    return word.has("minus") and following.has("slot")


def is_comparison(sentence: ParsedSentence, place: int) -> bool:
    """ "Over" and "more" often compare nothing."""
    word = sentence[place]
    if _is_idiom(sentence, place) or sentence.is_set_aside(sentence.after(place)):
        return False
    if not word.has(*COMPARISONS):
        return word.has("rise", "fall", "flat")
    if any(direction_beside(sentence, slot) == place for slot in sentence.slots):
        return True
    other = object_of(sentence, place)
    is_idle = word.has("weak") and (
        other is None or (word.has("preposition") and not sentence[other].has("slot", "number", "plan"))
    )
    is_idle &= not (word.has("degree") and sentence.places("than", among=range(place, len(sentence.mentions))))
    return not is_idle and not sentence[sentence.after(place, "than")].has("fraction")
