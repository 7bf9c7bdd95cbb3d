"""What caused a change. Every step of the bridge is named, and all but the slight ones are given their figure."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal

from milliner.evidence.artifacts import Bridge, Grid, Role
from milliner.evidence.bridges.comparisons import exact_sum
from milliner.evidence.claims.items import CellRef, ClaimRenderer, Item, claim, proviso
from milliner.evidence.collection import Unfounded
from milliner.evidence.formats import inline, listed
from milliner.evidence.sentences import Figure, Sentence

Words = list[str | Figure]
MOST_TRIED = 4
EXTENTS = (
    (Decimal("1.1"), "more than accounted for the"),
    (Decimal("0.99"), "accounted for the"),
    (Decimal("0.9"), "accounted for nearly all of the"),
    (Decimal("0.5"), "accounted for most of the"),
)
NEGLIGIBLE = Decimal("0.05")
"""Of a member's effect: a smaller mix is left to the table."""
SLIGHT, SLIGHT_IN_ALL = Decimal("0.02"), Decimal("0.05")
"""Of the change: steps this small, each and together, are named without a figure."""


@claim("driver")
def driver(item: Item, renderer: ClaimRenderer) -> Iterator[Sentence]:
    """With no `where`, the cause and then the other steps."""
    bridge = _bridge_of(renderer.evidence.grid(item.artifact))
    for ref in renderer.refs(item):
        if ref.row is None:
            yield from _whole(ref, bridge)
        else:
            yield _one_step(ref, bridge)


def _bridge_of(grid: Grid) -> Bridge:
    column = grid.column(grid.measures[0].metric, "effect") if grid.measures else None
    if grid.bridge is None or column is None or not grid.lines:
        raise Unfounded(f"{grid.id} is not a bridge, so it shows no driver. Call explain_change.")
    if exact_sum([line.amounts[column] for line in grid.lines]) != grid.line(None).amounts[column]:
        raise Unfounded(f"The steps of {grid.id} do not sum to its change. Call explain_change.")
    return grid.bridge


def _whole(total: CellRef, bridge: Bridge) -> Iterator[Sentence]:
    steps = [replace(total, row=row) for row in range(len(total.grid.lines))]
    if bridge.by == "cause":
        yield _causes(total, steps)
    elif bridge.spread == "concentrated":
        yield from _concentrated(total, bridge, steps[: bridge.leaders], steps[bridge.leaders :])
    else:
        yield total.says(_no_cause(total, bridge))
        if any(map(_amount, steps)):
            yield total.says(f"By {_dimension(total)}, the effects were ", *_effects(steps), *_in_all(total))


def _causes(total: CellRef, steps: Sequence[CellRef]) -> Sentence:
    first, *others = steps
    if not _amount(total):
        return total.says(f"By cause, the effects on {_subject(total)} cancel out: ", *_effects(steps), ".")
    lead: Words = [f"By cause, {_name(first)} {_extent(total, [first])} {_movement(total)}: ", _effect(first)]
    telling, slight = _sift(others, total)
    if not telling:
        return total.says(*lead, f", with little effect from {slight}." if slight else ".")
    return total.says(
        *lead, ", with ", *_effects(telling), f", and little from {slight}" * bool(slight), *_in_all(total)
    )


def _concentrated(
    total: CellRef, bridge: Bridge, leaders: Sequence[CellRef], others: Sequence[CellRef]
) -> Iterator[Sentence]:
    scope = f"Within {bridge.within}, by" if bridge.within else "By"
    is_plain = total.rounded and not bridge.within  # A report lets the member's name open its sentence.
    opening = "" if is_plain else f"{scope} {_dimension(total)}, "
    verdict = f" {_extent(total, leaders)} {_movement(total)}{'' if bridge.within else _since(total)}"
    if len(leaders) > 1:
        yield total.says(opening, *_effects(leaders, bracketed=True), f" together{verdict}.")
    else:
        [leader] = leaders
        cause = f"{opening}{_name(leader)}{_tag(leader)}{verdict}: "
        yield total.says(cause, _effect(leader), *_how(leader, bridge), ".")
    telling, slight = _sift(others, total)
    if telling:
        lead_in = "The other effect was " if len(telling) == 1 else "The other effects were "
        yield total.says(lead_in, *_effects(telling), f", with little from {slight}" * bool(slight), *_in_all(total))
    elif slight:
        yield total.says(f"There was little effect from {slight}.")


def _sift(steps: Sequence[CellRef], total: CellRef) -> tuple[list[CellRef], str]:
    """The steps that are worth a figure, and the names of the rest. One with no effect at all is in neither."""
    size, moving = abs(_amount(total)), [step for step in steps if _amount(step)]
    slight = [step for step in moving if abs(_amount(step)) <= SLIGHT * size]
    if sum(abs(_amount(step)) for step in slight) > SLIGHT_IN_ALL * size:
        slight = []
    rows = {step.row for step in slight}
    return [step for step in moving if step.row not in rows], listed([_name(step) for step in slight])


def _one_step(step: CellRef, bridge: Bridge) -> Sentence:
    name, total = _name(step), replace(step, row=None)
    opening = f"Within {bridge.within}, {name}" if bridge.within else name[:1].upper() + name[1:]
    how = _how(step, bridge) if bridge.by == "member" and _standing(step) != "rest" else []
    return step.says(
        *(f"{opening} contributed ", _effect(step), " to the change of ", _effect(total)),
        *(f" in {_subject(total)} against {total.grid.baseline}", *how, "."),
    )


