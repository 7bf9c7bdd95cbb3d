"""How a list of transactions shows direction: two columns, a mark beside one amount, or that amount's sign."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise

from milliner.datasets import columns, words
from milliner.datasets.decision_kinds import options_of
from milliner.datasets.draft import DatasetDraft
from milliner.datasets.rows.amount_columns import (
    IN,
    OUT,
    amount_column,
    has_header,
    is_of_bank,
    is_unnamed,
    paired_columns,
    side_of,
)
from milliner.datasets.rows.phrases import mentioning
from milliner.datasets.rows.roll_forward import RollForward, find_roll_forward
from milliner.decisions import Doubt
from milliner.sources.tables import Column, ColumnType

_MORE_THAN_REFUNDS = 0.3
_ENOUGH_FOR_A_SHARE = 10
_MOST_MARKS = 12
_MOST_TEXTS = 30
_SAMPLE_ROWS = 200
_NOT_CASH = ("sales", "orders", "invoices", "returns", "stock", "payroll", "hours", "open items", "profit and loss")
_DECIDED_SIDES = {"out": OUT, "in": IN, "neither": 0}
_IBAN = re.compile(r"[A-Z]{2}\d\d[A-Z\d ]{11,30}")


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
    doubts: tuple[Doubt, ...] = ()


def find_convention(draft: DatasetDraft) -> SignConvention | None:
    """Headers speak first. A balance that rolls forward speaks where they do not, and picks among their amounts."""
    if (pair := paired_columns(draft)) and (convention := _two_columns(draft, pair)):
        return convention
    is_trade = _is_trade(draft)
    rolled = None if is_trade else _cash_roll_forward(draft)
    if rolled and (pair := _rolled_pair(draft, rolled)):
        return _two_columns(draft, pair)
    amount = amount_column(draft)
    if rolled and not (amount and columns.is_of_processor(draft.dataset)):
        amount = rolled.terms[0][0]
    elif (amount is None or is_unnamed(amount)) and not is_trade and (pair := _opposite_pair(draft)):
        return _two_columns(draft, pair)
    if (amount := amount or (None if is_trade else _lone_amount(draft))) is None:
        return None
    if convention := _marked(draft, amount, is_trade):
        return convention
    if rolled and rolled.mark and rolled.signs:
        return _by_marks(draft, amount, rolled.mark, rolled.signs)
    return _signed(draft, amount, rolled) if not is_trade or draft.decided("direction", amount.name) else None


def _counts(draft: DatasetDraft, *conditions: str) -> list[int]:
    counted = draft.dataset.counted(draft.sql.dialect)
    return draft.counts(*(f"{condition} AND {counted}" for condition in conditions))


def _is_trade(draft: DatasetDraft) -> bool:
    """Among sales or stock, a negative amount is a return and not a payment."""
    dataset = draft.dataset
    if draft.name.is_about("bank", "card") or has_header(draft, "surely_bank_headers"):
        return False
    if columns.is_of_processor(dataset) and has_header(draft, "payouts"):
        return False
    if draft.name.is_about(*_NOT_CASH):
        return True
    goods = [
        c for c in dataset.columns if words.is_a(words.without(c.name, "header_filler", "bare_ids"), "sales_headers")
    ]
    filled = draft.counts(*(f"{draft.cell(column)} IS NOT NULL" for column in goods)) if goods else [0]
    return 2 * max(filled) > dataset.rows and not any(map(columns.is_balance, dataset.columns))


def _cash_roll_forward(draft: DatasetDraft) -> RollForward | None:
    """Stock, hours and profit to date roll forward too."""
    day = columns.row_date(draft.dataset)
    if day is None or day.grain or not (rolled := find_roll_forward(draft)):
        return None
    amounts = [column for column, _ in rolled.terms]
    is_money = any(c.currency or c.type is ColumnType.DECIMAL for c in (*amounts, rolled.balance)) or is_of_bank(draft)
    return rolled if is_money and not any(words.mentions(c.name, "not_cash_headers") for c in amounts) else None


def _lone_amount(draft: DatasetDraft) -> Column | None:
    """The only sum of money in a list of dated descriptions, whatever its header is, if it is mostly negative."""
    found = [c for c in columns.amounts(draft.dataset) if c.type is ColumnType.DECIMAL]
    day = columns.row_date(draft.dataset)
    if len(found) != 1 or day is None or day.grain or words.mentions(found[0].name, "not_cash_headers"):
        return None
    is_money = found[0].currency or is_of_bank(draft) or has_header(draft, "currency_headers")
    return found[0] if is_money and 2 * _counts(draft, f"{draft.cell(found[0])} < 0")[0] >= draft.dataset.rows else None


def _two_columns(draft: DatasetDraft, pair: tuple[Column, Column]) -> SignConvention | None:
    out, into = (f"COALESCE({draft.cell(c)}, 0)" if c.type in columns.NUMBERS else "0" for c in pair)
    both, *counts = _counts(
        draft, f"{out} <> 0 AND {into} <> 0", f"{out} < 0", f"{out} > 0", f"{into} < 0", f"{into} > 0"
    )
    if 2 * both > draft.dataset.rows or (any(map(columns.names_item, draft.dataset.columns)) and not is_of_bank(draft)):
        return None
    is_named, has_vouchers = draft.name.is_about("bank", "card"), has_header(draft, "voucher_headers")
    if has_vouchers and not is_named:
        return None
    if (has_vouchers or (draft.name.is_about("ledger") and not is_named)) and words.is_a(pair[0].name, "debits"):
        pair, out, into, counts = pair[::-1], into, out, counts[2:] + counts[:2]
    signed = f"({'-' * (counts[2] > counts[3])}{into} {'+' if counts[0] > counts[1] else '-'} {out})"
    return SignConvention(signed, pair, f'"{pair[0].name}" is money out, and "{pair[1].name}" is money in.')


def _rolled_pair(draft: DatasetDraft, rolled: RollForward) -> tuple[Column, Column] | None:
    """Of two columns, the one that lowers the balance is money out. A card's balance is what is owed."""
    if len(rolled.terms) == 1 or words.mentions(rolled.terms[1][0].name, "fees"):
        return None
    (one, sign), (other, _) = rolled.terms
    lowers, raises = _counts(draft, f"{sign} * {draft.cell(one)} < 0", f"{sign} * {draft.cell(one)} > 0")
    repaid = mentioning(draft, "repayments_received")
    repays_one, repays_other = _counts(draft, *(f"{draft.cell(c)} <> 0 AND {repaid}" for c in (one, other)))
    is_out = repays_one < repays_other if repays_one != repays_other else lowers > raises
    return (one, other) if is_out else (other, one)


