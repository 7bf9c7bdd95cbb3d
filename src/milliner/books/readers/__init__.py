"""One reader for each shape in which books are exported. None knows which program wrote a file."""
