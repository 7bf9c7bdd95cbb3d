"""A dbt MetricFlow semantic model, matched to a table of the catalog."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

from sqlglot import exp

from milliner.naming import identifier, stems_of
from milliner.semantic.authoring.expressions import NotCarried, filters_of, formula_of, parse_sql, value_of
from milliner.semantic.catalog import Catalog, Field
from milliner.semantic.query import Filter

Spec = Mapping[str, Any]

_AGGREGATES = {
    "sum": "sum", "average": "avg", "min": "min", "max": "max", "median": "median",
    "count": "count", "count_distinct": "distinct",
}  # fmt: skip
_WINDOW_CHOICES = {"max": "closing", "min": "opening"}


@dataclass(frozen=True)
class SemanticModel:
    spec: Spec
    table: str
    fields: Mapping[str, Field]

    @classmethod
    def of(cls, spec: Spec, catalog: Catalog) -> "SemanticModel":
        reference = str(spec.get("model", spec["name"])).removeprefix("ref(").strip("()'\" ")
        table = _table_called([reference, spec["name"]], catalog)
        return cls(spec, table, {_squeezed(field.column): field for field in catalog.fields_of(table)})

    def parts(self, kind: str) -> Sequence[Spec]:
        return self.spec.get(kind) or ()

    def part(self, kind: str, name: str) -> Spec | None:
        return next((part for part in self.parts(kind) if part["name"].lower() == name.lower()), None)

    def resolve(self, column: exp.Column) -> str:
        if field := self.fields.get(_squeezed(column.name)):
            return field.name
        raise NotCarried(f'{self.table} has no column "{column.name}"')

    def column_of(self, part: Spec) -> str:
        node = expression_of(part)
        if not isinstance(node, exp.Column):
            raise NotCarried(f"{node.sql()} is not a plain column")
        return self.resolve(node)

    @property
    def key(self) -> Spec | None:
        return next((entity for entity in self.parts("entities") if entity["type"].lower() != "foreign"), None)

    @property
    def time(self) -> str | None:
        return (self.spec.get("defaults") or {}).get("agg_time_dimension")

    def grouping(self, dimension: Spec) -> dict[str, Any]:
        """A CASE dimension, as a field with groups."""
        node = expression_of(dimension)
        if not isinstance(node, exp.Case) or node.this:
            raise NotCarried(f"a field cannot be {node.sql()}")
        groups = {member_of(when.args["true"]): filters_of(when.this, self.resolve) for when in node.args["ifs"]}
        if len(groups) < len(node.args["ifs"]):
            raise NotCarried("two of its branches give the same value")
        otherwise = node.args.get("default")
        return {"groups": groups} | ({"otherwise": member_of(otherwise)} if otherwise else {})

    def aggregate(self, measure: Spec) -> tuple[str, list[Filter]]:
        if measure.get("agg_time_dimension", self.time) != self.time:
            raise NotCarried("it is dated by another column than its table is")
        function, node = str(measure["agg"]).lower(), expression_of(measure)
        node, filters = self._unconditional(node, zero_is_nothing=function in ("sum", "sum_boolean"))
        if function in ("sum", "sum_boolean", "count") and node.sql() in ("1", "TRUE"):
            return f"count({self.table})", filters
        if function == "sum_boolean":
            return f"count({self.table})", filters + filters_of(node, self.resolve)
        if function not in _AGGREGATES:
            raise NotCarried(f"there is no aggregate {function}")
        return f"{self._function(function, measure)}({formula_of(node, self.resolve)})", filters

    def _function(self, function: str, measure: Spec) -> str:
        balance = measure.get("non_additive_dimension")
        if not balance:
            return _AGGREGATES[function]
        if function != "sum" or balance["name"] != self.time or balance.get("window_groupings"):
            raise NotCarried("only a sum at the first or last date of its table can be a balance")
        return _WINDOW_CHOICES[balance.get("window_choice", "min").lower()]

    def _unconditional(self, node: exp.Expr, *, zero_is_nothing: bool) -> tuple[exp.Expr, list[Filter]]:
        """CASE WHEN x THEN y END is y, filtered by x."""
        if not isinstance(node, exp.Case) or node.this or len(node.args["ifs"]) != 1:
            return node, []
        [when], default = node.args["ifs"], node.args.get("default") or exp.Null()
        if default.sql() not in (("NULL", "0", "FALSE") if zero_is_nothing else ("NULL",)):
            return node, []
        return when.args["true"], filters_of(when.this, self.resolve)


def expression_of(part: Spec) -> exp.Expr:
    return parse_sql(part["expr"]) if "expr" in part else exp.column(part["name"])


def member_of(node: exp.Expr) -> str:
    value = value_of(node)
    return str(value).lower() if isinstance(value, bool) else str(value)


def _squeezed(text: str) -> str:
    return identifier(text).replace("_", "")


def _table_called(names: Sequence[str], catalog: Catalog) -> str:
    """By its own name, or else by another, as "orders" is for a table called stg_orders."""
    known = {stems_of(text): name for name, e in catalog.entities.items() for text in (*e.synonyms, e.label)}
    known |= {stems_of(table): table for table in catalog.entities}
    for name in names:
        if table := known.get(stems_of(name)):
            return table
    nearest = "".join(f' (the nearest is "{table}")' for table in get_close_matches(names[0], catalog.entities, n=1))
    raise NotCarried(f'the data has no table "{names[0]}"{nearest}')
