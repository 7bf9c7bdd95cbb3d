"""Catalogs inferred from small CSV files, and their figures from the real engine."""

from dataclasses import dataclass
from datetime import date
from textwrap import dedent

from milliner.semantic.build import build_catalog
from milliner.semantic.cache import data_of
from milliner.semantic.catalog import Catalog
from milliner.semantic.engine import Engine
from milliner.semantic.query import Query
from milliner.semantic.vocabulary import shipped_vocabulary
from milliner.sources.tables import Data

TODAY = date(2025, 7, 1)

SHOP = {
    "Orders": """
        OrderID,CustomerID,ShippedDate,OrderDate,Freight
        1,A,2025-02-03,2025-01-30,5
        2,B,2025-02-12,2025-02-10,7
    """,
    "OrderLines": """
        OrderID,ProductID,UnitPrice,Quantity,Discount
        1,10,20,3,0.5
        1,11,5,2,0
        2,10,20,4,0
    """,
    "Products": """
        ProductID,ProductName,Category,Cost
        10,Anvil,Tools,8
        11,Bolt,Parts,1
    """,
    "Customers": """
        CustomerID,CompanyName,Country,PostalCode,BirthDate
        A,Alder,NO,1234,1980-05-06
        B,Birch,SE,4321,1975-01-02
    """,
}


@dataclass(frozen=True)
class Inferred:
    data: Data
    catalog: Catalog

    def rewritten(self, authored):
        return Inferred(self.data, build_catalog(self.data, shipped_vocabulary(), dedent(authored)))

    def run(self, metric, **query):
        return Engine(self.catalog, self.data, TODAY).run(Query(metrics=(metric,), **query))

    def value(self, metric, **query):
        [row] = self.run(metric, **query).rows
        return float(row.values[0])

    def by(self, metric, dimension, **query):
        rows = self.run(metric, dimensions=(dimension,), **query).rows
        return {row.members[0]: float(row.values[0]) for row in rows}


def infer(folder, **files):
    for name, text in files.items():
        (folder / f"{name}.csv").write_text(dedent(text).strip() + "\n", encoding="utf-8")
    data = data_of([str(folder)])
    return Inferred(data, build_catalog(data, shipped_vocabulary()))
