"""Builds the figures to compute: counts, aggregates, arithmetic and rates."""

from dataclasses import replace

from milliner.notes import basis
from milliner.reasoners.planner.context import Context, Unclear
from milliner.reasoners.planner.senses import amount_of
from milliner.reasoners.planner.terms import Amount, Found, Rule, Term, table_term, tagged, text_of
from milliner.semantic.catalog import Metric, Role

FUNCTIONS = {"sum": "sum", "avg": "avg", "median": "median", "high": "max", "low": "min"}
SIGNS = {"plus": "+", "minus": "-", "times": "*", "divided": "/"}


def amount_term(text: str, amount: Amount, *tags: str) -> Term:
    return Term(text, frozenset({"amount", *tags}), table=amount.table, amount=amount)


def metric_term(metric: Metric, context: Context) -> Term:
    return replace(amount_term(metric.label, amount_of(metric, context)), metric=metric)


def count_of(noun: Term, context: Context) -> Term:
    """How many of a noun there are: the rows of a table, or the values of a field."""
    if noun.entity:
        own = noun.metric if noun.metric and noun.metric.formula == f"count({noun.table})" else None
        amount = Amount(own.name if own else f"count({noun.entity.name})", noun.entity.name, counted=noun.entity)
    elif noun.metric and noun.has("noun"):
        amount = Amount(noun.metric.name, noun.metric.tables[0])
    elif noun.field:
        amount = Amount(f"distinct({noun.field.name})", noun.table)
    else:
        raise Unclear(f'I cannot count "{noun.text}". {context.session()}')
    return replace(amount_term(noun.text, amount, "aggregate", "tally"), field=None if noun.entity else noun.field)


def aggregate(function: str, term: Term) -> Term:
    """Rule: ratios-are-recomputed. The average of a ratio is the ratio itself, over all the rows."""
    amount = term.amount or Amount("", term.table, term.name)
    is_ratio = bool(term.metric and not amount.additive and not amount.column)
    if (function == "sum" and (amount.additive or not amount.column)) or (function == "avg" and is_ratio):
        formula = amount.formula
    elif amount.column and not term.has("aggregate"):
        formula = f"{function}({amount.column})"
    else:
        raise Unclear(f'"{term.text}" has no value for a single row, so I cannot take its {function}.')
    return replace(
        term, tags=frozenset({"amount", "aggregate", f"{function}_of"}), amount=replace(amount, formula=formula)
    )


def function_of(word: Term) -> str:
    return next(function for tag, function in FUNCTIONS.items() if word.has(tag))


def _planned(found: Found, context: Context) -> list[Term] | None:
    """ "Budget revenue" is the plan for revenue."""
    actual, (scenario,) = found["actual"].metric, found["plan"].values
    plans = (
        m for m in context.catalog.metrics.values() if actual and m.plans == actual.name and m.scenario == scenario
    )
    plan = next(plans, None)
    return [found["plan"].becomes("scenario", metric=plan, text=found.text)] if plan else None


def _days_between(found: Found, _: Context) -> list[Term] | None:
    earlier, later = found["earlier"], found["later"]
    column = f"days({later.name}, {earlier.name})"
    days = amount_term(found.text, Amount(f"avg({column})", later.table, column), "figure")
    return [days] if found["unit"].grain == "day" else None


def _arithmetic(found: Found, context: Context) -> list[Term] | None:
    left, right = found["left"].amount, found["right"].amount
    sign = next((sign for tag, sign in SIGNS.items() if found["sign"].has(tag)), "-")
    if left is None or right is None:
        return None
    table = context.bridge([left.table, right.table]) or left.table
    are_columns = left.column and right.column and not tagged(found.all(), "aggregate")
    column = f"({left.column}) {sign} ({right.column})" if are_columns else None
    if sign == "*" and column:
        amount = Amount(f"sum({column})", table, column, additive=True)
    else:
        formula = f"{_operand(left.formula)} {sign} {_operand(right.formula)}"
        amount = Amount(formula, table, column if sign != "/" else None, left.additive and sign != "/")
    return [amount_term(found.text, amount, "figure")]


def _chain(found: Found, context: Context) -> list[Term] | None:
    """Works through "a minus b minus c" from the left."""
    terms = found.all()
    step: Rule[Context] = Rule("^left:(amount) sign:(.) right:(amount)", _arithmetic)
    for _ in terms[1::2]:
        terms = step.apply(terms, context)
    return terms


def _operand(formula: str) -> str:
    return f"({formula})" if " " in formula else formula


