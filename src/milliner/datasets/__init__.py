"""What the files and tables are: how they combine so that each row counts once, and what their rows stand for."""
