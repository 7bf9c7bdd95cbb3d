"""Whether the best reading of a question is well enough backed to be answered, or is only to be offered."""

from collections.abc import Sequence

from milliner.language.assembly.wrong_figures import has_a_namesake
from milliner.language.chart import Leaf
from milliner.language.lexicon import Scan
from milliner.language.lexicon.function_words import SHADOWED
from milliner.language.lexicon.senses import UNLIKELY, UNUSUAL
from milliner.language.lexicon.spans import WORD
from milliner.language.reading import Reading, Unresolved
from milliner.language.repairs import NOT_SURE, STRAINED_READING
from milliner.language.schema import Schema
from milliner.language.search import CLOSE
from milliner.language.tokens import phrase_of
from milliner.language.tree import (
    Arithmetic,
    During,
    Expression,
    FieldTest,
    Quantity,
    Rank,
    Share,
    Tally,
    Threshold,
    columns_in,
    only,
    unrestricted,
    walk,
)
from milliner.language.usual_figures import is_usual
from milliner.naming import singular
from milliner.semantic.catalog import Role

STRAINED = 1.75
"""A reading that costs this much beyond the cheapest senses of its words is only offered."""
PER_WORD = 0.05
"""About what the plainest rule costs, so that a long question is not strained for its length."""
INVOLVED, IRREGULAR = 2.9, 1.15
"""Small liberties add up. A reading that costs this much in all, and this much beyond exact names and the plainest
rules, is wrong about one time in seven, so it too is only offered."""
SUSPECT = 2.4
"""In place of `INVOLVED`, if a plainer reading was thrown out or this one is somewhat strained."""
LESS_LIKELY = 0.25
"""How much more than another a sense of a word may cost, and be as likely."""


def doubt_about(
    text: str, readings: Sequence[Reading], scan: Scan, schema: Schema, *, is_trimmed: bool
) -> Unresolved | None:
    """`is_trimmed` is set if a remark was set aside, which may have held the figure that had to be guessed."""
    best, offered = readings[0], tuple(readings)
    is_a_stretch = best.guessed and (is_trimmed or not _is_usual(best.guessed, schema) or _names_another(best, schema))
    is_loose = any(check(best, schema) for check in _LOOSE)
    is_loose = is_loose or _passes_over_a_header(text, best, schema) or _falls_back(best, scan, schema)
    is_involved = best.is_sure and _is_involved(best, scan, schema) and phrase_of(text) != phrase_of(best.text)
    if _strain(best, scan) > STRAINED or is_a_stretch or is_loose or is_involved:
        return Unresolved(STRAINED_READING, NOT_SURE, "", offered)
    unsure = next((leaf.text.strip("?!., ") for leaf in best.leaves if leaf.unsure), None)
    message = f'I am not sure what "{unsure}" means in this data.'
    return Unresolved("near-words", message, unsure, offered) if unsure else None


def _is_involved(reading: Reading, scan: Scan, schema: Schema) -> bool:
    """To call a table by its name in the singular, a column "name", or a metric by its label is no liberty."""
    nouns = (leaf for leaf in reading.leaves if leaf.category == "Noun")
    plainest = (leaf for leaf in nouns if schema.is_row(leaf.node) or schema.is_generic(leaf.text))
    cost = reading.cost - UNLIKELY * bool(reading.guessed)  # whether the figure may be guessed is judged apart
    cost -= sum(min(leaf.cost, _cheapest(leaf, scan), 4 * WORD) - WORD for leaf in plainest)
    cost -= sum(leaf.cost - WORD for leaf in reading.leaves if _is_a_label(leaf, schema))
    again = (
        leaf
        for at, leaf in enumerate(reading.leaves)
        if leaf.table and leaf.node in (o.node for o in reading.leaves[:at])
    )
    cost -= sum(leaf.cost - WORD for leaf in again)  # what is named twice is no more in doubt
    plain = sum(PER_WORD + WORD * bool(leaf.table or leaf.category in ("Period", "Number")) for leaf in reading.leaves)
    is_suspect = reading.is_second_best or _strain(reading, scan) > UNUSUAL
    return cost > max(SUSPECT if is_suspect else INVOLVED, plain + IRREGULAR)


def _is_a_label(leaf: Leaf, schema: Schema) -> bool:
    metric = schema.metric(leaf.node) if leaf.category == "Figure" else None
    return metric is not None and phrase_of(metric.label) == phrase_of(leaf.text)


