"""The pages in a real Chromium, as a controller uses them."""

import csv
import io

import openpyxl
import pytest

from tests import grocer
from tests.server.live.serving import ServedTenant, ask

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=40_000)
QUESTION = "revenue by region in Q2 2025"


@pytest.fixture
def tab(chromium, server):
    """A script's error or a breach of the content security policy fails the test."""
    context, complaints = chromium.new_context(base_url=server.url), []
    context.set_default_timeout(40_000)
    page = context.new_page()
    page.on("pageerror", lambda error: complaints.append(error))
    page.on("console", lambda message: "Content Security Policy" in message.text and complaints.append(message.text))
    yield page
    context.close()
    assert complaints == []


@pytest.fixture
def new(server, tmp_path):
    """A tenant with no data."""
    with ServedTenant(server, tmp_path / "new", {}) as served:
        yield served


def sign_in(page, served, at="/", role="admin"):
    if at:
        page.goto(at)
    page.get_by_label("Your token").fill(served.token("ada", "--role", role))
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Sign out")).to_be_visible()


def upload(page, name, text):
    page.locator("#files").set_input_files({"name": name, "mimeType": "text/csv", "buffer": text.encode()})


def put(page, question):
    """Asks, and gives the answer once it has come."""
    page.locator("#question").fill(question)
    page.keyboard.press("Enter")
    return answer_to(page, question)


def answer_to(page, question):
    turn = page.locator(".turn").last
    expect(turn.get_by_role("heading", level=2)).to_have_text(question)
    expect(turn.locator(".working")).to_have_count(0)
    return page.locator(".turn").nth(page.locator(".turn").count() - 1)


def test_an_upload_is_refused_replaced_and_undone(tab, new):
    sign_in(tab, new)
    expect(tab.get_by_text("There is no data yet")).to_be_visible()
    upload(tab, "P&L – Nov.csv", grocer.SALES)
    expect(tab.get_by_text("8 rows").first).to_be_visible()
    upload(tab, "P&L – Nov.csv", "<html><body>Signed out</body></html>")
    expect(tab.get_by_role("alert")).to_contain_text("not a table")
    upload(tab, "P&L – Nov.csv", "date,revenue\n2025-04-01,5\n2025-04-13,6\n")
    expect(tab.get_by_text("2 rows").first).to_be_visible()
    tab.get_by_role("button", name="Undo the last upload").click()
    expect(tab.get_by_text("8 rows").first).to_be_visible()
    tab.get_by_role("button", name="Remove P&L").click()
    tab.get_by_role("button", name="Put back").click()
    expect(tab.get_by_text("8 rows").first).to_be_visible()


def test_a_doubt_and_a_setting_show_their_totals_before_they_are_confirmed_and_can_be_undone(tab, new):
    sign_in(tab, new)
    upload(tab, "sales.csv", grocer.AMBIGUOUS_DATES)
    tab.get_by_role("button", name="day").first.click()
    tab.get_by_role("button", name="Confirm").click()
    expect(tab.get_by_text("Waiting for your decision")).to_have_count(0)
    expect(tab.get_by_role("img", name="March has no rows")).to_be_visible()

    upload(tab, "later.csv", "date,revenue\n13/05/2025,400\n")
    expect(tab.get_by_role("table", name="Its files").get_by_role("row")).to_have_count(3)
    tab.get_by_text("Change how it is read").click()
    setting = tab.locator("form").filter(has_text="How does later.csv relate")
    setting.get_by_role("combobox").select_option("ignore")
    setting.get_by_role("button", name="Preview").click()
    expect(
        tab.get_by_role("table", name="Totals that change").get_by_role("row", name="Revenue 430 30")
    ).to_be_visible()
    tab.get_by_role("button", name="Confirm").click()
    expect(tab.get_by_role("list", name="Decisions").get_by_role("listitem")).to_have_count(2)
    colleague = new.user("bob")
    assert ask(colleague, "total revenue")["table"]["rows"] == [[30]]
    tab.get_by_role("button", name="Undo the decision on later.csv").click()
    expect(tab.get_by_role("list", name="Decisions").get_by_role("listitem")).to_have_count(1)
    assert ask(colleague, "total revenue")["table"]["rows"] == [[430]]


