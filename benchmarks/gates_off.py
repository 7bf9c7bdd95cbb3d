"""Turns off each gate in turn, and runs the test that should then fail. It exits 1 if one still passes.

python benchmarks/gates_off.py [RULE]...
"""

import sys
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path

import pytest

import milliner.tools  # noqa: F401  It registers the gates.
from milliner.registry.handlers import GATES
from milliner.registry.verdicts import Verdict

TESTS = Path(__file__).parent.parent / "tests"
PROSE, REVIEWS, STAGES = "tools/gates/test_prose.py", "tools/gates/test_reviews.py", "reports/test_stages.py"
SKIPPED = (
    *("sources-respond", "sections-are-planned", "sections-have-evidence", "movements-are-decomposed"),
    *("reports-have-a-structure", "reports-pass-review", "pages-keep-the-host-contract"),
)
WITNESSES = {
    "prose-holds-no-quantity": (PROSE, "commentary_that_breaks_a_rule and digits"),
    "prose-holds-no-links": (PROSE, "commentary_that_breaks_a_rule and links"),
    "prose-agrees-with-evidence": (PROSE, "commentary_that_breaks_a_rule and directions"),
    "thresholds-come-from-the-user": (REVIEWS, "slip_a_figure_into_a_filter"),
    "parts-sum-to-the-whole": (REVIEWS, "lines_that_do_not_add_up"),
    "sources-hold-still": (REVIEWS, "changes_during_a_pause"),
    "answers-rest-on-evidence": (REVIEWS, "commentary_alone"),
    "explanations-name-the-driver": (REVIEWS, "without_its_driver"),
    "filters-come-from-the-question": ("evals/test_changes.py", "a_proposal_would_change"),
    "kpis-are-governed": ("sandbox/test_freehand.py", "not_as_a_kpi"),
    "layouts-come-from-the-pack": (STAGES, "never_reaches_the_pack and layouts-come-from-the-pack"),
    "charts-are-never-empty": (STAGES, "an_empty_chart"),
    "intake-settles-the-scope": (STAGES, "cannot_leave_intake"),
    "findings-cite-evidence": (STAGES, "a_finding_with_no_claim"),
    "reports-are-not-hollow": (STAGES, "is_hollow and reports-are-not-hollow"),
    "recovery-escalates": (STAGES, "skips_a_stage and sources-respond"),
    "painted-figures-match-the-pack": (STAGES, "stopped_at_verify"),
    **{rule: (STAGES, f"skips_a_stage and {rule}") for rule in SKIPPED},
}
"""For each gate, a file of tests and pytest's -k."""


def run(rule: str) -> pytest.ExitCode | int:
    file, names = WITNESSES[rule]
    with redirect_stdout(StringIO()):
        return pytest.main([str(TESTS / file), "-k", names, "-q", "--tb=no", "-p", "no:cacheprovider"])


def is_missed(rule: str) -> bool:
    """Its test must also pass while it is on."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(GATES, rule, lambda subject, scope: Verdict.ok())
        off = run(rule)
    missed = (off, run(rule)) == (pytest.ExitCode.TESTS_FAILED, pytest.ExitCode.OK)
    print(f"{'caught' if missed else 'NOT CAUGHT':10} {rule}", flush=True)
    return missed


if __name__ == "__main__":
    caught = [is_missed(rule) for rule in sys.argv[1:] or list(GATES)]
    print(f"Gates whose absence fails a test: {sum(caught)} of {len(caught)}.")
    sys.exit(not all(caught))
