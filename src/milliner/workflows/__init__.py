"""Follows a workflow's steps, and gathers what its child runs return."""
