"""Buying, selling, paying and owing. Whose money moves decides which figure each of these verbs is of."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

from milliner.language.chart import Leaf
from milliner.language.lexicon.senses import UNUSUAL, Verb
from milliner.language.lexicon.spans import WORD
from milliner.language.open_items import Debt, debts
from milliner.language.schema import Schema
from milliner.language.tokens import Phrase, phrase_of
from milliner.language.tree import Criteria, FieldTest, Quantity, restrict
from milliner.language.usual_figures import usual_figures
from milliner.semantic.catalog import Role

AS_A_LINK = 1.5
"""What it costs to take one of them as saying only that two things are connected."""


def with_trades(leaves: Sequence[Leaf], words: Phrase, schema: Schema) -> list[Leaf]:
    named = (leaf for leaf in leaves if leaf.category in ("Noun", "Value") and not _is_of_a_flag(leaf, schema))
    fields = [_whose(leaf, schema) for leaf in named]
    has_buyer, has_seller = (any(schema.is_called(name, kind) for name in fields) for kind in ("buyers", "sellers"))
    found = [leaf for leaf in leaves if not _is_takings(leaf, words, schema)]
    for leaf in leaves:
        if leaf.category == "Trade":
            senses = _trade(leaf, words, schema, has_buyer=has_buyer or "who" in words)
            senses = chain.from_iterable(_with_its_status(sense, leaves) for sense in senses)
            is_named = _is_redundant(leaf, leaves, schema)
            found += (
                s._replace(cost=UNUSUAL) if is_named and s.category == "link" and s.cost > UNUSUAL else s
                for s in senses
            )
        elif leaf.category == "Owing":
            found += _owing(leaf, words, schema, has_buyer=has_buyer, has_seller=has_seller)
    return found


def _is_of_a_flag(leaf: Leaf, schema: Schema) -> bool:
    field = schema.field(leaf.node.field)
    return bool(field and schema.flag(field))


def _whose(leaf: Leaf, schema: Schema) -> str:
    """A campaign is no buyer for being a column in a table of user revenue, but a name in a list of users is."""
    is_a_list = leaf.table and schema.catalog.entities[leaf.table].display
    return str(leaf.node.field or leaf.table) if is_a_list else (leaf.node.field or leaf.table).rpartition(".")[2]


def _with_its_status(verb: Leaf, leaves: Sequence[Leaf]) -> Iterator[Leaf]:
    """Where some bills are marked "Paid", what was paid may be those alone."""
    yield verb
    for status in (leaf for leaf in leaves if leaf[:3] == (verb.start, verb.end, "Value") and leaf.cost < UNUSUAL):
        if verb.category == "Verb":
            yield verb._replace(node=replace(verb.node, where=(status.node,)))


def _is_redundant(verb: Leaf, leaves: Sequence[Leaf], schema: Schema) -> bool:
    """It need not supply a figure, since one follows it, or since the data has none for it."""
    figures = (one for one in leaves if one.category == "Figure" and one.cost < 1 and one.start > verb.start)
    is_followed = any(not schema.language.is_a(one.text, "Unit", "Periodic") for one in figures)
    is_a_value = any(one.category == "Verb" and one.start == verb.start for one in leaves)
    return is_followed or (verb.node == "sell" and not (is_a_value or schema.concept(["revenue", "quantity"])))


def _is_takings(leaf: Leaf, words: Phrase, schema: Schema) -> bool:
    """What "we paid" is not the amount that was paid on our invoices."""
    is_ours = leaf.category in ("Verb", "Figure") and words[int(leaf.start) - 1] == "we"
    return is_ours and schema.language.root(leaf.text) == "pay" and schema.is_of_sales(leaf.table)


def _trade(leaf: Leaf, words: Phrase, schema: Schema, *, has_buyer: bool) -> Iterator[Leaf]:
    start, end, kind = int(leaf.start), int(leaf.end), leaf.node
    is_ours = not set(schema.language.names["ourselves"]).isdisjoint(words[max(start - 3, 0) : start])
    is_to_us = words[end : end + 1] == ("us",)
    if (kind == "sell" and is_to_us) or words[start:end] == ("cost", "us"):  # what a supplier bills us, we spend
        kind, is_ours = "spend", True
    if kind == "collect":
        amount = schema.concept(["receipts", "payments"])
        taken = amount and leaf._replace(category="Verb", node=Verb(amount.table, measure=amount), table=amount.table)
        yield taken._replace(cost=WORD) if isinstance(taken, Leaf) else leaf._replace(category="link", node=None)
        return
    is_called_for = any(schema.language.is_a(word, "aux") or word in ("we", "who", "to") for word in words[:start])
    is_a_noun = words[start:end] == ("spend",) and not (is_called_for or schema.language.is_plural(words[start - 1]))
    verbs = list(_verbs(kind, schema, is_ours=is_ours, has_buyer=has_buyer or is_to_us))
    if is_a_noun:  # "maintenance spend". With nothing spent but by customers, it may be theirs.
        theirs = [] if verbs or is_ours else list(_verbs(kind, schema, is_ours=False, has_buyer=True))
        for verb, cost in [] if schema.concept(["spend"]) else verbs + theirs:
            figure = leaf._replace(category="Figure", node=verb.measure, table=verb.table)
            yield figure._replace(cost=cost + 2 * WORD, unsure=bool(theirs))
        return
    is_of_settling = kind == "pay" and words[start - 1] == "been" and not schema.concept(["payments", "spend"])
    for verb, cost in verbs:  # what was billed does not say what has been paid
        yield leaf._replace(
            category="Verb", node=verb, cost=cost + WORD, table=verb.table, unsure=is_of_settling and not verb.date
        )
    if not is_ours or kind in ("sell", "earn"):
        yield leaf._replace(category="link", node=None, cost=AS_A_LINK)


def _verbs(kind: str, schema: Schema, *, is_ours: bool, has_buyer: bool) -> Iterator[tuple[Verb, float]]:
    """What we pay is never revenue. What a customer pays is."""
    sales, units = schema.concept(schema.language.names["usual"][:1]), schema.concept(["quantity"])
    outlay, is_theirs = _outlay(kind, schema, is_ours=is_ours), has_buyer and not is_ours
    if sales and (kind == "sell" or is_theirs or (kind == "earn" and (is_ours or not has_wages(schema)))):
        yield Verb(sales.table, measure=sales, of_goods=kind in ("buy", "sell")), 0.1
    elif units and kind in ("sell", "buy") and not outlay:
        yield Verb(units.table, measure=units, of_goods=True), 0.1
    if kind in ("buy", "pay", "spend"):
        for amount in [outlay] if outlay else _spending(schema):
            paid = next((date.name for date in schema.dates(amount.table, "payment") if kind == "pay"), None)
            is_other = paid != schema.catalog.entities[amount.table].time  # a bill is paid on its date of payment
            yield Verb(amount.table, paid if is_other else None, amount), 0.1 + UNUSUAL * bool(sales and is_theirs)


def has_wages(schema: Schema) -> bool:
    return any(schema.is_called(metric.label, "wages") for metric in schema.actuals)


def _outlay(kind: str, schema: Schema, *, is_ours: bool) -> Quantity | None:
    """Beside our sales, payments are our customers', and the cost of what was sold was paid to no one who is named."""
    for concept in schema.language.names["payments" if kind == "pay" else "outlays"]:
        amount = schema.concept([concept])
        is_doubtful = (concept, is_ours) == ("payments", True) or (concept, kind) == ("cost", "pay")
        if amount and not (is_doubtful and schema.is_of_sales(amount.table)):
            return amount
    return None


