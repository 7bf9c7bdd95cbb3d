"""Applies to a draft's figures what was said apart from them: a condition, "on average", "tax included"."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from milliner.language.assembly.partial_tree import PartialTree
from milliner.language.grammar.arithmetic import net_or_gross
from milliner.language.schema import Schema
from milliner.language.tree import (
    GRAINS,
    Aggregation,
    Arithmetic,
    Change,
    Criterion,
    During,
    Expression,
    FieldTest,
    MemberSet,
    Node,
    Quantity,
    Rank,
    Senseless,
    Share,
    Tally,
    Threshold,
    conjoin,
    deciding,
    is_unsaid,
    only,
    restrict,
    rewrite,
    unrestricted,
    walk,
)
from milliner.semantic.catalog import Unit

_SPAN = re.compile(r"^(?:days|hours|minutes|months|years)(?=\()")


def scoped(draft: PartialTree, schema: Schema) -> PartialTree:
    """Conditions on the only figure are the question's. Among several, one alone has none of its own."""
    draft = _as_a_share(_as_an_average(_in_units(_on_totals(draft, schema), schema), schema), schema)
    figures = _with_functions(draft, schema)
    ranks = [rank for members in draft.members for rank in only(Rank, members.where) if not is_unsaid(rank.by)]
    measures = list(
        dict.fromkeys((*figures, *(rank.by for rank in ranks + only(Rank, draft.where) if not is_unsaid(rank.by))))
    )
    own = [measure for measure in measures if measure.where]
    draft = draft.but(figures=figures, functions=()).plus(0.7 * bool(figures and not draft.figures))
    if not own or (measures[1:] and len({measure.where for measure in measures}) > 1):
        is_twin = len(set(map(unrestricted, measures))) < len(measures)
        if len(own) == 1 and not is_twin:
            raise Senseless
        return draft
    bare: PartialTree = rewrite(draft, lambda node: unrestricted(node) if node in own else node)
    return bare.but(where=conjoin(own[0].where, bare.where))


def _on_totals(draft: PartialTree, schema: Schema) -> PartialTree:
    """In "staff with over 100 hours in total", the bound is on each one's sum, though hours are usually averaged."""

    def summed(node: Node) -> Node:
        if isinstance(node, Threshold) and isinstance(node.measure, Quantity) and not schema.is_additive(node.measure):
            return replace(node, measure=Aggregation("sum", unrestricted(node.measure), where=node.measure.where))
        return node

    is_said = draft.functions == ("sum",) and "throughout" in draft.marks and not only(Quantity, draft.figures)
    return rewrite(draft, summed) if is_said else draft


def _as_an_average(draft: PartialTree, schema: Schema) -> PartialTree:
    """ "Orders per day, on average" is one figure, and no breakdown."""
    groups = draft.groups + draft.within
    figures = draft.figures or (Expression(),) * ("much" in draft.marks)
    if draft.functions != ("avg",) or not len(groups) == len(figures) == 1:
        return draft
    [figure], [per] = figures, groups
    is_spread = per.unit in (*GRAINS, "hour") or schema.is_called((per.field or per.table).rpartition(".")[2], "heads")
    if not (isinstance(figure, Tally) or (is_spread and (is_unsaid(figure) or schema.is_additive(figure)))):
        return draft
    average = Aggregation("avg", unrestricted(figure), per, where=figure.where)
    return draft.but(figures=(average,), groups=(), within=(), functions=())


def _in_units(draft: PartialTree, schema: Schema) -> PartialTree:
    """ "In hours" says how to measure the time between two dates, or repeats the name of a column."""

    def measured(node: Node) -> Node:
        span = _SPAN.match(str(node.column)) if isinstance(node, Quantity) else None
        return (
            replace(node, column=_SPAN.sub(draft.units[0], span.string))
            if isinstance(node, Quantity) and span
            else node
        )

    if not draft.units:
        return draft
    columns = [str(quantity.column) for quantity in walk(draft, Quantity)]
    if not any(_SPAN.match(column) or schema.is_in(column.replace(".", " "), draft.units[0]) for column in columns):
        raise Senseless
    return rewrite(draft, measured)