def _opposite_pair(draft: DatasetDraft) -> tuple[Column, Column] | None:
    """Two unnamed neighbours that are never filled together, of which only one is negative."""
    for one, other in pairwise(draft.dataset.columns):
        if all(is_unnamed(column) and columns.is_measure(column) for column in (one, other)):
            a, b = draft.cell(one), draft.cell(other)
            both, *signs = _counts(draft, f"{a} <> 0 AND {b} <> 0", f"{a} < 0", f"{a} > 0", f"{b} < 0", f"{b} > 0")
            if not both and any(signs[:2]) and any(signs[2:]) and bool(signs[0]) != bool(signs[2]):
                return (one, other) if signs[0] else (other, one)
    return None


def _marked(draft: DatasetDraft, amount: Column, is_trade: bool) -> SignConvention | None:
    """One amount, and beside it a column such as Debit/Credit or Af/Bij, or a CR on the credits alone."""
    cell, partial = draft.cell(amount), None
    for mark in _possible_marks(draft, is_trade):
        sides = {value: side_of(value) for value in draft.values(mark, _MOST_MARKS) if not words.is_a(value, "memo")}
        is_named = len(set(map(side_of, words.plain(mark.name).split())) - {0}) > 1 or words.mentions(
            mark.name, "sides"
        )
        has_both = {OUT, IN} <= set(sides.values())
        if words.mentions(mark.name, "means_of_payment") and not is_named:
            continue
        if sides and all(sides.values()) and (has_both or is_named or _is_lone_mark(draft, mark, sides)):
            return _by_marks(draft, amount, mark, sides)
        if has_both and not is_trade and not partial and not _counts(draft, f"{cell} < 0")[0]:
            partial = _by_marks(draft, amount, mark, {value: side for value, side in sides.items() if side})
    return partial


