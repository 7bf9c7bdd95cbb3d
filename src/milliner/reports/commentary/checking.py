"""Checks each figure that a person typed against the one figure of the pack that their words make it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from milliner.evidence.artifacts import Grid, Line, Measure
from milliner.evidence.collection import Evidence
from milliner.evidence.formats import format_amount, format_member
from milliner.evidence.packs import Pack
from milliner.notes import Note, basis, warning
from milliner.reports.commentary.names import words_of
from milliner.reports.commentary.typed_figures import OTHER_TIME, TO_DATE, TypedFigure, typed_figures
from milliner.semantic.calendars import MONTHS, Period

DISAGREES = "commentary-disagrees"
SENTENCE_END = re.compile(r"(?<=[.!?;])\s+(?=[^\sa-z\d])|;\s+")
FORWARD = re.compile(r"\b(will|expect\w*|next|should|going to|plan to|intend|aim|hope|estimate\w*|likely)\b", re.I)
LONGEST_NAME = 7
ROLES = {"value": "level", "share": "level", "baseline": "baseline"}
"""Any other is a change."""


class StatedFigure(NamedTuple):
    """A cell of the pack's evidence."""

    names: tuple[str, ...]
    """What it is a figure of: its members, or else its conditions, or else its metric."""
    amount: Decimal
    measure: Measure
    span: str
    """ "period" for the pack's own, "to date" for a longer one that holds it, or else "other"."""
    against: str
    """ "plan", "year" or "period", if it has a baseline."""
    when: str
    """The month of a line in a series, or the period of a baseline."""
    qualifiers: frozenset[str]
    """Words of its label that a sentence must have, as "usual" is of an account's usual amount."""


def stated_figures(pack: Pack, evidence: Evidence) -> list[StatedFigure]:
    grids = (grid for grid in evidence.with_inputs(pack.cited) if isinstance(grid, Grid))
    return [figure for grid in grids for figure in _figures_of(grid, pack.period)]


def _figures_of(grid: Grid, period: Period | None) -> Iterator[StatedFigure]:
    dated = [place for place, heading in enumerate(grid.dimensions) if heading.captions]
    own_month = MONTHS[period.start.month - 1] if period else ""
    for line in (*grid.lines, *filter(None, [grid.total])):
        names = tuple(m for n, m in enumerate(line.members) if isinstance(m, str) and n not in dated)
        span = _span(grid, line, dated, period)
        for amount, measure in zip(line.amounts, grid.measures, strict=False):
            qualifiers = frozenset(
                words_of(" ".join(measure.label.split()[:-1])) if grid.conditions and not names else ()
            )
            if isinstance(amount, Decimal):
                when = _when(grid, line, dated, measure).removeprefix(f"{own_month} ")  # Last year's needs its year.
                own = names or grid.conditions or (measure.label,)
                yield StatedFigure(own, amount, measure, span, _against(grid, measure), when, qualifiers)


def _when(grid: Grid, line: Line, dated: Sequence[int], measure: Measure) -> str:
    if measure.role == "baseline":
        return measure.heading if grid.statement else grid.baseline or ""
    return format_member(line.members[dated[0]], grid.dimensions[dated[0]]) if dated and line.members else ""


def _span(grid: Grid, line: Line, dated: Sequence[int], period: Period | None) -> str:
    if period and dated and line.members:
        return "period" if str(period.start) <= str(line.members[dated[0]]) < str(period.end) else "other"
    if period is None or grid.period is None or period.start <= grid.period.start < period.end:
        return "period"
    return "to date" if grid.period.start < period.start < grid.period.end else "other"


def _against(grid: Grid, measure: Measure) -> str:
    """A statement names each comparison after its first in the metric."""
    if grid.statement and measure.metric != grid.measures[0].metric and "_" in measure.metric:
        return measure.metric.rpartition("_")[2] if "_prior_" in measure.metric else "plan"
    if grid.is_against_plan or grid.period is None:
        return "plan"
    year = grid.period.last.year
    return "year" if grid.baseline == grid.period.label.replace(str(year), str(year - 1)) else "period"


def check_figures(
    paragraphs: Sequence[str], heading: str, subject: str | None, figures: Sequence[StatedFigure]
) -> Iterator[Note]:
    for sentence in (each for words in paragraphs for each in SENTENCE_END.split(words)):
        for typed in typed_figures(sentence):
            about = _about(typed, subject, figures)
            if any(_agrees(typed, each) and _could_be_meant(typed, each) for each in about or figures):
                continue
            where = {"heading": heading, "figure": typed.text}
            if FORWARD.search(sentence):
                text = f"The {typed.text} under “{heading}” is its author's own view."
                yield basis("commentary-unchecked", text, **where)
            else:
                found = _shown(typed, about, subject) or "the pack has no such figure"
                yield warning(DISAGREES, f"The commentary under “{heading}” says {typed.text}, but {found}.", **where)


