"""The checks behind gate rules. Importing a module here registers its gates."""

from milliner.tools.gates import directions, prose, reviews, values

__all__ = ["directions", "prose", "reviews", "values"]
