"""A cited cell, and all that it may truthfully be called."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from functools import cached_property
from typing import Any

from milliner.evidence.artifacts import Grid, Measure, Role
from milliner.evidence.formats import format_member
from milliner.evidence.prose.mentions import Mention, Terms
from milliner.evidence.prose.words import Keys, keys_of, plain
from milliner.semantic.calendars import DAY, Calendar, Period

DELTAS: tuple[Role, ...] = ("change", "growth", "effect", "rate", "mix")
MOVEMENT_FORMULA = re.compile(r"^(?:change|growth)\(")


@dataclass(frozen=True, eq=False)
class Citation:
    grid: Grid
    row: int | None
    metric: str
    role: Role
    terms: Terms

    def on(self, row: int | None) -> "Citation":
        return replace(self, row=row)

    def amount(self, role: Role | None = None) -> Decimal | None:
        column = self.grid.column(self.metric, role or self.role)
        amount = None if column is None else self.grid.line(self.row).amounts[column]
        return Decimal(amount.toordinal()) if isinstance(amount, date) else amount

    @property
    def change(self) -> Decimal | None:
        """Its movement, if the grid holds one."""
        if self.role in DELTAS or self.is_movement:
            return self.amount()
        return next((amount for role in ("change", "effect") if (amount := self.amount(role)) is not None), None)

    @cached_property
    def measure(self) -> Measure:
        measures = [measure for measure in self.grid.measures if measure.metric == self.metric]
        return next((measure for measure in measures if measure.role == self.role), measures[0])

    @cached_property
    def label(self) -> Keys:
        return keys_of(self.measure.label)

    @cached_property
    def members(self) -> Mapping[str, str]:
        """By dimension, apart from its period."""
        pairs = zip(self.grid.dimensions, self.grid.line(self.row).members, strict=False)
        return {plain(heading.label): format_member(m, heading) for heading, m in pairs if not heading.captions}

    @cached_property
    def time_column(self) -> int | None:
        return next((place for place, heading in enumerate(self.grid.dimensions) if heading.captions), None)

    @cached_property
    def period(self) -> Period | None:
        if self.row is None or self.time_column is None:
            return self.grid.period
        heading, member = self.grid.dimensions[self.time_column], self.grid.lines[self.row].members[self.time_column]
        caption = format_member(member, heading)
        return (period := self.terms.period(caption)) and period.model_copy(update={"label": caption})

    @cached_property
    def baseline(self) -> Period | None:
        """The period that it is compared with. Against a plan, that is its own."""
        period, words = self.period, self.grid.baseline or ""
        if self.grid.is_against_plan or not words:
            return period
        if period and period.bounded and (period != self.grid.period or "before" in words):
            calendar = self.terms.catalog.calendar if self.terms.catalog else Calendar()
            whole = self.terms.period(words)
            is_yearly = "year" in words or is_a_year_before(whole, self.grid.period)
            return calendar.year_before(period) if is_yearly else calendar.shift(period, -1)
        return self.terms.period(words)

    @cached_property
    def coverage(self) -> tuple[date, date] | None:
        """For a figure with no period: the first and the last day of the data behind it."""
        catalog = self.terms.catalog
        grids = [each for each in self.terms.evidence.with_inputs([self.grid.id]) if isinstance(each, Grid)]
        tables = {origin.table for grid in grids for origin in grid.lineage.origins}
        entities = [catalog.entities[table] for table in tables if table in catalog.entities] if catalog else []
        times = [catalog.fields[entity.time] for entity in entities if catalog and entity.time]
        days = [day for time in times for day in (time.first, time.last) if day]
        return (min(days), max(days)) if days else None

    @cached_property
    def definitions(self) -> list[Mapping[str, Any]]:
        """The query's own definitions that its metric is made of."""
        query = self.grid.lineage.query
        defined = {each["name"]: each for each in (query.model_dump().get("define", ()) if query else ())}
        names = re.findall(r"\w+", self.metric)
        for name in names:
            names += [
                part for part in re.findall(r"\w+", defined.get(name, {}).get("formula") or "") if part not in names
            ]
        return [defined[name] for name in names if name in defined]

    @cached_property
    def formula(self) -> str:
        return next((each["formula"] or "" for each in self.definitions if each["name"] == self.metric), self.metric)

    @property
    def is_movement(self) -> bool:
        return bool(MOVEMENT_FORMULA.match(self.formula))

    @property
    def may_be_a_difference(self) -> bool:
        return self.grid.is_custom or "-" in self.formula or "change" in self.terms.kinds_in(self.label)

    @cached_property
    def own_keys(self) -> frozenset[str]:
        """The words of its label and of all that limits it."""
        grid = self.grid
        inputs = [each for each in self.terms.evidence.with_inputs(grid.lineage.inputs) if isinstance(each, Grid)]
        ingredients = [m.label for each in inputs for m in each.measures if grid.is_custom]
        defined = (text for each in self.definitions for text in texts_in(each))
        texts = (self.measure.label, self.metric, *grid.conditions, grid.whole or "", *defined, *ingredients)
        compared = grid.baseline if grid.baseline and self.role != "value" and grid.is_against_plan else ""
        return frozenset(key for text in (*texts, compared) for key in keys_of(text))

    def owns(self, mention: Mention) -> bool:
        names = [keys_of(name) for name in self.members.values()]
        return mention.keys in names or self.own_keys.issuperset(mention.keys)

    def is_metric(self, mention: Mention) -> bool:
        """The mention names its metric, or a part of it, as "revenue" is of "average revenue"."""
        return (
            self.label in mention.metrics or self.owns(mention) or any(map(self.own_keys.issuperset, mention.metrics))
        )

    def fit(self, mention: Mention, period: Period | None) -> str | None:
        """How a mentioned period stands to one of its own: "same", "around", "start", "end", or not at all."""
        if period is None or (not period.bounded and self.own_keys.issuperset(mention.keys)):
            return self._fit_to_coverage(mention)
        years = dict.fromkeys((period.last.year, period.start.year, period.last.year + 1))
        named = [each for year in years if (each := self.terms.period(mention.text, year))]
        tests = {
            "same": lambda each: (each.start, each.end) == (period.start, period.end),
            "around": lambda each: each.start <= period.start and period.end <= each.end,
            "end": lambda each: each.start < period.end <= each.end,
            "start": lambda each: each.start == period.start or each.end == period.start,
        }
        return next((name for name, holds in tests.items() if any(map(holds, named))), None)

    def _fit_to_coverage(self, mention: Mention) -> str | None:
        if self.coverage is None:
            return None
        first, last = self.coverage
        fit = self.fit(mention, Period(start=first, end=last + DAY, label=""))
        named = self.terms.period(mention.text, first.year)
        return "same" if fit == "around" else fit or ("start" if named and named.start <= first < named.end else None)

    def series(self) -> list["Citation"]:
        """The lines with its members, in order of time."""
        if (time := self.time_column) is None:
            return []
        lines, own = self.grid.lines, self.grid.line(self.row).members
        others = [place for place in range(len(self.grid.dimensions)) if place != time]
        if others and self.row is None:
            return []
        rows = [row for row, line in enumerate(lines) if all(line.members[place] == own[place] for place in others)]
        return [self.on(row) for row in sorted(rows, key=lambda row: str(lines[row].members[time]))]


def is_a_year_before(earlier: Period | None, later: Period | None) -> bool:
    return bool(earlier and later and abs((later.start - earlier.start).days - 365) < 8)


def texts_in(value: object) -> Iterator[str]:
    """Every text and number in a dumped query."""
    if isinstance(value, Mapping):
        yield from texts_in([each for name, each in value.items() if name != "op"])
    elif isinstance(value, list | tuple):
        yield from (text for each in value for text in texts_in(each))
    elif value is not None and not isinstance(value, bool):
        yield str(value)
