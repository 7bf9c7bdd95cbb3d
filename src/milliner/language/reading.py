"""What the parser makes of a question: readings that can be run, or a doubt."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice, product
from operator import eq
from typing import Any

from milliner.language.chart import Leaf
from milliner.language.lowering.formulas import narrowed
from milliner.language.lowering.selection import Lowering
from milliner.language.restatement import Restater
from milliner.language.schema import Schema
from milliner.language.tree import (
    Expression,
    FieldTest,
    MemberSet,
    QuestionTree,
    Rank,
    Senseless,
    Share,
    conjoin,
    walk,
    without,
)
from milliner.language.usual_figures import figure_for_report, usual_figures
from milliner.notes import Note
from milliner.semantic.catalog import Match
from milliner.semantic.query import Query

STATEMENTS = (
    "profit_and_loss",
    "balance_sheet",
    "cash_flow",
    "aged_receivables",
    "aged_payables",
    "transactions",
    "checks",
)
MOST_OPTIONS, MOST_GUESSES, LONGEST_REPLACEMENT = 5, 4, 4
ANOMALIES = ("unusual", "duplicate", "missing", "quiet", "one_off")


@dataclass(frozen=True)
class Reading:
    """A question with every word accounted for."""

    query: Query
    intent: str = "show"
    """Or "why", "share", "ratio", or the tool that makes a report."""
    versus: Query | None = None
    """The whole of a share, which is otherwise the query's own total; or the same figure against a second baseline."""
    arguments: Mapping[str, Any] = field(default_factory=dict)
    """What the intent's tool takes beside the query's period and filters."""
    text: str = field(default="", compare=False)
    """The question restated."""
    notes: tuple[Note, ...] = field(default=(), compare=False)
    question: QuestionTree = field(default=QuestionTree(), compare=False)
    leaves: tuple[Leaf, ...] = field(default=(), compare=False)
    guessed: Expression | None = field(default=None, compare=False)
    """The figure that was taken, if it named none."""
    tally: "Reading | None" = field(default=None, compare=False)
    """The count that takes the place of a listing, if that is too long to read and was not asked for as one."""
    cost: float = field(default=0, compare=False)
    is_second_best: bool = field(default=False, compare=False)
    """A plainer way to take its words was thrown out."""
    is_varied: bool = field(default=False, compare=False)
    """Its figure is not the one that its words were taken for."""
    is_sketched: bool = field(default=False, compare=False)
    """It was put together from the question's parts, with no regard to their order."""
    is_partial: bool = field(default=False, compare=False)
    """It passes over some of the question's words."""

    @property
    def is_runnable(self) -> bool:
        """Its queries alone show whether it differs from a rival."""
        return self.intent in ("show", "share") or (self.intent == "why" and self.query.period is not None)

    @property
    def is_sure(self) -> bool:
        return not any(leaf.unsure for leaf in self.leaves)

    def is_like(self, other: "Reading") -> bool:
        """They differ at most in the order of their filters."""
        plain = (replace(r, query=r.query.model_copy(update={"filters": ()})) for r in (self, other))
        return set(self.query.filters) == set(other.query.filters) and eq(*plain)

    def noting(self, *notes: Note) -> "Reading":
        return replace(self, notes=tuple(dict.fromkeys((*notes, *self.notes))))


@dataclass(frozen=True)
class Unresolved:
    """A clarification if there are options; otherwise the reason to decline."""

    code: str
    message: str
    words: str = ""
    """The words of the question that a reply in free text replaces."""
    readings: tuple[Reading, ...] = ()
    """Offered by their restatements."""
    phrases: tuple[str, ...] = ()
    """Offered as words to add to the question."""
    is_a_guess: bool = False
    """Its readings are what may have been meant, and none of them need be."""

    @property
    def prompt(self) -> str:
        question = "Is one of these what you mean?" if self.readings[1:] else "Is this what you mean?"
        return f"{self.message} {question}" if self.is_a_guess else self.message

    @property
    def options(self) -> tuple[str, ...]:
        readings = self.readings[:MOST_GUESSES] if self.is_a_guess else self.readings
        return (*(reading.text for reading in readings), *self.phrases)

    def settled(self, reply: str, question: str) -> Reading | str:
        """The reading that a reply chooses, or else the question with the reply in place of the words in doubt."""
        said = reply.strip().casefold()
        chosen = [reading for reading in self.readings if reading.text.casefold() == said]
        named = [
            reading for reading in self.readings if re.search(rf"(?i)(?<!\w){re.escape(said)}(?!\w)", reading.text)
        ]
        if chosen or len(named) == 1 or (said in ("yes", "y", "ok") and len(self.readings) == 1):
            return (chosen or named or self.readings)[0]
        pattern = rf"(?<!\w){re.escape(self.words)}(?!\w)"
        if self.readings and len(said.split()) > LONGEST_REPLACEMENT:
            return reply
        return (
            re.sub(pattern, lambda _: reply, question)
            if self.words and re.search(pattern, question)
            else f"{question} {reply}"
        )


