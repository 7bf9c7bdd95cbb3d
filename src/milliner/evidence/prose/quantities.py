"""The numbers that a model may type: the user's own, a count of the lines cited, and a fraction that is true."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from itertools import combinations, pairwise

from milliner.evidence.artifacts import Grid
from milliner.evidence.prose.citations import texts_in
from milliner.evidence.prose.clauses import COMPARISONS, MOVEMENTS, ParsedSentence
from milliner.evidence.prose.comparisons import object_of, rivals_of
from milliner.evidence.prose.mentions import Mention, Terms
from milliner.evidence.prose.movements import movements_of
from milliner.evidence.prose.subjects import subjects_of
from milliner.evidence.prose.superlatives import shows_that_end
from milliner.evidence.prose.words import LARGEST_TALLY, keys_of, number_in

CLOSE, ROUGH, WIDE = 0.04, 0.12, 0.5
"""How far from the truth a fraction may be: bare, after "about", and after "over" or "under"."""
SCALE_WORDS: dict[str, Decimal | int] = {
    "percent": Decimal("0.01"),
    "percentile": Decimal("0.01"),
    "%": Decimal("0.01"),
    "thousand": 10**3,
    "million": 10**6,
}
RANKS = ("highest", "lowest", "best", "worst")


def is_allowed_number(sentence: ParsedSentence, place: int, kind: str) -> bool:
    """`kind` is the item's. Not even the user's own number may stand where a figure would."""
    number, clause = sentence[place].number, sentence.clause(place)
    if _counts_lines(sentence, place) or _is_a_pronoun(sentence, place, kind):
        return True
    if number not in _asked(sentence.terms):
        is_a_tally = _is_a_bound(sentence, place) and number is not None and number <= LARGEST_TALLY
        is_in_a_condition = any(
            number in map(number_in, cell.own_keys) or (is_a_tally and number in _constants(cell.grid, sentence.terms))
            for cell in sentence.cited
        )
        return is_in_a_condition and not _is_told_as_a_figure(sentence, place)
    if _is_a_bound(sentence, place) or sentence.places("conditional", "negation", among=clause):
        return True
    if _is_told_as_a_figure(sentence, place):
        return False
    if _is_quoted(sentence, place):
        return True
    if kind == "sentence":
        return any(number in _constants(cell.grid, sentence.terms) for cell in sentence.cited)
    is_of_the_data = kind == "commentary" and sentence.places("metric", "member", among=clause)
    return not is_of_the_data or any(number in _constants(g, sentence.terms) for g in sentence.terms.evidence.grids)


def _is_a_pronoun(sentence: ParsedSentence, place: int, kind: str) -> bool:
    """ "A paid one" or, in commentary, "rather than one product"."""
    if not sentence[place].has("1"):
        return False
    if sentence[place + 1].has("break"):
        return sentence[place - 2].has("article") and not sentence[place - 1].has("copula", "metric")
    is_contrasted = kind == "commentary" and bool(sentence.places("alternative", among=range(place)))
    return is_contrasted and sentence[place + 1].is_count


def _is_a_bound(sentence: ParsedSentence, place: int) -> bool:
    """ "Above 5", "two or more", or the "80%" that a cited figure's label is about."""
    before, own = sentence[sentence.before(place)], sentence[place].keys[0]
    is_a_target = own.endswith("%") and any(own in cell.label for cell in sentence.cited)
    is_open = sentence[place + 1].keys == ("or",) and sentence[place + 2].has(*COMPARISONS)
    return before.has(*COMPARISONS, "than") or is_open or (is_a_target and not before.has("copula", *MOVEMENTS))


def _is_quoted(sentence: ParsedSentence, place: int) -> bool:
    """The user put it beside the same word, as in "top 3" and "600 ml"."""
    asked, own = set(pairwise(keys_of(sentence.terms.request))), sentence[place].keys[0]
    before, after = sentence[place - 1], sentence[place + 1]
    is_ranked = before.has(*RANKS) and (before.keys[-1], own) in asked
    return is_ranked or (after.is_unknown and (own, after.keys[0]) in asked)


