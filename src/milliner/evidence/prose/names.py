"""Whether the metric and the members around a figure are its own."""

from collections.abc import Iterator
from itertools import pairwise

from milliner.evidence.formats import inline
from milliner.evidence.prose.citations import CitedCell
from milliner.evidence.prose.clauses import COMPARISONS, ParsedSentence, Referents
from milliner.evidence.prose.comparisons import rivals_of
from milliner.evidence.prose.words import Keys, keys_of, number_in, stem, unglued

SMALL_WORDS = {"article", "preposition", "break", "copula", "silent", "possessive", "function"}
QUALIFIERS = {"average", "median", "share", "highest", "lowest"}
"""Without one of these, a label names another figure."""
RIVALS = ({"highest", "lowest"}, {"average", "median"})
INTERCHANGEABLE = QUALIFIERS | {"change", "above", "below", "conditional", "earlier"}
"""Lists in which any word will do for any other."""


def referents_of(sentence: ParsedSentence, place: int, cell: CitedCell) -> Referents:
    return sentence.referents(place, lambda metric: _may_name(sentence, metric, place, cell))


def _may_name(sentence: ParsedSentence, metric: int, place: int, cell: CitedCell) -> bool:
    """Not the "customers" who spent an amount, nor the "discount" of "orders with a discount above 20%"."""
    mention = sentence[metric]
    if not cell.is_metric(mention) and _is_another_sense(sentence, metric, place, cell):
        return False
    is_subject = metric == 0 and sentence[1].has("copula") and sentence.before(place) == 1
    if cell.is_metric(mention) or metric == place + 1 or is_subject:
        return True
    is_an_object = metric > place or not sentence[sentence.before(metric)].has("break", "possessive", "preposition")
    if is_an_object and metric not in sentence.clause(place) and mention.metrics.isdisjoint(sentence.terms.held_labels):
        return False  # The data has no such metric, and another clause only mentions it.
    if (
        cell.is_delta
        and sentence[metric - 1].has("member")
        and metric + 1 in sentence.slots
        and mention.has("spending")
    ):
        return False  # "South cost {effect}"
    if cell.own_keys.issuperset(mention.keys) and (is_in_a_threshold(sentence, metric) or cell.is_count):
        return False
    return cell.is_count or not mention.is_count


def _is_another_sense(sentence: ParsedSentence, metric: int, place: int, cell: CitedCell) -> bool:
    """An account with a metric's name, the "batches" that are counted, or any earlier name before "{n} minutes"."""
    mention = sentence[metric]
    is_counted = cell.is_count and not mention.is_count and metric == place + 1 and mention.text.endswith("s")
    has_its_unit = sentence[place + 1].has("duration") and sentence[place + 1].keys[0] in cell.label
    is_outranked = has_its_unit and metric not in sentence.clause(place)
    return is_counted or is_outranked or mention.keys in map(keys_of, cell.members.values())


def is_in_a_threshold(sentence: ParsedSentence, metric: int) -> bool:
    """As in "sales above 500" and "over 500 of sales"."""
    after, before = sentence.after(metric, "copula", "preposition", "period"), sentence.before(metric, "preposition")
    is_first = sentence[after].has("number") or (
        sentence[after].has(*COMPARISONS) and sentence[sentence.after(after, "than")].number is not None
    )
    return is_first or sentence[before].has("number", "negative")


def name_faults(sentence: ParsedSentence, referents: Referents, cell: CitedCell) -> Iterator[str]:
    """Each completes "The figure ...". Shared by slots, and by assertions that look for their cell."""
    metrics = [sentence[place] for place in referents.metrics]
    is_other = not any(map(cell.is_metric, metrics)) or _lacks_its_qualifier(sentence, referents, cell)
    if metrics and is_other and not states_label(sentence, referents, cell):
        yield f'is {inline(cell.measure.label)}, not "{metrics[0].text}"'
    if rival := _rival_qualifier(sentence, referents, cell):
        yield f'is {inline(cell.measure.label)}, not the "{rival}"'
    if narrower := _narrower_metric(sentence, referents, cell):
        yield f'is {inline(cell.measure.label)}, not "{narrower}"'
    for place in referents.members:
        if _is_other_member(sentence, place, referents, cell):
            whose = ", ".join(cell.members.values()) or " and ".join(cell.grid.conditions) or "the total"
            mend = ". Name its line in `where`" * (cell.row is None and bool(cell.grid.dimensions))
            yield f'is for {whose}, not for "{sentence[place].text}"{mend}'


