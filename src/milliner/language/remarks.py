"""Sets aside what is said around a question: why it is asked, and a guess at its answer."""

import re
from collections.abc import Callable

from milliner.language.lexicon import Scan
from milliner.language.tokens import Token, tokenise
from milliner.language.words import Language
from milliner.notes import Note, basis

OPENERS = ("ask", "request", "count", "much", "which", "who", "why", "listing", "compare")
RESTRICTING = ("Period", "Number", "Negation", "aside", "without", "only", "Text", "Extreme", "Op")
MOST_TRIED = 2
_BREAKS = frozenset(".:?!,;-—–")


def without_remarks(text: str, language: Language, scan: Callable[[str], Scan]) -> tuple[str, tuple[Note, ...]]:
    whys, guesses = ("|".join(map(re.escape, language.words[kind])) for kind in ("why", "guess"))
    pattern = rf"(?is)(.*\b(?:{whys})\b.+?)(?:[,;:?—–-]|\band\b)\s*(?:and )?(?:{guesses}) (.+)"
    if guessing := re.fullmatch(pattern, text):
        unfiltered = "The cause that the question suggests was not made a filter, so that any other shows."
        return guessing[1], (basis("reading", unfiltered),)
    tokens = tokenise(text)
    cue = next((at for at, token in enumerate(tokens) if token.word in language.names["occasions"]), len(tokens))
    starts = [at for at in range(cue + 1, len(tokens)) if _opens(tokens, at, language)]
    if not starts and tokens and tokens[0].word in ("i", "im"):  # "I think we charged some twice. How many…"
        starts = [at for at in range(1, len(tokens)) if tokens[at - 1].word == "."]
    for start in sorted(starts, key=lambda at: tokens[at - 1].word not in (".", ":"))[:MOST_TRIED]:
        remark, question = text[: tokens[start].start].strip(" .:?!,;-—–"), text[tokens[start].start :]
        if _is_beside_the_point(remark, question, language, scan):
            said = f'"{remark}" was taken as a remark, and not as part of the question.'
            return question, (basis("reading", said, remark=remark),)
    return text, ()


def _opens(tokens: list[Token], at: int, language: Language) -> bool:
    phrases = (tuple(token.word for token in tokens[at : at + size]) for size in (1, 2))
    is_an_opener = any(category in OPENERS for words in phrases for category, _ in language.phrases.get(words, ()))
    before = tokens[at - 1].word
    is_new = before in ("i", "and", *language.names["occasions"])
    return before in _BREAKS or before in language.names["requests"] or (is_an_opener and is_new)


def _is_beside_the_point(remark: str, question: str, language: Language, scan: Callable[[str], Scan]) -> bool:
    """It restricts nothing, names nothing that the question does not, and the question does not point back to it."""
    said = scan(remark)
    if not said.unknown or any(token.word in language.names["pointers"] for token in tokenise(question)):
        return False
    named = {language.root(token.word) for token in tokenise(question)} | set(language.names["occasions"])
    others = [remark[token.start : token.end] for token in said.unknown if token.start and token.word not in named]
    return not any(word[0].isupper() for word in others) and not any(
        leaf.category in RESTRICTING
        or (leaf.table and leaf.cost < 1 and not named.issuperset(map(language.root, leaf.text.casefold().split())))
        for leaf in said.leaves
    )
