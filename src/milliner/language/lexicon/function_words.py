"""The senses of the grammar's own words, less those that their neighbours rule out."""

from collections.abc import Callable, Sequence

from milliner.language.lexicon.senses import UNUSUAL, Sense
from milliner.language.lexicon.spans import WORD, Span
from milliner.language.lexicon.values import OTHER_NAME, OTHER_NUMBER
from milliner.language.words import Language

SHADOWED = 0.8
"""What it costs to take a name in the data for one of the grammar's lighter words. A value costs twice that."""
_LIGHT = ("idle", "link", "relate", "have", "ask", "request", "classifier", "vague", "rows", "outlay")
_ARTICLES = ("a", "an", "the", "our", "my", "their", "its", "all", "any", "his", "her")
_BEFORE_A_REQUEST = ("idle", "request", "ask", "and", "aux", "be", "to", "much")
_AFTER_A_NOUN = ("rate", "by", "value", "count", "amount", "of", "and", "is", "was")
_BEFORE_NO_NOUN = (
    "aux",
    "be",
    "have",
    "prep",
    "by",
    "per",
    "and",
    "link",
    "idle",
    "each",
    "rel",
    "Negation",
    "Trade",
    "with",
)


def function_senses(span: Span, language: Language, others: Sequence[Sense]) -> list[Sense]:
    """`others` are the senses that the data gives to the same words."""
    close = [sense for sense in others if sense.cost < UNUSUAL and sense.category != "Literal"]
    shadow = SHADOWED * (bool(close) + any(sense.category == "Value" and sense.cost < OTHER_NUMBER for sense in close))
    has_an_object = span.following in ("a", "an", "any", "at", "more") and language.is_participle(span.word)
    shadow *= not (has_an_object and language.is_a(span.word, "link"))  # to have "placed an order" is no status
    if shadow and language.is_a(span.word, "link") and _is_dated(span, language):
        shadow = OTHER_NAME + WORD  # orders "placed in May" may be all of them, though one status is Placed
    return [
        Sense("ask" if category == "request" else category, meaning, shadow * (category in _LIGHT))
        for category, meaning in language.phrases.get(span.words, ())
        if category not in _PLACES or _PLACES[category](span, language)
    ]


def _is_dated(span: Span, language: Language) -> bool:
    is_of_every_row = span.word in language.names["originated"]
    return is_of_every_row and span.following in ("in", "during", "last", "this", "since", "between", "per", "each")


def searched_word(span: Span, language: Language, others: Sequence[Sense]) -> list[Sense]:
    """The text to look for, after "contains" or "the word". What names a table or an amount is no such text."""
    if not span.word or span.words in language.phrases or span.tokens[0].is_sign:
        return []
    if any(s.category == "Figure" or (s.category == "Noun" and not s.node.field) for s in others):
        return []
    before, after = span.before, [token.word for token in span.question[span.end : span.end + 3]]
    if after[:1] == ["in"] and after[2:] == ["name"]:  # "with Amazon in the name"
        return [Sense("Word", span.text, UNUSUAL)]
    leads = (category for size in range(1, 5) for category, _ in language.phrases.get(before[-size:], ()))
    return [Sense("Word", span.text, UNUSUAL)] if not {"Match", "text"}.isdisjoint(leads) else []


def _is_idle(span: Span, language: Language) -> bool:
    """In "customers who bought all products", "all" is no article. Nor is "US" a pronoun."""
    is_universal = span.words[0] == "all" and language.is_a(span.previous, "Trade", "link", "have")
    is_exact = span.word == "exactly" and (span.following in language.numbers or span.following.isdecimal())
    is_a_count = span.word == "once" and span.previous in ("only", "just", "exactly", "than", "least")
    tail = span.before[len(span.before) - span.before[::-1].index(",") :] if "," in span.before else ()
    is_included = span.word == "too" and tail and not any(language.is_a(w, "including", "ask", "request") for w in tail)
    return not (
        is_included
        or is_universal
        or is_exact
        or is_a_count
        or (span.text.isupper() and len(span.text) == len("US") and span.text != "OK")
    )


def _opens_a_question(span: Span, language: Language) -> bool:
    return not span.previous.isalnum() or language.is_a(
        span.previous, "idle", "ask", "request", "and", "prep", "by", "with"
    )


def _is_a_link(span: Span, language: Language) -> bool:
    """Not the "give" that opens a question, nor the "going" of "going by the order date"."""
    is_a_request = span.previous in ("", ".", "?") and language.is_a(span.word, "request")
    is_listed = span.previous == "," and span.following in (",", "and")  # "dates, places and names"
    is_listed |= language.is_plural(span.word) and span.following in ("are", "were", "have", "had")  # "stays were"
    is_listed |= language.is_plural(span.word) and span.previous.isdecimal() and span.before[-2:-1] == ("top",)
    is_a_sum = language.phrases.get((span.word, span.following), [("", "")])[0][0] in ("much", "adds_up_to")
    is_a_sum = is_a_sum and all(token.is_sign for token in span.question[span.end + 1 :])  # "what do they come to?"
    is_a_state = language.is_a(span.word, "in_force") and span.word.endswith("ing") and span.following in ("on", "in")
    is_listed |= language.is_a(span.word, "rows") and span.previous not in ("we", "you", "they", "to")  # "a pay record"
    is_a_basis = (span.previous, span.word, span.following) == (",", "going", "by")
    is_a_state |= span.word == "added" and span.following == "the"  # "added the most" speaks of a change
    return _is_a_verb(span, language) and not (is_a_request or is_listed or is_a_sum or is_a_state or is_a_basis)


