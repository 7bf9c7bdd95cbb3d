import pytest

from milliner.errors import InvalidInput
from tests.sources.files.saved import csv

MANY = 40_000


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_separators_and_line_ends(separator, line_end):
    text = f'name{separator}amount{line_end}"a{separator} b"{separator}5{line_end}'
    assert csv(text).rows() == [(f"a{separator} b", 5)]


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("utf-8-sig", ["上海", "Köln"]),
        ("utf-16", ["上海", "Köln"]),
        ("cp1252", ["Köln", "São Paulo", "Besançon"]),
        ("cp1250", ["Plzeň", "České Budějovice", "Ústí nad Labem"]),
        ("cp1250", ["Łódź", "Gdańsk", "Wrocław"]),
        ("utf-8", ["£", "€"]),
        ("cp1251", ["Москва", "Санкт-Петербург", "Нижний Новгород"]),
        ("cp932", ["東京の本店", "大阪の支店", "さっぽろ営業所"]),
    ],
)
def test_usual_encodings(encoding, names):
    assert csv("city,amount\n" + "".join(f"{name},1\n" for name in names), encoding).values("city") == names


@pytest.mark.parametrize("text", ["item,n,price\na | b,1,3\nc | d,2,4\n", "item,n,price\na\t,1,3\nc\t,2,4\nd\t,1,1,\n"])
def test_a_sign_in_every_description_is_not_the_separator(text):
    assert csv(text).values("price")[:2] == [3, 4]


def test_a_long_files_rows_keep_their_order():
    sales = csv("n,amount\n" + "".join(f"{n},1.5\n" for n in range(130_000)))
    assert sales.rows("count(*)", "n <> milliner_position") == [(0,)]


def test_text_is_trimmed_and_otherwise_kept():
    assert csv('name,n\n" O\'Neil;  ""x""\t",1\nNA,2\n').values("name") == ['O\'Neil;  "x"', "NA"]


def test_an_unclosed_quote_is_refused_with_its_row():
    with pytest.raises(InvalidInput, match="row 2: a quote is not closed"):
        csv('a,b\n"x,1\ny,2\n')


def test_cells_past_the_header_are_disclosed():
    assert "more cells than the header" in csv("name,amount\na,1,234.50\nb,20\nc,30\n").notes


@pytest.mark.parametrize(
    ("last", "encoding"), [("Köln,5\n", "utf-8"), ("Köln,5\n", "cp1252"), ("Köln,5,\r\n", "utf-8")]
)
def test_a_large_file_keeps_every_row_whatever_comes_last(last, encoding):
    sales = csv("Sales\n\ncity,amount\n" + "Paris,2\n" * MANY + last + f"Total,{2 * MANY + 5}\n", encoding)
    assert (sales.rows("count(*), sum(amount)"), sales.notes) == ([(MANY + 1, 2 * MANY + 5)], "")


def test_too_many_columns_are_refused():
    with pytest.raises(InvalidInput, match="1,001 columns is past the limit"):
        csv("a," * 1000 + "a\n")


def test_pounds_are_pounds_whichever_windows_code_page_the_file_is_taken_for():
    sales = csv("shop,amount\nCafé,£7.80\nCafé,£2.20\n", "cp1252")
    assert (sum(sales.values("amount")), sales.column("amount").currency) == (10, "£")
