"""What the demo company sells, to whom, and the orders that it took. Money is in whole cents."""

import calendar
import itertools
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from random import Random
from typing import NamedTuple

RANGES = {
    "Coffee": {"Espresso Beans": 64, "Filter Blend": 52, "Decaf Beans": 58, "Cold Brew Keg": 88},
    "Tea": {"Breakfast Leaf": 44, "Jasmine Pearls": 82, "Chai Concentrate": 56, "Matcha Powder": 92},
    "Bakery": {"Croissant Dough": 68, "Sourdough Loaves": 46, "Almond Biscotti": 54, "Brownie Trays": 84},
    "Dairy": {"Barista Milk": 42, "Cultured Butter": 86, "Whipping Cream": 58, "Aged Cheddar": 94},
    "Packaging": {"Paper Cups": 72, "Cup Lids": 40, "Pastry Boxes": 62, "Carrier Bags": 78},
}
"""Each category's products, with the price of a case in dollars."""
PLACES = ("Alder", "Bramble", "Cobble", "Dunlin", "Ember", "Fernway", "Gable", "Heron", "Inlet", "Juniper", "Kiln")
TRADES = {"Cafes": "Cafe", "Roasters": "Cafe", "Hotels": "Hotel", "Lodges": "Hotel", "Grocers": "Grocer"}
REGIONS = ("North", "South", "East", "West")
CHANNELS = ("Field", "Online", "Telephone")
CHANNEL_WEIGHTS = (5, 3, 2)
SEASONS = (0.86, 0.88, 0.96, 0.98, 1.02, 1.0, 0.95, 0.94, 1.03, 1.08, 1.13, 1.17)

ORDERS = 5000
LINES_PER_ORDER = (1, 5)
CASES_PER_LINE = (4, 30)
COST_SHARE = (0.64, 0.69)
CUSTOMER_SIZE = (1, 4)
DISCOUNTS = (0, 0, 0.02, 0.04)
MONTHLY_GROWTH = 1.007
YEARLY_PRICE_RISE = 1.025
DAYS_TO_PAY = (12, 45)
DAYS_TO_PAY_LATE = (46, 130)
SHARE_PAID_LATE = 0.08
FIRST_ORDER = 10001


class Product(NamedTuple):
    id: str
    name: str
    category: str
    price: int
    cost: int


class Customer(NamedTuple):
    id: str
    name: str
    segment: str
    region: str
    size: float
    discount: float


class DemoOrder(NamedTuple):
    number: int
    day: date
    customer: Customer
    channel: str
    paid: date


class Sale(NamedTuple):
    order: DemoOrder
    product: Product
    quantity: int
    revenue: int
    cogs: int

    @property
    def month(self) -> date:
        return self.order.day.replace(day=1)


def add_months(month: date, count: int) -> date:
    years, index = divmod(month.month - 1 + count, 12)
    return date(month.year + years, index + 1, 1)


def month_end(month: date) -> date:
    return add_months(month, 1) - timedelta(days=1)


def invent_products(random: Random) -> list[Product]:
    listed = [
        (name, category, dollars * 100) for category, prices in RANGES.items() for name, dollars in prices.items()
    ]
    return [
        Product(f"P{number:03}", name, category, price, round(price * random.uniform(*COST_SHARE)))
        for number, (name, category, price) in enumerate(listed, start=1)
    ]


def invent_customers(random: Random) -> list[Customer]:
    return [
        Customer(
            id=f"C{number:03}",
            name=f"{place} {trade}",
            segment=TRADES[trade],
            region=REGIONS[number % len(REGIONS)],
            size=random.uniform(*CUSTOMER_SIZE),
            discount=random.choice(DISCOUNTS),
        )
        for number, (place, trade) in enumerate(itertools.product(PLACES, TRADES), start=1)
    ]


def invent_orders(random: Random, months: Sequence[date], customers: Sequence[Customer]) -> list[DemoOrder]:
    days = sorted(_order_days(random, months))
    buyers = random.choices(customers, [customer.size for customer in customers], k=len(days))
    channels = random.choices(CHANNELS, CHANNEL_WEIGHTS, k=len(days))
    return [
        DemoOrder(number, day, buyer, channel, paid=day + _wait_for_payment(random))
        for number, day, buyer, channel in zip(itertools.count(FIRST_ORDER), days, buyers, channels)
    ]


def invent_sales(random: Random, orders: Sequence[DemoOrder], products: Sequence[Product]) -> list[Sale]:
    first_year = orders[0].day.year
    return [
        _sale(order, product, random.randint(*CASES_PER_LINE), YEARLY_PRICE_RISE ** (order.day.year - first_year))
        for order in orders
        for product in random.sample(products, random.randint(*LINES_PER_ORDER))
    ]


def _order_days(random: Random, months: Sequence[date]) -> Iterator[date]:
    demand = [SEASONS[month.month - 1] * MONTHLY_GROWTH**age for age, month in enumerate(months)]
    scale = ORDERS / sum(demand)
    for month, weight in zip(months, demand, strict=True):
        days = [month.replace(day=day) for day in range(1, calendar.monthrange(month.year, month.month)[1] + 1)]
        # Every day has an order, so that no month looks as if it were cut short.
        yield from days
        yield from random.choices(days, k=round(weight * scale) - len(days))


def _wait_for_payment(random: Random) -> timedelta:
    span = DAYS_TO_PAY_LATE if random.random() < SHARE_PAID_LATE else DAYS_TO_PAY
    return timedelta(days=random.randint(*span))


def _sale(order: DemoOrder, product: Product, quantity: int, inflation: float) -> Sale:
    price = round(product.price * inflation * (1 - order.customer.discount))
    return Sale(order, product, quantity, revenue=quantity * price, cogs=quantity * round(product.cost * inflation))
