"""The unit of each column of a result, from how it answers to scaling, and the bounds that it must keep."""

from collections.abc import Mapping

from milliner.sandbox.snapshots import Snapshots
from milliner.sandbox.tables import Unsound
from milliner.sandbox.trials import Trials
from milliner.semantic.catalog import Unit, UnitKind

LARGEST_RATIO = 10
LARGEST_MULTIPLE = 1000
ENDINGS = ("_baseline", "_change", "_effect")
RATIO_ENDINGS = ("_share", "_growth")


def unit_of(name: str, declared: Mapping[str, UnitKind], trials: Trials, *, has_terms: bool) -> Unit:
    """`has_terms`: a person gave the script a number, such as a fee or a threshold, so it need not keep proportion."""
    power = trials.power(name)
    if power is None and not has_terms:
        raise Unsound(
            f"The column {name} does not keep in proportion when the inputs are scaled, "
            "so it holds an amount or a threshold that came from neither the data nor the user."
        )
    kind = _stated_kind(name, declared, trials) or ("money" if power == 1 and trials.scales_money else "number")
    if trials.scales_money and not has_terms and (kind == "money") != (power == 1):
        scales = "scales" if power == 1 else "does not scale"
        raise Unsound(f"The column {name} {scales} with the money in the inputs, so its unit cannot be {kind}.")
    unit = Unit(kind=kind, currency=_currency(trials.snapshots) if kind == "money" else None)
    _require_sane(name, unit, max(map(abs, trials.table.numbers(name))), trials.snapshots)
    return unit


def _stated_kind(name: str, declared: Mapping[str, UnitKind], trials: Trials) -> UnitKind | None:
    """A baseline or an effect is in the unit of its metric."""
    stems = [stem for ending in ENDINGS if (stem := name.removesuffix(ending)) in trials.table.columns]
    metric = min([name, *stems], key=len)
    inherited = (snapshot.units[metric].kind for snapshot in trials.snapshots.values() if metric in snapshot.units)
    is_fraction = metric.endswith(RATIO_ENDINGS) and trials.power(metric) == 0
    return next(inherited, None) or declared.get(metric) or ("ratio" if is_fraction else None)


def _currency(snapshots: Snapshots) -> str | None:
    units = (unit for snapshot in snapshots.values() for unit in snapshot.units.values())
    currencies = {unit.currency for unit in units if unit.kind == "money" and unit.currency}
    if len(currencies) > 1:
        raise Unsound("The inputs are in different currencies. Query them in the same currency.")
    return next(iter(currencies), None)


def _require_sane(name: str, unit: Unit, largest: float, snapshots: Snapshots) -> None:
    if unit.kind == "ratio" and largest > LARGEST_RATIO:
        raise Unsound(f"The column {name} is too large for a ratio. Return a fraction, not a percentage.")
    money, others = (_gross(snapshots, is_money) for is_money in (True, False))
    if largest > LARGEST_MULTIPLE * money * others:
        raise Unsound(f"The column {name} is out of all proportion to the inputs.")


def _gross(snapshots: Snapshots, is_money: bool) -> float:
    columns = (
        snapshot.numbers(name)
        for snapshot in snapshots.values()
        for name, unit in snapshot.units.items()
        if (unit.kind == "money") == is_money
    )
    rows = 0 if is_money else sum(len(snapshot.rows) for snapshot in snapshots.values())
    return 1 + rows + sum(abs(number) for column in columns for number in column)
