"""The built-in planner: reads a question with no model."""
