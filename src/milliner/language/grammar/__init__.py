"""The rules of the chart. Each module registers its own.

Word lists are the lower-case symbols, and `meanings` the capitalised ones, of library/vocabulary/language.yaml. The
phrases that rules build are:

    Value, Period, Adjective    one condition that can stand before a noun: "West", "2024", "churned"
    Fact                        one that has its own subject: "price above 5"
    Predicate                   conditions that follow what they describe: "in France", "who never ordered"
    Noun, Members               things, before and after their predicates
    Figure, Measure             amounts, before and after theirs
    Clause                      a part of the question itself
"""

from milliner.language.grammar import (
    accounts,
    arithmetic,
    arrears,
    averages,
    bands,
    bounds,
    claims,
    clauses,
    columns,
    comparisons,
    conditions,
    counts,
    durations,
    exclusions,
    instructions,
    lengths,
    measures,
    movements,
    nouns,
    reports,
    shares,
    verbs,
)

__all__ = [
    "accounts",
    "arithmetic",
    "arrears",
    "averages",
    "bands",
    "bounds",
    "claims",
    "clauses",
    "columns",
    "comparisons",
    "conditions",
    "counts",
    "durations",
    "exclusions",
    "instructions",
    "lengths",
    "measures",
    "movements",
    "nouns",
    "reports",
    "shares",
    "verbs",
]
