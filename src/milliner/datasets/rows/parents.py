"""Rows that are the sum of other rows of the same table, though nothing marks them as totals."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from milliner.datasets import columns, words
from milliner.datasets.draft import DatasetDraft
from milliner.sources.tables import POSITION_COLUMN, Column

_MOST_MEMBERS = 5_000
_SHORT_TABLE = 200
_MOST_COLUMNS = 12
_NEARLY_ALL = 0.9
_ROUNDING = 0.0005
_SMALL = 100

Children = Mapping[str, Sequence[str]]


def drop_parents(draft: DatasetDraft) -> DatasetDraft:
    amounts, texts = columns.amounts(draft.dataset), columns.texts(draft.dataset)[:_MOST_COLUMNS]
    if not amounts or not columns.labels(draft.dataset):
        return draft
    wholes = [spelling for word in words.entries("wholes") for spelling in (word, word.title(), word.upper())]
    counts = draft.counts(*(f"{draft.cell(c)} IS NULL" for c in texts)) if texts else []
    # As a filter, a long list is tested once for each distinct value. Inside an aggregate, it is for each row.
    found = [
        draft.sql.select(f"SELECT 1 FROM {draft.relation} r WHERE {draft.one_of(c, wholes)} LIMIT 1") for c in texts
    ]
    for column, blanks, named in zip(texts, counts, found, strict=True):
        if 0 < blanks < draft.dataset.rows:
            draft = _without_headings(draft, column, amounts)
        if named or _may_name_a_whole(draft, column):
            draft = _without_parents(draft, column, amounts[0])
    return drop_nested_parents(draft)


def drop_nested_parents(draft: DatasetDraft) -> DatasetDraft:
    """An account 2.03 that is the sum of 2.03.01 and 2.03.02. The file's own totals were checked with it still in."""
    amounts = columns.amounts(draft.dataset)
    nested = _nested_column(draft) if amounts else None
    kept = _without_parents(draft, nested, amounts[0]) if nested else draft
    notes = tuple(note for note in kept.dataset.notes if note.code != "total-differs")
    return draft if kept is draft else kept.revised(notes=notes)


def _may_name_a_whole(draft: DatasetDraft, column: Column) -> bool:
    """In a short table, a whole may have a longer name, such as "Holdings consolidated"."""
    members = draft.values(column, _SHORT_TABLE) if draft.dataset.rows <= _SHORT_TABLE else {}
    return any(words.mentions(member, "wholes") for member in members)


def _without_headings(draft: DatasetDraft, detail: Column, amounts: Sequence[Column]) -> DatasetDraft:
    """An invoice's own row has no item, and a region's has no city. Its amounts are those of the rows that do."""
    labels = columns.labels(draft.dataset)
    place = [column.name for column in labels].index(detail.name)
    for key in {
        c.name: c for c in (*columns.document_ids(draft.dataset)[:1], *labels[max(place - 1, 0) : place])
    }.values():
        if key.name != detail.name and (summed := _summed_in_headings(draft, key, detail, amounts)):
            lines = f"COUNT({draft.cell(detail)}) OVER (PARTITION BY {draft.cell(key)})"
            is_heading = f"{draft.cell(detail)} IS NULL AND {draft.cell(key)} IS NOT NULL AND {lines} > 0"
            own = [column for column in amounts if column not in summed]
            if own and any(draft.counts(*(f"{draft.cell(detail)} IS NULL AND {draft.cell(c)} <> 0" for c in own))):
                return draft.rewritten(
                    {c.name: f"CASE WHEN NOT ({is_heading}) THEN {draft.cell(c)} END" for c in summed}
                )
            reason = f'have no "{detail.name}" and are the sum of the other rows of their "{key.name}"'
            return draft.rewritten({}, where=f"NOT ({is_heading})").counting_out("parent-rows", reason)
    return draft