def _cheapest(used: Leaf, scan: Scan) -> float:
    return min((leaf.cost for leaf in scan.leaves if leaf.table and leaf[:2] == used[:2]), default=0)


def _strain(reading: Reading, scan: Scan) -> float:
    def unavoidable(used: Leaf) -> float:
        if not used.table:
            return used.cost * (used.category in ("Period", "Number"))
        return max(CLOSE, _cheapest(used, scan))

    return reading.cost - sum(PER_WORD + unavoidable(leaf) for leaf in reading.leaves)


def _is_usual(figure: Expression, schema: Schema) -> bool:
    """It is what such data is kept for, or the only thing that a bare number could be."""
    if not isinstance(figure, Quantity):
        return True
    is_planned = any(metric.plans == figure.metric for metric in schema.catalog.metrics.values() if metric.plans)
    return (
        is_planned or is_usual(schema, figure) or schema.is_money(figure) or schema.is_age(schema.field(figure.column))
    )


def _names_another(reading: Reading, schema: Schema) -> bool:
    """Beside a membership level, "the level" is not whatever figure is usual."""
    said = {leaf.text.casefold() for leaf in reading.leaves if leaf.category == "vague"}
    said -= {*schema.language.names["amounts"], *schema.language.names["moneys"]}
    unused = (field for field in schema.catalog.fields.values() if field.short not in columns_in(reading.guessed))
    return any(said.intersection(phrase_of(field.label)) for field in unused)


def _falls_back(reading: Reading, scan: Scan, schema: Schema) -> bool:
    """The plainest reading made no sense, and this one makes some only by giving a word a less likely meaning."""

    def is_less_likely(used: Leaf) -> bool:
        others = (leaf for leaf in scan.leaves if leaf[:2] == used[:2] and not leaf.unsure)
        rivals = (leaf for leaf in others if leaf.table or (leaf.category == "link" and used.cost > SHADOWED))
        meanings = (leaf for leaf in rivals if leaf.table != used.table or leaf.category == used.category)
        return any(used.cost > leaf.cost + LESS_LIKELY for leaf in meanings)

    words = (leaf for leaf in reading.leaves if leaf.category not in ("Period", "Number"))
    return reading.is_second_best and any(is_less_likely(leaf) for leaf in words if not _is_a_label(leaf, schema))


def _passes_over_a_header(text: str, reading: Reading, schema: Schema) -> bool:
    """Each word of "Jobs completed" was said, apart, and the reading has neither that column nor those words."""
    root, used = schema.language.root, columns_in(reading.question)
    said, restated = ({root(word) for word in phrase_of(each)} for each in (text, reading.text))
    joined = {word for leaf in reading.leaves if " " in leaf.text and leaf.table for word in phrase_of(leaf.text)}
    lost = said - restated - set(map(root, joined))
    fields = (f for table in schema.tables(reading.question) for f in schema.catalog.fields_of(table))
    headers = [set(map(root, phrase_of(f.label))) for f in fields if f.role is Role.MEASURE and f.short not in used]
    links = {root(leaf.text.casefold()) for leaf in reading.leaves if leaf.category == "link"} & lost
    return any(len(header) > 1 and header <= said and (header <= lost or header & links) for header in headers)


def _names_a_trait(reading: Reading, schema: Schema) -> bool:
    """ "Longest" ranks by some length, so no sum of money will do unless it was named."""
    said = (phrase_of(leaf.text) for leaf in reading.leaves if leaf.category == "Extreme")
    is_a_trait = any(paraphrase.describes for words in said for paraphrase in schema.language.defined.get(words, ()))
    return is_a_trait and (
        bool(reading.guessed) or not any(leaf.category in ("Figure", "Date", "Count") for leaf in reading.leaves)
    )


def _dates_a_trait(reading: Reading, schema: Schema) -> bool:
    """A list of people has no salary "in 2018". Only the date on which each joined could be meant."""
    question = reading.question
    entities = (schema.catalog.entities[amount.table] for amount in walk(question.figures, Quantity) if amount.column)
    times = (schema.field(entity.time) for entity in entities if entity.display and not entity.as_at)
    is_undated = any(not during.date for during in only(During, question.where)) and not reading.query.time
    is_named = any(leaf.category in ("Verb", "Date") or any(walk(leaf.node, FieldTest)) for leaf in reading.leaves)
    return is_undated and not is_named and any(time and schema.is_called(time.label, "joining") for time in times)


