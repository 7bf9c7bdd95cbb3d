"""A team's own workflow, which is quick because its runs are questions and not packs."""

from tests.grocer import overlay

REQUEST = "the trading review for Q2 2025"
SKILL = """\
---
name: trading-review
description: Revenue, and then cost.
allowed-tools: describe_data query start_runs check ask_user answer
metadata: {kind: outcome, seed: workflow, triggers: trading review}
---
## When to give up

When a step is refused.
"""
STEPS = """\
steps:
  - {name: sales, run: question, ask: total revenue in $period}
  - {name: costs, run: question, ask: total cost in $period}
  - {name: summary, tool: answer, with: {items: [$sales.findings, $costs.findings]}}
"""
AGENT = "skills+: [trading-review]\n"


def files(steps=STEPS, agent=""):
    folder = "skills/trading-review"
    return {f"{folder}/SKILL.md": SKILL, f"{folder}/steps.yaml": steps, "agents/analyst.yaml": AGENT + agent}


def install(tmp_path, steps=STEPS, agent=""):
    overlay(tmp_path, files(steps, agent))


def values(outcome):
    return [figure.value for figure in outcome.figures]
