"""Reads a ledger's accounts, and places each on a line of the financial statements."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal

from milliner.semantic.catalog import Field, Role
from milliner.semantic.inference.draft import CatalogDraft
from milliner.semantic.inference.naming import stems_of
from milliner.semantic.inference.vocabulary_index import PhraseIndex
from milliner.semantic.vocabulary import LedgerLine
from milliner.sources.tables import ColumnType

MOST_ACCOUNTS = 5000
RANGE = ".."


@dataclass(frozen=True)
class Account:
    code: str
    """Its value in the ledger's account column."""
    name: str
    types: tuple[str, ...]

    def __str__(self) -> str:
        return self.code if self.name == self.code else f"{self.code} {self.name}"

    def matches(self, pattern: str) -> bool:
        """Whether a code, a name, a type or a range such as 4000..4999 takes it in."""
        low, _, high = (part.strip() for part in pattern.partition(RANGE))
        if low.isdecimal() and high.isdecimal():
            number = self.code.replace("-", " ").partition(" ")[0]
            return number.isdecimal() and int(low) <= int(number) <= int(high)
        return pattern.strip().casefold() in (text.strip().casefold() for text in (self.code, self.name, *self.types))


def read_accounts(account: Field, draft: CatalogDraft) -> list[Account]:
    """Names and types come from the ledger itself, or from a chart of accounts that it looks up."""
    join = draft.joins.get(account.name)
    own = _described(account, draft)
    charted = _described(draft.fields[join.one], draft) if join else {}
    return [charted.get(code, own[code]) for code in sorted(own)]


def totals_by_account(account: Field, amount: Field, draft: CatalogDraft) -> dict[str | None, Decimal]:
    sql = draft.sql(account.table)
    key, source = sql.name(account.column), sql.name(*draft.entities[account.table].path)
    flag = draft.entities[account.table].total_flag
    rows = f"{source} WHERE NOT {sql.name(flag)}" if flag else source
    totals = sql.select(f"SELECT {sql.as_text(key)}, SUM({sql.name(amount.column)}) FROM {rows} GROUP BY {key}")
    return {code: Decimal(str(total or 0)) for code, total in totals}


def place_accounts(accounts: Sequence[Account], lines: Mapping[str, LedgerLine]) -> dict[str, str]:
    """The line of each account whose type or name says plainly where it goes."""
    by_type = PhraseIndex({name: line.types for name, line in lines.items()})
    by_name = PhraseIndex({name: line.accounts + line.marks for name, line in lines.items()})
    by_mark = PhraseIndex({name: line.marks for name, line in lines.items()})
    placed: dict[str, str] = {}
    for account in accounts:
        words = stems_of(account.name)
        named = by_name.within(words)
        if named and lines[named].statement == "profit":
            named = by_mark.within(words) or named
        typed = [line for text in account.types if (line := by_type.exactly(stems_of(text)))]
        if line := _narrowest([*typed, *filter(None, [named])], lines):
            placed[account.code] = line
    return placed


def _narrowest(candidates: list[str], lines: Mapping[str, LedgerLine]) -> str | None:
    chosen = next(iter(candidates), None)
    for candidate in candidates:
        if chosen in lines[candidate].within:
            chosen = candidate
    return chosen


def _described(key: Field, draft: CatalogDraft) -> dict[str, Account]:
    sql, fields = draft.sql(key.table), _descriptions(key, draft)
    column, entity = sql.name(key.column), draft.entities[key.table]
    ends = [f"{end}({sql.as_text(sql.name(field.column))})" for field in fields for end in ("MIN", "MAX")]
    wanted = f"{column} IS NOT NULL" + (f" AND NOT {sql.name(entity.total_flag)}" if entity.total_flag else "")
    rows = sql.select(
        f"SELECT {', '.join([sql.as_text(column), *ends])} FROM {sql.name(*entity.path)} "
        f"WHERE {wanted} GROUP BY {column} LIMIT {MOST_ACCOUNTS + 1}"
    )
    # A column that varies within an account, such as the type of each posting, does not describe the account.
    steady = {2 * n + 1: f for n, f in enumerate(fields) if all(row[2 * n + 1] == row[2 * n + 2] for row in rows)}
    types = [at for at, field in steady.items() if draft.lexicon.ends(draft.headers[field.name], "account_type")]
    names = [at for at in steady if at not in types]
    return {
        row[0]: Account(
            code=row[0],
            name=next((row[at] for at in names if row[at]), row[0]),
            types=tuple(row[at] for at in types if row[at]),
        )
        for row in rows
    }


def _descriptions(key: Field, draft: CatalogDraft) -> list[Field]:
    texts = [f for f in draft.fields_of(key.table, Role.CATEGORY, Role.NAME) if f.type == ColumnType.TEXT and f.column]
    kinds = ("account", "name", "description", "account_type")
    found = [field for field in texts if field != key and not draft.lexicon.without(draft.headers[field.name], *kinds)]
    return sorted(found, key=lambda field: not draft.lexicon.has(draft.headers[field.name], "account"))
