"""Plain questions made from the parts of one that has no parse, whatever order those come in. They are only offered.

A sketch has one figure, the conditions that were said, and a breakdown, a ranking or a share if a word asks for one.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, product

from milliner.language.assembly.attachment import is_simple
from milliner.language.assembly.partial_tree import PartialTree
from milliner.language.chart import Edge, Leaf, ParseChart
from milliner.language.grammar.nouns import MOST_PICKED, is_count, ranking
from milliner.language.schema import Schema
from milliner.language.search import Candidate
from milliner.language.tree import (
    Aggregation,
    Criteria,
    Criterion,
    Expression,
    MemberSet,
    Quantity,
    Share,
    Tally,
    Threshold,
    restrict,
    unrestricted,
)
from milliner.semantic.catalog import Role

SKETCHED, OTHER_FORM = 1.0, 0.5
MOST_FIGURES, MOST_MEMBERS, MOST_SKETCHES = 5, 4, 40
FURTHEST = 1.6
"""What a sense, or a phrase for each of its words, may cost."""
_CONDITIONS = ("Predicate", "Fact", "Adjective", "Period")
_RESTRICTING = ("Negation", "aside", "without", "none", "neither", "Op", "Onward", "Period")
_BEFORE_MEMBERS = ("by", "each", "per", "which", "across", "Extreme", "top", "Number")


def sketches(leaves: Sequence[Leaf], schema: Schema) -> list[Candidate]:
    edges = [edge for at in ParseChart(leaves, schema).edges.values() for each in at.values() for edge in each]
    found = (each for said in _sets_of_conditions(edges, schema) for each in _Sketcher(edges, said, schema).all())
    return sorted(found, key=lambda candidate: candidate[0])[:MOST_SKETCHES]


def _sets_of_conditions(edges: Sequence[Edge], schema: Schema) -> list[list[Edge]]:
    """The longest phrases that only pick rows. Then the same without those that rest on a guess."""
    able = [edge for edge in edges if edge.category in _CONDITIONS and _picks_rows(edge, schema)]
    able.sort(key=lambda edge: edge.cost - len(edge.leaves))
    firm = [edge for edge in able if not any(leaf.unsure or leaf.note for leaf in edge.leaves)]
    sets = _apart(firm), _apart(able)
    return list(sets[: 1 + (sets[0] != sets[1])])


def _picks_rows(edge: Edge, schema: Schema) -> bool:
    def is_of_a_row(condition: Criterion) -> bool:
        is_a_bound = isinstance(condition, Threshold) and schema.is_per_row(condition.measure, None)
        return is_simple(condition) or (is_a_bound and getattr(condition, "values", ()) != (0,))

    is_near = edge.cost < FURTHEST + 0.3 * (len(edge.leaves) - 1)
    is_told = any(leaf.category in ("Value", "Literal", "Flag", "Period", "Op", "Onward") for leaf in edge.leaves)
    return is_near and is_told and bool(edge.node) and all(map(is_of_a_row, _criteria(edge)))


def _criteria(edge: Edge) -> Criteria:
    return edge.node if isinstance(edge.node, tuple) else (edge.node,)


def _apart(edges: Sequence[Edge]) -> list[Edge]:
    kept: list[Edge] = []
    for edge in edges:
        kept += [edge] * (not any(_overlap(edge, other) for other in kept))
    return sorted(kept, key=lambda edge: edge.end)


def _overlap(one: Edge, other: Edge) -> bool:
    return one.leaves[0].start < other.end and other.leaves[0].start < one.end


class _Sketcher:
    def __init__(self, edges: Sequence[Edge], conditions: list[Edge], schema: Schema) -> None:
        self._schema, self._conditions = schema, conditions
        free = [edge for edge in edges if not any(_overlap(edge, other) for other in conditions)]
        self._free = sorted(free, key=lambda edge: edge.cost - 0.3 * len(edge.leaves))
        self._words = [edge for edge in self._free if edge.leaves[0].category == edge.category]

    def all(self) -> Iterator[Candidate]:
        named = [edge for edge in self._words if edge.leaves[0].table]
        lost = (edge for edge in self._said(*_RESTRICTING) if not any(_overlap(edge, other) for other in named))
        if any(lost):  # without it, the question would be another
            return
        for figure, members in product(self._figures(), (None, *self._members())):
            if not (figure and members and _overlap(figure, members)):
                yield from self._shaped(figure, members)

    def _said(self, *categories: str) -> list[Edge]:
        return [edge for edge in self._words if edge.category in categories]

    def _figures(self) -> list[Edge | None]:
        """None stands for the figure that is usual, or for the number of rows."""
        things = (e for e in self._said("Noun") if self._schema.is_thing(e.node) or e.node.plural)
        counts = [e._replace(node=Tally(replace(e.node, plural=False)), cost=e.cost + OTHER_FORM) for e in things]
        verbs = [e._replace(node=e.node.measure) for e in self._said("Verb") if e.node.measure]
        near = sorted((e for e in (*self._said("Figure"), *counts, *verbs) if e.cost < 2), key=lambda e: e.cost)
        return [*islice(_distinct(near), MOST_FIGURES), None]

    def _members(self) -> list[Edge]:
        """What follows a word such as "by" or "which"."""
        leads = {edge.end for edge in self._said(*_BEFORE_MEMBERS)}
        nouns = (e for e in self._free if e.category == "Noun" and e.leaves[0].start in leads and not e.node.where)
        kinds = (e for e in nouns if getattr(self._schema.field(e.node.field), "role", None) is not Role.MEASURE)
        return list(islice(_distinct([e for e in kinds if e.cost < 2]), MOST_MEMBERS))

    def _shaped(self, figure: Edge | None, members: Edge | None) -> Iterator[Candidate]:
        parts = [*self._conditions, *filter(None, (figure, members))]
        asking = [e for e in self._words if not e.leaves[0].table and not any(_overlap(e, part) for part in parts)]
        said = {edge.category: edge for edge in reversed(asking)}
        leaves = tuple(sorted((leaf for part in parts for leaf in part.leaves), key=lambda leaf: leaf.start))
        cost = SKETCHED + sum(part.cost for part in parts)
        for measure, extra, used in self._measures(figure.node if figure else None, said):
            for draft, more, also in self._drafts(measure, members.node if members else None, said):
                words = (leaf for name in (*used, *also) if name in said for leaf in said[name].leaves)
                yield cost + extra + more, draft, (*leaves, *words)

    def _measures(
        self, named: Expression | None, said: dict[str, Edge]
    ) -> Iterator[tuple[Expression, float, tuple[str, ...]]]:
        """With what each costs, and the kinds of word that it uses."""
        function = said["Function"].node if "Function" in said else None
        if named is None:
            yield Tally(), OTHER_FORM * (1 + ("count" not in said)), ("count", "how_many")
            yield from [(Expression(), OTHER_FORM, ("much", "vague"))] * ("count" not in said)
        elif function in ("avg", "median", "sum") and isinstance(named, Quantity) and named.column:
            yield Aggregation(function, unrestricted(named), where=named.where), 0, ("Function",)
        else:
            yield named, 0, ("count", "much")

    def _drafts(
        self, measure: Expression, members: MemberSet | None, said: dict[str, Edge]
    ) -> Iterator[tuple[PartialTree, float, tuple[str, ...]]]:
        where = [_criteria(edge) for edge in self._conditions]
        forms = [(measure, where, 0.0)]
        if "share" in said or "rate" in said:
            forms = [(measure, where, 3 * OTHER_FORM)]
            forms += [(Share(measure, part), [w for w in where if w != part], 0) for part in where if not measure.where]
        for figure, rest, cost in forms:
            draft = PartialTree(where=tuple(condition for each in rest for condition in each))
            used = ("share", "rate") * isinstance(figure, Share)
            yield from (
                (each, cost + more, (*used, *also)) for each, more, also in _asked(draft, figure, members, said)
            )


def _asked(
    draft: PartialTree, figure: Expression, members: MemberSet | None, said: dict[str, Edge]
) -> Iterator[tuple[PartialTree, float, tuple[str, ...]]]:
    """One figure, a breakdown or a ranking."""
    extreme = said["Extreme"].node if "Extreme" in said else None
    if members is None:
        is_a_peak = extreme in ("high", "low", "most") and isinstance(figure, Quantity) and figure.column
        peak = Aggregation("min" if extreme == "low" else "max", figure)
        yield draft.but(figures=(peak if is_a_peak else figure,)), 0, ("Extreme",) * bool(is_a_peak)
    elif extreme:
        size = said["Number"].node if "Number" in said else None
        limit = int(size.value) if size and is_count(size) and size.value < MOST_PICKED else None
        rank = replace(ranking(extreme, figure), limit=limit)
        yield draft.but(members=(restrict(members, (rank,)),)).marked("top", "which"), 0, ("Extreme", "Number", "which")
    else:
        yield draft.but(figures=(figure,), groups=(members.bare,)), 0, ("by", "each", "per")


def _distinct(edges: Sequence[Edge]) -> Iterator[Edge]:
    seen = set[object]()
    for edge in edges:
        if edge.node not in seen:
            seen.add(edge.node)
            yield edge