def rivalry(rivals: Sequence[Reading], matches: Sequence[Match] = ()) -> Unresolved:
    """Names the words that they read differently, if it comes down to that."""
    offered = tuple({reading.text: reading for reading in reversed(rivals)}.values())[::-1]
    offered = tuple(sorted(offered, key=lambda reading: reading.cost))[:MOST_OPTIONS]
    senses = [{leaf.text: leaf.node for leaf in reading.leaves if leaf.table} for reading in rivals[:2]]
    slips = [
        note.fields["words"] for note in rivals[0].notes if note.code == "spelling" and note not in rivals[1].notes
    ]
    words = next(iter(slips), "") or next(
        (text for text, node in senses[0].items() if senses[1].get(text, node) != node), ""
    )
    if not words:
        return Unresolved("rival-readings", "That can be read in more than one way. Which is meant?", readings=offered)
    fitting = max(len({match.value for match in matches if match.phrase == words}), len(rivals))
    more = f" It fits more than the {len(offered)} below, so if yours is not among them, give its name in full." * (
        fitting > len(offered)
    )
    return Unresolved(
        "rival-readings", f'"{words}" can mean more than one thing here. Which is meant?{more}', words, offered
    )


def agree(first: Sequence[Sequence[object]], second: Sequence[Sequence[object]]) -> bool:
    """Whether two results say the same, apart from their order, repeats, and columns that only one of them has."""
    if not (first and second):
        return not (first or second)
    narrow, wide = sorted((first, second), key=lambda rows: len(rows[0]))
    columns = [{row[at] for row in wide} for at in range(len(wide[0]))]
    places = (
        [at for at, column in enumerate(columns) if column == {row[own] for row in narrow}]
        for own in range(len(narrow[0]))
    )
    wanted = set(map(tuple, narrow))
    return any({tuple(row[at] for at in chosen) for row in wide} == wanted for chosen in islice(product(*places), 20))


def reading_of(question: QuestionTree, schema: Schema, restater: Restater) -> Reading:
    def query(of: QuestionTree) -> Query:
        return Lowering(schema, restater).query(of)

    share = question.figures[0] if len(question.figures) == 1 and not question.against else None
    is_plain = not (question.within or any(without(Rank, members.where) for members in question.members))
    ledger = schema.catalog.books and schema.catalog.books.tables.get("ledger")
    if not question.figures and question.members == (MemberSet(ledger or ""),) and not question.order:
        reading = _report(replace(question, members=(), intent="transactions"), schema, restater)
    elif question.intent not in ("show", "why"):
        reading = _report(question, schema, restater)
    elif isinstance(share, Share) and is_plain and not share.whole and bool(share.part) != bool(question.members):
        whole = replace(question, figures=(share.of,), where=conjoin(question.where, share.where))
        is_of_void = any(_picks_void_rows(test, schema) for test in walk(share.part, FieldTest))
        part = replace(whole, figures=(narrowed(share.of, share.part),))
        reading = Reading(
            query(part), "share", query(replace(whole, void_too=whole.void_too or is_of_void)) if share.part else None
        )
        if not reading.query.metrics:  # a listing has no total to be a share of
            raise Senseless
    elif question.against[1:]:
        first, second = (query(replace(question, against=(against,))) for against in question.against)
        reading = Reading(first, versus=second)
    else:
        reading = Reading(
            query(question), question.intent, arguments={"premise": question.premise} if question.premise else {}
        )
    return replace(reading, text=restater.question(question), question=question)


def _picks_void_rows(test: FieldTest, schema: Schema) -> bool:
    """The whole must then hold them too, though amounts usually leave them out."""
    return test.field in schema.void_markers and not set(test.values).isdisjoint(schema.catalog.fields[test.field].void)


def _report(question: QuestionTree, schema: Schema, restater: Restater) -> Reading:
    """A report takes a period and filters as a query does, and little else."""
    intent, lead = question.intent, next(iter(usual_figures(schema, [])), None)
    figures = question.figures or ((figure_for_report(schema, intent) or lead,) if lead else ())
    if not figures or figures[1:] or any(members.where for members in question.members) or question.order:
        raise Senseless
    query = Lowering(schema, restater).query(replace(question, figures=figures, against=(), intent="show"))
    by = [*query.dimensions, *filter(None, [query.grain])]
    if query.has or query.define or query.stages or query.time or by[1:] or not query.metrics:
        raise Senseless
    metric = {"metric": query.metrics[0]} if question.figures else {}
    if intent in STATEMENTS:
        if question.figures:
            raise Senseless
        if intent not in schema.statements:
            raise Senseless("This data has no ledger, trial balance or report that gives that statement.")
        compare = {"compare": [against.baseline for against in question.against]} if question.against else {}
        return Reading(query, "statement", arguments={"statement": intent, **compare, **({"by": by[0]} if by else {})})
    is_with_plan = all(against.baseline == "budget" for against in question.against) and intent.startswith(
        ("outlook", "overview")
    )
    if by or (question.against and not is_with_plan) or (intent == "overview" and metric):
        raise Senseless
    if intent in ANOMALIES:
        return Reading(query, "find_anomalies", arguments=metric | ({} if intent == "unusual" else {"kinds": [intent]}))
    if intent == "what_if":
        return Reading(
            query,
            intent,
            arguments=metric
            | {"changes": [_change(s.measure, s.by, s.relative, schema, restater) for s in question.supposing]},
        )
    tool, _, method = intent.partition("_")
    return Reading(query, tool, arguments=metric | ({"method": method} if method else {}))


def _change(measure: Expression, by: float, relative: bool, schema: Schema, restater: Restater) -> dict[str, Any]:
    query = Lowering(schema, restater).query(QuestionTree((measure,)))
    catalog = schema.catalog
    tables = (catalog.fields[each.field].table for each in query.filters if each.field in catalog.fields)
    if query.define or query.has or query.period or any(catalog.entities[table].scenario for table in tables):
        raise Senseless
    filters = [each.model_dump(mode="json", exclude_defaults=True) for each in query.filters]
    return {"metric": query.metrics[0], "filters": filters} | (
        {"percent": round(by * 100, 10)} if relative else {"amount": by}
    )