def _weighs_things(reading: Reading, schema: Schema) -> bool:
    """ "What percent of payments were late" is more often asked of their number than of their sum."""
    pairs = zip(reading.leaves, reading.leaves[2:], strict=False)
    wholes = (whole for first, whole in pairs if first.category == "share")
    amounts = (leaf for leaf in wholes if leaf.category == "Figure" and schema.is_money(leaf.node))
    things = {leaf.text.casefold()[:-1] for leaf in amounts if leaf.text.endswith("s")}
    is_a_part = any(share.part for share in walk(reading.question, Share))
    return is_a_part and any(thing in schema.language.names["countable"] for thing in things)


def _divides_a_mean(reading: Reading, schema: Schema) -> bool:
    """The mean of a rate, over all the miles that were driven, is no rate per mile. It is one only for single rows."""
    question = reading.question
    pairs = (only(Quantity, (q.left, q.right)) for q in walk(question.figures, Arithmetic) if q.operator == "/")
    columns = (pair for pair in pairs if pair[1:] and pair[0].column and pair[1].column)
    is_of_all = not reading.query.dimensions
    return is_of_all and any(schema.is_additive(base) and not schema.is_additive(mean) for mean, base in columns)


def _may_be_an_amount(reading: Reading, schema: Schema) -> bool:
    """Beside a column of margins in dollars, only "margin %" is surely the rate."""
    is_said = any(leaf.category in ("rate", "share") or "%" in leaf.text for leaf in reading.leaves)
    return not is_said and any(has_a_namesake(amount, schema) for amount in walk(reading.question, Quantity))


def _ignores_still(reading: Reading, schema: Schema) -> bool:
    """What is "still on order" is not all that was ever ordered."""
    question = reading.question
    fields = filter(None, (schema.field(test.field) for test in walk(question, FieldTest)))
    has_a_state = any(f.role not in (Role.KEY, Role.NAME) for f in fields) or any(walk(question, Threshold))
    metrics = filter(None, map(schema.metric, walk(question, Quantity)))
    is_a_level = any(metric.filters or schema.has_balances(metric.tables[0]) for metric in metrics)
    said = {leaf.category for leaf in reading.leaves}
    is_said = any(leaf.text.casefold() == "still" for leaf in reading.leaves) and said.isdisjoint(("Owed", "Overdue"))
    return is_said and not (has_a_state or is_a_level)


def _counts_what_has_a_value(reading: Reading, schema: Schema) -> bool:
    """ "Sales by region" is seldom their number, even where no column is known to hold what they were worth."""
    is_asked = any(
        leaf.category in ("count", "tally", "how_many", "number", "share", "rate") for leaf in reading.leaves
    )
    nouns = (leaf for leaf in reading.leaves if leaf.category == "Noun" and leaf.node.plural)
    tables = {leaf.table for leaf in nouns if singular(leaf.text.casefold()) in schema.language.names["valued"]}
    measures = (*reading.question.figures, *(rank.by for rank in walk(reading.question, Rank)))
    counted = tables.intersection(count.members.table for count in only(Tally, measures))
    return not is_asked and any(f.unit.kind == "money" for table in counted for f in schema.catalog.fields_of(table))


def _takes_due_for_collected(reading: Reading, schema: Schema) -> bool:
    """The premium that was "collected" is in the payments, and is not what each policy charges."""
    verbs = (leaf for leaf in reading.leaves if leaf.category == "Verb" and schema.is_called(leaf.text, "receives"))
    amounts = {unrestricted(amount) for amount in walk(reading.question, Quantity) if schema.is_money(amount)}
    return any(leaf.node.measure and amounts and leaf.table not in {a.table for a in amounts} for leaf in verbs)


def _guesses_a_base(reading: Reading, schema: Schema) -> bool:
    """A "scrap rate" does not say what it is a rate of."""
    named = columns_in(tuple(leaf.node for leaf in reading.leaves if leaf.table))
    bases = columns_in(tuple(share.whole for share in walk(reading.question, Share) if share.whole))
    return any(leaf.category == "rate" for leaf in reading.leaves) and not bases <= named


_LOOSE = (
    _guesses_a_base,
    _takes_due_for_collected,
    _counts_what_has_a_value,
    _ignores_still,
    _names_a_trait,
    _dates_a_trait,
    _weighs_things,
    _divides_a_mean,
    _may_be_an_amount,
)
