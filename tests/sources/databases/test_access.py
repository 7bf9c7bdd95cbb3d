from tests.semantic.narrowing.firm import held, rows_of, sizes
from tests.sources.databases import shop


def test_a_filter_and_a_hidden_column_bind_a_server(server):
    names = ("Résumé Hotels", shop.AWKWARD)
    orders = [order for order in shop.ORDERS if order.customer.customer_name in names]
    with held(server.url, rows={"customers.customer_name": names}, hidden=("orders.cogs",)) as holdings:
        assert sizes(holdings)["customers"] == 2 and "budget" not in sizes(holdings)
        assert rows_of(holdings, "revenue") == [(sum(order.revenue for order in orders),)]
        assert rows_of(holdings, dimensions=("customers.region",)) == [("North",), ("South",)]
        assert rows_of(holdings, "gross_margin") is None and rows_of(holdings, "sum(orders.cogs)") is None
        assert rows_of(holdings, "count(payments)", dimensions=("method",))
