"""Joins, metrics and names in tables as businesses keep them."""

import sqlite3
from contextlib import closing

import pytest

from milliner.semantic.results import Refusal
from tests.semantic.catalogs import infer


def database(folder, script):
    with closing(sqlite3.connect(folder / "base.db")) as connection:
        connection.executescript(script)
    return infer(folder)


def joins(inferred):
    return {join.many: join.one for join in inferred.catalog.joins}


def test_a_list_is_looked_up_by_the_name_that_its_rows_go_by(tmp_path):
    crm = infer(
        tmp_path,
        teams="row_id,sales_agent,office\n1,Ann,East\n2,Bob,East\n3,Cy,West",
        car_models="car_id,model\n1,Ace\n2,Bay",
        sales_by_model="day,model,sales_agent,units\n2025-01-05,Ace,Ann,1\n2025-01-06,Ace,Cy,2\n2025-01-07,Bay,Bob,4",
    )
    assert crm.by("units", "office") == {"East": 5, "West": 2}
    assert joins(crm)["sales_by_model.model"] == "car_models.model"


def test_a_name_beside_its_id_is_no_second_join(tmp_path):
    desk = infer(
        tmp_path,
        clients_sheet="_ClientID,client_name\n1,Ames\n2,Boyd",
        tickets="ticket_id,_ClientID,client_name\n1,1,Ames\n2,1,Ames\n3,2,Boyd",
    )
    assert joins(desk) == {"tickets.client_id": "clients_sheet.client_id"}
    assert desk.catalog.entities["clients_sheet"].label == "clients"


def test_a_declared_key_outranks_a_guess_and_may_be_of_another_type(tmp_path):
    base = database(
        tmp_path,
        """CREATE TABLE allergy_type (allergy TEXT PRIMARY KEY, kind TEXT);
        CREATE TABLE pupil (code TEXT PRIMARY KEY, name TEXT);
        CREATE TABLE has_allergy (who INTEGER REFERENCES pupil(code), allergy TEXT REFERENCES allergy_type(allergy));
        INSERT INTO allergy_type VALUES ('Cat', 'animal'), ('Soy', 'food');
        INSERT INTO pupil VALUES ('1', 'Ann'), ('X2', 'Bob');
        INSERT INTO has_allergy VALUES (1, 'Cat'), (1, 'Soy'), (NULL, 'Soy')""",
    )
    assert base.by("count(has_allergy)", "kind") == {"animal": 1, "food": 2}
    assert base.by("count(has_allergy)", "pupil.name")["Ann"] == 2


def test_a_table_with_a_secret_key_is_used_by_its_names(tmp_path):
    clinic = database(
        tmp_path,
        """CREATE TABLE patient (ssn INTEGER PRIMARY KEY, name TEXT);
        CREATE TABLE visit (id INTEGER PRIMARY KEY, who INTEGER REFERENCES patient(ssn));
        INSERT INTO patient VALUES (111223333, 'Ann'), (444556666, 'Bob');
        INSERT INTO visit VALUES (1, 111223333), (2, 111223333), (3, 444556666)""",
    )
    assert clinic.by("count(visit)", "patient") == {"Ann": 2, "Bob": 1}
    assert "111223333" not in repr(clinic.run("count(visit)", dimensions=("patient",))) + repr(clinic.catalog)
    assert isinstance(clinic.run("count(visit)", dimensions=("visit.who",)), Refusal)


@pytest.mark.parametrize(
    ("text", "metric", "figure"),
    [
        ("campaign,orders,revenue\nA,4,100\nB,4,60", "average_order_value", 20),
        ("campaign,clicks,fb_spent\nA,4,10\nB,6,20", "cost_per_click", 3),
        ("unit price,quantity,discount applied\n10,2,0.25\n5,1,0", "revenue", 20),
        ("deal,stage,close_value\nA,Won,5\nB,Lost,7\nC,Won,1", "won_value", 6),
        ("client_id,attrition_flag\n1,Attrited Customer\n2,Existing Customer", "churn_rate", 0.5),
        ("customer,avg_purchase_amount\nA,10\nB,30", "avg_purchase_amount", 20),
    ],
)
def test_a_metric_is_worked_out_as_an_analyst_would(tmp_path, text, metric, figure):
    assert infer(tmp_path, export=text).value(metric) == figure


