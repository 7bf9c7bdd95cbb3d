"""Which rows of a list of transactions are money out and which are money in, so that spend is never the net."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from milliner.datasets import columns, words
from milliner.datasets.decision_kinds import options_of
from milliner.datasets.draft import DatasetDraft
from milliner.datasets.model import Direction
from milliner.datasets.rows.transfers import mentioning, own_transfers
from milliner.decisions import Doubt
from milliner.notes import Note, basis
from milliner.sources.files.drafts import free_name
from milliner.sources.tables import POSITION_COLUMN, Column, ColumnType

_MORE_THAN_REFUNDS = 0.3
_MOST_MARKS = 4
_NOT_CASH = ("sales", "orders", "invoices", "returns", "stock", "payroll", "hours", "open items", "profit and loss")


@dataclass(frozen=True)
class SignConvention:
    """How a table shows direction."""

    signed: str
    """SQL for a row's amount, negative for money out."""
    sources: tuple[Column, ...]
    basis: str
    sign: str | None = None
    """Where only the sign tells: "negative" or "positive" for money out, or "doubt"."""
    mark: Column | None = None
    inward: tuple[str, ...] = ()


def find_direction(draft: DatasetDraft) -> DatasetDraft:
    dataset = draft.dataset
    if dataset.kind != "events" or not any(column.type in columns.DATES for column in dataset.columns):
        return draft
    signs = _two_columns(draft) or _marked(draft) or _signed(draft)
    return with_flows(draft, signs) if signs else draft


def side_of(text: str) -> int:
    """-1 for a header or a mark that means money out, 1 for money in, and otherwise 0."""
    word = words.without(columns.bare(text), "vague_amounts", "amount_words")
    return -1 if words.is_a(word, "money_out") else 1 if words.is_a(word, "money_in") else 0


def paired_columns(draft: DatasetDraft) -> tuple[Column, Column] | None:
    """The columns of money out and of money in. One that is blank throughout has been taken for text."""
    numbers = [c for c in draft.dataset.columns if c.type in columns.NUMBERS or len(words.plain(c.name)) > 1]
    outs, ins = ([c for c in numbers if side_of(c.name) == side and _may_hold_amounts(draft, c)] for side in (-1, 1))
    payments = [c for c in columns.measures(draft.dataset) if words.is_a(columns.bare(c.name), "payments")]
    outs, ins = outs or (payments if ins else []), ins or (payments if outs else [])
    return (
        (outs[0], ins[0])
        if outs and ins and (outs[0].type in columns.NUMBERS or ins[0].type in columns.NUMBERS)
        else None
    )


def _may_hold_amounts(draft: DatasetDraft, column: Column) -> bool:
    return column.type in columns.NUMBERS or not draft.counts(f"{draft.cell(column)} IS NOT NULL")[0]


def _two_columns(draft: DatasetDraft) -> SignConvention | None:
    if not (pair := paired_columns(draft) or _headerless_pair(draft)):
        return None
    out, into = (f"COALESCE({draft.cell(c)}, 0)" if c.type in columns.NUMBERS else "0" for c in pair)
    both, *counts = draft.counts(
        f"{out} <> 0 AND {into} <> 0", f"{out} < 0", f"{out} > 0", f"{into} < 0", f"{into} > 0"
    )
    if 2 * both > draft.dataset.rows or (any(map(columns.names_item, draft.dataset.columns)) and not _is_bank(draft)):
        return None
    if draft.name.is_about("ledger") and not draft.name.is_about("bank", "card") and words.is_a(pair[0].name, "debits"):
        pair, out, into, counts = pair[::-1], into, out, counts[2:] + counts[:2]
    signed = f"({'-' * (counts[2] > counts[3])}{into} {'+' if counts[0] > counts[1] else '-'} {out})"
    return SignConvention(signed, pair, f'"{pair[0].name}" is money out, and "{pair[1].name}" is money in.')


def _headerless_pair(draft: DatasetDraft) -> tuple[Column, Column] | None:
    """With no header to go by, their signs or a balance beside them must show which of two columns is which."""
    found = [column for column in columns.measures(draft.dataset) if column.name.startswith("column_")]
    for place, (one, other) in enumerate(pairwise(found)):
        a, b = (f"coalesce({draft.cell(column)}, 0)" for column in (one, other))
        both, *signs = draft.counts(f"{a} <> 0 AND {b} <> 0", f"{a} < 0", f"{a} > 0", f"{b} < 0", f"{b} > 0")
        if both or not (sum(signs[:2]) and sum(signs[2:])):
            continue
        if bool(signs[0]) != bool(signs[2]):
            return (one, other) if signs[0] else (other, one)
        if found[place + 2 :] and (rise := _rise(draft, found[place + 2], f"{b} - {a}")):
            return (one, other) if rise > 0 else (other, one)
    return None