def _summed_in_headings(draft: DatasetDraft, key: Column, detail: Column, amounts: Sequence[Column]) -> list[Column]:
    blank, cell = f"{draft.cell(detail)} IS NULL", draft.cell(key)
    sides = {"h": blank, "l": f"NOT {blank}"}
    sums = ", ".join(
        f"SUM(CASE WHEN {test} THEN {draft.cell(column)} END) AS {side}{n}"
        for n, column in enumerate(amounts)
        for side, test in sides.items()
    )
    mixed = f"COUNT({draft.cell(detail)}) > 0 AND COUNT({draft.cell(detail)}) < COUNT(*)"
    each = f"SELECT COUNT(*) AS size, {sums} FROM {draft.relation} r WHERE {cell} IS NOT NULL"
    each += f" GROUP BY {cell} HAVING {mixed}"
    agree = (
        f"COUNT(CASE WHEN ABS(h{n} - l{n}) <= ABS(h{n}) * {_ROUNDING} AND h{n} <> 0 THEN 1 END)"
        for n in range(len(amounts))
    )
    [(groups, largest, *agreeing)] = draft.sql.select(f"SELECT COUNT(*), MAX(size), {', '.join(agree)} FROM ({each}) g")
    is_beyond_chance = groups and (groups > 2 or largest > 2)
    return [c for c, n in zip(amounts, agreeing, strict=True) if is_beyond_chance and n >= _NEARLY_ALL * groups]


def _nested_column(draft: DatasetDraft) -> Column | None:
    """The column whose members may hold one another: an account, a category or a department, or its code."""
    dataset = draft.dataset
    has_parent = any(words.mentions(column.name, "parents") for column in dataset.columns)
    if dataset.rows > _MOST_MEMBERS and not has_parent:
        return None
    named = [
        c
        for c in columns.labels(dataset)
        if not words.mentions(c.name, "parents", "depths") and c.name != dataset.entity
    ]
    if has_parent or (dataset.traced and not columns.document_ids(dataset) and _is_summary(draft)):
        return max(named[:3], key=lambda column: _nesting(draft, column), default=None)
    return None


