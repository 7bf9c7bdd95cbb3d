"""The price, volume, mix and unit-cost bridge. Each step changes one thing, and is what the metric then moves by."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from milliner.evidence.artifacts import Bridge, Grid, Line, Lineage, Standing
from milliner.evidence.bridges.comparisons import Comparison, settled, to_decimal
from milliner.evidence.bridges.splits import added, parts_of, standing_of, totals_of
from milliner.evidence.formats import inline
from milliner.semantic.catalog import Catalog
from milliner.semantic.engine import Engine
from milliner.semantic.formulas import names_in, parse_formula
from milliner.semantic.results import Amount, Heading, Refusal, Result

CAUSE = Heading(name="cause", label="Cause")
LEAST_CONTINUING = Fraction(1, 2)
"""If less of the quantity than this is in items that both sides have, there are too few prices to compare."""
FORMULA = (
    "From the baseline, one thing changes at a time, by {item}: lost items leave; the total quantity changes "
    "(volume); each item takes its own quantity (mix), its own price and its own unit cost; new items join."
)


class Trade(NamedTuple):
    quantity: Fraction = Fraction(0)
    revenue: Fraction = Fraction(0)
    cogs: Fraction = Fraction(0)

    def times(self, factor: Fraction) -> "Trade":
        return Trade(*(part * factor for part in self))


class Item(NamedTuple):
    before: Trade
    after: Trade
    standing: Standing

    @property
    def is_priced(self) -> bool:
        return self.before.quantity > 0 and self.after.quantity > 0


class Recipe(NamedTuple):
    needs: tuple[str, ...]
    figure: Callable[[Trade], Fraction]


RECIPES = {
    "revenue": Recipe(("quantity", "revenue"), lambda trade: trade.revenue),
    "cogs": Recipe(("quantity", "cogs"), lambda trade: trade.cogs),
    "gross_profit": Recipe(Trade._fields, lambda trade: trade.revenue - trade.cogs),
    "gross_margin": Recipe(Trade._fields, lambda trade: 1 - trade.cogs / trade.revenue),
}


def cause_bridge(engine: Engine, comparison: Comparison, otherwise: Heading | None) -> Grid | None:
    """Prices are by product or, if the catalog knows of none, by `otherwise`."""
    metric = engine.catalog.metrics.get(comparison.metric.metric)
    recipe = RECIPES.get(metric.concept or "") if metric else None
    if metric is None or recipe is None:
        return None
    parts = [part for need in recipe.needs if (part := engine.catalog.concept(need))]
    if len(parts) < len(recipe.needs) or any(not set(part.tables) & set(metric.tables) for part in parts):
        return None
    by = _product(engine.catalog) or otherwise
    query = comparison.asking([part.name for part in parts], *([by.name] if by else []))
    result = engine.run(query)
    if isinstance(result, Refusal) or totals_of(result) is None:
        return None
    item = inline(by.label) if by else "item"
    if not (effects := _effects(comparison, recipe, _states(_items(result, recipe.needs), item))):
        return None
    lineage = Lineage(query=query, sql=result.sql, formula=FORMULA.format(item=item), origins=result.origins)
    gaps = (*result.gaps, _caveat(recipe, by))
    return comparison.bridged(Bridge(by="cause"), CAUSE, _lines(comparison, effects), lineage, gaps)


def _product(catalog: Catalog) -> Heading | None:
    """The table or field that the catalog counts products by."""
    products = catalog.concept("products")
    return Heading(name=names_in(parse_formula(products.formula))[0], label="Product") if products else None


def _items(result: Result, concepts: Sequence[str]) -> list[Item]:
    def trade(amounts: Sequence[Amount]) -> Trade:
        return Trade(**dict(zip(concepts, parts_of(amounts), strict=True)))

    return [Item(trade(row.baseline), trade(row.values), standing_of(row)) for row in result.rows]


def _states(items: Sequence[Item], noun: str) -> dict[str, Trade]:
    """The whole business after each step, or nothing if too little of it can be compared."""
    priced = [item for item in items if item.is_priced]
    before, after = _total([item.before for item in priced]), _total([item.after for item in priced])
    moved = sum(abs(item.before.quantity) + abs(item.after.quantity) for item in items)
    if not priced or before.quantity + after.quantity < LEAST_CONTINUING * moved:
        return {}
    mixed = _total([item.before.times(item.after.quantity / item.before.quantity) for item in priced])
    unpriced = [item for item in items if item.standing == "continuing" and not item.is_priced]
    held = [item.before for item in unpriced]
    return {
        "Baseline": _total([item.before for item in items]),
        f"Lost {noun} sales": _total([before, *held]),
        "Volume": _total([before.times(after.quantity / before.quantity), *held]),
        "Mix": _total([mixed, *held]),
        "Price": _total([mixed._replace(revenue=after.revenue), *held]),
        "Unit cost": _total([after, *held]),
        "Returns and amounts with no quantity": _total([after, *(item.after for item in unpriced)]),
        f"New {noun} sales": _total([item.after for item in items]),
    }


def _total(trades: Sequence[Trade]) -> Trade:
    return Trade(*added(trades))


def _effects(comparison: Comparison, recipe: Recipe, states: Mapping[str, Trade]) -> dict[str, Fraction]:
    """The steps that moved the metric, provided that they lead from its baseline to its value."""
    try:
        figures = [recipe.figure(trade) for trade in states.values()]
    except ZeroDivisionError:
        return {}
    if not figures or not comparison.is_met_by(figures[0], figures[-1]):
        return {}
    steps = zip(list(states)[1:], pairwise(figures), strict=True)
    return {cause: after - before for cause, (before, after) in steps if to_decimal(after - before)}


def _lines(comparison: Comparison, effects: Mapping[str, Fraction]) -> list[Line]:
    causes = sorted(effects, key=lambda cause: (effects[cause] * comparison.direction < 0, -abs(effects[cause])))
    steps = settled([effects[cause] for cause in causes], comparison.change)
    return [Line(members=(cause,), amounts=(None, None, step)) for cause, step in zip(causes, steps, strict=True)]


def _caveat(recipe: Recipe, by: Heading | None) -> str:
    prices = {"revenue": "Price is an average", "cogs": "Unit cost is an average"}
    subject = prices[recipe.needs[1]] if len(recipe.needs) < len(Trade._fields) else "Price and unit cost are averages"
    if by is None:
        return f"{subject} over all rows, so any change in what was sold shows there."
    return f"{subject} for each {inline(by.label)}, so any shift within one, such as in who bought it, shows there."