def _rise(draft: DatasetDraft, balance: Column, net: str) -> int:
    """1 if the balance mostly moves by this amount, in either order of rows; -1 if by its opposite; else 0."""
    cell = draft.cell(balance)
    steps = {f"milliner_{way}": f"{cell} - {way}({cell}) OVER (ORDER BY {POSITION_COLUMN})" for way in ("lag", "lead")}
    counts = draft.with_working(**steps).counts(*(f"{step} = {sign}({net})" for sign in "+-" for step in steps))
    return 0 if 2 * max(counts) < draft.dataset.rows else 1 if max(counts[:2]) > max(counts[2:]) else -1


def _marked(draft: DatasetDraft) -> SignConvention | None:
    """One amount, and beside it a column such as Debit/Credit or Af/Bij, or a CR on the credits alone."""
    amount = amount_column(draft)
    marks = [c for c in columns.texts(draft.dataset) if words.mentions(c.name, "direction_headers", "money_out")]
    for mark in marks if amount else ():
        values = {value: side_of(value) for value in draft.values(mark, _MOST_MARKS) if not words.is_a(value, "memo")}
        outs, ins = ([value for value, side in values.items() if side == wanted] for wanted in (-1, 1))
        is_named = len(set(map(side_of, words.plain(mark.name).split())) - {0}) > 1 or words.mentions(
            mark.name, "sides"
        )
        if (
            amount
            and values
            and all(values.values())
            and ((outs and ins) or is_named or _is_lone_mark(draft, mark, values))
        ):
            if words.mentions(mark.name, "means_of_payment") and not is_named:
                continue
            cell = draft.cell(amount)
            is_out = draft.one_of(mark, outs) if outs else f"{draft.cell(mark)} IS NULL"
            is_in = draft.one_of(mark, ins) if ins else f"{draft.cell(mark)} IS NULL"
            negative, positive = draft.counts(f"{is_out} AND {cell} < 0", f"{is_out} AND {cell} > 0")
            out = cell if negative > positive else f"-{cell}"
            signed = f"CASE WHEN {is_out} THEN {out} WHEN {is_in} THEN ABS({cell}) END"
            text = f'"{mark.name}" says whether "{amount.name}" is money out or money in.'
            return SignConvention(
                signed, (amount,), text, mark=mark if positive >= negative and ins else None, inward=tuple(ins)
            )
    return None


def _is_lone_mark(draft: DatasetDraft, mark: Column, values: dict[str, int]) -> bool:
    return set(map(str.upper, values)) <= {"CR", "DR"} and bool(draft.counts(f"{draft.cell(mark)} IS NULL")[0])


def amount_column(draft: DatasetDraft) -> Column | None:
    """The amount of each transaction, in the account's own currency."""
    found = [column for column in columns.measures(draft.dataset) if not columns.is_balance(column)]
    unnamed = [column for column in found if column.name.startswith("column_")]
    if unnamed and len(unnamed) == len(found):
        decimals = [column for column in unnamed if column.type is ColumnType.DECIMAL] or unnamed[:1]
        negatives = draft.counts(*(f"{draft.cell(column)} < 0" for column in decimals))
        return next((column for column, count in zip(decimals, negatives, strict=True) if count), decimals[0])
    for entry in (*words.entries("amounts"), *(words.entries("bank_amounts") if _is_bank(draft) else ())):
        named = [c for c in found if words.matches(entry, columns.bare(c.name).removesuffix(" in"))]
        if named:
            return max(named, key=lambda column: columns.currency_in(column.name) is not None)
    return None


def _is_bank(draft: DatasetDraft) -> bool:
    dataset = draft.dataset
    has_headers = any(words.mentions(c.name, "bank_headers") or columns.is_balance(c) for c in dataset.columns)
    return has_headers or draft.name.is_about("bank", "card")


def _signed(draft: DatasetDraft) -> SignConvention | None:
    """One amount whose sign gives the direction. Banks show money out as negative, and most card issuers do not."""
    if (amount := amount_column(draft)) is None:
        return None
    decided = draft.decided("direction", amount.name)
    if decided is None and _is_trade(draft):
        return None
    cell, repaid = draft.cell(amount), mentioning(draft, "card_repayments")
    negative, positive, repaid_below, repaid_above = draft.counts(
        f"{cell} < 0", f"{cell} > 0", f"{cell} < 0 AND {repaid}", f"{cell} > 0 AND {repaid}"
    )
    marked = next((note.fields["side"] for note in amount.notes if note.code == "sign-convention"), None)
    out = decided or {"CR": "positive", "DR": "negative"}.get(marked or "")
    out = out or _side_of_spend(draft, negative, positive, repaid_below, repaid_above)
    if out is None:
        return None
    text = (
        f'The {"negative" if out == "doubt" else out} values of "{amount.name}" are money out, and the rest money in.'
    )
    return SignConvention(f"-{cell}" if out == "positive" else cell, (amount,), text, sign=out)


