"""Shares, rates, changes and running figures."""

from dataclasses import replace

from milliner.language.chart import rule
from milliner.language.grammar.arithmetic import arithmetic
from milliner.language.grammar.measures import aggregate, count, done, implied_count, periodic
from milliner.language.grammar.nouns import is_count
from milliner.language.lexicon import Numeral
from milliner.language.lexicon.senses import Verb
from milliner.language.schema import Schema
from milliner.language.tokens import phrase_of
from milliner.language.tree import (
    Change,
    Criteria,
    Criterion,
    During,
    Each,
    Expression,
    FieldTest,
    Has,
    MemberSet,
    Planned,
    Quantity,
    Share,
    Tally,
    Threshold,
    Versus,
    Window,
    is_unsaid,
    only,
    restrict,
    unrestricted,
    walk,
    without,
)  # fmt: skip
from milliner.language.usual_figures import of_named_accounts
from milliner.semantic.catalog import Metric, Role
from milliner.semantic.query import Operator


def _share(schema: Schema, measure: Expression, part: Criteria) -> Expression | None:
    """A period is of the whole too, unless it is all that picks out the part."""
    rows = part[0].members.where if len(part) == 1 and isinstance(part[0], Has) else part
    periods = tuple(p for p in only(During, rows) if not p.date and rows[1:])
    if isinstance(measure, Tally) and schema.is_row(measure.members) and not schema.is_event(measure.members):
        periods = ()
    if periods and rows is not part:
        part = (Has(replace(only(Has, part)[0].members, where=without(During, rows))),)
    elif periods:
        part = without(During, part)
    if not part or only(Versus, part) or isinstance(measure, Share):
        return None
    return Share(unrestricted(measure), part, where=(*measure.where, *periods))


@rule("Whole", "Measure", cost=0)
@rule("Whole", "total", cost=0.2)
def whole(_: Schema, measure: Expression | None = None) -> Expression:
    return measure or Expression()


@rule("Whole", "Members", cost=0.1)
def whole_number(schema: Schema, members: MemberSet) -> Expression | None:
    """A share of "fuel" is not of the rows of a table about fuel."""
    is_stuff = (
        not members.plural and schema.catalog.entities[members.table].label.endswith(" rows") if members.table else True
    )
    is_stuff |= not members.plural and schema.is_called(members.table, "sums")  # of "all commission"
    return count(schema, members) if schema.is_thing(members) and not is_stuff else None


@rule(
    "Figure",
    "share of Whole rel? Claim",
    "share of Whole comma? by tally comma? Claim",
    "share of Whole comma in share comma Claim",
    "prep Whole comma? ask? share Claim",
    cost=0,
)
@rule("Figure", "on what share of Whole aux|be Fact", cost=-0.2)
@rule("Figure", "share of Whole Predicate", cost=0.7)
def share_that(schema: Schema, measure: Expression, part: Criteria) -> Expression | None:
    """ "What share of West sales is furniture?" What comes before the verb is the whole."""
    return _share(schema, measure, part)


@rule("Figure", "Adjective s? share of|in Whole", "Adjective share", cost=0.1)
@rule("Figure", "share of Adjective Whole", "Adjective Whole share", cost=1.1)
def share_of(schema: Schema, part: Criteria, measure: Expression | None = None) -> Expression | None:
    return _share(schema, measure or Expression(), part)


@rule("Figure", "share of Whole", "Whole as? share", "Whole as share of total", "share of? total?", cost=1.3)
def share_of_total(_: Schema, measure: Expression | None = None) -> Expression | None:
    measure = measure or Expression()
    return None if isinstance(measure, Share) else Share(unrestricted(measure), where=measure.where)


@rule("Figure", "each Noun s share of|in Whole", cost=-0.2)
def share_of_each(schema: Schema, members: MemberSet, measure: Expression) -> Expression | None:
    share = share_of_total(schema, measure)
    return share and restrict(share, (Each(members),))


@rule("Figure", "share of each Noun s Whole Claim", cost=-0.3)
def share_within_each(schema: Schema, members: MemberSet, measure: Expression, part: Criteria) -> Expression | None:
    """ "What share of each plan's customers have churned?" """
    share = _share(schema, measure, part)
    return share and restrict(share, (Each(members),))


