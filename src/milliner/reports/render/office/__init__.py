"""PowerPoint and Excel, with charts that are the program's own."""
