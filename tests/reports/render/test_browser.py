"""The page in a real Chromium."""

import pypdfium2
import pytest

from tests.reports.render.packs import NAMES

HOST = """<!doctype html>
<iframe name="pack" src="pack.html" width="1000" height="300" style="border: 0"></iframe>
<iframe name="neighbour"></iframe>
<script>
addEventListener("message", ({ data }) => {
  if (data.type === "milliner:height") document.querySelector("iframe").height = data.height;
});
</script>
"""
LABELS_AT_FAULT = """() => [...document.querySelectorAll("svg")].flatMap((svg) => {
  if (!svg.checkVisibility()) return [];
  const frame = svg.getBoundingClientRect();
  const texts = [...svg.querySelectorAll("text")].map((text) => [text.textContent, text.getBoundingClientRect()]);
  const meet = (a, b) => a.left < b.right - 1 && b.left < a.right - 1 && a.top < b.bottom - 3 && b.top < a.bottom - 3;
  const strays = (box) => box.left < frame.left - 8 || box.right > frame.right + 8;
  return texts.filter(([, box]) => strays(box) || texts.some(([, other]) => other !== box && meet(box, other)));
})"""


@pytest.fixture
def visit(chromium, tmp_path):
    """Opens a pack from a file, and fails the test if the page logs an error or loads anything."""
    context, complaints = chromium.new_context(offline=True), []

    def visit(job, width=1200, name="pack.html"):
        (tmp_path / "pack.html").write_bytes(job.rendered("html"))
        (tmp_path / "host.html").write_text(HOST)
        page = context.new_page()
        for event in ("pageerror", "console", "dialog"):
            page.on(event, lambda complaint: complaints.append(complaint))
        page.on("request", lambda request: request.url.endswith(".html") or complaints.append(request.url))
        page.set_viewport_size({"width": width, "height": 800})
        page.goto((tmp_path / name).as_uri())
        return page

    yield visit
    context.close()
    assert complaints == []


def shown(page):
    return [panel.get_attribute("data-place") for panel in page.locator("[role=tabpanel]:visible").all()]


def test_tabs_answer_to_the_mouse_and_the_keyboard(visit, demo):
    page = visit(demo)
    assert shown(page) == ["Summary"]
    page.get_by_role("tab", name="Margin").click()
    assert shown(page) == ["Margin"]
    for key, title in (("ArrowLeft", "Trading"), ("End", "Evidence"), ("ArrowRight", "Summary")):
        page.keyboard.press(key)
        assert shown(page) == [title]


def test_a_click_on_a_figure_shows_its_cell_formula_query_and_source(visit, awkward):
    page = visit(awkward)
    page.get_by_role("button", name="+21.4%").click()
    trace = page.get_by_role("dialog").inner_text()
    for words in ("21.429%", "a1, row 1, column 4", "(£8,500 − £7,000) ÷ £7,000", "SELECT", "sales.csv", NAMES[-1]):
        assert words in trace


def test_figures_in_tables_and_charts_open_by_keyboard(visit, awkward):
    page = visit(awkward)
    page.get_by_role("button", name="8,500").focus()
    for key in ("ArrowRight", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    assert page.locator(".exact").inner_text() == "£6,000"
    page.keyboard.press("Escape")
    assert page.locator(":focus").inner_text() == "6,000"
    page.locator("#tab-2").click()
    for key in ("Tab", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    assert page.locator(".exact").inner_text() == "£7,000"


def test_names_are_shown_and_never_run(visit, awkward):
    assert visit(awkward).locator("#section-1 .piece:not(.warnings) li").all_inner_texts() == list(NAMES)


@pytest.mark.parametrize("width", [360, 1200])
def test_nothing_overflows_and_no_chart_labels_collide(visit, demo, awkward, width):
    for page in (visit(demo, width), visit(awkward, width)):
        for tab in page.get_by_role("tab").all():
            tab.click()
            assert page.evaluate("document.documentElement.scrollWidth") <= width
            assert page.evaluate(LABELS_AT_FAULT) == []


def test_printing_gives_every_tab_with_the_summary_on_its_own_page(visit, demo):
    page = visit(demo)
    page.get_by_role("tab", name="Margin").click()
    first, *rest = (each.get_textpage().get_text_range() for each in pypdfium2.PdfDocument(page.pdf(format="A4")))
    assert "Why margin fell" in first
    assert "Trading" not in first
    assert all(title in " ".join(rest) for title in ("Year to date", "by cause", "Evidence"))


def embedded(visit, demo):
    host = visit(demo, name="host.html")
    return host, host.frame("pack")


def fits_its_frame(frame):
    frame.wait_for_function("() => innerHeight === Math.ceil(document.documentElement.getBoundingClientRect().height)")
    return frame.evaluate("innerHeight")


def test_embedded_it_reports_its_height_as_it_grows_and_shrinks(visit, demo):
    _, frame = embedded(visit, demo)
    summary = fits_its_frame(frame)
    frame.get_by_role("tab", name="Evidence").click()
    assert 300 < fits_its_frame(frame) < summary


def test_embedded_it_presents_and_prints_for_its_parent_only(visit, demo):
    host, frame = embedded(visit, demo)
    frame.evaluate("() => { window.prints = 0; window.heard = 0; window.print = () => prints++; }")
    frame.evaluate("() => addEventListener('message', () => heard++)")
    send = """() => {
      parent.frames[0].postMessage({ type: "milliner:present", tab: "Margin" }, "*");
      parent.frames[0].postMessage({ type: "milliner:print" }, "*");
    }"""
    host.frame("neighbour").evaluate(send)
    frame.wait_for_function("() => heard === 2")
    assert (shown(frame), frame.evaluate("prints")) == (["Summary"], 0)
    host.evaluate(send)
    frame.wait_for_function("() => heard === 4")
    assert (shown(frame), frame.evaluate("prints")) == (["Margin"], 1)
    assert not frame.locator("#tab-evidence").is_visible()
