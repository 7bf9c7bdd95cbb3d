"""From the names and formulas in a query to typed terms over the catalog."""
