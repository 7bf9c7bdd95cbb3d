"""Goes through all that a sentence asserts, and says what the evidence does not bear out."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from milliner.evidence.prose.citations import CitedCell
from milliner.evidence.prose.clauses import COMPARISONS, ParsedSentence
from milliner.evidence.prose.comparisons import lines_named, object_of
from milliner.evidence.prose.conditions import condition_faults
from milliner.evidence.prose.listings import borne_out_by
from milliner.evidence.prose.movements import holds_direction, is_comparison, is_presupposed
from milliner.evidence.prose.names import name_faults, referents_of
from milliner.evidence.prose.quantities import holds_fraction, is_allowed_number
from milliner.evidence.prose.roles import direction_beside, role_faults, whole_faults
from milliner.evidence.prose.subjects import subjects_of
from milliner.evidence.prose.superlatives import SUPERLATIVES, holds_order, holds_rank
from milliner.evidence.prose.timing import period_faults
from milliner.evidence.prose.unchecked import unchecked_words
from milliner.evidence.prose.words import is_name, keys_of

Test = Callable[[CitedCell, int], bool | None]
NEGATION_REACH = 4
SIDES = ({"rise", "above", "highest", "best", "positive"}, {"fall", "below", "lowest", "worst", "negative"})


@dataclass
class SentenceFaults:
    faults: list[str] = field(default_factory=list)
    false_directions: list[str] = field(default_factory=list)
    """Those of the faults in which a cell moved the other way."""
    support: list[CitedCell] = field(default_factory=list)
    """The cells that bear out its words."""
    verified: set[int] = field(default_factory=set)
    """The places of the words that were borne out."""


def audit(sentence: ParsedSentence, kind: str) -> SentenceFaults:
    """`kind` is the item's. A sentence must be borne out whole. Others may guess, advise, or speak of other things."""
    found, is_claim = SentenceFaults(), kind == "sentence"
    for place in sentence.slots:
        found.faults += [f"{sentence[place].text} {fault}." for fault in _slot_faults(sentence, place)]
    found.verified.update(borne_out_by(sentence.listing, sentence) if sentence.listing else ())
    for place, word in enumerate(sentence.mentions):
        if place in found.verified:
            continue
        test = None if sentence.is_unread else _test_of(sentence, place)
        if test and (is_claim or _is_asserted(sentence, place)):
            _judge(sentence, place, test, is_claim, found)
        if word.has("fraction"):
            _judge_fraction(sentence, place, is_claim, found)
        elif _is_no_quantity(sentence, place) or (word.number is not None and is_allowed_number(sentence, place, kind)):
            found.verified.add(place)
    if is_claim:
        found.faults += [*_opinions(sentence, found), *_uncited(sentence, found)]
        found.faults += (
            f'Code cannot check "{word}". Use a plain word, such as rose, fell, above, below, highest or lowest, '
            "or move that remark to a commentary item."
            for word in (() if sentence.is_foreign else unchecked_words(sentence, found.verified))
        )
    return found


def _slot_faults(sentence: ParsedSentence, place: int) -> Iterator[str]:
    cell = sentence.slots[place]
    referents = referents_of(sentence, place, cell)
    yield from name_faults(sentence, referents, cell)
    yield from period_faults(sentence, referents, cell)
    if not sentence.is_unread:
        yield from role_faults(sentence, place)
        yield from whole_faults(sentence, place)
    if not sentence.is_foreign:
        yield from condition_faults(sentence, referents, cell)


def _is_no_quantity(sentence: ParsedSentence, place: int) -> bool:
    """A slot, a period that is not told as an amount, a member of what is cited, or the "Third," of a list."""
    word, before = sentence[place], sentence[sentence.before(place)]
    if word.has("period") and word.text.isdigit() and (before.has("copula") or not before.kinds):
        return word.text in sentence.terms.request or word.has("member") or bool(sentence.places("grain"))
    if word.text == "%":
        return sentence[place - 1].has("number") and f"{sentence[place - 1].text}%" in "".join(
            sentence.terms.request.split()
        )
    if word.has("member") and " " in word.text and word.text in sentence.terms.request:
        return True
    if word.has("member") and not is_name(word.text):
        return not sentence[sentence.before(place, "preposition")].has("copula", "rise", "fall")
    is_cited = word.has("member", "metric") and any(cell.owns(word) for cell in sentence.cited)
    return is_cited or word.has("slot", "period", "ordinal")


