"""The typed nodes that a question is made of. They name things in the catalog, and none of its words."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NoReturn, TypeVar, cast

from milliner.semantic.query import Operator, Scalar
from milliner.sources.tables import Grain

GRAINS: tuple[Grain, ...] = ("day", "week", "month", "quarter", "year")
WEEKDAY = "weekday(date)"
"""Stands for the day of the week of whichever date is usual."""
HOUR = "hour(date)"
"""The same, for the hour of the day."""

Joined = Literal["or", "and", "both", "versus"]
"""How several values were named. With "or" they make one figure; otherwise each is shown, or must hold."""


class Node:
    """Anything that may stand in a tree."""


@dataclass(frozen=True)
class MemberSet(Node):
    """A set of things: the rows of a table, the values of a field, or periods."""

    table: str
    field: str | None = None
    unit: str | None = None
    """A grain, or a part of a date such as "weekday". `field` is then the date, if not the usual one."""
    where: "Criteria" = ()
    plural: bool = False
    implied: bool = False
    """Only their kind was named, as in "contractors"."""

    @property
    def bare(self) -> "MemberSet":
        return MemberSet(self.table, self.field, self.unit)


@dataclass(frozen=True)
class Expression(Node):
    """A figure, with the conditions on its own rows. This one is a figure that the question leaves unsaid."""

    where: "Criteria" = field(default=(), kw_only=True)


@dataclass(frozen=True)
class Quantity(Expression):
    """A metric, a numeric column, or both when the metric only adds up or averages that column."""

    table: str
    metric: str | None = None
    column: str | None = None
    """Its value on one row: a field, or a formula over fields."""


NEWNESS = Quantity("", column="")
"""Stands for the date of a member's first row, until it is known whose rows are meant."""


@dataclass(frozen=True)
class Planned(Expression):
    """A budget or forecast of a figure. Assembly puts the plan's own metric in its place."""

    of: Expression
    scenario: str


@dataclass(frozen=True)
class Tally(Expression):
    members: MemberSet = MemberSet("")
    """With no table: the rows of whatever the question is about."""


@dataclass(frozen=True)
class Aggregation(Expression):
    function: str
    of: Expression
    per: MemberSet | None = None
    """Set if it is taken over a figure for each of these, rather than over rows."""


@dataclass(frozen=True)
class Arithmetic(Expression):
    operator: str
    left: Expression
    right: Expression


@dataclass(frozen=True)
class Share(Expression):
    """`of`, on the rows that meet `part`, as a share of `whole`. With neither, each group's share of the total."""

    of: Expression
    part: "Criteria" = ()
    whole: Expression | None = None


@dataclass(frozen=True)
class Change(Expression):
    """How far a figure is from what the question compares it with."""

    of: Expression
    relative: bool = False


@dataclass(frozen=True)
class Window(Expression):
    function: str
    of: Expression
    length: int | None = None


@dataclass(frozen=True)
class Criterion(Node):
    """Something that rows or members meet."""


Criteria = tuple[Criterion, ...]
"""All of them must hold."""


@dataclass(frozen=True)
class FieldTest(Criterion):
    """On one field of a row."""

    field: str
    op: Operator = "is"
    values: tuple[Scalar, ...] = ()
    than: str | None = None
    """Another field of the row, in place of values."""
    joined: Joined = "or"


@dataclass(frozen=True)
class During(Criterion):
    periods: tuple[str, ...]
    date: str | None = None
    joined: Joined = "or"
    at_end: bool = False
    """Only a balance has a value at a moment."""


@dataclass(frozen=True)
class Threshold(Criterion):
    """On a figure: of each row, or of each member that it describes."""

    measure: Expression
    op: Operator
    values: tuple[Scalar, ...] = ()
    than: Expression | None = None


@dataclass(frozen=True)
class Rank(Criterion):
    """Keeps the first few members. The parts may come from different words, so each may be unknown."""

    by: Expression = Expression()
    descending: bool | None = None
    limit: int | None = None
    by_merit: bool = False
    """It said "best" or "worst", so the order depends on which way is better."""
    reaching: float | None = None
    """In place of a limit: as many as it takes to make up this share."""
    place: int | None = None
    """Keeps only the member in this place, as in "the second biggest"."""


@dataclass(frozen=True)
class Has(Criterion):
    """Is related to such members. With no table named: has a row that meets their conditions."""

    members: MemberSet


@dataclass(frozen=True)
class Not(Criterion):
    where: Criteria
    never: bool = field(default=False, compare=False)
    """It was said of all of a member's rows."""


@dataclass(frozen=True)
class Either(Criterion):
    options: tuple[Criteria, ...]


