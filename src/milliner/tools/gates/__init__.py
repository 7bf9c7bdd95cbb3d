"""The checks behind gate rules."""
