"""Writes the SQL that gathers slices of several tables into one list of net debits by account and date."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal

from milliner.books.activity import uncovered
from milliner.books.extracts import AMOUNT, CURRENCY, DATE, ENTITY, KEY
from milliner.books.model import Account
from milliner.books.months import extent, month_ends
from milliner.books.readers.postings import RUNNING_BALANCE
from milliner.books.slices import Holder, SignedExtract, Slice
from milliner.books.sql import BooksSql, Constant
from milliner.sources.statements import union
from milliner.sources.tables import Column, ColumnType

NUMBER, NET = "account_number", "signed"
"""The second is the net debit. If it were called net, it would answer to "net sales"."""
AccountNumbers = Mapping[Account, int]
"""Each account's place in the chart, or that of the account which stands for it."""
DatedNet = tuple[date, Holder, Decimal]


@dataclass(frozen=True)
class ViewPart:
    columns: Mapping[str, str]
    """SQL for each."""
    source: str
    details: Mapping[str, Column] = field(default_factory=dict)
    """What is known of the columns that other parts may lack."""
    where: Sequence[str] = ()


def united(sql: BooksSql, parts: Sequence[ViewPart]) -> tuple[str, dict[str, Column]]:
    """One SELECT of them all, and its details. A detail that has two types becomes text."""
    details: dict[str, Column] = {}
    for name, column in (pair for part in parts for pair in part.details.items()):
        is_mixed = name in details and details[name].type != column.type
        details[name] = (
            details[name].model_copy(update={"type": ColumnType.TEXT}) if is_mixed else details.get(name, column)
        )

    def value(part: ViewPart, name: str) -> str:
        if name not in part.columns:
            return sql.null(details[name].type)
        is_retyped = name in part.details and part.details[name].type != details[name].type
        return sql.as_text(part.columns[name]) if is_retyped else part.columns[name]

    names = dict.fromkeys(name for part in parts for name in part.columns)
    return union(
        sql.query({name: value(part, name) for name in names}, part.source, part.where) for part in parts
    ), details


def parts_of(slices: Iterable[Slice], numbers: AccountNumbers, kept: Sequence[str] | None = None) -> Iterator[ViewPart]:
    """`kept` names the only details wanted."""
    groups: dict[tuple[SignedExtract, frozenset[str]], list[Slice]] = defaultdict(list)
    nets: list[DatedNet] = []
    for one in slices:
        if one.less:
            nets += [(one.dates.last, holder, net) for holder, net in one.nets().items()]
        else:
            groups[one.source, one.keys].append(one)
    for (source, keys), alike in _joined_halves(groups).items():
        details = {
            n: c for n, c in source.extract.details.items() if n != RUNNING_BALANCE and (kept is None or n in kept)
        }
        write = _postings if source.extract.shape == "postings" else _totals
        yield write(source, _keys(source, keys, numbers), alike, details)
    if nets:
        yield written_out(next(iter(groups))[0].extract.sql, nets, numbers)


def written_out(sql: BooksSql, nets: Sequence[DatedNet], numbers: AccountNumbers) -> ViewPart:
    """Figures that no table holds as such: what is left of a total, or a year's profit moved to reserves."""
    names = [name for name in (ENTITY, CURRENCY) if any(getattr(holder, name) for _, holder, _ in nets)]
    rows: list[list[Constant]] = [
        [day, numbers[holder.account], net, *(getattr(holder, name) for name in names)] for day, holder, net in nets
    ]
    columns = {name: sql.of("w", name) for name in (DATE, NUMBER, NET, *names)}
    return ViewPart(
        columns, sql.inline("w", list(columns), rows), {name: Column(name=name, type=ColumnType.TEXT) for name in names}
    )


def placeholders(slices: Iterable[Slice]) -> list[DatedNet]:
    """A nought in each month that a longer total covers, so that those months count as having figures."""
    return [
        (day, next(iter(nets)), Decimal())
        for one in slices
        if len(month_ends(one.dates)) > 1 and (nets := one.nets())
        for day in month_ends(one.dates)[:-1]
    ]


def _joined_halves(
    groups: Mapping[tuple[SignedExtract, frozenset[str]], list[Slice]],
) -> dict[tuple[SignedExtract, frozenset[str]], list[Slice]]:
    """Sets of accounts that are taken for the same dates are read in one pass."""
    joined: dict[object, tuple[SignedExtract, frozenset[str], list[Slice]]] = {}
    for (source, keys), slices in groups.items():
        same = source, frozenset((one.entity, one.dates, one.weights) for one in slices)
        joined[same] = source, keys | joined[same][1] if same in joined else keys, slices
    return {(source, keys): slices for source, keys, slices in joined.values()}


def _keys(source: SignedExtract, keys: frozenset[str], numbers: AccountNumbers) -> str:
    sql = source.extract.sql
    rows = ((key, numbers[source.accounts[key]], source.factors[key]) for key in sorted(keys))
    return f"{source.extract.source} JOIN {sql.inline('k', (KEY, NUMBER, 'factor'), rows)} {sql.on('r', 'k', KEY)}"


def _postings(source: SignedExtract, joined: str, slices: Sequence[Slice], details: Mapping[str, Column]) -> ViewPart:
    sql, periods = source.extract.sql, source.extract.periods.values()
    whole = extent(periods)
    where = [f"{sql.of('r', DATE)} IS NOT NULL"]
    for entity in source.entities:
        for gap in uncovered(whole, [one.dates for one in slices if one.entity == entity]):
            own = f" AND {_is_entity(sql, entity)}" if ENTITY in source.extract.details else ""
            where.append(f"NOT ({sql.between(sql.of('r', DATE), gap.first, gap.last)}{own})")
    net = f"COALESCE({sql.of('r', AMOUNT)}, 0) * {sql.of('k', 'factor')}"
    columns = {DATE: sql.of("r", DATE), NUMBER: sql.of("k", NUMBER), NET: net}
    return ViewPart(columns | {name: sql.of("r", name) for name in details}, joined, details, where)


def _totals(source: SignedExtract, joined: str, slices: Sequence[Slice], details: Mapping[str, Column]) -> ViewPart:
    """Each row is added to its own period and, where periods run on, taken from the next."""
    sql = source.extract.sql
    rows = [(day, one.entity or "", one.dates.last, weight) for one in slices for day, weight in one.weights]
    on = f"{sql.of('r', DATE)} = {sql.of('p', 'held')}"
    on += (
        f" AND COALESCE({sql.of('r', ENTITY)}, '') = {sql.of('p', ENTITY)}" if ENTITY in source.extract.details else ""
    )
    joined += f" JOIN {sql.inline('p', ('held', ENTITY, DATE, 'weight'), rows)} ON {on}"
    columns = {DATE: sql.of("p", DATE), NUMBER: sql.of("k", NUMBER)} | {name: sql.of("r", name) for name in details}
    net = f"SUM({sql.of('r', AMOUNT)} * {sql.of('k', 'factor')} * {sql.of('p', 'weight')})"
    totals = sql.query(columns | {NET: net}, joined, [f"{sql.of('r', AMOUNT)} IS NOT NULL"], len(columns))
    return ViewPart({name: sql.of("t", name) for name in (DATE, NUMBER, NET, *details)}, f"({totals}) AS t", details)


def _is_entity(sql: BooksSql, entity: str | None) -> str:
    return f"COALESCE({sql.of('r', ENTITY)}, '') = {sql.literal(entity or '')}"
