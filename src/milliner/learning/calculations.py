"""A calculation that several runs wrote code for becomes a proposed tool."""

import ast
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from milliner.agent.state import Run
from milliner.evidence.artifacts import Calculation
from milliner.evidence.claims.tables import caption
from milliner.evidence.custom import calculations_behind
from milliner.learning.clusters import LEAST_RUNS, MOST_SAMPLES, clustered, overlap, slug, words_of
from milliner.registry.proposals import Proposal, Sample, ToolDraft
from milliner.sandbox.cases import own_calculations, sample_of, tool_draft
from milliner.sandbox.constants import parse

SAME_TASK = 0.6


@dataclass(frozen=True)
class Occurrence:
    draft: ToolDraft
    sample: Sample
    task: frozenset[str]
    method: str
    """The code and its inputs' columns, whatever its layout, comments and artifact ids."""


def sightings_in(run: Run) -> Iterator[Occurrence]:
    """The validated scripts that the answer cites, or else the last one: those before it were set aside."""
    cited = run.answer.cited if run.answer else []
    last = list(own_calculations(run.evidence).values())[-1:]
    for calculation in calculations_behind(cited, run.evidence).values() or last:
        if not calculation.tool:
            task = words_of(calculation.script.task)
            draft = tool_draft(slug(task, "_", "calculation"), "", calculation, run.evidence)
            given = "; ".join(caption(run.evidence.grid(name)) for name in calculation.script.inputs)
            sample = Sample(run=run.id, given=given, gave=sample_of(calculation))
            yield Occurrence(draft, sample, frozenset(task), _method(calculation, draft))


def recurring_calculations(sightings: list[Occurrence]) -> Iterator[Proposal]:
    for cluster in clustered(sightings, _are_alike):
        runs = tuple(dict.fromkeys(each.sample.run for each in cluster))
        if len(runs) >= LEAST_RUNS:
            yield _proposal(cluster, runs)


def _are_alike(one: Occurrence, other: Occurrence) -> bool:
    return one.method == other.method or overlap(one.task, other.task) >= SAME_TASK


def _proposal(cluster: list[Occurrence], runs: tuple[str, ...]) -> Proposal:
    """The commonest script is the handler, and the runs that used it are its cases."""
    [(method, _)] = Counter(each.method for each in cluster).most_common(1)
    same = [each for each in cluster if each.method == method]
    authors = {each.sample.run for each in same}
    cases = {case.model_dump_json(): case for each in same for case in each.draft.cases}
    smallest = tuple(cases[text] for text in sorted(cases, key=len)[:MOST_SAMPLES])
    return Proposal(
        draft=same[0].draft.model_copy(update={"cases": smallest}),
        why=f"{len(runs)} runs wrote code for this task, {len(authors)} of them this script.",
        is_mined=True,
        runs=runs,
        samples=tuple(each.sample for each in same[:MOST_SAMPLES]),
    )


def _method(calculation: Calculation, draft: ToolDraft) -> str:
    tree, names = parse(calculation.script.code), calculation.script.names
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and node.value in names:
            node.value = f"input {names.index(node.value)}"
    return ast.dump(tree) + repr([(each.dimensions, sorted(each.metrics)) for each in draft.inputs])
