"""What an account's name says of its line."""

import re

from milliner.books.chart import MergedAccount
from milliner.books.vocabulary import BooksVocabulary
from milliner.naming import stems_of

_AFTER_THE_HEAD = re.compile(r" [-–(]|: | (?:of|from|on|for) ")


def named_lines(account: MergedAccount, vocabulary: BooksVocabulary) -> list[tuple[str, ...]]:
    """The lines that its name could mean, in groups from the likeliest. Its parents' names come last."""
    parents = next((one.headings for one in account.listings.values() if one.headings and not one.is_printed), ())
    return [lines for name in (account.name, *reversed(parents)) for lines in _meanings(name, vocabulary)]


def tags_of(account: MergedAccount, vocabulary: BooksVocabulary) -> tuple[str, ...]:
    kinds = (text for one in account.listings.values() for text in (*one.types, *one.headings[-1:]))
    return tuple(sorted(vocabulary.tags.all(account.name).union(*map(vocabulary.tags.exactly, kinds))))


def _meanings(name: str, vocabulary: BooksVocabulary) -> list[tuple[str, ...]]:
    """In "Sales - software" the first part says what it is; in "sales commissions" the last word does."""
    words, head = stems_of(name), stems_of(_AFTER_THE_HEAD.split(name)[0])
    found = sorted(vocabulary.accounts.matches(words), key=lambda match: (-len(match[0]), match[0][0] not in head))
    meanings = [lines for _, lines in found]
    for mark, lines in sorted(vocabulary.marks.matches(words), key=lambda match: words.index(match[0][0]))[:1]:
        is_in_phrase = bool(found) and set(mark) <= set(found[0][0])
        is_idle = "weak_mark" in vocabulary.words.exactly(" ".join(mark)) and _is_of_balances(meanings, vocabulary)
        return meanings if is_in_phrase or is_idle else [lines, *meanings]
    return meanings


def _is_of_balances(meanings: list[tuple[str, ...]], vocabulary: BooksVocabulary) -> bool:
    return bool(meanings) and not any(map(vocabulary.is_profit, meanings[0]))
