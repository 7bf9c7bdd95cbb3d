"""The price, volume, mix and unit-cost bridge. Each step changes one thing, and is what the metric then moves by."""

from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

from milliner.evidence.artifacts import Bridge, Grid, Line, Lineage, Standing
from milliner.evidence.bridges.comparisons import Comparison, asking, rounded, settled
from milliner.evidence.bridges.splits import added, parts_of, standing_of, totals_of
from milliner.evidence.formats import inline
from milliner.naming import plural
from milliner.notes import Note, basis
from milliner.semantic.catalog import Catalog
from milliner.semantic.engine import Engine
from milliner.semantic.formulas import names_in, parse_formula
from milliner.semantic.query import Query
from milliner.semantic.results import Amount, Heading, Refusal, Result

CAUSE = Heading(name="cause", label="Cause")
LEAST_PRICED = Decimal("0.5")
"""Of the quantity: with less than this in items that both sides have, there are too few prices to compare."""
MANY_ITEMS = 10
MUCH_TURNOVER = Decimal("0.1")
"""If many items come and many go, each with this much of the quantity, they are only rarely sold."""
UNSPLIT = "Price is not split from volume"
FORMULA = (
    "From the baseline, one thing changes at a time, by {item}: lost items leave; the total quantity changes "
    "(volume); each item takes its own quantity (mix), its own price and its own unit cost; new items join."
)


class Trade(NamedTuple):
    quantity: Decimal = Decimal(0)
    revenue: Decimal = Decimal(0)
    cogs: Decimal = Decimal(0)

    def times(self, factor: Decimal) -> "Trade":
        return Trade(*(part * factor for part in self))


class PricedItem(NamedTuple):
    before: Trade
    after: Trade
    standing: Standing

    @property
    def is_priced(self) -> bool:
        return self.before.quantity > 0 and self.after.quantity > 0

    @property
    def at_old_prices(self) -> Trade:
        return self.before.times(self.after.quantity / self.before.quantity)


class PriceVolumeFormula(NamedTuple):
    needs: tuple[str, ...]
    figure: Callable[[Trade], Decimal]


RECIPES = {
    "revenue": PriceVolumeFormula(("quantity", "revenue"), lambda trade: trade.revenue),
    "cogs": PriceVolumeFormula(("quantity", "cogs"), lambda trade: trade.cogs),
    "gross_profit": PriceVolumeFormula(Trade._fields, lambda trade: trade.revenue - trade.cogs),
    "gross_margin": PriceVolumeFormula(Trade._fields, lambda trade: 1 - trade.cogs / trade.revenue),
}


def cause_queries(engine: Engine, whole: Query, dimensions: Sequence[str]) -> list[Query]:
    """Whatever `cause_bridge` may ask for, so that it can share the scan of the splits."""
    recipe, metrics = _ingredients(engine.catalog, whole.metrics[0])
    product = _product(engine.catalog)
    return [asking(whole, metrics, name) for name in ([product.name] if product else dimensions)] if recipe else []


def cause_bridge(engine: Engine, comparison: Comparison, otherwise: Heading | None) -> Grid | str | None:
    """The bridge; or why not, if the data has quantities. Prices are by product, or failing that by `otherwise`."""
    recipe, metrics = _ingredients(engine.catalog, comparison.metric.metric)
    if recipe is None:
        return None
    by = _product(engine.catalog) or otherwise
    query = asking(comparison.query, metrics, *([by.name] if by else []))
    result = engine.run(query)
    if isinstance(result, Refusal) or totals_of(result) is None:
        return None if comparison.overall.is_against_plan else f"{UNSPLIT}: the quantities do not add up by item."
    items, noun = _items(result, recipe.needs), inline(by.label) if by else "item"
    if not _are_comparable(items):
        return f"{UNSPLIT}: too few {plural(noun)} have a quantity on both sides."
    if not (effects := _effects(comparison, recipe, _states(items, plural(noun)))):
        return None
    lineage = Lineage(query=query, sql=result.sql, formula=FORMULA.format(item=noun), origins=result.origins)
    notes = (*result.notes, _caveat(recipe, by))
    return comparison.bridged(Bridge(by="cause"), CAUSE, _lines(comparison, effects), lineage, notes)