@rule("Figure", "share of each Noun Claim", cost=-0.3)
def share_of_its_rows(schema: Schema, members: MemberSet, part: Criteria) -> Expression | None:
    """ "What percentage of each department has left?" """
    rows = None if schema.is_event(members) or not members.field else Tally(schema.rows(members.table))
    return rows and share_within_each(schema, members, rows, part)


@rule("Figure", "Figure rate", cost=-0.3)
def in_percent(schema: Schema, measure: Expression) -> Expression | None:
    """ "Margin percentage" is the margin."""
    metric = schema.metric(measure)
    is_in_points = metric and not {"pct", "percent", "%"}.isdisjoint(phrase_of(metric.label))
    return measure if metric and (metric.unit.kind == "ratio" or is_in_points) else None


@rule("Figure", "Figure rate", cost=0.7)
def rate_of_a_count(schema: Schema, part: Expression) -> list[Expression]:
    """A "scrap rate" is the scrap over one of the other counts beside it."""
    field = schema.field(getattr(part, "column", None))
    if field is None or not schema.is_additive(part) or schema.is_money(part):
        return []
    others = (f for f in schema.catalog.fields_of(field.table) if f.role is Role.MEASURE and f is not field)
    bases = (schema.amount_in(f) for f in others if schema.is_called(f.label, "bases") and f.unit.kind != "money")
    return [Share(unrestricted(part), whole=base, where=part.where) for base in bases if schema.is_additive(base)]


@rule("Figure", "Whole|Value as|be what? share of Whole|Value|Period", "ratio of Whole out_of Whole")
def as_a_share(schema: Schema, left: Expression | Criterion, right: Expression | Criterion) -> Expression | None:
    """A side that names no figure has the other's, unless it is an account of its own, as rent is beside revenue."""
    part, base = (Expression(where=(side,)) if isinstance(side, Criterion) else side for side in (left, right))
    if is_unsaid(part):
        part = restrict(of_named_accounts(schema, part.where) or unrestricted(base), part.where)
    if is_unsaid(base):
        base = restrict(unrestricted(part), base.where)
    if not part.where and unrestricted(part) != unrestricted(base):
        return Share(part, whole=unrestricted(base), where=base.where)
    common = tuple(period for side in (part, base) for period in only(During, side.where))
    if len(common) == 1 and unrestricted(part) != base:
        part, base = (replace(side, where=without(During, side.where)) for side in (part, base))
    shared = common if len(common) == 1 and common[0] not in part.where else ()
    if part == base:
        return Share(unrestricted(part), where=part.where + shared)
    fields = [{test.field for test in walk(side, FieldTest)} for side in (part, base)]
    if unrestricted(part) == unrestricted(base) and set.isdisjoint(*fields) and not common[1:]:
        return Share(unrestricted(base), part.where, where=base.where + shared)  # "North's share of online sales"
    return Share(part, whole=base, where=shared)


@rule("Figure", "share of Measure be Figure", "share of Measure link to|on|in Figure", cost=0)
def share_that_is(schema: Schema, base: Expression, part: Expression) -> Expression | None:
    """ "What share of revenue is profit?" """
    columns = [schema.field(getattr(side, "column", None)) for side in (part, base)]
    heads = {schema.language.root(phrase_of(field.label)[-1]) for field in columns if field}
    are_alike = all(columns) and len(heads) == 1 and all(map(schema.is_additive, (part, base)))  # parts, and good parts
    return as_a_share(schema, part, base) if are_alike or (schema.is_money(part) and schema.is_money(base)) else None


@rule("Figure", "share of Measure be prep? Figure", cost=0.9)
def share_of_another_count(schema: Schema, base: Expression, part: Expression) -> Expression | None:
    """ "What share of visits are from returning visitors?" """
    are_counts = all(
        isinstance(side, Quantity) and schema.is_additive(side) and not schema.is_money(side) for side in (part, base)
    )
    return as_a_share(schema, part, base) if are_counts and schema.home(part) == schema.home(base) else None


