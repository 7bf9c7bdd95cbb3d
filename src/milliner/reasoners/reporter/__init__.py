"""The built-in planner at work on a report: it follows the matrix of sections, stage by stage."""
