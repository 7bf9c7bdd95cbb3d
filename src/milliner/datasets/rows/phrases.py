"""SQL that finds the rows whose text holds some of the library's phrases."""

from collections.abc import Sequence

from milliner.datasets import columns, words
from milliner.datasets.draft import DatasetDraft
from milliner.sources.tables import Column


def mentioning(draft: DatasetDraft, *kinds: str, among: Sequence[Column] = ()) -> str:
    """SQL that is true of the rows in which some text has one of these phrases. It is never NULL."""
    texts = [draft.sql.as_text(draft.cell(column)) for column in among or columns.texts(draft.dataset)]
    if not texts:
        return "(1 = 0)"
    text = f"CONCAT_WS(' | ', '', {', '.join(texts)})"
    return matching(draft, text, f"(^|[^a-z])({any_of(*kinds)})([^a-z]|$)")


def any_of(*kinds: str) -> str:
    return "|".join(entry for kind in kinds for entry in words.entries(kind))


def matching(draft: DatasetDraft, text: str, pattern: str) -> str:
    """SQL that is true where a text, in lower case, holds the pattern."""
    text, found = f"LOWER({text})", draft.sql.literal(pattern)
    return {
        "duckdb": f"regexp_matches(strip_accents({text}), {found})",
        "postgres": f"({text} ~ {found})",
        "mysql": f"({text} REGEXP {found})",
        "trino": f"regexp_like({text}, {found})",
    }[draft.sql.dialect]
