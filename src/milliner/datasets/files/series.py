"""Files whose rows have no date of their own take it from their names, as periods, snapshots or the year so far."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, timedelta
from itertools import pairwise
from typing import Literal

from milliner.datasets import columns, words
from milliner.datasets.decision_kinds import options_of
from milliner.datasets.files.changes import have_drifted
from milliner.datasets.files.comparison import Comparer, overlap
from milliner.datasets.files.names import FileName
from milliner.datasets.files.parts import PartDraft
from milliner.datasets.files.periods import NUMBERED_PERIOD
from milliner.decisions import Doubt
from milliner.sources.tables import Table

Figures = Literal["period", "cumulative", "snapshot"]

_FLOW_TOPICS = (
    "sales",
    "orders",
    "invoices",
    "payments",
    "purchases",
    "returns",
    "payroll",
    "hours",
    "profit and loss",
)
_LEVEL_TOPICS = ("stock", "balances", "balance sheet", "trial balance", "receivable", "payable")
_LIST_TOPICS = ("customers", "suppliers", "products", "accounts")
_LATE_ROWS = timedelta(days=45)
_DAYS_IN_WEEK = 7
_FEWEST_TO_GROW = 3
_STEADY_GROWTH = 0.6


def is_list(name: FileName, shape: Table) -> bool:
    """It describes customers, products or the like, so a later file brings it up to date."""
    if name.is_about("staff", "open items", *_LEVEL_TOPICS, *_FLOW_TOPICS):
        return False
    has_figures = any(words.mentions(column.name, "flows", "levels", "quantities") for column in columns.amounts(shape))
    return name.is_about(*_LIST_TOPICS) and not has_figures and not any(map(columns.is_balance, shape.columns))


def is_open_items(name: FileName, shape: Table) -> bool:
    """A list of invoices may show what is open of each. One that shows nothing else lists only the open ones."""
    is_open = [words.mentions(column.name, "open_amounts") for column in columns.measures(shape)]
    has_open_amount = any(words.mentions(column.name, "open_amounts") for column in shape.columns)
    is_of_flows = name.is_about(*_FLOW_TOPICS, "ledger") and not (is_open and all(is_open))
    return name.is_about("open items") or (has_open_amount and not is_of_flows)


def drop_earlier_states(parts: Sequence[PartDraft], comparer: Comparer, decided: str | None) -> None:
    """Stock, or the year so far, in files whose names put them in order but give no date. The last counts."""
    if comparer.day or not parts:
        return
    name, shape = parts[0].name, comparer.shape
    is_level = _states_totals_so_far(shape) or _holds_levels(name, shape, parts[0].origin)
    if decided:
        is_level = decided == "snapshot"
    runs = list(_numbered_runs(parts)) if is_level or _is_year_to_date(parts) else []
    if is_level and not shape.total_flag and not name.is_about("trial balance"):
        runs += _yearless_runs(parts)
    for run in runs:
        number, last = max(run, key=lambda each: each[0])
        for part in (part for own, part in run if own < number and not part.decided):
            part.drop(None, f"an earlier state of {last.origin}")


def _numbered_runs(parts: Sequence[PartDraft]) -> Iterable[list[tuple[int, PartDraft]]]:
    runs = defaultdict(list)
    for part in parts:
        if found := NUMBERED_PERIOD.search(part.label):
            runs[NUMBERED_PERIOD.sub("", part.label), part.period].append((int(found[1]), part))
    return runs.values()


def _yearless_runs(parts: Sequence[PartDraft]) -> list[list[tuple[int, PartDraft]]]:
    """The run of months starts after its longest gap, so January follows November and December."""
    months = {part: part.period.last.month for part in parts if part.period and not part.period.has_year}
    seen = sorted(set(months.values()))
    start = max(seen, key=lambda month: (month - seen[seen.index(month) - 1]) % 12, default=1)
    return [[((month - start) % 12, part) for part, month in months.items()]] if months else []


def _is_year_to_date(parts: Sequence[PartDraft]) -> bool:
    return all(part.name.is_year_to_date for part in parts)


def _states_totals_so_far(shape: Table) -> bool:
    """Under a header such as "YTD revenue", the figures stay as they were stated, and are read as balances."""
    stated = [words.mentions(column.name, "year_to_date") for column in columns.amounts(shape)]
    return bool(stated) and all(stated) and not shape.total_flag


def is_dated_by_name(parts: Sequence[PartDraft], comparer: Comparer, decided: str | None) -> bool:
    periods = [part.period for part in parts if part.period]
    name, shape = parts[0].name, comparer.shape
    if len({period.last for period in periods}) < 2 or is_list(name, shape):
        return False
    if comparer.day is not None and (columns.is_as_at(comparer.day) or name.is_plan or shape.total_flag):
        return False
    if len(periods) < len(parts):
        return comparer.day is None and len(periods) > 1
    if decided == "snapshot":
        return True
    if is_open_items(name, shape):
        return name.is_about("open items", "receivable", "payable") or any(map(overlap, parts, parts[1:]))
    if comparer.day is not None:
        is_relisted = _is_of_debts(name, shape) and _go_back(parts)
        is_stamped = all(part.name.is_year_to_date and part.first == part.last for part in parts)
        is_stamped = is_stamped and len({part.last for part in parts}) == len({period.last for period in periods})
        return is_relisted or is_stamped or _dates_are_beside_the_point(parts)
    if periods[0].grain == "day" and name.is_plan:
        return False
    is_of_documents = columns.names_document_of(shape) or name.is_about(*_FLOW_TOPICS)
    return name.is_about(*_LEVEL_TOPICS, "staff") or not (is_of_documents and _repeat_documents(parts, comparer))


def _is_of_debts(name: FileName, shape: Table) -> bool:
    """Its amounts are owed. Where each month's file goes back over the same dates, it lists what was open then."""
    are_owed = [
        words.mentions(column.name, "unpaid_amounts") or words.is_a(column.name, "balances")
        for column in columns.measures(shape)
    ]
    is_named = name.is_about("receivable", "payable") and not name.is_about(*_FLOW_TOPICS, "ledger")
    has_flows = any(words.mentions(words.without(c.name, "vague_amounts"), "flows") for c in columns.measures(shape))
    return (is_named and (not has_flows or any(are_owed))) or bool(are_owed and all(are_owed))


