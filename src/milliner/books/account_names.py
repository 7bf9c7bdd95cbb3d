"""What an account's name says of its line."""

import re
from collections.abc import Sequence

from milliner.books.chart import MergedAccount
from milliner.books.vocabulary import BooksVocabulary
from milliner.naming import Phrase, stems_of

Lines = tuple[str, ...]
_AFTER_THE_HEAD = re.compile(r" [-–(]|: | (?:of|from|on|for) ")
_OF_TRADE_OR_NOT = {"debtor": ("other_assets", "receivables"), "creditor": ("other_liabilities", "payables")}


def named_lines(account: MergedAccount, vocabulary: BooksVocabulary) -> list[tuple[str, ...]]:
    """The lines that its name could mean, in groups from the likeliest. Its parents' names come last."""
    parents = next((one.headings for one in account.listings.values() if one.headings and not one.is_printed), ())
    return [lines for name in (account.name, *reversed(parents)) for lines in _meanings(name, vocabulary)]


def tags_of(account: MergedAccount, vocabulary: BooksVocabulary) -> tuple[str, ...]:
    kinds = (text for one in account.listings.values() for text in (*one.types, *one.headings[-1:]))
    return tuple(sorted(vocabulary.tags.all(account.name).union(*map(vocabulary.tags.exactly, kinds))))


def _meanings(name: str, vocabulary: BooksVocabulary) -> list[tuple[str, ...]]:
    """In "Sales - software" the first part says what it is; in "sales commissions" the last word does."""
    name = name.replace(">", " more than ").replace("<", " less than ")
    words, head = stems_of(name), stems_of(_AFTER_THE_HEAD.split(name)[0])
    found = sorted(vocabulary.accounts.matches(words), key=lambda match: (-len(match[0]), match[0][0] not in head))
    is_open = head[1:] and not any(run[1:] for run, _ in found) and not vocabulary.marks.matches(head[:-1])
    others = [lines for run, lines in found if run != head[-1:]]
    qualified = _qualified(head[-1], others, name, vocabulary) if is_open and len(head) == len(words) else ()
    return [qualified, *(lines for _, lines in found)] if qualified else _marked(words, found, vocabulary)


def _qualified(last: str, others: Sequence[Lines], name: str, vocabulary: BooksVocabulary) -> Lines:
    """For a last word that says little, what the words before it make of it."""
    kinds = vocabulary.words.exactly(last)
    of_profit = next((found for lines in others if (found := tuple(filter(vocabulary.is_profit, lines)))), ())
    costs = tuple(line for line in of_profit if vocabulary.sign(line) > 0)
    income = tuple(line for line in of_profit if line not in costs)
    if "receivable" in kinds and of_profit:  # in British books, Grants Receivable is income
        return ("other_assets", *(income or ("other_income", "revenue")))
    if "payable" in kinds and of_profit and not vocabulary.tags.all(name) & {"payroll", "income_tax"}:
        is_a_balance = any(not vocabulary.is_profit(line) for lines in others for line in lines)
        return () if is_a_balance else ("other_liabilities", *(costs or ("operating_expenses",)))
    if "any_cost" in kinds:
        is_of_an_asset = any(not vocabulary.is_profit(lines[0]) for lines in others)
        if not costs and ("fixed_assets",) in others and name.casefold().endswith(" cost"):
            return ("fixed_assets", "operating_expenses")
        return costs or (("operating_expenses", "cogs") if "direct_or_not" in kinds and not is_of_an_asset else ())
    either = next((lines for kind, lines in _OF_TRADE_OR_NOT.items() if kind in kinds), ())
    return either[:1] if others else either


def _marked(words: Phrase, found: Sequence[tuple[Phrase, Lines]], vocabulary: BooksVocabulary) -> list[Lines]:
    """A word such as "prepaid" outranks whatever follows it."""
    meanings = [lines for _, lines in found]
    for mark, lines in sorted(vocabulary.marks.matches(words), key=lambda match: words.index(match[0][0]))[:1]:
        is_in_phrase = bool(found) and set(mark) <= set(found[0][0])
        is_idle = "weak_mark" in vocabulary.words.exactly(" ".join(mark)) and _is_of_balances(meanings, vocabulary)
        return meanings if is_in_phrase or is_idle else [lines, *meanings]
    return meanings


def _is_of_balances(meanings: list[tuple[str, ...]], vocabulary: BooksVocabulary) -> bool:
    return bool(meanings) and not any(map(vocabulary.is_profit, meanings[0]))
