"""The cash flow statement, by the indirect method: from profit, and from two balance sheets."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from decimal import Decimal

from milliner.books.model import LEDGER, Account
from milliner.evidence.artifacts import Grid
from milliner.evidence.statements.balance_sheet import balances_at, closing_day, earlier_period, unit_of
from milliner.evidence.statements.columns import DebitsByColumn, columns_of
from milliner.evidence.statements.layout import Baseline, StatementLayout
from milliner.evidence.statements.queries import GRAINS, NoStatement, StatementQueries, period_text, refused
from milliner.notes import basis
from milliner.semantic.calendars import DAY, Period
from milliner.semantic.compiler import refusals

_OPERATING = {
    "profit": "Net profit",
    "depreciation": "Depreciation and amortisation",
    "receivables": "Change in receivables",
    "inventory": "Change in inventory",
    "other_assets": "Change in other current assets",
    "payables": "Change in payables",
    "other_liabilities": "Change in other current liabilities",
}
_SECTIONS: Mapping[str, Mapping[str, str]] = {
    "operating": _OPERATING,
    "investing": {"fixed_assets": "Fixed assets bought, less those sold"},
    "financing": {"debt": "Borrowing, less repayments", "equity": "Capital, dividends and other changes in equity"},
}
_METHOD = "Cash flows are worked out from profit and the change in each balance. An amount that took cash is negative."
_HALF_A_CENT = Decimal("0.005")


def cash_flow(queries: StatementQueries) -> Grid:
    request, period = queries.request, queries.period()
    assert period is not None
    period = _between_balances(queries, period)
    baselines = []
    current = _flows_by(queries, period)
    for compare in dict.fromkeys(request.compare) if request.by not in GRAINS else ():
        try:
            earlier = earlier_period(queries, period, compare)
            baselines.append((Baseline(compare, earlier.label, {}), _flows_by(queries, earlier)))
        except NoStatement as error:
            queries.left_out(compare, error.refusal)
    layout = StatementLayout(queries, columns_of(period.label, current, baselines))
    _lay_out(layout)
    queries.remarks.append(basis("cash-flow-method", _METHOD))
    return layout.grid(f"Cash flow for {period.label}", period, unit_of(queries))


def _between_balances(queries: StatementQueries, period: Period) -> Period:
    """A period that starts before the books do starts with their first balances."""
    first, last = queries.books.balance_dates[0], closing_day(queries, period)
    start = first + DAY if period.start <= first < last else period.start
    if start > last:
        raise refused(f"The books end before {period.label}.")
    return queries.calendar.span(start, last + DAY)


def _flows_by(queries: StatementQueries, period: Period) -> DebitsByColumn:
    by, calendar = queries.request.by, queries.calendar
    if by not in GRAINS:
        return _flows(queries, period, by)
    parts = calendar.periods_between(period.start, period.last, by)  # type: ignore[arg-type]
    clipped = [calendar.span(max(part.start, period.start), min(part.end, period.end)) for part in parts]
    return DebitsByColumn(
        {part.label: _flows(queries, part, None).whole or {} for part in clipped}, _flows(queries, period, None).whole
    )


def _flows(queries: StatementQueries, period: Period, by: str | None) -> DebitsByColumn:
    opening, closing = (DebitsByColumn.of(balances_at(queries, day, by)) for day in (period.start - DAY, period.last))
    dimensions = (queries.field(LEDGER, "account"), *filter(None, [by]))
    profit = DebitsByColumn.of(
        queries.run(metrics=(queries.books.metrics["profit"],), dimensions=dimensions, period=period_text(period)), -1
    )
    if closing.whole is None or opening.whole is None or profit.whole is None:
        raise refused("The books are in several currencies, with no rates. Ask for one entity.", refusals.CURRENCIES)
    accounts = {account.name: account for account in queries.books.accounts}
    queries.require_placed(
        name
        for name in (*opening.whole, *closing.whole, *profit.whole)
        if name in accounts and _matters(accounts[name], queries)
    )
    members = {
        member: _of(accounts, *(split.members.get(member, {}) for split in (opening, closing, profit)))
        for member in closing.members
    }
    return DebitsByColumn(members, _of(accounts, opening.whole, closing.whole, profit.whole))


def _matters(account: Account, queries: StatementQueries) -> bool:
    """Which line of the profit and loss account something is on makes no difference to cash."""
    return any(queries.books.lines[line].statement == "balance" for line in (account.line, *account.rivals))


def _of(
    accounts: Mapping[str, Account],
    opening: Mapping[str, Decimal],
    closing: Mapping[str, Decimal],
    profit: Mapping[str, Decimal],
) -> dict[str, Decimal]:
    flows: dict[str, Decimal] = defaultdict(Decimal)
    for item, flow in _parts(accounts, opening, closing, profit):
        flows[item] += flow
    explained = sum(flows[item] for items in _SECTIONS.values() for item in items)
    gap = flows["closing_cash"] - flows["opening_cash"] - explained
    flows["unexplained"] = gap if abs(gap) > _HALF_A_CENT else Decimal()
    return flows


def _parts(
    accounts: Mapping[str, Account],
    opening: Mapping[str, Decimal],
    closing: Mapping[str, Decimal],
    profit: Mapping[str, Decimal],
) -> Iterator[tuple[str, Decimal]]:
    """Profit is already in the change in equity, and depreciation in the change in fixed assets."""
    for name, net in profit.items():
        yield from (("profit", -net), ("equity", net))
        yield from (("depreciation", net), ("fixed_assets", -net)) if "depreciation" in accounts[name].tags else ()
    for balances, sign, cash in ((opening, 1, "opening_cash"), (closing, -1, "closing_cash")):
        for name, net in balances.items():
            line, tags = (accounts[name].line, accounts[name].tags) if name in accounts else ("equity", ())
            is_debt = line == "long_term_liabilities" or (line == "other_liabilities" and "debt" in tags)
            yield (cash, net) if line == "cash" else ("debt" if is_debt else line, sign * net)


def _lay_out(layout: StatementLayout) -> None:
    totals: list[tuple[int | None, int]] = []
    for section, items in _SECTIONS.items():
        shown = {item: label for item, label in items.items() if layout.has(item) or item == "profit"}
        if shown:
            layout.heading(f"{section.capitalize()} activities")
            rows = [(layout.item(label, {item: 1}, 1, key=item, polarity="up"), 1) for item, label in shown.items()]
            totals.append((layout.total(f"Net cash from {section} activities", rows, section, polarity="up"), 1))
    if layout.has("unexplained"):
        totals.append(
            (layout.item("Not explained, as the books do not balance", {"unexplained": 1}, key="unexplained"), 1)
        )
    change = layout.total("Net change in cash", totals, "cash_movement", kind="result", polarity="up")
    opening = layout.item("Cash at the start", {"opening_cash": 1}, key="opening_cash", polarity="up")
    layout.total("Cash at the end", [(change, 1), (opening, 1)], "closing_cash", kind="result", polarity="up")