def _go_back(parts: Sequence[PartDraft]) -> bool:
    """Whether a file reaches further into the period before its own than an overlap at the edge would."""
    pairs = (pair for pair in pairwise(sorted(parts, key=lambda part: part.age)) if overlap(*pair))
    return any(a.period and b.first and (a.period.last - b.first).days >= _DAYS_IN_WEEK for a, b in pairs)


def doubt_lapsed_debts(parts: Sequence[PartDraft], comparer: Comparer) -> Iterator[Doubt]:
    """A later list repeats some unpaid invoices and lacks others. Those may be paid, or only outside its dates."""
    shape, ordered = comparer.shape, sorted(parts, key=lambda part: part.age)
    owed = [column.name for column in columns.measures(shape) if words.mentions(column.name, "unpaid_amounts")]
    for older, newer in pairwise(ordered) if owed and comparer.day else ():
        if not (0 < older.used < older.table.rows and _go_back((older, newer)) and owed[0] in older.cells):
            continue
        if comparer.sql.select(
            f"SELECT 1 FROM {older.source} WHERE {older.kept} AND {older.cells[owed[0]]} <> 0 LIMIT 1"
        ):
            question = f'{newer.origin} lacks some rows that have a "{owed[0]}" in {older.origin}. What does each hold?'
            options, folder = options_of("figures", "snapshot", "period"), older.table.folder
            yield Doubt(
                kind="figures",
                subject=shape.name,
                question=question,
                options=options,
                folder=folder,
                columns=tuple(owed),
            )
            return


def _dates_are_beside_the_point(parts: Sequence[PartDraft]) -> bool:
    """As the date on which a contract was signed is, in the file of each month's charges."""
    return all(
        part.period
        and part.period.grain != "day"
        and part.period.has_year
        and part.last
        and part.last < part.period.first - _LATE_ROWS
        for part in parts
    ) and all(map(overlap, parts, parts[1:]))


def _repeat_documents(parts: Sequence[PartDraft], comparer: Comparer) -> bool:
    """The same invoice in two months' files is one invoice. The same salary in both is two payments."""
    ordered = sorted(parts, key=lambda part: part.age)
    pairs = [(a, b) for a, b in pairwise(ordered) if a.period != b.period and comparer.key_of(a, b)]
    comparisons = (comparer.compare(a, b, (None, None)) for a, b in pairs)
    return any(len(rows.same) > len(rows.revised) for rows in comparisons)


def figures_of(parts: Sequence[PartDraft], comparer: Comparer, decided: str | None) -> Figures | Doubt:
    name, shape = parts[0].name, comparer.shape
    for figures in ("period", "cumulative", "snapshot"):
        if decided == figures:
            return figures
    if _states_totals_so_far(shape):
        return "snapshot"
    if _is_year_to_date(parts) or _share_their_start(parts):
        return "cumulative"
    if _holds_levels(name, shape, parts[0].origin):
        return "snapshot"
    is_daily = any(part.period and part.period.grain == "day" for part in parts)
    is_re_exported = is_daily and not _are_regular_flows(parts) and _repeat_members(parts, comparer)
    is_re_exported = is_re_exported or _may_run_on(parts)
    if _grows_steadily(parts) or is_re_exported or _repeat_documents(parts, comparer) or _drift(parts, comparer):
        shown = f"{parts[0].origin}, {parts[1].origin}{' and the rest' if parts[2:] else ''}"
        question = f"The rows of {shown} have no dates, and adding the files may count them again. What does each hold?"
        return Doubt(
            kind="figures",
            subject=shape.name,
            question=question,
            options=options_of("figures"),
            folder=parts[0].table.folder,
        )
    return "period"


