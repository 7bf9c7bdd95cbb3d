"""Marks the tables that a workbook keeps beside its main rows, and that are made from them or were their source."""

from milliner.naming import stems_of
from milliner.notes import basis
from milliner.semantic.catalog import Role
from milliner.semantic.inference.draft import CatalogDraft
from milliner.semantic.inference.joins import is_within
from milliner.sources.files.words import is_word

SUMMARISED = 4
"""The rows that a summary stands for are at least this many times its own."""


def find_secondary(draft: CatalogDraft) -> None:
    actual = [table for table in draft.entities if not (_is_a_plan(table, draft) or draft.is_of_books(table))]
    for table in actual:
        others = (other for other in actual if other != table)
        main = next((m for m in others if _was_cleaned(table, m, draft) or _is_an_extract(table, m, draft)), None)
        if main:
            text = f"{draft.entities[table].origin} repeats these rows, and is used only if a question names it."
            draft.add_note(main, basis("copy-passed-over", text))
        if main or _is_a_summary(table, draft) or any(_sums_up(table, other, draft) for other in actual):
            draft.revise_entity(table, is_secondary=True)


def _is_a_plan(table: str, draft: CatalogDraft) -> bool:
    return bool(draft.entities[table].scenario or draft.lexicon.scenarios.within(draft.subject(table)))


def _was_cleaned(table: str, main: str, draft: CatalogDraft) -> bool:
    """It is called raw, and the other is called clean and has at least half of its columns."""
    raw, clean = (stems_of(draft.tables[each].name) for each in (table, main))
    has = draft.lexicon.has
    if not (has(raw, "uncleaned") and has(clean, "cleaned")) or has(raw, "cleaned"):
        return False
    own = {field.short for field in draft.fields_of(table)}
    return 2 * sum(field.short in own for field in draft.fields_of(main)) >= len(own)


def _is_an_extract(table: str, main: str, draft: CatalogDraft) -> bool:
    """Some of the other's rows, by the same key, with some of its columns and none of its own."""
    part, whole = draft.entities[table], draft.entities[main]
    if not (part.key and whole.key and part.traced and part.rows < whole.rows and draft.fields_of(table, Role.MEASURE)):
        return False
    key, other = draft.fields[part.key], draft.fields[whole.key]
    own, theirs = ({field.short for field in draft.fields_of(each)} for each in (table, main))
    return key.short == other.short and own <= theirs and is_within(key, other, draft)


def _is_a_summary(table: str, draft: CatalogDraft) -> bool:
    """A pivot table or a dashboard."""
    subject = stems_of(draft.tables[table].name)
    is_called_so = draft.lexicon.has(subject, "summary") or draft.lexicon.names(subject[:1], "broken_down")
    is_called_so = is_called_so or subject == ("summary",)  # a "sales summary" may be all that there is of sales
    is_called_so = is_called_so or any(is_word(field.column, "pivot_headers") for field in draft.fields_of(table))
    return is_called_so and SUMMARISED * draft.entities[table].rows <= max(e.rows for e in draft.entities.values())


def _sums_up(table: str, main: str, draft: CatalogDraft) -> bool:
    """A "segment summary", or "revenue by country", has a row for each member of one of the other's columns."""
    subject, members = stems_of(draft.tables[table].name), next(iter(draft.fields_of(table)), None)
    if not (members and members.values) or SUMMARISED * draft.entities[table].rows > draft.entities[main].rows:
        return False
    own, theirs = (_concepts(each, draft) for each in (table, main))
    is_a_breakdown = (draft.lexicon.has(subject, "broken_down") or subject[:1] == ("top",)) and own and own <= theirs
    is_called_so = is_a_breakdown or (subject[-1:] == ("summary",) and draft.fields_of(main, Role.MEASURE))
    return bool(is_called_so) and any(set(members.values) <= set(field.values) for field in draft.fields_of(main))


def _concepts(table: str, draft: CatalogDraft) -> set[str]:
    headers = (draft.lexicon.without(draft.headers[f.name], "amount") for f in draft.fields_of(table, Role.MEASURE))
    return set(filter(None, map(draft.lexicon.measures.exactly, headers)))
