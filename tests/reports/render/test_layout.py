import pytest

from milliner.evidence.answers import Answer
from milliner.evidence.collection import Evidence
from milliner.evidence.packs import Kpi, KpiComparison, PackTable, TableColumn, TableRow, Visual, table_of, why_empty
from milliner.evidence.sentences import Cell, Sentence
from milliner.notes import warning
from milliner.reports.render import page_of
from milliner.reports.render.layout.sections import lay_out_pack
from milliner.reports.render.office import pagination
from milliner.reports.render.view_model import Points
from tests.reports.render.packs import bridge_between, made_up, pack_of

SALES = ("Sales", "value", "money", "up")
CHANGES = [(polarity, "change", "money", polarity) for polarity in ("up", "down", "neutral")]


def at(column, row=0):
    return Cell(artifact="a1", row=row, column=column)


def proof_of(grid, *blocks):
    return lay_out_pack(pack_of(*blocks), Evidence([grid]), most_rows=10)


def piece_of(grid, block):
    return proof_of(grid, block).sections[0].pieces[0]


def visual(kind, **rest):
    return Visual(id="v", kind=kind, title="Sales", artifact="a1", **rest)


def test_a_better_worse_column_brackets_bad_news_whichever_way_it_moved():
    grid = made_up([("rose", 500, 500, 500), ("fell", -300, -300, -300)], *CHANGES)
    rows = [TableRow(labels=["x"], cells=[at(column, row)]) for row in (0, 1) for column in range(3)]
    table = PackTable(id="t", title="T", columns=[TableColumn(heading="vs budget", better_worse=True)], rows=rows)
    assert [(figure.text, figure.tone) for figure in piece_of(grid, table).figures] == [
        *[("500", "better"), ("(500)", "worse"), ("+500", "")],
        *[("(300)", "worse"), ("300", "better"), ("−300", "")],
    ]


def test_a_table_states_its_scale_once():
    grid = made_up([("A", 3_622_400), ("B", 45_600)], SALES)
    schedule = piece_of(grid, table_of(grid, "t"))
    assert (schedule.note, [figure.text for figure in schedule.figures]) == ("$ thousands", ["3,622", "46"])


def test_money_beside_a_count_keeps_its_symbol():
    grid = made_up([("A", 3_622_400, 9528)], SALES, ("Orders", "value", "count", "up"))
    schedule = piece_of(grid, table_of(grid, "t"))
    assert (schedule.note, [figure.text for figure in schedule.figures]) == ("", ["$3,622k", "9,528"])


def test_a_table_that_is_cut_short_says_so_and_keeps_the_whole_total():
    grid = made_up([("A", 3), ("B", 2), ("C", 1)], SALES, total=[6])
    schedule = piece_of(grid, table_of(grid, "t", most=2, exact=True))
    assert schedule.note == "The first rows only"
    assert (schedule.entries[-1].labels, schedule.figures[-1].text) == (("Total, with rows not shown",), "$6")


@pytest.mark.parametrize(
    ("column", "verdict"), [(0, "better than budget"), (1, "worse than budget"), (2, "above budget")]
)
def test_a_kpi_takes_its_verdict_from_the_polarity(column, verdict):
    kpi = Kpi(id="k", label="K", cell=at(0), comparisons=[KpiComparison(against="budget", change=at(column))])
    (movement,) = piece_of(made_up([("A", 1500, 1500, 1500)], *CHANGES), kpi).tiles[0].movements
    assert (movement.size, movement.verdict) == ("▲ $1.5k", verdict)


def test_a_waterfall_floats_each_step_from_the_last_and_may_cross_zero():
    chart = piece_of(bridge_between(100, -250, 30), visual("waterfall"))
    assert chart.spans == ((0, 100), (100, -150), (-150, -120), (0, -120))
    assert (chart.categories, chart.note) == (("Budget", "Step 1", "Step 2", "Actual"), "")


def test_a_waterfall_says_when_its_axis_is_cut():
    chart = piece_of(bridge_between(1000, -20, 5), visual("waterfall"))
    assert 0 < chart.spans[0][0] < 980
    assert chart.note == "The axis does not start at zero"


@pytest.mark.parametrize(
    ("rows", "drawn", "reason"),
    [
        ([], visual("bars"), "every amount is zero or missing"),
        ([("A", 0), ("B", None)], visual("bars"), "every amount is zero or missing"),
        ([("A", 5), ("B", 0)], visual("bars", rows=[1]), "every amount is zero or missing"),
        ([("A", 5), ("B", None)], visual("line"), "one period makes no trend"),
        ([("A", 5)], visual("waterfall"), "a1 is not a bridge"),
        ([("A", 5)], visual("bars", columns=[4]), "a1 has no such row or column"),
        ([("A", 5)], visual("bars"), None),
    ],
)
def test_tells_why_a_chart_would_be_empty(rows, drawn, reason):
    assert why_empty(drawn, Evidence([made_up(rows, SALES)])) == reason


def test_an_empty_chart_is_dropped_and_disclosed():
    (section,) = proof_of(made_up([("A", 0)], SALES), visual("bars")).sections
    assert section.title == "Notes"
    assert section.pieces[0].items[0].text == "The chart “Sales” is left out: every amount is zero or missing."


def test_a_layout_cannot_hide_the_gaps():
    grid = made_up([("A", 1)], SALES)
    pack = pack_of(table_of(grid, "t")).model_copy(update={"notes": (warning("stale-source", "Rebates are stale."),)})
    assert lay_out_pack(pack, Evidence([grid]), 10).sections[0].pieces[1].items[0].text == "Rebates are stale."


MONTHS = {f"2025-{month:02}-01": f"Month {month}" for month in range(1, 13)}


@pytest.mark.parametrize(
    ("grid", "kinds"),
    [
        (made_up([(day, 5) for day in MONTHS], SALES, captions=MONTHS), ["line"]),
        (made_up([(day, 5) for day in MONTHS][:3], SALES, captions=MONTHS), ["columns"]),
        (made_up([("A", 5), ("B", 3)], SALES), ["bars"]),
        (made_up([(f"Item {n}", 5) for n in range(50)], SALES), []),
        (bridge_between(100, 20), ["waterfall"]),
    ],
)
def test_an_answer_gets_the_chart_that_suits_its_result(grid, kinds):
    answer = Answer(sentences=[Sentence(parts=["Here it is."], artifact="a1")], table="a1")
    page = page_of(answer, "What?", Evidence([grid]))
    assert [each.kind for each in page.visuals] == kinds
    assert (page.title, len(page.tabs), page.cited) == ("What?", 1, ["a1"])


def test_a_bold_title_that_would_only_fit_in_plain_type_is_given_two_lines():
    title = "Exceptions: gross margin worse than the budget by 1 point or more"
    needed = 452  # Measured in Liberation Sans Bold, which has the widths of Arial, at 14 points.

    assert pagination.head_height(Points(title=title, items=()), needed - 4) > 2 * pagination.TITLE
