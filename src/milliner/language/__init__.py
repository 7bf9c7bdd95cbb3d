"""Reads English questions against a catalog, with no model. See docs/questions.md."""
