from tests.semantic.access.firm import held, rows_of, sizes
from tests.sources.databases import shop


def test_a_filter_and_a_hidden_column_bind_a_server(server):
    names = ("Résumé Hotels", shop.AWKWARD)
    orders = [order for order in shop.ORDERS if order.customer.customer_name in names]
    with held(server.url, rows={"customers.customer_name": names}, hidden=("orders.cogs",)) as session:
        assert sizes(session)["customers"] == 2 and "budget" not in sizes(session)
        assert rows_of(session, "revenue") == [(sum(order.revenue for order in orders),)]
        assert rows_of(session, dimensions=("customers.region",)) == [("North",), ("South",)]
        assert rows_of(session, "gross_margin") is None and rows_of(session, "sum(orders.cogs)") is None
        assert rows_of(session, "count(payments)", dimensions=("method",))
