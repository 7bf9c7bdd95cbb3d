"""What one user may see of the data, as if nothing else were there. The rules are in docs/access.md."""
