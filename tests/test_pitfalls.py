"""One model-written case for each kind of fault that gives a wrong figure with a valid citation, through `ask`."""

from datetime import date

import pytest

import milliner
from tests.grocer import write


@pytest.fixture
def ask(tmp_path):
    def ask(question, **files):
        folder = write(tmp_path / "data", {f"{name}.csv": text for name, text in files.items()})
        return Said(milliner.ask(question, folder, today=date(2024, 9, 12)).model_dump(mode="json"))

    return ask


class Said:
    def __init__(self, outcome):
        self.status = outcome["status"]
        self.rows = outcome["table"]["rows"] if outcome["table"] else []
        self.figures = [figure["value"] for figure in outcome["figures"]]
        self.values = self.figures + [cell for row in self.rows for cell in row]
        self.words = " ".join([outcome["text"], *outcome["gaps"]])


def test_a_total_is_of_every_row_and_not_of_those_shown(ask):
    said = ask("revenue by customer", sales="customer,revenue\n" + "".join(f"Firm {n},3\n" for n in range(700)))
    assert 2100 in said.figures
    assert len(said.rows) == 700


def test_new_and_lost_members_are_part_of_a_change(ask):
    sales = "date,product,revenue\n2024-07-02,Oak,40\n2024-07-31,Elm,90\n2024-08-02,Oak,43\n2024-08-31,Ash,20\n"
    said = ask("Why did revenue change in August?", sales=sales)
    assert {-67, -90, 20} <= set(said.values)


def test_growth_on_a_loss_is_an_amount_and_no_percentage(ask):
    said = ask("profit in August vs July", sales="date,profit\n2024-07-31,-80\n2024-08-31,-20\n")
    assert 60 in said.values
    assert not {0.75, -0.75} & set(said.values)
    assert "not meaningful" in said.words


def test_the_month_before_keeps_its_last_evening(ask):
    sales = "date,revenue\n2024-05-02,1\n2024-05-31 23:10:00,8\n2024-06-30,12\n"
    assert ask("June revenue vs the month before", sales=sales).rows[0][:2] == [12, 9]


def test_a_blank_part_counts_as_nothing_and_that_is_said(ask):
    said = ask("gross profit by team", sales="team,revenue,cogs\nShop,90,30\nRepairs,25,\n")
    assert said.rows == [["Shop", 60], ["Repairs", 25]]
    assert '"cogs" is blank' in said.words


def test_a_balance_is_not_added_up_over_time(ask):
    assert ask("cash in Q2", bank="date,cash\n2024-04-30,7\n2024-05-31,9\n2024-06-30,4\n").rows == [[4]]


def test_a_month_with_no_rows_is_not_zero(ask):
    said = ask("revenue in May", sales="date,revenue\n2024-04-10,5\n2024-06-10,6\n")
    assert (said.status, said.values) == ("declined", [])
    assert "May 2024" in said.words


def test_a_repeated_lookup_key_does_not_multiply(ask):
    stores = "store_id,city\n7,Oslo\n7,Bergen\n8,Oslo\n"
    said = ask("revenue by city", sales="store_id,revenue\n7,50\n8,5\n", stores=stores)
    assert (said.status, said.values) == ("declined", [])
    assert "store_id" in said.words


def test_a_monthly_budget_is_not_repeated_for_each_invoice(ask):
    invoices = "date,revenue\n2024-08-01,30\n2024-08-09,30\n2024-08-31,25\n"
    said = ask("August revenue vs budget", invoices=invoices, budget="month,budget\n2024-08,80\n")
    assert said.rows[0][:3] == [85, 80, 5]


def test_blanks_survive_an_exclusion(ask):
    assert ask("cost excluding Legal", costs="team,cost\nLegal,9\nShop,20\n,3\n").rows == [[23]]


def test_names_may_be_in_any_script(ask):
    said = ask("выручка by город", sales="город,выручка\nKraków,4\n東京,3\n東京,6\n")
    assert said.rows == [["東京", 9], ["Kraków", 4]]


def test_years_across_columns_are_periods(ask):
    assert ask("total for 2023", costs="Item,2022,2023,Change %\nPower,4,5,25%\nWater,2,3,50%\n").rows == [[8]]


