"""Turns the lines of a ledger into correctly signed metrics."""

from milliner.semantic.catalog import Ledger, Metric
from milliner.semantic.inference.draft import CatalogDraft
from milliner.semantic.inference.metric_groups import MetricGroup, Precedence, UnnamedMetric
from milliner.semantic.query import Filter

_MOST_LISTED = 6


def post_ledger(book: MetricGroup, draft: CatalogDraft) -> None:
    if (ledger := draft.ledgers.get(book.table)) is None:
        return
    for name, concept in draft.vocabulary.concepts.items():
        if concept.lines and ledger.lines.keys() >= set(concept.lines[:2]):
            lines = [line for line in concept.lines if line in ledger.lines]
            # With no signs to net, a profit is left to the recipes.
            if len(lines) == 1 or ledger.positive != "both":
                _post(name, lines, ledger, book, draft)


def _post(concept: str, lines: list[str], ledger: Ledger, book: MetricGroup, draft: CatalogDraft) -> None:
    known, dated = draft.vocabulary.ledger[lines[0]], draft.entities[book.table].time is not None
    aggregate = "closing" if ledger.holds == "balances" and dated else "sum"
    amount = draft.fields[str(ledger.amount or ledger.debit)]
    formula = _signed(ledger, known.normal, aggregate)
    formula = f"({formula}) * {amount.scale}" if amount.scale != 1 else formula
    members = Filter(field=str(ledger.line), values=tuple(draft.vocabulary.ledger[line].label for line in lines))
    metric = book.metric(concept, formula, draft, amount.unit.currency)
    assumption = f"{metric.label} is taken as {_in_words(ledger, lines, known.normal, draft)}"
    if aggregate == "closing":
        assumption += ", as it stood at the last date of the period"
    metric = metric.model_copy(update={"filters": (*book.filters, members), "assumption": f"{assumption}."})
    if known.statement == "balance" and aggregate == "sum" and dated:
        _post_running_balance(metric, book)
    else:
        book.add(UnnamedMetric(metric, Precedence.POSTED))


def _post_running_balance(balance: Metric, book: MetricGroup) -> None:
    update = {"name": f"{balance.name}_movement", "label": f"{balance.label} movement", "concept": None}
    movement = UnnamedMetric(balance.model_copy(update=update | {"assumption": None}), Precedence.OTHER)
    assumption = f"{str(balance.assumption).removesuffix('.')}, from the first posting on."
    running = balance.model_copy(update={"formula": "cumulative({movement})", "filters": (), "assumption": assumption})
    book.add(movement)
    book.add(UnnamedMetric(running, Precedence.POSTED, {"movement": movement}))


def _signed(ledger: Ledger, normal: str, aggregate: str) -> str:
    if ledger.amount:
        return f"{'' if ledger.positive in (normal, 'both') else '-'}{aggregate}({ledger.amount})"
    more, less = (ledger.debit, ledger.credit) if normal == "debit" else (ledger.credit, ledger.debit)
    return f"{aggregate}({more}) - {aggregate}({less})"


def _in_words(ledger: Ledger, lines: list[str], normal: str, draft: CatalogDraft) -> str:
    net = "credits less debits" if normal == "credit" else "debits less credits"
    accounts = [account for line in lines for account in ledger.lines[line]]
    labels = ", ".join(draft.vocabulary.ledger[line].label.lower() for line in lines)
    where = f"the accounts mapped to {labels}"
    if len(lines) == 1 and len(accounts) <= _MOST_LISTED:
        where = f"account{'s' * (len(accounts) > 1)} {', '.join(accounts)}"
    return f"{'the amount' if ledger.positive == 'both' else net} on {where}"