def _is_a_verb(span: Span, language: Language) -> bool:
    """In "turned down our offer" and "the approval rate", the last words are nouns."""
    is_a_noun = span.previous in _ARTICLES[:6] or (span.word == "rate" and not language.is_plural(span.previous))
    return language.is_participle(span.words[0]) or not is_a_noun


def _follows_a_verb(span: Span, language: Language) -> bool:
    is_a_verb = language.is_participle(span.previous) or language.is_a(span.previous, "link", "Trade", "relate")
    is_ended = not language.is_a(span.following, "prep", "by", "with")
    return is_a_verb and not (is_ended or language.is_a(span.previous, "including", "request", "aside"))


def _is_an_amount(word: str) -> bool:
    return word[:1] in ("$", "£", "€") or "," in word or (word[:1].isdecimal() and word[-1] in "km")


def _opens_a_remark(span: Span) -> bool:
    return span.previous in (".", "?", "!", ",", ";", "(", "and", "-")


def _is_a_request(span: Span, language: Language) -> bool:
    """In "sales by group" and "the return rate", nothing is asked for."""
    is_opening = not span.previous.isalnum() or language.is_a(span.previous, *_BEFORE_A_REQUEST)
    is_verb = span.following.isalnum() or span.previous in ("i", "you", "we") or span.following == "#"
    if span.word == "include" and span.start and any(token.word == "too" for token in span.question[span.end :]):
        return False
    return is_opening and is_verb and span.previous not in (*_ARTICLES, "what") and span.following not in _AFTER_A_NOUN


_PLACES: dict[str, Callable[[Span, Language], bool]] = {
    "idle": _is_idle,
    "who": lambda span, language: not span.start if span.word == "whose" else _opens_a_question(span, language),
    "when": _opens_a_question,
    "location": _opens_a_question,
    "request": _is_a_request,
    "have": lambda span, _: span.previous not in (".", "?", "!", ",", "(") or not span.word.startswith("includ"),
    "including": lambda span, _: span.word not in ("count", "keep", "include") or _opens_a_remark(span),
    "regardless": lambda span, _: span.words[0] not in ("count", "keep", "include") or _opens_a_remark(span),
    "aside": lambda span, _: span.word not in ("drop", "dropping") or _opens_a_remark(span),
    "perform": lambda span, _: (span.word, span.following) not in (("going", "by"), ("go", "by")),
    "link": _is_a_link,
    "relate": lambda span, language: span.previous not in ("", ".", "?") and _is_a_verb(span, language),
    "Function": lambda span, _: (span.words[-1], span.following) != ("up", "to"),
    "several": lambda span, _: span.previous != "a",
    "share": lambda span, _: span.words != ("how", "much") or span.following == "of",
    "each": lambda span, _: (span.previous, span.word) != ("across", "every"),
    "sort": lambda span, _: (span.previous, span.following) != ("and", "of"),
    "solely": _follows_a_verb,
    "only": lambda span, language: not _follows_a_verb(span, language),
    "every": lambda span, _: span.previous != "across",
    "where": lambda span, language: bool(span.start) or not language.is_a(span.following, "be", "aux"),
    "rel": lambda span, _: span.previous not in ("", ".", "?"),
    "be": lambda span, language: span.word != "s" or language.is_a(span.previous, "ask", "rel", "who", "where", "idle"),
    "number": lambda span, _: span.word != "no" or span.following[:1].isdecimal(),
    "whose": lambda span, _: not {"which", "what"}.isdisjoint(span.before[-3:-1]),
    "agent": lambda span, language: language.is_participle(span.previous),
    "how_many": lambda span, language: (
        not span.following.isalnum() or language.is_a(span.following, *_BEFORE_NO_NOUN) or span.following.endswith("ed")
    ),
    "single": lambda span, language: span.word != "one" or not language.is_a(span.previous, "Op", "only", "than"),
    "Op": lambda span, _: span.word != "top" or _is_an_amount(span.following),
    "Move": lambda span, language: (
        span.word not in ("up", "down")
        or not (language.is_a(span.previous, "link", "relate") or span.following == "to")
    ),
    "Trade": lambda span, language: ("Trade", "spend") in language.phrases[span.words] or span.may_be_a_verb(language),
}
"""Where a word may be of each of these categories: "tied up" has no rise in it, and "Ada's" no verb."""
