"""Find the tables on a sheet, and set their data apart from titles, totals and headings."""