def _count(found: Found, context: Context) -> list[Term] | None:
    counted = found["counted"]
    if counted.has("unit") and tagged(found.after, "gt", "gte", "lt", "lte"):
        return [counted.also("asked", "counted_groups")]
    if counted.has("figure") and not counted.entity and not found.get("distinct"):
        is_money = counted.metric and counted.metric.unit.kind == "money"
        return [counted.also("aggregate")] if not is_money else None
    if _is_units_sold(found, context) and (quantity := context.catalog.concept("quantity")):
        if counted.entity and counted.entity.time:  # "items" is also a loose word for rows
            return [metric_term(quantity, context).also("aggregate")]
        options = {
            f"Different {counted.text}": count_of(counted, context),
            quantity.label: metric_term(quantity, context),
        }
        return [options[context.choose(f'Does "{found.text}" mean how many kinds, or how many units?', options)]]
    return [count_of(counted, context)]


def _is_units_sold(found: Found, context: Context) -> bool:
    quantity, counted = context.catalog.concept("quantity"), found["counted"]
    is_sold = tagged(found.after[:1], "sell") and not tagged(found.after[1:2], "to") and not found.get("distinct")
    return bool(is_sold and quantity and not (counted.tables_named and counted.entity and counted.entity.time))


def _count_sold(found: Found, context: Context) -> list[Term] | None:
    """ "How many chairs did we sell" asks for units."""
    quantity = context.catalog.concept("quantity")
    if quantity is None or not tagged(found.after, "trade") or not tagged(found.after[:1], "condition"):
        return None
    return [metric_term(quantity, context).also("aggregate")]


def _count_events(found: Found, context: Context) -> list[Term] | None:
    """ "How many times was each product ordered" counts the rows of the one table that refers to products."""
    nouns = tagged(found.before + found.after, "entity", "condition")
    referrers = [
        e for e in context.catalog.entities.values() if nouns and context.lookups(e.name).get(nouns[0].table) == 1
    ]
    if len(referrers) != 1:
        return None
    context.assumptions.append(basis("reading", f'"{found.text}" was read as the number of {referrers[0].label}.'))
    return [count_of(table_term(referrers[0]), context)]


def _count_rows(found: Found, context: Context) -> list[Term] | None:
    """A bare "count", as in "count by region", is of the home table's rows; said twice, it adds nothing."""
    if tagged(found.before, "tally") and not tagged(found.after[:1], "amount"):
        return []
    is_bare = tagged(found.after[:1], "by", "each", "per") or (found.follows("and") and tagged(found.before, "field"))
    return [count_of(table_term(context.catalog.entities[context.home]), context)] if is_bare else None


def _count_kind(found: Found, context: Context) -> list[Term] | None:
    """ "How many refunds" counts the rows of that kind, unless it could mean units."""
    kind = found["kind"]
    has_units = context.catalog.concept("quantity") or any(m.unit.kind == "count" for m in context.measures(kind.table))
    is_a_line = (sides := context.catalog.entities[kind.table].sides) and not sides.credits
    if not kind.text.endswith("s") or has_units or is_a_line or tagged(found.after, "amount"):
        return None
    return [count_of(table_term(context.catalog.entities[kind.table]), context), kind]


def _per_period(found: Found, _: Context) -> list[Term] | None:
    """ "Average monthly sales" is the average of the months' totals."""
    period, figure = found["period"], found["amount"]
    if figure.amount and not figure.amount.additive and not figure.has("tally"):
        return None
    return [
        figure.also("aggregate"),
        Term(period.text, frozenset({"averaged"}), grain=period.grain),
        *found.all("between"),
    ]


def _rate(found: Found, context: Context) -> list[Term] | None:
    """ "Revenue per order" divides, "revenue per region" breaks down, and "average" tips a name towards dividing."""
    top, per = found["amount"], found["per"]
    if top.amount is None or not (top.amount.additive or top.has("tally")) or per.has("unit"):
        return None
    if per.has("noun") and not _is_denominator(per, top, bool(found.get("avg")), context):
        return None
    if found.get("avg") and per.table != top.table and top.table in context.lookups(per.table):
        raise Unclear(f'"{top.text}" is not held for each {per.text}, so I cannot average it that way.')
    bottom = per if per.amount else count_of(per, context)
    divisor = bottom.amount.formula if bottom.amount else ""
    if per.entity and per.entity.key and per.table != top.table and per.table in context.lookups(top.table):
        divisor = f"distinct({per.entity.key}, {top.table})"
    context.assumptions.append(
        basis("reading", f'"{top.text} per {per.text}" was read as the one total divided by the other.')
    )
    rate = Amount(f"{_operand(top.amount.formula)} / {divisor}", top.table)
    return [amount_term(found.text, rate, "aggregate"), *found.all("between")]


