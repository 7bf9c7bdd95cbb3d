"""Works out a catalog from tables, in a short list of passes over a draft."""
