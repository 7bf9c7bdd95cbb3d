"""Turns a question's tree into a `Query`: measures into definitions, and members chosen by a figure into stages."""

from dataclasses import dataclass, field, replace
from typing import Any

from milliner.language.assembly import is_simple
from milliner.language.restatement import Restater
from milliner.language.schema import Schema
from milliner.language.timing import GRAINS
from milliner.language.tree import (
    WEEKDAY,
    Aggregate,
    Amount,
    Arithmetic,
    Change,
    Comparison,
    Condition,
    Count,
    During,
    Either,
    Has,
    Measure,
    Members,
    Not,
    Question,
    Rank,
    Senseless,
    Share,
    Sort,
    Threshold,
    Where,
    Window,
    only,
    restrict,
    unrestricted,
    walk,
    without,
)  # fmt: skip
from milliner.naming import capitalised
from milliner.semantic.catalog import Field, Role
from milliner.semantic.query import Computed, Filter, Operator, Order, Query, QueryStage, Related, column_name

OPPOSITES: dict[Operator, Operator] = {
    "is": "is_not",
    "is_not": "is",
    "not_blank": "blank",
    "blank": "not_blank",
    "contains": "not_contains",
}
MOST_COLUMNS, LONGEST_LABEL = 8, 60


@dataclass
class Rows:
    """Which rows a selection or a definition is of."""

    filters: list[Filter] = field(default_factory=list)
    has: list[Related] = field(default_factory=list)
    period: str | None = None
    time: str | None = None


