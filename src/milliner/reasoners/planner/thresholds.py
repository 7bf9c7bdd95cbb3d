"""Numeric conditions, and whether each is on single rows or on the figures of a group."""

from dataclasses import replace

from milliner.notes import basis
from milliner.reasoners.planner.amounts import count_of, metric_term
from milliner.reasoners.planner.conditions import negate, plain
from milliner.reasoners.planner.context import Context, Unclear
from milliner.reasoners.planner.defaults import usual_amount
from milliner.reasoners.planner.relations import TRADE_CONCEPTS
from milliner.reasoners.planner.terms import Found, Rule, Term, search, tagged
from milliner.semantic.query import Filter, Operator

OPERATORS: dict[str, Operator] = {
    "gte": "gte", "lte": "lte", "gt": "gt", "lt": "lt", "equal": "is",
    "or_more": "gte", "or_less": "lte", "between": "between",
}  # fmt: skip
_COMPARATOR = "(gt|gte|lt|lte|equal)"


def _operator(found: Found) -> Operator:
    return next(op for term in found.all("op") for tag, op in OPERATORS.items() if term.has(tag))


def _bound(found: Found, context: Context) -> list[Term] | None:
    numbers = tagged(found.all(), "number")
    if found["op"].has("in") and not tagged(found.before, "with") and _is_a_year_of_data(numbers[0], context):
        return None  # "sales over 2017"
    values = tuple(plain(term.number) for term in numbers if term.number is not None)
    wanted = Filter(field="", op=_operator(found), values=values)
    bound = Term(found.text, frozenset({"bound"}), filter=wanted).also(
        *(["percent"] if tagged(numbers, "percent") else [])
    )
    return [negate(bound) if found.get("not") else bound]


def _is_a_year_of_data(number: Term, context: Context) -> bool:
    time = context.catalog.fields.get(context.catalog.entities[context.home].time or "")
    if number.period is None or time is None or time.first is None or time.last is None:
        return False
    return time.first.year <= number.period.start.year <= time.last.year


def _some_of(found: Found, context: Context) -> list[Term] | None:
    """ "Orders that had a discount" have one above zero; "sales with discount" may only want both figures."""
    figure = found["figure"]
    is_rate = bool(figure.amount and figure.amount.column and not figure.amount.additive)
    is_counted = tagged(found.before, "tally") or (is_rate and search("(high|low) (?=plural) noun $", found.before))
    if not (is_counted or (is_rate and (found["with"].has("have") or tagged(found.before, "amount")))):
        return None
    both, only = "Show it too", f"Only where {figure.text} is above 0"
    if not found["with"].has("have") and context.choose(f'What does "{found.text}" ask for?', (only, both)) == both:
        return None
    return _threshold(figure, Term(found.text, filter=Filter(field="", op="gt", values=(0,))), found, context)


def _exact(found: Found, _: Context) -> list[Term] | None:
    """ "A price of 18", "with 3 orders"."""
    number = found["number"]
    if number.number is None or number.has("period"):
        return None
    bound = Term(number.text, number.tags - {"number"}, filter=Filter(field="", values=(plain(number.number),)))
    return [bound.also("bound") if term is number else term for term in found.all()]


def _bound_before(found: Found, context: Context) -> list[Term] | None:
    """ "At least 3 albums", "over 500 in sales"."""
    subject = found["subject"]
    if found.follows("amount", "orderable") and not found.follows("tally"):
        return None
    if subject.has("noun") and (subject.has("unit") or found.get("in")):
        return None
    figure = count_of(subject, context) if subject.has("noun") else subject
    return _threshold(figure, found["bound"], found, context)


def _bound_after(found: Found, context: Context) -> list[Term] | None:
    figure = found["subject"]
    if figure.has("tally") and not tagged(found.before, "noun"):
        return None
    return [*_threshold(figure, found["bound"], found, context), *found.all("between")]


def _bound_alone(found: Found, context: Context) -> list[Term] | None:
    """ "Payments over 1,000" compares the figure already named, or else the usual one."""
    holder, named = _holder(found), [term for term in tagged(found.before, "amount") if not term.has("tally")]
    if holder is None or found.follows("having"):  # in "more than 2 orders over 500", it is not the holder's total
        return None
    own = [term for term in named if holder.has("noun")]
    figure = own[-1].becomes("amount") if own else usual_amount(holder.table or context.home, found.before, context)
    return _threshold(figure, found["bound"], found, context)


def _holder(found: Found) -> Term | None:
    """The thing that a threshold describes."""
    return next(reversed(tagged(found.before, "noun", "tally")), None)


