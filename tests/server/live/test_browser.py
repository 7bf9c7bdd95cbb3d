"""The pages in a real Chromium, as a controller uses them."""

import openpyxl
import pytest

from tests import grocer
from tests.server.live.serving import ServedTenant

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=120_000)


@pytest.fixture
def page(chromium, server, tmp_path):
    """An admin of a tenant with no data. An error, a breach of policy or an outside request fails the test."""
    context, complaints = chromium.new_context(base_url=server.url), []
    context.set_default_timeout(120_000)
    page = context.new_page()
    page.on("pageerror", lambda error: complaints.append(error))
    page.on("console", lambda message: "Content Security Policy" in message.text and complaints.append(message.text))
    page.on("request", lambda request: request.url.startswith(server.url) or complaints.append(request.url))
    with ServedTenant(server, tmp_path / "new", {}) as served:
        page.goto("/data")
        page.get_by_label("Your token").fill(served.token("ada", "--role", "admin"))
        page.keyboard.press("Enter")
        expect(page.get_by_text("There is no data yet")).to_be_visible()
        yield page
    context.close()
    assert complaints == []


def upload(page, name, text):
    page.locator("[type=file]").set_input_files({"name": name, "mimeType": "text/csv", "buffer": text.encode()})


def put(page, question):
    page.locator("input[name=question]").fill(question)
    page.keyboard.press("Enter")


def test_from_an_upload_to_a_figures_evidence_and_a_correction(page):
    upload(page, "sales.xlsx", "not a workbook")
    expect(page.get_by_role("status")).to_contain_text("sales.xlsx:")
    upload(page, "sales.csv", grocer.SALES.replace("North", "<i>North</i>"))
    expect(page.get_by_text("8 rows from sales.csv")).to_be_visible()

    page.get_by_role("link", name="Ask").click()
    put(page, "dosh by region in Q2 2025")
    page.get_by_label("Your correction").fill("dosh means revenue")
    page.get_by_role("button", name="Teach").click()
    expect(page.get_by_role("status")).to_contain_text("dosh")

    put(page, "dosh by region in Q2 2025")
    answer = page.frame_locator("iframe")
    expect(answer.get_by_role("row").filter(has_text="<i>North</i>")).to_contain_text("1,010")
    answer.get_by_role("button", name="1,200").first.click()
    expect(answer.get_by_role("dialog")).to_contain_text("SELECT")
    # By keyboard, since Chromium sends a click that comes straight after a scroll to the frame that was there before.
    page.get_by_text("How it was worked out").press("Enter")
    expect(page.locator(".timeline li").filter(has_text="built-in planner").first).to_be_visible()

    page.get_by_role("link", name="Learning").press("Enter")
    expect(page.locator("ins")).to_have_text("+ revenue")


def test_a_question_back_is_answered_with_a_click(page):
    upload(page, "sales.csv", grocer.AMBIGUOUS_DATES)
    expect(page.get_by_text("2 rows from sales.csv")).to_be_visible()
    page.goto("/")
    put(page, "revenue in April 2025")
    page.get_by_role("button", name="day-first").click()
    expect(page.frame_locator("iframe").get_by_role("button", name="20", exact=True).first).to_be_visible()


def test_a_pack_is_watched_as_it_is_built_and_then_read_and_downloaded(page, tmp_path):
    upload(page, "sales.csv", grocer.SALES)
    expect(page.get_by_text("8 rows from sales.csv")).to_be_visible()
    page.get_by_role("link", name="Packs").click()
    page.get_by_label("Period").fill("2025-Q2")
    page.get_by_role("button", name="Build the pack").click()
    expect(page.frame_locator("iframe").get_by_role("button", name="33.7%").first).to_be_visible()
    with page.expect_download() as started:
        page.get_by_label("Download as Excel").click()
    started.value.save_as(tmp_path / "pack.xlsx")
    book = openpyxl.load_workbook(tmp_path / "pack.xlsx", data_only=True)
    assert any(3018 in row for sheet in book for row in sheet.values)
