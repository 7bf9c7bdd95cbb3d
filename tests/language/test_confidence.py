"""Which whole readings are answered at once, which are confirmed first, and that a confirmation is kept."""

import pytest

import milliner
from milliner.language.confidence import UNCERTAIN
from tests.language.shop import shop_of

FILES = {
    "products.csv": """sku,supplier,region,order_quantities,products_sold,revenue,unit_cost
A1,Ash,North,5,40,400,2
A2,Ash,South,10,60,800,3
A3,Elm,North,4,10,300,4
"""
}
PER_UNIT = "revenue per unit sold for each supplier"
shop = shop_of(FILES)


def outcome(shop, question):
    return shop.parser.read(question, shop.matches(question))


@pytest.mark.parametrize("question", ["revenue by supplier", "top supplier by revenue in the North", "products sold"])
def test_a_question_in_the_datas_own_words_is_answered_at_once(shop, question):
    assert isinstance(outcome(shop, question), list)


def test_a_reading_with_several_signs_against_it_is_only_offered(shop):
    doubt = outcome(shop, PER_UNIT)

    assert doubt.code == UNCERTAIN
    assert "Revenue divided by order quantities by supplier" in doubt.options


def test_an_option_that_is_typed_out_is_not_doubted_again(shop):
    assert all(isinstance(outcome(shop, option), list) for option in outcome(shop, PER_UNIT).options[:2])


def test_a_reading_that_was_confirmed_twice_is_not_asked_about_again(tmp_path):
    data = tmp_path / "products.csv"
    data.write_text(FILES["products.csv"])
    for _ in range(2):
        asked = milliner.ask(PER_UNIT, data)
        confirmed = milliner.reply(asked.run_id, asked.clarification.options[0])

    again = milliner.ask(PER_UNIT, data)

    assert (again.status, again.reading) == ("answered", confirmed.reading)
    assert milliner.ask(f"{PER_UNIT} in the North", data).status == "needs_input"


def test_trying_a_guess_asks_nothing_about_a_column_that_the_question_does_not_name(tmp_path):
    data = tmp_path / "trips.csv"
    rows = "".join(f"T{n},Ash,{10 + n},{2 * n}\n" for n in range(30))
    data.write_text(f"trip_id,driver,distance_km,fuel_litres\n{rows}T99,Elm,116+666,7\n")

    asked = milliner.ask("diesel by driver", data)

    assert "Fuel litres by driver" in asked.clarification.options
