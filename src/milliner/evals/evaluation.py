"""A file of cases, scored. Right, wrong and unanswered are always told together."""

import statistics
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from decimal import Decimal
from pathlib import Path
from typing import get_args

from pydantic import ConfigDict, ValidationError

from milliner.errors import InvalidInput
from milliner.evals.cases import Case
from milliner.evals.intervals import paired, wilson
from milliner.evals.judges import Agreement, Judge, JudgedAnswer, Judgement, Label
from milliner.evals.matching import Mark
from milliner.evals.scoring import Configuration, Score, score, total_cost
from milliner.evals.scratch_store import scratch_home
from milliner.frozen import Frozen
from milliner.notes import warning
from milliner.runs.results import Outcome

ALWAYS_TOLD = ("right", "wrong", "unanswered")
LONGEST_WHY = 200


class Shift(Frozen):
    """In the share of cases with one mark."""

    gained: int
    lost: int
    interval: tuple[float, float]


class ScoreComparison(Frozen):
    shared: int
    changes: Mapping[str, tuple[Mark, Mark]]
    right: Shift
    wrong: Shift


class Evaluation(Outcome):
    """A stored format. Its status is `answered` only if every case is right."""

    model_config = ConfigDict(extra="ignore")

    right: int
    wrong: int
    unanswered: int
    broken: int
    unjudged: int
    cost: Decimal | None
    tokens: int
    median_seconds: float
    slowest_seconds: float
    refusals: Mapping[str, int]
    judge: Agreement | None = None
    comparison: ScoreComparison | None = None
    cases: tuple[Score, ...]


def evaluate(
    cases: Sequence[Case],
    configuration: Configuration,
    *,
    keep: Path | None = None,
    judge: tuple[str, Sequence[Label]] | None = None,
    against: Evaluation | None = None,
    watch: Callable[[Score], None] = lambda score: None,
) -> Evaluation:
    with scratch_home(keep) as home:
        judge_model = judge and Judge(judge[0], home, configuration.tool_calls)
        agreement, judgements = judge_model.measure(judge[1]) if judge_model and judge else (None, [])
        scores = []
        for number, case in enumerate(cases, 1):
            scores.append(score(case, configuration, home, f"case-{number}"))
            watch(scores[-1])
        if judge_model and agreement and agreement.trusted:
            judgements += _judge(cases, scores, judge_model)
    evaluation = _totalled(scores, judgements).model_copy(
        update={"judge": agreement, "comparison": against and compare(against.cases, scores)}
    )
    unchecked = [case.id for case in cases if case.takes_any_answer]
    gaps = (f"Any answer passes these cases, which hold no known answer: {', '.join(unchecked)}.",) * bool(unchecked)
    return evaluation.model_copy(
        update={
            "text": "\n".join(_told(evaluation)),
            "gaps": gaps,
            "notes": tuple(warning("unchecked-cases", gap) for gap in gaps),
        }
    )


def _judge(cases: Sequence[Case], scores: list[Score], judge: Judge) -> list[Judgement]:
    """Only an answer that code has passed is put to a judge, so none can be talked into being right."""
    places = [place for place, each in enumerate(scores) if each.mark == "unjudged"]
    exhibits = [JudgedAnswer(question=cases[n].question, answer=scores[n].said, rubric=cases[n].rubric) for n in places]
    judgements = judge.judge(exhibits)
    for place, judgement in zip(places, judgements, strict=True):
        failed = {"mark": "wrong", "why": f"It does not meet its rubric, says judgement {judgement.run_id}."}
        marked = {True: {"mark": "right"}, False: failed, None: {}}[judgement.passes]
        scores[place] = scores[place].model_copy(update=marked)
    return judgements


def _totalled(scores: Sequence[Score], judgements: Sequence[Judgement]) -> Evaluation:
    marks, seconds = Counter(each.mark for each in scores), [each.seconds for each in scores if each.run_id] or [0]
    reasoners = (name for each in scores for name in (each.reasoner or "").split(", ") if name)
    return Evaluation(
        status="answered" if marks["right"] == len(scores) else "failed",
        text="",
        reasoner=", ".join(dict.fromkeys(reasoners)) or None,
        **{mark: marks[mark] for mark in get_args(Mark)},
        cost=total_cost([*(each.cost for each in scores), *(each.cost for each in judgements)]),
        tokens=sum(each.tokens for each in scores),
        median_seconds=statistics.median(seconds),
        slowest_seconds=max(seconds),
        refusals=dict(sum((Counter(each.refusals) for each in scores), Counter[str]()).most_common()),
        cases=scores,
    )


