import csv
import sqlite3
from contextlib import closing
from random import Random

import pytest

from milliner.errors import MillinerError
from milliner.registry.access import Access
from tests.grocer import write
from tests.semantic.access.firm import FILES, held, leaks, rows_of, sizes

IN_THE_NORTH = {"sales.region": ("North",)}


@pytest.fixture
def firm(tmp_path):
    return write(tmp_path / "firm", FILES)


def test_a_filter_binds_namesakes_narrows_lookups_and_withholds_the_rest(firm):
    with held(firm, rows=IN_THE_NORTH) as session:
        assert sizes(session) == {"sales": 4, "budget": 3, "customers": 2, "products": 2}
        assert rows_of(session, "revenue", dimensions=("customer_name",)) == [("Alder", 1700), ("Birch", 950)]
        assert session.data.documents == ()


def test_a_filter_on_a_lookup_binds_all_that_look_it_up(firm):
    with held(firm, rows={"Customers.Segment": ("Cafes",)}, documents=True) as session:
        assert sizes(session) == {"customers": 1, "sales": 2, "invoices": 1, "products": 1}
        assert rows_of(session, "revenue", "sum(invoices.amount_outstanding)") == [(1700, 30)]
        assert len(session.data.documents) == 1


def test_a_table_must_be_bound_by_every_filter(firm):
    with held(firm, rows={**IN_THE_NORTH, "products.product_name": ("Quinces", "Xylophone")}) as session:
        assert sizes(session) == {"sales": 2, "customers": 1, "products": 1}


@pytest.mark.parametrize("values", [(), ("Nowhere",), ("x') OR ('a' = 'a",)])
def test_a_filter_that_matches_nothing_shows_nothing(firm, values):
    with held(firm, rows={"sales.region": values}) as session:
        assert set(sizes(session).values()) == {0}


@pytest.mark.parametrize("column", ["sales.area", "orders.region", "region"])
def test_a_filter_on_no_column_fails_closed(firm, column):
    with held(firm, rows={column: ("North",)}) as session, pytest.raises(MillinerError, match=f"{column}.*admin"):
        _ = session.data


def test_a_doubt_names_no_file_to_someone_who_sees_only_some_rows(tmp_path):
    rows = "date,region,revenue\n2025-03-03,{0},1\n2025-03-09,{0},{1}\n".format
    files = {
        "sales_North.csv": rows("North", 2),
        "sales_Oslo.csv": rows("Oslo", 4),
        "Copy of sales_Oslo.csv": rows("Oslo", 8),
    }
    with held(write(tmp_path / "firm", files), rows=IN_THE_NORTH) as session:
        assert rows_of(session, "revenue") is None
        assert "Oslo" not in session.catalog.model_dump_json()


def test_a_filter_follows_its_file_to_a_new_name_and_binds_a_copy(tmp_path):
    files = {
        "Sales (1).csv": FILES["sales.csv"],
        "sales FINAL.csv": FILES["sales.csv"] + "2025-07-01,S8,C3,P3,Zanzibar,1,1\n",
    }
    with held(write(tmp_path, files), rows=IN_THE_NORTH) as session:
        assert set(sizes(session).values()) == {4}


def test_a_column_called_id_binds_no_other_of_that_name(tmp_path):
    files = {"shops.csv": "id,name\n1,Ely\n2,Rye\n", "fines.csv": "id,amount\n1,5\n2,6\n"}
    with held(write(tmp_path, files), rows={"shops.id": ("1",)}) as session:
        assert sizes(session) == {"shops": 1}


def test_a_row_that_also_refers_to_one_out_of_sight_is_not_seen(tmp_path):
    files = {
        "branches.csv": "branch_id,name,region\n1,Ely,North\n2,Rye,South\n3,Wem,North\n",
        "transfers.csv": "from_branch_id,to_branch_id,amount\n1,3,1\n1,2,20\n2,3,300\n3,,4000\n,,50000\n",
    }
    with held(write(tmp_path, files), rows={"branches.region": ("North",)}) as session:
        assert rows_of(session, "sum(transfers.amount)") == [(4001,)]


def test_a_lookup_keeps_its_prices_but_not_its_totals(tmp_path):
    files = {
        "sales.csv": "region,product_id,quantity\nNorth,P1,2\nSouth,P1,3\nSouth,P2,4\n",
        "products.csv": "product_id,product_name,unit_price,units_in_stock\nP1,Figs,10,77777\nP2,Yeti,20,5\n",
    }
    with held(write(tmp_path, files), rows=IN_THE_NORTH) as session:
        assert rows_of(session, "revenue") == [(20,)]
        assert "products.units_in_stock" not in session.catalog.fields


def test_a_plan_seen_alone_does_not_pass_for_actuals(tmp_path):
    files = {"sales.csv": "month,scenario,revenue\n2025-05,Actual,5\n2025-05,Budget,7\n2025-06,Budget,8\n"}
    with held(write(tmp_path, files), rows={"sales.scenario": ("Budget",)}) as session:
        assert {m.scenario for m in session.catalog.metrics.values() if "revenue" in m.formula} == {"budget"}


