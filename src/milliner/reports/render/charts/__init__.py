"""Draws a chart as SVG."""
