"""Functions of a whole metric: over time, such as its growth, and over the groups of a result, such as its rank."""

from dataclasses import replace
from decimal import Decimal

from milliner.naming import capitalised, plural
from milliner.semantic.catalog import Unit
from milliner.semantic.compiler.binding import units
from milliner.semantic.compiler.binding.terms import (
    DATES,
    Across,
    Aggregate,
    ColumnTerm,
    MemberMovement,
    MetricExpression,
    Operation,
    Term,
    Timing,
    is_additive,
    is_ratio,
    windows_in,
)
from milliner.semantic.compiler.context import QueryContext
from milliner.semantic.compiler.movement_kinds import MOVEMENTS
from milliner.semantic.compiler.refusals import ASK, NAMES, RATIOS, QueryRefused, listed
from milliner.semantic.formulas import AGAINST_EARLIER, GRAINS, FunctionCall, Identifier, NumberLiteral
from milliner.sources.tables import Grain

PRIOR_PERIOD, PRIOR_YEAR = "prior_period", "prior_year"
MAX_WINDOW = 3660


def over_time(
    context: QueryContext, formula: FunctionCall, inner: MetricExpression, grain: Grain | None
) -> MetricExpression:
    function = formula.function
    if any(window.function != "total" for window in windows_in(inner.term)) or inner.unit == units.DATE:
        raise QueryRefused(ASK, f'{function}() cannot be taken of "{inner.name}". Work that out in a stage first.')
    if function in AGAINST_EARLIER:
        figure = _against_earlier(formula, inner, grain)
    elif function in BY_FIELDS:
        figure = BY_FIELDS[function](context, formula, inner)
    elif function.startswith("moving"):
        figure = _moving(formula, inner, grain)
    else:
        figure = _accumulated(formula, inner, grain)
    return replace(figure, name=str(formula))


def over_groups(context: QueryContext, formula: FunctionCall, inner: MetricExpression) -> MetricExpression:
    function, within = formula.function, tuple(map(str, formula.arguments[1:]))
    if any(w.function != "known" and (function != "rank" or w.function != "total") for w in windows_in(inner.term)):
        raise QueryRefused(ASK, f'{function}() cannot be taken of "{inner.name}". Work that out in a stage first.')
    label, table = units.inline(inner.label), inner.measures[0].table
    groups = [name if name in GRAINS else units.inline(context.names.attribute(name, table).label) for name in within]
    each = f" within {listed(groups)}" if within else ""
    if function == "rank":
        return MetricExpression(str(formula), f"Rank by {label}{each}", Across("rank", inner.term, within), units.COUNT)
    whole = inner.with_measures(lambda measure: Across("total", measure, within))
    whole = replace(whole, name=str(formula), label=f"Overall {label}{each}")
    if function == "total":
        return whole
    is_count = isinstance(inner.term, Aggregate) and inner.term.counts
    if not is_additive(inner.term) and not (is_count and function == "share"):
        raise QueryRefused(RATIOS, f"{inner.label} does not add up across members, so it has no shares.")
    if function == "share":
        term = Operation("of", (inner.term, whole.term))
        return MetricExpression(str(formula), f"Share of {label}{each}", term, units.RATIO, parts=(inner, whole))
    term = Operation("of", (Across("above", inner.term, within), whole.term))
    return MetricExpression(str(formula), f"Share of {label} ranked above{each}", term, units.RATIO)


def _against_earlier(formula: FunctionCall, inner: MetricExpression, grain: Grain | None) -> MetricExpression:
    if formula.arguments[1:] not in ((), (Identifier("year"),)):
        raise QueryRefused(NAMES, f'"{formula}" compares with the period before, or given `year`, with a year before.')
    against = PRIOR_YEAR if formula.arguments[1:] else PRIOR_PERIOD
    now = inner.with_measures(lambda m: replace(m, dating=replace(m.dating, against=against)))
    then = now.with_measures(lambda m: replace(m, baseline=True, name=f"previous_{m.name}"))
    known = Across("known", then.measures[0])
    before, label = _where_known(then, known), units.inline(inner.label)
    when = "a year before" if against == PRIOR_YEAR else f"the {grain or 'period'} before"
    previous = replace(then, label=f"{inner.label} {when}", term=before, parts=())
    if formula.function == "previous":
        return previous
    unit = Unit(kind="points") if inner.unit == units.RATIO else inner.unit
    difference = Operation("-", (_where_known(now, known), before))
    change = MetricExpression("", f"Change in {label} on {when}", difference, unit, inner.polarity)
    if formula.function == "change":
        return change
    term = Operation("of", (difference, before))
    return MetricExpression("", f"Growth in {label} on {when}", term, units.RATIO, inner.polarity, (change, previous))


def _where_known(figure: MetricExpression, known: Across) -> Term:
    """Rule: missing-is-not-zero. A member with no rows counts as nothing only in a period that the data has."""
    is_total = not is_ratio(figure.term) and all(m.is_amount for m in figure.measures)
    return Operation("*", (Operation("or_zero", (figure.term,)) if is_total else figure.term, known))


