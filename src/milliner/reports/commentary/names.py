"""Whether a person's words name something in a pack."""

from collections.abc import Iterable

from milliner.naming import stems_of

LINKS = frozenset({"and", "the", "of", "for", "a", "on", "in", "to"})


def words_of(text: str) -> frozenset[str]:
    """Without links or an account's code, so that "6400 Legal & professional" is "Legal and Professional"."""
    stems = stems_of(text)
    return frozenset(word for word in stems if word not in LINKS and not word.isdigit()) or frozenset(stems)


def named(heading: str, names: Iterable[str]) -> str | None:
    """The name with those very words, or else the only one that has them all."""
    wanted, by_words = words_of(heading), {name: words_of(name) for name in names}
    same = [name for name, words in by_words.items() if words == wanted]
    fuller = [name for name, words in by_words.items() if wanted and wanted < words]
    return same[0] if same else fuller[0] if len(fuller) == 1 else None
