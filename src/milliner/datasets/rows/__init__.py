"""What the rows of one dataset are. Each module is a pass that tests one idea on all of the rows."""
