"""Paints a pack as HTML, PDF, PowerPoint or Excel, and reads the file back to check it."""

from milliner.reports.painting.answers import page_of

__all__ = ["page_of"]