def _test_of(sentence: ParsedSentence, place: int) -> Test | None:
    word = sentence[place]
    if word.has("metric", "member", "dimension") and not word.has("negative"):
        return None
    if word.has("ordinal", "positional") and not _ranks(sentence, place):
        return None
    if word.has(*SUPERLATIVES):
        is_idle = word.has("driver") and not sentence.places("member", among=sentence.clause(place))
        is_idle |= sentence.is_foreign and sentence[sentence.after(place, "metric")].has("than")  # "Mayor que"
        return None if is_idle else lambda cell, listed: holds_rank(sentence, place, cell, listed)
    if word.has("follows"):
        return lambda cell, _: holds_order(sentence, place, cell)
    if word.has("negative", "positive"):
        size = sentence.slots.get(sentence.after(place))  # What "lost {n}" says of customers is no sign.
        if word.has("weak") and not (size and (size.is_delta or "earnings" in sentence.terms.kinds_in(size.label))):
            return None
        return lambda cell, listed: _holds_sign(sentence, place, cell, listed > 1)
    return (lambda cell, _: holds_direction(sentence, place, cell)) if is_comparison(sentence, place) else None


def _ranks(sentence: ParsedSentence, place: int) -> bool:
    """ "Came second" does; "Second," and "the second largest", which its superlative checks, do not."""
    return (
        place > 0
        and not sentence[place - 1].has("break", "article")
        and not sentence.is_foreign
        and sentence[place + 1].has("break", "preposition", "position")
    )


def _holds_sign(sentence: ParsedSentence, place: int, cell: CitedCell, is_listed: bool) -> bool | None:
    """A loss is of a profit or a margin, whatever else the sentence cites."""
    if sentence[place].has("earnings") and not sentence.terms.kinds_in(cell.label) & {"earnings"}:
        return None
    is_of_all = cell.grid.dimensions and sentence.places("every", among=sentence.clause(place)) and not is_listed
    amounts = [each.amount() for each in (lines_named(sentence, place, cell) if is_of_all else [cell])]
    way = 1 if sentence[place].has("positive") else -1
    return None if None in amounts or not amounts else all((amount or 0) * way > 0 for amount in amounts)


def _is_asserted(sentence: ParsedSentence, place: int) -> bool:
    """Not after "perhaps" or "if", nor of something that the data does not hold, such as the weather."""
    clause = sentence.clause(place)
    opening = max(
        (n for n in range(clause[0] + 1) if sentence[n].text in ".;:!?" or sentence[n].has("contrast")), default=0
    )
    if sentence.places("hedge", "conditional", among=range(opening, place)) or sentence[place - 1].keys == ("to",):
        return False
    if sentence[place].has(*SUPERLATIVES) and not sentence[place + 1].kinds:
        return False  # "The best lever"
    if sentence[place].has(*SUPERLATIVES) and sentence.places("likeness", among=range(clause[0], place)):
        return False  # "This looks like a seasonal peak"
    metrics = [sentence[n] for n in sentence.places("metric", among=clause)]
    if any(sentence.terms.held_labels & each.metrics for each in metrics):
        return True
    unknown = [n for n in clause if sentence[n].is_unknown and not sentence[n].text.endswith("ly")]
    names = sentence.places("member", "period", "slot", among=clause)
    beside = {place + 1} if sentence[place].has(*SUPERLATIVES) else {place - 1, place + 1}
    return not metrics and (not unknown or (bool(names) and beside.isdisjoint(unknown)))


def _judge(sentence: ParsedSentence, place: int, test: Test, is_claim: bool, found: SentenceFaults) -> None:
    subjects = subjects_of(sentence, place)
    if (count := _count_in(sentence, place)) is not None and _holds_for_so_many(sentence, count, subjects[0], test):
        found.verified.update((place, count))
        found.support += subjects[0][:1]
        return
    before = range(sentence.clause(place)[0], place)
    is_of_the_whole = is_presupposed(sentence, place)
    is_negated = not is_of_the_whole and bool(
        sentence.places("never", among=before) or sentence.places("negation", among=before[-NEGATION_REACH:])
    )
    listed = len({cells[0].row for cells in subjects if cells})
    for cells in subjects:
        verdicts = ((cell, test(cell, listed)) for cell in cells)
        cell, holds = next(((cell, holds) for cell, holds in verdicts if holds is not None), (None, None))
        if cell and not holds and is_of_the_whole and test(cell.on(None), 1):
            cell, holds = cell.on(None), True
        if cell and holds != is_negated:
            found.support.append(cell)
        elif _is_a_condition(sentence, place) or (not cell and _only_describes(sentence, place, is_claim)):
            return
        else:
            words = " ".join(sentence[n].text for n in sentence.clause(place) if not sentence[n].has("break"))
            found.faults.append(
                f'The evidence of {cell.grid.id} contradicts "{sentence[place].text}" in "{words}".'
                if cell
                else f'No result shows "{sentence[place].text}" in "{words}". Query for it, or leave it out.'
            )
            found.false_directions += found.faults[-1:] if cell and sentence[place].has("rise", "fall") else []
            return
    found.verified.add(place)


def _count_in(sentence: ParsedSentence, place: int) -> int | None:
    """The "two" of "profit fell in two regions"."""
    counts = (n for n in sentence.clause(place) if sentence[n].number and sentence[n + 1].has("dimension", "grain"))
    return None if sentence[place].has(*SUPERLATIVES) else next(counts, None)


