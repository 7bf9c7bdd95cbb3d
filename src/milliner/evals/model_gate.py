"""Whether a suite shows that an agent's new models may be pinned."""

from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from milliner.errors import InvalidInput, MillinerError
from milliner.evals.cases import Case, read_cases
from milliner.evals.evaluation import Evaluation, evaluate, tally
from milliner.evals.scoring import Configuration
from milliner.registry.model_approvals import ModelApproval
from milliner.store.versions import digest_of


def approve_by_suite(suite: Path, trials: Sequence[tuple[Configuration, Collection[str]]]) -> ModelApproval:
    """Each configuration comes with the models that are new in it. Raises unless they got every case right."""
    cases = read_cases(suite)
    if all(case.expect != "answer" or case.takes_any_answer for case in cases):
        raise InvalidInput(f"No case of {suite} needs a known answer, so it cannot clear a model. Add one.")
    for configuration, models in trials:
        evaluation = evaluate(cases, configuration)
        if fault := next(_faults(evaluation, set(models)), None):
            raise MillinerError(f"Nothing was synced. {fault}")
    return ModelApproval(why=f"{tally(evaluation)} in {suite.name} (digest {_digest(cases)}).")


def _faults(evaluation: Evaluation, models: set[str]) -> Iterator[str]:
    for case in evaluation.cases:
        if case.mark != "right":
            yield f"The suite has {tally(evaluation)}. Case {case.id} is {case.mark}. {' '.join(case.why.split())}"
        elif case.wound_up:
            yield f"Case {case.id} was right only because the platform stepped in when a budget ran out."
    for model in sorted(models - set((evaluation.reasoner or "").split(", "))):
        yield f"No case reached {model}. Add one that needs its tier: a why question reaches the frontier."


def _digest(cases: Sequence[Case]) -> str:
    return digest_of({case.id: case.model_dump(mode="json", exclude={"data"}) for case in cases})
