import json
from datetime import date

import duckdb
import pytest

import milliner
from milliner.demo.company import write_company
from milliner.notes import texts
from tests.grocer import TODAY, ask, books, command, load, overlay, write
from tests.manual import blocks
from tests.reports.shop import MONTHS, REGIONS, amounts, build, pack_of, revenue, shop, shown

JUNE = sum(revenue(MONTHS[-1], region) for region in REGIONS)


def money(column):
    return f"regexp_replace({column}, '[$,]', '', 'g')::decimal(18, 2)"


def test_the_demo_pack_agrees_with_separately_written_sql(tmp_path):
    folder = write_company(tmp_path / "company", TODAY).folder

    def sql(select, table, where):
        return duckdb.sql(
            f"select {select} from read_csv('{folder}/{table}.csv', all_varchar=true) where {where}"
        ).fetchall()[0][0]

    outcome = build(tmp_path, folder, period="2025-06")

    sales, net = f"sum({money('revenue')})", f"sum({money('credit')} - {money('debit')})"
    trading = "account_type in ('Revenue', 'Cost of sales', 'Operating expense')"
    assert dict(zip(outcome.table.columns, (figure.value for figure in outcome.figures), strict=True)) == pytest.approx(
        {
            "Revenue": float(sql(sales, "sales", "date like '2025-06%'")),
            "Gross margin": sql(f"1 - sum({money('cogs')}) / {sales}", "sales", "date like '2025-06%'"),
            "Operating profit": float(sql(net, "ledger", f"date like '2025-06%' and {trading}")),
            "Cash balance": float(sql(f"sum({money('cash_balance')})", "cash_balances", "month_end = '2025-06-30'")),
        }
    )
    assert amounts(outcome, "Trading")["Revenue"]["H1 2025", "Budget"] == sql(sales, "budget", "month like '2025%'")
    last_year = sql(net, "ledger", f"date between '2024-01' and '2024-07' and {trading}")
    assert amounts(outcome, "Profit and loss for H1")["Operating profit"]["", "H1 2024"] == last_year
    aged = amounts(outcome, "Aged receivables")
    total = aged[next(label for label in aged if label.startswith("Total"))]
    late = "date '2025-06-30' - due_date::date between 31 and 60"
    assert total["", "31 - 60"] == sql(f"sum({money('amount_outstanding')})", "open_invoices", late)
    assert "Coffee accounted for" in outcome.text and "purchasing_memo.md" in outcome.text
    assert any("rebates.csv is stale" in gap for gap in texts(outcome.notes))


def test_a_material_movement_is_told_with_its_cause_and_what_is_missing_is_a_gap(tmp_path):
    outcome = build(tmp_path)

    assert outcome.figures[0].value == JUNE
    assert "\nSouth " in outcome.text and "By region" not in outcome.text
    assert "The data has nothing for cash or the ageing of open invoices." in texts(outcome.notes)
    assert "No period was named, so this is June 2025, the latest complete month in the data." in texts(outcome.notes)


def test_a_trend_ends_on_the_kpi_even_when_last_year_is_partly_missing(tmp_path):
    days = [date.fromordinal(day) for day in range(date(2023, 7, 20).toordinal(), date(2025, 7, 1).toordinal())]
    data = write(tmp_path / "daily", {"sales.csv": "date,revenue\n" + "".join(f"{day},10\n" for day in days)})

    outcome = build(tmp_path, data)

    trend = pack_of(outcome).visuals[0]
    lines = load(outcome.run_id).evidence[trend.artifact].lines
    assert (lines[0].amounts[0], lines[-1].amounts[0], outcome.figures[0].value) == (310, 300, 300)


def test_open_items_are_not_aged_for_an_earlier_period(tmp_path):
    invoices = (
        "invoice,invoice_date,due_date,amount_outstanding\nA1,2025-04-02,2025-05-02,70\nA2,2025-06-20,2025-07-20,5\n"
    )
    data = write(shop(tmp_path), {"open_invoices.csv": invoices})

    then, now = build(tmp_path, data, period="2025-05"), build(tmp_path, data, period="2025-06")

    assert any("not aged" in gap for gap in texts(then.notes))
    assert not any("Aged" in table.title for table in pack_of(then).tables)
    assert amounts(now, "Aged receivables")["Total"]["", "Of which overdue"] == 70