def _is_told_as_a_figure(sentence: ParsedSentence, place: int) -> bool:
    """ "Was 500", "took 500." or "fell by 5%", but not "is 500 or more"."""
    before, after = sentence[sentence.before(place)], sentence[place + 1]
    is_moved = before.has(*MOVEMENTS) or (before.keys in (("by",), ("to",)) and sentence.places(*MOVEMENTS))
    is_a_result = before.has("copula") or (not before.kinds and after.has("break"))
    return (is_a_result and after.keys != ("or",)) or bool(is_moved and not sentence.places("conditional"))


def _asked(terms: Terms) -> set[Decimal]:
    """The user's numbers, in digits or in words, with any scale word that follows."""
    keys, found = keys_of(terms.request), set()
    for key, following in zip(keys, (*keys[1:], ""), strict=False):
        spelled = (Decimal(kind) for kind in terms.kinds.get((key,), ()) if kind.isdigit())
        if (number := next(spelled, number_in(key))) is not None:
            found |= {number, number * SCALE_WORDS.get(following, 1)}
    return found


def _constants(grid: Grid, terms: Terms) -> set[Decimal]:
    """Every number of the queries and scripts behind it, as a user may have said it."""
    grids = [each for each in terms.evidence.with_inputs([grid.id]) if isinstance(each, Grid)]
    texts = [text for each in grids if each.lineage.query for text in texts_in(each.lineage.query.model_dump())]
    texts += [each.lineage.calculation.script.code for each in grids if each.lineage.calculation]
    numbers = {number for text in texts for key in keys_of(text) if (number := number_in(key)) is not None}
    return {form for n in numbers for form in (n, n / 100, abs(n - 1), abs(n - 100) / 100, n + 1)}


def _counts_lines(sentence: ParsedSentence, place: int) -> bool:
    """ "All four regions", "the top three", or as many as it goes on to name."""
    number, before = sentence[place].number, sentence[place - 1]
    nouns = sentence.places("dimension", "grain", among=[sentence.after(place, *RANKS, "other")])
    lists = [len(listed) for first, listed in sentence.lists.items() if first not in sentence.slots]
    lists.append(len({sentence[n].keys for n in sentence.places("member")}))
    grids = [cell.grid for cell in sentence.cited]
    if before.has(*RANKS) or sentence[place + 1].has(*RANKS):
        return number in lists or any(number == len(grid.lines) for grid in grids)
    is_moved = bool(sentence.places("rise", "fall", *COMPARISONS, "negative", among=sentence.clause(place)))
    named = sentence.places("member", "period")
    if number == 1 and nouns and named and sentence[place - 1].has("only"):
        return True
    if number == lists[-1] > 1 and sentence[place + 1].text.endswith("s") and not sentence[place + 1].has("duration"):
        return not sentence[place + 1].has("metric") or bool(nouns)  # "Three overspends explain it: A, B and C"
    if sentence[place + 1].keys == ("of",) and before.has("break") and number and number > 1:
        return any(number == len(grid.lines) and grid.is_complete and grid.conditions for grid in grids)
    is_bare = before.has("article") and sentence[place + 1].has("break")  # "The largest of the three"
    if not (grids and (nouns or is_bare or before.has("other", "every"))):
        return False
    # "Three regions fell" counts those that fell, which is all the lines only if the query kept no others.
    is_of_all = before.has("every", "article", "preposition", "other") or not is_moved
    whole = (grid for grid in grids if is_of_all or (grid.lineage.query and grid.lineage.query.having))
    besides = len(sentence.places("member") or named) if before.has("other") else 0
    return number in (*lists, *(count - besides for grid in whole for count in _member_counts(grid)))


def _member_counts(grid: Grid) -> list[int]:
    if not grid.is_complete:
        return [grid.groups]
    return [len({line.members[place] for line in grid.lines}) for place in range(len(grid.dimensions))]


def holds_fraction(sentence: ParsedSentence, place: int) -> bool:
    if sentence.places("never", among=range(sentence.clause(place)[0], place - 1)):
        return _is_spread(sentence, place)
    return _is_true_fraction(sentence, place) != sentence[sentence.before(place)].has("negation")


