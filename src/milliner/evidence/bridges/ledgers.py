"""A change in a figure of the books, told as an accountant would: by account and line, then by party and entry."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal

from milliner.books.model import BALANCES, LEDGER
from milliner.evidence.artifacts import Bridge, Grid, Line, Lineage
from milliner.evidence.bridges.comparisons import Comparison, asking, exact_sum
from milliner.evidence.bridges.drivers import DriverSearch, narrowed_to
from milliner.evidence.bridges.findings import rank
from milliner.evidence.bridges.members import REST
from milliner.evidence.bridges.splits import Mover, Split, split_by
from milliner.semantic.catalog import Catalog
from milliner.semantic.engine import Engine
from milliner.semantic.results import Heading, Result

MOST_ACCOUNTS = 4
MOST_DRILLED = 3
MOST_ENTRIES = 3
MATERIAL = Decimal("0.25")
"""Of the change: an account or party that moved it this far is named among its causes."""
SUFFICIENT = Decimal("0.5")
FORMULA = (
    "The baseline is not held by {dimension}, so each effect is a whole amount, and the baseline is one more step."
)


def ledger_dimensions(catalog: Catalog, metric: str) -> list[Heading] | None:
    """None unless it is a metric of the books. An entry's type or number is never a cause, nor is a balance's party."""
    books, found = catalog.books, catalog.metrics.get(metric)
    roles = {books.role_of(table) for table in found.tables} if books and found else set()
    if books is None or roles not in ({LEDGER}, {BALANCES}):
        return None
    table = books.tables[str(roles.pop())]
    names = [f"{table}.account", f"{table}.line", *(name for name in books.splits if name.startswith(f"{table}."))]
    fields = [catalog.fields[name] for name in dict.fromkeys(names) if name in catalog.fields]
    return [Heading(name=field.name, label=field.label, unit=field.unit) for field in fields]


def ledger_bridges(engine: Engine, comparison: Comparison, splits: Sequence[Split | None]) -> list[Grid]:
    """Nothing if the figure is of one account, which is then searched for its cause as any other is."""
    by = {split.dimension.name.partition(".")[2]: split for split in splits if split and len(split.movers) > 1}
    if "account" not in by:
        return []
    accounts = _largest(comparison, by["account"])
    lines = [_largest(comparison, by["line"]).grid()] if "line" in by and not by["line"].is_ratio else []
    is_told = accounts.spread == "concentrated" and not by["account"].is_ratio
    leaders = accounts.best.leaders[:MOST_DRILLED] if is_told else ()
    inner = (
        grid
        for n, one in enumerate(leaders)
        for grid in _inside(engine, comparison, by["account"], one, entries=n == 0)
    )
    return [accounts.grid(), *lines, *inner]


def _largest(comparison: Comparison, split: Split, within: str | None = None) -> DriverSearch:
    """Every account is a thing of its own, so the largest movers are the cause, whatever the others did."""
    change, sign = abs(comparison.change), comparison.direction
    movers = sorted(
        (mover for mover in split.movers if mover.member is not None), key=lambda mover: -sign * mover.effect
    )
    leaders = tuple(mover for mover in movers[:MOST_ACCOUNTS] if sign * mover.effect >= MATERIAL * change > 0)
    [finding] = rank(comparison, [split])
    is_enough = sign * sum(mover.effect for mover in leaders) >= SUFFICIENT * change
    found = replace(finding, leaders=leaders if is_enough else ())
    return DriverSearch(comparison, [found], within)


def _inside(engine: Engine, outer: Comparison, accounts: Split, account: Mover, *, entries: bool) -> Iterator[Grid]:
    table, name = accounts.dimension.name.partition(".")[0], str(account.member)
    fields = [engine.catalog.fields.get(f"{table}.{column}") for column in ("party", "memo")]
    party, memo = (Heading(name=field.name, label=field.label) if field else None for field in fields)
    is_ledger = engine.catalog.books is not None and engine.catalog.books.role_of(table) == LEDGER
    splits = [party] if party and not outer.overall.is_against_plan else []
    inside = narrowed_to(engine, outer, accounts, account, splits) if is_ledger else None
    if inside is None:
        return
    split = split_by(engine, inside, inside.query.metrics, splits[0]) if splits else None
    search = _largest(inside, split, name) if split else None
    if search and search.spread == "concentrated":
        yield search.grid()
    elif party and not splits and (grid := _amounts(engine, inside, party, name)):
        yield grid
    if entries and memo and (grid := _amounts(engine, inside, memo, name)) and _is_one_off(grid, inside):
        yield grid


def _is_one_off(entries: Grid, comparison: Comparison) -> bool:
    """An entry far larger than the change is one that the baseline has too, such as the month's payroll."""
    largest = entries.lines[0].amounts[1]
    return isinstance(largest, Decimal) and abs(largest) <= (1 + SUFFICIENT) * abs(comparison.change)


def _amounts(engine: Engine, comparison: Comparison, dimension: Heading, account: str) -> Grid | None:
    """The largest amounts of the period beside the whole baseline, which has no such parts. None if none stands out."""
    query = asking(comparison.query, comparison.query.metrics, dimension.name).model_copy(update={"compare": None})
    result, sign, against = engine.run(query), comparison.direction, comparison.overall.baseline
    if not isinstance(result, Result) or result.truncated:
        return None
    amounts = [(row.members, row.values[0]) for row in result.rows if row.members[0] is not None]
    named = [(members, amount) for members, amount in amounts if isinstance(amount, Decimal) and sign * amount > 0]
    named = sorted(named, key=lambda pair: -abs(pair[1]))[:MOST_ENTRIES]
    if not named or abs(named[0][1]) < SUFFICIENT * abs(comparison.change):
        return None
    lines = [Line(members=members, amounts=(None, amount, amount)) for members, amount in named]
    if rest := exact_sum([comparison.value, *(-amount for _, amount in named)]):
        lines.append(Line(members=(REST,), amounts=(None, rest, rest), standing="rest"))
    whole = f"The {against}" if comparison.overall.is_against_plan else f"All of {against}"
    lines.append(Line(members=(whole,), amounts=(comparison.baseline, None, -comparison.baseline), standing="rest"))
    formula = FORMULA.format(dimension=dimension.label.lower())
    lineage = Lineage(query=query, sql=result.sql, formula=formula, origins=result.origins)
    return comparison.bridged(Bridge(by="member", within=account), dimension, lines, lineage, ())