def _possible_marks(draft: DatasetDraft, is_trade: bool) -> list[Column]:
    """Under a header that says nothing of direction, a single letter could be anything."""
    texts = columns.texts(draft.dataset)
    headed = [c for c in texts if words.mentions(c.name, "direction_headers", "money_out")]
    others = [] if is_trade or not draft.dataset.traced else [c for c in texts if c not in headed][:_MOST_TEXTS]
    rows = draft.select(", ".join(map(draft.cell, others)), f"LIMIT {_SAMPLE_ROWS}") if others else []
    seen = [set(values) - {None} for values in zip(*rows, strict=True)]
    return headed + [
        column
        for column, values in zip(others, seen, strict=False)
        if len(values) <= _MOST_MARKS
        and not words.mentions(column.name, "category_headers", "descriptions", "account_headers")
        and {OUT, IN} <= {side_of(value) for value in values if len(value) > 1}
    ]


def _is_lone_mark(draft: DatasetDraft, mark: Column, sides: Mapping[str, int]) -> bool:
    return set(map(str.upper, sides)) <= {"CR", "DR"} and bool(draft.counts(f"{draft.cell(mark)} IS NULL")[0])


def _by_marks(draft: DatasetDraft, amount: Column, mark: Column, known: Mapping[str, int]) -> SignConvention:
    """A mark that says neither is asked about, or its rows would be in no figure."""
    cell, sides, doubts = draft.cell(amount), dict(known), []
    moved = draft.select(
        f"DISTINCT {draft.sql.as_text(draft.cell(mark))}",
        f"WHERE {cell} <> 0 AND {draft.cell(mark)} IS NOT NULL AND {draft.dataset.counted(draft.sql.dialect)}",
    )
    for value in sorted(value for (value,) in moved if value not in sides and not words.is_a(value, "memo")):
        if decided := draft.decided("side", f"{mark.name}.{value}"):
            sides[value] = _DECIDED_SIDES[decided]
        elif words.is_a(value, "outflow_types"):
            sides[value] = OUT
        else:
            doubts.append(_side_doubt(draft, mark, value))
    outs, ins = ([value for value, side in sides.items() if side == wanted] for wanted in (OUT, IN))
    is_out, is_in = (draft.one_of(mark, values) if values else f"{draft.cell(mark)} IS NULL" for values in (outs, ins))
    out_below, out_above, in_below, in_above = _counts(
        draft, *(f"{side} AND {cell} {sign} 0" for side in (is_out, is_in) for sign in "<>")
    )
    is_signed = out_below > out_above
    out, into = cell if is_signed else f"-{cell}", f"-{cell}" if in_below > in_above else cell
    signed = f"CASE WHEN {is_out} THEN {out} WHEN {is_in} THEN {into}{f' ELSE {cell}' * is_signed} END"
    text = f'"{mark.name}" says whether "{amount.name}" is money out or money in.'
    unsigned_by = mark if ins and not is_signed else None
    return SignConvention(signed, (amount,), text, mark=unsigned_by, inward=tuple(ins), doubts=tuple(doubts))


