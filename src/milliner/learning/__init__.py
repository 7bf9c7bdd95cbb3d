"""Turns what recurs across runs into proposals, and approved proposals into files."""
