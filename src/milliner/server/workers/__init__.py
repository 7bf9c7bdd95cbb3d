"""The durable queue, the workers that take runs from it, and schedules."""