def _ingredients(catalog: Catalog, name: str) -> tuple[PriceVolumeFormula | None, list[str]]:
    """The metric's recipe and the metrics that it needs, if they are all of the same rows."""
    metric = catalog.metrics.get(name)
    if metric is None or metric.concept not in RECIPES:
        return None, []
    recipe = RECIPES[metric.concept]
    parts = [catalog.concept(need) for need in recipe.needs]
    names = [part.name for part in parts if part and set(part.tables) & set(metric.tables)]
    return (recipe, names) if len(names) == len(parts) else (None, [])


def _product(catalog: Catalog) -> Heading | None:
    """The table or field that the catalog counts products by."""
    products = catalog.concept("products")
    return Heading(name=names_in(parse_formula(products.formula))[0], label="Product") if products else None


def _items(result: Result, concepts: Sequence[str]) -> list[PricedItem]:
    def trade(amounts: Sequence[Amount]) -> Trade:
        return Trade(**dict(zip(concepts, parts_of(amounts), strict=True)))

    return [PricedItem(trade(row.baseline), trade(row.values), standing_of(row)) for row in result.rows]


def _are_comparable(items: Sequence[PricedItem]) -> bool:
    new, lost = ([item for item in items if item.standing == kind] for kind in ("new", "lost"))
    whole, priced = _quantity(items), _quantity([item for item in items if item.is_priced])
    is_churning = all(len(kind) >= MANY_ITEMS and 2 * _quantity(kind) > MUCH_TURNOVER * whole for kind in (new, lost))
    return priced > LEAST_PRICED * whole and not is_churning


def _quantity(items: Sequence[PricedItem]) -> Decimal:
    return sum((abs(item.before.quantity) + abs(item.after.quantity) for item in items), Decimal(0))


def _states(items: Sequence[PricedItem], noun: str) -> dict[str, Trade]:
    """The whole business after each step."""
    priced = [item for item in items if item.is_priced]
    before, after = _total([item.before for item in priced]), _total([item.after for item in priced])
    mixed = _total([item.at_old_prices for item in priced])
    unpriced = [item for item in items if item.standing == "continuing" and not item.is_priced]
    held = [item.before for item in unpriced]
    return {
        "Baseline": _total([item.before for item in items]),
        f"Lost {noun}": _total([before, *held]),
        "Volume": _total([before.times(after.quantity / before.quantity), *held]),
        "Mix": _total([mixed, *held]),
        "Price": _total([mixed._replace(revenue=after.revenue), *held]),
        "Unit cost": _total([after, *held]),
        f"{noun.capitalize()} with no net quantity": _total([after, *(item.after for item in unpriced)]),
        f"New {noun}": _total([item.after for item in items]),
    }


def _total(trades: Sequence[Trade]) -> Trade:
    return Trade(*added(trades))


def _effects(comparison: Comparison, recipe: PriceVolumeFormula, states: Mapping[str, Trade]) -> dict[str, Decimal]:
    """The steps that moved the metric, provided that they lead from its baseline to its value."""
    try:
        figures = [recipe.figure(trade) for trade in states.values()]
    except ArithmeticError:
        return {}
    if not comparison.is_met_by(figures[0], figures[-1]):
        return {}
    steps = zip(list(states)[1:], pairwise(figures), strict=True)
    return {cause: after - before for cause, (before, after) in steps if rounded(after - before)}


def _lines(comparison: Comparison, effects: Mapping[str, Decimal]) -> list[Line]:
    causes = sorted(effects, key=lambda cause: (effects[cause] * comparison.direction < 0, -abs(effects[cause])))
    steps = settled([effects[cause] for cause in causes], comparison.change)
    return [Line(members=(cause,), amounts=(None, None, step)) for cause, step in zip(causes, steps, strict=True)]


def _caveat(recipe: PriceVolumeFormula, by: Heading | None) -> Note:
    prices = {"revenue": "Price is an average", "cogs": "Unit cost is an average"}
    subject = prices[recipe.needs[1]] if len(recipe.needs) < len(Trade._fields) else "Price and unit cost are averages"
    if by is None:
        return basis("average-method", f"{subject} over all rows, so any change in what was sold shows there.")
    return basis(
        "average-method",
        f"{subject} for each {inline(by.label)}, so any shift within one, such as in who bought it, shows there.",
    )
