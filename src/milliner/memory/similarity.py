"""How alike two questions are: by their words or, with MILLINER_EMBEDDINGS set, by their meaning."""

import math
import os
import re
from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import Any

from milliner.errors import MillinerError, require

LEAST_IN_WORDS = 0.3
LEAST_IN_MEANING = 0.5


def words_of(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())


def mentions(text: str, phrase: str) -> bool:
    return f" {' '.join(words_of(phrase))} " in f" {' '.join(words_of(text))} "


def nearest(question: str, others: Sequence[str], most: int) -> list[int]:
    """The places of those that are like it, the most alike first and then the latest."""
    model = os.environ.get("MILLINER_EMBEDDINGS") if others else None
    scores = _by_meaning(question, others, model) if model else _by_words(question, others)
    alike = (place for place, score in enumerate(scores) if score >= (LEAST_IN_MEANING if model else LEAST_IN_WORDS))
    return sorted(alike, key=lambda place: (-scores[place], -place))[:most]


def _by_words(question: str, others: Sequence[str]) -> list[float]:
    """The cosine of their words, with those that most questions have counting least."""
    asked, *sets = (set(words_of(text)) for text in (question, *others))
    counts = Counter(word for words in (asked, *sets) for word in words)

    def weight(words: set[str]) -> float:
        return sum(math.log(1 + (len(sets) + 1) / counts[word]) ** 2 for word in words)

    return [weight(asked & words) / (math.sqrt(weight(asked) * weight(words)) or 1) for words in sets]


def _by_meaning(question: str, others: Sequence[str], model: str) -> list[float]:
    vectors = _embedder(model).encode([question, *others], normalize=True)
    return [float(score) for score in vectors[1:] @ vectors[0]]


@cache
def _embedder(model: str) -> Any:
    try:
        return require("model2vec", "embeddings").StaticModel.from_pretrained(
            model, normalize=True, force_download=False
        )
    except (OSError, ValueError) as error:
        raise MillinerError(f"MILLINER_EMBEDDINGS names {model}, which is not a model2vec model.") from error
