"""The tools and gates that only a report has. Importing this registers them."""

from milliner.reports.tools import compose_presentation, exits, layouts, render_visual  # noqa: F401
