"""From a request to a run, and from a run to its result."""
