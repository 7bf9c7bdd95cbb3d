"""Rows that are not money, such as cancelled orders, and rows that take money back, such as credit notes."""

import re
from collections.abc import Iterator

from milliner.datasets import columns, words
from milliner.datasets.draft import DatasetDraft
from milliner.datasets.model import Exclusion
from milliner.datasets.rows.amount_columns import amount_column, has_header, is_of_bank
from milliner.datasets.rows.direction import made_column
from milliner.datasets.rows.phrases import any_of, matching, mentioning
from milliner.notes import Note, basis, warning
from milliner.sources.tables import Column, ColumnType

_LONGEST_STATEMENT = 5000
_MOST_STATUSES = 60
_MOST_FRAMES = 400
_STEM = 5


def find_exclusions(draft: DatasetDraft) -> DatasetDraft:
    """A table in which every row is void is a list of such things, and all of it counts."""
    dataset = draft.dataset
    decided = draft.decided("void")
    if not columns.measures(dataset) or decided == "count" or _is_ongoing(draft):
        return draft
    found = [exclusion for column in dataset.columns for exclusion in _exclusions(draft, column)]
    found += _balance_rows(draft) if dataset.kind == "events" and columns.row_date(dataset) else []
    counts = draft.counts(*(exclusion.marks(draft.sql) for exclusion in found)) if found else []
    counted = (exclusion.model_copy(update={"rows": rows}) for exclusion, rows in zip(found, counts, strict=True))
    return draft.revised(exclusions=tuple(exclusion for exclusion in counted if 0 < exclusion.rows < dataset.rows))


def keep_outcomes(draft: DatasetDraft) -> DatasetDraft:
    """A cancelled sale is no sale, but a cancelled project has a cost and a rejected claim an amount."""
    if not draft.dataset.exclusions or draft.decided("void") == "leave-out" or _moves_money(draft):
        return draft
    return draft.revised(exclusions=tuple(filter(None, (_unreal(draft, each) for each in draft.dataset.exclusions))))


def _moves_money(draft: DatasetDraft) -> bool:
    """Its rows are sales, bills or a statement's lines. In an export, any payments are such rows too."""
    dataset = draft.dataset
    if dataset.direction or _is_trade(draft) or any(column.meaning == "spend" for column in dataset.columns):
        return True
    names = [dataset.name, *(column.name for column in columns.document_ids(dataset))]
    is_named = draft.name.is_about("payments", "payouts", "bank", "card", "ledger", "payroll")
    is_named = is_named or any(words.mentions(name, "trade_documents", "payment_documents") for name in names)
    is_shown = has_header(draft, "charge_headers", "bank_headers") or columns.is_of_processor(dataset)
    outcomes = (value for exclusion in dataset.exclusions for value in exclusion.values)
    is_shown = is_shown or (any(words.is_a(v, "unpaid", "errors") for v in outcomes) and bool(amount_column(draft)))
    return (is_named or is_shown) and not draft.is_stored


def _is_trade(draft: DatasetDraft) -> bool:
    topics = ("sales", "orders", "invoices", "purchases", "receivable", "payable", "open items")
    amounts = columns.amounts(draft.dataset)
    is_priced = has_header(draft, "prices") and has_header(draft, "quantities") and has_header(draft, "sales_parties")
    return _is_about(draft, *topics) or is_priced or any(words.mentions(c.name, "trade_headers") for c in amounts)


def _is_about(draft: DatasetDraft, *topics: str) -> bool:
    """The name of a database says nothing of any one of its tables."""
    own = words.groups_in(draft.dataset.name, "topics") | words.groups_in(draft.dataset.name, "distinct_topics")
    return not own.isdisjoint(topics) if draft.is_stored else draft.name.is_about(*topics)


def _unreal(draft: DatasetDraft, exclusion: Exclusion) -> Exclusion | None:
    if exclusion.reason != "void" or words.mentions(exclusion.column, "unreal"):
        return exclusion
    unreal = exclusion.model_copy(update={"values": tuple(v for v in exclusion.values if words.is_a(v, "unreal"))})
    return unreal.model_copy(update={"rows": draft.counts(unreal.marks(draft.sql))[0]}) if unreal.values else None


def _is_own_status(draft: DatasetDraft, header: str) -> bool:
    """An order is not undone by its delivery status, nor a policy by its claim status."""
    rest = words.without(header, "status_headers", "own_status", "trade_documents", "payment_documents")
    table = words.plain(" ".join([draft.dataset.name, draft.dataset.columns[0].name]))
    return all(word[:_STEM] in table or not word[2:] for word in rest.split())


def _balance_rows(draft: DatasetDraft) -> Iterator[Exclusion]:
    """A statement's opening and closing balances may stand among its transactions, in the column of amounts."""
    is_short = draft.dataset.rows <= _LONGEST_STATEMENT  # A bank may put the words in any column.
    kinds = ["opening_balances", "closing_balances"]
    kinds += ["statement_totals", "bare_balances"] if is_of_bank(draft) else []
    for column in columns.texts(draft.dataset):
        if not (is_short or words.mentions(column.name, "descriptions", "payees", "unnamed")):
            continue
        said = mentioning(draft, *kinds, among=[column])
        found = draft.select(f"DISTINCT {draft.sql.as_text(draft.cell(column))}", f"WHERE {said} LIMIT {_MOST_FRAMES}")
        if marks := sorted(value for (value,) in found if _is_frame(value, kinds)):
            yield Exclusion(column=column.name, values=tuple(marks), reason="balance")