@dataclass(frozen=True)
class Each(Criterion):
    """A breakdown that was named inside a phrase, as in "each region's sales". Assembly lifts it out."""

    members: MemberSet


@dataclass(frozen=True)
class Versus(Criterion):
    """What to compare with: a scenario, a period, "prior_year" or "prior_period". Assembly lifts it out."""

    baseline: str
    step: str | None = None
    """The grain, in "month on month"."""


@dataclass(frozen=True)
class Ordering(Node):
    by: Expression | MemberSet | None = None
    descending: bool | None = None


@dataclass(frozen=True)
class Hypothesis(Node):
    """That a figure were larger by an amount, or by a share of itself."""

    measure: Expression
    by: float
    relative: bool


@dataclass(frozen=True)
class QuestionTree(Node):
    figures: tuple[Expression, ...] = ()
    members: tuple[MemberSet, ...] = ()
    """What the figures are broken down by. With no figures, what is listed."""
    within: tuple[MemberSet, ...] = ()
    """A ranking or a share starts afresh for each of these."""
    where: Criteria = ()
    against: tuple[Versus, ...] = ()
    order: tuple[Ordering, ...] = ()
    distinct: bool = False
    void_too: bool = False
    """Cancelled rows count, though amounts of money usually leave them out."""
    intent: str = "show"
    """Or "why", or the name of a report such as "balance_sheet"."""
    premise: Literal["rose", "fell"] | None = None
    supposing: tuple[Hypothesis, ...] = ()


class Senseless(Exception):
    """A reading that makes no sense of the data. It is thrown out; a message may be shown if no other is left."""


class Unsaid(Senseless):
    """It lacks a part that the question does not give."""


def senseless(message: str = "") -> NoReturn:
    """For use in an expression."""
    raise Senseless(message)


N = TypeVar("N")
Restricted = TypeVar("Restricted", bound=MemberSet | Expression)


def walk(node: object, kind: type[N]) -> Iterator[N]:
    """Every node of a kind, outermost first."""
    pending = [node]
    while pending:
        each = pending.pop()
        if isinstance(each, kind):
            yield each
        if isinstance(each, tuple):
            pending += reversed(each)
        elif isinstance(each, Node):
            pending += filter(None, reversed(vars(each).values()))


def rewrite(node: N, change: Callable[[Any], Any]) -> N:
    """A copy with `change` applied to each node, innermost first."""
    if isinstance(node, tuple):
        return cast(N, tuple(rewrite(child, change) for child in node))
    if not isinstance(node, Node):
        return node
    return cast(N, change(type(node)(**{name: rewrite(child, change) for name, child in vars(node).items()})))


def columns_in(node: object) -> set[str]:
    """Those that it names, without their tables."""
    texts = (getattr(each, name, None) for each in walk(node, Node) for name in ("field", "column", "date", "than"))
    return set(re.findall(r"\.(\w+)", " ".join(text for text in texts if isinstance(text, str))))


def deciding(node: object) -> list[Expression]:
    """The figures that members are ranked or tested by."""
    return [
        c.by if isinstance(c, Rank) else c.measure for c in walk(node, Criterion) if isinstance(c, Rank | Threshold)
    ]


def only(kind: type[N], nodes: tuple[object, ...] | list[Any]) -> list[N]:
    return [node for node in nodes if isinstance(node, kind)]


def without(kind: type | tuple[type, ...], where: Criteria) -> Criteria:
    return tuple(condition for condition in where if not isinstance(condition, kind))


def restrict(holder: Restricted, where: Criteria) -> Restricted:
    return replace(holder, where=conjoin(holder.where, where))


def conjoin(first: Criteria, second: Criteria) -> Criteria:
    """Two parts of one ranking ("top 5", "by revenue") become one, unless they disagree."""
    where = tuple(dict.fromkeys((*first, *second)))
    ranks = only(Rank, where)
    if len(ranks) <= 1:
        return where
    unknown = vars(Rank())
    said = [{name: value for name, value in vars(rank).items() if value != unknown[name]} for rank in ranks]
    if said[0].get("descending") and "by" not in said[0] and "by" in said[1]:  # "the top 3 with the lowest price"
        said[0] = said[0] | {"descending": said[1].get("descending", True)}
    if said[0] | said[1] != said[1] | said[0]:
        raise Senseless
    return conjoin((*without(Rank, where), Rank(**said[0] | said[1])), tuple(ranks[2:]))


def is_unsaid(measure: Expression) -> bool:
    return type(measure) is Expression


def filled_with(measure: Expression, node: N) -> N:
    """With this figure wherever one went unsaid."""
    return rewrite(node, lambda each: restrict(measure, each.where) if type(each) is Expression else each)


def unrestricted(measure: Expression) -> Expression:
    return replace(measure, where=())