def _side_doubt(draft: DatasetDraft, mark: Column, value: str) -> Doubt:
    return Doubt(
        kind="side",
        subject=f"{draft.dataset.name}.{mark.name}.{value}",
        question=f'In {draft.dataset.origin}, which way did the money go where "{mark.name}" is "{value}"?',
        options=options_of("side"),
        folder=next(iter(draft.folders), ""),
    )


def _signed(draft: DatasetDraft, amount: Column, rolled: RollForward | None) -> SignConvention | None:
    """One amount whose sign gives the direction. Banks show money out as negative, and most card issuers do not."""
    marked = next((note.fields.get("side") for note in amount.notes if note.code == "sign-convention"), None)
    out = draft.decided("direction", amount.name) or {"CR": "positive", "DR": "negative"}.get(marked or "")
    if (out := out or _sign_of_spend(draft, amount, rolled)) is None:
        return None
    text = (
        f'The {"negative" if out == "doubt" else out} values of "{amount.name}" are money out, and the rest money in.'
    )
    doubt = Doubt(
        kind="direction",
        subject=f"{draft.dataset.name}.{amount.name}",
        question=f'In {draft.dataset.origin}, nothing shows which values of "{amount.name}" are money out. Which are?',
        options=options_of("direction"),
        folder=next(iter(draft.folders), ""),
    )
    signed = f"-{draft.cell(amount)}" if out == "positive" else draft.cell(amount)
    return SignConvention(signed, (amount,), text, sign=out, doubts=(doubt,) * (out == "doubt"))


def _sign_of_spend(draft: DatasetDraft, amount: Column, rolled: RollForward | None) -> str | None:
    """The first evidence that speaks. None is for a list of costs or takings, whose negatives are corrections."""
    cell = draft.cell(amount)
    tests = ("1 = 1", *(mentioning(draft, kind) for kind in ("repayments_received", "card_repayments", "refunds")))
    below, above, thanked_below, thanked_above, repaid_below, repaid_above, refunded_below, _ = _counts(
        draft, *(f"{cell} {sign} 0 AND {test}" for test in tests for sign in "<>")
    )
    if (rolled and rolled.terms[0] == (amount, -1)) or (thanked_below > thanked_above and above >= below):
        return "positive"
    if below and (repaid_above > repaid_below or thanked_above > thanked_below):
        return "negative"
    is_card = draft.name.is_about("card") or has_header(draft, "card_headers")
    is_spend = draft.name.is_about("purchases") or has_header(draft, "supplier_headers")
    is_account = _is_an_account(draft) or rolled is not None
    if below > above or (below == above > 0 and has_header(draft, "surely_bank_headers")):
        return "negative"
    if is_card:
        is_plain = above > below and (draft.name.is_about("card") or not is_account)
        return "positive" if is_plain or 2 * repaid_below >= below > 0 else "doubt"
    if is_spend or not (below or rolled):
        return None
    if is_account:
        return "negative"
    if 2 * repaid_below >= below:
        return "positive"
    is_common = below == above or (
        below > _MORE_THAN_REFUNDS * (below + above) and below + above >= _ENOUGH_FOR_A_SHARE
    )
    if is_common and 2 * refunded_below < below:
        return "negative"
    return "doubt" if is_common or is_of_bank(draft) or not columns.document_ids(draft.dataset) else None


def _is_an_account(draft: DatasetDraft) -> bool:
    """A bank's or a processor's, which shows money out as negative."""
    dataset = draft.dataset
    if draft.name.is_about("bank") or has_header(draft, "surely_bank_headers") or columns.is_of_processor(dataset):
        return True
    texts = columns.texts(dataset)[:_MOST_TEXTS]
    rows = draft.select(", ".join(map(draft.cell, texts)), f"LIMIT {_ENOUGH_FOR_A_SHARE}") if texts else []
    has_iban = any(_IBAN.fullmatch(str(cell)) for row in rows for cell in row)
    return has_iban or any(map(columns.is_balance, dataset.columns))