def _is_per_row(figure: Term, found: Found, context: Context) -> bool:
    holder, amount = _holder(found), figure.amount
    if amount is None:
        return True
    if amount.column is None or (figure.has("aggregate") and holder is not None):
        return False
    if holder is None or not amount.additive:
        return True
    entity = holder.entity or (holder.amount.counted if holder.amount else None)
    if entity:
        return amount.table in context.lookups(entity.name)
    shown = [term.amount.formula for term in tagged(found.before, "amount") if term.amount]
    is_breakdown = holder.has("noun") and bool(tagged(found.before, "by", "each", "per"))
    return is_breakdown and bool(shown) and amount.formula not in shown


def _threshold(figure: Term, bound: Term, found: Found, context: Context) -> list[Term]:
    wanted = _in_units(bound, figure, context)
    if _is_per_row(figure, found, context):
        row = figure.becomes("condition", "threshold", filter=wanted.model_copy(update={"field": figure.name}))
        is_the_question = figure.has("aggregate") and not tagged(found.before, "amount")
        return [figure, row] if is_the_question else [row]
    holder = _holder(found)
    if holder is None or figure.amount is None:
        raise Unclear(f'I cannot tell what "{found.text}" is to be checked for. Try "which customers have ...".')
    if wanted.than and wanted.than.startswith("avg("):
        wanted = wanted.model_copy(update={"than": f"avg({figure.amount.formula})"})
    test = figure.becomes("having", filter=wanted.model_copy(update={"field": figure.amount.formula}))
    return [test.also("of_tally") if holder.has("tally") else test]


def _times(found: Found, context: Context) -> list[Term] | None:
    """ "Ordered more than 10 times" counts orders."""
    orders = context.catalog.concept("orders")
    if orders is None or not found.follows("trade"):
        return None
    return [found["bound"], metric_term(orders, context).also("aggregate", "tally")]


def _further_bound(found: Found, _: Context) -> list[Term]:
    """Before a number, "or lower" starts a second condition."""
    word = found["word"]
    joint = word.text.split()[0].casefold()
    return [Term(joint, frozenset({joint})), word.becomes("gt" if word.has("or_more") else "lt")]


def _other_bound(found: Found, _: Context) -> list[Term]:
    """In "a price above 800 or below 200", both bounds are the price's."""
    return [*found.all()[:-1], found["subject"], found["other"]]


def _in_units(bound: Term, figure: Term, context: Context) -> Filter:
    wanted = bound.filter or Filter(field="")
    unit = figure.metric.unit if figure.metric and figure.amount else figure.field.unit if figure.field else None
    numbers = [value for value in wanted.values if isinstance(value, int | float)]
    if bound.has("percent") and unit and unit.kind == "money":
        raise Unclear(f'"{figure.text}" is an amount of money, so I cannot compare it with "{bound.text}".')
    if unit and unit.kind == "ratio" and not bound.has("percent") and any(abs(number) > 1 for number in numbers):
        context.assumptions.append(basis("reading", f'"{bound.text}" was read as a percentage.'))
        return wanted.model_copy(update={"values": tuple(number / 100 for number in numbers)})
    scale = _stated_scale(bound, figure, context)
    return wanted.model_copy(update={"values": tuple(plain(n / scale) for n in numbers)}) if scale else wanted


def _stated_scale(bound: Term, figure: Term, context: Context) -> float | None:
    """A column called "sales_billion" holds 200 for "200 billion"."""
    word = bound.text.casefold().rpartition(" ")[2]
    if figure.field is None or figure.field.scale != 1 or bound.has("percent"):
        return None
    return context.language.scales.get(word) if figure.field.short.rstrip("s").endswith(f"_{word}") else None


def _against_overall(found: Found, context: Context) -> list[Term] | None:
    """ "A price above the average", "above-average price"."""
    overall = found["overall"]
    figure = found.get("subject") or (
        metric_term(overall.metric, context) if overall.metric else overall.becomes("amount")
    )
    if figure.amount is None or figure.amount.column is None:
        return None
    if tagged(found.after, "condition", "each", "per", "period"):
        raise Unclear(f'I cannot tell which rows "{overall.text}" is to be taken over. Ask for that figure first.')
    than = overall.amount.formula if overall.amount else f"avg({figure.amount.column})"
    bound = Term(found.text, filter=Filter(field="", op=_operator(found), than=than))
    return _threshold(figure, bound, found, context)