def _no_cause(total: CellRef, bridge: Bridge) -> str:
    if bridge.spread == "flat":
        return f"{total.subject} {total.was} flat against {total.grid.baseline}, so there is no cause to name."
    movement = _movement(total) + _since(total)
    if bridge.spread == "even":
        return f"The {movement} was spread evenly, each {_dimension(total)} adding to it roughly in line with its size."
    tried = [inline(label) for label in bridge.tried]
    kinds = listed(tried[:MOST_TRIED] + ["other grouping tried"] * (len(tried) > MOST_TRIED), "or")
    return f"No single cause stands out for the {movement}: no {kinds} was both unusual and large enough."


def _extent(total: CellRef, leaders: Sequence[CellRef]) -> str:
    share = sum(_amount(leader) for leader in leaders) / _amount(total)
    return next((words for least, words in EXTENTS if share > least), "accounted for part of the")


def _how(step: CellRef, bridge: Bridge) -> Words:
    """What happened to the member itself."""
    if _standing(step) != "continuing":
        return [f", as it {_presence(step)}"]
    if not (step.has("baseline") and step.has("value")):
        return []
    if bridge.weight is None:
        return _between(step)
    moved = _own_move(step, f"its own {inline(step.label)}")
    if abs(_amount(step, "mix")) <= NEGLIGIBLE * abs(_amount(step)):
        return [", as ", *moved]
    rate: Words = [*moved, " (rate, ", step.figure("rate", "both"), ")"]
    mix: Words = [f"its share of {inline(bridge.weight)} {_share_moved(step)} (mix, ", step.figure("mix", "both"), ")"]
    if abs(_amount(step, "rate")) >= abs(_amount(step, "mix")):
        return [", as ", *rate, " and ", *mix]
    return [", as ", *mix, " and ", *(rate if _amount(step, "rate") else moved)]


def _between(step: CellRef) -> Words:
    """Without the metric's name, since a ledger's account has no "operating profit" of its own."""
    if step.grid.is_against_plan:
        return [", at ", step.figure(), f" against a {step.grid.baseline} of ", step.figure("baseline")]
    return [", from ", step.figure("baseline"), " to ", step.figure()]


def _own_move(step: CellRef, subject: str) -> Words:
    if step.grid.is_against_plan:
        plan = step.grid.baseline
        return [f"{subject} {step.was} ", step.figure(), f" against a {plan} of ", step.figure("baseline")]
    if step.figure("baseline").text == step.figure().text:
        return [f"{subject} stayed at ", step.figure()]
    return [f"{subject} went from ", step.figure("baseline"), " to ", step.figure()]


def _share_moved(step: CellRef) -> str:
    """Mix is the change in share times the lead over the whole, so the two signs give the third."""
    lead = _amount(step, "baseline") - _amount(replace(step, row=None), "baseline")
    if not lead:
        return "changed"
    return "grew" if (_amount(step, "mix") > 0) == (lead > 0) else "shrank"


def _presence(step: CellRef) -> str:
    grid, is_new = step.grid, _standing(step) == "new"
    if grid.is_against_plan:
        return f"is not in the {grid.baseline}" if is_new else f"is in the {grid.baseline} but has no actuals"
    return f"had nothing in {grid.baseline}" if is_new else f"had nothing{step.when}"


def _effects(steps: Sequence[CellRef], *, bracketed: bool = False) -> Words:
    words: Words = []
    for place, step in enumerate(steps):
        joint = "" if place == 0 else " and " if place == len(steps) - 1 else ", "
        effect: Words = ["(", _effect(step), ")"] if bracketed else [_effect(step)]
        words += [f"{joint}{_name(step)}{_tag(step)} ", *effect]
    return words


def _tag(step: CellRef) -> str:
    plan = {"new": f" (not in the {step.grid.baseline})", "lost": " (no actuals)"}
    tags = plan if step.grid.is_against_plan else {"new": " (new)", "lost": " (lost)"}
    return tags.get(_standing(step), "")


def _in_all(total: CellRef) -> Words:
    within = total.grid.bridge and total.grid.bridge.within
    return [", making ", _effect(total), f" for {within}." if within else " in all."]


def _movement(total: CellRef) -> str:
    is_up = _amount(total) > 0
    if total.grid.is_against_plan:
        return f"{'excess' if is_up else 'shortfall'} in {_subject(total)} against {total.grid.baseline}"
    return f"{'rise' if is_up else 'fall'} in {_subject(total)}"


def _subject(total: CellRef) -> str:
    """A drill's last condition is the member that it is within, which its sentence opens with."""
    grid, own = total.grid, ""
    if grid.bridge and grid.bridge.within:
        grid, own = grid.model_copy(update={"conditions": grid.conditions[:-1]}), "its "
    return f"{own}{inline(total.label)}{proviso(grid, total.when)}"


def _since(total: CellRef) -> str:
    return "" if total.grid.is_against_plan else f" against {total.grid.baseline}"


def _name(step: CellRef) -> str:
    is_ours = _standing(step) == "rest" or (step.grid.bridge and step.grid.bridge.by == "cause")
    return step.members[:1].lower() + step.members[1:] if is_ours else step.members


def _dimension(total: CellRef) -> str:
    return inline(total.grid.dimensions[0].label)


def _standing(step: CellRef) -> str:
    return step.grid.line(step.row).standing


def _effect(ref: CellRef) -> Figure:
    return ref.figure("effect", "both")


def _amount(ref: CellRef, role: Role = "effect") -> Decimal:
    amount = ref.figure(role).amount
    return amount if isinstance(amount, Decimal) else Decimal(0)
