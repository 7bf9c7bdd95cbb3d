"""Invented tenants for chaos.py and load.py, with answers that are added up here and not by Milliner."""

import os
import random
import secrets
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path
from urllib.parse import urlsplit

import psycopg

from milliner.runs.requests import tenant_sources
from milliner.server.auth.policy import STANDARD, Limits, Policies, View
from milliner.server.auth.tokens import open_tokens
from milliner.server.auth.users import Users
from milliner.store.home import open_tenant

TODAY = date(2025, 7, 10)
ROWS = 5000
REGIONS = ("North", "South", "East", "West")
PRODUCTS = ("Quinces", "Medlars", "Damsons", "Sloes", "Greengages")
MONTHS = [date(2024 + month // 12, month % 12 + 1, 1) for month in range(18)]


@dataclass(frozen=True)
class Question:
    text: str
    expected: dict[str, Decimal]

    def is_answered_by(self, outcome: dict) -> bool:
        rows = outcome["table"]["rows"] if outcome["status"] == "answered" else []
        return sorted((member, Decimal(str(amount))) for member, amount in rows) == sorted(self.expected.items())


@dataclass(frozen=True)
class Review(Question):
    """A workflow, whose two children run at the same time."""

    def is_answered_by(self, outcome: dict) -> bool:
        figures = {Decimal(str(figure["value"])) for figure in outcome["figures"]}
        return len(outcome["children"]) == len(self.expected) and figures >= set(self.expected.values())


class Firm:
    """A tenant with sales of its own. A user in the group named for a region sees only that region."""

    def __init__(self, name: str, folder: Path) -> None:
        self.name, draw = name, random.Random(name)
        self._sales = [
            {
                "date": MONTHS[0] + timedelta(draw.randrange(547)),
                "region": draw.choice(REGIONS),
                "product": draw.choice(PRODUCTS),
                "revenue": Decimal(draw.randrange(5000, 90000)) / 100,
                "freight": Decimal(draw.randrange(100, 4000)) / 100,
                "cost": Decimal(draw.randrange(2000, 5000)) / 100,
            }
            for _ in range(ROWS)
        ]
        lines = [self._sales[0].keys(), *(map(str, sale.values()) for sale in self._sales)]
        set_up(name, folder, "".join(",".join(line) + "\n" for line in lines))

    def question(self, draw: random.Random, region: str | None = None) -> Question:
        metric, by, month = draw.choice(("revenue", "freight")), draw.choice(("region", "product")), draw.choice(MONTHS)
        sums: dict[str, Decimal] = defaultdict(Decimal)
        for sale in self._sales:
            if sale["date"].replace(day=1) == month and region in (None, sale["region"]):
                sums[sale[by]] += sale[metric]
        return Question(f"{metric} by {by} in {month:%B %Y}", sums)

    def review(self, draw: random.Random) -> Review:
        month = draw.choice(MONTHS[1:])
        sales = [sale for sale in self._sales if sale["date"].replace(day=1) == month]
        sums = {metric: sum(sale[metric] for sale in sales) for metric in ("revenue", "cost")}
        return Review(f"profit review for {month:%B %Y}", sums)


def set_up(tenant_name: str, folder: Path, sales: str) -> None:
    path = folder / tenant_name / "sales.csv"
    path.parent.mkdir()
    path.write_text(sales)
    regional = (View(to=(f"group:{region}",), rows={"sales.region": (region,)}) for region in REGIONS)
    policy = {"views": (*regional, *STANDARD.views), "limits": Limits(runs_at_once=1000)}
    with open_tenant(tenant_name) as tenant:
        tenant_sources(tenant).put(str(path), str(path))
        Policies(tenant).save(STANDARD.model_copy(update=policy))


def enrol(tenant_name: str, user: str, region: str | None = None) -> str:
    """Gives their token."""
    with open_tenant(tenant_name) as tenant, open_tokens() as tokens:
        Users(tenant).enrol(user, "analyst", [region or ""])
        return tokens.issue(tenant, user, None)


def use_home(folder: Path) -> None:
    """So that nothing reaches the store of whoever runs this."""
    for name in ("MILLINER_DATABASE_URL", "MILLINER_KEY", "MILLINER_KEY_FILE"):
        os.environ.pop(name, None)
    os.environ["MILLINER_HOME"] = str(folder / "home")


@contextmanager
def postgres_store() -> Iterator[str]:
    server = os.environ.get("MILLINER_TEST_POSTGRES") or sys.exit("There is no PostgreSQL. First: source .ci/databases")
    name = f"benchmark_{secrets.token_hex(6)}"
    with psycopg.connect(server, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
        try:
            os.environ["MILLINER_DATABASE_URL"] = urlsplit(server)._replace(path=f"/{name}").geturl()
            yield os.environ["MILLINER_DATABASE_URL"]
        finally:
            connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


def start(*arguments: str) -> subprocess.Popen[str]:
    return subprocess.Popen([sys.executable, "-m", "milliner", *arguments], stdout=subprocess.PIPE, text=True)
