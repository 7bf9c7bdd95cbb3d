"""Says a question in plain words that read back as the same question."""

import re
from collections import Counter
from dataclasses import replace
from itertools import pairwise

from milliner.evidence.formats import inline, listed
from milliner.language.schema import Schema
from milliner.language.tree import (
    HOUR,
    WEEKDAY,
    Aggregation,
    Arithmetic,
    Change,
    Criteria,
    Criterion,
    During,
    Either,
    Expression,
    FieldTest,
    Has,
    MemberSet,
    Not,
    Ordering,
    Quantity,
    QuestionTree,
    Rank,
    Share,
    Tally,
    Threshold,
    Versus,
    Window,
    only,
    restrict,
    unrestricted,
    without,
)  # fmt: skip
from milliner.naming import capitalised, plural, singular
from milliner.semantic.catalog import Role
from milliner.semantic.formulas import names_in, parse_formula
from milliner.semantic.query import Scalar

OPERATORS = {
    "is": "equal to", "is_not": "not", "gt": "above", "gte": "at least", "lt": "below", "lte": "at most",
    "between": "between", "contains": "contains", "starts_with": "starts with", "ends_with": "ends with",
    "+": "plus", "-": "minus", "*": "times", "/": "divided by",
}  # fmt: skip
ON_COUNTS = {"is": "exactly", "gt": "more than", "lt": "fewer than"}
ON_DATES = {"gt": "after", "lt": "before", "lte": "on or before"}
FUNCTIONS = {"sum": "total", "avg": "average", "max": "highest", "min": "lowest", "median": "median"}
WINDOWS = {"running": "cumulative", "change": "change in", "growth": "growth in"}
BASELINES = {"prior_year": "the year before", "prior_period": "the period before"}
UNITS = {"weekday": "day of the week", "month_of_year": "month of the year", "day_of_month": "day of the month"}
REPORTS = {
    "aged_receivables": "aged receivables", "aged_payables": "aged payables", "cash_flow": "cash flow statement",
    "checks": "reconciliation checks", "unusual": "anything unusual", "duplicate": "duplicates",
    "missing": "missing costs",
    "quiet": "customers gone quiet", "one_off": "one-offs", "outlook_budget": "outlook, actuals plus remaining budget",
    "outlook_run_rate": "run rate", "outlook_runway": "cash runway", "what_if": "", "show": "",
}  # fmt: skip


