"""What a playbook tells a model to send must work as it is written."""

import json
import re
from importlib.resources import files

from milliner.semantic.query import Query
from milliner.semantic.results import Result
from tests.semantic.books import books

SALES = [
    ("2024-03-01", "Ames", "North", "Figs", 10),
    ("2025-01-01", "Ames", "North", "Figs", 20),
    ("2025-02-01", "Boyd", "South", "Nuts", 30),
    ("2025-03-01", "Boyd", "South", "Figs", 40),
]


def test_every_example_query_runs_and_gives_rows():
    columns = "day:date customer:name region:text product:text revenue:money"
    engine = books({"sales": (columns, SALES)}, metrics={"revenue": "sum(sales.revenue)"})
    playbook = (files("milliner") / "library/skills/question/SKILL.md").read_text(encoding="utf-8")
    results = {text: engine.run(Query(**json.loads(text))) for text in re.findall(r"`(\{.*\})`", playbook)}
    assert len(results) > 9
    assert {text: r for text, r in results.items() if not (isinstance(r, Result) and (r.rows or r.total))} == {}
