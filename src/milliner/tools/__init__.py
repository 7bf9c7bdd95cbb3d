"""The executor, and one module for each tool. Importing a module here registers its tool or gates."""
