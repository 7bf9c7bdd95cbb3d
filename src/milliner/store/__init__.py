"""Everything that Milliner keeps: encrypted, and scoped to a tenant."""