def test_the_audience_sets_the_order(tmp_path):
    board, department = (pack_of(build(tmp_path, audience=audience)) for audience in ("board", "department"))

    assert [tab.title for tab in board.tabs][:2] == ["Summary", "Results"]
    assert [tab.title for tab in department.tabs][:2] == ["Summary", "Breakdown"]
    assert department.subtitle == "June 2025 · For a department"


def test_an_overlay_adds_and_reorders_sections(tmp_path):
    sections = blocks("reports.md", "yaml")[0]
    overlay(tmp_path, {"skills/pack/sections.yaml": sections})

    outcome = build(tmp_path)

    assert [tab.title for tab in pack_of(outcome).tabs] == ["Summary", "Costs", "Results"]
    assert amounts(outcome, "Costs by region")["South"]["", "COGS"] == 1200


@pytest.mark.parametrize(
    ("request_", "subtitle", "value"),
    [
        ("Build this month's management pack", "June 2025 · For the board", JUNE),
        ("the May 2025 management pack for the leadership team, please", "May 2025 · For the leadership team", 6480),
        ("board pack for North in Q1 2025", "Q1 2025 · Region is North · For the board", 3390),
        ("Make a dashboard on COGS", "June 2025", 3600),
        ("gross profit dashboard for North", "June 2025 · Region is North", 570),
    ],
)
def test_a_request_in_words_sets_the_scope(tmp_path, request_, subtitle, value):
    outcome = ask(request_, shop(tmp_path), out=tmp_path / "out.xlsx")

    assert (pack_of(outcome).subtitle, outcome.figures[0].value) == (subtitle, value)


@pytest.mark.parametrize("request_", ["management pack for Atlantis", "dashboard on morale", "board pack for 2019"])
def test_a_request_that_the_data_cannot_meet_writes_nothing(tmp_path, request_):
    outcome = ask(request_, shop(tmp_path), out=tmp_path / "out.xlsx")

    assert outcome.status in ("declined", "needs_input")
    assert not (tmp_path / "out.xlsx").exists()


def test_ambiguous_dates_pause_the_pack_and_a_reply_writes_it(tmp_path):
    rows = "date,revenue\n01/03/2025,10\n01/04/2025,20\n01/05/2025,30\n"
    paused = build(tmp_path, write(tmp_path / "vague", {"sales.csv": rows}))
    assert paused.status == "needs_input" and not (tmp_path / "pack.xlsx").exists()

    outcome = milliner.reply(paused.run_id, next(o for o in paused.clarification.options if "day" in o.lower()[:4]))

    assert outcome.figures[0].value == 30
    assert (tmp_path / "pack.xlsx").exists()


@pytest.mark.parametrize("format", ["html", "pdf", "pptx", "xlsx"])
def test_the_command_writes_each_format(tmp_path, format):
    out = tmp_path / f"pack.{format}"

    printed = command("pack", "--data", shop(tmp_path), "--period", "2025-06", "--out", out, "--json")

    outcome = json.loads(printed.out)
    assert (printed.code, outcome["file"], outcome["figures"][0]["value"]) == (0, str(out), JUNE)
    assert out.read_bytes().lstrip()[:2] == {"html": b"<!", "pdf": b"%P"}.get(format, b"PK")
    assert format != "html" or "<script>=1+2" not in out.read_text()


@pytest.mark.parametrize(
    "arguments",
    [
        ("--out", "pack.doc"),
        ("--out", "nowhere/pack.html"),
        ("--out", "shop/pack.xlsx"),
        ("--out", "pack.html", "--period", "soon"),
        ("--out", "pack.html", "--audience", "the cat"),
    ],
)
def test_a_bad_order_is_one_line_and_starts_no_run(tmp_path, monkeypatch, arguments):
    monkeypatch.chdir(tmp_path)

    printed = command("pack", "--data", shop(tmp_path), *arguments)

    assert (printed.code, printed.err.count("\n")) == (2, 1)
    assert "no runs" in command("runs", "list").out


