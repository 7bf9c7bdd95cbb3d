"""The structure of an accounting report: its sections, and the lines that are worked out from other lines."""

import itertools
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal

from milliner.sources.files import words
from milliner.sources.files.layout.checks import Amounts, Measures, Sum, plain, totalled

_NUMBERED_RESULT = re.compile(r"\d+ ?= \S")
_LONGEST_RUN = 200
_MOST_SIGNED_TERMS = 4
_DIGITS_PAST_CHANCE = 5


@dataclass(frozen=True)
class OutlineLine:
    number: int
    label: str
    depth: tuple[int, int]
    """The column of its label, then its indent."""
    amounts: Amounts
    bare: bool
    """It has a label and nothing else."""
    ratio: bool


@dataclass(frozen=True)
class Placed:
    line: OutlineLine
    sections: tuple[str, ...]
    derived: bool


@dataclass(frozen=True)
class OutlineSection:
    name: str
    depth: tuple[int, int]
    start: Sum
    loose_before: int
    indents: bool
    """Its lines stand deeper than its heading, so it ends where they do."""


def is_result(label: str) -> bool:
    return bool(_NUMBERED_RESULT.match(label)) or words.is_word(plain(label), "results")


def is_balance(label: str) -> bool:
    return words.is_word(plain(label), "opening_balances", "closing_balances")


