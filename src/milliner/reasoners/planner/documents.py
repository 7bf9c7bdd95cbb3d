"""Whether "orders" or "payments" stands for how many there are, or for what they are worth."""

from milliner.notes import basis
from milliner.reasoners.planner.amounts import aggregate, amount_term, count_of, function_of, metric_term
from milliner.reasoners.planner.context import Context
from milliner.reasoners.planner.defaults import usual_amount
from milliner.reasoners.planner.terms import Amount, Found, Rule, Term, tagged

DOCUMENTS = ("orders", "invoices")


def is_document(noun: Term) -> bool:
    return noun.has("noun") and noun.metric is not None and noun.metric.concept in DOCUMENTS


def _their_worth(found: Found, context: Context) -> list[Term] | None:
    """ "The value of open invoices", "invoice total"."""
    noun = found["noun"]
    is_event = is_document(noun) or (noun.entity and noun.entity.time and not found.get("total"))
    if not is_event or (found.get("total") and tagged(found.sentence, "amount", "count")):
        return None
    figure = usual_amount(noun.table, found.sentence, context)
    if found.follows("each", "by", "per"):
        return [noun, figure, *found.all("rest")]
    return [figure, *([found["each"], noun] if found.get("each") else []), *found.all("rest")]


def _counted_for_an_average(found: Found, context: Context) -> list[Term] | None:
    """ "Average weekly orders", "average orders per customer"."""
    *words, noun = found.all()
    return [*words, count_of(noun, context)] if noun.has("plural") and (noun.entity or noun.metric) else None


def _average_of_each(found: Found, _: Context) -> list[Term] | None:
    """ "Average order profit" is the profit per order."""
    word, noun, figure = found.all()
    is_total = figure.amount and figure.amount.additive
    return [word, figure, Term("per", frozenset({"per"})), noun] if noun.metric and is_total else None


def _aggregate_of_noun(found: Found, context: Context) -> list[Term] | None:
    """ "Total orders" counts them, but "total payroll" and "average payment" are of a measure."""
    noun, function = found["noun"], function_of(found["word"])
    if noun.has("scenario"):
        return [noun.becomes("scenario")] if function == "sum" else None
    if function == "sum" and noun.entity and not noun.has("plural") and context.measures(noun.table):
        return [usual_amount(noun.table, [noun], context)]
    measures = context.measures(noun.table) if noun.entity else []
    is_counted = noun.metric and noun.metric.concept
    sole = [metric_term(measures[0], context)] if len(measures) == 1 and not is_counted else []
    if function != "sum":
        return (
            [aggregate(function, sole[0])] if sole else _average_document(noun, context) if function == "avg" else None
        )
    if is_document(noun) and found.text.casefold().split()[1] == "of" and context.catalog.concept("revenue"):
        sole = [usual_amount(noun.table, found.sentence, context)]
    return [*sole, count_of(noun, context)] if noun.entity or noun.metric else None


def _average_document(noun: Term, context: Context) -> list[Term] | None:
    """The average order or invoice is the revenue of all of them over their number, however many lines each has."""
    revenue, count = context.catalog.concept("revenue"), noun.metric
    if revenue is None or count is None or count.concept not in DOCUMENTS:
        return None
    if noun.table not in context.lookups(revenue.tables[0]):
        return None
    context.assumptions.append(basis("reading", f"The average is {revenue.label} divided by {count.label}."))
    return [amount_term(noun.text, Amount(f"{revenue.name} / {count.name}", revenue.tables[0]), "aggregate")]


# These come before the rules for amounts, and `TOTALS_OF_NOUNS` after them.
WORTH: tuple[Rule[Context], ...] = (
    Rule("sum? worth (of|each:(each))? noun:(noun)", _their_worth),
    Rule("sum? noun:(noun) rest:((condition|period|in|of)*) worth", _their_worth),
    Rule("noun:(noun) rest:((condition|period)*) total:(sum)", _their_worth),
    Rule("avg (periodic noun|noun(?=(condition|period|in)* per))", _counted_for_an_average),
    Rule("avg noun figure", _average_of_each),
)
TOTALS_OF_NOUNS: tuple[Rule[Context], ...] = (Rule("word:(sum|avg|median) of? noun:(noun)", _aggregate_of_noun),)
