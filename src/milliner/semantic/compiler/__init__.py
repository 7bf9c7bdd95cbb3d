"""From a query to a plan, and from a plan to a result.

`planning` is the way in, and `execution` and `batches` run what it makes. Between them, in order:

- Names become terms: `forms`, `names`, `routes`, `figures`, `windows`, `row_functions`, `request`, `stages`.
- Measures are gathered by the rows that they take: `facts`, `counted_rows`, `separation`, `audits`.
- Cancelled rows and the like are settled and disclosed once for the whole query: `population`, `marked_notes`.
- Those rows are placed in time: `dating`, `timeline`, `coverage`, `presence`, `scenarios`.
- SQL is built from the inside out: `rows`, `restrictions`, `scans`, `merging`, `ranking`, `rendering`.
- Records become a result: `result_rows`, `cells`, `wording`. `tracing` leads back to the source rows.
"""
