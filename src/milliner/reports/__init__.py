"""Documents made from evidence, and the renderers that turn them into files."""
