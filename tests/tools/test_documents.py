from tests.grocer import answer, ask, books, converse, words

MEMO = {"memo.md": "# Trading\n\nSouth lost its largest account in May 2025. It is not true that prices fell 5%.\n"}
SEARCH = ("search_documents", {"words": "prices"})
WHY = "Why did revenue fall last quarter?"


def quotation(text):
    return answer({"kind": "quotation", "artifact": "a1", "text": text})


def test_a_quotation_is_checked_widened_and_attributed(tmp_path):
    exchange = converse(books(tmp_path, MEMO), SEARCH, quotation("prices fell 987%"), quotation("prices fell 5%"))
    assert exchange.refusals == ["claims-cite-evidence"]
    assert exchange.outcome.text == "memo.md, under “Trading”, says: “It is not true that prices fell 5%.” [a1]"
    assert exchange.outcome.figures == ()


def test_a_documents_number_cannot_be_repeated_as_commentary(tmp_path):
    exchange = converse(books(tmp_path, MEMO), SEARCH, answer(words("Prices moved 5%.")), quotation("South"))
    assert exchange.refusals == ["prose-holds-no-quantity"]


def test_only_documents_among_the_sources_can_be_read(tmp_path):
    (tmp_path / "private.md").write_text("Secret plans.")
    reads = [("read_document", {"document": name}) for name in ("../private.md", "MEMO.md")]
    exchange = converse(books(tmp_path, MEMO), *reads, quotation("South lost"))
    assert "Secret plans" not in exchange.told()
    assert "largest account" in exchange.outcome.text


def test_the_planner_quotes_a_memo_on_the_cause_and_the_period(tmp_path):
    assert "“South lost its largest account in May 2025.”" in ask(WHY, books(tmp_path, MEMO)).text
    assert "memo.md" not in ask(WHY, books(tmp_path, {"memo.md": MEMO["memo.md"].replace("2025", "2021")})).text
