"""Whether the words around a figure name its own metric, members, period and role."""

from collections.abc import Iterator

from milliner.evidence.formats import inline
from milliner.evidence.prose.citations import DELTAS, Citation, is_a_year_before
from milliner.evidence.prose.clauses import COMPARISONS, MOVEMENTS, ParsedSentence, Referents
from milliner.evidence.prose.words import keys_of, number_in
from milliner.semantic.calendars import Period

DIRECTIONS = ("rise", "fall", *COMPARISONS)


def referents_of(sentence: ParsedSentence, place: int, cell: Citation) -> Referents:
    """What is counted, such as customers, also acts in sentences about money. It names the figure only beside it."""
    beside = [sentence[place + 1]]
    if sentence[verb := sentence.before(place)].has("copula") and sentence[verb - 2].keys not in (("of",), ("per",)):
        beside += [sentence[verb - 1]] * (verb == 1)
    is_count = any(m.metric == cell.metric and m.unit.kind == "count" for m in cell.grid.measures)
    return sentence.referents(place, lambda m: is_count or not m.is_count or m in beside or cell.is_metric(m))


def name_faults(sentence: ParsedSentence, referents: Referents, cell: Citation) -> Iterator[str]:
    """Each completes "The figure ...". Shared by slots, and by assertions that look for their cell."""
    metrics = [sentence[place] for place in referents.metrics]
    if metrics and not any(map(cell.is_metric, metrics)) and not states_label(sentence, referents, cell):
        yield f'is {inline(cell.measure.label)}, not "{metrics[0].text}"'
    for place in referents.members:
        if _is_other_member(sentence, place, referents, cell):
            whose = ", ".join(cell.members.values()) or " and ".join(cell.grid.conditions) or "the total"
            yield f'is for {whose}, not for "{sentence[place].text}"'


def slot_faults(sentence: ParsedSentence, place: int) -> Iterator[str]:
    cell = sentence.slots[place]
    referents = referents_of(sentence, place, cell)
    yield from name_faults(sentence, referents, cell)
    yield from _period_faults(sentence, place, referents)
    if not sentence.is_foreign:
        yield from _role_faults(sentence, place, referents)
        yield from _baseline_faults(sentence, place)
        if cell.measure.what_if and not sentence.places("conditional"):
            yield 'is a what-if or a projection, so it cannot be told as history. Say what it "would" be'


def states_label(sentence: ParsedSentence, referents: Referents, cell: Citation) -> bool:
    """The sentence has the metric's name or, for a label of several words, each of them or a word for it."""
    if any(cell.label in sentence[place].metrics for place in referents.metrics):
        return True
    lacking = unsaid(sentence, cell.label)
    is_rivalled = any(not cell.is_metric(sentence[place]) for place in referents.metrics)
    if is_rivalled:  # Then the label must be in its own clause, and say more than a metric's bare name does.
        local = {key for place in referents.local for key in sentence[place].keys}
        return (
            not lacking
            and cell.label not in {label for m in sentence.mentions for label in m.metrics}
            and bool(local.intersection(significant(sentence, cell.label)))
        )
    return not lacking


def significant(sentence: ParsedSentence, keys: tuple[str, ...]) -> list[str]:
    small = {"article", "preposition", "break", "copula", "silent", "possessive", "function"}
    return [key for key in keys if key[0].isalnum() and not small.intersection(sentence.terms.kinds.get((key,), ()))]


def unsaid(sentence: ParsedSentence, keys: tuple[str, ...]) -> list[str]:
    """Those of the words that the sentence has neither as they are nor as a word of the same list."""
    said = {key for m in sentence.mentions for name in (m.keys, *m.metrics) for key in name}
    said |= {"profit"} if sentence.places("negative", "positive") else set()
    kinds = {kind for mention in sentence.mentions for kind in mention.kinds}
    kinds |= {"change"} if kinds.intersection(DIRECTIONS) else set()
    kinds |= {"share"} if any(sentence[slot + 1].keys == ("of",) for slot in sentence.slots) else set()
    alike = kinds & {"average", "share", "change", "highest", "lowest", "above", "below", "conditional", "earlier"}
    numbers = {mention.number for mention in sentence.mentions}
    return [
        key
        for key in significant(sentence, keys)
        if key not in said
        and alike.isdisjoint(sentence.terms.kinds.get((key,), ()))
        and (number_in(key) is None or number_in(key) not in numbers)
    ]


