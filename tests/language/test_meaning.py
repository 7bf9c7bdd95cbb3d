"""Properties of meaning, on generated sales. Each relates two answers, or an answer and plain Python."""

import random
from collections import defaultdict
from datetime import date, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from milliner.language.reading import Reading, Unresolved
from tests.language.shop import shop_of

MEMBERS = {
    "region": ["North", "South", "East", "West"],
    "category": ["Coffee", "Tea", "Dairy"],
    "priority": ["Urgent", "Standard"],
}


def generated_sales():
    chance = random.Random(7)
    for order in range(90):
        day = date(2024, 1, 1) + timedelta(chance.randrange(450))
        customer = chance.choice(["Alder", "Birch", "Cedar", "Damson", "Hazel", "Larch", "Maple"])
        region, priority = chance.choice(MEMBERS["region"]), chance.choice(MEMBERS["priority"])
        for category in chance.sample(MEMBERS["category"], chance.randint(1, 3)):
            yield {
                "order_id": f"SO{order}", "date": day, "customer": customer, "region": region, "priority": priority,
                "category": category, "quantity": chance.randint(1, 9), "revenue": chance.randint(10, 900),
            }  # fmt: skip


SALES = list(generated_sales())
shop = shop_of({"sales.csv": "\n".join([",".join(SALES[0]), *(",".join(map(str, row.values())) for row in SALES)])})
seeded = settings(derandomize=True, deadline=None, max_examples=25, database=None)
members = st.sampled_from([(field, member) for field, values in MEMBERS.items() for member in values])
EXCLUSIONS = ["for everything but {}", "excluding {}", "other than {}", "except {}", "not including {}", "outside {}"]


@seeded
@given(st.sampled_from(["revenue", "quantity"]), members, st.sampled_from(EXCLUSIONS))
def test_a_member_and_everything_but_it_make_the_whole(shop, figure, picked, wording):
    field, member = picked
    [(part,)], [(rest,)] = shop.rows(f"{figure} for {member}"), shop.rows(f"{figure} {wording.format(member)}")

    assert part == sum(row[figure] for row in SALES if row[field] == member)
    assert part + rest == sum(row[figure] for row in SALES) == shop.rows(f"{figure} including {member}")[0][0]


@pytest.mark.parametrize(("part", "group"), [("category", "region"), ("region", "priority")])
def test_shares_within_a_group_sum_to_one(shop, part, group):
    totals = defaultdict(float)
    for member, _, *_, share in shop.rows(f"share of revenue by {part} within each {group}"):
        totals[member] += share

    assert totals == pytest.approx(dict.fromkeys(MEMBERS[group], 1), abs=1e-3)


def test_orders_with_only_a_category_have_no_other(shop):
    held = defaultdict(set)
    for row in SALES:
        held[row["order_id"]].add(row["category"])

    assert shop.rows("how many orders had only Tea") == [(sum(each == {"Tea"} for each in held.values()),)]
    assert shop.rows("how many orders had no Tea") == [(sum("Tea" not in each for each in held.values()),)]


SUBJECTS = [
    "revenue", "how many orders", "average quantity", "revenue by region", "top 3 customers by revenue",
    "monthly revenue", "which category had the lowest quantity", "customers with more than 12 orders",
    "median revenue per order", "what share of revenue came from Coffee", "revenue and quantity by priority",
    "top 2 customers in each region", "how many customers never bought Dairy",
]  # fmt: skip
RESTRICTIONS = ["in 2024", "for West", "excluding Urgent", "in Q1 2025", "where quantity is above 4"]


@settings(seeded, max_examples=50)
@given(st.sampled_from(SUBJECTS), st.sampled_from(["", *RESTRICTIONS]))
def test_a_restated_reading_parses_back_to_itself(shop, subject, restriction):
    reading = shop.read(f"{subject}, {restriction}")

    assert shop.read(reading.text) == reading


@settings(seeded, max_examples=50)
@given(st.sampled_from(SUBJECTS), st.sampled_from([*RESTRICTIONS, "Urgent", "cancelled", "zorbly"]), st.integers(0, 7))
def test_a_restricting_word_changes_the_query_or_stops_the_answer(shop, subject, restriction, place):
    words, plain = subject.split(), shop.read(subject)
    restricted = shop.read(" ".join([*words[:place], restriction, *words[place:]]))

    assert isinstance(plain, Reading)
    assert isinstance(restricted, Unresolved) or restricted != plain