def _as_a_share(draft: PartialTree, schema: Schema) -> PartialTree:
    """ "Sales by region, as percentages". Otherwise "in percent" can only be said of a change."""
    if "in_percent" in draft.marks and any(isinstance(rank.by, Change) for rank in walk(draft, Rank)):
        return rewrite(draft, lambda node: replace(node, relative=True) if isinstance(node, Change) else node)
    if "in_percent" not in draft.marks or draft.against or draft.marks & {"moved", "ends"} or any(walk(draft, Change)):
        return draft
    if any(walk(draft, Share)) or any(
        getattr(schema.metric(f), "unit", None) == Unit(kind="ratio") for f in draft.figures
    ):
        return draft
    if not draft.everyone or len(draft.figures) != 1:
        raise Senseless
    return draft.but(figures=(Share(unrestricted(draft.figures[0]), where=draft.figures[0].where),))


def _with_functions(draft: PartialTree, schema: Schema) -> tuple[Expression, ...]:
    """ "On average" and "in total" are of the figure, unless they only repeat what a bound or a ranking is on."""
    if not draft.functions:
        return _carried_on(draft.figures, schema)
    [function, *more] = draft.functions
    is_on_totals = function == "sum" and any(walk(draft, Threshold))
    if not (draft.figures or more) and (
        is_on_totals or any(getattr(m, "function", "") == function for m in deciding(draft))
    ):
        return ()
    if draft.figures and not more and all(getattr(figure, "function", "") == function for figure in draft.figures):
        return draft.figures
    if (
        more
        or any(isinstance(figure, Aggregation) for figure in draft.figures)
        or not ("throughout" in draft.marks or function == "sum" or draft.figures)
    ):
        raise Senseless
    return tuple(
        figure
        if isinstance(figure, Tally) and function == "sum"
        else Aggregation(function, unrestricted(figure), where=figure.where)
        for figure in draft.figures or (Expression(),)
    )


def _carried_on(said: tuple[Expression, ...], schema: Schema) -> tuple[Expression, ...]:
    """ "Average price and weight" are two averages."""
    figures = list(said)
    for at, figure in enumerate(said[1:]):
        last, is_total = figures[at], schema.is_additive(figure) and getattr(schema.metric(figure), "concept", None)
        is_open = isinstance(figure, Quantity) and figure.column and not is_total
        if is_open and isinstance(last, Aggregation) and last.function != "sum" and not last.per:
            figures[at + 1] = replace(last, of=unrestricted(figure), where=figure.where)
    return tuple(figures)


def adjusted(draft: PartialTree, schema: Schema) -> list[PartialTree]:
    """An adjustment that is said apart from the figure is made to the one amount that the question has."""
    if not draft.adjustments:
        return [draft]
    [adjustment, *more], plain = draft.adjustments, draft.but(adjustments=())
    amounts = {unrestricted(amount) for amount in walk(plain, Quantity) if schema.is_additive(amount)}
    if more or len(amounts) != 1:
        raise Senseless
    amount = amounts.pop()

    def swapped(new: Expression, node: Node) -> Node:
        return restrict(new, node.where) if isinstance(node, Quantity) and unrestricted(node) == amount else node

    options = net_or_gross(schema, amount, adjustment.operator, adjustment.right) or ()
    return [rewrite(plain, partial(swapped, option)) for option in options]


def like_for_like(draft: PartialTree, schema: Schema) -> PartialTree:
    """Which of two groups is paid more, and the gap between them, go by their averages and not by their sizes."""

    def averaged(measure: Expression) -> Expression:
        return Aggregation("avg", unrestricted(measure), where=measure.where) if schema.is_pay(measure) else measure

    def compared(figure: Expression) -> Expression:
        if isinstance(figure, Arithmetic) and unrestricted(figure.left) == unrestricted(figure.right):
            is_of_periods = any(walk((figure.left, figure.right), During))
            return (
                figure if is_of_periods else replace(figure, left=averaged(figure.left), right=averaged(figure.right))
            )
        return averaged(figure) if "contest" in draft.marks else figure

    is_of_the_books = schema.catalog.books is not None
    return draft if is_of_the_books else draft.but(figures=tuple(map(compared, draft.figures)))