def _is_trade(draft: DatasetDraft) -> bool:
    """Among sales or stock, a negative amount is a return and not a payment."""
    headers = [column.name for column in draft.dataset.columns]
    if draft.name.is_about("bank", "card") or any(words.mentions(header, "surely_bank_headers") for header in headers):
        return False
    if draft.name.is_about(*_NOT_CASH):
        return True
    goods = [h for h in headers if words.is_a(words.without(h, "header_filler", "bare_ids"), "sales_headers")]
    filled = draft.counts(*(f"{draft.cell(header)} IS NOT NULL" for header in goods)) if goods else [0]
    return 2 * max(filled) > draft.dataset.rows and not any(map(columns.is_balance, draft.dataset.columns))


def _side_of_spend(
    draft: DatasetDraft, negative: int, positive: int, repaid_below: int, repaid_above: int
) -> str | None:
    headers = [column.name for column in draft.dataset.columns]
    is_card = draft.name.is_about("card") or any(words.mentions(header, "card_headers") for header in headers)
    is_spend = draft.name.is_about("purchases") or any(words.mentions(header, "supplier_headers") for header in headers)
    if negative and repaid_above > repaid_below:
        return "negative"
    is_account = draft.name.is_about("bank") or any(map(columns.is_balance, draft.dataset.columns))
    is_repaid = negative and 2 * repaid_below >= negative
    if (is_card and positive > negative) or (is_repaid and positive >= negative and (is_card or not is_account)):
        return "positive"
    if is_card and positive == negative:
        return "doubt"
    if negative > (0.5 if is_spend else _MORE_THAN_REFUNDS) * (negative + positive):
        return "negative"
    if not negative or is_spend:
        return None
    if is_account:
        return "negative"
    return "doubt" if _is_bank(draft) or not columns.document_ids(draft.dataset) else None


def with_flows(draft: DatasetDraft, signs: SignConvention) -> DatasetDraft:
    dataset, (draft, is_transfer, notes) = draft.dataset, own_transfers(draft, signs.signed)
    for source in signs.sources:
        draft = draft.with_column(source.name, meaning="")
    taken = [column.name for column in dataset.columns]
    notes = (basis("direction", signs.basis), *notes)
    out, into = (
        _flow(free_name(name, taken), meaning, signs.sources, notes)
        for name, meaning in (("Money out", "spend"), ("Money in", "receipts"))
    )
    counts = f" AND NOT ({is_transfer})" if is_transfer else ""
    cells = {
        out.name: f"CASE WHEN {signs.signed} < 0{counts} THEN -({signs.signed}) END",
        into.name: f"CASE WHEN {signs.signed} > 0{counts} THEN {signs.signed} END",
    }
    direction = Direction(
        money_out=out.name,
        money_in=into.name,
        basis=signs.basis,
        amount=signs.sources[0].name,
        mark=signs.mark.name if signs.mark else None,
        inward=signs.inward,
        sign=signs.sign,
    )
    drawn = draft.rewritten(cells, (out, into)).revised(direction=direction)
    held = [d for d in dataset.doubts if any(source.name in d.columns for source in signs.sources)]
    drawn = drawn.doubting(*(doubt.model_copy(update={"columns": (out.name, into.name)}) for doubt in held))
    return drawn.doubting(direction_doubt(drawn)) if signs.sign == "doubt" else drawn


def _flow(name: str, meaning: str, sources: Sequence[Column], notes: Sequence[Note]) -> Column:
    currency = next(filter(None, (c.currency or columns.currency_in(c.name) for c in sources)), None)
    changes = {
        "name": name,
        "type": ColumnType.DECIMAL,
        "currency": currency,
        "meaning": meaning,
        "notes": (*(note for source in sources for note in source.notes), *notes),
        "origins": tuple(origin for source in sources for origin in source.origins),
        "made_from": tuple(source.name for source in sources),
    }
    return Column.model_validate(changes)


def direction_doubt(draft: DatasetDraft) -> Doubt:
    dataset, direction = draft.dataset, draft.dataset.direction
    assert direction is not None
    return Doubt(
        kind="direction",
        subject=f"{dataset.name}.{direction.amount}",
        question=f'In {dataset.origin}, "{direction.amount}" has both signs. Which is money out?',
        options=options_of("direction"),
        folder=draft.folders[0] if draft.folders else "",
        columns=(direction.money_out, direction.money_in),
    )
