"""Generated compositions of filters, stages and windows agree with plain Python, on every database."""

import json
import os
import random
import statistics
from collections import defaultdict
from datetime import date, timedelta
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

import pytest

from milliner.evidence.grids import grid_of
from milliner.evidence.source_rows import source_rows
from milliner.semantic.engine import Engine
from milliner.semantic.query import Query, column_name
from tests.manual import blocks
from tests.semantic.deals import CLIENTS, DEALS, ENGINES, TODAY, client_of, opened, plain, run, source

SEEDS = range(int(os.environ.get("MILLINER_TEST_SEEDS", "3")))
MONTHS = [date(2023 + (9 + n) // 12, (9 + n) % 12 + 1, 1) for n in range(16)]
DIMENSIONS = {
    "channel": lambda deal: deal.channel,
    "phase": lambda deal: deal.phase,
    "region": lambda deal: client_of(deal).region,
    "weekday(opened)": lambda deal: deal.opened.strftime("%A"),
    "month_of_year(closed)": lambda deal: deal.closed and deal.closed.strftime("%B"),
    "hour(called_at)": lambda deal: deal.called_at.hour,
    "quarter(closed)": lambda deal: deal.closed and f"{deal.closed.year}-{(deal.closed.month - 1) // 3 * 3 + 1:02}-01",
    "week(opened)": lambda deal: str(deal.opened - timedelta(deal.opened.weekday())),
    "band(seats, 5, 20)": lambda deal: "Under 5" if deal.seats < 5 else "5 to 19" if deal.seats < 20 else "20 and over",
    "months(closed, opened)": lambda deal: deal.closed and whole_months(deal.closed, deal.opened),
}
FILTERS = [
    ({"field": "phase", "values": ["Won"]}, lambda deal: deal.phase == "Won"),
    ({"field": "channel", "op": "is_not", "values": ["Web"]}, lambda deal: deal.channel != "Web"),
    ({"field": "region", "values": ["l'est", "North"]}, lambda deal: client_of(deal).region in ("L'Est", "North")),
    ({"field": "seats", "op": "gte", "values": [9]}, lambda deal: deal.seats >= 9),
    ({"field": "weight", "values": [0.1, 0.7]}, lambda deal: deal.weight != 0.3),
    ({"field": "weekday(opened)", "op": "is_not", "values": ["sunday"]}, lambda deal: deal.opened.weekday() != 6),
    (
        {
            "field": "days(closed, opened)",
            "op": "lte",
            "values": [30],
            "alternatives": [{"field": "closed", "op": "blank"}],
        },
        lambda deal: deal.closed is None or (deal.closed - deal.opened).days <= 30,
    ),
]


def whole_months(later, earlier):
    return (later.year - earlier.year) * 12 + later.month - earlier.month - (later.day < earlier.day)


def over(function, values):
    values = [value for value in values if value is not None]
    return function(values) if values else None


MEASURES = {
    "sum(amount)": lambda deals: over(sum, (deal.amount for deal in deals)),
    "count(deals)": len,
    "distinct(deals.client_id)": lambda deals: len({deal.client_id for deal in deals}),
    "avg(amount)": lambda deals: over(statistics.mean, (deal.amount for deal in deals)),
    "median(seats)": lambda deals: over(statistics.median, (deal.seats for deal in deals)),
    "max(hours(called_at, opened))": lambda deals: over(
        max, (d.called_at.hour + d.called_at.minute / 60 for d in deals)
    ),
}
ADDITIVE, TOTALS = list(MEASURES)[:2], list(MEASURES)[:3]


class Case(NamedTuple):
    """Some filters and dimensions, as a query says them and as the rows that they leave in each group."""

    query: dict
    rows: list
    keys: list

    def groups(self, rows=None, keys=None):
        found = defaultdict(list)
        for deal in self.rows if rows is None else rows:
            found[tuple(key(deal) for key in (self.keys if keys is None else keys))].append(deal)
        return found


def case(chance, fewest=0, most=2):
    dimensions = chance.sample(list(DIMENSIONS), chance.randint(fewest, most))
    filters = chance.sample(FILTERS, chance.randint(0, 2))
    rows = [deal for deal in DEALS if all(test(deal) for _, test in filters)]
    query = {"dimensions": dimensions, "filters": [said for said, _ in filters]}
    return Case(query, rows, [DIMENSIONS[name] for name in dimensions])


def figures(result):
    return plain({row.members: row.values for row in result.rows})


def quotient(top, bottom):
    return Decimal(top or 0) / Decimal(bottom) if bottom else None


def in_month(deals, month):
    return [deal for deal in deals if deal.opened.replace(day=1) == month]


@pytest.fixture(scope="module", params=ENGINES)
def engine(request, tmp_path_factory):
    with source(request.param, tmp_path_factory.mktemp("deals")) as address, opened(address) as found:
        yield found


@pytest.fixture(params=SEEDS)
def chance(request):
    return random.Random(f"{request.node.originalname} {request.param}")


def test_each_measure_keeps_its_own_filter_and_period(engine, chance):
    asked, (said, test), name, other = (
        case(chance),
        chance.choice(FILTERS),
        chance.choice(TOTALS),
        chance.choice(list(MEASURES)),
    )
    define = [
        {"name": "part", "formula": name, "filters": [said]},
        {"name": "spring", "formula": other, "period": "2024-Q2"},
    ]
    result = run(engine, **asked.query, define=define, metrics=[f"part / {name}", "spring", other])

    def expected(deals):
        spring = [deal for deal in deals if date(2024, 4, 1) <= deal.opened < date(2024, 7, 1)]
        rate = quotient(MEASURES[name](list(filter(test, deals))), MEASURES[name](deals))
        return rate, MEASURES[other](spring), MEASURES[other](deals)

    assert figures(result) == plain({key: expected(deals) for key, deals in asked.groups().items()})
    assert plain(result.total.values) == plain(expected(asked.rows))


def test_both_sides_of_a_comparison_hold_their_own_rows(engine, chance):
    asked, names = case(chance), chance.sample(list(MEASURES), 2)
    result = run(engine, **asked.query, metrics=names, period="2024-Q3", compare="prior_period")
    sides = [[deal for month in MONTHS[n : n + 3] for deal in in_month(asked.rows, month)] for n in (9, 6)]

    def expected(now, before):
        return [MEASURES[name](deals) if deals else None for deals in (now, before) for name in names]

    now, before = map(asked.groups, sides)
    assert plain({row.members: row.values + row.baseline for row in result.rows}) == plain(
        {key: expected(now[key], before[key]) for key in {*now, *before}}
    )
    assert plain(result.total.values + result.total.baseline) == plain(expected(*sides))


def test_shares_totals_and_ranks_are_within_their_group(engine, chance):
    asked, name, other, most = (
        case(chance, 2, 2),
        chance.choice(TOTALS),
        chance.choice(list(MEASURES)),
        chance.randint(1, 3),
    )
    within, groups, wholes = asked.query["dimensions"][0], asked.groups(), asked.groups(keys=asked.keys[:1])
    having = [{"field": f"rank({name}, {within})", "op": "lte", "values": [most]}]
    result = run(engine, **asked.query, metrics=[f"share({name}, {within})", f"total({other})"], having=having)
    amounts = {
        key: amount
        for key, deals in groups.items()
        if (amount := MEASURES[name](deals)) is not None and key[1] is not None
    }
    ahead = {
        key: sum(k[0] == key[0] and rival > amount for k, rival in amounts.items()) for key, amount in amounts.items()
    }
    assert figures(result) == plain(
        {
            key: (quotient(amount, MEASURES[name](wholes[key[:1]])), MEASURES[other](asked.rows))
            for key, amount in amounts.items()
            if ahead[key] < most
        }
    )


def test_the_members_that_make_a_share_are_counted(engine, chance):
    asked, name, share = case(chance, 2, 2), chance.choice(ADDITIVE), chance.choice([0.5, 0.8])
    having = [{"field": f"share_above({name})", "op": "lt", "values": [share]}]
    result = run(engine, **asked.query, metrics=[name], having=having, summary="count")
    amounts = sorted((MEASURES[name](deals) or 0 for deals in asked.groups().values()), reverse=True)
    needed = next(n for n in range(1, len(amounts) + 1) if sum(amounts[:n]) >= Decimal(str(share)) * sum(amounts))
    assert result.total.values == (needed,)


def test_each_month_is_set_against_those_before_it(engine, chance):
    asked, name = case(chance, 0, 1), chance.choice(TOTALS)
    metrics = [f"change({name})", f"growth({name}, year)", f"moving_avg({name}, 3)", f"running({name})"]
    result = run(engine, **asked.query, metrics=metrics, grain="month", period="2023-11-01..2024-11-30")
    groups, expected = asked.groups(), {}
    for row in result.rows:
        place, deals = MONTHS.index(date.fromisoformat(row.members[0])), groups[row.members[1:]]
        now, *before = (MEASURES[name](in_month(deals, MONTHS[n])) or 0 for n in range(place, -1, -1))
        so_far = [deal for month in MONTHS[1 : place + 1] for deal in in_month(deals, month)]
        expected[row.members] = (
            now - before[0],
            quotient(now - before[11], before[11]) if place >= 12 else None,
            Decimal(now + sum(before[:2])) / 3 if place >= 2 else None,
            MEASURES[name](so_far) if so_far else row.values[3] and "no rows",
        )
    assert figures(result) == plain(expected)
    held = {(str(month), *key) for key, deals in groups.items() for month in MONTHS[1:14] if in_month(deals, month)}
    assert held <= expected.keys()


def test_what_is_open_is_counted_at_the_end_of_each_period(engine, chance):
    asked, name = case(chance, 0, 1), chance.choice(list(MEASURES))
    metrics, expected = [f"open_at({name}, opened, closed)"], {}

    def open_before(day):
        return [deal for deal in asked.rows if deal.opened < day and (deal.closed is None or deal.closed >= day)]

    for start, end in pairwise(MONTHS[3:]):
        expected |= {
            (str(start), *key): [MEASURES[name](deals)] for key, deals in asked.groups(open_before(end)).items()
        }
    result = run(engine, **asked.query, metrics=metrics, grain="month", period="2024")
    assert {key: values for key, values in figures(result).items() if values != [0] or key in expected} == plain(
        expected
    )
    assert plain(result.total.values[0]) == plain(MEASURES[name](open_before(date(2025, 1, 1))))
    now = run(engine, **asked.query, metrics=metrics)
    assert plain(now.total.values[0]) == plain(MEASURES[name](open_before(TODAY + timedelta(1))))


def test_a_stage_is_aggregated_again(engine, chance):
    asked, name = case(chance, 1, 1), chance.choice(list(MEASURES))
    function, again = chance.choice([("avg", statistics.mean), ("median", statistics.median), ("max", max)])
    stage = asked.query | {"name": "per", "metrics": ["own"], "dimensions": ["clients", *asked.query["dimensions"]]}
    result = run(
        engine,
        define=[{"name": "own", "formula": name}],
        stages=[stage],
        metrics=[f"{function}(per.own)", "count(per)", "distinct(per.clients)"],
        dimensions=asked.query["dimensions"],
    )
    expected = {}
    for key, deals in asked.groups().items():
        each = [MEASURES[name](own) for own in asked.groups(deals, [lambda deal: deal.client_id]).values()]
        expected[key] = over(again, each), len(each), len(each)
    assert figures(result) == plain(expected)


def test_a_stage_filters_the_rows_of_the_next(engine, chance):
    asked, first, name, op = (
        case(chance),
        case(chance, 1, 1),
        chance.choice(list(MEASURES)),
        chance.choice(["is", "is_not"]),
    )
    [by], [key] = chance.choice([(first.query["dimensions"], first.keys), (["clients"], [lambda deal: deal.client_id])])
    stage = first.query | {"name": "best", "metrics": ["sum(amount)"], "dimensions": [by], "limit": 2}
    among = {"field": by, "op": op, "among": f"best.{column_name(by)}"}
    query = asked.query | {"filters": [*asked.query["filters"], among]}
    result = run(engine, **query, stages=[stage], metrics=[name])
    amounts = {member: MEASURES["sum(amount)"](deals) or 0 for (member,), deals in first.groups(keys=[key]).items()}
    best = sorted(amounts.keys() - {None}, key=amounts.get)[-2:]
    kept = [deal for deal in asked.rows if (key(deal) in best) == (op == "is")]
    groups = asked.groups(kept) if asked.keys else {(): kept}
    assert figures(result) == plain({key: [MEASURES[name](deals)] for key, deals in groups.items()})


def test_a_stage_is_looked_up_by_its_dimensions(engine, chance):
    asked, name, by = case(chance, 0, 1), chance.choice(list(MEASURES)), chance.choice(["clients", "deals.client_id"])
    stages = [{"name": "own", "metrics": ["min(opened)", "avg(seats)"], "dimensions": [by]}]
    query = {
        "dimensions": ["month(own.min_opened)", *asked.query["dimensions"]],
        "filters": [*asked.query["filters"], {"field": "seats", "op": "gte", "than": "own.avg_seats"}],
    }
    result = run(engine, **query, stages=stages, metrics=[name])
    own = {client: deals for (client,), deals in asked.groups(DEALS, [lambda deal: deal.client_id]).items()}
    kept = [deal for deal in asked.rows if deal.seats >= statistics.mean(d.seats for d in own[deal.client_id])]
    groups = asked.groups(kept, [lambda deal: str(own[deal.client_id][0].opened.replace(day=1)), *asked.keys])
    assert figures(result) == plain({key: [MEASURES[name](deals)] for key, deals in groups.items()})


def test_members_with_no_rows_count_as_zero(engine, chance):
    asked, fewer = case(chance, 0, 0), chance.randint(1, 9)
    having = [{"field": "count(deals)", "op": "lt", "values": [fewer]}]
    result = run(engine, **asked.query | {"dimensions": ["clients"]}, metrics=["count(deals)"], having=having)
    is_by_region = any(said["field"] == "region" for said in asked.query["filters"])
    clients = [client for client in CLIENTS if not is_by_region or client.region in ("L'Est", "North")]
    counts = [
        (client.client_name, sum(deal.client_id == client.client_id for deal in asked.rows)) for client in clients
    ]
    assert sorted((*row.members, *row.values) for row in result.rows) == sorted(
        pair for pair in counts if pair[1] < fewer
    )


def test_queries_that_share_a_scan_give_what_each_gives_alone(engine, chance):
    asked, compare = case(chance, 3, 3), chance.choice([None, "prior_period"])
    shared = {"filters": asked.query["filters"], "period": "2024-Q3", "compare": compare}
    queries = [
        Query(**shared, metrics=chance.sample(list(MEASURES), 2), dimensions=names, limit=chance.choice([None, 3]))
        for names in ([], *([name] for name in asked.query["dimensions"]), asked.query["dimensions"][1:])
    ]
    together = Engine(engine.catalog, engine.data, TODAY).run_all(queries)
    alone = [Engine(engine.catalog, engine.data, TODAY).run(query) for query in queries]
    assert len({result.sql for result in together}) == 1
    for one, other in zip(together, alone, strict=True):
        assert [plain([r.values[0]]) for r in one.rows] == [plain([r.values[0]]) for r in other.rows]
        if one.groups == len(one.rows):
            assert plain({r.members: r.values + r.baseline for r in one.rows}) == plain(
                {r.members: r.values + r.baseline for r in other.rows}
            )
        assert (plain(one.total.values + one.total.baseline), one.groups) == (
            plain(other.total.values + other.total.baseline),
            other.groups,
        )


def test_a_balance_moves_by_what_each_member_gained_and_lost(engine, chance):
    asked = case(chance, 0, 0)
    kinds = ["new", "expansion", "contraction", "churn", "left", "opening", "retained", "shortfall", "lost"]
    metrics = [f"movement(open_at(sum(seats), opened, closed), clients, {kind})" for kind in kinds]
    result = run(engine, **asked.query, metrics=metrics, grain="quarter", period="2024")

    def pairs(start, end):
        def held(client, day):
            mine = (deal for deal in asked.rows if deal.client_id == client.client_id and deal.opened < day)
            return sum(deal.seats for deal in mine if deal.closed is None or deal.closed >= day)

        return [(held(client, start), held(client, end)) for client in CLIENTS]

    def expected(months):
        steps, whole = [pair for step in pairwise(months) for pair in pairs(*step)], pairs(months[0], months[-1])
        return [
            sum(now for was, now in steps if not was),
            sum(now - was for was, now in steps if 0 < was < now),
            sum(was - now for was, now in steps if 0 < now < was),
            sum(was for was, now in steps if not now),
            sum(1 for was, now in steps if was and not now),
            sum(was for was, _ in whole),
            sum(now for was, now in whole if was),
            sum(max(was - now, 0) for was, now in whole),
            sum(1 for was, now in whole if was and not now),
        ]

    assert figures(result) == plain({(str(MONTHS[n]),): expected(MONTHS[n : n + 4]) for n in (3, 6, 9, 12)})
    assert plain(result.total.values) == plain(expected(MONTHS[3:]))


def test_the_rows_behind_a_figure_give_that_figure(engine, chance):
    asked = case(chance)
    metric = chance.choice(
        ["sum(seats)", "running(sum(seats))", "moving_sum(sum(seats), 2)", "open_at(sum(seats), opened, closed)"]
    )
    query = Query.model_validate(asked.query | {"metrics": [metric], "grain": "quarter", "period": "2024"})
    grid = grid_of(query, engine.run(query))
    row = chance.randrange(len(grid.lines))
    [table] = source_rows(engine, grid, row, 0).tables
    seats = [heading.name for heading in table.columns].index("deals.seats")
    assert sum(cells[seats] for cells in table.rows) == grid.lines[row].amounts[0]


@pytest.mark.parametrize("example", blocks("queries.md", "json"), ids=lambda example: str(len(example)))
def test_the_manuals_examples_run(engine, example):
    assert run(engine, **json.loads(example)).rows
