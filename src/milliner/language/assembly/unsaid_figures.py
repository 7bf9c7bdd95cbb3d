"""Puts a figure in each place where a question leaves one unsaid."""

from collections.abc import Iterator, Sequence

from milliner.books.model import CASHBOOK, LEDGER, OPEN_BILLS, OPEN_INVOICES
from milliner.language.assembly.partial_tree import PartialTree
from milliner.language.schema import Schema
from milliner.language.tree import (
    Aggregation,
    Arithmetic,
    Expression,
    FieldTest,
    Has,
    MemberSet,
    Planned,
    Quantity,
    Rank,
    Share,
    Tally,
    Threshold,
    Unsaid,
    deciding,
    filled_with,
    is_unsaid,
    only,
    rewrite,
    unrestricted,
    walk,
)  # fmt: skip
from milliner.language.usual_figures import MOST_GUESSES, is_usual, usual_against_plan, usual_figures
from milliner.semantic.catalog import Role

OLDEST = 120
_NOT_BY_THEIR_TRADE = ((CASHBOOK, "party"), (OPEN_INVOICES, "customer"), (OPEN_BILLS, "supplier"))


def with_figure(draft: PartialTree, schema: Schema) -> Iterator[PartialTree]:
    """A figure that is unsaid in one place is the one that is named in another, or else the data's usual one."""
    if not any(is_unsaid(measure) for measure in walk(draft, Expression)):
        yield draft
        return
    ranked = [rank.by for rank in walk(draft, Rank)]
    named = [
        m for top in (*draft.figures, *ranked) for m in _wholes(top) if not any(map(is_unsaid, walk(m, Expression)))
    ]
    if not named and Expression() in draft.figures:  # "with revenue above 100, and how much each"
        named = [
            test.measure for m in draft.members for test in only(Threshold, m.where) if type(test.measure) is Quantity
        ]
    is_a_multiple = any(is_unsaid(ratio.left) for ratio in only(Arithmetic, deciding(draft)))
    if is_a_multiple or any(
        is_unsaid(test.measure) for share in walk(draft, Share) for test in walk(share.part, Threshold)
    ):
        named = [measure for measure in named if not isinstance(measure, Tally)]  # "the share of orders under 200"
    if Expression() in draft.figures and only(
        Tally, draft.figures
    ):  # beside a count, "what they were worth" is another figure
        named = [measure for measure in named if measure not in draft.figures]
    tables = [t for t in schema.tables(draft) if not schema.catalog.entities[t].scenario] or _planned_tables(
        draft, schema
    )
    called = (name for m in draft.everyone for name in (m.field or m.table, *_synonyms(m, schema)))
    of_sellers = any(schema.is_called(name, "sellers") for name in called)
    tests = tuple(walk(draft, FieldTest))
    guesses: list[Expression] = (
        [unrestricted(named[0])]
        if named
        else [*(_guesses(draft, tables, tests, of_sellers, schema) or _only_price(tables, schema))]
    )
    if named and (ages := _ages(draft, tables, schema)):
        yield from (filled_with(unrestricted(named[0]), _bounded_by(age, draft)) for age in ages)
        return
    if only(Quantity, named[:1]) and any(is_unsaid(test.measure) and test.values for test in walk(draft, Threshold)):
        home = schema.home(named[0])
        own = schema.principal(home) if home else None  # "the balance on loans of 30,000" may go by what was lent
        guesses += [own] if own and own != guesses[0] and not schema.catalog.books else []
    if not guesses or (
        not named and any(is_unsaid(t.measure) and isinstance(t.than, Quantity) for t in walk(draft, Threshold))
    ):
        raise Unsaid("Name the figure that is meant.")
    for guess in guesses[:MOST_GUESSES]:
        filled = filled_with(guess, draft)
        if [guess] == _ages(draft, tables, schema):
            yield filled.plus(-0.5)  # a bare number on people is their age as surely as if it were said
            continue
        yield (
            filled
            if named or (tables and _asks_for_a_number(draft))
            else filled.but(guessed=guess).plus(0.4 * any(is_unsaid(t.measure) for t in walk(draft, Threshold)))
        )


def _synonyms(members: MemberSet, schema: Schema) -> tuple[str, ...]:
    field = schema.field(members.field)
    return field.synonyms if field else ()


def _only_price(tables: list[str], schema: Schema) -> list[Expression]:
    """Rows that have a price and no quantity may each be one sale."""
    fields = (field for table in tables or schema.catalog.entities for field in schema.catalog.fields_of(table))
    measures = [field for field in fields if field.role is Role.MEASURE]
    is_sole = len(measures) == 1 and measures[0].unit.kind == "money" and not schema.has_balances(measures[0].table)
    is_sole = is_sole and not (schema.catalog.books or schema.is_additive(schema.amount_in(measures[0])))
    return [Aggregation("sum", schema.amount_in(measures[0]))] if is_sole else []


