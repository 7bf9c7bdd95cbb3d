import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from milliner.language.reading import Reading, Unresolved
from tests.language.shop import FLAT, LINKED, PLANNED, UNDATED, Shop, shop_of

flat, linked, planned, undated = map(shop_of, (FLAT, LINKED, PLANNED, UNDATED))


@pytest.mark.parametrize(
    ("question", "rows"),
    [
        ("What was our total revenue in 2024?", [(1330,)]),
        ("sales and profit last quarter", [(1330, 332)]),
        ("2025 profit by region", [("North", 12), ("South", 20), ("West", 300)]),
        ("annual bike sales", [("2024-01-01", 1200), ("2025-01-01", 1200)]),
        ("How many orders did we get in 2024?", [(3,)]),
        ("how many customers bought locks", [(2,)]),
        ("how many helmets did we sell", [(4,)]),
        ("min, max and average sales in the West", [(90, 1200, 645)]),
        ("profit per order in the North", [(61,)]),
        ("sales minus profit in the South", [(830,)]),
        ("profit as a percentage of sales in the South", [(-0.0375,)]),
        ("sales excluding North and South", [(1290,)]),
        ("sales excluding North and bikes", [(190,)]),
        ("sales excluding North and 2024", [(1300,)]),
        ("unprofitable regions", [("South", -30)]),
        ("2025 sales by customer region", [("North", 30), ("South", 100), ("West", 1200)]),
        ("non-bike sales", [(260,)]),
        ("sales in 2024 excluding December", [(1240,)]),
        ("sales where discount is at least 20%", [(800,)]),
        ("customers with sales over 1k", [("Cyd", 1290)]),
        ("customers with above average sales", [("Cyd", 1290)]),
        ("which regions had a loss?", [("South", -30)]),
        ("North vs South sales", [("North", 570), ("South", 800)]),
        ("How did profit change from Q4 2024 to Q1 2025?", [(332, -20)]),
        ("sales in January vs February 2025", [(100, 30)]),
        ("February sales vs last year", [(100, 540)]),
        ("February sales by year", [("2024-01-01", 540), ("2025-01-01", 100)]),
        ("Are we profitable in the South?", [(-30,)]),
        ("customers who only bought bikes in 2024", [("Ben",)]),
        ("how many customers have sales over 600", [(2,)]),
        ("median sales per customer", [(800,)]),
        ("orders by day of the week in Q1 2025", [("Friday", 1), ("Monday", 1), ("Wednesday", 1)]),
        ("sales of Helmts", [(120,)]),
        ("proffit in 2024", [(90,)]),
        ("which regions declined last quarter", [("South", 100, 700)]),
    ],
)
def test_figures_from_a_flat_export(flat, question, rows):
    assert sorted(flat.rows(question)) == rows


@pytest.mark.parametrize(
    ("question", "rows"),
    [
        ("top 2 customers by profit", [("Cyd", 330), ("Ada", 122)]),
        ("Which region lost the most money?", [("South", -30)]),
        ("which 2 categories had the lowest sales", [("Helmets", 120), ("Locks", 140)]),
        ("top 2 customers in 2024 and 2025", [("Cyd", 1290), ("Ben", 800)]),
        ("best month", [("2025-03-01", 1200)]),
        ("rank regions by quantity", [("South", 7), ("West", 5), ("North", 4)]),
        ("which region grew the most last quarter", [("West", 1200, 90)]),
    ],
)
def test_rankings_come_in_order(flat, question, rows):
    assert flat.rows(question) == rows


@pytest.mark.parametrize(
    ("question", "rows"),
    [
        ("List the names of the customers in France.", [("Alder",), ("Cedar",)]),
        ("customers that don't live in France", [("Birch",), ("Damson",)]),
        ("customers with no orders", [("Damson",)]),
        ("customers without a fax", [("Birch",), ("Cedar",)]),
        ("which customers have not ordered in 2025", [("Cedar",), ("Damson",)]),
        ("customers who bought Anvil in 2025", [("Birch",)]),
        ("customers who bought both Anvil and Bolt", [("Alder",)]),
        ("products with no sales", [("Drill",)]),
        ('products whose name contains "il"', [("Anvil",), ("Drill",)]),
        ("the two cheapest products", [("Bolt", 2), ("Clamp", 8)]),
        ("products priced above the average", [("Anvil", 50), ("Drill", 100)]),
        ("average price of black products", [(29,)]),
        ("how many customers placed orders in 2025", [(2,)]),
        ("how many orders shipped in 2025", [(2,)]),
        ("how many orders have not shipped", [(1,)]),
        ("customers with at least 2 orders", [("Alder", 2)]),
        ("revenue by country", [("France", 104), ("Spain", 100)]),
        ("Which colour is the most common?", [("Black", 2)]),
    ],
)
def test_linked_tables(linked, question, rows):
    assert sorted(linked.rows(question)) == rows


