"""Milliner as an MCP server. Its tools and their arguments are a promise: add to them, and never change them."""
