"""Two packs built from real queries: the demo company's, and one whose names are as awkward as names get."""

import csv
from datetime import date
from decimal import Decimal

from milliner.demo.company import write_company
from milliner.evidence.artifacts import Bridge, Grid, Line, Measure
from milliner.evidence.bridges.explain import explain
from milliner.evidence.claims import ClaimRenderer, Item
from milliner.evidence.collection import Evidence
from milliner.evidence.grids import grid_of
from milliner.evidence.packs import (
    GAPS,
    Finding,
    Kpi,
    KpiComparison,
    Pack,
    PackTable,
    Tab,
    TableColumn,
    TableRow,
    Visual,
    table_of,
)
from milliner.evidence.sentences import Cell, Sentence
from milliner.notes import warning
from milliner.semantic.build import build_catalog
from milliner.semantic.catalog import Unit
from milliner.semantic.engine import Engine
from milliner.semantic.query import Order, Query
from milliner.semantic.results import Heading
from milliner.semantic.vocabulary import shipped_vocabulary
from milliner.sources.opening import open_sources

TODAY = date(2025, 7, 10)
JUNE, YEAR_TO_DATE, TWELVE_MONTHS = "2025-06", "2025-01-01..2025-06-30", "2024-07-01..2025-06-30"
TRADING = ("revenue", "cogs", "gross_profit", "gross_margin")
NAMES = (
    "<script>alert(1)</script>",
    "=1+2",
    "#Cost$ *bold* @ref",
    "東京支店",
    "Москва",
    'https://example.com/a?b=1&c="2"',
    "The Worshipful Company of Makers of Exceedingly Long Trading Names (Northern Division) Limited",
)


class Desk:
    """Runs queries, and keeps their results as evidence."""

    def __init__(self, folder):
        self.data = open_sources([str(folder)])
        self.engine = Engine(build_catalog(self.data, shipped_vocabulary()), self.data, TODAY)
        self.evidence = Evidence()

    def keep(self, grid):
        grid = grid.model_copy(update={"id": self.evidence.next_id()})
        self.evidence = Evidence([*self.evidence.values(), grid])
        return grid

    def ask(self, *metrics, **rest):
        query = Query(metrics=metrics, **rest)
        return self.keep(grid_of(query, self.engine.run(query)))

    def bridges(self, metric, **rest):
        return [self.keep(grid) for grid in explain(self.engine, Query(metrics=(metric,), **rest))[1:]]

    def say(self, kind, grid, metric=None):
        return tuple(ClaimRenderer(self.evidence, rounded=True).word(Item(kind=kind, artifact=grid.id, metric=metric)))


def cell(grid, metric, role="value", row=None):
    column = grid.column(metric, role)
    return None if column is None else Cell(artifact=grid.id, row=row, column=column)


def kpi(metric, *grids):
    comparisons = [
        KpiComparison(against=grid.baseline, change=cell(grid, metric, "change"), growth=cell(grid, metric, "growth"))
        for grid in grids
    ]
    label = grids[0].measures[grids[0].column(metric)].label
    return Kpi(id=metric, label=label, cell=cell(grids[0], metric), comparisons=comparisons)


def chart(name, kind, title, grid, *roles):
    columns = [grid.column(grid.measures[0].metric, role) for role in roles or ["value"]]
    return Visual(id=name, kind=kind, title=title, artifact=grid.id, columns=columns)


def trading_table(spans):
    headings = ("Actual", "Budget", "vs budget", "Prior year", "vs prior year")
    columns = [
        TableColumn(heading=name, group=group, better_worse="vs" in name) for group in spans for name in headings
    ]
    rows = []
    for metric, emphasis in zip(TRADING, ("line", "line", "subtotal", "memo"), strict=True):
        cells = []
        for plan, past in spans.values():
            cells += [
                cell(plan, metric),
                *(cell(g, metric, role) for g in (plan, past) for role in ("baseline", "change")),
            ]
        rows.append(TableRow(labels=[plan.measures[plan.column(metric)].label], cells=cells, emphasis=emphasis))
    return PackTable(id="trading", title="Trading against budget and prior year", columns=columns, rows=rows)


