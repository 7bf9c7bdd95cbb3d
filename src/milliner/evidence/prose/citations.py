"""A cited cell, and all that it may truthfully be called."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from functools import cached_property

from milliner.evidence.artifacts import Grid, Measure, Role
from milliner.evidence.formats import format_member
from milliner.evidence.prose.mentions import Mention, Terms
from milliner.evidence.prose.words import FLAGS, Keys, is_name, keys_of, plain, unglued
from milliner.semantic.calendars import DAY, Calendar, Period
from milliner.semantic.query import Computed, Filter
from milliner.semantic.results import Heading

DELTAS: tuple[Role, ...] = ("change", "growth", "effect", "rate", "mix")
OVER_TIME = re.compile(r"(?:change|growth)\(")
DIFFERENCE = re.compile(r"\(?(\w+)-(\w+)\)?(?:/(?:\2|abs\(\2\)))?|\(?(\w+)/(\w+)\)?-1")
RELATIVE = re.compile(r"\b(?:share|share_above|total|rank|running)\(")


@dataclass(frozen=True, eq=False)
class CitedCell:
    grid: Grid
    row: int | None
    metric: str
    role: Role
    terms: Terms

    def on(self, row: int | None) -> "CitedCell":
        return replace(self, row=row)

    def amount(self, role: Role | None = None) -> Decimal | None:
        column = self.grid.column(self.metric, role or self.role)
        amount = None if column is None else self.grid.line(self.row).amounts[column]
        return Decimal(amount.toordinal()) if isinstance(amount, date) else amount

    @property
    def change(self) -> Decimal | None:
        """Its movement, if the grid holds one."""
        if self.is_delta and self.role != "growth":
            return self.amount()
        return next((amount for role in ("change", "effect") if (amount := self.amount(role)) is not None), None)

    @cached_property
    def measure(self) -> Measure:
        """In a statement, each line is a metric, and each column a period or a member."""
        if self.grid.statement is None or self.row is None:
            return self._column
        line = format_member(self.grid.lines[self.row].members[0], self.grid.dimensions[0])
        return self._column.model_copy(update={"label": line, "polarity": self.grid.statement.rows[self.row].polarity})

    @cached_property
    def _column(self) -> Measure:
        measures = [measure for measure in self.grid.measures if measure.metric == self.metric]
        return next((measure for measure in measures if measure.role == self.role), measures[0])

    @cached_property
    def _column_period(self) -> Period | None:
        return self.terms.period(self._column.label) if self.grid.statement else None

    @cached_property
    def label(self) -> Keys:
        return keys_of(self.measure.label)

    @cached_property
    def members(self) -> Mapping[str, str]:
        """By dimension, apart from its period."""
        if self.grid.statement and self.row is not None:
            is_split = self._column_period is None and self.metric != "amount"
            return {"column": self._column.label} if is_split else {}
        pairs = zip(self.grid.dimensions, self.grid.line(self.row).members, strict=False)
        named = (pair for place, pair in enumerate(pairs) if place != self.time_column and not pair[0].captions)
        found: dict[str, str] = {}
        for heading, member in named:
            name = plain(heading.label)
            found[heading.name if name in found else name] = format_member(member, heading)
        return found

    @cached_property
    def time_column(self) -> int | None:
        return next((place for place, heading in enumerate(self.grid.dimensions) if _is_time(heading)), None)

    @cached_property
    def period(self) -> Period | None:
        if self._column_period:
            return self._column_period
        if self.row is None or self.time_column is None:
            return (
                self._defined_period(self._compared_parts[0] if self._compared_parts else self.metric)
                or self.grid.period
            )
        heading, member = self.grid.dimensions[self.time_column], self.grid.lines[self.row].members[self.time_column]
        caption = format_member(member, heading)
        return (period := self.terms.period(caption)) and period.model_copy(update={"label": caption})

    @cached_property
    def baseline(self) -> Period | None:
        """The period that it is compared with. Against a plan, that is its own."""
        period, words = self.period, self.grid.baseline or ""
        if self._compared_parts:
            return self._defined_period(self._compared_parts[1])
        if OVER_TIME.match(self.formula):
            words = "a year before" if self.formula.endswith("year)") else "the period before"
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
    def definitions(self) -> list[Computed]:
        """The query's own definitions that its metric is made of. Each uses only earlier ones."""
        query, names, found = self.grid.lineage.query, set(re.findall(r"\w+", self.metric)), []
        for each in reversed(query.define if query else ()):
            if each.name in names:
                names.update(re.findall(r"\w+", each.formula or ""))
                found.append(each)
        return found

    @cached_property
    def formula(self) -> str:
        return next((each.formula or "" for each in self.definitions if each.name == self.metric), self.metric)

    @property
    def has_own_label(self) -> bool:
        """A model chose its label, which so says no more than the model's sentence does."""
        is_defined = any(each.name == self.metric and each.label for each in self.definitions)
        return is_defined or self.grid.lineage.calculation is not None

    @cached_property
    def picked(self) -> list[tuple[str, ...]]:
        """The members that each filter of its query names, such as ("North", "South")."""
        query = self.grid.lineage.query
        return [names for wanted in (query.every_filter() if query else ()) if (names := members_picked(wanted))]

    @property
    def is_movement(self) -> bool:
        """Its formula is a change over time."""
        return bool(OVER_TIME.match(self.formula) or self._compared_parts)

    @property
    def is_delta(self) -> bool:
        return self.role in DELTAS or self.is_movement

    @cached_property
    def _compared_parts(self) -> tuple[str, ...]:
        """For a formula that takes an earlier period's figure from a later one's: those two."""
        found = DIFFERENCE.fullmatch(self.formula.replace(" ", ""))
        names = tuple(filter(None, found.groups())) if found else ()
        later, earlier = map(self._defined_period, names or ("", ""))
        return names if later and earlier and later.start > earlier.start else ()

    def side_of(self, mention: Mention) -> int:
        """For a difference of two slices: 1 if the mention names only the first, -1 if only the second, or else 0."""
        found = DIFFERENCE.fullmatch(self.formula.replace(" ", ""))
        filters = {each.name: " ".join(texts_in([f.values for f in each.filters])) for each in self.definitions}
        names = filter(None, found.groups()) if found else ("", "")
        first, second = (set(keys_of(filters.get(name, ""))).issuperset(mention.keys) for name in names)
        return first - second

    def _defined_period(self, name: str) -> Period | None:
        text = next((each.period for each in self.definitions if each.name == name), None)
        return self.terms.period(text) if text else None

    @cached_property
    def quantity(self) -> object:
        """What it measures, whatever its period."""
        own = next((each for each in self.definitions if each.name == self.metric and each.period), None)
        return (own.formula, own.filters) if own else (self.metric, ())

    @cached_property
    def conditions(self) -> tuple[str, ...]:
        """Those that shape its figure."""
        return tuple(each for each in self.grid.conditions if each not in self.selections)

    @cached_property
    def selections(self) -> tuple[str, ...]:
        """The conditions that only chose which lines to show, and so do not alter a line's own figure."""
        query, conditions = self.grid.lineage.query, self.grid.conditions
        if self.row is None or query is None or RELATIVE.search(self.formula):
            return ()
        having = conditions[max(len(conditions) - len(query.having), 0) :] if query.having else ()
        own = tuple(f"{heading.label} is " for heading in self.grid.dimensions if not heading.captions)
        return tuple(each for each in conditions if each in having or (each.startswith(own) and ", or " not in each))

    @property
    def may_be_a_difference(self) -> bool:
        return self.grid.is_custom or "-" in self.formula or "change" in self.terms.kinds_in(self.label)

    @cached_property
    def metric_keys(self) -> frozenset[str]:
        """The words of its label, and of what it is worked out from."""
        grid = self.grid
        inputs = [each for each in self.terms.evidence.with_inputs(grid.lineage.inputs) if isinstance(each, Grid)]
        ingredients = [m.label for each in inputs for m in each.measures if grid.lineage.calculation]
        defined = (text for each in self.definitions for text in (each.formula, each.label, each.name))
        stages = grid.lineage.query.stages if grid.lineage.query else ()
        counted = (name for stage in stages if f"count({stage.name})" in self.formula for name in stage.dimensions)
        texts = (self.measure.label, self.metric, grid.whole, *defined, *ingredients, *counted)
        return frozenset(form for text in texts for key in keys_of(text or "") for form in (key, unglued(key)))

    @cached_property
    def own_keys(self) -> frozenset[str]:
        """Those, and the words of all that limits it."""
        grid = self.grid
        defined = (text for each in self.definitions for text in texts_in(each.model_dump()))
        compared = grid.baseline if grid.baseline and self.role != "value" and grid.is_against_plan else ""
        return self.metric_keys | {key for text in (*grid.conditions, *defined, compared) for key in keys_of(text)}

    @property
    def is_count(self) -> bool:
        return any(each.metric == self.metric and each.unit.kind == "count" for each in self.grid.measures)

    @cached_property
    def is_cost(self) -> bool:
        """It is a cost account's part in a profit. Its figures are negative, and go down when the cost goes up."""
        fields = (*self.members, *(condition.partition(" is ")[0] for condition in self.grid.conditions))
        is_an_account = "ledger" in self.terms.kinds_in(keys_of(" ".join(fields)))
        amounts = [self.amount(role) or Decimal() for role in ("value", "baseline")]
        is_of_profit = "earnings" in self.terms.kinds_in(self.label)
        return is_an_account and is_of_profit and max(amounts) <= 0 > min(amounts)

    def owns(self, mention: Mention) -> bool:
        names = [keys_of(name) for name in self.members.values()]
        return mention.keys in names or self.own_keys.issuperset(mention.keys)

    def is_metric(self, mention: Mention) -> bool:
        """The mention names its metric, or a part of it, as "revenue" is of "average revenue"."""
        if "unnamed" in self.terms.kinds.get(self.label, ()) and not mention.has("member"):
            return True  # An "amount" is of whatever its account is.
        if mention.has("spending") and (self.is_cost or "spending" in self.terms.kinds_in(self.label)):
            return True
        return any(map(self.metric_keys.issuperset, (mention.keys, *mention.metrics)))

    def fit(self, mention: Mention, period: Period | None) -> str | None:
        """How a mentioned period stands to one of its own: "same", "around", "start", "end", or not at all."""
        if period is None or (not period.bounded and self.own_keys.issuperset(mention.keys)):
            return self._fit_to_coverage(mention)
        years = dict.fromkeys((period.last.year, period.start.year, period.last.year + 1))
        named = [each for year in years if (each := self.terms.period(mention.text, year))]
        tests = {
            "same": lambda each: each.start == period.start and _ends_alike(each, period),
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

    def series(self) -> list["CitedCell"]:
        """The lines with its members, in order of time."""
        if (time := self.time_column) is None:
            return []
        lines, own = self.grid.lines, self.grid.line(self.row).members
        others = [place for place in range(len(self.grid.dimensions)) if place != time]
        if others and self.row is None:
            return []
        rows = [row for row, line in enumerate(lines) if all(line.members[place] == own[place] for place in others)]
        return [self.on(row) for row in sorted(rows, key=lambda row: str(lines[row].members[time]))]


def _is_time(heading: Heading) -> bool:
    return bool(heading.captions) or heading.unit.kind == "date"


def _ends_alike(named: Period, own: Period) -> bool:
    """People end "the year to date" with the last whole month."""
    return own.end == named.end or (named.to_date and own.end == named.last.replace(day=1))


def members_picked(wanted: Filter) -> tuple[str, ...]:
    """Those that say what they are by themselves, as "West" does and "Yes" or 12 does not."""
    names = tuple(v for v in wanted.values if isinstance(v, str) and is_name(v) and v.casefold() not in FLAGS)
    return names if wanted.op in ("is", "is_not") else ()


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
