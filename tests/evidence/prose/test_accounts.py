"""In a profit, a cost account's figures are negative, and people speak of it by its size."""

from tests.grocer import answer, converse, write

MONTHS = {"2025-05-31": (900, 100, 200), "2025-06-30": (950, 400, 260)}
LEDGER = "date,account,account_type,debit,credit\n" + "".join(
    f"{day},Sales,Income,0,{sales}\n{day},Rent,Expense,{rent},0\n{day},Travel,Expense,{travel},0\n"
    f"{day},Bank,Bank,{sales - rent - travel},0\n"
    for day, (sales, rent, travel) in MONTHS.items()
)
EXPLAINED = ("explain_change", {"metric": "profit", "period": "2025-06", "dimensions": ["account"]})


def said(text):
    slots = {name: {"where": {"account": name.title()}, "show": "effect"} for name in ("rent", "travel")}
    lead = {"kind": "sentence", "artifact": "a1", "text": "Profit fell by {n} in June 2025 from May."}
    return answer(lead | {"slots": {"n": {"show": "change"}}}, {**lead, "artifact": "a2", "text": text, "slots": slots})


def test_a_cost_that_lowered_profit_rose(tmp_path):
    drafts = [said(f"Rent {went} by {{rent}}, and Travel by {{travel}}.") for went in ("fell", "rose")]
    exchange = converse(write(tmp_path, {"ledger.csv": LEDGER}), EXPLAINED, *drafts)
    assert exchange.refusals == ["prose-agrees-with-evidence"]
    assert exchange.outcome.text.startswith(
        "Profit fell by 310 in June 2025 from May. [a1]\nRent rose by 300, and Travel by 60."
    )
