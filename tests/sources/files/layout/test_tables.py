"""Properties of the whole layout parser."""

import csv as csv_format
import io
from datetime import date
from decimal import Decimal

from hypothesis import given, settings
from hypothesis import strategies as st

from milliner.errors import InvalidInput
from tests.sources.files.saved import Opened, csv

SEEDED = settings(derandomize=True, deadline=None, database=None, max_examples=30)

SALES = st.lists(
    st.tuples(
        st.dates(date(2001, 1, 1), date(2030, 1, 1)),
        st.sampled_from(["Acme", "Total Wine", "Müller, Söhne", "上海", "NA"]),
        st.integers(-(10**8), 10**8).map(lambda cents: Decimal(cents).scaleb(-2)),
    ),
    min_size=1,
    max_size=8,
)
AMOUNT_STYLES = st.sampled_from(
    [
        str,
        lambda amount: f"${amount:,}" if amount >= 0 else f"(${-amount:,})",
        lambda amount: f"{amount:,} €".translate(str.maketrans(",.", ".,")),
        lambda amount: f"{abs(amount)}{'-' * (amount < 0)}",
    ]
)
DATE_STYLES = st.sampled_from(["%Y-%m-%d", "%d %b %Y", "%d.%m.%Y", "%B %d, %Y"])
TRIMMINGS = st.sets(st.sampled_from(["title", "blank row", "margin", "second header", "total", "footer"]))
CELLS = st.sampled_from(
    [
        *("", "", "", "1", "2", "3", "2.5", "(4)", "5%", "$6", "€7", "-", "#REF!", "2024", "2025", "Jan", "Feb"),
        *("Jan 2025", "Q1", "01/02/2025", "Year", "Total", "Total Rent", "Rent", "  Rent", "Net income", 'it\'s "x"'),
    ]
)


def saved(rows, separator=","):
    text = io.StringIO()
    csv_format.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()


def trimmed(header, rows, total, trimmings):
    def optional(name, *extra):
        return list(extra) if name in trimmings else []

    lines = [*optional("title", ["Sales report"], []), header, rows[0], *optional("blank row", [])]
    lines += [*optional("second header", header), *rows[1:], *optional("total", ["Total", "", total])]
    return [optional("margin", "") + line for line in lines + optional("footer", [], ["Source: ledger"])]


@SEEDED
@given(SALES, AMOUNT_STYLES, DATE_STYLES, TRIMMINGS, st.sampled_from(",;\t"))
def test_a_retyped_copy_gives_the_same_rows(sales, write_amount, date_style, trimmings, separator):
    rows = [[day.strftime(date_style), customer, write_amount(amount)] for day, customer, amount in sales]
    total = write_amount(sum(amount for *_, amount in sales))
    copy = csv(saved(trimmed(["Date", "Customer", "Amount"], rows, total, trimmings), separator))
    assert (copy.rows(), copy.notes) == (sales, "")


@settings(SEEDED, max_examples=40)
@given(st.integers(1, 5).flatmap(lambda width: st.lists(st.lists(CELLS, min_size=width, max_size=width), max_size=8)))
def test_any_grid_gives_readable_tables_or_a_plain_refusal(grid):
    try:
        data = csv(saved(grid)).data
    except InvalidInput as refusal:
        assert str(refusal).endswith("Export it again.")
        return
    assert not data.unavailable
    for index, table in enumerate(data.tables):
        assert len(Opened(data, index).rows()) == table.rows
        assert {table.total_flag, table.line_column} <= {None, *Opened(data, index).names}
