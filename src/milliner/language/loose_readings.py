"""Readings that make sense of the data, and are too often not what was meant. Each check is true of such a one."""

import re
from collections.abc import Callable
from itertools import pairwise
from math import inf

from milliner.language.assembly.wrong_figures import has_a_namesake
from milliner.language.lexicon.stock_movements import sides_of
from milliner.language.reading import Reading
from milliner.language.schema import FEW, Schema
from milliner.language.tokens import phrase_of
from milliner.language.tree import (
    Aggregation,
    Arithmetic,
    Criterion,
    During,
    FieldTest,
    Has,
    MemberSet,
    Quantity,
    Rank,
    Share,
    Tally,
    Threshold,
    columns_in,
    deciding,
    only,
    unrestricted,
    walk,
)
from milliner.naming import singular
from milliner.semantic.catalog import Role
from milliner.sources.tables import ColumnType

ReadingCheck = Callable[[Reading, Schema], bool]
CHECKS: list[ReadingCheck] = []
_COUNTING = ("count", "tally", "how_many", "number", "share", "rate")


def is_loose(reading: Reading, schema: Schema) -> bool:
    return any(check(reading, schema) for check in CHECKS)


def loose(check: ReadingCheck) -> ReadingCheck:
    CHECKS.append(check)
    return check


@loose
def names_a_trait(reading: Reading, schema: Schema) -> bool:
    """ "Longest" ranks by some length, so no sum of money will do unless it was named."""
    said = (phrase_of(leaf.text) for leaf in reading.leaves if leaf.category == "Extreme")
    is_a_trait = any(paraphrase.describes for words in said for paraphrase in schema.language.defined.get(words, ()))
    return is_a_trait and (
        bool(reading.guessed) or not any(leaf.category in ("Figure", "Date", "Count") for leaf in reading.leaves)
    )


@loose
def dates_a_trait(reading: Reading, schema: Schema) -> bool:
    """A list of people has no salary "in 2018". Only the date on which each joined could be meant."""
    question = reading.question
    entities = (schema.catalog.entities[amount.table] for amount in walk(question.figures, Quantity) if amount.column)
    times = (schema.field(entity.time) for entity in entities if entity.display and not entity.as_at)
    is_periodic = any(leaf.category == "Periodic" for leaf in reading.leaves)  # an "annual" salary
    is_undated = is_periodic or (any(not each.date for each in only(During, question.where)) and not reading.query.time)
    is_named = any(leaf.category in ("Verb", "Date") or any(walk(leaf.node, FieldTest)) for leaf in reading.leaves)
    return is_undated and not is_named and any(time and schema.is_called(time.label, "joining") for time in times)


@loose
def counts_numbers(reading: Reading, _: Schema) -> bool:
    """ "The numbers of the flights" are several, so they are not one count."""
    is_plural = any(leaf.category == "count" and "numbers" in leaf.text.casefold() for leaf in reading.leaves[:3])
    is_one_figure = not (reading.query.dimensions or reading.query.grain or reading.question.figures[1:])
    return is_plural and is_one_figure


@loose
def leaves_the_yardstick_whole(reading: Reading, _: Schema) -> bool:
    """In "above the average of the shops opened since 2020", the last words are more likely of that average."""
    yardsticks = only(Aggregation, [test.than for test in walk(reading.question, Threshold)])
    is_whole = any(not any(walk(each, During)) and not any(walk(each, FieldTest)) for each in yardsticks)
    said = " ".join(leaf.category for leaf in reading.leaves)
    return is_whole and bool(re.search(r"(?:Op|than) .*Function .*Noun .*(?:Period|Value)", said))


@loose
def weighs_things(reading: Reading, schema: Schema) -> bool:
    """ "What percent of payments were late" is more often asked of their number than of their sum."""
    pairs = zip(reading.leaves, reading.leaves[2:], strict=False)
    wholes = [whole for first, whole in pairs if first.category == "share"]
    wholes += (leaf for first, leaf in pairwise(reading.leaves[:2]) if first.category in ("prep", "among"))
    amounts = (leaf for leaf in wholes if leaf.category == "Figure" and schema.is_money(leaf.node))
    things = {leaf.text.casefold()[:-1] for leaf in amounts if leaf.text.endswith("s")}
    is_a_part = any(share.part for share in walk(reading.question, Share))
    return is_a_part and any(thing in schema.language.names["countable"] for thing in things)


@loose
def divides_a_mean(reading: Reading, schema: Schema) -> bool:
    """The mean of a rate, over all the miles that were driven, is no rate per mile. It is one only for single rows."""
    question = reading.question
    pairs = (only(Quantity, (q.left, q.right)) for q in walk(question.figures, Arithmetic) if q.operator == "/")
    columns = (pair for pair in pairs if pair[1:] and pair[0].column and pair[1].column)
    is_of_all = not reading.query.dimensions
    return is_of_all and any(schema.is_additive(base) and not schema.is_additive(mean) for mean, base in columns)