def compare(earlier: Sequence[Score], later: Sequence[Score]) -> ScoreComparison:
    before = {each.id: each.mark for each in earlier}
    pairs = {each.id: (before[each.id], each.mark) for each in later if each.id in before}
    changes = {name: pair for name, pair in pairs.items() if pair[0] != pair[1]}

    def shift(mark: Mark) -> Shift:
        lost, gained = (sum(pair[side] == mark for pair in changes.values()) for side in (0, 1))
        return Shift(gained=gained, lost=lost, interval=paired(gained, lost, len(pairs)))

    return ScoreComparison(shared=len(pairs), changes=changes, right=shift("right"), wrong=shift("wrong"))


def read_evaluation(path: Path, cases: Sequence[Case]) -> Evaluation:
    try:
        earlier = Evaluation.model_validate_json(path.read_bytes())
    except OSError as error:
        raise InvalidInput(f"Cannot read {path}: {error.strerror}.") from error
    except ValidationError:
        raise InvalidInput(f"{path} is not an evaluation. Write one with: milliner eval CASES --json") from None
    if not {case.id for case in cases} & {each.id for each in earlier.cases}:
        raise InvalidInput(f"{path} is an evaluation of other cases, so there is nothing to compare.")
    return earlier


def tally(evaluation: Evaluation) -> str:
    counts = {mark: getattr(evaluation, mark) for mark in get_args(Mark)}
    told = (f"{count} {mark}" for mark, count in counts.items() if count or mark in ALWAYS_TOLD)
    return f"{', '.join(told)} of {len(evaluation.cases)}"


def _told(evaluation: Evaluation) -> Iterator[str]:
    for each in (each for each in evaluation.cases if each.mark != "right"):
        why = each.why or "It has a rubric, and no verdict from a trusted judge."
        yield f"{each.mark:10} {each.id}: {' '.join(why.split())[:LONGEST_WHY]}"
    size = len(evaluation.cases)
    right, wrong = (_span(wilson(count, size)) for count in (evaluation.right, evaluation.wrong))
    yield f"{tally(evaluation)}. At 95%, right: {right}; wrong: {wrong}."
    cost = "unknown, since the model has no list price" if evaluation.cost is None else f"${evaluation.cost:.4f}"
    yield f"Reasoner: {evaluation.reasoner or 'none'}. Tokens: {evaluation.tokens:,}. Cost: {cost}."
    if fallbacks := sum(each.wound_up and each.mark == "right" for each in evaluation.cases):
        yield f"Right only after a budget ran out and the platform stepped in: {fallbacks}."
    yield f"Seconds for a case: median {evaluation.median_seconds:.2f}, slowest {evaluation.slowest_seconds:.2f}."
    yield f"Refusals: {', '.join(f'{rule} {count}' for rule, count in evaluation.refusals.items()) or 'none'}."
    if judge := evaluation.judge:
        good, bad = (f"{hits} of {of} ({_span(wilson(hits, of))})" for hits, of in (judge.good, judge.bad))
        trust = "trusted" if judge.trusted else "not trusted, so it marked no case"
        yield f"Judge {judge.model} agreed on {good} labelled good, and {bad} labelled bad: {trust}."
    yield from told_comparison(evaluation.comparison) if evaluation.comparison else ()


def told_comparison(comparison: ScoreComparison) -> Iterator[str]:
    yield f"Of {comparison.shared} cases in both evaluations, {len(comparison.changes)} changed."
    yield from (f"  {name}: {before} → {after}" for name, (before, after) in comparison.changes.items())
    for mark, shift in (("Right", comparison.right), ("Wrong", comparison.wrong)):
        low, high = shift.interval
        doubt = ", which could be chance" * (low <= 0 <= high)
        span = f"{100 * low:+.0f} to {100 * high:+.0f} points"
        yield f"{mark}: {shift.gained} became so, and {shift.lost} ceased to be. At 95%, {span}{doubt}."


def _span(interval: tuple[float, float]) -> str:
    return f"{interval[0]:.0%} to {interval[1]:.0%}"