def _is_denominator(noun: Term, top: Term, averaged: bool, context: Context) -> bool:
    if noun.entity:
        is_event = noun.entity.time is not None and not noun.entity.display
        return noun.table == top.table or is_event or (averaged and (top.has("tally") or bool(noun.metric)))
    return bool(noun.field and noun.metric and (averaged or noun.field.role is Role.KEY))


def _spread(found: Found, _: Context) -> list[Term]:
    """ "The difference between the highest and lowest salary"."""
    figure = found["of"]
    ends = [end.amount.formula for end in (aggregate("max", figure), aggregate("min", figure)) if end.amount]
    return [amount_term(found.text, Amount(" - ".join(ends), figure.table), "aggregate")]


def _several_aggregates(found: Found, _: Context) -> list[Term]:
    words = tagged(found.all("words"), *FUNCTIONS)
    return [aggregate(function_of(word), found["of"]) for word in words]


def _one_aggregate(found: Found, context: Context) -> list[Term]:
    """The word covers every figure in "average price and quantity"."""
    function = function_of(found["word"])
    figures = [term for term in found.all()[1:] if term.has("amount", "orderable")]
    if function == "sum":
        _refuse_summed_prices(figures, context)
    is_total = figures[0].amount and figures[0].amount.additive and figures[0].amount.column
    if function != "sum" and is_total and not tagged(found.before + found.after, "entity"):
        context.assumptions.append(
            basis("reading", f'"{text_of([found["word"], figures[0]])}" was taken over single rows of the data.')
        )
    return [replace(aggregate(function, term), text=text_of([found["word"], term])) for term in figures]


def _refuse_summed_prices(figures: list[Term], context: Context) -> None:
    """Beside a quantity, the sum of the prices of one unit is the cost of nothing."""
    for figure in (f for f in figures if f.metric and f.metric.concept in ("unit_price", "unit_cost")):
        for quantity in (m for m in context.measures(figure.table) if m.unit.kind == "count"):
            raise Unclear(f'"{figure.text}" is for one unit. Try "{figure.text} times {quantity.label.lower()}".')


def _cumulative(found: Found, _: Context) -> list[Term] | None:
    figure = found["figure"]
    if figure.metric is None:
        return None
    return [amount_term(found.text, Amount(f"cumulative({figure.metric.name})", figure.table), "aggregate")]


AMOUNTS: tuple[Rule[Context], ...] = (
    Rule("plan:(scenario) of? actual:(figure)", _planned),
    Rule("actual:(figure) plan:(scenario)", _planned),
    Rule("unit:(unit) (between|of) earlier:(time) (and|to) later:(time)", _days_between),
    Rule("cumulative figure:(figure)", _cumulative),
    Rule("figure (times figure)+", _chain),
    Rule("sum? count+ of? distinct:(distinct)? counted:(noun|figure)", _count),
    Rule("distinct:(distinct)? counted:(noun) count(?!noun|figure)", _count),
    Rule("count times", _count_events),
    Rule("count", _count_sold),
    Rule("count kind:(condition)", _count_kind),
    Rule("count", _count_rows),
    Rule("avg period:(periodic) amount:(amount)", _per_period),
    Rule("period:(periodic) avg amount:(amount)", _per_period),
    Rule("avg sum? amount:(amount) between:((condition|period|in|of)*) (per|each) period:(unit)", _per_period),
    Rule("amount:(amount) between:((condition|period|in|of|trade|link)*) (per|each) period:(unit) avg", _per_period),
    Rule("avg:(avg)? sum? amount:(amount) between:((condition|period|in)*) per per:(noun|amount)", _rate),
    Rule("difference between high and low of:(figure)", _spread),
    Rule(
        "words:((sum|avg|median|high|low) ((and|comma)+ (sum|avg|median|high|low))+) of? of:(figure)",
        _several_aggregates,
    ),
    Rule("word:(sum|avg|median) of? (amount|(?!time) orderable) ((and|comma)+ (?!sum) figure)*", _one_aggregate),
    Rule("amount ((plus|minus|divided) amount)+", _chain),
    Rule("sign:(difference) between left:(amount) and right:(amount)", _arithmetic),
)
