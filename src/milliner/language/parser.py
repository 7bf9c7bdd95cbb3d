"""Reads a question into its close rival readings, or says what stands in the way."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice, product

from milliner.evidence.formats import format_amount, listed
from milliner.language.assembly import assemble
from milliner.language.chart import Leaf, ParseChart, TooInvolved
from milliner.language.extents import without_extents
from milliner.language.grammar.accounts import names_a_stray_account
from milliner.language.grammar.clauses import step_cost
from milliner.language.lexicon import Lexicon, Scan
from milliner.language.partial_tree import PartialTree, gather
from milliner.language.periods import USUAL_PERIODS, NeedsPeriod
from milliner.language.reading import Reading, Unresolved, reading_of
from milliner.language.remarks import without_remarks
from milliner.language.repairs import UNREAD, Repair
from milliner.language.restatement import Restater
from milliner.language.schema import Schema
from milliner.language.tokens import phrase_of, tokenise
from milliner.language.tree import During, Rank, Senseless, Tally, only, walk
from milliner.language.validation import inverts_a_share
from milliner.notes import Note, basis, warning
from milliner.semantic.catalog import Match, Unit
from milliner.semantic.compiler import refusals
from milliner.semantic.results import Refusal
from milliner.semantic.session import DataSession

MOST_WORDS, MOST_CHARACTERS = 80, 600
CLOSE = 0.42
"""Readings that cost no more than this above the best are its rivals."""
PER_WORD = 0.05
"""About what the plainest rule costs, so a long question is not strained for its length."""
STRAINED = 1.75
"""A reading that costs this much beyond the cheapest senses of its words is only offered."""
PATIENCE = 1.2
"""How much more than one that the data cannot answer a reading may cost, and still take its place."""
ROOMY = 0.9
"""As `CLOSE`, for readings that are only offered."""
MOST_DRAFTS, MOST_READINGS, MOST_RIVALS, MOST_SLIPS = 400, 40, 8, 3
REFUSALS = {
    "edit": ("read-only", "I can read the data, but never change it or send it anywhere."),
    "advice": ("no-advice", "I report what the data shows, and do not give advice."),
    "future": ("no-prediction", "I report what the data holds, and do not predict."),
}
NO_DEBTS = Unresolved("no-debts", "The data does not show that debt: it needs open items with due dates, on that side.")
_SHARED_HEAD = re.compile(r"(?i)\b([a-z]+) and ([a-z]+) ([a-z]+)\b")

Edit = Callable[[PartialTree], PartialTree]
ParseResult = list[Reading] | Unresolved
"""The readings are the best and its rivals."""


@dataclass
class _Search:
    margin: float
    readings: list[Reading] = field(default_factory=list)
    obstacles: list[tuple[float, Unresolved]] = field(default_factory=list)

    @property
    def ceiling(self) -> float:
        return min(
            [
                *(r.cost + self.margin for r in self.readings),
                *(cost + PATIENCE for cost, _ in self.obstacles),
                float("inf"),
            ]
        )


class Parser:
    def __init__(self, session: DataSession) -> None:
        self.schema = Schema(session.catalog, session.vocabulary, session.today)
        self.lexicon, self.restater, self._engine = Lexicon(self.schema), Restater(self.schema), session.engine
        self._tables = session.data.tables

    def read(self, text: str, matches: Sequence[Match] = (), edit: Edit | None = None) -> ParseResult:
        """`edit` makes a whole draft of one that only changes an earlier question."""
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
        text = _SHARED_HEAD.sub(self._spelled_out, text)
        try:
            scan = self.lexicon.scan(text, matches)
            outcome = self._respelled(text, scan, matches, edit) or self._parse(scan, edit)
        except TooInvolved:
            return Unresolved("too-involved", "That can be read in too many ways. Ask for one thing at a time.")
        if isinstance(outcome, list):
            return _confirmed(
                [reading.noting(*notes, *extents) for reading in _keeping_premises(outcome)],
                scan,
                bool(notes) or self._names_a_trait(outcome[0]),
            )
        if (refusal := _refused(scan)) and (outcome is UNREAD or scan.unknown):
            return refusal
        try:
            return outcome if outcome is not UNREAD else self._unread(text, scan, matches, edit)
        except TooInvolved:
            return UNREAD

    def whole(self, draft: PartialTree) -> ParseResult:
        return self._best([(0, draft, ())])

    def _parse(self, scan: Scan, edit: Edit | None, margin: float = CLOSE) -> ParseResult:
        runs = ParseChart(_whole_periods(scan.leaves), self.schema).sequences(
            "Clause", scan.starts, scan.end, step_cost
        )

        def drafts() -> Iterator[tuple[float, PartialTree, tuple[Leaf, ...]]]:
            for cost, clauses, leaves in islice(runs, MOST_DRAFTS):
                try:
                    draft = gather(clauses).marked(*_forms(leaves))
                    yield cost, edit(draft) if edit else draft, leaves
                except Senseless:
                    continue

        return self._best(drafts(), margin)

    def _best(
        self, drafts: Iterable[tuple[float, PartialTree, tuple[Leaf, ...]]], margin: float = CLOSE
    ) -> ParseResult:
        search, seen = _Search(margin), set[object]()
        for cost, draft, leaves in drafts:
            if cost > search.ceiling or len(search.readings) > MOST_READINGS:
                break
            if draft not in seen:
                seen.add(draft)
                self._consider(search, cost, draft, leaves)
        readings = sorted((r for r in search.readings if r.cost <= search.ceiling), key=lambda reading: reading.cost)
        rivals = [r for at, r in enumerate(readings) if not any(r.is_like(other) for other in readings[:at])]
        return rivals or min(search.obstacles, key=lambda obstacle: obstacle[0], default=(0, UNREAD))[1]

    def _consider(self, search: _Search, cost: float, draft: PartialTree, leaves: tuple[Leaf, ...]) -> None:
        try:
            for whole in assemble(draft, self.schema):
                if cost + whole.cost > search.ceiling:
                    continue
                self._check_debts(whole, leaves)
                if inverts_a_share(whole, leaves):
                    continue
                reading = reading_of(whole.question, self.schema, self.restater)
                if reading not in search.readings and (refusal := self._refusal(reading)):
                    search.obstacles.append((cost + whole.cost, Unresolved(refusal.rule, refusal.message)))
                else:
                    notes = (*filter(None, (leaf.note for leaf in leaves)), *self._assumed(whole, leaves))
                    search.readings.append(
                        replace(
                            reading,
                            cost=cost + whole.cost + PATIENCE * names_a_stray_account(self.schema, reading.query),
                            leaves=leaves,
                            guessed=bool(whole.guessed),
                            tally=self._tally(whole, leaves),
                            notes=tuple(dict.fromkeys(notes)),
                        )
                    )
        except NeedsPeriod as lack:
            search.obstacles.append(
                (cost - PATIENCE + CLOSE, Unresolved("no-period", str(lack), phrases=USUAL_PERIODS))
            )
        except Senseless as senseless:
            if str(senseless):
                search.obstacles.append((cost + draft.cost + CLOSE, Unresolved("beyond-the-planner", str(senseless))))

    def _tally(self, draft: PartialTree, leaves: Sequence[Leaf]) -> Reading | None:
        """Events that are named with no word of asking, as in "urgent jobs last month", may be counted."""
        is_a_fragment = not any(
            leaf.category in ("ask", "which", "what", "listing", "who", "everything") for leaf in leaves
        )
        if not is_a_fragment or draft.figures or draft.order or len(draft.members) != 1 or draft.intent != "show":
            return None
        if not self.schema.is_event(draft.members[0]) or any(walk(draft, Rank)):
            return None
        return reading_of(
            draft.but(figures=(Tally(draft.members[0]),), members=()).question, self.schema, self.restater
        )

    def _check_debts(self, draft: PartialTree, leaves: Sequence[Leaf]) -> None:
        """What is owed is not what was billed, and a list of invoices says what is overdue only today."""
        debts = [leaf for leaf in leaves if leaf.category in ("Owed", "Overdue") and leaf.node.unsettled]
        if debts and draft.guessed:
            raise Senseless("To tell that, I need a sign of how much of each invoice is unpaid.")
        if any(leaf.category == "Overdue" for leaf in debts) and any(not p.date for p in only(During, draft.where)):
            raise Senseless("A list of invoices shows what is overdue today, and not what was overdue then.")

    def _refusal(self, reading: Reading) -> Refusal | None:
        """Why the catalog can never answer it. What the data lacks, or must be asked about, is for the run to say."""
        refusal, senseless = self.checked(reading), (refusals.JOINS, refusals.NAMES, refusals.NO_SQL, refusals.RATIOS)
        return refusal if refusal and refusal.rule in senseless and not refusal.choices else None

    def checked(self, reading: Reading) -> Refusal | None:
        """Why the engine would not run it, as far as can be told without reading the data."""
        queries = filter(None, (reading.query, reading.versus)) if reading.intent in ("show", "share", "why") else ()
        return next(filter(None, map(self._engine.check, queries)), None)

    def _assumed(self, draft: PartialTree, leaves: Sequence[Leaf]) -> Iterator[Note]:
        if any(leaf.category == "Overdue" and not leaf.node.days_late for leaf in leaves):
            today = format_amount(self.schema.today, Unit(kind="date"))
            yield warning("as-at-today", f"This is as at {today}, and payments since the data ends are unknown.")
        if draft.guessed and len(self.schema.actuals) > 1:
            yield basis("default-metric", f"No figure was named, so {self.restater.measure(draft.guessed)} was used.")
        for test in draft.included:
            yield basis("reading", f"The figure takes in {listed(list(map(str, test.values)))}, with all the others.")

    def _names_a_trait(self, reading: Reading) -> bool:
        """ "Longest" ranks by some length, so the usual figure will not do."""
        said = (phrase_of(leaf.text) for leaf in reading.leaves if leaf.category == "Extreme")
        return any(each.describes for words in said for each in self.schema.language.defined.get(words, ()))

    def _spelled_out(self, found: re.Match[str]) -> str:
        """ "Start and end dates" are the start dates and the end dates, if the data has both."""
        first, second, head = found.groups()
        senses = (self.lexicon.senses.of_name(phrase_of(f"{word} {head}")) for word in (first, second))
        one, other = ({sense.node for sense in each if sense.cost < CLOSE} for each in senses)
        return f"{first} {head} and {second} {head}" if one and other and one.isdisjoint(other) else found[0]

    def _respelled(self, text: str, scan: Scan, matches: Sequence[Match], edit: Edit | None) -> list[Reading]:
        """Each way of mending the unknown words is a rival."""
        slips = [(token, near) for token in scan.unknown[:MOST_SLIPS] if (near := self.lexicon.spellings(token.word))]
        readings = []
        for mended in islice(product(*(near for _, near in slips)), MOST_RIVALS) if slips else ():
            respelled, notes = text, list[Note]()
            for (token, _), word in reversed(list(zip(slips, mended, strict=True))):
                typed = text[token.start : token.end]
                word = word.title() if typed.istitle() else word
                respelled = respelled[: token.start] + word + respelled[token.end :]
                notes.append(basis("spelling", f'"{typed}" was read as "{word}".', words=typed))
            found = self._parse(self.lexicon.scan(respelled, matches), edit)
            readings += [r.noting(*notes) for r in found] if isinstance(found, list) else []
        return sorted(readings, key=lambda reading: reading.cost)

    def _unread(self, text: str, scan: Scan, matches: Sequence[Match], edit: Edit | None) -> Unresolved:
        repair, categories = Repair(text, tokenise(text), scan, self.schema), {leaf.category for leaf in scan.leaves}
        if "Owing" in categories and categories.isdisjoint(("Owed", "Overdue")) and not repair.unknown:
            return NO_DEBTS
        extra = repair.leaves()
        found = self._parse(self.lexicon.scan(text, matches, extra), edit, ROOMY) if extra else []
        return repair.outcome(found if isinstance(found, list) else [])


def parser_of(session: DataSession) -> Parser:
    """One for each session, since indexing the catalog's names is most of the work."""
    held = vars(session)
    if "_parser" not in held:
        held["_parser"] = Parser(session)
    parser: Parser = held["_parser"]
    return parser


