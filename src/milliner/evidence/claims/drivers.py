"""What caused a change. Every step of the bridge is named, so the figures in the words sum to the change."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal

from milliner.evidence.artifacts import Bridge, Grid, Role
from milliner.evidence.bridges.comparisons import exact_sum
from milliner.evidence.claims.items import Item, Spot, Voice, claim, proviso
from milliner.evidence.collection import Unfounded
from milliner.evidence.formats import inline, listed
from milliner.evidence.sentences import Figure, Sentence

Words = list[str | Figure]
MOST_TRIED = 4


@claim("driver")
def driver(item: Item, voice: Voice) -> Iterator[Sentence]:
    """With no `where`, the cause and then the other steps."""
    bridge = _bridge_of(voice.evidence.grid(item.artifact))
    for spot in voice.spots(item):
        if spot.row is None:
            yield from _whole(spot, bridge)
        else:
            yield _one_step(spot, bridge)


def _bridge_of(grid: Grid) -> Bridge:
    column = grid.column(grid.measures[0].metric, "effect") if grid.measures else None
    if grid.bridge is None or column is None or not grid.lines:
        raise Unfounded(f"{grid.id} is not a bridge, so it shows no driver. Call explain_change.")
    if exact_sum([line.amounts[column] for line in grid.lines]) != grid.line(None).amounts[column]:
        raise Unfounded(f"The steps of {grid.id} do not sum to its change. Call explain_change.")
    return grid.bridge


def _whole(total: Spot, bridge: Bridge) -> Iterator[Sentence]:
    steps = [replace(total, row=row) for row in range(len(total.grid.lines))]
    if bridge.by == "cause":
        yield _causes(total, steps)
    elif bridge.spread == "concentrated":
        yield from _concentrated(total, bridge, steps[: bridge.leaders], steps[bridge.leaders :])
    else:
        yield total.says(_no_cause(total, bridge))
        yield total.says(f"By {_dimension(total)}, the effects were ", *_effects(steps), *_in_all(total))


def _causes(total: Spot, steps: Sequence[Spot]) -> Sentence:
    first, *others = steps
    if not _amount(total):
        return total.says(f"By cause, the effects on {_subject(total)} cancel out: ", *_effects(steps), ".")
    opening = f"By cause, the {_movement(total)} "
    if not others:
        return total.says(f"{opening}was all {_name(first)}, ", first.figure("effect", "both"), ".")
    lead: Words = [f"{opening}came {_extent(total, [first], others)} from {_name(first)}, ", _effect(first)]
    return total.says(*lead, ", with ", *_effects(others), *_in_all(total))


def _concentrated(total: Spot, bridge: Bridge, leaders: Sequence[Spot], others: Sequence[Spot]) -> Iterator[Sentence]:
    scope = f"Within {bridge.within}, by" if bridge.within else "By"
    opening = f"{scope} {_dimension(total)}, the {_movement(total)} came {_extent(total, leaders, others)} from "
    if len(leaders) > 1:
        yield total.says(opening, *_effects(leaders), ".")
    else:
        yield total.says(opening, f"{_name(leaders[0])}: ", _effect(leaders[0]), *_how(leaders[0], bridge), ".")
    lead_in = "The other effect was " if len(others) == 1 else "The other effects were "
    yield total.says(lead_in, *_effects(others), *_in_all(total))


def _one_step(step: Spot, bridge: Bridge) -> Sentence:
    name, total = _name(step), replace(step, row=None)
    opening = f"Within {bridge.within}, {name}" if bridge.within else name[:1].upper() + name[1:]
    how = _how(step, bridge) if bridge.by == "member" and _standing(step) != "rest" else []
    return step.says(
        *(f"{opening} contributed ", _effect(step), " to the change of ", _effect(total)),
        *(f" in {_subject(total)}{_against(total)}", *how, "."),
    )


def _no_cause(total: Spot, bridge: Bridge) -> str:
    tried = [inline(label) for label in bridge.tried]
    kinds = listed(tried[:MOST_TRIED] + ["other category"] * (len(tried) > MOST_TRIED), "or")
    if bridge.spread == "flat":
        subject = _subject(total)
        return f"{subject[:1].upper()}{subject[1:]} {total.was} flat{_against(total)}, so there is no cause to name."
    if bridge.spread == "even":
        return f"The {_movement(total)} was spread evenly: no {kinds} moved much more than the whole."
    return f"No single cause stands out for the {_movement(total)}, by {kinds}."


def _extent(total: Spot, leaders: Sequence[Spot], others: Sequence[Spot]) -> str:
    share = sum(_amount(leader) for leader in leaders) / _amount(total)
    if not any(_amount(other) for other in others):
        return "entirely"
    return "mainly" if share > Decimal("0.5") else "in largest part"


def _how(step: Spot, bridge: Bridge) -> Words:
    """What happened to the member itself."""
    if _standing(step) != "continuing" or not (step.has("baseline") and step.has("value")):
        return [f", as it {_presence(step)}"] if _standing(step) != "continuing" else []
    own = f"its {'own ' * bool(bridge.weight)}{inline(step.label)}"
    moved: Words = [f"{own} went from ", step.figure("baseline"), " to ", step.figure()]
    if _amount(step, "baseline") == _amount(step, "value"):
        moved = [f"{own} stayed at ", step.figure()]
    elif step.grid.is_against_plan:
        moved = [f"{own} {step.was} ", step.figure(), f" against a {step.grid.baseline} of ", step.figure("baseline")]
    if bridge.weight is None or not _amount(step, "mix"):
        return [", as ", *moved]
    rate: Words = [*moved, " (rate, ", step.figure("rate", "both"), ")"]
    mix: Words = [f"its share of {inline(bridge.weight)} {_share_moved(step)} (mix, ", step.figure("mix", "both"), ")"]
    first, second = (rate, mix) if abs(_amount(step, "rate")) >= abs(_amount(step, "mix")) else (mix, rate)
    return [", as ", *first, " and ", *second]


def _share_moved(step: Spot) -> str:
    """Mix is the change in share times the lead over the whole, so the two signs give the third."""
    lead = _amount(step, "baseline") - _amount(replace(step, row=None), "baseline")
    if not lead:
        return "changed"
    return "grew" if (_amount(step, "mix") > 0) == (lead > 0) else "shrank"


def _presence(step: Spot) -> str:
    grid, is_new = step.grid, _standing(step) == "new"
    if grid.is_against_plan:
        return f"is not in the {grid.baseline}" if is_new else f"is in the {grid.baseline} but has no actuals"
    return f"had nothing in {grid.baseline}" if is_new else f"had nothing{step.when}"


def _effects(steps: Sequence[Spot]) -> Words:
    words: Words = []
    for place, step in enumerate(steps):
        joint = "" if place == 0 else " and " if place == len(steps) - 1 else ", "
        words += [f"{joint}{_name(step)}{_tag(step)} ", _effect(step)]
    return words


def _tag(step: Spot) -> str:
    plan = {"new": f" (not in the {step.grid.baseline})", "lost": " (no actuals)"}
    tags = plan if step.grid.is_against_plan else {"new": " (new)", "lost": " (lost)"}
    return tags.get(_standing(step), "")


def _in_all(total: Spot) -> Words:
    return [", making ", _effect(total), " in all."]


def _movement(total: Spot) -> str:
    is_up = _amount(total) > 0
    if total.grid.is_against_plan:
        return f"{'excess' if is_up else 'shortfall'} in {_subject(total)}{_against(total)}"
    return f"{'rise' if is_up else 'fall'} in {_subject(total)}{_against(total)}"


def _subject(total: Spot) -> str:
    """A drill's last condition is the member that it is within, which its sentence opens with."""
    grid = total.grid
    if grid.bridge and grid.bridge.within:
        grid = grid.model_copy(update={"conditions": grid.conditions[:-1]})
    return f"{inline(total.label)}{total.when}{proviso(grid)}"


def _against(total: Spot) -> str:
    return f" against {total.grid.baseline}"


def _name(step: Spot) -> str:
    is_ours = _standing(step) == "rest" or (step.grid.bridge and step.grid.bridge.by == "cause")
    return step.members[:1].lower() + step.members[1:] if is_ours else step.members


def _dimension(total: Spot) -> str:
    return inline(total.grid.dimensions[0].label)


def _standing(step: Spot) -> str:
    return step.grid.line(step.row).standing


def _effect(spot: Spot) -> Figure:
    return spot.figure("effect", "both")


def _amount(spot: Spot, role: Role = "effect") -> Decimal:
    amount = spot.figure(role).amount
    return amount if isinstance(amount, Decimal) else Decimal(0)
