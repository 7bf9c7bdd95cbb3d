"""Renders a pack as HTML, PDF, PowerPoint or Excel, and reads the file back to check it."""

from milliner.reports.render.answers import page_of
from milliner.reports.render.embedding import host_faults
from milliner.reports.render.formats import FORMATS, format_of, render, save
from milliner.reports.render.verification import discrepancies

__all__ = ["FORMATS", "discrepancies", "format_of", "host_faults", "page_of", "render", "save"]
