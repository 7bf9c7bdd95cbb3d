"""Settles between equally short ways from one table to another. Rule: ask-before-guessing."""

from collections.abc import Collection, Sequence

from milliner.naming import stems_of
from milliner.notes import basis
from milliner.semantic.compiler.binding import units
from milliner.semantic.compiler.binding.routes import Hop, Path, length_of
from milliner.semantic.compiler.context import QueryContext
from milliner.semantic.compiler.refusals import ASK, Reword, listed
from milliner.semantic.compiler.select import sql
from milliner.semantic.compiler.select.from_clause import FromClause

LINKING_WORDS = frozenset({"has", "to", "link", "map", "mapping", "bridge", "xref"})


def choose_route(context: QueryContext, paths: Sequence[Path], written: str) -> Path:
    """The one that the query, the tables' names or the data point to. Failing that, the user is asked."""
    left = _best(paths, [_named_steps(path, context.named_tables) for path in paths])
    left = _best(left, [-length_of(path) for path in left])
    left = _best(left, [_is_through_a_link(path) for path in left])
    left = sorted(left, key=lambda path: sum(_is_by_name(context, hop) for hop in path))
    rivals = [path for n, path in enumerate(left) if not any(_agree(context, other, path) for other in left[:n])]
    start, end = (context.catalog.entities[field.table].label for field in (paths[0][0].near, paths[0][-1].far))
    if len(rivals) == 1:
        way = _through(context, _forks([rivals[0], *paths]))[0]
        context.disclose(basis("route-chosen", f"The {start} are linked to {end} through {way}."))
        return rivals[0]
    forks = _forks(rivals)
    ways = _through(context, forks)
    raise Reword(
        ASK,
        f"There is more than one way to link {start} to {end}: through {listed(ways, 'or')}. Which is meant?",
        written,
        [f"{written} via {hop.join.many}" for hop in forks],
        labels=[f"Through {way}" for way in ways],
    )


def _best(paths: Sequence[Path], scores: Sequence[int]) -> list[Path]:
    return [path for path, score in zip(paths, scores, strict=True) if score == max(scores)]


def _named_steps(path: Path, named: Collection[str]) -> int:
    return sum(hop.many and hop.far.table in named for hop in path[:-1])


def _is_through_a_link(path: Path) -> bool:
    """A table that is called after its two ends and nothing else, as `customer_policies` is."""
    if [hop.many for hop in path] != [True, False]:
        return False
    start, link, end = (set(stems_of(field.table)) for field in (path[0].near, path[0].far, path[1].far))
    return bool(link & (start - end) and link & (end - start)) and link <= start | end | LINKING_WORDS


def _is_by_name(context: QueryContext, hop: Hop) -> bool:
    one = context.catalog.fields[hop.join.one]
    return context.catalog.entities[one.table].key != one.name


def _agree(context: QueryContext, first: Path, second: Path) -> bool:
    """Whether, where they part, both are lookups that lead every row to the same row."""
    while first[0] == second[0]:
        first, second = first[1:], second[1:]
    while first[-1] == second[-1]:
        first, second = first[:-1], second[:-1]
    if all(hop.backward for hop in (*first, *second)):
        first, second = (tuple(hop.reversed for hop in reversed(path)) for path in (first, second))
    if any(hop.many or hop.join.determines is not None for hop in (*first, *second)):
        return False
    scope = FromClause(context, first[0].near.table)
    ours, theirs = (scope.key(path, first[-1].far) for path in (first, second))
    is_same = sql.any_of([sql.compare("is", ours, theirs), sql.all_of(map(sql.is_null, (ours, theirs)))])
    differs = sql.negated(sql.or_else(is_same, sql.literal(False)))
    return not context.probe(scope.select({"found": sql.literal(1)}, [differs]).limit(1))


def _forks(paths: Sequence[Path]) -> list[Hop]:
    """The different hops that they take where they first part."""
    hops = next(hops for hops in zip(*paths, strict=False) if any(hop != hops[0] for hop in hops))
    return list({hop.join: hop for hop in hops}.values())


def _through(context: QueryContext, forks: Sequence[Hop]) -> list[str]:
    """Each by the table that it leads to, or by its key where several lead to one table."""
    tables = [hop.far.table for hop in forks]
    return [
        context.catalog.entities[hop.far.table].label
        if tables.count(hop.far.table) == 1
        else units.inline(context.catalog.fields[hop.join.many].label)
        for hop in forks
    ]
