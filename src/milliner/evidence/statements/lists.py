"""The entries behind a figure, and the checks on the books."""

from milliner.books.model import LEDGER
from milliner.evidence.artifacts import Grid, Line, Lineage, Measure
from milliner.evidence.statement_rows import Statement, StatementRow
from milliner.evidence.statements.layout import AMOUNT
from milliner.evidence.statements.queries import StatementQueries, amount
from milliner.semantic.catalog import Unit
from milliner.semantic.query import Order
from milliner.semantic.results import Heading, Origin

PASSED, FAILED = "Passed", "Failed"
_SHOWN = ("date", "account", "entity", "department", "type", "document", "party", "memo")
_MOST_ENTRIES = 500


def transactions(queries: StatementQueries) -> Grid:
    """In order of date. If there are too many to show, they are the largest."""
    fields = [field for name in _SHOWN if (field := queries.field(LEDGER, name))]
    own, period = str(queries.field(LEDGER, AMOUNT)), queries.request.period
    order = (Order(by=f"abs({own})"),)
    result = queries.run(dimensions=(*fields, own), period=period, order=order, limit=_MOST_ENTRIES)
    whole = queries.run(metrics=(queries.books.metrics[AMOUNT],), period=period)
    rows = sorted(result.rows, key=lambda row: str(row.members[0]))
    lines = tuple(Line(members=row.members[:-1], amounts=(amount(row.members[-1]),)) for row in rows)
    title = "Entries" + (f" in {result.period.label}" if result.period else "")
    return Grid(
        dimensions=result.dimensions[:-1],
        measures=(Measure(metric=AMOUNT, label="Amount", heading="Amount", unit=whole.metrics[0].unit),),
        lines=lines,
        total=Line(amounts=whole.total.values) if whole.total else None,
        groups=result.groups,
        period=result.period,
        conditions=result.conditions,
        qualifiers=result.qualifiers,
        statement=Statement(kind="transactions", title=title, rows=(StatementRow(),) * len(lines)),
        lineage=queries.lineage,
        notes=queries.notes,
    )


def checks(queries: StatementQueries) -> Grid:
    found = sorted(queries.books.checks, key=lambda check: check.passed)
    lines = tuple(
        Line(members=(one.title, PASSED if one.passed else FAILED, one.detail), amounts=(one.difference,))
        for one in found
    )
    entities = [queries.engine.catalog.entities[table] for table in queries.books.tables.values()]
    return Grid(
        dimensions=tuple(Heading(name=name, label=name.capitalize()) for name in ("check", "result", "detail")),
        measures=(Measure(metric="difference", label="Difference", heading="Difference", unit=Unit(kind="money")),),
        lines=lines,
        groups=len(lines),
        statement=Statement(
            kind="checks", title="Checks on the books", rows=tuple(StatementRow(key=one.code) for one in found)
        ),
        lineage=Lineage(
            origins=tuple(Origin(table=e.name, origin=e.origin, fingerprint=e.fingerprint) for e in entities)
        ),
    )
