"""A figure's formula with the numbers in, down to the columns that are added up."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from decimal import Decimal

from milliner.evidence.artifacts import Grid, Line, Measure
from milliner.evidence.formats import format_amount, inline
from milliner.evidence.grids import grid_of
from milliner.semantic.catalog import Catalog, Metric
from milliner.semantic.engine import Engine
from milliner.semantic.formulas import Formula, FunctionCall, Identifier, is_arithmetic, names_in, parse_formula
from milliner.semantic.results import Refusal

MOST_METRICS = 12
SIGNS = {"+": "+", "-": "−", "*": "×", "/": "÷"}
AGGREGATES = {
    "sum": "the sum of {}",
    "avg": "the average of {}",
    "min": "the lowest {}",
    "max": "the highest {}",
    "median": "the median of {}",
    "count": "the number of rows of {}",
    "distinct": "the number of different values of {}",
    "closing": "{} at the end of the period",
    "opening": "{} at the start of the period",
}


@dataclass(frozen=True)
class Working:
    label: str
    amount: str
    in_words: str
    """Such as "revenue − COGS"."""
    in_numbers: str | None
    """Such as "$120 − $90". None for a metric that is taken straight from rows."""


def workings(engine: Engine, grid: Grid, row: int | None, column: int) -> list[Working]:
    """The figure's metric first, and then those that it is made of. None unless they give the figure that is stored."""
    measure, query = grid.measures[column], grid.lineage.query
    if query is None or measure.role not in ("value", "baseline") or measure.metric not in engine.catalog.metrics:
        return []
    metrics = list(dict.fromkeys(_with_operands(measure.metric, engine.catalog)))[:MOST_METRICS]
    whole = query.model_copy(update={"metrics": tuple(metrics), "order": (), "limit": None, "having": ()})
    if isinstance(result := engine.run(whole), Refusal):
        return []
    again, members = grid_of(whole, result), grid.line(row).members
    line = next((line for line in again.lines if line.members == members), None) if members else again.total
    cells = _cells(again, line, measure) if line else {}
    if measure.metric not in cells or not _is_same(cells[measure.metric][1], grid.line(row).amounts[column]):
        return []
    texts = {name: text for name, (text, _) in cells.items()}
    return [_working(engine.catalog.metrics[name], texts, engine.catalog) for name in metrics if name in texts]


def _with_operands(name: str, catalog: Catalog) -> Iterator[str]:
    yield name
    for operand in _operands(catalog.metrics[name], catalog):
        yield from _with_operands(operand, catalog)


def _operands(metric: Metric, catalog: Catalog) -> list[str]:
    """Empty unless it is plain arithmetic on other metrics, over the same rows."""
    formula = parse_formula(metric.formula)
    names = names_in(formula)
    is_plain = not metric.filters and _is_plain(formula) and all(name in catalog.metrics for name in names)
    return names if is_plain else []


def _is_plain(formula: Formula) -> bool:
    return not isinstance(formula, FunctionCall) or (is_arithmetic(formula) and all(map(_is_plain, formula.arguments)))


def _cells(grid: Grid, line: Line, like: Measure) -> dict[str, tuple[str, object]]:
    pairs = zip(grid.measures, line.amounts, strict=True)
    return {each.metric: (format_amount(amount, each.unit), amount) for each, amount in pairs if each.role == like.role}


def _is_same(one: object, other: object) -> bool:
    """A sum of floats may differ in its last digits from one scan to the next."""
    if isinstance(one, Decimal) and isinstance(other, Decimal):
        return abs(one - other) <= abs(other) * Decimal("1e-9")
    return one == other


def _working(metric: Metric, texts: dict[str, str], catalog: Catalog) -> Working:
    def label_of(name: str) -> str:
        named = catalog.metrics.get(name) or catalog.fields.get(name)
        return inline(named.label) if named else name

    def number_of(name: str) -> str:
        return f"({texts[name]})" if texts[name].startswith("−") else texts[name]

    formula, operands = parse_formula(metric.formula), _operands(metric, catalog)
    kept = (
        f"{label_of(each.field)} {each.op.replace('_', ' ')} {' or '.join(map(str, each.values))}"
        for each in metric.filters
    )
    where = f", where {' and '.join(map(str.strip, kept))}" if metric.filters else ""
    numbers = _written(formula, number_of) if operands and texts.keys() >= set(operands) else None
    return Working(metric.label, texts[metric.name], _written(formula, label_of) + where, numbers)


def _written(formula: Formula, name_of: Callable[[str], str]) -> str:
    if not isinstance(formula, FunctionCall):
        return name_of(formula.text) if isinstance(formula, Identifier) else str(formula)
    parts = [_written(part, name_of) for part in formula.arguments]
    if not is_arithmetic(formula):
        return AGGREGATES.get(formula.function, f"{formula.function.replace('_', ' ')} of {{}}").format(
            ", ".join(parts)
        )
    for place, part in enumerate(formula.arguments):
        is_a_chain = place == 0 and formula.function in ("+", "-")
        parts[place] = f"({parts[place]})" if is_arithmetic(part) and not is_a_chain else parts[place]
    return f"−{parts[0]}" if formula.function == "negate" else f" {SIGNS[formula.function]} ".join(parts)
