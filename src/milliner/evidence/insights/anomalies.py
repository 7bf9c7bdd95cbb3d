"""What is out of line in a period: a one-off, a step, a missing cost, a likely duplicate, a customer gone quiet."""

from collections.abc import Collection, Sequence
from datetime import date
from decimal import Decimal
from typing import get_args

from milliner.evidence import subjects
from milliner.evidence.artifacts import Citation, Grid, Line, Lineage, Measure
from milliner.evidence.claims.items import proviso
from milliner.evidence.formats import during, listed
from milliner.evidence.insights import history
from milliner.evidence.insights.anomaly import Anomaly, AnomalyKind
from milliner.evidence.insights.departures import departures, far_over_plan
from milliner.evidence.insights.duplicates import fields_of
from milliner.evidence.insights.quiet_parties import lapsed_suppliers, quiet_customers
from milliner.evidence.insights.repeats import likely_duplicates
from milliner.evidence.insights.screening import PERIODS_IN_A_YEAR, Screen
from milliner.evidence.insights.workpaper import NoInsight, Workpaper
from milliner.notes import basis
from milliner.semantic.calendars import Period
from milliner.semantic.catalog import Metric
from milliner.semantic.results import Heading

NAMES = {
    "one_off": "One-off",
    "step": "Change of level",
    "missing": "Regular amount missing",
    "duplicate": "Likely duplicate",
    "quiet": "Customer gone quiet",
}
MOST_TOLD, MOST_PERIODS = 8, 12
METHOD = (
    "An amount is unusual if it is a quarter or more from its own trend, far outside its ordinary variation, and not "
    "explained by its season, a billing cycle or its budget. Up to two years of history are used."
)


def screen_of(paper: Workpaper, metric: Metric, period: Period) -> Screen:
    """By week if the period is one, and otherwise at the finest of month, quarter and year that the data has."""
    latest = paper.latest(metric.name)
    if latest.grain is None:
        raise NoInsight(f"The data has one total for {latest.label}, and no history to set it against.")
    grain = (
        "week" if period.grain in ("week", "day") else latest.grain if latest.grain in PERIODS_IN_A_YEAR else "month"
    )
    last = paper.calendar.period_of(period.last, grain or "month")
    is_cut_short = last.end > (period.end if grain == "week" else latest.end)
    last = paper.calendar.shift(last, -1) if is_cut_short else last
    books = paper.books if paper.books and paper.books.role_of(metric.tables[0]) == "ledger" else None
    if last.end <= period.start:
        raise NoInsight(
            f"{period.label} is not complete, so it cannot be set against whole periods. Name an earlier one."
        )
    return Screen(paper, metric, last, books)


def anomalies(screen: Screen, period: Period, kinds: Collection[str] = ()) -> list[Anomaly]:
    """The largest first. Each whole period in `period` is examined, and a step or a lapse is told once."""
    ends = [each for each in screen.periods if each.end > period.start][-MOST_PERIODS:]
    wanted = set(kinds or get_args(AnomalyKind))
    found: dict[tuple[str, date], Anomaly] = {}
    for end in reversed(ends):
        known = screen.periods.index(end) + 1
        finders = (
            likely_duplicates(screen, end) if "duplicate" in wanted or "one_off" in wanted else (),
            departures(screen, known) if known > history.LEAST_HISTORY else _without_history(screen, known),
            lapsed_suppliers(screen, known) if "missing" in wanted else (),
            quiet_customers(screen, known) if "quiet" in wanted else (),
        )
        for anomaly in (anomaly for finder in finders for anomaly in finder):
            found.setdefault((anomaly.account or anomaly.subject, anomaly.period.start), anomaly)
    screen.paper.notes.append(basis("anomaly-method", METHOD))
    told = (anomaly for anomaly in found.values() if anomaly.kind in wanted)
    return sorted(told, key=lambda anomaly: -anomaly.size)[:MOST_TOLD]


def _without_history(screen: Screen, known: int) -> list[Anomaly]:
    return [*departures(screen, known), *far_over_plan(screen, screen.periods[known - 1])]


def tell_anomalies(screen: Screen, period: Period, table: Grid, found: Sequence[Anomaly]) -> None:
    """On a grid that was kept for them, which becomes their list."""
    paper = screen.paper
    sample = paper.require(metrics=(screen.metric.name,), period=period.dates)
    lines = tuple(
        Line(members=(a.subject, NAMES[a.kind], a.period.label), amounts=(round(Decimal(str(a.size)), 2),))
        for a in found
    )
    cited = (part.artifact for anomaly in found for part in anomaly.sentence if isinstance(part, Citation))
    paper.revise(
        table,
        dimensions=tuple(Heading(name=name, label=name.capitalize()) for name in ("subject", "finding", "from")),
        measures=(
            Measure(
                metric="size",
                label="Difference from usual",
                heading="Difference from usual",
                unit=sample.measures[0].unit,
            ),
        ),
        lines=lines,
        groups=len(lines),
        period=period,
        conditions=sample.conditions,
        qualifiers=sample.qualifiers,
        notes=sample.notes,
        lineage=Lineage(formula=METHOD, inputs=tuple(dict.fromkeys(cited)), origins=sample.lineage.origins),
    )
    for anomaly in found:
        paper.observe(table, anomaly.kind, *anomaly.sentence, subject=anomaly.account or anomaly.subject)


def tell_silence(screen: Screen, period: Period, table: Grid, kinds: Collection[str]) -> None:
    """What was looked for, so that silence is not taken for more than it is."""
    paper, where = screen.paper, f"{during(period)}{proviso(next(g for g in screen.paper.grids if g.id == table.id))}"
    has_history = len(screen.periods) > history.LEAST_HISTORY
    checks = {
        "one_off": "one-offs" * has_history,
        "step": "changes of level" * has_history,
        "missing": "regular amounts that are missing" * has_history,
        "duplicate": "likely duplicates" * bool(fields_of(screen)),
        "quiet": "customers gone quiet" * (has_history and _has_customers(screen)),
    }
    done = [words for kind, words in checks.items() if words and (not kinds or kind in kinds)]
    if not done:
        if has_history or set(kinds) == {"duplicate"}:
            raise NoInsight("The data has no single entries, with whom each was, to look for that in.")
        needed = f"{history.LEAST_HISTORY + 1} {screen.grain}s"
        raise NoInsight(f"The data has too little history to say what is unusual. That needs {needed}.")
    short = " There is too little history to look for more." * (not has_history and not kinds)
    paper.observe(
        table, "nothing-unusual", f"Nothing unusual stands out {where}. The data was checked for {listed(done)}.{short}"
    )


def _has_customers(screen: Screen) -> bool:
    if screen.books:
        return bool(screen.paper.ledger_field("party"))
    return bool(subjects.dimensions(screen.metric, ["customers"], screen.paper.engine))
