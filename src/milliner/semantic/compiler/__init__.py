"""From a query to a plan, and from a plan to a result.

`planning` is the way in. A query then passes through `binding`, `facts`, `time` and `select`, in that order, and
`execution` runs the plan that they make.
"""
