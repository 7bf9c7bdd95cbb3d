"""Recognises a general ledger or trial balance, maps its accounts to lines, and checks that it balances."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Literal

from milliner.errors import InvalidInput
from milliner.notes import warning
from milliner.semantic.catalog import Field, Ledger, Role, Sides
from milliner.semantic.inference.accounts import (
    MOST_ACCOUNTS,
    RANGE,
    Account,
    place_accounts,
    read_accounts,
    totals_by_account,
)
from milliner.semantic.inference.draft import CatalogDraft
from milliner.semantic.inference.naming import stems_of, unused
from milliner.semantic.query import Filter
from milliner.sources.tables import ColumnType

UNMAPPED = "Unmapped"
_MOST_LISTED = 12
_HALF_A_CENT = Decimal("0.005")


def find_ledgers(draft: CatalogDraft) -> None:
    for table in draft.entities:
        draft.revise_entity(table, sides=_debits_and_credits(table, draft))
        written = draft.ledgers.get(table)
        ledger = written or guess_columns(table, draft)
        if ledger is None or (not written and (table, "ledger") in draft.settled):
            continue
        accounts = read_accounts(draft.fields[ledger.account], draft)
        if len(accounts) > MOST_ACCOUNTS:
            draft.ledgers.pop(table, None)
            draft.add_note(
                table,
                warning(
                    "ledger-too-large", f"{table} has over {MOST_ACCOUNTS:,} accounts, so it was not read as a ledger."
                ),
            )
        else:
            _adopt(table, ledger, accounts, draft)


def guess_columns(table: str, draft: CatalogDraft) -> Ledger | None:
    account = next(iter(_account_fields(table, draft)), None)
    debit, credit, amount = (_measure_named(table, kind, draft) for kind in ("debit", "credit", "signed"))
    holds: Literal["balances", "movements"]
    holds = "balances" if draft.lexicon.has(draft.subject(table), "balances") else "movements"
    if account and debit and credit:
        return Ledger(account=account.name, debit=debit, credit=credit, holds=holds)
    if account and amount:
        is_balance = draft.lexicon.has(draft.headers[amount], "balance")
        return Ledger(account=account.name, amount=amount, holds="balances" if is_balance else holds)
    return None


def _account_fields(table: str, draft: CatalogDraft) -> list[Field]:
    fields = draft.fields_of(table, Role.KEY, Role.CATEGORY, Role.NAME)
    things = {field.name: draft.lexicon.without(draft.headers[field.name], "key", "name") for field in fields}
    found = [field for field in fields if draft.lexicon.names(things[field.name], "account") and not field.groups]
    return sorted(
        found, key=lambda f: (f.name not in draft.joins, not draft.lexicon.ends(draft.headers[f.name], "key"))
    )


def _measure_named(table: str, kind: str, draft: CatalogDraft) -> str | None:
    lexicon = draft.lexicon
    for field in draft.fields_of(table, Role.MEASURE):
        header = tuple(w for w in stems_of(lexicon.unscaled(field.column)) if not lexicon.currencies.exactly((w,)))
        if lexicon.names(header, kind) or lexicon.names(lexicon.without(header, "amount"), kind):
            return field.name
    return None


def _adopt(table: str, ledger: Ledger, accounts: Sequence[Account], draft: CatalogDraft) -> None:
    placed = _placed(table, ledger, accounts, draft)
    totals = _net_debits(ledger, draft)
    if table not in draft.ledgers and not _is_plainly_a_ledger(table, ledger, accounts, placed, draft):
        return
    lines = {line: tuple(code for code, at in placed.items() if at == line) for line in draft.vocabulary.ledger}
    names = _lines_by_name(accounts, placed)
    ledger = ledger.model_copy(
        update={"lines": {line: codes for line, codes in lines.items() if codes}, "names": names}
    )
    if ledger.amount and (table, "positive") not in draft.settled:
        ledger = ledger.model_copy(update={"positive": _positive_side(ledger, totals)})
    draft.ledgers[table] = ledger.model_copy(update={"line": _add_line_field(table, ledger, draft)})
    unmapped = [str(account) for account in accounts if account.code not in placed]
    _disclose_unmapped(table, unmapped + ["rows with no account"] * (None in totals), draft)
    if ledger.positive != "both" and abs(excess := sum(totals.values(), Decimal())) > _HALF_A_CENT:
        draft.add_note(
            table,
            warning(
                "ledger-does-not-tie", f"Debits and credits in {table} do not tie: they differ by {abs(excess):,.2f}."
            ),
        )


def _placed(table: str, ledger: Ledger, accounts: Sequence[Account], draft: CatalogDraft) -> dict[str, str]:
    """A written mapping is the whole mapping. An account that is named outranks a range or type that holds it."""
    if not ledger.lines:
        return place_accounts(accounts, draft.vocabulary.ledger)
    placed = {}
    for account in accounts:
        fits = [(line, text) for line, texts in ledger.lines.items() for text in texts if account.matches(text)]
        named = [(line, text) for line, text in fits if RANGE not in text and text not in account.types]
        lines = list(dict.fromkeys(line for line, _ in named or fits))
        if len(lines) > 1:
            raise InvalidInput(f'Catalog, ledgers.{table}.lines: "{account}" is in both {lines[0]} and {lines[1]}.')
        if lines:
            placed[account.code] = lines[0]
    return placed


def _lines_by_name(accounts: Sequence[Account], placed: Mapping[str, str]) -> dict[str, str]:
    """Each code, name and type whose accounts are all on one line."""
    found: dict[str, set[str | None]] = defaultdict(set)
    for account in accounts:
        for name in (account.code, account.name, *account.types):
            found[name].add(placed.get(account.code))
    return {name: line for name, lines in found.items() for line in lines if line and len(lines) == 1}


def _net_debits(ledger: Ledger, draft: CatalogDraft) -> dict[str | None, Decimal]:
    account = draft.fields[ledger.account]
    totals = totals_by_account(account, draft.fields[str(ledger.amount or ledger.debit)], draft)
    credits = totals_by_account(account, draft.fields[ledger.credit], draft) if ledger.credit else {}
    return {code: total - credits.get(code, 0) for code, total in totals.items()}


def _is_plainly_a_ledger(
    table: str, ledger: Ledger, accounts: Sequence[Account], placed: Mapping[str, str], draft: CatalogDraft
) -> bool:
    """A bank statement has debits and credits too, and a list of payments has accounts."""
    if not any(draft.vocabulary.ledger[line].statement == "profit" for line in placed.values()):
        return False
    if ledger.amount is None:
        return draft.profiles[str(ledger.credit)].filled == 0 or draft.profiles[str(ledger.credit)].high > 0
    if draft.entities[table].sides:
        return False
    is_named = draft.lexicon.has(draft.subject(table), "ledger") or draft.entities[table].scenario is not None
    return is_named or (any(account.types for account in accounts) and len(set(placed.values())) > 1)


def _debits_and_credits(table: str, draft: CatalogDraft) -> Sides | None:
    """Amounts with no sign, beside a column of Dr and Cr, cannot be netted by a formula."""
    amount = _measure_named(table, "signed", draft)
    if amount is None or (draft.profiles[amount].low or 0) < 0 or not _account_fields(table, draft):
        return None
    for field in draft.fields_of(table, Role.CATEGORY):
        marks = {value: (value.strip().lower(),) for value in field.values}
        if marks and all(draft.lexicon.names(mark, "debit", "credit", "side") for mark in marks.values()):
            return Sides(field=field.name, credits=tuple(value for value in marks if value.lower().startswith("c")))
    return None


def _positive_side(ledger: Ledger, totals: Mapping[str | None, Decimal]) -> Literal["debit", "credit", "both"]:
    def total(*lines: str) -> Decimal:
        return sum((totals[code] for line in lines for code in ledger.lines.get(line, ())), Decimal())

    revenue, costs = total("revenue"), total("cogs", "operating_expenses")
    if revenue < 0:
        return "debit"
    return "credit" if costs < 0 or abs(sum(totals.values(), Decimal())) <= _HALF_A_CENT < revenue else "both"


def _add_line_field(table: str, ledger: Ledger, draft: CatalogDraft) -> str:
    labels = {line: draft.vocabulary.ledger[line].label for line in ledger.lines}
    name = unused(draft.fields, f"{table}.line", f"{table}.statement_line")
    draft.add_field(
        Field(
            name=name,
            table=table,
            column="",
            label="Line",
            type=ColumnType.TEXT,
            role=Role.CATEGORY,
            distinct=len(labels),
            values=tuple(labels.values()),
            groups={
                labels[line]: (Filter(field=ledger.account, values=codes),) for line, codes in ledger.lines.items()
            },
            otherwise=UNMAPPED,
        )
    )
    return name


def _disclose_unmapped(table: str, unmapped: list[str], draft: CatalogDraft) -> None:
    if unmapped:
        more = f" and {len(unmapped) - _MOST_LISTED} more" if len(unmapped) > _MOST_LISTED else ""
        listed = ", ".join(unmapped[:_MOST_LISTED]) + more
        draft.add_note(
            table,
            warning(
                "unmapped-accounts",
                f"These accounts in {table} are mapped to no line, so no line includes them: {listed}.",
            ),
        )