def stated_period(sentence: ParsedSentence, places: list[int], cell: Citation, period: Period | None) -> bool:
    """Named outright, by its two ends, or as the part so far of something longer."""
    fits = {place: cell.fit(sentence[place], period) for place in places}
    ends = {fit for place, fit in fits.items() if fit in ("start", "end") and _is_an_end(sentence, place)}
    is_so_far = bool(period and period.to_date and (sentence.places("so_far") or "end" in ends))
    is_as_at = any(fit == "end" and sentence[sentence.before(n)].has("as_at") for n, fit in fits.items())
    is_reached = bool(period and sentence.places("rise", "fall")) and any(
        _ends_with(sentence[n].text, cell, period) for n in places
    )
    return (
        "same" in fits.values()
        or is_reached
        or len(ends) == 2
        or is_as_at
        or (is_so_far and bool({*fits.values()} - {None}))
    )


def _ends_with(text: str, cell: Citation, period: Period | None) -> bool:
    """ "From January to February" tells of a movement that ends in February."""
    last = cell.terms.period(text.partition(" to ")[2], period.last.year if period else None)
    return bool(last and period and (last.start, last.end) == (period.start, period.end))


def _is_an_end(sentence: ParsedSentence, place: int) -> bool:
    return sentence[sentence.before(place)].has("since", "until", "as_at") or place in sentence.lists


def _is_other_member(sentence: ParsedSentence, place: int, referents: Referents, cell: Citation) -> bool:
    mention = sentence[place]
    if (mention.has("metric") and cell.is_metric(mention)) or (
        mention.has("period") and not mention.dimensions & cell.members.keys()
    ):
        return False
    if cell.owns(mention):
        return _misstates_condition(sentence, place, referents, cell)
    if place in referents.local or sentence.is_fronted(place) or mention.dimensions & cell.members.keys():
        return True
    is_the_whole = (
        sentence[of := sentence.before(referents.place)].keys == ("of",)
        and sentence.before(of, "function") in sentence.slots
    )
    return not (is_the_whole and cell.row is None) and not any(n in referents.local for n in referents.metrics)


def _misstates_condition(sentence: ParsedSentence, place: int, referents: Referents, cell: Citation) -> bool:
    """It speaks of a member that the figure leaves out, or of just one of several that it holds."""
    mention = sentence[place]
    if mention.keys in map(keys_of, cell.members.values()):
        return False
    is_excluded = sentence[sentence.before(sentence.lists.get(place, (place,))[0])].has("exclusion")
    for condition in cell.grid.conditions:
        values = keys_of(condition.partition(" is ")[2])
        if set(values).issuperset(mention.keys) and not sentence.is_foreign and condition.count(" is ") == 1:
            return (values[0] == "not") != is_excluded or bool(unsaid(sentence, values[values[0] == "not" :]))
    return False


def _period_faults(sentence: ParsedSentence, place: int, referents: Referents) -> Iterator[str]:
    cell = sentence.slots[place]
    places = [n for n in referents.periods if not _is_own_period(sentence, n, cell)]
    local = [n for n in places if n in referents.local]
    if cell.role == "baseline" and not local and sentence[sentence.before(place)].has("since", "against", "than"):
        return
    periods = [cell.baseline if cell.role == "baseline" else cell.period]
    periods += [cell.baseline, _span(cell)] if cell.role in DELTAS else []
    fits = {n: {cell.fit(sentence[n], period) for period in periods} for n in places}
    for n in fits:
        if not (_is_an_end(sentence, n) or sentence.is_foreign) or (n in sentence.lists and len(fits) == 1):
            fits[n] -= {"start", "end"}
    wrong = [n for n in places if not fits[n] - {None}]
    everywhere = sentence.places("period")
    is_vague = places and not any(stated_period(sentence, everywhere, cell, period) for period in periods)
    is_framed = sentence.is_foreign or sentence.places("grain") or (cell.period and cell.period.to_date)
    is_bounded = any(fits[n] & {"start", "end"} for n in places)
    is_whole = any(sentence[n].has("all_time") for n in referents.local) and cell.period is None
    if (
        set(wrong) & set(local) or (places and wrong == places) or (is_vague and not is_framed and not is_bounded)
    ) and not (is_whole and not local):
        own = periods[0].label if periods[0] else "all the data"
        yield f'is for {own}, not for "{sentence[(wrong or places)[0]].text}"'


