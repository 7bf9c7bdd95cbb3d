"""Whether a sentence turns a figure's conditions round: "undisputed" for disputed, or "under 10" for over 10."""

import re
from collections.abc import Iterator

from milliner.evidence.prose.citations import CitedCell
from milliner.evidence.prose.clauses import ParsedSentence, Referents
from milliner.evidence.prose.words import FLAGS, keys_of, number_in, stem

SIDES = {"above", "below"}
NEGATION_REACH = 3


def condition_faults(sentence: ParsedSentence, referents: Referents, cell: CitedCell) -> Iterator[str]:
    stated = (condition.partition(" is ")[::2] for condition in cell.conditions)
    for field, value in (*cell.members.items(), *stated):
        told = flag_told(sentence, referents, field) if value.casefold() in FLAGS else None
        if told is not None and told != FLAGS[value.casefold()]:
            yield f"is for {field}: {value}, and the sentence says the opposite"
    limits = keys_of(" ".join((cell.measure.label, *cell.grid.conditions)))
    for place in sentence.places("number"):
        side = sentence[sentence.before(place, "than")].kinds & SIDES
        before = (limits[max(n - 2, 0) : n] for n, key in enumerate(limits) if number_in(key) == sentence[place].number)
        own = {kind for keys in before for kind in sentence.terms.kinds_in(keys) & SIDES}
        is_its_own = len(sentence.slots) == 1 or place in referents.local
        if side and own and is_its_own and side.isdisjoint(own) and not sentence.places("negation"):
            yield f"is for those {own.pop()} {sentence[place].text}, and the sentence says the opposite"


def flag_told(sentence: ParsedSentence, referents: Referents, field: str) -> bool | None:
    """Whether the figure's clause says that a yes-or-no field holds. None if it does not name the field."""
    words = [stem(key) for key in keys_of(field) if not sentence.terms.kinds.get((key,))]
    is_with = sentence[referents.place + 1].keys in (("with",), ("without",))
    for place in [*[sentence.after(referents.place + 1)] * is_with, *sorted(referents.local)] if words else ():
        said = [stem(key) for key in sentence[place].keys]
        if words[0] in (stem(re.sub("^(?:un|non)", "", key)) for key in sentence[place].keys if stem(key) != words[0]):
            return False
        if words[0] in said:
            near = range(max(place - NEGATION_REACH, sentence.clause(place)[0]), place)
            return not sentence.places("negation", "exclusion", "other", among=near)
    return None
