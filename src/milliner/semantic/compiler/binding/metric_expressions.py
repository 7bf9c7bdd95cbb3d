"""From a metric's name or a formula to arithmetic on measures."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import cast

from milliner.notes import basis
from milliner.semantic.catalog import Entity, Metric, Role, Unit
from milliner.semantic.compiler.binding import condition_text, row_expressions, units, windows
from milliner.semantic.compiler.binding.names import FORMULA_SIGNS, constant, unknown
from milliner.semantic.compiler.binding.terms import (
    DATES,
    NUMBERS,
    Aggregate,
    Attribute,
    ColumnTerm,
    MetricExpression,
    Operation,
    Term,
    Timing,
    leaves,
    windows_in,
)
from milliner.semantic.compiler.context import QueryContext
from milliner.semantic.compiler.refusals import ASK, JOINS, MISSING, NAMES, NO_SQL, RATIOS, QueryRefused, Reword, listed
from milliner.semantic.formulas import (
    DURATIONS,
    OVER_GROUPS,
    OVER_TIME,
    ROW_OPERATORS,
    Formula,
    FunctionCall,
    Identifier,
    NumberLiteral,
    is_arithmetic,
    names_in,
    operators_in,
    parse_formula,
)
from milliner.semantic.query import Computed, column_name
from milliner.sources.tables import ColumnType, Grain

MAX_DEPTH = 12
MAX_MEASURES = 200
SCALES = (100, 1000, 10_000, 100_000, 1_000_000)
TIMES = (7, 12, 24, 30, 52, 60, 90, 360, 365)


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
    grain: Grain | None = None
    is_dated: bool = False
    """The query names the date that it goes by, which outranks a metric's usual one."""
    what_if: bool = False

    def figure(self, text: str) -> MetricExpression:
        is_name = not FORMULA_SIGNS.search(text) or self.context.names.metric(text)
        figure = self.bind(Identifier(text) if is_name else parse_formula(text))
        if not figure.measures:
            raise QueryRefused(NO_SQL, f'"{text}" uses nothing from the data, so it is not a figure.')
        return replace(figure, name=text)

    def bind(self, formula: Formula) -> MetricExpression:
        if isinstance(formula, Identifier):
            return self._named(formula.text)
        if isinstance(formula, NumberLiteral):
            number = constant(formula, allowed=bool(self.within) or self.what_if)
            return MetricExpression(str(formula), str(formula), number.term, units.RATIO)
        function = formula.function
        if is_arithmetic(formula) or function == "abs":
            return self._arithmetic(formula)
        if function == "dated" and self.is_dated:
            return self.bind(formula.arguments[0])
        if function in OVER_TIME:
            grain = None if self.within and function.startswith("moving") else self.grain
            return windows.over_time(self.context, formula, self.bind(formula.arguments[0]), grain)
        if function in OVER_GROUPS:
            return windows.over_groups(self.context, formula, self.bind(formula.arguments[0]))
        if function in ("numerator", "denominator"):
            return self._part(formula)
        return self._aggregate(formula)

    def _named(self, name: str) -> MetricExpression:
        names = self.context.names
        if name in names.computed and not self.within:
            return self._computed(names.computed[name])
        if metric := names.metric(name):
            return self._metric(metric)
        if names.table(name):
            return self.bind(FunctionCall("count", (Identifier(name),)))
        if fields := [meaning.field for meaning in names.meanings(name) if meaning.field]:
            functions = ("sum", "avg", "max", "min") if fields[0].role is Role.MEASURE else ("distinct", "count")
            options = [f"{function}({name})" for function in functions]
            raise Reword(ASK, f'"{name}" is a field, not a metric. Say how to combine its rows.', name, options)
        raise unknown("metric", name, list(self.context.catalog.metrics))

    def _computed(self, computed: Computed) -> MetricExpression:
        if computed.formula is None:
            raise QueryRefused(NAMES, f'"{computed.name}" is a Yes/No field. Give it a formula, such as count(table).')
        nearby = [*self.nearby, *(wanted.field for wanted in computed.filters)]
        inner = replace(
            self, nearby=nearby, what_if=computed.what_if, is_dated=self.is_dated or bool(computed.time)
        ).figure(computed.formula)

        def narrowed(measure: Aggregate) -> Aggregate:
            own = measure.dating
            dating = replace(own, period=own.period or computed.period, time=own.time or computed.time)
            return replace(measure, own_filters=measure.own_filters + computed.filters, dating=dating)

        label = inner.label + condition_text.scope_of(self.context, computed, inner.measures[0].table)
        if computed.label and computed.label.casefold() != label.casefold():
            text = f'"{computed.label}" means {units.with_article(label)}.'
            self.context.disclose(basis("definition", text, metric=computed.name))
        unit = inner.unit
        if computed.percent is not None and inner.parts and unit.kind != "money":
            unit = units.RATIO if computed.percent else units.NUMBER
        named = _called(inner.with_measures(narrowed), computed.name)
        return replace(named, name=computed.name, label=computed.label or label, unit=unit)

    def _metric(self, metric: Metric) -> MetricExpression:
        if metric in self.within or len(self.within) > MAX_DEPTH:
            raise QueryRefused(
                NAMES, f'The metric "{metric.name}" is defined by itself, or too deeply. Mend the catalog.'
            )
        if metric.unavailable:
            raise QueryRefused(MISSING, metric.unavailable)
        if self.scenario and (plan := self._plan_for(metric)):
            return replace(self, scenario=None)._metric(plan)
        inner = replace(self, within=(*self.within, metric)).bind(parse_formula(metric.formula))
        if metric.assumption:
            self.context.disclose(basis("definition", metric.assumption, metric=metric.name))
        filtered = inner.with_measures(lambda measure: replace(measure, filters=measure.filters + metric.filters))
        unit = inner.unit if metric.unit == Unit() and not metric.concept else metric.unit
        return replace(
            _called(filtered, metric.name), name=metric.name, label=metric.label, unit=unit, polarity=metric.polarity
        )

    def _plan_for(self, metric: Metric) -> Metric | None:
        plans = (m for m in self.context.catalog.metrics.values() if m.scenario == self.scenario)
        return next((plan for plan in plans if plan.plans == metric.name), None)

    def _arithmetic(self, formula: FunctionCall) -> MetricExpression:
        if not self.within and not self.what_if and (scaled := self._scaled_rate(formula) or self._converted(formula)):
            return scaled
        operator, operands = formula.function, [self.bind(argument) for argument in formula.arguments]
        labels, kinds = [operand.label for operand in operands], [operand.unit for operand in operands]
        if units.DATE in kinds:
            raise QueryRefused(
                NAMES, f'"{formula}" does arithmetic on dates. Use days(later, earlier) in an aggregate.'
            )
        if sum(len(operand.measures) for operand in operands) > MAX_MEASURES:
            raise QueryRefused(NAMES, f"A metric may be made of at most {MAX_MEASURES} aggregates. Simplify it.")
        if operator in ("+", "-") and self.what_if:  # A number that is added is in the unit of what it is added to.
            kinds = [operand.unit for operand in operands if operand.measures] or kinds
        units.check_alike("*" if self.within else operator, kinds, labels)
        unit, terms = units.unit_of(operator, kinds), [operand.term for operand in operands]
        if operator == "-" and kinds == [units.RATIO, units.RATIO]:
            unit = Unit(kind="points")
        label = units.label_of(operator, labels, operators_in(formula))
        if operator == "/" and unit == units.RATIO:
            label = f"Ratio of {units.inline(labels[0])} to {units.inline(labels[1])}"
        if operator == "/" and _is_part_of(*operands):
            unit, terms[0] = units.RATIO, _zero_if_absent(*operands)
            if labels[0].startswith(f"{labels[1]} where "):
                label = f"Share of {units.inline(labels[0]).removeprefix('number of ')}"
        return MetricExpression(
            name=str(formula),
            label=label,
            term=Operation(operator, tuple(terms)),
            unit=unit,
            polarity=units.polarity_of(operator, [operand.polarity for operand in operands]),
            parts=tuple(operands) if operator == "/" else (),
        )

    def _scaled_rate(self, formula: FunctionCall) -> MetricExpression | None:
        """`a / b * 100` is a per 100 b. The scale changes how the rate is told, and supposes nothing."""
        first, last = formula.arguments[0], formula.arguments[-1]
        if formula.function == "/" and isinstance(first, FunctionCall) and (split := _without_scale(first)):
            split = FunctionCall("/", (split[0], last)), split[1]
        else:
            split = _without_scale(formula)
        if split is None or not (rate := self.bind(split[0])).parts:
            return None
        (top, bottom), scale = rate.parts, split[1]
        if not top.measures or not bottom.measures:
            return None
        each = units.inline(bottom.label).removeprefix("number of ").removeprefix("distinct ")
        return MetricExpression(
            name=str(formula),
            label=f"{top.label} per {scale.value:,f} {'of ' * (bottom.unit.kind == 'money')}{each}",
            term=Operation("*", (rate.term, scale)),
            unit=rate.unit if rate.unit.kind == "money" else units.NUMBER,
            polarity=rate.polarity,
        )

    def _converted(self, formula: FunctionCall) -> MetricExpression | None:
        """`minutes / 60` and `monthly * 12` change the unit of time, and suppose nothing."""
        first, factor = formula.arguments[0], formula.arguments[-1]
        if formula.function not in ("*", "/") or not isinstance(factor, NumberLiteral) or factor.value not in TIMES:
            return None
        inner = self.bind(first)
        if inner.unit == units.DATE or any(isinstance(leaf, NumberLiteral) for leaf in leaves(inner.term)):
            return None
        return MetricExpression(
            name=str(formula),
            label=units.label_of(formula.function, [inner.label, str(factor)]),
            term=Operation(formula.function, (inner.term, factor)),
            unit=units.NUMBER if inner.unit == units.COUNT else inner.unit,
            polarity=inner.polarity,
        )

    def _part(self, formula: FunctionCall) -> MetricExpression:
        ratio = self.bind(formula.arguments[0])
        if not ratio.parts:
            raise QueryRefused(RATIOS, f"{ratio.label} is not a ratio, so it has no {formula.function}.")
        return replace(ratio.parts[0 if formula.function == "numerator" else 1], name=str(formula))

    def _aggregate(self, formula: FunctionCall) -> MetricExpression:
        function, subject = formula.function, formula.arguments[0]
        names = self.context.names
        if function in ROW_OPERATORS:
            advice = f"Use it as a dimension, or ask for avg({formula})"
            raise QueryRefused(NAMES, f'"{formula}" has a value for each row. {advice}.')
        if function == "sum" and isinstance(subject, Identifier) and not self._is_field(subject.text):
            return self._named(subject.text)
        if self.scenario:
            label = units.inline(self.within[0].label) if self.within else formula
            raise NoPlan(MISSING, f"There is no {self.scenario} for {label}.")
        if function == "count" and isinstance(subject, Identifier) and (entity := self._counted_table(subject.text)):
            counted = Aggregate("count", entity.name, unit=units.COUNT, name=f"count_{entity.name}")
            return MetricExpression(str(formula), units.label_of("count", [entity.label]), counted, units.COUNT)
        root = self._root(formula)
        attribute = names.row_formula(subject, root, trusted=bool(self.within), numbers=self.what_if)
        self._check(formula, attribute, root)
        figure = self._measured(formula, attribute, root)
        stage = self.context.routes.stages.get(root)
        if stage and stage.is_unique and stage.dimensions and function in ("avg", "median", "min", "max"):
            each = listed([units.inline(column.attribute.label) for column in stage.dimensions])
            return replace(figure, label=f"{figure.label} per {each}")
        return figure

    def _is_field(self, name: str) -> bool:
        names = self.context.names
        return (
            row_expressions.is_of_one_row(self.context, name) if name in names.computed else bool(names.meanings(name))
        )

    def _counted_table(self, name: str) -> Entity | None:
        is_field = any(meaning.field for meaning in self.context.names.meanings(name))
        return self.context.names.table(name) if name in self.context.catalog.entities or not is_field else None

    def _root(self, formula: FunctionCall) -> str:
        names = self.context.names
        mentioned = [name for text in names_in(formula.arguments[0]) for name, _ in names.mentions(text)]
        if len(formula.arguments) > 1:
            return self.context.entity(str(formula.arguments[1])).name
        if not mentioned:
            raise QueryRefused(NAMES, f'"{formula}" names no field. To count rows, use count(table).')
        owners = list(dict.fromkeys(meaning.table for name in mentioned for meaning in names.meanings(name)))
        declared = [table for table in owners if self.within and table in self.within[-1].tables]
        roots = names.roots(mentioned, declared) or names.roots(mentioned, owners)
        if not roots:
            raise QueryRefused(JOINS, f'No one table has all that "{formula}" needs. Aggregate each table apart.')
        subject = formula.arguments[0]
        is_duration = isinstance(subject, FunctionCall) and subject.function in DURATIONS
        if is_duration and all(root in self.context.routes.stages for root in roots):
            return roots[0]  # The stages look each other up, and only the rows that are in both have a duration.
        return names.choose_root(roots, mentioned, self.nearby)

    def _check(self, formula: FunctionCall, attribute: Attribute, root: str) -> None:
        function = formula.function
        if function in ("count", "distinct") or (function in ("min", "max") and attribute.type in DATES):
            return
        if attribute.type not in NUMBERS:
            raise QueryRefused(NAMES, f'"{formula}" needs numbers, which {attribute.label} does not hold.')
        is_meant = self.within and formula.arguments[1:]  # the catalog adds up a price for each line that looks it up
        if function in ("sum", "closing", "opening") and not (is_meant or _belongs_to(attribute.term, root)):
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
        if len(attribute.columns) != 1 or self.within:
            return None
        totals = tuple(f"{function}({attribute.columns[0].field.name}" for function in ("sum", "closing", "opening"))
        metrics = (m for m in self.context.catalog.metrics.values() if m.formula.startswith(totals))
        return next(
            (m for m in metrics if names_in(parse_formula(m.formula)) == [attribute.columns[0].field.name]), None
        )


