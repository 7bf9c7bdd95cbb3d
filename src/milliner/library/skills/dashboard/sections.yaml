title: "{topic} dashboard"
lead: [revenue, net_revenue, spend, receipts, payments, cost, payroll, operating_expenses]
fillers:
  [please, can you, could you, build, make, create, prepare, produce, generate, give, show, put together, i need,
   i want, i would like, we need, me, us, our, the, a, an, "on", about, for, of, showing]
materiality: {growth: 0.05, points: 0.01, share: 0.02}

audience: anyone
audiences:
  anyone: {depth: 8, sections: [kpis, trend, highlights, breakdown, movers, bridge, scorecard]}

sections:
  kpis: {kind: kpis, tab: Overview, about: headline figures, metrics: [topic], most: 4, against: [plan, history, prior_period]}
  trend: {kind: trend, tab: Overview, metrics: [topic], most: 2}
  highlights: {kind: highlights, tab: Overview, title: What drove it, most: 3}
  breakdown:
    kind: breakdown
    tab: Breakdown
    about: a breakdown by category
    metrics: [lead]
    by: [category, product line, department, account, region, country, segment, channel, few, any]
    most: 3
  movers:
    {kind: movers, tab: Drivers, title: the biggest movers, metrics: [lead],
     by: [customers, products, suppliers], against: [history], most: 2}
  bridge: {kind: bridge, tab: Drivers, title: a bridge from an earlier period, metrics: [lead], against: [history]}
  scorecard: {kind: scorecard, tab: Figures, title: Key figures, metrics: [topic]}
