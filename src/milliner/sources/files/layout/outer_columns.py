"""Accounts may set their items in one column and their totals in the next, under one header."""

from dataclasses import replace
from itertools import pairwise

from milliner.sources.files.layout.state import SheetLayout


def with_outer_columns_joined(layout: SheetLayout) -> SheetLayout:
    """Two neighbouring columns of figures are one if only one is named, and no row fills both."""
    for left, right in pairwise(layout.draft.fields):
        named = [
            field for field in (left, right) if field.kind not in ("unnamed", "overflow") and not _is_a_sign(field.name)
        ]
        is_a_pair = {left.position, right.position} <= layout.kinds.numbers and len(named) <= 1
        if not is_a_pair or layout.sheet.rows(
            layout.draft.relation, f"{left.cell} IS NOT NULL AND {right.cell} IS NOT NULL", 1
        ):
            continue
        kept, other = (right, left) if named == [right] else (left, right)
        joined = f"coalesce({kept.cell}, {other.cell}) AS {kept.cell}, NULL::VARCHAR AS {other.cell}"
        fields = tuple(replace(field, kind="unnamed") if field == other else field for field in layout.draft.fields)
        draft = replace(
            layout.draft, relation=f"(SELECT * REPLACE ({joined}) FROM {layout.draft.relation})", fields=fields
        )
        layout = replace(
            layout, draft=draft, kinds=replace(layout.kinds, numbers=layout.kinds.numbers - {other.position})
        )
    return layout


def _is_a_sign(header: str) -> bool:
    """Such as £, which stands over both."""
    return not any(map(str.isalpha, header.removesuffix("_2"))) and not any(map(str.isdigit, header.removesuffix("_2")))
