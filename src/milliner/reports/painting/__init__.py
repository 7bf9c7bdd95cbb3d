"""Paints a pack as HTML, PDF, PowerPoint or Excel, and reads the file back to check it."""

from milliner.reports.painting.answers import page_of
from milliner.reports.painting.hosting import host_faults
from milliner.reports.painting.painters import FORMATS, format_of, paint, save
from milliner.reports.painting.proofreading import misprints

__all__ = ["FORMATS", "format_of", "host_faults", "misprints", "page_of", "paint", "save"]
