"""A split as a bridge: the cause, the largest other members, and the rest."""

from collections.abc import Sequence
from decimal import Decimal

from milliner.evidence.artifacts import Bridge, Grid, Line, Lineage
from milliner.evidence.bridges.comparisons import Comparison, rounded, settled
from milliner.evidence.bridges.findings import SplitFinding
from milliner.evidence.bridges.splits import Mover, Parts, added, figure_of

MOST_NAMED = 5
NOTABLE = Decimal("0.1")
"""Of the change: the largest new member and the largest lost one are named if they are this much."""
REST = "All others"
ADDITIVE = "Effect = the member's figure, less its baseline."
RATIO = (
    "Rate = the member's new share of {weight} × the change in its own ratio. "
    "Mix = the change in that share × (its old ratio − the old overall ratio). Effect = rate + mix. "
    "A new member is all mix, at its new ratio."
)


def member_bridge(comparison: Comparison, finding: SplitFinding, bridge: Bridge) -> Grid:
    split, result = finding.split, finding.split.result
    steps = _steps(comparison, finding.split.movers, finding.leaders if bridge.spread == "concentrated" else ())
    effects = settled([step.effect for step in steps], comparison.change)
    lines = [_line(step, effect, split.is_ratio) for step, effect in zip(steps, effects, strict=True)]
    weight = result.metrics[-1].label if split.is_ratio else None
    formula = RATIO.format(weight=weight) if weight else ADDITIVE
    lineage = Lineage(query=split.query, sql=result.sql, formula=formula, origins=result.origins)
    bridge = bridge.model_copy(update={"weight": weight, "leaders": len(finding.leaders) or 1})
    return comparison.bridged(bridge, split.dimension, lines, lineage, result.notes)


def _steps(comparison: Comparison, movers: Sequence[Mover], leaders: Sequence[Mover]) -> list[Mover]:
    """A blank is not a member, so it is among the rest."""
    blank = [mover for mover in movers if mover.member is None]
    others = [mover for mover in movers if mover.member is not None and not any(mover is one for one in leaders)]
    others.sort(key=lambda mover: -abs(mover.effect))
    largest = [mover for mover in others[: MOST_NAMED - len(leaders)] if rounded(mover.effect)]
    named = largest + [mover for mover in _new_and_lost(comparison, others) if mover not in largest]
    rest = [mover for mover in others if not any(mover is one for one in named)] + blank
    if len(rest) == 1 and not blank:
        named, rest = named + rest, []
    named.sort(key=lambda mover: (mover.effect * comparison.direction <= 0, -abs(mover.effect)))
    return [*leaders, *named, *([_gathered(rest)] if rest else [])]


def _new_and_lost(comparison: Comparison, movers: Sequence[Mover]) -> list[Mover]:
    largest = (next((mover for mover in movers if mover.standing == kind), None) for kind in ("new", "lost"))
    return [mover for mover in largest if mover and abs(mover.effect) > NOTABLE * abs(comparison.change)]


def _gathered(movers: Sequence[Mover]) -> Mover:
    effect, rate = added([(mover.effect, mover.rate) for mover in movers])
    before, after = added([mover.before for mover in movers]), added([mover.after for mover in movers])
    return Mover(REST, "rest", before, after, effect, rate)


def _line(step: Mover, effect: Decimal, is_ratio: bool) -> Line:
    """Rule: missing-is-not-zero. A new member has no baseline, and a lost one no value."""
    baseline = None if step.standing == "new" else _figure(step.before)
    value = None if step.standing == "lost" else _figure(step.after)
    rate_and_mix = settled([step.rate, step.effect - step.rate], effect) if is_ratio else []
    return Line(members=(step.member,), amounts=(baseline, value, effect, *rate_and_mix), standing=step.standing)


def _figure(parts: Parts) -> Decimal | None:
    figure = figure_of(parts)
    return None if figure is None else rounded(figure)
