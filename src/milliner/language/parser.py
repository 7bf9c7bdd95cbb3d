"""Reads a question into its close rival readings, or says what stands in the way."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice, pairwise, product

from milliner.language.assembly.partial_tree import PartialTree, gather
from milliner.language.chart import Leaf, ParseChart, TooInvolved
from milliner.language.confidence import doubt_about
from milliner.language.extents import without_extents
from milliner.language.grammar.clauses import step_cost
from milliner.language.lexicon import Lexicon, Scan
from milliner.language.marks import marks_of
from milliner.language.reading import Reading, Unresolved
from milliner.language.remarks import without_remarks
from milliner.language.repairs import UNREAD, Repair
from milliner.language.restatement import Restater
from milliner.language.schema import Schema
from milliner.language.search import CLOSE, UNSAID, Candidate, Search
from milliner.language.sketches import sketches
from milliner.language.tokens import phrase_of, tokenise
from milliner.language.tree import Senseless
from milliner.notes import Note, basis
from milliner.semantic.catalog import Match
from milliner.semantic.compiler import refusals
from milliner.semantic.results import Refusal
from milliner.semantic.session import DataSession

MOST_WORDS, MOST_CHARACTERS = 80, 600
ROOMY = 1.6
"""As `CLOSE`, for readings that are only offered."""
MOST_DRAFTS, MOST_SPELLINGS, MOST_SLIPS = 400, 8, 3
REFUSALS = {
    "edit": ("read-only", "I can read the data, but never change it or send it anywhere."),
    "advice": ("no-advice", "I report what the data shows, and do not give advice."),
    "future": ("no-prediction", "I report what the data holds, and do not predict."),
}
NO_DEBTS = Unresolved("no-debts", "The data does not show that debt: it needs open items with due dates, on that side.")
REPAIRABLE = (UNREAD.code, UNSAID, refusals.JOINS, refusals.NAMES)
_WITH_A_YEAR = re.compile(r"(?i)(?<!\bto)(?<!\bin)(?<!\bof)(?<!\band) \d{4}$")
_ASIDE = re.compile(r"(?i)(\w),? (on average|in total),?( [^.?!]+)([.?!]?)$")
"""These may stand in the middle of any phrase, and mean the same at the end."""
_BOTH_HALVES = re.compile(r"(?i)\bfirst and (?:the )?second hal(?:f|ves) of( \d{4})")
_SHARED_HEAD = re.compile(r"(?i)\b([a-z]+) and ([a-z]+) ([a-z]+)\b")

Edit = Callable[[PartialTree], PartialTree]
ParseResult = list[Reading] | Unresolved
"""The readings are the best and its rivals."""


class Parser:
    def __init__(self, session: DataSession) -> None:
        self.schema = Schema(session.catalog, session.vocabulary, session.today)
        self.lexicon, self.restater, self._engine = Lexicon(self.schema), Restater(self.schema), session.engine
        self._tables = session.data.tables

    def read(
        self, text: str, matches: Sequence[Match] = (), edit: Edit | None = None, *, guessing: bool = True
    ) -> ParseResult:
        """`edit` makes a whole draft of one that only changes an earlier question. Without `guessing`, no time is spent
        on what a question that is in doubt may have meant."""
        if len(text) > MOST_CHARACTERS or len(text.split()) > MOST_WORDS:
            return Unresolved(
                "too-long", f"I read questions of up to {MOST_WORDS} words and {MOST_CHARACTERS} characters."
            )
        if not self.schema.catalog.entities:
            return Unresolved(
                "no-data", "There is no table to answer from. Pass a file, a folder or a database with --data."
            )
        text, notes = without_remarks(text, self.schema.language, lambda part: self.lexicon.scan(part, matches))
        text, extents = without_extents(text, self.schema, self._tables)
        text = _SHARED_HEAD.sub(self._spelled_out, _BOTH_HALVES.sub(r"H1\1 and H2\1", text))
        try:
            scan = self.lexicon.scan(text, matches)
            outcome = self._respelled(text, scan, matches, edit) or self._parse(scan, edit)
            if outcome is UNREAD and (moved := _ASIDE.sub(r"\1\3, \2\4", text)) != text:
                second = self.lexicon.scan(moved, matches)
                found = self._parse(second, edit)
                scan, outcome = (second, found) if isinstance(found, list) else (scan, outcome)
        except TooInvolved:
            return Unresolved("too-involved", "That can be read in too many ways. Ask for one thing at a time.")
        if isinstance(outcome, list):
            readings = [reading.noting(*notes, *extents) for reading in outcome]
            doubt = doubt_about(text, readings, scan, self.schema, is_trimmed=bool(notes), is_an_edit=bool(edit))
            if doubt is None:
                return readings
            outcome = doubt
        elif (refusal := _refused(scan)) and (outcome is UNREAD or scan.unknown):
            return refusal
        is_open = guessing and (outcome.readings or outcome.code in REPAIRABLE)
        return self._repaired(outcome, text, scan, matches, edit) if is_open else outcome

    def whole(self, draft: PartialTree) -> ParseResult:
        return Search(self.schema, self.restater, self.checked).best([(0, draft, ())])

    def _parse(self, scan: Scan, edit: Edit | None, margin: float = CLOSE) -> ParseResult:
        runs = ParseChart(_whole_periods(scan.leaves), self.schema).sequences(
            "Clause", scan.starts, scan.end, step_cost
        )

        def drafts() -> Iterator[Candidate]:
            for cost, clauses, leaves in islice(runs, MOST_DRAFTS):
                try:
                    draft = gather(clauses).marked(*marks_of(leaves, self.schema))
                    yield cost, edit(draft) if edit else draft, leaves
                except Senseless:
                    continue

        return Search(self.schema, self.restater, self.checked, margin).best(drafts())

    def checked(self, reading: Reading) -> Refusal | None:
        """Why the engine would not run it, as far as can be told without reading the data."""
        queries = filter(None, (reading.query, reading.versus)) if reading.intent in ("show", "share", "why") else ()
        return next(filter(None, map(self._engine.check, queries)), None)

    def _spelled_out(self, found: re.Match[str]) -> str:
        """ "Start and end dates" are the start dates and the end dates, if the data has both columns."""
        first, second, head = found.groups()
        nouns = (sense.node for sense in self.lexicon.senses.of_name(phrase_of(head)) if sense.category == "Noun")
        if any(self.schema.is_event(members) or not members.field for members in nouns):
            return found[0]
        senses = (self.lexicon.senses.of_name(phrase_of(f"{word} {head}")) for word in (first, second))
        one, other = ({sense.node for sense in each if sense.cost < CLOSE} for each in senses)
        return f"{first} {head} and {second} {head}" if one and other and one.isdisjoint(other) else found[0]

    def _respellings(self, text: str, scan: Scan) -> Iterator[tuple[str, list[Note]]]:
        """Each way of mending the unknown words, with what must be said of it."""
        after = {token: following.word for token, following in pairwise(tokenise(text))}
        unknown = scan.unknown[:MOST_SLIPS]
        slips = [
            (token, near) for token in unknown if (near := self.lexicon.spellings(token.word, after.get(token, "")))
        ]
        for mended in islice(product(*(near for _, near in slips)), MOST_SPELLINGS) if slips else ():
            respelled, notes = text, list[Note]()
            for (token, _), word in reversed(list(zip(slips, mended, strict=True))):
                typed = text[token.start : token.end]
                word = word.title() if typed.istitle() else word
                respelled = respelled[: token.start] + word + respelled[token.end :]
                notes.append(basis("spelling", f'"{typed}" was read as "{word}".', words=typed))
            yield respelled, notes

    def _respelled(self, text: str, scan: Scan, matches: Sequence[Match], edit: Edit | None) -> list[Reading]:
        readings = []
        for respelled, notes in self._respellings(text, scan):
            found = self._parse(self.lexicon.scan(respelled, matches), edit)
            readings += [reading.noting(*notes) for reading in found] if isinstance(found, list) else []
        return sorted([r for r in readings if r.is_sure] or readings, key=lambda reading: reading.cost)

    def _repaired(
        self, doubt: Unresolved, text: str, scan: Scan, matches: Sequence[Match], edit: Edit | None
    ) -> Unresolved:
        """With the readings that leave out a word, or guess at one."""
        if (mended := list(self._respellings(text, scan))) and not mended[1:]:
            text, scan = mended[0][0], self.lexicon.scan(mended[0][0], matches)
        repair, categories = Repair(text, tokenise(text), scan, self.schema), {leaf.category for leaf in scan.leaves}
        statuses = {leaf.start for leaf in scan.leaves if leaf.category == "Value"}  # "unpaid" may be one
        is_of_debts = any(leaf.category == "Owing" and leaf.start not in statuses for leaf in scan.leaves)
        if is_of_debts and categories.isdisjoint(("Owed", "Overdue")) and not repair.unknown:
            return NO_DEBTS if doubt is UNREAD else repair.outcome([], doubt, self.restater)
        found = list[Reading]()
        for extra in repair.leaves():
            with suppress(TooInvolved):
                outcome = self._parse(self.lexicon.scan(text, matches, extra), edit, ROOMY)
                found += outcome if isinstance(outcome, list) else []
        if repair.may_be_sketched and not edit:
            with suppress(TooInvolved):
                leaves = list(_whole_periods(self.lexicon.scan(text, matches, repair.guesses()).leaves))
                outcome = Search(self.schema, self.restater, self.checked, ROOMY).best(sketches(leaves, self.schema))
                found += [replace(each, is_sketched=True) for each in outcome] if isinstance(outcome, list) else []
        return repair.outcome(found, doubt, self.restater)


def parser_of(session: DataSession) -> Parser:
    """One for each session, since indexing the catalog's names is most of the work."""
    held = vars(session)
    if "_parser" not in held:
        held["_parser"] = Parser(session)
    parser: Parser = held["_parser"]
    return parser


