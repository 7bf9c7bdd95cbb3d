"""Eighteen months of a shop whose figures can be worked out from one formula."""

import os
from datetime import date
from unittest import mock

import milliner
from tests.grocer import TODAY, Exchange, load, write
from tests.reasoners.loopback import OpenAI, scripted_model

MONTHS = [date(2024 + month // 12, month % 12 + 1, 1) for month in range(18)]
REGIONS = {"North": 1, "South": 2, "<script>=1+2 #Cost$": 3}
DONE = ("checkpoint", {})


def revenue(month, region):
    """The South halves in the last month."""
    usual = 1000 * REGIONS[region] + 10 * MONTHS.index(month)
    return usual // 2 if (month, region) == (MONTHS[-1], "South") else usual


def shop(tmp_path, months=MONTHS):
    rows = [f"{m},{region},{revenue(m, region)},{600 * size}" for m in months for region, size in REGIONS.items()]
    plans = [f"{m},{region},{1100 * size}" for m in months for region, size in REGIONS.items()]
    files = {"sales.csv": ["month,region,revenue,cogs", *rows], "budget.csv": ["month,region,budget_revenue", *plans]}
    return write(tmp_path / "shop", {name: "\n".join(lines) + "\n" for name, lines in files.items()})


def build(tmp_path, data=None, name="pack.xlsx", **settings):
    """Excel, unless the format matters: its charts need no drawing."""
    return milliner.pack(data or shop(tmp_path), out=tmp_path / name, today=TODAY, **settings)


def build_with(tmp_path, *replies, verdicts=()):
    with scripted_model(replies, verdicts=verdicts) as server, mock.patch.dict(os.environ, server.environment):
        return Exchange(build(tmp_path, model=OpenAI.model), server.requests, server.reviews)


def pack_of(outcome):
    assert outcome.status == "answered", outcome.text
    return load(outcome.run_id).rendered.pack


def shown(pack):
    return [pack.blocks[name] for tab in pack.tabs for name in tab.blocks if name in pack.blocks]


def amounts(outcome, title):
    """A table's amounts, by row label and then by group and heading."""
    table = next(table for table in pack_of(outcome).tables if table.title.startswith(title))
    evidence = load(outcome.run_id).evidence
    return {
        row.labels[0]: {
            (column.group, column.heading): evidence[cell.artifact].line(cell.row).amounts[cell.column]
            for column, cell in reversed(list(zip(table.columns, row.cells, strict=True)))
            if cell
        }
        for row in table.rows
        if row.cells
    }
