"""Adds the vocabulary's other words for each table, field and metric."""

from collections.abc import Iterable, Mapping

from milliner.naming import Phrase, plural, stems_of, words_of
from milliner.semantic.catalog import Metric
from milliner.semantic.inference.draft import CatalogDraft
from milliner.semantic.inference.keys import keyed_thing


def add_synonyms(draft: CatalogDraft) -> None:
    groups = {stems_of(text): group for group in draft.vocabulary.synonyms for text in group}
    subjects = {draft.subject(table) for table in draft.entities} | {stems_of(m.name) for m in draft.metrics.values()}
    for table, entity in draft.entities.items():
        subject = draft.subject(table)
        others = [text for text in (*entity.synonyms, *groups.get(subject, ())) if stems_of(text) not in subjects]
        undecorated = [" ".join(subject)] if subject != stems_of(table) else []
        keyed = [] if (thing := keyed_thing(table, draft)) in subjects else [" ".join(thing)] * bool(thing)
        draft.revise_entity(table, synonyms=_new(map(plural, [*undecorated, *others, *keyed]), entity.label))
        _add_field_synonyms(table, groups, draft)
    _add_metric_synonyms(draft)


def _add_field_synonyms(table: str, groups: Mapping[Phrase, tuple[str, ...]], draft: CatalogDraft) -> None:
    fields = draft.fields_of(table)
    headers = {draft.headers[field.name] for field in fields}
    for field in fields:
        header = draft.headers[field.name]
        unprefixed = [" ".join(draft.compounds.words(field.column)[-len(header) :])] if field.column and header else []
        others = [text for text in groups.get(header, ()) if stems_of(text) not in headers]
        if header == ("name",) and draft.lexicon.tables.within(draft.subject(table)) == "spend":
            others += groups.get(("supplier",), ())
        if synonyms := _new([*field.synonyms, *unprefixed, *others], field.label, field.short):
            draft.revise_field(field.name, synonyms=synonyms)


def _add_metric_synonyms(draft: CatalogDraft) -> None:
    """A word that is one metric's own name is never lent to another concept, and each word goes to one concept."""
    present = {metric.concept for metric in draft.metrics.values() if not metric.scenario}
    owners: dict[Phrase, str | None] = {}
    for metric in draft.metrics.values():
        owners.setdefault(words_of(metric.name), metric.concept)
    for name, concept in draft.vocabulary.concepts.items():
        for text in concept.words if name in present else ():
            owners.setdefault(words_of(text), name)
    for metric in list(draft.metrics.values()):
        known = draft.vocabulary.concepts.get(metric.concept or "")
        words = [
            text
            for text in (known.words if known else ())
            if owners.get(words_of(text), metric.concept) == metric.concept
        ]
        words = [text for text in words if not _names_another_line(text, metric, draft)]
        offered = _plan_words(metric, words, draft) if metric.scenario else words
        draft.revise_metric(metric.name, synonyms=_new([*_own_words(metric, draft), *offered], metric.label))


def _names_another_line(text: str, metric: Metric, draft: CatalogDraft) -> bool:
    """Where a report has a line called Sales, and revenue is more than that line, "sales" is the line."""
    line = draft.entities[metric.tables[0]].line if metric.tables else None
    lines = {stems_of(value) for value in draft.fields[line].values} if line else set()
    own = [stems_of(str(value)) for wanted in metric.filters for value in wanted.values]
    return stems_of(text) in lines and own != [stems_of(text)]


def _own_words(metric: Metric, draft: CatalogDraft) -> list[str]:
    """A plan never answers to the bare name of what it plans."""
    if not metric.scenario or (metric.name, "synonyms") in draft.settled:
        return list(metric.synonyms)
    return [text for text in metric.synonyms if draft.lexicon.scenarios.within(stems_of(text))]


def _plan_words(metric: Metric, words: list[str], draft: CatalogDraft) -> list[str]:
    names = draft.vocabulary.scenarios.get(metric.scenario or "", ())[:2]
    return [text for name in names for word in words[:2] for text in (f"{name} {word}", f"{word} {name}")]


def _new(texts: Iterable[str], *known: str) -> tuple[str, ...]:
    taken = set(map(words_of, known))
    return tuple(text for text in dict.fromkeys(texts) if words_of(text) not in taken)
