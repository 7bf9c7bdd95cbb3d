"""Reads a question into a query, or says what stands in the way. Rule: ask-before-guessing."""

import re
from collections.abc import Sequence
from datetime import date

from milliner.notes import basis
from milliner.reasoners.planner.amounts import AMOUNTS
from milliner.reasoners.planner.arrears import ARREARS
from milliner.reasoners.planner.combining import COMBINING
from milliner.reasoners.planner.conditions import CONDITIONS
from milliner.reasoners.planner.context import Context, Unclear
from milliner.reasoners.planner.deductions import DEDUCTIONS
from milliner.reasoners.planner.documents import TOTALS_OF_NOUNS, WORTH
from milliner.reasoners.planner.intents import read_intent
from milliner.reasoners.planner.language import Language
from milliner.reasoners.planner.leftovers import refuse_leftovers
from milliner.reasoners.planner.linking import Linker
from milliner.reasoners.planner.members import MEMBERS
from milliner.reasoners.planner.movements import MOVEMENTS
from milliner.reasoners.planner.narrowing import NARROWING
from milliner.reasoners.planner.ranking import GROUPING
from milliner.reasoners.planner.reading import Doubt, Reading
from milliner.reasoners.planner.senses import settle
from milliner.reasoners.planner.terms import rewrite
from milliner.reasoners.planner.thresholds import THRESHOLDS
from milliner.reasoners.planner.timing import PERIODS
from milliner.reasoners.planner.years import YEARS
from milliner.semantic.catalog import Catalog, Match
from milliner.semantic.vocabulary import Vocabulary

MOST_WORDS = 80
MOST_CHARACTERS = 600
RULES = (
    *PERIODS, *YEARS, *CONDITIONS, *MEMBERS, *WORTH, *DEDUCTIONS, *AMOUNTS, *TOTALS_OF_NOUNS,
    *MOVEMENTS, *THRESHOLDS, *COMBINING, *GROUPING,
)  # fmt: skip


def read_question(
    question: str,
    catalog: Catalog,
    vocabulary: Vocabulary,
    matches: Sequence[Match],
    today: date,
    replies: Sequence[str] = (),
) -> Reading | Doubt:
    """`replies` answer the doubts that earlier readings of the same question raised, in order."""
    language = Language.model_validate(vocabulary.language)
    answers: dict[str, str] = {}

    def read() -> Reading | Doubt:
        return _read(question, matches, Context(catalog, language, vocabulary.scenarios, today, answers))

    outcome = read()
    for reply in replies:
        if isinstance(outcome, Reading):
            break
        option = _option(reply, outcome.options)
        if option:
            answers[outcome.message] = option
        if option is None or read() == outcome:
            question = _reworded(question, outcome.words, option or reply)
        outcome = read()
    return outcome


def _reworded(question: str, words: str, reply: str) -> str:
    """Put a reply in the place of the words in doubt, or else after the question."""
    pattern = rf"(?<!\w){re.escape(words)}(?!\w)"
    if words and re.search(pattern, question):
        return re.sub(pattern, lambda _: reply, question)
    return f"{question} {reply}"


def _option(reply: str, options: Sequence[str]) -> str | None:
    said = reply.strip().casefold()
    if len(options) == 1 and said in ("yes", "y", "ok"):
        return options[0]
    return next((option for option in options if option.casefold() == said), None)


def _without_a_guess(question: str, context: Context) -> str:
    """In "why did sales fall, and was it the North?", the North is a suspect. As a filter it would hide the others."""
    whys, guesses = (
        "|".join(map(re.escape, w)) for w in (context.language.words.get("why", ()), context.language.guesses)
    )
    found = re.fullmatch(rf"(?is)(.*\b(?:{whys})\b.+?)(?:[,;:?—–-]|\band\b)\s*(?:and )?(?:{guesses}) (.+)", question)
    if found is None or not guesses:
        return question
    context.assumptions.append(
        basis("reading", "The cause that the question suggests was not made a filter, so that any other shows.")
    )
    return found[1]


def _read(question: str, matches: Sequence[Match], context: Context) -> Reading | Doubt:
    if len(question) > MOST_CHARACTERS or len(question.split()) > MOST_WORDS:
        return Doubt(message=f"I read questions of up to {MOST_WORDS} words and {MOST_CHARACTERS} characters.")
    if not context.catalog.entities:
        return Doubt(message="There is no table to answer from. Pass a file, a folder or a database with --data.")
    try:
        terms = Linker(context, matches).link(_without_a_guess(question, context))
        terms = settle(rewrite(terms, (*ARREARS, *NARROWING), context), context)
        terms = rewrite(terms, RULES, context)
        refuse_leftovers(terms, context)
        reading = read_intent(terms, context)
    except Unclear as unclear:
        return unclear.doubt
    return reading.model_copy(update={"assumptions": tuple(dict.fromkeys(context.assumptions))})
