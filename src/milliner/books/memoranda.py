"""Lines of a printed statement that are not accounts, such as a headcount, as a table of metric and value."""

from milliner.books.extracts import AMOUNT, DATE, KEY, Extract
from milliner.books.model import MEMORANDA, BooksView
from milliner.books.views import view_of
from milliner.sources.tables import Column, ColumnType


def memoranda_view(extract: Extract) -> BooksView:
    sql, dated = extract.sql, extract.export.date
    labels = sql.inline("k", (KEY, "metric"), extract.memoranda.items())
    described = ({DATE: dated} if dated else {}) | dict(extract.details)
    columns = {name: sql.of("r", name) for name in described}
    columns |= {"metric": sql.of("k", "metric"), "value": sql.of("r", AMOUNT)}
    described["metric"] = Column(name="metric", type=ColumnType.TEXT)
    described["value"] = Column(name="value", type=ColumnType.DECIMAL)
    select = sql.query(columns, f"({extract.memorandum_rows}) AS r JOIN {labels} {sql.on('r', 'k', KEY)}")
    return view_of(MEMORANDA, [extract.export], select, described, grain=dated.grain if dated else None)