def _lacks_its_qualifier(sentence: ParsedSentence, referents: Referents, cell: CitedCell) -> bool:
    """ "Revenue was {n}" of an average."""
    is_bare = any(n in referents.local and not sentence[n].is_count for n in referents.metrics)
    is_equated = referents.place in sentence.slots and sentence[sentence.before(referents.place)].has("copula")
    return is_bare and is_equated and bool(sentence.terms.kinds_in(unsaid(sentence, cell.label)) & QUALIFIERS)


def _rival_qualifier(sentence: ParsedSentence, referents: Referents, cell: CitedCell) -> str | None:
    """ "The smallest" of a maximum, or "the average" of a median."""
    own = sentence.terms.kinds_in(cell.label) if cell.row is None and referents.place in sentence.slots else set()
    for pair in (pair for pair in RIVALS if len(pair & own) == 1):
        if not sentence.places(*pair & own, among=referents.local):
            return next((sentence[n].text for n in sentence.places(*pair - own, among=referents.local)), None)
    return None


def _narrower_metric(sentence: ParsedSentence, referents: Referents, cell: CitedCell) -> str | None:
    """ "{n} customers have churned" speaks of churned customers, if the data has such a metric."""
    clause = sentence.clause(referents.place)
    if [n for n in clause if n in sentence.slots] != [referents.place] or not cell.is_count or cell.has_own_label:
        return None
    own = {*map(stem, cell.own_keys), *(stem(key) for name in cell.members for key in keys_of(name))}
    said = {stem(key) for n in clause for key in sentence[n].keys}
    labels = (label for metrics in sentence.terms.metrics.values() for label, is_count in metrics if is_count)
    found = (label for label in labels if {*cell.label} < {*label} and said >= {*map(stem, label)} - own != set())
    return next((" ".join(label) for label in found if not cell.grid.conditions), None)


def states_label(sentence: ParsedSentence, referents: Referents, cell: CitedCell) -> bool:
    """The sentence has the metric's name or, for a label of several words, each of them or a word for it."""
    if any(cell.label in sentence[place].metrics for place in referents.metrics):
        return True
    if any(_is_a_purchase(sentence, place, cell) for place in referents.metrics):
        return True
    is_a_variant = cell.measure.what_if or (cell.is_movement and cell.has_own_label)
    if is_a_variant and any(cell.is_metric(sentence[place]) for place in referents.metrics):
        return True
    whose = () if cell.is_count else [key for heading in cell.grid.dimensions for key in keys_of(heading.label)]
    if set(unsaid(sentence, _essence(cell))).difference(whose):
        return False
    if all(cell.is_metric(sentence[place]) for place in referents.metrics):
        return True
    # Beside a rival, the label must be in the figure's own clause, and not be just a name that is used elsewhere.
    local = {key for place in referents.local for key in sentence[place].keys}
    is_elsewhere = any(cell.label in mention.metrics for mention in sentence.mentions)
    is_nearer = not referents.local.isdisjoint(referents.metrics) and local.isdisjoint(
        _significant(sentence, cell.label)
    )
    return not is_elsewhere and not is_nearer


def _is_a_purchase(sentence: ParsedSentence, place: int, cell: CitedCell) -> bool:
    """What a customer spent is what was sold to them."""
    kinds = cell.terms.kinds_in((*cell.label, *keys_of(cell.formula)))
    if not sentence[place].has("buying") or kinds & {"spending", "earnings"} or not kinds & {"takings", "unnamed"}:
        return False
    subject = sentence.before(place, "possessive", "auxiliary")
    if sentence[subject].text == "they" or "buyer" in cell.terms.kinds_in(sentence[subject].keys):
        return True
    buyers = {name for name in cell.members if "buyer" in cell.terms.kinds_in(tuple(map(unglued, keys_of(name))))}
    named = [n for n in sentence.places("member", among=range(place)) if sentence[n].dimensions & buyers]
    return subject in named or (bool(named) and (sentence[subject].has("pronoun") or sentence[subject].text == "who"))


def _essence(cell: CitedCell) -> Keys:
    """Its label, less its period, which is checked apart, the ends of a duration, and the field of a member."""
    kinds = cell.terms.kinds
    if "duration" in cell.terms.kinds_in(cell.label) and "from" in cell.label:
        return cell.label[: cell.label.index("from")]
    head, _, condition = cell.measure.label.partition(" where ")
    if (values := condition.partition(" is ")[2])[:1].isupper() and values not in ("Yes", "No"):
        return keys_of(f"{head} {values}")
    is_dated = cell.is_movement or any(each.period for each in cell.definitions)
    dated = keys_of(cell.period.label) if cell.period else ()
    label = keys_of(cell.measure.label.removesuffix(" (what-if)"))
    return tuple(k for k in label if not is_dated or not (k in dated or kinds.get((k,), set()) & {"grain", "earlier"}))