def _against_column(found: Found, context: Context) -> list[Term] | None:
    """ "Cost above revenue", "shipped date after required date"."""
    left, right = found["subject"], found["other"]
    if left.amount and right.amount and not _is_per_row(left, found, context):
        difference = replace(left.amount, formula=f"({left.amount.formula}) - ({right.amount.formula})", column=None)
        bound = Term(found.text, filter=Filter(field="", op=_operator(found), values=(0,)))
        return _threshold(replace(left, amount=difference, metric=None), bound, found, context)
    if left.field is None or right.field is None or tagged(found.after, "condition") or left.field == right.field:
        return None
    return _threshold(
        left, Term(found.text, filter=Filter(field="", op=_operator(found), than=right.name)), found, context
    )


def _adjective_last(found: Found, _: Context) -> list[Term] | None:
    """ "Unprofitable regions" are regions with profit below zero."""
    *quality, noun = found.all()
    bound = found["bound"].filter
    is_adjective = bound and bound.values == (0,) and (found.get("with") or not _holder(found))
    return [noun, *quality] if is_adjective else None


def _sign_of_figure(found: Found, _: Context) -> list[Term] | None:
    """ "Is Texas profitable?" has nothing to pick out, so the profit is the answer."""
    bound, others = found["bound"].filter, found.before + found.after
    is_alone = not tagged(others, "noun", "amount", "list", "sum", "much", "share")
    return [found["figure"]] if bound and bound.values == (0,) and is_alone else None


def _absent(found: Found, context: Context) -> list[Term] | None:
    """ "Products with no sales" lack rows of sales. "Orders with no discount" have lines, but none with a discount."""
    figure, holder = found["figure"], _holder(found)
    if holder is None:
        return None
    is_row = holder.entity or (holder.amount and holder.amount.counted)
    if is_row and figure.field and figure.table in context.lookups(holder.table):
        nothing = Filter(field=figure.name, values=(0,), alternatives=(Filter(field=figure.name, op="blank"),))
        return [figure.becomes("condition", filter=nothing, text=found.text)]
    if is_row and figure.field and not (figure.metric and figure.metric.concept in TRADE_CONCEPTS):
        below = Filter(field=figure.name, op="lt", values=(0,))
        some = Filter(field=figure.name, op="gt", values=(0,), alternatives=(below,))
        return [*found.all()[:-1], figure.becomes("condition", filter=some, amount=None)]
    return [*found.all()[:-1], figure.becomes("absent", amount=None)]


def _of_inner_noun(found: Found, _: Context) -> list[Term]:
    """ "Customers with an order over 500" tests each order, and not each customer's total."""
    inner = found["inner"]
    if found["outer"].has("tally"):
        raise Unclear(f'I can list each "{inner.text}" that passes that test, but not count by it. Ask "which".')
    return [term.also("group") if term is inner else term for term in found.all()]


THRESHOLDS: tuple[Rule[Context], ...] = (
    Rule("word:(or_more|or_less) versus? (?=number)", _further_bound),
    Rule("(gt|gte|lt|lte) figure number(?!noun|amount)", lambda found, _: [found.all()[i] for i in (1, 0, 2)]),
    Rule("not:(not)? op:(between) number (and|to) number", _bound),
    Rule(f"not:(not)? op:({_COMPARATOR}) number", _bound),
    Rule("not:(not)? number op:(or_more|or_less)", _bound),
    Rule("(?!tally) amount of? number:(number)(?!noun|high|low|latest|earliest)", _exact),
    Rule("(with|who) number:(number) (noun|amount)", _exact),
    Rule("with figure:(amount) bound:(bound)", _sign_of_figure),
    Rule("bound:(bound) times", _times),
    Rule("subject:(amount|orderable) bound (and|or) other:(bound)(?!noun|amount)", _other_bound),
    Rule("(with:(with) amount)? bound:(bound) noun", _adjective_last),
    Rule("bound:(bound) in:(in|of)? distinct? subject:(amount|noun)", _bound_before),
    Rule("subject:(amount|orderable) between:((condition|period|in|of|with|link)*) bound:(bound)", _bound_after),
    Rule("bound:(bound)", _bound_alone),
    Rule("not (have|link)? figure:(figure)", _absent),
    Rule(f"subject:(amount)? with? op:({_COMPARATOR}) overall:(avg|avg_of)", _against_overall),
    Rule(f"subject:(amount|orderable) op:({_COMPARATOR}) other:(figure|orderable)", _against_column),
    Rule("with:(with) figure:(figure)(?!high|low)", _some_of),
    Rule(
        "outer:(noun|tally) (in|of|condition|period|who)* (with|link|trade)+ inner:((?!unit) noun) "
        "(in|of|with|link|condition|period)* having",
        _of_inner_noun,
    ),
)
