"""What a model is shown."""

from tests.grocer import BY_REGION, NORTH, answer, books, converse, write

SHOPS = "shop,revenue\n" + "".join(f"Shop {n:03},{(n * 37) % 200 + 1}\n" for n in range(200))
BY_SHOP = {"metrics": ["revenue"], "dimensions": ["shop"], "order": [{"by": "shop", "descending": False}]}
TABLE = answer({"kind": "table", "artifact": "a1"})


def test_a_small_result_is_shown_whole(tmp_path):
    told = converse(write(tmp_path, {"shops.csv": SHOPS}), ("query", {**BY_SHOP, "limit": 35}), TABLE).told()
    assert all(f"Shop {n:03} |" in told for n in range(35))


def test_a_large_result_shows_its_ends_and_extremes_and_can_be_paged(tmp_path):
    page = ("read_rows", {"artifact": "a1", "first": 100})
    exchange = converse(write(tmp_path, {"shops.csv": SHOPS}), ("query", BY_SHOP), page, TABLE)
    before = exchange.told(1)
    assert all(row in before for row in ("Shop 000 | 1", "Shop 199 | 164", "(highest revenue) Shop 027 | 200"))
    assert ["Shop 120 |" in exchange.told(n) for n in (1, 2)] == [False, True]
    assert len(exchange.outcome.table.rows) == 200


def test_a_follow_up_sees_the_last_answer_of_its_thread_only(tmp_path):
    data = books(tmp_path)
    converse(data, BY_REGION, answer(NORTH), thread="ours")
    ours, other = (converse(data, BY_REGION, answer(NORTH), thread=name).told(0) for name in ("ours", "other"))
    assert "Revenue for North was 2,010." in ours and "South | 3,200" in ours
    assert "2,010" not in other
