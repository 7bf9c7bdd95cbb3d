"""Runs a script in a process of its own, where it can reach nothing but the rows that it is handed."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Any

from pydantic import JsonValue

from milliner.errors import MillinerError, require
from milliner.semantic.results import Member

Rows = Sequence[Mapping[str, Member]]
Inputs = Mapping[str, Rows]

SECONDS = 3
MEGABYTES = 256
DEEPEST_CALL = 100
DEEPEST_RESULT = 6
MOST_VALUES = 50_000
MOST_CHARACTERS = 1_000_000
LARGEST_NUMBER = 10**30
LONGEST_ERROR = 400
SCRIPT_NAME = "script.py"
# With no handler on the host, asking for the time or for entropy is an error.
NO_CLOCK_OR_CHANCE = {"datetime": "call_host", "random_start": "call_host", "sleep": "zero"}
PRELUDE = """
def load_artifact(id):
    if id not in _inputs:
        raise LookupError(f"{id!r} is not among the script's inputs, which are {list(_inputs)}")
    return [dict(row) for row in _inputs[id]]

def lookup(rows, **keys):
    found = [row for row in rows if all([row[key] == value for key, value in keys.items()])]
    if len(found) > 1:
        raise LookupError(f"{len(found)} rows match {keys}: name more keys")
    return found[0] if found else None
"""


@dataclass(frozen=True)
class ScriptResult:
    value: JsonValue


@dataclass(frozen=True)
class ScriptStopped:
    reason: str


def run_script(code: str, inputs: Inputs) -> ScriptResult | ScriptStopped:
    """Rule: scripts-are-contained. Every script gets a new worker."""
    monty = require("pydantic_monty", "sandbox")
    try:
        return ScriptResult(_Copier().copy(_evaluate(monty, code, inputs)))
    except _Unfit as unfit:
        return ScriptStopped(f"The script's result {unfit}.")
    except monty.MontyCrashedError as crash:
        return ScriptStopped(
            f"The script ran past {SECONDS} seconds." if crash.timed_out else "The script's worker died."
        )
    except monty.MontyError as error:
        return ScriptStopped(f"The script failed{_line_of(error)}: {str(error)[:LONGEST_ERROR]}")
    except OSError as error:
        raise MillinerError(f"The sandbox cannot start: {error}") from error


def _evaluate(monty: Any, code: str, inputs: Inputs) -> object:
    limits = {"max_feed_duration_secs": SECONDS, "max_memory": MEGABYTES << 20, "max_recursion_depth": DEEPEST_CALL}
    rows = {name: [dict(row) for row in given] for name, given in inputs.items()}
    with (
        monty.Monty(max_processes=1, request_timeout=2 * SECONDS) as pool,
        pool.checkout(script_name=SCRIPT_NAME, limits=limits, os_policy=NO_CLOCK_OR_CHANCE) as session,
    ):
        session.feed_run(PRELUDE, inputs={"_inputs": rows})
        return session.feed_run(code, print_callback=lambda stream, text: None)


def _line_of(error: Any) -> str:
    """The first frame is the script's own: later ones may be the prelude's."""
    frames = error.traceback() if hasattr(error, "traceback") else []
    own = [frame for frame in frames if frame.filename == frames[0].filename]
    return f" at line {own[-1].line}" if own else ""


class _Unfit(Exception):
    pass


class _Copier:
    """Counts as it goes: a list that holds one list twice, forty deep, is tiny in memory and vast once written."""

    def __init__(self) -> None:
        self._values = self._characters = 0

    def copy(self, value: object, depth: int = 0) -> JsonValue:
        self._values += 1
        self._characters += len(value) if isinstance(value, str) else 0
        if depth > DEEPEST_RESULT:
            raise _Unfit(f"is nested more than {DEEPEST_RESULT} deep")
        if self._values > MOST_VALUES or self._characters > MOST_CHARACTERS:
            raise _Unfit("is too large. Return fewer rows")
        if isinstance(value, dict):
            return {str(self.copy(key, depth + 1)): self.copy(part, depth + 1) for key, part in value.items()}
        if isinstance(value, list | tuple):
            return [self.copy(part, depth + 1) for part in value]
        return _scalar(value)


def _scalar(value: object) -> Member:
    if value is None or isinstance(value, str | bool):
        return value
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, Decimal):
        value = float(value) if value.is_finite() else math.nan
    if not isinstance(value, int | float):
        raise _Unfit(f"holds a {type(value).__name__}. Return numbers, text, lists and dicts")
    if not abs(value) < LARGEST_NUMBER:
        raise _Unfit("holds a number that is infinite, undefined or absurdly large")
    return value
