"""Settles accounts whose own names do not, by the accounts that are numbered or listed next to them."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

from milliner.books.chart import MergedAccount
from milliner.books.model import Side
from milliner.books.vocabulary import BooksVocabulary

_COSTS = ("cogs", "operating_expenses")
_ORDER = ("revenue", "cogs", "operating_expenses")
_BROADER = {
    "cash": "other_assets", "receivables": "other_assets", "inventory": "other_assets", "payables": "other_liabilities",
}  # fmt: skip
_FEWEST_IN_ORDER = 6
_MUCH_FURTHER = 2


@dataclass(eq=False)
class Placing:
    account: MergedAccount
    lines: tuple[str, ...]
    """Those that it could be on, the likeliest first."""
    is_stated: bool = False
    """Its type, its heading or a person put it there."""
    is_typed: bool = False
    """It has a type, so the first of its lines will do if its neighbours do not say otherwise."""
    is_written: bool = False
    is_unknown: bool = False
    """Neither a type nor its name says anything, so its lines are only the usual ones."""
    is_unnamed: bool = False
    """Its name says nothing, though its type may."""
    side: Side | None = None
    allowed: tuple[str, ...] = ()

    @property
    def sure(self) -> str | None:
        return _BROADER.get(self.lines[0], self.lines[0]) if len(self.lines) == 1 else None


def settle_by_number(placings: Sequence[Placing], vocabulary: BooksVocabulary) -> None:
    """Accounts whose codes start with the same digit are a block."""
    numbered = [(digits, placing) for placing in placings if (digits := _digits(placing.account.code))]
    width = max((len(digits) for digits, _ in numbered), default=0)
    usual = max(range(width + 1), key=lambda size: sum(len(digits) == size for digits, _ in numbered))
    numbered = sorted(((digits.zfill(usual), placing) for digits, placing in numbered), key=lambda pair: pair[0])
    blocks = [[placing for _, placing in block] for _, block in groupby(numbered, key=lambda pair: pair[0][0])]
    for block in blocks:
        _settle(block, vocabulary, is_numbered=True)
    for before, block in pairwise(blocks):
        follows_revenue = any(placing.sure == "revenue" for placing in before) and not any(p.sure for p in block)
        comes_first = any(p.sure == "operating_expenses" for later in blocks[blocks.index(block) + 1 :] for p in later)
        if follows_revenue and comes_first and all("cogs" in placing.lines for placing in block):
            for placing in block:
                placing.lines = ("cogs",)


def settle_by_order(placings: Sequence[Placing], vocabulary: BooksVocabulary) -> None:
    """A list that keeps each kind of account together is in the order of the chart, and not of the alphabet."""
    tables: dict[str, list[Placing]] = defaultdict(list)
    for placing in placings:
        tables[next(iter(placing.account.listings))].append(placing)
    for listed in tables.values():
        is_printed = any(one.is_printed for placing in listed for one in placing.account.listings.values())
        if _is_in_order(listed, vocabulary, 1 if is_printed else _FEWEST_IN_ORDER):
            _settle(listed, vocabulary, is_numbered=False)


def _is_in_order(listed: Sequence[Placing], vocabulary: BooksVocabulary, fewest: int) -> bool:
    sure = [line for placing in listed if (line := placing.sure) and (line in _ORDER or not vocabulary.is_profit(line))]
    kinds = [kind for kind, _ in groupby(line if line in _ORDER else "balance" for line in sure)]
    ranks = [_ORDER.index(kind) for kind in kinds if kind in _ORDER]
    return len(sure) >= fewest and len(kinds) == len(set(kinds)) and ranks == sorted(ranks)


def _settle(run: Sequence[Placing], vocabulary: BooksVocabulary, *, is_numbered: bool) -> None:
    places = [place for place, placing in enumerate(run) if placing.sure]
    sure = [replace(run[place]) for place in places]
    for place, placing in enumerate(run):
        if placing.is_stated:
            continue
        around = (bisect_left(places, place) - 1, bisect_left(places, place + 1))
        neighbours = [sure[n] if 0 <= n < len(sure) else None for n in around]
        if len(placing.lines) > 1 and is_numbered and (nearer := _of_its_group(placing, *neighbours)):
            neighbours = [nearer, nearer]
        below, above = (one.sure if one else None for one in neighbours)
        if len(placing.lines) > 1:
            may_be_cash = placing.is_unnamed and "cash" in (
                placing.lines if not placing.is_unknown else placing.allowed
            )
            placing.lines = _between(placing, below, above, vocabulary, is_numbered)
            if may_be_cash and "other_assets" in placing.lines:
                placing.lines = _cash_or_not(placing.lines, neighbours, is_numbered)
        elif is_numbered and below and below == above and _is_misnamed(placing, below, vocabulary):
            placing.lines = (below,)


def _of_its_group(placing: Placing, below: Placing | None, above: Placing | None) -> Placing | None:
    """205 belongs with 201 rather than with 270. Sales may leave gaps, and other income comes well after them."""
    own, low, high = (_digits(one.account.code) if one else "" for one in (placing, below, above))
    shared = [
        sum(own[:n] == other[:n] for n in range(1, len(own))) if len(other) == len(own) else 0 for other in (low, high)
    ]
    if shared[0] != shared[1] and max(shared) > 1:
        nearer = below if shared[0] > shared[1] else above
        return nearer if nearer and nearer.sure in placing.lines else None
    ends_sales = below and above and (below.sure, above.sure) == ("revenue", "other_income")
    return below if ends_sales and _MUCH_FURTHER * (int(own) - int(low)) <= int(high) - int(own) else None


def _cash_or_not(lines: tuple[str, ...], neighbours: Sequence[Placing | None], is_numbered: bool) -> tuple[str, ...]:
    """A bank account may be called anything, but it is numbered with the others."""
    are_cash = [one.lines == ("cash",) for one in neighbours if one]
    others = tuple(line for line in lines if line != "cash")
    if len(are_cash) == len(neighbours) and all(are_cash):
        return ("cash",)
    return others if is_numbered and len(are_cash) == len(neighbours) and not any(are_cash) else (*others, "cash")


def _between(
    placing: Placing, below: str | None, above: str | None, vocabulary: BooksVocabulary, is_numbered: bool
) -> tuple[str, ...]:
    near = [line for line in dict.fromkeys((below, above)) if line]
    if not is_numbered and below in _ORDER and above in _ORDER:
        near = list(_ORDER[_ORDER.index(below) : _ORDER.index(above) + 1])
    elif not is_numbered and (below not in _ORDER or above not in _ORDER):
        near += ["revenue"] * (below not in _ORDER) + ["operating_expenses", "cogs"][
            : 1 + (below != "operating_expenses")
        ] * (above not in _ORDER)
    fitting = tuple(line for line in placing.lines if _BROADER.get(line, line) in near)
    if fitting and not placing.is_unknown:
        return fitting
    possible = [line for line in near if line in placing.allowed]
    on_side = [line for line in possible if placing.side in (None, vocabulary.lines[line].normal)]
    is_enclosed = below == above or (is_numbered and len(near) == 1)
    if placing.is_typed or not (placing.is_unknown or is_enclosed):
        return placing.lines
    return tuple(dict.fromkeys(possible if is_enclosed and is_numbered else on_side)) or placing.lines


def _is_misnamed(placing: Placing, line: str, vocabulary: BooksVocabulary) -> bool:
    """Wages among the costs of sales are one of them, and Vehicles among the overheads are their running costs."""
    own = placing.lines[0]
    is_other_statement = vocabulary.is_profit(own) != vocabulary.is_profit(line)
    is_other_cost = own in _COSTS and line in (*_COSTS, "revenue")
    return (
        line in placing.allowed
        and placing.side in (None, vocabulary.lines[line].normal)
        and (is_other_statement or is_other_cost)
    )


def _digits(code: str | None) -> str:
    return next((part for part in (code or "").replace(".", "-").split("-")[:1] if part.isdecimal()), "")
