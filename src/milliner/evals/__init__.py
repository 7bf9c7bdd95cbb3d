"""Proof that runs do what they should: replay, cases with known answers, judges and statistics."""