@dataclass
class Outline:
    """A walk down the lines that keeps the sections now open, and the amounts that no total has yet taken in."""

    lines: Sequence[OutlineLine]
    measures: Measures
    placed: list[Placed] = field(default_factory=list)
    mismatches: list[str] = field(default_factory=list)
    headings: int = 0
    named_totals: int = 0

    def __post_init__(self) -> None:
        self._open: list[OutlineSection] = []
        self._loose: list[Sum] = []
        self._last_total: int | None = None
        self._running = self.measures.nothing
        self._totals_ahead = Counter(totalled(line.label) for line in self.lines)
        self._indented = len({line.depth for line in self.lines if line.label and totalled(line.label) is None}) > 1
        headed = {} if self._indented else self._headed_blocks()
        for index in range(len(self.lines)):
            if index in headed:
                self._begin_section(index)
                self._place(self.lines[index], derived=True)
            else:
                self._read(index)
            if index in headed.values() and self._open:
                self._open.pop()

    def _headed_blocks(self) -> dict[int, int]:
        """The first and last line of each block whose first line is the sum of the others.

        One such block could be sales, its costs and what is left, so it takes two, or codes on the others alone.
        """
        blocks: list[list[int]] = [[]]
        for index, line in enumerate(self.lines):
            is_plain = _is_item(line) and not line.bare and not is_result(line.label)
            if not is_plain or (index and self.lines[index - 1].number < line.number - 1):
                blocks.append([])
            blocks[-1] += [index] * is_plain
        summed = [block for block in blocks if block[1:] and self._is_sum_of(block[0], block[1:])]
        coded = [[self.lines[index].label[:1].isdigit() for index in block] for block in summed if block[2:]]
        is_proven = len(coded) > 1 or any(all(codes[1:]) and not codes[0] for codes in coded)
        return {block[0]: block[-1] for block in summed} if is_proven else {}

    def _is_sum_of(self, index: int, others: Sequence[int]) -> bool:
        amounts = self.lines[index].amounts
        total = sum((Sum.of(self.lines[other].amounts) for other in others), self.measures.nothing)
        return any(amounts) and self.measures.agreeing(amounts, total) == sum(map(bool, amounts))

    def _read(self, index: int) -> None:
        line = self.lines[index]
        subject = totalled(line.label)
        self._totals_ahead[subject] -= 1
        if line.bare and subject is None and self._is_heading(index):
            self._begin_section(index)
        elif subject is not None and self._is_total(index, subject):
            self._read_total(line, subject)
        elif line.ratio or is_balance(line.label) or words.is_word(line.label, "memo_lines"):
            self._leave_deeper_sections(line)
            self._place(line, derived=True)
        elif self._is_a_result(index):
            self._read_result(line)
        elif self._sums_the_lines_above(index):
            self._read_total(line, "")
        elif line.label or any(line.amounts):
            self._read_detail(index)

    def _place(self, line: OutlineLine, derived: bool) -> None:
        self.placed.append(Placed(line, tuple(section.name for section in self._open), derived))

    def _awaits_total(self, name: str) -> bool:
        return bool(plain(name)) and self._totals_ahead[plain(name)] > 0

    def _is_heading(self, index: int) -> bool:
        line = self.lines[index]
        if self._awaits_total(line.label) or self._has_children(index) or line.label.endswith(":"):
            return True
        previous = self.lines[index - 1] if index else None
        if previous is None or previous.number < line.number - 1 or line.label.isupper():
            return not self._indented or not self._open
        after_total = bool(self.placed) and self.placed[-1].line is previous and self.placed[-1].derived
        ends_with_total = self._totals_ahead[""] or any(self._awaits_total(section.name) for section in self._open)
        return not self._indented and (after_total or (self.headings > 0 and not ends_with_total))

    def _has_children(self, index: int) -> bool:
        following = self.lines[index + 1] if index + 1 < len(self.lines) else None
        return following is not None and following.depth > self.lines[index].depth and _is_item(following)

    def _begin_section(self, index: int) -> None:
        line = self.lines[index]
        while self._open and not self._awaits_total(self._open[-1].name) and self._ends_at_heading(line):
            self._open.pop()
        name = line.label.rstrip(": ")
        self._open.append(OutlineSection(name, line.depth, self._running, len(self._loose), self._has_children(index)))
        self.headings += 1

    def _ends_at_heading(self, heading: OutlineLine) -> bool:
        section = self._open[-1]
        return section.depth > heading.depth or (section.depth == heading.depth and section.start != self._running)

    def _leave_deeper_sections(self, line: OutlineLine) -> None:
        while self._open and self._open[-1].indents and self._open[-1].depth >= line.depth and line.label:
            if self._awaits_total(self._open[-1].name):
                return
            self._open.pop()

    def _is_total(self, index: int, subject: str) -> bool:
        """A customer called "Total Wine" stands among its fellows, and adds up to nothing."""
        line = self.lines[index]
        if not subject or subject in (plain(section.name) for section in self._open) or self._run_length(line, 2):
            return True
        if self._indented:
            return not self._open or line.depth <= self._open[-1].depth
        return bool(self._run_length(line, 1)) and bool(self._open)

    def _read_total(self, line: OutlineLine, subject: str) -> None:
        names = [plain(section.name) for section in self._open]
        if subject and subject in names:
            del self._open[len(names) - names[::-1].index(subject) :]
            self.named_totals += 1
        rows = self._running.since(self._open[-1].start) if self._open else self._running
        closes = bool(self._open) and (subject in names or self.measures.adds_up(line.amounts, rows))
        if closes or (not subject and not self._run_length(line, 1)):
            self.mismatches += self.measures.mismatches(line.label, line.amounts, rows)
        if not closes:
            self._leave_deeper_sections(line)
        self._place(line, derived=True)
        self._take_in(line)
        if closes and (subject in names or not self._awaits_total(self._open[-1].name)):
            self._open.pop()

    def _is_a_result(self, index: int) -> bool:
        line = self.lines[index]
        seems_so = (is_result(line.label) and not self._is_carried_in(line)) or self._is_worked_out(index)
        return seems_so and not self._is_in_sections_total(index)

    def _sums_the_lines_above(self, index: int) -> bool:
        """Whatever it is called, as Turnover may be. Round figures in one column can add up by chance."""
        line = self.lines[index]
        digits = sum(len(Decimal(amount).normalize().as_tuple().digits) for amount in set(line.amounts) if amount)
        if digits < _DIGITS_PAST_CHANCE or self._has_children(index):
            return False
        stated, first = sum(map(bool, line.amounts)), max(len(self._loose) - _LONGEST_RUN, 0)
        above = [one for one in self._loose[first:] if any(one.amounts)]
        runs = list(itertools.accumulate(reversed(above)))[1:]
        return any(self.measures.agreeing(line.amounts, run) == stated for run in runs)

    def _is_in_sections_total(self, index: int) -> bool:
        """The year's profit may be one of the lines that a total with no such word adds up, as in a balance sheet."""
        since = self._loose[0 if self._last_total is None else self._last_total + 1 :]
        rows = self._running.since(self._open[-1].start) if self._open else sum(since, self.measures.nothing)
        if not any(self.lines[index].amounts):
            return False
        is_their_total = self.measures.adds_up(self.lines[index].amounts, rows)
        for line, following in itertools.pairwise(self.lines[index : index + _MOST_SIGNED_TERMS]):
            rows += Sum.of(line.amounts)
            if rows.rows > 1 and not is_their_total and self.measures.adds_up(following.amounts, rows):
                return True
        return False

    def _is_carried_in(self, line: OutlineLine) -> bool:
        """Net income is a plain line of a balance sheet's equity, or at the top of a cash flow statement."""
        inside = bool(self._open) and (not self._loose or self._awaits_total(self._open[-1].name))
        return inside and not _NUMBERED_RESULT.match(line.label) and not self._run_length(line, 1)

    def _is_worked_out(self, index: int) -> bool:
        line = self.lines[index]
        outdented = self._indented and index > 0 and line.depth < self.lines[index - 1].depth
        hinted = not line.label or words.is_word(plain(line.label), "possible_results")
        has_several = sum(map(bool, line.amounts)) > 1
        if hinted or (outdented and has_several):
            return bool(self._run_length(line, 2))
        return has_several and not self._open and self._carries_last_total(line)

    def _carries_last_total(self, line: OutlineLine) -> bool:
        """Whatever it is called, a line that is the last total and the few lines since is a result."""
        terms = 0 if self._last_total is None else len(self._loose) - self._last_total
        return 0 < terms <= _MOST_SIGNED_TERMS and self._run_length(line, 2) >= terms

    def _read_result(self, line: OutlineLine) -> None:
        while self._open and not self._awaits_total(self._open[-1].name):
            self._open.pop()
        self._place(line, derived=True)
        self._take_in(line)

    def _read_detail(self, index: int) -> None:
        line = self.lines[index]
        self._leave_deeper_sections(line)
        parent = self._has_children(index)
        sums_children = parent and self.measures.adds_up(line.amounts, self._children(index))
        if sums_children or (parent and self._awaits_total(line.label)):
            self._begin_section(index)
        elif parent and self._children(index).rows > 1:
            self.mismatches.append(f'"{line.label}" is not the sum of the lines indented below it, so all are counted.')
        self._place(line, derived=sums_children)
        if not sums_children:
            self._running += Sum.of(line.amounts)
            self._loose.append(Sum.of(line.amounts))

    def _children(self, index: int) -> Sum:
        depth = self.lines[index].depth
        below = itertools.takewhile(lambda i: self.lines[i].depth > depth, range(index + 1, len(self.lines)))
        leaves = (self.lines[i] for i in below if _is_item(self.lines[i]) and not self._has_children(i))
        return sum((Sum.of(leaf.amounts) for leaf in leaves), self.measures.nothing)

    def _take_in(self, line: OutlineLine) -> None:
        """A total stands in for the amounts that it was worked out from."""
        del self._loose[-self._run_length(line, 1) :]
        self._last_total = len(self._loose)
        self._loose.append(Sum.of(line.amounts))

    def _run_length(self, line: OutlineLine, shortest: int) -> int:
        """How many of the last loose amounts, added or taken away, come to this line's; 0 if none do."""
        stated = sum(map(bool, line.amounts))
        unfinished = [section.loose_before for section in self._open if self._awaits_total(section.name)]
        first = max(0, len(self._loose) - _LONGEST_RUN, *unfinished)
        runs = (run for run in _combinations(self._loose[first:]) if run.rows >= shortest)
        return next((run.rows for run in runs if 2 * self.measures.agreeing(line.amounts, run) > stated), 0)


def _is_item(line: OutlineLine) -> bool:
    return totalled(line.label) is None and not line.ratio and not words.is_word(line.label, "memo_lines")


def _combinations(terms: Sequence[Sum]) -> Iterator[Sum]:
    """The last few terms added up; then all of them, with the last few taken away; then short runs of mixed signs."""
    endings = list(itertools.accumulate(reversed(terms)))
    yield from endings
    yield from (endings[-1].since(ending) + -ending for ending in endings[:-1])
    for length in range(2, min(len(terms), _MOST_SIGNED_TERMS) + 1):
        first, *rest = terms[-length:]
        yield from (sum(signed, first) for signed in itertools.product(*((term, -term) for term in rest)))
