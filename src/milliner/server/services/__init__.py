"""What a signed-in user can do. The API, the pages and MCP all call these."""
