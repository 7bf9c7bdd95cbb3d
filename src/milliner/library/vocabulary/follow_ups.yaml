# Words that tie a question to the last answer in its thread.
follow_ups:
  connectives:
    [and, but, now, ok, okay, so, then, only, just, what about, how about, same, the same, do the same, same thing,
     split that, split it, break that down, break it down, show that, show it, make that, make it]
  openings: [by, per, for, in, excluding, except, without, top, bottom, monthly, quarterly, weekly, yearly]
  comparisons: [vs, versus, against, compared with, compared to]
  whys:
    [why, why so, why is that, why was that, why did that happen, why did it change, why the change, what drove that,
     what drove it, what caused that, what caused it, explain, explain that, explain it]
  additions: [too, as well, also]
  asides: [instead, only, then, please]