class Lowering:
    def __init__(self, schema: Schema, restater: Restater) -> None:
        self._schema, self._restater = schema, restater
        self._define: dict[Computed, str] = {}
        self._stages: dict[QueryStage, str] = {}
        self._shown: list[Members] = []
        self._shared: Where = ()
        """The question's own conditions on rows, which a ranking inside it is under too."""

    def query(self, question: Question) -> Query:
        self._shared = tuple(filter(is_simple, question.where))
        self._shown = [members.bare for members in (*question.members, *question.within)]
        match question.figures:
            case [Count(members=Members(unit=str()) as periods, where=where)] if periods.where and not question.members:
                selection = self._select(Question(members=(periods,), where=question.where + where)) | {
                    "summary": "count"
                }
            case _:
                selection = self._over_members(question) or self._select(question)
        define = tuple(computed.model_copy(update={"name": name}) for computed, name in self._define.items())
        stages = tuple(stage.model_copy(update={"name": name}) for stage, name in self._stages.items())
        compare = next((against.baseline for against in question.against), None)
        return Query(**selection, compare=compare, define=define, stages=stages)

    def _select(self, question: Question, *, keys: bool = False) -> dict[str, Any]:
        """`keys` is set for a stage that is only wanted for which members it has."""
        schema, everyone = self._schema, (*question.within, *question.members)
        own = [
            (members, c)
            for members in everyone
            for c in members.where
            if self._is_on_totals(c, members) or isinstance(c, Rank)
        ]
        deciding = [c.by if isinstance(c, Rank) else c.measure for _, c in own if isinstance(c, Rank | Threshold)]
        sorted_by = [sort.by for sort in question.order if isinstance(sort.by, Measure)]
        measures = list(
            dict.fromkeys(getattr(m, "of", m) if isinstance(m, Change) else m for m in (*question.figures, *deciding))
        )
        subject = next(
            (
                m
                for m in everyone
                if schema.is_row(m) and all(schema.is_per_row(x, m) and not x.where for x in (*measures, *sorted_by))
            ),
            None,
        )
        is_listing = not (question.against or question.within) and (
            subject
            or not (measures or sorted_by)
            or (not measures and all(schema.is_per_row(x, None) and not schema.is_additive(x) for x in sorted_by))
        )
        home = (
            (
                subject.table
                if subject and is_listing
                else next(filter(None, map(schema.home, (*measures, *sorted_by))), "")
            )
            or schema.bridge(schema.tables(tuple(m.bare for m in everyone)))
            or next(iter(schema.tables(question)), "")
        )
        if not home:
            raise Senseless
        rows = Rows()
        for members in everyone:
            self._restrict(rows, tuple(c for c in members.where if (members, c) not in own), members, home)
        if is_listing:
            self._restrict(rows, question.where, None, home)
            return vars(rows) | self._listing(question, measures, home, keys)
        if len(measures) == 1 and not deciding:
            formula, where, owner, home = self._parts(measures[0], question.within)
            self._restrict(rows, where, owner, home)
            names = {
                measures[0]: formula
                if (
                    type(measures[0]) in (Amount, Count, Aggregate)
                    and not getattr(measures[0], "per", None)
                    and not formula.startswith("distinct(")
                )
                or formula in schema.catalog.metrics
                else self._name(formula, Rows(), measures[0] if not where else _bare(measures[0]))
            }
        else:
            names = {measure: self._figure(measure, question.within) for measure in measures}
        self._restrict(rows, question.where, None, home)
        return vars(rows) | self._grouping(question, own, names, home, keys, rows)

    def _listing(self, question: Question, measures: list[Measure], home: str, keys: bool) -> dict[str, Any]:
        schema, members = self._schema, question.members
        tested = [
            test.measure for m in members for test in only(Threshold, m.where) if schema.is_per_row(test.measure, m)
        ]
        amounts = [m.column for m in (*measures, *tested) if isinstance(m, Amount) and m.column and not keys]
        is_whole = (
            len(members) == 1
            and not keys
            and schema.is_row(members[0])
            and members[0].bare in (Members(home), schema.rows(home))
            and (schema.is_event(members[0]) or not (schema.key(members[0]) or schema.catalog.entities[home].display))
        )
        columns = (
            self._usual_columns(home)
            if is_whole
            else [
                self._dimension(m, home, keys)
                for m in members
                if schema.key(m) or m.unit or schema.catalog.entities[m.table].display
            ]
        )
        ranks = [rank for m in members for rank in only(Rank, m.where)]
        order = [Order(by=getattr(r.by, "column", ""), descending=bool(r.descending)) for r in ranks]
        order += [
            self._order(sort, {m: getattr(m, "column", "") for m in walk(sort, Amount)}, columns[0], home, False)
            for sort in question.order
        ]
        dimensions = tuple(dict.fromkeys((*columns, *amounts)))
        is_repetitive = question.distinct or not (amounts or any(map(schema.is_row, members)))
        distinct = is_repetitive and all(each.by in dimensions for each in order)
        return {
            "dimensions": dimensions,
            "order": order,
            "limit": ranks[0].limit if ranks else None,
            "distinct": distinct,
        }

    def _usual_columns(self, table: str) -> list[str]:
        """What tells a person which order or payment a row is."""
        entity, fields = self._schema.catalog.entities[table], self._schema.catalog.fields_of(table)
        looked_up = {key: one.partition(".")[0] for key, one in self._schema.references.items()}
        useful = [f for f in fields if not f.secret and (f.role is not Role.TIME or f.name == entity.time)]
        amounts = [f for f in useful if f.role is Role.MEASURE and f.unit.kind == "money"][:2]
        others = [f for f in useful if f.role is not Role.MEASURE][: MOST_COLUMNS - len(amounts)]
        named = {
            key: target
            for key, target in looked_up.items()
            if self._schema.catalog.entities[target].display
            and target != table
            and list(looked_up.values()).count(target) == 1
        }
        return [named.get(f.name, f.name) for f in (*others, *amounts)]

    def _grouping(
        self,
        question: Question,
        own: list[tuple[Members, Condition]],
        names: dict[Measure, str],
        home: str,
        keys: bool,
        rows: Rows,
    ) -> dict[str, Any]:
        everyone = (*question.within, *question.members)
        grained = next((m for m in everyone if m.unit in GRAINS), None)
        dimensions = [self._dimension(m, home, keys) for m in everyone if m is not grained]
        within = [m.unit or "" if m is grained else self._dimension(m, home, keys) for m in question.within]
        changed = [change.of for _, c in own for change in walk(c, Change)]
        metrics = list(dict.fromkeys(names[measure] for measure in (*changed, *names)))
        selection: dict[str, Any] = {
            "metrics": metrics,
            "dimensions": dimensions,
            "grain": grained and grained.unit,
            "having": [],
            "order": [],
        }
        for members, condition in own:
            if isinstance(condition, Rank):
                if getattr(self._schema.field(members.field), "blanks", 0) and condition.limit and not members.unit:
                    rows.filters.append(
                        Filter(field=members.field or "", op="not_blank")
                    )  # "no one" is not a top supplier
                self._rank(selection, condition, self._column(condition.by, names), within)
            elif isinstance(condition, Threshold):
                selection["having"].append(self._having(condition, names))
                selection["zeros"] = selection.get("zeros") or self._counts_none(condition, members)
                if isinstance(condition.measure, Change) and not selection["order"]:
                    selection["order"] = [Order(by="change", descending=condition.op in ("gt", "gte"))]
        if question.order:
            first = next(iter(metrics if any(s.descending for s in question.order) or not dimensions else dimensions))
            selection["order"] = [
                *(selection["order"] if selection.get("limit") else ()),
                *(self._order(s, names, first, home, True) for s in question.order),
            ]
        if grained and grained.field and rows.time not in (None, grained.field):
            raise Senseless("I can use one date at a time.")
        return selection | {"time": rows.time or (grained and grained.field)}

    def _rank(self, selection: dict[str, Any], rank: Rank, by: str, within: list[str]) -> None:
        selection["order"] = [
            *(Order(by=name, descending=False) for name in within),
            Order(by=by, descending=bool(rank.descending)),
        ]
        if rank.reaching:
            selection["having"].append(
                Filter(field=f"share_above({', '.join((by, *within))})", op="lt", values=(rank.reaching,))
            )
        elif within:
            place = f"rank({', '.join(('-' * (not rank.descending) + by, *within))})"
            selection["having"].append(Filter(field=place, op="lte", values=(rank.limit or 1,)))
        else:
            selection["limit"] = rank.limit

    def _column(self, measure: Measure, names: dict[Measure, str]) -> str:
        if isinstance(measure, Change):
            return "growth" if measure.relative else "change"
        return names.get(measure) or self._figure(measure)

    def _order(self, sort: Sort, names: dict[Any, str], first: str, home: str, is_grouped: bool) -> Order:
        if isinstance(sort.by, Measure):
            return Order(
                by=self._column(sort.by, names), descending=is_grouped if sort.descending is None else sort.descending
            )
        by = (
            first
            if sort.by is None
            else sort.by.unit
            if sort.by.unit in GRAINS
            else self._dimension(sort.by, home, False)
        )
        if is_grouped and sort.by and sort.by.bare not in self._shown:
            raise Senseless
        return Order(by=by, descending=bool(sort.descending))

    def _having(self, test: Threshold, names: dict[Measure, str]) -> Filter:
        name, than = self._column(test.measure, names), test.than
        is_of_groups = (
            isinstance(than, Aggregate)
            and than.of == unrestricted(test.measure)
            and not than.where
            and self._schema.is_additive(than.of)
        )
        other = (
            f"{than.function}({name})" if isinstance(than, Aggregate) and is_of_groups else than and self._figure(than)
        )
        return Filter(field=name, op=test.op, values=test.values, than=other)

    def _counts_none(self, test: Threshold, members: Members) -> bool:
        """ "Fewer than three" is true of those with none."""
        is_low = test.op in ("lt", "lte") or (test.op in ("is", "between") and test.values[:1] == (0,))
        return is_low and isinstance(test.measure, Count) and test.measure.members.table != members.table

    def _dimension(self, members: Members, home: str, keys: bool) -> str:
        if members.unit:
            return f"{members.unit}({members.field or self._time(home).name})"
        key = self._schema.key(members)
        return members.field or (key if keys and key else members.table)

    def _time(self, table: str) -> Field:
        entity = self._schema.catalog.entities[table]
        years = (f.name for f in self._schema.catalog.fields_of(table) if f.grain == "year" or f.short == "year")
        time = self._schema.field(entity.time or next(years, None))
        if time is None:
            raise Senseless(f"The {entity.label} have no date.")
        return time

    def _over_members(self, question: Question) -> dict[str, Any] | None:
        """The median of each customer's total, say: one stage for the totals, and the question over its rows."""
        staged = [
            f for f in question.figures if isinstance(f, Aggregate) and f.per and (f.per.unit or f.function != "avg")
        ]
        if not staged:
            return None
        if len(staged) < len(question.figures) or len({(f.of, f.per, f.where) for f in staged}) > 1 or question.against:
            raise Senseless
        first = staged[0]
        assert first.per
        inner = self._select(
            Question(
                (restrict(first.of, first.where),),
                (first.per, *(m.bare for m in question.members)),
                where=question.where,
            )
        )
        stage = self._stage(inner)
        metrics = [self._name(f"{f.function}({stage}.{column_name(inner['metrics'][0])})", Rows(), f) for f in staged]
        names = inner["dimensions"][0 if first.per.unit in GRAINS else 1 :] + [inner["grain"]] * bool(
            inner["grain"] and first.per.unit not in GRAINS
        )
        selection: dict[str, Any] = {
            "metrics": metrics,
            "dimensions": [f"{stage}.{column_name(name)}" for name in names],
        }
        for condition in (c for members in question.members for c in members.where):
            if not isinstance(condition, Rank) or condition.by != first:
                raise Senseless
            selection |= {
                "order": [Order(by=metrics[0], descending=bool(condition.descending))],
                "limit": condition.limit,
            }
        return selection

    def _figure(self, measure: Measure, within: tuple[Members, ...] = ()) -> str:
        """What a query calls it: a metric, a plain formula, or a definition."""
        formula, where, owner, home = self._parts(measure, within)
        rows = Rows()
        self._restrict(rows, where, owner, home, plain=True)
        is_plain = formula in self._schema.catalog.metrics or (isinstance(measure, Aggregate) and not measure.per)
        return formula if is_plain and rows == Rows() else self._name(formula, rows, measure)

    def _name(self, formula: str, rows: Rows, measure: Measure | None) -> str:
        label = measure and capitalised(self._restater.label(measure))
        named = (
            f"{opening}{text}"
            for m in self._schema.catalog.metrics.values()
            for text in (m.label, *m.synonyms)
            for opening in ("", "number of ")
        )
        is_taken = label and label.casefold() in map(str.casefold, named)
        computed = Computed(
            name="",
            formula=formula or None,
            filters=tuple(rows.filters),
            period=rows.period,
            time=rows.time,
            label=None if is_taken or len(label or "") > LONGEST_LABEL else label,
        )
        return self._define.setdefault(computed, f"figure_{len(self._define) + 1}")

    def _stage(self, selection: dict[str, Any]) -> str:
        return self._stages.setdefault(QueryStage(name="", **selection), f"step_{len(self._stages) + 1}")

    def _parts(self, measure: Measure, within: tuple[Members, ...] = ()) -> tuple[str, Where, Members | None, str]:
        """Its formula, the conditions on its rows, whom those describe, and the table of those rows."""
        home = self._schema.home(measure)
        if not isinstance(measure, Count):
            return self._formula(unrestricted(measure), home, within), measure.where, None, home
        members, claims = measure.members, [c for c in measure.members.where if not is_simple(c)]
        if members.unit or not members.table:
            raise Senseless
        counter, key = self._schema.counter(members), self._schema.key(members)
        match claims:
            case [Has(members=inner)] if (
                key
                and inner.table not in ("", home)
                and self._schema.looks_up(inner.table, home)
                and _is_one_row(inner.where)
            ):
                where = (*without(Has, members.where), *inner.where, *measure.where)
                return f"distinct({key}, {inner.table})", where, None, inner.table
        formula = counter.name if counter else f"distinct({members.field})" if members.field else f"count({home})"
        return formula, (*members.where, *measure.where), members.bare, home

    def _formula(self, measure: Measure, home: str, within: tuple[Members, ...]) -> str:
        schema = self._schema
        match measure:
            case Amount(metric=metric, column=column):
                is_a_date = getattr(schema.field(column), "role", "") is Role.TIME
                return metric or f"{'max' if is_a_date else 'sum' if ' * ' in str(column) else 'avg'}({column})"
            case Aggregate(function="avg", of=of, per=Members() as per) if not per.unit and schema.key(per):
                return f"{self._figure(of)} / distinct({schema.key(per)}, {home})"
            case Aggregate(function=function, of=Amount(column=str(column)) as of, per=None) if not of.where:
                formula = f"{function}({column})"
                return next((m.name for m in schema.actuals if m.formula == formula and not m.filters), formula)
            case Aggregate(function="sum" | "avg", of=of, per=None):
                return self._figure(of)
            case Arithmetic(operator=operator, left=left, right=right):
                return f"{self._figure(left)} {operator} {self._figure(right)}"
            case Share(of=of, part=(), whole=None):
                names = (m.unit or self._dimension(m, home, False) for m in within)
                return f"share({', '.join((self._figure(of), *names))})"
            case Share(of=of, part=part, whole=whole):
                return f"{self._figure(narrowed(of, part))} / {self._figure(whole or of)}"
            case Window(function=function, of=of, length=length):
                return f"{function}({self._figure(of)}{f', {length}' if length else ''})"
        raise Senseless

    def _is_on_totals(self, condition: Condition, owner: Members | None) -> bool:
        if not isinstance(condition, Threshold) or (condition.values and isinstance(condition.values[0], str)):
            return False
        measure = condition.measure
        is_a_trait = self._schema.is_per_row(measure, None) and not self._schema.is_additive(measure)
        return not (self._schema.is_per_row(measure, owner) or is_a_trait)

    def _restrict(self, rows: Rows, where: Where, owner: Members | None, home: str, *, plain: bool = False) -> None:
        """`plain` is set where only filters will do."""
        totals = tuple(c for c in where if isinstance(c, Rank) or self._is_on_totals(c, owner))
        if totals:
            if owner is None:
                raise Senseless('Name what that is to be true of, as in "customers with…".')
            is_ranked = bool(only(Rank, totals))
            rows.filters.append(self._among(replace(owner, where=where if is_ranked else totals), inherits=True))
        moment = next((during for during in only(During, where) if during.at_end), None)
        for condition in (c for c in where if c not in totals):
            if moment and isinstance(condition, Not) and (ending := self._ending(condition)):
                rows.filters.append(_open_at(ending, moment))
            elif isinstance(condition, During):
                self._during(rows, condition, home, where)
            else:
                self._add(rows, condition, owner, home, plain)

    def _ending(self, condition: Not) -> str | None:
        """The date that "unpaid" says is blank."""
        tests = list(walk(condition, Comparison))
        field = self._schema.field(tests[0].field) if len(tests) == 1 and tests[0].op == "not_blank" else None
        return field.name if field and field.role is Role.TIME else None

    def _still_there(self, moment: During, home: str) -> list[Filter]:
        """Headcount at a date is of those who had joined and not yet left."""
        endings = [date for date in self._schema.dates(home, "cessation") if date.blanks]
        if len(endings) != 1 or (self._schema.is_event(Members(home)) and not self._schema.is_called(home, "lasting")):
            raise Senseless("That figure has no value at a moment. Name a period instead.")
        return [_open_at(endings[0].name, moment)]

    def _during(self, rows: Rows, during: During, home: str, beside: Where) -> None:
        date = self._schema.field(during.date) or self._time(home)
        if during.at_end and not self._schema.has_balances(home):
            if not any(isinstance(c, Not) and self._ending(c) for c in beside):
                rows.filters += self._still_there(during, home)
            rows.filters.append(Filter(field=date.name, op="lte", values=during.periods))
        elif date.role is Role.TIME and not during.periods[1:] and rows.period is None:
            rows.period, rows.time = (
                during.periods[0],
                during.date if during.date != self._schema.catalog.entities[home].time else None,
            )
        else:
            rows.filters.append(self._filter(during, None, home))

    def _add(self, rows: Rows, condition: Condition, owner: Members | None, home: str, plain: bool) -> None:
        schema, table = self._schema, owner.table if owner and owner.table else home
        denied = condition.where[0] if isinstance(condition, Not) and len(condition.where) == 1 else None
        claim = denied or condition
        if isinstance(claim, Comparison) and (
            claim.joined == "both"
            or (denied and not all(schema.looks_up(table, t) or schema.looks_up(home, t) for t in schema.tables(claim)))
        ):
            claim = Has(Members("", where=(claim,)))
        if (
            denied
            and isinstance(claim, Threshold)
            and owner
            and not schema.is_row(owner)
            and not self._is_on_totals(claim, owner)
        ):
            claim = Has(Members("", where=(claim,)))  # those who never paid late have no late row
        if isinstance(claim, Has):
            self._add_claim(rows, claim.members, owner, home, plain, exists=not denied)
        elif isinstance(condition, Threshold) and only(str, condition.values) and owner:
            dates = self._select(Question((condition.measure,), (owner.bare,)), keys=True)
            column = f"{self._stage(dates)}.{column_name(dates['metrics'][0])}"
            rows.filters.append(Filter(field=column, values=condition.values))
        elif isinstance(condition, Threshold):
            self._restrict(rows, condition.measure.where, owner, home, plain=plain)
            rows.filters.append(self._filter(replace(condition, measure=unrestricted(condition.measure)), owner, home))
        elif not (
            isinstance(condition, Comparison)
            and condition.op == "not_blank"
            and not schema.catalog.fields[condition.field].blanks
        ):
            rows.filters.append(self._filter(condition, owner, home))

    def _add_claim(
        self, rows: Rows, named: Members, owner: Members | None, home: str, plain: bool, *, exists: bool
    ) -> None:
        schema, table = self._schema, owner.table if owner and owner.table else home
        inner = self._placed(named, table)
        reaches = schema.looks_up if inner.where else schema.always_has
        if not ((owner is None or schema.is_row(owner)) and reaches(table, inner.table)):
            claim = Has(named) if exists else Not((Has(named),))
            rows.filters += (
                [self._among(replace(owner or Members(home), where=(claim,)), inherits=False)] if plain else []
            )
            rows.has += [] if plain else self._related(inner, owner, home, exists=exists)
        elif not (exists or inner.where) or any(getattr(c, "joined", "") == "both" for c in inner.where):
            raise Senseless
        elif exists:
            self._restrict(rows, inner.where, inner if named.table else owner, home, plain=plain)
        elif all(is_simple(c) or (isinstance(c, Threshold) and not self._is_on_totals(c, inner)) for c in inner.where):
            rows.filters.append(self._filter(Not(inner.where), inner, home))
        else:
            rows.filters.append(self._among(inner, inherits=True).model_copy(update={"op": "is_not"}))

    def _placed(self, inner: Members, table: str) -> Members:
        """Rows that were not named are those of the nearest table that has all that is said of them."""
        is_dated = any(not during.date for during in only(During, inner.where))
        found = inner.table or self._schema.bridge(
            [table, *self._schema.tables(tuple(c for c in inner.where if is_simple(c)))], dated=is_dated
        )
        return replace(inner, table=found or next(iter(self._schema.tables(inner)), table))

    def _related(self, inner: Members, owner: Members | None, home: str, *, exists: bool) -> list[Related]:
        """ "Both Anvil and Bolt" needs a row for each."""
        for at, condition in enumerate(inner.where):
            if isinstance(condition, Comparison | During) and condition.joined in ("and", "both"):
                if not exists and (condition.joined == "both" or isinstance(condition, During)):
                    raise Senseless
                each = (
                    [During((text,), condition.date) for text in condition.periods]
                    if isinstance(condition, During)
                    else [Comparison(condition.field, values=(value,)) for value in condition.values]
                )
                versions = [replace(inner, where=(*inner.where[:at], one, *inner.where[at + 1 :])) for one in each]
                return [
                    related for version in versions for related in self._related(version, owner, home, exists=exists)
                ]
        rows, shared, self._shared = Rows(), self._shared, ()
        self._restrict(rows, inner.where, inner, inner.table, plain=True)
        self._shared = shared
        if rows.time:
            rows.filters, rows.period = [*rows.filters, Filter(field=rows.time, values=(rows.period or "",))], None
        of = owner and (owner.field or owner.table)
        is_own = owner is not None and self._schema.is_row(owner) and owner.table == home
        return [
            Related(
                table=inner.table,
                of=None if is_own else of,
                exists=exists,
                filters=tuple(rows.filters),
                period=rows.period,
            )
        ]

    def _among(self, members: Members, *, inherits: bool) -> Filter:
        key = self._schema.key(members) if not members.unit else None
        if key is None:
            raise Senseless
        measures = [
            c.by if isinstance(c, Rank) else c.measure for c in members.where if isinstance(c, Rank | Threshold)
        ]
        home = next(filter(None, map(self._schema.home, measures)), members.table)
        has_a_period = any(walk(members, During)) or not self._schema.catalog.entities[home].time
        shared = [
            c for c in self._shared if inherits and all(self._schema.looks_up(home, t) for t in self._schema.tables(c))
        ]
        where = without(During, tuple(shared)) if has_a_period else tuple(shared)
        stage = self._stage(self._select(Question(members=(members,), where=where), keys=True))
        return Filter(field=key, among=f"{stage}.{column_name(key)}")

    def _filter(self, condition: Condition, owner: Members | None, home: str) -> Filter:
        match condition:
            case Comparison(field=name, op=op, values=values, than=than):
                return Filter(
                    field=f"weekday({self._time(home).name})" if name == WEEKDAY else name,
                    op=op,
                    values=values,
                    than=than,
                )
            case During():
                return self._on_date(condition, home)
            case Threshold(measure=Amount(column=str(column), where=()), op=op, values=values, than=than) if (
                not self._is_on_totals(condition, owner)
            ):
                is_beside = than and self._schema.is_per_row(than, None) and not than.where
                return Filter(
                    field=column,
                    op=op,
                    values=values,
                    than=getattr(than, "column", None) if is_beside else than and self._overall(than),
                )
            case Either(options=options):
                first, *others = (self._one_filter(option, owner, home) for option in options)
                return first.model_copy(update={"alternatives": (*first.alternatives, *others)})
            case Not(where=where):
                inner = self._one_filter(where, owner, home)
                if inner.op in OPPOSITES and not inner.alternatives:
                    return inner.model_copy(update={"op": OPPOSITES[inner.op]})
                return Filter(field=self._name("", Rows([inner]), None), values=("No",))
        return self._one_filter((condition,), owner, home)

    def _overall(self, measure: Measure) -> str:
        """By its formula, since a metric may be called what its column is."""
        if self._schema.is_per_row(measure, None):
            measure = Aggregate("max", unrestricted(measure), where=measure.where)
        column = (
            isinstance(measure, Aggregate)
            and not (measure.per or measure.where)
            and getattr(measure.of, "column", None)
        )
        return f"{measure.function}({column})" if isinstance(measure, Aggregate) and column else self._figure(measure)

    def _one_filter(self, where: Where, owner: Members | None, home: str) -> Filter:
        if len(where) == 1 and is_simple(where[0]):
            return self._filter(where[0], owner, home)
        if any(isinstance(c, Threshold) and not isinstance(c.measure, Amount) and owner is None for c in where):
            raise Senseless
        rows = Rows()
        self._restrict(rows, where, owner, home, plain=True)
        dated = [Filter(field=rows.time or self._time(home).name, values=(rows.period,))] if rows.period else []
        filters = [*rows.filters, *dated]
        if not filters:
            raise Senseless
        return filters[0] if len(filters) == 1 else Filter(field=self._name("", Rows(filters), None), values=("Yes",))

    def _on_date(self, during: During, home: str) -> Filter:
        """A column of years may be a plain number."""
        date = self._schema.field(during.date) or self._time(home)
        if date.role is Role.TIME:
            return Filter(field=date.name, values=during.periods)
        periods = [period for text in during.periods if (period := self._schema.period(text))]
        if any((period.start.month, period.end.month) != (1, 1) and period.bounded for period in periods):
            raise Senseless(f"{date.label} holds only years.")
        first, *others = (Filter(field=date.name, op="between", values=(p.start.year, p.last.year)) for p in periods)
        return first.model_copy(update={"alternatives": tuple(others)})


def narrowed(measure: Measure, part: Where) -> Measure:
    """What is said of a count is said of the things counted."""
    return (
        replace(measure, members=restrict(measure.members, part))
        if isinstance(measure, Count)
        else restrict(measure, part)
    )


def _open_at(ending: str, moment: During) -> Filter:
    return Filter(field=ending, op="blank", alternatives=(Filter(field=ending, op="gt", values=moment.periods),))


def _bare(measure: Measure) -> Measure:
    return Count(measure.members.bare) if isinstance(measure, Count) else unrestricted(measure)


def _is_one_row(where: Where) -> bool:
    return all(is_simple(c) and getattr(c, "joined", "or") == "or" for c in where)
