"""How answers, runs and data look on a terminal."""