def _is_spread(sentence: ParsedSentence, place: int) -> bool:
    """ "No single region makes up most of it": no line has more than that of the total, or of its movement."""
    clause = sentence.clause(place)
    cell = next((cells[0] for cells in subjects_of(sentence, place) if cells), None)
    if cell is None or len(cell.grid.dimensions) != 1 or not (cell.grid.is_complete or cell.grid.ranking):
        return False
    others = (n for n in sentence.places("dimension", among=clause) if n < place)
    if any(not set(sentence[n].keys) & set(keys_of(cell.grid.dimensions[0].label)) for n in others):
        return False
    is_moved = bool(sentence.places(*MOVEMENTS, among=clause))
    if not cell.grid.is_complete and (is_moved or not shows_that_end(cell, "value", 1)):
        return False
    cell = replace(cell, metric=cell.grid.measures[0].metric) if cell.measure.unit.kind == "ratio" else cell
    lines = map(cell.on, (None, *range(len(cell.grid.lines))))
    whole, *parts = (line.change if is_moved else line.amount("value") for line in lines)
    shares = [share for part in parts for share in _quotient(part, whole)]
    return bool(shares) and max(shares) <= _size_of(sentence[place])


def _size_of(word: Mention) -> float:
    return next((float(Fraction(kind)) for kind in word.kinds if "/" in kind), 1.0)


def _is_true_fraction(sentence: ParsedSentence, place: int) -> bool:
    word, before = sentence[place], sentence[sentence.before(place, "than")]
    size = _size_of(word)
    is_hedged = sentence[place - 1].has("about") or sentence[place - 2].has("about")
    low, high = (-ROUGH, ROUGH) if is_hedged else (-CLOSE, CLOSE)
    if word.has("majority"):
        low, high = 0.0, float("inf")
    elif before.has("above", "below"):
        low, high = (0.0, WIDE) if before.has("above") else (-WIDE, 0.0)
    elif sentence[place - 1].has("nearly") or sentence[place - 2].has("nearly"):
        high = 0.0
    if word.has("multiplied") and size < 1:
        low, high = -high, -low  # What has more than halved is less than half.
    return any(low <= float(ratio) / size - 1 <= high for ratio in _ratios(sentence, place, size))


def _ratios(sentence: ParsedSentence, place: int, size: float) -> Iterator[Decimal]:
    """What the fraction may be of: a movement, another member, the total, or the figures beside it."""
    cell = next((cells[0] for cells in subjects_of(sentence, place) if cells), None)
    clause = sentence.clause(place)
    verbs = [n for n in sentence.places("rise", "fall", among=clause) if n < place]
    other = object_of(sentence, place + (sentence[place + 1].keys == ("of",)))
    if cell and (verbs or sentence[place].has("multiplied")):
        for move in movements_of(sentence, verbs[-1] if verbs else place, cell):
            if move.base and move.base > 0:
                is_to = sentence[place].has("multiplied") or sentence[sentence.before(place)].keys == ("to",)
                yield (move.change + move.base) / move.base if is_to else abs(move.change) / move.base
    elif cell and other is not None and sentence[other].has("member") and not cell.owns(sentence[other]):
        yield from (
            q
            for rival in rivals_of(sentence, other, cell)
            for q in _quotient(cell.amount("value"), rival.amount("value"))
        )
    elif cell and any(n > place for n in sentence.places(*MOVEMENTS, among=clause)):
        groups = [cells[0] for cells in subjects_of(sentence, place) if cells]
        yield from (
            _quotient(sum((each.change or Decimal() for each in groups), Decimal()), cell.on(None).change)
            if cell.members
            else ()
        )
    else:
        groups = [cells[0] for cells in subjects_of(sentence, place) if cells and cells[0].row is not None]
        yield from () if groups[1:] and size < 1 else _shown_ratios(sentence, size)
        if cell and groups[1:] and cell.formula.startswith("share("):
            yield sum((each.amount("value") or Decimal() for each in groups), Decimal())
        if cell and groups and size < 1 and cell.measure.unit.kind != "ratio":
            yield from _quotient(
                sum((each.amount("value") or Decimal() for each in groups), Decimal()), cell.on(None).amount("value")
            )


def _shown_ratios(sentence: ParsedSentence, size: float) -> Iterator[Decimal]:
    shown = [cell for cell in sentence.cited if cell.amount() is not None]
    yield from (cell.amount() or Decimal() for cell in shown if cell.measure.unit.kind in ("ratio", "number"))
    for first, second in combinations(shown, 2):
        if first.measure.unit == second.measure.unit:
            yield from _quotient(first.amount(), second.amount())


def _quotient(part: Decimal | None, whole: Decimal | None) -> list[Decimal]:
    return [part / whole] if part is not None and whole else []