def test_a_ledger_keeps_its_signs_and_names_only_visible_accounts(tmp_path):
    ledger = (
        "date,account_code,account_name,department,amount\n2025-06-01,4000,Sales,Shop,-100\n"
        "2025-06-01,6100,Rent,Shop,30\n2025-06-01,6200,Yeti wages,Office,20\n2025-06-01,77777,Quokka,Shop,50\n"
        "2025-06-02,6100,Rent,Depot,9\n2025-06-02,1000,Cash,Shop,-9\n"
    )
    with held(write(tmp_path, {"ledger.csv": ledger}), rows={"ledger.department": ("Depot",)}) as session:
        assert rows_of(session, "operating_expenses") == [(9,)]
        assert not leaks(session.catalog.model_dump_json())


AUTHORED = """\
version: 1
tables:
  sales:
    columns:
      cogs: {label: Buying}
      band: {groups: {Dear: [{field: cogs, op: gt, values: [10]}]}, otherwise: Cheap}
  customers: {display: [contact]}
  payroll: {label: wages}
joins: {invoices.customer_id: customers.customer_id}
metrics:
  markup: {formula: revenue / cogs}
  doubled_markup: {formula: markup * 2}
  dear_revenue: {formula: sum(sales.revenue), filters: [{field: band, values: [Dear]}]}
  wages: {formula: sum(payroll.salary)}
  half: {formula: revenue / 2}
  gross_margin: {label: Margin}
"""


def test_what_needs_a_hidden_column_goes_and_the_rest_still_works(firm):
    with held(firm, AUTHORED, rows=IN_THE_NORTH, hidden=("sales.cogs", "customers.contact")) as session:
        assert rows_of(session, "half") == [(1325,)]
        gone = ["cogs", "gross_margin", "markup", "doubled_markup", "dear_revenue", "wages", "max(sales.cogs)"]
        assert [name for name in gone if rows_of(session, name)] == []
        assert rows_of(session, "revenue", dimensions=("band",)) is None
        assert rows_of(session, "revenue", filters=({"field": "sales.cogs", "op": "gt", "values": (1,)},)) is None
        assert not leaks(session.catalog.model_dump_json(exclude={"entities": {"__all__": {"fingerprint"}}}))


def test_a_written_metric_goes_if_no_row_of_its_input_can_be_seen(tmp_path):
    ledger = "date,account,team,debit,credit\n2025-06-01,Sales,A,0,9\n2025-06-01,Rent,B,4,0\n2025-06-01,Cash,A,5,0\n"
    authored = "version: 1\nmetrics: {a: {formula: revenue * 2}, c: {formula: b + 1}, b: {formula: sum(debit)}}"
    with held(write(tmp_path, {"ledger.csv": ledger}), authored, rows={"ledger.team": ("B",)}) as session:
        assert (rows_of(session, "a"), rows_of(session, "c")) == (None, [(5,)])


@pytest.mark.parametrize(
    ("hidden", "text"),
    [
        ("discount", "date,quantity,unit_price,discount\n2025-06-01,2,10,0.5\n2025-06-02,1,10,0.1\n"),
        ("currency", "date,currency,revenue\n2025-06-01,EUR,5\n2025-06-02,JPY,700\n"),
        ("scenario", "date,scenario,revenue\n2025-06-01,Actual,5\n2025-06-01,Budget,7\n"),
    ],
)
def test_hiding_a_column_never_makes_a_figure_wrong(tmp_path, hidden, text):
    with held(write(tmp_path, {"sales.csv": text}), hidden=(f"sales.{hidden}",)) as session:
        assert rows_of(session, "revenue") is None
        assert rows_of(session, "sum(sales.revenue)") is None


def test_a_hidden_key_is_hidden_where_it_is_referred_to(firm):
    with held(firm, hidden=("customers.customer_id",)) as session:
        assert [name for name in session.catalog.fields if name.endswith("customer_id")] == []


def test_a_hidden_name_is_hidden_where_it_is_repeated_beside_its_id(tmp_path):
    files = {
        "techs.csv": "tech_id,tech_name\n1,Ames\n2,Boyd\n",
        "jobs.csv": "job_id,assigned_tech_id,assigned_tech\n1,1,Ames\n2,1,Ames\n",
    }
    with held(write(tmp_path, files), hidden=("techs.tech_name",)) as session:
        assert "jobs.job_id" in session.catalog.fields
        assert "Ames" not in session.catalog.model_dump_json()


def test_what_refers_to_a_secret_is_secret_in_narrowed_data_too(tmp_path):
    with closing(sqlite3.connect(tmp_path / "clinic.db")) as database:
        database.executescript(
            """CREATE TABLE patient (ssn TEXT PRIMARY KEY, name TEXT, ward TEXT);
            CREATE TABLE visit (id INTEGER PRIMARY KEY, who TEXT REFERENCES patient(ssn));
            INSERT INTO patient VALUES ('111-22-3333', 'Ann', 'A'), ('444-55-6666', 'Bob', 'B');
            INSERT INTO visit VALUES (1, '111-22-3333'), (2, '444-55-6666')"""
        )
    with held(tmp_path, rows={"patient.ward": ("A",)}) as session:
        assert sizes(session) == {"patient": 1, "visit": 1}
        assert "111-22" not in session.catalog.model_dump_json()


