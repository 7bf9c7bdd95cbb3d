"""Documents made from evidence, and the painters that turn them into files."""