def demo_pack(folder):
    write_company(folder, TODAY)
    runner = Desk(folder)
    spans = {
        name: [runner.ask(*TRADING, period=period, compare=against) for against in ("budget", "prior_year")]
        for name, period in (("June 2025", JUNE), ("Year to date", YEAR_TO_DATE))
    }
    plan, past = spans["June 2025"]
    cash = runner.ask("cash_balance", period=JUNE, compare="prior_period")
    trend = runner.ask("revenue", period=TWELVE_MONTHS, grain="month", compare="budget")
    margins = runner.ask("gross_margin", period="2023-07-01..2025-06-30", grain="month")
    regions = runner.ask("revenue", dimensions=["region"], period=JUNE, compare="budget")
    movers = runner.ask(
        "revenue", dimensions=["customer_name"], period=JUNE, compare="prior_year", order=[Order(by="change")]
    )
    products = runner.ask("revenue", "quantity", "gross_margin", dimensions=["product_name"], period=JUNE, limit=10)
    by_member = runner.bridges("gross_margin", period="2025-Q2")[0]
    by_cause = runner.bridges("gross_profit", period=JUNE, compare="prior_year")[-1]
    comment = Sentence(parts=["The supplier's new prices have not been passed on to customers."], kind="commentary")
    extremes = {"rows": (*range(4), *range(len(movers.lines) - 4, len(movers.lines)))}
    pack = Pack(
        title="Larkspur Wholesale management pack",
        subtitle="June 2025 · For the board",
        reasoner="built-in planner",
        run="r-7f3a",
        prepared=TODAY,
        kpis=[
            *(kpi(name, plan, past) for name in ("revenue", "gross_profit", "gross_margin")),
            kpi("cash_balance", cash),
        ],
        findings=[
            Finding(
                id="month",
                title="The month",
                sentences=[
                    *runner.say("change", plan, "gross_profit"),
                    *runner.say("change", past, "gross_margin"),
                    *runner.say("change", cash),
                ],
            ),
            Finding(id="why", title="Why margin fell", sentences=[*runner.say("driver", by_member), comment]),
        ],
        visuals=[
            chart("trend", "line", "Revenue against budget", trend, "value", "baseline"),
            chart("margins", "line", "Gross margin", margins),
            chart("months", "columns", "Revenue by month", trend, "value", "baseline"),
            chart("regions", "columns", "Revenue by region", regions, "value", "baseline"),
            chart("products", "bars", "Largest products", products),
            chart("movers", "diverging", "Customers that moved most", movers, "change").model_copy(update=extremes),
            chart("members", "waterfall", "Gross margin, by category", by_member, "effect"),
            chart("causes", "waterfall", "Gross profit, by cause", by_cause, "effect"),
        ],
        tables=[trading_table(spans), table_of(regions, "by-region"), table_of(products, "by-product")],
        notes=[warning("stale-source", "Rebates end in April 2025, so net revenue for May and June is overstated.")],
        tabs=[
            Tab(
                title="Summary",
                summary=runner.say("change", plan, "revenue"),
                blocks=["revenue", "gross_profit", "gross_margin", "cash_balance", "month", "why", "trend", "margins"],
            ),
            Tab(title="Trading", blocks=["trading", "months", "regions", "by-region"]),
            Tab(title="Margin", blocks=["members", "causes"], density="roomy"),
            Tab(title="Customers and products", blocks=["products", "movers", "by-product", GAPS]),
        ],
    )
    runner.data.close()
    return pack, runner.evidence


def awkward_pack(folder):
    """Each name sells 1,000 × its place in May, and 1,500 × its place less 2,000 in June."""
    with (folder / "sales.csv").open("w", encoding="utf-8", newline="") as file:
        rows = csv.writer(file)
        rows.writerow(["date", "customer", "revenue"])
        for place, name in enumerate(NAMES, 1):
            rows.writerows([["2025-05-01", name, f"£{1000 * place}"], ["2025-06-30", name, f"£{1500 * place - 2000}"]])
    runner = Desk(folder)
    grid = runner.ask("revenue", dimensions=["customer"], period=JUNE, compare="prior_period")
    bridge = runner.bridges("revenue", period=JUNE)[0]
    visuals = [
        chart("bars", "bars", NAMES[0], grid, "value", "baseline"),
        chart("diverging", "diverging", NAMES[1], grid, "change"),
        chart("columns", "columns", NAMES[2], grid),
        chart("waterfall", "waterfall", NAMES[3], bridge, "effect"),
    ]
    pack = Pack(
        title=" ".join(NAMES[:4]),
        subtitle="A bell \x07 and a null \x00",
        kpis=[kpi("revenue", grid).model_copy(update={"label": NAMES[1]})],
        findings=[Finding(id="names", title=NAMES[2], sentences=[Sentence(parts=[name]) for name in NAMES])],
        visuals=visuals,
        tables=[table_of(grid, "table")],
        notes=[warning("file-layout", name) for name in NAMES[:3]],
        tabs=[
            Tab(title="=P&L [a/b]: *<i>?", blocks=["revenue", "names", "table"]),
            Tab(title="Evidence", blocks=[visual.id for visual in visuals]),
        ],
    )
    runner.data.close()
    return pack, runner.evidence


def made_up(rows, *measures, total=None, captions=None, **rest):
    """A grid a1 from (name, amounts...) rows. A measure is (metric, role, unit kind, polarity)."""

    def line(members, amounts):
        return Line(members=members, amounts=[None if amount is None else Decimal(str(amount)) for amount in amounts])

    return Grid(
        id="a1",
        dimensions=[Heading(name="item", label="Item", captions=captions or {})],
        measures=[
            Measure(
                metric=metric,
                label=metric,
                heading=f"{metric} {role}",
                role=role,
                unit=Unit(kind=kind, currency="USD" if kind == "money" else None),
                polarity=polarity,
            )
            for metric, role, kind, polarity in measures
        ],
        lines=[line([name], amounts) for name, *amounts in rows],
        total=total and line([], total),
        groups=len(rows),
        **rest,
    )


def pack_of(*blocks):
    def of(kind):
        return [block for block in blocks if isinstance(block, kind)]

    tabs = [Tab(title="Only", blocks=[block.id for block in blocks])]
    return Pack(title="Pack", kpis=of(Kpi), findings=of(Finding), visuals=of(Visual), tables=of(PackTable), tabs=tabs)


def bridge_between(baseline, *effects):
    roles = [("Profit", role, "money", "up") for role in ("baseline", "value", "effect")]
    rows = [(f"Step {place}", None, None, effect) for place, effect in enumerate(effects, 1)]
    total = (baseline, baseline + sum(effects), sum(effects))
    return made_up(rows, *roles, total=total, bridge=Bridge(by="cause"), baseline="budget", is_against_plan=True)