def _holds_for_so_many(sentence: ParsedSentence, count: int, cells: list[CitedCell], test: Test) -> bool:
    lines = (cell.on(row) for cell in cells[:1] if cell.grid.is_complete for row in range(len(cell.grid.lines)))
    return sum(bool(test(line, 1)) for line in lines) == sentence[count].number


def _is_a_condition(sentence: ParsedSentence, place: int) -> bool:
    """It restates how a cited figure was made: "orders above 500", "the top ten", "if it rose"."""
    word, other = sentence[place], object_of(sentence, place)
    side = next((side for side in SIDES if side & word.kinds), set())
    if sentence.places("conditional") and any(cell.measure.what_if for cell in sentence.cited):
        return word.has("rise", "fall", "above", "below") and all(
            direction_beside(sentence, n) != place for n in sentence.slots
        )
    limits = {str(v) for cell in sentence.cited for each in cell.definitions for f in each.filters for v in f.values}
    if other is not None and sentence[other].text in limits and not sentence[place - 1].has("copula"):
        return True
    for cell in sentence.cited:
        kinds = sentence.terms.kinds_in(
            keys_of(" ".join((cell.measure.label, *cell.grid.conditions, *(h.label for h in cell.grid.dimensions))))
        )
        query = cell.grid.lineage.query
        is_staged = bool(query and query.stages) or (cell.grid.is_custom and cell.row is None)
        is_of_a_line = any(
            cell.row is not None
            and (
                (sentence[n].has("period") and cell.time_column is not None)
                or (sentence[n].has("member") and cell.owns(sentence[n]))
            )
            for n in sentence.clause(place)
        )
        is_bound = other is not None and not sentence[other].has("member", "period", "slot")
        if (side & kinds or (is_staged and word.has(*SUPERLATIVES))) and (is_bound or not is_of_a_line):
            return True
    return False


def _only_describes(sentence: ParsedSentence, place: int, is_claim: bool) -> bool:
    """No cell can judge it, and it singles nothing out: "the minimum batch time", "most of the jump"."""
    if _is_of_a_difference(sentence, place):
        return True
    if sentence.places("member", "period", among=sentence.clause(place)) or not sentence[place - 1].has("article"):
        return False
    side = next((side for side in SIDES if side & sentence[place].kinds), set())
    is_the_users = any(side & mention.kinds for mention in sentence.terms.asked)
    return not is_claim or (is_the_users and sentence[place].has(*SUPERLATIVES))


def _is_of_a_difference(sentence: ParsedSentence, place: int) -> bool:
    """Which way a formula's difference runs is not known, so its figure keeps its sign and its label."""
    return any(
        direction_beside(sentence, n) == place and cell.may_be_a_difference for n, cell in sentence.slots.items()
    )


def _judge_fraction(sentence: ParsedSentence, place: int, is_claim: bool, found: SentenceFaults) -> None:
    word = sentence[place]
    is_asked = " ".join(word.keys) in " ".join(keys_of(sentence.terms.request))
    is_in_a_label = any(cell.own_keys.issuperset(word.keys) for cell in sentence.cited)
    is_supposed = is_asked and (is_in_a_label or sentence.places("conditional", among=sentence.clause(place)))
    if is_supposed or holds_fraction(sentence, place):
        found.verified.add(place)
    elif sentence.cited and (is_claim or not word.has("majority")):
        found.faults.append(f'The cited figures do not bear out "{word.text}".')


def _opinions(sentence: ParsedSentence, found: SentenceFaults) -> Iterator[str]:
    for place in sentence.places("opinion"):
        yield f'"{sentence[place].text}" is a judgement, which no cell can bear out. Move it to a commentary item.'
    is_explained = any(cell.grid.bridge or cell.grid.baseline for cell in (*sentence.cited, *found.support))
    for place in sentence.places("cause"):
        cause = sentence[sentence.after(place, "rise", "fall", *COMPARISONS, "preposition")]
        if not (is_explained and cause.has("member", "metric")):
            yield f'"{sentence[place].text}" gives a cause that no bridge shows. Make it commentary.'


def _uncited(sentence: ParsedSentence, found: SentenceFaults) -> Iterator[str]:
    cells = [*sentence.cited, *found.support]
    grids = {cell.grid.id: cell for cell in cells}.values()
    listed = set(borne_out_by(sentence.listing, sentence) if sentence.listing else ())
    for place in (n for n in sentence.places("member") if n not in listed):
        mention = sentence[place]
        lines = (cell.on(row) for cell in grids for row in (None, *range(len(cell.grid.lines))))
        if not mention.has("metric", "period") and not any(line.owns(mention) for line in (*cells, *lines)):
            yield f'"{mention.text}" is in none of the results that the sentence cites.'
