"""The executor, and one module for each tool. Importing a module here registers its tool."""

from milliner.tools import answer, ask_user, check, derive, describe_data, documents, explain_change, gates, query

__all__ = ["answer", "ask_user", "check", "derive", "describe_data", "documents", "explain_change", "gates", "query"]
