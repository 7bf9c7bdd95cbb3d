from tests.grocer import load
from tests.reports.shop import DONE, build_with

BURIED = ("check", {"passed": False, "reason": "The cause is buried.", "back_to": "assemble"})


def test_the_critic_reads_the_report_for_its_audience_and_may_send_it_back_once(tmp_path):
    exchange = build_with(tmp_path, *[DONE] * 6, verdicts=[BURIED, BURIED])
    [review] = exchange.reviews
    told = review["messages"][-1]["content"]
    assert all(text in told for text in ("# Now: criticise", "this audience: board", "Kpi "))
    assert "The cause is buried." in exchange.told() and "The draft, as it is laid out" in exchange.told()
    assert exchange.outcome.status == "answered" and "buried" not in exchange.shown
    [step] = [step for step in load(exchange.outcome.run_id).steps if step.is_review]
    assert (step.decided.hat, step.output.verdict.back_to) == ("critic", "assemble")
