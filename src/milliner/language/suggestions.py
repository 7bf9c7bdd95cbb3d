"""Whole questions that are known to work: to start with, to ask next, to finish a half-typed one, or to try instead."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from milliner.language.follow_ups import follow
from milliner.language.parser import Parser, parser_of
from milliner.language.reading import Reading
from milliner.language.schema import FEW, Schema
from milliner.language.tokens import phrase_of, tokenise
from milliner.language.tree import Expression, MemberSet, Quantity, Tally, only
from milliner.language.usual_figures import usual_figures
from milliner.naming import capitalised
from milliner.semantic.calendars import Period
from milliner.semantic.catalog import Match, Role
from milliner.semantic.session import DataSession

MOST_TRIED = 24
STATEMENTS = {
    "profit_and_loss": "Profit and loss",
    "balance_sheet": "Balance sheet",
    "aged_receivables": "Aged receivables",
}


def starter_questions(session: DataSession, limit: int = 6) -> list[str]:
    """What can I ask?"""
    parser = parser_of(session)
    statements = [text for name, text in STATEMENTS.items() if name in parser.schema.statements]
    about = (question for figure in _main_figures(parser.schema)[:2] for question in _about(figure, parser))
    return _working(chain(statements, about), parser, limit)


def nearest_questions(text: str, session: DataSession, matches: Sequence[Match] = (), limit: int = 3) -> list[str]:
    """For a question that was declined: its longest part that makes sense, then others on the same figure."""
    parser = parser_of(session)
    scan = parser.lexicon.scan(text[:600], matches)
    named = sorted(
        (leaf for leaf in scan.leaves if leaf.category in ("Figure", "Noun") and leaf.table), key=lambda leaf: leaf.cost
    )
    nouns = [Tally(leaf.node.bare) for leaf in named if leaf.category == "Noun" and parser.schema.is_thing(leaf.node)]
    figures = [*only(Quantity, [leaf.node for leaf in named])[:1], *nouns[:1], *_main_figures(parser.schema)[:1]]
    cuts = [
        token.start
        for token in tokenise(text[:600])[1:]
        if parser.schema.language.is_a(token.word, "prep", "by", "per", "with", "rel", "comma")
    ]
    parts = (
        reading.text
        for cut in reversed(cuts[-4:])
        if (reading := _only_reading(parser, text[:cut], matches)) and not reading.guessed
    )
    return _working(
        chain(islice(parts, 1), (question for figure in figures for question in _about(figure, parser))),
        parser,
        limit,
        matches,
    )


def next_questions(reading: str, session: DataSession, limit: int = 3) -> list[str]:
    """What follows on from an answer, given its reading."""
    parser = parser_of(session)
    last = _only_reading(parser, reading)
    figure = next(iter(last.question.figures), None) if last else None
    if last is None or figure is None:
        return starter_questions(session, limit)
    shown = [members.bare for members in last.question.members]
    splits = [
        f"by {parser.restater.noun(members)}" for members in _breakdowns(figure, parser.schema) if members not in shown
    ]
    edits = [
        *splits[:1],
        *(["why", "vs the year before"] if last.query.period else []),
        "by month",
        "vs budget",
        *splits[1:],
    ]
    followed = (follow(edit, last.question, parser) for edit in edits)
    texts = (outcome[0].text for outcome in followed if isinstance(outcome, list) and outcome[0] != last)
    return _working(texts, parser, limit)


def complete(text: str, session: DataSession, limit: int = 8) -> list[str]:
    """Whole questions that begin with what has been typed."""
    parser, typed = parser_of(session), text.lstrip()[:600]
    if not typed:
        return starter_questions(session, limit)
    starts = [found.start() for found in re.finditer(r"\S+", typed)][-3:] + [len(typed)] * typed.endswith(" ")
    phrases = list(_phrases(parser))
    finished = [
        typed[:at] + phrase
        for at in starts
        for phrase in phrases
        if phrase.casefold().startswith(typed[at:].casefold())
    ]
    whole = _working(finished, parser, limit)
    stem = next(iter(whole), None) if not typed.endswith(" ") else typed.rstrip()
    endings = [
        f"by {parser.restater.noun(m)}" for f in _main_figures(parser.schema)[:1] for m in _breakdowns(f, parser.schema)
    ]
    longer = (f"{stem} {ending}" for ending in ("by month", *endings) if stem and ending not in stem)
    return whole + [each for each in _working(longer, parser, limit - len(whole)) if each not in whole]


def unknown_words(text: str, session: DataSession, matches: Sequence[Match] = ()) -> list[str]:
    """Those that neither the data nor the grammar gives any sense to."""
    return [
        text[token.start : token.end]
        for token in parser_of(session).lexicon.scan(text, matches).unknown
        if not token.is_sign
    ]


def asks_what_to_ask(text: str, session: DataSession) -> bool:
    words = tuple(word for word in phrase_of(text) if word.isalnum())
    return any(category == "capabilities" for category, _ in parser_of(session).schema.language.phrases.get(words, ()))


def _only_reading(parser: Parser, text: str, matches: Sequence[Match] = ()) -> Reading | None:
    outcome = parser.read(text, matches, guessing=False)
    return outcome[0] if isinstance(outcome, list) and not outcome[1:] else None


def _working(questions: Iterable[str], parser: Parser, limit: int, matches: Sequence[Match] = ()) -> list[str]:
    """Those that have one reading, which the engine accepts."""
    found: dict[str, str] = {}
    for question in islice(questions, MOST_TRIED):
        if len(found) >= limit:
            break
        reading = _only_reading(parser, question, matches)
        if reading and not any(note.code == "spelling" for note in reading.notes) and not parser.checked(reading):
            found.setdefault(reading.text, question)
    return list(found.values())


def _main_figures(schema: Schema) -> list[Expression]:
    largest = sorted(schema.catalog.entities.values(), key=lambda entity: (bool(entity.scenario), -entity.rows))
    profit = schema.concept(["profit", "gross_profit"])
    return [
        *usual_figures(schema, [])[:1],
        *filter(None, [profit]),
        *(Tally(schema.rows(entity.name)) for entity in largest[:1]),
    ]


def _breakdowns(figure: Expression, schema: Schema) -> list[MemberSet]:
    """Small categories first, then named things."""
    tables = schema.routes.lookups(schema.home(figure))
    fields = [
        f
        for table in tables
        for f in schema.catalog.fields_of(table)
        if f.role is Role.CATEGORY and (f.distinct or 0) > 1
    ]
    named = [
        MemberSet(table) for table in tables if schema.catalog.entities[table].display and table != schema.home(figure)
    ]
    kinds = sorted((f for f in fields if (f.distinct or 0) <= FEW), key=lambda field: field.distinct == len("ny"))
    things = [members for f in fields if schema.counter(members := MemberSet(f.table, f.name))]
    return [*(MemberSet(field.table, field.name) for field in kinds[:3]), *named, *things]


def _about(figure: Expression, parser: Parser) -> Iterator[str]:
    schema, name = parser.schema, parser.restater.measure(figure)
    breakdowns, period = _breakdowns(figure, schema), _latest_month(figure, schema)
    things = [members for members in breakdowns if schema.is_thing(members)]
    yield from (capitalised(f"{name} by {parser.restater.noun(members)}") for members in breakdowns[:1])
    yield from (f"Top 5 {parser.restater.noun(members, many=True)} by {name}" for members in things[:1])
    if period:
        yield capitalised(f"{name} by month")
        yield f"Why did {name} change in {period.label}?"
    yield from (capitalised(f"{name} by {parser.restater.noun(members)}") for members in breakdowns[1:2])
    yield capitalised(name)


def _latest_month(figure: Expression, schema: Schema) -> Period | None:
    date, calendar = schema.field(schema.catalog.entities[schema.home(figure)].time), schema.catalog.calendar
    if date is None or not (date.first and date.last) or date.grain in ("quarter", "year"):
        return None
    month = calendar.period_of(min(date.last, schema.today), "month")
    whole = month if date.grain == "month" or month.last == date.last else calendar.shift(month, -1)
    return whole if calendar.shift(whole, -1).start >= date.first.replace(day=1) else None


def _phrases(parser: Parser) -> Iterator[str]:
    schema, restater = parser.schema, parser.restater
    fields = [field for field in schema.catalog.fields.values() if field.role in (Role.CATEGORY, Role.NAME)]
    yield from (restater.measure(schema.amount(metric)) for metric in schema.actuals)
    yield from (restater.noun(MemberSet(field.table, field.name)) for field in fields)
    yield from (entity.label for entity in schema.catalog.entities.values())
    yield from ("month", "quarter", "year", "last month", "last quarter", "last year", "year to date", "budget")
    yield from (value for field in fields for value in field.values)
