"""Whether the best reading of a question is well enough backed to be answered, or is only to be offered."""

from collections.abc import Sequence

from milliner.language.chart import Leaf
from milliner.language.lexicon import Scan
from milliner.language.reading import Reading, Unresolved
from milliner.language.search import CLOSE
from milliner.language.tokens import phrase_of
from milliner.language.words import Language

STRAINED = 1.75
"""A reading that costs this much beyond the cheapest senses of its words is only offered."""
PER_WORD = 0.05
"""About what the plainest rule costs, so that a long question is not strained for its length."""
MOST_OFFERED = 8


def doubt_about(readings: Sequence[Reading], scan: Scan, language: Language, *, is_trimmed: bool) -> Unresolved | None:
    """`is_trimmed` is set if a remark was set aside, which may have held the figure that had to be guessed."""
    best, offered = readings[0], tuple(readings[:MOST_OFFERED])
    if _strain(best, scan) > STRAINED or (best.guessed and (is_trimmed or _names_a_trait(best, language))):
        return Unresolved("strained-reading", "I am not sure that I follow. Is this what you mean?", "", offered)
    unsure = next((leaf.text for leaf in best.leaves if leaf.unsure), None)
    message = f'I am not sure what "{unsure}" means in this data. Is this what you mean?'
    return Unresolved("near-words", message, unsure, offered) if unsure else None


def _strain(reading: Reading, scan: Scan) -> float:
    def unavoidable(used: Leaf) -> float:
        if not used.table:
            return used.cost * (used.category in ("Period", "Number"))
        return max(CLOSE, min((leaf.cost for leaf in scan.leaves if leaf.table and leaf[:2] == used[:2]), default=0))

    return reading.cost - sum(PER_WORD + unavoidable(leaf) for leaf in reading.leaves)


def _names_a_trait(reading: Reading, language: Language) -> bool:
    """ "Longest" ranks by some length, so the usual figure will not do."""
    said = (phrase_of(leaf.text) for leaf in reading.leaves if leaf.category == "Extreme")
    return any(paraphrase.describes for words in said for paraphrase in language.defined.get(words, ()))
