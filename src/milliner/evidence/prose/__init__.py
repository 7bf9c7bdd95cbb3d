"""A model's own sentences: what they name is held to the cells that they cite, and code fills in the figures."""