def _whole_periods(leaves: Sequence[Leaf]) -> Iterator[Leaf]:
    """In "year to date", the year is not a noun with idle words after it. "March 2024" is not two periods."""
    periods = [leaf for leaf in leaves if leaf.category == "Period"]
    wholes = {(leaf.start, leaf.end) for leaf in periods if " " in leaf.text}
    dated = {(leaf.start, leaf.text[:-4].rstrip(" ,")) for leaf in periods if _WITH_A_YEAR.search(leaf.text)}
    relative = {leaf.start for leaf in periods if len(leaf.text.split()) == len(("last", "month"))}
    verbs = {leaf.end for leaf in leaves if leaf.category == "Verb"}
    bounds = {leaf.start for leaf in leaves if leaf.category == "Op" and " " in leaf.text}
    for leaf in leaves:
        if leaf.category == "Move" and leaf.start in bounds:
            continue  # what "fell below" a level is not compared with an earlier period
        if leaf.category == "Recent" and leaf.start in relative & verbs:
            continue  # what was invoiced "last month" is not the month that was invoiced last
        if leaf.category == "Period":
            yield from [leaf] * ((leaf.start, leaf.text) not in dated)
        elif " " in leaf.text or (leaf.start, leaf.end) not in wholes:
            yield leaf


def _refused(scan: Scan) -> Unresolved | None:
    """An "email" or a "project" in the data is no request to send or to predict."""
    named = {at for leaf in scan.leaves if leaf.table for at in range(int(leaf.start), int(leaf.end))}
    asked = (leaf for leaf in scan.leaves if leaf.category in REFUSALS and leaf.start not in named)
    return next((Unresolved(*REFUSALS[leaf.category]) for leaf in asked), None)