def test_zeros_and_ones_are_a_flag_unless_they_count_and_fractions_are_a_ratio(tmp_path):
    lines = "".join(f"\n{n % 2},{n % 2},0.{n},0.{n}" for n in range(1, 9))
    catalog = infer(tmp_path, export="loyalty_member,clicks,usage_ratio,fx_rate" + lines).catalog
    found = [(field.role.value, field.unit.kind) for field in catalog.fields_of("export")]
    assert found == [("category", "number"), ("measure", "number"), ("measure", "ratio"), ("measure", "number")]


def test_a_time_of_day_beside_a_date_gives_the_hour(tmp_path):
    till = infer(tmp_path, till="date,time,sales\n2025-01-05,9:05 am,1\n2025-01-05,1:10 PM,2\n2025-01-06,13:59:00,4")
    assert till.by("sales", "hour") == {9: 1, 13: 6}


def test_a_year_and_a_months_name_date_a_databases_rows(tmp_path):
    script = """CREATE TABLE tips (year INTEGER, month TEXT, likes INTEGER);
        INSERT INTO tips VALUES (2024, 'March', 1), (2025, 'March', 2), (2025, 'April', 4)"""
    assert database(tmp_path, script).value("likes", period="2025-Q1") == 2


def test_firsts_of_months_over_several_years_are_not_days_of_january(tmp_path):
    lines = "".join(f"\n{month}/1/{year},{month}" for year in (2023, 2024) for month in range(1, 6))
    assert infer(tmp_path, export="start,sales" + lines).value("sales", period="2024-04") == 4


def test_undated_figures_take_the_date_of_the_event_that_they_look_up(tmp_path):
    plant = infer(
        tmp_path,
        runs="run_id,run_date,units\n1,2025-01-05,50\n2,2025-02-07,60",
        faults="fault_id,run_id,rejects\n1,1,2\n2,2,3\n3,2,4",
    )
    assert plant.value("rejects", period="2025-02") == 7


def test_people_who_are_listed_twice_are_counted_once(tmp_path):
    firm = infer(tmp_path, employees="employee_id,name\n1,Ann\n1,Ann\n2,Bob", pay="employee_id,bonus\n1,5\n2,7")
    assert firm.value("employees") == 2


def test_names_are_those_that_a_person_would_use(tmp_path):
    catalog = infer(
        tmp_path,
        list_of_movies="mID,title\n1,Up\n2,Jaws",
        rating="movie_id,stars\n1,4\n1,5",
        regions="state_code,region\nME,East\nNY,East\nCA,West\nOR,West",
        dept="dept_id,Fname,LAST_NAME\n1,Ann,Ames",
    ).catalog
    labels = {name: entity.label for name, entity in catalog.entities.items()}
    assert labels == {"list_of_movies": "movies", "rating": "ratings", "regions": "states", "dept": "departments"}
    assert catalog.fields["list_of_movies.m_id"].label == "Movie ID"
    assert [field.label for field in catalog.fields_of("dept")][1:] == ["First name", "Last name"]


def test_a_key_is_found_by_its_initials_or_under_a_longer_name(tmp_path):
    buying = infer(
        tmp_path,
        purchase_orders="po_id,po_date,sales_agent_code,po_amount\nP1,2025-01-05,A1,10\nP2,2025-01-06,A2,20",
        deliveries="delivery_id,po_id,delivery_date\n1,P1,2025-01-09\n2,P1,2025-01-12",
        field_staff="agent_code,agent_name\nA1,Ann\nA2,Bob",
    )
    assert joins(buying) == {
        "deliveries.po_id": "purchase_orders.po_id",
        "purchase_orders.sales_agent_code": "field_staff.agent_code",
    }