def test_a_table_without_its_hidden_column_is_withheld(firm):
    with held(firm, hidden=("payroll.pay", "elsewhere.pay")) as session:
        assert set(sizes(session)) == {"sales", "budget", "customers", "products", "invoices"}
        assert "payroll.pay" in session.disclosures[0].text


def test_documents_under_any_limit_are_seen_only_if_granted():
    assert Access().documents and Access(rows=IN_THE_NORTH, documents=True).documents
    assert not Access(rows=IN_THE_NORTH).documents and not Access(hidden=("sales.cogs",)).documents


REGIONS, SEGMENTS, CATEGORIES = ("North", "South", "East"), ("Cafes", "Hotels", "Shops"), ("Fruit", "Nuts")


def invented(random):
    customers = [{"customer_id": f"C{n}", "customer_name": f"Buyer {n}", "segment": SEGMENTS[n % 3]} for n in range(12)]
    products = [{"product_id": f"P{n}", "product_name": f"Ware {n}", "category": CATEGORIES[n % 2]} for n in range(8)]
    sales = [
        {
            "date": f"2025-{random.randint(1, 6):02}-{random.randint(1, 28):02}",
            "customer_id": random.choice(customers)["customer_id"],
            "product_id": random.choice(products)["product_id"],
            "region": random.choice(REGIONS),
            "revenue": random.randint(100, 999),
            "cogs": random.randint(10, 99),
        }
        for _ in range(150)
    ]
    budget = [
        {"month": f"2025-0{month}", "region": region, "revenue": random.randint(1000, 9999)}
        for month in range(1, 7)
        for region in REGIONS
    ]
    return {"sales": sales, "customers": customers, "products": products, "budget": budget}


def cut_down(tables, rows, hidden):
    def allowed(sale):
        [customer] = (c for c in tables["customers"] if c["customer_id"] == sale["customer_id"])
        [product] = (p for p in tables["products"] if p["product_id"] == sale["product_id"])
        return all({**sale, **customer, **product}[name.split(".")[1]] in values for name, values in rows.items())

    kept = {"sales": list(filter(allowed, tables["sales"]))}
    for table, key, column in (("customers", "customer_id", "segment"), ("products", "product_id", "category")):
        alone = rows.get(f"{table}.{column}", ()) if len(rows) == 1 else ()
        used = {sale[key] for sale in kept["sales"]}
        kept[table] = [row for row in tables[table] if row[key] in used or row[column] in alone]
    if list(rows) == ["sales.region"]:
        kept["budget"] = [row for row in tables["budget"] if row["region"] in rows["sales.region"]]
    return {
        table: [{key: cell for key, cell in row.items() if f"{table}.{key}" not in hidden} for row in kept[table]]
        for table in kept
    }


def saved(folder, tables):
    folder.mkdir()
    for name, rows in tables.items():
        with (folder / f"{name}.csv").open("w", newline="") as file:
            writer = csv.DictWriter(file, rows[0])
            writer.writeheader()
            writer.writerows(rows)
    return folder


@pytest.mark.parametrize("seed", range(8))
def test_narrowed_data_answers_as_a_cut_down_copy_does(tmp_path, seed):
    random = Random(seed)
    tables = invented(random)
    columns = [("sales.region", REGIONS), ("customers.segment", SEGMENTS), ("products.category", CATEGORIES)]
    chosen = [columns[seed % 3], *random.sample(columns, seed // 4)]
    rows = {name: tuple(random.sample(values, random.randint(1, len(values) - 1))) for name, values in chosen}
    hidden = tuple(random.sample(["sales.cogs", "customers.segment", "sales.region"], random.randint(0, 1)))
    whole, copy = saved(tmp_path / "whole", tables), saved(tmp_path / "copy", cut_down(tables, rows, hidden))
    with held(whole, rows=rows, hidden=hidden) as narrowed, held(copy) as plain:
        assert sizes(narrowed) == sizes(plain)
        profiles = [
            {f.name: (f.values, f.distinct, f.first, f.last) for f in each.catalog.fields.values()}
            for each in (narrowed, plain)
        ]
        assert profiles[0] == profiles[1]
        answered = 0
        for _ in range(10):
            metric = random.choice(["revenue", "gross_margin", "count(customers)", "max(sales.revenue)"])
            query = {
                "dimensions": random.sample(["sales.region", "segment", "product_name"], random.randint(0, 2)),
                **random.choice([{}, {"grain": "month"}, {"period": "2025-Q2", "compare": "budget"}]),
            }
            expected = rows_of(plain, metric, **query)
            assert rows_of(narrowed, metric, **query) == expected
            answered += bool(expected)
        assert answered
