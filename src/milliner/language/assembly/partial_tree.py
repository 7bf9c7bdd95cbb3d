"""A question while it is being put together from its clauses."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import Any

from milliner.language.grammar.clauses import SHOWN, Clause
from milliner.language.schema import Schema
from milliner.language.tree import (
    Aggregation,
    Arithmetic,
    Criteria,
    During,
    Each,
    Expression,
    FieldTest,
    MemberSet,
    Ordering,
    Quantity,
    QuestionTree,
    Senseless,
    Tally,
    Versus,
    conjoin,
    restrict,
    rewrite,
    unrestricted,
    without,
)  # fmt: skip

PLACES = {
    "by": "groups", "each": "within", "against": "against", "sort": "order", "function": "functions",
    "throughout": "functions", "including": "included", "suppose": "supposing", "regardless": "regardless",
    "all_of": "regardless", "adjust": "adjustments", "unit": "units",
}  # fmt: skip
"""Where a draft keeps the node of a clause with each role."""


@dataclass(frozen=True)
class PartialTree(QuestionTree):
    groups: tuple[MemberSet, ...] = ()
    """What followed "by". Those that followed "in each" are in `within`."""
    marks: frozenset[str] = frozenset()
    """Words that bear on the whole question, such as "why" and "list"."""
    functions: tuple[str, ...] = ()
    """Those that wait for a figure, as in "min, max and average price"."""
    included: tuple[FieldTest, ...] = ()
    regardless: tuple[MemberSet | Criteria, ...] = ()
    """What was named only to say that it makes no difference."""
    adjustments: tuple[Arithmetic, ...] = ()
    """What the figure is to be with or without, as in "…, tax included"."""
    units: tuple[str, ...] = ()
    """What a length of time is to be given in."""
    guessed: Expression | None = None
    """The figure that was taken because none was named."""
    cost: float = field(default=0, compare=False)

    def but(self, **changes: Any) -> "PartialTree":
        return replace(self, **changes)

    def plus(self, cost: float = 0, **more: tuple[Any, ...]) -> "PartialTree":
        longer: dict[str, Any] = {
            name: tuple(dict.fromkeys(getattr(self, name) + added)) for name, added in more.items()
        }
        return replace(self, cost=self.cost + cost, **longer)

    def marked(self, *marks: str) -> "PartialTree":
        return replace(self, marks=self.marks.union(marks))

    @property
    def everyone(self) -> tuple[MemberSet, ...]:
        return (*self.members, *self.groups, *self.within)

    def names_columns(self, schema: Schema) -> bool:
        """ "Policies by number and start date" and "the city of each store" ask for a list, and for no breakdown."""
        rows = [members for members in (*self.groups, *self.within)[:1] if members.table and schema.is_row(members)]
        are_theirs = (all(m.table and schema.looks_up(row.table, m.table) for m in self.everyone) for row in rows)
        are_columns = all(m.field or any(row.field and row.table == m.table for row in rows) for m in self.members)
        return not self.figures and are_columns and any(are_theirs)

    @property
    def question(self) -> QuestionTree:
        return QuestionTree(**{name: getattr(self, name) for name in vars(QuestionTree())})


def gather(clauses: Iterable[Clause]) -> PartialTree:
    draft, last, joint = PartialTree(), "", ""
    for said in clauses:
        clause = replace(said, joined=said.joined or joint)
        joint = clause.joined if clause.node is None else ""  # in "? List the ids", the ids follow the stop
        if clause.role == "show" and not clause.joined and (draft.figures or draft.members):
            raise Senseless  # two things side by side are one name, or nothing
        if last == "function" and isinstance(clause.node, Aggregation) and not clause.joined:
            raise Senseless  # "average total weight" is one figure
        if clause.role == "much" and clause.joined and draft.figures:  # "how many, and how much?"
            clause = replace(clause, role="show", node=Expression())
        if (
            last == "function" and clause.joined == "and" and isinstance(clause.node, Quantity)
        ):  # "max and total number of"
            clause = replace(clause, node=Aggregation("sum", unrestricted(clause.node), where=clause.node.where))
        role = _continued(last, clause, draft) or clause.role
        draft, last = _added(draft, role, clause.node), role
    return _lifted(draft)


def _continued(last: str, clause: Clause, draft: PartialTree) -> str | None:
    """After "by region and", a noun is another breakdown. After "against budget and", a period is another baseline."""
    node = clause.node
    if not clause.joined or clause.role not in ("show", "where", "by"):
        return None
    if last in ("by", "each") and isinstance(node, MemberSet) and (draft.figures or draft.members) and not node.where:
        return last
    if last == "sort" and isinstance(node, MemberSet | Expression) and clause.role == "by":
        return "sort"
    is_a_period = isinstance(node, tuple) and len(node) == 1 and isinstance(node[0], During)
    return (
        "against" if last == "against" and is_a_period and (draft.intent != "show" or clause.joined == "and") else None
    )


def _added(draft: PartialTree, role: str, node: Any) -> PartialTree:
    if role == "several":
        return reduce(lambda so_far, clause: _added(so_far, clause.role, clause.node), node, draft)
    if role in SHOWN and isinstance(node, Expression):
        return _with_figure(draft.marked(role), node)
    if role in SHOWN:  # in "sales and orders", the orders are more likely counted than listed
        is_odd = (draft.figures or node.unit) and node.plural and role == "show"
        return draft.marked(role).plus(0.9 * bool(is_odd), members=(node,))
    if role in ("where", "subject", "only"):
        return draft.but(where=conjoin(draft.where, node))
    if role == "defined":
        return _defined(draft, node)
    if role == "ends":
        return draft.marked(role).plus(where=(node[1],), against=(Versus(node[0].periods[0]),))
    if role == "sort" and draft.order and getattr(node, "by", node) is None and draft.order[-1].descending is None:
        return draft.but(order=(*draft.order[:-1], replace(draft.order[-1], descending=node.descending)))
    if role in ("report", "suppose"):
        draft = _with_intent(draft, node if role == "report" else "what_if")
    if role == "against" and not isinstance(node, Versus):
        node = Versus(node[0].periods[0])
    added = (
        {PLACES[role]: (Ordering(node) if role == "sort" and not isinstance(node, Ordering) else node,)}
        if role in PLACES
        else {}
    )
    return draft.marked(role).plus(0, **added)


def _defined(draft: PartialTree, formula: Expression) -> PartialTree:
    """In "margin by store (profit over sales)", the bracket says what the one figure is."""
    if len(draft.figures) != 1 or isinstance(draft.figures[0], Tally) or getattr(draft.figures[0], "per", None):
        raise Senseless
    return draft.but(figures=(restrict(formula, draft.figures[0].where),))


def _with_intent(draft: PartialTree, intent: str) -> PartialTree:
    """Two names for a report must be one report, or one of its kinds."""
    general, particular = sorted((draft.intent.removeprefix("show"), intent), key=len)
    if not particular.startswith(general):
        raise Senseless
    return draft.but(intent=particular)


def _with_figure(draft: PartialTree, figure: Expression) -> PartialTree:
    if draft.functions and isinstance(figure, Aggregation):
        earlier = tuple(replace(figure, function=function) for function in draft.functions)
        return draft.but(functions=()).plus(figures=(*earlier, figure))
    return draft.plus(figures=(figure,))


def _lifted(draft: PartialTree) -> PartialTree:
    """Breakdowns and baselines that were named inside a phrase are the whole question's."""
    found: list[Each | Versus] = []

    def bare(node: Any) -> Any:
        where: Criteria = getattr(node, "where", ())
        found.extend(condition for condition in where if isinstance(condition, Each | Versus))
        return replace(node, where=without((Each, Versus), where)) if where else node

    plain: PartialTree = rewrite(draft, bare)
    groups = tuple(each.members for each in found if isinstance(each, Each))
    return plain.plus(groups=groups, against=tuple(each for each in found if isinstance(each, Versus)))