def test_spellings_of_one_value_are_taken_together_and_that_is_said(ask):
    said = ask("revenue in nordics", sales="region,revenue\nNordics,5\nNORDICS,6\n nordics,7\nIberia,1\n")
    assert said.rows == [[18]]
    assert "case or spaces" in said.words


def test_a_mistyped_value_is_mended_aloud_and_never_gives_a_zero(ask):
    said = ask("revenue in Ibeira", sales="region,revenue\nNordics,5\nIberia,1\n")
    assert said.rows == [[1]]
    assert "Revenue for Iberia" in said.words


def test_a_ratio_over_nothing_has_no_value(ask):
    said = ask("gross margin by team", sales="team,revenue,cogs\nShop,80,20\nGifts,0,4\n")
    assert said.rows == [["Shop", 0.75], ["Gifts", None]]


def test_a_stored_ratio_is_recomputed_and_not_averaged(ask):
    sales = "team,revenue,cogs,gross margin %\nShop,90,72,20%\nRepairs,10,2,80%\n"
    assert ask("gross margin", sales=sales).rows == [[0.26]]


def test_titles_and_total_rows_are_not_data(ask):
    sales = 'Takings,\nPrinted 2 Sep 2024,\n,\nShop,Revenue\nQuay,"2,050.75"\nMill,(50.25)\n,\nTotal,"2,000.50"\n'
    assert ask("total revenue", sales=sales).rows == [[2000.5]]


def test_a_european_export_is_read_by_its_own_marks(tmp_path):
    path = tmp_path / "export.csv"
    path.write_bytes("Filiale;Umsatz\nMünchen;2.100,25\nMünchen;99,75\nDüsseldorf;8,50\n".encode("cp1252"))
    said = Said(milliner.ask("Umsatz by Filiale", path).model_dump(mode="json"))
    assert said.rows == [["München", 2200], ["Düsseldorf", 8.5]]


def test_dates_that_read_two_ways_get_a_question(ask):
    said = ask("revenue in June", sales="date,revenue\n05/06/2024,1\n06/05/2024,2\n07/08/2024,4\n")
    assert (said.status, said.values) == ("needs_input", [])


def test_codes_keep_their_leading_zeros(ask):
    assert ask("amount by account", items="account,amount\n042,9\n42,2\n042,1\n").rows == [["042", 10], ["42", 2]]


def test_an_indented_reports_subtotals_are_not_counted_twice(ask):
    report = (
        "Quay Cafe\nProfit and Loss\n\n,Jul 2024,Aug 2024,Total\nIncome,,,\n  Meals,70,80,150\n  Drinks,20,30,50\n"
        "Total Income,90,110,200\nExpenses,,,\n  Rent,15,15,30\n  Wages,40,46,86\nTotal Expenses,55,61,116\n"
        "Net Income,35,49,84\n"
    )
    assert ask("expenses in August", report=report).rows == [[61]]


def test_a_name_typed_once_in_capitals_does_not_rename_its_group(ask):
    said = ask("revenue by region", sales="region,revenue\nNordics,5\nNORDICS,6\nnordics,7\nIberia,1\n")
    assert said.rows == [["Nordics", 18], ["Iberia", 1]]


def test_conditions_and_tables_are_worded_as_a_person_would(ask):
    invoices = "invoice,due_date,payer_id,amount_outstanding\nA,2024-08-01,1,7\nB,2024-10-01,2,4\n"
    said = ask("how much is overdue by payer", open_invoices=invoices, payers="payer_id,name\n1,Ada\n2,Ben\n")
    assert "Overdue from customers by payer" in said.words


def test_a_shortfall_against_budget_is_a_variance_and_no_change(ask):
    sales = "month,team,revenue,budget\n2024-08,Shop,5,8\n2024-08,Repairs,4,3\n"
    said = ask("which team was below budget in August", sales=sales)
    assert "variance to budget below 0" in said.words


def test_a_total_of_units_is_not_the_revenue_beside_it(ask):
    orders = "id,date,total,total_amt_usd\n1,2024-06-20,3,40.50\n2,2024-07-05,2,19.25\n"
    assert "59.75" in ask("revenue", orders=orders).words


