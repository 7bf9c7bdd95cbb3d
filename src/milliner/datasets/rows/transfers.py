"""Money moved between one's own accounts, which is neither spent nor received."""

from collections.abc import Sequence

from milliner.datasets import columns, words
from milliner.datasets.draft import DatasetDraft
from milliner.notes import Note, basis
from milliner.sources.tables import Column

_MOST_CATEGORIES = 200


def own_transfers(draft: DatasetDraft, signed: str) -> tuple[DatasetDraft, str | None, tuple[Note, ...]]:
    """SQL that is true of them, on the draft that is returned. A "transfer" alone may be a payment to anyone."""
    dataset = draft.dataset
    if draft.decided("transfers") == "count":
        return draft, None, ()
    tests = [mentioning(draft, "own_transfers", *["processor_transfers"] * columns.is_of_processor(dataset))]
    for column in (c for c in columns.texts(dataset) if words.mentions(c.name, "category_headers")):
        values = [value for value in draft.values(column, _MOST_CATEGORIES) if words.is_a(value, "transfer_categories")]
        tests += [f"COALESCE({draft.one_of(column, values)}, 1 = 0)"] if values else []
    marked = draft.with_working(milliner_signed=signed)
    if (accounts := account_columns(draft)) and (day := columns.row_date(dataset)) and dataset.traced:
        marked = marked.with_working(milliner_paired=_is_paired(draft, accounts[0], day))
        tests.append("milliner_paired")
    is_transfer = " OR ".join(tests)
    [(rows, out, into)] = marked.select(
        "COUNT(*), SUM(CASE WHEN milliner_signed < 0 THEN -milliner_signed END), "
        "SUM(CASE WHEN milliner_signed > 0 THEN milliner_signed END)",
        f"WHERE ({is_transfer}) AND milliner_signed <> 0",
    )
    if not rows:
        return draft, None, ()
    text = f"Transfers between own accounts are left out: over all dates, {out or 0:,.2f} out and {into or 0:,.2f} in."
    return marked, is_transfer, (basis("own-transfers", text),)


def account_columns(draft: DatasetDraft) -> list[Column]:
    """Those that may tell one of the owner's accounts from another."""
    dataset = draft.dataset
    return [c for c in columns.labels(dataset) if c.name == dataset.entity or words.is_a(c.name, "account_headers")]


def _is_paired(draft: DatasetDraft, account: Column, day: Column) -> str:
    """Within three days the same amount leaves one account and reaches another, and one side says why."""
    days = "RANGE BETWEEN INTERVAL 3 DAY PRECEDING AND INTERVAL 3 DAY FOLLOWING"
    near = f"PARTITION BY abs(milliner_signed) ORDER BY {draft.cell(day)}::DATE {days}"
    accounts = f"min({draft.cell(account)}) OVER ({near}) <> max({draft.cell(account)}) OVER ({near})"
    is_said = mentioning(draft, "transfers", "card_repayments")
    balanced = f"sum(milliner_signed) OVER ({near}) = 0"
    return f"coalesce({accounts} AND {balanced} AND bool_or({is_said}) OVER ({near}), false)"


def mentioning(draft: DatasetDraft, *kinds: str, among: Sequence[Column] = ()) -> str:
    """SQL that is true of the rows in which some text has one of these phrases. It is never NULL."""
    texts = [draft.sql.as_text(draft.cell(column)) for column in among or columns.texts(draft.dataset)]
    if not texts:
        return "1 = 0"
    phrases = "|".join(entry for kind in kinds for entry in words.entries(kind))
    text, found = (
        f"LOWER(CONCAT_WS(' | ', '', {', '.join(texts)}))",
        draft.sql.literal(f"(^|[^a-z])({phrases})([^a-z]|$)"),
    )
    return {
        "duckdb": f"regexp_matches(strip_accents({text}), {found})",
        "postgres": f"({text} ~ {found})",
        "mysql": f"({text} REGEXP {found})",
        "trino": f"regexp_like({text}, {found})",
    }[draft.sql.dialect]
