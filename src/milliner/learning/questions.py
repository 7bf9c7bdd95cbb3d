"""A kind of question that keeps getting the same query becomes a proposed skill."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import reduce

from milliner.agent.state import Run
from milliner.learning.clusters import LEAST_RUNS, MOST_SAMPLES, clustered, overlap, slug, words_of
from milliner.registry.proposals import GIVING_UP, Proposal, Sample, SkillDraft
from milliner.tools.outputs import Found

SAME_QUESTION = 0.3
SHORTEST_TRIGGER = 5
READING_TOOLS = ("query", "explain_change")
CONSTANT = ("metric", "metrics", "dimensions", "grain", "compare", "order", "summary")
"""The arguments that make a kind of question. Its period and its filters vary."""


@dataclass(frozen=True)
class RecurringQuestion:
    sample: Sample
    words: frozenset[str]
    call: str


def askings_in(run: Run) -> Iterator[RecurringQuestion]:
    """The call behind the answer's main result."""
    answer = run.answer
    for step in run.steps if answer and answer.sentences else ():
        made = [artifact.id for artifact in step.output.artifacts] if isinstance(step.output, Found) else []
        if answer and answer.table in made and step.action and step.action.tool in READING_TOOLS:
            kept = {name: step.action.arguments[name] for name in CONSTANT if step.action.arguments.get(name)}
            text = run.admitted.request.text
            sample = Sample(run=run.id, given=text, gave=answer.sentences[0].text)
            yield RecurringQuestion(
                sample, frozenset(words_of(text)), f"`{step.action.tool}` with `{json.dumps(kept)}`"
            )


def recurring_questions(askings: list[RecurringQuestion]) -> Iterator[Proposal]:
    for cluster in clustered(askings, _are_alike):
        trigger = " ".join(reduce(_shared, (each.sample.given.casefold().split() for each in cluster[:LEAST_RUNS])))
        if len(cluster) >= LEAST_RUNS and len(trigger := trigger.strip("?.!,")) >= SHORTEST_TRIGGER:
            yield Proposal(
                draft=_skill(trigger, cluster[0].call),
                why=f"{len(cluster)} runs asked this kind of question, and were answered by the same call.",
                is_mined=True,
                runs=tuple(each.sample.run for each in cluster),
                samples=tuple(each.sample for each in cluster[:MOST_SAMPLES]),
            )


def _are_alike(one: RecurringQuestion, other: RecurringQuestion) -> bool:
    return one.call == other.call and overlap(one.words, other.words) >= SAME_QUESTION


def _shared(one: list[str], other: list[str]) -> list[str]:
    """The longest phrase of both."""
    match = SequenceMatcher(a=one, b=other, autojunk=False).find_longest_match()
    return one[match.a : match.a + match.size]


def _skill(trigger: str, call: str) -> SkillDraft:
    advice = f"Call {call}, adding the period and the filters that the question gives."
    return SkillDraft(
        name=slug(words_of(trigger), "-", "recurring-question"),
        description=f'How to answer a question that says "{trigger}".',
        triggers=(trigger.split(",")[0],),
        playbook=f'# Questions that say "{trigger}"\n\n{advice}\n\n{GIVING_UP}',
    )