def _is_frame(text: str, kinds: list[str]) -> bool:
    """Only a date or an amount may follow the words: "Closing balance transfer" is a transaction."""
    said = words.without(re.sub(r"\d+", " ", columns.bare(text)), "after_balances")
    return words.is_a(said, *kinds)


def _is_ongoing(draft: DatasetDraft) -> bool:
    named = (draft.dataset.name, *(column.name for column in draft.dataset.columns))
    is_document = draft.name.is_about("invoices", "orders", "payments") or columns.names_document_of(draft.dataset)
    return any(words.mentions(name, "ongoing") for name in named) and not is_document


def _exclusions(draft: DatasetDraft, column: Column) -> Iterator[Exclusion]:
    header, is_text = column.name, column.type is ColumnType.TEXT
    if words.is_a(header, "void_headers") and column.type in columns.DATES:
        yield Exclusion(column=header, reason="void")
    elif words.is_a(header, "void_headers") and column.type is not ColumnType.DECIMAL:
        values = draft.values(column, most=3)
        if marks := [value for value in values if words.is_a(value, "yes", "void")]:
            yield from [Exclusion(column=header, values=tuple(marks), reason="void")] * (len(values) <= 2)
    elif words.is_a(header, "effect_headers") and (
        marks := [v for v in draft.values(column, 2) if words.is_a(v, "no")]
    ):
        yield Exclusion(column=header, values=tuple(marks), reason="memo")
    elif is_text and words.mentions(header, "status_headers", "memo_headers"):
        values = draft.values(column, _MOST_STATUSES)
        is_type = words.mentions(header, "type_headers")
        void = ["void", "not_taken"] if has_header(draft, "charge_headers") else ["void"]
        void += ["errors"] if not is_type and has_header(draft, "sums") else []
        marks = [v for v in values if words.is_a(v, *void) and not (is_type and words.is_a(v, "cheques"))]
        if _is_about(draft, "invoices") and words.mentions(header, "payment_documents"):
            marks = [v for v in marks if not words.is_a(v, "unpaid", "errors")]  # it was billed all the same
        if marks and _is_own_status(draft, header):
            yield Exclusion(column=header, values=tuple(sorted(marks)), reason="void")
        if marks := [value for value in values if words.is_a(value, "memo")]:
            yield Exclusion(column=header, values=tuple(sorted(marks)), reason="memo")


def subtract_credit_notes(draft: DatasetDraft) -> DatasetDraft:
    """Where a list of invoices shows its credit notes as positive, their amounts change sign."""
    amounts = columns.amounts(draft.dataset)
    types = [column for column in columns.texts(draft.dataset) if words.mentions(column.name, "type_headers")]
    for column in types if amounts and draft.dataset.direction is None else ():
        values = draft.values(column, _MOST_STATUSES)
        credits = sorted(value for value in values if words.is_a(value, "credit_notes"))
        if credits and any(words.is_a(value, "charges") for value in values):
            return _subtracted(draft, draft.one_of(column, credits), f"whose {column.name} is {' or '.join(credits)}")
    for column in columns.document_ids(draft.dataset)[:1] if amounts and draft.dataset.direction is None else ():
        number = f"COALESCE({draft.sql.as_text(draft.cell(column))}, '')"
        is_credit, is_invoice = (
            matching(draft, number, f"(^|[-/ ])({any_of(kind)})[-/ #0-9]*[0-9]$")
            for kind in ("credit_ids", "invoice_ids")
        )
        if column.type is ColumnType.TEXT and all(draft.counts(is_credit, is_invoice)):
            return _subtracted(draft, is_credit, f"whose {column.name} is that of a credit note")
    return draft


def _subtracted(draft: DatasetDraft, is_credit: str, which: str) -> DatasetDraft:
    amounts = [c for c in columns.amounts(draft.dataset) if not words.mentions(c.name, "credit_notes", "fees")]
    signs = (f"{is_credit} AND {draft.cell(column)} {sign} 0" for column in amounts for sign in "><")
    usual = (f"NOT {is_credit} AND {draft.cell(column)} < 0" for column in amounts)
    counts = draft.counts(*signs, *usual) if amounts else []
    for place, column in enumerate(amounts):
        if (
            counts[2 * place]
            and not counts[2 * place + 1]
            and 2 * counts[2 * len(amounts) + place] < counts[2 * place] + 1
        ):
            netted = f"CASE WHEN {is_credit} THEN -{draft.cell(column)} ELSE {draft.cell(column)} END"
            note = basis("credit-notes", f"Rows {which} are subtracted.")
            if draft.is_stored:
                draft = _beside_stored(draft, column, netted, note, which)
            else:
                draft = draft.rewritten({column.name: netted}).with_column(column.name, note)
    return draft


def _beside_stored(draft: DatasetDraft, column: Column, netted: str, note: Note, which: str) -> DatasetDraft:
    """A database's column keeps its signs. Where it is of sales, revenue is a further column that nets them."""
    is_sales = _is_about(draft, "sales", "orders", "invoices") and not has_header(draft, "supplier_headers")
    stated = next((c for c in columns.amounts(draft.dataset) if words.is_a(c.name, "trade_headers")), None)
    is_revenue = is_sales and column == (stated or amount_column(draft))
    if is_revenue and all(other.meaning != "revenue" for other in draft.dataset.columns):
        made = made_column(draft, "Revenue after credits", [column], note).model_copy(update={"meaning": "revenue"})
        draft = draft.rewritten({made.name: netted}, (made,))
    text = f'"{column.name}" is as stored, so rows {which} are positive in it and are not subtracted.'
    return draft.with_column(column.name, warning("credit-notes", text))
