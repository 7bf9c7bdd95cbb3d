"""Runs a script again on altered inputs, to see whether its figures come from them, and in what unit."""

import math
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cached_property
from random import Random

from milliner.sandbox.snapshots import Snapshots, as_number, inputs_of
from milliner.sandbox.tables import Column, ScriptTable, Unsound, read_table
from milliner.sandbox.worker import Inputs, ScriptResult, run_script
from milliner.semantic.results import Member

FACTOR = 8
"""A power of two, so that scaling a float is exact."""
POWERS = (0, 1, -1, 2)
JITTER = (0.25, 1.75)
DRIFT = 1e-6


@dataclass(frozen=True)
class Trials:
    code: str
    snapshots: Snapshots
    table: ScriptTable

    @cached_property
    def scales_money(self) -> bool:
        """Money is what is scaled, if there is any. Otherwise counts and plain numbers are."""
        return any(unit.kind == "money" for snapshot in self.snapshots.values() for unit in snapshot.units.values())

    def follows_inputs(self, name: str) -> bool:
        def moves_in(trial: dict[str, Column]) -> bool:
            return _moved(self.table.columns[name], trial.get(name, {}))

        return moves_in(self._scaled) or moves_in(self._jittered) or any(map(moves_in, self._shortened))

    def power(self, name: str) -> int | None:
        """1 if the column grows in step with the scaled inputs, 0 if it stays, and None if it keeps no proportion."""
        before, after = self.table.columns[name], self._scaled.get(name, {})
        if before.keys() != after.keys():
            return None
        return next((power for power in POWERS if _in_proportion(before, after, FACTOR**power)), None)

    @cached_property
    def _scaled(self) -> dict[str, Column]:
        kinds = ("money",) if self.scales_money else ("count", "number")
        return self._run(self._altered(lambda amount: amount * FACTOR, kinds))

    @cached_property
    def _jittered(self) -> dict[str, Column]:
        random = Random(0)
        return self._run(self._altered(lambda amount: amount * random.uniform(*JITTER)))

    @cached_property
    def _shortened(self) -> list[dict[str, Column]]:
        """For a figure that counts rows, or a run of them, which a change to their amounts may not move."""
        inputs, cuts = inputs_of(self.snapshots), (slice(None, None, 2), slice(2))
        return [self._run({name: rows[cut] for name, rows in inputs.items()}) for cut in cuts]

    def _altered(self, alter: Callable[[float], float], kinds: Collection[str] = ()) -> Inputs:
        def cell(value: Member, is_altered: bool) -> Member:
            return alter(number) if is_altered and (number := as_number(value)) is not None else value

        altered = {}
        for name, snapshot in self.snapshots.items():
            columns = {column for column, unit in snapshot.units.items() if not kinds or unit.kind in kinds}
            altered[name] = [{key: cell(value, key in columns) for key, value in row.items()} for row in snapshot.rows]
        return altered

    def _run(self, inputs: Inputs) -> dict[str, Column]:
        """A trial that fails shows nothing."""
        ran = run_script(self.code, inputs)
        try:
            return dict(read_table(ran.value, self.snapshots).columns) if isinstance(ran, ScriptResult) else {}
        except Unsound:
            return {}


def _moved(before: Column, after: Column) -> bool:
    """By more than the noise of floats, which `x + 5 - x` would otherwise pass for movement."""

    def is_new(number: float, among: Collection[float | None]) -> bool:
        return not any(old is not None and math.isclose(number, old, rel_tol=DRIFT) for old in among)

    figures = ((members, number) for members, number in after.items() if number is not None)
    return any(is_new(n, [before[members]] if members in before else before.values()) for members, n in figures)


def _in_proportion(before: Column, after: Column, factor: float) -> bool:
    """Allows for a script that rounds to whole units or to cents."""
    numbers = [number for number in before.values() if number is not None]
    step = next((10.0**-places for places in range(7) if all(round(n, places) == n for n in numbers)), 0)
    slack = DRIFT * factor * max(map(abs, numbers)) + (0 if factor == 1 else step * (factor + 1) / 2)
    pairs = ((number, after[members]) for members, number in before.items())
    return all(old == new if old is None or new is None else abs(new - old * factor) <= slack for old, new in pairs)
