"""The catalog that a team owns: its file format, how it is read and written, and imports into it."""
