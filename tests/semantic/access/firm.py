"""A firm in which all that is not the North's is marked, so that any of it can be found in any text."""

from contextlib import closing, contextmanager
from datetime import date

from milliner.registry.access import Access
from milliner.registry.registry import Registry
from milliner.semantic.query import Query
from milliner.semantic.results import Refusal
from milliner.semantic.session import DataSession
from milliner.semantic.vocabulary import Vocabulary
from milliner.sources.tables import ReadOptions
from milliner.store.home import open_tenant

TODAY = date(2025, 7, 10)
CANARIES = ("zanzibar", "quokka", "xylophone", "yeti", "vortex", "77777", "77,777", "66666", "66,666", "2019")
FILES = {
    "sales.csv": """\
date,order_id,customer_id,product_id,region,revenue,cogs
2019-02-03,S1,C3,P3,Zanzibar,77777,66666
2025-01-01,S2,C1,P1,North,1000,66666
2025-03-31,S3,C2,P2,North,500,66666
2025-04-01,S4,C1,P1, north,700,66666
2025-05-11,S5,C3,P1,Zanzibar,77777,66666
2025-05-12,S6,C3,P3,Zanzibar,Vortex,66666
2025-06-30,S7,C2,P2,North,450,66666
""",
    "customers.csv": """\
customer_id,customer_name,segment,contact
C1,Alder,Cafes,Yeti One
C2,Birch,Hotels,Yeti Two
C3,Quokka Ltd,Quokka Farms,Yeti Three
""",
    "products.csv": "product_id,product_name\nP1,Quinces\nP2,Medlars\nP3,Xylophone\n",
    "budget.csv": "month,region,revenue\n2025-04,North,600\n2025-05,North,10\n2025-06,North,400\n"
    "2025-06,Zanzibar,77777\nTotal,,177777\n",
    "invoices.csv": "invoice,customer_id,invoice_date,amount_outstanding\nI1,C1,2025-06-01,30\n"
    "I2,C3,2025-06-02,77777\n",
    "payroll.csv": "month,employee,salary\n2025-05,Vortex,77777\n2025-06,Vortex,77777\n",
    "memo.md": "# Memo\n\nRevenue fell because Quokka Ltd left Zanzibar.\n",
}
NORTH = Access(rows={"sales.region": ("North",)}, hidden=("sales.cogs", "customers.contact"))


def leaks(text):
    return [canary for canary in CANARIES if canary in text.casefold()]


@contextmanager
def held(source, authored=None, **access):
    with open_tenant() as tenant:
        vocabulary = Vocabulary.of(Registry(tenant).current()[0].vocabulary)
    with closing(DataSession([str(source)], ReadOptions(), vocabulary, authored, TODAY, Access(**access))) as session:
        yield session


def rows_of(session, *metrics, **query):
    """None, if the query is refused."""
    result = session.engine.run(Query(metrics=metrics, **query))
    return None if isinstance(result, Refusal) else sorted(((*r.members, *r.values) for r in result.rows), key=str)


def sizes(session):
    return {name: entity.rows for name, entity in session.catalog.entities.items()}
