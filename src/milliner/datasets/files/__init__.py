"""Which files hold one table, and how they combine so that each row counts once."""