def _is_summary(draft: DatasetDraft) -> bool:
    day = columns.row_date(draft.dataset)
    return day is None or day.grain is not None or len(draft.values(day, draft.dataset.rows // 4)) > 0


def _nesting(draft: DatasetDraft, column: Column) -> int:
    return len(_parents(draft, column, columns.amounts(draft.dataset)[0]))


def _without_parents(draft: DatasetDraft, column: Column, amount: Column) -> DatasetDraft:
    if not (parents := _parents(draft, column, amount)):
        return draft
    kept = draft.rewritten({}, where=f"{draft.cell(column)} IS NULL OR NOT {draft.one_of(column, parents)}")
    return kept.counting_out("parent-rows", f'are the sum of other rows by "{column.name}"')


def _parents(draft: DatasetDraft, column: Column, amount: Column) -> list[str]:
    """One blank cell hides a parent in the sum of all periods, so the first and the last are also tried alone."""
    found, day = _parents_in(draft, column, amount), columns.row_date(draft.dataset)
    if found or not (day and day.grain and draft.dataset.traced):
        return found
    ends = (f"{draft.cell(day)} = (SELECT {end}({draft.cell(day)}) FROM {draft.relation} r)" for end in ("MIN", "MAX"))
    return next(filter(None, (_parents_in(draft, column, amount, period) for period in ends)), [])


def _parents_in(draft: DatasetDraft, column: Column, amount: Column, period: str = "") -> list[str]:
    """The members that are the sum of their children, by the first idea of who those are that nearly always holds."""
    member, others = draft.sql.as_text(draft.cell(column)), draft.dataset.columns
    parent = next((c for c in others if words.mentions(c.name, "parents")), None)
    depth = next((c for c in others if words.is_a(c.name, "depths") and c.type in columns.NUMBERS), None)
    facts = [
        f"MAX({draft.sql.as_text(draft.cell(parent))})" if parent else "NULL",
        f"MAX({draft.cell(depth)})" if depth else "NULL",
    ]
    order = f"ORDER BY MIN({POSITION_COLUMN})" if draft.dataset.traced else ""
    rows = draft.select(
        f"{member}, SUM({draft.cell(amount)}), {', '.join(facts)}",
        f"WHERE {member} IS NOT NULL AND {period or 'TRUE'} GROUP BY {member} {order} LIMIT {_MOST_MEMBERS + 1}",
    )
    totals = {name: float(total or 0) for name, total, *_ in rows}
    # In a single period, other sums come about too easily by chance.
    ideas = map(_by_code, [totals]) if period else _ideas(rows, totals, is_ordered=bool(order))
    for children in ideas if len(rows) <= _MOST_MEMBERS else ():
        stated = [name for name in children if totals.get(name)]
        summed = [name for name in stated if _is_sum(totals[name], [totals[child] for child in children[name]])]
        if any(children[name][1:] for name in summed) and len(summed) >= _NEARLY_ALL * len(stated):
            return [] if _is_chance(summed, children, totals) else summed
    return []


def _is_chance(summed: Sequence[str], children: Children, totals: Mapping[str, float]) -> bool:
    """Six of "Cola" are no total, though there are three each of "Cola Zero" and "Cola Cherry"."""
    [name, *others] = summed
    are_namesakes = all(re.match(rf"{re.escape(name)} \w", child) for child in children[name])
    return are_namesakes and not others and totals[name].is_integer() and abs(totals[name]) < _SMALL


def _ideas(
    rows: Sequence[tuple[str, object, str, int]], totals: Mapping[str, float], *, is_ordered: bool
) -> Iterator[Children]:
    names = list(totals)
    yield _grouped({name: parent for name, _, parent, _ in rows if parent != name})
    yield {name: [other for other in names if other != name] for name in names if words.is_a(name, "wholes")}
    yield {name: [other for other in names if other != name] for name in names if words.mentions(name, "wholes")}
    yield _by_code(totals)
    if is_ordered:
        yield _by_depth([(name, depth) for name, _, _, depth in rows if depth is not None])
        yield _tiled(names, totals)


def _by_code(totals: Mapping[str, float]) -> Children:
    return _grouped({name: _longest_prefix(name, totals) for name in totals})


def _grouped(parent_of: Mapping[str, str | None]) -> Children:
    children = defaultdict(list)
    for name, parent in parent_of.items():
        if parent is not None:
            children[parent].append(name)
    return children


def _longest_prefix(name: str, names: Mapping[str, float]) -> str | None:
    """As 4100 is of 4110, 1.2 is of 1.2.3, and Travel is of Travel:Rail."""
    for length in range(len(name) - 1, 0, -1):
        start = name[:length]
        for parent in (
            (start.ljust(len(name), "0"), start) if name.isdigit() else (start,) if not name[length].isalnum() else ()
        ):
            if parent != name and parent in names:
                return parent
    return None


def _by_depth(members: Sequence[tuple[str, int]]) -> Children:
    above: list[tuple[str, int]] = []
    parent_of = {}
    for name, depth in members:
        above = [pair for pair in above if pair[1] < depth]
        parent_of[name] = above[-1][0] if above else None
        above.append((name, depth))
    return _grouped(parent_of)


def _tiled(names: Sequence[str], totals: Mapping[str, float]) -> Children:
    """Headings that each stand above the rows that they add up, if two or more of them account for every row."""
    children, start = {}, 0
    while start < len(names):
        running, end = 0.0, start + 1
        while end < len(names) and not _is_sum(totals[names[start]], [running]):
            running, end = running + totals[names[end]], end + 1
        if end == start + 1 or not _is_sum(totals[names[start]], [running]):
            return {}
        children[names[start]], start = names[start + 1 : end], end
    return children if sum(len(below) > 1 for below in children.values()) > 1 else {}


def _is_sum(total: float, parts: Sequence[float]) -> bool:
    return math.isclose(total, sum(parts), rel_tol=_ROUNDING / 10, abs_tol=0.011)