@rule("Figure", "share of Measure becoming Figure", cost=-0.3)
def conversion(_: Schema, base: Expression, part: Expression) -> Expression | None:
    """ "What share of clicks turned into orders?" """
    are_columns = isinstance(base, Quantity) and isinstance(part, Quantity) and not part.where
    return Share(part, whole=unrestricted(base), where=base.where) if are_columns else None


@rule("Figure", "share of Whole aux Members|Value makeup", cost=0)
def share_made_up(schema: Schema, measure: Expression, part: MemberSet | FieldTest) -> Expression | None:
    """ "What share of revenue do the top three customers make up?" """
    if isinstance(part, MemberSet):
        return _share(schema, measure, (Has(part),)) if part.where else None
    return _share(schema, measure, (part,))


@rule("Figure", "Members|Value together? makeup|be what share of Whole", cost=-0.2)
def share_of_them(schema: Schema, part: MemberSet | FieldTest, measure: Expression) -> Expression | None:
    """ "Desks and chairs make up what share of sales?" """
    return share_made_up(schema, measure, replace(part, joined="or") if isinstance(part, FieldTest) else part)


@rule("Figure", "share of be Predicate", cost=0.3)
def share_of_it(schema: Schema, part: Criteria) -> Expression | None:
    """ "And what share of it is Coffee?" """
    return _share(schema, Expression(), part)


@rule("Figure", "share of Adjective link? Claim", cost=0)
def share_of_a_kind(schema: Schema, whole: Criteria, part: Criteria) -> Expression | None:
    """ "What percentage of Finance is part-time?" """
    return _share(schema, Expression(where=whole), part)


@rule("Figure", "share of Measure aux|have|be? be? Verb", cost=-0.5)
def share_used(schema: Schema, plan: Expression, verb: Verb) -> Expression | None:
    """ "What share of the budget did we spend?" """
    planned = (
        plan.of if isinstance(plan, Planned) else schema.catalog.metrics.get(getattr(schema.metric(plan), "plans", ""))
    )
    achieved = schema.amount(planned) if isinstance(planned, Metric) else planned
    actual = done(schema, verb if verb.measure else replace(verb, measure=achieved))
    if actual is None or not (isinstance(plan, Planned) or getattr(schema.metric(plan), "scenario", None)):
        return None
    base = replace(plan, of=unrestricted(actual)) if isinstance(plan, Planned) else plan
    return Share(unrestricted(actual), whole=unrestricted(base), where=plan.where + actual.where)


@rule("Figure", "share of Measure aux Value Verb", cost=-0.5)
def share_used_by(schema: Schema, plan: Expression, subject: FieldTest, verb: Verb) -> Expression | None:
    """ "What share of its budget did Marketing spend?" """
    share = None if verb.where else share_used(schema, plan, verb)
    return share and restrict(share, (subject,))


@rule("Figure", "share of Measure aux|have|be? be? Verb", cost=-0.3)
def share_settled(schema: Schema, base: Expression, verb: Verb) -> Expression | None:
    """ "What share of the fees have we collected?" sets one sum against another."""
    part = done(schema, verb)
    are_sums = part and all(schema.is_money(side) and schema.is_additive(side) for side in (part, base))
    is_earned = getattr(schema.metric(part), "concept", None) == "revenue" if part else False  # profit is "made" too
    is_another = part and unrestricted(part) != unrestricted(base) and not (verb.of_goods or is_earned)
    return Share(part, whole=unrestricted(base), where=base.where) if part and are_sums and is_another else None


@rule("Figure", "Difference aux Measure Op Measure", "by much aux Measure Op Measure", cost=-0.4)
def exceeding(schema: Schema, *parts: str | Expression) -> Expression | None:
    """ "By what percent did actual cost exceed planned cost?" """
    (left, right), words = only(Expression, parts), only(str, parts)
    gap = arithmetic(schema, left, "-", right) if words[-1] == "gt" else None
    return Share(gap, whole=right) if gap and words[0] == "relative" else gap


@rule("Figure", "share of Measure aux|be Merit", cost=-0.5)
def share_met(schema: Schema, plan: Expression, merit: str) -> Expression | None:
    return share_used(schema, plan, Verb()) if merit == "better" else None


