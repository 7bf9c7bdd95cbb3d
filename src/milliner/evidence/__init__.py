"""What a run has established, and the only way from there to words."""
