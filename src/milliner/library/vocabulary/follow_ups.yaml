# Words that tie a question to the last answer in its thread.
follow_ups:
  connectives:
    [and, but, now, ok, okay, so, then, only, just, what about, how about, same, the same, do the same, same thing,
     split that, split it, break that down, break it down, show that, show it, make that, make it,
     what was it, what was that, what is that, how much was that, of that, of those, of which]
  openings: [by, per, for, in, excluding, except, without, top, bottom, monthly, quarterly, weekly, yearly]
  comparisons: [vs, versus, against, compared with, compared to]
  whys:
    [why, why so, why is that, why was that, why did that happen, why did it change, why the change, what drove that,
     what drove it, what caused that, what caused it, explain, explain that, explain it]
  additions: [too, as well, also]
  asides: [instead, only, then, please, was that, were there then, in that period, for the same period, in the same period]
  # These stand for "vs".
  comparing:
    [how does that compare to, how does that compare with, how does it compare to, how does it compare with,
     how does this compare to, how does this compare with, compare that to, compare that with, compare it to,
     compare it with, compare to, compare with, how is that against, is that up on, is that better than]
  shares: [as a percentage, as a percentage of total, as a percentage of the total, as a share, as a share of total,
    as a share of the total, "as a % of total", "as a %", in percent, as percentages]
  counts: [how many, how many is that, how many are there, how many of them, count them]
  lists: [list them, which ones, who are they, what are they, show them, show me them, name them]
  # Before a field, these lift the filter on it; `overall` lifts every filter and split.
  everyone: [all, for all, across all, in all]
  overall: [overall, in total, total, the total, altogether, for the whole company, company wide]
  # Periods that are counted from the last answer's. {} is month, quarter and so on.
  earlier: ["the {} before", "the {} before that", "{} before", "the previous {}", "previous {}", "the prior {}",
    "prior {}", "a {} earlier", "the same period last {}", "same period last {}", "same time last {}"]
  later: ["the {} after", "the {} after that", "the next {}", "the following {}", "a {} later"]
  around: ["the whole {}", "the full {}", "whole {}", "full {}", "that {}", "all {}"]
