"""A hidden column stays hidden whatever happens to its file, and cannot be worked out from what is left."""

import csv
from random import Random

import pytest
from openpyxl import Workbook

from tests.grocer import write
from tests.semantic.access.firm import held, rows_of

HEADER = ["employee", "department", "started", "salary"]
PEOPLE = [["Ada", "Sales", "2020-01-13"], ["Bo", "Sales", "2021-02-14"], ["Cy", "Depot", "2022-03-15"]]
SALARIES, RAISED = (51_300, 62_700, 73_900), (52_111, 63_222, 74_333)
SALES = [["date", "region", "revenue"], ["2025-01-15", "North", 100], ["2025-02-15", "South", 250]]


def staff(salaries=SALARIES, header=HEADER, salary=None):
    return [
        [*header[:-1], salary or header[-1]],
        *([*person, pay] for person, pay in zip(PEOPLE, salaries, strict=True)),
    ]


def saved(folder, files):
    for name, sheets in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        if name.endswith(".csv"):
            with (folder / name).open("w", newline="") as file:
                csv.writer(file).writerows(sheets)
            continue
        book = Workbook(write_only=True)
        for title, rows in sheets.items():
            sheet = book.create_sheet(title)
            for row in rows:
                sheet.append(row)
        book.save(folder / name)
    return folder


def cells(session):
    """Every value that any query could reach."""
    fields = [field.name for field in session.catalog.fields.values() if field.column]
    return {
        str(cell).removesuffix(".0")
        for name in fields
        for row in rows_of(session, dimensions=(name,)) or ()
        for cell in row
    }


def columns(session):
    return {field.short for field in session.catalog.fields.values()}


FOLDERS = {
    "a download beside it": {"staff.xlsx": {"S": staff()}, "staff (1).xlsx": {"S": staff(RAISED)}},
    "only a copy": {"Copy of Staff FINAL.xlsx": {"S": staff()}},
    "a second sheet": {
        "staff.xlsx": {"People": staff(), "Teams": [["department", "floor"], ["Sales", 1], ["Depot", 2]]}
    },
    "a pivot": {
        "staff.xlsx": {"People": staff(), "Pivot": [["employee", "Sum of Salary"], ["Ada", 52_111], ["Bo", 7]]}
    },
    "a renamed file": {"employees.csv": staff()},
    "next year's file by another name": {"staff.csv": staff(), "people.csv": staff(RAISED)},
    "a folder for each year": {"2024/staff.csv": staff(), "2025/staff.csv": staff(RAISED)},
    "a renamed header": {"staff.csv": staff(salary="Base pay")},
    "a header renamed in one file": {"staff 2024.csv": staff(), "staff 2025.csv": staff(RAISED, salary="Base pay")},
    "everything renamed": {"staff.csv": staff(), "hr.csv": staff(header=["Name", "Abteilung", "Eintritt", "Gehalt"])},
}


@pytest.mark.parametrize("files", FOLDERS.values(), ids=FOLDERS)
def test_a_hidden_column_is_followed_and_other_data_is_still_seen(tmp_path, files):
    secrets = set(map(str, (*SALARIES, *RAISED)))
    with held(saved(tmp_path, {**files, "sales.csv": SALES}), hidden=("staff.salary",)) as session:
        assert cells(session) & secrets == set()
        assert rows_of(session, "sum(sales.revenue)") == [(350,)]


def test_the_same_probe_finds_the_salaries_when_nothing_is_hidden(tmp_path):
    with held(saved(tmp_path, {"staff.csv": staff()})) as session:
        assert cells(session) >= set(map(str, SALARIES))


def test_the_rest_of_a_workbook_stays_in_sight(tmp_path):
    with held(saved(tmp_path, FOLDERS["a second sheet"]), hidden=("staff.salary",)) as session:
        assert columns(session) == {"employee", "department", "started", "floor"}


def test_a_namesake_that_is_another_figure_stays_in_sight(tmp_path):
    budget = [SALES[0], ["2025-01-15", "North", 100], ["2025-02-15", "South", 300]]
    bonuses = [["employee", "revenue"], ["Ada", 7], ["Bo", 9]]
    files = {"sales.csv": SALES, "budget.csv": budget, "targets met.csv": bonuses}
    with held(saved(tmp_path, files), hidden=("budget.revenue",)) as session:
        assert rows_of(session, "sum(sales.revenue)") == [(350,)] and "budget.revenue" not in session.catalog.fields


