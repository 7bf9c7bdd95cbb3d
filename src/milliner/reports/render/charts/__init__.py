"""Draws a chart as SVG, through Vega-Lite, for HTML and PDF."""
