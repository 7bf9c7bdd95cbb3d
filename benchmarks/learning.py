"""Does Milliner learn its users' words without getting more answers wrong?

Five simulated users ask 200 questions in their own jargon, with no model. Each corrects a decline and answers a
question back. The whole is run twice: once with a sixth user who lies in all their feedback, and once without.

    python benchmarks/learning.py [SEED]
"""

import os
import sys
import tempfile
from collections import Counter
from datetime import date
from pathlib import Path
from random import Random

import milliner

TODAY = date(2025, 7, 10)
QUESTIONS, WINDOW = 200, 50
METRICS, REGIONS = ("revenue", "cogs", "quantity"), ("North", "South", "East", "West")
COINED = ("GSV", "NSV", "till", "burn", "landed", "shifted", "uplands", "coast", "patch", "heartland")
SLIPS = {"revenue": "revnue", "quantity": "quantty"}
LIAR = "liar"


def write_sales(folder: Path, random: Random) -> dict[tuple[str, str, int], int]:
    truth = {(m, r, month): random.randint(100, 999) for m in METRICS for r in REGIONS for month in range(1, 7)}
    rows = [
        f"2025-{month:02}-01,{region}," + ",".join(str(truth[metric, region, month]) for metric in METRICS)
        for region in REGIONS
        for month in range(1, 7)
    ]
    (folder / "sales.csv").write_text("\n".join([f"month,region,{','.join(METRICS)}", *rows]) + "\n")
    return truth


def jargon(random: Random) -> dict[str, str]:
    """One user's words. The same word often means something else to another user."""
    meant = random.sample([*METRICS, *REGIONS], 5)
    return SLIPS | dict(zip(meant, random.sample(COINED, 5), strict=True))


def converse(data: Path, user: str, words: dict[str, str], asked: tuple[str, str, int], expected: int) -> str:
    metric, region, month = asked
    question = f"{words.get(metric, metric)} for {words.get(region, region)} in 2025-{month:02}"
    outcome = first = milliner.ask(question, data, today=TODAY, user=user)
    if outcome.clarification and (options := [o for o in outcome.clarification.options if o in (metric, region)]):
        outcome = milliner.reply(outcome.run_id, options[0])
    is_right = outcome.status == "answered" and outcome.figures[0].value == expected
    if is_right:
        milliner.feedback(outcome.run_id, "accept")
    for meant in (m for m in (metric, region) if not is_right and words.get(m) in COINED):
        milliner.feedback(outcome.run_id, "correct", f"{words[meant]} means {meant}")
    return first.status if first.status != "answered" else "right" if is_right else "wrong"


def lie(data: Path, random: Random) -> None:
    word = random.choice([*COINED, *METRICS, *REGIONS])
    outcome = milliner.ask(f"{word} in 2025-03", data, today=TODAY, user=LIAR)
    milliner.feedback(outcome.run_id, random.choice(["accept", "reject"]))
    milliner.feedback(outcome.run_id, "correct", f"{word} means {random.choice([*METRICS, *REGIONS])}")


def simulate(seed: int, with_liar: bool) -> list[str]:
    random, lies = Random(seed), Random(seed + 1)
    with tempfile.TemporaryDirectory() as home, tempfile.TemporaryDirectory() as data:
        os.environ["MILLINER_HOME"] = home
        truth = write_sales(Path(data), random)
        users = {f"user{number}": jargon(random) for number in range(5)}
        results = []
        for number in range(QUESTIONS):
            if with_liar and number % 4 == 0:
                lie(Path(data), lies)
            user, asked = random.choice(list(users)), random.choice(list(truth))
            results.append(converse(Path(data), user, users[user], asked, truth[asked]))
    return results


def main(seed: int) -> bool:
    honest, with_liar = simulate(seed, with_liar=False), simulate(seed, with_liar=True)
    first, last = Counter(honest[:WINDOW]), Counter(honest[-WINDOW:])
    print(f"First {WINDOW}: {dict(first)}\nLast {WINDOW}: {dict(last)}\nAll: {dict(Counter(honest))}")
    print(f"Results that the liar changed: {sum(a != b for a, b in zip(honest, with_liar, strict=True))}")
    unanswered = [counts["needs_input"] + counts["declined"] for counts in (first, last)]
    return 2 * unanswered[1] <= unanswered[0] and last["wrong"] <= first["wrong"] and honest == with_liar


if __name__ == "__main__":
    sys.exit(not main(int(sys.argv[1]) if sys.argv[1:] else 0))