def _is_own_period(sentence: ParsedSentence, place: int, cell: Citation) -> bool:
    """It is in the figure's label, its members or its conditions, or is the period of a part of its formula."""
    defined = (cell.terms.period(each["period"]) for each in cell.definitions if each.get("period"))
    return cell.owns(sentence[place]) or any(
        cell.fit(sentence[place], period) == "same" for period in defined if period
    )


def _span(cell: Citation) -> Period | None:
    if cell.period and cell.baseline:
        return Period(start=cell.baseline.start, end=cell.period.end, label="")
    return cell.period


def direction_beside(sentence: ParsedSentence, place: int) -> int | None:
    """The word that makes a figure the size of a movement: "fell by {n}", "a rise of {n}", "{n} higher"."""
    before = sentence.before(place)
    if sentence[before].keys == ("by",):
        return next(
            iter(sentence.places(*DIRECTIONS, among=[n for n in reversed(sentence.clause(place)) if n < place])), None
        )
    if (sentence[before].keys == ("of",) and sentence[before - 1].has("rise", "fall")) or sentence[before].text == "(":
        return before - 1 if sentence[before - 1].has("rise", "fall") else None
    if sentence[before].has("rise", "fall"):
        return before
    after = sentence.after(place)
    is_subject = (
        sentence.slots[place].role == "value"
        and not sentence[place - 1].has("copula", "article")
        and sentence[place - 1].text != ","
    )
    return after if sentence[after].has(*DIRECTIONS) and not (sentence[after].has("weak") or is_subject) else None


def _role_faults(sentence: ParsedSentence, place: int, referents: Referents) -> Iterator[str]:
    cell, before = sentence.slots[place], sentence[sentence.before(place)]
    what, clause = inline(cell.measure.label), sentence.clause(place)
    moves = sentence.places(*MOVEMENTS, *COMPARISONS, "driver", among=clause)
    if cell.role in DELTAS or cell.is_movement:
        is_level = before.keys in (("to",), ("from",)) and sentence.places("rise", "fall", among=clause)
        if is_level or not (
            moves if before.has("copula") else sentence.places(*MOVEMENTS, *COMPARISONS, "driver", "against")
        ):
            yield f"is a change in {what}, and the sentence gives it as a level"
    elif direction_beside(sentence, place) is not None and not cell.may_be_a_difference:
        yield f'is a level of {what}, and the sentence gives it as a change. Use "show": "change" or "growth"'
    elif cell.role == "value" and before.has("copula") and not states_label(sentence, referents, cell):
        bare = [n for n in referents.metrics if n in referents.local and not sentence[n].is_count]
        if bare and sentence.terms.kinds_in(tuple(unsaid(sentence, cell.label))) & {
            "average",
            "share",
            "highest",
            "lowest",
        }:
            yield f'is {what}, not "{sentence[bare[0]].text}"'


def _baseline_faults(sentence: ParsedSentence, place: int) -> Iterator[str]:
    """A plan is not an actual, and last quarter is not last year."""
    cell = sentence.slots[place]
    grid, near = cell.grid, [sentence.before(place, "copula", "preposition", "metric", "period"), place + 1]
    plans = [n for n in sentence.places("plan", among=sentence.clause(place)) if not cell.owns(sentence[n])]
    if cell.role == "value":
        if any(
            (n in near and not sentence.is_object(n)) or (n == place - 2 and sentence[n + 1].keys == ("of",))
            for n in plans
        ):
            yield f"is the actual {inline(cell.measure.label)}, not the {sentence[plans[0]].text}"
    elif cell.role != "share":
        if plans and not grid.is_against_plan:
            yield f"is against {grid.baseline}, not the {sentence[plans[0]].text}"
        is_yearly = not grid.is_against_plan and is_a_year_before(cell.baseline, cell.period)
        if sentence.places("year_before", among=sentence.clause(place)) and not is_yearly:
            yield f"is against {grid.baseline}, not the year before"
        marks = ("plan",) if grid.is_against_plan else ("since", "against", "than", "earlier", "period", *DIRECTIONS)
        if cell.role == "baseline" and not (
            sentence.places(*marks) or unsaid(sentence, keys_of(grid.baseline or "")) == []
        ):
            yield f"is the figure for {grid.baseline}, and the sentence does not say so"
        if (
            cell.role == "baseline"
            and sentence[sentence.before(place)].keys == ("to",)
            and sentence.places("rise", "fall")
        ):
            yield "is where it moved from, not to"
