"""Rules that work on whole conditions: either of several, or the number of groups that pass one."""

from milliner.reasoners.planner.context import Context, Unclear
from milliner.reasoners.planner.terms import Found, Rule, Term, table_term, tagged


def _either(found: Found, context: Context) -> list[Term] | None:
    """Conditions on different fields, of which a row must meet one."""
    first, *others = sides = tagged(found.all(), "condition")
    if tagged(found.before + found.after, "condition", "not") or tagged(sides[:-1], "negated"):
        raise Unclear('I cannot tell how far "or" reaches in this question. Ask for each side on its own.')
    table = context.bridge(side.table for side in sides)
    if first.filter is None or table is None:
        return None
    wanted = first.filter.model_copy(update={"alternatives": tuple(side.filter for side in others)})
    return [Term(found.text, frozenset({"condition"}), table=table, field=first.field, filter=wanted)]


def _count_of_groups(found: Found, _: Context) -> list[Term]:
    """ "How many customers have sales over 500" finds those customers, and then counts them."""
    tally, *rest = found.all()
    if tagged([*found.before, *rest, *found.after], "by", "each", "per", "periodic", "share") or tagged(
        found.before + found.after, "amount"
    ):
        raise Unclear(f"I can count the {tally.text} that pass such a test only overall. Ask for that count alone.")
    counted = tally.amount.counted if tally.amount else None
    if counted and any(_admits_none(test, counted.name) for test in tagged(found.all(), "having")):
        raise Unclear(f'I cannot count that, as it includes {tally.text} with none at all. Ask "which {tally.text}".')
    noun = table_term(counted) if counted else tally.becomes("noun", "field", "plural", amount=None)
    return [noun.also("asked", "counted_groups"), *rest]


def _admits_none(test: Term, table: str) -> bool:
    """Groups come from the rows that there are, so "fewer than 3 orders" would miss those with no order."""
    wanted = test.filter
    limits = [value for value in wanted.values if isinstance(value, int | float)] if wanted else []
    return bool(wanted and wanted.op in ("lt", "lte") and test.table != table and any(limit > 0 for limit in limits))


COMBINING: tuple[Rule[Context], ...] = (
    Rule("(?=amount) tally .* of_tally", _count_of_groups),
    Rule("condition (comma? or (with|who|in|of|by|link)* condition)+", _either),
)
