"""What trial balances, printed statements and plans share: each kind of column is an extract, with its own dates."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from datetime import date
from decimal import Decimal

from milliner.books.exports import ACTUAL, NUMBERS, Export
from milliner.books.extracts import CURRENCY, ENTITY, Basis, Extract, ExtractKey, Shape
from milliner.books.readers.account_columns import AccountColumns
from milliner.books.readers.amount_columns import Amount, AmountKind, amounts_of, side_column, with_sides
from milliner.books.readers.codes import named
from milliner.books.readers.report_dates import ReportDates
from milliner.books.readers.rows import details_of, rows_of, scenario_column, scenarios_of, totals_of


def read_figures(
    export: Export, shape: Shape, accounts: AccountColumns, where: Sequence[str] = ()
) -> Iterator[Extract]:
    dates, scenarios, side = ReportDates(replace(export, only=None)), scenario_column(export), side_column(export)
    labels = replace(export, only=None).labels
    kinds: dict[AmountKind, list[Amount]] = defaultdict(list)
    for amount in amounts_of(export, [*accounts.columns, *labels, dates.column]):
        kinds[amount.kind].append(with_sides(export, amount, side) if side and amount.mapping.amount else amount)
    used = [column for amounts in kinds.values() for amount in amounts for column in amount.columns]
    used += [column for column in export.columns if column.type in NUMBERS and column not in labels]
    details = details_of(
        export, [*accounts.columns, *used, dates.column, scenarios, side], (ENTITY, "department", CURRENCY)
    )
    details = named(export, details, ())
    for kind, amounts in kinds.items():
        profit_basis, balance_basis = _bases(export, kind, kinds, shape)
        for scenario, chosen in scenarios_of(export, scenarios):
            rows, described = rows_of(export, accounts.key, dates.day, amounts, details, [*where, *chosen])
            totals = totals_of(export.sql, rows, described, monthly=False)
            totals = totals if _scenario(kind, kinds, scenario) else _without_months_to_come(totals)
            if periods := dates.periods(kind, sorted({cell.day for cell in totals})):
                yield Extract(
                    export=export,
                    shape=shape,
                    rows=rows,
                    details=described,
                    accounts=accounts.accounts,
                    totals=totals,
                    periods=periods,
                    amounts=tuple(column for amount in amounts for column in amount.columns),
                    mapping=amounts[0].mapping.model_copy(update={"account": accounts.columns[0].name}),
                    profit_basis=profit_basis,
                    balance_basis=balance_basis,
                    scenario=_scenario(kind, kinds, scenario),
                )


def _without_months_to_come(totals: dict[ExtractKey, Decimal]) -> dict[ExtractKey, Decimal]:
    """Rule: missing-is-not-zero. A report of a whole year prints noughts for the months that have not happened."""
    last = max((cell.day for cell, amount in totals.items() if amount), default=date.max)
    return {cell: amount for cell, amount in totals.items() if cell.day <= last}


def _scenario(kind: AmountKind, kinds: Collection[AmountKind], of_the_rows: str | None) -> str | None:
    """Beside a column of budget, one that says nothing is the actual one, whatever the report is called."""
    has_plans = any(other.scenario not in (None, ACTUAL) for other in kinds)
    return None if kind.scenario == ACTUAL or (has_plans and not kind.scenario) else kind.scenario or of_the_rows


def _bases(
    export: Export, kind: AmountKind, kinds: Collection[AmountKind], shape: Shape
) -> tuple[Basis | None, Basis | None]:
    """For income and costs, and for the accounts of the balance sheet."""
    if export.mapping.holds:
        return ("to date", "to date") if export.mapping.holds == "balances" else ("movements", "movements")
    if kind.basis in ("year_to_date", "opening"):
        return "to date", "to date"
    is_beside_balances = any(other.basis in ("opening", "year_to_date") for other in kinds) and not kind.dates
    is_own = kind.basis in ("month", "period") or (kind.basis is None and is_beside_balances)
    if shape == "statement":
        return "movements" if is_own else None, "to date"
    return (
        ("movements", "movements") if is_own else (None, "to date" if kind.basis == "closing" or kind.dates else None)
    )