DERIVED = {
    "profit": lambda quantity, revenue, cogs, freight: round(revenue - cogs, 2),
    "Deckungsbeitrag": lambda quantity, revenue, cogs, freight: round(revenue - cogs - freight, 2),
    "margin": lambda quantity, revenue, cogs, freight: round((revenue - cogs) / revenue, 3),
    "margin_pct": lambda quantity, revenue, cogs, freight: round(100 * (revenue - cogs) / revenue, 1),
    "unit_cost": lambda quantity, revenue, cogs, freight: round(cogs / quantity, 2),
    "charge": lambda quantity, revenue, cogs, freight: -cogs,
}


def orders(random, derived):
    rows = [["date", "quantity", "revenue", "cogs", "freight", *derived]]
    for day in range(1, 29):
        amounts = [
            random.randint(2, 9),
            *(round(random.uniform(*span), 2) for span in ((500, 900), (100, 400), (5, 50))),
        ]
        rows.append([f"2025-01-{day:02}", *amounts, *(DERIVED[name](*amounts) for name in derived)])
    return rows


@pytest.mark.parametrize("derived", [(), *((name,) for name in DERIVED), tuple(DERIVED)], ids=str)
def test_what_was_worked_out_from_a_hidden_cost_is_hidden_and_nothing_else_is(tmp_path, derived):
    with held(saved(tmp_path, {"sales.csv": orders(Random(len(derived)), derived)}), hidden=("sales.cogs",)) as session:
        assert columns(session) == {"date", "quantity", "revenue", "freight"}


def test_a_chain_through_a_lookup_is_broken(tmp_path):
    files = {
        "sales.csv": "product_id,quantity,revenue,profit\nP1,2,50,43\nP2,3,90,56.25\nP1,5,120,102.5\n",
        "products.csv": "product_id,product_name,unit_cost\nP1,Figs,3.5\nP2,Yams,11.25\n",
    }
    with held(write(tmp_path, files), hidden=("products.unit_cost",)) as session:
        assert columns(session) == {"product_id", "product_name", "quantity", "revenue"}
        assert "sales.profit" in session.disclosures[0].text


def test_a_running_balance_goes_with_its_amounts(tmp_path):
    bank = "date,payee,amount,balance\n2025-01-13,A,-20,980\n2025-01-14,B,-35,945\n2025-01-15,C,400,1345\n"
    with held(write(tmp_path, {"bank.csv": bank}), hidden=("bank.amount",)) as session:
        assert columns(session) == {"date", "payee"}
    with held(tmp_path, hidden=("bank.balance",)) as session:
        assert "amount" in columns(session)


def test_tax_at_a_rate_that_never_varies_gives_the_amount_away(tmp_path):
    rows = "item,cost,rate,with_tax\nA,100,0.2,120\nB,255,0.2,306\nC,40,0.2,48\n"
    with held(write(tmp_path, {"buying.csv": rows}), hidden=("buying.cost",)) as session:
        assert columns(session) == {"item", "rate"}


def test_columns_that_only_look_related_stay_in_sight(tmp_path):
    files = {
        "customers.csv": "customer_id,name,city,phone\nC1,Alder,Ely,555-01\nC2,Birch,Rye,555-02\n",
        "suppliers.csv": "supplier_id,name,city,phone\nS1,Cedar,Wem,555-03\nS2,Damson,Diss,555-04\n",
        "tracks.csv": "title,price,bytes,seconds\nA,0.99,30000,301\nB,0.99,41000,409\nC,0.99,22000,222\n",
    }
    with held(write(tmp_path, files), hidden=("customers.phone", "tracks.price")) as session:
        assert {"suppliers.phone", "tracks.bytes", "tracks.seconds"} <= session.catalog.fields.keys()


def test_a_ratio_gives_a_figure_away_even_when_all_are_rounded(tmp_path):
    random, lines = Random(0), ["Quantity,Sales,Profit,Return"]
    for _ in range(60):
        sales, share = random.uniform(5, 900), random.uniform(0.05, 0.45)
        lines.append(f"{random.randint(1, 9)},${sales:.0f},${sales * share:.0f},{share:.0%}")
    with held(write(tmp_path, {"shop.csv": "\n".join(lines)}), hidden=("shop.profit",)) as session:
        assert columns(session) == {"quantity", "sales"}
