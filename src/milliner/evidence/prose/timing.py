"""Whether the periods around a figure are its own."""

from collections.abc import Iterator, Sequence

from milliner.evidence.prose.citations import CitedCell
from milliner.evidence.prose.clauses import ParsedSentence, Referents
from milliner.evidence.prose.mentions import YEAR
from milliner.semantic.calendars import Period

ENDS = {"start", "end"}


def period_faults(sentence: ParsedSentence, referents: Referents, cell: CitedCell) -> Iterator[str]:
    """A period of its own clause must fit. Of those in other clauses, one must."""
    places = [n for n in referents.periods if not _is_part_of_it(sentence, n, cell)]
    local = [n for n in places if n in referents.local]
    if not places or (not local and _sets_its_own_time(sentence, referents, cell)):
        return
    periods = _periods_of(cell)
    fits = {n: _fits(sentence, n, cell, periods) for n in places}
    wrong = [n for n in places if not fits[n]]
    is_stated = any(states_period(sentence, cell, period) for period in periods)
    # "The best month of 2024" and "2024 so far" may leave the figure's own period to a label.
    is_framed = sentence.is_unread or sentence.places("grain") or (cell.period and cell.period.to_date)
    is_too_wide = not (is_stated or is_framed or any(ENDS & each for each in fits.values()))
    if set(wrong) & set(local) or wrong == places or is_too_wide:
        own = periods[0].label if periods[0] else "all the data"
        yield f'is for {own}, not for "{sentence[(wrong or places)[0]].text}"'


def states_period(sentence: ParsedSentence, cell: CitedCell, period: Period | None) -> bool:
    """Named outright, by its two ends, by its last day, or as the part so far of something longer."""
    fits = {place: fit for place in sentence.places("period") if (fit := cell.fit(sentence[place], period))}
    ends = {fit for place, fit in fits.items() if fit in ENDS and _is_an_end(sentence, place)}
    is_as_at = any(fit == "end" and sentence[sentence.before(place)].has("as_at") for place, fit in fits.items())
    named = (cell.terms.period(sentence[place].text) for place, fit in fits.items() if fit == "around")
    is_begun = any(each and period and each.start == period.start for each in named)  # A note says that it is partial.
    is_so_far = period and period.to_date and fits and (sentence.places("so_far") or "end" in ends or is_begun)
    is_reached = sentence.places("rise", "fall") and any(_ends_with(sentence[n].text, cell, period) for n in fits)
    return bool("same" in fits.values() or ends == ENDS or is_as_at or is_so_far or is_reached)


def _periods_of(cell: CitedCell) -> list[Period | None]:
    """A change is of its own period, of the one before, and of the two together."""
    if not cell.is_delta:
        return [cell.baseline if cell.role == "baseline" else cell.period]
    both = cell.period and cell.baseline and Period(start=cell.baseline.start, end=cell.period.end, label="")
    return [cell.period, cell.baseline, both or cell.period]


def _fits(sentence: ParsedSentence, place: int, cell: CitedCell, periods: Sequence[Period | None]) -> set[str]:
    fits = {fit for period in periods if (fit := cell.fit(sentence[place], period))}
    is_one_of_a_pair = (
        place in sentence.lists
        and sentence.lists[place][0] not in sentence.slots
        and sentence.slots.keys() & sentence.lists.keys()
    )
    is_loose = sentence.is_unread or (sentence.is_foreign and sentence[sentence.before(place)].keys == ("of",))
    return fits if is_loose or (_is_an_end(sentence, place) and not is_one_of_a_pair) else fits - ENDS


def _sets_its_own_time(sentence: ParsedSentence, referents: Referents, cell: CitedCell) -> bool:
    """As "has since", "a month earlier", "against {baseline}" and "{total} overall" do, whatever period came before."""
    clause = sentence.clause(referents.place)
    is_a_line = cell.row is not None and cell.time_column is not None
    if is_a_line and any(sentence[n].keys == ("since",) or sentence[n].has("earlier", "ordinal") for n in clause):
        return True
    if cell.role == "baseline":
        return sentence[sentence.before(referents.place)].has("since", "against", "than")
    return cell.period is None and bool(sentence.places("all_time", among=referents.local))


def _is_part_of_it(sentence: ParsedSentence, place: int, cell: CitedCell) -> bool:
    """The period is in the figure's label, members or conditions, or is that of a part of its formula or of a stage."""
    if any(each.name == cell.metric and each.period for each in cell.definitions):
        return False
    if cell.period is None and any(map(YEAR.search, cell.grid.conditions)):
        return True  # Its condition is labelled, unless the sentence has that very period.
    texts = [each.period for each in cell.definitions]
    if (query := cell.grid.lineage.query) and (cell.period is None or states_period(sentence, cell, cell.period)):
        texts += (related.period for each in query.selections for related in each.has)
        is_a_cohort = cell.row is not None and cell.time_column is not None and not query.grain
        texts += (each.period for each in (query.selections if is_a_cohort else query.stages))
    defined = (cell.terms.period(text) for text in texts if text)
    return cell.owns(sentence[place]) or any(cell.fit(sentence[place], each) == "same" for each in defined if each)


def _ends_with(text: str, cell: CitedCell, period: Period | None) -> bool:
    """ "From January to February" tells of a movement that ends in February."""
    last = cell.terms.period(text.partition(" to ")[2], period.last.year if period else None)
    return bool(last and period and (last.start, last.end) == (period.start, period.end))


def _is_an_end(sentence: ParsedSentence, place: int) -> bool:
    return sentence[sentence.before(place)].has("since", "until", "as_at") or place in sentence.lists