def on_one_row(draft: PartialTree, schema: Schema) -> PartialTree:
    """A bound on one figure against another is, for a row, a formula of its columns. A price goes against a price."""

    def bounded(test: Criterion, owner: MemberSet | None) -> Criterion:
        if not isinstance(test, Threshold):
            return test
        measure, price = (
            test.measure,
            schema.concept(["unit_price"], [schema.home(test.measure) or next(iter(schema.catalog.entities))]),
        )
        if price and isinstance(test.than, Quantity) and test.than != price and _is_a_price(test.than, schema):
            is_a_total = isinstance(measure, Quantity) and schema.is_additive(measure) and schema.is_money(measure)
            return replace(test, measure=restrict(price, measure.where)) if is_a_total else test
        sides = (measure.left, measure.right) if isinstance(measure, Arithmetic) else ()
        if not sides or not all(schema.is_per_row(side, owner) and not side.where for side in sides):
            return test
        left, right = (f"({c})" if " " in c else c for c in (str(side.column) for side in only(Quantity, sides)))
        formula = f"{left} {getattr(measure, 'operator', '')} {right}"
        return replace(
            test, measure=Quantity(owner.table if owner else schema.home(measure), column=formula, where=measure.where)
        )

    def settled(node: Node) -> Node:
        if isinstance(node, MemberSet) and node.table:
            return replace(node, where=tuple(bounded(test, node) for test in node.where))
        if isinstance(node, Share) and isinstance(node.of, Tally):
            return replace(node, part=tuple(bounded(test, node.of.members) for test in node.part))
        return node

    return rewrite(draft, settled).but(where=tuple(bounded(test, None) for test in rewrite(draft.where, settled)))


def _is_a_price(measure: Quantity, schema: Schema) -> bool:
    return schema.is_money(measure) and not schema.is_additive(measure) and bool(measure.column)


def converted(draft: PartialTree, schema: Schema) -> Iterator[PartialTree]:
    """Beside a column of amounts in dollars, "in USD" may ask for all rows by that, and not for those billed so."""
    amounts = {amount.column for amount in walk(draft, Quantity) if amount.column and schema.is_money(amount)}
    tests = (test for test in only(FieldTest, draft.where) if test.op == "is" and len(test.values) == 1)
    stated = {metric.unit.currency for metric in map(schema.metric, walk(draft, Quantity)) if metric}
    for test in (test for test in tests if test.values[0] in schema.vocabulary.currencies):
        every = draft.but(where=tuple(c for c in draft.where if c != test))
        if stated == {test.values[0]}:
            yield every
        elif len(amounts) == 1 and (twin := schema.field(f"{min(amounts)}_{str(test.values[0]).lower()}")):
            yield rewrite(every, partial(_swapped, min(amounts), schema.amount_in(twin)))


def _swapped(column: str, other: Quantity, node: Node) -> Node:
    return restrict(other, node.where) if isinstance(node, Quantity) and node.column == column else node


def as_a_quotient(draft: PartialTree, schema: Schema) -> Iterator[PartialTree]:
    """The share of the emails sent that "got opened" is one count over the other, and not of rows with any opens."""

    def is_part_of(part: Expression, whole: Expression) -> bool:
        if not all(isinstance(side, Quantity) and schema.is_additive(side) for side in (part, whole)) or part == whole:
            return False
        is_paid = schema.is_called(getattr(part, "column", None) or "", "payment")
        return (schema.is_money(part), schema.is_money(whole)) == (is_paid, is_paid)

    for share in only(Share, draft.figures):
        tests = list(walk(share.part, Threshold))
        is_any = (
            len(tests) == 1 and (tests[0].op, tests[0].values) == ("gt", (0,)) and not any(walk(share.part, FieldTest))
        )
        if is_any and not share.whole and is_part_of(part := tests[0].measure, share.of):
            quotient = Share(restrict(part, share.of.where), whole=share.of, where=share.where)
            yield draft.but(figures=tuple(quotient if each == share else each for each in draft.figures)).plus(-0.1)