def _guesses(
    draft: PartialTree, tables: list[str], tests: tuple[FieldTest, ...], of_sellers: bool, schema: Schema
) -> Sequence[Expression]:
    """Against a plan, only a figure that has one will do."""
    usual = _of_parties(draft, schema)
    usual = usual_figures(schema, tables, tests, of_sellers=of_sellers) if usual is None else usual
    if (ages := _ages(draft, tables, schema)) is not None:
        return ages
    if (
        "breakdown" in draft.marks
        and tables
        and not any(getattr(schema.metric(amount), "concept", None) for amount in usual)
    ):
        return [Tally(schema.rows(tables[0]))]
    causes = [
        m for m in draft.members if m.field and schema.is_called(schema.head(m.field.partition(".")[2]), "causes")
    ]
    if causes and "top" in draft.marks and not draft.marks & {"much", "money"}:
        return [Tally(schema.rows(causes[0].table))]
    if tables and _asks_for_a_number(draft):
        return [schema.concept(["quantity"], tables) or Tally(schema.rows(tables[0]))]
    counted = [has.members for has in only(Has, draft.where) if has.members.plural and schema.is_thing(has.members)]
    if (
        counted
        and not any(walk(draft, Share))
        and not any(amount.table == counted[0].table or is_usual(schema, amount) for amount in usual)
    ):
        return [] if "much" in draft.marks else [Tally(counted[0].bare)]  # "growth in signups" is in their number
    is_a_ratio = any(walk(draft, Share)) or any(node.operator == "/" for node in only(Arithmetic, draft.figures))
    if is_a_ratio and tables and usual and all(schema.is_pay(amount) for amount in usual[:1]):
        return [Tally(schema.rows(tables[0]))]  # "the ratio of men to women" counts them
    if any(walk(draft, Planned)) or any(
        schema.period(a.baseline) is None and not a.baseline.startswith("prior") for a in draft.against
    ):
        return usual_against_plan(schema, tables, tests, draft.everyone) or usual
    is_ranked = any(is_unsaid(rank.by) for rank in walk(draft, Rank)) and "much" not in draft.marks
    is_a_stretch = is_ranked and tables and usual and not any(is_usual(schema, amount) for amount in usual)
    return [Tally(schema.rows(usual[0].table)), *usual] if is_a_stretch else usual


def _asks_for_a_number(draft: PartialTree) -> bool:
    """As "how many more Bolts than Clamps" does."""
    is_of_events = "happened" in draft.marks and not draft.marks & {"much", "money", "function"}  # "sign-ups per month"
    return is_of_events or "in_units" in draft.marks or ("many" in draft.marks and any(only(Arithmetic, draft.figures)))


def _ages(draft: PartialTree, tables: list[str], schema: Schema) -> list[Quantity] | None:
    """For "employees over 50". None if it cannot be an age, and empty if the data has only bands of ages."""
    bounds = (float(t.values[-1]) for t in walk(draft, Threshold) if is_unsaid(t.measure) and t.values)
    ages = [f for table in tables for f in schema.catalog.fields_of(table) if schema.is_age(f)]
    if not (ages and any(1 <= bound < OLDEST for bound in bounds)):
        return None
    return [schema.amount_in(age) for age in ages if age.role is Role.MEASURE]


def _bounded_by(measure: Expression, draft: PartialTree) -> PartialTree:
    return rewrite(draft, lambda node: filled_with(measure, node) if isinstance(node, Threshold) else node)


def _of_parties(draft: PartialTree, schema: Schema) -> list[Quantity] | None:
    """In books, customers are measured by revenue, and not by what they paid or still owe."""
    books = schema.catalog.books
    fields = {members.field for members in draft.everyone}
    if books is None or LEDGER not in books.tables or any(test.op == "is" for test in walk(draft, FieldTest)):
        return None
    others = {f"{books.tables.get(role)}.{name}" for role, name in _NOT_BY_THEIR_TRADE}
    if others & fields and any(walk(draft, Rank)):
        return []
    revenue = schema.concept(["revenue"], [books.tables[LEDGER]])
    return [revenue] if revenue and f"{books.tables[LEDGER]}.customer" in fields else None


def _planned_tables(draft: PartialTree, schema: Schema) -> list[str]:
    plans = (
        metric
        for table in schema.tables(draft)
        for metric in schema.catalog.metrics.values()
        if metric.tables[0] == table
    )
    return list(dict.fromkeys(schema.catalog.metrics[plan.plans].tables[0] for plan in plans if plan.plans))[:1]


def _wholes(measure: Expression) -> Iterator[Expression]:
    """The figure itself, or what it is a change, a share or a plan of."""
    inner = getattr(measure, "of", None)
    yield from _wholes(inner) if inner is not None and not isinstance(measure, Aggregation) else [measure]