@loose
def may_be_an_amount(reading: Reading, schema: Schema) -> bool:
    """Beside a column of margins in dollars, only "margin %" is surely the rate."""
    is_said = any(leaf.category in ("rate", "share") or "%" in leaf.text for leaf in reading.leaves)
    return not is_said and any(has_a_namesake(amount, schema) for amount in walk(reading.question, Quantity))


@loose
def ignores_still(reading: Reading, schema: Schema) -> bool:
    """What is "still on order" is not all that was ever ordered."""
    question = reading.question
    fields = filter(None, (schema.field(test.field) for test in walk(question, FieldTest)))
    has_a_state = any(f.role not in (Role.KEY, Role.NAME) for f in fields) or any(walk(question, Threshold))
    metrics = filter(None, map(schema.metric, walk(question, Quantity)))
    is_a_level = any(metric.filters or schema.has_balances(metric.tables[0]) for metric in metrics)
    said = {leaf.category for leaf in reading.leaves}
    is_said = any(leaf.text.casefold() == "still" for leaf in reading.leaves) and said.isdisjoint(("Owed", "Overdue"))
    return is_said and not (has_a_state or is_a_level)


@loose
def counts_what_has_a_value(reading: Reading, schema: Schema) -> bool:
    """ "Sales by region" is seldom their number, even where no column is known to hold what they were worth."""
    is_asked = any(leaf.category in _COUNTING for leaf in reading.leaves)
    nouns = (leaf for leaf in reading.leaves if leaf.category == "Noun" and leaf.node.plural)
    tables = {leaf.table for leaf in nouns if singular(leaf.text.casefold()) in schema.language.names["valued"]}
    measures = (*reading.question.figures, *(rank.by for rank in walk(reading.question, Rank)))
    counted = tables.intersection(count.members.table for count in only(Tally, measures))
    return not is_asked and any(f.unit.kind == "money" for table in counted for f in schema.catalog.fields_of(table))


@loose
def takes_due_for_collected(reading: Reading, schema: Schema) -> bool:
    """The premium that was "collected" is in the payments, and is not what each policy charges."""
    verbs = (leaf for leaf in reading.leaves if leaf.category == "Verb" and schema.is_called(leaf.text, "receives"))
    amounts = {amount.table for amount in walk(reading.question, Quantity) if schema.is_money(amount)}
    return any(leaf.node.measure and amounts and leaf.table not in amounts for leaf in verbs)


@loose
def guesses_a_base(reading: Reading, schema: Schema) -> bool:
    """A "scrap rate" does not say what it is a rate of."""
    named = columns_in(tuple(leaf.node for leaf in reading.leaves if leaf.table))
    bases = columns_in(tuple(share.whole for share in walk(reading.question, Share) if share.whole))
    return any(leaf.category == "rate" for leaf in reading.leaves) and not bases <= named


@loose
def weighs_what_it_should_count(reading: Reading, schema: Schema) -> bool:
    """ "What proportion of invoices come to over 3,000" is of their number."""
    pairs = zip(reading.leaves, reading.leaves[2:], strict=False)
    nouns = (whole.node for first, whole in pairs if (first.category, whole.category) == ("share", "Noun"))
    is_of_money = any(schema.is_money(share.of) for share in walk(reading.question, Share) if share.part)
    is_valued = any(leaf.category in ("vague", "by_value", "Figure") for leaf in reading.leaves)
    return is_of_money and not is_valued and any(noun.plural and schema.is_event(noun) for noun in nouns)


@loose
def adds_in_to_out(reading: Reading, schema: Schema) -> bool:
    """What came into stock and what went out of it have no total, unless one of them is negative."""
    test, units = next(iter(sides_of(schema).values()), None), schema.concept(["quantity"])
    is_summed = any(unrestricted(amount) == units for amount in walk(reading.question, Quantity))
    return bool(test and is_summed and columns_in(test).isdisjoint(columns_in(reading.question)))


@loose
def counts_rows_that_have_a_count(reading: Reading, schema: Schema) -> bool:
    """Beside a column of how many tickets each row sold, "how many tickets" are not the rows."""
    counted = {count.members.table for count in walk(reading.question, Tally) if not count.members.field}
    nouns = (
        leaf for leaf in reading.leaves if leaf.category == "Noun" and leaf.table in counted and not leaf.node.field
    )
    names = {(leaf.table, singular(leaf.text.casefold())) for leaf in nouns}
    return any(
        field.type == ColumnType.INTEGER and field.short not in columns_in(reading.question)
        for table, name in names
        for ending in ("amount", "count", "quantity", "qty")
        if (field := schema.field(f"{table}.{name}_{ending}")) and name not in schema.catalog.entities[table].label
    )


