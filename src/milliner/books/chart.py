"""Makes one chart of accounts from the accounts that each table lists."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from milliner.books.extracts import Extract, ListedAccount
from milliner.books.model import Account
from milliner.books.vocabulary import BooksVocabulary, without_remark
from milliner.naming import Phrase, stems_of

AccountKey = tuple[str, str]
"""A table's name, and its key for an account."""
_FILLERS = frozenset({"and", "the", "of", "account", "a", "c"})


@dataclass(eq=False)
class MergedAccount:
    """One account, as every table lists it. The first listing is the one most trusted."""

    listings: dict[str, ListedAccount] = field(default_factory=dict)
    company: str | None = None

    @property
    def code(self) -> str | None:
        return next((one.code for one in self.listings.values() if one.code), None)

    @property
    def name(self) -> str:
        listed = list(self.listings.values())
        return next((one.name for one in listed if one.name != one.code), listed[0].name)

    @property
    def keys(self) -> list[AccountKey]:
        return [(table, one.key) for table, one in self.listings.items()]


@dataclass(frozen=True)
class AccountList:
    table: str
    accounts: Sequence[ListedAccount]
    company: str | None = None


@dataclass(frozen=True)
class ChartOfAccounts:
    by_key: Mapping[AccountKey, Account]

    @property
    def accounts(self) -> list[Account]:
        return list({account.name: account for account in self.by_key.values()}.values())

    def of(self, extract: Extract, key: str) -> Account:
        return self.by_key[extract.export.table.name, key]


def merge_accounts(lists: Iterable[AccountList], vocabulary: BooksVocabulary) -> list[MergedAccount]:
    """An account is the same in two tables if its code is, or, failing a code, its name and its statement."""
    merged: list[MergedAccount] = []
    by_code: dict[str, list[MergedAccount]] = defaultdict(list)
    by_name: dict[Phrase, list[MergedAccount]] = defaultdict(list)
    for one in lists:
        for listed in one.accounts:
            code, name = _folded_code(listed.code), _folded_name(listed.name)
            coded = [m for m in by_code[code] if _may_share_code(m, listed, one.company)] if code else []
            named = [m for m in by_name[name] if not (code and m.code)]
            account = _likeliest(
                [m for m in coded or named if one.table not in m.listings], listed, vocabulary, bool(coded)
            )
            if account is None:
                merged.append(account := MergedAccount(company=one.company))
            account.listings[one.table] = listed
            for index in (by_code[code], by_name[name]):
                index += [account] * (account not in index)
    return merged


def unique_names(accounts: Sequence[MergedAccount], labels: Sequence[str]) -> list[str]:
    """Namesakes are told apart by their codes, their headings, or else the `labels` of their lines."""
    names = [account.name for account in accounts]
    marks = [[a.code, next((one.headings[-1] for one in a.listings.values() if one.headings), None), label]
             for a, label in zip(accounts, labels, strict=True)]  # fmt: skip
    groups: dict[str, list[int]] = defaultdict(list)
    for place, name in enumerate(names):
        groups[name.casefold()].append(place)
    for places in (places for places in groups.values() if len(places) > 1):
        choices = [[marks[place][n] for place in places] for n in range(len(marks[0]))]
        fitting = (found for found in choices if all(found) and max(Counter(found).values()) == 1)
        for place, mark in zip(places, next(fitting, range(1, len(places) + 1)), strict=True):
            names[place] = f"{names[place]} ({mark})"
    return names


def _folded_code(code: str | None) -> str:
    """A workbook keeps 0010 as the number 10."""
    return (code or "").casefold().lstrip("0")


def _folded_name(name: str) -> Phrase:
    abbreviated = name.endswith(("(A/R)", "(A/P)"))
    return tuple(word for word in stems_of(without_remark(name) if abbreviated else name) if word not in _FILLERS) or (
        name,
    )


def _may_share_code(account: MergedAccount, listed: ListedAccount, company: str | None) -> bool:
    """Two companies may use one code for different things."""
    is_other_company = company and account.company and company != account.company
    return not is_other_company or _folded_name(account.name) == _folded_name(listed.name)


def _likeliest(
    candidates: Sequence[MergedAccount], listed: ListedAccount, vocabulary: BooksVocabulary, is_by_code: bool
) -> MergedAccount | None:
    """Depreciation in the profit and loss account is not Depreciation under fixed assets."""
    own = _stated_lines([listed], vocabulary)

    def fit(account: MergedAccount) -> tuple[bool, bool, bool, bool]:
        lines = _stated_lines(account.listings.values(), vocabulary)
        is_possible = (
            not own or not lines or bool({*map(vocabulary.is_profit, own)} & {*map(vocabulary.is_profit, lines)})
        )
        is_under_same = any(one.headings[-1:] == listed.headings[-1:] for one in account.listings.values())
        return is_possible or is_by_code, account.name == listed.name, bool(own & lines), is_under_same

    best = max(candidates, key=fit, default=None)
    return best if best and fit(best)[0] else None


def _stated_lines(listings: Iterable[ListedAccount], vocabulary: BooksVocabulary) -> set[str]:
    lines: set[str] = set()
    for one in listings:
        texts = (*(one.headings if one.is_printed else ()), *one.types)
        stated = next((found for text in texts if (found := vocabulary.types.best(text))), ())
        lines |= set(stated) or set(one.allowed or ())
    return lines
