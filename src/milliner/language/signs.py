"""Signs that a whole reading may yet be the wrong one. None is proof, and `confidence` adds them up."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import pairwise

from milliner.language.chart import Leaf
from milliner.language.lexicon import Scan
from milliner.language.lexicon.senses import UNLIKELY
from milliner.language.lexicon.spans import WORD
from milliner.language.reading import Reading
from milliner.language.schema import Schema
from milliner.language.search import CLOSE
from milliner.language.tokens import phrase_of
from milliner.language.tree import Arithmetic, FieldTest, Has, MemberSet, Node, Quantity, Tally, walk
from milliner.language.usual_figures import is_usual
from milliner.semantic.catalog import Field, Metric, Role

PER_WORD = 0.05
"""About what the plainest rule costs, so that a long question is not strained for its length."""
FEW_AMOUNTS = 3
_FIELD, _NAME = re.compile(r"\w+\.\w+"), re.compile(r"(?<![\w.])\w+(?![\w.(])")


class Scrutiny:
    """A reading, held against the words of its question and the columns of the data."""

    def __init__(self, text: str, reading: Reading, scan: Scan, schema: Schema) -> None:
        self.reading, self.scan, self.schema = reading, scan, schema
        self.question, self.leaves, self.words = reading.question, reading.leaves, phrase_of(text)
        self.said = self.roots(" ".join((text, *(leaf.text for leaf in self.leaves))))  # with any slip mended

    def roots(self, text: str) -> set[str]:
        return {self.schema.language.root(word) for word in phrase_of(text) if word.isalpha()}

    def has_word(self, category: str) -> bool:
        return any(leaf.category == category for leaf in self.leaves)

    def is_said(self, *texts: str) -> bool:
        return not self.said.isdisjoint(self.roots(" ".join(texts)))

    @property
    def is_set_form(self) -> bool:
        """Books, bank statements, debts and taxes have rules of their own, which say what columns they read and how."""
        is_of_cash = bool(self.metrics) and all(_is_of_a_statement(metric, self.schema) for metric in self.metrics)
        return (
            bool(self.schema.catalog.books) or is_of_cash or any(map(self.has_word, ("Owed", "Overdue", "Reckoning")))
        )

    @cached_property
    def metrics(self) -> list[Metric]:
        return list(filter(None, map(self.schema.metric, walk(self.question, Quantity))))

    @cached_property
    def used(self) -> list[Field]:
        """The columns that it reads, by whichever metric."""
        catalog, nodes = self.schema.catalog, list(walk(self.question, Node))
        texts = [str(getattr(node, name, "")) for node in nodes for name in ("field", "column", "date", "than")]
        rows = (catalog.entities[m.table] for m in walk(self.question, MemberSet) if m.table and not m.field)
        texts += (str(name) for entity in rows for name in (*entity.display, entity.key))
        texts += (text for metric in self.metrics for text in self._made_of(metric))
        return list(filter(None, map(self.schema.field, dict.fromkeys(_FIELD.findall(" ".join(texts))))))

    def _made_of(self, metric: Metric) -> Iterator[str]:
        yield from (metric.formula, *(each.field for each in metric.filters))
        parts = filter(None, map(self.schema.catalog.metrics.get, set(_NAME.findall(metric.formula)) - {metric.name}))
        yield from (text for part in parts for text in self._made_of(part))

    @cached_property
    def amounts(self) -> list[Field]:
        """The measures that it reads, but for those of a metric that was called by its name, or is the usual one."""
        called = (m for m in self.metrics if any(self.roots(name) <= self.said for name in self._own_names(m)))
        guessed = (self.schema.metric(a) for a in walk(self.reading.guessed, Quantity) if is_usual(self.schema, a))
        metrics = (*called, *filter(None, guessed))
        named = _FIELD.findall(" ".join(text for metric in metrics for text in self._made_of(metric)))
        return [field for field in _measures(self.used) if field.name not in named and not self.is_set_form]

    def _own_names(self, metric: Metric) -> list[str]:
        """Not the everyday words for its concept, which fit other columns as well."""
        concept = self.schema.vocabulary.concepts.get(metric.concept or "")
        own = (name for name in metric.synonyms if concept and name not in concept.words)
        return [metric.label, metric.concept or metric.label, *own]

    @cached_property
    def unused(self) -> list[Field]:
        used = {field.name for field in self.used}
        return [field for field in self.schema.catalog.fields.values() if field.name not in used]

    @cached_property
    def tables(self) -> set[str]:
        return {*self.schema.tables(self.question), *(field.table for field in self.used)}

    @cached_property
    def lost(self) -> set[str]:
        """The words with a meaning of their own that are neither in the restatement nor in a header that it reads."""
        language, entities = self.schema.language, self.schema.catalog.entities
        labels = (*(field.label for field in self.used), *(entities[table].label for table in self.tables))
        dates = (leaf.text for leaf in self.leaves if leaf.category in ("Period", "Number"))
        content = (
            word for word in self.words if not language.is_grammar((word,)) or _is_a_full_verb(word, self.schema)
        )
        return self.roots(" ".join(content)) - self.roots(" ".join((self.reading.text, *labels, *dates)))

    @cached_property
    def has_many_amounts(self) -> bool:
        amounts = _measures(self.schema.catalog.fields.values())
        return sum(field.unit.kind == "money" for field in amounts) > FEW_AMOUNTS


def _is_of_a_statement(metric: Metric, schema: Schema) -> bool:
    """It is the money in, the money out or the balance of a table that has the first two."""
    sides, beside = {"receipts", "spend"}, {other.concept for other in schema.actuals if other.tables == metric.tables}
    return sides <= beside and (metric.concept in sides or metric.formula.startswith("closing("))


def _is_a_full_verb(word: str, schema: Schema) -> bool:
    is_a = schema.language.is_a
    return is_a(word, "link", "Trade") and not is_a(word, "have", "aux", "be", "request", "prep")


def _measures(fields: Iterable[Field]) -> list[Field]:
    return [field for field in fields if field.role is Role.MEASURE]


Sign = Callable[[Scrutiny], float]
SIGNS: dict[Sign, float] = {}
"""With the weight of each."""


def sign(weight: float) -> Callable[[Sign], Sign]:
    def register(measure: Sign) -> Sign:
        SIGNS[measure] = weight
        return measure

    return register


@sign(1)
def strain(seen: Scrutiny) -> float:
    """What it costs beyond the cheapest senses of its words."""

    def unavoidable(used: Leaf) -> float:
        if not used.table:
            return used.cost * (used.category in ("Period", "Number"))
        return max(CLOSE, min((o.cost for o in seen.scan.leaves if o.table and o[:2] == used[:2]), default=0))

    cost = seen.reading.cost - UNLIKELY * bool(seen.reading.guessed)  # a guessed figure is a sign of its own
    return max(cost - sum(PER_WORD + unavoidable(leaf) for leaf in seen.leaves), 0)


@sign(0.6)
def weakest_word(seen: Scrutiny) -> float:
    """How far the loosest of its names is from the data's own."""
    return max((max(leaf.cost - WORD, 0) for leaf in seen.leaves if leaf.table), default=0)