class Restater:
    def __init__(self, schema: Schema) -> None:
        self._schema, self._catalog = schema, schema.catalog
        actual = (f for f in self._catalog.fields.values() if not self._catalog.entities[f.table].scenario)
        self._labels = Counter(field.label.casefold() for field in actual if field.name not in schema.references)

    def question(self, question: QuestionTree) -> str:
        ends = [
            *(f"in each {self.noun(members)}" for members in question.within),
            *(self._condition(c, None) for c in sorted(question.where, key=lambda c: isinstance(c, During))),
            *["whatever their status"] * question.void_too,
            *map(self._against, question.against),
            *(
                f"if {self.measure(s.measure)} {'rises' if s.by > 0 else 'falls'} by {_number(abs(s.by), s.relative)}"
                for s in question.supposing
            ),
            *map(self._sort, question.order),
        ]
        return capitalised(", ".join(filter(None, (self._subject(question), *ends))))

    def _subject(self, question: QuestionTree) -> str:
        row = next((members for members in question.members if self._schema.is_row(members)), None)
        figures = [self._averaged(figure, row) for figure in question.figures]
        plain = [self.noun(members) for members in question.members if not members.where]
        described = [self.members(members) for members in question.members if members.where]
        if question.intent == "why":
            verb = {"rose": "rise", "fell": "fall", None: "change"}[question.premise]
            return f"why did {figures[0]} {verb}" + f" by {listed(plain)}" * bool(plain)
        by = f" by {listed(plain)}" * bool(plain)
        if question.intent != "show":
            return (
                " for ".join(
                    filter(None, (REPORTS.get(question.intent, question.intent.replace("_", " ")), listed(figures)))
                )
                + by
            )
        if described:
            said = [
                self.measure(c.by if isinstance(c, Rank) else c.measure)
                for m in question.members
                for c in m.where
                if isinstance(c, Rank | Threshold)
            ]
            others = [*plain, *(figure for figure in figures if figure not in said)]
            return ", and ".join(filter(None, (*described, listed(others))))
        names = [self.noun(members, many=len(question.members) == 1) for members in question.members]
        return listed(figures) + by if figures else f"list of {'distinct ' * question.distinct}{listed(names)}"

    def _averaged(self, measure: Expression, owner: MemberSet | None) -> str:
        """A price, say, of several rows is their average."""
        formula = getattr(self._schema.metric(measure), "formula", "avg(")
        is_average = (
            self._schema.is_per_row(measure, None)
            and formula.startswith("avg(")
            and not self._schema.is_additive(measure)
        )
        is_average = (
            is_average
            and not (owner and self._schema.is_per_row(measure, owner))
            and not getattr(self._schema.field(getattr(measure, "column", None)), "first", None)
        )
        return "average " * (is_average and not self.measure(measure).startswith("average")) + self.measure(measure)

    def noun(self, members: MemberSet, *, many: bool = False) -> str:
        if members.unit:
            unit = UNITS.get(members.unit) or members.unit + "s" * many
            return f"{unit} of {self.field(members.field)}" if members.field else unit
        if members.field is None:
            entity = self._catalog.entities[members.table]
            if entity.subject != entity.label and entity.key and self._thing(entity.key):  # "calls", not "dataset rows"
                return self.noun(MemberSet(members.table, entity.key), many=many)
            label = entity.label
            return label if many else singular(label)
        counter, name = self._schema.counter(members), self.field(members.field)
        if (
            counter
            and counter.concept
            and members.field not in self._schema.references
            and counter.label.casefold() not in set(self._catalog.entities) - {members.table}
        ):
            name = singular(inline(counter.label))
        return plural(self._thing(members.field) or name) if many else name

    def _thing(self, key: str) -> str | None:
        """What a column of ids or names stands for, where no table does: a call, for "call id"."""
        *thing, ending = inline(getattr(self._schema.field(key), "label", key)).split()
        is_bare = thing and ending.casefold() in ("id", "name") and len(self._catalog.entities) == 1
        return " ".join(thing) if is_bare and self._schema.is_row(MemberSet(key.partition(".")[0], key)) else None

    def field(self, name: str) -> str:
        """After its table's name, if another table has one like it."""
        field = self._schema.field(name)
        if field is None:
            return self._formula(name)
        owner, label = singular(self._catalog.entities[field.table].subject), inline(field.label)
        is_shared = self._labels[field.label.casefold()] > 1
        return f"{owner} {label}" if is_shared and not label.casefold().startswith(owner) else label

    def _formula(self, formula: str) -> str:
        names = [self.field(name) for name in names_in(parse_formula(formula)) if name in self._catalog.fields]
        function, _, rest = formula.partition("(")
        if function == "band":
            edges = [float(edge) for edge in rest[:-1].split(", ")[1:]]
            inner = (f"{_number(low, False)} to {_number(high, False)}" for low, high in pairwise(edges))
            bands = [f"under {_number(edges[0], False)}", *inner, f"{_number(edges[-1], False)} or more"]
            return f"{names[0]} bands of {listed(bands)}"
        if rest.startswith("today"):
            return f"{function} since {names[0]}"
        return (
            f"{function} between {names[1]} and {names[0]}"
            if function.isalpha() and rest and names[1:]
            else re.sub(r"[\w.]+|[-+*/]", lambda part: OPERATORS.get(part[0]) or self._term(part[0]), formula)
        )

    def _term(self, text: str) -> str:
        return self.field(text) if self._schema.field(text) else text

    def members(self, members: MemberSet) -> str:
        rank = next(iter(only(Rank, members.where)), None)
        rest = "".join(f" {self._condition(c, members)}" for c in without(Rank, members.where))
        many = self.noun(members, many=True) + rest
        if any(test.op == "not_blank" for test in only(Threshold, members.where)):
            return f"new {self.noun(members, many=True)}"
        if rank is None:
            return many
        if isinstance(rank.by, Aggregation) and getattr(
            self._schema.field(getattr(rank.by.of, "column", "")), "first", None
        ):
            is_implied = rank.by.function == ("max" if rank.descending else "min")
            rank = replace(rank, by=restrict(rank.by.of, rank.by.where)) if is_implied else rank
        if rank.reaching:
            return f"{many} that make up {_number(rank.reaching, True)} of {self._averaged(rank.by, members)}"
        if rank.limit is None:
            return f"{many} by {self._averaged(rank.by, members)}"
        is_a_date = getattr(self._schema.field(getattr(rank.by, "column", None)), "role", "") is Role.TIME
        end = (("earliest", "latest") if is_a_date else ("lowest", "highest"))[bool(rank.descending)]
        if rank.place:
            end = f"{self._schema.language.meanings['Ordinal'][str(rank.place)][0]} {end}"
        if rank.limit > 1 and rank.descending and not is_a_date and not rest:
            return f"the top {rank.limit} {many} by {self._averaged(rank.by, members)}"
        is_single = getattr(rank.by, "function", "") == ("max" if rank.descending else "min")
        if is_single and isinstance(rank.by, Aggregation) and not (rank.by.per or rank.place):
            end, rank = f"{end} single", replace(rank, by=restrict(rank.by.of, rank.by.where))
        few = f"{rank.limit} {many}" if (rank.limit or 1) > 1 else self.noun(members) + rest
        return f"the {few} with the {end} {self._averaged(rank.by, members)}"

    def label(self, measure: Expression) -> str:
        """As the heading of a column, which need not read back."""
        return re.sub(r" that (?:is|are) (?=for|where)|(?<= with) records (?:with|for) ", " ", self.measure(measure))

    def measure(self, measure: Expression) -> str:
        return self._figure(measure) + "".join(f" {self._condition(c, None)}" for c in measure.where)

    def _figure(self, measure: Expression) -> str:
        match measure:
            case Quantity(column=column) if metric := self._schema.metric(measure):
                is_plain = (
                    column and (metric.formula.startswith("avg(") or "(" in metric.label) and self._schema.field(column)
                )
                return self.field(column or "") if is_plain else inline(metric.label)
            case Quantity(column=column):
                return self.field(column or "")
            case Tally(members=members):
                return f"number of {self.members(members)}"
            case Aggregation(function=function, of=of, per=per):
                is_a_date = getattr(self._schema.field(getattr(of, "column", None)), "role", "") is Role.TIME
                word = {"max": "latest", "min": "earliest"}[function] if is_a_date else FUNCTIONS[function]
                return f"{word} {self.measure(of).removeprefix(f'{word} ')}" + (f" per {self.noun(per)}" if per else "")
            case Arithmetic(operator=operator, left=left, right=right):
                return f"{self.measure(left)} {OPERATORS[operator]} {self._enclosed(right)}"
            case Change(of=of, relative=relative):
                return f"{'growth' if relative else 'change'} in {self.measure(of)}"
            case Window(function=function, of=of, length=length):
                moving = f"{length}-period moving {'average' if function == 'moving_avg' else 'total'} of"
                return f"{WINDOWS.get(function, moving)} {self.measure(of)}"
            case Share():
                return self._share(measure)
        return "amount"

    def _enclosed(self, measure: Expression) -> str:
        return (
            f"({self.measure(measure)})"
            if measure.where or isinstance(measure, Arithmetic) or getattr(measure, "members", measure).where
            else self.measure(measure)
        )

    def _share(self, share: Share) -> str:
        if share.whole:
            part = self._enclosed(share.of) if isinstance(share.of, Arithmetic) else self.measure(share.of)
            return f"{part} as a share of {self.measure(share.whole)}"
        counted = share.of.members if isinstance(share.of, Tally) else None
        whole = self.members(counted) if counted else self.measure(share.of)
        if not counted and any(whole == entity.label for entity in self._schema.catalog.entities.values()):
            whole = f"the value of {whole}"  # a share of payments is otherwise of their number
        part = " and ".join(self._condition(condition, counted) for condition in share.part)
        verb = "" if not part or part.startswith(("that", "where", "with")) else "that are " if counted else "that is "
        return f"share of {whole} {verb}{part}".strip()

    def _condition(self, condition: Criterion, owner: MemberSet | None) -> str:
        match condition:
            case FieldTest():
                return self._comparison(condition, negated=False)
            case During():
                return self._during(condition)
            case Threshold():
                return self._threshold(condition)
            case Has(members=inner):
                return self._has(inner, owner, "with")
            case Either(options=options):
                return " or ".join(self._all(option, owner) for option in options)
            case Not(where=(FieldTest() as test,)):
                return self._comparison(test, negated=True)
            case Not(where=(During() as during,)) if not during.date:
                return f"excluding {listed(self._periods(during))}"
            case Not(where=(Has(members=inner),)):
                return self._has(inner, owner, "with no")
            case Not(where=where):
                return _denied(self._all(where, owner))
        return ""

    def _all(self, where: Criteria, owner: MemberSet | None) -> str:
        return " ".join(self._condition(condition, owner) for condition in where)

    def _has(self, inner: MemberSet, owner: MemberSet | None, word: str) -> str:
        is_looked_up = owner is None or (inner.table != owner.table and self._schema.looks_up(owner.table, inner.table))
        if (
            inner.table in ("", owner and not owner.field and owner.table)
            and inner.where
            and not inner.field
            and (
                owner is None
                or (
                    self._schema.is_row(owner)
                    and all(self._schema.looks_up(owner.table, t) for t in self._schema.tables(inner))
                )
            )
        ):
            return self._all(inner.where, owner) if word == "with" else self._condition(Not(inner.where), owner)
        if inner.table and is_looked_up:
            return f"{'for' if word == 'with' else 'excluding'} {self.members(inner)}"
        is_flat = not inner.table or (owner is not None and owner.table == inner.table and not inner.field)
        return f"{word} {('records ' + self._all(inner.where, None)).strip() if is_flat else self.members(inner)}"

    def _comparison(self, test: FieldTest, *, negated: bool) -> str:
        name, field = self.field(test.field), self._schema.field(test.field)
        negated ^= test.op == "is_not"
        if test.field == WEEKDAY:
            return f"{'not ' * negated}on {' or '.join(map(str, test.values)) if not test.values[2:] else 'weekdays'}"
        if test.field == HOUR:
            first, last = int(test.values[0]), int(test.values[-1]) + 1
            hours = {"lt": f"before {first}:00", "gte": f"after {first}:00"}.get(test.op)
            return "not " * negated + (hours or f"between {first}:00 and {last}:00")
        if test.than:
            return (
                f"where {name} is {'not ' * negated}{ON_DATES.get(test.op, OPERATORS[test.op])} {self.field(test.than)}"
            )
        if test.op == "not_blank":
            return f"where {name} is {'not ' * (not negated)}blank"
        if test.op in ("contains", "starts_with", "ends_with"):
            return f'where {name} {"never " * negated}{OPERATORS[test.op]} "{test.values[0]}"'
        if test.op not in ("is", "is_not") and field and field.role is Role.TIME:
            when = self._during(During((f"{ON_DATES.get(test.op, 'on or after')} {test.values[0]}",), test.field))
            return _denied(when) if negated else when
        if field and self._schema.flag(field) == replace(test, op="is") and not isinstance(test.values[0], str):
            return f"where {name.removeprefix('is ')} is {'no' if negated else 'yes'}"
        if test.op not in ("is", "is_not"):
            return f"where {name} is {'not ' * negated}{OPERATORS[test.op]} {' and '.join(map(str, test.values))}"
        values = "both " * (test.joined == "both") + listed(
            [self._value(v) for v in test.values], "or" if test.joined == "or" else "and"
        )
        if field is None or not all(self._is_distinctive(value, test.field) for value in test.values):
            return f"where {name} is {'not ' * negated}{values}"
        return f"for all {plural(name)} except {values}" if negated else f"for {values}"

    def _value(self, value: Scalar) -> str:
        is_odd = isinstance(value, str) and any(sign in value for sign in ",;?") and '"' not in value
        return f'"{value}"' if is_odd else {True: "yes", False: "no"}[value] if isinstance(value, bool) else str(value)

    def _is_distinctive(self, value: Scalar, name: str) -> bool:
        """It says by itself which field it is of."""
        field, language = self._catalog.fields[name], self._schema.language
        if not isinstance(value, str) or not value[1:] or value.isdecimal() or (value.casefold(),) in language.phrases:
            return False
        others = (
            f for f in self._catalog.fields.values() if f is not field and not self._catalog.entities[f.table].scenario
        )
        if self._labels[field.label.casefold()] > 1 and self._catalog.entities[field.table].display and field.values:
            return False  # "Japan" could be the customer's country as well as the supplier's
        is_named = bool(field.values) or field.role is Role.NAME or len(self._catalog.entities) == 1
        return (
            is_named
            and value.casefold() not in language.names["ayes"]
            and not any(value in other.values for other in others)
        )

    def _periods(self, during: During) -> list[str]:
        return [period.label if (period := self._schema.period(text)) else text for text in during.periods]

    def _during(self, during: During) -> str:
        labels = self._periods(during)
        is_a_day = getattr(self._schema.period(during.periods[0]), "grain", None) == "day"
        is_open = labels[0].startswith(("before", "after", "since", "until", "on or", "up to"))
        periods = "both " * (during.joined == "both") + listed(labels, "or" if during.joined == "or" else "and")
        when = (
            f"at the end of {periods}"
            if during.at_end
            else periods
            if is_open
            else f"{'on' if is_a_day else 'in'} {periods}"
        )
        return f"with {self.field(during.date)} {when}" if during.date else when

    def _threshold(self, test: Threshold) -> str:
        measure, op = test.measure, OPERATORS.get(test.op, "")
        if not (test.values or test.than):
            return ""
        if test.than:
            is_own = (
                isinstance(test.than, Aggregation) and test.than.of == unrestricted(measure) and not test.than.where
            )
            other = FUNCTIONS[getattr(test.than, "function", "avg")] if is_own else self.measure(test.than)
            return f"with {self.measure(measure)} {op} the {other}"
        if isinstance(test.values[0], str):
            return f"with {self.measure(measure)} {self._during(During(tuple(map(str, test.values))))}"
        named = self._schema.metric(measure) or self._schema.field(getattr(measure, "column", None))
        is_percent = (
            getattr(measure, "relative", False)
            or isinstance(measure, Share)
            or (named is not None and named.unit.kind == "ratio")
        )
        bound = " and ".join(_number(float(value), is_percent) for value in test.values)
        if isinstance(measure, Tally):
            is_one = bound == "1" and not (measure.where or measure.members.where)
            things = self.noun(measure.members) if is_one else self.measure(measure).removeprefix("number of ")
            return f"with {ON_COUNTS.get(test.op, op)} {bound} {things}"
        return f"with {self.measure(measure)} {op} {bound}"

    def _against(self, against: Versus) -> str:
        period = self._schema.period(against.baseline)
        return f"against {period.label if period else BASELINES.get(against.baseline, against.baseline)}"

    def _sort(self, sort: Ordering) -> str:
        by = (
            ""
            if sort.by is None
            else f" by {self.noun(sort.by) if isinstance(sort.by, MemberSet) else self.measure(sort.by)}"
        )
        return f"sorted{by}" + {None: "", True: " in descending order", False: " in ascending order"}[sort.descending]


def _denied(conditions: str) -> str:
    return conditions.replace("with", "without", 1) if conditions.startswith("with ") else f"that are not {conditions}"


def _number(value: float, is_percent: bool) -> str:
    size = round(value * 100, 10) if is_percent else value
    return f"{int(size) if size == int(size) else size:,}" + "%" * is_percent
