"""Financial statements, worked out by ordinary queries of the books and laid out with their subtotals."""

from milliner.evidence.artifacts import Grid
from milliner.evidence.statements.ageing import ageing
from milliner.evidence.statements.balance_sheet import balance_sheet
from milliner.evidence.statements.cash_flow import cash_flow
from milliner.evidence.statements.lists import checks, transactions
from milliner.evidence.statements.profit_and_loss import profit_and_loss
from milliner.evidence.statements.queries import NoStatement, StatementQueries
from milliner.evidence.statements.request import StatementRequest
from milliner.semantic.engine import Engine
from milliner.semantic.results import Refusal

__all__ = ["StatementRequest", "statement"]

_BUILDERS = {
    "profit_and_loss": profit_and_loss,
    "balance_sheet": balance_sheet,
    "cash_flow": cash_flow,
    "aged_receivables": ageing,
    "aged_payables": ageing,
    "transactions": transactions,
    "checks": checks,
}


def statement(engine: Engine, request: StatementRequest) -> Grid | Refusal:
    try:
        return _BUILDERS[request.statement](StatementQueries.of(engine, request))
    except NoStatement as refused:
        return refused.refusal
