"""The last check before a query is built: no word may be left that would have changed the answer."""

from collections.abc import Sequence

from milliner.reasoners.planner.context import Context, Unclear
from milliner.reasoners.planner.terms import Term, search, tagged

CONTENT = ("amount", "noun", "condition", "period", "rank", "having", "baseline", "left_out", "periodic", "everything")
CLAUSES = (
    "sorting", "dated_by", "absent", "why", "share", "ratio", "versus", "difference", "rose", "fell", "change", "trend",
    "stepwise", "prior_year", "prior_period", "not", "distinct", "much", "sum", "averaged", "membership",
)  # fmt: skip
GLUE = (
    "filler", "pivot", "list", "which", "who", "of", "in", "to", "with", "and", "comma", "link", "trade", "by", "both",
    "either", "vague", "only", "actual",
)  # fmt: skip

# Wordings that the rules would accept piece by piece, but that no query can express as a whole.
BEYOND_A_QUERY = (
    ("(?!period) . or|or (?!period)", 'I can use "or" only between conditions on rows. Ask for each side on its own.'),
    ("only .* (trade|have)|(trade|have) .* only", 'I cannot check that something is the "only" one of its kind.'),
    (
        "^(?!.* (amount|much)) .* trade group_each",
        "I cannot check that something holds for every member. Ask for a count by member.",
    ),
    ("^(?!.* noun) (who|where)", 'Name what to list, as in "which customers" or "which regions".'),
    ("^(?!.* (noun|amount|much|sum|why|outlay)) .* trade", 'Name a figure, or what to list, as in "which products".'),
    (
        "^(?!.* (amount|versus|rank|having)) .* noun .* (trade|with) .* (left_out|period .* period)"
        "|tally .* (both period|trade .* left_out)",
        "I can check one period at a time for each member. Ask for each period on its own.",
    ),
    (
        "^(?!.* (group|asked)) .* (sum_of|avg_of|median_of) of (?=entity) ranked_noun",
        "I can rank them, or give that figure for all of them, but not for the ranked ones alone.",
    ),
    (
        "(?=rank) (?!ranked|adjective) tally (with|who|link|in|of|condition|period)* having",
        "I can count those that pass such a test only overall, and not for each of something else.",
    ),
    ("unit of unit", "I can break figures down by day, week, month, quarter or year, but not by a place in one."),
    ("amount in amount", "I cannot state one figure in terms of another. Ask for each, or divide one by the other."),
    ("sum of? distinct", "I cannot add up only the distinct values."),
    ("(have|with) periodic", "I cannot test each period of each member. Ask for the breakdown by period."),
    ("not .* (having|rank)|not (gt|lt|amount|rose|fell)", "I cannot read that negation. Say it without one."),
)


def _is_balance(figure: Term) -> bool:
    return figure.metric is not None and figure.metric.formula.startswith(("closing(", "cumulative("))


def refuse_leftovers(terms: Sequence[Term], context: Context) -> None:
    for pattern, message in BEYOND_A_QUERY:
        if search(pattern, terms):
            raise Unclear(message)
    for term in terms:
        if term.has("text") and not term.has(*CONTENT):
            raise Unclear(f'"{term.text}" is not a value in the data. {context.session()}', words=term.text)
    figures = tagged(terms, "amount", "rank", "having")
    if tagged(terms, "time", "unit"):
        terms = [term for term in terms if not term.has("when")]
    if figures and all(map(_is_balance, figures)):
        terms = [term for term in terms if not term.has("moment")]
    unused = [f'"{term.text}"' for term in terms if not term.has(*CONTENT, *CLAUSES, *GLUE)]
    if unused:
        raise Unclear(f"I cannot tell how {' and '.join(unused)} bears on this question. {context.session()}")
    if not tagged(terms, *CONTENT, "sum", "much", "why"):
        raise Unclear(f"Name a figure or something to list. {context.session()}")
