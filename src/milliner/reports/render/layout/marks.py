"""Marks the figures of a pack that descend from a script."""

from milliner.evidence.collection import Evidence
from milliner.evidence.custom import MARK, SHORT_MARK, calculations_behind, is_custom
from milliner.evidence.formats import listed
from milliner.reports.render.view_model import Piece, Points, RowView, TableView


def marked_piece(piece: Piece, evidence: Evidence) -> Piece:
    """Points are marked sentence by sentence. A table that mixes the two kinds says which rows are custom."""
    custom = [name for name in piece.cited if is_custom(name, evidence)]
    if not custom or isinstance(piece, Points):
        return piece
    is_mixed = len(custom) < len(piece.cited)
    mark = f"Includes a {MARK}" if is_mixed else f"A {MARK}"
    note = f"{mark}: see the code behind {listed(list(calculations_behind(custom, evidence)))}"
    piece = piece.model_copy(update={"note": " · ".join(filter(None, (piece.note, note)))})
    if is_mixed and isinstance(piece, TableView):
        return piece.model_copy(update={"entries": tuple(_entry(entry, custom) for entry in piece.entries)})
    return piece


def _entry(entry: RowView, custom: list[str]) -> RowView:
    if not (entry.labels and any(figure and figure.cell.artifact in custom for figure in entry.figures)):
        return entry
    return entry.model_copy(update={"labels": (entry.labels[0] + SHORT_MARK, *entry.labels[1:])})