def test_a_report_with_no_path_gets_a_new_file_in_the_current_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    outcome = ask("dashboard on COGS for North", shop(tmp_path))

    assert [str(path) for path in tmp_path.glob("cogs-dashboard-2025-06-*.html")] == [outcome.file]
    assert {block.title for block in shown(pack_of(outcome)) if block.id == "trend"} == {"COGS by month"}


def test_an_answer_can_be_written_as_a_page(tmp_path):
    outcome = ask("revenue by region last quarter", books(tmp_path), out=tmp_path / "answer.html")

    assert outcome.file == str(tmp_path / "answer.html")
    assert "3,018" in (tmp_path / "answer.html").read_text()


def test_one_month_of_a_bank_statement_has_a_daily_trend_and_no_year_to_date(tmp_path):
    rows = "".join(f"2025-06-{day:02},5,2,{100 + 3 * day}\n" for day in range(1, 31))
    outcome = build(tmp_path, write(tmp_path / "bank", {"bank.csv": "Date,Money In,Money Out,Balance\n" + rows}))

    pack, evidence = pack_of(outcome), load(outcome.run_id).evidence
    assert {figure.value for figure in outcome.figures} == {60, 150, 190}
    assert len(evidence[pack.visuals[0].artifact].lines) == 30
    assert {group for row in amounts(outcome, "Key figures").values() for group, _ in row} <= {"June 2025", ""}
    assert not any("date in each period" in text for text in texts(outcome.notes, "warning"))


def test_a_pack_opens_on_the_last_month_with_actuals_and_does_not_split_by_code_or_status(tmp_path):
    months = {"2025-03": (5, "Paid"), "2025-04": (5, "Paid"), "2025-05": (9, "Open"), "2025-06": ("", "Open")}
    rows = [
        f"{month},{code},{name},{status},{amount}\n"
        for month, (amount, status) in months.items()
        for code, name in (("A1", "Shop"), ("A2", "Web"))
    ]
    data = write(tmp_path / "books", {"sales.csv": "month,unit_code,unit_name,status,revenue\n" + "".join(rows)})

    outcome = build(tmp_path, data)

    grids = map(load(outcome.run_id).evidence.__getitem__, pack_of(outcome).cited)
    assert outcome.figures[0].value == 18
    assert {heading.label for grid in grids for heading in grid.dimensions} == {"Month", "Unit name"}


def test_customers_who_share_a_surname_stay_apart_and_a_fault_is_noted_once(tmp_path):
    people = "customer_id,first_name,last_name,joined\n1,Ann,Lee,2025-06-03\n"
    people += "2,Bob,Lee,2024-01-09\n3,Cat,Fox,2024-02-07\n"
    rows = [f"{month:%Y-%m},{n},{'fail' if n == 3 else 'done'},{10 * n}\n" for month in MONTHS[-3:] for n in (1, 2, 3)]
    files = {"customers.csv": people, "sales.csv": "month,customer_id,status,revenue\n" + "".join(rows)}

    outcome = build(tmp_path, write(tmp_path / "books", files), audience="leadership")

    actuals = {name: row["", "Actual"] for name, row in amounts(outcome, "Revenue by customer").items()}
    assert actuals == {"Ann Lee": 10, "Bob Lee": 20, "Total": 30}
    assert "Customers" not in outcome.table.columns
    assert len([gap for gap in texts(outcome.notes) if "fail" in gap]) == 1


def test_a_trend_of_years_does_not_draw_each_year_twice(tmp_path):
    years = "year,revenue\n" + "".join(f"{year},{year - 2000}\n" for year in range(2015, 2025))

    outcome = build(tmp_path, write(tmp_path / "books", {"sales.csv": years}))

    trend = load(outcome.run_id).evidence[pack_of(outcome).visuals[0].artifact]
    assert [line.amounts for line in trend.lines] == [(20,), (21,), (22,), (23,), (24,)]
