"""Settles on one reading of a question: by running its rivals, by a lesson, or by asking. Rule: ask-before-guessing."""

from collections.abc import Sequence
from dataclasses import replace

from milliner.evidence.artifacts import Grid
from milliner.language.parser import parser_of
from milliner.language.reading import MOST_GUESSES, Reading, Unresolved, agree, rivalry
from milliner.language.suggestions import asks_what_to_ask, starter_questions
from milliner.notes import basis
from milliner.reasoners.dialogue import Stuck, ask
from milliner.reasoners.planner.recalling import confirmed, precedent, read_in_context, taught, unapplied
from milliner.reasoners.scripts import Job, Script, call, fields
from milliner.semantic.catalog import Match
from milliner.tools.outputs import Described, Found

MOST_RUN = 4
"""Rivals. With more, the user is asked."""
MOST_TRIED = 8
"""Queries, to try the guesses that are to be offered."""

Cells = list[tuple[object, ...]]


def understand(job: Job) -> Script[Reading]:
    text, parser = job.request, parser_of(job.session)
    while True:
        matches = yield from values_in(text)
        if asks_what_to_ask(text, job.session):
            text = yield from ask(
                "These are some of the questions that this data answers.", starter_questions(job.session), "starters"
            )
            continue
        outcome = read_in_context(text, parser, matches, job.memories)
        found = outcome if isinstance(outcome, Unresolved) else (yield from _agreed(outcome, text, matches, job))
        if isinstance(found, Unresolved):
            known = (
                confirmed(found, text, job.memories)
                or taught(found, text, job.memories)
                or (precedent(job.memories) if text == job.request else None)
            )
            words = found.words * (found.code != "unused-words") or text * found.is_a_guess
            lesson = {"words": words} if words else {}
            found = found if known else (yield from _worth_offering(found, job))
            settled = known or found.settled((yield from ask(found.prompt, found.options, found.code, **lesson)), text)
            if isinstance(settled, str):
                text = settled
                continue
            found = settled
        return found.noting(*unapplied(job.memories))


def values_in(text: str) -> Script[Sequence[Match]]:
    described = (yield call("describe_data", search=text)).output
    if not isinstance(described, Described):
        raise Stuck.at(described)
    return described.matches


def _agreed(rivals: list[Reading], text: str, matches: Sequence[Match], job: Job) -> Script[Reading | Unresolved]:
    """Rivals that give the same result are one. A model is seeded only with a reading that has no rival."""
    best = rivals[0]
    if job.has_model and any("remark" in note.fields for note in best.notes):  # a model can read the remark too
        return Unresolved("unused-words", "Is this what you mean?", readings=tuple(rivals))
    if (grain := best.query.grain) and any(rival.text == best.text for rival in rivals[1:]):
        # A column called Month or Year is restated as the grain is, so the user could not choose between them.
        noted = best.noting(basis("reading", f"Each row's {grain} is taken from its date."))
        rivals = [noted, *(rival for rival in rivals if rival.text != best.text)]
    if not rivals[1:]:
        return rivals[0]
    distinct: list[tuple[Reading, Cells]] = []
    unrun = rivals if job.has_model or not all(rival.is_runnable for rival in rivals) else rivals[MOST_RUN:]
    for rival in rivals[: len(rivals) - len(unrun)]:
        cells = yield from _cells(rival)
        if cells is None and rival is rivals[0]:
            return rival  # whatever the data lacks is said when it is run again
        if cells is not None and not any(agree(cells, other) for _, other in distinct):
            distinct.append((rival, cells))
    left = [*(rival for rival, _ in distinct), *unrun]
    return rivalry(left, matches) if left[1:] else left[0]


def _worth_offering(doubt: Unresolved, job: Job) -> Script[Unresolved]:
    """The likeliest guess, and then those that give a figure, each a different one."""
    if not doubt.is_a_guess or job.has_model or not doubt.readings[1:]:
        return doubt
    kept, results, queries = list[Reading](), list[Cells](), 0
    for reading in doubt.readings:
        queries += 1 + bool(reading.versus)
        if len(kept) == MOST_GUESSES or queries > MOST_TRIED:
            break
        is_run = reading.is_runnable and not parser_of(job.session).checked(reading)  # or it would ask about the data
        cells = (yield from _cells(reading)) if is_run else None
        is_empty = is_run and not any(map(any, cells or ()))
        if not kept or not (is_empty or (cells and any(agree(cells, other) for other in results))):
            kept.append(reading)
            results += [cells] if cells else []
    return replace(doubt, readings=tuple(kept))


def _cells(reading: Reading) -> Script[Cells | None]:
    """With the whole of a share beside each row."""
    grids = []
    for query in filter(None, (reading.query, reading.versus)):
        output = (yield call("query", **fields(query))).output
        if not (isinstance(output, Found) and isinstance(grid := output.artifacts[0], Grid)):
            return None
        grids.append([(*line.members, *line.amounts) for line in grid.lines])
    whole = tuple(cell for rows in grids[1:] for row in rows[:1] for cell in row)
    return [row + whole for row in grids[0]]
