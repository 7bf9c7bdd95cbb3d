"""Writes the SELECT that gives any table's rows in the form of an extract, and adds them up."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from milliner.books.exports import ACTUAL, TEXT, Export
from milliner.books.extracts import AMOUNT, CURRENCY, DATE, ENTITY, KEY, ExtractKey
from milliner.books.months import month_end, month_start
from milliner.books.readers.amount_columns import Amount
from milliner.books.sql import BooksSql, money
from milliner.naming import identifier, unused, words_of
from milliner.sources.statements import union
from milliner.sources.tables import ROW_COLUMN, SOURCE_COLUMN, Column, ColumnType

DETAILS = (ENTITY, "department", "party", "type", "document", "memo", CURRENCY)
TRACES = (Column(name=SOURCE_COLUMN, type=ColumnType.TEXT), Column(name=ROW_COLUMN, type=ColumnType.INTEGER))
_RESERVED = (
    *DETAILS, KEY, DATE, AMOUNT, "account", "account_code", "account_type", "line", "heading", "subheading", "customer",
    "supplier", "debit", "credit", "signed", "amount", "balance",
)  # fmt: skip
_MOST_SCENARIOS = 12


@dataclass(frozen=True)
class Detail:
    sql: str
    column: Column


def details_of(
    export: Export, taken: Iterable[Column | None], parts: Sequence[str] = DETAILS, reserved: Sequence[str] = _RESERVED
) -> dict[str, Detail]:
    """Every other column: under the model's name if it plays one of these parts, or else under its own."""
    sql, used = export.sql, [column for column in taken if column]
    details = {}
    for part in parts:
        candidates = [export.named(export.table.entity)] if part == ENTITY and export.table.entity else export.all(part)
        free = [column for column in export.columns if column not in used]
        found = [column for column in candidates if column and column in free and _plays(export, part, column)]
        chosen = _parties(export, found) if part == "party" else found[:1]
        if chosen:
            texts = [sql.text(column) for column in chosen]
            value = texts[0] if len(texts) == 1 else f"COALESCE({', '.join(texts)})"
            details[part] = Detail(value, chosen[0].model_copy(update={"type": ColumnType.TEXT}))
            used += chosen
    for column in (column for column in export.columns if column not in used):
        name = identifier(column.name)
        details[unused((*details, *reserved), name, f"source_{name}")] = Detail(sql.name(column.name), column)
    return details


def traces_of(export: Export) -> dict[str, Detail]:
    return {column.name: Detail(export.sql.name(column.name), column) for column in TRACES if export.table.traced}


def scenario_column(export: Export) -> Column | None:
    for column in (*export.all("scenario", TEXT), *export.all("bare_type", TEXT)):
        named = [export.vocabulary.scenarios.best(value) for value in export.distinct(column, _MOST_SCENARIOS)]
        is_versions = export.scenario and column in export.all("scenario", TEXT)
        if 0 < len(named) <= _MOST_SCENARIOS and (all(named) or (ACTUAL,) in named or is_versions):
            return column
    return None


def scenarios_of(export: Export, column: Column | None) -> Iterator[tuple[str | None, list[str]]]:
    """Each scenario that the rows hold, with the condition that picks it out. Two versions are never added."""
    if column is None:
        yield export.scenario, []
        return
    values = export.distinct(column, _MOST_SCENARIOS)
    kinds = {value: next(iter(export.vocabulary.scenarios.best(value)), export.scenario) for value in values}
    for value, kind in kinds.items():
        is_only = list(kinds.values()).count(kind) == 1
        own = identifier(value if kind is None or kind in words_of(value) else f"{kind} {value}")
        name = None if kind == ACTUAL else kind if kind and is_only else own
        yield name, [export.sql.among(export.sql.text(column), [value])]


def rows_of(
    export: Export, key: str, day: str, amounts: Sequence[Amount], details: Mapping[str, Detail], where: Sequence[str]
) -> tuple[str, dict[str, Column]]:
    """Amounts that stand side by side, one column to a company or a department, become rows."""
    sql, part = export.sql, _member_part(export, amounts, details)
    selects = []
    for amount in amounts:
        columns = {KEY: key, DATE: day, AMOUNT: amount.sql} | {name: detail.sql for name, detail in details.items()}
        if part:
            is_blank = "unspecified" in export.vocabulary.words.exactly(amount.member or "")
            columns[part] = sql.as_text(sql.constant(None if is_blank else amount.member))
        selects.append(sql.query(columns, export.source, [*export.counted, *where]))
    described = {name: detail.column for name, detail in details.items()}
    return union(selects), described | ({part: Column(name=part, type=ColumnType.TEXT)} if part else {})


def totals_of(sql: BooksSql, rows: str, details: Mapping[str, Column], *, monthly: bool) -> dict[ExtractKey, Decimal]:
    day = sql.name(DATE)
    groups = {name: sql.name(name) for name in (KEY, ENTITY, CURRENCY) if name == KEY or name in details}
    columns = groups | {"moment": sql.month(day) if monthly else day, "total": f"SUM({sql.name(AMOUNT)})"}
    totals = {}
    for *members, moment, total in sql.select(
        sql.query(columns, f"({rows}) AS r", [f"{day} IS NOT NULL"], len(groups) + 1)
    ):
        cell = dict(zip(groups, members, strict=True))
        when = month_end(month_start(int(moment))) if monthly else as_date(moment)
        if total is not None:
            totals[ExtractKey(cell[KEY], cell.get(ENTITY), cell.get(CURRENCY), when)] = money(total)
    return totals


def as_date(value: date | str) -> date:
    return date.fromisoformat(str(value)[:10])


def _plays(export: Export, part: str, column: Column) -> bool:
    """Beside amounts in a foreign currency, the currency column is theirs, and the other amounts are converted."""
    if part != CURRENCY:
        return True
    has_foreign = any("foreign" in export.vocabulary.amounts.all(other.name) for other in export.columns)
    is_headed = any(export.vocabulary.currencies.best(other.name) for other in export.columns)
    return not has_foreign and not is_headed


def _parties(export: Export, found: Sequence[Column]) -> list[Column]:
    """A column of customers beside one of suppliers, or else the likeliest."""
    customer, supplier = (export.find(part, TEXT) for part in ("customer", "supplier"))
    return [customer, supplier] if customer and supplier and customer in found[:1] else list(found[:1])


def _member_part(export: Export, amounts: Sequence[Amount], details: Mapping[str, Detail]) -> str | None:
    members = [amount.member for amount in amounts if amount.member]
    if not members:
        return None
    words = export.vocabulary.words
    are_companies = any("company" in words.exactly(words_of(member)[-1]) for member in members if words_of(member))
    is_group = any(set(words_of(column.name)) & {"group", "consolidated"} for column in export.columns)
    is_entities = are_companies or is_group or "by_entity" in export.reports
    return ENTITY if is_entities and ENTITY not in details else "department"
