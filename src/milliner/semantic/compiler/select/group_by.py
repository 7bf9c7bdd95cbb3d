"""How a query's dimensions are grouped, and what each is called in SQL."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from milliner.semantic.compiler.binding import row_expressions
from milliner.semantic.compiler.binding.terms import Attribute
from milliner.semantic.compiler.context import QueryContext
from milliner.semantic.compiler.facts.grouping import Fact
from milliner.semantic.compiler.select import sql
from milliner.semantic.compiler.select.from_clause import FromClause, any_value
from milliner.semantic.compiler.select.sql import Sql
from milliner.semantic.compiler.time.spans import PERIOD
from milliner.semantic.query import column_name
from milliner.sources.tables import ColumnType, Grain

Level = frozenset[str]
"""The keys that some rows of a statement are grouped by. The total's has none."""
TOTAL: Level = frozenset()


@dataclass(frozen=True)
class Grouping:
    """How one dimension is grouped, which is the same for every fact."""

    position: int
    shown: str
    attribute: Attribute
    keyed: bool
    """It is grouped by something other than what is shown: a table's key, or folded text."""
    fold: bool

    @property
    def key(self) -> str:
        return f"{self.shown} key" if self.keyed else self.shown

    @property
    def types(self) -> dict[str, ColumnType]:
        own = self.attribute.key if not self.fold else None
        return {self.key: own.field.type if own else self.attribute.type, self.shown: self.attribute.type}

    def columns(self, scope: FromClause, attribute: Attribute) -> dict[str, Sql]:
        shown = row_expressions.value(scope, attribute.term)
        if not self.keyed:
            return {self.shown: shown}
        if self.fold:
            return {
                self.key: row_expressions.identity(scope, attribute.term, fold=True),
                self.shown: sql.trimmed(shown),
            }
        return {self.key: row_expressions.identity(scope, attribute.key or attribute.term), self.shown: shown}


@dataclass(frozen=True)
class SelectLayout:
    splits: tuple[Grouping, ...] = ()
    grain: Grain | None = None

    @property
    def trend(self) -> bool:
        return self.grain is not None

    @property
    def keys(self) -> list[str]:
        return [PERIOD] * self.trend + [split.key for split in self.splits]

    @property
    def shown(self) -> list[str]:
        return [PERIOD] * self.trend + [split.shown for split in self.splits]

    @property
    def types(self) -> dict[str, ColumnType]:
        period = {PERIOD: ColumnType.DATE} if self.trend else {}
        return period | {name: kind for split in self.splits for name, kind in split.types.items()}

    def names(self) -> dict[str, Sql]:
        """One name for each group that is keyed by something else."""
        return {s.shown: any_value(sql.column(s.shown), s.attribute.type) for s in self.splits if s.keyed}

    def only(self, keys: Collection[str]) -> "SelectLayout":
        return SelectLayout(tuple(s for s in self.splits if s.key in keys), self.grain if PERIOD in keys else None)

    def mask(self, level: Level) -> int:
        """As SQL's GROUPING() gives it: a bit for each key that the level rolls up."""
        return sum(1 << place for place, key in enumerate(reversed(self.keys)) if key not in level)


def layout_of(context: QueryContext, facts: Sequence[Fact], grain: Grain | None) -> SelectLayout:
    splits, taken = [], [PERIOD, *(name for fact in facts for name in fact.measures)]
    for position, attributes in enumerate(zip(*(fact.dimensions for fact in facts), strict=True)):
        first = attributes[0]
        differ = any(attribute.term != first.term for attribute in attributes)
        is_text, has_keys = first.type is ColumnType.TEXT, all(attribute.key for attribute in attributes)
        same_keys = has_keys and len({context.routes.origin_of(a.key) for a in attributes if a.key}) == 1
        fold = is_text and (
            (differ and not same_keys) or (first.key is None and row_expressions.has_variants(first.field))
        )
        keyed = fold or (is_text and context.dialect == "mysql") or same_keys
        taken.append(sql.unique_name(column_name(first.name), taken))
        splits.append(Grouping(position, taken[-1], first, keyed, fold))
    return SelectLayout(tuple(splits), grain)
