"""How a report goes from a request to a verified file, one stage at a time."""
