import csv
import io
import re
import stat
import sys
from decimal import Decimal
from pathlib import Path

import openpyxl
import pptx
import pypdfium2
import pytest

from milliner.errors import InvalidInput, MillinerError
from milliner.evidence.answers import Answer
from milliner.evidence.collection import Evidence
from milliner.evidence.packs import Finding, Visual, table_of
from milliner.evidence.sentences import Sentence
from milliner.reports.render import FORMATS, discrepancies, format_of, page_of, render, save
from milliner.reports.render.formats import RENDERERS
from tests.reports.render.packs import NAMES, bridge_between, made_up, pack_of

SALES = ("Sales", "value", "money", "up")


def pages_of(pdf):
    return [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(pdf)]


def shapes_of(deck):
    return [shape for slide in pptx.Presentation(io.BytesIO(deck)).slides for shape in slide.shapes]


def charts_of(deck):
    return {shape.name: shape.chart for shape in shapes_of(deck) if shape.has_chart}


def cells_of(workbook):
    return [cell for sheet in openpyxl.load_workbook(io.BytesIO(workbook)) for row in sheet for cell in row]


def june_revenue(demo):
    with (demo.folder / "sales.csv").open(encoding="utf-8") as file:
        june = [row["revenue"] for row in csv.DictReader(file) if row["date"].startswith("2025-06")]
    return float(sum(Decimal(re.sub("[$,]", "", amount)) for amount in june))


@pytest.mark.parametrize("format", FORMATS)
def test_names_stay_text(awkward, format):
    read = {reading.text.removeprefix("• ") for reading in RENDERERS[format].read(awkward.rendered(format))}
    # A PDF holds only the letters that the machine has a font for.
    assert {name for name in NAMES if format != "pdf" or name != "東京支店"} <= read


def test_no_name_becomes_a_formula_or_link_in_excel_or_in_a_slides_chart(awkward):
    embedded = [chart.part.chart_workbook.xlsx_part.blob for chart in charts_of(awkward.rendered("pptx")).values()]
    assert len(embedded) == 4
    for workbook in (awkward.rendered("xlsx"), *embedded):
        cells = cells_of(workbook)
        assert {cell.data_type for cell in cells if cell.value == "=1+2"} == {"s"}
        formulas = [cell.value for cell in cells if cell.data_type == "f"]
        assert all(re.fullmatch(r"=(SUM|[-+/:()]|[A-Z]\d+)+", formula) for formula in formulas)
        assert not [cell for cell in cells if cell.hyperlink]


@pytest.mark.parametrize("name", ["{=1+2}", "<r><t>bold</t></r>", "_x0041_"])
def test_names_that_the_excel_writer_treats_specially_stay_text(name):
    grid = made_up([(name, 1)], SALES)
    rendered = render(pack_of(table_of(grid, "t")), Evidence([grid]), "xlsx")
    assert name in {reading.text.strip() for reading in RENDERERS["xlsx"].read(rendered)}


def test_sheets_get_names_that_excel_allows(awkward):
    names = openpyxl.load_workbook(io.BytesIO(awkward.rendered("xlsx"))).sheetnames
    assert names == ["=P&L a b <i>", "Evidence 2", "Evidence", "Chart data"]


def test_excel_holds_the_whole_amount_and_scales_it_by_format(demo):
    sheet = openpyxl.load_workbook(io.BytesIO(demo.rendered("xlsx")))["Trading"]
    actual = next(row[1] for row in sheet if row[0].value == "Revenue")
    assert (actual.value, actual.number_format) == (june_revenue(demo), "#,##0,_);(#,##0,)")


def test_excel_carries_the_evidence(demo):
    texts = [str(row[0].value) for row in openpyxl.load_workbook(io.BytesIO(demo.rendered("xlsx")))["Evidence"]]
    for opening in ("a1 ", "Source: sales.csv", "SQL: ", "Formula: Rate"):
        assert any(text.startswith(opening) for text in texts)


def test_slides_have_native_charts_over_the_real_amounts(demo):
    charts = charts_of(demo.rendered("pptx"))
    trend = charts["Revenue against budget"]
    assert len(charts) == len(demo.pack.visuals)
    assert [series.name for series in trend.series] == ["Actual", "Budget"]
    assert (trend.plots[0].categories[-1], trend.series[0].values[-1]) == ("Jun 2025", june_revenue(demo))


