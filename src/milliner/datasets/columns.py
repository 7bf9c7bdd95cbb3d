"""What a table's headers and types suggest of its columns. The rows then bear it out, or do not."""

import re

from milliner.datasets import words
from milliner.sources.files import words as file_words
from milliner.sources.tables import Column, ColumnType, Table

NUMBERS = (ColumnType.INTEGER, ColumnType.DECIMAL)
DATES = (ColumnType.DATE, ColumnType.TIMESTAMP)


def measures(table: Table) -> list[Column]:
    linked = {*table.primary_key, *(key.column for key in table.foreign_keys)}
    return [column for column in table.columns if is_measure(column) and column.name not in linked]


def is_measure(column: Column) -> bool:
    if column.type not in NUMBERS or words.is_a(column.name, "bookkeeping"):
        return False
    if column.type is ColumnType.DECIMAL:
        return True
    last = words.plain(column.name).rpartition(" ")[2]
    is_document = names_document(column) and not words.mentions(column.name, "flows", "charges")
    return not (words.is_a(last, "identifiers") or is_document or words.plain(column.name) in ("invoice", "order"))


def amounts(table: Table) -> list[Column]:
    """The measures that add up over rows, as prices, percentages and balances do not."""
    return [c for c in measures(table) if not c.percent and not words.mentions(c.name, "rates") and not is_balance(c)]


def is_balance(column: Column) -> bool:
    return column.type in NUMBERS and words.is_a(bare(column.name), "balances")


def texts(table: Table) -> list[Column]:
    return [column for column in table.columns if column.type is ColumnType.TEXT]


def labels(table: Table) -> list[Column]:
    """Text, and whole numbers that are codes."""
    codes = {column.name for column in table.columns if column.type is ColumnType.INTEGER}
    codes -= {column.name for column in measures(table)}
    return [column for column in table.columns if column.type is ColumnType.TEXT or column.name in codes]


def row_date(table: Table) -> Column | None:
    """The date of the rows themselves, as a date of birth or a due date is not."""
    dates = [c for c in table.columns if c.type in DATES and not words.mentions(c.name, "side_dates")]
    return min(dates, key=lambda c: (not is_as_at(c), words.mentions(c.name, "later_dates")), default=None)


def is_as_at(column: Column) -> bool:
    return column.type in DATES and words.is_a(column.name, "as_at_dates")


def document_ids(table: Table) -> list[Column]:
    """The columns that may identify a row, or the invoice or order that it is a line of."""
    return [column for column in labels(table) if names_document(column)]


def names_document(column: Column) -> bool:
    rest = words.without(column.name, "document_suffixes")
    is_numbered = rest != words.plain(column.name) and words.is_a(rest, "numbered_documents")
    return words.is_a(column.name, "bare_ids") or words.is_a(rest, "documents") or is_numbered


def names_document_of(table: Table) -> bool:
    """Whether a column names an invoice, an order or the like, as a bare id does not."""
    return any(not words.is_a(column.name, "bare_ids") for column in document_ids(table))


def names_members(column: Column) -> bool:
    """It holds customers, accounts or the like, rather than ids, statuses or currencies."""
    is_shared_by_all = words.mentions(column.name, "states", "remarks", "currency_headers")
    return column.type is ColumnType.TEXT and not names_document(column) and not is_shared_by_all


def names_item(column: Column) -> bool:
    return words.mentions(column.name, "items")


def is_of_processor(table: Table) -> bool:
    """A payment processor lists each payment's gross amount beside its fee."""
    headers = [bare(column.name) for column in table.columns]
    has_gross = any(words.is_a(header, "gross") for header in headers) or {"amount", "net"} <= set(headers)
    return has_gross and any(words.mentions(header, "fees") for header in headers)


def bare(header: str) -> str:
    """A header's plain words, less any currency."""
    return " ".join(word for word in words.plain(header).split() if not _is_currency(word.upper()))


def currency_in(text: str) -> str | None:
    found = next((word for word in re.findall(r"[^\W_]+|[$€£¥₹]", text) if _is_currency(word.upper())), None)
    return currency_code(found) if found else None


def currency_code(sign: str) -> str:
    return file_words.translated("currency_codes", sign.upper())


def _is_currency(word: str) -> bool:
    return word in "$€£¥₹" or (len(word) == len("USD") and word in file_words.entries("currencies"))


def scale_in(text: str) -> int:
    return 1_000 if words.mentions(text, "thousands") else 1_000_000 if words.mentions(text, "millions") else 1