@sign(0.3)
def plainer_one_failed(seen: Scrutiny) -> float:
    return seen.reading.is_second_best


@sign(1)
def assumes_a_meaning(seen: Scrutiny) -> float:
    return any(leaf.note and leaf.note.code == "reading" for leaf in seen.leaves)


@sign(0.35)
def rewords(seen: Scrutiny) -> float:
    return any(leaf.start % 1 or leaf.end % 1 for leaf in seen.leaves)


@sign(0.75)
def loses_a_word_of_the_data(seen: Scrutiny) -> float:
    """ "Units sold" was read as order quantities, beside a column of products sold."""
    labels = (*(field.label for field in seen.unused), *(e.label for e in seen.schema.catalog.entities.values()))
    return not seen.lost.isdisjoint(seen.roots(" ".join(labels)))


@sign(0.3)
def leaves_a_header_unused(seen: Scrutiny) -> float:
    """Every word of it was said."""
    near = (f for f in seen.unused if f.role is Role.MEASURE or (f.table in seen.tables and f.role is not Role.KEY))
    headers, used = (seen.roots(field.label) for field in near), [seen.roots(field.label) for field in seen.used]
    return any(header and header <= seen.said and not any(header <= own for own in used) for header in headers)


@sign(0.65)
def reads_an_unnamed_amount(seen: Scrutiny) -> float:
    """No word of its header was said, and another might do. That counts twice among many amounts."""
    is_named = all(seen.is_said(field.label) for field in seen.amounts)
    return bool(_measures(seen.unused) and not is_named) * (1 + seen.has_many_amounts)


@sign(0.5)
def splits_by_an_unnamed_column(seen: Scrutiny) -> float:
    fields = filter(None, (seen.schema.field(members.field) for members in walk(seen.question, MemberSet)))
    return not all(seen.is_said(field.label, *field.synonyms) for field in fields)


@sign(0.45)
def tests_an_unnamed_column(seen: Scrutiny) -> float:
    tests = ((test, seen.schema.field(test.field)) for test in walk(seen.question, FieldTest))
    return not all(seen.is_said(field.label, *map(str, test.values)) for test, field in tests if field)


@sign(0.2)
def guesses_the_figure(seen: Scrutiny) -> float:
    return bool(seen.reading.guessed) * (1 + seen.has_many_amounts)


@sign(0.45)
def multiplies_columns(seen: Scrutiny) -> float:
    return any(" * " in metric.formula for metric in seen.metrics)


@sign(0.8)
def does_arithmetic(seen: Scrutiny) -> float:
    return any(walk(seen.question, Arithmetic)) and not seen.is_set_form


@sign(0.8)
def says_per(seen: Scrutiny) -> float:
    """It may mean an average, a quotient or a breakdown."""
    if seen.question.members and {type(figure) for figure in seen.question.figures} == {Tally}:
        return 0  # a number of things for each member can only be a breakdown
    is_by_period = bool(seen.reading.query.grain)
    return any(a.category == "per" and not (is_by_period and b.category == "Unit") for a, b in pairwise(seen.leaves))


@sign(0.5)
def reads_a_flag(seen: Scrutiny) -> float:
    return seen.has_word("Flag")


@sign(0.5)
def joins(seen: Scrutiny) -> float:
    return min(len(seen.tables) - 1, 3)


@sign(0.5)
def takes_steps(seen: Scrutiny) -> float:
    return bool(seen.reading.query.stages) + any(has.members.field for has in walk(seen.question, Has))


@sign(0.6)
def counts_without_a_key(seen: Scrutiny) -> float:
    """Things may then be the rows, or the different values of a column."""
    counted = (count.members for count in walk(seen.question, Tally) if count.members.table)
    schema = seen.schema
    return any(not schema.is_thing(each) or not schema.key(each) for each in counted)


@sign(-0.8)
def has_rules_of_its_own(seen: Scrutiny) -> float:
    return seen.is_set_form
