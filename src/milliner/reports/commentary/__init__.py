"""A person's own words in a pack: reading them, placing them, and checking their figures against the books."""
