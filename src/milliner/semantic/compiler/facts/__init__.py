"""Which rows each measure aggregates, and which rows do not count."""
