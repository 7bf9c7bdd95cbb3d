"""The small company that every server is loaded with, as plain Python."""

from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from random import Random
from typing import NamedTuple

TODAY = date(2025, 7, 15)
AWKWARD = 'O\'Hara \\ 100%_ "Sons"'


class Customer(NamedTuple):
    customer_id: int
    customer_name: str
    region: str | None
    city: str


class Order(NamedTuple):
    order_id: int
    customer_id: int
    order_date: date
    shipped_date: date | None
    channel: str
    quantity: int
    revenue: Decimal
    cogs: Decimal
    weight: float

    @property
    def customer(self):
        return CUSTOMERS[self.customer_id - 1]


def _order(number, random):
    day = date(2024, 1, 1) + timedelta(days=(number - 1) * 546 // 199)
    revenue = Decimal(random.randrange(1000, 90000)) / 100
    return Order(
        order_id=number,
        customer_id=random.randint(1, 5),
        order_date=day,
        shipped_date=day + timedelta(days=random.randint(0, 9)) if number % 10 else None,
        channel=random.choice(["Web", "Shop", "Phone"]),
        quantity=random.randint(1, 9),
        revenue=revenue,
        cogs=round(revenue * random.randint(40, 80) / 100, 2),
        weight=random.randrange(1, 400) / 8,
    )


CUSTOMERS = [
    Customer(1, "Alder Cafes", "North", "Leeds"),
    Customer(2, AWKWARD, "South", "leeds "),
    Customer(3, "Résumé Hotels", "North", "York"),
    Customer(4, "Resume Hotels", "West", "York"),
    Customer(5, "東京商事", None, "Bath"),
    Customer(6, "Idle Grocers", "West", "Bath"),
]
ORDERS = [_order(number, Random(number)) for number in range(1, 201)]
MONTHS = [date(2025, month, 1) for month in range(1, 7)]
BUDGET = [(month, Decimal(4000 + 100 * month.month)) for month in MONTHS]
CASH = [
    (month - timedelta(days=1), account, Decimal(base + month.month))
    for month in MONTHS
    for account, base in (("Current", 500), ("Savings", 9000))
]
PAYMENTS = [
    (
        f"00000000-0000-4000-8000-{n:012}",
        n % 3 + 1,
        datetime(2025, 5, 31, 20, tzinfo=UTC) + timedelta(hours=n),
        "card" if n % 4 else "cash",
        n % 2 == 0,
        Decimal(n * 10),
    )
    for n in range(1, 9)
]

TABLES = {
    "customers": ("customer_id integer, customer_name varchar(40), region varchar(10), city varchar(10)", CUSTOMERS),
    "orders": (
        "order_id integer, customer_id integer, order_date date, shipped_date date, channel varchar(10), "
        "quantity integer, revenue decimal(12, 2), cogs decimal(12, 2), weight double precision",
        ORDERS,
    ),
    "budget": ("month date, revenue decimal(12, 2)", BUDGET),
    "cash_balances": ("month_end date, account varchar(10), cash_balance decimal(12, 2)", CASH),
    "payments": (
        "payment_id {uuid}, customer_id integer, paid_at {instant}, method {method}, settled boolean, "
        "fee decimal(8, 2)",
        PAYMENTS,
    ),
}
KEYS = (
    "ALTER TABLE customers ADD PRIMARY KEY (customer_id)",
    "ALTER TABLE orders ADD PRIMARY KEY (order_id)",
    "ALTER TABLE orders ADD FOREIGN KEY (customer_id) REFERENCES customers (customer_id)",
)
