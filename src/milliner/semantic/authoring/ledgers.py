"""What a catalog file says of its ledgers, in the terms of the tables themselves."""

from milliner.books.exports import NUMBERS
from milliner.books.model import LedgerMapping
from milliner.naming import identifier
from milliner.semantic.authoring.document import Document, WrittenLedger, WrittenTable, given, mistake, unknown
from milliner.semantic.vocabulary import Vocabulary
from milliner.sources.tables import Column, Data, Table

_COLUMNS = ("account", "debit", "credit", "amount")


def mappings_in(document: Document, data: Data, vocabulary: Vocabulary) -> dict[str, LedgerMapping | None]:
    tables = {identifier(table.name): table for table in data.tables}
    if strays := sorted(document.ledgers.keys() - tables.keys() if not data.unavailable else ()):
        raise unknown("ledgers", "table", strays[0], tables)
    mappings: dict[str, LedgerMapping | None] = {}
    for name, table in tables.items():
        written = document.ledgers.get(name, WrittenLedger())
        if written is None:
            mappings[table.name] = None
        elif name in document.ledgers or name in document.tables:
            mappings[table.name] = _mapping(name, table, written, document.tables.get(name, WrittenTable()), vocabulary)
    return mappings


def _mapping(
    name: str, table: Table, written: WrittenLedger, described: WrittenTable, vocabulary: Vocabulary
) -> LedgerMapping:
    place, columns = f"ledgers.{name}", {identifier(column.name): column for column in table.columns}
    if strays := sorted(written.lines.keys() - vocabulary.ledger.keys()):
        raise unknown(f"{place}.lines", "line", strays[0], vocabulary.ledger)
    named = {
        key: _column(text.removeprefix(f"{name}."), columns, f"{place}.{key}")
        for key in _COLUMNS
        if (text := getattr(written, key))
    }
    if named.keys() - {"account"} not in (set(), {"debit", "credit"}, {"amount"}):
        raise mistake(place, "name its account column, and either debit and credit columns or one signed amount.")
    if texts := [
        key
        for key, column in named.items()
        if key != "account" and column.type not in NUMBERS and len(named) < len(_COLUMNS[:3])
    ]:
        raise mistake(place, f"{name}.{getattr(written, texts[0])} does not hold numbers.")
    time = columns.get((described.time or "").removeprefix(f"{name}."))
    return LedgerMapping(
        **{key: column.name for key, column in named.items()},
        **given(written, *_COLUMNS, "lines"),
        date=time.name if time else None,
        scale=max((column.scale for column in described.columns.values() if column.scale > 1), default=None),
        scenario=described.scenario or ("actual" if "scenario" in described.model_fields_set else None),
        lines={line: tuple(map(str, accounts)) for line, accounts in written.lines.items()},
    )


def _column(name: str, columns: dict[str, Column], place: str) -> Column:
    if name not in columns:
        raise unknown(place, "column", name, columns)
    return columns[name]
