"""What an account's types and headings say of its line."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from milliner.books.chart import MergedAccount
from milliner.books.model import Account
from milliner.books.vocabulary import BooksVocabulary
from milliner.naming import stems_of

SAME_SUBTOTAL = ("cash", "receivables", "inventory", "payables")
"""Lines that an account can be narrowed to without changing any printed total."""


@dataclass(frozen=True)
class StatedType:
    lines: tuple[str, ...]
    is_broad: bool
    """It says only Expense, say, which takes in cost of sales too."""
    is_printed: bool

    def may_narrow_to(self, line: str, vocabulary: BooksVocabulary) -> bool:
        """A printed subtotal must come out as printed, so nothing moves out from under its heading."""
        if set(self.lines).isdisjoint(vocabulary.lines[line].within):
            return False
        if line in SAME_SUBTOTAL or (line == "tax" and "other_expenses" in self.lines):
            return True
        if self.is_printed and vocabulary.is_profit(line):
            return False
        return self.is_broad or line == "tax"


def allowed_lines(account: MergedAccount, vocabulary: BooksVocabulary) -> tuple[str, ...]:
    """Those of the reports that list it. One sheet may hold both statements, so a plain type outranks them."""
    allowed = tuple(vocabulary.lines)
    for one in account.listings.values():
        allowed = tuple(line for line in allowed if one.allowed is None or line in one.allowed) or allowed
    types = (text for one in account.listings.values() for text in one.types if vocabulary.broad_types.exactly(text))
    typed = {vocabulary.lines[line].statement for text in types for line in vocabulary.types.exactly(text)}
    is_belied = typed and typed.isdisjoint(vocabulary.lines[line].statement for line in allowed)
    return tuple(vocabulary.lines) if is_belied else allowed


def stated_type(account: MergedAccount, vocabulary: BooksVocabulary) -> StatedType | None:
    """A printed heading first, then a type, and last the name of a parent account. Each may narrow the one before."""
    listings, allowed = account.listings.values(), allowed_lines(account, vocabulary)
    printed = next((one.headings for one in listings if one.is_printed and one.headings), ())
    texts = [*printed, *(text for one in listings for text in one.types)]
    parents = [text for one in listings for text in one.headings[:1] if vocabulary.types.exactly(text)]
    found = [one for text in texts if (one := _read(text, text in printed, allowed, vocabulary))]
    found = found or [one for text in parents[:1] if (one := _read(text, False, allowed, vocabulary))]
    stated = next(iter(found), None)
    for later in found[1:]:
        stated = stated and _narrowed(stated, later, vocabulary)
    return stated


def own_type(account: MergedAccount, vocabulary: BooksVocabulary) -> str | None:
    """In the books' own words."""
    listings = account.listings.values()
    known = (
        text for one in listings for text in (*reversed(one.headings), *one.types) if vocabulary.types.exactly(text)
    )
    return next(known, next((one.types[0] for one in listings if one.types), None))


def without_line_headings(accounts: Sequence[Account], vocabulary: BooksVocabulary) -> list[Account]:
    """A heading that only names its line is dropped, unless it is one of several that divide a line of profit."""
    innermost: dict[str, set[str]] = defaultdict(set)
    for account in accounts:
        innermost[account.line].update([text for text in account.headings if _names_a_line(text, vocabulary)][-1:])
    dividing = {
        (line, text)
        for line, texts in innermost.items()
        for text in texts
        if len(texts) > 1 and vocabulary.is_profit(line) and not vocabulary.broad_types.exactly(text)
    }

    def kept(account: Account) -> tuple[str, ...]:
        return tuple(h for h in account.headings if (account.line, h) in dividing or not _names_a_line(h, vocabulary))

    return [account.model_copy(update={"headings": kept(account)}) for account in accounts]


def under_shared_names(accounts: Sequence[Account], vocabulary: BooksVocabulary) -> list[Account]:
    """ "Travel - UK" and "Travel - Abroad" stand under Travel, if the books give them no heading."""
    heads = [(one.line, one.name.partition(" - ")[0]) if not one.headings else None for one in accounts]
    counts, names = Counter(heads), {one.name for one in accounts}
    return [
        one.model_copy(update={"headings": head[1:]})
        if head and counts[head] > 1 and head[1] not in names and not _names_a_line(head[1], vocabulary)
        else one
        for one, head in zip(accounts, heads, strict=True)
    ]


def _read(text: str, is_printed: bool, allowed: Sequence[str], vocabulary: BooksVocabulary) -> StatedType | None:
    """Other income that is printed above the operating profit is part of it."""
    matches = [] if "wrapper" in vocabulary.words.exactly(text) else vocabulary.types.matches(stems_of(text))
    if not matches:
        return None
    phrase, found = matches[0]
    sides = {(vocabulary.lines[line].statement, vocabulary.lines[line].normal) for line in found}
    alike = [line for line in allowed if (vocabulary.lines[line].statement, vocabulary.lines[line].normal) in sides]
    lines = tuple(line for line in found if line in allowed) or tuple(alike[-1:])
    is_broad = bool(vocabulary.broad_types.exactly(" ".join(phrase)))
    return StatedType(lines, is_broad, is_printed) if lines else None


def _narrowed(stated: StatedType, later: StatedType, vocabulary: BooksVocabulary) -> StatedType:
    lines = tuple(x for x in later.lines if x in stated.lines or stated.may_narrow_to(x, vocabulary))
    return StatedType(lines, stated.is_broad and later.is_broad, stated.is_printed) if lines else stated


def _names_a_line(heading: str, vocabulary: BooksVocabulary) -> bool:
    is_maturity = "year" in stems_of(heading) and vocabulary.types.best(heading)
    is_known = vocabulary.types.exactly(heading) or vocabulary.results.exactly(heading)
    return bool(is_known or is_maturity or "wrapper" in vocabulary.words.exactly(heading))
