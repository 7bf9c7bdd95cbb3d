"""What a figure would be if some of its parts were different, with everything else as it is."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Self

from pydantic import Field, model_validator

from milliner.evidence import subjects
from milliner.evidence.artifacts import Grid, Measure
from milliner.evidence.claims.items import proviso
from milliner.evidence.formats import during, format_amount, inline, listed
from milliner.evidence.grids import change_unit
from milliner.evidence.insights.outlook import COUNTS, recent_months
from milliner.evidence.insights.wording import result_of, variance
from milliner.evidence.insights.workpaper import NoInsight, Workpaper, amount_in, cite
from milliner.frozen import Frozen
from milliner.notes import basis
from milliner.semantic.calendars import Period
from milliner.semantic.catalog import Metric
from milliner.semantic.formulas import Formula, FunctionCall, Identifier, NumberLiteral, names_in, parse_formula
from milliner.semantic.query import Filter

RESULTS = ("profit", "operating_profit", "gross_profit")
METHOD = (
    "This is a what-if, and not what happened. Only what was named is changed: no other income, cost or tax follows it."
)


class Supposition(Frozen):
    metric: str | None = Field(None, description="What changes. Leave out if the filters name an account.")
    filters: tuple[Filter, ...] = ()
    percent: Decimal | None = Field(None, ge=-100, le=10_000, description="The user's own number. Negative for a fall.")
    amount: Decimal | None = Field(None, description="In place of percent, for the whole period.")

    @model_validator(mode="after")
    def _is_one_change(self) -> Self:
        if (self.percent is None) == (self.amount is None) or not (self.metric or self.filters):
            raise ValueError("give a metric or filters, and either percent or amount")
        return self


def what_if(paper: Workpaper, metric_name: str | None, period_text: str | None, changes: Sequence[Supposition]) -> None:
    """With no period, for the latest month and, if every change is a percentage, for the year to date too."""
    results = (metric for name in RESULTS for metric in subjects.named(name, paper.catalog) if not metric.unavailable)
    target = paper.metric(metric_name) if metric_name else next(results, None) or paper.lead()
    closed, changes = paper.latest(target.name), [_of_the_account(change, paper) for change in changes]
    period = paper.named_period(period_text) if period_text else paper.period(None, target.name)
    year = paper.calendar.span(paper.calendar.period_of(closed.last, "year").start, closed.end)
    has_more = not period_text and year.start < period.start and all(change.amount is None for change in changes)
    paper.notes.append(basis("what-if", METHOD))
    for each in (period, *[year] * has_more):
        _tell(paper, target, _Case(paper, each, closed, changes), is_first=each is period)


def _of_the_account(change: Supposition, paper: Workpaper) -> Supposition:
    """An account changes by its own amount, whichever total it was named as a part of."""
    is_an_account = any(each.field == paper.ledger_field("account") for each in change.filters)
    return change.model_copy(update={"metric": None}) if is_an_account else change


@dataclass
class _Case:
    """Months after the last complete one are taken at the run rate, and only they change."""

    paper: Workpaper
    period: Period
    closed: Period
    changes: Sequence[Supposition]
    inputs: list[Grid] = field(default_factory=list)
    used: set[int] = field(default_factory=set)

    @property
    def months_ahead(self) -> int:
        if self.closed.grain != "month" or self.period.end <= self.closed.end or self.period.to_date:
            return 0
        return len(
            self.paper.calendar.periods_between(max(self.closed.end, self.period.start), self.period.last, "month")
        )

    def of(self, metric: Metric) -> tuple[Decimal, Decimal]:
        """As it stands, and as supposed."""
        formula, known = parse_formula(metric.formula), self.paper.catalog.metrics
        if not metric.filters and all(name in known for name in names_in(formula)) and _is_arithmetic(formula):
            before, after = self._evaluated(formula)
            own = [
                (n, change)
                for n, change in enumerate(self.changes)
                if change.metric and self.paper.metric(change.metric) == metric
            ]
            if own and not self.paper.engine.is_additive(metric.name):
                raise NoInsight(f"{metric.label} is a ratio. Say which of the amounts in it would change.")
            return before, after + sum((self._effect(n, change, metric, ()) for n, change in own), Decimal())
        before = self._amount(metric, (), is_whole=True)
        return before, before + sum(
            (self._effect_on(n, change, metric) for n, change in enumerate(self.changes)), Decimal()
        )

    def _evaluated(self, formula: Formula) -> tuple[Decimal, Decimal]:
        if isinstance(formula, Identifier):
            return self.of(self.paper.catalog.metrics[formula.text])
        if isinstance(formula, NumberLiteral):
            return formula.value, formula.value
        before, after = zip(*map(self._evaluated, formula.arguments), strict=True)
        return _applied(formula.function, before), _applied(formula.function, after)

    def _effect_on(self, number: int, change: Supposition, metric: Metric) -> Decimal:
        """A line of the books is a part of profit by being some of its rows."""
        changed = self.paper.metric(change.metric) if change.metric else metric
        if changed == metric or (changed.concept == "amount" and changed.tables == metric.tables):
            return self._effect(number, change, metric, ())
        is_part = (
            changed.filters
            and changed.tables == metric.tables
            and changed.formula.lstrip("-") == metric.formula.lstrip("-")
        )
        return self._effect(number, change, metric, changed.filters) if is_part else Decimal()

    def _effect(self, number: int, change: Supposition, metric: Metric, rows: Sequence[Filter]) -> Decimal:
        part = self._amount(metric, (*rows, *change.filters))
        if part:
            self.used.add(number)
        if change.percent is not None:
            return part * change.percent / 100
        changed = self.paper.metric(change.metric) if change.metric else None
        own = self._amount(changed, change.filters) if changed else abs(part)
        return (change.amount or Decimal()) * (1 if part * own > 0 else -1) if part else Decimal()

    def _amount(self, metric: Metric, narrowing: Sequence[Filter], *, is_whole: bool = False) -> Decimal:
        paper, total = self.paper, Decimal()
        if self.months_ahead:
            recent = recent_months(
                replace(paper, filters=(*paper.filters, *narrowing)), metric, self.closed, may_be_empty=bool(narrowing)
            )
            self.inputs.append(recent)
            total += (amount_in(recent) or Decimal()) / len(recent.lines) * self.months_ahead
        if not self.months_ahead or (is_whole and self.period.start < self.closed.end):
            past = paper.calendar.span(self.period.start, self.closed.end) if self.months_ahead else self.period
            grid = paper.require(*narrowing, metrics=(metric.name,), period=past.dates)
            if amount_in(grid) is None and not narrowing:
                raise NoInsight(f"{metric.label} has no single figure for {past.label}.")
            self.inputs += [grid] * (amount_in(grid) is not None)
            total += amount_in(grid) or Decimal()
        return total


def _is_arithmetic(formula: Formula) -> bool:
    if isinstance(formula, FunctionCall):
        return formula.function in ("+", "-", "*", "/", "negate") and all(map(_is_arithmetic, formula.arguments))
    return True


def _applied(function: str, values: Sequence[Decimal]) -> Decimal:
    if function == "negate":
        return -values[0]
    left, right = values
    if function == "/" and not right:
        raise NoInsight("That would divide by zero.")
    return left / right if function == "/" else {"+": left + right, "-": left - right, "*": left * right}[function]


def _tell(paper: Workpaper, target: Metric, case: _Case, *, is_first: bool) -> None:
    before, after = case.of(target)
    phrases = [_phrase(paper, change, target) for change in case.changes]
    if unused := [phrase[0] for number, phrase in enumerate(phrases) if number not in case.used]:
        raise NoInsight(
            f"The data does not show how {inline(target.label)} {during(case.period)} depends on {listed(unused)}."
        )
    unit, period = target.unit if target.unit.kind != "money" else case.inputs[0].measures[0].unit, case.period
    common = {"metric": target.name, "label": f"{target.label} (what-if)", "polarity": target.polarity}
    cells = (
        (Measure.model_validate(common | {"heading": "What-if", "unit": unit, "what_if": True}), after),
        (Measure.model_validate(common | {"heading": "As it stands", "unit": unit, "role": "baseline"}), before),
        (
            Measure.model_validate(
                common | {"heading": "Effect", "unit": change_unit(unit), "role": "change", "what_if": True}
            ),
            after - before,
        ),
    )
    supposed = listed([f"{name} {'were' if case.months_ahead else 'had been'} {how}" for name, how in phrases])
    grid = paper.worked(f"{target.label}, if {supposed}", case.inputs, period, *cells)
    paper.revise(grid, baseline="as it stands")
    name, is_loss = result_of(target.label, after)
    verb, basis_words = ("would be", "at the run rate") if case.months_ahead else ("would have been", "")
    since = f" for the rest of {period.label}" * (bool(case.months_ahead) and period.start < case.closed.end)
    opening = (
        f"If {supposed}{since}, {inline(name)} {during(period)}{proviso(grid)} {verb} "
        if is_first
        else f"For the year to date, {inline(name)} {verb} "
    )
    other, was_loss = result_of(target.label, before)
    stands = (
        f"{'the' if other == name else 'the ' + inline(other) + ' of'} ",
        cite(grid, None, "baseline", size=was_loss),
    )
    tail = f" that the run rate of the last {COUNTS[3]} gives" if basis_words else " reported"
    moved = variance(grid, None, target.polarity, " ")
    paper.observe(
        grid,
        "what-if",
        opening,
        cite(grid, size=is_loss),
        ", ",
        *(part.rstrip() + " " if isinstance(part, str) else part for part in moved),
        *stands,
        tail,
        ".",
    )


def _phrase(paper: Workpaper, change: Supposition, target: Metric) -> tuple[str, str]:
    """What changes, and by how much, in the user's own number."""
    members = listed([str(value) for each in change.filters for value in each.values])
    is_plain = all(each.op == "is" and not each.alternatives for each in change.filters)
    changed = paper.metric(change.metric) if change.metric else None
    label = "" if changed is None or changed.concept == "amount" else inline(changed.label)
    name = " for ".join(filter(None, (label, members if is_plain else "the part named")))
    size = change.percent if change.percent is not None else change.amount or Decimal()
    words = (
        f"{abs(size).normalize():f}%"
        if change.percent is not None
        else format_amount(abs(size), (changed or target).unit)
    )
    return name, f"{words} {'higher' if size > 0 else 'lower'}"
