"""Which of a catalog's metrics and dimensions the names in a report or an analysis stand for."""

import re
from collections.abc import Iterable, Sequence
from datetime import date

from milliner.books.model import Books
from milliner.evidence.bridges.candidates import candidates
from milliner.semantic.calendars import DAY
from milliner.semantic.catalog import Catalog, Field, Metric
from milliner.semantic.engine import Engine
from milliner.semantic.formulas import names_in, parse_formula
from milliner.semantic.latest import last_total
from milliner.semantic.query import Filter, Query
from milliner.semantic.results import Heading

FEW_MEMBERS = 25
USUAL_LEADS = ("revenue", "net_revenue", "spend", "receipts", "payments", "cost", "payroll", "operating_expenses")
THINGS = ("customers", "products", "suppliers")


def is_dated(metric: Metric, catalog: Catalog) -> bool:
    return not (metric.scenario or metric.unavailable) and all(catalog.entities[table].time for table in metric.tables)


def first_day(metric: Metric, catalog: Catalog) -> date:
    """From when all of its tables have rows."""
    dates = (catalog.fields[catalog.entities[table].time or ""] for table in metric.tables)
    return max((field.first for field in dates if field.first), default=date.min)


def first_monthly_day(metric: Metric, catalog: Catalog) -> date:
    """From when it can be split by month."""
    total = last_total(catalog, metric.tables)
    return total.last + DAY if total else first_day(metric, catalog)


def named(name: str, catalog: Catalog) -> list[Metric]:
    """The dated metrics that measure a concept, or else the one of that name, or the count of that table."""
    measuring = [metric for metric in catalog.metrics.values() if metric.concept == name]
    counting = [
        metric for metric in catalog.metrics.values() if metric.formula == f"count({name})" and not metric.filters
    ]
    found = [m for m in (*measuring, catalog.metrics.get(name), *counting) if m and is_dated(m, catalog)]
    # A list of customers is dated by when each was added, so its count for a month is of new ones only.
    return [metric for metric in found if not (name in THINGS and metric.formula.startswith("count("))]


def lead_metric(preferred: Sequence[str], catalog: Catalog) -> Metric | None:
    """Failing those, a sum of money, then any sum, then a count: of the largest table."""

    def worth(metric: Metric) -> tuple[bool, bool, int]:
        rows = max(catalog.entities[table].rows for table in metric.tables)
        return metric.formula.startswith("sum("), metric.unit.kind == "money", rows

    dated = [metric for metric in catalog.metrics.values() if metric.tables and is_dated(metric, catalog)]
    found = (metric for name in preferred for metric in named(name, catalog))
    return next(found, None) or max(dated, key=worth, default=None)


def profit_books(engine: Engine, filters: tuple[Filter, ...]) -> Books | None:
    """The books, if they have a profit and loss account that the filters can narrow."""
    books = engine.catalog.books
    if books is None or "profit" not in books.metrics:
        return None
    return None if filters and engine.check(Query(metrics=(books.metrics["profit"],), filters=filters)) else books


def without_payroll(books: Books, table: str) -> list[Filter]:
    """A report goes to people who may not see what each person is paid."""
    private = tuple(account.name for account in books.accounts if "payroll" in account.tags)
    return [Filter(field=f"{table}.account", op="is_not", values=private)] if private else []


def parts_of(metric: Metric, catalog: Catalog) -> list[Metric]:
    """The metrics that it is worked out from, nearest first."""
    parts = [catalog.metrics[name] for name in names_in(parse_formula(metric.formula)) if name in catalog.metrics]
    return [*parts, *(inner for part in parts for inner in parts_of(part, catalog))]


def plan_for(metric: Metric, catalog: Catalog) -> str | None:
    """A budget is what a board holds management to, so it comes before a forecast."""
    scenarios = [plan.scenario for plan in catalog.metrics.values() if plan.plans == metric.name and plan.scenario]
    return min(scenarios, key=lambda scenario: scenario != "budget", default=None)


def dimensions(metric: Metric, wanted: Iterable[str], engine: Engine) -> list[Heading]:
    """Those wanted that the metric can be split by, in order. `few` is any with few members, and `any` is any."""
    offered = candidates(engine, metric.name)
    found = {heading.name: heading for name in wanted for heading in _matching(name, offered, engine.catalog)}
    return list(found.values())


def _matching(name: str, offered: Sequence[Heading], catalog: Catalog) -> list[Heading]:
    def size(heading: Heading) -> int:
        return _field(heading, catalog).distinct or 0

    if name == "any":
        return [h for h in offered if 2 * size(h) <= catalog.entities[_field(h, catalog).table].rows]
    if name == "few":
        return [heading for heading in offered if size(heading) <= FEW_MEMBERS]
    if name in THINGS:
        return [heading for heading in offered if _counts(catalog.concept(name), heading, catalog)][:1]
    return [heading for heading in offered if name == heading.name or _words(name) <= _words(heading.label)][:1]


def _counts(things: Metric | None, heading: Heading, catalog: Catalog) -> bool:
    """Whether the heading names what that metric counts."""
    counted = names_in(parse_formula(things.formula))[0] if things else ""
    names = catalog.entities[counted].display if counted in catalog.entities else (counted,)
    return _field(heading, catalog).name in names


def _field(heading: Heading, catalog: Catalog) -> Field:
    return catalog.fields.get(heading.name) or catalog.fields[catalog.entities[heading.name].display[-1]]


def _words(text: str) -> set[str]:
    return set(re.split(r"[\W_]+", text.casefold()))