def test_a_conversation_stays_on_the_page_and_an_older_answer_can_be_followed_up(tab, acme):
    sign_in(tab, acme)
    expect(tab.locator("#starters button").first).to_be_visible()
    tab.locator("#question").press_sequentially("reve")
    expect(tab.get_by_role("option").first).to_be_visible()
    tab.keyboard.press("ArrowDown")
    tab.keyboard.press("Tab")
    assert tab.locator("#question").input_value().lower().startswith("revenue")

    first = put(tab, "what was revenue in Q2 2025")
    expect(first.locator(".reading-of")).to_contain_text("Revenue")
    expect(first.locator(".chip").first).to_be_visible()
    expect(put(tab, "cost in Q1 2025").locator(".headline")).to_contain_text("2,000")
    tab.reload()
    expect(first.locator(".headline")).to_contain_text("3,018")
    first.get_by_text("Follow up on this answer").click()
    first.get_by_label("Your follow-up").fill("and by region?")
    tab.keyboard.press("Enter")
    expect(answer_to(tab, "and by region?").get_by_role("row", name="South")).to_contain_text("1,200")
    expect(tab.locator(".asked h2")).to_have_text(["what was revenue in Q2 2025", "and by region?"])

    tab.get_by_role("link", name="History").click()
    tab.get_by_label("Search the questions").fill("cost")
    tab.keyboard.press("Enter")
    tab.get_by_role("link", name="cost in Q1 2025").click()
    expect(tab.locator(".asked h2")).to_have_text(["what was revenue in Q2 2025", "cost in Q1 2025"])


def test_on_a_phone_a_table_sorts_unfolds_and_downloads_and_a_figure_opens_by_keyboard(tab, server, tmp_path):
    rows = "".join(f"2025-04-01,<i>P{n:02}</i>,{n * 50}\n" for n in range(1, 31))
    tab.set_viewport_size({"width": 375, "height": 700})
    with ServedTenant(server, tmp_path / "many", {"sales.csv": f"date,product,revenue\n{rows}"}) as served:
        sign_in(tab, served)
    answer = put(tab, "revenue by product")
    answer.get_by_role("link", name="Show all 30 rows").click()
    expect(answer.locator("tbody tr")).to_have_count(30)
    for order, first in (("descending", "1,500"), ("ascending", "50")):
        answer.get_by_role("link", name="Revenue").last.press("Enter")
        expect(answer.locator("[aria-sort]")).to_have_attribute("aria-sort", order)
        expect(answer.locator("tbody td").first).to_have_text(first)
    with tab.expect_download() as started:
        answer.get_by_role("link", name="as CSV").click()
    assert sum(float(row[1]) for row in [*csv.reader(started.value.path().read_text().splitlines())][1:]) == 23_250

    answer.locator("tbody td a").first.press("ArrowDown")
    tab.keyboard.press("Enter")
    drawer = tab.get_by_role("dialog")
    expect(drawer.get_by_role("heading", level=2)).to_contain_text("<i>P02</i>")
    expect(drawer.get_by_role("row").filter(has_text="sales.csv")).to_contain_text(["<i>P02</i>"])
    expect(drawer.locator("pre").first).to_be_hidden()
    drawer.get_by_text("The SQL").press("Enter")
    expect(drawer.locator("pre").first).to_contain_text("SELECT")
    tab.keyboard.press("Escape")
    expect(answer.locator("tbody td a").nth(1)).to_be_focused()
    assert tab.evaluate("document.documentElement.scrollWidth") == 375


def test_a_correction_outlasts_a_lost_network_and_an_ended_sign_in_and_is_turned_off_and_on(tab, acme):
    sign_in(tab, acme, role="analyst")
    answer = put(tab, "dosh in Q2 2025")
    answer.get_by_text("Teach a word").click()
    answer.get_by_label("Your correction").fill("dosh means revenue")
    tab.context.set_offline(True)
    tab.keyboard.press("Enter")
    expect(answer.get_by_role("alert")).to_contain_text("could not be reached")
    tab.context.set_offline(False)
    tab.context.clear_cookies()
    tab.keyboard.press("Enter")
    answer.get_by_role("link", name="Sign in again").click()
    sign_in(tab, acme, at=None, role="analyst")
    expect(answer.get_by_label("Your correction")).to_have_value("dosh means revenue")
    answer.get_by_role("button", name="Teach", exact=True).click()
    answer.get_by_role("button", name="Ask it again").click()
    expect(tab.locator(".turn").nth(1).locator(".headline")).to_contain_text("3,018")

    tab.get_by_role("link", name="Learning").click()
    lesson = tab.get_by_role("listitem").filter(has_text="“dosh” means “revenue”")
    for button, badge in (("Turn off", "Off"), ("Turn on", "In use")):
        lesson.get_by_role("button", name=button).click()
        expect(lesson.locator(".badge")).to_have_text(badge)


