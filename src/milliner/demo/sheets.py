"""The demo company's records, laid out as its systems would export them: a header, then rows."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from random import Random

from milliner.demo.trading import Customer, DemoOrder, Product, Sale

Sheet = Iterator[tuple[object, ...]]

REBATE_RATE = 0.01
BUDGET_SPREAD = (0.95, 1.08)
BUDGET_ROUNDING = -4  # cents, to the nearest hundred dollars
PAYMENT_TERMS = timedelta(days=30)


def sales_sheet(sales: Sequence[Sale]) -> Sheet:
    yield "date", "order_id", "customer_id", "product_id", "region", "channel", "quantity", "revenue", "cogs"
    for order, product, quantity, revenue, cogs in sales:
        keys = f"SO-{order.number}", order.customer.id, product.id
        yield order.day, *keys, order.customer.region, order.channel, quantity, dollars(revenue), dollars(cogs)


def products_sheet(products: Sequence[Product]) -> Sheet:
    yield "product_id", "product_name", "category"
    yield from ((product.id, product.name, product.category) for product in products)


def customers_sheet(customers: Sequence[Customer]) -> Sheet:
    yield "customer_id", "customer_name", "segment"
    yield from ((customer.id, customer.name, customer.segment) for customer in customers)


def rebates_sheet(sales: Sequence[Sale], last_month: date) -> Sheet:
    revenue: Counter[tuple[date, str]] = Counter()
    for sale in sales:
        revenue[sale.month, sale.product.id] += sale.revenue
    yield "month", "product_id", "rebate"
    for (month, product), amount in sorted(revenue.items()):
        if month <= last_month:
            yield f"{month:%Y-%m}", product, dollars(amount * REBATE_RATE)


def budget_sheet(random: Random, expected: Sequence[Sale]) -> Sheet:
    revenue: Counter[tuple[date, str]] = Counter()
    for sale in expected:
        revenue[sale.month, sale.order.customer.region] += sale.revenue
    cost_share = sum(sale.cogs for sale in expected) / revenue.total()
    yield "month", "region", "revenue", "cogs"
    for (month, region), amount in sorted(revenue.items()):
        target = round(amount * random.uniform(*BUDGET_SPREAD), BUDGET_ROUNDING)
        yield f"{month:%Y-%m}", region, dollars(target), dollars(round(target * cost_share, BUDGET_ROUNDING))


def invoices_sheet(sales: Sequence[Sale], last_day: date) -> Sheet:
    unpaid: Counter[DemoOrder] = Counter()
    for sale in sales:
        if sale.order.day <= last_day < sale.order.paid:
            unpaid[sale.order] += sale.revenue
    yield "invoice", "customer_id", "invoice_date", "due_date", "amount_outstanding"
    for order, amount in unpaid.items():
        yield f"INV-{order.number}", order.customer.id, order.day, order.day + PAYMENT_TERMS, dollars(amount)


def dollars(cents: float) -> str:
    return f"{'-' * (cents < 0)}${abs(cents) / 100:,.2f}"
