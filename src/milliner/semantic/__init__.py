"""What the data means: the catalog, calendars, and the engine that turns a query into SQL."""
