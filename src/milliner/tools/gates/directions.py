"""Stops commentary that says the opposite of what the cited evidence shows."""

import re
from collections.abc import Iterator, Mapping
from decimal import Decimal
from typing import NamedTuple

from pydantic import BaseModel

from milliner.evidence.artifacts import Grid
from milliner.evidence.claims.changes import judgement
from milliner.evidence.collection import row_name
from milliner.registry.definitions import Stage
from milliner.registry.handlers import gate
from milliner.registry.verdicts import Verdict
from milliner.tools.gates.prose import plain, prose_of
from milliner.tools.scope import Scope

CLAUSE_BREAK = re.compile(r"[.;:!?,—]|\b(?:because|as|while|but|although|since|after|despite|so|when|and)\b")
OPPOSITES = {"up": "down", "down": "up", "better": "worse", "worse": "better"}
Words = Mapping[str, tuple[str, ...]]


class CitedMovement(NamedTuple):
    metric: str
    member: str | None
    directions: frozenset[str]


@gate("prose-agrees-with-evidence")
def prose_agrees_with_evidence(arguments: BaseModel, scope: Scope) -> Verdict:
    texts = prose_of(arguments) if scope.by_model else []
    clauses = [clause for text in texts for clause in CLAUSE_BREAK.split(plain(text))]
    movements = [movement for grid in scope.evidence.grids for movement in _movements(grid)] if clauses else []
    if any(_contradicts(clause, movements, scope.rules["prose-agrees-with-evidence"].words) for clause in clauses):
        return Verdict.fail(
            "Your commentary gives a direction that the evidence contradicts. Leave directions to the claims.",
            back_to=Stage.NARRATE,
        )
    return Verdict.ok()


def _movements(grid: Grid) -> Iterator[CitedMovement]:
    for column, measure in enumerate(grid.measures):
        if measure.role not in ("change", "effect"):
            continue
        for row in (None, *range(len(grid.lines) if grid.dimensions else 0)):
            if isinstance(amount := grid.line(row).amounts[column], Decimal) and amount:
                directions = {"up" if amount > 0 else "down", judgement(amount, measure.polarity) or ""}
                member = None if row is None else plain(row_name(grid, row))
                yield CitedMovement(plain(measure.label), member, frozenset(directions))


def _contradicts(clause: str, movements: list[CitedMovement], words: Words) -> bool:
    said = {direction for direction in OPPOSITES if _holds(clause, words[direction])}
    if _holds(clause, words["negations"]):
        said = {OPPOSITES[direction] for direction in said}
    meant = _meant(clause, movements, words) if said else []
    return any(meant and all(OPPOSITES[direction] in movement.directions for movement in meant) for direction in said)


def _meant(clause: str, movements: list[CitedMovement], words: Words) -> list[CitedMovement]:
    """The movements that a clause speaks of. One about something else, such as supplier prices, has none."""
    of_metric = [m for m in movements if _holds(clause, (m.metric, m.metric.rpartition(" ")[2]))]
    members = {m.member for m in movements if m.member and _holds(clause, (m.member,))}
    if of_metric:
        return [m for m in of_metric if m.member in members] or [m for m in of_metric if m.member is None]
    # With no metric named, it is about the evidence only if it names no other subject either.
    rest = clause
    for word in sorted((*members, *(w for kind in words.values() for w in kind)), key=len, reverse=True):
        rest = re.sub(rf"\b{re.escape(word)}\b", " ", rest)
    if re.search(r"\b\w+(?<!ly)\b", rest):
        return []
    return [m for m in movements if (m.member in members if members else m.member is None)]


def _holds(clause: str, phrases: tuple[str, ...]) -> bool:
    return any(phrase in clause and re.search(rf"(?<!\w){re.escape(phrase)}s?(?!\w)", clause) for phrase in phrases)
