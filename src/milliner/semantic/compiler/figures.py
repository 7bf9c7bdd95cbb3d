"""From a metric's name or a formula to arithmetic on measures."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import cast

from milliner.notes import basis
from milliner.semantic.catalog import Entity, Metric, Role, Unit
from milliner.semantic.compiler import units
from milliner.semantic.compiler.context import QueryContext
from milliner.semantic.compiler.names import FORMULA_SIGNS, constant, unknown
from milliner.semantic.compiler.refusals import ASK, JOINS, MISSING, NAMES, RATIOS, QueryRefused, Reword
from milliner.semantic.compiler.terms import (
    DATES,
    NUMBERS,
    Aggregate,
    Attribute,
    ColumnTerm,
    MetricExpression,
    Operation,
    Term,
    Timing,
)
from milliner.semantic.formulas import (
    Formula,
    FunctionCall,
    Name,
    NumberLiteral,
    is_arithmetic,
    names_in,
    parse_formula,
)

MAX_DEPTH = 12
MAX_MEASURES = 200
MAX_WINDOW_DAYS = 3660


class NoPlan(QueryRefused):
    """The scenario has nothing for the metric."""


@dataclass(frozen=True)
class Binder:
    context: QueryContext
    nearby: Sequence[str] = ()
    """The query's other names, which settle a column that several tables have."""
    scenario: str | None = None
    within: tuple[Metric, ...] = ()
    """The catalog's metrics being expanded, outermost first."""

    def figure(self, text: str) -> MetricExpression:
        is_name = not FORMULA_SIGNS.search(text) or self.context.names.metric(text)
        return replace(self._bind(Name(text) if is_name else parse_formula(text)), name=text)

    def _bind(self, formula: Formula) -> MetricExpression:
        if isinstance(formula, Name):
            return self._named(formula.text)
        if isinstance(formula, NumberLiteral):
            return MetricExpression(
                str(formula), str(formula), constant(formula, allowed=bool(self.within)).term, units.RATIO
            )
        if is_arithmetic(formula) or formula.function == "abs":
            return self._arithmetic(formula)
        if formula.function == "cumulative":
            return self._cumulative(formula)
        if formula.function in ("numerator", "denominator"):
            return self._part(formula)
        if formula.function == "days":
            raise QueryRefused(NAMES, f'"{formula}" has a value for each row. Ask for avg({formula}), or list it.')
        return self._aggregate(formula)

    def _named(self, name: str) -> MetricExpression:
        names = self.context.names
        if metric := names.metric(name):
            return self._metric(metric)
        if names.table(name):
            return self._bind(FunctionCall("count", (Name(name),)))
        if fields := [meaning.field for meaning in names.meanings(name) if meaning.field]:
            functions = ("sum", "avg", "max", "min") if fields[0].role is Role.MEASURE else ("distinct", "count")
            options = [f"{function}({name})" for function in functions]
            raise Reword(ASK, f'"{name}" is a field, not a metric. Say how to combine its rows.', name, options)
        raise unknown("metric", name, list(self.context.catalog.metrics))

    def _metric(self, metric: Metric) -> MetricExpression:
        if metric in self.within or len(self.within) > MAX_DEPTH:
            raise QueryRefused(
                NAMES, f'The metric "{metric.name}" is defined by itself, or too deeply. Mend the catalog.'
            )
        if self.scenario and (plan := self._plan_for(metric)):
            return replace(self, scenario=None)._metric(plan)
        inner = replace(self, within=(*self.within, metric))._bind(parse_formula(metric.formula))
        if metric.assumption:
            self.context.disclose(basis("definition", metric.assumption, metric=metric.name))
        filtered = inner.with_measures(lambda measure: replace(measure, filters=measure.filters + metric.filters))
        unit = inner.unit if metric.unit == Unit() else metric.unit
        return replace(filtered, name=metric.name, label=metric.label, unit=unit, polarity=metric.polarity)

    def _plan_for(self, metric: Metric) -> Metric | None:
        plans = (m for m in self.context.catalog.metrics.values() if m.scenario == self.scenario)
        return next((plan for plan in plans if plan.plans == metric.name), None)

    def _arithmetic(self, formula: FunctionCall) -> MetricExpression:
        operator, operands = formula.function, [self._bind(argument) for argument in formula.arguments]
        labels, kinds = [operand.label for operand in operands], [operand.unit for operand in operands]
        if units.DATE in kinds:
            raise QueryRefused(
                NAMES, f'"{formula}" does arithmetic on dates. Use days(later, earlier) in an aggregate.'
            )
        if sum(len(operand.measures) for operand in operands) > MAX_MEASURES:
            raise QueryRefused(NAMES, f"A metric may be made of at most {MAX_MEASURES} aggregates. Simplify it.")
        units.check_alike("*" if self.within else operator, kinds, labels)
        is_points = operator == "-" and kinds == [units.RATIO, units.RATIO]
        return MetricExpression(
            name=str(formula),
            label=units.label_of(operator, labels),
            term=Operation(operator, tuple(operand.term for operand in operands)),
            unit=Unit(kind="points") if is_points else units.unit_of(operator, kinds),
            polarity=units.polarity_of(operator, [operand.polarity for operand in operands]),
            parts=tuple(operands) if operator == "/" else (),
        )

    def _cumulative(self, formula: FunctionCall) -> MetricExpression:
        inner, days = self._bind(formula.arguments[0]), _window(formula)
        if any(measure.timing for measure in inner.measures):
            raise QueryRefused(ASK, f"{inner.label} is already a balance, so it cannot be accumulated over time.")
        if any(measure.function == "median" for measure in inner.measures):
            raise QueryRefused(ASK, f"{inner.label} is a median, which cannot be accumulated. Ask for it by period.")
        running = inner.with_measures(lambda measure: replace(measure, timing="cumulative", window=days))
        label = f"{inner.label} over {days} days" if days else units.label_of("cumulative", [inner.label])
        return replace(running, name=str(formula), label=label)

    def _part(self, formula: FunctionCall) -> MetricExpression:
        ratio = self._bind(formula.arguments[0])
        if not ratio.parts:
            raise QueryRefused(RATIOS, f"{ratio.label} is not a ratio, so it has no {formula.function}.")
        return replace(ratio.parts[0 if formula.function == "numerator" else 1], name=str(formula))

    def _aggregate(self, formula: FunctionCall) -> MetricExpression:
        function, subject = formula.function, formula.arguments[0]
        names = self.context.names
        if function == "sum" and isinstance(subject, Name) and not names.meanings(subject.text):
            return self._named(subject.text)
        if self.scenario:
            label = units.inline(self.within[0].label) if self.within else formula
            raise NoPlan(MISSING, f"There is no {self.scenario} for {label}.")
        if function == "count" and isinstance(subject, Name) and (entity := self._counted_table(subject.text)):
            rows = Aggregate("count", entity.name, unit=units.COUNT)
            return MetricExpression(str(formula), units.label_of("count", [entity.label]), rows, units.COUNT)
        root = self._root(formula)
        attribute = names.row_formula(subject, root, trusted=bool(self.within))
        self._check(formula, attribute, root)
        return self._measured(formula, attribute, root)

    def _counted_table(self, name: str) -> Entity | None:
        is_field = any(meaning.field for meaning in self.context.names.meanings(name))
        return self.context.names.table(name) if name in self.context.catalog.entities or not is_field else None

    def _root(self, formula: FunctionCall) -> str:
        names, mentioned = self.context.names, names_in(formula.arguments[0])
        if len(formula.arguments) > 1:
            return self.context.entity(str(formula.arguments[1])).name
        if not mentioned:
            raise QueryRefused(NAMES, f'"{formula}" names no field. To count rows, use count(table).')
        owners = list(dict.fromkeys(meaning.table for name in mentioned for meaning in names.meanings(name)))
        declared = [table for table in owners if self.within and table in self.within[-1].tables]
        roots = names.roots(mentioned, declared) or names.roots(mentioned, owners)
        if not roots:
            raise QueryRefused(JOINS, f'No one table has all that "{formula}" needs. Aggregate each table apart.')
        return names.choose_root(roots, mentioned, self.nearby)

    def _check(self, formula: FunctionCall, attribute: Attribute, root: str) -> None:
        function = formula.function
        if function in ("count", "distinct") or (function in ("min", "max") and attribute.type in DATES):
            return
        if attribute.type not in NUMBERS:
            raise QueryRefused(NAMES, f'"{formula}" needs numbers, which {attribute.label} does not hold.')
        if function in ("sum", "closing", "opening") and not _belongs_to(attribute.term, root):
            raise QueryRefused(
                JOINS, f'"{formula}" would repeat an amount for each row of {root}. Sum each table apart.'
            )
        if self.within or attribute.unit.kind != "ratio":
            return
        if function == "sum":
            raise QueryRefused(
                RATIOS, f"{attribute.label} is a ratio, so it cannot be summed. Divide its parts instead."
            )
        if function == "avg":
            self.context.disclose(
                basis("average-method", f"The average {units.inline(attribute.label)} gives every row the same weight.")
            )

    def _measured(self, formula: FunctionCall, attribute: Attribute, root: str) -> MetricExpression:
        function, subject = formula.function, formula.arguments[0]
        usual = self._usual_metric(attribute)
        if function == "sum" and usual and not usual.filters and not usual.formula.startswith("sum"):
            function = usual.formula.partition("(")[0]
        if function == "avg":
            count = self._measured(FunctionCall("count", (subject,)), attribute, root)
            total = MetricExpression(
                f"sum({subject})", attribute.label, _measure("sum", attribute, root), attribute.unit
            )
            term: Term = Operation("/", (total.term, count.term))
            unit, parts = units.NUMBER if attribute.unit == units.COUNT else attribute.unit, [total, count]
        else:
            measure = _measure(function, attribute, root)
            term, unit, parts = measure, measure.unit, []
        polarity = (
            usual.polarity if usual and not usual.filters and function not in ("count", "distinct") else "neutral"
        )
        return MetricExpression(str(formula), _label(function, attribute), term, unit, polarity, tuple(parts))

    def _usual_metric(self, attribute: Attribute) -> Metric | None:
        """The catalog's own total of a field, which knows its polarity and whether it is a balance."""
        if len(attribute.columns) > 1 or self.within:
            return None
        totals = tuple(f"{function}({attribute.columns[0].field.name}" for function in ("sum", "closing", "opening"))
        metrics = (m for m in self.context.catalog.metrics.values() if m.formula.startswith(totals))
        return next(
            (m for m in metrics if names_in(parse_formula(m.formula)) == [attribute.columns[0].field.name]), None
        )