def _accumulated(formula: FunctionCall, inner: MetricExpression, grain: Grain | None) -> MetricExpression:
    _require_flow(inner)
    if formula.function == "running" and grain is None:
        raise QueryRefused(ASK, f'"{formula}" runs over periods. Give the query a grain.')
    days = _length(formula) if formula.arguments[1:] else None
    timing: Timing = "running" if formula.function == "running" else "cumulative"
    figure = inner.with_measures(lambda m: replace(m, timing=timing, window=days, name=f"{timing}_{m.name}"))
    return replace(figure, label=f"{inner.label} over {days} days" if days else units.label_of(timing, [inner.label]))


def _moving(formula: FunctionCall, inner: MetricExpression, grain: Grain | None) -> MetricExpression:
    """Without a grain, it is over months. A ratio is worked out from its parts over the whole window."""
    length, is_average = _length(formula), formula.function == "moving_avg"
    if grain is None or not is_average:
        _require_flow(inner)
    if any(measure.function in ("min", "max", "median") or measure.movement for measure in inner.measures):
        raise QueryRefused(RATIOS, f"{inner.label} does not add up over periods, so it has no moving figure.")
    if any(measure.timing not in (None, "closing", "opening", "open") for measure in inner.measures):
        raise QueryRefused(ASK, f"{inner.label} is already accumulated over time.")
    if grain is None:
        figure = inner.with_measures(lambda m: replace(m, timing="cumulative", months=length, name=f"moving_{m.name}"))
    else:
        figure = inner.with_measures(lambda m: replace(m, moving=length, name=f"moving_{m.name}"))
        figure = replace(figure, term=_where_known(figure, Across("known", figure.measures[0])))
    if is_average and not is_ratio(inner.term):
        term = Operation("/", (figure.term, NumberLiteral(Decimal(length))))
        figure = replace(figure, term=term, unit=units.NUMBER if inner.unit == units.COUNT else inner.unit)
    kind = "moving average" if is_average else "moving total"
    return replace(figure, label=f"{length}-{grain or 'month'} {kind} of {units.inline(inner.label)}")


def _open(context: QueryContext, formula: FunctionCall, inner: MetricExpression) -> MetricExpression:
    if not all(measure.is_plain for measure in inner.measures):
        raise QueryRefused(ASK, f"{inner.label} is already taken on a date or over time, so it cannot be open.")

    def opened(measure: Aggregate) -> Aggregate:
        start, end = (context.names.attribute(str(name), measure.table) for name in formula.arguments[1:])
        if not (isinstance(end.term, ColumnTerm) and start.field and {start.type, end.type} <= set(DATES)):
            raise QueryRefused(NAMES, f'"{formula}" takes a metric and two date fields: the start and the end.')
        dating = replace(measure.dating, time=start.field.name)
        measure = replace(measure, is_last_day=formula.function == "open_through", name=f"open_{measure.name}")
        return replace(measure, timing="open", until=end.term, dating=dating)

    figure = inner.with_measures(opened)
    until = figure.measures[0].until
    assert until is not None
    return replace(figure, label=f"{inner.label} with no {units.inline(until.field.label)} yet")


def _dated(context: QueryContext, formula: FunctionCall, inner: MetricExpression) -> MetricExpression:
    """By when something happened to a row, such as its end, which to many rows has not happened."""
    date = context.names.attribute(str(formula.arguments[1]), inner.measures[0].table)
    if date.field is None or date.type not in DATES:
        raise QueryRefused(NAMES, f'"{formula}" takes a metric and a date field.')
    time = date.field.name
    return inner.with_measures(lambda m: replace(m, dating=replace(m.dating, time=time, is_event=True)))


def _movement(context: QueryContext, formula: FunctionCall, inner: MetricExpression) -> MetricExpression:
    balance, kind = inner.term, str(formula.arguments[2])
    if kind not in MOVEMENTS:
        raise QueryRefused(NAMES, f'The last part of "{formula}" must be {listed(list(MOVEMENTS), "or", most=20)}.')
    if not (isinstance(balance, Aggregate) and balance.timing in ("closing", "open") and is_additive(balance)):
        raise QueryRefused(
            ASK, f"{inner.label} is not one balance, so it has no movements. Use closing() or open_at()."
        )
    member = context.names.attribute(str(formula.arguments[1]), balance.table)
    unit = units.COUNT if MOVEMENTS[kind].counts_members else inner.unit
    name = f"{kind}_{balance.name}"
    measure = replace(balance, movement=MemberMovement(kind, member.key or member.term), unit=unit, name=name)
    label = MOVEMENTS[kind].label.format(balance=units.inline(inner.label), members=plural(units.inline(member.label)))
    return MetricExpression("", capitalised(label), measure, unit)


BY_FIELDS = {"open_at": _open, "open_through": _open, "dated": _dated, "movement": _movement}


def _require_flow(inner: MetricExpression) -> None:
    if any(measure.timing for measure in inner.measures):
        raise QueryRefused(ASK, f"{inner.label} is already a balance, so it cannot be accumulated over time.")
    if any(measure.function == "median" for measure in inner.measures):
        raise QueryRefused(ASK, f"{inner.label} is a median, which cannot be accumulated. Ask for it by period.")


def _length(formula: FunctionCall) -> int:
    match formula.arguments[1]:
        case NumberLiteral(value=length) if length == int(length) and 0 < length <= MAX_WINDOW:
            return int(length)
    raise QueryRefused(NAMES, f'The window in "{formula}" must be a whole number, up to {MAX_WINDOW}.')