def test_a_native_waterfall_stacks_either_side_of_zero():
    waterfall = Visual(id="v", kind="waterfall", title="Bridge", artifact="a1")
    rendered = render(pack_of(waterfall), Evidence([bridge_between(100, -250, 30)]), "pptx")
    lift, above, below, *_ = (series.values for series in charts_of(rendered)["Bridge"].series)
    assert (lift, above, below) == ((0, 0, -120, 0), (100, 100, None, None), (None, -150, -30, -120))


def test_the_pdf_has_its_summary_on_one_page_even_when_it_runs_long(demo):
    filler = Finding(id="more", sentences=[Sentence(parts=[f"Point {n}."]) for n in range(16)])
    summary = demo.pack.tabs[0].model_copy(update={"blocks": (*demo.pack.tabs[0].blocks, "more")})
    update = {"findings": (*demo.pack.findings, filler), "tabs": (summary, *demo.pack.tabs[1:])}
    first, second, *_ = pages_of(render(demo.pack.model_copy(update=update), demo.evidence, "pdf"))
    assert "Point 15." in first
    assert second.startswith("Trading")


def long_and_wide():
    measures = [(f"M{n}", "value", "money", "up") for n in range(20)]
    grid = made_up([(f"Item {row}", *(row * 1000 + n for n in range(20))) for row in range(70)], *measures)
    return pack_of(table_of(grid, "t", "Everything", most=70, exact=True)), Evidence([grid])


def test_a_long_table_repeats_its_headings_on_each_page():
    pages = [page for page in pages_of(render(*long_and_wide(), "pdf")) if "Item 3" in page or "Item 69" in page]
    assert len(pages) >= 4
    assert all("M0" in page or "M19" in page for page in pages)


def test_a_long_wide_table_stays_within_its_slides():
    rendered = render(*long_and_wide(), "pptx")
    deck = pptx.Presentation(io.BytesIO(rendered))
    for shape in shapes_of(rendered):
        assert shape.left + shape.width <= deck.slide_width
        assert shape.top + shape.height <= deck.slide_height
    assert discrepancies(rendered, *long_and_wide(), "pptx") == []


@pytest.mark.parametrize("format", FORMATS)
def test_an_answer_without_figures_is_still_a_page(format):
    page = page_of(Answer(declined="The data holds no headcount."), "How many staff?", Evidence())
    read = " ".join(reading.text for reading in RENDERERS[format].read(render(page, Evidence(), format)))
    assert "How many staff?" in read
    assert "The data holds no headcount." in read


def test_refuses_a_pack_that_cites_what_the_run_does_not_hold(demo):
    with pytest.raises(MillinerError, match="refers to a1, "):
        render(demo.pack, Evidence(), "html")


def test_says_how_to_install_a_missing_library(awkward, monkeypatch):
    monkeypatch.setitem(sys.modules, "pptx", None)
    with pytest.raises(InvalidInput, match='"reports" extra'):
        render(awkward.pack, awkward.evidence, "pptx")


def test_takes_the_format_from_the_files_name():
    assert format_of(Path("June.PDF")) == "pdf"
    with pytest.raises(InvalidInput, match=r"\.html, \.pdf, \.pptx or \.xlsx"):
        format_of(Path("pack.docx"))


def test_saving_replaces_a_file_and_keeps_it_private(tmp_path):
    path = tmp_path / "pack.html"
    path.write_bytes(b"May")
    path.chmod(0o600)
    save(path, b"June")
    assert (path.read_bytes(), stat.S_IMODE(path.stat().st_mode)) == (b"June", 0o600)


def test_a_failed_save_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    def disk_full(_):
        raise OSError(28, "No space left on device")

    path = tmp_path / "pack.html"
    path.write_bytes(b"May")
    monkeypatch.setattr("os.fsync", disk_full)
    with pytest.raises(InvalidInput, match="No space left"):
        save(path, b"June")
    assert [(each.name, each.read_bytes()) for each in tmp_path.iterdir()] == [("pack.html", b"May")]
