"""One accounting model, into which every layout of a set of books is read. docs/ledgers.md describes it."""
