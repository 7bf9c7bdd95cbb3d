"""The typed nodes that a question is made of. They name things in the catalog, and none of its words."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, Literal, TypeVar, cast

from milliner.semantic.query import Operator, Scalar

WEEKDAY = "weekday(date)"
"""Stands for the day of the week of whichever date is usual."""

Joined = Literal["or", "and", "both", "versus"]
"""How several values were named. With "or" they make one figure; otherwise each is shown, or must hold."""


class Node:
    """Anything that may stand in a tree."""


@dataclass(frozen=True)
class Members(Node):
    """A set of things: the rows of a table, the values of a field, or periods."""

    table: str
    field: str | None = None
    unit: str | None = None
    """A grain, or a part of a date such as "weekday". `field` is then the date, if not the usual one."""
    where: "Where" = ()
    plural: bool = False
    implied: bool = False
    """Only their kind was named, as in "contractors"."""

    @property
    def bare(self) -> "Members":
        return Members(self.table, self.field, self.unit)


@dataclass(frozen=True)
class Measure(Node):
    """A figure, with the conditions on its own rows. This one is a figure that the question leaves unsaid."""

    where: "Where" = field(default=(), kw_only=True)


@dataclass(frozen=True)
class Amount(Measure):
    """A metric, a numeric column, or both when the metric only adds up or averages that column."""

    table: str
    metric: str | None = None
    column: str | None = None
    """Its value on one row: a field, or a formula over fields."""


NEWNESS = Amount("", column="")
"""Stands for the date of a member's first row, until it is known whose rows are meant."""


@dataclass(frozen=True)
class Planned(Measure):
    """A budget or forecast of a figure. Assembly puts the plan's own metric in its place."""

    of: Measure
    scenario: str


@dataclass(frozen=True)
class Count(Measure):
    members: Members = Members("")
    """With no table: the rows of whatever the question is about."""


@dataclass(frozen=True)
class Aggregate(Measure):
    function: str
    of: Measure
    per: Members | None = None
    """Set if it is taken over a figure for each of these, rather than over rows."""


@dataclass(frozen=True)
class Arithmetic(Measure):
    operator: str
    left: Measure
    right: Measure


@dataclass(frozen=True)
class Share(Measure):
    """`of`, on the rows that meet `part`, as a share of `whole`. With neither, each group's share of the total."""

    of: Measure
    part: "Where" = ()
    whole: Measure | None = None


@dataclass(frozen=True)
class Change(Measure):
    """How far a figure is from what the question compares it with."""

    of: Measure
    relative: bool = False


@dataclass(frozen=True)
class Window(Measure):
    function: str
    of: Measure
    length: int | None = None


@dataclass(frozen=True)
class Condition(Node):
    """Something that rows or members meet."""


Where = tuple[Condition, ...]
"""All of them must hold."""


@dataclass(frozen=True)
class Comparison(Condition):
    """On one field of a row."""

    field: str
    op: Operator = "is"
    values: tuple[Scalar, ...] = ()
    than: str | None = None
    """Another field of the row, in place of values."""
    joined: Joined = "or"


@dataclass(frozen=True)
class During(Condition):
    periods: tuple[str, ...]
    date: str | None = None
    joined: Joined = "or"
    at_end: bool = False
    """Only a balance has a value at a moment."""


@dataclass(frozen=True)
class Threshold(Condition):
    """On a figure: of each row, or of each member that it describes."""

    measure: Measure
    op: Operator
    values: tuple[Scalar, ...] = ()
    than: Measure | None = None


@dataclass(frozen=True)
class Rank(Condition):
    """Keeps the first few members. The parts may come from different words, so each may be unknown."""

    by: Measure = Measure()
    descending: bool | None = None
    limit: int | None = None
    by_merit: bool = False
    """It said "best" or "worst", so the order depends on which way is better."""
    reaching: float | None = None
    """In place of a limit: as many as it takes to make up this share."""


@dataclass(frozen=True)
class Has(Condition):
    """Is related to such members. With no table named: has a row that meets their conditions."""

    members: Members


@dataclass(frozen=True)
class Not(Condition):
    where: Where


