"""Files, databases and documents, opened read-only."""