def _measure(function: str, attribute: Attribute, root: str) -> Aggregate:
    if function in ("count", "distinct"):
        return Aggregate(function, root, attribute.key or attribute.term, units.COUNT)
    if function in ("closing", "opening"):
        return Aggregate("sum", root, attribute.term, attribute.unit, timing=cast(Timing, function))
    return Aggregate(function, root, attribute.term, attribute.unit)


def _label(function: str, attribute: Attribute) -> str:
    if attribute.type in DATES:
        function = {"min": "earliest", "max": "latest"}.get(function, function)
    is_values = function in ("count", "distinct") and not attribute.label.endswith("s")
    return units.label_of(function, [f"{attribute.label} values" if is_values else attribute.label])


def _belongs_to(term: Term, root: str) -> bool:
    """Rule: joins-never-multiply. Every added part has a factor from the rows being summed, not from a lookup."""
    if not isinstance(term, Operation):
        return isinstance(term, ColumnTerm) and term.field.table == root
    if term.operator in ("+", "-"):
        return all(isinstance(operand, NumberLiteral) or _belongs_to(operand, root) for operand in term.operands)
    return any(_belongs_to(operand, root) for operand in term.operands)


def _window(formula: FunctionCall) -> int | None:
    match formula.arguments:
        case (_,):
            return None
        case (_, NumberLiteral(value=days)) if days == int(days) and 0 < days <= MAX_WINDOW_DAYS:
            return int(days)
    raise QueryRefused(NAMES, f'The window in "{formula}" must be a whole number of days, up to {MAX_WINDOW_DAYS}.')