def _significant(sentence: ParsedSentence, keys: Keys) -> list[str]:
    kinds = sentence.terms.kinds
    idle = {key for pair in pairwise(keys) if "silent" in kinds.get(pair, ()) for key in pair}
    return [
        key for key in keys if key[0].isalnum() and key not in idle and SMALL_WORDS.isdisjoint(kinds.get((key,), ()))
    ]


def unsaid(sentence: ParsedSentence, keys: Keys) -> Keys:
    """Those of the words that the sentence has neither as they are nor as a word of the same list."""
    said = {stem(key) for mention in sentence.mentions for name in (mention.keys, *mention.metrics) for key in name}
    said |= {"net", "profit"} if sentence.places("negative", "positive", "earnings") else set()
    said |= {"sale", "revenu"} if sentence.places("selling") else set()
    said |= {"cost", "spend", "expens"} if sentence.places("spending") else set()
    kinds = {kind for mention in sentence.mentions for kind in mention.kinds}
    kinds |= {"change"} if kinds & {"rise", "fall", *COMPARISONS} else set()
    kinds |= {"share"} if any(sentence[slot + 1].keys == ("of",) for slot in sentence.slots) else set()
    kinds |= {"average"} if "per" in said else set()
    numbers = {mention.number for mention in sentence.mentions} - {None}
    return tuple(
        key
        for key in _significant(sentence, keys)
        if said.isdisjoint((stem(key), stem(unglued(key))))
        and (kinds & INTERCHANGEABLE).isdisjoint(sentence.terms.kinds.get((key,), ()))
        and number_in(key) not in numbers
    )


def _is_other_member(sentence: ParsedSentence, place: int, referents: Referents, cell: CitedCell) -> bool:
    mention = sentence[place]
    is_of_its_dimension = bool(mention.dimensions & cell.members.keys())
    if (mention.has("metric") and cell.is_metric(mention)) or (mention.has("period") and not is_of_its_dimension):
        return False
    if cell.owns(mention):
        return _misstates_condition(sentence, place, cell)
    if sentence.places("tie", among=referents.local) and _is_tied(sentence, place, referents, cell):
        return False
    if place not in referents.local and is_the_rival(sentence, referents, place, cell):
        return False
    if sentence.is_fronted(place) or place in sentence.attached(referents.place):
        return True
    if cell.row is None and sentence.is_a_whole(referents.place):
        return False
    # Named only in an earlier clause, it may have lapsed.
    is_near = place in referents.local or place in sentence.clause(referents.place)
    return is_near or is_of_its_dimension or referents.local.isdisjoint(referents.metrics)


def is_the_rival(sentence: ParsedSentence, referents: Referents, member: int, cell: CitedCell) -> bool:
    """The second figure of "North beat South, {a} against {b}", or of "without North it is {a} instead of {b}"."""
    if not sentence[sentence.before(referents.place)].has("than", "against", "alternative"):
        return False
    objects = (n for n in sentence.places("member", among=range(referents.place)) if sentence.is_object(n))
    return sentence[sentence.before(member)].has("exclusion") or any(cell.owns(sentence[n]) for n in objects)


def _is_tied(sentence: ParsedSentence, place: int, referents: Referents, cell: CitedCell) -> bool:
    """In "North and South tie at {n}", one figure is both members'."""
    is_named = any(cell.owns(sentence[n]) for n in referents.members)
    return is_named and any(rival.amount() == cell.amount() for rival in rivals_of(sentence, place, cell))


def _misstates_condition(sentence: ParsedSentence, place: int, cell: CitedCell) -> bool:
    """It speaks of a member that the figure leaves out, or of just one of several that it holds."""
    mention = sentence[place]
    if sentence.is_foreign or mention.keys in map(keys_of, cell.members.values()):
        return False
    is_excluded = bool(sentence.places("exclusion", among=range(sentence.clause(place)[0], place)))
    for condition in (each for each in cell.grid.conditions if each.count(" is ") == 1):
        values = keys_of(condition.partition(" is ")[2])
        if set(values).issuperset(mention.keys):
            is_negative = values[0] == "not"
            return is_negative != is_excluded or bool(unsaid(sentence, values[is_negative:]))
    return False