def test_a_clarification_is_answered_with_a_click(tab, server, tmp_path):
    with ServedTenant(server, tmp_path / "dates", {"sales.csv": grocer.AMBIGUOUS_DATES}) as served:
        sign_in(tab, served)
    answer = put(tab, "revenue in April 2025")
    answer.get_by_role("button", name="day").click()
    expect(answer.locator(".figure")).to_have_text("20")


def test_a_person_signs_in_through_their_organisation_and_comes_back_to_their_page(tab, acme, issuer):
    tab.goto("/learning")
    tab.get_by_role("link", name="Continue with your organisation").click()
    expect(tab.get_by_role("heading", name="Your lessons")).to_be_visible()


def test_a_pack_is_written_in_issued_corrected_and_reissued(tab, new):
    sign_in(tab, new)
    upload(tab, "sales.csv", grocer.SALES)
    tab.get_by_role("link", name="Build a pack").click()
    tab.get_by_label("Month", exact=True).select_option(label="May 2025")
    tab.get_by_role("button", name="Build the pack").click()
    pack, sections = tab.frame_locator("iframe"), tab.locator("[data-section]")
    expect(pack.get_by_text("May 2025").first).to_be_visible()

    titles = [section.get_attribute("data-section") for section in sections.all()]
    sections.first.get_by_role("textbox").fill("Quinces came <late>.")
    expect(tab.get_by_role("button", name="Issue the pack")).to_be_disabled()
    sections.nth(1).locator("summary").click()
    tab.get_by_label(f"Hide {titles[1]}").check()
    tab.get_by_label(f"Move {titles[1]} down").click()
    tab.get_by_role("button", name="Update the draft").click()
    expect(pack.get_by_text("Quinces came <late>.")).to_be_visible()
    expect(sections.nth(2)).to_contain_text(f"{titles[1]} Hidden")
    expect(pack.get_by_role("tab", name=titles[1])).to_have_count(0)
    tab.get_by_role("button", name="Issue the pack").click()
    expect(pack.get_by_text("issued by ada").first).to_be_visible()
    first_issue = tab.url

    tab.goto("/data")
    upload(tab, "sales.csv", grocer.SALES.replace("1200", "1275"))
    expect(tab.get_by_text("Version 2", exact=True)).to_be_visible()
    tab.goto(first_issue)
    tab.get_by_role("button", name="Draft a reissue").click()
    expect(tab.get_by_role("row").filter(has_text="1,200").filter(has_text="1,275").first).to_be_visible()
    expect(pack.get_by_text("Quinces came <late>.")).to_be_visible()
    tab.get_by_role("button", name="Reissue the pack").click()
    expect(tab.get_by_role("heading", level=1)).to_contain_text("Issue 2")
    second_issue = tab.url

    tab.goto("/packs")
    expect(tab.locator(".list .badge")).to_have_text(["Issue 2", "Issue 1, replaced"])
    tab.get_by_text("Every month").click()
    tab.get_by_label("Day of the month").select_option("9")
    tab.get_by_role("button", name="Schedule it").click()
    expect(tab.get_by_text("The next draft is due")).to_contain_text("-09 at 07:00")
    tab.get_by_role("button", name="Stop").click()
    expect(tab.get_by_text("Have a draft built")).to_be_visible()

    tab.get_by_role("button", name="Sign out").click()
    sign_in(tab, new, at=None, role="viewer")
    expect(tab).to_have_url(second_issue)
    tab.goto(first_issue)
    with tab.expect_download() as started:
        tab.get_by_label("Download as Excel").click()
    book = openpyxl.load_workbook(io.BytesIO(started.value.path().read_bytes()), data_only=True)
    figures = {value for sheet in book for row in sheet.values for value in row}
    assert (1200 in figures, 1275 in figures, "issue-1" in started.value.suggested_filename) == (True, False, True)