def _whole_periods(leaves: Sequence[Leaf]) -> Iterator[Leaf]:
    """In "year to date", the year is not a noun with idle words after it."""
    periods = {(leaf.start, leaf.end) for leaf in leaves if leaf.category == "Period" and " " in leaf.text}
    return (
        leaf
        for leaf in leaves
        if leaf.category == "Period" or " " in leaf.text or (leaf.start, leaf.end) not in periods
    )


def _forms(leaves: Sequence[Leaf]) -> Iterator[str]:
    """Words that say what kind of answer is wanted, whichever phrase they are part of."""
    yield from (leaf.category for leaf in leaves if leaf.category in ("much", "together"))
    yield from ("top" for leaf in leaves if leaf.text.casefold() == "top")
    yield from ("how" for leaf in leaves[:1] if leaf.category == "ask" and leaf.text.casefold() == "how")
    yield from ("compare" for leaf in leaves if leaf.category == "Period" and leaf.text.casefold().startswith("same "))


def _refused(scan: Scan) -> Unresolved | None:
    """An "email" or a "project" in the data is no request to send or to predict."""
    named = {at for leaf in scan.leaves if leaf.table for at in range(int(leaf.start), int(leaf.end))}
    asked = (leaf for leaf in scan.leaves if leaf.category in REFUSALS and leaf.start not in named)
    return next((Unresolved(*REFUSALS[leaf.category]) for leaf in asked), None)


