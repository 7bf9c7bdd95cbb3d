"""Serving many users: the HTTP API, web pages, workers and schedules. One-shot commands import none of it."""