def test_the_number_of_a_line_is_no_revenue(tmp_path):
    lines = infer(tmp_path, order_lines="order_id,order_line,order_date,quantity\n1,1,2025-01-05,3\n1,2,2025-01-05,4")
    assert lines.catalog.concept("revenue") is None


def test_a_customer_goes_by_its_own_name_and_not_its_contacts(tmp_path):
    rows = "customerNumber,customerName,contactLastName,contactFirstName\n1,Alder Ltd,Ames,Ann\n2,Birch Inc,Boyd,Bob"
    assert infer(tmp_path, customers=rows).catalog.entities["customers"].display == ("customers.customer_name",)


def test_words_that_start_every_tables_name_are_no_part_of_it(tmp_path):
    names = ("products", "customers", "channels")
    shop = infer(
        tmp_path, **{f"fashion_store_{name}": f"{name[:-1]}_id,{name[:-1]}_name\n1,Ace\n2,Bay" for name in names}
    )
    assert {entity.label for entity in shop.catalog.entities.values()} == set(names)


@pytest.mark.parametrize(
    ("tables", "expected"),
    [
        (
            {
                "departments": "dept_id,dept_name,budget,opened\n1,Ops,10,2020-01-01\n2,IT,20,2021-01-01",
                "employees": "emp_id,dept_id,salary\n1,1,5\n2,1,6\n3,2,7",
            },
            {"employees.dept_id": "departments.dept_id"},
        ),
        (
            {
                "users": "user_email,team\na@example.org,Ops\nb@example.org,IT",
                "installations": "device_id,user_email\nL1,a@example.org\nL2,a@example.org\nL3,b@example.org",
            },
            {"installations.user_email": "users.user_email"},
        ),
        (
            {
                "companies": "company_id,company_name\n23BHLPX06,Ames\n23GCUTX72,Boyd",
                "bids": "bid_id,bidder_id,price\n1,23BHLPX06,5\n2,23BHLPX06,6\n3,23GCUTX72,7",
            },
            {"bids.bidder_id": "companies.company_id"},
        ),
        (
            {
                "stores": "store_id,store_name\nS01,Quay\nS02,Hill",
                "purchases": "purchase_id,supplier_id,amount\n1,S01,5\n2,S01,6\n3,S02,7",
            },
            {},
        ),
        (
            {
                "products": "sku,category\n185652,Wine\n144828,Beer\n128595,Beer",
                "counts": "item_no,qty_on_hand\n185652,5\n144828,6",
            },
            {"counts.item_no": "products.sku"},
        ),
        (
            {
                "jobs_v9": "job_id,job_date,total\n1,2025-01-06,5\n2,2025-01-07,6",
                "services_v9": "job_id,service,price\n1,Roof,2\n1,Path,3\n2,Roof,6",
            },
            {"services_v9.job_id": "jobs_v9.job_id"},
        ),
    ],
    ids=["abbreviated", "email", "long codes", "short codes alike by chance", "articles", "versioned names"],
)
def test_a_key_is_joined_where_its_header_or_its_values_leave_no_doubt(tmp_path, tables, expected):
    assert joins(infer(tmp_path, **tables)) == expected


def test_a_few_repeated_numbers_do_not_make_snapshots_of_a_list_of_invoices(tmp_path):
    lines = (f"INV{min(n, 27)},2025-01-{n:02},100,{n}" for n in range(1, 29))
    ledger = infer(tmp_path, receivables="invoice_id,invoice_date,invoice_amount,outstanding\n" + "\n".join(lines))

    assert ledger.catalog.concept("receivables").formula == "sum(receivables.outstanding)"


def test_a_product_goes_by_its_description_and_not_by_its_vendors_contact(tmp_path):
    shop = infer(tmp_path, products="sku,description,contact_first_name,contact_last_name\nA1,Gin,Al,Ek\nA2,Rum,Al,Ek")

    assert shop.catalog.entities["products"].display == ("products.description",)