@loose
def takes_all_for_paid(reading: Reading, schema: Schema) -> bool:
    """That an invoice has an amount does not say that it was paid."""
    verbs = (leaf for leaf in reading.leaves if leaf.category == "Verb" and leaf.text.casefold() == "paid")
    is_idle = any(not (leaf.node.date or leaf.node.where or schema.is_called(leaf.table, "payment")) for leaf in verbs)
    counted = [count.members for count in walk(reading.question, Tally)]
    is_told = any(walk(reading.question, Quantity)) or any(walk(reading.question, FieldTest))
    return is_idle and not is_told and any(map(schema.is_event, counted))


@loose
def ranks_twice_by_one_word(reading: Reading, _: Schema) -> bool:
    """In "five vans with the highest bills", the highest is no second ranking."""
    said = sum(leaf.category in ("Extreme", "Recent", "top", "Largest", "Pace") for leaf in reading.leaves)
    return len([rank for rank in walk(reading.question, Rank) if rank.limit]) > max(said, 1)


@loose
def guesses_what_is_a_multiple(reading: Reading, _: Schema) -> bool:
    """ "More than double the target" does not say what is."""
    measures = deciding(reading.question) if reading.guessed else []
    return any(isinstance(each, Arithmetic) or " / " in str(getattr(each, "column", "")) for each in measures)


@loose
def lists_yes_and_no(reading: Reading, schema: Schema) -> bool:
    """ "Certificates issued" asks how many were, and not for the two values of that column."""
    question = reading.question
    fields = [schema.field(members.field) for members in question.members]
    return not question.figures and all(field and schema.flag(field) for field in fields) and bool(fields)


@loose
def splits_by_an_amount(reading: Reading, schema: Schema) -> bool:
    """ "Liquidations for every default" is a ratio, and no breakdown by how many defaults there were."""
    fields = filter(None, (schema.field(members.field) for members in reading.question.members if not members.unit))
    amounts = (schema.amount_in(f) for f in fields if f.role is Role.MEASURE and (f.distinct or inf) > FEW)
    return any(only(Quantity, reading.question.figures)) and any(map(schema.is_additive, amounts))


@loose
def counts_the_ids_asked_for(reading: Reading, schema: Schema) -> bool:
    """ "The ids of the students" are to be listed."""
    said = {leaf.category for leaf in reading.leaves}
    nouns = (
        leaf for leaf in reading.leaves if leaf.category == "Noun" and leaf.text.casefold().endswith(("ids", "codes"))
    )
    counted = [count.members for count in only(Tally, reading.question.figures)]
    return said.isdisjoint(_COUNTING) and any(schema.is_same(noun.node, each) for noun in nouns for each in counted)


@loose
def splits_one_member(reading: Reading, _: Schema) -> bool:
    """ "The youngest person for each job" is not the one job of the youngest of all."""
    question = reading.question
    ranks = (rank for has in only(Has, question.where) for rank in only(Rank, has.members.where))
    is_for_each = any(leaf.category in ("each", "per") for leaf in reading.leaves)
    return is_for_each and bool(question.members) and any(rank.limit == 1 for rank in ranks)


@loose
def takes_an_event_for_a_status(reading: Reading, schema: Schema) -> bool:
    """Tickets "opened each month" are not those that are still Open."""
    is_dated = reading.query.grain or reading.query.period
    said = (leaf for leaf in reading.leaves if leaf.text.casefold() in schema.language.names["originated"])
    tests = ((leaf.text.casefold(), test) for leaf in said for test in walk(leaf.node, FieldTest) if test.op == "is")
    return bool(is_dated) and any(word != str(test.values[0]).casefold() for word, test in tests)


@loose
def ranks_for_each_of_a_rate(reading: Reading, schema: Schema) -> bool:
    """ "Which campaign has the highest budget per day" asks for one campaign."""
    is_of_a_total = any(rank.limit == 1 and schema.is_additive(rank.by) for rank in walk(reading.question, Rank))
    return is_of_a_total and {"which", "per"} <= {leaf.category for leaf in reading.leaves}


@loose
def tests_other_rows_than_both(reading: Reading, _: Schema) -> bool:
    """In "scored 80 in both May and June", the score is of those two rows."""
    rows = [has.members for has in walk(reading.question, Has)]
    holders = (m for m in walk(reading.question, MemberSet) if m.where[1:] and m not in rows)
    return any(getattr(test, "joined", "") == "both" for members in holders for test in walk(members.where, Criterion))


@loose
def shares_by_having_any(reading: Reading, schema: Schema) -> bool:
    """The share of billings that was collected is not that of the bills of which anything was."""
    parts = tuple(share.part for share in walk(reading.question, Share) if schema.is_money(share.of))
    paid = columns_in(tuple(leaf.node.measure for leaf in reading.leaves if leaf.category == "Verb"))
    return any(test.op == "gt" and test.values == (0,) and columns_in(test) <= paid for test in walk(parts, FieldTest))
