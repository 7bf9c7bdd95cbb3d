"""Running a plan, and reading what comes back."""