def _without_scale(formula: FunctionCall) -> tuple[Formula, NumberLiteral] | None:
    """What is multiplied by a scale, and that scale."""
    for scaled, scale in (formula.arguments, formula.arguments[::-1]) if formula.function == "*" else ():
        if isinstance(scale, NumberLiteral) and scale.value in SCALES:
            return scaled, scale
    return None


def _measure(function: str, attribute: Attribute, root: str) -> Aggregate:
    name = column_name(f"{function} {attribute.name}")
    if function in ("count", "distinct"):
        return Aggregate(function, root, attribute.key or attribute.term, units.COUNT, name=name)
    if function in ("closing", "opening"):
        return Aggregate("sum", root, attribute.term, attribute.unit, timing=cast(Timing, function), name=name)
    return Aggregate(function, root, attribute.term, attribute.unit, name=name)


def _called(figure: MetricExpression, name: str) -> MetricExpression:
    """A metric that is one aggregate gives it its name in SQL."""
    is_one = isinstance(figure.term, Aggregate)
    return figure.with_measures(lambda measure: replace(measure, name=column_name(name))) if is_one else figure


def _is_part_of(top: MetricExpression, bottom: MetricExpression) -> bool:
    """The same thing is measured above and below, over different rows: won deals over closed ones."""
    above, below = ({(m.function, m.table, m.term, m.unit) for m in side.measures} for side in (top, bottom))
    return above == below and top.unit == bottom.unit and not top.parts