def _spending(schema: Schema) -> list[Quantity]:
    """With no metric for it, money that is neither takings nor set beside any."""
    lines, sellers = schema.concept(["revenue"]), schema.concept(["suppliers"])
    is_one_list = lines and sellers and lines.table == sellers.table and schema.is_of_purchases(lines.table)
    if lines and is_one_list and " * " in str(lines.column):  # suppliers' orders, with no customers
        return [Quantity(lines.table, column=lines.column)]
    if not schema.concept(schema.language.names["usual"][:1]):
        amounts = (
            a for a in usual_figures(schema, []) if schema.is_money(a) and not schema.is_called(a.table, "payers")
        )
        amounts = (amount for amount in amounts if getattr(schema.metric(amount), "polarity", "") != "up")
        return [restrict(amount, _not_income(amount.table, schema)) for amount in amounts]
    bought = (e.name for e in schema.catalog.entities.values() if schema.is_called(e.label, "purchases"))
    return [amount for table in bought for amount in usual_figures(schema, [table]) if amount.table == table]


def _not_income(table: str, schema: Schema) -> Criteria:
    """Where one column of amounts holds both, only the rows that are not income were spent."""
    fields = (field for near in schema.routes.lookups(table) for field in schema.catalog.fields_of(near))
    marks = ((field, value) for field in fields for value in field.values if value.casefold() in ("revenue", "income"))
    return tuple(FieldTest(field.name, "is_not", (value,)) for field, value in marks)[:1]


def _owing(leaf: Leaf, words: Phrase, schema: Schema, *, has_buyer: bool, has_seller: bool) -> list[Leaf]:
    is_ours = leaf.text.casefold() == "owe" and "we" in words[: int(leaf.start)]
    is_to_us = not {"us", "owes"}.isdisjoint(words) or ("we" in words and leaf.text == "owed")
    is_told = is_ours or is_to_us or (has_buyer and "who" not in words)
    sides = [is_ours] if is_told else [True] if has_seller else [False, True]
    found = next(filter(None, (list(debts(schema, ours=side)) for side in sides)), []) or list(_loans(schema))
    found = found or [debt for debt in _left_to_pay(schema) if schema.is_of_purchases(debt.table) in sides]
    return [leaf._replace(category=leaf.node.title(), node=debt, cost=WORD, table=debt.table) for debt in found]


def _loans(schema: Schema) -> Iterator[Debt]:
    """What is owed on a loan is its balance."""
    tables = (entity.name for entity in schema.catalog.entities.values() if schema.is_called(entity.label, "debts"))
    balances = filter(None, (schema.field(f"{table}.balance") for table in tables))
    return (Debt(field.table, schema.amount_in(field)) for field in balances)


def _left_to_pay(schema: Schema) -> Iterator[Debt]:
    """A column may say what each row still owes, with no date by which it is due."""
    for field in schema.catalog.fields.values():
        words = [word for word in phrase_of(field.label) if not schema.is_called(word, "amounts", "sums")]
        words = words[:-1] if words[1:] == ["balance"] else words
        if field.role is Role.MEASURE and len(words) == 1 and schema.is_called(words[0], "unpaid"):
            yield Debt(field.table, schema.amount_in(field))
