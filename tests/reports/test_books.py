"""A pack from a ledger and its budget, against sums of the generated postings."""

import io
import json
from datetime import date

import openpyxl
import pptx
import pypdfium2
import pytest

import milliner
from milliner.notes import texts
from milliner.reports.files import file_of
from tests.evidence.insights.company import TODAY, company, months_to, write_budget, write_ledger
from tests.grocer import load, write

JANUARY, JUNE = date(2025, 1, 1), date(2025, 6, 1)
ACCOUNTS = ("Materials", "Wages and Salaries", "Electricity", "Travel", "Advertising", "Software", "Legal Fees")


class Built:
    def __init__(self, folder):
        self.made = made = company(3, 24)
        budget = {
            name: round(made.total(JUNE, JUNE, account=name)) for name in (*ACCOUNTS, "Cleaning", "Rent", "Insurance")
        }
        budget["Sales"] = -round(made.total(JUNE, JUNE, "Income"))
        made.bill(date(2025, 6, 18), "Legal Fees", 91_000, "Pike LLP", "Tribunal settlement")
        made.drop(JUNE, account="Electricity")
        books = write_ledger(folder / "books", made)
        write_budget(books, budget, months_to(date(2025, 12, 1), 12))
        self.outcome = milliner.pack(books, out=folder, company="Oak & Ash Ltd", today=TODAY)
        assert self.outcome.status == "answered", self.outcome.text
        self.run = load(self.outcome.run_id)

    def table(self, title):
        return next({row[0]: row[1:] for row in t.rows} for t in self.outcome.tables if t.title.startswith(title))


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MILLINER_HOME", str(tmp_path_factory.mktemp("home")))
        return Built(tmp_path_factory.mktemp("pack"))


def test_the_statements_agree_with_the_postings(built):
    made, first = built.made, built.made.months[0]
    cash = made.total(first, JUNE, "Bank")

    assert built.table("Profit and loss for June")["Net profit"][0] == pytest.approx(made.profit(JUNE))
    assert built.table("Profit and loss for H1")["Net profit"][0] == pytest.approx(made.profit(JANUARY, JUNE))
    assert built.table("Balance sheet")["Total assets"][0] == pytest.approx(
        cash + made.total(first, JUNE, "Accounts Receivable")
    )
    assert built.table("Cash flow for June")["Cash at the end"][0] == pytest.approx(cash)


def test_page_one_leads_with_profit_and_follows_each_cause_to_its_entry(built):
    first, *_ = pypdfium2.PdfDocument(file_of(built.run, "pdf"))
    page = " ".join(first.get_textpage().get_text_range().split())

    assert page.index("worse than budget") < page.index("Legal Fees were") < page.index("Nothing was booked to Elec")
    for words in ("Oak & Ash Ltd", "Draft", "“Tribunal settlement” (Pike LLP, 18 Jun)", "An accrual may be missing"):
        assert words in page
    assert page.count("Tribunal") == 1 and not texts(built.outcome.notes, "warning")


def test_the_file_is_named_for_the_company_and_the_month(built):
    assert "/oak-ash-ltd-management-pack-2025-06-draft-" in built.outcome.file


def test_an_accounts_figure_opens_to_its_entries_but_payroll_does_not(built):
    page = built.run.rendered.content.decode()
    traces = json.loads(page.partition('id="traces">')[2].partition("</script>")[0])

    parts = [part for trace in traces.values() for part in trace.get("parts", ())]
    assert any("Pike LLP · Tribunal settlement" in words and amount == "91,000" for words, amount in parts)
    assert "Jo Bloggs" not in page


def test_excels_subtotals_and_variances_are_formulas_that_give_their_stored_values(built):
    content = file_of(built.run, "xlsx")
    formulas, values = (
        openpyxl.load_workbook(io.BytesIO(content), data_only=only)["Results"] for only in (False, True)
    )

    def worked_out(formula):
        if formula.startswith("=SUM("):
            return sum(cell.value for [cell] in values[formula[5:-1]])
        return eval(formula[1:], {cell.coordinate: cell.value for row in values for cell in row})

    live = [cell for row in formulas for cell in row if cell.data_type == "f"]
    assert all(worked_out(cell.value) == pytest.approx(values[cell.coordinate].value, abs=1e-6) for cell in live)
    for row in (row for row in formulas if row[0].value in ("Gross profit", "Net profit", "Total operating expenses")):
        assert [cell.data_type for cell in row[1:4]] == ["f"] * 3
    assert next(row for row in formulas if row[0].value == "Travel")[3].data_type == "f"


def test_slide_titles_state_findings_and_the_cover_names_no_reasoner(built):
    cover, first, *rest = pptx.Presentation(io.BytesIO(file_of(built.run, "pptx"))).slides

    assert "Oak & Ash Ltd" in (words := " ".join(shape.text for shape in cover.shapes)) and "planner" not in words
    assert first.shapes.title.text.endswith("worse than budget.")
    assert any(slide.shapes.title.text.startswith("Balance sheet at 30 Jun 2025: assets were") for slide in rest)


def test_a_pack_asks_where_an_account_belongs_rather_than_go_without_its_statements(tmp_path):
    lines = [("Sales", 0, 900), ("Purchases", 300, 0), ("Rent", 100, 0), ("Zorbing", 50, 0), ("Bank", 450, 0)]
    rows = [f"{month},{name},{debit},{credit}\n" for month in months_to(JUNE, 3) for name, debit, credit in lines]
    books = write(tmp_path / "books", {"ledger.csv": "Date,Account,Debit,Credit\n" + "".join(rows)})

    paused = milliner.pack(books, out=tmp_path, today=TODAY)
    outcome = milliner.reply(paused.run_id, next(o for o in paused.clarification.options if "perating exp" in o))

    assert "Zorbing" in paused.text and "Operating profit in June 2025 was 450" in outcome.text


def test_how_are_we_doing_gives_page_ones_findings_as_an_outcome_of_its_own(built):
    outcome = milliner.ask("How are we doing?", built.run.admitted.request.sources, today=TODAY)

    assert load(outcome.run_id).admitted.outcome == "overview"
    assert outcome.figures[0].value == pytest.approx(built.made.profit(JUNE))
    assert "“Tribunal settlement”" in outcome.text and "Nothing was booked to Electricity" in outcome.text