def _about(typed: TypedFigure, subject: str | None, figures: Sequence[StatedFigure]) -> list[StatedFigure]:
    """The line that its own clause names in full. Or else its heading's account, and whatever its sentence names."""
    by_words = {name: words_of(name) for name in {name for figure in figures for name in figure.names}}
    lines = {by_words[f.names[0]] for f in figures if len(f.names) == 1}
    said, tokens = words_of(typed.lead), typed.clause.split()
    runs = (tokens[start : start + length] for start in range(len(tokens)) for length in range(1, LONGEST_NAME))
    whole = lines.intersection(words_of(" ".join(run)) for run in runs) - {frozenset()}
    if longest := [words for words in whole if not any(words < other for other in whole)]:
        names = {name for name, words in by_words.items() if any(each <= words for each in longest)}
        names -= {
            name for name in names if by_words[name] in lines and by_words[name] not in longest and " is " not in name
        }
    else:
        uses = Counter(word for words in set(by_words.values()) for word in words)
        names = {
            name
            for name, words in by_words.items()
            if 2 * len(words & said) > len(words)
            or any(uses[word] <= 3 and len(word) > 3 for word in words & said)
            or (subject and words_of(subject) <= words)
        }
    return [figure for figure in figures if names.intersection(figure.names)]


def _could_be_meant(typed: TypedFigure, figure: StatedFigure) -> bool:
    """A variance does not bear out "was", nor last year's change "over budget"."""
    role, said = ROLES.get(figure.measure.role, "change"), words_of(typed.lead)
    if role != "level" and typed.against not in (None, figure.against):
        return False
    if not figure.qualifiers <= said or (typed.role and _is_an_unnamed_entry(figure, said)):
        return False
    if role == "baseline":
        is_named = typed.against is not None and typed.against == figure.against and typed.role in (None, "level")
        is_dated = figure.against != "plan" and _names_the_time(typed, figure)
        is_called_so = typed.role == "baseline" or is_named or (is_dated and typed.role != "change")
        return is_called_so and _is_of_that_time(typed, figure)
    is_an_earlier_level = role == "level" and typed.role == "baseline" and typed.against != "plan"
    return (typed.role in (None, role) or is_an_earlier_level) and _is_of_that_time(typed, figure)


def _is_of_that_time(typed: TypedFigure, figure: StatedFigure) -> bool:
    """The year to date is not the month."""
    if figure.span == "to date":
        return bool(TO_DATE.search(typed.lead))
    if figure.span == "period":
        return not (TO_DATE.search(typed.clause) or TO_DATE.match(typed.lead))
    if figure.when and set(MONTHS) & set(re.findall(r"\w+", typed.clause)):
        return _names_the_time(typed, figure)
    return typed.role == "baseline" or bool(OTHER_TIME.search(typed.clause) or TO_DATE.search(typed.clause))


def _names_the_time(typed: TypedFigure, figure: StatedFigure) -> bool:
    return bool(figure.when) and figure.when.split()[0] in typed.clause


def _is_an_unnamed_entry(figure: StatedFigure, said: frozenset[str]) -> bool:
    """One entry of an account is not the account's figure, unless the sentence names more of it, such as its party."""
    rest = {word for name in figure.names[1:] for word in words_of(name)} - words_of(figure.names[0])
    return len(figure.names) > 1 and said.isdisjoint(rest)


def _agrees(typed: TypedFigure, figure: StatedFigure) -> bool:
    if typed.is_percentage != (figure.measure.unit.kind in ("ratio", "points")):
        return False
    is_turned = figure.measure.role in ("change", "growth") and typed.direction * figure.amount < 0
    return abs(abs(figure.amount) - typed.size) <= typed.tolerance and not is_turned


def _shown(typed: TypedFigure, about: Sequence[StatedFigure], subject: str | None) -> str:
    """What the pack has instead, for the one thing that the figure is nearest to."""
    alike = [f for f in about if f.span == "period" and f.measure.role == "value" and len(f.names) == 1]
    alike = [f for f in alike if typed.is_percentage == (f.measure.unit.kind == "ratio")]
    alike = [f for f in alike if f.names == (subject,)] or alike
    nearest = min(alike, key=lambda figure: abs(abs(figure.amount) - typed.size), default=None)
    if nearest is None:
        return ""
    changes = (f for f in about if f.names == nearest.names and f.span == "period" and f.measure.role == "change")
    variance = next((format_amount(f.amount, f.measure.unit, signed=True) for f in changes), None)
    shown = format_amount(nearest.amount, nearest.measure.unit)
    return f"the books have {shown} for {nearest.names[0]}" + (f", with a variance of {variance}" if variance else "")
