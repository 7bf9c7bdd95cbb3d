"""The clauses of each SELECT."""
