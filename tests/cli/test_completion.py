from milliner.cli.completion import completions
from milliner.store.home import DEFAULT_TENANT
from tests.grocer import books


def test_a_half_typed_question_is_completed_from_the_data(tmp_path):
    assert completions("revenue by reg", [str(books(tmp_path))], DEFAULT_TENANT, {})[0] == "revenue by region"


def test_a_source_that_is_missing_completes_nothing(tmp_path):
    assert completions("rev", [str(tmp_path / "absent.csv")], DEFAULT_TENANT, {}) == []