def _zero_if_absent(top: MetricExpression, bottom: MetricExpression) -> Term:
    """Where the whole has rows in a period and a part of it has none, that part is nothing."""
    is_one_time = len({(m.dating, m.timing) for side in (top, bottom) for m in side.measures}) == 1
    adds_up = all(measure.is_amount for measure in top.measures)
    return Operation("or_zero", (top.term,)) if is_one_time and adds_up and not windows_in(top.term) else top.term


def _label(function: str, attribute: Attribute) -> str:
    if attribute.type in DATES:
        function = {"min": "earliest", "max": "latest"}.get(function, function)
    if function == "distinct" and (attribute.type is ColumnType.TEXT or units.member_named_by(attribute.label)):
        return units.label_of(function, [units.plural_of(units.member_named_by(attribute.label) or attribute.label)])
    is_values = function in ("count", "distinct") and not attribute.label.endswith("s")
    return units.label_of(function, [f"{attribute.label} values" if is_values else attribute.label])


def _belongs_to(term: Term, root: str) -> bool:
    """Rule: joins-never-multiply. Every added part has a factor from the rows being summed, not from a lookup."""
    if not isinstance(term, Operation):
        return isinstance(term, ColumnTerm) and term.field.table == root
    if term.operator in ("+", "-"):
        return all(isinstance(operand, NumberLiteral) or _belongs_to(operand, root) for operand in term.operands)
    return any(_belongs_to(operand, root) for operand in term.operands)


def label_of(context: QueryContext, formula: str) -> str:
    return Binder(context).figure(formula).label
