from milliner.agent.summaries import summary
from milliner.notes import warning
from milliner.tools.outputs import Found
from tests.grocer import ask, books, load


def test_a_model_is_told_a_shared_gap_once(tmp_path):
    grid = load(ask("revenue by region for North", books(tmp_path)).run_id).evidence["a1"]
    first, second = (
        grid.model_copy(update={"notes": (warning("a", "Shared."), warning("b", own))}) for own in ("First.", "Second.")
    )

    told = summary(Found(artifacts=(first, second)))

    assert [told.count(gap) for gap in ("Shared.", "First.", "Second.")] == [1, 1, 1]
    assert "; 1 row\n" in told
