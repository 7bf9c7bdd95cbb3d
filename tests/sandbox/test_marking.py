import io

import openpyxl
import pptx
import pytest

from milliner.cli.output.answers import show_run
from milliner.cli.output.timeline import show_artifact, show_timeline
from milliner.evidence.claims import ClaimRenderer, Item
from milliner.evidence.packs import Finding, Pack, PackTable, Tab, TableColumn, TableRow
from milliner.evidence.sentences import Cell
from milliner.notes import texts
from milliner.reports.render import FORMATS, render
from milliner.reports.render.answers import page_of
from milliner.reports.render.embedding import host_faults
from milliner.reports.render.formats import renderer_of
from milliner.reports.render.markup import tags_of
from milliner.reports.render.verification import discrepancies
from tests.sandbox.shop import DECLINE, ask, calculate, cite

LAUNDERED = "return [{'region': r['region'], 'outlook': r['revenue'] * len('xxx')} for r in load_artifact('a1')]"
WEST = {"region": "West"}


@pytest.fixture
def laundered(shop):
    """No check catches it, and a derivation must not wash it clean."""
    operands = [{"artifact": "a1", "metric": "revenue", "where": WEST}, {"artifact": "a3", "where": WEST}]
    items = [{"kind": "table", "artifact": "a3"}, *({"kind": "level", "artifact": name} for name in ("a4", "a1"))]
    calls = [*calculate(LAUNDERED), ("derive", {"operation": "ratio", "operands": operands})]
    return ask([*calls, ("answer", {"items": items})], shop)[:2]


def rendered(run, format):
    pack = page_of(run.ending.answer, "The outlook", run.evidence)
    return pack, render(pack, run.evidence, format)


def words(file, format):
    return " ".join(" ".join(reading.text for reading in renderer_of(format).read(file)).split())


def test_json_marks_what_descends_from_a_script_and_nothing_else(laundered):
    outcome, _ = laundered
    assert ["(custom calculation)" in line for line in outcome.text.splitlines()[:3]] == [True, True, False]
    assert [figure.custom for figure in outcome.figures] == [True, False]
    assert outcome.table.columns == ("Region", "Outlook (custom)")
    assert any(f"milliner runs show {outcome.run_id} a3" in gap for gap in texts(outcome.notes))


def test_the_terminal_marks_it_and_a_derived_citation_opens_on_the_code(laundered, capsys):
    show_run(laundered[1])
    shown = capsys.readouterr().out
    assert "(custom calculation). [a4]" in shown
    assert "Outlook (custom)" in shown
    show_artifact(laundered[1], "a4")
    assert LAUNDERED in capsys.readouterr().out


def test_the_timeline_shows_a_script_but_not_what_failed_validation(shop, capsys):
    _, run, _ = ask([*calculate("return 6 * 7007"), cite("a3"), DECLINE], shop)
    show_timeline(run)
    shown = capsys.readouterr().out
    assert "return 6 * 7007" in shown
    assert "never validated" in shown
    assert "42042" not in shown.replace(",", "")


@pytest.mark.parametrize("format", FORMATS)
def test_every_format_marks_it_and_carries_the_code(laundered, format):
    pack, file = rendered(laundered[1], format)
    assert words(file, format).count("A custom calculation: see the code behind a3") >= 2
    assert LAUNDERED in words(file, format)
    assert discrepancies(file, pack, laundered[1].evidence, format) == []


@pytest.mark.parametrize("format", FORMATS)
def test_a_pack_is_marked_from_its_evidence_whoever_composed_it(laundered, format):
    evidence = laundered[1].evidence
    finding = Finding(id="f", sentences=ClaimRenderer(evidence).word(Item(kind="level", artifact="a3", where=WEST)))
    rows = [
        TableRow(labels=(label,), cells=(Cell(artifact=a, row=0, column=0),))
        for label, a in (("Now", "a1"), ("Soon", "a3"))
    ]
    table = PackTable(id="t", title="Mixed", columns=(TableColumn(heading="North"),), rows=rows)
    pack = Pack(
        title="Pack", findings=(finding,), tables=(table,), tabs=(Tab(title="All", density="roomy", blocks=("f", "t")),)
    )
    shown = words(render(pack, evidence, format), format)
    assert shown.count("(custom calculation).") == 1
    assert "Soon (custom)" in shown
    assert "Now (custom)" not in shown


def test_the_code_is_one_click_away(laundered):
    run = laundered[1]
    page = rendered(run, "html")[1]
    traced = [tag for tag in tags_of(page.decode()) if tag.attributes.get("class") == "lineage"]
    assert [tag.inherited("id") for tag in traced if LAUNDERED in tag.text] == ["a3", "a4"]
    assert host_faults(page) == []

    sheet = openpyxl.load_workbook(io.BytesIO(rendered(run, "xlsx")[1]))["Answer"]
    marks = [cell for [cell] in sheet.iter_rows(max_col=1) if "custom calculation" in str(cell.value)]
    assert {cell.hyperlink.location for cell in marks} == {"'Code'!A1"}

    slides = pptx.Presentation(io.BytesIO(rendered(run, "pptx")[1])).slides
    texts = [shape for shape in slides[1].shapes if shape.has_text_frame and "custom calculation" in shape.text]
    assert {shape.click_action.target_slide.shapes.title.text for shape in texts} == {"The code behind a3"}

    assert b"/Link" in rendered(run, "pdf")[1]
