"""Works out which side each amount is on, where a table has one column of them, and tests that by adding up."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from itertools import combinations
from typing import Literal

from milliner.books.chart import ChartOfAccounts
from milliner.books.extracts import Extract
from milliner.books.sql import total
from milliner.books.vocabulary import BooksVocabulary

CENT = Decimal("0.005")
_MOST_TURNED = 12
_OWN_SIGN = ("other_operating_income", "other_income", "other_expenses", "tax")

Factors = Mapping[str, int]
"""For each account's key, what turns its amounts into net debits."""


@dataclass(frozen=True)
class Signs:
    factors: Factors
    positive: Literal["debit", "credit", "both"]
    is_proven: bool
    """They do not depend on how the accounts were classified, so they are evidence of that."""


def signs_of(extract: Extract, chart: ChartOfAccounts, vocabulary: BooksVocabulary) -> Signs:
    sums: dict[str, Decimal] = {account.key: Decimal() for account in extract.accounts}
    for cell, amount in extract.totals.items():
        sums[cell.key] += amount
    lines = {key: chart.of(extract, key).line for key in sums}
    sure = {key: line for key, line in lines.items() if not chart.of(extract, key).rivals}
    positive = extract.mapping.positive or _positive(extract, sums, sure, vocabulary)
    if positive != "both":
        return Signs(dict.fromkeys(sums, 1 if positive == "debit" else -1), positive, is_proven=True)
    factors = {key: vocabulary.sign(line) for key, line in lines.items()}
    if extract.shape == "statement":
        factors = _as_printed(factors, sums, lines, vocabulary)
    is_tied = True
    for keys, target in _sums_to_meet(extract, lines, vocabulary):
        turned = _turned(
            factors, {key: sums[key] for key in keys}, target, _turnable(extract, chart, keys), _rounding(extract)
        )
        is_tied &= turned is not None
        factors |= {key: -factors[key] for key in turned or ()}
    return Signs(factors, "both", is_proven=is_tied and any(_sums_to_meet(extract, lines, vocabulary)))


def _positive(
    extract: Extract, sums: Mapping[str, Decimal], lines: Mapping[str, str], vocabulary: BooksVocabulary
) -> Literal["debit", "credit", "both"]:
    def sign_of(*wanted: str) -> Decimal:
        """Closing entries bring a year to nothing, so months are counted by their sign, and not added."""
        months: dict[date, Decimal] = defaultdict(Decimal)
        for cell, amount in extract.totals.items():
            months[cell.day] += amount if lines.get(cell.key) in wanted else 0
        return Decimal(sum(amount.compare(0) for amount in months.values())) or sum(months.values(), Decimal())

    revenue, costs = sign_of("revenue"), sign_of("cogs", "operating_expenses")
    has_balances = not all(map(vocabulary.is_profit, lines.values()))
    nets_to_nothing = any(sums.values()) and abs(total(sums.values())) <= CENT and extract.shape != "statement"
    if extract.shape == "statement" and has_balances:
        return "both"
    if revenue < 0 <= costs or (nets_to_nothing and not revenue and (costs or sign_of("cash", "receivables")) > 0):
        return "debit"
    is_credit = costs < 0 <= revenue or (nets_to_nothing and costs <= 0)
    return "credit" if is_credit and not extract.results else "both"


def _as_printed(
    factors: Factors, sums: Mapping[str, Decimal], lines: Mapping[str, str], vocabulary: BooksVocabulary
) -> dict[str, int]:
    """A statement may put its costs, or its creditors, in brackets."""

    def is_negative(*wanted: str) -> bool:
        return sum((sums[key] for key in sums if lines[key] in wanted), Decimal()) < 0

    costs, debts = ("cogs", "operating_expenses"), ("payables", "other_liabilities", "long_term_liabilities")
    turned = {line for group in (costs, debts) if is_negative(*group) for line in group}
    turned |= {line for line in ("other_expenses", "tax") if is_negative(line)}
    return {key: -factor if lines[key] in turned else factor for key, factor in factors.items()}


def _sums_to_meet(
    extract: Extract, lines: Mapping[str, str], vocabulary: BooksVocabulary
) -> Iterator[tuple[list[str], Decimal]]:
    """Sets of accounts, with the net debit that each must come to."""
    profit = [key for key, line in lines.items() if vocabulary.is_profit(line)]
    balance = [key for key in lines if key not in profit]
    if extract.shape != "statement":
        yield from [(list(lines), Decimal())] if balance else []
        return
    if profit and extract.results:
        yield profit, -sum(extract.results.values(), Decimal())
    if any(lines[key] == "equity" for key in balance):
        yield balance, Decimal()


def _turnable(extract: Extract, chart: ChartOfAccounts, keys: Sequence[str]) -> list[list[str]]:
    """What might be written with the other sign: an account in doubt, a deduction, or a minor line as a whole."""
    accounts = {key: chart.of(extract, key) for key in keys}
    doubtful = [[key] for key, account in accounts.items() if account.rivals]
    if extract.shape != "statement":
        return doubtful
    lines = [
        [key for key, account in accounts.items() if account.line == line]
        for line in (*_OWN_SIGN, "equity", "long_term_liabilities")
    ]
    deductions = [[key] for key, one in accounts.items() if "contra" in one.tags or one.name.lower().startswith("less")]
    return [*filter(None, lines), *doubtful, *deductions]


def _turned(
    factors: Factors, sums: Mapping[str, Decimal], target: Decimal, groups: Sequence[Sequence[str]], rounding: Decimal
) -> set[str] | None:
    """The fewest groups whose change of sign makes the sum come right. None if no choice does."""

    def signed(keys: Sequence[str]) -> Decimal:
        return sum((factors[key] * sums[key] for key in keys), Decimal())

    gap = signed(list(sums)) - target
    groups = [group for group in groups if signed(group)][:_MOST_TURNED]
    for size in range(len(groups) + 1):
        for chosen in combinations(groups, size):
            keys = {key for group in chosen for key in group}
            if abs(gap - 2 * signed(list(keys))) <= rounding:
                return keys
    return None


def _rounding(extract: Extract) -> Decimal:
    return rounding_of(list(extract.totals.values())) if extract.shape == "statement" else CENT


def rounding_of(amounts: Sequence[Decimal]) -> Decimal:
    """How far a sum of these may be out because each was rounded to whole units, or to thousands."""
    unit = next((unit for unit in (1000, 1) if all(amount % unit == 0 for amount in amounts)), 0)
    return max(CENT, min(unit * Decimal(len(amounts)).sqrt(), sum(map(abs, amounts), Decimal()) / 5000))
