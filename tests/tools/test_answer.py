from tests.grocer import BY_REGION, NORTH, answer, books, command, converse

BY_PRODUCT = ("query", {"metrics": ["cost"], "dimensions": ["product"]})


def test_every_table_that_an_answer_names_is_shown(tmp_path):
    tables = ({"kind": "table", "artifact": name} for name in ("a2", "a1"))
    outcome = converse(books(tmp_path), BY_REGION, BY_PRODUCT, answer(NORTH, *tables)).outcome
    assert [table.title for table in outcome.tables] == ["Cost by product", "Revenue by region"]
    assert outcome.table == outcome.tables[0]
    assert outcome.table.rows == (("Quinces", 3000), ("Medlars", 1000))
    assert "Medlars | 1,000" in outcome.text and "West | 603" in outcome.text
    printed = command("runs", "resume", outcome.run_id).out
    assert "Medlars" in printed and "West" in printed
