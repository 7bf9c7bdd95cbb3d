"""Our own parsers, fed damaged input: each gives a result or a plain refusal, and never a fault of its own.

Their own test files try well-formed words in any order. MILLINER_FUZZ_EXAMPLES sets a longer run.
"""

import os
from contextlib import closing, suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from milliner.errors import InvalidInput
from milliner.language.reading import Reading, Unresolved
from milliner.semantic.calendars import Calendar
from milliner.semantic.engine import Engine
from milliner.semantic.periods import parse_period
from milliner.semantic.results import Refusal, Result
from tests.grocer import SALES, TODAY
from tests.language.shop import shop_of
from tests.sources.files.saved import Opened, csv

EXAMPLES = int(os.environ.get("MILLINER_FUZZ_EXAMPLES", "30"))
SPLINTERS = [
    *(
        "0",
        "00",
        "-1",
        "9999",
        "99999999999999999999",
        "9" * 400,
        "1e999",
        "nan",
        "²",
        "٣",
        "½",
        "1,2,3",
        "1.2.3",
        "0%",
    ),
    *("0001", "2025-02-30", "9999-12-31", "Q5", "W54", "FY00", "..", "-", "/", '"', "'", "(", ",", ";", "\t", "\n"),
    *("\r", "\x00", "\u200b", "İ", "ß", "Total", "not", "and", "last", "ago", "to", " "),
]
QUESTIONS = [
    *("top 3 regions by revenue in Q2 2025", "revenue over 1,000 by product", "cost in the last 6 months vs 2024"),
    *("why did revenue fall since March 2025", "share of revenue for North between 2025-01-01 and 2025-03-31"),
    *("regions with growth above 5% last quarter", 'average cost per month for "Quinces" 2 years ago'),
]
PERIODS = [
    *("2025-Q2", "FY2025", "2025-01-01..2025-03-15", "last 3 months", "2 years ago", "H1 2024", "2025-W07"),
    *("since 5 March 2024", "between May and June 2025", "next 2 quarters", "FY24/25", "the 1990s", "before 2020"),
]
LAYOUTS = [
    "Sales report\n\ndate,region,revenue\n2025-01-01,North,10\n2025-02-01,South,20\nTotal,,30\nSource: ledger\n",
    "Line,Jan 2025,Feb 2025,Total\nIncome,,,\nSales,10,20,30\nFees,1,2,3\nTotal Income,11,22,33\n",
    ",2024,,2025,\n,Q1,Q2,Q1,Q2\nRent,(1),2,3,4\nPower,5%,6,7,8\n",
    "Year;Month;Amount;Balance\n2025;1;1.234,50;1.234,50\n2025;2;-34,50;1.200,00\n",
]
shop = shop_of({"sales.csv": SALES})


def seeded(times):
    return settings(derandomize=True, deadline=None, database=None, max_examples=EXAMPLES * times)


@st.composite
def damaged(draw, texts):
    text = draw(st.sampled_from(texts))
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(text)))
        splinter = draw(st.sampled_from(SPLINTERS) | st.text(st.characters(codec="utf-8"), max_size=2))
        text = text[:start] + splinter + text[start + draw(st.integers(0, 4)) :]
    return text


@seeded(3)
@given(damaged(QUESTIONS))
def test_a_damaged_question_is_doubted_or_read_as_something_that_the_engine_takes(shop, question):
    read = shop.read(question)
    assert isinstance(read, Reading | Unresolved)
    if isinstance(read, Reading):
        assert isinstance(Engine(shop.session.catalog, shop.session.data, TODAY).run(read.query), Result | Refusal)


@seeded(10)
@given(damaged(PERIODS))
def test_a_damaged_period_is_none_or_has_days_and_a_label(text):
    period = parse_period(text, TODAY, Calendar())
    assert period is None or (period.start < period.end and period.label)


@seeded(1)
@given(damaged(LAYOUTS))
def test_a_damaged_file_is_refused_or_has_the_rows_that_it_claims(text):
    with suppress(InvalidInput), closing(csv(text).data) as data:
        assert [len(Opened(data, place).rows()) for place in range(len(data.tables))] == [t.rows for t in data.tables]
