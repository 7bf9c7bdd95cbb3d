"""From a `Query` to SQL and back. Only `semantic.engine` uses this package."""
