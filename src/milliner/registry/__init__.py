"""Agents, skills, rules and tools: authored as files, checked, and kept in versions."""
