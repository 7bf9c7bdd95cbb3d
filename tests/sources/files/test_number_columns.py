from decimal import Decimal

import pytest

from tests.sources.files.saved import column_of, csv


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1,234.50", "(200.25)", "7"], ["1234.50", "-200.25", "7"]),
        (["1.234,50", "-0,5", "1.000"], ["1234.50", "-0.5", "1000"]),
        (["1\u00a0234,50 €", "1'000,00 €"], ["1234.50", "1000"]),
        (["$1,200", "-$5", "$(7)", "($8)"], ["1200", "-5", "-7", "-8"]),
        (["12.50-", "−3", "+4", ".5"], ["-12.50", "-3", "4", "0.5"]),
        (["?1,200.50", "-?5", "\ufffd7", "Â£8"], ["1200.50", "-5", "7", "8"]),
        (["'-1.50'", '="2"', "3 Cr."], ["-1.50", "2", "-3"]),
        (["\uff11\uff0c\uff12\uff10\uff10\uff0e\uff15", "-\uff13"], ["1200.5", "-3"]),
        (["10.00 CR", "25.00 DR"], ["-10", "25"]),
        (["10.00", "25.00 DR"], ["10", "-25"]),
        (["12.5%", "-3%"], ["0.125", "-0.03"]),
        (["1.2345E+03", "2.5e-04"], ["1234.5", "0.00025"]),
        (["Rs.12,34,567.50", "Rs.5"], ["1234567.50", "5"]),
        (["12345678901234567.89", "0.01"], ["12345678901234567.89", "0.01"]),
    ],
)
def test_amounts_are_read_exactly(cells, expected):
    assert column_of(cells).values("amount") == [Decimal(number) for number in expected]


def test_a_balance_above_the_table_shows_the_decimal_mark():
    assert csv("Kontostand: 3.600,00 €\n\nText;Betrag\nA;1.000\nB;-2.000\n").values("Betrag") == [1000, -2000]


def test_a_late_fraction_is_not_rounded():
    assert sum(column_of(["1"] * 30_000 + ["2.6"]).values("amount")) == Decimal("30002.6")


def test_rounding_past_nine_places_is_noted():
    assert "9 decimal places" in column_of(["0.12345678912345", "1.5"]).table.layout[0].text


@pytest.mark.parametrize("cells", [["0100", "100"], ["536365", "536366", "536367", "C536379"], ["+447700900123"]])
def test_codes_stay_text(cells):
    assert column_of(cells, "invoice").values("invoice") == cells


def test_dashes_among_ids_are_blank():
    assert column_of(["A-1", "--", "A-2"], "Order number").values("Order number") == ["A-1", None, "A-2"]


def test_dotted_account_codes_stay_apart():
    assert column_of(["4000.1", "4000.10"], "Account").values("Account") == ["4000.1", "4000.10"]


def test_whole_numbers_saved_with_a_point_are_integers():
    assert column_of(["12.0", "7.0"]).column("amount").type == "integer"


def test_unreadable_cells_are_counted_and_dashes_are_not():
    sales = column_of(["1", "2", "3", "-", "n/a", "#DIV/0!", "about 5"])
    assert sales.values("amount") == [1, 2, 3, None, None, None, None]
    assert "3 cells could not be read" in sales.notes


def test_a_number_too_large_to_hold_is_counted():
    assert "1 cell could not be read" in column_of(["1e+10", "2e+10", "1e+50"]).notes


def test_an_ambiguous_separator_asks_and_the_flag_settles_it():
    ambiguity = column_of(["1.234", "2.500"]).column("amount").ambiguity
    assert all(part in ambiguity.message for part in ("sales.csv", '"amount"', "1.234", "decimal mark"))
    assert column_of(["1.234", "2.500"], decimal="comma").values("amount") == [1234, 2500]


def test_another_column_settles_the_separator():
    sales = csv("units;price\n1.234;2,50\n")
    assert (sales.values("units"), sales.column("units").ambiguity) == ([1234], None)


def test_one_currency_is_recorded_on_the_column():
    assert column_of(["£5", "7"]).column("amount").currency == "£"


def test_mixed_currencies_get_a_column():
    sales = column_of(["$10", "€20", "EUR 5"])
    assert sales.rows("currency, amount") == [("$", 10), ("EUR", 20), ("EUR", 5)]
    assert sales.column("amount").currency is None


def test_thousands_and_millions_may_be_abbreviated_among_amounts_only():
    assert column_of(["1.2k", "$3M", "(2K)", "850"]).values("amount") == [1200, 3_000_000, -2000, 850]
    assert column_of(["12m", "6m"], "term").values("term") == ["12m", "6m"]


def test_a_length_of_time_is_a_number_of_hours_and_a_time_of_day_is_not():
    assert column_of(["7:30", "0:45:00"], "Hours").values("Hours") == [7.5, 0.75]
    assert column_of(["7:30", "17:45"], "Start").values("Start") == ["7:30", "17:45"]
