"""A run as an auditor reads it. What a model wrote and a gate refused is never shown, only the rule."""

from collections.abc import Iterator, Sequence

from rich.console import RenderableType

from milliner.agent.budgets import NEARLY_FULL, Spending, occupancy
from milliner.agent.state import Run, Step
from milliner.cli.output.answers import grid_table, sentence_text
from milliner.cli.output.console import say, table, text
from milliner.cli.output.memories import memories_used
from milliner.cli.output.run_tree import tree_table
from milliner.errors import InvalidInput
from milliner.evidence.artifacts import Artifact, Excerpt, Grid, Script, Unvalidated
from milliner.evidence.claims.quotations import attribution
from milliner.evidence.claims.tables import caption
from milliner.evidence.collection import Evidence
from milliner.evidence.custom import MARK, calculations_behind, workings
from milliner.registry.handlers import TOOLS
from milliner.runs.results import outcome_of
from milliner.semantic.session import shown_source
from milliner.store.versions import digest_of
from milliner.tools.outputs import Asked, Checked, Checkpoint, Found, Refused
from milliner.workflows.tree import Branch

MOST_ROWS = 20
STEP_HEADINGS = ("#", "Stage", "Hat", "Tier", "Decided by", "Tool", "Verdict", "Brief", "Cost")


def show_timeline(run: Run, tree: Sequence[Branch] = ()) -> None:
    say(*_header(run), "", table(STEP_HEADINGS, (_row(n, step, run) for n, step in enumerate(run.steps, 1)), 7))
    say(*_occupancy(run), *tree_table(tree), "", *_ending(run))
    for artifact in run.evidence.values():
        say("", *_artifact(artifact, MOST_ROWS))
    say("", text("Pinned versions", "bold"), *_versions(run))


def show_artifact(run: Run, artifact_id: str) -> None:
    if artifact_id not in run.evidence:
        raise InvalidInput(
            f"Run {run.id} has no artifact {artifact_id!r}. It has: {', '.join(run.evidence) or 'none'}."
        )
    artifact = run.evidence[artifact_id]
    say(
        *_artifact(artifact, len(artifact.lines) if isinstance(artifact, Grid) else 0),
        *_code_behind(artifact, run.evidence),
    )


def _header(run: Run) -> Iterator[RenderableType]:
    admitted, spent = run.admitted, Spending.of(run)
    yield text(f"Run {run.id}: {admitted.request.text}", "bold")
    yield f"Asked by {admitted.request.user} at {admitted.at:%Y-%m-%d %H:%M:%S} UTC, as of {admitted.request.today}."
    yield f"Sources: {', '.join(map(shown_source, admitted.request.sources))}"
    version = f" (version {own})" if (own := admitted.skill_versions.get(admitted.outcome)) else ""
    yield f"Agent: {admitted.agent}. Routed to {admitted.outcome}{version}, because {admitted.routed_by}."
    is_priced = all(step.decided.decision.usage.cost is not None for step in run.model_steps)
    cost = f"${spent.cost:.4f}" if is_priced else "unknown, since the model has no list price"
    yield f"Reasoner: {run.reasoner}. Tokens: {spent.tokens:,}. Cost: {cost}."
    yield from memories_used(run)


def _row(number: int, step: Step, run: Run) -> list[object]:
    decided = step.decided
    tool = step.action.tool if step.action and step.action.tool in (*TOOLS, *run.admitted.tools) else "(none)"
    cost = decided.decision.usage.cost
    spent = [f"{decided.brief_tokens:,}" if step.by_model else "", f"${cost:.4f}" if cost else ""]
    return [
        number,
        decided.stage,
        decided.hat or "",
        decided.tier or "",
        decided.decision.reasoner,
        tool,
        _verdict(step),
        *spent,
    ]


def _verdict(step: Step) -> str:
    match step.output:
        case Found(artifacts=artifacts):
            return f"ok: {', '.join(artifact.id for artifact in artifacts)}"
        case Refused(verdict=verdict):
            return f"refused by {verdict.rule}"
        case Asked(clarification=asked):
            return f"asked: {asked.question}" + (f" Reply: {step.reply}" if step.reply else "")
        case Checked(rules=rules) if rules:
            return f"passed {', '.join(rules)}"
        case Checkpoint(next=stage):
            return f"ok: on to {stage}"
        case None:
            return "window full" if step.decided.overflowed else "not yet run" if step.action else "no usable call"
    return "ok"


def _occupancy(run: Run) -> list[str]:
    peaks = [
        f"{stage} {peak:.0%}{' (near the ceiling)' * (peak > NEARLY_FULL)}" for stage, peak in occupancy(run).items()
    ]
    return ["", f"Window occupancy: {', '.join(peaks)}"] if peaks else []


def _ending(run: Run) -> Iterator[RenderableType]:
    outcome = outcome_of(run)
    yield text(f"Status: {outcome.status}", "bold")
    answer = run.answer
    yield from map(sentence_text, answer.sentences) if answer and answer.sentences else [outcome.text]
    yield from (f"Gap: {gap}" for gap in outcome.gaps)


def _artifact(artifact: Artifact, most: int) -> Iterator[RenderableType]:
    match artifact:
        case Grid():
            yield from _grid(artifact, most)
        case Excerpt():
            yield text(f"[{artifact.id}] Passages", "bold")
            yield from (f"{attribution(p)} (fingerprint {p.fingerprint}): {p.text}" for p in artifact.passages)
        case Script():
            yield text(f"[{artifact.id}] A script over {', '.join(artifact.inputs) or 'no input'}", "bold")
            yield from _listing(artifact)
        case Unvalidated():
            yield text(f"[{artifact.id}] The result of {artifact.script.id}, which was never validated", "bold")


def _code_behind(artifact: Artifact, evidence: Evidence) -> Iterator[RenderableType]:
    for result, calculation in calculations_behind([artifact.id], evidence).items():
        yield from ("", text(f"The code behind {result}", "bold"))
        yield from workings(calculation) if result != artifact.id else ()
        yield from _listing(calculation.script)


def _listing(script: Script) -> Iterator[str]:
    return (f"{number:>4}  {line}" for number, line in enumerate(script.code.rstrip().split("\n"), 1))


def _grid(artifact: Grid, most: int) -> Iterator[RenderableType]:
    lineage = artifact.lineage
    yield text(f"[{artifact.id}] {caption(artifact)}{f' ({MARK})' * artifact.is_custom}", "bold")
    yield from grid_table(artifact, most)
    yield from [f"Formula: {lineage.formula}"] * bool(lineage.formula)
    yield from workings(lineage.calculation) if lineage.calculation else ()
    for origin in lineage.origins:
        latest = f", latest row {origin.latest}" if origin.latest else ""
        yield f"Source: {origin.origin} (fingerprint {origin.fingerprint}{latest})"
    yield from (text(f"SQL: {statement}", "dim") for statement in lineage.sql)


def _versions(run: Run) -> Iterator[str]:
    admitted = run.admitted
    for kind in ("agent", "skill", "rule", "tool", "vocabulary", "policy"):
        of_kind = [(name.partition("/")[2], v) for name, v in admitted.versions.items() if name.startswith(f"{kind}/")]
        yield f"{kind}: {', '.join(f'{name} v{version.number}' for name, version in of_kind)}"
    authored = admitted.request.catalog
    yield f"catalog: {'inferred' if authored is None else digest_of({'text': authored})}"
    yield f"models: {', '.join(f'{tier} {model}' for tier, model in admitted.models.items()) or 'none'}"
