"""What is owed or overdue: the items that are still open, and on whose side the debt is."""

from dataclasses import dataclass
from datetime import timedelta

from milliner.evidence.formats import format_amount
from milliner.notes import warning
from milliner.reasoners.planner.conditions import condition
from milliner.reasoners.planner.context import Context, Unclear
from milliner.reasoners.planner.terms import Found, Rule, Sense, Term, search, tagged
from milliner.reasoners.planner.tokens import phrase_of
from milliner.semantic.catalog import Field, Metric, Role, Unit

OWED = ("receivables", "payables")
MOST_DAYS = 36_500


@dataclass(frozen=True)
class OpenItems:
    due: Field
    amount: tuple[Term, ...]
    unsettled: tuple[Term, ...]
    """What tells the open rows from the rest, if the table has both."""


def _open(found: Found, context: Context) -> list[Term]:
    days, terms = _days_late(found.all())
    if tagged(terms, "period", "periodic", "not", "why", "gt", "gte", "lt", "lte", "between"):
        raise Unclear('I can say what is owed today, or "more than 30 days overdue", but not under that condition.')
    items, today = _chosen(terms, context), format_amount(context.today, Unit(kind="date"))
    context.assumptions.append(
        warning("as-at-today", f"This is as at {today}, and payments since the data ends are unknown.")
    )
    cut_off = (context.today - timedelta(days)).isoformat()
    late = [condition("overdue", items.due, "lt", cut_off)] if tagged(terms, "overdue") else []
    has_figure = tagged(terms, "count") or _tables_of_money(terms)
    rest = [term for term in terms if not term.has("overdue", "owing", "vague", "worth")]
    end = next((place for place, term in enumerate(rest) if term.has("by", "each", "per", "comma")), len(rest))
    return [*rest[:end], *(() if has_figure else items.amount), *late, *items.unsettled, *rest[end:]]


def _days_late(terms: list[Term]) -> tuple[int, list[Term]]:
    found = search("(by|of)? op:(gt|gte) days:(number) unit:(unit)", terms) if tagged(terms, "overdue") else None
    if found is None or found["unit"].grain != "day" or not 0 < (found["days"].number or 0) < MOST_DAYS:
        return 0, terms
    return int(found["days"].number or 0) - found["op"].has("gte"), [*found.before, *found.after]


def _chosen(terms: list[Term], context: Context) -> OpenItems:
    dates = (field for field in context.catalog.fields.values() if field.role is Role.TIME)
    lists = [items for due in dates if "due" in phrase_of(due.label) and (items := _open_items(due, context))]
    named = [{sense.table for sense in term.senses} for term in terms if term.senses]
    fitting = [items for items in lists if all(tables & context.lookups(items.due.table).keys() for tables in named)]
    fitting = [items for items in fitting if _is_on_that_side(items.due.table, terms, context)]
    if not fitting:
        raise Unclear("To tell that, I need those invoices with a due date, and a sign of how much of each is unpaid.")
    options = {context.catalog.entities[items.due.table].label: items for items in fitting}
    return options[context.choose("Which are meant?", options)] if len(options) > 1 else fitting[0]


def _open_items(due: Field, context: Context) -> OpenItems | None:
    amounts = [m for m in context.measures(due.table) if m.formula.startswith("sum(") and m.unit.kind != "count"]
    unsettled = _unsettled(due.table, context)
    if owed := [metric for metric in amounts if metric.concept in OWED]:
        return OpenItems(due, (_figure(owed[0]),), unsettled)
    billed = [m for m in amounts if set(phrase_of(m.label)) & set(context.language.gross) and not m.concept]
    billed = billed or [metric for metric in amounts if metric.concept in ("revenue", "spend")]
    if not (billed and unsettled):
        return None
    if paid := [metric for metric in amounts if metric.concept == "payments"]:
        return OpenItems(due, (_figure(billed[0]), Term("less", frozenset({"minus"})), _figure(paid[0])), unsettled)
    return None if _is_paid_in_part(due.table, context) else OpenItems(due, (_figure(billed[0]),), unsettled)


def _is_paid_in_part(table: str, context: Context) -> bool:
    """Then what was billed is more than what is owed."""
    partly, fields = set(context.language.partly), context.catalog.fields_of(table)
    statuses = (phrase_of(value) for field in fields if _paid(field, context) for value in field.values)
    headers = (phrase_of(field.label) for field in fields if field.role is Role.MEASURE)
    signs = [*(set(words) - {"paid", "due", "outstanding"} for words in statuses), *map(set, headers)]
    return any(words & partly for words in signs)


def _paid(field: Field, context: Context) -> list[str]:
    return [value for value in field.values if value.casefold() in context.language.settled]


def _unsettled(table: str, context: Context) -> tuple[Term, ...]:
    fields = context.catalog.fields_of(table)
    for field in fields:
        if paid := _paid(field, context):
            return (condition("unpaid", field, "is_not", *paid, *field.void),)
    dates = [f for f in fields if f.role is Role.TIME and set(phrase_of(f.label)) & set(context.language.settled)]
    voided = [condition("unpaid", field, "is_not", *field.void) for field in fields if field.void]
    return (condition("unpaid", dates[0], "blank"), *voided) if dates else ()


def _one_side(found: Found, context: Context) -> list[Term]:
    """What we owe is never what we are owed."""
    terms = found.all()
    if not all(_is_on_that_side(table, terms, context) for table in _tables_of_money(terms)):
        whom = "we owe to suppliers" if tagged(terms, "by_us") else "customers owe to us"
        raise Unclear(f"The data does not show what {whom}. {context.session()}")
    return [term for term in terms if not term.has("by_us", "to_us")]


def _is_on_that_side(table: str, terms: list[Term], context: Context) -> bool:
    near = {m.concept for m in context.catalog.metrics.values() if m.tables[0] in context.lookups(table)}
    is_ours = "customers" not in near and not near.isdisjoint(("suppliers", "payables", "spend"))
    return not tagged(terms, "to_us" if is_ours else "by_us")


def _tables_of_money(terms: list[Term]) -> set[str]:
    senses = (sense for term in terms for sense in term.senses)
    return {sense.table for sense in senses if (named := sense.metric or sense.field) and named.unit.kind == "money"}


def _figure(metric: Metric) -> Term:
    return Term(metric.label, frozenset({"name"}), (Sense(metric.tables[0], metric=metric),))


ARREARS: tuple[Rule[Context], ...] = (
    Rule("^.* (overdue|owing) .*", _open),
    Rule("^.* (by_us|to_us) .*", _one_side),
)
