"""Regular suppliers whose bill has not come, and regular customers who have stopped buying."""

from collections.abc import Iterator
from statistics import median

from milliner.evidence import subjects
from milliner.evidence.formats import during, inline
from milliner.evidence.insights.anomaly import FLOORS, Anomaly, usual_amount
from milliner.evidence.insights.entries import EXPLAINS
from milliner.evidence.insights.history import Series
from milliner.evidence.insights.lapses import RUN, lapses
from milliner.evidence.insights.screening import Members, Screen, is_private
from milliner.evidence.insights.wording import has, short_label
from milliner.evidence.insights.workpaper import only


def lapsed_suppliers(screen: Screen, known: int) -> Iterator[Anomaly]:
    """A regular bill that has not come, where no other supplier has taken its place."""
    supplier, period = screen.paper.ledger_field("party"), screen.periods[known - 1]
    if not (screen.books and supplier):
        return
    accounts, by_party = _costs(screen, known), _costs(screen, known, supplier)
    bills = {members: series for members, series in by_party.items() if members[1]}
    for (name, party), lapse in lapses(bills, screen.year, screen.size * FLOORS["missing"]).items():
        whole, account = accounts[(name,)], str(name)
        is_short = whole[-1] and median(whole[-RUN - 1 : -1]) - whole[-1] >= lapse.usual * EXPLAINS[0]
        if lapse.periods == 1 and is_short and not is_private(screen.account(name)):
            usual = usual_amount(screen, [only(screen.splits[0], [name]), only(supplier, [party])], period, lapse.usual)
            nothing = f"{account} {has(account)} nothing from {party} {during(period)}, against a usual "
            remark = (f" {party} usually bills about ", usual, " and has not, so an accrual may be missing.")
            sentence = (nothing, usual, ". An accrual may be missing.")
            yield Anomaly("missing", account, period, lapse.usual, sentence, remark, account)


def _costs(screen: Screen, known: int, *also: str) -> dict[Members, Series]:
    """By account, and positive."""
    return {
        members: [screen.sign_of(account) * amount for amount in series[:known]]
        for members, series in screen.series(screen.splits[0], *also).items()
        if screen.is_cost(account := screen.account(members[0]))
    }


def quiet_customers(screen: Screen, known: int) -> Iterator[Anomaly]:
    paper, metric = screen.paper, screen.books.metrics.get("revenue") if screen.books else screen.metric.name
    if screen.books:
        is_of_interest = screen.metric.concept in ("revenue", "profit")
        customer = (paper.ledger_field("customer") or paper.ledger_field("party")) if is_of_interest else None
    else:
        customer = next(
            (heading.name for heading in subjects.dimensions(screen.metric, ["customers"], paper.engine)), None
        )
    if not (customer and metric):
        return
    everyone = screen.series(customer, filters=screen.largest(customer, metric), metric=metric)
    named = {members[0]: series[:known] for members, series in everyone.items() if members[0] is not None}
    for name, lapse in lapses(named, screen.year, screen.size * FLOORS["quiet"]).items():
        period, last = screen.periods[known - 1], screen.periods[known - 1 - lapse.periods]
        usual = usual_amount(screen, [only(customer, [name])], period, lapse.usual, metric)
        label = inline(paper.catalog.metrics[metric].label.removesuffix(" (ledger)"))
        sentence = (
            f"{name} has gone quiet, with no {label} since {short_label(last, screen.last)}, after about ",
            usual,
            f" a {screen.grain}.",
        )
        remark = (" That customer usually brings in about ", usual, f" a {screen.grain}.")
        yield Anomaly("quiet", str(name), screen.periods[known - lapse.periods], lapse.usual, sentence, remark)
