"""Adds money out and money in to a list of transactions, so that spend is never the net."""

from collections.abc import Sequence
from pathlib import PurePath

from milliner.datasets import columns, words
from milliner.datasets.draft import DatasetDraft
from milliner.datasets.model import Direction
from milliner.datasets.rows.amount_columns import has_header, paired_columns
from milliner.datasets.rows.phrases import any_of, matching, mentioning
from milliner.datasets.rows.signs import SignConvention, find_convention
from milliner.datasets.rows.transfers import own_transfers, type_columns
from milliner.datasets.rows.undated import closing_position, decided_position, order_doubt, undated_balance
from milliner.notes import Note, basis
from milliner.sources.files.drafts import free_name
from milliner.sources.tables import POSITION_COLUMN, Column, ColumnType

_OUT, _IN = "Money out", "Money in"


def find_direction(draft: DatasetDraft) -> DatasetDraft:
    dataset = draft.dataset
    balance = undated_balance(draft)
    if dataset.kind != "events" or not (balance or any(column.type in columns.DATES for column in dataset.columns)):
        return draft
    convention = find_convention(draft)
    if balance is None:
        return with_flows(draft, convention) if convention else draft
    position = closing_position(draft, balance, convention.signed) if convention else None
    is_statement = _is_bank(draft) or paired_columns(draft) is not None
    if position is None and not is_statement and columns.names_document_of(dataset):
        return draft  # each invoice has a balance of its own, and those add up
    if convention and (is_statement or position is not None):
        draft = with_flows(draft, convention)
    position = decided_position(draft, balance) if position is None else position
    if position is None:
        return draft.doubting(order_doubt(draft, balance))
    return _with_closing_balance(draft, balance, position)


def _with_closing_balance(draft: DatasetDraft, balance: Column, position: int) -> DatasetDraft:
    """It replaces the running balance, which no date keeps from being added up."""
    note = basis("running-balance", f'"{balance.name}" is a running balance with no dates, so only its last is read.')
    closing = made_column(draft, "Closing balance", [balance], note)
    cell = f"CASE WHEN {POSITION_COLUMN} = {position} THEN {draft.cell(balance)} END"
    draft = draft.rewritten({closing.name: cell}, (closing,))
    return draft.revised(columns=tuple(c for c in draft.dataset.columns if c.name != balance.name))


def with_flows(draft: DatasetDraft, convention: SignConvention) -> DatasetDraft:
    """A transfer to one's savings is money out but not spend. A processor's holds and payouts are neither."""
    signed, sources, said = convention.signed, convention.sources, basis("direction", convention.basis)
    transfers = own_transfers(draft, signed)
    draft, notes = transfers.draft, (said, *filter(None, [transfers.note]))
    for source in sources:
        draft = draft.with_column(source.name, meaning="")
    out, into = f"{signed} < 0 AND NOT ", f"{signed} > 0 AND NOT "
    is_printed = any(source.name.casefold() in (_OUT.casefold(), _IN.casefold()) for source in sources)
    names = ("Spend", "Receipts") if transfers.some_leave or is_printed else (_OUT, _IN)
    rows = {
        _flow(draft, names[0], "spend", sources, notes): out + transfers.is_any,
        _flow(draft, names[1], "receipts", sources, notes): into + transfers.is_any,
    }
    if transfers.some_leave and not is_printed:
        included = basis("own-transfers", "Transfers with own accounts that are not in this table are included.")
        rows[_flow(draft, _OUT, "", sources, (said, included))] = out + transfers.is_within
        rows[_flow(draft, _IN, "", sources, (said, included))] = into + transfers.is_within
    rows |= _kinds_of_flow(draft, convention)
    spend, receipts, *_ = rows
    direction = Direction(
        money_out=spend.name,
        money_in=receipts.name,
        basis=convention.basis,
        amount=sources[0].name,
        signed=signed,
        mark=convention.mark.name if convention.mark else None,
        inward=convention.inward,
        sign=convention.sign,
        account_names=_account_names(draft, convention),
    )
    cells = {column.name: f"CASE WHEN {test} THEN ABS({signed}) END" for column, test in rows.items()}
    held = [d for d in draft.dataset.doubts if any(source.name in d.columns for source in sources)]
    doubts = (doubt.model_copy(update={"columns": tuple(cells)}) for doubt in (*held, *convention.doubts))
    return draft.rewritten(cells, tuple(rows)).revised(direction=direction).doubting(*doubts)


