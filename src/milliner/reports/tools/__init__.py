"""The tools and gates that only a report has."""
