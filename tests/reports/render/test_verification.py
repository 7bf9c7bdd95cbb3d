import io
import re
from decimal import Decimal
from zipfile import ZipFile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from milliner.evidence.collection import Evidence
from milliner.evidence.packs import Finding, table_of
from milliner.evidence.sentences import Cell, Figure, Sentence
from milliner.reports.render import FORMATS, discrepancies, host_faults, html, render
from milliner.reports.render.assets import asset
from tests.reports.render.packs import made_up, pack_of

SALES = ("Sales", "value", "money", "up")


def checked(job, rendered, format):
    assert rendered != job.rendered(format)
    return discrepancies(rendered, job.pack, job.evidence, format)


def with_part_changed(archive, prefix, old, new):
    changed = io.BytesIO()
    with ZipFile(io.BytesIO(archive)) as source, ZipFile(changed, "w") as target:
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(old, new) if name.startswith(prefix) else source.read(name))
    return changed.getvalue()


@pytest.mark.parametrize("format", FORMATS)
def test_an_untouched_file_passes(demo, awkward, format):
    assert [discrepancies(job.rendered(format), job.pack, job.evidence, format) for job in (demo, awkward)] == [[], []]


@pytest.mark.parametrize(
    ("old", "new", "report"),
    [
        (">8,500<", ">8,600<", "“8,600” stands where the pack has “8,500”"),
        (">+£1.5k<", ">+£9.5k<", "“+£9.5k” stands where the pack has “+£1.5k”"),
        ("</main>", "<p>Profit was £9m.</p></main>", "“Profit was £9m.” does not come from the pack"),
        ("<li>Москва</li>", "", "“Москва” is missing"),
        ('data-cell="a1.0.0"', 'data-cell="a1.1.0"', "a chart, link, style or script in it is not"),
    ],
)
def test_catches_a_page_changed_after_painting(awkward, old, new, report):
    (found,) = checked(awkward, awkward.rendered("html").replace(old.encode(), new.encode(), 1), "html")
    assert report in found


def test_catches_a_bar_made_longer(awkward):
    stretched = re.sub(rb'( d="M[\d.]+,[\d.]+h)', rb"\g<1>1", awkward.rendered("html"), count=1)
    assert "a chart" in checked(awkward, stretched, "html")[0]


@pytest.mark.parametrize(
    ("format", "part", "old", "new", "report"),
    [
        ("pptx", "ppt/slides/", b">8,500<", b">8,600<", "Slide 3: “8,600” stands where the pack has “8,500”"),
        ("pptx", "ppt/charts/", b">8500.0<", b">8600.0<", "“8600.0” stands where the pack has “8500.0”"),
        ("xlsx", "xl/worksheets/sheet1", b">8500<", b">8600<", "“8600.0” stands where the pack has “8500.0”"),
        ("xlsx", "xl/styles", b"#,##0;", b"#,##0,;", "a chart, link, style or script in it is not"),
    ],
)
def test_catches_an_office_file_changed_after_painting(awkward, format, part, old, new, report):
    assert report in checked(awkward, with_part_changed(awkward.rendered(format), part, old, new), format)[0]


def test_catches_a_pdf_that_shows_another_amount():
    true, false = (made_up([("North", amount)], SALES) for amount in (8500, 8600))
    pack = pack_of(table_of(true, "t"))
    found = discrepancies(render(pack, Evidence([false]), "pdf"), pack, Evidence([true]), "pdf")
    assert found == ["Page 1: “North 8,600” stands where the pack has “North 8,500”."]


@pytest.mark.parametrize("format", ["pdf", "pptx", "xlsx"])
def test_a_damaged_file_is_a_misprint_not_a_crash(awkward, format):
    assert checked(awkward, awkward.rendered(format)[:200], format) == ["The file cannot be read back."]


@pytest.mark.parametrize(("text", "amount"), [("$8.6k", 8500), ("$8.5m", 8500), ("−$8,500", 8500), ("$8,500", -8500)])
def test_catches_a_sentence_whose_figure_is_not_its_cells(text, amount):
    figure = Figure(text=text, amount=Decimal(amount), cell=Cell(artifact="a1", row=0, column=0))
    pack = pack_of(Finding(id="f", sentences=[Sentence(parts=["Sales were ", figure])]))
    evidence = Evidence([made_up([("North", amount)], SALES)])
    (found,) = discrepancies(render(pack, evidence, "html"), pack, evidence, "html")
    assert found.startswith(f"“{text}” cites a1.0.0, which holds")


def test_catches_a_painter_that_drops_a_figure(monkeypatch):
    grid = made_up([("North", 8500.25)], SALES)
    pack, evidence = pack_of(table_of(grid, "t")), Evidence([grid])
    monkeypatch.setattr(html, "asset", lambda name: asset(name).replace("{{ printed.text }}</span>", "</span>"))
    found = discrepancies(render(pack, evidence, "html"), pack, evidence, "html")
    assert found == ["The figure 8,500 is in the pack but not in the file."]


AMOUNTS = st.none() | st.decimals(-(10**12), 10**12, places=4) | st.decimals(-1, 1, places=8)


@settings(max_examples=40, deadline=None, derandomize=True, database=None)
@given(
    st.lists(st.tuples(AMOUNTS, AMOUNTS), min_size=1, max_size=4),
    st.sampled_from(["money", "ratio", "points", "count", "number"]),
    st.sampled_from(["up", "down", "neutral"]),
    st.booleans(),
)
def test_any_table_reads_back_as_its_cells(amounts, kind, polarity, better_worse):
    measures = [("M", role, kind, polarity) for role in ("value", "change")]
    grid = made_up([("Item", *pair) for pair in amounts], *measures)
    table = table_of(grid, "t")
    columns = [column.model_copy(update={"better_worse": better_worse}) for column in table.columns]
    pack, evidence = pack_of(table.model_copy(update={"columns": tuple(columns)})), Evidence([grid])
    assert discrepancies(render(pack, evidence, "xlsx"), pack, evidence, "xlsx") == []


def test_a_painted_page_keeps_the_host_contract(awkward):
    assert host_faults(awkward.rendered("html")) == []


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("milliner:height", "height", "does not report its height"),
        ("milliner:print", "print", "does not obey a print message"),
        ("event.source !== parent", "false", "does not ignore messages that are not from its parent"),
        ("</body>", "<script>1</script></body>", "script is not the one"),
        ("<main>", "<main><button>Download</button>", "adds chrome of its own: <button>"),
        ("<main>", '<main><a href="other.html">More</a>', "refers to something outside itself"),
        ("<main>", '<main onclick="go()">', "inline style or handler"),
        ("</style>", "header { position: fixed }</style>", "pins it to the window"),
        ("default-src 'none'", "default-src *", "no content security policy"),
    ],
)
def test_names_each_breach_of_the_host_contract(awkward, old, new, fault):
    assert fault in " ".join(host_faults(awkward.rendered("html").decode().replace(old, new)))