@rule("Figure", "Adjective rate", cost=0.1)
@rule("Figure", "rate of Adjective", cost=0.5)
@rule("Figure", "share still? Adjective", cost=0.4)
def rate(schema: Schema, part: Criteria) -> Expression | None:
    """ "Churn rate" is the share of rows that are so."""
    tables = schema.tables(part)
    return Share(Tally(schema.rows(tables[0])), part) if len(tables) == 1 else None


@rule("Figure", "share of Value", cost=0.4)
def rate_of_people(schema: Schema, kind: FieldTest) -> Expression | None:
    """A country's "proportion of women" is of its own staff."""
    is_of_people = schema.is_called(schema.catalog.entities[schema.tables(kind)[0]].label, "people", "persons")
    return rate(schema, (kind,)) if is_of_people and not schema.concept(["revenue"]) else None


@rule("Figure", "Noun Adjective rate", cost=0.1)
def rate_of_things(schema: Schema, members: MemberSet, part: Criteria) -> Expression | None:
    """ "Order cancellation rate"."""
    return Share(Tally(replace(members, plural=False)), part) if schema.is_thing(members) else None


@rule("Figure", "Flag", cost=0.7)
def incidence(schema: Schema, flag: FieldTest) -> Expression | None:
    """ "Churn by gender"."""
    return rate(schema, (flag,))


@rule("Figure", "Measure in|for Function Unit", cost=-0.3)
def in_a_usual_one(schema: Schema, measure: Expression, function: str, unit: str) -> Expression | None:
    """ "Spend in an average month"."""
    return aggregate(schema, function, periodic(schema, unit, measure)) if function in ("avg", "median") else None


@rule("Figure", "Value rate", cost=0.1)
def rate_of_decided(schema: Schema, test: FieldTest) -> Expression | None:
    """A win rate is usually of those that were won or lost."""
    field = schema.catalog.fields[test.field]
    decided = tuple(value for value in field.values if schema.is_called(value, "outcomes"))
    if not set(test.values) < set(decided):
        return None
    return Share(Tally(schema.rows(field.table)), (test,), where=(FieldTest(field.name, values=decided),))


@rule("Movement", "Figure share? Movement", cost=0.05)
@rule("Movement", "Movement in|of Figure", cost=0.02)
def movement_in(_: Schema, *parts: Expression) -> Expression | None:
    changes = [part for part in parts if isinstance(part, Change) and is_unsaid(part.of)]
    others = [part for part in parts if not isinstance(part, Change)]
    return replace(changes[0], of=unrestricted(others[0]), where=others[0].where) if changes and others else None


@rule("Movement", "Movement in|of Noun", cost=0)
def movement_in_number(schema: Schema, change: Expression, members: MemberSet) -> list[Expression]:
    """ "The change in bookings" is in how many there were."""
    return list(filter(None, (movement_in(schema, change, each) for each in implied_count(schema, members) or ())))


@rule("Fact", "Op Number of Whole rel? Claim", cost=-0.3)
def so_large_a_share(
    schema: Schema, op: Operator, number: Numeral, measure: Expression, part: Criteria
) -> Criteria | None:
    """ "Where fewer than 60% of leases renewed"."""
    share = _share(schema, measure, part) if number.percent else None
    return (Threshold(share, op, (number.value,)),) if share else None


@rule("Movement", "Difference", cost=0.2)
def movement(_: Schema, kind: str) -> Expression:
    return Change(Expression(), relative=kind == "relative")


@rule("Figure", "Running of? Figure", "Number Unit Running of? Figure", "Figure Running")
def running(_: Schema, *parts: Numeral | str | Expression) -> Expression | None:
    [measure], numbers, (*units, function) = only(Expression, parts), only(Numeral, parts), only(str, parts)
    if bool(numbers) == (function == "running") or not all(map(is_count, numbers)):
        return None
    each = tuple(Each(MemberSet("", unit=unit.removesuffix("s"))) for unit in units)
    return Window(
        function, unrestricted(measure), int(numbers[0].value) if numbers else None, where=measure.where + each
    )
