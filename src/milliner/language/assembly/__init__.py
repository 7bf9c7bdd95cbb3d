"""From a run of clauses to whole questions. `passes` applies the other modules in order."""
