"""From a question's tree to a `Query`. Each class builds on the last: restrictions, formulas, then the selection."""
