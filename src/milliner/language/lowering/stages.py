"""Figures that are worked out in two steps: one for each member, and then one over the members."""

from dataclasses import replace
from typing import Any

from milliner.language.lowering.formulas import Formulas
from milliner.language.lowering.restrictions import RowScope
from milliner.language.tree import (
    GRAINS,
    Aggregation,
    During,
    MemberSet,
    QuestionTree,
    Rank,
    Senseless,
    Tally,
    Threshold,
    only,
    restrict,
    without,
)  # fmt: skip
from milliner.semantic.query import Filter, Order, column_name


class Stages(Formulas):
    def _newcomers(self, question: QuestionTree) -> dict[str, Any] | None:
        """New customers by month are counted in the month of their first row, and in no later one."""
        counted = next((count.members for count in only(Tally, question.figures)), MemberSet(""))
        first = next((test for test in only(Threshold, counted.where) if _is_of_a_first_date(test)), None)
        if first is None or not any(members.unit for members in question.members):
            return None
        [periods, *others] = question.members
        if others or periods.where or question.figures[1:] or counted.where[1:] or without(During, question.where):
            raise Senseless
        dates = self._select(QuestionTree((first.measure,), (counted.bare,)), keys=True)
        stage, new = self._stage(dates), replace(counted, where=(Threshold(first.measure, "not_blank"),))
        column = f"{stage}.{column_name(dates['metrics'][0])}"
        return {
            "metrics": [self._name(f"count({stage})", RowScope(), Tally(new))],
            "dimensions": [f"{periods.unit}({column})"],
            "filters": [Filter(field=column, values=first.values)] * bool(first.values),
        }

    def _over_members(self, question: QuestionTree) -> dict[str, Any] | None:
        """The median of each customer's total, say: one stage for the totals, and the question over its rows."""
        staged = [figure for figure in only(Aggregation, question.figures) if self._needs_a_stage(figure)]
        if not staged:
            return None
        if len(staged) < len(question.figures) or len({(f.of, f.per, f.where) for f in staged}) > 1 or question.against:
            raise Senseless
        first = staged[0]
        assert first.per
        inner = self._select(
            QuestionTree(
                (restrict(first.of, first.where),),
                (first.per, *(m.bare for m in question.members)),
                where=question.where,
            )
        )
        if "metrics" not in inner:
            raise Senseless
        stage = self._stage(inner)
        metrics = [
            self._name(f"{f.function}({stage}.{column_name(inner['metrics'][0])})", RowScope(), f) for f in staged
        ]
        names = inner["dimensions"][0 if first.per.unit in GRAINS else 1 :] + [inner["grain"]] * bool(
            inner["grain"] and first.per.unit not in GRAINS
        )
        selection: dict[str, Any] = {
            "metrics": metrics,
            "dimensions": [f"{stage}.{column_name(name)}" for name in names],
        }
        for condition in (c for members in question.members for c in members.where):
            if not isinstance(condition, Rank) or condition.by != first:
                raise Senseless
            selection |= {
                "order": [Order(by=metrics[0], descending=bool(condition.descending))],
                "limit": condition.limit,
            }
        return selection

    def _needs_a_stage(self, figure: Aggregation) -> bool:
        """An average per member is a quotient of totals, unless members share what is counted."""
        schema, counted = self._schema, figure.of.members if isinstance(figure.of, Tally) else None
        if figure.per is None or figure.per.unit or figure.function != "avg":
            return figure.per is not None
        if counted is None or schema.is_event(counted):
            return False
        return not (schema.is_row(counted) and schema.looks_up(counted.table, figure.per.table))


def _is_of_a_first_date(test: Threshold) -> bool:
    is_dated = not test.than and len(only(str, test.values)) == len(test.values)
    return is_dated and getattr(test.measure, "function", "") == "min"
