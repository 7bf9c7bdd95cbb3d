"""A shop small enough to add up by hand, as one flat export and as linked tables."""

from dataclasses import dataclass
from datetime import date

import pytest

from milliner.language.confidence import UNCERTAIN
from milliner.language.parser import parser_of
from milliner.language.reading import Reading, Unresolved, agree, rivalry
from milliner.semantic.results import Result
from milliner.semantic.search import find_values
from milliner.semantic.session import DataSession
from milliner.semantic.vocabulary import shipped_vocabulary
from milliner.sources.tables import ReadOptions

TODAY = date(2025, 4, 10)

FLAT = {
    "export.csv": """Order ID,Order Date,Customer Name,Region,Category,Quantity,Discount,Sales,Profit
A1,2024-02-05,Ada,North,Bikes,1,0%,500,100
A1,2024-02-05,Ada,North,Locks,2,10%,40,10
A2,2024-11-20,Ben,South,Bikes,2,30%,700,-50
A3,2024-12-31,Cyd,West,Helmets,3,0%,90,30
A4,2025-01-01,Ada,North,Helmets,1,0%,30,12
A5,2025-02-14,Ben,South,Locks,5,20%,100,20
A6,2025-03-31,Cyd,West,Bikes,2,0%,1200,300
"""
}

LINKED = {
    "customers.csv": """customer_id,customer_name,country,fax
1,Alder,France,111
2,Birch,Spain,
3,Cedar,France,
4,Damson,Italy,444
""",
    "products.csv": """product_id,product_name,colour,price
11,Anvil,Black,50
12,Bolt,Silver,2
13,Clamp,Black,8
14,Drill,Green,100
""",
    "orders.csv": """order_id,customer_id,order_date,shipped_date
21,1,2024-12-30,2025-01-02
22,1,2025-02-01,2025-02-03
23,2,2025-03-01,
24,3,2024-06-01,2024-06-02
""",
    "order_lines.csv": """order_id,product_id,quantity,revenue
21,11,1,50
21,12,10,20
22,12,5,10
23,11,2,100
24,13,3,24
""",
}

PLANNED = {
    "sales.csv": "date,region,revenue\n2025-03-01,North,60\n2025-03-20,North,60\n2025-03-31,South,70\n",
    "budget.csv": "month,region,revenue\n2025-03,North,100\n2025-03,South,90\n",
}

UNDATED = {"costs.csv": "Line,January,February,March,April\nRent,10,10,11,11\nPower,3,4,5,6\n"}


def shop_of(files):
    @pytest.fixture(scope="module")
    def shop(tmp_path_factory):
        opened = Shop.open(tmp_path_factory.mktemp("shop"), files)
        yield opened
        opened.session.close()

    return shop


@dataclass
class Shop:
    session: DataSession

    @classmethod
    def open(cls, folder, files):
        for name, text in files.items():
            (folder / name).write_text(text)
        return cls(DataSession([str(folder)], ReadOptions(), shipped_vocabulary(), None, TODAY))

    @property
    def parser(self):
        return parser_of(self.session)

    def matches(self, question):
        return find_values(question, self.session.catalog, self.session.data)

    def read(self, question, *replies):
        """One reading if its rivals agree, or else the doubt that is left after the replies.

        A whole reading that only wants confirming is confirmed. test_confidence.py is about which those are.
        """
        found = self.parser.read(question, self.matches(question), guessing=False)
        if isinstance(found, Unresolved):
            is_whole = found.code == UNCERTAIN
            found = list(found.readings) if is_whole else self.parser.read(question, self.matches(question))
        if isinstance(found, list):
            is_settled = all(agree(self.cells(found[0]), self.cells(rival)) for rival in found[1:])
            found = found[0] if is_settled else rivalry(found)
        if isinstance(found, Unresolved) and replies:
            settled = found.settled(replies[0], question)
            return self.read(settled, *replies[1:]) if isinstance(settled, str) else settled
        return found

    def cells(self, reading):
        results = (self.session.engine.run(query) for query in (reading.query, reading.versus) if query)
        return [(*row.members, *row.values) for result in results for row in getattr(result, "rows", ())]

    def run(self, query):
        result = self.session.engine.run(query)
        assert isinstance(result, Result), result
        return [(*row.members, *(_plain(value) for value in (*row.values, *row.baseline))) for row in result.rows]

    def rows(self, question, *replies):
        reading = self.read(question, *replies)
        assert isinstance(reading, Reading), (reading.message, reading.options)
        return self.run(reading.query)


def _plain(value):
    return value if value is None or isinstance(value, date) else round(float(value), 4)
