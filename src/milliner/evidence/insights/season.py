"""Whether a move from one period to the next is only the usual season."""

from decimal import Decimal

from milliner.evidence.artifacts import Grid
from milliner.evidence.formats import inline
from milliner.evidence.insights.workpaper import Workpaper, amount_in, cite

LEAST_MOVE = Decimal("0.04")
ALIKE = (Decimal("0.6"), Decimal("1.6"))
"""Between these multiples of this year's move, an earlier year's is the same."""
YEARS = 2


def tell_season(paper: Workpaper, move: Grid) -> None:
    """`move` has been kept, and compares a period with the one before. Every earlier year in the data must agree."""
    query, period, growth = move.lineage.query, move.period, amount_in(move, None, "growth")
    if not (query and period and query.compare == "prior_period" and period.grain in ("week", "month", "quarter")):
        return
    earlier: list[Grid] = []
    for _ in range(YEARS if growth and abs(growth) >= LEAST_MOVE and not period.to_date else 0):
        period = paper.calendar.year_before(period)
        grid = paper.query(
            **query.model_dump(exclude={"filters", "period"}, exclude_defaults=True), period=period.dates
        )
        if (
            grid is None
            or amount_in(grid, None, "growth") is None
            or any(note.code == "partial-period" for note in grid.notes)
        ):
            break
        earlier.append(grid)
    shares = [(amount_in(grid, None, "growth") or 0) / (growth or 1) for grid in earlier]
    if growth and shares and all(ALIKE[0] <= share <= ALIKE[1] for share in shares):
        last = paper.keep(earlier[0].model_copy(update={"notes": ()}))
        verdict = "is the usual season" if len(earlier) > 1 else "looks like the usual season"
        said = f"This {verdict}: {inline(move.measures[0].label)} also {'rose' if growth > 0 else 'fell'} "
        when = f" from {last.baseline} to {last.period.label if last.period else ''}"
        paper.observe(
            move,
            "season",
            said,
            cite(last, None, "growth", size=True),
            when,
            ", and much the same the year before" * (len(earlier) > 1),
            ".",
        )
