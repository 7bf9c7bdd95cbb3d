"""An additive chart parser. A rule adds a typed node over a span and never replaces one, so rival readings survive.

Rule: every-word-counts. Only a run of nodes from the first word to the last is a reading.
"""

import heapq
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any, NamedTuple, TypeVar

from milliner.language.tree import Senseless
from milliner.notes import Note

BEAM = 14
"""Nodes kept of one category over one span."""
SPREAD = 2.5
"""How much costlier than the cheapest of those a node may be."""
MOST_EDGES = 20_000

Position = float
"""Between two tokens. The words of a definition lie between the two ends of the phrase that it defines."""


class Leaf(NamedTuple):
    """One sense of some words."""

    start: Position
    end: Position
    category: str
    node: Any = None
    cost: float = 0
    text: str = ""
    table: str = ""
    note: Note | None = None
    """What an answer that rests on it must say."""
    unsure: bool = False
    """The user must confirm it."""


class Edge(NamedTuple):
    end: Position
    cost: float
    category: str
    node: Any
    leaves: tuple[Leaf, ...]


class Symbol(NamedTuple):
    categories: tuple[str, ...]
    optional: bool
    captured: bool


@dataclass(frozen=True)
class Production:
    category: str
    symbols: tuple[Symbol, ...]
    build: Callable[..., Any]
    cost: float


class TooInvolved(Exception):
    """The chart is full."""


NodeBuilder = TypeVar("NodeBuilder", bound=Callable[..., Any])
RULES: dict[str, list[tuple[Production, int]]] = defaultdict(list)
"""By each category that a rule can start with, with that symbol's place."""


def rule(category: str, *patterns: str, cost: float = 0.05) -> Callable[[NodeBuilder], NodeBuilder]:
    """In a pattern, `a|b` is either and `a?` is optional. The builder is given the schema and the node of each
    capitalised symbol. It returns a node, a list of rival nodes, or None."""

    def register(build: NodeBuilder) -> NodeBuilder:
        for pattern in patterns:
            symbols = tuple(
                Symbol(tuple(s.rstrip("?").split("|")), s[-1] == "?", s[0].isupper()) for s in pattern.split()
            )
            first_needed = next(place for place, symbol in enumerate(symbols) if not symbol.optional)
            for place, symbol in enumerate(symbols[: first_needed + 1]):
                for first in symbol.categories:
                    RULES[first].append((Production(category, symbols, build, cost), place))
        return build

    return register


class ParseChart:
    """Filled from the last word to the first, so that all that can follow an edge is known when it is added."""

    def __init__(self, leaves: Iterable[Leaf], schema: object) -> None:
        self._schema, self._order, self._size = schema, count(), 0
        self.edges: dict[Position, dict[str, list[Edge]]] = defaultdict(lambda: defaultdict(list))
        starting = defaultdict(list)
        for leaf in leaves:
            starting[leaf.start].append(Edge(leaf.end, leaf.cost, leaf.category, leaf.node, (leaf,)))
        for start in sorted(starting, reverse=True):
            self._fill(start, starting[start])

    def sequences(
        self, category: str, starts: Mapping[Position, float], end: Position, step: Callable[[Any, Any], float | None]
    ) -> Iterator[tuple[float, tuple[Any, ...], tuple[Leaf, ...]]]:
        """Each run of nodes that covers the whole question, cheapest first. `step` prices one node after another."""
        rest = {end: 0.0}
        for start in sorted(self.edges, reverse=True):
            if costs := [edge.cost + rest[edge.end] for edge in self.edges[start][category] if edge.end in rest]:
                rest[start] = min(costs)
        paths: list[tuple[float, int, float, Position, tuple[Any, ...], tuple[Leaf, ...]]]
        paths = sorted(
            (cost + rest[at], next(self._order), cost, at, (), ()) for at, cost in starts.items() if at in rest
        )
        seen = set[object]()
        while paths and len(seen) < MOST_EDGES:
            _, _, cost, position, nodes, leaves = heapq.heappop(paths)
            if (position, nodes) in seen:
                continue
            seen.add((position, nodes))
            if position == end:
                yield cost, nodes, leaves
            for edge in self.edges[position][category]:
                if edge.end in rest and (extra := step(nodes[-1] if nodes else None, edge.node)) is not None:
                    total, longer = cost + edge.cost + extra, (*nodes, edge.node)
                    path = (total + rest[edge.end], next(self._order), total, edge.end, longer, leaves + edge.leaves)
                    heapq.heappush(paths, path)

    def _fill(self, start: Position, leaves: list[Edge]) -> None:
        agenda = sorted((edge.end, edge.cost, next(self._order), edge) for edge in leaves)
        cells: dict[tuple[Position, str], dict[Any, float]] = defaultdict(dict)
        while agenda:
            edge = heapq.heappop(agenda)[-1]
            cell = cells[edge.end, edge.category]
            if cell and (len(cell) >= BEAM or edge.cost > next(iter(cell.values())) + SPREAD or edge.node in cell):
                continue
            cell[edge.node] = edge.cost
            self.edges[start][edge.category].append(edge)
            for made in self._extensions(edge):
                heapq.heappush(agenda, (made.end, made.cost, next(self._order), made))

    def _extensions(self, first: Edge) -> Iterator[Edge]:
        for found, place in RULES.get(first.category, ()):
            for rest in self._matches(found.symbols[place + 1 :], first.end):
                yield from self._built(found, (*(None,) * place, first, *rest))

    def _matches(self, symbols: Sequence[Symbol], start: Position) -> Iterator[tuple[Edge | None, ...]]:
        if not symbols:
            yield ()
            return
        if symbols[0].optional:
            yield from ((None, *rest) for rest in self._matches(symbols[1:], start))
        for category in symbols[0].categories:
            for edge in self.edges[start].get(category, ()):
                yield from ((edge, *rest) for rest in self._matches(symbols[1:], edge.end))

    def _built(self, found: Production, children: tuple[Edge | None, ...]) -> Iterator[Edge]:
        self._size += 1
        if self._size > 5 * MOST_EDGES:
            raise TooInvolved
        nodes = (child and child.node for child, symbol in zip(children, found.symbols, strict=True) if symbol.captured)
        try:
            made = found.build(self._schema, *nodes)
        except Senseless:
            return
        if made is not None:
            present = [child for child in children if child]
            cost = found.cost + sum(child.cost for child in present)
            leaves = tuple(leaf for child in present for leaf in child.leaves)
            for node in made if isinstance(made, list) else [made]:
                yield Edge(present[-1].end, cost, found.category, node, leaves)
