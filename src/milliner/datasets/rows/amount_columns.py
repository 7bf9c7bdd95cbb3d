"""Which columns of a list of transactions hold its amounts, going by their headers."""

from milliner.datasets import columns, words
from milliner.datasets.draft import DatasetDraft
from milliner.sources.tables import Column, ColumnType

OUT, IN = -1, 1


def side_of(text: str) -> int:
    """OUT or IN for a header or a mark that says which way money went, and otherwise 0."""
    bare = columns.bare(text)
    for said in (bare, words.without(bare, "vague_amounts", "amount_words")):
        for parts in ([said], said.split()):
            for side, kind in ((OUT, "money_out"), (IN, "money_in")):
                if parts and all(words.is_a(part, kind) for part in parts):
                    return side
    return 0


def paired_columns(draft: DatasetDraft) -> tuple[Column, Column] | None:
    """The columns of money out and of money in. One that is blank throughout has been taken for text."""
    numbers = [c for c in draft.dataset.columns if c.type in columns.NUMBERS or len(words.plain(c.name)) > 1]
    numbers.sort(key=lambda column: (column.type not in columns.NUMBERS, not words.mentions(column.name, "billed")))
    outs, ins = ([c for c in numbers if side_of(c.name) == side and _may_hold_amounts(draft, c)] for side in (OUT, IN))
    payments = [c for c in columns.measures(draft.dataset) if words.is_a(columns.bare(c.name), "payments")]
    outs, ins = outs or (payments if ins else []), ins or (payments if outs else [])
    is_filled = outs and ins and (outs[0].type in columns.NUMBERS or ins[0].type in columns.NUMBERS)
    return (outs[0], ins[0]) if is_filled else None


def _may_hold_amounts(draft: DatasetDraft, column: Column) -> bool:
    return column.type in columns.NUMBERS or not draft.counts(f"{draft.cell(column)} IS NOT NULL")[0]


def amount_column(draft: DatasetDraft) -> Column | None:
    """The amount of each transaction, in the account's own currency."""
    found = [column for column in columns.measures(draft.dataset) if not columns.is_balance(column)]
    if found and all(map(is_unnamed, found)):
        decimals = [column for column in found if column.type is ColumnType.DECIMAL] or found[:1]
        negatives = draft.counts(*(f"{draft.cell(column)} < 0" for column in decimals))
        return next((column for column, count in zip(decimals, negatives, strict=True) if count), decimals[0])
    for entry in (*words.entries("amounts"), *(words.entries("bank_amounts") if is_of_bank(draft) else ())):
        if named := [c for c in found if words.matches(entry, _core(c.name))]:
            return max(named, key=lambda column: columns.currency_in(column.name) is not None)
    return None


def _core(header: str) -> str:
    return words.without(columns.bare(header), "currency_names").removesuffix(" in")


def is_unnamed(column: Column) -> bool:
    return words.is_a(column.name, "unnamed")


def is_of_bank(draft: DatasetDraft) -> bool:
    dataset = draft.dataset
    has_headers = any(words.mentions(c.name, "bank_headers") or columns.is_balance(c) for c in dataset.columns)
    return has_headers or draft.name.is_about("bank", "card") or has_header(draft, "surely_bank_headers")


def has_header(draft: DatasetDraft, *kinds: str) -> bool:
    return any(words.mentions(column.name, *kinds) for column in draft.dataset.columns)
