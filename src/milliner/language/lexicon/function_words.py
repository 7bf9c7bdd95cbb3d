"""The senses of the grammar's own words, less those that their neighbours rule out."""

from collections.abc import Sequence

from milliner.language.lexicon.spans import Span
from milliner.language.senses import UNUSUAL, Sense
from milliner.language.values import OTHER_NUMBER
from milliner.language.words import Language

SHADOWED = 0.8
"""What it costs to take a name in the data for one of the grammar's lighter words. A value costs twice that."""
_LIGHT = ("idle", "link", "relate", "have", "ask", "request", "classifier", "vague", "rows")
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
    return [
        Sense("ask" if category == "request" else category, meaning, shadow * (category in _LIGHT))
        for category, meaning in language.phrases.get(span.words, ())
        if _fits(category, meaning, span, language)
    ]


def searched_word(span: Span, language: Language, others: Sequence[Sense]) -> list[Sense]:
    """The text to look for, after "contains" or "the word". What names a table or an amount is no such text."""
    if not span.word or span.words in language.phrases or span.tokens[0].is_sign:
        return []
    if any(s.category == "Figure" or (s.category == "Noun" and not s.node.field) for s in others):
        return []
    before = span.before
    leads = (category for size in range(1, 5) for category, _ in language.phrases.get(before[-size:], ()))
    return [Sense("Word", span.text, UNUSUAL)] if not {"Match", "text"}.isdisjoint(leads) else []


def _fits(category: str, meaning: str | None, span: Span, language: Language) -> bool:
    match category:
        case "idle":  # in "customers who bought all products", "all" is no article
            is_universal = span.words[0] == "all" and language.is_a(span.previous, "Trade", "link", "have")
            is_exact = span.word == "exactly" and (span.following in language.numbers or span.following.isdecimal())
            return not (
                is_universal or is_exact or (span.text.isupper() and len(span.text) == len("US") and span.text != "OK")
            )
        case "rel":
            return span.previous not in ("", ".", "?")
        case "who" | "when" | "location":
            is_opening = language.is_a(span.previous, "idle", "ask", "request", "and", "prep", "by", "with")
            return is_opening or not span.previous.isalnum()
        case "request":
            leads = ("request", "ask", "and", "aux", "be", "to", "much")
            is_article = span.previous in ("a", "an", "the", "our", "my", "their", "its", "all", "any", "his", "her")
            is_opening = not span.previous.isalnum() or language.is_a(span.previous, "idle", *leads)
            is_verb = span.following.isalnum() or span.previous in ("i", "you", "we") or span.following == "#"
            return is_opening and is_verb and not is_article and span.following not in _AFTER_A_NOUN
        case "how_many":
            return not span.following.isalnum() or language.is_a(span.following, *_BEFORE_NO_NOUN)
        case "Move":  # in "tied up", nothing rose
            return not (span.word in ("up", "down") and language.is_a(span.previous, "link", "relate", "request"))
        case "single":
            return span.word != "one" or not (language.is_a(span.previous, "Op", "only") or span.previous == "than")
        case "agent":
            return language.is_participle(span.previous)
        case "Trade":
            return meaning == "spend" or span.may_be_a_verb(language)
    return True