def _keeping_premises(readings: list[Reading]) -> list[Reading]:
    """In "why did it fall", the verb is a direction to check, though elsewhere it only links ("falls in March")."""
    premised = [reading.query for reading in readings if "premise" in reading.arguments]
    return [reading for reading in readings if "premise" in reading.arguments or reading.query not in premised]


def _strain(reading: Reading, scan: Scan) -> float:
    def cheapest(used: Leaf) -> float:
        return min((leaf.cost for leaf in scan.leaves if leaf.table and leaf[:2] == used[:2]), default=0)

    literals = sum(leaf.cost for leaf in reading.leaves if leaf.category in ("Period", "Number"))
    return (
        reading.cost
        - literals
        - PER_WORD * len(reading.leaves)
        - sum(max(cheapest(leaf), CLOSE) for leaf in reading.leaves if leaf.table)
    )


def _confirmed(readings: list[Reading], scan: Scan, is_loose: bool) -> ParseResult:
    """`is_loose` is set if a figure that had to be guessed is unlikely to be the one that is meant."""
    unsure = [leaf.text for leaf in readings[0].leaves if leaf.unsure]
    if _strain(readings[0], scan) > STRAINED or (is_loose and readings[0].guessed):
        return Unresolved(
            "strained-reading",
            "I am not sure that I follow. Is this what you mean?",
            "",
            tuple(readings[:MOST_RIVALS]),
        )
    if not unsure:
        return readings
    return Unresolved(
        "near-words",
        f'I am not sure what "{unsure[0]}" means in this data. Is this what you mean?',
        unsure[0],
        tuple(readings[:MOST_RIVALS]),
    )
