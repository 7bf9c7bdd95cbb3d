"""What an account's figures say of its line."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal

from milliner.books.chart import AccountKey, ChartOfAccounts
from milliner.books.extracts import KEY, Extract
from milliner.books.model import Side
from milliner.books.signs import Signs
from milliner.books.slices import SignedExtract

_MOSTLY = 0.8
_FEWEST_REGULAR = 3


@dataclass(frozen=True)
class Behaviour:
    side: Side | None = None
    is_steady: bool = False
    """Nearly every month is on that side."""
    is_regular: bool = False
    """It is posted to on that side month after month, as income and costs are."""
    is_brought_forward: bool = False
    """It has an opening balance, in books that give none to income or costs."""
    is_invoiced: bool = False
    """Its postings name the customers, or else the invoices, that are in the sales ledger."""


def behaviours_of(extract: Extract, signs: Signs) -> dict[AccountKey, Behaviour]:
    months: dict[str, dict[date, Decimal]] = defaultdict(lambda: defaultdict(Decimal))
    for cell, amount in extract.totals.items() if signs.is_proven else ():
        months[cell.key][cell.day] += amount * signs.factors[cell.key]
    fewest = max(_FEWEST_REGULAR, len(extract.periods) / 2)
    behaviours = {}
    for key, totals in months.items():
        sides = Counter(net > 0 for net in totals.values() if net)
        for is_debit, count in sides.most_common(1):
            is_steady, net = count >= _MOSTLY * sides.total(), sum(totals.values())
            side: Side = "debit" if (is_debit if is_steady or not net else net > 0) else "credit"
            is_regular = is_steady and extract.shape == "postings" and count >= fewest
            behaviours[extract.export.table.name, key] = Behaviour(side, is_steady, is_regular)
    return behaviours


def on_known_sides(plan: SignedExtract, chart: ChartOfAccounts, known: Mapping[AccountKey, Behaviour]) -> SignedExtract:
    """A budget may show a discount as a positive figure among its sales. The actuals show that it is a debit."""
    if not plan.extract.scenario:
        return plan
    sides = {chart.by_key[key]: seen.side for key, seen in known.items() if seen.is_steady}
    nets: dict[str, Decimal] = defaultdict(Decimal)
    for key, _, net in (cell for cells in plan.by_day.values() for cell in cells):
        nets[key] += net
    factors = dict(plan.factors)
    for key, net in nets.items():
        account = plan.accounts[key]
        normal = plan.vocabulary.lines[account.line].normal
        is_opposed = sides.get(account, normal) != normal and (net > 0) == (normal == "debit")
        factors[key] *= -1 if is_opposed else 1
    return replace(plan, factors=factors)


def from_entries(
    known: Mapping[AccountKey, Behaviour], sources: Sequence[SignedExtract], openings: Sequence[SignedExtract]
) -> dict[AccountKey, Behaviour]:
    """What a ledger's entries show of the accounts that are still in doubt. It takes a first chart to read them."""
    found = {key: seen for opening in openings for key, seen in _brought_forward(opening)}
    for source in sources:
        table = source.extract.export.table.name
        for key in _invoiced(source):
            found.setdefault((table, key), replace(known.get((table, key), Behaviour()), is_invoiced=True))
    return found


def _brought_forward(opening: SignedExtract) -> Iterator[tuple[AccountKey, Behaviour]]:
    nets = {cell.key: net for cell, net in opening.extract.totals.items() if net}
    accounts = {key: opening.accounts[key] for key in nets}
    if any(opening.vocabulary.is_profit(one.line) and not one.rivals for one in accounts.values()):
        return
    for key in (key for key, account in accounts.items() if account.rivals):
        seen = Behaviour("debit" if nets[key] > 0 else "credit", is_steady=True, is_brought_forward=True)
        yield (opening.extract.export.table.name, key), seen


def _invoiced(source: SignedExtract) -> list[str]:
    extract, sql = source.extract, source.extract.sql
    keys = [key for key, one in source.accounts.items() if one.rivals and "revenue" in (one.line, *one.rivals)]
    link = next((name for name in ("party", "document") if name in extract.details), None)
    if not keys or link is None:
        return []
    key, shared = sql.name(KEY), sql.name(link)
    owed = sql.among(key, [key for key, one in source.accounts.items() if one.line == "receivables"])
    named = f"SUM(CASE WHEN {shared} IN ({sql.query({link: shared}, extract.source, [owed])}) THEN 1 ELSE 0 END)"
    rows = sql.select(sql.query({KEY: key, "n": "COUNT(*)", "named": named}, extract.source, [sql.among(key, keys)], 1))
    return [key for key, count, invoiced in rows if invoiced >= _MOSTLY * count]