@dataclass(frozen=True)
class Either(Condition):
    options: tuple[Where, ...]


@dataclass(frozen=True)
class Each(Condition):
    """A breakdown that was named inside a phrase, as in "each region's sales". Assembly lifts it out."""

    members: Members


@dataclass(frozen=True)
class Against(Condition):
    """What to compare with: a scenario, a period, "prior_year" or "prior_period". Assembly lifts it out."""

    baseline: str
    step: str | None = None
    """The grain, in "month on month"."""


@dataclass(frozen=True)
class Sort(Node):
    by: Measure | Members | None = None
    descending: bool | None = None


@dataclass(frozen=True)
class Supposition(Node):
    """That a figure were larger by an amount, or by a share of itself."""

    measure: Measure
    by: float
    relative: bool


@dataclass(frozen=True)
class Question(Node):
    figures: tuple[Measure, ...] = ()
    members: tuple[Members, ...] = ()
    """What the figures are broken down by. With no figures, what is listed."""
    within: tuple[Members, ...] = ()
    """A ranking or a share starts afresh for each of these."""
    where: Where = ()
    against: tuple[Against, ...] = ()
    order: tuple[Sort, ...] = ()
    distinct: bool = False
    intent: str = "show"
    """Or "why", or the name of a report such as "balance_sheet"."""
    premise: Literal["rose", "fell"] | None = None
    supposing: tuple[Supposition, ...] = ()


class Senseless(Exception):
    """A reading that makes no sense of the data. It is thrown out; a message may be shown if no other is left."""


N = TypeVar("N")
Holder = TypeVar("Holder", bound=Members | Measure)


def walk(node: object, kind: type[N]) -> Iterator[N]:
    """Every node of a kind, outermost first."""
    if isinstance(node, kind):
        yield node
    for child in node if isinstance(node, tuple) else vars(node).values() if isinstance(node, Node) else ():
        if isinstance(child, Node | tuple):
            yield from walk(child, kind)


def rewrite(node: N, change: Callable[[Any], Any]) -> N:
    """A copy with `change` applied to each node, innermost first."""
    if isinstance(node, tuple):
        return cast(N, tuple(rewrite(child, change) for child in node))
    if not isinstance(node, Node):
        return node
    return cast(N, change(type(node)(**{name: rewrite(child, change) for name, child in vars(node).items()})))


def deciding(node: object) -> list[Measure]:
    """The figures that members are ranked or tested by."""
    return [
        c.by if isinstance(c, Rank) else c.measure for c in walk(node, Condition) if isinstance(c, Rank | Threshold)
    ]


def only(kind: type[N], nodes: tuple[object, ...] | list[Any]) -> list[N]:
    return [node for node in nodes if isinstance(node, kind)]


def without(kind: type | tuple[type, ...], where: Where) -> Where:
    return tuple(condition for condition in where if not isinstance(condition, kind))


def restrict(holder: Holder, where: Where) -> Holder:
    return replace(holder, where=conjoin(holder.where, where))


def conjoin(first: Where, second: Where) -> Where:
    """Two parts of one ranking ("top 5", "by revenue") become one, unless they disagree."""
    where = tuple(dict.fromkeys((*first, *second)))
    ranks = only(Rank, where)
    if len(ranks) <= 1:
        return where
    unknown = vars(Rank())
    said = [{name: value for name, value in vars(rank).items() if value != unknown[name]} for rank in ranks]
    if said[0].get("descending") and "by" not in said[0]:  # "the top 3 with the lowest price"
        said[0] = said[0] | {"descending": said[1].get("descending", True)}
    if said[0] | said[1] != said[1] | said[0]:
        raise Senseless
    return conjoin((*without(Rank, where), Rank(**said[0] | said[1])), tuple(ranks[2:]))


def is_unsaid(measure: Measure) -> bool:
    return type(measure) is Measure


def filled_with(measure: Measure, node: N) -> N:
    """With this figure wherever one went unsaid."""
    return rewrite(node, lambda each: restrict(measure, each.where) if type(each) is Measure else each)


def unrestricted(measure: Measure) -> Measure:
    return replace(measure, where=())
