"""Whether text that someone else wrote, such as a shared lesson, names something that a user may not see."""

from collections.abc import Iterator, Mapping

from milliner.naming import Phrase, stems_of
from milliner.semantic.access.views import AccessView
from milliner.semantic.catalog import Entity, Field, Metric
from milliner.semantic.search import find_values
from milliner.semantic.vocabulary import Vocabulary


def names_withheld(text: str, view: AccessView, vocabulary: Vocabulary) -> bool:
    """It holds a value, or nearly one, that only the withheld data has."""
    common, seen = _common_phrases(view, vocabulary), _values_in(text, view)
    words = {word for phrase in common for word in phrase}
    for match in find_values(text, view.whole_catalog, view.whole_data):
        phrase = stems_of(match.phrase)
        is_name = phrase not in common if match.exact else not words.issuperset(phrase)
        if is_name and not seen.issuperset(phrase) and not seen.issuperset(stems_of(match.value)):
            return True
    return False


def has_unknown_word(text: str, view: AccessView, vocabulary: Vocabulary) -> bool:
    """Such a word may be a name from rows that are not in today's sources."""
    known = _values_in(text, view).union(*_common_phrases(view, vocabulary))
    return any(word not in known and not word.isdigit() for word in stems_of(text))


def _values_in(text: str, view: AccessView) -> set[str]:
    matches = find_values(text, view.catalog, view.data)
    return {word for match in matches for word in stems_of(match.value)}


def _common_phrases(view: AccessView, vocabulary: Vocabulary) -> set[Phrase]:
    catalog = view.catalog
    named: list[Metric | Field | Entity] = [*catalog.metrics.values(), *catalog.fields.values()]
    named += catalog.entities.values()
    labels = [(item.name, item.label, item.synonyms) for item in named]
    return {stems_of(text) for text in _texts_in([labels, vocabulary.model_dump()])}


def _texts_in(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, Mapping | list | tuple):
        for item in value.items() if isinstance(value, Mapping) else value:
            yield from _texts_in(item)
