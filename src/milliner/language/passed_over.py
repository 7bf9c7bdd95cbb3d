"""Whether a reading makes little of a word to which the data gives a meaning. Rule: every-word-counts."""

from itertools import pairwise

from milliner.language.lexicon import Scan
from milliner.language.lexicon.names import STAND_IN
from milliner.language.lexicon.spans import WORD
from milliner.language.reading import Reading
from milliner.language.schema import Schema
from milliner.language.tokens import phrase_of, tokenise
from milliner.language.tree import During, FieldTest, Quantity, Share, columns_in, walk
from milliner.semantic.catalog import Field, Role

LONGEST_LITTLE_WORD = 4


def passes_over_the_data(text: str, reading: Reading, scan: Scan, schema: Schema) -> bool:
    return (
        _passes_over_a_header(text, reading, schema)
        or _passes_over_a_value(text, reading, scan, schema)
        or _passes_over_a_status(reading, scan)
        or _passes_over_a_flag(reading, schema)
        or _passes_over_an_event(reading, schema)
    )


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


def _passes_over_a_value(text: str, reading: Reading, scan: Scan, schema: Schema) -> bool:
    """ "Whole" says nothing, unless pies are sold by the slice or whole."""
    used = {word for leaf in reading.leaves for word in phrase_of(leaf.text)}
    idle = {token.word for token in tokenise(text) if token.word[LONGEST_LITTLE_WORD:]} - used
    values = (leaf for leaf in scan.leaves if leaf.category in ("Value", "Literal") and leaf.text.casefold() in idle)
    tables = schema.tables(reading.question)
    return any(leaf.table in tables and str(leaf.node.values[0]).casefold() == leaf.text.casefold() for leaf in values)


def _passes_over_a_status(reading: Reading, scan: Scan) -> bool:
    """Those who "resigned" are not all who have an exit date, where Resigned is one of the statuses."""
    dates = [leaf for leaf in reading.leaves if leaf.category == "Verb" and leaf.node.date]
    dates = [leaf for leaf in dates if leaf.cost >= WORD + STAND_IN]
    values = (leaf for leaf in scan.leaves if leaf.category == "Value" and leaf.cost < WORD + STAND_IN)
    unused = [leaf for leaf in values if columns_in(leaf.node).isdisjoint(columns_in(reading.question))]
    return any(value.start == date.start and value.cost < date.cost for date in dates for value in unused)


def _passes_over_a_flag(reading: Reading, schema: Schema) -> bool:
    """Beside a column that says who renewed or churned, a rate of that name may well be of that column."""
    question, root = reading.question, schema.language.root
    moving = any("movement(" in m.formula for m in filter(None, map(schema.metric, walk(question, Quantity))))
    is_of_a_month = moving and not (any(walk(question, During)) or reading.query.grain)
    words = [word for leaf in reading.leaves for word in phrase_of(leaf.text)]
    rated = {root(word) for word, following in pairwise((*words, "")) if following == "rate" or is_of_a_month}
    flags = (f for f in schema.catalog.fields.values() if not rated.isdisjoint(map(root, phrase_of(f.label))))
    is_unused = any(schema.flag(flag) and flag.short not in columns_in(question) for flag in flags)
    tested = filter(
        None, (schema.field(test.field) for share in walk(question, Share) for test in walk(share.part, FieldTest))
    )
    is_of_a_kind = any(not (schema.flag(field) or schema.is_called(field.label, "statuses")) for field in tested)
    return is_unused and (is_of_a_month or is_of_a_kind)


def _passes_over_an_event(reading: Reading, schema: Schema) -> bool:
    """Where receipts have a table or a column of their own, what was "received" is not what was invoiced."""
    language, question = schema.language, reading.question
    verbs = (leaf.text.casefold() for leaf in reading.leaves if leaf.category in ("link", "relate", "have", "recorded"))
    verbs = (verb for verb in verbs if not language.is_a(verb, "Trade"))
    roots = {language.root(word) for verb in verbs for word in (verb, *language.stand_ins(verb))}
    amounts = list(filter(None, (schema.field(amount.column) for amount in walk(question, Quantity))))
    used = {amount.name for amount in amounts}
    others = (f for f in schema.catalog.fields.values() if f.role is Role.MEASURE and f.name not in used)

    def words(field: Field) -> set[str]:
        return set(map(language.root, phrase_of(f"{field.label} {schema.catalog.entities[field.table].label}")))

    unmet = roots.difference(*map(words, amounts))
    return any(unmet & words(other) and other.unit.kind == amount.unit.kind for other in others for amount in amounts)
