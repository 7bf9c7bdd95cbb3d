"""Puts each account on a line of the statements, once, from everything that the books say of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from milliner.books.account_names import named_lines, tags_of
from milliner.books.account_types import (
    SAME_SUBTOTAL,
    StatedType,
    allowed_lines,
    own_type,
    stated_type,
    under_shared_names,
    without_line_headings,
)
from milliner.books.behaviours import Behaviour
from milliner.books.chart import AccountKey, ChartOfAccounts, MergedAccount, unique_names
from milliner.books.model import Account, Side
from milliner.books.neighbours import Placing, settle_by_number, settle_by_order
from milliner.books.vocabulary import BooksVocabulary
from milliner.decisions import Decisions
from milliner.errors import InvalidInput

RANGE = ".."
_UNKNOWN: Mapping[Side | None, tuple[str, ...]] = {
    "debit": ("operating_expenses", "cogs", "other_assets", "fixed_assets", "cash"),
    "credit": ("revenue", "other_income", "other_liabilities", "equity", "long_term_liabilities"),
    None: ("operating_expenses", "revenue", "cogs", "other_income", "other_assets", "other_liabilities"),
}
"""Where an account of which nothing else is known may belong, the likeliest first."""
_WHATEVER_ITS_NAME = ("cogs", "cash", "fixed_assets", "long_term_liabilities")
"""Lines that a broader type takes in, and whose accounts may be called anything."""
_NOT_CURRENT = ("fixed_assets", "long_term_liabilities")


@dataclass(frozen=True)
class Classifier:
    vocabulary: BooksVocabulary
    accounts: Sequence[MergedAccount]
    written: Mapping[str, Mapping[str, Sequence[str]]] = field(default_factory=dict)
    """For each table of a catalog file, the accounts of each line."""
    decisions: Decisions = field(default_factory=Decisions)
    folders: Sequence[str] = ()

    def chart(self, behaviours: Mapping[AccountKey, Behaviour]) -> ChartOfAccounts:
        vocabulary, placings = self.vocabulary, []
        stated = [stated_type(account, vocabulary) for account in self.accounts]
        in_use = {line for found in stated if found and not found.is_broad for line in found.lines}
        for account, found in zip(self.accounts, stated, strict=True):
            seen = [behaviours[key] for key in account.keys if key in behaviours]
            behaviour = max(seen, key=lambda one: one.is_brought_forward or one.is_invoiced, default=Behaviour())
            placings.append(self._placing(account, found, in_use, behaviour))
        settle_by_number(placings, vocabulary)
        settle_by_order(placings, vocabulary)
        if any(placing.sure == "cogs" for placing in placings):  # then a plain Expense may be one too
            for placing in placings:
                placing.is_typed &= "cogs" not in placing.lines[1:]
        names = unique_names(self.accounts, [vocabulary.lines[placing.lines[0]].label for placing in placings])
        accounts = without_line_headings(list(map(self._account, placings, names)), vocabulary)
        accounts = under_shared_names(accounts, vocabulary)
        pairs = sorted(zip(self.accounts, accounts, strict=True), key=lambda pair: self._place(pair[1]))
        return ChartOfAccounts({key: account for merged, account in pairs for key in merged.keys})

    def _account(self, placing: Placing, name: str) -> Account:
        """A catalog file outranks a decision, and a decision outranks the books."""
        merged, lines = placing.account, placing.lines[:1] if placing.is_typed else placing.lines
        replies = (self.decisions.value("account", subject, self.folders) for subject in (name, merged.code or name))
        decided = next(filter(None, replies), None)
        if decided and decided in self.vocabulary.lines and not placing.is_written:
            lines = (decided,)
        return Account(
            name=name,
            code=merged.code,
            line=lines[0],
            type=own_type(merged, self.vocabulary),
            headings=next((one.headings for one in merged.listings.values() if one.headings), ()),
            tags=tags_of(merged, self.vocabulary),
            rivals=lines[1:],
        )

    def _place(self, account: Account) -> tuple[int, int, str]:
        return list(self.vocabulary.lines).index(account.line), len(account.code or ""), account.code or ""

    def _placing(self, account: MergedAccount, stated: StatedType | None, in_use: set[str], seen: Behaviour) -> Placing:
        vocabulary = self.vocabulary
        named, allowed = named_lines(account, vocabulary), allowed_lines(account, vocabulary)
        if line := self._written(account):
            return Placing(account, (line,), is_stated=True, is_written=True)
        if stated:
            lines = self._of_interest(account, stated, in_use, seen) or self._narrowed(stated, named, in_use, allowed)
            is_typed = len(stated.lines) == 1 and vocabulary.is_profit(lines[0])
            return Placing(account, lines, is_stated=len(lines) == 1, is_typed=is_typed, is_unnamed=not named)
        if seen.is_brought_forward:
            allowed = tuple(line for line in allowed if not vocabulary.is_profit(line)) or allowed
        if seen.is_invoiced and "revenue" in allowed:
            return Placing(account, ("revenue",), side=seen.side, allowed=allowed)
        usual = tuple(line for line in _UNKNOWN[seen.side] if line in allowed) or allowed
        if seen.is_regular:
            usual = tuple(filter(vocabulary.is_profit, usual)) or usual
        lines = next((fitting for found in named if (fitting := tuple(x for x in found if x in allowed))), ())
        if not lines:
            return Placing(account, usual, side=seen.side, is_unknown=True, is_unnamed=True, allowed=allowed)
        if lines == ("fixed_assets",) and seen.is_regular and seen.side == "debit" and "operating_expenses" in allowed:
            lines += ("operating_expenses",)  # Vans, month after month, may be the cost of running them
        lines = self._on_its_side(account, lines, seen, usual) if seen.side else lines
        likeliest_first = sorted(dict.fromkeys(lines), key=lambda x: x != "operating_expenses" or seen.side == "credit")
        return Placing(account, tuple(likeliest_first), side=seen.side, allowed=allowed)

    def _on_its_side(
        self, account: MergedAccount, lines: tuple[str, ...], seen: Behaviour, usual: Sequence[str]
    ) -> tuple[str, ...]:
        """An account whose figures are on the wrong side for its name may be the opposite of what it sounds like."""
        vocabulary, tags, side = self.vocabulary, self.vocabulary.tags.all(account.name), seen.side
        if "depreciation" in tags and "fixed_assets" in lines and len(lines) > 1:
            return ("fixed_assets",) if side == "credit" else tuple(filter(vocabulary.is_profit, lines))
        if "contra" in tags:
            return (("cogs",) if side == "credit" else ("inventory",)) if "inventory" in lines[1:] else lines
        if on_side := tuple(line for line in lines if vocabulary.lines[line].normal == side):
            may_be_a_balance = not seen.is_steady and all(map(vocabulary.is_profit, on_side))
            return (*on_side, *(line for line in lines if may_be_a_balance and not vocabulary.is_profit(line)))
        return (*filter(vocabulary.is_profit, usual[:2]), *lines) if vocabulary.is_profit(lines[0]) else lines

    def _of_interest(
        self, account: MergedAccount, stated: StatedType, in_use: set[str], seen: Behaviour
    ) -> tuple[str, ...]:
        """Books with no type for interest put it among the overheads, but it is no part of operating profit."""
        line = "other_income" if seen.side == "credit" else "other_expenses"
        is_an_overhead = stated.lines == ("operating_expenses",) and not stated.is_printed and line not in in_use
        is_interest = "interest" in self.vocabulary.tags.all(account.name)
        return (line,) if is_an_overhead and is_interest and seen.side else ()

    def _narrowed(
        self, stated: StatedType, named: Sequence[tuple[str, ...]], in_use: set[str], allowed: Sequence[str]
    ) -> tuple[str, ...]:
        """Where the books have a type for a line and did not give it to this account, that was their choice."""
        theirs = in_use - {*SAME_SUBTOTAL, "tax"}
        narrower = {x for x in allowed if x not in theirs and stated.may_narrow_to(x, self.vocabulary)}
        for found in named:
            if fitting := [line for line in found if line in stated.lines or line in narrower]:
                return tuple(sorted(fitting, key=lambda line: line not in stated.lines))
        return (*stated.lines, *(x for x in _WHATEVER_ITS_NAME if not named and x in narrower - in_use))

    def _written(self, account: MergedAccount) -> str | None:
        """A code or a name outranks a range or a type that holds the account."""
        listings = account.listings.values()
        types = [text.casefold() for one in listings for text in (*one.types, *one.headings)]
        names = [text.casefold() for one in listings for text in (one.key, one.name, one.code or one.name)]
        for table, lines in self.written.items():
            entries = [(line, text.strip().casefold()) for line, texts in lines.items() for text in texts]
            named = [line for line, text in entries if text in names]
            held = [line for line, text in entries if text in types or _in_range(account.code, text)]
            found = list(dict.fromkeys(named or held))
            if len(found) > 1:
                shown = " ".join(dict.fromkeys(filter(None, (account.code, account.name))))
                raise InvalidInput(f'Catalog, ledgers.{table}.lines: "{shown}" is in both {found[0]} and {found[1]}.')
            if found:
                return self._current_or_not(account, found[0], lines)
        return None

    def _current_or_not(self, account: MergedAccount, line: str, written: Mapping[str, Sequence[str]]) -> str:
        """A file that names no fixed assets has them among its other assets, which are not then all current."""
        stated = stated_type(account, self.vocabulary)
        is_broad = stated is None or stated.is_broad
        own = next(iter(named_lines(account, self.vocabulary)), ()) if is_broad else stated and stated.lines
        longer = [
            x for x in _NOT_CURRENT if own == (x,) and x not in written and line in self.vocabulary.lines[x].within
        ]
        return next(iter(longer), line)


def _in_range(code: str | None, text: str) -> bool:
    low, _, high = (part.strip() for part in text.partition(RANGE))
    number = (code or "").replace("-", " ").partition(" ")[0]
    return low.isdecimal() and high.isdecimal() and number.isdecimal() and int(low) <= int(number) <= int(high)
