"""Groups things that say much the same."""

import re
from collections.abc import Callable, Iterable
from typing import TypeVar

Thing = TypeVar("Thing")
LEAST_RUNS = 3
MOST_SAMPLES = 3
SHORTEST_WORD = 3


def clustered(things: Iterable[Thing], are_alike: Callable[[Thing, Thing], bool]) -> list[list[Thing]]:
    """Each joins the first cluster whose founder it is like, so that a later run never regroups the earlier ones."""
    clusters: list[list[Thing]] = []
    for thing in things:
        home = next((cluster for cluster in clusters if are_alike(cluster[0], thing)), None)
        if home is None:
            clusters.append([thing])
        else:
            home.append(thing)
    return clusters


def words_of(text: str) -> list[str]:
    return [word for word in re.findall(r"[^\W\d_]+", text.casefold()) if len(word) >= SHORTEST_WORD]


def overlap(one: frozenset[str], other: frozenset[str]) -> float:
    return len(one & other) / (len(one | other) or 1)


def slug(words: Iterable[str], joint: str, fallback: str) -> str:
    return joint.join([word for word in words if word.isascii()][:5])[:60].strip(joint) or fallback