def _share_their_start(parts: Sequence[PartDraft]) -> bool:
    """As "Jan", "Jan-Feb" and "Jan-Mar" do."""
    periods = [part.period for part in parts if part.period]
    return len({period.first for period in periods}) == 1 and len({period.grain for period in periods}) == 1


def _holds_levels(name: FileName, shape: Table, origin: str) -> bool:
    measures = [column for column in columns.measures(shape) if not words.mentions(column.name, "rates")]
    if is_open_items(name, shape) or (columns.row_date(shape) and _is_of_debts(name, shape)):
        return True
    if measures and all(words.mentions(c.name, "levels") for c in measures):
        return True
    if name.is_about(*_FLOW_TOPICS) or words.mentions(origin, "movements"):
        return False
    if any(words.mentions(column.name, "book_values") for column in measures):
        return True
    has_flows = any(words.mentions(column.name, "flows") for column in measures)
    return name.is_about(*_LEVEL_TOPICS) or (name.is_about("staff") and not has_flows)


def _grows_steadily(parts: Sequence[PartDraft]) -> bool:
    """Totals such as 100, 210 and 290 look like the year so far."""
    totals = [total for _, total in sorted(_totals(parts).items())]
    if len(totals) < _FEWEST_TO_GROW or totals[0] <= 0 or totals != sorted(set(totals)):
        return False
    steps = [later - earlier for earlier, later in pairwise(totals)]
    return min(steps) >= _STEADY_GROWTH * totals[0] / 2 and totals[-1] >= _STEADY_GROWTH * len(totals) * totals[0]


def _may_run_on(parts: Sequence[PartDraft]) -> bool:
    """As "rolling 12m", "thru August" and "Feb-Apr" beside "Jan-Mar" may, each over some of the last one's dates."""
    periods = sorted({part.period for part in parts if part.period}, key=lambda period: period.last)
    are_staggered = any(a.first < b.first <= a.last < b.last for a, b in pairwise(periods))
    are_ranges = all(period.grain == "day" and period.first < period.last for period in periods)
    return are_staggered or (not are_ranges and all(words.mentions(part.origin, "running") for part in parts))


def _drift(parts: Sequence[PartDraft], comparer: Comparer) -> bool:
    """Nothing names its figures as a period's, and each member's moves only a little, as a loan's principal does."""
    measures = columns.amounts(comparer.shape)
    is_flow = any(words.mentions(column.name, "flows", "period_figures") for column in measures)
    if is_flow or not measures or parts[0].name.is_about(*_FLOW_TOPICS) or parts[0].name.is_plan:
        return False
    older, newer = sorted(parts, key=lambda part: part.age)[-2:]
    return have_drifted(comparer.changes(older, newer), measures[:1])


def _are_regular_flows(parts: Sequence[PartDraft]) -> bool:
    """As each week's wages are. An export is dated by the day on which it was taken."""
    days = sorted({part.period.last for part in parts if part.period})
    gaps = [(later - earlier).days for earlier, later in pairwise(days)]
    is_regular = min(gaps) >= _DAYS_IN_WEEK and max(gaps) - min(gaps) < _DAYS_IN_WEEK / 2
    is_exported = words.mentions(parts[0].origin, "exports")
    return is_regular and not is_exported and parts[0].name.is_about(*(_FLOW_TOPICS if gaps[1:] else ("payroll",)))


def _repeat_members(parts: Sequence[PartDraft], comparer: Comparer) -> bool:
    """Two exports a few days apart with the same figures for the same members are hardly two days' figures."""
    older, newer = sorted(parts, key=lambda part: part.age)[-2:]
    rows = comparer.compare(older, newer, (None, None))
    return rows.share > _STEADY_GROWTH and (bool(rows.same) or words.mentions(newer.origin, "filler"))


def _totals(parts: Sequence[PartDraft]) -> dict[date, float]:
    totals: dict[date, float] = defaultdict(float)
    for part in parts:
        if part.period and part.used:
            totals[part.period.last] += part.total
    return totals


def earlier_reports(parts: Sequence[PartDraft]) -> Iterator[tuple[PartDraft, PartDraft | None]]:
    """Each year-to-date part, with the one before it in the same year. A total that falls starts a new year."""
    for label in dict.fromkeys(part.label for part in parts):
        previous = None
        for part in sorted((p for p in parts if p.label == label and p.used), key=lambda part: part.age):
            yield part, previous if previous and _is_same_year(previous, part) else None
            previous = part


def _is_same_year(earlier: PartDraft, later: PartDraft) -> bool:
    assert earlier.period is not None
    assert later.period is not None
    if (later.period.last - earlier.period.last).days >= 365:
        return False
    crosses_new_year = earlier.period.last.year < later.period.last.year
    return abs(later.total) >= abs(earlier.total) * (1 if crosses_new_year else _STEADY_GROWTH)