def _is_card(draft: DatasetDraft, convention: SignConvention) -> bool:
    is_filed_so = words.mentions(_folder_name(draft), "card_names") and not _is_bank(draft)
    return convention.sign == "positive" or draft.name.is_about("card") or is_filed_so


def _is_bank(draft: DatasetDraft) -> bool:
    is_named = draft.name.is_about("bank") or "bank" in words.plain(_folder_name(draft)).split()
    return is_named or has_header(draft, "surely_bank_headers")


def _folder_name(draft: DatasetDraft) -> str:
    return PurePath(next(iter(draft.folders), "")).name


def _account_names(draft: DatasetDraft, convention: SignConvention) -> tuple[str, ...]:
    """A bank's rows may name PayPal as a payee, so a bank's list never takes that name."""
    called = words.plain(" ".join([_folder_name(draft), *draft.name.words])).split()
    processors = [word for word in called if words.is_a(word, "processor_names")]
    if processors and not _is_bank(draft):
        return tuple(processors[:1])
    return tuple(words.entries("card_names")) if _is_card(draft, convention) else ()


def _kinds_of_flow(draft: DatasetDraft, convention: SignConvention) -> dict[Column, str]:
    """Refunds, repayments and payouts, where some rows say that they are such and no column has the name."""
    signed, is_processor = convention.signed, columns.is_of_processor(draft.dataset)
    is_refund = f"{signed} {'<' if is_processor else '>'} 0 AND {mentioning(draft, 'refunds')}"
    kinds = {"Refunds": (is_refund, "Refunds are the rows whose text says so.")}
    if _is_card(draft, convention):
        is_repayment = f"{signed} > 0 AND {_is_repayment(draft)}"
        kinds["Repayments"] = (is_repayment, "Repayments are the credits whose text says that the card was paid.")
        is_reward = mentioning(draft, "rewards", among=type_columns(draft))
        is_refund = f"{signed} > 0 AND NOT {_is_repayment(draft)} AND NOT {is_reward}"
        if convention.sign == "positive":
            kinds["Refunds"] = (is_refund, "Refunds are the card's credits, but for its repayments and rewards.")
    if is_processor:
        is_payout = f"{signed} < 0 AND {mentioning(draft, 'payouts', among=type_columns(draft))}"
        kinds["Payouts"] = (is_payout, "Payouts are what the processor sent to the bank.")
    measured = " ".join(column.name for column in columns.measures(draft.dataset))
    counts = draft.counts(*(test for test, _ in kinds.values()))
    return {
        _flow(draft, name, name.lower(), convention.sources, (basis("direction", text),)): test
        for (name, (test, text)), count in zip(kinds.items(), counts, strict=True)
        if count and not words.mentions(measured, name.lower())
    }


def _is_repayment(draft: DatasetDraft) -> str:
    types = (f"COALESCE({draft.sql.as_text(draft.cell(column))}, '')" for column in type_columns(draft))
    tests = [matching(draft, text, f"^({any_of('payments')})$") for text in types]
    return f"({' OR '.join([mentioning(draft, 'card_repayments', 'repayments_received'), *tests])})"


def _flow(draft: DatasetDraft, name: str, meaning: str, sources: Sequence[Column], notes: Sequence[Note]) -> Column:
    return made_column(draft, name, sources, *notes).model_copy(update={"meaning": meaning})


def made_column(draft: DatasetDraft, name: str, sources: Sequence[Column], *notes: Note) -> Column:
    """An amount of money that is in no file. Whoever may not see its sources may not see it."""
    return Column(
        name=free_name(name, (column.name for column in draft.dataset.columns)),
        type=ColumnType.DECIMAL,
        currency=next(filter(None, (c.currency or columns.currency_in(c.name) for c in sources)), None),
        meaning="",
        notes=(*(note for source in sources for note in source.notes), *notes),
        origins=tuple(origin for source in sources for origin in source.origins),
        made_from=tuple(name for source in sources for name in source.made_from or (source.name,)),
    )


def net_flow(draft: DatasetDraft) -> str:
    """SQL for what a row of a list of transactions brought in, less what it took out."""
    return f"COALESCE({draft.dataset.direction.signed}, 0)" if draft.dataset.direction else "0"
