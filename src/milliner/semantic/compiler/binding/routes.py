"""The ways from one table to another."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass

from milliner.semantic.catalog import Catalog, Field, Join
from milliner.semantic.compiler.binding.terms import ColumnTerm, StageColumn, StageTable, Term, columns_in
from milliner.semantic.compiler.refusals import JOINS, MAX_CHOICES, QueryRefused

MANY = 1000
"""Any distance from here up crosses from one row to many."""
UNRELATED = 1000 * MANY


@dataclass(frozen=True)
class Hop:
    join: Join
    near: Field
    far: Field
    many: bool
    """One row on the near side may have many on the far side."""
    also: tuple[tuple[Field, Field], ...] = ()
    """For a key of several columns: each further pair, near and far."""

    @property
    def backward(self) -> bool:
        return self.near.name != self.join.many

    @property
    def reversed(self) -> "Hop":
        """A backward hop, as the lookup that it undoes."""
        return Hop(self.join, self.far, self.near, False, tuple((far, near) for near, far in self.also))


Path = tuple[Hop, ...]
Paths = dict[str, list[Path]]
Chooser = Callable[[Sequence[Path], str], Path]


class Routes:
    """Rule: joins-never-multiply. A lookup is always preferred to a path that crosses to many rows."""

    _choose: Chooser

    def __init__(self, catalog: Catalog, stages: Mapping[str, StageTable] | None = None) -> None:
        self._catalog, self.stages = catalog, stages or {}
        self._hops: dict[str, list[Hop]] = defaultdict(list)
        self._lookups: dict[str, Paths] = {}
        self._links: dict[str, Paths] = {}
        declared = {(join.many, join.one): join for join in catalog.joins}
        for join in declared.values():
            forward, backward = self._both_ways(join)
            self._hops[forward.near.table].append(forward)
            if (join.one, join.many) not in declared and forward.near.table not in self.stages:
                self._hops[backward.near.table].append(backward)

    def choosing(self, choose: Chooser) -> "Routes":
        """For one query, which settles between equally short paths in its own way."""
        own = copy(self)
        own._choose = choose
        return own

    def lookups(self, root: str) -> Paths:
        """The shortest paths to each table in which a row of `root` has at most one match."""
        if root not in self._lookups:
            one_to_one = self._search(root, lambda _, hop: not hop.many)
            self._lookups[root] = one_to_one | self._search(root, lambda _, hop: not hop.backward)
            for name, stage in self.stages.items():
                if name not in self._lookups[root] and self.stage_keys(root, stage) is not None:
                    self._lookups[root][name] = [()]
        return self._lookups[root]

    def stage_keys(self, root: str, stage: StageTable) -> list[tuple[StageColumn, Term, Term | None]] | None:
        """Each dimension of a stage, with its value and any key among the rows of `root`. None if they lack one."""
        keys = [(column, found) for column in stage.dimensions if (found := self._like(root, stage, column))]
        is_whole = stage.is_unique and len(keys) == len(stage.dimensions)
        return [(column, *found) for column, found in keys] if is_whole else None

    def origin_of(self, key: ColumnTerm) -> Term:
        """The key of a table that a stage's key column was copied from. Any other is its own."""
        stage = self.stages.get(key.field.table)
        copied = (column.key_term for column in (stage.columns if stage else ()) if column.attribute.key == key)
        found = next(copied, None)
        return self.origin_of(found) if isinstance(found, ColumnTerm) else key

    def _like(self, root: str, stage: StageTable, column: StageColumn) -> tuple[Term, Term | None] | None:
        own = self.stages.get(root)
        for term in column.stands_for:
            if own and (twin := own.column_for(term)):
                return twin.attribute.term, twin.attribute.key
            if all(c.field.table != stage.name and self.looks_up(root, c) for c in columns_in(term)):
                return term, column.key_term
        return None

    def paths(self, root: str, table: str, via: Join | None = None) -> list[Path]:
        if via:
            return self._through(root, table, via)
        return self.lookups(root).get(table) or self._all_links(root).get(table, [])

    def distance(self, root: str, table: str, via: Join | None = None) -> int:
        paths = self.paths(root, table, via)
        return max(length_of(paths[0]), table in self.stages and table != root) if paths else UNRELATED

    def looks_up(self, root: str, column: ColumnTerm) -> bool:
        if column.via:
            return self.distance(root, column.field.table, column.via) < MANY
        return column.field.table in self.lookups(root)

    def path(self, root: str, table: str, via: Join | None, written: str) -> Path:
        if (path := self.one_way(root, table, via, written)) is not None:
            return path
        if root in self.stages:
            raise QueryRefused(JOINS, f'The stage "{root}" has no "{written}". Add it to that stage, or use it there.')
        start, end = (self._catalog.entities[name].label for name in (root, table))
        if table in self.stages:
            raise QueryRefused(JOINS, f'A row of {start} has no one row of the stage "{table}". Filter with `among`.')
        raise QueryRefused(JOINS, f'Nothing links {start} to {end}, so "{written}" cannot be used with {start}.')

    def one_way(self, root: str, table: str, via: Join | None, written: str) -> Path | None:
        paths = self.paths(root, table, via)
        return self._choose(paths, written) if paths[1:] else next(iter(paths), None)

    def _through(self, root: str, table: str, via: Join) -> list[Path]:
        found = [
            (*before, hop, *after)
            for hop in self._both_ways(via)
            for before in self.paths(root, hop.near.table)
            for after in self.paths(hop.far.table, table)
        ]
        return sorted(found, key=length_of)[:1]

    def _both_ways(self, join: Join) -> tuple[Hop, Hop]:
        many, one = self._catalog.fields[join.many], self._catalog.fields[join.one]
        is_unique = self._catalog.entities[many.table].key == many.name and join.determines is None
        also = tuple((self._catalog.fields[near], self._catalog.fields[far]) for near, far in join.also)
        return Hop(join, many, one, False, also), Hop(join, one, many, not is_unique, tuple((b, a) for a, b in also))

    def _all_links(self, root: str) -> Paths:
        if root not in self._links:
            bridged = self._search(root, lambda path, hop: not hop.many or all(step.backward for step in path))
            self._links[root] = self._search(root, lambda _path, _hop: True) | bridged
        return self._links[root]

    def _search(self, root: str, allowed: Callable[[Path, Hop], bool]) -> Paths:
        found: Paths = {root: [()]}
        frontier = dict(found)
        while frontier:
            reached: Paths = defaultdict(list)
            for table, paths in frontier.items():
                for hop in self._hops[table] if table == root or table not in self.stages else ():
                    if hop.far.table not in found:
                        reached[hop.far.table] += [(*path, hop) for path in paths if allowed(path, hop)]
            frontier = {table: paths[:MAX_CHOICES] for table, paths in reached.items() if paths}
            found |= frontier
        return found


def length_of(path: Path) -> int:
    return len(path) + sum(hop.backward for hop in path) + MANY * any(hop.many for hop in path)
