"""Finds words that assert something which code cannot read, such as "stickiest" or "blew its budget".

No list of directions and ranks is complete, so a word that stands where one would must be known to say neither.
"""

import re
from collections.abc import Collection, Iterator

from milliner.evidence.prose.clauses import ParsedSentence
from milliner.evidence.prose.names import referents_of, states_label
from milliner.evidence.prose.words import keys_of, stem

SUPERLATIVE, COMPARATIVE = re.compile(r"\w{3,}est"), re.compile(r"\w{3,}er")
PARTICIPLE = re.compile(r"\w{3,}(?:ed|ing)")
SUBJECTS = ("member", "metric", "dimension", "period", "subject", "auxiliary", "copula")


def unchecked_words(sentence: ParsedSentence, verified: Collection[int]) -> Iterator[str]:
    """The user's own words and those of the results are safe, apart from a superlative."""
    terms = sentence.terms
    neutral = {stem(key) for word in terms.words.get("neutral", ()) for key in keys_of(word)}
    own = {stem(key) for cell in sentence.cited for key in cell.own_keys} | terms.data_words
    asked = set(map(stem, keys_of(terms.request)))
    for place, word in enumerate(sentence.mentions if neutral else ()):
        root = stem(word.keys[0])
        if _is_unreadable(sentence, place, verified) and not asked.issuperset(map(stem, word.keys)):
            yield word.text
        if not word.is_unknown or root in neutral or root in own:
            continue
        is_free = root not in asked and word.text.islower()
        if _grades(sentence, place, is_free) or (is_free and _is_a_predicate(sentence, place, verified)):
            yield word.text


def _is_unreadable(sentence: ParsedSentence, place: int, verified: Collection[int]) -> bool:
    """A streak, a "first rise", or a denial such as "is never late" that no figure or checked word bears out."""
    word, clause = sentence[place], sentence.clause(place)
    if word.has("unreadable") or (word.has("positional") and sentence[place + 1].has("rise", "fall", "negative")):
        return sentence.after(place) not in sentence.slots and not sentence[place - 1].has("fraction")
    is_alone = sentence[place + 1].has("break") or sentence[sentence.after(place, "preposition")].has("member")
    is_asked = any(mention.has("negation", "exclusion") for mention in sentence.terms.asked)
    return word.has("negation") and not (is_alone or is_asked or _is_borne_out(sentence, clause, verified))


def _is_borne_out(sentence: ParsedSentence, clause: list[int], verified: Collection[int]) -> bool:
    return any(n in verified and not sentence[n].has("period", "member", "metric", "number", "break") for n in clause)


def _grades(sentence: ParsedSentence, place: int, is_free: bool) -> bool:
    """ "The stickiest", "stickier than", or "the most loyal"."""
    word, before = sentence[place].text, sentence[place - 1]
    if SUPERLATIVE.fullmatch(word) and word.islower():
        return True
    if COMPARATIVE.fullmatch(word) and sentence[place + 1].has("than"):
        return True
    is_graded = before.has("degree") and not word.endswith("s")
    return is_free and is_graded and sentence[place - 2].has("article", "copula", "about", "possessive")


def _is_a_predicate(sentence: ParsedSentence, place: int, verified: Collection[int]) -> bool:
    """It alone says what a figure is, takes one "to" or "from" somewhere, or is all that its clause asserts."""
    clause = sentence.clause(place)
    before = sentence.before(place, "negation", "adverb")
    is_a_verb = before in clause and sentence[before].has(*SUBJECTS)
    if is_a_verb and (cell := sentence.slots.get(slot := sentence.after(place))) and not cell.has_own_label:
        return not states_label(sentence, referents_of(sentence, slot, cell), cell)  # "We retain {churn}"
    if slots := [n for n in clause if n in sentence.slots]:
        is_moved = any(n > place and sentence[sentence.before(n)].text in ("to", "from", "by") for n in slots)
        is_told = any(n in verified for n in sentence.places("rise", "fall", "above", "below", among=clause))
        return is_moved and not is_told and (is_a_verb or bool(PARTICIPLE.fullmatch(sentence[place].text)))
    opening = clause[0] + sentence[clause[0]].has("break")
    is_an_aside = sentence[opening].has("preposition") or sentence[clause[0]].keys in (("with",), ("(",))
    is_continued = before == clause[0] and sentence[before].has("joining") and sentence[place + 1].has("break")
    is_past = sentence[place].text.endswith("ed") and not sentence[place - 1].has("article", "preposition")
    is_idle = is_an_aside or sentence.places("conditional", among=clause) or _is_borne_out(sentence, clause, verified)
    return (is_a_verb or is_continued or is_past) and not is_idle
