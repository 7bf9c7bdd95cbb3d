"""What a question adds about which rows count and what to show: "whatever the status", "with totals", "by count"."""

from dataclasses import replace

from milliner.language.chart import rule
from milliner.language.grammar.clauses import Clause, role
from milliner.language.grammar.conditions import by_that_date
from milliner.language.lexicon.senses import Verb
from milliner.language.schema import Schema
from milliner.language.tree import (
    Expression,
    FieldTest,
    Has,
    MemberSet,
    Rank,
    Tally,
    only,
)  # fmt: skip

role("including", "including Value")


role("including", "Value included", cost=-0.4)


role("regardless", "including Adjective Noun", "including Value classifier", cost=-0.2)


role("defined", "open meaning? Formula close", "comma meaning Formula", "comma Quotient", cost=-0.5)


role("any_status", "any_status", cost=-0.6)


role("listing", "names_only", cost=-0.3)


role("money", "by_value", cost=0.9)


@rule("Clause", "Value and Value one? included", "including Value and Value one?", cost=-0.6)
def both_included(_: Schema, first: FieldTest, second: FieldTest) -> Clause | None:
    """ "Drafts and free ones included"."""
    both = (Clause("including", first), Clause("including", second))
    return Clause("several", both) if first.field != second.field else None


@rule("Clause", "regardless Noun any_status?", "comma|open all Noun together|counts_too|any_status?", cost=-0.7)
@rule("Clause", "regardless rows", "comma|open all rows counts_too?", cost=-0.2)
def regardless(_: Schema, members: MemberSet | None = None) -> Clause | None:
    """ "All sizes together" and "whatever the status" say that there is no filter and no breakdown."""
    if members is None:
        return Clause("any_status")
    is_told = any(getattr(condition, "op", "") != "not_blank" for condition in members.where)
    return None if is_told or members.unit else Clause("regardless", members.bare)


@rule("Clause", "regardless Noun", cost=-0.3)
def all_of_a_kind(schema: Schema, events: MemberSet) -> Clause | None:
    """ "Across all online orders" takes in those that were cancelled."""
    is_told = events.where and schema.is_event(events) and schema.void_markers
    return Clause("several", (Clause("where", (Has(events),)), Clause("any_status"))) if is_told else None


@rule("Clause", "gross_of Noun", cost=-0.2)
def before_returns(schema: Schema, returns: MemberSet) -> Clause | None:
    """Returns that have a table of their own are in no figure of sales."""
    is_apart = returns.plural and not returns.where and schema.is_thing(returns)
    return (
        Clause("gross")
        if is_apart and schema.is_called(schema.catalog.entities[returns.table].label, "reversals")
        else None
    )


@rule("Clause", "splitting Measure particle", cost=-0.2)
def broken_down(_: Schema, measure: Expression) -> Clause:
    return Clause("several", (Clause("breakdown"), Clause("show", measure)))


@rule("Clause", "and what|much aux? each Verb", "and what|much aux? Verb on|with|from each", cost=-0.5)
def with_what_each_did(_: Schema, verb: Verb) -> Clause | None:
    """ "…, and what each brought in"."""
    return None if verb.where or verb.date else Clause("show", verb.measure or Expression(), joined="and")


@rule("Clause", "along names_and? total|vague", "and much aux? each", "and much aux each Trade", cost=-0.3)
def with_its_figure(_: Schema, *trade: str) -> Clause:
    """ "The top five, with totals"."""
    return Clause("show", Expression(), joined="and")


@rule("Clause", "comma|open by Date close?", cost=0.2)
def dated_by(schema: Schema, date: MemberSet) -> Clause:
    """ "Sales per quarter, by close date"."""
    return Clause("several", (Clause("where", by_that_date(schema, date)), Clause("dated_by")))


@rule("Clause", "along tally", cost=0)
def with_its_count(_: Schema) -> Clause:
    return Clause("show", Tally(), joined="and")


@rule("Clause", "open? by tally|number|volume close?", cost=0.1)
def by_count(_: Schema) -> Clause:
    """ "The share of invoices that are paid, by count"."""
    return Clause("counted")


@rule("Clause", "comma|open in Figure close?", cost=0)
def in_units(schema: Schema, measure: Expression) -> Clause | None:
    return (
        Clause("in_units")
        if getattr(schema.metric(measure), "concept", None) == "quantity" and not measure.where
        else None
    )


@rule("Clause", "prep all|both Noun", "both Noun", cost=0.4)
def all_of_them(schema: Schema, members: MemberSet) -> Clause | None:
    """ "For both accounts" is no filter."""
    return (
        Clause("all_of", members.bare)
        if members.plural and members.field and not (members.where or members.unit)
        else None
    )


@rule("Clause", "Members only", "including only Members", "only including Members", cost=-0.2)
def only_those(_: Schema, members: MemberSet) -> Clause | None:
    return Clause("where", (Has(members),)) if members.where and not only(Rank, members.where) else None


@rule("Clause", "only Members", cost=0.8)
def those_only(schema: Schema, members: MemberSet) -> Clause | None:
    """It cannot follow things, since "customers only order Tea" says more than that they order it."""
    clause = only_those(schema, members)
    return clause and replace(clause, role="only")