def test_products_sold_may_be_kinds_or_units(linked):
    question = "How many products were sold?"
    assert sorted(linked.rows(question, option) for option in linked.read(question).options) == [[(3,)], [(21,)]]


def test_actuals_are_set_against_a_budget_in_another_table(planned):
    assert planned.rows("revenue vs budget for March") == [(190, 190)]
    assert planned.rows("did any region miss budget in March") == [("South", 70, 90)]
    assert planned.rows("total budget") == [(190,)]
    assert planned.rows("which regions were below budget last month") == [("South", 70, 90)]


def test_a_budget_column_does_not_answer_to_the_actuals_name(tmp_path):
    rows = "month,region,revenue\n2025-03-01,North,{}\n2025-02-01,North,1\n"
    shop = Shop.open(tmp_path, {"budget.csv": rows.format(100), "sales.csv": rows.format(70)})
    assert [shop.rows(f"{figure} for North in March") for figure in ("revenue", "budget revenue")] == [
        [(70,)],
        [(100,)],
    ]


def test_months_without_a_year_are_values(undated):
    assert undated.rows("Power in Feb")[0][-1] == 4
    assert undated.rows("total for Q1") == [(43,)]


def test_a_share_keeps_the_whole_apart_from_the_part(flat):
    reading = flat.read("What share of North sales in 2024 came from bikes?")
    assert (reading.intent, flat.run(reading.query), flat.run(reading.versus)) == ("share", [(500,)], [(540,)])


def test_a_ratio_has_two_sides(flat):
    assert flat.rows("ratio of North sales to South sales") == [(round(570 / 800, 4),)]


def test_why_keeps_its_premise(flat):
    reading = flat.read("Why did South sales drop last quarter?")
    assert (reading.intent, reading.arguments, flat.run(reading.query)) == ("why", {"premise": "fell"}, [(100, 700)])


def test_a_figure_that_went_unsaid_is_stated(flat):
    assert "sales" in flat.read("top 3 customers").notes[0].text


@pytest.mark.parametrize(
    ("question", "named"),
    [
        ("cancelled orders", "cancelled"),
        ("sales in Narnia", "Narnia"),
        ("Q4 2024 sales by year", "shorter than a year"),
        ("sales in the US", "US"),
        ("What will sales be next year?", "predict"),
        ("sales in 2031", "predict"),
        ("Should we drop helmets?", "advice"),
        ("delete the South rows", "never change"),
        ("sales " * 100, "80 words"),
    ],
)
def test_what_no_query_can_say_is_declined(flat, question, named):
    doubt = flat.read(question)
    assert isinstance(doubt, Unresolved)
    assert named in doubt.message
    assert not doubt.options


def test_a_chosen_period_completes_a_comparison(flat):
    assert "last quarter" in flat.read("sales growth").options
    assert flat.rows("sales growth", "last quarter") == [(1330, 790)]


def test_a_reply_in_free_text_replaces_the_unknown_word(flat):
    assert flat.rows("sales in Narnia", "West") == [(1290,)]


def test_an_average_over_months_is_never_one_over_rows(flat):
    assert flat.rows("average monthly sales in 2024") == [(round((540 + 700 + 90) / 3, 4),)]


WORDS = """sales profit revenue price region customers orders products name North France Anvil bikes by of in and or not
with no top 3 most lowest average total per each vs over 2024 March month why share growth which sorted budget , "x"
bought how many latest between ratio shipped"""
questions = st.lists(st.sampled_from(WORDS.split()), max_size=9).map(" ".join)
seeded = settings(derandomize=True, deadline=None, max_examples=100, database=None)


@seeded
@given(questions)
def test_any_words_give_a_reading_or_a_doubt(flat, linked, question):
    assert all(isinstance(shop.read(question), Reading | Unresolved) for shop in (flat, linked))


@seeded
@given(questions, st.integers(0, 9))
def test_an_unknown_word_is_never_passed_over(flat, question, place):
    words = question.split()
    doubt = flat.read(" ".join([*words[:place], "zorbly", *words[place:]]))
    assert isinstance(doubt, Unresolved)
    assert "zorbly" in doubt.message
