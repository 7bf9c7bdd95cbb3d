"""Words a likely duplicate, once the rows themselves bear it out."""

from collections.abc import Iterator

from milliner.evidence.artifacts import Citation
from milliner.evidence.insights.anomaly import FLOORS, Anomaly
from milliner.evidence.insights.duplicates import Entry, duplicates, fields_of
from milliner.evidence.insights.screening import Screen, is_private
from milliner.evidence.insights.wording import day_of, quoted
from milliner.evidence.insights.workpaper import amount_in, cite, only
from milliner.semantic.calendars import Period


def likely_duplicates(screen: Screen, period: Period) -> Iterator[Anomaly]:
    for first, second in duplicates(screen, period, screen.size * FLOORS["duplicate"]):
        account = screen.account(second.account)
        if not is_private(account) and (cited := _both_entries(screen, first, second)):
            name = account.name if account else screen.metric.label
            days = day_of(first.day) if first.day == second.day else f"{day_of(first.day)} and {day_of(second.day)}"
            whose = f" with {second.party}" * bool(second.party) + f" for {quoted(second.memo)}" * bool(second.memo)
            twice = (cited, f"{whose} was booked twice, on {days}.")
            sentence, remark = (f"{name} may hold a duplicate: ", *twice), (" It may hold a duplicate: ", *twice)
            subject = name if account else str(second.party)
            yield Anomaly(
                "duplicate",
                subject,
                period,
                float(abs(second.amount)),
                sentence,
                remark,
                account.name if account else None,
            )


def _both_entries(screen: Screen, first: Entry, second: Entry) -> Citation | None:
    """The amount, if the rows themselves bear it out."""
    fields, table = fields_of(screen), screen.metric.tables[0]
    cells = {"account": second.account, "party": second.party}
    narrowing = [only(fields[name], None if cell is None else [cell]) for name, cell in cells.items() if name in fields]
    metric = screen.paper.catalog.metrics[screen.shown_metric()]
    column = metric.formula.removeprefix("sum(").removesuffix(")")
    if column not in screen.paper.catalog.fields:
        return None
    grid = screen.paper.query(
        *narrowing,
        metrics=(f"max({column})", f"min({column})", f"count({table})"),
        dimensions=tuple(field for name, field in fields.items() if name in ("date", "document", "memo")),
        period=f"{first.day}..{second.day}",
    )
    size = abs(second.amount)
    rows = (
        [row for row in range(len(grid.lines)) if all(abs(amount_in(grid, row, n) or 0) == size for n in (0, 1))]
        if grid
        else []
    )
    is_borne_out = grid and sum(amount_in(grid, row, 2) or 0 for row in rows) >= 2
    return cite(screen.paper.keep(grid), rows[-1], size=True) if grid and is_borne_out else None