def test_a_heading_that_carries_its_lines_sum_is_not_added_to_them(ask):
    report = (
        "Profit and Loss\n\n,Jun 24,Jul 24\nTurnover,310.25,420.75\n"
        "Survey fees,200.25,300.50\nDesign fees,110,120.25\n\n"
        "less Cost of Sales,70.10,90.20\nMaterials,50.10,60\nSubcontractors,20,30.20\n\nGross Profit,240.15,330.55\n"
    )
    assert "420.75" in ask("turnover in July", profit_and_loss=report).words


def test_a_cost_that_dwarfs_a_price_beside_it_is_added_up(ask):
    ads = "date,campaign,cost,price\n2024-06-20,Spring,900.50,0.40\n2024-07-05,Spring,1100.25,0.55\n"
    assert "2,000.75" in ask("cost", ads=ads).words


def test_a_period_of_another_date_says_whose_it_is(ask):
    invoices = "inv no,invoice date,due date,revenue\nA1,2024-06-20,2024-07-20,9\nA2,2024-07-05,2024-08-04,4\n"
    assert "in July 2024 by due date was 9" in ask("revenue due in July", sales=invoices).words


def test_an_abbreviated_invoice_number_counts_invoices(ask):
    assert ask("how many invoices", sales="Inv No,revenue\nA1,9\nA1,3\nA2,4\n").rows == [[2]]


def test_the_day_of_the_export_is_no_leaving_date_for_those_who_are_active(ask):
    active = "".join(f"{n},2020-01-0{n},2024-08-31,Active\n" for n in range(1, 5))
    staff = f"employee_id,hire_date,termination_date,status\n{active}5,2020-02-01,2023-05-01,Terminated\n"
    assert ask("headcount", employees=staff).figures[0] == 4
    assert ask("how many leavers", employees=staff).figures[0] == 1


def test_a_leaving_date_that_only_some_active_staff_have_is_kept(ask):
    rows = "".join(f"{n},2020-01-0{n},{'2024-08-31' * (n < 4)},Active\n" for n in range(1, 6))
    assert ask("how many leavers", employees=f"employee_id,hire_date,termination_date,status\n{rows}").figures[0] == 3


def test_an_account_that_heads_others_by_its_code_is_not_added_to_them(ask):
    expenses = (
        "Account ID,Account,Jan 2024,Feb 2024\n2.1,Labour,50,70\n2.1.1,Wages,40,45\n2.1.2,Training,10,25\n"
        "2.2,Premises,9,8\n2.2.1,Rent,9,8\n,TOTAL,59,78\n"
    )
    said = ask("total spend", expenses=expenses)
    assert said.figures[0] == 137 and "add up to" not in said.words


def test_a_blank_month_in_a_heading_account_does_not_bring_the_headings_into_the_sum(ask):
    expenses = (
        "Account ID,Account,Jan 2024,Feb 2024\n2.1,Labour,,70\n2.1.1,Wages,40,45\n2.1.2,Training,10,25\n"
        "2.2,Premises,9,8\n2.2.1,Rent,9,8\n"
    )
    assert ask("total spend", expenses=expenses).figures[0] == 137


def test_the_stated_cost_of_a_purchase_outranks_its_quantity_at_the_list_price(ask):
    products = "product_id,product_name,unit_cost\n1,Bolt,10\n2,Nut,5\n"
    bought = "order_id,product_id,order_date,quantity,total_cost\n1,1,2024-01-05,3,27\n2,2,2024-02-05,4,16\n"
    assert ask("total spend", products=products, purchase_orders=bought).figures[0] == 43


def test_one_date_in_two_headers_makes_no_series_and_loses_no_column(ask):
    loans = "Due,Number of loans,Default (as of 2024-05-09),Repaid (as of 2024-05-09)\nA,10,1,8\nB,20,3,15\n"
    assert ask("how many loans are there", loans=loans).figures[0] == 30


def test_a_word_for_old_deals_is_no_request_to_check_the_sources(ask):
    assert ask("how many deals are stale", deals="deal_id,stale\n1,yes\n2,no\n3,yes\n").figures[0] == 2


def test_the_share_that_was_paid_is_not_all_of_it_because_every_row_has_a_date_of_payment(ask):
    rows = "1,2024-01-05,2024-02-01,100,50\n2,2024-01-09,2024-02-03,50,20\n"
    claims = f"claim_id,claim_date,paid_date,claim_amount,payout\n{rows}"
    said = ask("what percent of the claim amount did we pay", claims=claims)
    assert not said.figures and "every row matches" in said.words
